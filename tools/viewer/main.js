// The frame around the views. It draws the one that the link names, whenever the selection changes.
import { analyses, run } from "./data.js";
import { h, replace } from "./dom.js";
import { counted } from "./format.js";
import { go, start, switchTheme } from "./history.js";
import { onKey, showKeys } from "./keys.js";
import { link, param, show } from "./link.js";
import { measureNamed, measureOf } from "./measure.js";
import { hideTip } from "./parts/widgets.js";
import { about } from "./views/about.js";
import { diffView } from "./views/diff.js";
import { findingsView } from "./views/findings.js";
import { flame } from "./views/flame.js";
import { functionsView } from "./views/functions.js";
import { missesView } from "./views/misses.js";
import { objectsView } from "./views/objects.js";
import { overview } from "./views/overview.js";
import { paths } from "./views/paths.js";
import { reuse } from "./views/reuse.js";
import { source } from "./views/source.js";
import { timeline } from "./views/timeline.js";
import { treemap } from "./views/treemap.js";

const views = [
  overview,
  findingsView,
  diffView,
  flame,
  treemap,
  functionsView,
  source,
  paths,
  objectsView,
  reuse,
  missesView,
  timeline,
  about,
].filter((view) => view.isAvailable);

const tabs = h("nav.tabs", { "aria-label": "Views" });
const choosers = h("div.choosers");
const search = /** @type {HTMLInputElement} */ (
  h("input", { type: "search", "aria-label": "Search", spellcheck: "false" })
);
const toolbar = h("div.toolbar", {}, choosers, search);
const main = h("main", { "data-scroll": "main", tabindex: -1 });

/** @param {"analysis" | "metric"} name @param {{name: string, help: string}[]} choices
 * @param {{name: string}} chosen */
function chooser(name, choices, chosen) {
  const options = choices.map((each) =>
    h("option", { value: each.name, title: each.help, selected: each === chosen }, each.name),
  );
  /** @param {Event} event */
  const change = (event) =>
    go(link({ [name]: /** @type {HTMLSelectElement} */ (event.target).value }));
  return h("label", {}, name, h("select", { name, change, "data-key": name }, options));
}

/** @param {View} view @param {Measure} measure */
function drawFrame(view, { analysis, metric }) {
  document.body.dataset.view = view.id;
  document.title = `${view.title} · ${run.command[0] ?? "profile"} · CtxSan`;
  replace(
    tabs,
    views.map(({ id, title }) =>
      h("a", { href: link({ view: id }), "aria-current": id === view.id, "data-key": id }, title),
    ),
  );
  tabs.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  replace(
    choosers,
    view.analyses && [
      chooser("analysis", view.analyses, analysis),
      chooser("metric", analysis.metrics, metric),
      h("span.faint", {}, metric.help || analysis.help),
    ],
  );
  toolbar.hidden = !view.analyses && !view.search;
  search.hidden = !view.search;
  search.placeholder = `${view.search}  ( / )`;
  if (search.value !== param("q")) search.value = param("q");
}

/** The frame comes last, since its links have what the view shows. */
function draw() {
  const view = views.find(({ id }) => id === param("view")) ?? overview;
  const choices = view.analyses ?? analyses;
  const analysis = choices.find(({ name }) => name === param("analysis")) ?? choices[0];
  const measure = measureNamed(analysis, param("metric")) ?? measureOf(analysis);
  hideTip();
  show(view.analyses && measure);
  replace(main, view.render(measure));
  drawFrame(view, measure);
}

const occasion = [
  run.isFiltered && "filtered by --focus or --ignore",
  run.processes > 1 && `${run.processes} processes`,
  run.thread === undefined
    ? run.threads > run.processes && counted(run.threads, "thread")
    : `thread ${run.thread} only`,
];
const command = run.command.join(" ");
document.body.prepend(
  h(
    "header",
    {},
    h("strong.brand", {}, "CtxSan"),
    h("code.command", { title: command }, command),
    h("span.occasion", {}, occasion.filter(Boolean).join(", ")),
    h("button", { type: "button", click: switchTheme }, "Theme"),
    h("button", { type: "button", click: showKeys }, "Keys"),
  ),
  tabs,
  toolbar,
  main,
);
search.addEventListener("input", () => go(link({ q: search.value }), true));
addEventListener("keydown", onKey);
start(draw);
