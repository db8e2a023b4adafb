"""Runs the programs of generate.py under `race` and ThreadSanitizer, and counts their answers.

`race` must report something in each case that has a race, and no pair that is not one.
ThreadSanitizer checks the answers in turn: it must find nothing in a case of threads that has no
race, unless that has fences, which it does not follow.
"""

import argparse
import collections
import os
import pathlib
import subprocess
import sys

import generate
from cases import rows_of, tsan_verdict
from reports import Source


def answer(case, has_reported):
    if has_reported is None:
        return "cannot run"
    return [["clean", "false"], ["missed", "found"]][bool(case.races)][has_reported]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=["Threads", "Tasks"])
    parser.add_argument("ours", help="the compiler with CtxSan's driver")
    parser.add_argument("stock", help="the one for ThreadSanitizer")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--cases", type=int, default=20, help="for each seed; at most 64")
    arguments = parser.parse_args()
    family = getattr(generate, arguments.family)
    ours = argparse.Namespace(program="./ours", analysis="race", options="")
    tsan_options = ""
    if family is generate.Tasks:  # Archer tells ThreadSanitizer of OpenMP's order.
        command = [arguments.stock, "-print-file-name=libarcher.so"]
        os.environ["OMP_TOOL_LIBRARIES"] = subprocess.check_output(command, text=True).strip()
        tsan_options = "ignore_noninstrumented_modules=1"
    counts, problems = collections.Counter(), []
    for seed in range(1, arguments.seeds + 1):
        text, cases = generate.program(family, seed, arguments.cases)
        path = pathlib.Path(f"seed{seed}.c")
        path.write_text(text, encoding="utf-8")
        flags = [path, "-O1", "-gline-tables-only", "-I", os.path.dirname(__file__), *family.FLAGS]
        subprocess.run([arguments.ours, "-fsanitize=ctx", *flags, "-o", "ours"], check=True)
        subprocess.run([arguments.stock, "-fsanitize=thread", *flags, "-o", "tsan"], check=True)
        source = Source(str(path))
        for case in cases:
            pairs = {frozenset(path.split(" < ")[0].lstrip("@") for path in where.split(" | "))
                     for _, where in rows_of(ours, case.name, source)}
            theirs = answer(case, tsan_verdict("./tsan", case.name, tsan_options))
            counts["race", answer(case, bool(pairs))] += 1
            counts["TSan", theirs + " with fences" * (theirs == "false" and case.has_fences)] += 1
            if pairs - case.races or case.races and not pairs:
                problems.append(f"{path}, {case.name}: race found {pairs}, not {case.races}")
            if theirs == "false" and family is generate.Threads and not case.has_fences:
                problems.append(f"{path}, {case.name}: TSan finds a race")
    for (tool, kind), count in sorted(counts.items()):
        print(tool, kind, count)
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
