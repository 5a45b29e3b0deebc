import numpy as np
import pytest

from workbench import SOM, RBFClassifier, RBFRegressor
from workbench.algorithms.contract import Snapshot
from workbench.algorithms.kernels import thread_runner
from workbench.algorithms.supervised import rbf, rbf_solver
from workbench.algorithms.supervised.rbf_solver import MATLAB_BIAS, compute_radial_outputs
from workbench.data.examples import EXAMPLES
from workbench.errors import WorkbenchError


def create_regression_data(row_count=60, seed=0):
    X = np.random.default_rng(seed).uniform(-2, 2, (row_count, 2))
    return X, 100 + 10 * np.sin(X[:, 0]) * X[:, 1]


def build_design_matrix(X, centres, spread):
    distances = np.linalg.norm(X[:, None] - centres, axis=2)
    return np.column_stack([np.exp(-((distances * MATLAB_BIAS / spread) ** 2)), np.ones(len(X))])


def test_radial_output_is_half_at_one_spread():
    learner, arrays = rbf.create_rbf_from_weights([[1, 1]], 5, [[1]], [0])
    predictions = learner.with_snapshot(Snapshot(arrays), 2).predict([[1, 1], [4, 5], [7, 9]])
    assert predictions == pytest.approx([1, 0.5, 1 / 16])
    assert round(MATLAB_BIAS, 4) == 0.8326


@pytest.mark.parametrize("feature_count", [2, 20])
def test_radial_outputs_are_invariant_to_large_offset(feature_count):
    X = np.random.default_rng(0).normal(size=(30, feature_count))
    expected = build_design_matrix(X, X[:5], 3)[:, :-1]
    np.testing.assert_allclose(compute_radial_outputs(X + 1e9, X[:5] + 1e9, 3.0), expected, atol=1e-6)


def test_output_layer_is_ridge_solution_with_unpenalised_bias(monkeypatch):
    monkeypatch.setattr(rbf_solver, "_MAX_TILE_ELEMENTS", 100)  # several tiles
    X, y = create_regression_data(600)
    H = build_design_matrix(X, X[:8], 1.5)
    expected = H @ np.linalg.solve(H.T @ H + np.diag([0.3] * 8 + [0]), H.T @ y)
    np.testing.assert_allclose(RBFRegressor(X[:8], spread=1.5, ridge=0.3).fit(X, y).predict(X), expected)


def test_exact_preset_interpolates_samples():
    X, y = create_regression_data(30)
    model = RBFRegressor(**RBFRegressor.presets["exact"].values).fit(X, y)
    np.testing.assert_array_equal(model.prototypes_, X)
    np.testing.assert_allclose(model.predict(X), y, atol=1e-6)


def test_each_epoch_adds_centre_with_lowest_error():
    X, y = create_regression_data(30)
    selected = []

    def compute_error(row):
        H = build_design_matrix(X, X[[*selected, row]], 1.2)
        return np.sum((H @ np.linalg.lstsq(H, y)[0] - y) ** 2)

    for snapshot in RBFRegressor("grow", spread=1.2, ridge=0.0, epochs=6).iter_fit(X, y):
        best = min(range(30), key=compute_error)
        assert snapshot.measures["train_loss"] == pytest.approx(compute_error(best) / 30)
        selected.append(best)
        np.testing.assert_array_equal(snapshot.arrays["prototypes"], X[selected])
    assert len(selected) == 7


def test_growth_stops_at_goal_or_sample_count():
    X, y = create_regression_data()
    run = RBFRegressor("grow", goal=1.0).iter_fit(X, y)
    *_, before, last = (update.measures["train_loss"] for update in run if isinstance(update, Snapshot))
    assert last <= 1 < before
    assert len(RBFRegressor("grow").fit(X[:5], y[:5]).prototypes_) <= 5


@pytest.mark.parametrize("centres", ["kmeans", "map", "samples", "grow", "trained map"])
def test_every_centre_source_generalises_with_defaults(centres):
    X, y = create_regression_data(200)
    if centres == "trained map":
        centres = SOM(rows=5, cols=5).fit(X).prototypes_
    assert RBFRegressor(centres).fit(X, y).score(*create_regression_data(seed=1)) > 0.97


@pytest.mark.parametrize(("example", "label_count"), [("moons", 6), ("digits", 30)])
def test_unlabelled_rows_improve_accuracy_with_few_labels(example, label_count):
    frame = EXAMPLES[example].create_dataset().frame
    X, y = frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].cat.codes.to_numpy()
    train, test = slice(len(X) * 2 // 3), slice(len(X) * 2 // 3, None)
    supervised_scores, semi_supervised_scores = [], []
    for start in range(0, 8 * label_count, label_count):
        labelled = slice(start, start + label_count)
        supervised_scores.append(RBFClassifier().fit(X[labelled], y[labelled]).score(X[test], y[test]))
        semi_supervised_scores.append(
            RBFClassifier().fit(X[labelled], y[labelled], unlabelled=X[train]).score(X[test], y[test])
        )
    assert np.mean(semi_supervised_scores) > np.mean(supervised_scores) + 0.05


def test_subprocess_solve_gives_same_predictions(monkeypatch):
    X, y = create_regression_data()
    expected = RBFRegressor().fit(X, y).predict(X)
    monkeypatch.setattr(thread_runner, "_SUBPROCESS_MIN_SECONDS", 0)
    np.testing.assert_allclose(RBFRegressor().fit(X, y).predict(X), expected)


def test_invalid_centres_and_spreads_are_rejected():
    X, y = create_regression_data()
    with pytest.raises(WorkbenchError, match="row of 2 numbers"):
        RBFRegressor(np.ones((4, 3))).fit(X, y)
    model = RBFRegressor().fit(X, y)
    with pytest.raises(WorkbenchError, match="above 0"):
        model.apply_weight_edit(model.snapshot_, "widths", 0 * model.widths_)
