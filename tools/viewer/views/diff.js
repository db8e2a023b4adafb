// What changed since an earlier run: totals, loops, findings, and then functions or lines.
import { analyses, diff, places } from "../data.js";
import { h } from "../dom.js";
import { amount, percent } from "../format.js";
import { functionLink, link, matches, param, sourceLink } from "../link.js";
import { measureOf } from "../measure.js";
import { quote } from "../parts/code.js";
import { table } from "../parts/table.js";
import { badge, card, named, placeName, toggle, warning } from "../parts/widgets.js";

/** The analyses of this page that the earlier run has too. */
const compared = analyses.flatMap((analysis) => {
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
  const share = percent(Math.abs(after - before) / before).replace(/[<>]/, "");
  return (after > before ? "+" : "−") + share;
}

/** @template Row
 * @param {(row: Row) => {before: number, after: number, metric: Metric}} sides
 * @returns {Column<Row>[]} */
function changeColumns(sides) {
  /** @param {"before" | "after"} side @param {string} title @returns {Column<Row>} */
  const column = (side, title) => ({
    title,
    cell: (row) => amount(sides(row)[side], sides(row).metric),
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
    { href: link({ analysis: analysis.name, metric: "" }) },
    badge(analysis),
    h(`strong${toneOf(after - before, measure.metric)}`, {}, growth(before, after)),
    h(
      "span",
      {},
      `${measure.metric.name}: ${measure.text(changes.before)} → ${measure.text(changes.after)}`,
    ),
  );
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
    if (!analysis || !matches(change.name, change.where)) return [];
    return [{ ...change, analysis, metric: analysis.metrics[analysis.words[change.kind].metric] }];
  });
  /** @param {(typeof rows)[0]} row */
  const cell = ({ analysis, metric, name, where, place, status, only, before, after }) => {
    const holds = only === "both" ? "both" : `only ${only}`;
    const showing = { analysis: analysis.name, metric: metric.name };
    return [
      h(`strong.status${toneOf(after - before, metric)}`, {}, isOfInputs ? holds : status),
      " ",
      badge(analysis),
      " ",
      place
        ? h("a", { href: sourceLink(place, showing), "data-step": true }, named(name, where))
        : named(name, where),
      " ",
      quote(place),
    ];
  };
  /** @type {Column<(typeof rows)[0]>[]} */
  const columns = [
    { title: "Finding", cell },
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
    table({ id: "changes", rows, columns, limit: 12, none: "No finding changed." }),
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
  const rows = (compared.find((each) => each.analysis === measure.analysis)?.changes[by].rows ?? [])
    .filter((row) => distance(row) && matches(row.name, row.where))
    .sort((a, b) => distance(b) - distance(a));
  /** @param {DiffRow} row */
  const cell = ({ name, where, place }) => {
    const label = named(name, by === "line" ? where : where.replace(/:\d+$/, ""));
    if (!place) return label;
    if (by === "line") return [h("a", { href: sourceLink(place) }, label), " ", quote(place)];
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
      columns: [{ title: "Name", cell }, ...changeColumns(sides)],
      limit: 25,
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
      diff.notes.map((note) => warning(note)),
      diff.loops.rows.map(loopNote),
      h("div.totals", {}, compared.map(total)),
      compared.some((each) => each.analysis.hasFindings) && findingChanges(diff),
      rowChanges(measure),
    ),
};
