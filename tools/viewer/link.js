// What is selected. All that the page shows follows from it, it is the part of the address after
// the #, and every link is the present selection with changes. Its parts are of four kinds:
//
//   the measure   an analysis and one of its metrics                  goes along to other views
//   the subject   one function, line, object, finding, row or field   the first three do too
//   the layout    of the view's list or drawing                       ends with the view
//   details       all else, such as a chosen frame                    end with any other change
import { files, functions, objects, places } from "./data.js";

const MEASURE = ["analysis", "metric"];
const LASTING_SUBJECT = ["function", "file", "line", "object"];
const SUBJECT = [...LASTING_SUBJECT, "finding", "row", "field"];
const LAYOUT = ["view", "q", "by", "from", "zoom", "list-sort", "list-rows"];

/** @param {string} name */
const isDetail = (name) => ![MEASURE, SUBJECT, LAYOUT].some((kind) => kind.includes(name));

const parse = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let current = parse();
/** @type {Changes} */
let shown = {};

/** Takes the selection from the address. Returns whether it has changed. */
export function reread() {
  const before = JSON.stringify(current);
  current = parse();
  return JSON.stringify(current) !== before;
}

/** "" if it is not set. @param {string} name */
export function param(name) {
  return current[name] ?? "";
}

/** @param {string} name @param {number} otherwise */
export function numberParam(name, otherwise = 0) {
  return /^\d{1,10}$/.test(param(name)) ? Number(param(name)) : otherwise;
}

/** The subject that lasts from view to view. Object 0 is what has none, so -1 is no object. */
export function subject() {
  /** @param {string} name @param {unknown[]} list */
  const indexIn = (name, list) => (list[numberParam(name, -1)] ? numberParam(name) : -1);
  return {
    fn: Math.max(0, indexIn("function", functions)),
    file: Math.max(0, indexIn("file", files)),
    line: numberParam("line"),
    object: indexIn("object", objects),
  };
}

/** Whether a place is the selected line, or in the selected function. @param {number} place */
export function isSelected(place) {
  const [{ fn, file, line }, at] = [subject(), places[place]];
  return fn ? at.fn === fn : file > 0 && at.file === file && at.line === line;
}

/** A view says which measure it shows, and on which line, before it makes links. Those to other
 * views then have them, whatever the address says.
 * @param {Measure | undefined} measure @param {number} place */
export function show(measure, place = 0) {
  shown = { ...(measure && measuring(measure)), ...(place ? selecting(place) : {}) };
}

/** @param {Measure} measure */
export function measuring({ analysis, metric }) {
  return { analysis: analysis.name, metric: metric.name };
}

/** A place with no line stands for its function. @param {number} place @returns {Changes} */
export function selecting(place) {
  const { fn, file, line } = places[place];
  return file && line ? { file, line } : { function: fn };
}

/** @param {Changes} selection @param {Changes} changes @returns {Changes} */
function changed(selection, changes) {
  const names = Object.keys(changes);
  const hasAnalysis = "analysis" in changes && changes.analysis !== selection.analysis;
  /** @param {string} name */
  const ends = (name) =>
    (changes.view && !MEASURE.includes(name) && !LASTING_SUBJECT.includes(name)) ||
    (hasAnalysis && (name === "metric" || name === "row")) ||
    (name === "zoom" && ("by" in changes || "from" in changes)) ||
    (SUBJECT.includes(name) && names.some((each) => SUBJECT.includes(each))) ||
    (isDetail(name) && !names.every(isDetail));
  const kept = Object.entries(selection).filter(([name]) => !ends(name));
  return { view: changes.view, ...Object.fromEntries(kept), ...changes };
}

/** @param {Changes} changes */
export function link(changes) {
  const parts = Object.entries(changed(changes.view ? changed(current, shown) : current, changes));
  const set = parts.filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(set.map(([name, value]) => [name, `${value}`]))}`;
}

/** To the view that is a subject's own.
 * @param {Changes} changes With the subject; or with none, for the whole run. */
export function subjectLink(changes) {
  const { function: fn, file, object } = changes;
  const view = object !== undefined ? "objects" : file ? "source" : fn ? "functions" : "flame";
  return link({ view, function: "", ...changes });
}

/** @param {number} place @param {Changes} more */
export function placeLink(place, more = {}) {
  return subjectLink({ ...selecting(place), ...more });
}

/** @param {number} fn @param {Changes} more */
export function functionLink(fn, more = {}) {
  return subjectLink({ function: fn, ...more });
}

/** Whether the search box is empty, or its text is in one of these, which are what the page shows.
 * @param {string[]} texts */
export function matches(...texts) {
  const query = param("q").toLowerCase();
  return !query || texts.some((text) => text.toLowerCase().includes(query));
}
