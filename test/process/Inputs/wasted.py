"""Prints, for each profile, its name, how it ended and the dead stores that waste() made."""

import sys

from reports import report_of

for path in sys.argv[1:]:
    report = report_of(path)
    wasted = sum(
        row["metrics"].get("wasted", 0)
        for row in report["analyses"]["dead-store"]["rows"]
        if row["path"][0]["function"] == "waste"
    )
    facts = report["properties"]
    label = [f"label={facts['label']}"] if "label" in facts else []
    print(f"{path}:", f"ended={facts['ended']}", *label, f"stores={wasted // 8}")
print("end")
