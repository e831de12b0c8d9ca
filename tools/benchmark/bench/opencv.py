"""OpenCV on one thread. It takes its turns between those of the worker."""

import time
from pathlib import Path
from typing import Any, Callable

from .jobs import Job
from .peers import Outcome, read_arrays

# As in measure/workload.h.
GAIN, GAMMA = 0.75, 2.2

# Its matrix is in fixed point, and its power is exp(b · log(x)) in f32.
SLACK = {"colour": 0.5, "pow": 1e-6}


class OpenCV:
    """Each call gets a freshly filled input, as the element does."""

    def __init__(self, cv2: Any, job: Job, folder: Path) -> None:
        cv2.setNumThreads(1)
        cv2.ocl.setUseOpenCL(False)
        self._input, *operands = read_arrays(folder)
        if job.counts_bytes:
            self._input = self._input.reshape(1, -1)
        self._values = values = self._input.copy()
        # transform and pow would first copy an input that is also the output.
        out = values.copy()
        calls: dict[str, Callable[[], Any]] = {
            "gain-u8": lambda: cv2.convertScaleAbs(values, values, GAIN),
            "colour": lambda: cv2.transform(values, operands[0], out),
            "lut": lambda: cv2.LUT(values, operands[0], values),
            "pow": lambda: cv2.pow(values, GAMMA, out),
            "square": lambda: cv2.pow(values, 2, values),
        }
        self._call = calls[job.kind]
        self.outcome = Outcome([], None, f"OpenCV {cv2.__version__}",
                               SLACK.get(job.kind, 0))
        for _ in range(3):
            self._time_call()

    def _time_call(self) -> float:
        self._values[...] = self._input
        start = time.perf_counter()
        self.outcome.result = self._call()
        return time.perf_counter() - start

    def take_turn(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.outcome.samples.append(self._time_call())
        while time.perf_counter() < end:
            self.outcome.samples.append(self._time_call())
