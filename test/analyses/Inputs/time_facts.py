"""Checks the claims that a test makes about its `time`, such as `// time: spin > 20 * idle`.

Usage: time_facts.py SOURCE PROFILE [OPTION...]. A name stands for the nanoseconds of the paths
through that function, and own("a < b@label") for those of the paths that begin so.
"""

import collections
import re
import sys

from reports import Source, report_of

source = Source(sys.argv[1])
time = report_of("--analysis=time", *sys.argv[2:])["analyses"]["time"]
rows = [(row["path"], row["metrics"]["nanoseconds"]) for row in time["rows"]]
assert sum(amount for _, amount in rows) == time["totals"]["nanoseconds"]


def own(start):
    return sum(amount for path, amount in rows if (source.path(path) + " ").startswith(start + " "))


def has_file(function):
    return any(path[0].get("file") for path, _ in rows if path[0]["function"] == function)


names = collections.Counter()
for path, amount in rows:
    names.update(dict.fromkeys((frame["function"] for frame in path), amount))

claims = re.findall(r"^// time: (.*)", source.text, re.MULTILINE)
assert claims
for claim in claims:
    scope = {word: names[word] for word in re.findall(r"\w+", claim)}
    if not eval(claim, scope | {"own": own, "has_file": has_file}):
        sys.exit(f"false: {claim}\nwith {scope}")
