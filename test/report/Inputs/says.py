"""Checks the advice of a JSON report against comments in the source: says.py SOURCE < REPORT.

A comment is about the next line of code, which must have rows in the analysis that it names.
`SAYS analysis: PATTERN` needs a row whose advice matches; `NEVER analysis: PATTERN` allows none.
In a pattern, @NAME stands for the place of the line that ends with the comment `@NAME`.
"""

import json
import os
import re
import sys

source = sys.argv[1]
with open(source, encoding="utf-8") as file:
    lines = file.read().splitlines()
places = {
    found[1]: f"{os.path.basename(source)}:{number}\\b"
    for number, line in enumerate(lines, 1)
    if (found := re.search(r"// (@\w+)$", line))
}
analyses = json.load(sys.stdin)["analyses"]


def advice_at(analysis, number):
    for row in analyses[analysis]["rows"]:
        path = row["earlier" if analysis == "dead-store" else "path"]
        if next((f["line"] for f in path if f.get("file") == source), None) == number:
            yield row.get("advice") or ""


checked, faults, pending = 0, [], []
for number, line in enumerate(lines, 1):
    if found := re.match(r"\s*// (SAYS|NEVER) ([\w-]+): (.*)", line):
        pending.append(found.groups())
        continue
    for verb, analysis, pattern in pending:
        advice = list(advice_at(analysis, number))
        pattern = re.sub(r"@\w+", lambda name: places[name[0]], pattern)
        checked += 1
        if not advice or any(re.search(pattern, text) for text in advice) != (verb == "SAYS"):
            faults.append(f"{number}: {verb} {analysis}: {pattern}\n  but has {advice}")
    pending = []
sys.exit("\n".join(faults) if faults else None if checked else "Nothing was checked.")
