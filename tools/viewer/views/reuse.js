// The histogram of reuse distances, and the miss ratios that follow from it.
import { analyses, binsOf, property } from "../data.js";
import { h } from "../dom.js";
import { brief, bytes, count, percent, shareOf } from "../format.js";
import { measureNamed } from "../measure.js";
import { chart } from "../parts/chart.js";
import { amountColumn, subjectView } from "../parts/subjects.js";
import { table } from "../parts/table.js";
import { bar, card, facts, figure } from "../parts/widgets.js";

const analysis = analyses.find((each) => binsOf(each).length);
const every = analysis ? binsOf(analysis) : [];
/** They end with the first that is empty for good, and then the first uses. */
const last = every.reduce(
  (most, { index, from }, i) => (from < Infinity && analysis?.totals[index] ? i : most),
  0,
);
const bins = every.filter(({ from }, i) => i <= last + 1 || from === Infinity);
const lineSize = Number(property("cache_line"));

/** @param {number} lines */
const capacity = (lines) =>
  lineSize ? bytes(lines * lineSize).replace(".0 ", " ") : `${brief(lines)} lines`;

/** @param {Values} values @param {number} from */
function usesFrom(values, from = 0) {
  return bins.reduce((sum, bin) => sum + (bin.from >= from ? (values[bin.index] ?? 0) : 0), 0);
}

/** @param {Values} values */
function histogramOf(values) {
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
      {
        title: "Distance",
        help: "the distinct cache lines touched between two uses of a line; a first use is cold",
        cell: (row) => row.range,
      },
      { title: "Uses", cell: (row) => count(row.uses), value: (row) => row.uses },
      {
        title: "Share",
        cell: (row) => h("span.gauge", {}, bar(row.share), h("small", {}, percent(row.share))),
      },
      { title: "Cache size", cell: (row) => row.cache },
      {
        title: "Its miss ratio",
        help: "that of a fully associative LRU cache of that size",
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

function render() {
  const [uses, far] = ["uses", "far"].map((name) => analysis && measureNamed(analysis, name));
  if (!uses || !far) return "";
  const columns = [
    amountColumn("Uses", uses),
    { ...amountColumn("Far", far), help: far.metric.help },
  ];
  return subjectView(uses, columns, ({ values }) => [
    facts([uses, far].map((each) => [each.metric.name, figure(each.text(values))])),
    histogramOf(values),
  ]);
}

/** @type {View} */
export const reuse = {
  id: "reuse",
  title: "Reuse",
  isAvailable: !!analysis,
  search: "Filter by name",
  render,
};
