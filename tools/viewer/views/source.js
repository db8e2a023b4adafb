// A file with a metric in its margin, beside the program's costliest lines.
import {
  analyses,
  files,
  findings,
  functions,
  places,
  placeText,
  sidesOf,
  sources,
} from "../data.js";
import { h } from "../dom.js";
import { counted, percent } from "../format.js";
import { go, link, matches, numberParam } from "../link.js";
import { ranked } from "../measure.js";
import { codeLine, quote, trouble } from "../parts/code.js";
import { objectName, scopeText } from "../parts/pair.js";
import { measureColumn, table } from "../parts/table.js";
import { empty, functionName, named, placeName, split, warning } from "../parts/widgets.js";

/** Lines drawn on each side of the chosen one. A browser is slow to lay out many more. */
const WINDOW = 600;

/** @param {number} place @param {number} file @param {number} line */
const isAt = (place, file, line) => places[place].file === file && places[place].line === line;

/** What the chosen line pairs with, and on which objects.
 * @param {Measure} measure @param {number} file @param {number} line */
function partners(measure, file, line) {
  const { analysis } = measure;
  const own = analysis.pairs.rows.filter((row) => isAt(sidesOf(analysis, row)[0], file, line));
  const rows = ranked(own, measure, (row) => row.values);
  if (!rows.length) return "";
  /** @param {Row} row */
  const partner = (row) => {
    const [, place] = sidesOf(analysis, row);
    return place > 0 && [placeName(place), " ", quote(place)];
  };
  const words = analysis.words[0];
  /** @type {(Column<Row> | false)[]} */
  const columns = [
    rows.some((row) => row.earlier) && {
      title: analysis.chargesEarlier ? words.later : words.earlier,
      cell: partner,
    },
    rows.some((row) => row.object) && {
      title: "Object",
      cell: (row) => !!row.object && objectName(row.object, row.field),
    },
    rows.some((row) => row.scope) && {
      title: "Scope",
      cell: (row) => !!row.scope && scopeText(row),
    },
    measureColumn(measure.metric.name, measure, (row) => row.values),
  ];
  const shown = columns.filter((column) => column !== false);
  return h("div.inset", {}, table({ id: "partners", rows, limit: 5, columns: shown }));
}

/** @param {Measure} measure @param {Group | undefined} row @param {number} hottest */
function margin(measure, [, inclusive, self] = [0, [], []], hottest) {
  const hasSelf = measure.size(self) > 0;
  const heat = `--heat: ${hasSelf ? 8 + 92 * Math.sqrt(measure.of(self) / hottest) : 0}%`;
  const showsRate = measure.heat && measure.metric.combine !== "ratio";
  return [
    h(
      "span.cell.faint",
      {},
      measure.size(inclusive) > measure.size(self) && measure.text(inclusive),
    ),
    h("span.cell.self", { style: heat }, hasSelf && measure.text(self)),
    showsRate && h("span.rate", {}, hasSelf && percent(measure.heat?.of(self) ?? 0)),
  ];
}

/** @param {Measure} measure @param {number} file @param {number} line */
function listing(measure, file, line) {
  const own = measure.analysis.lines.rows.filter(([place]) => places[place].file === file);
  const counts = new Map(own.map((row) => [places[row[0]].line, row]));
  const hottest = own.reduce((most, row) => Math.max(most, measure.of(row[2])), 0) || 1;
  const texts = sources.get(file)?.lines ?? new Map();
  const numbers = [...new Set([...texts.keys(), ...counts.keys()])].sort((a, b) => a - b);
  const following = numbers.findIndex((number) => number >= line);
  const middle = following < 0 ? numbers.length : following;
  const [first, end] = [Math.max(0, middle - WINDOW), middle + WINDOW];
  const flagged = findings.rows.filter((finding) => places[finding.sites[0].place].file === file);

  const rows = numbers.slice(first, end).map((number, i, shown) => {
    const skipped = i ? number - shown[i - 1] - 1 : 0;
    const href = link({ line: number });
    const row = counts.get(number);
    const flags = flagged
      .filter((finding) => places[finding.sites[0].place].line === number)
      .map((finding) => findings.rows.indexOf(finding) + 1)
      .map((n) => h("a.flag", { href: link({ view: "findings", finding: n }) }, `finding ${n}`));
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
      number === line && partners(measure, file, line),
    ];
  });
  /** @param {number | undefined} number @param {string} title */
  const onward = (number, title) =>
    !!number && h("a.more", { href: link({ line: number }) }, title);
  const headings = [h("span.cell", {}, "With callees"), h("span.cell", {}, "Self")];
  if (measure.heat && measure.metric.combine !== "ratio")
    headings.push(h("span.rate", { title: measure.heat.title }, "Rate"));
  return h(
    "div.code.listing",
    { "data-scroll": `file${file}` },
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
    go(link({ file: /** @type {HTMLSelectElement} */ (event.target).value, line: "" }));
  return h("select", { change, "aria-label": "File", "data-key": "file" }, options);
}

/** @param {Measure} measure */
function render(measure) {
  const located = measure.analysis.lines.rows.filter(([place]) => places[place].file);
  const hot = ranked(located, measure, (row) => row[2]);
  const rows = hot.filter(([at]) =>
    matches(files[places[at].file].path, functions[places[at].fn].full),
  );
  const wanted = numberParam("file");
  const file = wanted && files[wanted] ? wanted : places[rows[0]?.[0] ?? 0].file;
  if (!file) return empty(`No line here has any ${measure.metric.name}.`);
  const line = numberParam(
    "line",
    places[rows.find(([at]) => places[at].file === file)?.[0] ?? 0].line,
  );
  const chosen = located.find(([place]) => isAt(place, file, line));
  const list = table({
    id: "hot",
    rows,
    chosen: chosen ?? /** @type {Group} */ ([0, [], []]),
    href: ([at]) => link({ file: places[at].file, line: places[at].line }),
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
