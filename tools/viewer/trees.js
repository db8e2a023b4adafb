// The hierarchies that the flame graph and the treemap draw. Children are made when first asked for.
import { files, functions, places, placeText } from "./data.js";
import { selecting } from "./link.js";
import { combine } from "./measure.js";

/** @template Item @param {Iterable<Item>} items @param {(item: Item) => number} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<number, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {Omit<TreeNode, "children">} fields @param {(node: TreeNode) => TreeNode[]} expand */
function node(fields, expand) {
  /** @type {TreeNode[] | undefined} */
  let children;
  /** @type {TreeNode} */
  const made = {
    ...fields,
    children() {
      children ??= expand(made);
      return children;
    },
  };
  return made;
}

/** @param {Analysis} analysis @param {(node: TreeNode) => TreeNode[]} expand */
function root(analysis, expand) {
  return node({ key: 0, name: "all", file: 0, values: analysis.totals, self: [] }, expand);
}

/** @param {TreeNode} parent @param {number} fn */
function functionFields(parent, fn) {
  const { name, where, full, file } = functions[fn];
  return { parent, key: fn, name, where, full, file, selection: { function: fn } };
}

/** @param {Analysis} analysis @param {Values[]} parts */
function summed(analysis, parts) {
  /** @type {Values} */
  const values = [];
  for (const part of parts) combine(analysis, values, part);
  return { values, self: [], isSummed: parts.length > 1 };
}

/** A search draws again for each letter, so trees are kept.
 * @param {(analysis: Analysis) => TreeNode} build @returns {(analysis: Analysis) => TreeNode} */
function kept(build) {
  const trees = new Map();
  return (analysis) => {
    if (!trees.has(analysis)) trees.set(analysis, build(analysis));
    return trees.get(analysis);
  };
}

/** From main down. */
export const calleeTree = kept((analysis) => {
  const { rows } = analysis.tree;
  const below = groupBy(rows.keys(), (i) => rows[i][3]);
  /** @param {number} position @returns {(parent: TreeNode) => TreeNode[]} */
  const expand = (position) => (parent) =>
    (below.get(position) ?? []).map((i) => {
      const [fn, values, self] = rows[i];
      return node({ ...functionFields(parent, fn), values, self }, expand(i + 1));
    });
  return root(analysis, expand(0));
});

/** From each function's own cost up through its callers. */
export const callerTree = kept((analysis) => {
  const { rows } = analysis.tree;
  /** @param {{at: number, own: Values}[]} walks @returns {(parent: TreeNode) => TreeNode[]} */
  const expand = (walks) => (parent) =>
    [...groupBy(walks, (walk) => rows[walk.at][0])].map(([fn, group]) => {
      const callers = group.map(({ at, own }) => ({ at: rows[at][3] - 1, own }));
      const owns = group.map((walk) => walk.own);
      const fields = { ...functionFields(parent, fn), ...summed(analysis, owns) };
      return node(fields, expand(callers.filter((walk) => walk.at >= 0)));
    });
  const starts = rows.map((row, at) => ({ at, own: row[2] })).filter((walk) => walk.own.length);
  return root(analysis, expand(starts));
});

/** Files, the functions that have lines in them, and those lines. The instances of a template are
 * one function here, as they are in the source. */
export const sourceTree = kept((analysis) => {
  /** @type {Map<string, number>} */
  const definitions = new Map();
  /** @param {Group} row */
  const definitionOf = ([place]) => {
    const { fn } = places[place];
    const { file, line, name } = functions[fn];
    const key = line ? `${file} ${line} ${name.replace(/<.*>/, "")}` : `${fn}`;
    if (!definitions.has(key)) definitions.set(key, fn);
    return definitions.get(key) ?? fn;
  };
  /** @param {Group[]} rows */
  const total = (rows) =>
    summed(
      analysis,
      rows.map((row) => row[2]),
    );
  /** @param {Group[]} rows @returns {(parent: TreeNode) => TreeNode[]} */
  const linesOf = (rows) => (parent) =>
    rows.map(([key, , values]) => {
      const { file, line } = places[key];
      const name = line ? `line ${line}` : placeText(key);
      const fields = { parent, key, name, file, selection: selecting(key) };
      return node({ ...fields, values, self: [] }, () => []);
    });
  /** @param {Group[]} rows @returns {(parent: TreeNode) => TreeNode[]} */
  const functionsOf = (rows) => (parent) =>
    [...groupBy(rows, definitionOf)].map(([fn, own]) =>
      node({ ...functionFields(parent, fn), file: parent.file, ...total(own) }, linesOf(own)),
    );
  return root(analysis, (parent) =>
    [...groupBy(analysis.lines.rows, ([place]) => places[place].file)].map(([file, own]) => {
      const name = files[file].name || "no source";
      const selection = file ? { file } : undefined;
      return node({ parent, key: file, name, file, selection, ...total(own) }, functionsOf(own));
    }),
  );
});

/** From the root to the node. @param {TreeNode} at */
export function ancestry(at) {
  const nodes = [at];
  while (nodes[0].parent) nodes.unshift(nodes[0].parent);
  return nodes;
}

/** A node's name in links, which is the same for every analysis. @param {TreeNode} at */
export function addressOf(at) {
  const keys = ancestry(at).map((each) => each.key);
  return keys.slice(1).join(".");
}

/** The deepest node on the way to an address. @param {TreeNode} from @param {string} address */
export function nodeAt(from, address) {
  let at = from;
  for (const key of address.split(".")) {
    const next = at.children().find((child) => `${child.key}` === key);
    if (!next) break;
    at = next;
  }
  return at;
}

/** A node's children, largest first, with their shares of its room. Maxima and unions can add up
 * to more than their parent's, and then shrink to fit.
 * @param {TreeNode} parent @param {Measure} measure */
export function divide(parent, measure) {
  const parts = parent.children().map((child) => ({ child, size: measure.size(child.values) }));
  const sum = parts.reduce((total, part) => total + part.size, measure.size(parent.self));
  const whole = Math.max(sum, measure.size(parent.values));
  return parts
    .filter((part) => part.size)
    .sort((a, b) => b.size - a.size)
    .map(({ child, size }) => ({ child, share: size / whole }));
}
