"""Memory over a long run, cost against size, and the element's footprint.

Each figure comes from a fresh worker, so that no earlier job's memory counts.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .jobs import KIB, MIB, format_bytes
from .worker import Record, Worker

BACKENDS = ("cpu", "opencl", "level-zero")

# Flat: under two bytes for each buffer of a million.
MOST_GROWTH_MB = 2
# About ten: caches and page tables may add half as much again.
MOST_FOR_TEN_TIMES = 15
MOST_FOOTPRINT_MB = 10


@dataclass(frozen=True)
class Bed:
    program: Path
    backend: str
    tiny: bool

    def soak(self, size: int, count: int, contender: str) -> Record:
        worker = Worker(self.program, self.backend)
        try:
            worker.ask("load", "addinc", size)
            run = worker.ask("soak", count, contender)
            return {"backend": self.backend, **worker.device, **run}
        finally:
            worker.close()


def figure(title: str, value: float, most: float, unit: str) -> Record:
    return {"title": title, "value": value, "most": most, "unit": unit}


def summarise(run: Record, *figures: Record) -> Record:
    return {"device": run["name"], "backend": run["backend"],
            "checked": run["checked"], "figures": figures}


def added_bytes(run: Record) -> int:
    memory: list[int] = run["memory"]
    return max(memory) - memory[0]


def long_run(bed: Bed) -> Record:
    count = 1000 if bed.tiny else 1_000_000
    run = bed.soak(4 * KIB, count, "stream")
    growth = max(run["memory"][1:]) - run["memory"][1]
    return summarise(run, figure(
        f"memory growth over {count:,} buffers, after the first tenth",
        growth / 1e6, MOST_GROWTH_MB, " MB"))


def scaling(bed: Bed) -> Record:
    size = MIB if bed.tiny else 32 * MIB
    empty, small, large = (bed.soak(each, 10, "call")
                           for each in (4 * KIB, size, 10 * size))
    memory = ((added_bytes(large) - added_bytes(empty))
              / max(added_bytes(small) - added_bytes(empty), 1))
    sizes = f"{format_bytes(10 * size)} against {format_bytes(size)} buffers"
    return summarise(
        large,
        figure(f"time, {sizes}", large["seconds"] / small["seconds"],
               MOST_FOR_TEN_TIMES, " ×"),
        figure(f"memory, {sizes}", memory, MOST_FOR_TEN_TIMES, " ×"))


def footprint(bed: Bed) -> Record:
    run = bed.soak(64 * KIB, 1000, "call")
    return summarise(run, figure(
        "memory that the element and its 64 KiB buffers add to a process",
        added_bytes(run) / 1e6, MOST_FOOTPRINT_MB, " MB"))


SOAKS: dict[str, tuple[str, Callable[[Bed], Record]]] = {
    "soak/footprint-cpu": ("cpu", footprint),
    **{f"soak/{measure.__name__.replace('_', '-')}-{backend}":
       (backend, measure)
       for backend in BACKENDS for measure in (long_run, scaling)},
}
