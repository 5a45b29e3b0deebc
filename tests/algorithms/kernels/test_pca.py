import numpy as np
import pytest

from workbench.algorithms.kernels.pca import compute_principal_axes


def test_large_gram_matrix_gives_the_axes_of_an_svd():
    X = np.random.default_rng(0).normal(size=(510, 520))
    _, singular_values, expected = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    _, axes, deviations, _ = compute_principal_axes(X)
    np.testing.assert_allclose(np.abs(axes @ expected[:2].T), np.eye(2), atol=1e-10)
    np.testing.assert_allclose(deviations, singular_values[:2] / np.sqrt(510))


@pytest.mark.parametrize("rank", [0, 1])
def test_large_table_of_low_rank_has_zero_axes(rank):
    X = rank * np.outer(np.arange(510.0), np.arange(520.0))
    assert compute_principal_axes(X).axes.any(axis=1).sum() == rank
