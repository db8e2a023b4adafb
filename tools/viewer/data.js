// The profile, from the sections of JSON in the page.

/** Null if the page has no such section. @param {string} name */
export function section(name) {
  return JSON.parse(document.getElementById(`data-${name}`)?.textContent ?? "null");
}

/** @type {Run} */
export const run = section("run");
/** @type {Analysis[]} */
export const analyses = section("analyses");
/** @type {Table<Finding> & {minor: number, hot: {place: number, share: number}[]}} */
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

export const objects = names.objects.map(([kind, name, allocated]) => ({ kind, name, allocated }));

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

/** The place that names each object. Blocks that come from one wrapper of malloc go by the first
 * frame at which their paths differ. */
const origins = (() => {
  const paths = objects.map(({ name, allocated }) =>
    name ? [] : allocated.slice(userFrame(allocated)),
  );
  /** @type {Map<number, {first: number[], shared: number}>} */
  const sites = new Map();
  for (const path of paths) {
    const site = sites.get(path[0]) ?? { first: path, shared: Infinity };
    const differing = path.findIndex((place, i) => place !== site.first[i]);
    if (differing >= 0) site.shared = Math.min(site.shared, differing);
    sites.set(path[0], site);
  }
  return paths.map((path, i) => {
    const outer = path.slice(sites.get(path[0])?.shared);
    return siteOf(outer) || siteOf(objects[i].allocated);
  });
})();

/** "stack, app.c:3" @param {number} object */
export function objectOrigin(object) {
  const { kind, name } = objects[object];
  return [name && kind, origins[object] && placeText(origins[object])].filter(Boolean).join(", ");
}

/** @param {number} object @param {string} [field] */
export function objectText(object, field) {
  const { kind, name } = objects[object];
  const site = origins[object];
  const whole = name || (site ? `${kind} from ${functions[places[site].fn].name}` : kind);
  return field ? `${whole}, field ${field}` : whole;
}
