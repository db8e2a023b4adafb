// Bars, or a line, over evenly spaced labels.
import { fitted, svg } from "../dom.js";
import { needsD3, seriesColor, tipped } from "./widgets.js";

const MARGIN = { top: 12, right: 16, bottom: 44, left: 56 };
const LABEL_WIDTH = 58;

/** @param {object} options
 * @param {string} options.title
 * @param {string} options.axis What the labels are.
 * @param {{label: string, value: number, color?: number, tip: () => Child}[]} options.points
 * @param {(value: number) => string} options.format
 * @param {boolean} [options.isLine] */
export function chart({ title, axis, points, format, isLine }) {
  const { d3 } = globalThis;
  if (!d3) return needsD3("This chart");
  return fitted("div.chart", (width, height) => {
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const most = Math.max(...points.map((point) => point.value)) || 1;
    const x = d3.scaleLinear().domain([0, points.length]).range([MARGIN.left, right]);
    const y = d3.scaleLinear().domain([0, most]).nice(5).range([bottom, MARGIN.top]);
    const step = x(1) - x(0);
    const grid = y
      .ticks(5)
      .map((tick) => [
        svg("line", { x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
        svg("text", { x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
      ]);
    const marks = points.map(({ label, value, color = 0, tip }, i) => {
      const [left, middle, top] = [x(i + 0.1), x(i + 0.5), y(value)];
      const isLabelled = (points.length - 1 - i) % Math.ceil(LABEL_WIDTH / step) === 0;
      return svg(
        "g",
        { style: seriesColor(color), ...tipped(tip) },
        svg("rect", { class: "slot", x: x(i), width: step, y: 0, height: bottom }),
        isLine
          ? svg("circle", { class: "mark", cx: middle, cy: top, r: 3.5 })
          : svg("rect", {
              class: "mark",
              x: left,
              width: 0.8 * step,
              y: top,
              height: bottom - top,
            }),
        isLabelled && svg("text", { x: middle, y: bottom + 17, "text-anchor": "middle" }, label),
      );
    });
    return svg(
      "svg",
      { width, height, role: "img", "aria-label": title },
      grid,
      isLine && svg("path", { d: d3.line()(points.map(({ value }, i) => [x(i + 0.5), y(value)])) }),
      marks,
      svg("text", { x: x(points.length / 2), y: height - 6, "text-anchor": "middle" }, axis),
    );
  });
}
