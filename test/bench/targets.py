"""The rows of the table: what each needs measured, and its targets."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from typing import NamedTuple

import cases
import dicing
import fidelity
import reporting
import setups as s
import simulation
import timing
from results import Failed, Missing, Results, Run
from subjects import ACCOUNTS, BARRIER, EMPTY, EXPLOSIONS, HUGE, LIBRARY_CALLS, MILLION, MIXED_HEAP
from subjects import ONE_READER, ONE_THREAD, OSTREAM, STENCIL, STRING_MAP, TEN_MILLION, TENFOLD
from subjects import TWO_READERS, TWO_THREADS, WORKING_SET, Probe

Ratio = Callable[[Results, str], float]
Recalls = Callable[[Results, str], list[fidelity.Recall]]


class Figure(NamedTuple):
    value: float
    text: str


@dataclass(frozen=True)
class Target:
    title: str
    wording: str  # With {} for the limit.
    limit: float | None  # None for a figure that is only shown.
    measure: Callable[[Results], Figure]
    at_least: bool = False
    caption: str = ""  # Names the figure in the manual, unless a table by program has it.

    def is_met(self, figure: Figure) -> bool:
        assert self.limit is not None
        value = round(figure.value, 9)  # A mean that equals the limit may be off in its last bit.
        return value >= self.limit if self.at_least else value <= self.limit


@dataclass(frozen=True)
class Row:
    targets: tuple[Target, ...] = ()
    setups: tuple[s.Setup, ...] = ()  # Run on every workload, each beside its native run.
    probes: tuple[Probe, ...] = ()
    builds: tuple[s.Build, ...] = ()  # Timed on every workload.
    probe_setups: tuple[s.Setup, ...] = (s.NATIVE, s.EXACT)
    compiled: tuple[Probe, ...] = ()  # Their plain and default builds are timed, and not run.


def each_program(results: Results, ratio: Ratio) -> dict[str, float]:
    """Skips programs that have not been measured. A failed one spoils the figure."""
    values = {}
    for program in results.programs:
        try:
            values[program] = ratio(results, program)
        except Failed:
            raise
        except Missing:
            continue
    if not values:
        raise Missing
    return values


def _coverage(results: Results, values: dict[str, float]) -> str:
    total = len(results.programs)
    return f" [{len(values)} of {total} programs]" if len(values) < total else ""


def times(value: float) -> Figure:
    return Figure(value, f"{value:.2f}x")


def mean(ratio: Ratio) -> Callable[[Results], Figure]:
    def measure(results: Results) -> Figure:
        values = each_program(results, ratio)
        value = geometric_mean(values.values())
        return Figure(value, times(value).text + _coverage(results, values))

    return measure


def worst(ratio: Ratio, unit: str = "x") -> Callable[[Results], Figure]:
    def measure(results: Results) -> Figure:
        values = each_program(results, ratio)
        program, value = max(values.items(), key=lambda item: item[1])
        return Figure(value, f"{value:.2f}{unit} ({program}){_coverage(results, values)}")

    return measure


def slowdown(setup: s.Setup, base: s.Setup | None = None) -> Ratio:
    return lambda results, program: results.slowdown(program, setup, base)


def growth(setup: s.Setup, base: s.Setup | None = None) -> Ratio:
    return lambda results, program: results.growth(program, setup, base)


def build_time(results: Results, program: str) -> float:
    plain, ours = results.built(program, s.PLAIN), results.built(program, s.DEFAULT)
    if plain.jobs != ours.jobs:
        raise Missing
    return ours.cpu / plain.cpu


def long_overhead(results: Results, program: str) -> float:
    return results.slowdown(program, s.LONG_EXACT) / results.slowdown(program, s.EXACT)


def long_profile(results: Results, program: str) -> float:
    long, short = results.run(program, s.LONG_EXACT), results.run(program, s.EXACT)
    return long.profile_size / short.profile_size


def page_size(results: Results, program: str) -> float:
    return results.run(program, s.PAGE).page_size / 1e6


def page_opening(results: Results, program: str) -> float:
    return results.run(program, s.PAGE).page_opening


def merge_growth(results: Results, program: str) -> float:
    return results.run(program, s.MERGE).merge_growth


def _working_set(results: Results) -> Figure:
    return times(results.growth(WORKING_SET.name, s.EXACT))


def _threads(results: Results) -> Figure:
    one, two = (results.slowdown(probe.name, s.EXACT) for probe in (ONE_THREAD, TWO_THREADS))
    return times(two / one)


def _readers(results: Results) -> Figure:
    ours, theirs = (
        results.run(TWO_READERS.name, setup).cpu / results.run(ONE_READER.name, setup).cpu
        for setup in (s.EXACT, s.TSAN)
    )
    return Figure(ours / theirs, f"{ours:.2f}x, and {theirs:.2f}x under TSan")


def _build_growth(results: Results) -> Figure:
    ours, plain = (
        results.built(TENFOLD.name, build).cpu / results.built(HUGE.name, build).cpu
        for build in (s.DEFAULT, s.PLAIN)
    )
    return Figure(ours / plain, f"{ours:.1f}x, and {plain:.1f}x in the plain build")


def _explosion(title: str, limit: float, unit: str, figure: Callable[[Run], float]) -> Target:
    def measure(results: Results) -> Figure:
        values = {each.arguments[0]: figure(results.run(each.name, s.EXACT)) for each in EXPLOSIONS}
        text = ", ".join(f"{shape} {value:.3g} {unit}" for shape, value in values.items())
        return Figure(max(values.values()), text)

    return Target(title, f"at most {{}} {unit}", limit, measure, caption=title)


def _sampled_totals(metric: str) -> Callable[[Results], Figure]:
    def error(results: Results, program: str) -> float:
        ratios = (fidelity.total_ratio(results, program, each) for each in fidelity.TOTALS[metric])
        return 100 * max(abs(ratio - 1) for ratio in ratios)

    return worst(error, "%")


def _empty(results: Results) -> Figure:
    ours, native = (results.run(EMPTY.name, setup).elapsed for setup in (s.EXACT, s.NATIVE))
    extra = 1000 * (ours - native)
    return Figure(extra, f"{extra:.1f} ms")


def _report(probe: Probe, peer: str | None) -> Callable[[Results], Figure]:
    """The worst view's time, over that of a peer or else of the same view at a million contexts."""

    def measure(results: Results) -> Figure:
        own, base = (results.run(each.name, s.REPORT).report_times for each in (probe, MILLION))
        ratios = {view: own[view] / base[peer or view] for view in reporting.VIEWS}
        text = ", ".join(f"{view} {ratio:.1f}x" for view, ratio in ratios.items())
        return Figure(max(ratios.values()), text)

    return measure


