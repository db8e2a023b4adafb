// The frame around the views. It draws the one that the link names, whenever the link changes.
import { analyses, run } from "./data.js";
import { all, h, replace } from "./dom.js";
import { counted } from "./format.js";
import { onKey, showKeys, switchTheme } from "./keys.js";
import { go, link, param, watch } from "./link.js";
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

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const tabs = h("nav.tabs", { "aria-label": "Views" });
const choosers = h("div.choosers");
const search = /** @type {HTMLInputElement} */ (
  h("input", { type: "search", "aria-label": "Search", spellcheck: "false" })
);
const toolbar = h("div.toolbar", {}, choosers, search);
const main = h("main");

/** @param {"analysis" | "metric"} name @param {{name: string, help: string}[]} choices
 * @param {{name: string}} chosen */
function chooser(name, choices, chosen) {
  const options = choices.map((each) =>
    h("option", { value: each.name, title: each.help, selected: each === chosen }, each.name),
  );
  /** @param {Event} event */
  const change = (event) =>
    go(link({ metric: "", [name]: /** @type {HTMLSelectElement} */ (event.target).value }));
  return h("label", {}, name, h("select", { name, change, "data-key": name }, options));
}

/** @param {View} view @param {Measure} measure */
function drawFrame(view, { analysis, metric }) {
  const isDark = param("theme") ? param("theme") === "dark" : prefersDark.matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  document.title = `${view.title} · ${run.command[0] ?? "profile"} · CtxSan`;
  replace(
    tabs,
    views.map(({ id, title }) =>
      h("a", { href: link({ view: id }), "aria-current": id === view.id, "data-key": id }, title),
    ),
  );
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

/** @param {HTMLElement} element @param {ScrollLogicalPosition} block */
function reveal(element, block) {
  const pane = element.closest("[data-scroll]")?.getBoundingClientRect();
  const { top, bottom } = element.getBoundingClientRect();
  if (pane && (top < pane.top + 24 || bottom > pane.bottom)) element.scrollIntoView({ block });
}

/** Drawing afresh would lose the focus and the scrolling, so both are carried over by name. */
function draw() {
  const view = views.find(({ id }) => id === param("view")) ?? overview;
  const choices = view.analyses ?? analyses;
  const analysis = choices.find(({ name }) => name === param("analysis")) ?? choices[0];
  const measure = measureNamed(analysis, param("metric")) ?? measureOf(analysis);
  const focus = document.activeElement?.getAttribute("data-key");
  const isSameView = main.dataset.view === view.id;
  const scrolled = new Map(all("[data-scroll]").map((at) => [at.dataset.scroll, at.scrollTop]));

  hideTip();
  drawFrame(view, measure);
  replace(main, view.render(measure));
  main.dataset.view = view.id;

  if (!isSameView) main.scrollTop = 0;
  else
    for (const pane of all("[data-scroll]"))
      pane.scrollTop = scrolled.get(pane.dataset.scroll) ?? 0;
  for (const entry of all("[data-step][aria-current]")) reveal(entry, "nearest");
  for (const line of all("[data-reveal]")) reveal(line, "center");
  all("[data-key]")
    .find((element) => element.dataset.key === focus)
    ?.focus({ preventScroll: true });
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
prefersDark.addEventListener("change", draw);
addEventListener("keydown", onKey);
watch(draw);
draw();
