"""A clustered map's measures distinguish its clusters from its neurons."""

import numpy as np
import pandas as pd
import pytest

from workbench import SOM
from workbench.data.examples import EXAMPLES
from workbench.metrics.neuron_clusters import NeuronClusterer, suggest_cluster_count
from workbench.project import analysis
from workbench.project.network import Network


def test_explained_variance_uses_clusters():
    unclustered = Network.create("map", SOM(epochs=20), EXAMPLES["iris"].create_dataset()).trained().at()
    clustered = analysis.cluster_map(unclustered, "ward", 4).at()
    before, after = analysis.measures(unclustered), analysis.measures(clustered)
    rows = pd.DataFrame(clustered.task.X)
    squares = ((rows - rows.groupby(analysis.row_clusters(clustered)).transform("mean")) ** 2).sum(axis=None)
    assert after["clusters"].value == 4
    assert after["sse"].value == pytest.approx(squares)
    assert after["explained"].value == pytest.approx(1 - squares / rows.size)
    assert after["neuron_explained"].value == pytest.approx(before["explained"].value)
    assert "neuron_explained" not in before


@pytest.mark.parametrize("method", analysis.MAP_METHODS)
def test_suggested_clusters_all_have_rows(method):
    # The neurons at 50 win no row, and are further from the others than the groups at 0 and 10 are apart.
    W = np.add.outer([0.0, 10, 50, 100], [0, 0.1, 0.2]).reshape(-1, 1)
    winners = np.repeat([0, 1, 2, 3, 4, 5, 9, 10, 11], 3)
    X = W[winners] + np.tile([-0.04, 0, 0.04], 9)[:, None]
    cluster_count, _ = suggest_cluster_count(W, X, winners, "euclidean", method)
    labels = NeuronClusterer(W, winners, "euclidean", method).compute_labels(cluster_count)
    assert cluster_count == 3
    assert np.bincount(labels[winners]).tolist() == [9, 9, 9]
    assert set(labels[3:9]) == {labels[3]}


def test_every_cluster_of_sparse_map_has_rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 2)) + 30 * rng.integers(2, size=(60, 2)), columns=["a", "b"])
    checkpoint = Network.create("map", SOM(12, 12, epochs=10), table).trained().at()
    for cluster_count in (None, 6, 12):
        clustered = analysis.cluster_map(checkpoint, "ward", cluster_count).at()
        assert analysis.profiles(clustered).sizes.all()