def _row_recalls(grouping: str) -> Recalls:
    return lambda results, program: [
        fidelity.recall(results, program, grouping, kind) for kind in fidelity.KINDS
    ]


def _finding_recalls(results: Results, program: str) -> list[fidelity.Recall]:
    return [fidelity.findings_recall(results, program)]


def _fidelity(recalls: Recalls) -> Callable[[Results], Figure]:
    def measure(results: Results) -> Figure:
        lowest = each_program(results, lambda *of: min(each.share for each in recalls(*of)))
        every = [each for program in lowest for each in recalls(results, program)]
        least = min(every, key=lambda each: (each.share, -each.wanted))
        total = fidelity.Recall(sum(each.found for each in every), sum(e.wanted for e in every))
        text = f"{least} at worst, {total} in all{_coverage(results, lowest)}"
        return Figure(least.share * fidelity.EXACT_TOP, text)

    return measure


def _cachegrind(results: Results, misses: Ratio = simulation.misses_over_cachegrind) -> Figure:
    ratios = each_program(results, misses)
    differences = {program: 100 * (ratio - 1) for program, ratio in ratios.items()}
    text = ", ".join(f"{program} {each:+.1f}%" for program, each in differences.items())
    return Figure(max(abs(each) for each in differences.values()), text)


def _time_overlap(results: Results) -> Figure:
    def overlap(results: Results, program: str) -> float:
        ours, theirs = (results.run(program, each).time_shares for each in (s.TIME, s.PERF))
        return timing.overlap(ours, theirs)

    overlaps = each_program(results, overlap)
    value = fmean(overlaps.values())
    text = ", ".join(f"{program} {each:.2f}" for program, each in overlaps.items())
    return Figure(value, f"{value:.2f}: {text}")


