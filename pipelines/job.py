"""What an example uses to make its input, launch a pipeline and check it."""
import pathlib
import re
import shlex
import subprocess
import time
import wave
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]


class JobError(Exception):
    """The pipeline failed."""


class Job:
    """One run of one example on one device, in the current folder."""

    def __init__(self, properties: str, verbose: bool) -> None:
        self.properties = properties
        self.verbose = verbose
        self.random = np.random.default_rng(1)
        self.ok = 0
        self.wrong = 0
        self.bytes_in = 0
        self.seconds = 0.0

    def noise(self, *shape: int) -> Array:
        return self.random.standard_normal(shape, dtype=np.float32)

    def integers(self, dtype: DTypeLike, *shape: int) -> Array:
        """Spread over the type's whole range."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        return np.frombuffer(self.random.bytes(size), dtype).reshape(shape)

    def write(self, name: str, stream: Array) -> None:
        stream.tofile(name)
        self.bytes_in += stream.nbytes

    def write_wav(self, name: str, samples: Array, rate: int = 48000) -> None:
        with wave.open(name, 'wb') as file:
            file.setnchannels(samples.shape[1])
            file.setsampwidth(samples.itemsize)
            file.setframerate(rate)
            file.writeframes(samples.tobytes())
        self.bytes_in += samples.nbytes

    def on_device(self, line: str) -> str:
        """The launch line, with this job's device named in it."""
        line = re.sub(r'\bgpuvec(op|mix)\b',
                      lambda found: f'{found[0]} {self.properties}', line)
        line = ' '.join(line.split())
        if self.verbose:
            print(line)
        return line

    def launch(self, line: str) -> None:
        command = ['gst-launch-1.0', *shlex.split(self.on_device(line))]
        start = time.perf_counter()
        try:
            run = subprocess.run(command, capture_output=True, text=True,
                                 stdin=subprocess.DEVNULL, timeout=300)
        except subprocess.TimeoutExpired as error:
            raise JobError('the pipeline did not end') from error
        self.seconds += time.perf_counter() - start
        if run.returncode != 0:
            raise JobError(f'exit status {run.returncode}: {run.stderr}')
        warning = re.search(r'^WARNING: .*GstGpuvec.*',
                            run.stdout + run.stderr, re.M)
        if warning:
            raise JobError(warning[0])

    def check(self, result: Array, expected: Array,
              tolerance: ArrayLike = 0) -> None:
        """Counts values. If the size is wrong, so are they all."""
        if result.size != expected.size:
            self.wrong += max(result.size, expected.size)
            return
        error = result.reshape(expected.shape).astype(float) - expected
        ok = int(np.count_nonzero(np.abs(error) <= tolerance))
        self.ok += ok
        self.wrong += expected.size - ok


def write_text(name: str, text: str) -> None:
    pathlib.Path(name).write_text(text)


def compile_spirv(name: str, source: str, options: str = '') -> None:
    """Writes NAME.cl and NAME.spv."""
    write_text(f'{name}.cl', source)
    command = ['ocloc', 'compile', '-file', f'{name}.cl', '-spv_only',
               '-options', options, '-output', name, '-output_no_suffix']
    try:
        subprocess.run(command, check=True, capture_output=True, text=True)
    except FileNotFoundError as error:
        raise JobError("it needs Intel's compiler, ocloc") from error
    except subprocess.CalledProcessError as error:
        raise JobError(f'ocloc failed: {error.stdout}') from error


def read_wav(name: str, dtype: DTypeLike = np.int16) -> Array:
    """Python's own reader knows no header for more than two channels."""
    data = pathlib.Path(name).read_bytes().partition(b'data')[2]
    return np.frombuffer(data[4:4 + int.from_bytes(data[:4], 'little')], dtype)


def saturate(values: Array, dtype: Any) -> Array:
    limits = np.iinfo(dtype)
    return np.asarray(np.clip(np.rint(values), limits.min, limits.max))


def sgemv(matrix: Array, x: Array, alpha: float = 1,
          beta_y: ArrayLike = 0) -> tuple[Array, Array]:
    """The result in f64, and how far from it the sgemv step may be."""
    a = matrix.astype(float).T
    size = abs(alpha) * (np.abs(x.astype(float)) @ np.abs(a)) + np.abs(beta_y)
    return alpha * (x @ a) + beta_y, (len(a) + 4) * 2.0**-23 * size
