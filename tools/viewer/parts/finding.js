// A finding in brief, for lists.
import { analyses, findings, functions, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { amount } from "../format.js";
import { badge, bar } from "./widgets.js";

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

/** @param {Finding} finding @param {Attributes} attributes Of its link. @param {Child[]} more */
export function findingEntry(finding, attributes, ...more) {
  const score = bar(finding.score / findings.rows[0].score);
  score.title = "Its score beside the best: how likely a fix is to pay";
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
        score,
      ),
      more,
    ),
  );
}
