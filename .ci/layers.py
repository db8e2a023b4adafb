#!/usr/bin/env python3
"""Checks that each folder includes only the layers below it. docs/architecture.md draws them."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
INCLUDE = re.compile(r'^\s*#\s*include ["<]([^">]+)[">]', re.MULTILINE)

# A folder, and the others that it may include. The first that holds a file counts.
API = ["include"]
COMMON = [*API, "runtime/common"]
CORE = [*COMMON, "runtime/platform", "runtime/core"]
LAYERS = {
    "include": API,
    "llvm-pass": [*COMMON, "llvm-pass"],
    "runtime/common": COMMON,
    "runtime/platform": [*COMMON, "runtime/platform"],
    "runtime/core": CORE,
    # These read the core's shadow or counters, where the others hear of events.
    **{
        f"runtime/analyses/{each}": [*CORE, "runtime/analyses"]
        for each in ("waste", "time", "repeated_walk", "scalar_loop", "costly_call")
    },
    "runtime/analyses": [*COMMON, "runtime/analyses"],
    "runtime/interceptors": [*CORE, "runtime/interceptors"],
    "runtime/lifecycle": [*API, "runtime"],
    "tools/lib": [*COMMON, "tools/lib"],
    "tools": [*COMMON, "tools"],
}


def resolve(name: str, includer: Path) -> Path | None:
    roots = [includer.parent, *map(Path, ("include", includer.parts[0], "runtime"))]
    return next((root / name for root in roots if (CHECKOUT / root / name).is_file()), None)


def includes() -> list[tuple[Path, Path]]:
    found = []
    for top in "include", "llvm-pass", "runtime", "tools":
        for file in sorted((CHECKOUT / top).rglob("*")):
            if file.suffix in (".c", ".cpp", ".h", ".def"):
                includer = file.relative_to(CHECKOUT)
                targets = (resolve(name, includer) for name in INCLUDE.findall(file.read_text()))
                found += [(includer, target) for target in targets if target]
    return found


def main() -> int:
    problems = []
    below: dict[Path, set[Path]] = defaultdict(set)
    for includer, target in includes():
        allowed = next(LAYERS[each] for each in LAYERS if includer.is_relative_to(each))
        if not any(map(target.is_relative_to, allowed)):
            problems.append(f"{includer} includes {target}, which is not in a layer below it")
        elif includer.parent != target.parent:
            below[includer.parent].add(target.parent)
    try:
        graphlib.TopologicalSorter(below).prepare()
    except graphlib.CycleError as error:
        problems.append("folders include each other: " + " < ".join(map(str, error.args[1])))
    print(*problems, sep="\n", end="\n" * bool(problems))
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
