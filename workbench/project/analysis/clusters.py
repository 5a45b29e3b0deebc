"""Cluster assignments and cluster names. A map's clusters are groups of its neurons.

They are stored in `Network.annotations`. "map_clusters" has the method and each neuron's cluster when it was
chosen; at other epochs the neurons are clustered again and renumbered to match, so that each region of the
map keeps its colour. "cluster_names" has the names by cluster number in "named_partition", the cluster of
each row of the network's table at the last renaming. Each checkpoint matches its clusters to that partition.
Without a partition, names use the checkpoint's own cluster numbers.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import LatticeModel, PrototypeModel
from workbench.arrays import Array, as_readonly
from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr
from workbench.metrics.neuron_clusters import NeuronClusterer, suggest_cluster_count
from workbench.metrics.partitions import build_contingency_table
from workbench.names import make_unique_name
from workbench.project.analysis.cells import count_cells, get_metric, get_predictions
from workbench.project.analysis.cluster_matching import decode_labels, encode_labels, match_clusters
from workbench.project.base import BaseCheckpoint, BaseNetwork

NAME_ANNOTATIONS = ("cluster_names", "named_partition")


@dataclass(frozen=True, eq=False)
class MapClusters:
    method: str
    n_clusters: int
    neurons: Array  # each neuron's cluster, from 0
    borders: Array  # the rows of `lattice_.links` whose ends are in different clusters; none off a map


_map_clusters_cache: WeakKeyDictionary[BaseCheckpoint, MapClusters] = WeakKeyDictionary()


def is_unclustered_map(checkpoint: BaseCheckpoint) -> bool:
    return (
        checkpoint.has_capability(Capability.LATTICE)
        and checkpoint.network.annotations.get("map_clusters") is None
    )


def require_clusters(checkpoint: BaseCheckpoint, unclustered_message: str = "") -> None:
    """Raise `WorkbenchError` unless there is a cluster. An unclustered map has the field "map_clusters"."""
    if not checkpoint.has_capability(Capability.CLUSTERS):
        raise WorkbenchError(tr("“{name}” does not make clusters.", name=checkpoint.network.name))
    if is_unclustered_map(checkpoint):
        raise WorkbenchError(unclustered_message or tr("The map has not been clustered."), "map_clusters")
    if not count_cells(checkpoint):
        raise WorkbenchError(tr("Every row is noise, so there are no clusters to describe."))


def suggest_clusters(checkpoint: BaseCheckpoint, method: str = "ward") -> tuple[int, dict[int, float]]:
    """Return the cluster count with the best silhouette, and the silhouette of each count tried."""
    model = checkpoint.get_model(PrototypeModel)
    return suggest_cluster_count(
        model.prototypes_, checkpoint.task.X, checkpoint.predictions.outputs, get_metric(checkpoint), method
    )


def cluster_map[NetworkT: BaseNetwork](
    checkpoint: BaseCheckpoint[NetworkT], method: str = "ward", n_clusters: int | None = None
) -> NetworkT:
    """Return the network with its neurons in `n_clusters` clusters; by default, the suggested number.

    Names follow their rows or, in a network without data, their neurons.
    """
    cluster_count = suggest_clusters(checkpoint, method)[0] if n_clusters is None else n_clusters
    network, neurons = checkpoint.network, _cluster_neurons(checkpoint, method, cluster_count)
    if len(network.task.X):
        names = transfer_names(network, network)
    else:
        old_clusters = get_map_clusters(checkpoint)
        old_neurons = np.arange(len(neurons)) if old_clusters is None else old_clusters.neurons
        names = _serialize_names(_match_names(_get_assigned_names(checkpoint), old_neurons, neurons))
    annotation = {"method": method, "n_clusters": int(cluster_count), "neurons": neurons.tolist()}
    return network.with_annotations(
        map_clusters={**annotation, "weights": _hash_prototypes(checkpoint)}, **names
    )


def remove_map_clusters[NetworkT: BaseNetwork](network: NetworkT) -> NetworkT:
    """Return `network` without map clusters or cluster names."""
    return network.with_annotations(map_clusters=None, **_serialize_names({}))


def get_map_clusters(checkpoint: BaseCheckpoint) -> MapClusters | None:
    """Return the neurons' clusters at `checkpoint`; None until `cluster_map` has been applied."""
    if (stored := checkpoint.network.annotations.get("map_clusters")) is None:
        return None
    if checkpoint not in _map_clusters_cache:
        neurons, cluster_count = np.array(stored["neurons"], np.int32), stored["n_clusters"]
        if not len(neurons):  # the map was reinitialised after it was clustered
            cluster_count = min(
                cluster_count, len(np.unique(checkpoint.get_model(PrototypeModel).prototypes_, axis=0))
            )
            neurons = _cluster_neurons(checkpoint, stored["method"], cluster_count)
        elif stored["weights"] != _hash_prototypes(checkpoint):
            neurons = _recluster_neurons(checkpoint, stored["method"], cluster_count, neurons)
        links = (
            checkpoint.get_model(LatticeModel).lattice_.links
            if checkpoint.has_capability(Capability.LATTICE)
            else np.empty((0, 2), int)
        )
        borders = links[neurons[links[:, 0]] != neurons[links[:, 1]]]
        _map_clusters_cache[checkpoint] = MapClusters(
            stored["method"], cluster_count, as_readonly(neurons), borders
        )
    return _map_clusters_cache[checkpoint]


