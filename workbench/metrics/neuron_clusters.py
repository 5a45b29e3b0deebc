"""Clustering a map's neurons by their weights, and choosing the number of clusters."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from workbench.algorithms import dendrogram
from workbench.algorithms.registry import get_learner_class
from workbench.algorithms.search.neighbours import sample_row_indices
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr, tr_noop
from workbench.metrics.silhouettes import silhouette_score
from workbench.progress import track_progress

MAP_METHODS = {"ward": tr_noop("Ward"), "kmeans": tr_noop("k-means")}
_MAX_SUGGESTED_CLUSTERS = 15
MAX_SCORED_ROWS = 3000


class _WeightClusterer:
    """Clusters the weights W, of shape (n_neurons, n_features), into any number of clusters."""

    def __init__(self, W: Array, metric: str, method: str) -> None:
        self.W, self.metric, self.method = W, metric, method
        self.distinct_count = len(np.unique(W, axis=0))

    @cached_property
    def _linkage(self) -> Array:
        return np.asarray(self._fit_learner("hierarchical", 1).linkage_)

    @property
    def max_cluster_count(self) -> int:
        return dendrogram.count_clusters_at(self._linkage, 1e-12)

    def compute_labels(self, cluster_count: int) -> Array:
        # With a cluster for every neuron, k-means has nothing to choose.
        if self.method == "kmeans" and cluster_count < self.distinct_count:
            return np.asarray(self._fit_learner("kmeans", cluster_count).labels_)
        if 1 <= cluster_count <= self.max_cluster_count:
            return dendrogram.cut_tree(self._linkage, cluster_count)
        return np.asarray(self._fit_learner("hierarchical", cluster_count).labels_)  # it validates the count

    def _fit_learner(self, kind: str, cluster_count: int) -> Any:
        return get_learner_class(kind)(n_clusters=cluster_count, metric=self.metric).fit(self.W)


class NeuronClusterer:
    """Clusters a map's neurons so that each cluster has a row. `winners` has each row's neuron, or -1."""

    def __init__(self, W: Array, winners: Array, metric: str, method: str) -> None:
        if method not in MAP_METHODS:
            raise WorkbenchError(
                tr("The method must be one of {names}.", names=format_list(MAP_METHODS)), "method"
            )
        # In a map without data, every neuron counts as having a row.
        self._hit_neurons = np.unique(winners[winners >= 0]) if (winners >= 0).any() else np.arange(len(W))
        self._all, self._hit = (_WeightClusterer(each, metric, method) for each in (W, W[self._hit_neurons]))

    @property
    def max_cluster_count(self) -> int:
        """The largest count for which every cluster can have a row."""
        return self._hit.max_cluster_count

    def compute_labels(self, cluster_count: int) -> Array:
        """Return each neuron's cluster, from 0.

        If a cluster of all the neurons has no row, only the neurons with rows are clustered, and each of the
        others takes the cluster of the nearest of those.
        """
        if cluster_count > self._all.distinct_count:
            message = tr(
                "There are only {n} distinct neurons, too few for {k} clusters.",
                n=self._all.distinct_count,
                k=cluster_count,
            )
            raise WorkbenchError(message, "n_clusters")
        labels = self._all.compute_labels(cluster_count)
        if len(np.unique(labels[self._hit_neurons])) < cluster_count <= self.max_cluster_count:
            nearest = find_nearest(self._all.W, self._hit.W, self._all.metric).indices
            return self._hit.compute_labels(cluster_count)[nearest]
        return labels


def suggest_cluster_count(
    W: Array, X: Array, winners: Array, metric: str, method: str
) -> tuple[int, dict[int, float]]:
    """Return the cluster count with the best silhouette on X, and the silhouette of each count."""
    if not len(X):
        X, winners = W, np.arange(len(W))
    rows, clusterer = sample_row_indices(len(X), MAX_SCORED_ROWS), NeuronClusterer(W, winners, metric, method)
    max_count = min(clusterer.max_cluster_count, max(len(X) // 2, 2))
    return score_cluster_counts(
        X[rows], metric, max_count, lambda count: clusterer.compute_labels(count)[winners[rows]]
    )


def score_cluster_counts(
    X: Array, metric: str, max_count: int, label_rows: Callable[[int], Array]
) -> tuple[int, dict[int, float]]:
    """Return the best count up to `max_count`, and the silhouette on X of `label_rows(count)` for each."""
    counts = range(2, min(max_count, _MAX_SUGGESTED_CLUSTERS) + 1)
    scores = {count: silhouette_score(X, label_rows(count), metric) for count in track_progress(counts)}
    return max(scores, key=lambda count: np.nan_to_num(scores[count], nan=-1), default=1), scores
