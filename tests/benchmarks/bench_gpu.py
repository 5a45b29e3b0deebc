"""Benchmarks the GPU winner search against the CPU kernels. WORKBENCH_DEVICE=cpu uses torch's CPU device."""

import os
from unittest.mock import patch

import numpy as np

from tests.benchmarks.harness import (
    BenchmarkMeasurement,
    TimingComparison,
    make_gaussian_mixture,
    measure_time,
)
from workbench import SOM, KMeans
from workbench.algorithms.kernels.parallel import get_thread_count, use_thread_count
from workbench.algorithms.search.devices import find_usable_gpu
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import as_readonly

ROW_COUNT, FEATURE_COUNT, MAP_SIZE = 1_000_000, 32, 50


def compare_devices(name, find_winners, device, target=None, repeats=3):
    """`find_winners` returns winner indices. The CPU kernels run on two threads, and on all."""
    with patch.dict(os.environ, WORKBENCH_DEVICE=device):
        device_seconds, actual = measure_time(find_winners)
    for threads in sorted({2, get_thread_count()}):
        with patch.dict(os.environ, WORKBENCH_DEVICE="none"), use_thread_count(threads):
            cpu_seconds, expected = measure_time(find_winners, repeats)
        yield TimingComparison(
            name,
            f"our kernels, {threads} threads",
            device_seconds,
            cpu_seconds,
            target,
            agrees=np.array_equal(actual, expected),
        )


def run_benchmarks():
    if (device := os.environ.get("WORKBENCH_DEVICE") or find_usable_gpu()) is None:
        yield BenchmarkMeasurement("The winner search", "not measured: torch finds no CUDA GPU")
        return
    X, size = (
        as_readonly(make_gaussian_mixture(ROW_COUNT, FEATURE_COUNT)),
        f"{ROW_COUNT:,} × {FEATURE_COUNT}, {MAP_SIZE**2:,} neurons",
    )
    incomplete = as_readonly(np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X))
    wide, W = (
        make_gaussian_mixture(60_000, 784),
        SOM(MAP_SIZE, MAP_SIZE, epochs=20).fit(X[:100_000]).prototypes_,
    )
    yield from compare_devices(
        f"search, {size}", lambda: find_nearest(X, W, has_missing=False).indices, device, 20
    )
    yield from compare_devices(
        "the same, cosine", lambda: find_nearest(X, W, "cosine", has_missing=False).indices, device
    )
    yield from compare_devices(
        "the same, 5% missing", lambda: find_nearest(incomplete, W, has_missing=True).indices, device
    )
    for name, model, data in (
        (f"batch map, {size}, 100 epochs", SOM(MAP_SIZE, MAP_SIZE), X),
        ("batch map, 60,000 × 784, 1,225 neurons, 100 epochs", SOM(35, 35), wide),
        (
            f"k-means, {ROW_COUNT:,} × {FEATURE_COUNT}, k = 1,000, 30 epochs",
            KMeans(1000, "random", False, 30),
            X,
        ),
    ):
        yield from compare_devices(
            name, lambda model=model, data=data: model.fit(data).labels_, device, repeats=1
        )
