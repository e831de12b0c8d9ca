"""Memory over a long run, cost against size, footprint, and time to start.

Each figure comes from a fresh process, so that no earlier job's memory counts.
"""

import random
import re
import shlex
import subprocess
import time
from array import array
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

from .jobs import (DETECTOR_SIDE, KIB, MIB, TINY_RESIZE, UHD8K,
                   format_bytes)
from .worker import PLUGIN, Failure, Record, Worker

BACKENDS = ("cpu", "opencl", "level-zero")

# Flat: under two bytes for each buffer of a million.
MOST_GROWTH_MB = 2
# About ten: caches and page tables may add half as much again.
MOST_FOR_TEN_TIMES = 15
MOST_FOOTPRINT_MB = 10
MOST_BEYOND_BUFFERS_MIB = 16
# In step with the count: a quadratic cost would give four.
MOST_FOR_TWICE = 2.5
MOST_BESIDE_VOLUME = 2

# Width, height and a letterbox's side. Each area grows by 10, to within 1%.
TENFOLD_FRAMES = ((1280, 720, 416), (4064, 2286, 1312))
TINY_FRAMES = ((32, 18, 32), (96, 54, 96))

# By the soak's name: what runs, and its workload.
LONG_RUNS = {
    "long-run": ("addinc", ("addinc", 4 * KIB)),
    "long-state": ("fir, which has state", ("beams", 2, 16, 64)),
    "long-resize": ("a letterbox", ("letterbox", 64, 36, 32)),
}


@dataclass(frozen=True)
class Bed:
    program: Path
    backend: str
    device: str
    buffers: int  # in a long run
    tiny: bool

    def worker(self) -> Worker:
        return Worker(self.program, self.backend, self.device)

    @property
    def load_plugin(self) -> str:
        """The option of gst-launch that loads the worker's build of it."""
        build = self.program.parent.parent.parent
        return f"--gst-plugin-load={build / PLUGIN}"

    def soak(self, count: int, contender: str, *workload: object) -> Record:
        with closing(self.worker()) as worker:
            worker.ask("load", *workload)
            run = worker.ask("soak", count, contender)
            return {"backend": self.backend, **worker.device, **run}


def figure(title: str, value: float, most: float, unit: str) -> Record:
    return {"title": title, "value": value, "most": most, "unit": unit}


def summarise(run: Record, *figures: Record) -> Record:
    return {"device": run["name"], "backend": run["backend"],
            "checked": run["checked"], "figures": figures}


def added_bytes(run: Record) -> int:
    memory: list[int] = run["memory"]
    return max(memory) - memory[0]


def growth(run: Record, count: int, subject: str) -> Record:
    return summarise(run, figure(
        f"memory growth over {count:,} buffers of {subject}, after the first "
        "tenth", (max(run["memory"][1:]) - run["memory"][1]) / 1e6,
        MOST_GROWTH_MB, " MB"))


def long_run(subject: str, workload: tuple[object, ...], bed: Bed) -> Record:
    return growth(bed.soak(bed.buffers, "stream", *workload), bed.buffers,
                  subject)


