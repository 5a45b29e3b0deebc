"""The baselines predict from their stored arrays; scikit-learn is the reference."""

import threading
import tracemalloc

import numpy as np
import pytest
from sklearn import linear_model, svm, tree
from sklearn.datasets import make_classification

import workbench
from workbench.algorithms.contract import Progress, Snapshot
from workbench.algorithms.kernels import thread_runner
from workbench.algorithms.kernels.parallel import use_thread_count
from workbench.data.examples import EXAMPLES
from workbench.project.network import Network
from workbench.training.splits import Part


def create_classification_data(class_count):
    X, y = make_classification(300, 5, n_informative=4, n_redundant=0, n_classes=class_count, random_state=0)
    return X[:200] - X[:200].mean(axis=0), y[:200], X[200:]


def create_many_class_data(class_count):
    """Return classes of unequal sizes, in random order."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(np.arange(class_count), rng.integers(1, 20, class_count)))
    return 2 * rng.normal(size=(class_count, 9))[y] + rng.normal(size=(len(y), 9)), y


def create_regression_data():
    X, _, X_new = create_classification_data(2)
    return X, np.column_stack([50 + 20 * np.sin(X[:, 0]), X[:, 1] * X[:, 2]]), X_new


@pytest.mark.parametrize("class_count", [2, 4])
def test_logistic_regression_matches_sklearn(class_count):
    X, y, X_new = create_classification_data(class_count)
    expected = linear_model.LogisticRegression(alpha=2).fit(X, y).predict_proba(X_new)
    actual = workbench.LogisticClassifier(2.0).fit(X + 1e6, y).predict_proba(X_new + 1e6)
    np.testing.assert_allclose(actual, expected, atol=1e-5)


@pytest.mark.parametrize("ridge", [0.0, 30.0])
def test_linear_regression_matches_sklearn(ridge):
    X, y, X_new = create_regression_data()
    expected = linear_model.Ridge(ridge).fit(X, y).predict(X_new)
    np.testing.assert_allclose(workbench.LinearRegressor(ridge).fit(X, y).predict(X_new), expected)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_trees_match_sklearn(offset):
    X, y, X_new = create_classification_data(4)
    reference = tree.DecisionTreeClassifier(min_samples_leaf=3, random_state=0).fit(X, y)
    model = workbench.TreeClassifier().fit(X + offset, y)
    np.testing.assert_array_equal(model.predict_proba(X_new + offset), reference.predict_proba(X_new))
    nodes = model.nodes_
    leaf_counts = np.bincount(model.leaves(X + offset), minlength=len(nodes.size))
    np.testing.assert_array_equal(leaf_counts, np.where(nodes.left < 0, nodes.size, 0))
    X, y, X_new = create_regression_data()
    expected = tree.DecisionTreeRegressor(max_depth=3, min_samples_leaf=9).fit(X, y[:, 0]).predict(X_new)
    actual = workbench.TreeRegressor(3, 9).fit(X + offset, y[:, 0] + offset).predict(X_new + offset)
    np.testing.assert_allclose(actual - offset, expected, atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("class_count", [2, 4])
def test_svm_classifier_matches_sklearn(kernel, class_count):
    X, y, X_new = create_classification_data(class_count)
    reference = svm.SVC(kernel=kernel, gamma=0.1, coef0=1, break_ties=True).fit(X, y)
    model = workbench.SVMClassifier(kernel, gamma=0.1).fit(X, y)
    np.testing.assert_array_equal(model.predict(X_new), reference.predict(X_new))
    np.testing.assert_array_equal(model.support_, reference.support_)
    if class_count > 2:
        np.testing.assert_allclose(model.class_scores(X_new), reference.decision_function(X_new), atol=1e-3)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_support_vector_regressors_scale_each_target(kernel):
    X, y, X_new = create_regression_data()
    actual = workbench.SVMRegressor(kernel, gamma=0.1).fit(X, y).predict(X_new)
    for column, target in zip(actual.T, y.T, strict=True):
        reference = svm.SVR(kernel=kernel, gamma=0.1, coef0=1).fit(X, (target - target.mean()) / target.std())
        np.testing.assert_allclose(
            (column - target.mean()) / target.std(), reference.predict(X_new), atol=0.02
        )


def test_svm_regressor_fits_constant_target():
    X, _, X_new = create_regression_data()
    np.testing.assert_allclose(workbench.SVMRegressor().fit(X, np.full(200, 7.0)).predict(X_new), 7)


def test_support_indices_refer_to_current_training_rows():
    moons = EXAMPLES["moons"].create_dataset()
    network = Network.create("svm", workbench.SVMClassifier(), moons).trained()
    refitted = network.with_data(moons.select_rows(np.arange(200)[::-1], "half")).trained()
    model, X = refitted.at().model, refitted.task.get_part(Part.TRAIN)[0]
    assert len(model.support_) > 0
    np.testing.assert_array_equal(X[model.support_], model.support_vectors_)


def test_long_fit_runs_in_subprocess_and_reports_progress(monkeypatch):
    X, y, X_new = create_classification_data(4)
    expected = workbench.SVMClassifier().fit(X, y).class_scores(X_new)
    monkeypatch.setattr(thread_runner, "_SUBPROCESS_MIN_SECONDS", 0)
    model = workbench.SVMClassifier()
    assert len(list(model.iter_fit(X, y))) > 1
    np.testing.assert_array_equal(model.class_scores(X_new), expected)


def test_cancelled_fit_on_thread_stops_between_class_subsets(monkeypatch):
    X, y = create_many_class_data(60)
    has_started, is_closed, fitted_counts = threading.Event(), threading.Event(), []

    def fit_after_close(model, X, y):
        fitted_counts.append(len(X))
        has_started.set()
        is_closed.wait(30)
        return original_fit(model, X, y)

    original_fit, threads = svm.SVC.fit, set(threading.enumerate())
    monkeypatch.setattr(svm.SVC, "fit", fit_after_close)
    monkeypatch.setattr(thread_runner, "_THREAD_MIN_SECONDS", 0)
    with use_thread_count(1):
        updates = workbench.SVMClassifier().iter_fit(X, y)
        assert isinstance(next(updates), Progress)
        assert has_started.wait(30)
        updates.close()
        is_closed.set()
        for thread in set(threading.enumerate()) - threads:
            thread.join(30)
    assert len(fitted_counts) == 1


@pytest.mark.parametrize("class_count", [3, 10, 60])
def test_class_subsets_give_machines_of_one_fit(class_count):
    X, y = create_many_class_data(class_count)
    reference = svm.SVC(gamma=0.1, break_ties=True).fit(X - X.mean(axis=0), y)
    model = workbench.SVMClassifier(gamma=0.1).fit(X, y)
    np.testing.assert_array_equal(model.support_, reference.support_)
    np.testing.assert_array_equal(model.snapshot_.arrays["dual"], reference.dual_coef_)
    np.testing.assert_array_equal(model.snapshot_.arrays["intercepts"], reference.intercept_)
    expected = reference.decision_function(X + 0.3 - X.mean(axis=0))
    np.testing.assert_allclose(model.class_scores(X + 0.3), expected, atol=1e-10)


def test_svm_memory_does_not_grow_with_class_pairs_times_rows():
    X, y = create_many_class_data(60)
    model, X_new = workbench.SVMClassifier().fit(X, y), np.tile(X, (20, 1))
    with use_thread_count(1):
        tracemalloc.start()
        scores = model.class_scores(X_new)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak_bytes < 4 * scores.nbytes


@pytest.mark.parametrize(
    ("key", "damage"),
    [
        ("support_counts", lambda counts: counts + 1),
        ("support_counts", lambda counts: counts + np.array([1000, -1000, 0])),
        ("dual", lambda dual: dual[1:]),
        ("intercepts", lambda intercepts: intercepts[1:]),
    ],
)
def test_inconsistent_svm_arrays_are_refused(key, damage):
    X, y = create_many_class_data(3)
    model = workbench.SVMClassifier().fit(X, y)
    arrays = model.snapshot_.arrays
    damaged = model.with_snapshot(Snapshot({**arrays, key: damage(arrays[key])}), X.shape[1])
    with pytest.raises(ValueError, match=key):
        damaged.validate_snapshot(len(X), X.shape[1], 3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("class_name", ["SVMClassifier", "TreeClassifier", "LogisticClassifier"])
def test_one_row_per_class_gives_no_warning(class_name):
    X = np.random.default_rng(0).integers(2, size=(26, 35))
    assert getattr(workbench, class_name)().fit(X, np.arange(26)).score(X, np.arange(26)) == 1
