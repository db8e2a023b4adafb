// What changed since an earlier run: totals, loops, findings, and then functions or lines.
import { analyses, diff, places, placeText } from "../data.js";
import { h } from "../dom.js";
import { amount, percent } from "../format.js";
import { functionLink, link, matches, measuring, param, placeLink } from "../link.js";
import { measureOf } from "../measure.js";
import { quote } from "../parts/code.js";
import { wasteMeasure } from "../parts/finding.js";
import { table } from "../parts/table.js";
import { badge, card, figure, named, placeName, toggle, warning } from "../parts/widgets.js";

/** The analyses of this page that the earlier run has too, with the time first. */
const compared = [...analyses]
  .sort((a, b) => b.isTime - a.isTime)
  .flatMap((analysis) => {
    const changes = diff?.analyses.find(({ name }) => name === analysis.name);
    return changes ? [{ analysis, changes }] : [];
  });

/** Growth is bad, except in a ratio, which may be anything. @param {number} change @param {Metric} metric */
const toneOf = (change, metric) =>
  !change || metric.combine === "ratio" ? "" : change > 0 ? ".worse" : ".better";

/** "+25%" @param {number} before @param {number} after */
function growth(before, after) {
  if (before === after) return "same";
  if (!before) return "new";
  const share = percent(Math.abs(after - before) / before);
  if (/[<>]/.test(share)) return `${after > before ? "up" : "down"} ${share}`;
  return (after > before ? "+" : "−") + share;
}

/** @template Row
 * @param {(row: Row) => {before: number, after: number, metric: Metric}} sides
 * @param {(text: string) => Child} today Shows the later amount.
 * @returns {Column<Row>[]} */
function changeColumns(sides, today = (text) => text) {
  /** @param {"before" | "after"} side @param {string} title @returns {Column<Row>} */
  const column = (side, title) => ({
    title,
    cell: (row) => {
      const text = amount(sides(row)[side], sides(row).metric);
      return side === "after" && sides(row).after ? today(text) : text;
    },
    value: (row) => sides(row)[side],
  });
  /** @param {Row} row */
  const cell = (row) => {
    const { before, after, metric } = sides(row);
    const size = (after < before ? "−" : "+") + amount(Math.abs(after - before), metric);
    return h(
      `span.gauge${toneOf(after - before, metric)}`,
      {},
      size,
      h("small", {}, growth(before, after)),
    );
  };
  const change = {
    title: "Change",
    cell,
    value: (/** @type {Row} */ row) => sides(row).after - sides(row).before,
  };
  return [column("before", "Before"), column("after", "After"), change];
}

/** @param {(typeof compared)[0]} entry */
function total({ analysis, changes }) {
  const measure = measureOf(analysis);
  const [before, after] = [measure.of(changes.before), measure.of(changes.after)];
  return h(
    "a.card.total",
    { href: link(measuring(measure)) },
    badge(analysis),
    h(`strong${toneOf(after - before, measure.metric)}`, {}, growth(before, after)),
    h(
      "span",
      {},
      `${analysis.isTime ? "estimated" : measure.metric.name}: ${measure.text(changes.before)} → ${measure.text(changes.after)}`,
    ),
  );
}

/** Its place today, beside today's text; or else where it was. @param {DiffFrame} frame */
function whereText({ place, was }) {
  if (!place) return `was ${was}`;
  return was && was !== placeText(place) ? `${placeText(place)}, was ${was}` : placeText(place);
}

/** @param {Diff["loops"]["rows"][0]} loop */
function loopNote({ name, place, share, isVectorized }) {
  const loop = [
    "The loop at ",
    placeName(place),
    ` in ${name}, ${percent(share)} of the run, is now `,
  ];
  if (isVectorized) return h("p.advice", {}, loop, "vectorised.");
  return warning(loop, places[place].note, ". Time it: it may waste less and still run slower.");
}

/** @param {Diff} changed */
function findingChanges({ changes, isOfInputs }) {
  const rows = changes.rows.flatMap((change) => {
    const analysis = analyses.find(({ name }) => name === change.analysis);
    if (!analysis || !matches(change.name, whereText(change))) return [];
    return [{ ...change, analysis, metric: wasteMeasure({ analysis, kind: change.kind }).metric }];
  });
  /** @param {(typeof rows)[0]} row */
  const cell = (row) => {
    const { analysis, metric, name, place, status, only, before, after } = row;
    const where = whereText(row);
    const holds = only === "both" ? "both" : `only ${only}`;
    const href = placeLink(place, measuring(wasteMeasure(row)));
    return [
      h(`strong.status${toneOf(after - before, metric)}`, {}, isOfInputs ? holds : status),
      " ",
      badge(analysis),
      " ",
      place ? h("a", { href, "data-step": true }, named(name, where)) : named(name, where),
      " ",
      quote(place),
    ];
  };
  /** @type {Column<(typeof rows)[0]>[]} */
  const columns = [
    {
      title: "Finding",
      help: "its amounts are those of all its lines, and the link goes to the first",
      cell,
    },
    ...changeColumns((/** @type {(typeof rows)[0]} */ row) => row),
  ];
  return card(
    [
      "Findings",
      h(
        "small",
        {},
        isOfInputs ? "and the inputs with which they hold" : "that changed, the weightiest first",
      ),
    ],
    table({
      id: "changes",
      rows,
      columns,
      limit: 12,
      isFiltered: true,
      none: "No finding changed.",
    }),
  );
}

/** @param {Measure} measure */
function rowChanges(measure) {
  const by = param("by") === "line" ? "line" : "function";
  const { metric } = measure;
  /** @param {DiffRow} row */
  const sides = (row) => ({ before: measure.of(row.before), after: measure.of(row.after), metric });
  /** @param {DiffRow} row */
  const distance = (row) => Math.abs(sides(row).after - sides(row).before);
  /** @param {DiffRow} row */
  const whereOf = (row) =>
    by === "line"
      ? whereText(row)
      : (row.place ? placeText(row.place) : whereText(row)).replace(/:\d+$/, "");
  const rows = (compared.find((each) => each.analysis === measure.analysis)?.changes[by].rows ?? [])
    .filter((row) => distance(row) && matches(row.name, whereOf(row)))
    .sort((a, b) => distance(b) - distance(a));
  /** @param {DiffRow} row */
  const cell = (row) => {
    const { name, place } = row;
    const label = named(name, whereOf(row));
    if (!place) return label;
    if (by === "line") return [h("a", { href: placeLink(place) }, label), " ", quote(place)];
    return h("a", { href: functionLink(places[place].fn) }, label);
  };
  return card(
    [
      badge(measure.analysis),
      metric.name,
      toggle("by", [
        ["", "By function"],
        ["line", "By line"],
      ]),
    ],
    table({
      id: "rows",
      rows,
      columns: [{ title: "Name", cell }, ...changeColumns(sides, figure)],
      limit: 25,
      isFiltered: true,
      none: "Nothing changed.",
    }),
  );
}

/** @type {View} */
export const diffView = {
  id: "diff",
  title: "Diff",
  isAvailable: compared.length > 0,
  analyses: compared.map((each) => each.analysis),
  search: "Filter by function or file",
  render: (measure) =>
    diff &&
    h(
      "div.page",
      {},
      h("h1", {}, "Since", h("span.name", {}, diff.before)),
      h("div.totals", {}, compared.map(total)),
      diff.loops.rows.map(loopNote),
      diff.notes.map((note) => warning(note)),
      compared.some((each) => each.analysis.hasFindings) && findingChanges(diff),
      rowChanges(measure),
    ),
};
