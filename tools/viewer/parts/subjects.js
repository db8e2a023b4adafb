// The whole run beside its functions, lines or objects, for views that show many metrics of one.
import { functions, objectOrigin, objectText, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { functionLink, link, matches, numberParam, param, sourceLink } from "../link.js";
import { table } from "./table.js";
import { named, split, toggle } from "./widgets.js";

/** @typedef {{id: number, name: string, where: string, href: string, values: Values}} Subject */

/** @param {Analysis} analysis @returns {Subject[]} */
function subjectsOf(analysis) {
  const showing = { analysis: analysis.name, metric: "" };
  if (param("by") === "object")
    return analysis.objects.rows.map(({ object: id = 0, values }) => {
      const href = link({ view: "objects", object: id, ...showing });
      return { id, name: objectText(id), where: objectOrigin(id), href, values };
    });
  if (param("by") === "line")
    return analysis.lines.rows.map(([id, , values]) => {
      const where = functions[places[id].fn].name;
      return { id, name: placeText(id), where, href: sourceLink(id, showing), values };
    });
  return analysis.functions.rows.map(([id, , values]) => {
    const { name, where } = functions[id];
    return { id, name, where, href: functionLink(id, showing), values };
  });
}

/** @param {Analysis} analysis
 * @param {(values: Values) => number} weight Orders the list.
 * @param {Column<{values: Values}>[]} columns
 * @param {(values: Values) => Child} details
 * @param {Child} tools */
export function subjectView(analysis, weight, columns, details, tools = "") {
  const whole = { id: 0, name: "Whole run", where: "", href: "", values: analysis.totals };
  const parts = subjectsOf(analysis)
    .filter((each) => weight(each.values) && matches(each.name, each.where))
    .sort((a, b) => weight(b.values) - weight(a.values));
  const chosen = parts.find((each) => each.id === numberParam("of")) ?? whole;
  /** @type {[string, string][]} */
  const kinds = [
    ["", "Functions"],
    ["line", "Lines"],
  ];
  if (analysis.objects.count) kinds.push(["object", "Objects"]);
  /** @type {Column<Subject>[]} */
  const shown = [{ title: "Name", cell: (each) => named(each.name, each.where) }, ...columns];
  const list = table({
    id: "subjects",
    rows: [whole, ...parts],
    chosen,
    href: (each) => link({ of: each.id || "" }),
    columns: shown,
  });
  const more = chosen.href && h("a.button", { href: chosen.href }, "Open");
  return split([h("div.tools", {}, toggle("by", kinds, { of: "" }), tools), list], `${chosen.id}`, [
    h("h1", {}, named(chosen.name, chosen.where), more),
    details(chosen.values),
  ]);
}
