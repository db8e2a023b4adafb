"""How many of an exact profile's top findings a sampled profile also has near its top."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from commands import report_of
from results import Results
from setups import LONG_EXACT, LONG_SAMPLED

KINDS = ("dead-store", "silent-store", "redundant-load")
GROUPINGS = {"paths": (), "line": ("--by=line",)}
EXACT_TOP, SAMPLED_TOP = 5, 10


class Recall(NamedTuple):
    found: int
    wanted: int

    @property
    def share(self) -> float:
        return self.found / self.wanted if self.wanted else 1

    def __str__(self) -> str:
        return f"{self.found}/{self.wanted}"


def _identity(row: dict[str, Any]) -> str:
    keys = ("function", "file", "line", "column")
    paths = [
        [[frame.get(key) for key in keys] for frame in row.get(side) or []]
        for side in ("path", "earlier")
    ]
    return hashlib.sha256(json.dumps(paths).encode()).hexdigest()[:16]


def _wastes(row: dict[str, Any]) -> bool:
    return any(amount for metric, amount in row["metrics"].items() if metric != "bytes")


def top_rows(ctxsan: Path, profile: Path) -> dict[str, dict[str, list[str]]]:
    """Identifies the first rows of each grouping and kind, in the report's order."""
    tops = {}
    for grouping, flags in GROUPINGS.items():
        analyses = report_of(ctxsan, profile, f"--top={SAMPLED_TOP}", *flags)["analyses"]
        tops[grouping] = {
            kind: [_identity(row) for row in analyses[kind]["rows"] if _wastes(row)]
            for kind in KINDS
        }
    return tops


def recall(results: Results, program: str, grouping: str, kind: str) -> Recall:
    exact = results.run(program, LONG_EXACT).top_rows[grouping][kind][:EXACT_TOP]
    sampled = results.run(program, LONG_SAMPLED).top_rows[grouping][kind][:SAMPLED_TOP]
    return Recall(sum(row in sampled for row in exact), len(exact))
