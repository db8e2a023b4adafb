// An analysis's largest rows, each with its whole call paths.
import { analyses, functions, objectText, places, placeText, sidesOf } from "../data.js";
import { h } from "../dom.js";
import { isSelected, link, matches, numberParam, show } from "../link.js";
import { measureOf, ranked } from "../measure.js";
import { pairFacts, pairPanels } from "../parts/pair.js";
import { measureColumn, table } from "../parts/table.js";
import { badge, gauge, named, nothing, split } from "../parts/widgets.js";

/** @param {Row} row */
function isFound({ path = [], earlier = [], object = 0, field }) {
  const names = [...path, ...earlier].flatMap((at) => [
    functions[places[at].fn].name,
    placeText(at),
  ]);
  return matches(...names, object ? objectText(object) : "", field ?? "");
}

/** @param {Analysis} analysis @param {Row} row */
function title(analysis, row) {
  const [place] = sidesOf(analysis, row);
  return named(functions[places[place].fn].name, placeText(place));
}

/** @param {Measure} measure */
function render(measure) {
  const { analysis } = measure;
  const every = analysis.paths.rows;
  const rows = ranked(every.filter(isFound), measure, (row) => row.values);
  if (!rows.length) return nothing(`No path has any ${measure.metric.name}.`);
  const wanted = every[numberParam("row") - 1];
  const chosen = rows.includes(wanted)
    ? wanted
    : (rows.find((row) => isSelected(sidesOf(analysis, row)[0])) ?? rows[0]);
  show(measure, sidesOf(analysis, chosen)[0]);
  const list = table({
    id: "paths",
    rows,
    chosen,
    isList: true,
    href: (row) => link({ row: every.indexOf(row) + 1 }),
    columns: [
      { title: "Access", cell: (row) => title(analysis, row) },
      measureColumn(measure.metric.name, measure, (row) => row.values),
    ],
  });
  const counts = analysis.metrics.map(({ name }, i) => {
    const shown = gauge(measureOf(analysis, i), chosen.values);
    return shown && /** @type {[string, Child]} */ ([name, shown]);
  });
  return split(list, `${every.indexOf(chosen)}`, [
    h("h1", {}, badge(analysis), title(analysis, chosen)),
    pairFacts(chosen, counts),
    pairPanels(analysis, chosen),
  ]);
}

/** @type {View} */
export const paths = {
  id: "paths",
  title: "Paths",
  isAvailable: true,
  analyses,
  search: "Filter by any frame",
  render,
};
