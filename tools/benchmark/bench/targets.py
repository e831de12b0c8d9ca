"""What only the terminal shows: targets, and the change from saved figures."""

from dataclasses import dataclass
from typing import Optional

from .jobs import ONE_VECTOR
from .results import Comparison, Results, seconds
from .worker import Record

SHAPES_AHEAD_OF_CUBLAS = 2
LEAST_BESIDE_SAVED = 0.95


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def judge_ratio(ratio: Optional[float], target: float) -> str:
    words = "not measured" if ratio is None else verdict(ratio >= target)
    return f"{target:.2g} {words}"


def judge_row(row: Comparison) -> str:
    return ", ".join(judge_ratio(row.ratio, target)
                     for target in row.peer.targets)


def judge_soak(figure: Record) -> str:
    return (f"under {figure['most']}{figure['unit']} "
            + verdict(figure["value"] < figure["most"]))


def lead_over_cublas(rows: list[Comparison]) -> list[str]:
    ratios = [row.ratio for row in rows if row.peer.name == "cublas"
              and row.job.sizes in ONE_VECTOR and row.ratio]
    if len(ratios) < len(ONE_VECTOR):
        return []
    ahead = sum(ratio > 1 for ratio in ratios)
    return [f"Ahead of cuBLAS on {ahead} of the first {len(ratios)} shapes. "
            f"Target: {SHAPES_AHEAD_OF_CUBLAS}, "
            f"{verdict(ahead >= SHAPES_AHEAD_OF_CUBLAS)}."]


@dataclass
class Baseline:
    """Saved results. A GPU keeps its speed from run to run; a CPU does not."""

    machines: list[Results]

    def judge(self, row: Comparison) -> str:
        """The product's speed over its saved one on a device of that name."""
        for results in self.machines:
            saved = results.records.get(row.job.name, {})
            before = seconds(saved, row.job.product)
            if before and row.ours and saved["device"] == row.record["device"]:
                ratio = before / row.ours
                return (f"{ratio:.2f} ×, "
                        f"{judge_ratio(ratio, LEAST_BESIDE_SAVED)}")
        return "–"