def _ranking(example: str) -> Target:
    def measure(results: Results) -> Figure:
        wrong, figures = simulation.ranking(results, example)
        return Figure(wrong, f"{wrong} ({figures})")

    return Target(f"{example}.c, cycles against time", "{} pairs out of order", 0, measure,
                  caption=f"{example}.c: pairs of variants that cycles and time order differently")


def _trace_size(results: Results, program: str) -> float:
    return results.run(program, s.TRACE).dicing["bytes"]


def _replay(results: Results, program: str) -> float:
    return results.run(program, s.REPLAY).dicing["replay"] / results.run(program, s.CACHE).cpu


def _confirmed(results: Results) -> Figure:
    found = {name: results.run(case.name, s.CONFIRM).dicing for name, case in dicing.CASES.items()}
    words = (
        f"{name} saves {each['gain']:.0%} ({each['low']:.0%} to {each['high']:.0%})"
        for name, each in found.items()
    )
    count = sum(each["confirmed"] for each in found.values())
    return Figure(count, f"{count:.0f}: {'; '.join(words)}")


def _speed_up(case: str) -> Target:
    def measure(results: Results) -> Figure:
        before, after = (results.run(each.name, s.NATIVE).cpu for each in cases.PAIRS[case])
        return times(before / after)

    title = f"{case}, speed-up of its fix"
    return Target(title, "at least {}x", 1.05, measure, at_least=True, caption=title)


def _probe_time(title: str, limit: float, probe: Probe) -> Target:
    return _of_probe(title, "native", limit, slowdown(s.EXACT), probe)


def _of_probe(title: str, base: str, limit: float, ratio: Ratio, probe: Probe) -> Target:
    return Target(title, f"at most {{}}x {base}", limit,
                  lambda results: times(ratio(results, probe.name)),
                  caption=f"{title}, over {base}")


def _time_row(title: str, limit: float, setup: s.Setup, base: s.Setup = s.NATIVE) -> Row:
    wording = "at most {}x " + ("native" if base == s.NATIVE else f"{base.title}'s time")
    return Row((Target(title, wording, limit, mean(slowdown(setup, base))),), (setup, base))


_TIME, _MEMORY = slowdown(s.EXACT, s.TSAN), growth(s.EXACT, s.TSAN)
_RACE = slowdown(s.RACE, s.TSAN)
_BUILD = "at most {}x the plain build"
_TOP = "at least {} of the top 5 in the top 10"

