"""Principal component analysis, for initialising maps and projecting high-dimensional data."""

from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.sparse.linalg import eigsh

from workbench.algorithms.kernels.distances import has_missing_values
from workbench.algorithms.kernels.parallel import limit_blas_threads, map_blocks
from workbench.arrays import Array

_MAX_ROWS = 20_000
_MAX_VALUES = 4_000_000
_MIN_LANCZOS_SIZE = 500  # a smaller matrix is decomposed faster by a direct method


class PrincipalAxes(NamedTuple):
    centre: Array
    axes: Array  # (2, n_features), the largest first; zero where the data has no such component
    deviations: Array
    variance_ratios: Array  # of the total variance


def _find_leading_eigenvectors(gram: Array) -> tuple[Array, Array]:
    """Return the two largest eigenvalues of `gram` in ascending order, and their vectors as columns."""
    if len(gram) < _MIN_LANCZOS_SIZE or not 0 < (trace := np.trace(gram)) < np.inf:
        return scipy.linalg.eigh(gram, subset_by_index=(max(len(gram) - 2, 0), len(gram) - 1))
    values, vectors = eigsh(gram / trace, 2, which="LA", ncv=40, rng=0)
    return values * trace, vectors


def compute_principal_axes(X: Array) -> PrincipalAxes:
    """Return the first two components of X, of shape (n_samples, n_features). Large X is subsampled."""
    max_rows = max(min(_MAX_ROWS, _MAX_VALUES // X.shape[1]), 100)
    rows = (
        np.arange(len(X)) if len(X) <= max_rows else np.random.default_rng(0).choice(len(X), max_rows, False)
    )
    centred = X.take(rows, axis=0).astype(np.float64, copy=False)
    missing = np.nonzero(np.isnan(centred)) if has_missing_values(centred) else (rows[:0], rows[:0])
    centred[missing] = 0
    centre = centred.sum(axis=0) / np.maximum(len(centred) - np.bincount(missing[1], minlength=X.shape[1]), 1)
    centred -= centre
    centred[missing] = 0
    # The smaller of the two Gram matrices has the same leading eigenvalues.
    is_wide = centred.shape[1] > len(centred)
    tall = centred.T if is_wide else centred
    with limit_blas_threads():
        gram, *other_blocks = map_blocks(lambda block: tall[block].T @ tall[block], len(tall), tall.shape[1])
        gram = sum(other_blocks, gram)
        values, vectors = _find_leading_eigenvectors(gram)
        vectors = (centred.T @ vectors if is_wide else vectors).T
    axes, variances = np.zeros((2, X.shape[1])), np.zeros(2)
    for index, (value, vector) in enumerate(zip(values[::-1], vectors[::-1], strict=True)):
        if value > 1e-12 * values[-1]:
            # An eigenvector's sign is arbitrary: make its first large entry positive.
            leading_entry = vector[np.argmax(np.abs(vector) > 0.5 * np.abs(vector).max())]
            axes[index], variances[index] = vector / np.linalg.norm(vector) * np.sign(leading_entry), value
    return PrincipalAxes(centre, axes, np.sqrt(variances / len(centred)), variances / (np.trace(gram) or 1))
