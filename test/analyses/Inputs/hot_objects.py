"""Checks the bytes by object of hot-objects.c. It takes PROFILE ROUNDS exact|sampled."""

import sys

from reports import report_of

report = report_of(sys.argv[1], "--by=object")
rounds, is_sampled = int(sys.argv[2]), sys.argv[3] == "sampled"
assert ("exact_pairs=1" in str(report["notes"])) == is_sampled

expected = {"often": 6 * rounds, "seldom": 2 * rounds, "rare": 8 * rounds // 100000}
for analysis in ("dead-store", "redundant-load"):
    rows = [row for row in report["analyses"][analysis]["rows"] if row.get("object")]
    found = {row["object"]["name"]: row["metrics"]["bytes"] for row in rows}
    found = {name: found[name] - 16 for name in expected}  # Less those of waste().
    assert sum(found.values()) == sum(expected.values()), found
    assert found["rare"] == expected["rare"], found
    assert abs(found["often"] - expected["often"]) <= rounds // 10, found
    assert (found != expected) == is_sampled, found