ROWS = {
    "default": Row(
        (
            Target("Default", "at most {}x TSan's time", 1.3, mean(_TIME)),
            Target("Default, worst program", "at most {}x TSan's time", 1.8, worst(_TIME)),
            Target("Default, peak memory", "at most {}x TSan's", 1, mean(_MEMORY)),
        ),
        (s.ASAN, s.TSAN, s.EXACT),
    ),
    "working-set": Row(
        (Target("Peak memory, 1 GB of doubles", "at most {}x native", 5, _working_set,
                caption="Peak memory with 1 GB of doubles, over native"),),
        probes=(WORKING_SET,),
    ),
    "small-objects": Row(
        (
            _of_probe("Peak memory, small mixed objects", "native", 5, growth(s.EXACT), MIXED_HEAP),
            _of_probe("Peak memory, a map of strings", "native", 5, growth(s.EXACT), STRING_MAP),
        ),
        probes=(MIXED_HEAP, STRING_MAP),
    ),
    "explosion": Row(
        (
            _explosion("Exploding contexts, peak memory", 512, "MB", lambda run: run.peak / 2**20),
            _explosion("Exploding contexts, time to exit", 5, "s", lambda run: run.exit_time),
        ),
        probes=EXPLOSIONS,
    ),
    "dead-store": _time_row("dead-store build", 0.6, s.DEAD_STORE, s.TSAN),
    "calls": _time_row("calls build", 1.4, s.CALLS),
    "objects": _time_row("Default build, objects", 1.3, s.OBJECTS, s.EXACT),
    "scope": _time_row("scope build", 1.3, s.SCOPE, s.EXACT),
    "sample": _time_row("Default build, sample=100", 1.8, s.SAMPLED),
    "sampled-counts": Row(
        (
            Target("Sampled totals of bytes", "within {}%", 15, _sampled_totals("bytes"),
                   caption="Largest error of sample=100 in a total of bytes"),
            Target("Sampled totals of waste", "none", None, _sampled_totals("wasted"),
                   caption="Largest error of sample=100 in a total of waste"),
            Target("Sampled findings", _TOP, 4, _fidelity(_finding_recalls), at_least=True,
                   caption="Exact top five findings in the top ten of sample=100"),
        ),
        (s.EXACT, s.SAMPLED),
    ),
    "start": _time_row("Default build, start=0", 1.7, s.STOPPED),
    "build-time": Row(
        (
            Target("Build time", _BUILD, 3, mean(build_time)),
            Target("Build time, worst program", _BUILD, 3, worst(build_time)),
        ),
        builds=(s.PLAIN, s.DEFAULT),
    ),
    "huge-function": Row(
        (
            _of_probe("Build time, one huge function", "the plain build", 3, build_time, HUGE),
            _of_probe("Build time, ten times that", "the plain build", 3, build_time, TENFOLD),
            Target("Build time, growth between them", "at most {}x the plain build's", 1.5,
                   _build_growth, caption="Build time of a function ten times as large"),
        ),
        compiled=(HUGE, TENFOLD),
    ),
    "readers": Row(
        (Target("Two threads that read one table", "at most {}x TSan's ratio", 1, _readers,
                caption="CPU time of two threads that read one table, over one's"),),
        probes=(ONE_READER, TWO_READERS),
        probe_setups=(s.NATIVE, s.TSAN, s.EXACT),
    ),
    "threads": Row(
        (Target("Two threads on private data", "at most {}x one's overhead", 1.1, _threads,
                caption="Overhead of two threads on private data, over one's"),),
        probes=(ONE_THREAD, TWO_THREADS),
    ),
    "calls-out": Row(
        (
            _probe_time("Short calls into a library", 4, LIBRARY_CALLS),
            _probe_time("std::ostream << long", 4, OSTREAM),
            _probe_time("Assembly that clobbers memory", 20, BARRIER),
        ),
        probes=(LIBRARY_CALLS, OSTREAM, BARRIER),
    ),
    "empty": Row(
        (Target("Empty program, start to exit", "at most {} ms more than native", 5, _empty,
                caption="Time added to an empty program"),),
        probes=(EMPTY,),
    ),
    "scale": Row(
        (
            Target("Scale 10, overhead", "at most {}x scale 1's", 1.2, mean(long_overhead)),
            Target("Scale 10, profile size", "at most {}x scale 1's", 1.2, mean(long_profile)),
        ),
        (s.EXACT, s.LONG_EXACT),
    ),
    "fidelity": Row(
        (
            Target("Sampled rows, by both paths", _TOP, 4, _fidelity(_row_recalls("paths")),
                   at_least=True,
                   caption="Exact top five rows in the top ten of sample=100, at scale 10"),
            Target("Sampled rows, by line", "none", None, _fidelity(_row_recalls("line"))),
        ),
        (s.LONG_EXACT, s.LONG_SAMPLED),
    ),
    **{setup.name: _time_row(setup.title, 20, setup) for setup in s.CLIENTS},
    **{setup.name: _time_row(setup.title, 50, setup) for setup in s.COMPUTATION},
    "page": Row(
        (
            Target("HTML page, largest", "at most {} MB", 10, worst(page_size, " MB"),
                   caption="Largest HTML page"),
            Target("HTML page, slowest to open", "at most {} s", 2, worst(page_opening, " s"),
                   caption="Longest time to open a page"),
        ),
        (s.PAGE,),
    ),
    "report": Row(
        (
            Target("Report, 1M contexts", "at most {}x sort's time", 3, _report(MILLION, "sort"),
                   caption="Report of 1M contexts, over sort's time"),
            Target("Report, 10M contexts", "at most {}x 1M's time", 12, _report(TEN_MILLION, None),
                   caption="Report of 10M contexts, over that of 1M"),
        ),
        probes=(MILLION, TEN_MILLION),
        probe_setups=(s.NATIVE, s.REPORT),
    ),
    "merge": Row(
        (Target("10,000 merged, peak memory", "at most {}x that of 2", 1.5, worst(merge_growth),
                caption="Peak memory to merge 10,000 profiles, over 2"),),
        (s.MERGE,),
    ),
    "time": Row(
        (Target("time, overlap with perf", "at least {}", 0.85, _time_overlap, at_least=True,
                caption="Overlap of `time` with perf's shares, by function"),),
        (s.PERF, s.TIME),
    ),
    "cache": _time_row("cache build, two levels", 0.25, s.CACHE, s.CALLGRIND_CACHE),
    "reuse": _time_row("reuse build", 40, s.REUSE),
    "branch": Row((Target("branch build", "none", None, mean(slowdown(s.BRANCH))),), (s.BRANCH,)),
    "cachegrind": Row(
        (Target("L1 misses", "within {}% of Cachegrind's", 10, _cachegrind,
                caption="L1 misses, against Cachegrind's"),),
        (s.CACHEGRIND, s.CACHE, *s.XZ_CACHES),
    ),
    "icache": Row(
        (
            Target("Instruction misses", "within {}% of Cachegrind's", 30,
                   lambda results: _cachegrind(results, simulation.i1_misses_over_cachegrind),
                   caption="Instruction misses, against Cachegrind's"),
            Target("icache build, worst program", "at most {}x Cachegrind's time", 0.25,
                   worst(slowdown(s.ICACHE, s.CACHEGRIND_I1)),
                   caption="icache at worst, over Cachegrind's time"),
        ),
        (s.CACHEGRIND_I1, s.ICACHE),
    ),
    "cache-examples": Row(
        tuple(map(_ranking, simulation.PROBES)),
        probes=tuple(probe for each in simulation.PROBES.values() for probe in each.values()),
        probe_setups=(s.NATIVE, s.OWN_CACHE),
    ),
    "race": Row(
        (Target("race, worst program", "at most {}x TSan's time", 1.5, worst(_RACE),
                caption="race at worst, over TSan's time"),),
        (s.TSAN, s.RACE),
    ),
    "race-threads": Row(
        (
            _of_probe("race, threads with locks", "TSan's time", 1.5, _RACE, ACCOUNTS),
            _of_probe("race, OpenMP loops", "TSan's time", 1.5, _RACE, STENCIL),
        ),
        probes=(ACCOUNTS, STENCIL),
        probe_setups=(s.NATIVE, s.TSAN, s.RACE),
    ),
    "trace": Row(
        (
            Target("trace build", "at most {}x native", 15, mean(slowdown(s.TRACE))),
            Target("trace, largest", "at most {} bytes an access", 2, worst(_trace_size, " bytes"),
                   caption="Largest trace, for each access"),
        ),
        (s.TRACE,),
    ),
    "replay": Row(
        (Target("dice chunks", "at most {}x live cache's time", 1, mean(_replay),
                caption="dice chunks, over a run with cache"),),
        (s.CACHE, s.REPLAY),
    ),
    "dice": Row(
        (Target("Resolutions confirmed by timing", "at least {}", 2, _confirmed, at_least=True,
                caption="The Dicer's changes that timing confirms"),),
        probes=tuple(dicing.CASES.values()),
        probe_setups=(s.NATIVE, s.CONFIRM),
    ),
    "cases": Row(
        tuple(map(_speed_up, cases.PAIRS)),
        probes=tuple(case for pair in cases.PAIRS.values() for case in pair),
        probe_setups=(s.NATIVE,),
    ),
    "callgrind": Row(setups=(s.CALLGRIND,)),
}
