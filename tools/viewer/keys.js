// The keyboard, and the dialog that explains it.
import { all, h } from "./dom.js";
import { go, switchTheme } from "./history.js";
import { link, param } from "./link.js";
import { facts } from "./parts/widgets.js";

/** Goes through the view's list. Where no entry has details to show, only the focus moves.
 * @param {number} by */
function step(by) {
  const entries = all("main [data-step]");
  const hasDetails = all("main .split").length > 0;
  const at = entries.findIndex((entry) => entry.matches(hasDetails ? "[aria-current]" : ":focus"));
  const next = entries[Math.max(0, at + by)];
  if (next && hasDetails) go(next.getAttribute("href") ?? "", true);
  (hasDetails ? all("main [data-step][aria-current]")[0] : next)?.focus();
}

/** @param {string} name @param {number} by */
function cycle(name, by) {
  const select = document.querySelector(`select[name=${name}]`);
  if (!(select instanceof HTMLSelectElement)) return;
  select.selectedIndex = (select.selectedIndex + by + select.length) % select.length;
  select.dispatchEvent(new Event("change"));
}

/** @param {number} by */
function nextTab(by) {
  const tabs = all(".tabs a");
  tabs.at((tabs.findIndex((tab) => tab.ariaCurrent) + by) % tabs.length)?.click();
}

function back() {
  const out = all("[data-out]")[0]?.dataset.out;
  if (document.activeElement?.closest(".details"))
    (all("main [data-step][aria-current]")[0] ?? all("main [data-step]")[0])?.focus();
  else if (param("q")) go(link({ q: "" }), true);
  else if (out) go(out);
}

/** Each action gets the position of the key that was pressed.
 * @type {{keys: string[], label?: string, help: string, act(index: number): unknown}[]} */
const BINDINGS = [
  {
    keys: [..."123456789"],
    label: "1 to 9",
    help: "Go to a view",
    act: (i) => all(".tabs a")[i]?.click(),
  },
  { keys: ["]", "["], help: "Next or previous view", act: (i) => nextTab(i ? -1 : 1) },
  { keys: ["j", "k"], help: "Next or previous entry of the list", act: (i) => step(i ? -1 : 1) },
  {
    keys: ["a", "A"],
    help: "Next or previous analysis",
    act: (i) => cycle("analysis", i ? -1 : 1),
  },
  { keys: ["m", "M"], help: "Next or previous metric", act: (i) => cycle("metric", i ? -1 : 1) },
  { keys: ["/"], help: "Search", act: () => all("input[type=search]")[0].focus() },
  { keys: ["Escape"], help: "Leave the details, clear the search, or zoom out", act: back },
  { keys: ["t"], help: "Light or dark theme", act: switchTheme },
  { keys: ["?"], help: "This list", act: showKeys },
];

export function showKeys() {
  /** @type {[string, Child][]} */
  const entries = BINDINGS.map(({ keys, label, help }) => [label ?? keys.join("  "), help]);
  entries.push(
    ["Enter, →", "Enter the details of the list's entry, where arrows and Page Down scroll"],
    ["Arrows, Enter", "Move through the flame graph, and zoom in"],
  );
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", {}, h("h1", {}, "Keys"), facts(entries))
  );
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
}

/** Gives the focus to what a key is meant for, if it is not there.
 * @param {KeyboardEvent} event @param {Element} target */
function steer(event, target) {
  const { key } = event;
  const pane = all(".details > .listing")[0] ?? all(".details")[0];
  const start = all("[data-start]")[0];
  const isAdrift = target.matches("body, main, .tabs a");
  const isOnEntry = target.matches("[data-step][aria-current], body, main, .tabs [aria-current]");
  if (pane && isOnEntry && (key === "Enter" || key === "ArrowRight")) {
    event.preventDefault();
    pane.focus();
  } else if (start && key.startsWith("Arrow") && !target.closest(".flame, select")) {
    event.preventDefault();
    start.focus();
  } else if (isAdrift && /^(Arrow(Up|Down)|Page(Up|Down)|Home|End)$/.test(key)) {
    (pane ?? all("main")[0]).focus();
  }
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || all("dialog[open]").length) return;
  if (target instanceof HTMLInputElement) {
    if (key === "Enter" || key === "Escape") target.blur();
    if (key !== "Escape" || !param("q")) return;
  }
  if (target instanceof Element) steer(event, target);
  const binding = BINDINGS.find(({ keys }) => keys.includes(key));
  if (!binding) return;
  event.preventDefault();
  binding.act(binding.keys.indexOf(key));
}
