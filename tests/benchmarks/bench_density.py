"""Benchmarks of HDBSCAN, and of the reports and analyses of clusterers without prototypes."""

import tempfile
from functools import partial
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from tests.benchmarks.harness import (
    BenchmarkMeasurement,
    TimingComparison,
    make_gaussian_mixture,
    measure_time,
)
from workbench import DBSCAN, HDBSCAN, Hierarchical, KMeans, Network, metrics
from workbench.headless.qt_session import use_offscreen_qt
from workbench.project import analysis
from workbench.project.network import Checkpoint

MIN_CLUSTER_SIZE = 15
MIN_AGREEMENT = 0.99  # implementations order the edges of equal weight differently


def train_network(learner, X):
    return Network.create("network", learner, pd.DataFrame(X).add_prefix("v")).trained()


def create_checkpoint(network):
    """Return a checkpoint with no cached analysis."""
    return Checkpoint(network, network.at().snapshot)


def benchmark_hdbscan(name, X):
    import fast_hdbscan

    # The peer's min_samples does not count the point itself.
    peer = fast_hdbscan.HDBSCAN(min_cluster_size=MIN_CLUSTER_SIZE, min_samples=MIN_CLUSTER_SIZE - 1)
    seconds, labels = measure_time(lambda: HDBSCAN(MIN_CLUSTER_SIZE).fit_predict(X))
    reference_seconds, expected = measure_time(lambda: peer.fit_predict(X))
    agreement = metrics.compute_agreement(labels, expected)
    return TimingComparison(
        f"HDBSCAN, {len(X):,} × {X.shape[1]}, {name}",
        "fast_hdbscan",
        seconds,
        reference_seconds,
        1,
        f"{labels.max() + 1} clusters; ARI {agreement:.4f}",
        agrees=bool(labels.max() == expected.max() and agreement >= MIN_AGREEMENT),
    )


def benchmark_anomalies(network):
    X = network.task.X
    seconds, anomalies = measure_time(lambda: analysis.anomalies(create_checkpoint(network)), 1)
    search = NearestNeighbors(n_neighbors=5, algorithm="brute")
    reference_seconds, (distances, _) = measure_time(lambda: search.fit(X).kneighbors(), 1)
    return TimingComparison(
        "Anomaly scores without prototypes, 50,000 × 15",
        "scikit-learn",
        seconds,
        reference_seconds,
        1,
        agrees=np.allclose(anomalies.scores, distances[:, -1]),
    )


def measure_report_time(network):
    with use_offscreen_qt(), tempfile.TemporaryDirectory() as directory:
        from workbench.gui.core.jobs import Job
        from workbench.gui.export.report.content import write_report

        path = Path(directory, "report.html")
        write_report(train_network(network.learner, network.task.X[:1500]).at(), path, Job(""))
        return measure_time(lambda: write_report(create_checkpoint(network), path, Job("")), 1)[0]


def benchmark_rank_tests():
    X = make_gaussian_mixture(300, 100)
    checkpoint = train_network(KMeans(8), X).at()
    samples = [X[analysis.row_clusters(checkpoint) == cluster].T for cluster in range(8)]

    def compute_reference_p_values():
        return [
            result.pvalue
            for groups in zip(*samples, strict=True)
            for result in (stats.kruskal(*groups), *(stats.mannwhitneyu(*p) for p in combinations(groups, 2)))
        ]

    seconds, table = measure_time(lambda: analysis.compare_clusters(checkpoint).table())
    reference_seconds, expected = measure_time(compute_reference_p_values, 1)
    return TimingComparison(
        "Tests between 8 clusters, 300 × 100",
        "SciPy",
        seconds,
        reference_seconds,
        1,
        agrees=np.allclose(table["p"], expected, rtol=1e-9, atol=0),
    )


def run_benchmarks():
    for feature_count in (4, 15) if find_spec("fast_hdbscan") else ():
        yield benchmark_hdbscan("blobs", make_blobs(20_000, feature_count, centers=10, random_state=0)[0])
        yield benchmark_hdbscan("overlapping", make_gaussian_mixture(20_000, feature_count))
    for shape in ((300, 5000), (500_000, 4), (100_000, 15)):
        seconds, _ = measure_time(partial(HDBSCAN(MIN_CLUSTER_SIZE).fit, make_gaussian_mixture(*shape)), 1)
        yield BenchmarkMeasurement("HDBSCAN, {:,} × {:,}, overlapping".format(*shape), f"{seconds:.2g} s")
    X = make_gaussian_mixture(50_000, 15)
    kmeans_seconds = measure_report_time(train_network(KMeans(12), X))
    for learner in (DBSCAN(), Hierarchical(12)):
        network = train_network(learner, X)
        workload = f"Report, {learner.title}, 50,000 × 15"
        yield TimingComparison(
            workload, "our k-means report", measure_report_time(network), kmeans_seconds, 0.5
        )
    yield benchmark_anomalies(network)
    yield benchmark_rank_tests()
