"""sarif_github.py FILE...: checks what GitHub's code scanning requires beyond the schema."""

import json
import sys


def check_location(location):
    physical = location["physicalLocation"]
    region = physical["region"]
    assert physical["artifactLocation"]["uri"], location
    assert 1 <= region["startLine"] == region["endLine"], location
    assert 1 <= region["startColumn"] <= region.get("endColumn", sys.maxsize), location


for path in sys.argv[1:]:
    (run,) = json.load(open(path, encoding="utf-8"))["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    for rule in run["tool"]["driver"]["rules"]:
        assert rule["id"] and rule["help"]["text"], rule
        for key in "shortDescription", "fullDescription":
            assert 0 < len(rule[key]["text"]) <= 1000, rule
    for result in run["results"]:
        assert result["message"]["text"]
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        threads = [flow["threadFlows"][0]["locations"] for flow in result["codeFlows"]]
        steps = [step["location"] for thread in threads for step in thread]
        assert all(threads) and len(steps) <= 1000 and len(result["locations"]) == 1, result
        for location in result["locations"] + result.get("relatedLocations", []) + steps:
            check_location(location)
print(len(sys.argv) - 1, "fit")
