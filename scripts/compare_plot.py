"""All the races of the comparison in one picture: a column for each problem, a band for each size."""

import math
from collections.abc import Iterator
from html import escape

from figures import duration, row_count
from racing import PROBLEMS, Result

NAMES_WIDTH, PANEL_WIDTH, LONGEST_BAR = 128, 244, 176
LANE, BAND_HEAD, BAND_FOOT = 21, 34, 26
INK, MUTED, FAINT = "#1f2328", "#59636e", "#e6e9ec"
OURS, RIVAL, FLOOR = "#0072b2", "#9db4c7", "#dde3e8"


def text(x: float, y: float, words: str, colour: str = INK, style: str = "") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" {style}>{escape(words)}</text>'
    )


def rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def band(
    panels: list[dict[str, Result]], rows: int, floor: str, top: float
) -> Iterator[str]:
    """The problems side by side, on one logarithmic scale, with the fastest entrants on top."""
    times = [
        {label: result["median_ms"] for label, result in panel.items()}
        for panel in panels
    ]
    labels = sorted(
        times[0], key=lambda label: math.prod(panel[label] for panel in times)
    )
    low = math.floor(math.log10(min(min(panel.values()) for panel in times) / 1.5))
    high = math.log10(max(max(panel.values()) for panel in times))
    per_decade = LONGEST_BAR / (high - low)
    first, height = top + BAND_HEAD, LANE * len(labels)

    for lane, label in enumerate(labels):
        style = 'text-anchor="end"' + (
            ' font-weight="bold"' if label == "tiebreak" else ""
        )
        yield text(NAMES_WIDTH - 10, first + LANE * lane + 15, label, INK, style)
    for column, (problem, panel) in enumerate(zip(PROBLEMS, times, strict=True)):
        left = NAMES_WIDTH + PANEL_WIDTH * column
        yield text(
            left,
            first - 8,
            f"{problem}, {row_count(rows)} rows",
            INK,
            'font-weight="bold"',
        )
        for decade in range(low, math.floor(high) + 1):
            x = left + per_decade * (decade - low)
            tick = f"{10**decade:g} ms" if decade < 3 else f"{10 ** (decade - 3)} s"
            yield rectangle(x, first, 1, height, FAINT)
            yield text(
                x,
                first + height + 13,
                tick,
                MUTED,
                'text-anchor="middle" font-size="10"',
            )
        for lane, label in enumerate(labels):
            y, length = (
                first + LANE * lane,
                per_decade * (math.log10(panel[label]) - low),
            )
            colour = {"tiebreak": OURS, floor: FLOOR}.get(label, RIVAL)
            yield rectangle(left, y + 3, length, LANE - 6, colour)
            yield text(
                left + length + 5, y + 15, duration(panel[label]), INK, 'font-size="12"'
            )


def draw(
    races: dict[tuple[str, int], dict[str, Result]], floor: str, machine: str
) -> str:
    shapes: list[str] = []
    top = 0
    for rows in sorted({rows for _, rows in races}):
        panels = [races[problem, rows] for problem in PROBLEMS]
        shapes += band(panels, rows, floor, top)
        top += BAND_HEAD + LANE * len(panels[0]) + BAND_FOOT
    width, height = NAMES_WIDTH + PANEL_WIDTH * len(PROBLEMS), top + 28
    caption = f"Median time of the whole process on a log scale; shorter is faster. {machine}."
    page = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13">'
    )
    background = rectangle(0, 0, width, height, "white")
    footer = text(12, top + 14, caption, MUTED, 'font-size="11"')
    return "\n".join([page, background, *shapes, footer, "</svg>\n"])
