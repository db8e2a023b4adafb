"""How well the cache model agrees with Cachegrind's, and with measured time."""

from itertools import combinations
from pathlib import Path

import setups as s
from commands import report_of
from results import Results
from subjects import EXAMPLES, Probe

_VARIANTS = {
    "matmul": ("ijk", "jki", "ikj", "blocked"),
    "relax": ("columns", "rows", "fused"),
    "conflict": ("plain", "padded"),
    "false-sharing": ("packed", "padded"),
}
PROBES = {
    example: {
        variant: Probe(f"@{example}-{variant}", str(EXAMPLES / f"{example}.c"), (variant,))
        for variant in variants
    }
    for example, variants in _VARIANTS.items()
}

TIE = 1.1  # Two times that are closer than this are in no order.


def counts(setup: s.Setup, ctxsan: Path, profile: Path) -> dict[str, int]:
    """What a run simulated, if it did."""
    if s.CACHEGRIND_FILE in " ".join(setup.launcher):
        lines = (profile.parent / s.CACHEGRIND_FILE).read_text(errors="replace").splitlines()
        names, values = (
            next(line.split()[1:] for line in lines if line.startswith(start))
            for start in ("events:", "summary:")
        )
        events = dict(zip(names, map(int, values)))
        return {"l1_misses": events["D1mr"] + events["D1mw"], "i1_misses": events["I1mr"]}
    if setup == s.ICACHE:
        totals = report_of(ctxsan, profile, "--top=1")["analyses"]["icache"]["totals"]
        return {"i1_misses": totals["i1_misses"]}
    if setup.build != s.CACHE.build or "analyses=" in setup.options:
        return {}
    totals = report_of(ctxsan, profile, "--top=1")["analyses"]["cache"]["totals"]
    return {name: totals[name] for name in ("l1_misses", "cycles")}


def misses_over_cachegrind(results: Results, program: str) -> float:
    theirs, ours = s.XZ_CACHES if program in s.XZ_NATIVE.only else (s.CACHEGRIND, s.CACHE)
    misses = [results.run(program, setup).counts["l1_misses"] for setup in (ours, theirs)]
    return misses[0] / misses[1]


def i1_misses_over_cachegrind(results: Results, program: str) -> float:
    ours, theirs = (results.run(program, each).counts for each in (s.ICACHE, s.CACHEGRIND_I1))
    return ours["i1_misses"] / theirs["i1_misses"]


def ranking(results: Results, example: str) -> tuple[int, str]:
    """The pairs of variants that the model and the clock order differently, and the figures."""
    figures = {
        variant: (
            results.run(probe.name, s.OWN_CACHE).counts["cycles"],
            results.run(probe.name, s.NATIVE).elapsed,
        )
        for variant, probe in PROBES[example].items()
    }
    ranked = sorted(figures, key=figures.__getitem__)
    wrong = sum(figures[a][1] > TIE * figures[b][1] for a, b in combinations(ranked, 2))
    words = (f"{v} {figures[v][0] / 1e6:.0f}M, {1000 * figures[v][1]:.0f} ms" for v in ranked)
    return wrong, "; ".join(words)
