"""DBSCAN: a cluster is a set of dense points that are connected by steps of at most ε."""

from collections.abc import Generator
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.parameters import declare_metric, declare_parameter
from workbench.algorithms.clustering import dbscan_kernels as kernels
from workbench.algorithms.clustering.base import (
    CLUSTERS_CURVE,
    NOISE_CURVE,
    OneShotClusterer,
    create_label_snapshot,
    relabel_by_first_row,
)
from workbench.algorithms.clustering.dbscan_radius import KDistances, compute_k_distances, search_k_distances
from workbench.algorithms.contract import Capability, LayerDescription, Progress, Updates, Winners
from workbench.algorithms.kernels.parallel import iter_chunks, limit_blas_threads, map_blocks
from workbench.algorithms.kernels.stages import Stage, run_to_completion, scale_progress
from workbench.algorithms.search.kd_tree import KdTree
from workbench.algorithms.search.knn import (
    count_points_within,
    estimate_search_seconds,
    search_nearest_points,
)
from workbench.algorithms.search.neighbours import (
    DistancePrefilter,
    build_prefilter,
    compute_paired_distances,
    embed_for_metric,
    to_metric_distance,
)
from workbench.arrays import Array, as_readonly
from workbench.i18n import tr, tr_noop
from workbench.progress import report_progress

_MAX_NARROW_FEATURES = 4  # up to this many features, a tree alone finds neighbours quickly
_NARROW_LEAF_SIZE = 32


class PointKind(IntEnum):
    NOISE = 0
    BORDER = 1
    CORE = 2


class ClusterExpansion(NamedTuple):
    """The clustered rows in the order in which the expansion visits them, cluster by cluster."""

    rows: Array
    sources: Array  # the core row from which each was reached; -1 where a cluster starts


