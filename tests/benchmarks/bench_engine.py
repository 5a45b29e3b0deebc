"""Benchmarks backpropagation against FANN and scikit-learn, on a small and a large network.

Both sides start from the same weights and run the same rule for the same epochs, so they end at the same
loss, which each row shows. Our time is that of the public `fit`, with its validation and its measures.
"""

import warnings

import numpy as np
from sklearn import neural_network

from tests.benchmarks.fann import LIBRARY_NAME, open_fann_trainer
from tests.benchmarks.harness import BenchmarkMeasurement, TimingComparison, measure_time
from workbench import MLPRegressor
from workbench.algorithms.kernels.parallel import get_thread_count, use_thread_count

ROW_COUNT = 5000
LARGE_NETWORK = 100, (128, 64)  # inputs, hidden layers


def create_problem(feature_count):
    """Return inputs, and standardised targets that a random network computes from them with noise."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROW_COUNT, feature_count))
    y = np.tanh(X @ rng.normal(0, 1.5 / feature_count**0.5, (feature_count, 8))) @ rng.normal(size=8)
    y += rng.normal(0, 0.2 * y.std(), ROW_COUNT)
    return X, (y - y.mean()) / y.std()


def describe_workload(name, X, learner):
    return f"{name}, {len(X):,} × {X.shape[1]}, hidden {', '.join(map(str, learner.hidden))}"


def compare_training(workload, reference, learner, X, y, train_reference, target, tolerance):
    """`train_reference()` returns the peer's mean squared error. `tolerance` is relative to it."""
    seconds, model = measure_time(lambda: learner.clone_with().fit(X, y))
    reference_seconds, reference_loss = measure_time(train_reference)
    loss = model.snapshot_.measures["train_loss"]
    quality, agrees = (
        f"MSE {loss:.4f} against {reference_loss:.4f}",
        abs(loss / reference_loss - 1) <= tolerance,
    )
    return TimingComparison(
        f"{workload}, {learner.epochs} epochs",
        reference,
        seconds,
        reference_seconds,
        target,
        quality,
        bool(agrees),
    )


def compare_with_fann(feature_count, hidden, batch_size, learning_rate, epochs, target=None):
    X, y = create_problem(feature_count)
    learner = MLPRegressor(
        hidden,
        trainer="gd",
        epochs=epochs,
        learning_rate=learning_rate,
        momentum=0.0,
        l2=0.0,
        batch_size=batch_size,
        shuffle=False,
    )
    workload = describe_workload("Per-sample updates" if batch_size == 1 else "Full batch", X, learner)
    if LIBRARY_NAME is None:
        return BenchmarkMeasurement(workload, "skipped: libfann2 is not installed")
    layers = learner.clone_with(epochs=0).fit(X, y).layers_
    with open_fann_trainer(layers, X, y, learning_rate, batch_size > 1) as train:
        return compare_training(workload, "FANN", learner, X, y, lambda: train(epochs), target, 0.01)


def compare_with_sklearn(feature_count, hidden, batch_size, epochs, target=None):
    X, y = create_problem(feature_count)
    learner = MLPRegressor(
        hidden,
        trainer="adam",
        epochs=epochs,
        learning_rate=0.001,
        l2=0.0,
        batch_size=batch_size,
        rate_decay="constant",
    )
    layers = learner.clone_with(epochs=0).fit(X, y).layers_
    single_X, single_y = X.astype(np.float32), y.astype(np.float32)

    def train_reference():
        model = neural_network.MLPRegressor(
            hidden_layer_sizes=hidden,
            activation="tanh",
            alpha=0,
            batch_size=batch_size,
            max_iter=1,
            n_iter_no_change=epochs,
            tol=0,
            random_state=0,
            warm_start=True,
        )
        with warnings.catch_warnings(action="ignore"):
            model.fit(single_X[:batch_size], single_y[:batch_size])  # allocates the weights
            model.coefs_ = [layer.weights.T.astype(np.float32, order="C") for layer in layers]
            model.intercepts_ = [layer.biases.astype(np.float32) for layer in layers]
            model.set_params(max_iter=epochs).fit(single_X, single_y)
        return np.mean((model.predict(single_X) - y) ** 2)

    workload = describe_workload(f"Adam, batches of {batch_size}", X, learner)
    # The two shuffle the rows differently.
    return compare_training(workload, "scikit-learn, float32", learner, X, y, train_reference, target, 0.15)


def compare_thread_counts(feature_count, hidden):
    X, y = create_problem(feature_count)
    learner = MLPRegressor(hidden, trainer="lm", epochs=10)

    def train_on_one_thread():
        with use_thread_count(1):
            return learner.clone_with().fit(X, y).snapshot_.measures["train_loss"]

    workload = describe_workload(f"Levenberg–Marquardt on {get_thread_count()} threads", X, learner)
    return compare_training(workload, "one thread", learner, X, y, train_on_one_thread, None, 0)


def run_benchmarks():
    yield compare_with_fann(10, (10,), 1, 0.002, 100, target=2)
    yield compare_with_fann(*LARGE_NETWORK, 1, 0.001, 3)
    yield compare_with_fann(10, (20,), ROW_COUNT, 0.05, 200, target=5)
    yield compare_with_fann(*LARGE_NETWORK, ROW_COUNT, 0.02, 10)
    yield compare_with_sklearn(10, (20,), 32, 50, target=30)
    yield compare_with_sklearn(10, (20,), 200, 100, target=10)
    yield compare_with_sklearn(*LARGE_NETWORK, 200, 20)
    yield compare_with_sklearn(784, (512, 256), 200, 3, target=1)
    yield compare_thread_counts(10, (20,))
    yield compare_thread_counts(30, (40,))
