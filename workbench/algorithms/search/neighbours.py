"""Distances between rows, for the clusterers without prototypes and the metrics."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels.distances import Index, normalise_rows
from workbench.algorithms.kernels.parallel import kernel, strict_kernel
from workbench.arrays import Array, as_readonly


def embed_for_metric(X: Array, metric: str) -> Array:
    """Map X to points whose Euclidean distance represents `metric`. For cosine, 1 − cos = ‖p − q‖² / 2.

    A zero row has no direction, so it gets an extra axis that is orthogonal to every other row.
    """
    if metric != "cosine":
        return as_readonly(X, np.float64)
    return as_readonly(np.column_stack([normalise_rows(X), ~np.nan_to_num(X).any(axis=1)]))


def to_metric_distance(squared: Array, metric: str) -> Array:
    """Convert `squared` distances between embedded points to distances in `metric`."""
    return squared / 2 if metric == "cosine" else np.sqrt(squared)


@strict_kernel
def compute_squared_distance(P: Array, i: Index, Q: Array, j: Index) -> float:
    if P.shape[1] == 2:  # unrolled: the loop overhead exceeds the arithmetic
        dx, dy = P[i, 0] - Q[j, 0], P[i, 1] - Q[j, 1]
        return dx * dx + dy * dy
    total = 0.0
    for f in range(P.shape[1]):
        difference = P[i, f] - Q[j, f]
        total += difference * difference
    return total


@kernel
def compute_paired_distances(P: Array, Q: Array, partners: Array) -> Array:
    """Return the squared distance from each P[i] to Q[partners[i]]."""
    squared = np.empty(len(P))
    for i in range(len(P)):
        squared[i] = compute_squared_distance(P, i, Q, partners[i])
    return squared


def find_approximate_median(points: Array) -> Array:
    """Return the median of a few evenly spaced `points`, of shape (n_features,)."""
    subsample = points[:: len(points) // 64 + 1]
    median: Array = np.sort(subsample, axis=0)[len(subsample) // 2]
    return median


def centre_on_median(points: Array) -> Array:
    """Subtract an approximate median, so that dot products keep their precision despite outliers."""
    return points - find_approximate_median(points) if len(points) else points


def get_float32_margin(feature_count: int) -> float:
    """Return the `margin` with which float32 distance factors give lower bounds."""
    return 2.0**-22 * (feature_count + 6)


def build_distance_factors(centred: Array, dtype: type, margin: float = 0.0) -> tuple[Array, Array]:
    """Return matrices such that left @ right.T is the squared distances − `margin` × (‖p‖² + ‖q‖²)."""
    left: Array = np.ones((len(centred), centred.shape[1] + 2), dtype)
    right = left.copy()
    left[:, :-2] = centred
    np.multiply(left[:, :-2], -2, out=right[:, :-2])
    left[:, -2] = right[:, -1] = np.einsum("ij,ij->i", centred, centred) * (1 - margin)
    return left, right


class DistancePrefilter(NamedTuple):
    """left @ right.T is a fast float32 lower bound on `scale` × the squared distances.

    Only the pairs that it does not exclude need an exact distance.
    """

    left: Array
    right: Array
    scale: float


def build_prefilter(points: Array) -> DistancePrefilter:
    """Build the prefilter of `points`, of shape (n_samples, n_features)."""
    centred = centre_on_median(points)
    scale = 1 / max(float(np.abs(centred).max(initial=0)), 1e-100)
    margin = get_float32_margin(points.shape[1])
    return DistancePrefilter(*build_distance_factors(centred * scale, np.float32, margin), scale**2)


def sample_row_indices(row_count: int, max_count: int) -> Array:
    """Return all `row_count` indices, or a deterministic sorted sample of `max_count` of them."""
    if row_count <= max_count:
        return np.arange(row_count)
    return np.sort(np.random.default_rng(0).choice(row_count, max_count, replace=False))
