"""Reads the JSON of `ctxsan dice`, and prints a line for each hypothesis that is not rejected."""

import json
import sys

result = json.load(sys.stdin)
for each in result["hypotheses"]:
    if each["verdict"] == "rejected":
        continue
    assert each["change"] and each["evidence"] and 0 < each["gain"] < 1, each
    words = [each["cause"], each["verdict"], each["decided_by"], each["path"][0]["function"]]
    if "evicted_by" in each:
        words += ["by", each["evicted_by"][0]["function"]]
    thing = each["object"]
    if thing:
        words += [thing["kind"], thing["name"] or thing["allocated"][0]["function"]]
    print(*words, *[each[key] for key in ("state",) if key in each], "|", each["change"])
print("end")
