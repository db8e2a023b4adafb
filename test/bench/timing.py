"""How well the `time` analysis agrees with perf on the plain build, by innermost function."""

import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from commands import output_of, report_of
from setups import PERF_FILE

LIBRARIES = "(libraries)"  # And the kernel.

Shares = dict[str, float]


def _key(file: str, line: int) -> str:
    """A function is known by where it begins, since the two tools spell C++ names differently."""
    return f"{os.path.basename(file)}:{line}" if file else LIBRARIES


def _shares(amounts: Counter[str]) -> Shares:
    total = sum(amounts.values())
    return {key: amount / total for key, amount in amounts.items()}


def estimated(ctxsan: Path, profile: Path) -> Shares:
    report = report_of(ctxsan, profile, "--analysis=time", "--by=function", "--all")
    amounts: Counter[str] = Counter()
    for row in report["analyses"]["time"]["rows"]:
        frame = row["path"][0]
        amounts[_key(frame.get("file"), frame.get("line"))] += row["metrics"]["nanoseconds"]
    return _shares(amounts)


def sampled(tools: Path, program: Path) -> Shares:
    """Reads the samples that perf left beside the program. `tools` is LLVM's folder."""
    symbols = map(str.split, output_of(tools / "llvm-nm", "--defined-only", program).splitlines())
    starts = {name: int(address, 16) for address, _, name in symbols}
    samples = output_of("perf", "script", "--no-demangle", "--fields=ip,sym,symoff,dso",
                        "--input", program.parent / PERF_FILE)
    amounts: Counter[str] = Counter()
    addresses: Counter[int] = Counter()
    for sample in samples.splitlines():
        name, _, offset = sample.split()[1].partition("+")
        if name.startswith("finish_task_switch"):  # The cost of sharing the machine.
            continue
        if sample.endswith(f"/{program.name})") and name in starts:
            addresses[starts[name] + int(offset, 16)] += 1
        else:
            amounts[LIBRARIES] += 1
    with tempfile.NamedTemporaryFile("w") as listed:
        print(*map(hex, addresses), file=listed, flush=True)
        found = output_of(tools / "llvm-symbolizer", "--output-style=JSON", f"--obj={program}",
                          f"@{listed.name}")
    for each in json.loads(found):
        innermost = each["Symbol"][0]
        key = _key(innermost["StartFileName"], innermost["StartLine"])
        amounts[key] += addresses[int(each["Address"], 16)]
    return _shares(amounts)


def overlap(ours: Shares, theirs: Shares) -> float:
    return sum(min(share, theirs.get(key, 0)) for key, share in ours.items())
