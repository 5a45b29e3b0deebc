"""Numerical routines of radial basis networks: hidden outputs, the output layer, and centre selection."""

from collections.abc import Callable

import numpy as np

from workbench.algorithms.kernels.parallel import iter_chunks, limit_blas_threads, map_blocks, strict_kernel
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array, as_readonly
from workbench.progress import track_progress

MATLAB_BIAS = float(np.sqrt(np.log(2)))  # 0.8326; Matlab stores this divided by the spread
_RIDGE_CANDIDATES = np.logspace(
    -9, 1, 41
)  # tried by generalised cross-validation, times the largest eigenvalue
_MAX_DIRECT_FEATURES = 8
_MAX_PENDING_ELEMENTS = 2**22  # of the tiles' moments that wait to be added
_SOLVER_RATE = 1.5e10  # multiply-adds a second
_MAX_TILE_ELEMENTS = 2**18  # elements of a samples × centres matrix that each thread holds at once
_TILE_ROW_MULTIPLE = 32  # fewer rows would not repay a tile's pass over the centres


@strict_kernel
def _sum_squared_differences(X: Array, transposed_centres: Array, squares: Array) -> None:
    for row in range(len(X)):
        for feature in range(X.shape[1]):
            for centre in range(squares.shape[1]):
                difference = X[row, feature] - transposed_centres[feature, centre]
                squares[row, centre] += difference * difference


@strict_kernel
def _convert_to_exponents(
    terms: Array, row_norms: Array, centre_norms: Array, factors: Array, min_exponent: float
) -> None:
    for row in range(len(terms)):
        for centre in range(terms.shape[1]):
            square = terms[row, centre] + row_norms[row] + centre_norms[centre]
            exponent = (0.0 if square < 0.0 else square) * factors[centre]
            terms[row, centre] = min_exponent if exponent < min_exponent else exponent


def compute_radial_exponents(X: Array, centres: Array, factors: Array | float, min_exponent: float) -> Array:
    """Return `factors` · ‖x − c‖², but at least `min_exponent`, of shape (n_samples, n_centres).

    `factors` is negative: one value, or one for each centre.
    """
    if X.shape[1] <= _MAX_DIRECT_FEATURES:
        terms, norms = np.zeros((len(X), len(centres))), (np.zeros(len(X)), np.zeros(len(centres)))
        _sum_squared_differences(as_readonly(X, np.float64), as_readonly(centres.T, np.float64), terms)
    else:
        origin = centres.mean(axis=0)  # centring avoids cancellation when the inputs have a large offset
        X, centres = X - origin, centres - origin
        terms, norms = (
            X @ (-2 * centres).T,
            (np.einsum("ij,ij->i", X, X), np.einsum("ij,ij->i", centres, centres)),
        )
    _convert_to_exponents(terms, *norms, np.full(len(centres), factors, np.float64), min_exponent)
    return terms


def compute_radial_outputs(X: Array, centres: Array, widths: Array | float) -> Array:
    """Return 2^(−(‖x − c‖ / width)²), of shape (n_samples, n_centres); it is ½ at one width."""
    with np.errstate(over="ignore"):
        factors = -1 / np.maximum(np.square(widths), 1e-300)
    # Products of numbers far smaller than 2⁻³⁰⁰ would be subnormal, and very slow.
    exponents = compute_radial_exponents(X, centres, factors, -300.0)
    return np.exp2(exponents, out=exponents)


