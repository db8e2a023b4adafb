"""Checks the redundant loads of hot-pairs.c. It takes SOURCE PROFILE ROUNDS exact|sampled."""

import collections
import sys

from reports import Source, report_of

source = Source(sys.argv[1])
report = report_of(sys.argv[2])
rounds, is_sampled = int(sys.argv[3]), sys.argv[4] == "sampled"
assert not report["losses"]
assert ("exact_pairs=1" in str(report["notes"])) == is_sampled

found = collections.defaultdict(collections.Counter)
for row in report["analyses"]["redundant-load"]["rows"]:
    if row.get("earlier") and (later := source.label(row["path"][0])):
        found[later][source.label(row["earlier"][0])] += row["metrics"]["wasted"]

quarter, rare = rounds // 4, rounds // 10000
expected = {
    "@hot": {"@quarter": 8 * quarter, "@rare": 8 * rare, "@hot": 8 * (rounds - quarter - rare)},
    "@unaligned": {"@middle": 2 * (rounds - 1), "@unaligned": 2 * (rounds - 1)},
    "@vector": {"@between": 16 * quarter, "@vector": 16 * (rounds - quarter - 1)},
    "@between": {"@vector": 16 * quarter},
    "@quarter": {"@hot": 8 * (quarter - 1)},
    "@rare": {"@hot": 8 * rare},
    "@middle": {"@unaligned": 2 * (rounds - 1)},
}
assert found.keys() == expected.keys(), found
for later, partners in expected.items():
    total = sum(partners.values())
    assert found[later].total() == total and found[later].keys() == partners.keys(), found
    margin = total // 50 if is_sampled else 0
    assert all(abs(found[later][key] - count) <= margin for key, count in partners.items()), found
assert (found != expected) == is_sampled, found
