"""Results as Markdown."""

import math
from itertools import groupby
from typing import Iterable, Optional

from .jobs import (BEAMS, MEL_FRAMES_A_SECOND, ONE_VECTOR, SECTION_TITLES, Job,
                   format_bytes)
from .results import Comparison, Results, comparisons, errors, seconds
from .worker import Record

SHAPES_AHEAD_OF_CUBLAS = 2


def format_seconds(value: Optional[float]) -> str:
    if value is None:
        return "–"
    scaled, unit = (value * 1e3, "ms") if value >= 0.9995e-3 \
        else (value * 1e6, "µs")
    return f"{scaled:.{0 if scaled >= 100 else 1 if scaled >= 10 else 2}f} " \
        f"{unit}"


def format_ratio(ratio: Optional[float]) -> str:
    if ratio is None:
        return "–"
    return f"{ratio:.{2 if ratio < 10 else 1}f} ×"


def format_rate(job: Job, record: Record) -> str:
    time = seconds(record, job.product)
    if time is None:
        return "–"
    if job.kind == "logmel":
        return f"{job.sizes[0] / MEL_FRAMES_A_SECOND / time:.0f} × real time"
    if job.kind in ("sgemv", "channels", "beams") and job.sizes[2] > 1:
        flops = 2 * math.prod(job.sizes) * (BEAMS if job.kind == "beams"
                                            else 1)
        return f"{flops / time / 1e9:.0f} GFLOP/s"
    size = job.input_bytes if job.section == "bus" else record["traffic"]
    rate = size / time / 1e9
    return f"{rate:.{0 if rate >= 100 else 1}f} GB/s"


def stress(verdict: str) -> str:
    return f"**{verdict}**" if verdict == "missed" else verdict


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def comparison_cells(comparison: Comparison) -> list[str]:
    return [comparison.peer_title,
            format_seconds(seconds(comparison.record, comparison.peer.name)),
            format_ratio(comparison.ratio),
            ", ".join(f"{target:.2g} {stress(comparison.verdict(target))}"
                      for target in comparison.peer.targets)]


def race_table(rows: list[Comparison]) -> str:
    def cells(row: Comparison) -> list[str]:
        first = [row.job.title,
                 format_seconds(seconds(row.record, row.job.product)),
                 format_rate(row.job, row.record)]
        if row.peer != row.job.peers[0]:
            first = [""] * len(first)
        return first + comparison_cells(row)

    return table(["Job", "gpuvecop", "Rate", "Beside", "Its time",
                  "Speed ratio", "Target"], map(cells, rows))


def lead_over_cublas(rows: list[Comparison]) -> list[str]:
    ratios = [row.ratio for row in rows if row.peer.name == "cublas"
              and row.job.sizes in ONE_VECTOR and row.ratio]
    if len(ratios) < len(ONE_VECTOR):
        return []
    ahead = sum(ratio > 1 for ratio in ratios)
    verdict = "met" if ahead >= SHAPES_AHEAD_OF_CUBLAS else "missed"
    return [f"Ahead of cuBLAS on {ahead} of the first {len(ratios)} shapes. "
            f"Target: {SHAPES_AHEAD_OF_CUBLAS}, {stress(verdict)}."]


def break_even(rows: list[Comparison]) -> str:
    """The least size from which the GPU is ahead at every size measured."""
    answer = f"not up to {format_bytes(rows[-1].job.input_bytes)}"
    for row in reversed(rows):
        if row.ratio is None or row.ratio <= 1:
            break
        answer = format_bytes(row.job.input_bytes)
    return answer


def sweep_table(rows: list[Comparison]) -> str:
    sizes = sorted({row.job.input_bytes for row in rows})
    lines = []
    for subject, group in groupby(rows, lambda row: row.job.subject):
        series = list(group)
        ratios = {row.job.input_bytes: row.ratio for row in series}
        lines.append([subject, break_even(series),
                      *(format_ratio(ratios.get(size)) for size in sizes)])
    return table(["GPU's speed over the CPU back end's", "Pays from",
                  *map(format_bytes, sizes)], lines)


def soak_table(records: dict[str, Record]) -> str:
    return table(
        ["Device", "Figure", "Measured", "Target"],
        ([f"{record['device']} ({record['backend']})", figure["title"],
          f"{figure['value']:.1f}{figure['unit']}",
          f"under {figure['most']}{figure['unit']} " + stress(
              "met" if figure["value"] < figure["most"] else "missed")]
         for record in records.values()
         for figure in record.get("figures", [])))


def provenance(results: Results, records: list[Record]) -> str:
    """The hardware, the dates and the peers' versions."""
    facts = [f"{record['device']} ({record['driver']})"
             for record in records if "timings" in record]
    facts += [f"host: {results.processor}"]
    facts += [timing["version"] for record in records
              for timing in record.get("timings", {}).values()
              if "version" in timing]
    facts += [record["date"] for record in records]
    return "; ".join(dict.fromkeys(facts)) + "."


def section_text(results: Results, section: str) -> list[str]:
    records = {name: record for name, record in results.records.items()
               if name.startswith(f"{section}/")}
    if not records:
        return []
    rows = comparisons(results, section)
    if section == "soak":
        body = [soak_table(records)]
    elif section == "sweep":
        body = [sweep_table(rows)]
    else:
        body = [race_table(rows), *lead_over_cublas(rows)]
    return [provenance(results, list(records.values())), *body,
            *(f"**Failed:** {name}, {error}"
              for name, record in records.items() for error in errors(record))]


def markdown(machines: list[Results]) -> str:
    paragraphs = []
    for section, title in (SECTION_TITLES | {"soak": "Soak"}).items():
        text = [paragraph for results in machines
                for paragraph in section_text(results, section)]
        if text:
            paragraphs += [f"### {title}", *text]
    return "\n\n".join(paragraphs)
