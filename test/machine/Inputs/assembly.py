"""Counts what a plain x86-64 build runs, from its assembly and the compiler's comments on that.

count < IN.s > OUT.s                puts counters before each instruction; counts.c prints them
compare PROFILE METRIC... < COUNTS  prints each function's counts, and fails if the profile's differ
"""

import collections
import re
import sys

from reports import report_of

# It changes neither the flags nor what lies below the stack pointer.
INCREMENT = """movq %r11, .Lsaved(%rip)
movq {0}(%rip), %r11
leaq 1(%r11), %r11
movq %r11, {0}(%rip)
movq .Lsaved(%rip), %r11"""


def metrics_of(line, in_prologue):
    code, _, comment = line.partition("#")
    name = code.split()[0]
    updates_slot = "Spill" in comment and not re.match(r"v?mov|set|v?p?extr", name)
    aligns_stack = in_prologue and "%rax" in code
    found = {
        "fetches": True,
        "spills": "Spill" in comment,
        "reloads": "Reload" in comment or updates_slot,
        "pushes": name.startswith("push") and not aligns_stack,
    }
    return [metric for metric, holds in found.items() if holds]


def count():
    lines = sys.stdin.read().splitlines()
    function, labels = None, {}
    for line, following in zip(lines, lines[1:] + [""]):
        if start := re.match(r"([\w.]+):\s+# @", line):
            function = start[1]
        elif line.startswith(".Lfunc_end"):
            function = None
        elif function and re.match(r"\t[a-z]", line):
            for metric in metrics_of(line, re.match(r"\t.cfi_(def_cfa_)?offset", following)):
                label = labels.setdefault(f"{function} {metric}", f".Lcount{len(labels)}")
                print(INCREMENT.format(label))
        print(line)
    print(".data\n.Lsaved: .quad 0")
    for name, label in labels.items():
        print(f'.section counts,"aw"\n.p2align 3\n{label}: .quad 0, {label}name')
        print(f'.section .rodata\n{label}name: .asciz "{name}"')


def compare(profile, *metrics):
    expected = collections.defaultdict(collections.Counter)
    for function, metric, number in map(str.split, sys.stdin):
        expected[function][metric] += int(number)
    found = collections.defaultdict(collections.Counter)
    for analysis in report_of(profile)["analyses"].values():
        for row in analysis["rows"]:
            names = (frame["function"] for frame in row["path"])  # Some were inlined.
            found[next((name for name in names if name in expected), "")].update(row["metrics"])
    is_wrong = False
    for function in sorted(expected):
        theirs, ours = ({m: side[function][m] for m in metrics} for side in (expected, found))
        print(f"{function}:", *(f"{metric}={number}" for metric, number in ours.items()))
        if ours != theirs:
            print(f"{function} has {ours}, but ran {theirs}", file=sys.stderr)
            is_wrong = True
    sys.exit(is_wrong)


{"count": count, "compare": compare}[sys.argv[1]](*sys.argv[2:])
