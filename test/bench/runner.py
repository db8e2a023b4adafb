"""Builds and runs the programs, and records what that cost."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import dicing
import fidelity
import merging
import page
import reporting
import simulation
import timing
from commands import Error, Usage, output_of, progress
from results import Built, Missing, Results, Run
from setups import COMMON_FLAGS, EXACT, MERGE, PAGE, PERF, REPORT, SAMPLED, TIME, TRACE
from setups import Build, Setup
from subjects import EXPLOSIONS, PROGRAMS, Subject, Workload
from toolchain import Toolchain, digest

# A leak or a race in a workload is no reason to reject its time.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "exitcode=0"}


class Runner:
    def __init__(self, toolchain: Toolchain, work: Path, results: Results, jobs: int) -> None:
        self.toolchain, self.work, self.results, self.jobs = toolchain, work, results, jobs
        self._measure = work / "measure"
        self._native_output: dict[tuple[Subject, Setup], str] = {}
        self._best: dict[tuple[Subject, Setup], Run] = {}
        clang = toolchain.stock_compilers / "clang"
        output_of(clang, "-O2", PROGRAMS / "measure.c", "-o", self._measure)

    def build(self, wanted: list[tuple[Subject, Build]], compared: set[Build]) -> None:
        """Makes the builds that are out of date. The times of `compared` need the same --jobs."""
        stale = [
            (subject, build)
            for subject, build in wanted
            if not self._is_current(subject, build, build in compared)
        ]
        progress(f"{len(stale)} builds to make, {len(wanted) - len(stale)} reused")
        for subject in dict.fromkeys(subject for subject, _ in stale):
            subject.prepare()
        self._in_parallel(partial(self._build, subject, build) for subject, build in stale)

    def run(self, wanted: list[tuple[Subject, Setup]], repeat: int) -> None:
        """Goes round all the timed runs, so that a slow spell does not fall on one setup."""
        timed = [
            (subject, setup, 1 if setup.once else subject.runs(repeat))
            for subject, setup in wanted
            if setup.timed
        ]
        for turn in range(max((count for _, _, count in timed), default=0)):
            for subject, setup, count in timed:
                if turn < count:
                    self._run(subject, setup, f"{turn + 1}/{count}")
        self._in_parallel(
            partial(self._run, subject, setup, "1/1")
            for subject, setup in wanted
            if not setup.timed
        )

    def _in_parallel(self, tasks: Iterable[Callable[[], None]]) -> None:
        pool = ThreadPoolExecutor(self.jobs)
        try:
            for future in [pool.submit(task) for task in tasks]:
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _folder(self, subject: Subject, build: Build) -> Path:
        return self.work / build.name / subject.name

    def _recipe(self, subject: Subject, build: Build) -> str:
        ctxsan = [self.toolchain.fingerprint] if build.uses_ctxsan else []
        return " ".join([subject.version(), *ctxsan, *COMMON_FLAGS, *build.flags])

    def _is_current(self, subject: Subject, build: Build, compared: bool) -> bool:
        with suppress(Missing):
            built = self.results.built(subject.name, build)
            return (
                built.recipe == self._recipe(subject, build)
                and (built.jobs == self.jobs or not compared)
                and (self._folder(subject, build) / "build.done").exists()
            )
        return False

    def _build(self, subject: Subject, build: Build) -> None:
        folder = self._folder(subject, build)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        tools = self.toolchain.compilers if build.uses_ctxsan else self.toolchain.stock_compilers
        clang, flags = str(tools / "clang"), [*COMMON_FLAGS, *build.flags]
        command = subject.build_command(folder, [clang, *flags])
        # A compiler cache would make a second build look free.
        env = {"CC": clang, "CXX": clang + "++", "CFLAGS": " ".join(flags), "CCACHE_DISABLE": "1"}
        stem = folder / "build"
        run = self._execute([*self._launcher(stem), *command], env, stem)
        if run.failure:
            raise Error(f"the {build.name} build of {subject.name} {run.failure}")
        if build.uses_ctxsan:
            self.toolchain.check_unchanged()
        built = Built(run.cpu, self._recipe(subject, build), self.jobs)
        self.results.set_built(subject.name, build, built)
        (folder / "build.done").touch()
        progress(f"built {subject.name}, {build.name}: {run.cpu:.1f} s")

    def _run(self, subject: Subject, setup: Setup, turn: str) -> None:
        best = self._best.get((subject, setup))
        if best and best.failure:
            return
        run = self._run_once(subject, setup)
        outcome = run.failure or f"{run.cpu:.3f} s, {run.peak / 2**20:.0f} MB"
        progress(f"ran {subject.name}, {setup.title} ({turn}): {outcome}")
        if best:
            run.cpu = min(run.cpu, best.cpu)
            run.elapsed = min(run.elapsed, best.elapsed)
            run.peak = min(run.peak, best.peak)
        self._best[subject, setup] = run
        self.results.set_run(subject.name, setup, run)

    def _run_once(self, subject: Subject, setup: Setup) -> Run:
        folder = self._folder(subject, setup.build)
        stem = folder / setup.name
        profile, stdout = stem.with_suffix(".prof"), stem.with_suffix(".stdout")
        profile.unlink(missing_ok=True)
        env = {
            **SANITIZER_OPTIONS,
            "CTXSAN_OPTIONS": f"output={profile.name}:{setup.options}",
            "WORKLOAD_SCALE": str(setup.scale),
        }
        command = subject.run_command(folder, [*self._launcher(stem), *setup.launcher])
        run = self._execute(command, env, stem)
        if run.failure:
            return run
        if setup == setup.native:
            self._native_output.setdefault((subject, setup), digest(stdout))
        if digest(stdout) != self._native_output.get((subject, setup.native)):
            return Run(failure=f"did not print what the first native run did; see {stdout}")
        if setup.build.uses_ctxsan:
            if not profile.exists():
                return Run(failure=f"wrote no profile; see {stem}.stderr")
            self._study(subject, setup, profile, run)
        if setup == PERF:
            run.time_shares = timing.sampled(self.toolchain.stock_compilers, folder / subject.name)
        run.counts = simulation.counts(setup, self.toolchain.ctxsan, profile)
        return run

    def _study(self, subject: Subject, setup: Setup, profile: Path, run: Run) -> None:
        """Adds to a run what its setup wants to know about its profile."""
        ctxsan = self.toolchain.ctxsan
        run.ctxsan, run.profile_size = self.toolchain.fingerprint, profile.stat().st_size
        if setup == PAGE:
            run.page_size, run.page_opening = page.measure(ctxsan, profile)
        if setup == TIME:
            run.time_shares = timing.estimated(ctxsan, profile)
        if setup == MERGE:
            run.merge_growth = merging.growth(self._measure, ctxsan, profile)
        if setup == REPORT:
            run.report_times = reporting.times(self._measure, ctxsan, profile)
        if setup.build == TRACE.build:
            run.dicing = dicing.figures_of(subject, setup, self._measure, ctxsan, profile)
        if subject in EXPLOSIONS:  # It says first how long its main took.
            in_main = profile.with_suffix(".stderr").read_text(errors="replace").split()[0]
            run.exit_time = run.elapsed - float(in_main)
        if setup in (EXACT, SAMPLED) and isinstance(subject, Workload):
            run.totals, run.findings = fidelity.summary(ctxsan, profile)
        if setup.scale > 1:
            run.top_rows = fidelity.top_rows(ctxsan, profile)

    def _launcher(self, stem: Path) -> list[str]:
        return [str(self._measure), f"{stem}.usage"]

    def _execute(self, command: list[str], env: dict[str, str], stem: Path) -> Run:
        usage = stem.with_suffix(".usage")
        usage.unlink(missing_ok=True)
        with open(f"{stem}.stdout", "wb") as stdout, open(f"{stem}.stderr", "wb") as stderr:
            status = subprocess.call(
                command,
                cwd=stem.parent,
                env=os.environ | env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        if status:
            return Run(failure=f"ended with status {status}; see {stem}.stderr")
        if not usage.exists():
            raise Error(f"{command[0]} did not run the program under the prefix that it was given")
        cpu, elapsed, peak = Usage.read(usage)
        # The kernel may charge a very short run nothing, and ratios divide by this.
        return Run(max(cpu, 1e-6), elapsed, peak)
