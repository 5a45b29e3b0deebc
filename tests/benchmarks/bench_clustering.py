"""Benchmarks of DBSCAN, the silhouette and the linkages against scikit-learn."""

import tracemalloc
from functools import partial

import numpy as np
from sklearn import cluster
from sklearn import metrics as sklearn_metrics
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from tests.benchmarks.harness import (
    BenchmarkMeasurement,
    TimingComparison,
    make_gaussian_mixture,
    measure_time,
)
from workbench import DBSCAN, Hierarchical, metrics
from workbench.algorithms import dendrogram
from workbench.algorithms.clustering.dbscan_radius import compute_k_distances

REFERENCE_NAME = "scikit-learn"


def make_ten_blobs(row_count, feature_count):
    return make_blobs(row_count, feature_count, centers=10, random_state=0)


def has_same_cores(model, reference):
    """Whether two DBSCAN models have the same core rows, with the same clusters."""
    cores = reference.core_sample_indices_
    return np.array_equal(model.core_sample_indices_, cores) and bool(
        (model.labels_ == reference.labels_)[cores].all()
    )


def measure_peak_memory(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"


def benchmark_dbscan(title, X, eps, target):
    DBSCAN(eps, 10).fit(X[:2000])
    seconds, model = measure_time(lambda: DBSCAN(eps, 10).fit(X))
    # The reference is timed on one thread and on all, and the faster time counts.
    runs = [
        measure_time(partial(cluster.DBSCAN(eps, min_samples=10, n_jobs=jobs).fit, X)) for jobs in (1, -1)
    ]
    reference_seconds, reference = min(runs, key=lambda run: run[0])
    quality = f"{np.mean(model.labels_ < 0):.0%} noise"
    return TimingComparison(
        f"DBSCAN, {title}, ε = {eps:.3g}",
        REFERENCE_NAME,
        seconds,
        reference_seconds,
        target,
        quality,
        agrees=has_same_cores(model, reference),
    )


def benchmark_silhouette(feature_count, target):
    X, labels = make_ten_blobs(20_000, feature_count)
    metrics.silhouette_samples(X[:100], labels[:100])
    seconds, values = measure_time(lambda: metrics.silhouette_samples(X, labels))
    reference_seconds, expected = measure_time(lambda: sklearn_metrics.silhouette_samples(X, labels))
    quality = f"largest difference {np.abs(values - expected).max():.0e}"
    return TimingComparison(
        f"Silhouette, 20,000 × {feature_count}",
        REFERENCE_NAME,
        seconds,
        reference_seconds,
        target,
        quality,
        agrees=np.allclose(values, expected, rtol=0, atol=1e-8),
    )


def benchmark_linkage(linkage, feature_count, target):
    X, model = make_ten_blobs(20_000, feature_count)[0], Hierarchical(25, linkage)
    model.fit(X[:2000])
    seconds, _ = measure_time(lambda: model.fit(X))
    reference_seconds, reference = measure_time(
        lambda: cluster.AgglomerativeClustering(25, linkage=linkage).fit(X)
    )
    return TimingComparison(
        f"{linkage.capitalize()} linkage, 20,000 × {feature_count}",
        REFERENCE_NAME,
        seconds,
        reference_seconds,
        target,
        measure_peak_memory(lambda: model.fit(X)),
        agrees=metrics.compute_agreement(model.labels_, reference.labels_) == 1,
    )


def benchmark_automatic_radius(name, X):
    def fit_reference():
        NearestNeighbors(n_neighbors=5, algorithm="brute").fit(X).kneighbors(X[:4000])
        return cluster.DBSCAN(model.eps_, algorithm="brute").fit(X)  # its default tree is much slower here

    seconds, model = measure_time(lambda: DBSCAN().fit(X))
    reference_seconds, reference = measure_time(fit_reference)
    return TimingComparison(
        f"DBSCAN with automatic ε, 50,000 × 15, {name}",
        f"{REFERENCE_NAME}: 4,000 k-distances, then DBSCAN",
        seconds,
        reference_seconds,
        1,
        agrees=has_same_cores(model, reference),
    )


def run_benchmarks():
    plane = make_ten_blobs(200_000, 2)[0]
    for eps in (0.05, 0.1, 0.3):
        yield benchmark_dbscan("200,000 × 2", plane, eps, 15)
    for feature_count in (8, 64):
        cloud = np.random.default_rng(0).normal(size=(20_000, feature_count))
        for name, X in (("blobs", make_ten_blobs(20_000, feature_count)[0]), ("one cloud", cloud)):
            median = float(np.median(compute_k_distances(X, 10).distances))
            yield benchmark_dbscan(f"20,000 × {feature_count}, {name}", X, 1.001 * median, 1)
    yield benchmark_automatic_radius("blobs", make_ten_blobs(50_000, 15)[0])
    yield benchmark_automatic_radius("overlapping", make_gaussian_mixture(50_000, 15))
    dense = np.random.default_rng(0).normal(0, 15, (180_000, 2)) + np.arange(180_000)[:, None] % 12 * 1000
    fit = partial(DBSCAN(40, 10).fit, dense)
    yield BenchmarkMeasurement(
        "DBSCAN, 180,000 dense points", f"{measure_time(fit)[0] * 1e3:.0f} ms, {measure_peak_memory(fit)}"
    )
    yield benchmark_silhouette(8, 10)
    yield benchmark_silhouette(64, 1)
    for feature_count, target in ((2, 6), (8, 6), (64, 1)):
        yield benchmark_linkage("ward", feature_count, target)
    yield benchmark_linkage("single", 15, 1)
    tree = Hierarchical().fit(plane[:20_000]).linkage_
    yield BenchmarkMeasurement(
        "Cutting a tree of 20,000 rows",
        f"{measure_time(lambda: dendrogram.cut_tree(tree, 9))[0] * 1e3:.2g} ms",
    )
