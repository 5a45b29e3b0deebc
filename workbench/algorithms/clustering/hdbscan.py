"""HDBSCAN: DBSCAN at every ε, keeping the most persistent clusters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.parameters import declare_metric, declare_parameter
from workbench.algorithms.clustering.base import (
    CLUSTERS_CURVE,
    NOISE_CURVE,
    OneShotClusterer,
    create_label_snapshot,
    relabel_by_first_row,
)
from workbench.algorithms.clustering.condensed_tree import extract_clusters
from workbench.algorithms.clustering.dbscan import PointKind
from workbench.algorithms.clustering.spanning_tree import compute_reachability_tree
from workbench.algorithms.contract import Capability, LayerDescription, Updates, Winners
from workbench.algorithms.search.knn import estimate_search_seconds
from workbench.algorithms.search.neighbours import embed_for_metric, to_metric_distance
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop


@dataclass(eq=False, repr=False)
class HDBSCAN(OneShotClusterer):
    """A new sample takes the nearest training row's label, if it lies within that row's core distance."""

    title = tr_noop("HDBSCAN")
    summary = tr_noop("Finds clusters of any shape and of uneven density, with no radius to choose.")
    icon = "mdi6.blur-radial"
    capabilities = Capability.CLUSTERS | Capability.DENSITY
    curves = (CLUSTERS_CURVE, NOISE_CURVE)
    array_specs = (
        *OneShotClusterer.array_specs,
        ArraySpec("strengths", "real", ("n_samples",), attribute="probabilities_"),
        ArraySpec("core_distances", "real", ("n_samples",)),
    )

    min_cluster_size: int = declare_parameter(
        5, tr_noop("Smallest cluster"), tr_noop("Groups of fewer samples than this count as noise."), low=2
    )
    min_samples: int | None = declare_parameter(
        None,
        tr_noop("MinPts"),
        tr_noop("How many neighbours measure the density. Automatic is the size of the smallest cluster."),
        low=1,
    )
    selection: str = declare_parameter(
        "eom",
        tr_noop("Keep"),
        tr_noop("The most stable clusters, or the finest ones."),
        choices={"eom": tr_noop("Most stable"), "leaf": tr_noop("Finest")},
        advanced=True,
    )
    allow_single_cluster: bool = declare_parameter(
        False,
        tr_noop("Allow one cluster"),
        tr_noop("Accept all the data as a single cluster."),
        advanced=True,
    )
    metric: str = declare_metric()

    @property
    def kinds_(self) -> Array:
        """The `PointKind` of each training sample, of shape (n_samples,). HDBSCAN has no border points."""
        return np.where(self.labels_ < 0, PointKind.NOISE, PointKind.CORE).astype(np.int8)

    @property
    def probabilities_(self) -> Array:
        """The strength of each training sample's cluster membership, from 0 to 1."""
        return self.snapshot_.arrays["strengths"]

    def find_winners(self, X: ArrayLike) -> Winners:
        rows, distances = self.find_nearest_rows(X)
        is_inside = distances <= self.snapshot_.arrays["core_distances"][rows]
        return Winners(np.where(is_inside, self.labels_[rows], -1), distances)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Dense regions"), tr("automatic"), has_weights=False),)

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        return n_samples * (7 * n_features + 48) * 8

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return 2 * estimate_search_seconds(n_samples, n_features, self._neighbour_count)

    def cluster_samples(self, X: Array) -> Updates:
        if len(X) < (min_rows := max(self._neighbour_count, 2)):
            message = tr("HDBSCAN needs at least {k} rows here, not {n} sample(s).", k=min_rows, n=len(X))
            raise WorkbenchError(message, "min_samples" if self.min_samples else "min_cluster_size")
        points = embed_for_metric(X, self.metric)
        tree = yield from compute_reachability_tree(points, self._neighbour_count)
        labels, strengths = extract_clusters(
            tree.linkage, self.min_cluster_size, self.selection == "leaf", self.allow_single_cluster
        )
        yield create_label_snapshot(
            relabel_by_first_row(labels),
            points=X,
            strengths=strengths,
            core_distances=to_metric_distance(tree.squared_core_distances, self.metric),
        )

    @property
    def _neighbour_count(self) -> int:
        return self.min_samples or self.min_cluster_size