@dataclass(eq=False, repr=False)
class DBSCAN(OneShotClusterer):
    """A point is core if `min_samples` points, itself included, lie within ε.

    Any other point, old or new, takes the cluster of the nearest core point within ε, or else is noise.
    """

    title = tr_noop("DBSCAN")
    summary = tr_noop("Clusters of any shape grow through dense regions; isolated samples are noise.")
    matlab = "dbscan"
    icon = "mdi6.blur"
    capabilities = Capability.CLUSTERS | Capability.DENSITY
    curves = (CLUSTERS_CURVE, NOISE_CURVE)
    array_specs = (
        *OneShotClusterer.array_specs,
        ArraySpec("core", "boolean", ("n_samples",)),
        ArraySpec("eps", "real"),
    )

    eps: float | None = declare_parameter(
        None,
        tr_noop("Radius ε"),
        tr_noop(
            "Samples this close are neighbours. Automatic starts just above the k-distance plot's knee, and "
            "is lowered if that separates stable clusters."
        ),
        above=0,
        high=1e150,
        matlab="epsilon",
    )
    min_samples: int = declare_parameter(
        5,
        tr_noop("MinPts"),
        tr_noop("A sample is core if this many samples, itself included, lie within ε."),
        low=1,
        high=10**9,
        matlab="minpts",
    )
    metric: str = declare_metric()

    @property
    def eps_(self) -> float:
        """The radius that was used: `eps`, or the automatic value."""
        return self.snapshot_.arrays["eps"].item()

    @property
    def core_sample_indices_(self) -> Array:
        """The row indices of the core points, of shape (n_core_samples,)."""
        return np.flatnonzero(self.snapshot_.arrays["core"])

    @property
    def kinds_(self) -> Array:
        """The `PointKind` of each training sample, of shape (n_samples,)."""
        return (self.labels_ >= 0).astype(np.int8) + self.snapshot_.arrays["core"]

    def k_distances(self) -> KDistances:
        """Return the k-distance plot of the training rows, for k = `min_samples`."""
        return compute_k_distances(self.snapshot_.arrays["points"], self.min_samples, self.metric)

    def neighbours(self, sample: ArrayLike) -> Array:
        """Return the indices of the training rows within ε of `sample`, of shape (n_features,)."""
        points, query = (
            self._embed_training_rows(),
            embed_for_metric(self.validate_inputs(np.atleast_2d(sample)), self.metric),
        )
        squared = compute_paired_distances(points, query, np.zeros(len(points), np.int64))
        return np.flatnonzero(squared <= self._to_squared_radius(self.eps_))

    def growth(self) -> ClusterExpansion:
        """Return the order in which the clusters expand from their first core points."""
        points, cores, eps_squared = (
            self._embed_training_rows(),
            self.core_sample_indices_,
            self._to_squared_radius(self.eps_),
        )
        seeds = cores[np.unique(self.labels_[cores], return_index=True)[1]]
        tree = KdTree.from_points(points, 0.0, 4 * _NARROW_LEAF_SIZE)
        tree = tree.select_points(self.labels_[tree.rows] >= 0)
        core, row_count = self.snapshot_.arrays["core"], len(tree.rows)
        queue, queue_end = (np.empty(len(points), np.int64), np.empty(len(points), np.int64)), 0
        for chunk in iter_chunks(row_count, _estimate_work_per_point(tree)):
            report_progress(chunk.start / row_count)
            queue_end = kernels.expand_clusters(
                tree,
                points,
                self.labels_,
                core,
                seeds,
                eps_squared,
                (chunk.start, chunk.stop),
                queue,
                queue_end,
            )
        return ClusterExpansion(*(array[:queue_end] for array in queue))

    def find_winners(self, X: ArrayLike) -> Winners:
        """Return each sample's cluster, and its distance to the nearest core point (NaN if there is none)."""
        queries, cores = embed_for_metric(self.validate_inputs(X), self.metric), self.core_sample_indices_
        if not len(cores):
            return Winners(np.full(len(queries), -1, np.int32), np.full(len(queries), np.nan))
        nearest, squared = run_to_completion(
            search_nearest_points(queries, self._embed_training_rows()[cores])
        )
        labels = np.where(squared <= self._to_squared_radius(self.eps_), self.labels_[cores[nearest]], -1)
        return Winners(labels, to_metric_distance(squared, self.metric))

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Dense regions"), tr("automatic"), has_weights=False),)

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        return n_samples * (6 * n_features + 16) * 8

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return estimate_search_seconds(n_samples, n_features, self.min_samples)

    def cluster_samples(self, X: Array) -> Updates:
        yield Progress(0.0)
        if (eps := self.eps) is None:
            search = search_k_distances(X, self.min_samples, self.metric)
            eps = (yield from scale_progress(search, 0.0, 0.1)).suggested_eps
        points, eps_squared = embed_for_metric(X, self.metric), self._to_squared_radius(eps)
        tree = KdTree.from_points(
            points, eps_squared, kernels.WIDE_LEAF_SIZE if _is_wide(points) else _NARROW_LEAF_SIZE
        )
        counting = _count_all_neighbours(tree, eps_squared, int(self.min_samples))
        counts = yield from scale_progress(counting, 0.1, 0.6)
        is_core = counts >= self.min_samples
        cores = tree.select_points(is_core)
        components = np.full(len(X), -1)
        components[cores.rows] = yield from scale_progress(_link_core_points(cores, eps_squared), 0.6, 0.85)
        labels, core = relabel_by_first_row(components), components >= 0
        if core.any():
            candidates = tree.select_points(~is_core & (counts > 1))
            assignment = _assign_border_points(candidates, points, cores, eps_squared)
            nearest_rows = yield from scale_progress(assignment, 0.85, 1.0)
            labels[candidates.rows] = np.where(nearest_rows < 0, -1, labels[nearest_rows])
        yield create_label_snapshot(labels, points=X, core=core, eps=np.array(float(eps)))

    def _to_squared_radius(self, eps: float) -> float:
        return 2.0 * eps if self.metric == "cosine" else float(eps) * float(eps)


