// A finding in brief, for lists.
import { analyses, findings, functions, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { amount, counted } from "../format.js";
import { measureOf } from "../measure.js";
import { badge, bar, empty, figure } from "./widgets.js";

/** An amount of one kind of waste. @typedef {{analysis: Analysis, kind: number, waste: number}} Waste */

/** @param {Pick<Waste, "analysis" | "kind">} waste */
export function wasteMeasure({ analysis, kind }) {
  return measureOf(analysis, analysis.words[kind].metric);
}

/** "8 bytes dead" @param {Waste} waste */
export function wasteText({ analysis, kind, waste }) {
  const { metric } = wasteMeasure({ analysis, kind });
  const { singular, adjective } = analysis.words[kind];
  return [figure(amount(waste, metric)), ` ${(waste === 1 ? singular : adjective) || metric.name}`];
}

/** What the findings say of each of their lines, and of those of the findings that they explain. */
export const claims = findings.rows.flatMap(({ number, analysis, sites, evidence }) => [
  ...sites.map((site) => ({ ...site, number, analysis: analyses[analysis], isEvidence: false })),
  ...evidence.map((each) => ({
    ...each,
    number,
    analysis: analyses[each.analysis],
    isEvidence: true,
  })),
]);

/** "8 bytes dead in a loop of main" @param {Finding} finding */
export function findingTitle(finding) {
  const { sites, loop = 0, ownsLoop } = finding;
  const [fn, looping] = [places[sites[0].place].fn, places[loop].fn];
  const where = [
    (!ownsLoop || fn !== looping) && functions[fn].name,
    ownsLoop && `a loop of ${functions[looping].name}`,
  ];
  const what = wasteText({ ...finding, analysis: analyses[finding.analysis] });
  return h("strong", {}, what, ` in ${where.filter(Boolean).join(", in ")}`);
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

/** What the list of findings lacks. */
export function leftOut() {
  const { count, rows, minor } = findings;
  const parts = [
    count > rows.length && counted(count - rows.length, "more finding"),
    minor && `${counted(minor, "finding")} under 1%`,
  ].filter(Boolean);
  const text = `Left out: ${parts.join(", and ")}. Export with --all to see them.`;
  return rows.length > 0 && parts.length > 0 && h("p.footnote", {}, text);
}

/** @param {Finding} finding @param {Attributes} attributes Of its link. @param {Child[]} more */
export function findingEntry(finding, attributes, ...more) {
  const gain =
    !finding.isBug && h("span.gauge", {}, `saves ${gainText(finding.gain)}`, bar(finding.gain));
  return h(
    "a.finding",
    { "data-step": true, "data-key": `finding${finding.number}`, ...attributes },
    h("span.rank", {}, `#${finding.number}`),
    h(
      "div",
      {},
      findingTitle(finding),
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
