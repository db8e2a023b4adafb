// Reads a metric out of a row, whichever way it combines.
import { amount, shareOf } from "./format.js";

/** @param {Analysis} analysis @param {number} index @returns {Measure} */
export function measureOf(analysis, index = analysis.rank) {
  const metric = analysis.metrics[index];
  const isRatio = metric.combine === "ratio";
  const base = analysis.metrics.findIndex((each) => each.isBase);
  const terms = metric.terms ?? [isRatio ? metric.denominator : index];
  /** @param {Values} values */
  const size = (values) => terms.reduce((sum, term) => sum + (values[term] ?? 0), 0);
  /** @param {Values} values */
  const of = (values) =>
    isRatio ? shareOf(values[metric.numerator] ?? 0, size(values)) : size(values);
  /** @type {Measure} */
  const measure = {
    analysis,
    metric,
    of,
    size,
    text: (values) => amount(of(values), metric),
    share: (values) => (isRatio ? of(values) : shareOf(of(values), of(analysis.totals))),
  };
  if (isRatio) {
    measure.heat = { title: metric.name, of };
  } else if (base >= 0 && !metric.isBase && metric.combine !== "maximum") {
    const { name, unit } = analysis.metrics[base];
    const isCount = unit !== "bytes" && metric.unit !== "bytes";
    if (unit === metric.unit || (isCount && of(analysis.totals) <= analysis.totals[base]))
      measure.heat = {
        title:
          unit === metric.unit ? `share of ${name} ${analysis.verb}`.trim() : `ratio to ${name}`,
        of: (values) => Math.min(1, shareOf(of(values), values[base] ?? 0)),
      };
  }
  return measure;
}

/** @param {Analysis} analysis @param {string} name */
export function measureNamed(analysis, name) {
  const index = analysis.metrics.findIndex((metric) => metric.name === name);
  return index < 0 ? undefined : measureOf(analysis, index);
}

/** Adds `values` into `sum`. Unions are added too, which gives an upper bound.
 * @param {Analysis} analysis @param {Values} sum @param {Values} values */
export function combine(analysis, sum, values) {
  values.forEach((value, i) => {
    const before = sum[i] ?? 0;
    sum[i] = analysis.metrics[i].combine === "maximum" ? Math.max(before, value) : before + value;
  });
}

/** The rows that have any of a metric, largest first.
 * @template Row @param {Row[]} rows @param {Measure} measure @param {(row: Row) => Values} values */
export function ranked(rows, measure, values) {
  return rows
    .filter((row) => measure.size(values(row)))
    .sort((a, b) => measure.of(values(b)) - measure.of(values(a)));
}
