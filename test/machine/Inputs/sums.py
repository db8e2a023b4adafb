"""sums.py PROFILE ANALYSIS PATTERN: a line for each function, or for each pair of them, in order.

    pong | ping: l1_conflict=9

A line has the sums of the metrics that match the pattern and are not zero. This also checks that
every row of `cache` adds up, and that the rows add up to the totals.
"""

import collections
import re
import sys

from reports import paths_of, report_of

CLASSES = "cold", "capacity", "conflict", "true_sharing", "false_sharing", "prefetch_evicted"

profile, name, pattern = sys.argv[1:]
report = report_of(profile)
assert not report["losses"], report["losses"]
analysis = report["analyses"][name]
sums = collections.defaultdict(collections.Counter)
for row in analysis["rows"]:
    metrics = collections.Counter(row["metrics"])
    if name == "cache":
        assert metrics["accesses"] == metrics["reads"] + metrics["writes"], row
        for level in "l1_", "l2_", "l3_":
            assert metrics[level + "misses"] == sum(metrics[level + each] for each in CLASSES), row
    key = " | ".join(path[0]["function"] for path in paths_of(row))
    sums[key].update(metrics)

for metric, total in analysis["totals"].items():
    is_sum = "homogeneity" not in metric and metric != "slots"
    assert not is_sum or total == sum(each[metric] for each in sums.values()), metric
for key, metrics in sorted(sums.items()):
    shown = [each for each in analysis["totals"] if metrics[each] and re.fullmatch(pattern, each)]
    if shown:
        print(f"{key}:", *(f"{each}={metrics[each]}" for each in shown))
print("end")
