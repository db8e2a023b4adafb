// What the Source view says under the chosen line. Every number that links to a line is here, or in
// its margin.
import { functions, objectOrigin, objectText, places, sidesOf, siteOf } from "../data.js";
import { h } from "../dom.js";
import { functionLink, link, numberParam, placeLink, subjectLink } from "../link.js";
import { ranked } from "../measure.js";
import { quoted } from "./code.js";
import { claims, wasteText } from "./finding.js";
import { measureColumn, table } from "./table.js";
import { badge, named } from "./widgets.js";

const LIMIT = 5;

/** @typedef {(place: number) => boolean} IsHere */

/** @param {IsHere} isHere */
function findingsOn(isHere) {
  return claims
    .filter((claim) => isHere(claim.place))
    .map((claim) => {
      const { column } = places[claim.place];
      const href = link({ view: "findings", finding: claim.number });
      const where = claim.isEvidence
        ? " here or in this loop"
        : column > 0 && ` at column ${column}`;
      const title = `${claim.isEvidence ? "explained by " : ""}finding ${claim.number}`;
      return h(
        "a.claim",
        { href },
        h("span.flag", {}, title),
        badge(claim.analysis),
        wasteText(claim),
        where,
      );
    });
}

/** The functions that share a template's line. @param {Measure} measure @param {IsHere} isHere */
function owners(measure, isHere) {
  const own = measure.analysis.sharedLines.rows.filter(([place]) => isHere(place));
  const rows = ranked(own, measure, (row) => row[1]);
  if (!rows.length) return "";
  /** @param {Group} row */
  const cell = ([place]) =>
    named(functions[places[place].fn].name, "", functions[places[place].fn].full);
  return table({
    id: "owners",
    rows,
    chosen: rows.find(([place]) => place === numberParam("via-function")),
    limit: LIMIT,
    href: ([place]) => functionLink(places[place].fn, { "via-line": place }),
    columns: [
      { title: "Function", cell },
      measureColumn("Self", measure, (row) => row[2]),
      measureColumn("With callees", measure, (row) => row[1]),
    ],
  });
}

/** Each line that it pairs with, whichever of the two a pair counts at.
 * @param {Measure} measure @param {IsHere} isHere */
function partners(measure, isHere) {
  const { analysis, metric } = measure;
  /** @type {Map<number, {place: number, own: number, here: Values, there: Values}>} */
  const found = new Map();
  for (const row of analysis.pairs.rows.filter(({ values }) => measure.size(values))) {
    const [charged, other] = sidesOf(analysis, row);
    const isOwn = isHere(charged);
    if (!isOwn && !isHere(other)) continue;
    const [own, place] = isOwn ? [charged, other] : [other, charged];
    const partner = found.get(place) ?? { place, own, here: [], there: [] };
    found.set(place, { ...partner, [isOwn ? "here" : "there"]: row.values });
  }
  /** @param {{here: Values, there: Values}} row */
  const weight = ({ here, there }) => Math.max(measure.of(here), measure.of(there));
  const rows = [...found.values()].sort((a, b) => weight(b) - weight(a));
  if (!rows.length) return "";
  const { earlier, later } = analysis.words[0];
  const help = `pairs that count at this line, as "${analysis.chargesEarlier ? earlier : later}"`;
  return table({
    id: "partners",
    rows,
    chosen: found.get(numberParam("via")),
    limit: LIMIT,
    href: (row) => placeLink(row.place, { via: row.own }),
    columns: [
      { title: "Partner", cell: ({ place }) => (isHere(place) ? "this line" : quoted(place)) },
      { ...measureColumn(`${metric.name} here`, measure, (row) => row.here), help },
      {
        ...measureColumn(`${metric.name} there`, measure, (row) => row.there),
        help: "those that count at the partner",
      },
    ],
  });
}

/** @param {Measure} measure @param {IsHere} isHere */
function objectsOn(measure, isHere) {
  const own = measure.analysis.accesses.rows.filter((row) => isHere(siteOf(row.path)));
  const rows = ranked(own, measure, (row) => row.values);
  if (!rows.length) return "";
  return table({
    id: "touched",
    rows,
    chosen: rows.find(({ object = 0 }) => object === numberParam("via-object", -1)),
    limit: LIMIT,
    href: ({ object = 0, path }) => subjectLink({ object, via: siteOf(path) }),
    columns: [
      {
        title: "Object",
        cell: ({ object = 0 }) => named(objectText(object), objectOrigin(object)),
      },
      measureColumn(measure.metric.name, measure, (row) => row.values),
    ],
  });
}

/** @param {Measure} measure @param {IsHere} isHere */
export function lineDetails(measure, isHere) {
  const tables = [owners, partners, objectsOn].map((part) => part(measure, isHere));
  const parts = [...findingsOn(isHere), ...tables].filter(Boolean);
  return parts.length > 0 && h("div.inset", {}, parts);
}
