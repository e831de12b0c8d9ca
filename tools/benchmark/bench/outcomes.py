"""What the peers in Python share: their data, timing and result."""

import importlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

MIN_SAMPLES = 5


@dataclass
class Outcome:
    samples: list[float]
    result: Any  # a NumPy array
    version: str
    slack: float = 0


def optional_module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def read_arrays(folder: Path) -> list[Any]:
    """The input, then the operands."""
    numpy = optional_module("numpy")
    return [numpy.load(path) for path in sorted(folder.glob("*.npy"))]


def time_calls(call: Callable[[], object], seconds: float) -> list[float]:
    samples: list[float] = []
    for _ in range(3):
        call()
    end = time.perf_counter() + seconds
    while len(samples) < MIN_SAMPLES or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return samples
