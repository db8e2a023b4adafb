"""The results as tables, for a terminal or in Markdown. Only the first form has the targets."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import fidelity
import targets
from results import Failed, Missing, Results
from setups import BRANCH, CACHE, CALLGRIND_CACHE, COLUMNS, NATIVE, OTHERS, PLAIN, RACE, REUSE
from setups import Setup

Cell = Callable[[str], str]
ABSENT = "-"


class Table(NamedTuple):
    title: str
    lines: list[list[str]]  # The first is the heading.
    numeric: bool = True


def _or_absent(cell: Callable[[], str]) -> str:
    try:
        return cell()
    except Failed:
        return "failed"
    except Missing:
        return ABSENT


def _by_program(
    results: Results, title: str, figures: dict[str, Cell], ratios: dict[str, targets.Ratio]
) -> Table:
    """A line for each program with its figures and then its ratios, and the ratios' means."""

    def show(ratio: targets.Ratio, program: str) -> str:
        return targets.times(ratio(results, program)).text

    def mean(heading: str) -> str:
        if heading == RACE.title:  # It watches nothing on one thread, so a mean hides its cost.
            return ABSENT
        values = targets.each_program(results, ratios[heading]).values()
        return targets.times(geometric_mean(values)).text

    columns: list[Cell] = [*figures.values(), *(partial(show, ratio) for ratio in ratios.values())]
    lines = [["Program", *figures, *ratios]]
    for program in results.programs:
        cells = [_or_absent(partial(column, program)) for column in columns]
        if set(cells) != {ABSENT}:
            lines.append([program, *cells])
    if ratios and len(lines) > 1:
        means = [_or_absent(partial(mean, heading)) for heading in ratios]
        lines.append(["Geometric mean", *[""] * len(figures), *means])
    return Table(title, lines)


def _verdict(results: Results, target: targets.Target) -> list[str]:
    try:
        figure = target.measure(results)
    except Failed:
        return [ABSENT, "failed"]
    except Missing:
        return [ABSENT, "not run"]
    if target.limit is None:
        return [figure.text, ABSENT]
    return [figure.text, "met" if target.is_met(figure) else "missed"]


def _program_tables(results: Results) -> Iterator[Table]:
    def over_native(ratio: Callable[[Setup], targets.Ratio]) -> dict[str, targets.Ratio]:
        return {setup.title: ratio(setup) for setup in COLUMNS if setup != NATIVE}

    yield _by_program(
        results,
        "CPU time over native",
        {"Native": lambda program: f"{results.run(program, NATIVE).cpu:.2f} s"},
        over_native(targets.slowdown),
    )
    yield _by_program(
        results,
        "Peak memory over native",
        {"Native": lambda program: f"{results.run(program, NATIVE).peak / 2**20:.1f} MB"},
        over_native(targets.growth),
    )
    yield _by_program(
        results,
        "Build time, and scale 10 over scale 1",
        {"Plain build": lambda program: f"{results.built(program, PLAIN).cpu:.1f} s"},
        {
            "CtxSan build": targets.build_time,
            "Overhead": targets.long_overhead,
            "Profile size": targets.long_profile,
        },
    )
    yield _by_program(
        results,
        "Add-ons and other analyses: CPU time over native",
        {},
        {each.title: targets.slowdown(each) for each in OTHERS},
    )
    yield _by_program(
        results,
        "The machine model: CPU time over native",
        {},
        {each.title: targets.slowdown(each) for each in (CACHE, CALLGRIND_CACHE, REUSE, BRANCH)},
    )


def _target_tables(results: Results) -> Iterator[Table]:
    def recall(grouping: str, kind: str, program: str) -> str:
        return str(fidelity.recall(results, program, grouping, kind))

    def ratio(total: str, program: str) -> str:
        return f"{fidelity.total_ratio(results, program, total):.2f}"

    yield _by_program(
        results,
        "Totals of sample=100 over exact ones, and the exact top five findings in its top ten",
        {total: partial(ratio, total) for each in fidelity.TOTALS.values() for total in each}
        | {"findings": lambda program: str(fidelity.findings_recall(results, program))},
        {},
    )
    for grouping, words in ("paths", "both paths"), ("line", "line"):
        yield _by_program(
            results,
            f"At scale 10, exact top five rows in the sampled top ten, by {words}",
            {kind: partial(recall, grouping, kind) for kind in fidelity.KINDS},
            {},
        )
    lines = [
        [target.title, target.wording.format(target.limit), *_verdict(results, target)]
        for row in targets.ROWS.values()
        for target in row.targets
    ]
    yield Table("Targets", [["Build and options", "Target", "Measured", "Result"], *lines], False)


def _other_figures(results: Results) -> Iterator[Table]:
    lines = [
        [target.caption, _or_absent(lambda: target.measure(results).text)]
        for row in targets.ROWS.values()
        for target in row.targets
        if target.caption
    ]
    measured = [line for line in lines if line[1] != ABSENT]
    yield Table("Other figures", [["Figure", "Measured"], *measured], False)


def _plain(table: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table.lines)]
    align = str.rjust if table.numeric else str.ljust
    return [table.title] + [
        "  ".join(["", first.ljust(widths[0]), *map(align, rest, widths[1:])]).rstrip()
        for first, *rest in table.lines
    ]


def _markdown(table: Table) -> list[str]:
    heading, *body = table.lines
    rule = ["---"] + ["---:" if table.numeric else "---"] * (len(heading) - 1)
    lines = [f"| {' | '.join(line)} |" for line in (heading, rule, *body)]
    return [f"## {table.title}", "", *lines]


def render(results: Results, markdown: bool) -> str:
    facts = [f"{name}: {value}" for name, value in results.about.items()]
    facts += [f"Failed: {failure}" for failure in results.failures()]
    if len({run.ctxsan for run in results.runs.values() if run.ctxsan}) > 1:
        facts.append("Warning: these figures come from more than one build of CtxSan")
    blocks = [[f"- {fact}" if markdown else fact for fact in facts]]
    style, rest = (_markdown, _other_figures) if markdown else (_plain, _target_tables)
    tables = [*_program_tables(results), *rest(results)]
    blocks += [style(table) for table in tables if len(table.lines) > 1]
    return "\n\n".join("\n".join(block) for block in blocks)
