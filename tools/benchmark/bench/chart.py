"""The comparisons that have targets, as an SVG bar chart."""

import math
from html import escape

from .jobs import SECTION_TITLES
from .results import Comparison, Results, comparisons
from .tables import format_ratio

WIDTH, ROW, MARGIN = 940, 18, 12
PLOT_LEFT, PLOT_RIGHT = 480, 870
LOWEST, HIGHEST = 0.25, 256
TICKS = (0.25, 1, 4, 16, 64, 256)
COLOURS = {"met": "#2b7bba", "missed": "#d9730d"}
INK, GRID = "#222", "#ddd"


def place(ratio: float) -> float:
    share = math.log(ratio / LOWEST) / math.log(HIGHEST / LOWEST)
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * min(max(share, 0), 1)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def line(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}"/>'


def bar(row: Comparison, ratio: float, y: int) -> list[str]:
    target = max(row.peer.targets)
    left, right = sorted((place(1), place(ratio)))
    return [
        text(PLOT_LEFT - 8, y, f"{row.job.title} vs {row.peer_title}",
             'text-anchor="end"'),
        f'<rect x="{left:.1f}" y="{y - 10}" width="{max(right - left, 2):.1f}"'
        f' height="12" fill="{COLOURS[row.verdict(target)]}"/>',
        line(place(target), y - 12, y + 4, INK),
        text(max(right, place(target)) + 6, y, format_ratio(ratio),
             f'fill="{COLOURS[row.verdict(target)]}"'),
    ]


def svg(machines: list[Results]) -> str:
    top = y = 4 * ROW
    marks = []
    for section, title in SECTION_TITLES.items():
        for results in machines:
            rows = [(row, row.ratio) for row in comparisons(results, section)
                    if row.peer.targets and row.ratio]
            if rows:
                y += ROW + 8
                marks.append(text(
                    MARGIN, y, f"{title}: {rows[0][0].record['device']}",
                    'font-weight="bold"'))
            for row, ratio in rows:
                y += ROW
                marks += bar(row, ratio, y)

    frame = [
        text(MARGIN, ROW + 4, "gpuvecop's speed over its peer's or the "
             "limit's: further right is faster",
             'font-size="15" font-weight="bold"'),
        text(MARGIN, 2 * ROW + 4, "A black stroke marks the target. "
             "Blue meets it, orange misses it."),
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
