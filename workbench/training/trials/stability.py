"""Stability: how well a setting's clusters or predicted classes agree between the runs of a sweep."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, cast

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import LatticeModel, Model
from workbench.arrays import Array
from workbench.metrics.neuron_clusters import NeuronClusterer, suggest_cluster_count
from workbench.metrics.partitions import compute_agreement

MAX_COMPARED_RUNS = 20
_SUBSAMPLE_FRACTION = 0.8


class MapClustering(NamedTuple):
    """How a map's neurons are clustered before its runs are compared."""

    method: str = "ward"
    n_clusters: int | None = None  # None: each run uses its own suggested count


def draw_subsample(row_count: int, seed: int) -> Array:
    """Return the sorted indices of 80% of `row_count` rows, drawn without replacement."""
    size = max(int(_SUBSAMPLE_FRACTION * row_count), 1)
    return np.sort(np.random.default_rng(seed).choice(row_count, size, replace=False))


def assign_clusters(model: Model, X: Array, map_clustering: MapClustering) -> Array:
    """Return the cluster of each row of `X`. A map's clusters are groups of neurons."""
    winners = model.predict(X)
    if not model.has_capability(Capability.LATTICE):
        return winners
    som = cast(LatticeModel, model)
    W, (method, cluster_count) = som.prototypes_, map_clustering
    if cluster_count is None:
        cluster_count = suggest_cluster_count(W, X, winners, som.metric, method)[0]
    neuron_clusters = NeuronClusterer(W, winners, som.metric, method).compute_labels(cluster_count)
    return np.append(neuron_clusters, -1)[winners]


def compute_stability(labelings: Sequence[Array]) -> float:
    """The mean ARI over pairs of labelings. NaN without a pair, or if each labeling has a single group."""
    if len(labelings) < 2 or all((labels == labels[0]).all() for labels in labelings):
        return np.nan
    return float(np.mean([compute_agreement(*pair) for pair in combinations(labelings, 2)]))
