// The sections that tools/ctxsan/export/html*.c write, and the types that the modules share.
// Files, functions, places and objects are numbers from 1, and 0 is none. A flag is 0 or 1.

/** A number for each metric, less the final zeros. A ratio's is 0: it follows from two others. */
type Values = number[];

/** The weightiest of `count` rows. No row left out has more than `largestPruned` of any total. */
interface Table<Row> {
  count: number;
  rows: Row[];
  largestPruned?: number;
}

interface Run {
  version: string;
  command: string[];
  processes: number;
  threads: number;
  thread?: number;
  contexts: number;
  isFiltered: number;
  hasSource: number;
  properties: [name: string, value: string][];
  losses: [name: string, count: number, advice: string][];
  notes: string[];
  unusedSuppressions: [path: string, line: number, rule: string][];
  blindSpots: Table<[name: string, calls: number]>;
}

interface Names {
  files: string[];
  functions: [
    name: string,
    full: string,
    file: number,
    line: number,
    module: string,
    library: number,
  ][];
  /** The note says whether a loop was vectorised, or which libc function made an access. */
  places: [fn: number, file: number, line: number, column: number, note: string][];
  /** The origin is the innermost place of `allocated` that is in no wrapper of an allocator. */
  objects: [kind: string, name: string, type: string, origin: number, allocated: number[]][];
}

/** In `lines`, a number says which line comes next. */
interface SourceFile {
  file: number;
  error: string;
  isChanged: number;
  lineCount: number;
  lines: (number | string)[];
}

/** Paths are places, innermost first. */
interface Pair {
  path?: number[];
  earlier?: number[];
  object?: number;
  field?: string;
  /** The variable or the struct that has the field. */
  owner?: string;
  scope?: number;
  sameIteration?: number;
  /** Indexes the analysis's `words`. */
  kind?: number;
  advice?: string;
}

interface Row extends Pair {
  values: Values;
}

interface Finding extends Pair {
  /** As in the text report. */
  number: number;
  analysis: number;
  /** The share of the run that a fix would save. */
  gain: number;
  isBug: number;
  /** The findings that the same fix would remove. */
  evidence: { place: number; analysis: number; kind: number; waste: number }[];
  kind: number;
  waste: number;
  siteCount: number;
  sites: {
    place: number;
    kind: number;
    base: number;
    waste: number;
    pathWaste: number;
    paths: number;
  }[];
  /** The value that most of the waste has, in words. */
  value?: string;
  loop?: number;
  loopShare?: number;
  ownsLoop?: number;
}

interface Metric {
  name: string;
  unit: string;
  help: string;
  combine: "sum" | "maximum" | "ratio" | "union";
  isBase: number;
  numerator: number;
  denominator: number;
  /** Of a metric that the page adds: those that it sums. */
  terms?: number[];
}

type Group = [id: number, inclusive: Values, self: Values, isShared?: number];

interface Analysis {
  name: string;
  help: string;
  metrics: Metric[];
  totals: Values;
  /** Across the processes of a merged profile. */
  spread?: { metric: number; minimum: number; maximum: number; mean: number };
  rank: number;
  isTime: number;
  hasFindings: number;
  blamesEarlier: number;
  chargesEarlier: number;
  suppressedRows: number;
  cutAtDepth: number;
  verb: string;
  words: { metric: number; adjective: string; singular: string; earlier: string; later: string }[];
  functions: Table<Group>;
  /** By place. */
  lines: Table<Group>;
  /** For each line that `isShared`, such as a template's, the part of each function. */
  sharedLines: Table<Group>;
  calls: Table<[callee: number, inclusive: Values, self: Values, caller: number]>;
  /** A parent is a position in this table, from 1. */
  tree: Table<[fn: number, inclusive: Values, self: Values, parent: number]>;
  /** With whole paths. */
  paths: Table<Row>;
  /** By two lines. */
  pairs: Table<Row>;
  /** By line and object. */
  accesses: Table<Row>;
  objects: Table<Row>;
  /** By object and field. */
  fields: Table<Row>;
  /** By field, and by its owner, across objects. The row's object is one of them. */
  members: Table<Row>;
}

/** A frame of either run, and its place in the later one or 0. */
interface DiffFrame {
  name: string;
  /** Where the earlier run had it, if it is that run's. */
  was: string;
  place: number;
}

interface DiffRow extends DiffFrame {
  before: Values;
  after: Values;
}

interface Diff {
  before: string;
  /** One program ran on two inputs. */
  isOfInputs: number;
  notes: string[];
  loops: Table<DiffFrame & { isVectorized: number; share: number }>;
  changes: Table<
    DiffFrame & {
      analysis: string;
      kind: number;
      status: string;
      only: string;
      before: number;
      after: number;
    }
  >;
  analyses: {
    name: string;
    before: Values;
    after: Values;
    function: Table<DiffRow>;
    line: Table<DiffRow>;
  }[];
}

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;
type Changes = Record<string, string | number | undefined>;

/** One metric of one analysis. */
interface Measure {
  analysis: Analysis;
  metric: Metric;
  of(values: Values): number;
  text(values: Values): string;
  /** How much room to give it: its value, or a ratio's denominator. */
  size(values: Values): number;
  /** Of the total; or the ratio itself. */
  share(values: Values): number;
  /** A ratio, or a share of the base metric, if there is one. */
  heat?: { title: string; of(values: Values): number };
}

interface View {
  /** Its name in links. */
  id: string;
  title: string;
  /** Whether the profile has anything for it. */
  isAvailable: boolean;
  /** The analyses to choose among, if it shows one metric at a time. */
  analyses?: Analysis[];
  /** What the search box finds, if it has one. */
  search?: string;
  /** Called again whenever the selection changes. Everything that it shows follows from that. */
  render(measure: Measure): Child;
}

interface Column<Row> {
  title: string;
  /** What the title means. It is shown with the table. */
  help?: string;
  cell(row: Row): Child;
  /** Makes it a column of numbers, which can be sorted. */
  value?(row: Row): number;
}

interface TreeNode {
  /** Tells it from its siblings. */
  key: number;
  name: string;
  /** A function's file. */
  where?: string;
  /** A function's signature. */
  full?: string;
  file: number;
  /** The subject that it stands for. The root has none. */
  selection?: Changes;
  values: Values;
  self: Values;
  /** Its unions were added up, so they may count an address twice. */
  isSummed?: boolean;
  parent?: TreeNode;
  children(): TreeNode[];
}

interface Chunk {
  accesses: number;
  thread: number;
  /** Shares of its accesses, and of its branches. */
  misses: number;
  mispredictions: number;
  /** Accesses for each distinct address. */
  reuse: number;
  /** Equal for chunks that one loop dominates. */
  region: number;
  path: number[];
}

interface Cause {
  cause: string;
  gain: number;
  change: string;
  evidence: string;
  path: number[];
}

interface Timeline {
  branches: number;
  chunks: Chunk[];
  causes: Cause[];
}
