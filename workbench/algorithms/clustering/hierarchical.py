"""Hierarchical clustering: a tree of nested clusters, cut at a chosen cluster count."""

import math
from collections.abc import Collection, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster import hierarchy

from workbench.algorithms import dendrogram
from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.learner import create_too_few_rows_error
from workbench.algorithms.base.parameters import declare_metric, declare_parameter
from workbench.algorithms.clustering.base import (
    CLUSTERS_CURVE,
    OneShotClusterer,
    create_label_snapshot,
    run_cancellable,
)
from workbench.algorithms.clustering.divisive import compute_divisive_linkage
from workbench.algorithms.clustering.spanning_tree import compute_reachability_tree
from workbench.algorithms.clustering.ward import compute_ward_linkage
from workbench.algorithms.contract import Capability, LayerDescription, Progress, Snapshot, Updates, Winners
from workbench.algorithms.search.knn import estimate_search_seconds
from workbench.algorithms.search.neighbours import embed_for_metric
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop

_MAX_SCIPY_ROWS = 500  # SciPy is as fast up to here, and breaks ties as textbooks do


@dataclass(eq=False, repr=False)
class Hierarchical(OneShotClusterer):
    """A new sample takes the cluster of the nearest training row. `dendrogram` reads `linkage_`."""

    title = tr_noop("Hierarchical")
    summary = tr_noop("Merges or splits clusters step by step into a tree that can be cut at any height.")
    matlab = "linkage, cluster"
    icon = "mdi6.family-tree"
    capabilities = Capability.CLUSTERS | Capability.DENDROGRAM
    curves = (CLUSTERS_CURVE,)
    array_specs = (
        *OneShotClusterer.array_specs,
        ArraySpec("linkage", "real", ("n_merges", 4), attribute="linkage_"),
    )

    n_clusters: int = declare_parameter(
        3, tr_noop("Clusters"), tr_noop("How many groups to cut the tree into."), low=1, matlab="maxclust"
    )
    linkage: str = declare_parameter(
        "ward",
        tr_noop("Linkage"),
        tr_noop(
            "Ward keeps clusters compact. Single, complete and average merge by the nearest, the furthest "
            "and the mean distance between rows. Divisive splits from the top down."
        ),
        choices={
            "ward": tr_noop("Ward"),
            "single": tr_noop("Single"),
            "complete": tr_noop("Complete"),
            "average": tr_noop("Average"),
            "divisive": tr_noop("Divisive"),
        },
        matlab="method",
    )
    metric: str = declare_metric()

    @property
    def linkage_(self) -> Array:
        """SciPy's linkage matrix, in order of height. n_merges is n_samples − 1."""
        return self.snapshot_.arrays["linkage"]

    def get_axis_lengths(self, n_samples: int, n_features: int, n_outputs: int) -> dict[str, int]:
        return {**super().get_axis_lengths(n_samples, n_features, n_outputs), "n_merges": n_samples - 1}

    def get_labels_after_merges(self, merge_count: int) -> Array:
        """Return each training sample's cluster after `merge_count` merges."""
        return dendrogram.cut_tree(self.linkage_, len(self.labels_) - merge_count)

    def create_cut_snapshot(self, linkage: Array, X: Array) -> Snapshot:
        """Return the snapshot of the tree `linkage` of X, cut into `n_clusters`."""
        if self.n_clusters > (distinct_count := dendrogram.count_clusters_at(linkage, self._zero_tolerance)):
            raise create_too_few_rows_error(distinct_count, len(X), self.n_clusters)
        return create_label_snapshot(dendrogram.cut_tree(linkage, self.n_clusters), linkage=linkage, points=X)

    def reuse_fit(self, snapshot: Snapshot, changed: Collection[str]) -> Snapshot | None:
        is_same_tree = set(changed) <= {"n_clusters"}
        return (
            self.create_cut_snapshot(snapshot.arrays["linkage"], snapshot.arrays["points"])
            if is_same_tree
            else None
        )

    def find_winners(self, X: ArrayLike) -> Winners:
        rows, distances = self.find_nearest_rows(X)
        return Winners(self.labels_[rows], distances)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Tree of clusters"), str(self.n_clusters), has_weights=False),)

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        # SciPy holds two copies of the condensed distance matrix.
        pairs = n_samples**2 if self.linkage in ("complete", "average") else 0
        return (pairs + n_samples * (6 * n_features + 24)) * 8

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        match self.linkage:
            case "single":
                return 2 * estimate_search_seconds(n_samples, n_features, 2)
            case "ward":
                return n_samples**2 * (n_features + 16) / 2e10
            case "divisive":
                return n_samples * math.log2(n_samples + 1) * (n_features + 4) * 3e-8
        return _estimate_scipy_work(n_samples, n_features) / 2e9

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        faster_linkages = {"divisive": (), "ward": ("divisive",)}.get(self.linkage, ("ward", "divisive"))
        return [{"linkage": linkage} for linkage in faster_linkages]

    def cluster_samples(self, X: Array) -> Updates:
        linkage = yield from self._build_linkage(embed_for_metric(X, self.metric))
        yield self.create_cut_snapshot(linkage, X)

    @property
    def _zero_tolerance(self) -> float:
        """The largest height that counts as 0. Normalised parallel rows differ by rounding."""
        if self.metric != "cosine":
            return 0.0
        return 1e-12 if self.linkage in ("ward", "divisive") else 1e-24

    def _build_linkage(self, points: Array) -> Generator[Progress, None, Array]:
        if len(points) == 1:
            return np.empty((0, 4))
        if self.linkage == "divisive":
            return (yield from compute_divisive_linkage(points))
        if self.linkage == "ward" and len(points) > _MAX_SCIPY_ROWS:
            return (yield from compute_ward_linkage(points))
        is_angular = self.metric == "cosine" and self.linkage != "ward"
        if self.linkage == "single" and len(points) > _MAX_SCIPY_ROWS:
            linkage = (yield from compute_reachability_tree(points)).linkage
            if is_angular:
                linkage[:, 2] = linkage[:, 2] ** 2 / 2
            return linkage
        metric = "sqeuclidean" if is_angular else "euclidean"
        work = _estimate_scipy_work(*points.shape)
        linkage = yield from run_cancellable(work, hierarchy.linkage, points, self.linkage, metric)
        if is_angular:
            linkage[:, 2] /= 2
        return linkage


def _estimate_scipy_work(row_count: int, feature_count: int) -> float:
    """Return the time of SciPy's linkage, in multiply-adds."""
    return row_count**2 * (feature_count / 2 + 60)
