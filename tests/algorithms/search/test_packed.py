"""The online rules on enough prototypes to be vectorised, against plain NumPy."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from workbench import LVQ, CompetitiveNetwork
from workbench.algorithms.search.packed import compute_group_distances


@pytest.mark.parametrize("init", ["sample", "midpoint"])
def test_competitive_epoch_matches_numpy_with_ties_and_missing_values(init):
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(150, 5)).astype(float)
    X[rng.random(X.shape) < 0.1] = X[7] = np.nan
    learner = CompetitiveNetwork(37, learning_rate=0.5, init=init, shuffle=False, epochs=0)
    W = learner.fit(X).prototypes_.round()  # halving integers is exact, so ties are too
    trained = learner.clone_with(init=W.copy(), epochs=1).fit(X)
    for x in np.delete(X, 7, axis=0):
        winner = np.nansum((x - W) ** 2, axis=1).argmin()
        W[winner] += 0.5 * np.nan_to_num(x - W[winner])
    np.testing.assert_array_equal(trained.prototypes_, W)


def test_lvq21_epoch_matches_numpy():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)), rng.integers(3, size=300)
    learner = LVQ(35, rule="lvq2.1", learning_rate=0.1, shuffle=False, epochs=0).fit(X, y)
    W, classes = learner.prototypes_.copy(), learner.prototype_classes_
    for x, label in zip(X, y, strict=True):
        distances = np.linalg.norm(x - W, axis=1)
        pair = distances.argsort()[:2]
        if (classes[pair] == label).sum() == 1 and distances[pair[0]] > 0.6 * distances[pair[1]]:
            W[pair] += np.where(classes[pair] == label, 0.1, -0.1)[:, None] * (x - W[pair])
    np.testing.assert_allclose(learner.clone_with(epochs=1).fit(X, y).prototypes_, W, atol=1e-12)


def test_group_distances_match_cdist():
    rng = np.random.default_rng(0)
    X, W, groups = rng.normal(size=(50, 6)), rng.normal(size=(45, 6)), rng.integers(1, 9, size=45)
    expected = [cdist(X, W[groups == group]).min(axis=1, initial=np.inf) for group in range(9)]
    np.testing.assert_allclose(compute_group_distances(X, W, groups, 9), np.transpose(expected), rtol=1e-14)
