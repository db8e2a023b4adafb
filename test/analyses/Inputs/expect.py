"""Compares a profile with what the comments of its test expect.

    put(1); // @first
    put(2); // @second
    // dead-store: wasted=8 put < main@second | put < main@first
    // dead-store: total bytes=16
    // silent-store: none

A frame is its function without parameters, and its line's label if that has one. The rows of each
analysis that is named must be all its rows, in any order, so every other access is a control.
`// dead-store(CASE): ...` applies only if that case is given. With --objects, a row ends in its
object: `[static table]`, `[heap .next make@new < main]`. With --scopes it ends in its loop, if it
has one: `across main@loop`, or `within main@loop` for one iteration.
"""

import argparse
import collections
import re
import sys

from reports import Source, paths_of, report_of

EXPECTATION = re.compile(r"// ([a-z-]+)(?:\((\w+)\))?: ((?:total |none|\w+=\d).*)")
METRIC = re.compile(r"(\w+)=(\d+) ?")


def expectations(text, cases):
    expected = collections.defaultdict(collections.Counter)
    for analysis, case, row in EXPECTATION.findall(text):
        if not case or case in cases:
            where = METRIC.sub("", row).strip()
            expected[analysis].update({(m, where): int(n) for m, n in METRIC.findall(row)})
    return expected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("profile")
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--metrics", default="wasted,unread,approx", help="those to compare")
    parser.add_argument("--labelled", action="store_true", help="drop frames that have no label")
    parser.add_argument("--objects", action="store_true", help="compare the objects too")
    parser.add_argument("--scopes", action="store_true", help="compare the scopes too")
    parser.add_argument("--within", type=float, default=0, help="the relative error to allow")
    arguments = parser.parse_intermixed_args()

    source = Source(arguments.source)

    def describe(frames):
        return source.path(f for f in frames or [] if source.label(f) or not arguments.labelled)

    def describe_object(found):
        if not arguments.objects or not found:
            return ""
        name = (found.get("name") or "") + ("." + found["field"] if found.get("field") else "")
        words = [found["kind"], name, describe(found.get("allocated"))]
        return f" [{' '.join(filter(None, words))}]"

    def describe_scope(row):
        if not arguments.scopes or not row.get("scope"):
            return ""
        return f" {'within' if row['same_iteration'] else 'across'} {describe([row['scope']])}"

    report = report_of(arguments.profile)
    expected = expectations(source.text, arguments.cases)
    assert expected, "the test expects nothing"
    problems = [f"losses: {report['losses']}"] if report["losses"] else []
    for name, wanted in expected.items():
        analysis, found = report["analyses"][name], collections.Counter()
        for metric, total in analysis["totals"].items():
            if (metric, "total") in wanted:
                found[metric, "total"] = total
        for row in analysis["rows"]:
            paths = [describe(path) for path in paths_of(row)]
            where = " | ".join(paths) + describe_object(row.get("object")) + describe_scope(row)
            for metric in arguments.metrics.split(",") if all(paths) else []:
                found[metric, where] += row["metrics"].get(metric, 0)
        for key in sorted({*found, *wanted}):
            if abs(found[key] - wanted[key]) > arguments.within * wanted[key]:
                problems.append(f"{name}: {key[0]}={found[key]} {key[1]} (expected {wanted[key]})")
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
