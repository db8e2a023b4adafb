// Source text, lightly coloured.
import { files, places, placeText, run, sources } from "../data.js";
import { h } from "../dom.js";
import { empty, warning } from "./widgets.js";

const TAB = 8;
const C_KEYWORDS = `auto bool break case catch char class const constexpr continue default delete do
  double else enum extern float fn for goto if impl inline int let long loop match mut namespace
  new register restrict return short signed sizeof static struct switch template this throw try
  typedef typename union unsigned using virtual void volatile while`;
const FORTRAN_KEYWORDS = `allocatable allocate call case character complex contains cycle deallocate
  do else elseif end enddo endif exit function if implicit integer intent interface logical module
  parameter program real return select subroutine then type use where while`;

/** @param {RegExp} comment @param {RegExp} string @param {string} keywords @param {string} flags */
function tokensOf(comment, string, keywords, flags) {
  const kinds = [
    `(?<comment>${comment.source})`,
    `(?<string>${string.source})`,
    String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${keywords.replace(/\s+/g, "|")})\b)`,
    String.raw`(?<literal>\b\d[\w.]*)`,
  ];
  return new RegExp(kinds.join("|"), flags);
}

/** Each line is coloured alone, so the inside of a comment is known only by its leading stars. */
const C_TOKENS = tokensOf(
  /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*+(?:[\s/].*|$)/,
  /"(?:\\.|[^"\\])*"|'(?:\\.[^']{0,8}|[^'\\])'/,
  C_KEYWORDS,
  "g",
);
const FORTRAN_TOKENS = tokensOf(/!.*/, /"[^"]*"|'[^']*'/, FORTRAN_KEYWORDS, "gi");

/** @param {number} file @param {string} text */
function colored(file, text) {
  const tokens = /\.f(?:or|pp|\d\d)?$/i.test(files[file].name) ? FORTRAN_TOKENS : C_TOKENS;
  /** @type {Child[]} */
  const parts = [];
  let at = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(tokens)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    parts.push(text.slice(at, index), h(`span.${kind}`, {}, token));
    at = index + token.length;
  }
  return [parts, text.slice(at)];
}

/** @param {number} file @param {string} text
 * @param {number} column Of the token to mark, in bytes from 1; or 0. */
export function codeLine(file, text, column = 0) {
  const before = new TextEncoder().encode(column ? text : "").slice(0, Math.max(0, column - 1));
  const start = new TextDecoder().decode(before).length;
  const token = column ? /^(?:\w+|[-+*/%&|^<>=!]+|\S)/u.exec(text.slice(start))?.[0] : undefined;
  if (!token) return h("code", {}, colored(file, text));
  const [head, tail] = [text.slice(0, start), text.slice(start + token.length)];
  return h("code", {}, colored(file, head), h("mark", {}, token), colored(file, tail));
}

/** In columns, since files mix tabs and spaces. @param {string} text */
function indentOf(text) {
  const blanks = [...text.slice(0, text.search(/[^ \t]|$/))];
  return blanks.reduce((at, blank) => (blank === " " ? at + 1 : at + TAB - (at % TAB)), 0);
}

/** A line with another indentation.
 * @param {number} file @param {string} text @param {number} indent @param {number} column */
function indented(file, text, indent, column) {
  const moved = " ".repeat(indent) + text.replace(/^[ \t]+/, "");
  return codeLine(file, moved, column && Math.max(0, column + moved.length - text.length));
}

/** A place's line without its indentation, if the page has it. @param {number} place */
export function quote(place, isMarked = false) {
  const { file, line, column } = places[place];
  const text = sources.get(file)?.lines.get(line);
  if (!text || sources.get(file)?.isChanged) return "";
  return indented(file, text, 0, isMarked ? column : 0);
}

/** The same, after the name of the place. @param {number} place */
export function quoted(place, isMarked = false) {
  return [h("span.place", {}, placeText(place)), " ", quote(place, isMarked)];
}

/** Why a file's lines cannot be shown, or trusted. @param {number} file */
export function trouble(file, line = 0) {
  if (!file) return "This frame has no source.";
  if (!run.hasSource) return "This page was exported without source.";
  const { error, isChanged, lineCount = Infinity } = sources.get(file) ?? {};
  if (error) return `${files[file].path}: ${error}. If it has moved, export with --remap=OLD=NEW.`;
  if (isChanged)
    return `${files[file].name} has changed since it was compiled, so these may be the wrong lines.`;
  if (line > lineCount) return `${files[file].name} has no line ${line}.`;
  return "The page had no room for these lines.";
}

/** The lines around a place. @param {number} place */
export function snippet(place, around = 5) {
  const { file, line, column } = places[place];
  const lines = sources.get(file)?.lines;
  if (!lines?.has(line))
    return empty(line || !file ? trouble(file, line) : "This frame has no line.");
  const numbers = Array.from({ length: 2 * around + 1 }, (_, i) => line - around + i);
  const texts = numbers.map((number) => lines.get(number));
  const indent = Math.min(...texts.map((text) => (text ? indentOf(text) : Infinity)));
  const rows = numbers.map((number, i) => {
    const text = texts[i];
    if (text === undefined) return "";
    const own = text ? indentOf(text) - indent : 0;
    const code = indented(file, text, own, number === line ? column : 0);
    return h(number === line ? "div.line.marked" : "div.line", {}, h("span.n", {}, number), code);
  });
  return [
    sources.get(file)?.isChanged === 1 && warning(trouble(file)),
    h("div.code.snippet", {}, h("div", {}, rows)),
  ];
}
