// The profile, from the sections of JSON in the page.

/** Null if the page has no such section. @param {string} name */
export function section(name) {
  return JSON.parse(document.getElementById(`data-${name}`)?.textContent ?? "null");
}

/** @type {Run} */
export const run = section("run");
/** @type {Analysis[]} */
export const analyses = section("analyses");
/** @type {Table<Finding> & {minor: number, hot: number[]}} */
export const findings = section("findings");
/** @type {Diff | null} */
export const diff = section("diff");
/** @type {Names} */
const names = section("names");

/** A fact about the run, or "". @param {string} name */
export function property(name) {
  return run.properties.find((each) => each[0] === name)?.[1] ?? "";
}

export const files = names.files.map((path) => ({ path, name: path.replace(/.*\/(?=.)/s, "") }));

export const functions = names.functions.map(([name, full, file, line, module, library]) => ({
  name,
  full: full || name,
  file,
  line,
  isLibrary: library === 1,
  where: file ? files[file].name : module,
}));

export const places = names.places.map(([fn, file, line, column, note]) => ({
  fn,
  file,
  line,
  column,
  note,
}));

export const objects = names.objects.map(([kind, name, type, origin, allocated]) => ({
  kind,
  name,
  type,
  origin,
  allocated,
}));

/** Those of a common L1 cache. */
const L1_LINES = 512;

/** The bins of a histogram of reuse distances, if it has one. A first use is infinitely distant.
 * @param {Analysis} analysis */
export function binsOf({ metrics }) {
  const bins = metrics
    .map(({ name }, index) => ({ index, from: Number(/^distance_(\d+)$/.exec(name)?.[1]) }))
    .filter((bin) => bin.from >= 0)
    .sort((a, b) => a.from - b.from);
  const cold = metrics.findIndex(({ name }) => name === "cold");
  return bins.length && cold >= 0 ? [...bins, { index: cold, from: Infinity }] : [];
}

// A histogram's sums are metrics too, so that any view can show them.
for (const analysis of analyses.filter((each) => binsOf(each).length)) {
  /** @param {string} name @param {number} from @param {string} help */
  const sum = (name, from, help) => {
    const terms = binsOf(analysis).flatMap((bin) => (bin.from >= from ? [bin.index] : []));
    return { ...analysis.metrics[terms[0]], name, help, terms };
  };
  const far = `first uses of a cache line, and those after ${L1_LINES} or more other lines: too far for a common L1 cache`;
  analysis.metrics.push(sum("uses", 0, "uses of a cache line"), sum("far", L1_LINES, far));
}

export const sources = new Map(
  /** @type {SourceFile[]} */ (section("sources")).map((source) => {
    /** @type {Map<number, string>} */
    const lines = new Map();
    let next = 1;
    for (const entry of source.lines) {
      if (typeof entry === "number") next = entry;
      else lines.set(next++, entry);
    }
    return [source.file, { ...source, lines }];
  }),
);

/** Lines, with those that several functions share taken apart. @param {Analysis} analysis */
export function linesByFunction({ lines, sharedLines }) {
  return [...lines.rows.filter((row) => !row[3]), ...sharedLines.rows];
}

/** "app.c:6" @param {number} place */
export function placeText(place) {
  const { fn, file, line } = places[place];
  if (!file) return functions[fn].where || "no source";
  return line ? `${files[file].name}:${line}` : files[file].name;
}

/** The index of the innermost frame that the user wrote. @param {number[]} path */
export function userFrame(path) {
  const index = path.findIndex((place) => !functions[places[place].fn].isLibrary);
  return Math.max(0, index);
}

/** The place of that frame, or 0. @param {number[]} path */
export function siteOf(path = []) {
  return path[userFrame(path)] ?? 0;
}

/** The place at which a row counts, and that of its partner or 0.
 * @param {Analysis} analysis @param {Pair} row */
export function sidesOf(analysis, row) {
  const [later, earlier] = [siteOf(row.path), siteOf(row.earlier)];
  return analysis.chargesEarlier && earlier ? [earlier, later] : [later, earlier];
}

/** @param {number} object */
export function objectText(object) {
  const { kind, name, type, origin } = objects[object];
  if (!object) return "(no object)";
  const what = type || (kind === "stack" ? "temporary" : kind);
  return name || (origin ? `${what} from ${functions[places[origin].fn].name}` : what);
}

/** For objects of one name and origin: the first frame at which each one's path is like no other's. */
const forks = (() => {
  const paths = objects.map(({ origin, allocated }, object) => {
    const path = allocated.slice(Math.max(0, allocated.indexOf(origin)));
    const words = [objectText(object), ...path.map(placeText)];
    return { object, path, words, key: words.join("\n") };
  });
  paths.sort((a, b) => (a.key < b.key ? -1 : 1));
  const found = objects.map(() => 0);
  paths.forEach(({ object, path, words }, i) => {
    const neighbours = [paths[i - 1], paths[i + 1]];
    const shared = neighbours.map((other) =>
      words.findIndex((word, at) => word !== other?.words[at]),
    );
    if (Math.max(...shared) > 1) found[object] = path[Math.max(...shared) - 1];
  });
  return found;
})();

/** "stack, app.c:3, via main.c:9" @param {number} object */
export function objectOrigin(object) {
  const { kind, name, origin } = objects[object];
  const via = forks[object] && `via ${placeText(forks[object])}`;
  return [name && kind, origin && placeText(origin), via].filter(Boolean).join(", ");
}

/** "Table.node" @param {Pair} row */
export function fieldText({ object = 0, field, owner }) {
  if (!field) return object ? "(no field)" : objectText(0);
  return owner ? `${owner}.${field}` : field;
}
