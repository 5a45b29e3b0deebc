import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from workbench import HDBSCAN
from workbench.algorithms.clustering.spanning_tree import compute_reachability_tree
from workbench.algorithms.kernels import parallel
from workbench.algorithms.kernels.stages import run_to_completion
from workbench.algorithms.search import packets


def create_points(seed):
    rng = np.random.default_rng(seed)
    row_count, feature_count = rng.integers(30, 700), rng.choice([1, 2, 4, 15, 60])
    return make_blobs(row_count, feature_count, centers=rng.integers(1, 9), random_state=seed)[0]


@pytest.mark.parametrize("seed", range(36))
def test_tree_equals_single_linkage_of_reachability_matrix(seed):
    X, min_samples = create_points(seed), (1, 3, 8, 25)[seed % 4]
    X = (X, X.round(), (X / 6).round())[seed % 3]  # ties, and many duplicates
    distances = cdist(X, X)
    core_distances = np.sort(distances)[:, min_samples - 1]
    weights = np.maximum(distances, np.maximum.outer(core_distances, core_distances))
    expected = hierarchy.linkage(squareform(weights, checks=False), "single")
    linkage = run_to_completion(compute_reachability_tree(X, min_samples)).linkage
    assert hierarchy.is_valid_linkage(linkage)
    np.testing.assert_allclose(hierarchy.cophenet(linkage), hierarchy.cophenet(expected), rtol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_labels_and_strengths_equal_sklearn_without_tied_weights(seed):
    X, min_size = create_points(seed), (2, 5, 20)[seed % 3]
    selection, allows_one = ("eom", "leaf")[seed % 2], seed % 4 == 0
    model = HDBSCAN(min_size, 2, selection, allows_one).fit(X)
    reference = cluster.HDBSCAN(
        min_size, 2, cluster_selection_method=selection, allow_single_cluster=allows_one, copy=True
    ).fit(X)
    np.testing.assert_array_equal(model.labels_ < 0, reference.labels_ < 0)
    assert adjusted_rand_score(reference.labels_, model.labels_) == 1
    np.testing.assert_allclose(model.probabilities_, reference.probabilities_, rtol=1e-9)


@pytest.mark.parametrize("selection", ["eom", "leaf"])
def test_one_cloud_is_one_cluster_only_if_allowed(selection):
    X = np.random.default_rng(0).normal(size=(60, 2))
    assert HDBSCAN(40, 2, selection).fit(X).labels_.max() == -1
    expected = cluster.HDBSCAN(40, 2, allow_single_cluster=True, copy=True).fit(X).labels_
    assert expected.max() == 0
    np.testing.assert_array_equal(HDBSCAN(40, 2, selection, True).fit(X).labels_, expected)


def test_result_does_not_depend_on_row_order_or_threads(monkeypatch):
    X = make_blobs(1500, 3, centers=12, random_state=0)[0]
    order = np.random.default_rng(0).permutation(len(X))
    with parallel.use_thread_count(1):
        expected = HDBSCAN(6).fit(X)
    monkeypatch.setattr(parallel, "_WORK_PER_BLOCK", 500)
    monkeypatch.setattr(packets, "_WORK_PER_CHUNK", 1e6)
    with parallel.use_thread_count(4):
        model = HDBSCAN(6).fit(X[order])
    assert adjusted_rand_score(expected.labels_[order], model.labels_) == 1
    np.testing.assert_array_equal(model.probabilities_, expected.probabilities_[order])


@pytest.mark.parametrize("min_samples", [1, 4, 30])
def test_duplicate_rows_get_equal_labels_and_strengths(min_samples):
    X = make_blobs(900, 2, centers=4, random_state=0)[0].round()
    model = HDBSCAN(8, min_samples).fit(X)
    _, first_rows, inverse = np.unique(X, axis=0, return_index=True, return_inverse=True)
    assert model.labels_.max() > 0
    np.testing.assert_array_equal(model.labels_[first_rows[inverse]], model.labels_)
    np.testing.assert_array_equal(model.probabilities_[first_rows[inverse]], model.probabilities_)


def test_progress_never_decreases():
    *updates, _ = HDBSCAN().iter_fit(make_blobs(2000, 4, centers=9, random_state=0)[0])
    fractions = [update.fraction for update in updates]
    assert fractions == sorted(fractions)
    assert fractions[0] == 0
    assert 0.5 < fractions[-1] <= 1


@pytest.mark.parametrize("name", ["aggregation", "s1", "d31", "chainlink", "jain"])
def test_public_datasets_agree_with_sklearn(shared, name):
    X = pd.read_csv(shared / "clustering" / f"{name}.csv").iloc[:, :-1].to_numpy(float)
    assert (
        adjusted_rand_score(cluster.HDBSCAN(15, copy=True).fit(X).labels_, HDBSCAN(15).fit(X).labels_) > 0.97
    )
