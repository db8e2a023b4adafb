// The chunks of a trace in the order of time, and the causes that the Dicer's model confirmed.
import { functions, places, placeText, section, siteOf } from "../data.js";
import { h } from "../dom.js";
import { brief, count, percent } from "../format.js";
import { chart } from "../parts/chart.js";
import { pathPanel } from "../parts/pair.js";
import { table } from "../parts/table.js";
import { card, facts, functionName, placeName, seriesColor } from "../parts/widgets.js";

/** @type {Timeline | null} */
const data = section("timeline");
const chunks = data?.chunks ?? [];

/** The loops that dominate some chunk, in order of first appearance. Each has a colour. */
const regions = [...new Set(chunks.map((chunk) => chunk.region))];

/** @param {Chunk} chunk */
function tip({ accesses, thread, misses, mispredictions, reuse, path }) {
  const site = siteOf(path);
  return facts([
    ["mostly in", `${functions[places[site].fn].name} ${placeText(site)}`],
    ["accesses", count(accesses)],
    ["L1 misses", percent(misses)],
    data?.branches && ["mispredictions", percent(mispredictions)],
    ["reuse potential", reuse.toFixed(1)],
    thread && ["thread", thread],
  ]);
}

/** @param {string} title @param {"misses" | "mispredictions" | "reuse"} key */
function strip(title, key) {
  const points = chunks.map((chunk, i) => ({
    label: brief((i + 1) * chunks[0].accesses),
    value: chunk[key],
    color: regions.indexOf(chunk.region),
    tip: () => tip(chunk),
  }));
  const format = key === "reuse" ? count : percent;
  return card(title, chart({ title, axis: "accesses, one thread after another", format, points }));
}

function legend() {
  const rows = regions.map((region, color) => {
    const own = chunks.filter((chunk) => chunk.region === region);
    const misses = own.reduce((sum, chunk) => sum + chunk.misses, 0) / own.length;
    return { color, site: siteOf(own[0].path), share: own.length / chunks.length, misses };
  });
  return table({
    id: "regions",
    rows,
    columns: [
      {
        title: "Mostly in",
        cell: ({ color, site }) => [
          h("span", { style: `${seriesColor(color)} color: var(--color);` }, "■ "),
          functionName(places[site].fn),
          " ",
          placeName(site),
        ],
      },
      { title: "Chunks", cell: (row) => percent(row.share), value: (row) => row.share },
      { title: "L1 misses", cell: (row) => percent(row.misses), value: (row) => row.misses },
    ],
  });
}

/** @param {Cause} cause @param {number} index */
function causeCards({ cause, gain, change, evidence, path }, index) {
  return h(
    "div.columns",
    {},
    card(
      `${cause}: the model saves ${percent(gain)} of the run`,
      h("p.advice", {}, change),
      h("p", {}, evidence),
    ),
    path.length > 0 && pathPanel(`cause${index}`, "Where", path, { isBlamed: true }),
  );
}

/** @type {View} */
export const timeline = {
  id: "timeline",
  title: "Timeline",
  isAvailable: chunks.length > 0,
  render: () =>
    h(
      "div.page",
      {},
      h("div.columns", {}, strip("L1 miss ratio", "misses"), card("Phases", legend())),
      h(
        "div.columns",
        {},
        strip("Accesses for each distinct address", "reuse"),
        !!data?.branches && strip("Misprediction ratio", "mispredictions"),
      ),
      data?.causes.map(causeCards),
    ),
};
