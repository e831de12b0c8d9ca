"""OpenCV on one thread. It takes its turns between those of the worker."""

import time
from pathlib import Path
from typing import Any, Callable

from .jobs import LETTERBOX_PADDING, Job
from .outcomes import Outcome, optional_module, read_arrays

# As in measure/workload.h.
GAIN, GAMMA = 0.75, 2.2

# As in worker/peers.h.
SITING_SLACK = 24

# Its matrices are in fixed point, its power is exp(b · log(x)) in f32, and its
# blur rounds ties up.
SLACK = {"colour": 0.5, "pow": 1e-6, "nv12": 0.5, "blur": 1,
         "letterbox": SITING_SLACK / 255, "demosaic": SITING_SLACK}


def letterbox(cv2: Any, job: Job, frame: Any) -> Callable[[], Any]:
    """Resizes the planes first, into arrays that are allocated once."""
    np = optional_module("numpy")
    width, height, side = job.sizes
    rows = height * side // width
    top = (side - rows) // 2
    luma, chroma = frame[:height], frame[height:].reshape(height // 2, -1, 2)
    small = np.empty((rows * 3 // 2, side), np.uint8)
    small_luma, small_chroma = small[:rows], small[rows:].reshape(
        rows // 2, -1, 2)
    rgb = np.empty((rows, side, 3), np.uint8)
    planes = list(np.empty((3, rows, side), np.uint8))
    out = np.empty((3, side, side), np.float32)
    # A table is its fastest way from bytes to scaled floats in Python.
    levels = np.arange(256, dtype=np.float32) / 255

    def call() -> Any:
        cv2.resize(luma, (side, rows), small_luma)
        cv2.resize(chroma, (side // 2, rows // 2), small_chroma)
        cv2.cvtColor(small, cv2.COLOR_YUV2RGB_NV12, rgb)
        cv2.split(rgb, planes)
        out[:, :top] = out[:, top + rows:] = levels[LETTERBOX_PADDING]
        for plane, floats in zip(planes, out[:, top:top + rows]):
            cv2.LUT(plane, levels, floats)
        return out

    return call


# In these two, NumPy does the parts at which it is faster.
def softmax(cv2: Any, rows: Any) -> Any:
    rows -= rows.max(1, keepdims=True)
    cv2.exp(rows, rows)
    rows *= 1 / rows.sum(1, keepdims=True)
    return rows


def autorange(cv2: Any, frame: Any, out: Any) -> Any:
    least, greatest = int(frame.min()), int(frame.max())
    gain = 255 / max(greatest - least, 1)
    return cv2.convertScaleAbs(frame, out, gain, -least * gain)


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
        if job.kind in ("nv12", "demosaic"):
            out = optional_module("numpy").empty((*job.sizes[::-1], 3), "u1")
        elif job.kind == "autorange":
            out = out.astype("u1")
        elif job.kind == "transpose":
            out = out.reshape(job.sizes[::-1])
        calls: dict[str, Callable[[], Any]] = {
            "gain-u8": lambda: cv2.convertScaleAbs(values, values, GAIN),
            "colour": lambda: cv2.transform(values, operands[0], out),
            "lut": lambda: cv2.LUT(values, operands[0], values),
            "pow": lambda: cv2.pow(values, GAMMA, out),
            "square": lambda: cv2.pow(values, 2, values),
            "nv12": lambda: cv2.cvtColor(values, cv2.COLOR_YUV2RGB_NV12, out),
            # It names the pattern rggb by its second row and column.
            "demosaic":
                lambda: cv2.cvtColor(values, cv2.COLOR_BayerBG2RGB, out),
            "blur": lambda: cv2.GaussianBlur(values, (5, 5), 0, out),
            "softmax": lambda: softmax(cv2, values),
            "autorange": lambda: autorange(cv2, values, out),
            "transpose": lambda: cv2.transpose(values, out),
        }
        self._call = letterbox(cv2, job, values) if job.kind == "letterbox" \
            else calls[job.kind]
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
