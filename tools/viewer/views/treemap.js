// Nested boxes, by file or by call path.
import { analyses } from "../data.js";
import { fitted, h } from "../dom.js";
import { param, subjectLink } from "../link.js";
import { crumbs, nodeAmount, nodeBox, nodeLegend, zoomLink } from "../parts/nodes.js";
import { measureColumn, table } from "../parts/table.js";
import { card, empty, needsD3, shortened, toggle } from "../parts/widgets.js";
import { calleeTree, divide, nodeAt, sourceTree } from "../trees.js";

const [HEADING, DEEPEST] = [19, 14];
/** In pixels: the least area that is drawn, the least that is divided, and the least side. */
const [SMALLEST, SMALLEST_PARENT, THINNEST] = [60, 3000, 3];

/** @param {TreeNode} node */
const target = (node) =>
  node.selection && !node.children().length ? subjectLink(node.selection) : zoomLink(node);

/** @param {NonNullable<typeof globalThis.d3>} d3 @param {TreeNode} zoom @param {Measure} measure
 * @param {number} width @param {number} height */
function draw(d3, zoom, measure, width, height) {
  const root = d3.hierarchy(
    { node: zoom, area: width * height, depth: 0 },
    ({ node, area, depth }) =>
      (area < SMALLEST_PARENT || depth === DEEPEST ? [] : divide(node, measure))
        .map(({ child, share }) => ({ node: child, area: area * share, depth: depth + 1 }))
        .filter((each) => each.area >= SMALLEST),
  );
  root.eachBefore((box) => {
    box.value = box.data.area;
  });
  const layout = d3.treemap().size([width, height]).round(true).paddingInner(2).paddingOuter(3);
  return layout
    .paddingTop(() => HEADING)(root)
    .descendants()
    .map(({ data: { node }, depth, x0, x1, y0, y1 }) => {
      const [across, down] = [x1 - x0, y1 - y0];
      if (across < THINNEST || down < THINNEST) return "";
      const attributes = {
        href: depth ? target(node) : zoomLink(node.parent ?? node),
        style: `left: ${x0}px; top: ${y0}px; width: ${across}px; height: ${down}px`,
        tabindex: depth === 1 ? 0 : -1,
        "aria-label": node.name,
        "data-step": depth === 1,
      };
      const label = [
        shortened(node.name, ""),
        across > 130 && h("small", {}, nodeAmount(node, measure)),
      ];
      return nodeBox(node, measure, attributes, across > 36 && down >= HEADING && label);
    });
}

/** The same level as a list. @param {TreeNode} zoom @param {Measure} measure */
function list(zoom, measure) {
  const rows = table({
    id: "boxes",
    rows: divide(zoom, measure).map((part) => part.child),
    href: target,
    columns: [
      { title: "Name", cell: (node) => shortened(node.name) },
      measureColumn(measure.metric.name, measure, (node) => node.values),
    ],
  });
  return h("div.drawing.stack", {}, needsD3("The treemap"), card("", rows));
}

/** @param {Measure} measure */
function render(measure) {
  const { analysis, metric } = measure;
  if (!measure.size(analysis.totals)) return empty(`The run has no ${metric.name}.`);
  const zoom = nodeAt((param("by") === "path" ? calleeTree : sourceTree)(analysis), param("zoom"));
  /** @type {[string, string][]} */
  const nestings = [
    ["", "By file"],
    ["path", "By call path"],
  ];
  const { d3 } = globalThis;
  return h(
    "div.canvas",
    {},
    h("div.tools", {}, toggle("by", nestings), crumbs(zoom)),
    d3
      ? [
          fitted("div.treemap", (...size) => draw(d3, zoom, measure, ...size)),
          nodeLegend(measure, "Area"),
        ]
      : list(zoom, measure),
  );
}

/** @type {View} */
export const treemap = {
  id: "treemap",
  title: "Treemap",
  isAvailable: true,
  analyses,
  search: "Find a function or file",
  render,
};
