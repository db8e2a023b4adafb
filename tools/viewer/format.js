// Numbers, worded as in the text report.

const grouped = new Intl.NumberFormat("en-US");

/** @param {number} value */
export function count(value) {
  return grouped.format(value);
}

/** "3 threads" @param {number} value @param {string} noun */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {number} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  let power = 0;
  while (power < units.length - 1 && value / step ** power >= 1000) power++;
  const rest = value / step ** power;
  return `${rest.toFixed(rest < 99.95 && power ? 1 : 0)}${units[power]}`;
}

/** "1.5 MiB" @param {number} value */
export function bytes(value) {
  return scaled(value, 1024, [" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"]);
}

/** "1.5 M" @param {number} value */
export function brief(value) {
  return scaled(value, 1000, ["", " k", " M", " G", " T", " P", " E"]);
}

/** @param {number} value @param {Pick<Metric, "unit" | "combine">} metric */
export function amount(value, metric) {
  if (metric.combine === "ratio") return value.toFixed(3);
  if (metric.unit === "bytes") return value < 10000 ? counted(value, "byte") : bytes(value);
  if (metric.unit === "nanoseconds") return scaled(value, 1000, [" ns", " us", " ms", " s"]);
  return value < 1e5 ? count(value) : brief(value);
}

/** It never rounds to 0% or 100%. @param {number} share */
export function percent(share) {
  const value = 100 * share;
  if (value > 0 && value < 0.1) return "<0.1%";
  if (value > 99.9 && value < 100) return ">99.9%";
  return `${value.toFixed((value > 0 && value < 9.95) || (value > 99 && value < 100) ? 1 : 0)}%`;
}

/** @param {number} part @param {number} whole */
export function shareOf(part, whole) {
  return whole ? part / whole : 0;
}
