"""Prints what a profile and its trace hold, a line for each fact, whatever is advised about it."""

import json
import subprocess
import sys

from reports import report_of


def brief(value):
    if isinstance(value, list):
        return " < ".join(map(brief, value))
    if not isinstance(value, dict):
        return str(value)
    if "function" in value:
        place = value["file"] or value["module"]
        return f"{value['function']} {place}:{value['line']}:{value['column']}"
    return " ".join(f"{key}={brief(item)}" for key, item in value.items() if item and key != "text")


def members(value, keys):
    return "; ".join(f"{key}: {brief(value[key])}" for key in keys.split() if key in value)


profile = sys.argv[1]
report = report_of(profile)
print(members(report, "command processes threads sample properties losses"))
for name, analysis in report["analyses"].items():
    print(name, members(analysis, "totals row_count"))
    keys = "metrics path callee earlier object scope same_iteration dominant"
    for line in sorted(members(row, keys) for row in analysis["rows"]):
        print(" ", line)

trace = json.loads(subprocess.check_output(["ctxsan", "dice", "chunks", "--format=json", profile]))
print(members(trace, "cache accesses branches"))
for chunk in trace["chunks"]:
    print(" ", members(chunk, "accesses thread miss_ratio reuse_potential branches path"))
