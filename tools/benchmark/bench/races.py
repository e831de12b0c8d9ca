"""Runs jobs on the devices that their sections are about."""

from pathlib import Path

from .jobs import GPU_SECTIONS, Job
from .peers import PEERS, race_outside
from .worker import Record, Worker


class Racer:
    """Keeps a worker for each device, so that drivers start only once."""

    def __init__(self, program: Path, gpu: str) -> None:
        self._program = program
        self._gpu = gpu
        self._workers: dict[tuple[str, str], Worker] = {}

    def _worker(self, backend: str, device: str = "") -> Worker:
        worker = self._workers.get((backend, device))
        if not worker or not worker.alive:
            worker = Worker(self._program, backend, device)
            self._workers[backend, device] = worker
        return worker

    def _worker_for(self, section: str) -> Worker:
        if section in GPU_SECTIONS:
            return self._worker("opencl", self._gpu)
        if section == "pocl":
            return self._worker("opencl", "cpu")
        return self._worker("cpu")

    def run(self, job: Job) -> Record:
        """The record's timings lack the peers that are not installed."""
        worker = self._worker_for(job.section)
        names = [job.product, *(peer.name for peer in job.peers)]
        workload = worker.ask("load", job.kind, *job.sizes)
        timings = worker.ask("race", job.seconds,
                             *(name for name in names if name not in PEERS))
        timings.setdefault(job.product,
                           {"error": "the element or its device is missing"})
        timings |= race_outside(worker, job, Path(workload["folder"]),
                                [name for name in names if name in PEERS])
        return {"device": worker.device["name"],
                "driver": worker.device["driver"],
                "traffic": workload["traffic"], "timings": timings}

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()
