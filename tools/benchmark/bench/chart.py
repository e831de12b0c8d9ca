"""Each job beside its strongest peer, as an SVG bar chart."""

import math
from html import escape
from itertools import groupby
from typing import Iterator

from .jobs import SECTION_TITLES
from .results import Comparison, Results, comparisons
from .tables import format_ratio

WIDTH, ROW, MARGIN = 940, 18, 12
PLOT_LEFT, PLOT_RIGHT = 520, 870
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16)
LOWEST, HIGHEST = TICKS[0], TICKS[-1]
INK, GRID, BAR = "#222", "#ddd", "#2b7bba"


def place(ratio: float) -> float:
    share = math.log(ratio / LOWEST) / math.log(HIGHEST / LOWEST)
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * min(max(share, 0), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def line(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}"/>'


def bar(row: Comparison, ratio: float, y: int) -> list[str]:
    left, right = sorted((place(1), place(ratio)))
    return [
        text(PLOT_LEFT - 8, y, f"{row.title} vs {row.peer_title}",
             'text-anchor="end"'),
        f'<rect x="{left:.1f}" y="{y - 10}" width="{max(right - left, 2):.1f}"'
        f' height="12" fill="{BAR}"/>',
        text(right + 6, y, format_ratio(ratio)),
    ]


def strongest(rows: list[Comparison]) -> Iterator[tuple[Comparison, float]]:
    """A job's fastest peer, or the device copy if it has no other."""
    for _, group in groupby(rows, lambda row: row.title):
        measured = [(row, row.ratio) for row in group if row.ratio]
        if measured:
            yield min(measured,
                      key=lambda each: (each[0].peer.name == "copy", each[1]))


def svg(machines: list[Results]) -> str:
    top = y = 3 * ROW
    marks = []
    for section, title in SECTION_TITLES.items():
        for results in machines if section != "sweep" else []:
            rows = list(strongest(comparisons(results, section)))
            if rows:
                y += ROW + 8
                marks.append(text(
                    MARGIN, y, f"{title}: {rows[0][0].record['device']}",
                    'font-weight="bold"'))
            for row, ratio in rows:
                y += ROW
                marks += bar(row, ratio, y)

    frame = [
        text(MARGIN, ROW + 4, "gpuvecop's speed over that of each job's "
             "strongest peer: further right is faster",
             'font-size="15" font-weight="bold"'),
    ]
    for tick in TICKS:
        frame += [line(place(tick), top, y + 8, "#888" if tick == 1 else GRID),
                  text(place(tick), top - 4, f"{tick:g} ×",
                       'text-anchor="middle"')]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
        f'height="{y + ROW}" font-family="sans-serif" font-size="12" '
        f'fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        *frame, *marks, "</svg>\n"])
