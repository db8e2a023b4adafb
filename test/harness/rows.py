"""Prints one analysis of a profile in a form for FileCheck. Other options go to `ctxsan report`.

    total bytes=24 wasted=8 unread=0
    losses: none
    wasted=8 put:6 < main:11 | put:6 < main:10
    end

A row has its non-zero metrics, its path, and after the bar the earlier access's path.
"""

import argparse
import json
import subprocess
import sys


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


def passes_through(row, function):
    names = (frame.get("function") or "" for frame in row.get("path") or [])
    return any(name == function or name.startswith(function + "(") for name in names)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("profile")
    parser.add_argument("analysis")
    parser.add_argument("--in", dest="function", help="keep the rows whose path has this function")
    arguments, others = parser.parse_known_args()

    command = ["ctxsan", "report", "--format=json", "--all", *others, arguments.profile]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    report = json.loads(done.stdout)
    if arguments.analysis not in report["analyses"]:
        sys.exit(f"{arguments.profile} has {list(report['analyses'])}, not {arguments.analysis}")
    analysis = report["analyses"][arguments.analysis]

    print("total", *pairs(analysis["totals"]))
    print("losses:", *(pairs(report.get("losses") or {}) or ["none"]))
    for row in analysis["rows"]:
        if not arguments.function or passes_through(row, arguments.function):
            print(describe(row))
    print("end")


if __name__ == "__main__":
    main()
