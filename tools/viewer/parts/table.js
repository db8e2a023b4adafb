// A table that sorts by its columns, and shows more rows when asked. The selection has both.
import { h } from "../dom.js";
import { count, percent } from "../format.js";
import { go } from "../history.js";
import { link, numberParam } from "../link.js";
import { empty, gauge, nothing } from "./widgets.js";

/** More rows than these are slow to draw, so only the user asks for them. */
const LONGEST = 2000;

/** @template Row @param {string} title @param {Measure} measure @param {(row: Row) => Values} values
 * @returns {Column<Row>} */
export function measureColumn(title, measure, values) {
  return {
    title,
    cell: (row) => gauge(measure, values(row)),
    value: (row) => measure.of(values(row)),
  };
}

/** The metric's share of its base, if it has one.
 * @template Row @param {Measure} measure @param {(row: Row) => Values} values
 * @returns {Column<Row>[]} */
export function heatColumns({ heat, metric }, values) {
  if (!heat || metric.combine === "ratio") return [];
  /** @param {Row} row */
  const value = (row) => heat.of(values(row));
  return [
    {
      title: "Rate",
      help: heat.title,
      value,
      cell: (row) => value(row) > 0 && percent(value(row)),
    },
  ];
}

/** @template Row
 * @param {object} options
 * @param {string} options.id
 * @param {Row[]} options.rows In their default order.
 * @param {Column<Row>[]} options.columns
 * @param {(row: Row) => string} [options.href] Makes each row a link, from its first cell.
 * @param {Row} [options.chosen] It is marked, and shown however far down it is.
 * @param {boolean} [options.isList] It is the view's list, through which j and k step.
 * @param {boolean} [options.isFiltered] By the search, as a list always is.
 * @param {number} [options.limit]
 * @param {string} [options.none] Stands in for a table with no rows. */
export function table({
  id,
  rows,
  columns,
  href,
  chosen,
  isList = false,
  isFiltered = isList,
  limit = 100,
  none = "Nothing here.",
}) {
  if (!rows.length) return isFiltered ? nothing(none) : empty(none);
  const part = isList ? "list" : id;
  const sorted = numberParam(`${part}-sort`, -1);
  const value = columns[sorted]?.value;
  const ordered = value ? [...rows].sort((a, b) => value(b) - value(a)) : rows;
  const position = chosen ? ordered.indexOf(chosen) : -1;
  const shown = Math.max(numberParam(`${part}-rows`, limit), position < LONGEST ? position + 2 : 0);

  const headings = columns.map(({ title, value }, i) => {
    const sort = { href: link({ [`${part}-sort`]: i }), "data-key": `${id}-sort-${i}` };
    const attributes = { "aria-sort": i === sorted && "descending" };
    return value ? h("th.number", attributes, h("a", sort, title)) : h("th", attributes, title);
  });
  const body = ordered.slice(0, shown).map((row, index) => {
    const target = href?.(row);
    const isChosen = row === chosen;
    const cells = columns.map((column, i) => {
      const step = {
        href: target,
        "data-step": isList,
        "aria-current": isChosen,
        "data-key": `${id}${index}`,
      };
      const contents = target && !i ? h("a.row", step, column.cell(row)) : column.cell(row);
      return h(column.value ? "td.number" : "td", {}, contents);
    });
    /** @param {Event} event */
    const click = (event) => {
      if (target && !(/** @type {Element} */ (event.target).closest("a"))) go(target);
    };
    return h(`tr${target ? ".linked" : ""}${isChosen ? ".chosen" : ""}`, { click }, cells);
  });
  const terms = columns.flatMap(({ title, help }) =>
    help ? [h("span", {}, h("b", {}, title), `: ${help}. `)] : [],
  );
  const more = { href: link({ [`${part}-rows`]: 4 * shown }), "data-key": `${id}-rows` };
  return [
    terms.length > 0 && h("p.terms", {}, terms),
    h(
      "div.rows",
      {},
      h("table", { "data-table": id }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body)),
    ),
    rows.length > shown && h("a.more", more, `Show more of ${count(rows.length)}`),
  ];
}
