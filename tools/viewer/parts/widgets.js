// Small pieces that many views use.
import { analyses, files, functions, places, placeText } from "../data.js";
import { h, replace } from "../dom.js";
import { count, percent } from "../format.js";
import { functionLink, link, param, placeLink } from "../link.js";

const LONG_NAME = 16;

/** @param {Child} title @param {Child[]} children */
export function card(title, ...children) {
  return h("section.card", {}, title && h("h2", {}, title), children);
}

/** A list beside the details of its chosen entry. Each side scrolls by itself.
 * @param {Child} list @param {string} chosen Names the entry. @param {Child} details */
export function split(list, chosen, details) {
  return h(
    "div.split",
    {},
    h("div.list", { "data-scroll": "list" }, list),
    h(
      "div.details",
      { "data-scroll": `of ${chosen}`, "data-key": "details", tabindex: -1 },
      details,
    ),
  );
}

/** @param {Child[]} children */
export function empty(...children) {
  return h("p.empty", {}, children);
}

/** Stands in for what the search filters, and blames the search if there is one. @param {Child} otherwise */
export function nothing(otherwise) {
  return empty(param("q") ? `Nothing matches "${param("q")}".` : otherwise);
}

/** @param {Child[]} children */
export function warning(...children) {
  return h("p.warning", {}, children);
}

/** Advice, in which names stand between backticks. @param {string} text */
export function prose(text = "") {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

/** @param {string} what */
export function needsD3(what) {
  const packages = h("code", {}, document.body.dataset.d3Packages);
  return warning(`${what} needs d3. Install the packages `, packages, " and build CtxSan again.");
}

/** Entries that are not given are left out. @param {([string, Child] | false | 0 | "" | undefined)[]} entries */
export function facts(entries) {
  const shown = entries.map((each) => each && [h("dt", {}, each[0]), h("dd", {}, each[1])]);
  return h("dl.facts", {}, shown.filter(Boolean));
}

/** The style that gives an element the nth colour of a series. @param {number} n */
export function seriesColor(n) {
  return `--color: var(--series-${n % 8});`;
}

/** @param {Analysis} analysis */
export function badge(analysis) {
  const style = seriesColor(analyses.indexOf(analysis));
  return h("span.badge", { style, title: analysis.help }, analysis.name);
}

/** @param {number} share */
export function bar(share) {
  return h("span.bar", {}, h("span", { style: `width: ${100 * Math.min(1, share)}%` }));
}

/** An amount. The target of a link beside it shows the same one. @param {string} text */
export function figure(text) {
  return h("span.amount", {}, text);
}

/** An amount with its share of the total, and the exact count as its tip.
 * @param {Measure} measure @param {Values} values */
export function gauge(measure, values) {
  if (!measure.size(values)) return "";
  const share = measure.share(values);
  const isRatio = measure.metric.combine === "ratio";
  return h(
    "span.gauge",
    { title: `${count(measure.of(values))} ${measure.metric.unit}` },
    figure(measure.text(values)),
    bar(share),
    !isRatio && h("small", {}, percent(share)),
  );
}

/** A name that loses the end of its scope first when it does not fit, and so keeps its function.
 * @param {string} name @param {string} [title] */
export function shortened(name, title) {
  const bare = name.replace(/operator.*/, "");
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of bare.matchAll(/[<({>)}]|::/g))
    if (token !== "::") depth += "<({".includes(token) ? 1 : -1;
    else if (!depth) start = index;
  if (!start || name.length < LONG_NAME) return h("span.name", { title }, name);
  const parts = [h("span", {}, name.slice(0, start)), h("span", {}, name.slice(start))];
  return h("span.name.long", { title: title ?? name }, parts);
}

/** @param {number} fn */
export function functionName(fn) {
  const { name, full } = functions[fn];
  return h("a", { href: functionLink(fn) }, shortened(name, full));
}

/** @param {number} place @param {Changes} [more] */
export function placeName(place, more) {
  const { file } = places[place];
  if (!file) return h("span.place", {}, placeText(place));
  return h("a.place", { href: placeLink(place, more), title: files[file].path }, placeText(place));
}

/** @param {{title: string, changes: Changes, isChosen: boolean}[]} choices */
export function buttons(choices) {
  const links = choices.map(({ title, changes, isChosen }) =>
    h("a", { href: link(changes), "aria-current": isChosen, "data-key": title }, title),
  );
  return h("span.toggle", {}, links);
}

/** Buttons for a part of the layout. The first is the default.
 * @param {string} name @param {[value: string, title: string][]} choices */
export function toggle(name, choices, wanted = param(name)) {
  const [chosen] = choices.find(([value]) => value === wanted) ?? choices[0];
  return buttons(
    choices.map(([value, title]) => ({
      title,
      changes: { [name]: value },
      isChosen: value === chosen,
    })),
  );
}

/** @param {string} name @param {string} [title] */
export function named(name, where = "", title = undefined) {
  return [shortened(name, title), where && [" ", h("span.place", {}, where)]];
}

const tip = document.body.appendChild(h("div.tip", { role: "tooltip", hidden: true }));

export function hideTip() {
  tip.hidden = true;
}

/** Attributes that show a tip under the pointer, or at the focus. @param {() => Child} contents */
export function tipped(contents) {
  /** @param {Event} event */
  const show = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const [x, y] =
      event instanceof MouseEvent ? [event.clientX, event.clientY + 12] : [box.left, box.bottom];
    replace(tip, contents());
    tip.hidden = false;
    const fitsBelow = y + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(0, Math.min(x + 8, innerWidth - tip.offsetWidth - 12))}px`;
    tip.style.top = `${fitsBelow ? y + 6 : y - tip.offsetHeight - 30}px`;
  };
  return { mousemove: show, keyup: show, mouseleave: hideTip, blur: hideTip };
}
