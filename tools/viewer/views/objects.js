// The data objects, and one's fields, accesses and allocation; or the fields of them all.
import { analyses, fieldText, objectOrigin, objects, objectText, siteOf } from "../data.js";
import { h } from "../dom.js";
import { link, matches, numberParam, param, placeLink, subject } from "../link.js";
import { ranked } from "../measure.js";
import { quoted } from "../parts/code.js";
import { pathPanel } from "../parts/pair.js";
import { heatColumns, measureColumn, table } from "../parts/table.js";
import { card, facts, gauge, named, nothing, split, toggle } from "../parts/widgets.js";

/** @param {Row} row */
const valuesOf = (row) => row.values;

/** @param {Row} row */
const objectCell = ({ object = 0 }) => named(objectText(object), objectOrigin(object));

/** @param {Measure} measure @param {string} title @param {(row: Row) => Child} cell */
function columnsOf(measure, title, cell) {
  return [
    { title, cell },
    measureColumn(measure.metric.name, measure, valuesOf),
    ...heatColumns(measure, valuesOf),
  ];
}

/** @param {Measure} measure @param {Child} title @param {Row | undefined} row */
function heading(measure, title, row) {
  const amount = gauge(measure, row?.values ?? []) || "none in this page";
  return [h("h1", {}, title), facts([[measure.metric.name, amount]])];
}

/** @param {Measure} measure @param {number} object */
function fields(measure, object) {
  const own = measure.analysis.fields.rows.filter((row) => row.object === object);
  const rows = table({
    id: "fields",
    rows: ranked(own, measure, valuesOf),
    chosen: own.find((row) => fieldText(row) === param("via")),
    limit: 20,
    none: `None has any ${measure.metric.name}.`,
    columns: columnsOf(measure, "Field", (row) => named(fieldText(row))),
  });
  return own.length > 0 && card("Fields", rows);
}

/** @param {Measure} measure @param {number} object */
function accesses(measure, object) {
  const own = measure.analysis.accesses.rows.filter((row) => (row.object ?? 0) === object);
  const rows = table({
    id: "accesses",
    rows: ranked(own, measure, valuesOf),
    chosen: own.find((row) => siteOf(row.path) === numberParam("via")),
    limit: 12,
    none: `None in this page has any ${measure.metric.name}.`,
    href: (row) => placeLink(siteOf(row.path), { "via-object": object }),
    columns: columnsOf(measure, "Source", (row) => quoted(siteOf(row.path))),
  });
  return card("Accesses", rows);
}

/** @param {Measure} measure @param {Child} tools */
function byObject(measure, tools) {
  const every = measure.analysis.objects.rows;
  const found = every.filter(({ object = 0 }) => matches(objectText(object), objectOrigin(object)));
  const rows = ranked(found, measure, valuesOf);
  const wanted = subject().object;
  if (wanted < 0 && !rows.length) return nothing(`No object has any ${measure.metric.name}.`);
  const object = wanted < 0 ? (rows[0].object ?? 0) : wanted;
  const chosen = every.find((row) => (row.object ?? 0) === object);
  const list = table({
    id: "objects",
    rows,
    chosen,
    isList: true,
    href: (row) => link({ object: row.object ?? 0 }),
    columns: columnsOf(measure, "Object", objectCell),
  });
  const { kind, allocated, origin } = objects[object];
  const title = kind === "stack" ? "declared here" : "allocated here";
  return split([tools, list], `${object}`, [
    heading(measure, objectCell({ object, values: [] }), chosen),
    !object && h("p.faint", {}, "Literals, and memory that belongs to uninstrumented code."),
    fields(measure, object),
    accesses(measure, object),
    allocated.length > 0 && pathPanel("allocated", title, allocated, { site: origin }),
  ]);
}

/** @param {Measure} measure @param {Child} tools */
function byField(measure, tools) {
  const { members, fields } = measure.analysis;
  const found = members.rows.filter((row) => matches(fieldText(row)));
  const rows = ranked(found, measure, valuesOf);
  const chosen = members.rows.find((row) => fieldText(row) === param("field")) ?? rows[0];
  if (!chosen) return nothing(`No field has any ${measure.metric.name}.`);
  const name = fieldText(chosen);
  const list = table({
    id: "members",
    rows,
    chosen,
    isList: true,
    href: (row) => link({ field: fieldText(row) }),
    columns: columnsOf(measure, "Field", (row) => named(fieldText(row))),
  });
  const own = fields.rows.filter((row) => fieldText(row) === name);
  const holders = table({
    id: "holders",
    rows: ranked(own, measure, valuesOf),
    limit: 20,
    none: "None is in this page.",
    href: (row) => link({ by: "", object: row.object, via: name }),
    columns: columnsOf(measure, "Object", objectCell),
  });
  return split([tools, list], name, [
    heading(measure, named(name), chosen),
    !!chosen.object && card("Objects", holders),
  ]);
}

/** @param {Measure} measure */
function render(measure) {
  const kinds = toggle("by", [
    ["", "Objects"],
    ["field", "Fields"],
  ]);
  return (param("by") === "field" ? byField : byObject)(measure, h("div.tools", {}, kinds));
}

const withObjects = analyses.filter((analysis) => analysis.objects.count);

/** @type {View} */
export const objectsView = {
  id: "objects",
  title: "Objects",
  isAvailable: withObjects.length > 0,
  analyses: withObjects,
  search: "Filter objects or fields",
  render,
};
