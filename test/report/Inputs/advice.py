"""Lists the findings of a JSON report: whether the loop was vectorised, why not, and the advice."""

import json
import sys

report = json.load(sys.stdin)
for finding in report["findings"]:
    name = finding["analysis"]
    row = report["analyses"][name]["rows"][finding["row"]]
    function = row["earlier" if name == "dead-store" else "path"][0]["function"]
    print(f"{name} {function}:", finding.get("vectorized"), repr(finding.get("remark")), end=" ")
    print(row.get("advice"))
