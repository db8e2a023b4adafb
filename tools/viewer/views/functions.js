// Every function, and one's callers, callees and costliest lines.
import { analyses, files, functions, linesByFunction, places } from "../data.js";
import { h } from "../dom.js";
import { isSelected, link, matches, measuring, numberParam, placeLink, subject } from "../link.js";
import { measureOf, ranked } from "../measure.js";
import { quoted } from "../parts/code.js";
import { heatColumns, measureColumn, table } from "../parts/table.js";
import { card, figure, named, nothing, split } from "../parts/widgets.js";

/** @param {number} fn */
function nameCell(fn) {
  const { name, full, where } = functions[fn];
  return named(name, where, full);
}

/** @param {Measure} measure @param {number} fn @param {"Callers" | "Callees"} title */
function neighbours(measure, fn, title) {
  const calls = measure.analysis.calls.rows.flatMap(([callee, values, , site]) => {
    const [near, far] = title === "Callers" ? [callee, places[site].fn] : [places[site].fn, callee];
    return near === fn && site ? [{ far, values }] : [];
  });
  const [id, opposite] = title === "Callers" ? ["callers", "callees"] : ["callees", "callers"];
  const rows = table({
    id,
    chosen: calls.find((call) => call.far === numberParam(`via-${id}`)),
    rows: ranked(calls, measure, (call) => call.values),
    limit: 12,
    none: `None with any ${measure.metric.name}.`,
    href: (call) => link({ function: call.far, [`via-${opposite}`]: fn }),
    columns: [
      { title: "Function", cell: (call) => nameCell(call.far) },
      measureColumn("Through this call", measure, (call) => call.values),
    ],
  });
  return card(title, rows);
}

/** @param {Measure} measure @param {number} fn */
function lines(measure, fn) {
  const own = linesByFunction(measure.analysis).filter(([at]) => places[at].fn === fn);
  const rows = table({
    id: "lines",
    rows: ranked(own, measure, (row) => row[1]),
    limit: 12,
    chosen: own.find(
      ([place]) => place === numberParam("via-line") || (isSelected(place) && !subject().fn),
    ),
    none: `None in this page has any ${measure.metric.name}.`,
    href: ([place]) => placeLink(place, { "via-function": place }),
    columns: [
      { title: "Source", cell: ([at]) => quoted(at) },
      measureColumn("Self", measure, (row) => row[2]),
      ...heatColumns(measure, (/** @type {Group} */ row) => row[2]),
      measureColumn("With callees", measure, (row) => row[1]),
    ],
  });
  return card("Lines", rows);
}

/** The function in each analysis that has it, since its waste means more beside its cost.
 * @param {Measure} chosen @param {number} fn */
function everyAnalysis(chosen, fn) {
  const entries = analyses.map((analysis) => {
    const isChosen = analysis === chosen.analysis;
    const measure = isChosen ? chosen : measureOf(analysis);
    const { rows, count } = analysis.functions;
    const [found, inclusive = [], self = []] = rows.find((row) => row[0] === fn) ?? [];
    if (!isChosen && !measure.size(inclusive)) return "";
    const amounts = [
      h("strong", {}, figure(measure.text(self))),
      h("span", {}, figure(measure.text(inclusive)), " with callees"),
    ];
    return h(
      "a.card.total.small",
      { href: link({ ...measuring(measure), function: fn }), "aria-current": isChosen },
      h("span", {}, `${analysis.name}: ${measure.metric.name}`),
      found || rows.length === count ? amounts : "too little for this page",
    );
  });
  return h("div.totals", {}, entries);
}

/** @param {Measure} measure @param {number} fn */
function details(measure, fn) {
  const { name, full, file, line, where } = functions[fn];
  const href = link({ view: "source", file, line });
  return [
    h(
      "h1",
      {},
      h("span.name", {}, name),
      file ? h("a.place", { href }, `${files[file].name}:${line}`) : h("span.place", {}, where),
    ),
    full !== name && h("p.signature", {}, full),
    everyAnalysis(measure, fn),
    h("div.columns", {}, neighbours(measure, fn, "Callers"), neighbours(measure, fn, "Callees")),
    lines(measure, fn),
  ];
}

/** @param {Measure} measure */
function render(measure) {
  const found = measure.analysis.functions.rows.filter(([fn]) =>
    matches(functions[fn].name, functions[fn].where),
  );
  const rows = ranked(found, measure, (row) => row[1]).sort(
    (a, b) => measure.of(b[2]) - measure.of(a[2]),
  );
  const line = measure.analysis.lines.rows.find(([place]) => isSelected(place))?.[0] ?? 0;
  const fn = subject().fn || places[line].fn || rows[0]?.[0];
  const none = `No function has any ${measure.metric.name}.`;
  if (fn === undefined) return nothing(none);
  const list = table({
    id: "functions",
    rows,
    chosen: rows.find((row) => row[0] === fn),
    isList: true,
    none,
    href: (row) => link({ function: row[0] }),
    columns: [
      { title: "Function", cell: (row) => nameCell(row[0]) },
      measureColumn("Self", measure, (row) => row[2]),
      measureColumn("With callees", measure, (row) => row[1]),
    ],
  });
  return split(list, `${fn}`, details(measure, fn));
}

/** @type {View} */
export const functionsView = {
  id: "functions",
  title: "Callers and callees",
  isAvailable: true,
  analyses,
  search: "Filter functions",
  render,
};
