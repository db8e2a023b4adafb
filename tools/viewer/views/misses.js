// Each cache level's misses, by class.
import { analyses, property } from "../data.js";
import { h } from "../dom.js";
import { count, percent, shareOf } from "../format.js";
import { measuring, subjectLink } from "../link.js";
import { measureOf } from "../measure.js";
import { amountColumn, subjectView } from "../parts/subjects.js";
import { table } from "../parts/table.js";
import { buttons, card, facts, figure, seriesColor } from "../parts/widgets.js";

/** A level is a metric lN_misses. Its classes are the other lN_ metrics in the same unit.
 * @param {Analysis} analysis */
function levelsOf(analysis) {
  const measures = analysis.metrics.map((_, i) => measureOf(analysis, i));
  return measures.flatMap((misses) => {
    const prefix = /^l\d+_(?=misses$)/.exec(misses.metric.name)?.[0];
    if (!prefix) return [];
    const own = measures.filter((each) => each !== misses && each.metric.name.startsWith(prefix));
    const classes = own.filter((each) => each.metric.unit === misses.metric.unit);
    const others = own.filter((each) => !classes.includes(each));
    return [{ prefix, name: prefix.slice(0, -1).toUpperCase(), misses, classes, others }];
  });
}

/** @typedef {ReturnType<typeof levelsOf>[0]} Level */

const analysis = analyses.find((each) => levelsOf(each).length);
const levels = analysis ? levelsOf(analysis) : [];

/** @param {Measure} measure */
const titleOf = ({ metric }) => metric.name.replace(/^l\d+_/, "").replaceAll("_", " ");

/** @param {Level} level @param {Values} values */
function stacked({ classes }, values) {
  const sum = classes.reduce((total, each) => total + each.of(values), 0);
  const parts = classes.map((each, i) => {
    const style = `${seriesColor(i)} width: ${100 * shareOf(each.of(values), sum)}%`;
    return h("span", { style, title: `${titleOf(each)}: ${count(each.of(values))}` });
  });
  return h("span.stacked", {}, parts);
}

/** @param {Level} level @param {{values: Values, selection: Changes}} subject */
function levelCard(level, { values, selection }) {
  const { misses, classes, others } = level;
  const rows = table({
    id: level.name,
    rows: classes,
    href: (each) => subjectLink({ ...selection, ...measuring(each) }),
    columns: [
      {
        title: "Class",
        cell: (each) => [
          h("i.key", { style: seriesColor(classes.indexOf(each)) }),
          titleOf(each),
          h("small.help", {}, each.metric.help),
        ],
      },
      {
        title: "Misses",
        cell: (each) => (each.of(values) ? figure(each.text(values)) : 0),
        value: (each) => each.of(values),
      },
      {
        title: "Share",
        cell: (each) => percent(shareOf(each.of(values), misses.of(values))),
        value: (each) => each.of(values),
      },
    ],
  });
  const rate = misses.heat && `${percent(misses.heat.of(values))} of accesses`;
  const geometry = property("cache").split(",")[levels.indexOf(level)];
  return card(
    [
      h("span", {}, `${level.name}: `, figure(misses.text(values)), " misses"),
      h("small", {}, [rate, geometry].filter(Boolean).join(" · ")),
    ],
    stacked(level, values),
    rows,
    facts(
      others.map((each) => [
        titleOf(each),
        [each.text(values), h("small.help", {}, each.metric.help)],
      ]),
    ),
  );
}

/** The level is that of the selected metric. @param {Measure} measure */
function render({ metric }) {
  const level = levels.find(({ prefix }) => metric.name.startsWith(prefix)) ?? levels[0];
  /** @type {Column<{values: Values}>[]} */
  const columns = [
    amountColumn(`${level.name} misses`, level.misses),
    { title: "Classes", cell: (row) => stacked(level, row.values) },
  ];
  const chooser = buttons(
    levels.map((each) => ({
      title: each.name,
      changes: measuring(each.misses),
      isChosen: each === level,
    })),
  );
  const ordered = [level, ...levels.filter((each) => each !== level)];
  return subjectView(
    level.misses,
    columns,
    (subject) => ordered.map((each) => levelCard(each, subject)),
    chooser,
  );
}

/** @type {View} */
export const missesView = {
  id: "misses",
  title: "Misses",
  isAvailable: !!analysis,
  search: "Filter by name",
  render,
};
