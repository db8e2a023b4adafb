"""Runs the random call graphs of some seeds with recursion folded and kept, and compares them."""

import argparse
import collections
import os
import random
import subprocess
import sys

from reports import paths_of, report_of

FUNCTIONS, WALKS, DEPTH = 4, 6, 24

# A function wastes a store, draws a number and makes one of its calls. The walk forks now and then.
PRELUDE = r"""
#include <pthread.h>
#include <stdlib.h>
#define UNSEEN __attribute__((disable_sanitizer_instrumentation, noinline)) static
#define INLINED __attribute__((always_inline)) static inline
#define FENCED(call) call; __asm__ volatile("")
typedef int function(int depth);
static volatile long cell;
static unsigned long state;
UNSEEN unsigned draw(unsigned limit) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % limit;
}
__attribute__((noinline)) static void put(void) { cell = 1; }
struct job { function *callee; int depth; };
static void *start(void *job) {
  FENCED(((struct job *)job)->callee(((struct job *)job)->depth));
  return NULL;
}
INLINED void in_thread(function *callee, int depth) {
  pthread_t thread;
  pthread_create(&thread, NULL, start, &(struct job){callee, depth});
  pthread_join(thread, NULL);
}
static int compare(const void *a, const void *b, void *job) { FENCED(start(job)); return 0; }
INLINED void in_qsort(function *callee, int depth) {
  FENCED(qsort_r((char[2]){0}, 2, 1, compare, &(struct job){callee, depth}));
}
INLINED void in_first(function *callee, int depth) { FENCED(callee(depth)); }
INLINED void in_second(function *callee, int depth) { FENCED(callee(depth)); }
INLINED void in_both(function *callee, int depth) { in_first(callee, depth); }
"""

CALLS = [
    "FENCED(f{}(depth - 1));",
    "FENCED(f{}(depth - 1));",
    "FENCED(functions[draw(2) ? {} : 0](depth - 1));",
    "__attribute__((musttail)) return f{}(depth - 1);",
    *(f"in_{way}(f{{}}, depth - 1);" for way in ("first", "second", "both", "qsort", "thread")),
]


def program(rng):
    names = ", ".join(f"f{i}" for i in range(FUNCTIONS))
    lines = [PRELUDE, f"static function {names};"]
    lines.append(f"static function *volatile functions[] = {{{names}}};")
    for i in range(FUNCTIONS):
        callees, count = rng.sample(range(FUNCTIONS), 2), rng.randint(2, 4)
        lines.append(f"__attribute__((noinline)) static int f{i}(int depth) {{ put();")
        lines.append(f"if (depth > 0) do switch (draw({count})) {{")
        for case in range(count):
            lines.append(f"case {case}: {rng.choice(CALLS).format(rng.choice(callees))} break;")
        lines.append("} while (!draw(16)); put(); return 0; }")
    lines.append(f"int main(void) {{ for (int i = 0; i < {WALKS}; i++) f0({DEPTH}); }}\n")
    return "\n".join(lines)


def rows_of(recursion):
    options = f"output=run.prof:top=0:analyses=dead-store,calls:recursion={recursion}"
    subprocess.run(["./program"], env={**os.environ, "CTXSAN_OPTIONS": options}, check=True)
    report = report_of("run.prof")
    assert not report["losses"], report["losses"]
    return [(name, row) for name, table in report["analyses"].items() for row in table["rows"]]


def site(frame):
    return frame["function"], frame.get("line"), frame.get("column")


def outline(path):
    """What folding must keep: the site, the call of its function, and each caller of each function,
    in the order in which they first came."""
    names = [frame["function"] for frame in reversed(path)]
    return tuple(map(site, path[:2])), tuple(dict.fromkeys(zip(names, names[1:])))


def summary(rows):
    """The counts of each outline, and the sets of calls that its paths have."""
    counts, calls = collections.Counter(), collections.defaultdict(set)
    for analysis, row in rows:
        outlines = tuple(map(outline, paths_of(row)))
        counts.update({(analysis, name, outlines): n for name, n in row["metrics"].items()})
        for key, path in zip(outlines, paths_of(row)):
            calls[key].add(frozenset(zip(map(site, path), (None, *(f["function"] for f in path)))))
    return +counts, calls


def check(compiler, seed):
    with open("program.c", "w", encoding="utf-8") as file:
        file.write(program(random.Random(seed)))
    flags = ["-fsanitize=ctx", "-D_GNU_SOURCE", "-O2" if seed % 3 else "-O0"]
    subprocess.run([compiler, *flags, "program.c", "-o", "program"], check=True)
    folded, kept = rows_of("fold"), rows_of("keep")
    (counts, calls), (true_counts, true_calls) = summary(folded), summary(kept)
    print(f"seed {seed}: {len(folded)} rows folded, {len(kept)} kept")
    if len(folded) >= len(kept):
        yield "nothing was folded"
    for key in counts.keys() | true_counts.keys():
        if counts[key] != true_counts[key]:
            yield f"{counts[key]} folded, but {true_counts[key]} kept: {key}"
    for key, paths in true_calls.items():
        if not all(any(folded <= path for folded in calls[key]) for path in paths):
            yield f"a folded path has a call that its true one lacks: {key}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler")
    parser.add_argument("seeds", metavar="FIRST-LAST")
    arguments = parser.parse_args()
    first, _, last = arguments.seeds.partition("-")
    for seed in range(int(first), int(last or first) + 1):
        for problem in check(arguments.compiler, seed):
            sys.exit(f"seed {seed}, in {os.getcwd()}: {problem}")


if __name__ == "__main__":
    main()
