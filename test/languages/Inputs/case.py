"""case.py SOURCE ANALYSIS[.METRIC] BEFORE AFTER [LEFT]: the first finding is on the line marked
"The cause.", and `ctxsan diff` shows that what was wasted there is gone, but for a share LEFT."""

import sys

from reports import json_of, report_of

source, analysis, before, after, *rest = sys.argv[1:]
analysis, _, metric = analysis.partition(".")
metric = metric or "wasted"
left = float(rest[0]) if rest else 0
with open(source, encoding="utf-8") as lines:
    [cause] = [number for number, line in enumerate(lines, 1) if "The cause." in line]


def is_cause(row):
    frames = row["earlier"] if analysis == "dead-store" else row["path"]
    return [frame["line"] for frame in frames if frame.get("file") == source][:1] == [cause]


def wasted(report):
    rows = filter(is_cause, report["analyses"][analysis]["rows"])
    return sum(row["metrics"].get(metric, 0) for row in rows)


report = report_of(before)
first = report["findings"][0]
assert first["analysis"] == analysis, first
assert is_cause(report["analyses"][analysis]["rows"][first["row"]]), first
change = json_of("diff", before, after)
assert -wasted(report) <= wasted(change) <= (left - 1) * wasted(report) < 0, (
    wasted(change), wasted(report))
assert change["analyses"][analysis]["totals"][metric] < -0.5 * wasted(report)
