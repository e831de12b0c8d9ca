"""Runs jobs on the devices that their sections are about."""

from pathlib import Path

from .jobs import GPU_SECTIONS, Job
from .opencv import OpenCV
from .outcomes import optional_module
from .peers import PEERS, judge, race_outside
from .worker import Record, Worker


def race_in_turns(worker: Worker, job: Job, folder: Path,
                  names: list[str]) -> Record:
    """The worker's contenders, and OpenCV if it is named and installed."""
    inside = [name for name in names if name != "opencv"]
    cv2 = optional_module("cv2") if "opencv" in names else None
    if not cv2:
        return worker.ask("race", job.seconds, *inside)
    worker.ask("save")
    opencv = OpenCV(cv2, job, folder)
    reply = worker.ask("share", job.seconds, *inside)
    while "turn" in reply:
        opencv.take_turn(reply["turn"])
        reply = worker.ask("done")
    return reply | {"opencv": judge(worker, folder, opencv.outcome)}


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
        names = [job.product, *dict.fromkeys(peer.name for peer in job.peers)]
        workload = worker.ask("load", job.kind, *job.sizes)
        folder = Path(workload["folder"])
        timings = race_in_turns(worker, job, folder,
                                [name for name in names if name not in PEERS])
        timings.setdefault(job.product,
                           {"error": "the element or its device is missing"})
        timings |= race_outside(worker, job, folder,
                                [name for name in names if name in PEERS])
        return {"device": worker.device["name"],
                "driver": worker.device["driver"],
                "traffic": workload["traffic"], "timings": timings}

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()
