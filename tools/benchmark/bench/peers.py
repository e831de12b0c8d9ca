"""The peers that run after the worker's: PyTorch, NumPy, FFmpeg and others.

Each reads the worker's data from its folder, and leaves its result there for
the worker to check. It returns None if it is not installed.
"""

import re
import shutil
import statistics
import subprocess
from functools import partial
from pathlib import Path
from typing import Any, Callable, Optional

from .jobs import Job
from .outcomes import (MIN_SAMPLES, Outcome, optional_module, read_arrays,
                       time_calls)
from .pytorch import pytorch
from .signals import numpy_logmel, scipy_beams
from .worker import Failure, Record, Worker

MEANS, DEVIATIONS = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def cublas(job: Job, folder: Path) -> Optional[Outcome]:
    torch = optional_module("torch")
    if not torch or not torch.cuda.is_available():
        return None
    torch.backends.cuda.matmul.allow_tf32 = False
    vectors, matrix = (torch.from_numpy(array).cuda()
                       for array in read_arrays(folder))
    out = torch.full((len(vectors), len(matrix)), torch.nan, device="cuda")
    if len(vectors) == 1:
        multiply, left, right, to = torch.mv, matrix, vectors[0], out[0]
    else:
        multiply, left, right, to = torch.mm, vectors, matrix.T, out
    # Python adds less to this than to torch.cuda.synchronize().
    wait = torch.cuda.current_stream().synchronize

    def call() -> None:
        multiply(left, right, out=to)
        wait()

    return Outcome(time_calls(call, job.seconds), out.cpu().numpy(),
                   f"PyTorch {torch.__version__}")


def plain_numpy(np: Any, kind: str, frame: Any, *operands: Any) -> Any:
    """Each job as one expression, in f32."""
    if kind == "argmax":
        return frame.argmax(0)
    if kind == "softmax":
        powers = np.exp(frame - frame.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)
    values = frame.astype(np.float32)
    if kind == "planar":
        values = ((values * np.float32(1 / 255) - np.float32(MEANS))
                  / np.float32(DEVIATIONS))
        return np.ascontiguousarray(values.transpose(2, 0, 1))
    if kind == "colour":
        values = values.reshape(-1, 3) @ operands[0].T
    else:
        values = (values - operands[0]) * operands[1]
    top = np.iinfo(frame.dtype).max
    return np.rint(values).clip(0, top).astype(frame.dtype)


def numpy_plain(job: Job, folder: Path) -> Optional[Outcome]:
    if job.kind == "logmel":
        return numpy_logmel(job, folder)
    np = optional_module("numpy")
    arguments = (np, job.kind, *read_arrays(folder))
    return Outcome(time_calls(lambda: plain_numpy(*arguments), job.seconds),
                   plain_numpy(*arguments), f"NumPy {np.__version__}")


def numpy_tuned(job: Job, folder: Path) -> Optional[Outcome]:
    """In place and plane by plane, in arrays that are allocated once."""
    np = optional_module("numpy")
    frame, *operands = read_arrays(folder)
    values, spare = np.empty((2, *frame.shape), np.float32)
    out = np.empty_like(frame)

    def store() -> None:
        np.rint(values, out=values)
        values.clip(0, np.iinfo(out.dtype).max, out=values)
        out[...] = values

    def flatfield() -> None:
        np.subtract(frame, operands[0], out=values, dtype=np.float32)
        np.multiply(values, operands[1], out=values)
        store()

    def colour() -> None:
        spare[...] = frame
        np.matmul(spare.reshape(-1, 3), operands[0].T,
                  out=values.reshape(-1, 3))
        store()

    def planar() -> None:
        for index, plane in enumerate(values.reshape(3, *frame.shape[:2])):
            np.multiply(frame[..., index], np.float32(1 / 255), out=plane)
            plane -= np.float32(MEANS[index])
            plane /= np.float32(DEVIATIONS[index])

    def normalize() -> None:
        norms = np.sqrt(np.einsum("ij,ij->i", frame, frame))
        np.multiply(frame, 1 / np.maximum(norms, 1e-12)[:, None], out=out)

    call = {"flatfield": flatfield, "colour": colour, "planar": planar,
            "normalize": normalize}
    return Outcome(time_calls(call[job.kind], job.seconds),
                   values if job.kind == "planar" else out,
                   f"NumPy {np.__version__}")


def pillow(job: Job, folder: Path) -> Optional[Outcome]:
    """Only the resize, which rounds after each axis."""
    np, images = optional_module("numpy"), optional_module("PIL.Image")
    if not images:
        return None
    image = images.fromarray(read_arrays(folder)[0])
    resize = partial(image.resize, (job.sizes[2],) * 2, images.BILINEAR)
    return Outcome(time_calls(resize, job.seconds),
                   np.asarray(resize(), np.float32).transpose(2, 0, 1),
                   f"Pillow {images.__version__}", 1)


