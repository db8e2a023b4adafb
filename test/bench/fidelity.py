"""How close a sampled profile comes to an exact one: in its totals, and in what it puts first."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from commands import report_of
from results import Results
from setups import EXACT, LONG_EXACT, LONG_SAMPLED, SAMPLED

TOTALS = {
    "bytes": ("dead-store.bytes", "redundant-load.bytes"),
    "wasted": ("dead-store.wasted", "silent-store.wasted", "redundant-load.wasted"),
}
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


def _place(finding: dict[str, Any], analyses: dict[str, Any]) -> str:
    """A finding's analysis, and the innermost line outside the system's headers that it blames."""
    row = analyses[finding["analysis"]]["rows"][finding["row"]]
    path = row["earlier" if finding["analysis"] == "dead-store" else "path"]
    frame = next((f for f in path if not (f.get("file") or "/usr/").startswith("/usr/")), path[0])
    return f"{finding['analysis']} {frame.get('file')}:{frame.get('line')}"


def summary(ctxsan: Path, profile: Path) -> tuple[dict[str, int], list[str]]:
    """The totals, and the first findings."""
    report = report_of(ctxsan, profile, f"--top={SAMPLED_TOP}")
    totals = {
        f"{kind}.{metric}": report["analyses"][kind]["totals"].get(metric, 0)
        for kind in KINDS
        for metric in ("bytes", "wasted")
    }
    return totals, [_place(each, report["analyses"]) for each in report["findings"][:SAMPLED_TOP]]


def total_ratio(results: Results, program: str, total: str) -> float:
    exact, sampled = (results.run(program, each).totals.get(total, 0) for each in (EXACT, SAMPLED))
    return sampled / exact if exact else 1


def findings_recall(results: Results, program: str) -> Recall:
    exact = results.run(program, EXACT).findings[:EXACT_TOP]
    return Recall(sum(each in results.run(program, SAMPLED).findings for each in exact), len(exact))


def recall(results: Results, program: str, grouping: str, kind: str) -> Recall:
    exact = results.run(program, LONG_EXACT).top_rows[grouping][kind][:EXACT_TOP]
    sampled = results.run(program, LONG_SAMPLED).top_rows[grouping][kind][:SAMPLED_TOP]
    return Recall(sum(row in sampled for row in exact), len(exact))
