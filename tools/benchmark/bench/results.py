"""Saved results, one file for each machine, and the comparisons in them."""

import copy
import json
import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from .jobs import JOBS, PEER_TITLES, Job, Peer
from .worker import Record


def processor_name() -> str:
    found = re.search(r"^model name\s*: (.*)$",
                      Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{found[1] if found else platform.machine()}, " \
        f"{os.cpu_count()} cores"


@dataclass
class Results:
    processor: str
    records: dict[str, Record]  # by the job's name

    @classmethod
    def load(cls, path: Path) -> "Results":
        return cls(**json.loads(path.read_text()))

    @classmethod
    def load_all(cls, folder: Path) -> list["Results"]:
        return [cls.load(path) for path in sorted(folder.glob("*.json"))]

    def save(self, folder: Path) -> Path:
        """Adds these records to the machine's file."""
        name = re.sub(r"[^a-z0-9]+", "-", self.processor.lower())
        path = folder / f"{name}.json"
        records = Results.load(path).records if path.exists() else {}
        lines = ",\n".join(f"{json.dumps(job)}: {json.dumps(record)}"
                           for job, record in (records | self.records).items())
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(f'{{"processor": {json.dumps(self.processor)}, '
                        f'"records": {{\n{lines}\n}}}}\n')
        return path

    def best(self) -> "Results":
        """With each least time in the place of its median."""
        records = copy.deepcopy(self.records)
        for record in records.values():
            for timing in record.get("timings", {}).values():
                timing["seconds"] = timing.get("best_seconds")
                timing["cpu_seconds"] = timing.get("best_cpu_seconds")
        return Results(self.processor, records)

    def only(self, names: list[str]) -> "Results":
        return Results(self.processor, {name: self.records[name] for name
                                        in names if name in self.records})

    def jobs(self, section: str) -> list[tuple[Job, Record]]:
        return [(job, self.records[job.name]) for job in JOBS
                if job.section == section and job.name in self.records]


def errors(record: Record) -> list[str]:
    parts = {"job": record, **record.get("timings", {})}
    return [f"{name}: {part['error']}" for name, part in parts.items()
            if "error" in part]


def seconds(record: Record, contender: str,
            cpu_time: bool = False) -> Optional[float]:
    """None unless the contender ran and its result was checked."""
    timing = record.get("timings", {}).get(contender, {})
    value = timing.get("cpu_seconds" if cpu_time else "seconds")
    return float(value) if value and timing.get("checked") else None


@dataclass
class Comparison:
    job: Job
    peer: Peer
    record: Record

    @property
    def title(self) -> str:
        return self.job.title + (", CPU time" if self.peer.cpu_time else "")

    @property
    def peer_title(self) -> str:
        return PEER_TITLES.get(self.peer.name, self.peer.name)

    @property
    def ours(self) -> Optional[float]:
        return seconds(self.record, self.job.product, self.peer.cpu_time)

    @property
    def theirs(self) -> Optional[float]:
        return seconds(self.record, self.peer.name, self.peer.cpu_time)

    @property
    def ratio(self) -> Optional[float]:
        """The product's speed over the peer's."""
        return self.theirs / self.ours if self.ours and self.theirs else None


def comparisons(results: Results, section: str) -> list[Comparison]:
    return [Comparison(job, peer, record)
            for job, record in results.jobs(section) for peer in job.peers]
