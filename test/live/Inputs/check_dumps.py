"""check_dumps.py PID: for busy.c. Dumps 1 to 3 are of the early phase, 4 follows a reset in the
late one, and 5 and 6 follow a stop."""

import sys

from reports import report_of


def load(number):
    report = report_of(f"{sys.argv[1]}.{number}.prof")
    assert report["threads"] == 4 and not report["losses"]
    for name in "dead-store", "silent-store", "redundant-load":
        analysis = report["analyses"][name]
        wasted = sum(row["metrics"].get("wasted", 0) for row in analysis["rows"])
        assert wasted == analysis["totals"]["wasted"] <= analysis["totals"]["bytes"], number
    return report["analyses"]["dead-store"]


def callers(dump):
    return {frame["function"] for row in dump["rows"] for frame in row["path"]}


dumps = [None, *map(load, range(1, 7))]
wasted = [dump["totals"]["wasted"] for dump in dumps[1:4]]
assert 0 < wasted[0] <= wasted[1] <= wasted[2]
assert "early" in callers(dumps[3]) and "early" not in callers(dumps[4]) | callers(dumps[5])
assert dumps[5] == dumps[6]

# A round stores 16 bytes, and 8 are dead. A count that the reset had missed would be far out.
totals = dumps[5]["totals"]
assert abs(totals["bytes"] - 2 * totals["wasted"]) < 1000, totals
