// Moves from one selection to the next. The scrolling and the focus are no part of a selection, so
// Back returns to them; and neither is the theme, which Back leaves alone.
import { all } from "./dom.js";
import { reread } from "./link.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {string | undefined} */
let theme = history.state?.theme;
let entry = Math.random();
let draw = () => {};

/** How each entry of the history was left. @type {Map<number, ReturnType<typeof position>>} */
const positions = new Map();

/** Panes and links go by name, since drawing makes new ones. */
function position() {
  const panes = all("[data-scroll]").map((pane) => ({
    name: pane.dataset.scroll,
    left: pane.scrollLeft,
    top: pane.scrollTop,
  }));
  return { panes, focus: document.activeElement?.getAttribute("data-key") };
}

/** @param {HTMLElement} element @param {ScrollLogicalPosition} block */
function reveal(element, block) {
  const pane = element.closest("[data-scroll]")?.getBoundingClientRect();
  const { top, bottom } = element.getBoundingClientRect();
  if (pane && (top < pane.top + 24 || bottom > pane.bottom)) element.scrollIntoView({ block });
}

/** @param {ReturnType<typeof position>} [earlier] To return to. */
function redraw(earlier) {
  const [{ panes, focus }, view] = [earlier ?? position(), document.body.dataset.view];
  draw();
  const kept = earlier || view === document.body.dataset.view ? panes : [];
  for (const pane of all("[data-scroll]"))
    pane.scrollTo(kept.find(({ name }) => name === pane.dataset.scroll) ?? { left: 0, top: 0 });
  if (!earlier) {
    for (const chosen of all("[data-step][aria-current]")) reveal(chosen, "nearest");
    for (const line of all("[data-reveal]")) reveal(line, "center");
  }
  all("[data-key]")
    .find((element) => element.dataset.key === focus)
    ?.focus({ preventScroll: true });
}

/** @param {number} next */
function leaveFor(next) {
  positions.set(entry, position());
  entry = next;
}

/** Follows a link. A small step, such as a letter typed, leaves nothing in the history.
 * @param {string} href */
export function go(href, isSmallStep = false) {
  if (href === location.hash) return;
  if (!isSmallStep) leaveFor(Math.random());
  history[isSmallStep ? "replaceState" : "pushState"]({ entry, theme }, "", href);
  if (reread()) redraw();
}

function onAddress() {
  leaveFor(history.state?.entry ?? Math.random());
  history.replaceState({ entry, theme }, "");
  if (reread()) redraw(positions.get(entry));
}

function applyTheme() {
  document.documentElement.dataset.theme = theme ?? (prefersDark.matches ? "dark" : "light");
}

export function switchTheme() {
  theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  history.replaceState({ entry, theme }, "");
  applyTheme();
}

/** Draws now, and whenever the selection changes. @param {() => void} drawer */
export function start(drawer) {
  draw = drawer;
  history.replaceState({ entry, theme }, "");
  addEventListener("hashchange", onAddress);
  prefersDark.addEventListener("change", applyTheme);
  applyTheme();
  redraw();
}
