"""The size of a trace, the time of its replay, and resolutions timed on this machine."""

import json
import shlex
from pathlib import Path

import setups as s
from commands import Error, output_of, report_of, usage_of
from subjects import EXAMPLES, Probe, Subject

# The examples are recorded as they are, and timed at a size that outlasts the noise.
_LARGER = {"conflict": ("-DROUNDS=10000",), "latency": ("-DBITS=24", "-DROUNDS=4")}
CASES = {name: Probe(f"@dice-{name}", str(EXAMPLES / "dicer" / f"{name}.c")) for name in _LARGER}


def _confirm(subject: Subject, ctxsan: Path, profile: Path) -> dict[str, float]:
    name = next(name for name, probe in CASES.items() if probe == subject)
    folder = profile.parent
    build = subject.build_command(folder, ["clang", "-fsanitize=ctx", "-O2", *_LARGER[name]])
    run = subject.run_command(folder, [])
    commands = f"--build={shlex.join(build)}", f"--run={shlex.join(run)}"
    result = json.loads(output_of(ctxsan, "dice", "splice", "--format=json", *commands, profile))
    for each in result["hypotheses"]:
        timing = each.get("timing", {})
        if each["cause"] == name and timing.get("subject") == "program":
            figures = {key: timing[key] for key in ("gain", "low", "high")}
            return {"confirmed": each["verdict"] == "confirmed", **figures}
    raise Error(f"the Dicer timed no resolution of {name}.c")


def figures_of(
    subject: Subject, setup: s.Setup, measure: Path, ctxsan: Path, profile: Path
) -> dict[str, float]:
    """Also removes the trace, which is large."""
    report = report_of(ctxsan, profile, "--top=1")
    trace = Path(report["properties"]["trace.file"])
    recorded = report["analyses"]["trace"]["totals"]["accesses"] - report["losses"].get("trace", 0)
    figures = {"bytes": trace.stat().st_size / recorded}
    if setup == s.REPLAY:
        figures["replay"] = usage_of(measure, ctxsan, "dice", "chunks", profile).cpu
    if setup == s.CONFIRM:
        figures.update(_confirm(subject, ctxsan, profile))
    trace.unlink()
    return figures
