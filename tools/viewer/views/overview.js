// The totals, the best findings, and what limits the profile.
import { analyses, findings, functions, places, run } from "../data.js";
import { h } from "../dom.js";
import { amount, count, percent } from "../format.js";
import { functionLink, link } from "../link.js";
import { measureOf, ranked } from "../measure.js";
import { quote } from "../parts/code.js";
import { findingEntry, noFindings } from "../parts/finding.js";
import { measureColumn, table } from "../parts/table.js";
import { badge, bar, card, prose, seriesColor, warning } from "../parts/widgets.js";
import { pruningSummary } from "./about.js";

const hasFindings = analyses.some((analysis) => analysis.hasFindings);
const [FINDINGS, FUNCTIONS] = [8, hasFindings && analyses.length > 1 ? 5 : 15];

/** @param {NonNullable<Analysis["spread"]>} spread @param {Metric[]} metrics */
function spreadText({ metric, minimum, maximum, mean }, metrics) {
  const [least, most, usual] = [minimum, maximum, mean].map((each) =>
    amount(each, metrics[metric]),
  );
  return `${least} to ${most} a process, ${usual} on average`;
}

/** @param {Analysis} analysis @param {number} index */
function total(analysis, index) {
  const { totals, metrics, verb, name } = analysis;
  const measure = measureOf(analysis);
  const base = metrics.findIndex((metric) => metric.isBase);
  const share = measure.metric.combine === "ratio" ? undefined : measure.heat?.of(totals);
  const whole =
    base < 0
      ? ""
      : `${measureOf(analysis, base).text(totals)} ${verb || (metrics[base].name === "bytes" ? "" : metrics[base].name)}`;
  const part = `${measure.text(totals)}${measure.metric.name === "wasted" ? "" : ` ${measure.metric.name}`}`;
  return h(
    "a.card.total",
    { href: link({ view: "flame", analysis: name, metric: "" }), style: seriesColor(index) },
    badge(analysis),
    h("strong", {}, share === undefined ? measure.text(totals) : percent(share)),
    h("span", {}, share === undefined ? measure.metric.name : `${part} of ${whole}`),
    analysis.spread && h("small", {}, spreadText(analysis.spread, metrics)),
    share !== undefined && bar(share),
  );
}

/** @param {Analysis} analysis */
function topFunctions(analysis) {
  const measure = measureOf(analysis);
  const rows = ranked(analysis.functions.rows, measure, (row) => row[2]).slice(0, FUNCTIONS);
  if (!rows.length) return "";
  return card(
    [badge(analysis), "by function"],
    table({
      id: `top-${analyses.indexOf(analysis)}`,
      rows,
      href: ([fn]) => functionLink(fn, { analysis: analysis.name, metric: "" }),
      columns: [
        { title: "Function", cell: ([fn]) => h("span.name", {}, functions[fn].name) },
        measureColumn(measure.metric.name, measure, (row) => row[2]),
      ],
    }),
  );
}

function bestFindings() {
  const entries = findings.rows.slice(0, FINDINGS).map((finding, i) => {
    const href = link({ view: "findings", finding: i + 1 });
    const code = quote(finding.sites[0].place);
    return findingEntry(
      finding,
      { href },
      code && h("div.quote", {}, code),
      h("p", {}, prose(finding.advice)),
    );
  });
  const all = h("a.more", { href: link({ view: "findings" }) }, "More findings");
  return card(
    ["Findings", h("small", {}, "best first, by the time that a fix would save")],
    entries.length ? entries : noFindings(),
    findings.rows.length > FINDINGS && all,
  );
}

function hotFunctions() {
  if (!findings.hot.length) return "";
  return card(
    "Hot functions with no finding",
    table({
      id: "hot",
      rows: findings.hot,
      href: ({ place }) => functionLink(places[place].fn, {}),
      columns: [
        {
          title: "Function",
          cell: ({ place }) => h("span.name", {}, functions[places[place].fn].name),
        },
        { title: "Of the run", cell: ({ share }) => percent(share), value: ({ share }) => share },
      ],
    }),
  );
}

function caveats() {
  const hidden = analyses.filter((analysis) => analysis.suppressedRows);
  return [
    run.losses.map(([name, lost, advice]) =>
      warning(`The profile is not exact (${name}: ${count(lost)}). ${advice}`),
    ),
    run.notes.map((note) => warning(note)),
    hidden.map((each) =>
      warning(`Suppressions hid ${count(each.suppressedRows)} rows of ${each.name}.`),
    ),
  ];
}

function footnote() {
  const { count: unseen, rows } = run.blindSpots;
  const names = rows.slice(0, 4).map(([name]) => name);
  const others = unseen > names.length ? ` and ${count(unseen - names.length)} more` : "";
  return h(
    "p.footnote",
    {},
    unseen > 0 &&
      `Accesses inside uninstrumented functions were not seen: ${names.join(", ")}${others}. `,
    `${pruningSummary()} `,
    h("a", { href: link({ view: "about" }) }, "Details"),
  );
}

/** @type {View} */
export const overview = {
  id: "overview",
  title: "Overview",
  isAvailable: true,
  render: () =>
    h(
      "div.page",
      {},
      caveats(),
      h("div.totals", {}, analyses.map(total)),
      hasFindings
        ? h(
            "div.lead",
            {},
            h("div.stack", {}, bestFindings(), hotFunctions()),
            h("div.stack", {}, analyses.map(topFunctions)),
          )
        : h("div.columns", {}, analyses.map(topFunctions)),
      footnote(),
    ),
};
