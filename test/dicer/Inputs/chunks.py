"""Reads the JSON of `ctxsan dice`, and prints its totals and a line for each chunk."""

import json
import sys

result = json.load(sys.stdin)
print("accesses", result["accesses"], "branches", result["branches"], "losses", *result["losses"])
for each in result["chunks"]:
    figures = f"misses={each['miss_ratio']:g} reuse={each['reuse_potential']:g}"
    print(f"thread={each['thread']}", each["accesses"], figures, each["path"][0]["function"])
print("end")
