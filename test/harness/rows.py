"""Prints one analysis of a profile in a form for FileCheck. Other options go to `ctxsan report`.

    total bytes=24 wasted=8 unread=0
    losses: none
    wasted=8 put:6 < main:11 | put:6 < main:10
    end

A row has its non-zero metrics, its path, and after the bar the earlier access's path.

With --labels SOURCE a frame has no line number. It is `main@first` if its line in that file has the
comment `// @first`, and otherwise just `main`. Rows that then read the same are summed.
"""

import argparse
import collections
import sys

from reports import Source, paths_of, report_of


def pairs(metrics):
    return [f"{name}={value}" for name, value in metrics.items()]


def path(frames):
    return " < ".join(f"{frame.get('function')}:{frame.get('line') or 0}" for frame in frames)


def describe(row):
    words = pairs({name: value for name, value in row["metrics"].items() if value})
    words.append(path(row.get("path") or []))
    if row.get("earlier"):
        words += ["|", path(row["earlier"])]
    return " ".join(words)


def labelled(rows, source):
    sums = collections.defaultdict(collections.Counter)
    for row in rows:
        sums[" | ".join(map(source.path, paths_of(row)))].update(row["metrics"])
    ranked = sorted(sums.items(), key=lambda item: (-sum(item[1].values()), item[0]))
    return [" ".join([*pairs(+metrics), paths]) for paths, metrics in ranked]


def passes_through(row, function):
    names = (frame.get("function") or "" for frame in row.get("path") or [])
    return any(name == function or name.startswith(function + "(") for name in names)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("profile")
    parser.add_argument("analysis")
    parser.add_argument("--in", dest="function", help="keep the rows whose path has this function")
    parser.add_argument("--labels", type=Source, metavar="SOURCE", help="name lines by its labels")
    arguments, others = parser.parse_known_args()

    report = report_of(*others, arguments.profile)
    if arguments.analysis not in report["analyses"]:
        sys.exit(f"{arguments.profile} has {list(report['analyses'])}, not {arguments.analysis}")
    analysis = report["analyses"][arguments.analysis]

    print("total", *pairs(analysis["totals"]))
    print("losses:", *(pairs(report.get("losses") or {}) or ["none"]))
    function = arguments.function
    rows = [row for row in analysis["rows"] if not function or passes_through(row, function)]
    for line in labelled(rows, arguments.labels) if arguments.labels else map(describe, rows):
        print(line)
    print("end")


if __name__ == "__main__":
    main()
