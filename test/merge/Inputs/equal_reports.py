"""equal_reports.py PROFILE...: fails unless all give the same rows and spreads in each grouping."""

import json
import sys

from reports import report_of


def canonical(profile, *options):
    report = report_of(*options, profile)
    del report["findings"]  # They index the rows, whose order is open where they tie.
    for analysis in report["analyses"].values():
        assert analysis["spread"] and analysis["rows"]
        analysis["rows"] = sorted(json.dumps(row, sort_keys=True) for row in analysis["rows"])
    return report


for options in (["--by=context"], ["--by=line"], ["--by=function", "--inclusive"]):
    first, *others = (canonical(profile, *options) for profile in sys.argv[1:])
    for name, other in zip(sys.argv[2:], others):
        assert other == first, (name, options)
