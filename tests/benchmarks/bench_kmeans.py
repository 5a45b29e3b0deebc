"""Benchmarks k-means against scikit-learn, its Intel extension and faiss, where they are installed."""

import math
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

import numpy as np
from sklearn import cluster

from tests.benchmarks.harness import TimingComparison, load_fashion_mnist, make_gaussian_mixture, measure_time
from tests.benchmarks.kmeans_peers import list_installed_trainers
from workbench import KMeans

SMALL_SHAPES = [(150, 4, 3), (5000, 2, 15)]
LARGE_SHAPES = [(100_000, 2, 100), (1_000_000, 3, 8), (200_000, 16, 50), (50_000, 128, 20), (30_000, 200, 40)]
DEFAULT_SHAPES = [(2000, 6, 8), (80_000, 12, 30), (10_000, 200, 40)]
MAX_EPOCHS = 40


def compute_error(X, centroids):
    return KMeans(len(centroids), centroids, epochs=0).fit(X).inertia_


def compare_from_same_start(X, k, target, peers):
    """`peers` maps a name to a training function and the executor that runs it."""
    initial = X[np.random.default_rng(1).choice(len(X), k, replace=False)]
    seconds, model = measure_time(lambda: KMeans(k, initial, refine=False, epochs=MAX_EPOCHS).fit(X))
    for name, (train, executor) in peers.items():
        reference_seconds, centroids = executor.submit(train, X, initial, model.n_iter_).result()
        ratio = model.inertia_ / compute_error(X, centroids)
        yield TimingComparison(
            f"{len(X):,} × {X.shape[1]}, k = {k}, {model.n_iter_} epochs",
            name,
            seconds,
            reference_seconds,
            target,
            f"error {ratio:.6f} of theirs",
            agrees=math.isclose(ratio, 1, rel_tol=1e-4),  # faiss rounds to float32
        )


def compare_defaults(X, k):
    """The starts differ, so the results agree if our error is at most 1% above theirs."""
    seconds, model = measure_time(lambda: KMeans(k).fit(X))
    for name, start_count in (("scikit-learn", 1), ("its ten starts", 10)):
        reference = cluster.KMeans(k, n_init=start_count, random_state=0)
        reference_seconds, _ = measure_time(lambda reference=reference: reference.fit(X), time_limit=0.7)
        ratio = model.inertia_ / reference.inertia_
        workload = f"defaults, {len(X):,} × {X.shape[1]}, k = {k}"
        quality = f"error {ratio:.4f} of theirs"
        yield TimingComparison(workload, name, seconds, reference_seconds, None, quality, agrees=ratio < 1.01)


def run_benchmarks():
    # Each peer has its own process: once faiss has loaded its OpenMP library, scikit-learn runs slowly.
    with ExitStack() as stack:
        peers = {
            name: (train, stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))))
            for name, train in list_installed_trainers().items()
        }
        for shape in SMALL_SHAPES + LARGE_SHAPES:
            target = 2 if shape in LARGE_SHAPES else None
            yield from compare_from_same_start(make_gaussian_mixture(*shape), shape[2], target, peers)
        if (images := load_fashion_mnist(30_000)) is not None:
            yield from compare_from_same_start(images, 10, 2, peers)
    for shape in DEFAULT_SHAPES:
        yield from compare_defaults(make_gaussian_mixture(*shape, seed=5), shape[2])
