import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics
from sklearn.datasets import load_iris

from workbench import KMeans
from workbench.algorithms.contract import Progress, Snapshot
from workbench.algorithms.search.winners import find_nearest
from workbench.errors import WorkbenchError


def compute_centroid_index(true_centres, fitted_centres):
    """Return Fränti's centroid index: 0 when the true and fitted centres match one to one."""
    distances = cdist(true_centres, fitted_centres)
    return len(true_centres) - min(len(set(distances.argmin(axis=0))), len(set(distances.argmin(axis=1))))


@pytest.mark.parametrize("seed", range(5))
def test_unscaled_iris_matches_reference_scores(seed):
    X, species = load_iris(return_X_y=True)
    model = KMeans(3, random_state=seed).fit(X)
    assert model.inertia_ == pytest.approx(78.851, abs=5e-4)
    assert metrics.silhouette_score(X, model.labels_) == pytest.approx(0.5528, abs=5e-5)
    assert pd.crosstab(model.labels_, species).max(axis=1).sum() / 150 == pytest.approx(0.8933, abs=5e-5)
    assert metrics.adjusted_rand_score(species, model.labels_) == pytest.approx(0.7302, abs=5e-5)


@pytest.mark.parametrize("seed", range(8))
def test_unrefined_fit_matches_sklearn_lloyd(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.choice([500, 6000]), rng.choice([2, 5, 40])))
    initial = X[: rng.choice([3, 12, 40])]
    model = KMeans(len(initial), init=initial, refine=False).fit(X)
    reference = cluster.KMeans(len(initial), init=initial, tol=0).fit(X)
    np.testing.assert_array_equal(model.labels_, reference.labels_)
    np.testing.assert_allclose(model.prototypes_, reference.cluster_centers_, atol=1e-10)


def test_update_and_assignment_are_separate_phases():
    updates = list(KMeans(2, init=[[0], [1]], refine=False).iter_fit([[0], [1], [2], [9]]))
    assert [type(update) for update in updates[:3]] == [Snapshot, Progress, Snapshot]
    moved, assigned = updates[1].preview, updates[2]
    assert moved.arrays["prototypes"].tolist() == assigned.arrays["prototypes"].tolist() == [[0], [4]]
    assert (moved.winners.tolist(), assigned.winners.tolist()) == ([0, 1, 1, 1], [0, 0, 0, 1])
    assert updates[-1].settled


def test_refinement_escapes_local_optimum():
    X = [[0], [1], [100], [101], [200], [201]]
    assert KMeans(3, init=[[0], [1], [150]], refine=False).fit(X).inertia_ == 10001
    assert KMeans(3, init=[[0], [1], [150]]).fit(X).inertia_ == 1.5


def test_empty_cluster_is_reseeded():
    model = KMeans(2, init=[[0], [1000]], refine=False).fit([[0], [1], [10]])
    assert model.prototypes_.tolist() == [[0.5], [10]]


def test_too_few_distinct_rows_raise_error():
    with pytest.raises(WorkbenchError, match="only 9 distinct rows"):
        KMeans(10).fit((np.arange(17) % 9)[:, None])


def test_centroid_mean_omits_missing_values():
    assert KMeans(1).fit([[1, 10], [3, np.nan], [np.nan, np.nan]]).prototypes_.tolist() == [[2, 10]]


def test_cosine_groups_by_direction():
    labels = KMeans(2, metric="cosine").fit([[1, 0.1], [100, 0], [0.1, 1], [0, 90]]).labels_
    assert labels[0] == labels[1] != labels[2] == labels[3]


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_error_is_non_increasing(metric):
    X = np.random.default_rng(1).normal(size=(2000, 3))
    updates = KMeans(15, metric=metric, init="random").iter_fit(X)
    errors = [update.measures["sse"] for update in updates if isinstance(update, Snapshot)]
    assert 5 < len(errors) < 300
    assert (np.diff(errors) <= 1e-9).all()


@pytest.mark.parametrize("name", ["s1", "a3", "d31", "unbalance", "birch1"])
def test_benchmark_clusters_are_recovered(shared, name):
    frame = pd.read_csv(shared / "clustering" / f"{name}.csv")
    true_centres, X = frame.groupby("label").mean().to_numpy(), frame.drop(columns="label").to_numpy()
    fitted_centres = [KMeans(len(true_centres), random_state=seed).fit(X).prototypes_ for seed in range(10)]
    assert [compute_centroid_index(true_centres, centres) for centres in fitted_centres] == [0] * 10


@pytest.mark.parametrize(("width", "count", "spread"), [(16, 20, 5), (50, 12, 2.5), (128, 10, 2)])
def test_unbalanced_high_dimensional_clusters_are_recovered(width, count, spread):
    centroid_indices = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        true_centres, sizes = (
            rng.normal(size=(count, width)) * spread,
            np.geomspace(15, 3000, count).astype(int),
        )
        X = np.repeat(true_centres, sizes, axis=0) + rng.normal(size=(sizes.sum(), width))
        centroid_indices.append(
            compute_centroid_index(true_centres, KMeans(count, random_state=seed).fit(X).prototypes_)
        )
    assert centroid_indices == [0] * 10


def test_one_cluster_per_distinct_row_gives_zero_inertia():
    assert KMeans(9).fit((np.arange(17) % 9)[:, None] / 10 + 0.7).inertia_ == pytest.approx(0, abs=1e-25)


@pytest.mark.parametrize("seed", range(12))
def test_bounds_preserve_winners_and_resumed_runs(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(5000, rng.choice([1, 2, 7, 30]))) * 10.0 ** rng.integers(-2, 2, size=(5000, 1))
    X = (X.round(1) if seed % 3 == 0 else X) + (1e7 if seed % 2 else 0)
    model = KMeans(int(rng.choice([2, 9, 40])), init="random", epochs=25)
    snapshots = [update for update in model.iter_fit(X) if isinstance(update, Snapshot)]
    for snapshot in snapshots:
        np.testing.assert_array_equal(
            snapshot.winners, find_nearest(X, snapshot.arrays["prototypes"]).indices
        )
    resumed = model.clone_with().fit(X, resume=snapshots[len(snapshots) // 3].without_winners())
    np.testing.assert_array_equal(resumed.prototypes_, model.prototypes_)
    assert resumed.inertia_ == model.inertia_


@pytest.mark.parametrize(("feature_count", "separation"), [(3, 2), (60, 1), (20, 1e6)])
def test_large_table_reports_exact_error_and_resumes(feature_count, separation):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60_000 // feature_count, feature_count)) + 1e5
    X += separation * rng.normal(size=(4, feature_count))[rng.integers(4, size=len(X))]
    model = KMeans(7, epochs=12)
    snapshots = [update for update in model.iter_fit(X) if isinstance(update, Snapshot)]
    for snapshot in snapshots:
        expected = find_nearest(X, snapshot.arrays["prototypes"])
        np.testing.assert_array_equal(snapshot.winners, expected.indices)
        assert snapshot.measures["sse"] == pytest.approx((expected.distances**2).sum(), rel=1e-11)
    np.testing.assert_array_equal(snapshots[-1].distances, expected.distances)
    resumed = model.clone_with().fit(X, resume=snapshots[1].without_winners())
    np.testing.assert_array_equal(resumed.prototypes_, model.prototypes_)
    assert resumed.inertia_ == model.inertia_


def test_missing_values_in_a_single_feature_are_omitted():
    assert KMeans(1).fit([[1], [np.nan], [3]]).inertia_ == 2
