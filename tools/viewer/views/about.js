// The run, every total, what the page left out, and the licences of the code in it.
import { analyses, diff, files, findings, run, sources } from "../data.js";
import { h } from "../dom.js";
import { count, percent } from "../format.js";
import { measureOf } from "../measure.js";
import { table } from "../parts/table.js";
import { badge, card, facts } from "../parts/widgets.js";

const TABLES = /** @type {const} */ ([
  ["tree", "flame graph frames"],
  ["functions", "functions"],
  ["calls", "callers and callees"],
  ["lines", "lines"],
  ["sharedLines", "lines of templates and macros"],
  ["paths", "call paths"],
  ["pairs", "pairs of lines"],
  ["objects", "objects"],
  ["fields", "fields of objects"],
  ["members", "fields"],
  ["accesses", "accesses to objects"],
]);

/** @typedef {{what: string, kept: number, count: number, largest?: number}} Cut */

/** @returns {Cut[]} */
function cuts() {
  const tables = analyses.flatMap((analysis) =>
    TABLES.map(([key, title]) => {
      const { rows, count, largestPruned } = analysis[key];
      return {
        what: `${analysis.name}: ${title}`,
        kept: rows.length,
        count,
        largest: largestPruned,
      };
    }),
  );
  const texts = [...sources.values()].map(({ file, lines, lineCount }) => {
    return { what: `lines of ${files[file].name}`, kept: lines.size, count: lineCount };
  });
  /** @param {string} what @param {Table<unknown> | undefined} whole */
  const cut = (what, whole) => ({ what, kept: whole?.rows.length ?? 0, count: whole?.count ?? 0 });
  return [
    cut("findings", findings),
    cut("uninstrumented functions", run.blindSpots),
    cut("changed findings", diff?.changes),
    cut("changed loops", diff?.loops),
    ...(diff?.analyses ?? []).flatMap((each) => [
      cut(`${each.name}: changed functions`, each.function),
      cut(`${each.name}: changed lines`, each.line),
    ]),
    ...tables,
    ...texts,
  ].filter(({ kept, count }) => kept < count);
}

export function pruningSummary() {
  const pruned = cuts();
  if (!pruned.length && !analyses[0].cutAtDepth) return "Nothing was pruned from this page.";
  const rows = pruned.reduce((sum, cut) => sum + cut.count - cut.kept, 0);
  return `To stay small, this page pruned ${count(rows)} minor rows and lines. Totals still count them.`;
}

function pruning() {
  const { cutAtDepth } = analyses[0];
  const rows = cuts();
  return card(
    "Pruning",
    h("p", {}, pruningSummary(), rows.length > 0 && [" ", h("code", {}, "--all"), " keeps them."]),
    cutAtDepth > 0 && h("p", {}, `Frames deeper than ${cutAtDepth} count as their callers'.`),
    rows.length > 0 &&
      table({
        id: "pruned",
        rows,
        columns: [
          { title: "Table", cell: (cut) => cut.what },
          { title: "Kept", cell: (cut) => count(cut.kept), value: (cut) => cut.kept },
          { title: "Of", cell: (cut) => count(cut.count), value: (cut) => cut.count },
          {
            title: "Largest pruned",
            help: "as a share of any metric's total",
            cell: ({ largest }) => (largest === undefined ? "" : percent(largest || 1e-9)),
            value: (cut) => cut.largest ?? 0,
          },
        ],
      }),
  );
}

/** @param {Analysis} analysis */
function totals(analysis) {
  const entries = analysis.metrics.map(({ name, help }, i) => {
    const value = count(measureOf(analysis, i).of(analysis.totals));
    return /** @type {[string, Child]} */ ([
      name,
      [h("span.count", {}, value), " ", h("span.faint", {}, help)],
    ]);
  });
  return card([badge(analysis), h("small", {}, analysis.help)], facts(entries));
}

function render() {
  const notices = /** @type {HTMLTemplateElement} */ (document.getElementById("notices")).content;
  const about = facts([
    ["command", h("code", {}, run.command.join(" "))],
    ["processes", count(run.processes)],
    ["threads", count(run.threads)],
    ["contexts", count(run.contexts)],
    ...run.properties,
    ["exported by", `CtxSan ${run.version}`],
  ]);
  const unseen = table({
    id: "unseen",
    rows: run.blindSpots.rows,
    limit: 10,
    none: "None was called.",
    columns: [
      { title: "Function", cell: ([name]) => h("span.name", {}, name) },
      { title: "Calls", cell: ([, calls]) => count(calls), value: ([, calls]) => calls },
    ],
  });
  return h(
    "div.page.columns",
    {},
    h("div.stack", {}, card("Run", about), analyses.map(totals)),
    h(
      "div.stack",
      {},
      pruning(),
      card(["Uninstrumented functions", h("small", {}, "their accesses were not seen")], unseen),
      notices.childElementCount > 0 &&
        card("Licences of d3, which this page includes", notices.cloneNode(true)),
    ),
  );
}

/** @type {View} */
export const about = { id: "about", title: "About", isAvailable: true, render };