def run_ffmpeg(job: Job, folder: Path, pixels: str, frames: list[Any],
               graph: str, slack: float) -> Outcome:
    """Times `graph` alone, by FFmpeg's bench filter, on a frame in memory."""
    command = ["ffmpeg", "-nostdin", "-y", "-filter_complex_threads", "1"]
    for index, frame in enumerate(frames):
        frame.tofile(folder / f"{index}.raw")
        command += ["-f", "rawvideo", "-pix_fmt", pixels,
                    "-s", f"{job.sizes[0]}x{job.sizes[1]}"]
        if index == 0:
            count = MIN_SAMPLES + int(100 * job.seconds)
            command += ["-stream_loop", str(count - 1)]
        command += ["-i", str(folder / f"{index}.raw")]
    command += ["-filter_complex",
                f"[0]bench=start{graph},bench=stop,select=eq(n\\,{count - 1})",
                "-vsync", "passthrough", "-f", "rawvideo", "-"]
    done = subprocess.run(command, capture_output=True, timeout=600)
    log = done.stderr.decode(errors="replace")
    samples = [float(text) for text in re.findall(r"\] t:([\d.]+)", log)]
    if done.returncode or not samples:
        raise Failure(f"FFmpeg failed: {log[-400:]}")
    # Its clock counts whole microseconds.
    return Outcome([max(sample, 1e-6) for sample in samples],
                   optional_module("numpy").frombuffer(done.stdout, "u1"),
                   f"FFmpeg {log.split()[2]}", slack)


def ffmpeg(job: Job, folder: Path) -> Optional[Outcome]:
    """Its fastest filters for each job, which round more than the product."""
    np = optional_module("numpy")
    if not shutil.which("ffmpeg"):
        return None
    frame, *operands = read_arrays(folder)
    if job.kind == "flatfield":
        half_gain = np.rint(operands[1] * (65535 / 2)).astype(np.uint16)
        return run_ffmpeg(
            job, folder, "gray16le", [frame, operands[0], half_gain],
            "[a];[a][1]blend=all_mode=subtract[b];"
            "[b][2]blend=all_mode=multiply,split[c][d];"
            "[c][d]blend=all_mode=addition", 4)
    if job.kind == "colour":
        weights = ":".join(f"{'rgb'[row]}{'rgb'[column]}={weight:.9f}"
                           for (row, column), weight
                           in np.ndenumerate(operands[0]))
        return run_ffmpeg(job, folder, "rgb24", [frame],
                          f",colorchannelmixer={weights}", 1.01)

    # FFmpeg only converts; the mean and scale are added here for the check.
    outcome = run_ffmpeg(job, folder, "rgb24", [frame],
                         ",scale,format=gbrpf32le", 0.1)
    planes = outcome.result.view(np.float32).reshape(3, -1)[[2, 0, 1]]
    outcome.result = ((planes - np.float32(MEANS)[:, None])
                      / np.float32(DEVIATIONS)[:, None])
    return outcome


PEERS: dict[str, Callable[[Job, Path], Optional[Outcome]]] = {
    "cublas": cublas,
    "torch": pytorch,
    "torch-compile": partial(pytorch, compiled=True),
    "torch-tuned": partial(pytorch, compiled=True, tuned=True),
    "pillow": pillow,
    "numpy": numpy_plain,
    "numpy-tuned": numpy_tuned,
    "scipy": scipy_beams,
    "ffmpeg": ffmpeg,
}


def judge(worker: Worker, folder: Path, outcome: Outcome) -> Record:
    """A timing like the worker's, which checks the result."""
    result = outcome.result
    # NumPy's and PyTorch's indices have 64 bits.
    if result.dtype == "i8":
        result = result.astype("i4")
    result.tofile(folder / "result.raw")
    try:
        return {"seconds": statistics.median(outcome.samples),
                "best_seconds": min(outcome.samples),
                "version": outcome.version,
                **worker.ask("check", folder / "result.raw", outcome.slack)}
    except Failure as failure:
        return {"error": str(failure)}


def race_outside(worker: Worker, job: Job, folder: Path,
                 names: list[str]) -> dict[str, Record]:
    """Timings like the worker's, of those peers that are installed."""
    timings: dict[str, Record] = {}
    if not names or not optional_module("numpy"):
        return timings
    worker.ask("save")
    for name in names:
        try:
            outcome = PEERS[name](job, folder)
            if outcome:
                timings[name] = judge(worker, folder, outcome)
        except Exception as failure:
            # A peer's compiler can fail in any way, and at any length.
            words = f"{type(failure).__name__}: {failure}".split()
            timings[name] = {"error": " ".join(words)[:600]}
    return timings
