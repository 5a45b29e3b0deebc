from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from tests.support.operations import RecordedOperation
from workbench import LinearRegressor, LogisticClassifier, MLPClassifier, MLPRegressor, RBFClassifier
from workbench.data.dataset import Dataset, Role
from workbench.data.examples import EXAMPLES
from workbench.errors import OperationCancelledError, WorkbenchError
from workbench.progress import use_operation
from workbench.project.network import Network
from workbench.training.evaluation import evaluate, find_breakdown_columns, judge
from workbench.training.resampling import cross_validate, learning_curve
from workbench.training.splits import Part, Split
from workbench.training.splitting.partitioning import make_stratified_folds
from workbench.training.training_data import TrainingData, create_default_recipe


def make_training_data(learner, dataset, split=None):
    return TrainingData.from_recipe(dataset, create_default_recipe(learner, dataset), split)


def fit_model(learner, dataset, split=None):
    network = Network.create("net", learner, dataset, split=split).trained()
    return network.at().model, network.task


def make_price_dataset():
    rng = np.random.default_rng(0)
    x = rng.normal(50, 10, 200)
    frame = pd.DataFrame({"x": x, "price": 1000 + 30 * x + rng.normal(0, 20, 200), "mass": x / 100})
    frame.loc[3, "x"] = frame.loc[4, "price"] = np.nan
    return Dataset("d", frame, {"x": Role.INPUT, "price": Role.TARGET, "mass": Role.TARGET})


def make_biased_dataset():
    """Return data in which the input determines the class in the north and is uninformative in the south."""
    rng = np.random.default_rng(0)
    x, region = rng.normal(size=900), rng.choice(["north", "south", None], 900, p=[0.7, 0.25, 0.05])
    passed = np.where(region == "south", rng.random(900) > 0.5, x > -0.5)
    frame = pd.DataFrame({"x": x, "region": pd.Categorical(region), "passed": pd.Categorical(passed)})
    frame.loc[::50, "x"] = np.nan
    return Dataset("d", frame, {"x": Role.INPUT, "region": Role.IGNORED, "passed": Role.LABEL})


def test_regression_scores_use_target_units_and_mean_baseline():
    model, training_data = fit_model(LinearRegressor(), make_price_dataset())
    evaluation = evaluate(model, training_data, Part.TEST)
    price = training_data.dataset.frame.price
    np.testing.assert_allclose(evaluation.actual[:, 0], price[evaluation.rows])
    results = {result.title: result for result in evaluation.results()}
    assert list(results) == [
        f"{score} of {target}"
        for score in ("R²", "RMSE", "R", "MAE", "Mean bias")
        for target in ("price", "mass")
    ]
    assert results["RMSE of price"].value == pytest.approx(20, rel=0.3)
    mean = price[training_data.rows[training_data.parts == Part.TRAIN]].mean()
    assert results["RMSE of price"].baseline == pytest.approx(
        np.sqrt(((price[evaluation.rows] - mean) ** 2).mean())
    )
    assert results["R² of price"].baseline <= 0 < 0.98 < results["R² of price"].value


def test_classification_scores_use_majority_baseline_and_cells_list_rows():
    model, training_data = fit_model(LogisticClassifier(), make_biased_dataset())
    evaluation = evaluate(model, training_data, Part.VALIDATION)
    accuracy, *_, auc = evaluation.results()
    assert accuracy.baseline == pytest.approx(np.mean(evaluation.actual == 1))
    probabilities = model.predict_proba(training_data.X[evaluation.samples])[:, 1]
    assert auc.value == pytest.approx(metrics.roc_auc_score(evaluation.actual, probabilities))
    rows = evaluation.get_cell_rows(0, 1)
    assert len(rows) == evaluation.confusion.counts[0, 1] > 0
    assert not training_data.dataset.frame.passed[rows].astype(bool).any()
    assert evaluation.build_class_table().loc["True", "Recall"] == metrics.recall_score(
        evaluation.actual, evaluation.predicted
    )


def test_breakdown_reveals_group_bias():
    model, training_data = fit_model(LogisticClassifier(), make_biased_dataset())
    assert find_breakdown_columns(training_data) == ("region", "passed")
    evaluation = evaluate(model, training_data, Part.TRAIN)
    groups = evaluation.breakdown("region")
    assert list(groups) == ["north", "south", ""]
    assert sum(len(group.rows) for group in groups.values()) == len(evaluation.rows)
    assert groups["north"].results()[0].value > 0.9 > 0.65 > groups["south"].results()[0].value
    with pytest.raises(WorkbenchError, match="different values"):
        evaluation.breakdown("x")


def test_empty_set_error_names_set():
    model, training_data = fit_model(LinearRegressor(), make_price_dataset(), Split(0, 0))
    assert judge(model, training_data, {}) is None
    with pytest.raises(WorkbenchError, match="Test"):
        evaluate(model, training_data, Part.TEST)
    with pytest.raises(WorkbenchError, match="validation rows"):
        next(learning_curve(model, training_data))