def _is_wide(points: Array) -> bool:
    return bool(points.shape[1] > _MAX_NARROW_FEATURES)


def _build_tree_prefilter(tree: KdTree) -> DistancePrefilter:
    return build_prefilter(tree.points if _is_wide(tree.points) else tree.points[:0])


def _estimate_work_per_point(tree: KdTree) -> float:
    return tree.points.size / 8 + len(tree.points) if _is_wide(tree.points) else 100


def _iter_leaf_chunks(tree: KdTree, extra_work: int = 0) -> Generator[tuple[Array, float]]:
    """Yield the leaves in chunks, the last chunk first, each with the completed fraction."""
    leaves = tree.get_leaves()[::-1]
    for chunk in iter_chunks(
        len(leaves),
        (_estimate_work_per_point(tree) + extra_work) * len(tree.points) / max(len(leaves), 1),
        1e9,
    ):
        yield leaves[chunk][::-1].copy(), chunk.start / len(leaves)


def _count_all_neighbours(tree: KdTree, eps_squared: float, min_samples: int) -> Stage[Array]:
    if _is_wide(tree.points):
        return (yield from count_points_within(tree.points, eps_squared, min_samples))
    counts = np.zeros(len(tree.points), np.int64)

    def count_block(leaves: Array, block: slice) -> None:
        kernels.count_neighbours(tree, leaves[block], eps_squared, min_samples, counts)

    for leaves, progress in _iter_leaf_chunks(tree, 10 * min(min_samples, len(counts))):
        yield Progress(progress)
        map_blocks(
            partial(count_block, leaves), len(leaves), _estimate_work_per_point(tree) * _NARROW_LEAF_SIZE
        )
    return counts


def _link_core_points(cores: KdTree, eps_squared: float) -> Stage[Array]:
    prefilter, parent, is_connected = (
        _build_tree_prefilter(cores),
        np.arange(len(cores.points)),
        np.zeros(len(cores.child), bool),
    )

    def link_block(leaves: Array, block: slice) -> Array:
        block_leaves = leaves[block]
        kernels.link_cores(
            cores,
            prefilter,
            block_leaves,
            eps_squared,
            (cores.start[block_leaves[0]], cores.end[block_leaves[-1]]),
            parent,
            is_connected,
        )
        return block_leaves

    for leaves, progress in _iter_leaf_chunks(cores):
        yield Progress(progress)
        # Links within a block touch nothing outside it, so blocks run in parallel. Links between blocks
        # follow.
        blocks = map_blocks(
            partial(link_block, leaves), len(leaves), _estimate_work_per_point(cores) * _NARROW_LEAF_SIZE
        )
        with limit_blas_threads():
            for block_leaves in reversed(blocks):
                kernels.link_cores(
                    cores,
                    prefilter,
                    block_leaves,
                    eps_squared,
                    (cores.end[block_leaves[-1]], len(parent)),
                    parent,
                    is_connected,
                )
    kernels.compress_paths(parent)
    return parent


def _assign_border_points(
    candidates: KdTree, points: Array, cores: KdTree, eps_squared: float
) -> Stage[Array]:
    """Return the row of the nearest core point within ε of each point in `candidates`, or -1."""
    if _is_wide(points):
        core_rows = np.sort(cores.rows)
        nearest, squared = yield from search_nearest_points(as_readonly(candidates.points), points[core_rows])
        return np.where(squared <= eps_squared, core_rows[nearest], -1)
    nearest_rows = np.empty(len(candidates.rows), np.int64)

    def search_block(leaves: Array, block: slice) -> None:
        kernels.find_nearest_within(cores, candidates, leaves[block], eps_squared, nearest_rows)

    for leaves, progress in _iter_leaf_chunks(candidates):
        yield Progress(progress)
        map_blocks(
            partial(search_block, leaves), len(leaves), _estimate_work_per_point(cores) * _NARROW_LEAF_SIZE
        )
    return nearest_rows
