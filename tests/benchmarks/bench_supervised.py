"""Benchmarks the time that an MLP takes to reach a score against scikit-learn.

Each library first finds how many epochs it needs; a run of that length is then timed, without scoring.
"""

import warnings

import numpy as np
from sklearn import neural_network
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import KFold

from tests.benchmarks.harness import SHARED_DATA, BenchmarkMeasurement, TimingComparison, measure_time
from workbench import MLPClassifier, MLPRegressor, read_table
from workbench.algorithms.contract import Snapshot
from workbench.algorithms.supervised.base import compute_mean_and_std

MAX_EPOCHS = 3000


def standardise_split(X, y, train, test):
    mean, spread = compute_mean_and_std(X[train])
    return (X[train] - mean) / spread, y[train], (X[test] - mean) / spread, y[test]


def load_letter_folds(data_directory):
    frame = read_table(data_directory / "tables" / "letter.arff").frame
    X, y = frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].factorize()[0]
    return [standardise_split(X, y, slice(16000), slice(16000, None))]


def load_concrete_folds(data_directory):
    table = read_table(data_directory / "tables" / "Concrete_Data.xls").frame.to_numpy(float)
    folds = KFold(5, shuffle=True, random_state=0).split(table)
    return [standardise_split(table[:, :-1], table[:, -1], *fold) for fold in folds]


def iter_epoch_models(learner, X, y):
    model = learner.clone_with()
    return (model for update in model.iter_fit(X, y) if isinstance(update, Snapshot))


def time_workbench(learner, folds, metric, target_score):
    runs = zip(*(iter_epoch_models(learner, X, y) for X, y, _, _ in folds), strict=False)
    epochs = next(
        models[0].n_iter_ for models in runs if compute_mean_score(models, folds, metric) >= target_score
    )

    def train_folds():
        for X, y, _, _ in folds:
            next(model for model in iter_epoch_models(learner, X, y) if model.n_iter_ == epochs)

    return measure_time(train_folds)[0], epochs


def time_sklearn(create_model, folds, metric, target_score):
    def train_folds(epochs):
        return [
            create_model(max_iter=epochs, n_iter_no_change=epochs, tol=0).fit(X, y) for X, y, _, _ in folds
        ]

    models = [create_model() for _ in folds]
    for epochs in range(1, MAX_EPOCHS + 1):
        if models[0].solver == "lbfgs":  # it cannot resume training
            if epochs % 5:
                continue
            models = train_folds(epochs)
        else:
            for model, (X, y, _, _) in zip(models, folds, strict=True):
                model.partial_fit(X, y, **({"classes": np.unique(y)} if metric is accuracy_score else {}))
        if compute_mean_score(models, folds, metric) >= target_score:
            break
    return measure_time(lambda: train_folds(epochs))[0], epochs


def compute_mean_score(models, folds, metric):
    return np.mean([metric(y, model.predict(X)) for model, (_, _, X, y) in zip(models, folds, strict=True)])


def compare_time_to_score(
    workload, learner, reference_class, settings, folds, reference_folds, metric, target_score
):
    seconds, epochs = time_workbench(learner, folds, metric, target_score)
    for name, values in settings.items():

        def create_model(values=values, **overrides):
            return reference_class(hidden_layer_sizes=learner.hidden, random_state=0, **values, **overrides)

        with warnings.catch_warnings(action="ignore"):
            reference_seconds, reference_epochs = time_sklearn(
                create_model, reference_folds, metric, target_score
            )
        reached = f"{reference_epochs}" if reference_epochs < MAX_EPOCHS else f"not reached in {MAX_EPOCHS}"
        yield TimingComparison(
            workload,
            name,
            seconds,
            reference_seconds,
            2,
            f"epochs: {epochs} against {reached}",
            agrees=reference_epochs < MAX_EPOCHS,
        )
    total_seconds, models = measure_time(
        lambda: [learner.clone_with().fit(X, y) for X, y, _, _ in folds], repeats=1
    )
    score = compute_mean_score(models, folds, metric)
    yield BenchmarkMeasurement(
        f"{workload}: the whole default run", f"{score:.3f} in {total_seconds:.2g} s", f"{target_score}"
    )


def run_benchmarks():
    folds = load_letter_folds(SHARED_DATA)
    float32_folds = [(X.astype(np.float32), y, T.astype(np.float32), t) for X, y, T, t in folds]
    settings = {
        "scikit-learn, float32": {},
        "scikit-learn, float32, rate 0.005": {"learning_rate_init": 0.005},
    }
    learner, reference_class = MLPClassifier(hidden=(128, 64)), neural_network.MLPClassifier
    yield from compare_time_to_score(
        "MLP to 0.95 on letter",
        learner,
        reference_class,
        settings,
        folds,
        float32_folds,
        accuracy_score,
        0.95,
    )

    folds = load_concrete_folds(SHARED_DATA)
    # scikit-learn needs its targets scaled for it.
    scaled = [(X, (y - y.mean()) / y.std(), T, (t - y.mean()) / y.std()) for X, y, T, t in folds]
    settings = {"scikit-learn": {}, "scikit-learn, L-BFGS, tanh": {"solver": "lbfgs", "activation": "tanh"}}
    learner, reference_class = MLPRegressor(hidden=(20,)), neural_network.MLPRegressor
    yield from compare_time_to_score(
        "MLP to R² 0.88 on concrete, 5 folds",
        learner,
        reference_class,
        settings,
        folds,
        scaled,
        r2_score,
        0.88,
    )
