// Where the time goes and what can be saved; then the totals, and what limits the profile.
import { analyses, findings, functions, places, run } from "../data.js";
import { h } from "../dom.js";
import { amount, count, percent } from "../format.js";
import { functionLink, link, measuring, subjectLink } from "../link.js";
import { measureOf, ranked } from "../measure.js";
import { quote } from "../parts/code.js";
import { findingEntry, leftOut, noFindings } from "../parts/finding.js";
import { measureColumn, table } from "../parts/table.js";
import {
  badge,
  bar,
  card,
  figure,
  prose,
  seriesColor,
  shortened,
  warning,
} from "../parts/widgets.js";
import { pruningSummary } from "./about.js";

const hasFindings = analyses.some((analysis) => analysis.hasFindings);
const time = analyses.find((analysis) => analysis.isTime && analysis.totals[0]);
const others = analyses.filter((analysis) => analysis !== time);
const [FINDINGS, HOT_FUNCTIONS, SUPPRESSIONS] = [5, 12, 5];
const FUNCTIONS = others.length > 1 ? 5 : 15;

/** @param {NonNullable<Analysis["spread"]>} spread @param {Metric[]} metrics */
function spreadText({ metric, minimum, maximum, mean }, metrics) {
  const [least, most, usual] = [minimum, maximum, mean].map((each) =>
    amount(each, metrics[metric]),
  );
  return `${least} to ${most} a process, ${usual} on average`;
}

/** @param {Analysis} analysis */
function total(analysis) {
  const { totals, metrics, verb } = analysis;
  const measure = measureOf(analysis);
  const base = metrics.findIndex((metric) => metric.isBase);
  const share = measure.metric.combine === "ratio" ? undefined : measure.heat?.of(totals);
  const whole =
    base < 0
      ? ""
      : `${measureOf(analysis, base).text(totals)} ${verb || (metrics[base].name === "bytes" ? "" : metrics[base].name)}`;
  const part = measure.metric.name === "wasted" ? "" : ` ${measure.metric.name}`;
  const all = measure.size(totals) ? figure(measure.text(totals)) : measure.text(totals);
  return h(
    "a.card.total",
    { href: subjectLink(measuring(measure)), style: seriesColor(analyses.indexOf(analysis)) },
    badge(analysis),
    h("strong", {}, share === undefined ? all : percent(share)),
    h("span", {}, share === undefined ? measure.metric.name : [all, `${part} of ${whole}`]),
    analysis.spread && h("small", {}, spreadText(analysis.spread, metrics)),
    share !== undefined && bar(share),
  );
}

/** @param {Measure} measure @param {number} most @param {string} title @param {(fn: number) => Child} remark */
function functionTable(measure, most, title, remark = () => "") {
  const rows = ranked(measure.analysis.functions.rows, measure, (row) => row[2]).slice(0, most);
  return (
    rows.length > 0 &&
    table({
      id: `top-${measure.analysis.name}`,
      rows,
      href: ([fn]) => functionLink(fn, measuring(measure)),
      columns: [
        {
          title: "Function",
          cell: ([fn]) => [shortened(functions[fn].name, functions[fn].full), remark(fn)],
        },
        measureColumn(title, measure, (row) => row[2]),
      ],
    })
  );
}

/** @param {Analysis} analysis */
function topFunctions(analysis) {
  const measure = measureOf(analysis);
  const rows = functionTable(measure, FUNCTIONS, measure.metric.name);
  return rows && card([badge(analysis), "by function"], rows);
}

/** @param {number} fn */
function findingsIn(fn) {
  const own = findings.rows.filter(({ sites, loop = 0, ownsLoop }) =>
    [sites[0].place, ownsLoop ? loop : 0].some((place) => places[place].fn === fn),
  );
  const text = own.map(({ number }) => `#${number}`).join(" ");
  return h("small", {}, text || (findings.hot.includes(fn) && "no finding"));
}

/** @param {Analysis} analysis */
function whereTimeGoes(analysis) {
  const measure = measureOf(analysis);
  const all = figure(measure.text(analysis.totals));
  const href = subjectLink(measuring(measure));
  return card(
    [
      "Where the time goes",
      h("small", {}, h("a", { href }, all, " in all"), ", estimated for the plain build"),
    ],
    functionTable(measure, HOT_FUNCTIONS, "Self", findingsIn),
  );
}

function bestFindings() {
  const entries = findings.rows.slice(0, FINDINGS).map((finding) => {
    const href = link({ view: "findings", finding: finding.number });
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
    ["What can be saved", h("small", {}, "each finding's share of the run, if it were fixed")],
    entries.length ? entries : noFindings(),
    findings.rows.length > FINDINGS ? all : leftOut(),
  );
}

function unusedSuppressions() {
  const notes = run.unusedSuppressions.map(([path, line, rule]) =>
    warning(`${path}:${line}: The suppression '${rule}' matched nothing.`),
  );
  const rest = notes.splice(SUPPRESSIONS);
  const summary = h("summary", {}, `So did ${count(rest.length)} more.`);
  return [notes, rest.length > 0 && h("details", {}, summary, rest)];
}

function caveats() {
  const hidden = analyses.filter((analysis) => analysis.suppressedRows);
  return [
    run.losses.map(([name, lost, advice]) =>
      warning(`The profile is not exact (${name}: ${count(lost)}). ${advice}`),
    ),
    run.notes.map((note) => warning(note)),
    unusedSuppressions(),
    hidden.map((each) =>
      warning(`Suppressions hid ${count(each.suppressedRows)} rows of ${each.name}.`),
    ),
  ];
}

function footnote() {
  const { count: unseen, rows } = run.blindSpots;
  const names = rows.slice(0, 4).map(([name]) => name);
  const more = unseen > names.length ? ` and ${count(unseen - names.length)} more` : "";
  return h(
    "p.footnote",
    {},
    unseen > 0 &&
      `Accesses inside uninstrumented functions were not seen: ${names.join(", ")}${more}. `,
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
      (!!time || hasFindings) &&
        h("div.lead", {}, time && whereTimeGoes(time), hasFindings && bestFindings()),
      h("div.totals", {}, others.map(total)),
      h("div.columns", {}, others.map(topFunctions)),
      footnote(),
    ),
};
