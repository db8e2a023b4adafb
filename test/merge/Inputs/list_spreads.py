"""list_spreads.py ANALYSIS METRIC OPTION... PROFILE: a line for the total and for each row."""

import sys

from reports import report_of

analysis, metric, *arguments = sys.argv[1:]
shown = report_of(*arguments)["analyses"][analysis]
entries = [("total", shown["totals"], shown)]
entries += [(row["path"][0]["function"], row["metrics"], row) for row in shown["rows"]]
for name, metrics, entry in entries:
    spread = entry.get("spread", {}).get(metric, {})
    print(name, metrics.get(metric, 0), *(f"{key}={value:g}" for key, value in spread.items()))
print("end")
