// What the flame graph and the treemap say about a node, and how they colour it.
import { h } from "../dom.js";
import { percent } from "../format.js";
import { link, matches, param, subjectLink } from "../link.js";
import { addressOf, ancestry } from "../trees.js";
import { facts, figure, seriesColor, tipped } from "./widgets.js";

/** @param {TreeNode} node */
export function zoomLink(node) {
  return link({ zoom: addressOf(node) });
}

/** @param {TreeNode} node */
export function isFound(node) {
  return !!node.parent && matches(node.name, node.where ?? "");
}

/** @param {TreeNode} node @param {Measure} measure */
export function nodeAmount({ values, isSummed }, measure) {
  return [isSummed && measure.metric.combine === "union" && "≤ ", figure(measure.text(values))];
}

/** @param {TreeNode} node @param {Measure} measure */
function describe(node, measure) {
  const { heat, metric } = measure;
  const isRatio = metric.combine === "ratio";
  const share = isRatio ? "" : `, ${percent(measure.share(node.values))} of all`;
  return [
    h("strong.name", {}, node.full ?? node.name),
    node.where && h("div.place", {}, node.where),
    facts([
      [metric.name, [nodeAmount(node, measure), share]],
      measure.size(node.self) && ["self", measure.text(node.self)],
      heat && !isRatio && [heat.title, percent(heat.of(node.values))],
    ]),
  ];
}

/** A link that is coloured by the node's heat, or else by its file.
 * @param {TreeNode} node @param {Measure} measure @param {Attributes} attributes With its style.
 * @param {Child[]} children */
export function nodeBox(node, measure, attributes, ...children) {
  const { heat } = measure;
  const color = heat
    ? `--heat: ${Math.round(100 * Math.min(1, heat.of(node.values)))}%;`
    : seriesColor(node.file);
  const search = param("q") && (isFound(node) ? ".found" : ".dimmed");
  const tip = tipped(() => describe(node, measure));
  const style = color + attributes.style;
  return h(`a.node${heat ? ".heat" : ""}${search}`, { ...attributes, ...tip, style }, children);
}

/** The way back from a zoom, and on to the node's own view. @param {TreeNode} zoom */
export function crumbs(zoom) {
  const { selection } = zoom;
  const steps = ancestry(zoom).map((node) => h("a.name", { href: zoomLink(node) }, node.name));
  if (steps.length > 6) steps.splice(1, steps.length - 5, h("span", {}, "…"));
  return h(
    "nav.crumbs",
    { "aria-label": "Zoom", "data-out": zoom.parent && zoomLink(zoom.parent) },
    h("span.steps", {}, steps),
    selection &&
      h(
        "a.button",
        { href: subjectLink(selection) },
        selection.file ? "Source" : "Callers and callees",
      ),
  );
}

/** Says what size and colour mean. @param {Measure} measure @param {string} size */
export function nodeLegend({ heat, metric, analysis }, size) {
  const sized = metric.combine === "ratio" ? analysis.metrics[metric.denominator] : metric;
  const overlap =
    sized.combine === "sum" ? "" : `, scaled to fit since a ${sized.combine} is no sum`;
  return h(
    "div.legend",
    {},
    h("span", {}, `${size}: ${sized.name}${overlap}`),
    h("span", {}, heat ? [`Colour: ${heat.title}, 0%`, h("i.ramp"), "100%"] : "Colour: file"),
  );
}