def map_row_tiles(
    function: Callable[[Array], Array], X: Array, centre_count: int, output_count: int
) -> Array:
    """Return `function` of tiles of X's rows, so that no n_samples × `centre_count` matrix is allocated."""
    tile_rows = max(_MAX_TILE_ELEMENTS // max(centre_count, 1) // _TILE_ROW_MULTIPLE, 1) * _TILE_ROW_MULTIPLE
    outputs = np.empty((len(X), output_count))

    def process_block(rows: slice) -> None:
        for tile in iter_chunks(rows.stop - rows.start, 1, tile_rows):
            outputs[rows][tile] = function(X[rows][tile])

    map_blocks(process_block, len(X), centre_count * (X.shape[1] + output_count + 8) / 4)
    return outputs


def estimate_spread(centres: Array) -> float:
    """Return twice the RMS distance between nearest `centres`, so that neighbouring units overlap."""
    if len(centres) < 2:
        return 1.0
    distances = find_nearest(centres, centres, excluded=np.arange(len(centres))).distances
    return 2 * float(np.sqrt(np.mean(distances**2))) or 1.0


def estimate_solve_seconds(n_samples: int, n_features: int, centre_count: int, ridge: float | None) -> float:
    """Estimate the duration of `solve_output_layer`."""
    solve_work = (n_samples + 10 * centre_count) * centre_count**2 * (3 if ridge == 0 else 1)
    return (n_samples * centre_count * (n_features + 200) + solve_work) / _SOLVER_RATE


def solve_output_layer(
    X: Array, targets: Array, centres: Array, widths: Array, ridge: float | None
) -> tuple[Array, Array]:
    """Return the weights (n_outputs, n_centres) and biases that minimise Σe² + ridge·Σw².

    With `ridge=None`, it is chosen by generalised cross-validation.
    """
    target_mean = targets.mean(axis=0)
    targets = targets - target_mean
    with limit_blas_threads():
        if ridge == 0:  # an exact fit needs the precision that forming HᵀH would lose
            hidden = compute_radial_outputs(X, centres, widths)
            hidden_mean = hidden.mean(axis=0)
            weights = np.linalg.lstsq(hidden - hidden_mean, targets)[0]
        else:
            hidden_mean, gram, products = _accumulate_moments(X, targets, centres, widths)
            eigenvalues, eigenvectors = np.linalg.eigh(gram)
            eigenvalues, projections = np.maximum(eigenvalues, 0), eigenvectors.T @ products
            ridge = ridge or _select_ridge(eigenvalues, projections, targets)
            weights = eigenvectors @ (projections / (eigenvalues + ridge)[:, None])
        return weights.T, target_mean - hidden_mean @ weights


def _accumulate_moments(
    X: Array, targets: Array, centres: Array, widths: Array
) -> tuple[Array, Array, Array]:
    """Return the mean of the hidden outputs H, and the centred HᵀH and HᵀT, accumulated in blocks."""
    centre_count = len(centres)
    origin = compute_radial_outputs(X[:: len(X) // 256 + 1], centres, widths).mean(axis=0)  # near the mean
    total, gram, products = (
        np.zeros(centre_count),
        np.zeros((centre_count, centre_count)),
        np.zeros((centre_count, targets.shape[1])),
    )
    tiles = list(iter_chunks(len(X), centre_count, max(_MAX_TILE_ELEMENTS, centre_count**2)))

    def compute_moments(rows: slice) -> tuple[Array, Array, Array]:
        hidden = compute_radial_outputs(X[rows], centres, widths)
        hidden -= origin
        return hidden.sum(axis=0), hidden.T @ hidden, hidden.T @ targets[rows]

    def compute_group_moments(group: list[slice]) -> list[tuple[Array, Array, Array]]:
        work = tiles[0].stop * centre_count * (centre_count + X.shape[1] + 100) / 16
        blocks = map_blocks(lambda block: list(map(compute_moments, group[block])), len(group), work)
        return [moments for block in blocks for moments in block]

    # The tiles of a group are computed in parallel, and then added in order.
    for group in track_progress(
        list(iter_chunks(len(tiles), gram.size + products.size, _MAX_PENDING_ELEMENTS))
    ):
        for moments in compute_group_moments(tiles[group]):
            for sums, terms in zip((total, gram, products), moments, strict=True):
                sums += terms
    return origin + total / len(X), gram - np.outer(total, total) / len(X), products


def _select_ridge(eigenvalues: Array, projections: Array, targets: Array) -> float:
    """Choose the ridge by generalised cross-validation, which estimates the leave-one-out error."""
    ridges = _RIDGE_CANDIDATES[:, None] * (eigenvalues[-1] or 1.0)
    explained = ((eigenvalues + 2 * ridges) / (eigenvalues + ridges) ** 2) @ np.sum(projections**2, axis=1)
    residual = np.maximum(np.sum(targets**2) - explained, 0)
    degrees_of_freedom = len(targets) - 1 - np.sum(eigenvalues / (eigenvalues + ridges), axis=1)
    # With less than one degree of freedom left the estimate is 0 / 0.
    errors = np.where(
        degrees_of_freedom >= min(1, degrees_of_freedom[-1]),
        residual / np.maximum(degrees_of_freedom, 1e-9) ** 2,
        np.inf,
    )
    return float(ridges[errors.argmin(), 0])


def select_best_candidate(candidates: Array, hidden: Array, targets: Array) -> int | None:
    """Return the index of the column of `candidates` that, added to `hidden`, lowers the error most.

    This is orthogonal least squares. Returns None if no column lowers the error.
    """
    with limit_blas_threads():
        basis = np.linalg.qr(np.column_stack([np.ones(len(targets)), hidden]))[0]
        errors = targets - basis @ (basis.T @ targets)
        squared_norms = np.einsum("ij,ij->j", candidates, candidates)
        orthogonal_norms = squared_norms - np.sum((basis.T @ candidates) ** 2, axis=0)
        is_independent = orthogonal_norms > 1e-12 * squared_norms
        gains = np.sum((errors.T @ candidates) ** 2, axis=0) / np.where(
            is_independent, orthogonal_norms, np.inf
        )
    return int(gains.argmax()) if is_independent.any() and gains.max() > 0 else None
