// The flame graph, growing downward. Only the frames that are wide enough to see are drawn.
import { analyses } from "../data.js";
import { all, h } from "../dom.js";
import { percent, shareOf } from "../format.js";
import { param } from "../link.js";
import { crumbs, isFound, nodeAmount, nodeBox, nodeLegend, zoomLink } from "../parts/nodes.js";
import { empty, shortened, toggle } from "../parts/widgets.js";
import { addressOf, ancestry, calleeTree, callerTree, divide, nodeAt } from "../trees.js";

const ROW_HEIGHT = 22;
const [NARROWEST, NARROWEST_NAMED, NARROWEST_COUNTED] = [0.001, 0.025, 0.15];

/** @typedef {{node: TreeNode, depth: number, left: number, width: number}} Frame */

/** Parents come before their children. @param {TreeNode} zoom @param {Measure} measure */
function layOut(zoom, measure) {
  /** @type {Frame[]} */
  const frames = ancestry(zoom).map((node, depth) => ({ node, depth, left: 0, width: 1 }));
  for (let i = frames.length - 1; i < frames.length; i++) {
    let { left } = frames[i];
    for (const { child, share } of divide(frames[i].node, measure)) {
      const width = frames[i].width * share;
      if (width < NARROWEST) break;
      frames.push({ node: child, depth: frames[i].depth + 1, left, width });
      left += width;
    }
  }
  return frames;
}

/** The size of the outermost matches, drawn or not.
 * @param {TreeNode} node @param {Measure} measure @returns {number} */
function foundSize(node, measure) {
  if (isFound(node)) return measure.size(node.values);
  return node.children().reduce((sum, child) => sum + foundSize(child, measure), 0);
}

/** Moves the focus with the arrow keys. @param {Frame[]} frames @param {Event} event */
function move(frames, event) {
  const boxes = all(".node", /** @type {HTMLElement} */ (event.currentTarget));
  const at = boxes.indexOf(/** @type {HTMLElement} */ (event.target));
  /** @param {number} index */
  const beside = (index) => (frames[index]?.depth === frames[at].depth ? index : -1);
  const next = {
    ArrowUp: () => frames.findIndex((frame) => frame.node === frames[at].node.parent),
    ArrowDown: () => frames.findIndex((frame) => frame.node.parent === frames[at].node),
    ArrowLeft: () => beside(at - 1),
    ArrowRight: () => beside(at + 1),
  }[/** @type {KeyboardEvent} */ (event).key];
  if (!next || at < 0 || /** @type {KeyboardEvent} */ (event).altKey) return;
  event.preventDefault();
  boxes[next()]?.focus();
}

/** @param {TreeNode} zoom @param {Measure} measure */
function graph(zoom, measure) {
  const frames = layOut(zoom, measure);
  const boxes = frames.map(({ node, depth, left, width }) => {
    const attributes = {
      href: zoomLink(node),
      style: `left: ${100 * left}%; width: ${100 * width}%; top: ${depth * ROW_HEIGHT}px`,
      tabindex: node === zoom ? 0 : -1,
      "aria-label": node.name,
      "data-key": `frame${addressOf(node)}`,
      "data-start": node === zoom,
    };
    return nodeBox(
      node,
      measure,
      attributes,
      width > NARROWEST_NAMED && shortened(node.name, ""),
      width > NARROWEST_COUNTED && h("small", {}, nodeAmount(node, measure)),
    );
  });
  const style = `height: ${(frames[frames.length - 1].depth + 1) * ROW_HEIGHT}px`;
  return h("div.flame", { style, keydown: (event) => move(frames, event) }, boxes);
}

/** @param {Measure} measure */
function render(measure) {
  const { analysis, metric } = measure;
  if (!measure.size(analysis.totals)) return empty(`The run has no ${metric.name}.`);
  const callees = calleeTree(analysis);
  const zoom = nodeAt(param("from") === "leaves" ? callerTree(analysis) : callees, param("zoom"));
  const found =
    param("q") &&
    metric.combine === "sum" &&
    `Matches hold ${percent(shareOf(foundSize(callees, measure), measure.size(analysis.totals)))} of all`;
  /** @type {[string, string][]} */
  const directions = [
    ["", "Top down"],
    ["leaves", "Bottom up"],
  ];
  return h(
    "div.canvas",
    {},
    h("div.tools", {}, toggle("from", directions), crumbs(zoom), h("output", {}, found)),
    h("div.drawing", { "data-scroll": "flame" }, graph(zoom, measure)),
    nodeLegend(measure, "Width"),
  );
}

/** @type {View} */
export const flame = {
  id: "flame",
  title: "Flame graph",
  isAvailable: true,
  analyses,
  search: "Find a function or file",
  render,
};