def row_clusters(checkpoint: BaseCheckpoint, dataset: Dataset | None = None) -> Array:
    """Each usable row's cluster, from 0; -1 for noise. Until a map is clustered, each neuron is one."""
    winners, neuron_clusters = get_predictions(checkpoint, dataset).outputs, get_map_clusters(checkpoint)
    return winners if neuron_clusters is None else np.append(neuron_clusters.neurons, -1)[winners]


def get_cluster_names(checkpoint: BaseCheckpoint) -> list[str]:
    """Each cluster's name: the user's, or else its number from 1. No two are the same."""
    neuron_clusters, assigned_names = get_map_clusters(checkpoint), _get_assigned_names(checkpoint)
    used_names = set(assigned_names.values())
    cluster_count = count_cells(checkpoint) if neuron_clusters is None else neuron_clusters.n_clusters
    return [
        assigned_names.get(cluster) or make_unique_name(str(cluster + 1), used_names)
        for cluster in range(cluster_count)
    ]


def renamed_cluster[NetworkT: BaseNetwork](network: NetworkT, cluster: int, name: str) -> NetworkT:
    """Give `name` to `cluster` of the latest epoch. An empty name restores the cluster's number."""
    return network.with_annotations(**build_name_annotations(network.at(), cluster, name))


def name_clusters[NetworkT: BaseNetwork](network: NetworkT, names: Mapping[str, str]) -> NetworkT:
    """Rename clusters of the latest epoch at once. A key of `names` is a name, or a number from 1."""
    require_clusters(checkpoint := network.at())
    old_names, assigned_names = get_cluster_names(checkpoint), dict(_get_assigned_names(checkpoint))
    indices = {str(index + 1): index for index in range(len(old_names))}
    indices |= {name: index for index, name in enumerate(old_names)}
    for key, name in names.items():
        if (cluster := indices.get(str(key).strip())) is None:
            message = tr(
                "There is no cluster “{name}”. The clusters are {names}.",
                name=key,
                names=format_list(old_names, 20),
            )
            raise WorkbenchError(message, "name")
        assigned_names[cluster] = name
    return network.with_annotations(**_build_annotations(checkpoint, assigned_names))


def build_name_annotations(checkpoint: BaseCheckpoint, cluster: int, name: str) -> dict[str, Any]:
    """The annotations that give `name` to `cluster`, as it is numbered at `checkpoint`."""
    return _build_annotations(checkpoint, {**_get_assigned_names(checkpoint), int(cluster): name})


def _build_annotations(checkpoint: BaseCheckpoint, names: Mapping[int, str]) -> dict[str, Any]:
    stripped_names = {cluster: name.strip() for cluster, name in names.items() if name.strip()}
    for name, count in Counter(stripped_names.values()).items():
        if count > 1:
            raise WorkbenchError(tr("Another cluster is already called “{name}”.", name=name), "name")
    return _serialize_names(stripped_names, _get_partition(checkpoint, checkpoint.network.task.dataset))


