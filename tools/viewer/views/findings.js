// The ranked findings, and one of them in full.
import { analyses, findings, functions, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { counted, percent, shareOf } from "../format.js";
import {
  isSelected,
  link,
  matches,
  measuring,
  numberParam,
  param,
  placeLink,
  show,
} from "../link.js";
import { quoted } from "../parts/code.js";
import {
  findingEntry,
  findingTitle,
  gainText,
  leftOut,
  noFindings,
  wasteMeasure,
  wasteText,
} from "../parts/finding.js";
import { pairFacts, pairPanels } from "../parts/pair.js";
import { table } from "../parts/table.js";
import { badge, card, nothing, placeName, split } from "../parts/widgets.js";

/** @param {Finding["sites"][0]} site */
const rateOf = (site) => Math.min(1, shareOf(site.waste, site.base));

/** @param {Finding} finding */
function loopText({ loop = 0, loopShare = 0, ownsLoop }) {
  const { fn, note } = places[loop];
  return [
    placeName(loop),
    !ownsLoop && ` in the caller ${functions[fn].name}`,
    loopShare > 0 && `, ${percent(loopShare)} of the run`,
    note && `, ${note}`,
  ];
}

/** @param {Finding["evidence"][0]} evidence */
function evidenceText(evidence) {
  const waste = { ...evidence, analysis: analyses[evidence.analysis] };
  const place = placeName(evidence.place, measuring(wasteMeasure(waste)));
  return h("div.evidence", {}, `${waste.analysis.name}, `, wasteText(waste), " at ", place);
}

/** @param {Finding} finding */
function details(finding) {
  const analysis = analyses[finding.analysis];
  const measure = wasteMeasure({ analysis, kind: finding.kind });
  show(measure, finding.sites[0].place);
  const base = analysis.metrics.find((each) => each.isBase);
  const [best] = finding.sites;
  const accesses = table({
    id: "sites",
    rows: finding.sites,
    href: ({ place, kind }) => placeLink(place, measuring(wasteMeasure({ analysis, kind }))),
    columns: [
      {
        title: "Source",
        cell: ({ place }) => quoted(place, true),
      },
      {
        title: "Waste",
        cell: (site) => wasteText({ ...site, analysis }),
        value: (site) => site.waste,
      },
      {
        title: "Rate",
        help: "the share of all that this access did",
        cell: (site) => (site.base ? percent(rateOf(site)) : ""),
        value: rateOf,
      },
    ],
  });
  const pathShare = percent(shareOf(best.pathWaste, best.waste));
  return [
    h("h1", {}, badge(analysis), findingTitle(finding)),
    pairFacts(finding, [
      !finding.isBug && ["Gain", `a fix would save ${gainText(finding.gain)} of the run`],
      base &&
        best.base && ["Rate", `${percent(rateOf(best))} of the ${base.name} ${analysis.verb} here`],
      finding.value && ["Value", finding.value],
      finding.loop && ["Loop", loopText(finding)],
      finding.evidence.length > 0 && ["Explains", finding.evidence.map(evidenceText)],
      best.paths > 1 && [
        "Path",
        `one of ${counted(best.paths, "caller")}, with ${pathShare} of the waste`,
      ],
    ]),
    pairPanels(analysis, finding),
    finding.siteCount > 1 &&
      card(
        ["Wasteful accesses", h("small", {}, `${finding.sites.length} of ${finding.siteCount}`)],
        accesses,
      ),
  ];
}

function render() {
  if (!findings.rows.length) return noFindings();
  const rows = findings.rows.filter((each) =>
    matches(
      findingTitle(each).textContent,
      analyses[each.analysis].name,
      placeText(each.sites[0].place),
    ),
  );
  if (!rows.length) return nothing("");
  const chosen =
    rows.find(({ number }) => number === numberParam("finding")) ??
    rows.find(
      (each) =>
        analyses[each.analysis].name === param("analysis") && isSelected(each.sites[0].place),
    ) ??
    rows[0];
  const entries = rows.map((finding) =>
    findingEntry(finding, {
      href: link({ finding: finding.number }),
      "aria-current": finding === chosen,
    }),
  );
  return split([entries, leftOut()], `${chosen.number}`, details(chosen));
}

/** @type {View} */
export const findingsView = {
  id: "findings",
  title: "Findings",
  isAvailable: analyses.some((analysis) => analysis.hasFindings),
  search: "Filter findings",
  render,
};
