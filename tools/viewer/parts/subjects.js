// The whole run beside its functions, lines or objects, for views that show many metrics of one.
import { functions, objectOrigin, objectText, places, placeText } from "../data.js";
import { h } from "../dom.js";
import {
  isSelected,
  link,
  matches,
  param,
  selecting,
  show,
  subject,
  subjectLink,
} from "../link.js";
import { table } from "./table.js";
import { figure, named, split, toggle } from "./widgets.js";

/** @typedef {{name: string, where: string, values: Values, selection: Changes, isChosen: boolean}} Subject */

/** @param {Analysis} analysis @param {string} by @returns {Subject[]} */
function subjectsOf(analysis, by) {
  const wanted = subject();
  if (by === "object")
    return analysis.objects.rows.map(({ object = 0, values }) => {
      const [name, where] = [objectText(object), objectOrigin(object)];
      return { name, where, values, selection: { object }, isChosen: object === wanted.object };
    });
  if (by === "line")
    return analysis.lines.rows
      .filter(([place]) => selecting(place).line)
      .map(([place, , values]) => {
        const [name, where] = [placeText(place), functions[places[place].fn].name];
        const isChosen = !wanted.fn && isSelected(place);
        return { name, where, values, selection: selecting(place), isChosen };
      });
  return analysis.functions.rows.map(([fn, , values]) => {
    const { name, where } = functions[fn];
    return { name, where, values, selection: { function: fn }, isChosen: fn === wanted.fn };
  });
}

/** @param {string} title @param {Measure} measure @returns {Column<{values: Values}>} */
export function amountColumn(title, measure) {
  return {
    title,
    cell: (row) => figure(measure.text(row.values)),
    value: (row) => measure.of(row.values),
  };
}

/** @param {Measure} measure Orders the list, and goes along to other views.
 * @param {Column<{values: Values}>[]} columns
 * @param {(subject: Subject) => Child} details
 * @param {Child} tools */
export function subjectView(measure, columns, details, tools = "") {
  const { analysis } = measure;
  show(measure);
  /** @type {[string, string][]} */
  const kinds = [
    ["function", "Functions"],
    ["line", "Lines"],
  ];
  if (analysis.objects.count) kinds.push(["object", "Objects"]);
  const wanted = param("by") || (subject().file ? "line" : subject().object >= 0 && "object");
  const [by] = kinds.find(([kind]) => kind === wanted) ?? kinds[0];
  const every = subjectsOf(analysis, by);
  const selection = { function: "" };
  const whole = {
    name: "Whole run",
    where: "",
    values: analysis.totals,
    selection,
    isChosen: false,
  };
  const chosen = every.find((each) => each.isChosen) ?? whole;
  const parts = every
    .filter(
      (each) => (measure.of(each.values) || each === chosen) && matches(each.name, each.where),
    )
    .sort((a, b) => measure.of(b.values) - measure.of(a.values));
  /** @type {Column<Subject>[]} */
  const shown = [{ title: "Name", cell: (each) => named(each.name, each.where) }, ...columns];
  const list = table({
    id: "subjects",
    rows: parts.length || !param("q") ? [whole, ...parts] : [],
    chosen,
    isList: true,
    href: (each) => link({ by, ...each.selection }),
    columns: shown,
  });
  const more = h("a.button", { href: subjectLink(chosen.selection) }, "Open");
  return split([h("div.tools", {}, toggle("by", kinds, by), tools), list], chosen.name, [
    h("h1", {}, named(chosen.name, chosen.where), more),
    details(chosen),
  ]);
}
