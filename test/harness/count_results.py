"""Prints how many tests passed, failed and were skipped in the last ctest run of a build's test/.

To ctest a lit suite is one test, so each is replaced by the tests that lit ran.
"""

import collections
import json
import pathlib
import sys
from xml.etree import ElementTree

LIT_OUTCOMES = dict(PASS="passed", FLAKYPASS="passed", XFAIL="passed", UNSUPPORTED="skipped")


def outcomes(folder):
    for case in ElementTree.parse(folder / "results.xml").iter("testcase"):
        suite = folder / f"{case.get('name')}.results.json"
        if suite.exists():
            for test in json.loads(suite.read_bytes())["tests"]:
                yield LIT_OUTCOMES.get(test["code"], "failed")
        else:
            yield "passed" if case.get("status") == "run" else "failed"


counts = collections.Counter(outcomes(pathlib.Path(sys.argv[1])))
print(counts["passed"], counts["failed"], counts["skipped"])
