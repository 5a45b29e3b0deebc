"""The silhouette s = (b − a) / max(a, b), in linear memory.

a is a row's mean distance to the others in its cluster; b is its least mean distance to another cluster.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.kernels.distances import has_missing_values
from workbench.algorithms.kernels.parallel import iter_chunks, kernel, map_blocks
from workbench.algorithms.search.neighbours import (
    build_distance_factors,
    centre_on_median,
    compute_squared_distance,
    embed_for_metric,
    sample_row_indices,
)
from workbench.arrays import Array, as_readonly
from workbench.metrics.compactness import compute_nan_distances, select_clustered_rows
from workbench.progress import report_stage

_QUERY_TILE_SIZE, _REFERENCE_TILE_SIZE = 128, 128  # a tile of distances that stays in the cache
_CANCELLATION_LIMIT = 1e-6  # a result this small relative to its terms has lost precision, and is recomputed
_MIN_SAMPLED_ROWS = 200
_MIN_BLOCK_ROWS = 32
_MISSING_COST_FACTOR = 6
_WORK_PER_CHUNK = 2e10  # about a second of one thread, in 16 blocks


class Silhouette(NamedTuple):
    rows: Array  # the measured rows: never noise, and empty if the silhouette is undefined
    values: Array
    is_sampled: bool  # only some rows were measured, each exactly, against all

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self.values) else np.nan


def compute_silhouette(
    X: ArrayLike, labels: ArrayLike, metric: str = "euclidean", work_budget: float = np.inf
) -> Silhouette:
    """Return the silhouette of every row of X, or of as many as `work_budget` multiply-adds allow."""
    X, codes, rows = select_clustered_rows(X, labels)
    sizes = np.bincount(codes)
    if len(sizes) < 2:
        return Silhouette(rows[:0], np.empty(0), False)
    has_missing = has_missing_values(X)
    cost = len(X) * (X.shape[1] * (_MISSING_COST_FACTOR if has_missing else 1) + 16)
    sampled_rows = sample_row_indices(len(X), int(min(max(work_budget / cost, _MIN_SAMPLED_ROWS), len(X))))
    order = np.argsort(codes, kind="stable")
    queries, ends = np.argsort(order)[sampled_rows], np.cumsum(sizes)
    a, b = (_compute_nan_means if has_missing else _compute_means)(
        X[order], codes[order], ends, queries, metric, cost
    )
    larger = np.maximum(a, b)
    values = np.divide(b - a, larger, out=np.zeros(len(a)), where=(larger > 0) & (larger < np.inf))
    return Silhouette(rows[sampled_rows], values, len(sampled_rows) < len(X))


def silhouette_samples(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> Array:
    """Return each row's exact silhouette: 0 in a singleton; NaN for noise or fewer than two clusters."""
    result, values = compute_silhouette(X, labels, metric), np.full(len(np.asarray(labels)), np.nan)
    values[result.rows] = result.values
    return values


def silhouette_score(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return the mean silhouette of X, of shape (n_samples, n_features), under `labels`."""
    return compute_silhouette(X, labels, metric).mean


def _compute_means(X: Array, codes: Array, ends: Array, queries: Array, metric: str, cost: float) -> Array:
    """Return a and b for the `queries`. The rows of X are sorted by cluster."""
    points = embed_for_metric(X, metric)
    left, right = build_distance_factors(centre_on_median(points), np.float64)

    def measure_rows(rows: Array) -> Array:
        return _accumulate_mean_distances(
            points, left, right, codes, ends, as_readonly(rows), metric != "cosine"
        )

    return _measure_in_blocks(measure_rows, queries, cost)


def _measure_in_blocks(measure_rows: Callable[[Array], Array], queries: Array, cost: float) -> Array:
    """Apply `measure_rows` in parallel to blocks of `queries`, each of which takes `cost` multiply-adds."""

    def measure_chunk(chunk: slice) -> Array:
        rows = queries[chunk]
        with report_stage(chunk.start / len(queries), chunk.stop / len(queries)):
            return np.hstack(map_blocks(lambda block: measure_rows(rows[block]), len(rows), cost / 4))

    chunks = iter_chunks(len(queries), cost, _WORK_PER_CHUNK, multiple=16 * _MIN_BLOCK_ROWS)
    return np.hstack([measure_chunk(chunk) for chunk in chunks])


@kernel
def _accumulate_mean_distances(
    P: Array, left: Array, right: Array, codes: Array, ends: Array, queries: Array, takes_root: bool
) -> Array:
    means, buffer = np.full((2, len(queries)), np.inf), np.empty(_QUERY_TILE_SIZE * _REFERENCE_TILE_SIZE)
    for head in range(0, len(queries), _QUERY_TILE_SIZE):
        rows = queries[head : head + _QUERY_TILE_SIZE]
        tile, size = left[rows].T.copy(), len(rows)
        tolerances, sums, query_labels = tile[-2] * _CANCELLATION_LIMIT, np.zeros(size), codes[rows]
        a, b = means[0, head : head + size], means[1, head : head + size]
        for first in range(0, len(P), _REFERENCE_TILE_SIZE):
            others = right[first : first + _REFERENCE_TILE_SIZE]
            squares = buffer[: len(others) * size].reshape((len(others), size))
            np.dot(others, tile, squares)
            for position in range(len(others)):
                j, is_imprecise = first + position, False
                for t in range(size):
                    is_imprecise |= squares[position, t] <= tolerances[t]
                for t in range(size if is_imprecise else 0):
                    if squares[position, t] <= tolerances[t]:
                        squares[position, t] = compute_squared_distance(P, rows[t], P, j)
                for t in range(size if takes_root else 0):
                    sums[t] += np.sqrt(squares[position, t])
                for t in range(0 if takes_root else size):
                    sums[t] += squares[position, t]
                cluster = codes[j]
                if j + 1 == ends[cluster]:
                    member_count = ends[cluster] - (ends[cluster - 1] if cluster else 0)
                    for t in range(size):
                        if query_labels[t] == cluster:
                            a[t] = sums[t] / (member_count - 1) if member_count > 1 else np.inf
                        else:
                            b[t] = min(b[t], sums[t] / member_count)
                        sums[t] = 0
    return means


def _compute_nan_means(
    X: Array, codes: Array, ends: Array, queries: Array, metric: str, cost: float
) -> Array:
    """Return a and b for the `queries`, omitting the pairs of rows with no jointly observed feature."""
    starts, columns = np.append(0, ends[:-1]), np.asfortranarray(X)

    def measure_rows(rows: Array) -> Array:
        distances, indices = compute_nan_distances(X[rows], columns, metric), np.arange(len(rows))
        distances[indices, rows] = np.nan
        is_undefined = np.isnan(distances)
        distances[is_undefined] = 0
        counts = ends - starts - np.add.reduceat(is_undefined, starts, axis=1, dtype=np.int32)
        means = np.where(
            counts > 0, np.add.reduceat(distances, starts, axis=1) / np.maximum(counts, 1), np.inf
        )
        a = means[indices, codes[rows]]
        means[indices, codes[rows]] = np.inf
        return np.array([a, means.min(axis=1)])

    def measure_block(rows: Array) -> Array:
        return np.hstack([measure_rows(rows[chunk]) for chunk in iter_chunks(len(rows), len(X), 2**18)])

    return _measure_in_blocks(measure_block, queries, cost)
