"""What the tests' scripts share: the JSON of `ctxsan`, and names for the lines that it gives."""

import json
import os
import re
import subprocess
import sys


def json_of(command, *arguments):
    """Every row of `report` or `diff`. If that fails, so does the script, with the same status."""
    done = subprocess.run(
        ["ctxsan", command, "--format=json", "--all", *arguments], stdout=subprocess.PIPE
    )
    if done.returncode:
        sys.exit(done.returncode)
    return json.loads(done.stdout)


def report_of(*arguments):
    return json_of("report", *arguments)


def paths_of(row):
    """The later access's path, and then the earlier one's if the row is a pair."""
    return [row[key] for key in ("path", "earlier") if row.get(key)]


class Source:
    """A test's file, in which a comment such as `// @first` labels its line."""

    def __init__(self, path):
        with open(path, encoding="utf-8") as file:
            self.text = file.read()
        self._labels = {
            (os.path.basename(path), number): label[1]
            for number, line in enumerate(self.text.split("\n"), 1)
            if (label := re.search(r"// (@\w+)", line))
        }

    def label(self, frame):
        """`@first`, or nothing."""
        return self._labels.get((os.path.basename(frame.get("file") or ""), frame.get("line")), "")

    def name(self, frame):
        """`main@first`: the function without its parameters, and the label."""
        function = (frame.get("function") or "").removeprefix("(anonymous namespace)::")
        return re.sub(r"(?<=[\w>\]])\(.*", "", function) + self.label(frame)

    def path(self, frames):
        return " < ".join(map(self.name, frames))
