"""The measurements so far, which results.json keeps from one run to the next."""

import json
import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path

from commands import Error
from setups import Build, Setup


class Missing(Exception):
    """A figure needs a measurement that has not been made."""


class Failed(Missing):
    """A figure needs a run that failed."""


@dataclass
class Built:
    cpu: float
    recipe: str  # The build is reused while this stays the same.
    jobs: int


@dataclass
class Run:
    cpu: float = 0
    elapsed: float = 0
    peak: int = 0
    profile_size: int = 0
    page_size: int = 0
    page_opening: float = 0
    merge_growth: float = 0
    exit_time: float = 0
    dicing: dict[str, float] = field(default_factory=dict)  # Of a trace.
    failure: str = ""
    ctxsan: str = ""  # The fingerprint of the CtxSan that made it.
    counts: dict[str, int] = field(default_factory=dict)  # Of a simulation.
    report_times: dict[str, float] = field(default_factory=dict)
    time_shares: dict[str, float] = field(default_factory=dict)  # By function.
    totals: dict[str, int] = field(default_factory=dict)  # By ANALYSIS.METRIC.
    findings: list[str] = field(default_factory=list)  # The best first.
    top_rows: dict[str, dict[str, list[str]]] = field(default_factory=dict)


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.about: dict[str, str] = {}
        self.programs: list[str] = []
        self.builds: dict[str, Built] = {}
        self.runs: dict[str, Run] = {}
        self._lock = threading.Lock()
        if not path.exists():
            return
        try:
            saved = json.loads(path.read_text(encoding="utf-8"))
            self.about, self.programs = dict(saved["about"]), list(saved["programs"])
            self.builds = {key: Built(**value) for key, value in saved["builds"].items()}
            self.runs = {key: Run(**value) for key, value in saved["runs"].items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Error(f"{path} does not hold this benchmark's results; remove it") from error

    def begin(self, about: dict[str, str], programs: list[str]) -> None:
        """Forgets what was measured with another machine or compiler."""
        if about != self.about:
            self.builds, self.runs = {}, {}
        self.about, self.programs = about, programs

    def built(self, program: str, build: Build) -> Built:
        built = self.builds.get(f"{program}/{build.name}")
        if not built:
            raise Missing
        return built

    def run(self, program: str, setup: Setup) -> Run:
        run = self.runs.get(f"{program}/{setup.name}")
        if not run:
            raise Missing
        if run.failure:
            raise Failed
        return run

    def slowdown(self, program: str, setup: Setup, base: Setup | None = None) -> float:
        return self.run(program, setup).cpu / self.run(program, base or setup.native).cpu

    def growth(self, program: str, setup: Setup, base: Setup | None = None) -> float:
        return self.run(program, setup).peak / self.run(program, base or setup.native).peak

    def failures(self) -> list[str]:
        return [f"{key}: {run.failure}" for key, run in self.runs.items() if run.failure]

    def set_built(self, program: str, build: Build, built: Built) -> None:
        with self._lock:
            self.builds[f"{program}/{build.name}"] = built
            self._save()

    def set_run(self, program: str, setup: Setup, run: Run) -> None:
        with self._lock:
            self.runs[f"{program}/{setup.name}"] = run
            self._save()

    def _save(self) -> None:
        saved = {
            "about": self.about,
            "programs": self.programs,
            "builds": {key: asdict(built) for key, built in self.builds.items()},
            "runs": {key: asdict(run) for key, run in self.runs.items()},
        }
        temporary = self.path.with_suffix(".new")
        temporary.write_text(json.dumps(saved, indent=1), encoding="utf-8")
        temporary.replace(self.path)
