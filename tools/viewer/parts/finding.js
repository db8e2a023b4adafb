// A finding in brief, for lists.
import { analyses, findings, functions, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { amount } from "../format.js";
import { badge, bar, empty } from "./widgets.js";

/** "8 bytes dead in a loop of main" @param {Finding} finding */
export function findingTitle({ analysis, kind, waste, sites, loop = 0, ownsLoop }) {
  const { words, metrics } = analyses[analysis];
  const metric = metrics[words[kind].metric];
  const [fn, looping] = [places[sites[0].place].fn, places[loop].fn];
  const where = [
    (!ownsLoop || fn !== looping) && functions[fn].name,
    ownsLoop && `a loop of ${functions[looping].name}`,
  ];
  const adjective = waste === 1 ? words[kind].singular : words[kind].adjective;
  const what = `${amount(waste, metric)} ${adjective || metric.name}`;
  return `${what} in ${where.filter(Boolean).join(", in ")}`;
}

/** "about 34%" @param {number} gain */
export function gainText(gain) {
  return gain < 0.01 ? "under 1%" : `about ${Math.min(99, Math.round(100 * gain))}%`;
}

export function noFindings() {
  return empty(
    findings.minor
      ? "Nothing is worth fixing: no finding would save 1% of the run. Export with --all to see the smaller ones."
      : "No findings. CtxSan sees nothing worth fixing.",
  );
}

/** @param {Finding} finding @param {Attributes} attributes Of its link. @param {Child[]} more */
export function findingEntry(finding, attributes, ...more) {
  const gain = !finding.isBug && [
    h("span", {}, `saves ${gainText(finding.gain)}`),
    bar(finding.gain),
  ];
  return h(
    "a.finding",
    { "data-step": true, ...attributes },
    h("span.rank", {}, `#${findings.rows.indexOf(finding) + 1}`),
    h(
      "div",
      {},
      h("strong", {}, findingTitle(finding)),
      h(
        "div.meta",
        {},
        badge(analyses[finding.analysis]),
        h("span.place", {}, placeText(finding.sites[0].place)),
        gain,
      ),
      more,
    ),
  );
}
