"""Sums the dead stores of the crate's two writers, under each of its three functions."""

import json
import re
import sys

from reports import report_of

report = report_of(sys.argv[1])
mangled = re.findall(r'"_ZN\w+|"_R[A-Z]\w+|\$LT\$|::h[0-9a-f]{16}', json.dumps(report))
assert not mangled, mangled

writers = {"<demo::Grid as demo::Reset>::reset", "demo::put"}
for function in "demo::twice", "demo::unread", "demo::through_std":
    wasted = unread = 0
    for row in report["analyses"]["dead-store"]["rows"]:
        names = {frame["function"] for frame in row["earlier"]}
        if function in names and names & writers:
            wasted += row["metrics"].get("wasted", 0)
            unread += row["metrics"].get("unread", 0)
    print(f"{function}: wasted={wasted} unread={unread}")
