// The histogram of reuse distances, and the miss ratios that follow from it.
import { analyses, property } from "../data.js";
import { h } from "../dom.js";
import { brief, bytes, count, percent, shareOf } from "../format.js";
import { chart } from "../parts/chart.js";
import { subjectView } from "../parts/subjects.js";
import { table } from "../parts/table.js";
import { bar, card, facts } from "../parts/widgets.js";

/** Those of a common L1 cache. */
const L1_LINES = 512;

/** The bins of any analysis that has them. A first use is infinitely distant.
 * @param {Analysis} analysis */
function binsOf({ metrics, totals }) {
  const bins = metrics
    .map(({ name }, index) => ({ index, from: Number(/^distance_(\d+)$/.exec(name)?.[1]) }))
    .filter((bin) => bin.from >= 0)
    .sort((a, b) => a.from - b.from);
  while (
    bins.length > 2 &&
    !totals[bins[bins.length - 2].index] &&
    !totals[bins[bins.length - 1].index]
  )
    bins.pop();
  const cold = metrics.findIndex(({ name }) => name === "cold");
  return bins.length && cold >= 0 ? [...bins, { index: cold, from: Infinity }] : [];
}

const analysis = analyses.find((each) => binsOf(each).length);
const bins = analysis ? binsOf(analysis) : [];
const lineSize = Number(property("cache_line"));

/** @param {number} lines */
const capacity = (lines) =>
  lineSize ? bytes(lines * lineSize).replace(".0 ", " ") : `${brief(lines)} lines`;

/** @param {Values} values @param {number} from */
function usesFrom(values, from = 0) {
  return bins.reduce((sum, bin) => sum + (bin.from >= from ? (values[bin.index] ?? 0) : 0), 0);
}

/** @param {Values} values */
function details(values) {
  const all = usesFrom(values);
  const rows = bins.map(({ index, from }) => {
    const uses = values[index] ?? 0;
    const isCold = from === Infinity;
    const range = from < 2 ? `${from}` : `${count(from)} to ${count(2 * from - 1)}`;
    // A cache of n lines that evicts the least recently used misses at a distance of n or more.
    const cache = from && !isCold ? capacity(from) : "";
    const missRatio = shareOf(usesFrom(values, from), all);
    const label = isCold
      ? "cold"
      : from < 1024
        ? `${from}`
        : bytes(from).replace(/(\.0)? (.)iB/, "$2");
    return {
      label,
      range: isCold ? "cold" : range,
      uses,
      share: shareOf(uses, all),
      cache,
      missRatio,
    };
  });
  const histogram = chart({
    title: "Histogram of reuse distances",
    axis: "distinct lines between two uses of a line",
    format: percent,
    points: rows.map(({ label, range, uses, share }) => ({
      label,
      value: share,
      color: label === "cold" ? 7 : 0,
      tip: () =>
        facts([
          ["distance", range],
          ["uses", `${count(uses)}, ${percent(share)}`],
        ]),
    })),
  });
  const curve = chart({
    title: "Miss ratio by size of cache",
    axis: "size of a fully associative LRU cache",
    format: percent,
    isLine: true,
    points: rows
      .filter((row) => row.cache)
      .map(({ cache, missRatio }) => ({
        label: cache,
        value: missRatio,
        tip: () =>
          facts([
            ["cache", cache],
            ["miss ratio", percent(missRatio)],
          ]),
      })),
  });
  const numbers = table({
    id: "bins",
    rows,
    columns: [
      { title: "Distance in lines", cell: (row) => row.range },
      { title: "Uses", cell: (row) => count(row.uses), value: (row) => row.uses },
      {
        title: "Share",
        cell: (row) => h("span.gauge", {}, bar(row.share), h("small", {}, percent(row.share))),
      },
      { title: "Cache size", cell: (row) => row.cache },
      {
        title: "Its miss ratio",
        cell: (row) => row.cache && percent(row.missRatio),
        value: (row) => row.missRatio,
      },
    ],
  });
  return [
    h("div.columns", {}, card("Reuse distance", histogram), card("Miss-ratio curve", curve)),
    card("", numbers),
  ];
}

/** @param {string} title @param {number} from @returns {Column<{values: Values}>} */
function usesColumn(title, from) {
  /** @param {{values: Values}} row */
  const value = (row) => usesFrom(row.values, from);
  return {
    title,
    help: `At a distance of ${from} lines or more`,
    value,
    cell: (row) => brief(value(row)),
  };
}

const columns = [usesColumn("Uses", 0), usesColumn("Far", L1_LINES)];

/** @type {View} */
export const reuse = {
  id: "reuse",
  title: "Reuse",
  isAvailable: !!analysis,
  search: "Filter by name",
  render: () => analysis && subjectView(analysis, usesFrom, columns, details),
};