def transfer_names(source: BaseNetwork, target: BaseNetwork, refitted: bool = False) -> dict[str, Any]:
    """The annotations that give `target` the cluster names of `source`. It needs no weights of `target`.

    With `refitted`, the neurons of `target` are new, and are clustered by the method of `source`.
    """
    is_new_map = target.has_capability(Capability.LATTICE) and not source.has_capability(Capability.LATTICE)
    if (
        is_new_map
        or not target.has_capability(Capability.CLUSTERS)
        or not source.annotations.get("cluster_names")
    ):
        return _serialize_names({})
    dataset = target.task.dataset
    if source.annotations.get("named_partition") and dataset.frame.index.is_(source.task.dataset.frame.index):
        annotations = {key: source.annotations[key] for key in NAME_ANNOTATIONS}
    else:
        try:
            checkpoint = source.at()
            annotations = _serialize_names(
                _get_assigned_names(checkpoint), _get_partition(checkpoint, dataset)
            )
        except WorkbenchError:  # `source` has no weights, or `dataset` lacks its inputs
            return _serialize_names({})
    stored = source.annotations.get("map_clusters")
    if refitted and stored and type(target.learner) is type(source.learner):
        annotations["map_clusters"] = {**stored, "neurons": [], "weights": ""}
    return annotations


def cluster_column(checkpoint: BaseCheckpoint, dataset: Dataset | None = None) -> pd.Categorical:
    """For every row of the table, its cluster's name or "noise"; empty where it has no result."""
    names, clusters = get_cluster_names(checkpoint), row_clusters(checkpoint, dataset)
    codes = np.full(len(checkpoint.task.dataset if dataset is None else dataset), -1)
    codes[get_predictions(checkpoint, dataset).encoded.rows] = np.where(clusters < 0, len(names), clusters)
    noise = [make_unique_name(tr("noise"), names)] if (clusters < 0).any() else []
    return pd.Categorical.from_codes(codes, [*names, *noise])


def _get_partition(checkpoint: BaseCheckpoint, dataset: Dataset) -> Array:
    """The cluster of every row of `dataset`; -1 for noise or no result."""
    partition = np.full(len(dataset), -1)
    if len(dataset):
        partition[checkpoint.compute_predictions(dataset).encoded.rows] = row_clusters(checkpoint, dataset)
    return partition


def _get_assigned_names(checkpoint: BaseCheckpoint) -> dict[int, str]:
    """The user's names by cluster number at `checkpoint`. A name whose cluster has no match is left out."""
    annotations, dataset = checkpoint.network.annotations, checkpoint.network.task.dataset
    names = {int(key): name for key, name in annotations.get("cluster_names", {}).items()}
    if not names or not (encoded := annotations.get("named_partition")):
        return names
    return checkpoint.get_or_compute(
        "assigned_names",
        lambda: _match_names(
            names, decode_labels(encoded, len(dataset)), _get_partition(checkpoint, dataset)
        ),
    )


def _match_names(names: dict[int, str], old_labels: Array, new_labels: Array) -> dict[int, str]:
    if np.array_equal(old_labels, new_labels):  # empty clusters keep their names too
        return names
    return {new: names[old] for old, new in match_clusters(old_labels, new_labels).items() if old in names}


def _serialize_names(names: dict[int, str], partition: Array | None = None) -> dict[str, Any]:
    return {
        "cluster_names": {str(cluster): name for cluster, name in names.items()},
        "named_partition": encode_labels(partition)
        if names and partition is not None and len(partition)
        else None,
    }


def _cluster_neurons(checkpoint: BaseCheckpoint, method: str, cluster_count: int) -> Array:
    W, winners = checkpoint.get_model(PrototypeModel).prototypes_, checkpoint.predictions.outputs
    return NeuronClusterer(W, winners, get_metric(checkpoint), method).compute_labels(cluster_count)


def _recluster_neurons(
    checkpoint: BaseCheckpoint, method: str, cluster_count: int, stored_labels: Array
) -> Array:
    """Cluster the neurons again, and renumber the clusters to match `stored_labels`."""
    try:
        neurons = _cluster_neurons(checkpoint, method, cluster_count)
    except WorkbenchError:  # early in training, the neurons may all coincide
        return stored_labels
    numbers = np.full(cluster_count, -1)
    for old, new in _match_labels(stored_labels, neurons):
        numbers[new] = old
    numbers[numbers < 0] = np.setdiff1d(np.arange(cluster_count), numbers)
    return numbers[neurons]


def _match_labels(old: Array, new: Array) -> list[tuple[int, int]]:
    table = build_contingency_table(old[old >= 0], new[old >= 0])
    rows, columns = table.matching
    return list(zip(table.classes[rows].tolist(), table.clusters[columns].tolist(), strict=True))


def _hash_prototypes(checkpoint: BaseCheckpoint) -> str:
    return hashlib.sha256(checkpoint.get_model(PrototypeModel).prototypes_.tobytes()).hexdigest()[:16]
