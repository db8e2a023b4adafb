// The ranked findings, and one of them in full.
import { analyses, findings, functions, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { amount, counted, percent, shareOf } from "../format.js";
import { link, matches, numberParam, sourceLink } from "../link.js";
import { quoted } from "../parts/code.js";
import { findingEntry, findingTitle, gainText, noFindings } from "../parts/finding.js";
import { FRAME_PARAMS, pairFacts, pairPanels } from "../parts/pair.js";
import { table } from "../parts/table.js";
import { badge, card, empty, placeName, split } from "../parts/widgets.js";

/** @param {Finding["sites"][0]} site */
const rateOf = (site) => Math.min(1, shareOf(site.waste, site.base));

/** @param {Finding} finding @param {Changes} showing */
function loopText({ loop = 0, loopShare = 0, ownsLoop }, showing) {
  const { fn, note } = places[loop];
  return [
    placeName(loop, showing),
    !ownsLoop && ` in the caller ${functions[fn].name}`,
    loopShare > 0 && `, ${percent(loopShare)} of the run`,
    note && `, ${note}`,
  ];
}

/** @param {Finding} finding */
function details(finding) {
  const analysis = analyses[finding.analysis];
  const metric = analysis.metrics[analysis.words[finding.kind].metric];
  const showing = { analysis: analysis.name, metric: metric.name };
  const base = analysis.metrics.find((each) => each.isBase);
  const [best] = finding.sites;
  const accesses = table({
    id: "sites",
    rows: finding.sites,
    href: (site) => sourceLink(site.place, showing),
    columns: [
      {
        title: "Source",
        cell: ({ place }) => quoted(place, true),
      },
      {
        title: metric.name,
        cell: (site) => amount(site.waste, metric),
        value: (site) => site.waste,
      },
      { title: "Rate", cell: (site) => (site.base ? percent(rateOf(site)) : ""), value: rateOf },
    ],
  });
  const pathShare = percent(shareOf(best.pathWaste, best.waste));
  return [
    h("h1", {}, badge(analysis), findingTitle(finding)),
    pairFacts(analysis, finding, [
      !finding.isBug && ["Gain", `a fix would save ${gainText(finding.gain)} of the run`],
      base &&
        best.base && ["Rate", `${percent(rateOf(best))} of the ${base.name} ${analysis.verb} here`],
      finding.value && ["Value", finding.value],
      finding.loop && ["Loop", loopText(finding, showing)],
      finding.evidence.length > 0 && [
        "Explains",
        finding.evidence.map(({ text, place }) => h("div", {}, `${text} at `, placeName(place))),
      ],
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
  const rows = findings.rows.filter((each) =>
    matches(findingTitle(each), analyses[each.analysis].name, placeText(each.sites[0].place)),
  );
  if (!rows.length) return findings.rows.length ? empty("No finding matches.") : noFindings();
  const wanted = findings.rows[numberParam("finding") - 1];
  const chosen = rows.includes(wanted) ? wanted : rows[0];
  const entries = rows.map((finding) => {
    const href = link({ finding: findings.rows.indexOf(finding) + 1, ...FRAME_PARAMS });
    return findingEntry(finding, { href, "aria-current": finding === chosen });
  });
  return split(entries, `${findings.rows.indexOf(chosen)}`, details(chosen));
}

/** @type {View} */
export const findingsView = {
  id: "findings",
  title: "Findings",
  isAvailable: analyses.some((analysis) => analysis.hasFindings),
  search: "Filter findings",
  render,
};
