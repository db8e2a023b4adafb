"""Compares a profile with the file "expected", as cases.h explains. No callee may be unknown."""

import collections
import sys

from reports import report_of


def main():
    with open("expected", encoding="utf-8") as lines:
        (size,), *cases = [tuple(map(int, line.split())) for line in lines]

    def case_of(path):
        """A case may span lines, and is known by its last."""
        line = next(frame["line"] for frame in path if frame.get("function") == "main")
        return next((last for last, *_ in cases if last >= line), None)

    report = report_of(sys.argv[1])
    unread, stored = collections.Counter(), collections.Counter()
    for row in report["analyses"]["dead-store"]["rows"]:
        later, earlier, wasted = row["path"], row["earlier"], row["metrics"].get("wasted", 0)
        if [frame["function"] for frame in earlier[:2]] == ["prime", "main"]:
            unread[case_of(earlier)] += wasted
        elif later[0]["function"] == "finish":
            stored[case_of(later)] += wasted

    failures = [] if cases else ["no case ran"]
    for line, *expected in cases:
        found = [size - unread[line], stored[line]]
        if found != expected:
            failures.append(f"line {line}: read and stored {found}, not {expected}")
    if report["uninstrumented"]:
        failures.append(f"blind spots: {report['uninstrumented']}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