def long_threads(bed: Bed) -> Record:
    """Fewer buffers, each large enough to be shared out."""
    count = max(bed.buffers // 20, 10)
    return growth(bed.soak(count, "two-threads", "tanh", MIB), count,
                  "tanh on two threads")


def scaling(bed: Bed) -> Record:
    empty = bed.soak(10, "call", "addinc", 4 * KIB)
    # Beyond the caches, but the larger must still go as one job.
    size = MIB * min(1 if bed.tiny else 32,
                     max(empty["global_memory"] // (200 * MIB), 1))
    small, large = (bed.soak(10, "call", "addinc", each)
                    for each in (size, 10 * size))
    memory = ((added_bytes(large) - added_bytes(empty))
              / max(added_bytes(small) - added_bytes(empty), 1))
    sizes = f"{format_bytes(10 * size)} against {format_bytes(size)} buffers"
    return summarise(
        large,
        figure(f"time, {sizes}", large["seconds"] / small["seconds"],
               MOST_FOR_TEN_TIMES, " ×"),
        figure(f"memory, {sizes}", memory, MOST_FOR_TEN_TIMES, " ×"))


def pixel_scaling(bed: Bed) -> Record:
    """Both the frame and the letterbox's square grow."""
    def compare(title: str, kind: str, n_sizes: int) -> tuple[Record, Record]:
        small, large = (bed.soak(20, "call", kind, *sizes[:n_sizes]) for sizes
                        in (TINY_FRAMES if bed.tiny else TENFOLD_FRAMES))
        return large, figure(f"time of {title}, with ten times the pixels",
                             large["seconds"] / small["seconds"],
                             MOST_FOR_TEN_TIMES, " ×")

    run, letterbox = compare("a letterbox", "letterbox", 3)
    _, blur = compare("a 5 × 5 blur", "blur", 2)
    return summarise(run, letterbox, blur)


def launch(element: list[str], data: Path, output_size: int, *options: str,
           block: int = 64 * KIB) -> tuple[int, bytes]:
    """The peak memory and the output of gst-launch with that element."""
    command = ["gst-launch-1.0", "-q", *options, "filesrc", f"location={data}",
               f"blocksize={block}", "!", *element, "!", "fdsink"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        # The rest does not fit the pipe, so the process is still there.
        output = process.stdout.read(output_size * 3 // 4)
        peak = re.search(r"VmHWM:\s*(\d+)",
                         Path(f"/proc/{process.pid}/status").read_text())
        output += process.stdout.read()
    if process.returncode or not peak:
        raise Failure(f"{shlex.join(command)} failed")
    return int(peak[1]) * KIB, output


def footprint(bed: Bed) -> Record:
    """With the real plugin, so that its code and libraries count."""
    size = 8 * MIB
    with closing(bed.worker()) as worker:
        workload = worker.ask("load", "addinc", size)
        worker.ask("save")
        data = Path(workload["folder"], "data.raw")
        data.write_bytes(data.with_name("input0.npy").read_bytes()[-size:])
        # The first run may have to scan the plugins.
        without = min(launch(["identity"], data, size)[0] for _ in range(2))
        peak, output = launch(
            ["gpuvecop", f"backend={bed.backend}", f"op={workload['op']}"],
            data, size, bed.load_plugin)
        data.write_bytes(output)
        run = {"backend": bed.backend, **worker.device,
               **worker.ask("check", data, 0)}
    return summarise(run, figure(
        "peak memory of gst-launch, over that with identity",
        (peak - without) / 1e6, MOST_FOOTPRINT_MB, " MB"))


def letterbox_memory(bed: Bed) -> Record:
    """Over that of a process which has the device open, and small buffers."""
    width, height, side = TINY_RESIZE if bed.tiny else (*UHD8K, DETECTOR_SIDE)
    frame_size, tensor_size = width * height * 3 // 2, 3 * side * side * 2
    # Enough that the last quarter of the output does not fit a pipe.
    count = max(4, MIB // tensor_size)
    element = ["gpuvecop", f"backend={bed.backend}", f'device="{bed.device}"']
    with closing(bed.worker()) as worker:
        workload = worker.ask("load", "letterbox-f16", width, height, side)
        worker.ask("save")
        data = Path(workload["folder"], "data.raw")
        data.write_bytes(bytes(MIB))
        # The first run may have to scan the plugins, and to compile.
        without = min(launch([*element, "op=addinc:1"], data, MIB,
                             bed.load_plugin)[0] for _ in range(2))
        data.write_bytes(
            data.with_name("input0.npy").read_bytes()[-frame_size:] * count)
        peak, output = min(launch(
            [workload["caps"], "!", *element, f"op={workload['op']}"], data,
            count * tensor_size, bed.load_plugin, block=frame_size)
            for _ in range(2))
        if output != output[:tensor_size] * count:
            raise Failure("equal frames did not give as many equal tensors")
        data.write_bytes(output[:tensor_size])
        run = {"backend": bed.backend, **worker.device,
               **worker.ask("check", data, 0)}
    return summarise(run, figure(
        f"peak memory of a letterbox from {width} × {height}, beyond its "
        "input and output", (peak - without - frame_size - tensor_size) / MIB,
        MOST_BEYOND_BUFFERS_MIB, " MiB"))


def run_row(element: str, count: int, samples: Path, bed: Bed) -> float:
    """The least time for a row of elements that in sum change nothing."""
    command = ["gst-launch-1.0", "-q", bed.load_plugin,
               "filesrc", f"location={samples}", "!", "rawaudioparse",
               "pcm-format=f32le", *f"! {element}".split() * count,
               "!", "fdsink"]
    times = []
    for _ in range(5):
        start = time.perf_counter()
        run = subprocess.run(command, stdout=subprocess.PIPE)
        times.append(time.perf_counter() - start)
        if run.returncode or run.stdout != samples.read_bytes():
            raise Failure(f"a row of {count} times {element} is wrong")
    return min(times)


def start_up(bed: Bed) -> Record:
    count = 2 if bed.tiny else 100
    ours = f"gpuvecop backend={bed.backend} op=neg"
    values = array("f", (random.uniform(-1, 1) for _ in range(KIB)))
    with closing(bed.worker()) as worker:
        samples = Path(worker.ask("load", "addinc", KIB)["folder"], "in.raw")
        samples.write_bytes(values.tobytes())
        stock, short, long = (
            run_row(element, length, samples, bed) for element, length
            in [("volume", count), (ours, count), (ours, 2 * count)])
        run = {"backend": bed.backend, **worker.device, "checked": len(values)}
    return summarise(
        run,
        figure(f"gst-launch with {count} elements, against volume",
               short / stock, MOST_BESIDE_VOLUME, " ×"),
        figure(f"gst-launch with {2 * count} elements, against {count}",
               long / short, MOST_FOR_TWICE, " ×"))


EVERYWHERE: dict[str, Callable[[Bed], Record]] = {
    **{name: partial(long_run, *run) for name, run in LONG_RUNS.items()},
    "scaling": scaling,
    "pixels": pixel_scaling,
}
SOAKS: dict[str, tuple[str, Callable[[Bed], Record]]] = {
    "soak/footprint-cpu": ("cpu", footprint),
    "soak/start-up-cpu": ("cpu", start_up),
    **{f"soak/letterbox-memory-{backend}": (backend, letterbox_memory)
       for backend in ("cpu", "opencl")},
    "soak/long-threads-cpu": ("cpu", long_threads),
    **{f"soak/{name}-{backend}": (backend, measure)
       for backend in BACKENDS for name, measure in EVERYWHERE.items()},
}
