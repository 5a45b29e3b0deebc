"""Permutation importance and partial dependence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence, permutation_importance

from tests.support.networks import get_trained_network
from tests.support.predictors import PREDICTOR_CASES, get_supervised_network
from workbench import (
    NARX,
    LinearRegressor,
    MLPClassifier,
    MLPRegressor,
    Network,
    Part,
    Recipe,
    Split,
    WorkbenchError,
    evaluate,
)
from workbench.errors import OperationCancelledError
from workbench.progress import Operation, use_operation
from workbench.project.explanation import probe
from workbench.project.explanation.dependence import compute_partial_dependence
from workbench.project.explanation.importance import compute_importance

_NUMBERS = "strong", "weak", "noise"


def create_frame(row_count=300):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (row_count, 3)), columns=_NUMBERS)
    frame["site"] = pd.Categorical(rng.choice(list("abc"), row_count))
    frame["y"] = 3 * frame["strong"] - frame["weak"] + 40 * (frame["site"] == "b")
    frame["grade"] = pd.Categorical(np.where(frame["y"] > frame["y"].median(), "high", "low"))
    return frame


def train_network(learner, inputs=_NUMBERS, target="y", frame=None, **options):
    recipe = Recipe(inputs, (target,), classify=target == "grade", gaps="impute")
    return Network.create(
        "net", learner, create_frame() if frame is None else frame, recipe, **options
    ).trained()


@pytest.mark.parametrize(
    ("learner", "target", "scoring"),
    [
        (MLPRegressor(epochs=10), "y", "neg_root_mean_squared_error"),
        (MLPClassifier(epochs=10), "grade", "accuracy"),
    ],
)
def test_importance_matches_scikit_learn(learner, target, scoring):
    network = train_network(learner, target=target)
    X, y = network.task.get_part(Part.VALIDATION)
    expected = permutation_importance(network.at().model, X, y, scoring=scoring, n_repeats=10, random_state=0)
    scale = network.task.encoder.outputs[0].scale if target == "y" else 1
    importance = compute_importance(network)
    np.testing.assert_allclose(importance.importances[0], scale * expected.importances, atol=1e-9)
    np.testing.assert_allclose(importance.deviations[0], scale * expected.importances_std, atol=1e-9)
    assert importance.to_frame()["input"][0] == "strong"


def test_partial_dependence_matches_scikit_learn():
    network = train_network(MLPClassifier(epochs=10), target="grade")
    X, _ = network.task.get_part(Part.VALIDATION)
    (curve,) = compute_partial_dependence(network, "weak").curves
    grid = network.task.encoder.features[1].scale_values(curve.values)
    expected = partial_dependence(network.at().model, X, [1], custom_values={1: grid})
    np.testing.assert_allclose(curve.means[1], expected.average[0], atol=1e-12)


def test_category_is_one_input_and_curves_have_user_units():
    network = train_network(LinearRegressor(), (*_NUMBERS, "site"))
    assert list(compute_importance(network).to_frame()["input"]) == ["strong", "site", "weak", "noise"]
    strong, _, _, site = compute_partial_dependence(network).curves
    assert np.diff(strong.means[0]) / np.diff(strong.values) == pytest.approx(3)
    assert list(site.values) == ["a", "b", "c"]
    assert site.means[0] - site.means[0, 0] == pytest.approx([0, 40, 0], abs=1e-9)


def test_test_rows_are_never_used():
    network, frame = train_network(LinearRegressor()), create_frame()
    parts = network.task.table_parts
    frame.loc[parts == Part.TEST, [*_NUMBERS, "y"]] = 1e6
    altered = train_network(LinearRegressor(), frame=frame, parts=parts).with_annotations(test_opened=True)
    for compute in (compute_importance, compute_partial_dependence):
        pd.testing.assert_frame_equal(compute(altered).to_frame(), compute(network).to_frame())


def test_training_rows_and_samples_are_named():
    network = train_network(LinearRegressor(), split=Split(method="none"))
    importance = compute_importance(network, max_rows=50)
    assert importance.rows.describe() == "Training rows: 50 of 300 (no validation set)"
    assert set(importance.to_frame()["set"]) == {"Training"}


@pytest.mark.parametrize("case", [case for case in PREDICTOR_CASES if case != "closed nar"])
def test_unshuffled_score_matches_evaluation(case):
    checkpoint = get_supervised_network(case).at()
    importance = compute_importance(checkpoint, n_repeats=2)
    results = evaluate(checkpoint.model, checkpoint.task, Part.VALIDATION).results()
    assert importance.baselines == pytest.approx(
        [r.value for r in results if r.measure.key in ("rmse", "accuracy")]
    )
    assert np.isfinite(importance.importances).all()
    dependence = compute_partial_dependence(checkpoint, grid_size=3)
    assert all(np.isfinite(curve.means).all() for curve in dependence.curves)


@pytest.mark.parametrize("max_rows", [None, 40])
def test_series_keeps_its_lags(max_rows):
    """The target is a small difference of consecutive inputs, which shuffling single rows would inflate."""
    rng = np.random.default_rng(0)
    level = np.convolve(rng.normal(size=1019), np.ones(20), "valid")
    frame = pd.DataFrame(
        {"level": level, "noise": rng.normal(size=1000), "y": np.diff(level, prepend=np.nan)}
    )
    frame.loc[780, "level"] = np.nan
    learner = NARX(input_delays=(0, 1), feedback_delays=(1,), hidden=(2,), activation="linear", epochs=20)
    network = train_network(learner, ("level", "noise"), frame=frame)
    importance = compute_importance(network, max_rows=max_rows)
    assert [column.label for column in importance.columns] == ["level", "noise", "y (earlier values)"]
    assert importance.means[0] == pytest.approx([np.sqrt(2) * frame["y"].std(), 0, 0], rel=0.3, abs=0.01)
    assert np.ptp(compute_partial_dependence(network, "level", max_rows=max_rows).curves[0].means) < 0.01


@pytest.mark.parametrize("compute", [compute_importance, compute_partial_dependence])
def test_progress_rises_and_cancellation_stops(compute):
    fractions, network = [], train_network(LinearRegressor())

    class HalfwayCancellation(Operation):
        def report_progress(self, fraction):
            super().report_progress(fraction)
            fractions.append(fraction)
            if fraction > 0.5:
                self.cancel()

    with use_operation(HalfwayCancellation()), pytest.raises(OperationCancelledError):
        compute(network)
    assert fractions == sorted(fractions)
    assert 0.5 < fractions[-1] < 1


@pytest.mark.parametrize("scaling", ["zscore", "unit"])
def test_results_do_not_depend_on_stacking(scaling, monkeypatch):
    recipe = Recipe((*_NUMBERS, "site"), ("y",), scaling=scaling, gaps="impute")
    network = Network.create("net", LinearRegressor(), create_frame(), recipe).trained()
    expected = [compute(network).to_frame() for compute in (compute_importance, compute_partial_dependence)]
    for cell_count in (1, 1000):
        monkeypatch.setattr(probe, "_MAX_STACKED_CELLS", cell_count)
        pd.testing.assert_frame_equal(compute_importance(network).to_frame(), expected[0])
        pd.testing.assert_frame_equal(compute_partial_dependence(network).to_frame(), expected[1])


def test_invalid_requests_are_refused():
    with pytest.raises(WorkbenchError, match="predicts a target"):
        compute_importance(get_trained_network("som"))
    with pytest.raises(WorkbenchError, match="Name one of these inputs"):
        compute_partial_dependence(train_network(LinearRegressor()), "depth")
    with pytest.raises(WorkbenchError, match="no input to vary"):
        compute_importance(get_supervised_network("closed nar"))
