// The data objects, and one's fields, accesses and allocation.
import { analyses, objectOrigin, objects, objectText, sidesOf } from "../data.js";
import { h } from "../dom.js";
import { link, matches, numberParam, sourceLink } from "../link.js";
import { combine, ranked } from "../measure.js";
import { quoted } from "../parts/code.js";
import { pathPanel } from "../parts/pair.js";
import { heatColumns, measureColumn, table } from "../parts/table.js";
import { card, empty, named, split } from "../parts/widgets.js";

/** @param {Row} row */
const valuesOf = (row) => row.values;

/** @param {Measure} measure @param {number} object */
function fields(measure, object) {
  const own = measure.analysis.fields.rows.filter((row) => row.object === object);
  const rows = table({
    id: "fields",
    rows: ranked(own, measure, valuesOf),
    limit: 20,
    none: `None has any ${measure.metric.name}.`,
    columns: [
      { title: "Field", cell: (row) => h("span.name", {}, row.field) },
      measureColumn(measure.metric.name, measure, valuesOf),
      ...heatColumns(measure, valuesOf),
    ],
  });
  return own.length > 0 && card("Fields", rows);
}

/** @param {Measure} measure @param {number} object */
function accesses(measure, object) {
  const { analysis, metric } = measure;
  /** @type {Map<string, Row & {place: number}>} */
  const lines = new Map();
  for (const row of analysis.pairs.rows.filter((each) => each.object === object)) {
    const [place] = sidesOf(analysis, row);
    const key = `${place} ${row.field}`;
    const line = lines.get(key) ?? { place, field: row.field, values: [] };
    combine(analysis, line.values, row.values);
    lines.set(key, line);
  }
  const rows = table({
    id: "accesses",
    rows: ranked([...lines.values()], measure, (line) => line.values),
    limit: 12,
    href: (line) => sourceLink(line.place),
    columns: [
      {
        title: "Source",
        cell: ({ place }) => quoted(place),
      },
      { title: "Field", cell: (line) => h("span.name", {}, line.field) },
      measureColumn(metric.name, measure, (line) => line.values),
    ],
  });
  return card("Accesses", rows);
}

/** @param {Measure} measure */
function render(measure) {
  const found = measure.analysis.objects.rows.filter(({ object = 0 }) =>
    matches(objectText(object), objectOrigin(object)),
  );
  const rows = ranked(found, measure, valuesOf);
  const wanted = numberParam("object");
  const object = wanted && objects[wanted] ? wanted : rows[0]?.object;
  if (!object) return empty(`No object here has any ${measure.metric.name}.`);
  /** @param {Row} row */
  const name = ({ object = 0 }) => named(objectText(object), objectOrigin(object));
  const list = table({
    id: "objects",
    rows,
    chosen: rows.find((row) => row.object === object) ?? { values: [] },
    href: (row) => link({ object: row.object, allocated: "" }),
    columns: [
      { title: "Object", cell: name },
      measureColumn(measure.metric.name, measure, valuesOf),
      ...heatColumns(measure, valuesOf),
    ],
  });
  const { allocated } = objects[object];
  return split(list, `${object}`, [
    h("h1", {}, name({ object, values: [] })),
    fields(measure, object),
    accesses(measure, object),
    allocated.length > 0 && pathPanel("allocated", "allocated here", allocated),
  ]);
}

const withObjects = analyses.filter((analysis) => analysis.objects.count);

/** @type {View} */
export const objectsView = {
  id: "objects",
  title: "Objects",
  isAvailable: withObjects.length > 0,
  analyses: withObjects,
  search: "Filter objects",
  render,
};
