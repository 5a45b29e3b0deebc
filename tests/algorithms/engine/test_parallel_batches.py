"""Batches that are divided among threads give the weights of the serial loop, bit for bit."""

import numpy as np
import pytest

from workbench import MLPClassifier, MLPRegressor
from workbench.algorithms.engine import parallel_batches
from workbench.algorithms.kernels import parallel

LEARNERS = {
    "adam": MLPClassifier((37, 9), trainer="adam", batch_size=45, l1=1e-4),
    "groups with dropout": MLPRegressor((37, 5), batch_size=130, dropout=0.2, cascade=True),
    "momentum": MLPRegressor((21,), trainer="gd", batch_size=45),
    "plain steps": MLPRegressor((21,), trainer="gd", batch_size=19, momentum=0.0, l2=0.0),
}


@pytest.mark.parametrize("thread_count", [1, 3])
@pytest.mark.parametrize("name", LEARNERS)
def test_divided_batches_give_same_weights(name, thread_count, monkeypatch):
    X = np.random.default_rng(0).normal(size=(200, 23))
    y, learner = np.digitize(X[:, 0] * X[:, 1], [-0.2, 0.2]), LEARNERS[name].clone_with(epochs=2)
    monkeypatch.setattr(parallel, "_WORK_PER_BLOCK", 1000)
    expected = learner.clone_with().fit(X, y).snapshot_.arrays
    for constant, value in (("_MIN_BATCH_WORK", 0), ("_MAX_GROUP_ROWS", 50), ("_STRIP_SIZE", 300)):
        monkeypatch.setattr(parallel_batches, constant, value)
    with parallel.use_thread_count(thread_count):
        actual = learner.fit(X, y).snapshot_.arrays
    assert actual.keys() == expected.keys()
    for key, array in expected.items():
        np.testing.assert_array_equal(actual[key], array, key)
