"""The slowdowns as an SVG bar chart."""

import math
from contextlib import suppress
from html import escape
from statistics import geometric_mean

import setups
from commands import Error
from results import Missing, Results
from targets import each_program, slowdown

# Mid tones on no background, which read on both light and dark pages.
INK = "#7d8590"
SERIES = (
    ("ASan", setups.ASAN, "#a9b1ba"),
    ("TSan", setups.TSAN, "#68727e"),
    ("CtxSan", setups.EXACT, "#2f81f7"),
    ("CtxSan sampled", setups.SAMPLED, "#2bb5a0"),
    ("Callgrind", setups.CALLGRIND, "#d99a3d"),
)
MEAN = "geometric mean"
BAR, GAP, LEFT, TOP, BASE, HEIGHT = 18, 16, 40, 62, 262, 290
GROUP = BAR * len(SERIES) + GAP


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def _rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y:.1f}" width="{width}" height="{height:.1f}" fill="{colour}"/>'


def render(results: Results) -> str:
    series = []
    for title, setup, colour in SERIES:
        with suppress(Missing):
            values = each_program(results, slowdown(setup))
            series.append((title, colour, {**values, MEAN: geometric_mean(values.values())}))
    if not series:
        raise Error("there are no times to draw")
    groups = [name for name in (*results.programs, MEAN) if any(name in s[2] for s in series)]
    width = LEFT + max(GROUP * len(groups), 620) + GAP
    # On a logarithmic axis from 1x, Callgrind does not flatten the other bars.
    highest = max(2, *(value for _, _, values in series for value in values.values()))

    def level(value: float) -> float:
        return BASE - (BASE - TOP) * math.log(max(value, 1), highest)

    title = "CPU time over native (log scale; lower is better)"
    parts = [f"<title>{title}</title>", _text(LEFT, 16, title, 'font-weight="bold"')]
    for tick in (digit * 10**power for power in range(4) for digit in (1, 2, 5)):
        if tick <= highest:
            parts += [
                f'<path d="M{LEFT} {level(tick):.1f}H{width}" stroke="{INK}" opacity=".25"/>',
                _text(LEFT - 6, level(tick) + 4, f"{tick}x", 'text-anchor="end"'),
            ]
    for index, name in enumerate(groups):
        style = 'text-anchor="middle"' + (' font-weight="bold"' if name == MEAN else "")
        parts.append(_text(LEFT + GROUP * (index + 0.5), BASE + 18, name, style))
    legend = LEFT
    for place, (title, colour, values) in enumerate(series):
        parts += [_rectangle(legend, 27, 11, 11, colour), _text(legend + 16, 37, title)]
        legend += 40 + 7 * len(title)
        for name, value in values.items():
            x, y = LEFT + GROUP * groups.index(name) + GAP // 2 + BAR * place, level(value)
            label = f"{value:.1f}" if value < 9.95 else f"{value:.0f}"
            parts += [
                _rectangle(x, y, BAR - 2, BASE - y, colour),
                _text(x + BAR / 2 - 1, y - 3, label, 'text-anchor="middle" font-size="10"'),
            ]
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" '
        f'viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
