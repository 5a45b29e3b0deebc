"""Timing helpers, and the result rows of the benchmark tables."""

import gzip
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numba.core import event

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"


@dataclass(frozen=True)
class TimingComparison:
    """The durations of one workload in this project and in a reference implementation."""

    workload: str
    reference: str
    seconds: float
    reference_seconds: float
    target: float | None = None  # the ratio to reach
    quality: str = ""
    agrees: bool | None = None  # whether both gave the same result; None if there is no result to compare

    def format_row(self):
        ratio = self.reference_seconds / self.seconds
        target_text = (
            "" if self.target is None else f"{self.target:g}×{'' if ratio >= self.target else ' MISSED'}"
        )
        cells = (
            self.workload,
            self.reference,
            _format_duration(self.seconds),
            _format_duration(self.reference_seconds),
            f"{ratio:.3g}×",
        )
        agreement = "" if self.agrees is None else "agrees" if self.agrees else "DIFFERS"
        return f"| {' | '.join([*cells, target_text, '; '.join(filter(None, [agreement, self.quality]))])} |"


@dataclass(frozen=True)
class BenchmarkMeasurement:
    """A measurement without a reference implementation."""

    workload: str
    value: str
    target: str = ""

    def format_row(self):
        return f"| {self.workload} | | {self.value} | | | {self.target} | |"


def _format_duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def measure_time(function, repeats=3, time_limit=3.0):
    """Return the minimum duration of `repeats` calls, or of a second of calls, and the last result.

    No further call starts after `time_limit` seconds. A call that compiled a kernel is not counted.
    """
    times = []
    while (len(times) < repeats or (repeats > 1 and sum(times) < 1)) and sum(times) < time_limit:
        start_time = time.perf_counter()
        with event.install_recorder("numba:compile") as compiled:
            result = function()
        if not compiled.buffer:
            times.append(time.perf_counter() - start_time)
    return min(times), result


def make_gaussian_mixture(row_count, feature_count, component_count=12, spread=3.0, seed=0):
    """Return a standardised Gaussian mixture, of shape (row_count, feature_count)."""
    rng = np.random.default_rng(seed)
    X = (
        rng.normal(size=(component_count, feature_count))[rng.integers(component_count, size=row_count)]
        * spread
        / feature_count**0.25
    )
    X += rng.normal(size=X.shape)
    return (X - X.mean(axis=0)) / X.std(axis=0)


def load_fashion_mnist(row_count):
    """Return pixels in [0, 1] from Debian's dataset-fashion-mnist; None if it is not installed."""
    path = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")
    if not path.exists():
        return None
    with gzip.open(path) as file:
        return np.frombuffer(file.read(16 + 784 * row_count), np.uint8, offset=16).reshape(-1, 784) / 255
