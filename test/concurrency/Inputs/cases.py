"""Runs each case of a test program, and compares its rows with what the comments expect.

    CASE(lost_update) { ... }
    // race(lost_update): races=1 @second | @first

A path is the labels (`// @first`) of its lines, innermost first. A case with no such comment must
have no race, or nothing wasted. A metric given as `races=+` may have any count, and then the two
paths may come in either order. With --tsan, that build must report a race in the same cases,
unless a comment `// tsan(NAME): ...` says why not.
"""

import argparse
import collections
import glob
import os
import re
import subprocess
import sys

from reports import Source, paths_of, report_of

METRIC = re.compile(r"(\w+)=(\d+|\+) ?")


def profiles_of(case):
    """The process's own, and the numbered ones of its children."""
    return glob.glob(f"{case}.*prof")


def rows_of(arguments, case, source):
    for stale in profiles_of(case):
        os.remove(stale)
    options = f"analyses={arguments.analysis}:top=0:output={case}.prof:{arguments.options}"
    subprocess.run([arguments.program, case], env={**os.environ, "CTXSAN_OPTIONS": options},
                   check=True)
    report = report_of(*profiles_of(case))
    found = collections.Counter({(name, "loss"): n for name, n in report["losses"].items()})
    analysis = report["analyses"][arguments.analysis]
    found["operations", "in all"] = analysis["totals"].get("operations", 0)
    for row in analysis["rows"]:
        labels = (filter(None, map(source.label, path)) for path in paths_of(row))
        where = " | ".join(map(" < ".join, labels))
        for metric in ("races", "wasted"):
            found[metric, where] += row["metrics"].get(metric, 0)
    return +found


def differences(found, expected):
    for row in expected:
        where = METRIC.sub("", row).strip()
        mirrored = " | ".join(reversed(where.split(" | ")))
        for metric, wanted in METRIC.findall(row):
            count = found.pop((metric, where), 0)
            if wanted == "+":
                count += found.pop((metric, mirrored), 0)
            if not (count if wanted == "+" else count == int(wanted)):
                yield f"{metric}={count} {where} (expected {wanted})"
    yield from (f"{metric}={n} {where} (unexpected)" for (metric, where), n in found.items())


def tsan_verdict(program, case, more_options=""):
    """None if ThreadSanitizer cannot run here, as under some kernels' address layouts."""
    options = "symbolize=0:atexit_sleep_ms=0:" + more_options
    environment = {**os.environ, "TSAN_OPTIONS": options}
    done = subprocess.run([program, case], env=environment, capture_output=True, text=True)
    if re.search("ThreadSanitizer: (data race|heap-use-after-free)", done.stderr):
        return True
    return False if done.returncode == 0 or "WARNING: ThreadSanitizer" in done.stderr else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("program")
    parser.add_argument("--analysis", default="race")
    parser.add_argument("--options", default="")
    parser.add_argument("--tsan", metavar="PROGRAM")
    parser.add_argument("--only", metavar="PATTERN", default="")
    arguments = parser.parse_args()

    source = Source(arguments.source)
    text = source.text
    cases = [c for c in re.findall(r"^CASE\((\w+)\)", text, re.M) if re.search(arguments.only, c)]
    assert cases, "the test has no case"
    problems = []
    for case in cases:
        expected = re.findall(rf"// {arguments.analysis}\({case}\): (.*)", text)
        found = rows_of(arguments, case, source)
        problems += (f"{case}: {problem}" for problem in differences(found, expected))
        if arguments.tsan and f"// tsan({case}):" not in text:
            verdict = tsan_verdict(arguments.tsan, case)
            print(f"{case}: TSan's verdict is {verdict}")
            if verdict not in (None, bool(expected)):
                problems.append(f"{case}: TSan disagrees")
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
