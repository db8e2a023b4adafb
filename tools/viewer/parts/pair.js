// Both accesses of a row side by side, each with its source and its call path.
import { functions, objectOrigin, objectText, places, userFrame } from "../data.js";
import { h } from "../dom.js";
import { link, numberParam } from "../link.js";
import { snippet } from "./code.js";
import { facts, placeName, prose } from "./widgets.js";

/** A link to another row clears these. */
export const FRAME_PARAMS = { earlier: "", later: "" };

/** One frame's source, above the path. Choosing a frame sets the link's `id`.
 * @param {string} id @param {string} title @param {number[]} path
 * @param {{shared?: number, isBlamed?: boolean}} options `shared` counts the outer frames that the
 * partner has too. */
export function pathPanel(id, title, path, { shared = 0, isBlamed = false } = {}) {
  const wanted = numberParam(id, -1);
  const chosen = path[wanted] ? wanted : userFrame(path);
  const frames = path.map((place, i) => {
    if (!place) return h("li.faint", {}, "more frames");
    const { name, full, isLibrary } = functions[places[place].fn];
    const href = link({ [id]: i });
    const choose = { href, title: full, "aria-current": i === chosen, "data-key": id + i };
    const tag = isLibrary || (i && i >= path.length - shared) ? "li.faint" : "li";
    return h(tag, {}, h("a.name", choose, name), placeName(place));
  });
  const callee = places[path[0]].note;
  return h(
    isBlamed ? "section.card.access.blamed" : "section.card.access",
    { "data-access": id },
    h("h2", {}, title, callee && h("small", {}, `by ${callee}`), placeName(path[chosen])),
    snippet(path[chosen]),
    h("ol.frames", {}, frames),
  );
}

/** @param {Analysis} analysis @param {Pair} row */
export function pairPanels(analysis, { path = [], earlier = [], kind = 0 }) {
  let shared = 0;
  while (shared < Math.min(path.length, earlier.length) && path.at(~shared) === earlier.at(~shared))
    shared++;
  const words = analysis.words[kind];
  const blamesEarlier = !!(analysis.blamesEarlier && earlier.length);
  return h(
    "div.columns",
    {},
    earlier.length > 0 &&
      pathPanel("earlier", words.earlier, earlier, { shared, isBlamed: blamesEarlier }),
    path.length > 0 && pathPanel("later", words.later, path, { shared, isBlamed: !blamesEarlier }),
  );
}

/** @param {number} object @param {string} [field] @param {Changes} more */
export function objectName(object, field, more = {}) {
  const href = link({ view: "objects", object, ...more });
  return h("a.name", { href }, objectText(object, field));
}

/** @param {Pair} row */
export function scopeText({ scope = 0, sameIteration }) {
  return [sameIteration ? "one iteration" : "different iterations", " of ", placeName(scope)];
}

/** @param {Analysis} analysis @param {Pair} row @param {Parameters<typeof facts>[0]} others */
export function pairFacts(analysis, row, others) {
  const { object, field, scope, advice } = row;
  return [
    advice && h("p.advice", {}, prose(advice)),
    facts([
      ...others,
      scope && ["Scope", scopeText(row)],
      object && [
        "Object",
        [
          objectName(object, field, { analysis: analysis.name }),
          " ",
          h("span.place", {}, objectOrigin(object)),
        ],
      ],
    ]),
  ];
}