def test_linear_classifier_underfits_rings_unlike_mlp():
    rings = EXAMPLES["rings"].create_dataset()
    assert judge(*fit_model(LogisticClassifier(), rings), {}).kind == "underfits"
    assert judge(*fit_model(MLPClassifier(), rings), {}) is None


def test_splits_are_seeded_and_stratified():
    iris = EXAMPLES["iris"].create_dataset()
    training_data, same_seed, other_seed = (
        make_training_data(MLPClassifier, iris, Split(0.2, 0.1, seed)) for seed in (0, 0, 1)
    )
    assert pd.crosstab(training_data.y, training_data.parts).to_numpy().tolist() == [[35, 10, 5]] * 3
    assert (training_data.parts == same_seed.parts).all()
    assert (training_data.parts != other_seed.parts).any()


def test_folds_are_stratified():
    classes = np.repeat([0, 1, 2], [50, 11, 3])
    parts = [
        evaluation for _, evaluation in make_stratified_folds(np.arange(64), classes, 5, 0, np.arange(64))
    ]
    assert sorted(np.concatenate(parts)) == list(range(64))
    counts = np.array([np.bincount(classes[rows], minlength=3) for rows in parts])
    assert np.ptp(counts, axis=0).max() == np.ptp(counts.sum(axis=1)) == 1
    for count in (1, 65):
        with pytest.raises(WorkbenchError, match="folds"):
            make_stratified_folds(np.arange(64), classes, count, 0, np.arange(64))


def test_cross_validation_matches_reference_fits():
    training_data = make_training_data(LinearRegressor, make_price_dataset())
    pool = np.flatnonzero(training_data.parts <= Part.VALIDATION)
    x, price = training_data.dataset.frame[["x", "price"]].to_numpy()[training_data.rows].T
    expected = []
    for _, scored_rows in make_stratified_folds(pool, None, 4, 0, np.arange(len(training_data.X))):
        fit_rows = np.setdiff1d(pool, scored_rows)
        errors = np.polyval(np.polyfit(x[fit_rows], price[fit_rows], 1), x[scored_rows]) - price[scored_rows]
        expected.append(np.sqrt(np.mean(errors**2)))
    summary = cross_validate(LinearRegressor(), training_data, 4)[2]
    assert summary.values == pytest.approx(expected)
    assert (summary.mean.value, summary.spread) == pytest.approx(
        (np.mean(expected), np.std(expected, ddof=1))
    )


def test_resampling_excludes_scored_and_test_rows_from_fits():
    fits = []

    @dataclass(eq=False, repr=False)
    class RowRecordingRegressor(MLPRegressor):
        def prepare_trainer(self, X, y, validation, unlabelled):
            fits.append(
                {"X": X, "sizes": [len(X), len(validation[0])], "known": np.vstack([X, validation[0]])}
            )
            return super().prepare_trainer(X, y, validation, unlabelled)

        def predict(self, X):
            fits[-1]["scored"] = X
            return super().predict(X)

    wave = EXAMPLES["wave"].create_dataset(size=200)
    training_data = make_training_data(RowRecordingRegressor, wave)
    frame = wave.frame.copy()
    frame.loc[training_data.table_parts == Part.TEST] = 1e6
    training_data = make_training_data(RowRecordingRegressor, replace(wave, frame=frame))
    assert cross_validate(RowRecordingRegressor(), training_data)[0].mean.value > 0.8
    assert [sum(fit["sizes"]) + len(fit["scored"]) for fit in fits] == [170] * 5
    assert len(list(learning_curve(RowRecordingRegressor(), training_data))) == 6
    for fit in fits:
        assert (fit["X"].mean(), fit["X"].std()) == pytest.approx((0, 1))  # each fit has its own scaling
        assert not np.isin(fit["scored"], fit["known"]).any()
        assert np.abs(np.vstack([fit["known"], fit["scored"]])).max() < 5


def test_learning_curve_score_increases_with_row_count():
    training_data = make_training_data(RBFClassifier, EXAMPLES["digits"].create_dataset())
    with use_operation(operation := RecordedOperation()):
        points = list(learning_curve(RBFClassifier(), training_data, (0.001, 0.1, 1.0)))
    assert [point.size for point in points] == [10, 126, 1257]
    assert points[0].validation[0].value < points[1].validation[0].value < points[2].validation[0].value
    assert np.diff(operation.fractions).min() > -1e-12
    assert operation.fractions[-1] == pytest.approx(1)


def test_cancellation_stops_cross_validation_during_fit():
    with (
        use_operation(operation := RecordedOperation(cancel_above=0)),
        pytest.raises(OperationCancelledError),
    ):
        cross_validate(MLPRegressor(), make_training_data(MLPRegressor, make_price_dataset()))
    assert 0 < operation.fraction < 0.1
