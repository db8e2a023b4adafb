// Both accesses of a row side by side, each with its source and its call path.
import { functions, objectOrigin, objectText, places, userFrame } from "../data.js";
import { h } from "../dom.js";
import { link, numberParam, subjectLink } from "../link.js";
import { snippet } from "./code.js";
import { facts, placeName, prose, shortened } from "./widgets.js";

/** One frame's source, above the path. Choosing a frame sets the selection's `id`.
 * @param {string} id @param {string} title @param {number[]} path
 * @param {{shared?: number, isBlamed?: boolean, site?: number}} options `shared` counts the outer
 * frames that the partner has too, and `site` is the place that the title speaks of. */
export function pathPanel(id, title, path, { shared = 0, isBlamed = false, site = 0 } = {}) {
  const own = site && path.includes(site) ? path.indexOf(site) : userFrame(path);
  const wanted = numberParam(id, -1);
  const chosen = path[wanted] ? wanted : own;
  const frames = path.map((place, i) => {
    if (!place) return h("li.faint", {}, "more frames");
    const { name, full, isLibrary } = functions[places[place].fn];
    const href = link({ [id]: i });
    const choose = { href, title: full, "aria-current": i === chosen, "data-key": id + i };
    const tag = isLibrary || (i && i >= path.length - shared) ? "li.faint" : "li";
    return h(tag, {}, h("a.frame", choose, shortened(name)), placeName(place));
  });
  const callee = places[path[0]].note;
  const other = [
    chosen > own ? "In its caller " : "In its callee ",
    shortened(functions[places[path[chosen]].fn].name),
  ];
  return h(
    isBlamed ? "section.card.access.blamed" : "section.card.access",
    { "data-access": id },
    h("h2", {}, title, callee && h("small", {}, `by ${callee}`), placeName(path[own])),
    chosen === own
      ? snippet(path[own])
      : h("div.elsewhere", {}, h("p", {}, other), snippet(path[chosen])),
    h("ol.frames", { "data-scroll": `${id} ${path}` }, frames),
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

/** @param {Pair} row @param {Parameters<typeof facts>[0]} others */
export function pairFacts({ object, field, scope, sameIteration, advice }, others) {
  const iterations = sameIteration ? "one iteration" : "different iterations";
  return [
    advice && h("p.advice", {}, prose(advice)),
    facts([
      ...others,
      scope && ["Scope", [`both accesses are in ${iterations} of the loop at `, placeName(scope)]],
      object && [
        "Object",
        [
          h("a.name", { href: subjectLink({ object }) }, objectText(object)),
          field && [", field ", h("code", {}, field)],
          " ",
          h("span.place", {}, objectOrigin(object)),
        ],
      ],
    ]),
  ];
}
