"""DBSCAN's automatic ε.

The knee of the k-distance plot separates clusters from noise, but merges clusters that nearly touch. So
DBSCAN is run at radii from the knee down, and the clusters that are stable form a reference partition.
The automatic ε is the radius that best reproduces that partition.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.algorithms.clustering.dbscan_stability import GRAPH_NEIGHBOURS, merge_unstable_clusters
from workbench.algorithms.clustering.neighbour_graph import NeighbourGraph, label_dbscan
from workbench.algorithms.kernels.stages import Stage, run_to_completion, scale_progress
from workbench.algorithms.search.knn import search_neighbours
from workbench.algorithms.search.neighbours import (
    embed_for_metric,
    sample_row_indices,
    to_metric_distance,
)
from workbench.arrays import Array

_MAX_UNSAMPLED_ROWS = 10_000  # the plot of a larger table shows a sample
_SAMPLE_ROWS = 4000
_MAX_MIN_SAMPLES = 40  # a larger MinPts is analysed as this one, and the radius is rescaled
_KNEE_VOLUME_FACTOR = 2.25  # at the knee itself, random gaps still break clusters apart
_RADIUS_FACTORS = 0.975 ** np.arange(100)
_MIN_CLUSTER_SIZE = 15
_MIN_COVERAGE = 0.7  # the fraction of rows that a candidate radius must leave in clusters of that size
_MAX_TESTED_ROWS = 12_000  # summed over the labelings whose clusters are tested for stability
_MIN_GAIN = 0.08  # in agreement with the reference, below which the knee is kept
_PLATEAU_TOLERANCE = 0.02


class KDistances(NamedTuple):
    """The k-distance plot. A row is core when ε is at least its distance."""

    distances: Array  # ascending
    rows: Array  # the row of each distance
    suggested_eps: float  # the automatic ε
    is_sampled: bool  # only some rows are shown, each measured against all


def compute_k_distances(X: Array, min_samples: int, metric: str = "euclidean") -> KDistances:
    """Return the k-distance plot of X, of shape (n_samples, n_features), and the automatic ε."""
    return run_to_completion(search_k_distances(X, min_samples, metric))


def search_k_distances(X: Array, min_samples: int, metric: str) -> Stage[KDistances]:
    """Do as `compute_k_distances`, yielding the progress."""
    max_rows = len(X) if len(X) <= _MAX_UNSAMPLED_ROWS else _SAMPLE_ROWS
    row_budget = int(1e11 / (X.size + 1)) if X.shape[1] > 3 else max_rows
    rows, points = (
        sample_row_indices(len(X), min(max_rows, max(row_budget, 200))),
        embed_for_metric(X, metric),
    )
    search = search_neighbours(points, points[rows] if len(rows) < len(X) else None, [min_samples])
    squared = (yield from scale_progress(search, 0.0, 0.8)).squared_distances[:, 0]
    order = np.argsort(squared, kind="stable")
    radii = np.sqrt(squared[order])
    knee = _find_knee(radii) * _KNEE_VOLUME_FACTOR ** (1 / X.shape[1])
    candidates = [
        _round_up_significant(eps) for eps in to_metric_distance((knee * _RADIUS_FACTORS) ** 2, metric)
    ]
    candidate_radii = np.sqrt(2 * np.array(candidates)) if metric == "cosine" else np.array(candidates)
    sample = points[rows[sample_row_indices(len(rows), _SAMPLE_ROWS)]]
    selection = _select_radius(sample, min(min_samples, _MAX_MIN_SAMPLES), candidate_radii, radii.mean())
    best = yield from scale_progress(selection, 0.8, 1.0)
    return KDistances(
        to_metric_distance(squared[order], metric), rows[order], candidates[best], len(rows) < len(X)
    )


def _find_knee(radii: Array) -> float:
    """Return the value at which the sorted `radii` lie furthest below their chord."""
    radii = radii[radii > 0]
    if not len(radii):
        return 1e-6  # every row has at least MinPts duplicates
    return float(radii[np.argmax(np.linspace(radii[0], radii[-1], len(radii)) - radii)])


def _round_up_significant(value: Array) -> float:
    """Round `value` up to three significant digits."""
    digits = 2 - int(np.floor(np.log10(value)))
    return float(f"{int(value * 10.0**digits) + 1}e{-digits}")


def _select_radius(sample: Array, min_samples: int, radii: Array, mean_core_distance: float) -> Stage[int]:
    """Return the index of the best of the decreasing `radii`. `mean_core_distance` is the full table's."""
    points, duplicate_counts = np.unique(sample, axis=0, return_counts=True)
    if len(points) < max(2 * _MIN_CLUSTER_SIZE, min_samples) or not mean_core_distance:
        return 0
    neighbours = yield from search_neighbours(points, None, range(1, max(GRAPH_NEIGHBOURS, min_samples) + 1))
    graph = NeighbourGraph.from_neighbours(neighbours)
    ranks = (duplicate_counts[graph.indices].cumsum(axis=1) >= min_samples).argmax(axis=1)
    core_distances = graph.distances[np.arange(len(points)), ranks]
    # A sample is sparser than the table, so the same density takes a larger radius there.
    scale = np.average(core_distances, weights=duplicate_counts) / mean_core_distance
    connected, labelings = graph.connect_components(points), []
    for radius in radii:
        labels = _drop_small_clusters(label_dbscan(connected, core_distances, radius * scale), min_samples)
        if np.mean(labels >= 0) < _MIN_COVERAGE:
            break
        labelings.append(labels)
    if not labelings:
        return 0
    graph = graph.limit_neighbours(GRAPH_NEIGHBOURS)
    changes = np.flatnonzero(np.diff([labels.max() for labels in labelings], prepend=-1))
    # Test the labelings at which the cluster count changes, thinned from the smallest radius upward.
    tested = changes[:: -math.ceil(len(changes) / (_MAX_TESTED_ROWS // len(points)))]
    reference = min((merge_unstable_clusters(graph, labelings[i]) for i in tested), key=_count_pairs)
    agreements = np.array([_score_agreement(reference, labels) for labels in labelings])
    if agreements.max() < agreements[0] + _MIN_GAIN:
        return 0
    # The best radius is just below one that merges clusters, so take the middle of the plateau.
    plateau = np.flatnonzero(agreements >= agreements.max() - _PLATEAU_TOLERANCE)
    return int(plateau[len(plateau) // 2])


def _drop_small_clusters(labels: Array, min_samples: int) -> Array:
    """Relabel the large clusters from 0, and the others as noise."""
    sizes = np.bincount(labels + 1)
    is_large = sizes >= max(_MIN_CLUSTER_SIZE, min_samples)
    is_large[0] = False
    return np.where(is_large, is_large.cumsum() - 1, -1)[labels + 1]


def _score_agreement(reference: Array, labels: Array) -> float:
    """Return the F-score over pairs of rows that share a cluster. Noise is in no pair."""
    joint = np.where((labels >= 0) & (reference >= 0), labels * (reference.max() + 1) + reference, -1)
    return 2 * _count_pairs(joint) / (_count_pairs(reference) + _count_pairs(labels))


def _count_pairs(labels: Array) -> int:
    """Count the ordered pairs of rows that share a cluster."""
    sizes = np.bincount(labels + 1)[1:]
    return int(sizes @ (sizes - 1))
