"""Prints the dominant value of each function that has waste: PROFILE... ANALYSIS."""

import sys

from reports import report_of

*profiles, name = sys.argv[1:]
lines = set()
for row in report_of(*profiles)["analyses"][name]["rows"]:
    function, dominant = row["path"][0]["function"], row.get("dominant")
    if row["metrics"].get("wasted") and function != "main":
        text = "none"
        if dominant:
            plain = f"{dominant['value']} {dominant['share']:.2f}"
            text = dominant["text"] if dominant["operand"] else plain
        lines.add(f"{function}: {text}")
print(*sorted(lines), sep="\n")
