"""The PNN and the GRNN, against their formulas in plain NumPy."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from workbench import GRNN, PNN
from workbench.algorithms.supervised.kernel_networks import kernel_means

GATE_INPUTS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)


def create_noisy_wave(row_count=300):
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (row_count, 2))
    return X, np.sin(2 * X[:, 0]) + rng.normal(0, 0.3, row_count)


def compute_activations(X, centres, spreads):
    return 2 ** -np.square(cdist(X, centres) / spreads)


@pytest.mark.parametrize("min_sorted_pairs", [np.inf, 0])
def test_grnn_equals_weighted_mean(min_sorted_pairs, monkeypatch):
    monkeypatch.setattr(kernel_means, "_MIN_SORTED_PAIRS", min_sorted_pairs)
    X, y = create_noisy_wave(3000)
    activations = compute_activations(X[:700] + 0.01, X, 0.1)
    expected = activations @ y / activations.sum(axis=1)
    np.testing.assert_allclose(GRNN(spread=0.1).fit(X, y).predict(X[:700] + 0.01), expected, atol=1e-10)


@pytest.mark.parametrize("row_count", [1, 33])
def test_pnn_sums_many_classes(row_count):
    X, _ = create_noisy_wave(500)
    labels, samples = np.arange(500) % 130, X[:row_count] + 0.1
    sums = compute_activations(samples, X, 0.5) @ np.eye(130)[labels]
    actual = PNN(spread=0.5).fit(X, labels).predict_proba(samples)
    np.testing.assert_allclose(actual, sums / sums.sum(axis=1)[:, None], atol=1e-12)


def test_pnn_selects_class_with_largest_sum():
    X, y = create_noisy_wave()
    labels = np.array(["low", "mid", "top"])[np.digitize(y, [-0.5, 0.5])]
    model = PNN(spread=0.5).fit(X, labels)
    sums = compute_activations(X + 0.1, X, 0.5) @ (labels[:, None] == model.classes_)
    np.testing.assert_allclose(model.predict_proba(X + 0.1), sums / sums.sum(axis=1)[:, None], atol=1e-10)
    np.testing.assert_array_equal(model.predict(X + 0.1), model.classes_[sums.argmax(axis=1)])


def test_stored_weights_may_have_one_spread_per_neuron():
    X, y = create_noisy_wave(40)
    spreads = np.linspace(0.5, 2, 40)
    activations = compute_activations(X + 0.2, X, spreads)
    predicted = GRNN.from_weights(X, spreads, y).predict(X + 0.2)
    np.testing.assert_allclose(predicted, activations @ y / activations.sum(axis=1), atol=1e-10)
    assert PNN.from_weights([[0], [1]], 0.1, [[0, 1], [1, 0]]).predict([[0.2], [0.9]]).tolist() == [1, 0]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spread", [1.0, 1e-3, 1e-200])
def test_distant_sample_takes_nearest_target(spread):
    X, samples = [[0.0], [1.0], [2.0]], [[-1e6], [1e12]]
    assert GRNN(spread).fit(X, [5, 6, 7]).predict(samples).tolist() == [5, 7]
    assert PNN(spread).fit(X, ["b", "a", "c"]).predict(samples).tolist() == ["b", "c"]


def test_automatic_spread_minimises_leave_one_out_error():
    X, y = create_noisy_wave()

    def compute_error(spread):
        activations = compute_activations(X, X, spread) * (1 - np.eye(len(X)))
        return np.mean((activations @ y / activations.sum(axis=1) - y) ** 2)

    assert compute_error(GRNN().fit(X, y).spread_) < 1.01 * min(map(compute_error, np.geomspace(0.1, 3, 60)))


def test_duplicate_rows_do_not_shrink_automatic_spread():
    X, y = create_noisy_wave()
    for learner, targets in ((GRNN(), y), (PNN(), y > 0)):
        expected = learner.fit(X, targets).spread_
        assert learner.fit(np.tile(X, (3, 1)), np.tile(targets, 3)).spread_ == pytest.approx(expected)


@pytest.mark.parametrize("copy_count", [1, 30])
@pytest.mark.parametrize("targets", [[0, 0, 0, 1], [0, 1, 1, 0]])
def test_truth_table_is_reproduced(targets, copy_count):
    X, y = np.tile(GATE_INPUTS, (copy_count, 1)), np.tile(targets, copy_count)
    assert PNN().fit(X, y).predict(GATE_INPUTS).tolist() == targets
    np.testing.assert_allclose(GRNN().fit(X, y).predict(GATE_INPUTS), targets, atol=0.01)


def test_memory_is_linear_in_rows():
    X, y = create_noisy_wave(10_000)
    model = GRNN(spread=0.05).fit(X[:10], y[:10])  # compiles the kernel
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 0.05 * 8 * len(X) ** 2
