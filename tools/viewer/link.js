// All that the page shows follows from the part of its address after the #.
import { places } from "./data.js";

/** These go along from one view to the next. */
const LASTING = ["analysis", "metric", "theme"];

const parse = () => new URLSearchParams(location.hash.slice(1));
let current = parse();
let onChange = () => {};

/** "" if it is not set. @param {string} name */
export function param(name) {
  return current.get(name) ?? "";
}

/** @param {string} name @param {number} otherwise */
export function numberParam(name, otherwise = 0) {
  return /^\d{1,10}$/.test(param(name)) ? Number(param(name)) : otherwise;
}

/** The present link with changes. One that names a view starts afresh. @param {Changes} changes */
export function link(changes) {
  const kept = [...current].filter(([name]) => !changes.view || LASTING.includes(name));
  const merged = { view: changes.view, ...Object.fromEntries(kept), ...changes };
  const entries = Object.entries(merged).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(entries.map(([name, value]) => [name, `${value}`]))}`;
}

/** @param {number} place @param {Changes} more */
export function sourceLink(place, more = {}) {
  return link({ view: "source", file: places[place].file, line: places[place].line, ...more });
}

/** @param {number} fn @param {Changes} more */
export function functionLink(fn, more = {}) {
  return link({ view: "functions", function: fn, ...more });
}

/** Follows a link. A small step, such as a letter typed, leaves nothing in the history.
 * @param {string} href */
export function go(href, isSmallStep = false) {
  if (isSmallStep) location.replace(href);
  else location.assign(href);
  refresh();
}

function refresh() {
  if (`${parse()}` === `${current}`) return;
  current = parse();
  onChange();
}

/** @param {() => void} listener */
export function watch(listener) {
  onChange = listener;
  addEventListener("hashchange", refresh);
}

/** Whether the search box is empty, or its text is in one of these. @param {string[]} texts */
export function matches(...texts) {
  const query = param("q").toLowerCase();
  return !query || texts.some((text) => text.toLowerCase().includes(query));
}
