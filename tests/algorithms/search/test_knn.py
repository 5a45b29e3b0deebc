"""The neighbour queries equal a brute-force search, ties included."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from workbench.algorithms.kernels.stages import run_to_completion
from workbench.algorithms.search import knn, packets
from workbench.errors import OperationCancelledError, WorkbenchError
from workbench.progress import Operation, use_operation

TRANSFORMS = {
    "plain": lambda X: X,
    "ties": np.round,
    "duplicates": lambda X: X[np.arange(len(X)) % 3 * (np.arange(len(X)) % 2)],
    "offset": lambda X: X + 2.0**40,
    "distant_groups": lambda X: X + 1e9 * (np.arange(len(X)) % 2)[:, None],
    "outlier": lambda X: np.vstack([X[1:], 1e30 * X[:1]]),
    "tiny": lambda X: X * 1e-120,
}


@pytest.mark.parametrize("feature_count", [1, 3, 15, 70])
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_neighbours_equal_brute_force(transform, feature_count):
    rng = np.random.default_rng(feature_count)
    points, others = (TRANSFORMS[transform](rng.normal(size=(n, feature_count))) for n in (601, 75))
    columns = np.array([0, 1, 6, 19])
    for queries in (None, others):
        squared = cdist(points if queries is None else queries, points, "sqeuclidean")
        expected = np.argsort(squared, axis=1, kind="stable")[:, columns]
        neighbours = knn.find_neighbours(points, queries, columns + 1)
        np.testing.assert_array_equal(neighbours.rows, expected)
        np.testing.assert_allclose(neighbours.squared_distances, np.sort(squared)[:, columns], rtol=1e-13)


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_counts_equal_brute_force(transform):
    points = TRANSFORMS[transform](np.random.default_rng(0).normal(size=(500, 6)))
    squared = cdist(points, points, "sqeuclidean")
    radius = np.median(np.sort(squared)[:, 6]) * (1 + 1e-9)
    counts = run_to_completion(knn.count_points_within(points, radius, 7))
    np.testing.assert_array_equal(counts, np.minimum((squared <= radius).sum(axis=1), 7))


def test_rank_above_point_count_gives_furthest_point():
    assert knn.find_neighbours(np.array([[0.0], [1.0], [3.0]]), None, [9]).rows.tolist() == [[2], [2], [0]]


def test_empty_and_distant_queries_are_handled():
    points = np.arange(100.0)[:, None]
    assert knn.find_neighbours(points, points[:0], [1, 2]).rows.shape == (0, 2)
    assert knn.find_neighbours(points, np.array([[1e12], [-1e60]]), [1]).rows.tolist() == [[99], [0]]


def test_indexed_nearest_points_equal_winner_search(monkeypatch):
    rng = np.random.default_rng(0)
    points, queries = rng.integers(6, size=(2, 400, 4)).astype(float)
    expected = run_to_completion(knn.search_nearest_points(queries, points))
    monkeypatch.setattr(knn, "_MAX_BRUTE_FORCE_ROWS", 0)
    np.testing.assert_array_equal(run_to_completion(knn.search_nearest_points(queries, points)), expected)


def test_overflowing_distances_raise_error():
    with pytest.raises(WorkbenchError, match="too large"):
        knn.find_neighbours(np.array([[1e200], [-1e200], [0.0]]), None, [2])


def test_search_reports_progress_and_stops_when_cancelled(monkeypatch):
    class CancelledHalfway(Operation):
        def report_progress(self, fraction):
            super().report_progress(fraction)
            self.is_cancelled = fraction >= 0.5

    monkeypatch.setattr(packets, "_WORK_PER_CHUNK", 1)
    operation = CancelledHalfway()
    with use_operation(operation), pytest.raises(OperationCancelledError):
        knn.find_neighbours(np.random.default_rng(0).normal(size=(2000, 3)), None, [2])
    assert 0.5 <= operation.fraction < 0.6
