"""Results as Markdown: with a baseline for the terminal, else for the docs."""

import math
from itertools import groupby
from typing import Iterable, Iterator, Optional

from .jobs import (BEAMS, GPU_SECTIONS, MEL_FRAMES_A_SECOND, SECTION_TITLES,
                   Job, format_bytes)
from .results import Comparison, Results, comparisons, errors, seconds
from .targets import Baseline, judge_row, judge_soak, lead_over_cublas
from .worker import Record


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


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """Leaves out the cells that have no heading."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line[:len(header)])} |" for line in lines)


def race_table(rows: list[Comparison], baseline: Optional[Baseline]) -> str:
    header = ["Job", "gpuvecop", "Rate", "Beside", "Its time", "Speed ratio"]
    if baseline:
        header.append("Target")
        if rows and rows[0].job.section in GPU_SECTIONS:
            header.append("Speed over the saved")

    def lines() -> Iterator[list[str]]:
        for title, group in groupby(rows, lambda row: row.title):
            first, *others = group
            rate = "" if first.peer.cpu_time \
                else format_rate(first.job, first.record)
            yield [title, format_seconds(first.ours), rate, *beside(first),
                   baseline.judge(first) if baseline else ""]
            yield from (["", "", "", *beside(row), ""] for row in others)

    def beside(row: Comparison) -> list[str]:
        return [row.peer_title, format_seconds(row.theirs),
                format_ratio(row.ratio), judge_row(row)]

    return table(header, lines())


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


def soak_table(records: dict[str, Record], with_targets: bool) -> str:
    return table(
        ["Device", "Figure", "Measured"] + ["Target"] * with_targets,
        ([f"{record['device']} ({record['backend']})", figure["title"],
          f"{figure['value']:.1f}{figure['unit']}", judge_soak(figure)]
         for record in sorted(records.values(),
                              key=lambda each: str(each.get("backend")))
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


def section_text(results: Results, section: str,
                 baseline: Optional[Baseline]) -> list[str]:
    records = {name: record for name, record in results.records.items()
               if name.startswith(f"{section}/")}
    if not records:
        return []
    rows = comparisons(results, section)
    if section == "soak":
        body = [soak_table(records, bool(baseline))]
    elif section == "sweep":
        body = [sweep_table(rows)]
    elif baseline:
        body = [race_table(rows, baseline), *lead_over_cublas(rows)]
    else:
        body = [race_table([row for row in rows if row.ratio], None)]
    return [provenance(results, list(records.values())), *body,
            *(f"**Failed:** {name}, {error}"
              for name, record in records.items() for error in errors(record))]


def markdown(machines: list[Results],
             baseline: Optional[Baseline] = None) -> str:
    paragraphs = []
    for section, title in (SECTION_TITLES | {"soak": "Soak"}).items():
        text = [paragraph for results in machines
                for paragraph in section_text(results, section, baseline)]
        if text:
            paragraphs += [f"### {title}", *text]
    return "\n\n".join(paragraphs)
