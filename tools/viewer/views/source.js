// A file with a metric in its margin, beside the program's costliest lines.
import {
  analyses,
  files,
  functions,
  linesByFunction,
  places,
  placeText,
  sources,
} from "../data.js";
import { h } from "../dom.js";
import { counted, percent } from "../format.js";
import { go } from "../history.js";
import { link, matches, selecting, subject } from "../link.js";
import { ranked } from "../measure.js";
import { codeLine, trouble } from "../parts/code.js";
import { claims } from "../parts/finding.js";
import { lineDetails } from "../parts/line.js";
import { measureColumn, table } from "../parts/table.js";
import { figure, functionName, named, nothing, split, warning } from "../parts/widgets.js";

/** Lines drawn on each side of the chosen one. A browser is slow to lay out many more. */
const WINDOW = 600;

/** @param {number} place @param {number} file @param {number} line */
const isAt = (place, file, line) => places[place].file === file && places[place].line === line;

/** @param {Measure} measure @param {Group | undefined} row @param {number} hottest */
function margin(measure, [, inclusive, self] = [0, [], []], hottest) {
  const hasSelf = measure.size(self) > 0;
  const heat = `--heat: ${hasSelf ? 8 + 92 * Math.sqrt(measure.of(self) / hottest) : 0}%`;
  const showsRate = measure.heat && measure.metric.combine !== "ratio";
  return [
    h(
      "span.cell.faint",
      {},
      measure.size(inclusive) > measure.size(self) && figure(measure.text(inclusive)),
    ),
    h("span.cell.self", { style: heat }, hasSelf && figure(measure.text(self))),
    showsRate && h("span.rate", {}, hasSelf && percent(measure.heat?.of(self) ?? 0)),
  ];
}

/** @param {Measure} measure @param {number} file @param {number} line */
function listing(measure, file, line) {
  const own = measure.analysis.lines.rows.filter(
    ([at]) => places[at].file === file && places[at].line,
  );
  const counts = new Map(own.map((row) => [places[row[0]].line, row]));
  const hottest = own.reduce((most, row) => Math.max(most, measure.of(row[2])), 0) || 1;
  const texts = sources.get(file)?.lines ?? new Map();
  const numbers = [...new Set([...texts.keys(), ...counts.keys()])].sort((a, b) => a - b);
  const following = numbers.findIndex((number) => number >= line);
  const middle = following < 0 ? numbers.length : following;
  const [first, end] = [Math.max(0, middle - WINDOW), middle + WINDOW];
  const flagged = claims.filter(
    ({ place, isEvidence }) => places[place].file === file && !isEvidence,
  );

  const rows = numbers.slice(first, end).map((number, i, shown) => {
    const skipped = i ? number - shown[i - 1] - 1 : 0;
    const href = link({ file, line: number });
    const row = counts.get(number);
    const own = flagged.filter((claim) => places[claim.place].line === number);
    const flags = [...new Set(own.map((claim) => claim.number))].map((finding) =>
      h("a.flag", { href: link({ view: "findings", finding }) }, `finding ${finding}`),
    );
    const code = texts.has(number)
      ? codeLine(file, texts.get(number))
      : h("code.faint", {}, row && `in ${functions[places[row[0]].fn].name}`);
    return [
      skipped > 0 && h("div.gap", {}, `${counted(skipped, "line")} not in this page`),
      h(
        number === line ? "div.line.marked" : "div.line",
        { "data-line": number, "data-reveal": number === numbers[middle] },
        h(
          "a.margin",
          { href, tabindex: -1 },
          margin(measure, row, hottest),
          h("span.n", {}, number),
        ),
        code,
        flags,
      ),
      number === line && lineDetails(measure, (place) => isAt(place, file, line)),
    ];
  });
  /** @param {number | undefined} number @param {string} title */
  const onward = (number, title) =>
    !!number && h("a.more", { href: link({ file, line: number }) }, title);
  const headings = [h("span.cell.faint", {}, "With callees"), h("span.cell", {}, "Self")];
  if (measure.heat && measure.metric.combine !== "ratio")
    headings.push(h("span.rate", {}, "Rate"), h("span.terms", {}, `the ${measure.heat.title}`));
  return h(
    "div.code.listing",
    { "data-scroll": `file${file}`, "data-key": "listing", tabindex: -1 },
    h(
      "div",
      {},
      h("div.line.heading", {}, headings),
      onward(numbers[first - 1], "Earlier lines"),
      rows,
      onward(numbers[end], "Later lines"),
    ),
  );
}

/** @param {Measure} measure @param {number} file */
function fileChooser(measure, file) {
  const options = [
    ...new Set([file, ...measure.analysis.lines.rows.map(([place]) => places[place].file)]),
  ]
    .filter(Boolean)
    .sort((a, b) => files[a].path.localeCompare(files[b].path))
    .map((each) => h("option", { value: each, selected: each === file }, files[each].path));
  /** @param {Event} event */
  const change = (event) =>
    go(link({ file: /** @type {HTMLSelectElement} */ (event.target).value }));
  return h("select", { change, "aria-label": "File", "data-key": "file" }, options);
}

/** The selected line; or else the costliest of the selected function, of the file, or of the list.
 * @param {Measure} measure @param {Group[]} listed */
function wantedLine(measure, listed) {
  const { fn, file, line } = subject();
  if (file && line) return { file, line };
  if (file)
    return { file, line: places[listed.find(([at]) => places[at].file === file)?.[0] ?? 0].line };
  if (!functions[fn].file) return places[listed[0]?.[0] ?? 0];
  const own = linesByFunction(measure.analysis).filter(
    ([at]) => places[at].fn === fn && places[at].line,
  );
  const [best] = ranked(own, measure, (row) => row[1]);
  return best ? places[best[0]] : functions[fn];
}

/** @param {Measure} measure */
function render(measure) {
  const located = measure.analysis.lines.rows.filter(([at]) => places[at].file && places[at].line);
  const hot = ranked(located, measure, (row) => row[2]);
  const rows = hot.filter(([at]) => matches(placeText(at), functions[places[at].fn].name));
  const { file, line } = wantedLine(measure, rows);
  const none = `No line has any ${measure.metric.name}.`;
  if (!file) return nothing(none);
  const chosen = located.find(([place]) => isAt(place, file, line));
  const list = table({
    id: "hot",
    rows,
    chosen,
    isList: true,
    none,
    href: ([at]) => link(selecting(at)),
    columns: [
      {
        title: "Line",
        cell: ([at]) => named(placeText(at), functions[places[at].fn].name),
      },
      measureColumn("Self", measure, (row) => row[2]),
    ],
  });
  const source = sources.get(file);
  return split(list, "source", [
    h("div.tools", {}, fileChooser(measure, file), chosen && functionName(places[chosen[0]].fn)),
    (!source || source.error || source.isChanged === 1) && warning(trouble(file)),
    listing(measure, file, line),
  ]);
}

/** @type {View} */
export const source = {
  id: "source",
  title: "Source",
  isAvailable: true,
  analyses,
  search: "Filter by file or function",
  render,
};
