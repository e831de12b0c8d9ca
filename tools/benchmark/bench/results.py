"""Saved results, one file for each machine, and what they say of targets."""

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
        return Results(self.processor, records)

    def jobs(self, section: str) -> list[tuple[Job, Record]]:
        return [(job, self.records[job.name]) for job in JOBS
                if job.section == section and job.name in self.records]


def errors(record: Record) -> list[str]:
    parts = {"job": record, **record.get("timings", {})}
    return [f"{name}: {part['error']}" for name, part in parts.items()
            if "error" in part]


def seconds(record: Record, contender: str) -> Optional[float]:
    """None unless the contender ran and its result was checked."""
    timing = record.get("timings", {}).get(contender, {})
    return float(timing["seconds"]) if timing.get("checked") else None


@dataclass
class Comparison:
    job: Job
    peer: Peer
    record: Record

    @property
    def peer_title(self) -> str:
        return PEER_TITLES.get(self.peer.name, self.peer.name)

    @property
    def ratio(self) -> Optional[float]:
        """The product's speed over the peer's."""
        ours = seconds(self.record, self.job.product)
        theirs = seconds(self.record, self.peer.name)
        return theirs / ours if ours and theirs else None

    def verdict(self, target: float) -> str:
        if self.ratio is None:
            return "not measured"
        return "met" if self.ratio >= target else "missed"


def comparisons(results: Results, section: str) -> list[Comparison]:
    return [Comparison(job, peer, record)
            for job, record in results.jobs(section) for peer in job.peers]
