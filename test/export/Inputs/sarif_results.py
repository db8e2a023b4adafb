"""Prints a line for each rule, result and notification of a SARIF log."""

import json
import sys


def metrics(values):
    return " ".join(f"{name}={value}" for name, value in values.items())


def frame(location, with_file=False):
    physical = location["physicalLocation"]
    file = "@{uriBaseId}/{uri}".format(**physical["artifactLocation"]) if with_file else ""
    name = location["logicalLocations"][0]["fullyQualifiedName"]
    return f"{name}{file}:{physical['region']['startLine']}"


def path(flow):
    (thread,) = flow["threadFlows"]
    return "[" + " ".join(frame(step["location"]) for step in thread["locations"]) + "]"


(run,) = json.load(sys.stdin)["runs"]
rules = run["tool"]["driver"]["rules"]
for rule in rules:
    print(rule["id"], metrics(rule["properties"]["totals"]))
for result in run["results"]:
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
    print(result["level"], result["ruleId"], frame(*result["locations"], with_file=True), end=" ")
    print(metrics(result["properties"]["metrics"]) + ":", result["message"]["text"], end=" ")
    print(*map(path, result["codeFlows"]))
for note in run["invocations"][0]["toolExecutionNotifications"]:
    print(note["message"]["text"])
print("end")
