"""Sums of the samples, grouped by their winning prototype."""

import numpy as np

from workbench.algorithms.kernels.distances import compute_dissimilarity
from workbench.algorithms.kernels.parallel import map_blocks, noalloc_kernel
from workbench.algorithms.kernels.simd import prefetch_row
from workbench.arrays import Array, as_readonly

_MIN_SORTED_TOTALS = 40_000  # winners × features; more totals than this do not stay in the fastest caches
_MIN_SORTED_WINNERS = 32  # fewer cannot be shared evenly among threads
_MIN_WIDE_FEATURES = 32  # shorter rows need no prefetch, and are slow to read out of order
_NO_ROWS, _NO_PROTOTYPES = np.empty(0, np.intp), as_readonly(np.empty((0, 0)))


@noalloc_kernel
def _add_rows(
    X: Array, rows: Array, winners: Array, centre: Array, totals: Array, W: Array, distances: Array
) -> None:
    """Add x − centre to each winner's row of `totals`, which ends with one count, or one per feature.

    An empty `rows` means all rows. An empty W means that `distances` is not filled.
    """
    feature_count = X.shape[1]
    has_missing = totals.shape[1] > feature_count + 1
    prefetch_distance = 1 + 512 // feature_count  # rows
    row_count = len(rows) or len(X)
    for position in range(row_count):
        i = np.uint64(rows[position] if len(rows) else position)
        ahead = position + prefetch_distance
        if feature_count >= _MIN_WIDE_FEATURES and ahead < row_count:
            prefetch_row(X, rows[ahead] if len(rows) else ahead)
        if winners[i] < 0:
            continue
        j = np.uint64(winners[i])
        if len(W):
            distances[i] = np.sqrt(compute_dissimilarity(X, i, W, j, False))
        if has_missing or feature_count == 1:  # with one feature, the two layouts are the same
            for f in range(feature_count):
                is_observed = X[i, f] == X[i, f]
                totals[j, f] += X[i, f] - centre[f] if is_observed else 0.0
                totals[j, feature_count + f] += is_observed
        else:
            for f in range(feature_count):
                totals[j, f] += X[i, f] - centre[f]
            totals[j, feature_count] += 1


def _accumulate_totals(
    X: Array, winners: Array, shape: tuple[int, int], centre: Array, W: Array, distances: Array
) -> Array:
    """Return totals of `shape`. Threads share the winners if the totals are large, and otherwise the rows."""
    X, winners, centre = (
        as_readonly(X, np.float64),
        as_readonly(winners, np.int32),
        as_readonly(centre, np.float64),
    )
    winner_count, feature_count = shape[0], X.shape[1]
    if (
        winner_count >= _MIN_SORTED_WINNERS
        and feature_count >= _MIN_WIDE_FEATURES
        and winner_count * feature_count >= _MIN_SORTED_TOTALS
    ):
        order = np.argsort(winners.astype(np.min_scalar_type(-winner_count)), kind="stable")
        totals, ends = np.zeros(shape), np.bincount(winners + 1, minlength=winner_count + 1).cumsum()

        def sum_winners(block: slice) -> None:
            if len(rows := order[ends[block.start] : ends[block.stop]]):
                _add_rows(X, rows, winners, centre, totals, W, distances)

        map_blocks(sum_winners, winner_count, 4 * X.size / winner_count, uses_blas=False)
        return totals

    def sum_rows(rows: slice) -> Array:
        totals = np.zeros(shape)
        _add_rows(X[rows], _NO_ROWS, winners[rows], centre, totals, W, distances[rows])
        return totals

    # Each block has its own totals, so a block must hold many more rows than there are winners.
    totals, *other_blocks = map_blocks(
        sum_rows, len(X), min(4 * feature_count + 64, 2e5 / winner_count), uses_blas=False
    )
    for block_totals in other_blocks:
        totals += block_totals
    return totals


def compute_winner_totals(
    X: Array, winners: Array, winner_count: int, centre: Array, has_missing: bool
) -> Array:
    """Return, per winner, Σ(x − centre) and then the row count; with missing values, one per feature."""
    shape = winner_count, 2 * X.shape[1] if has_missing else X.shape[1] + 1
    return _accumulate_totals(X, winners, shape, centre, _NO_PROTOTYPES, np.empty(0))


def compute_totals_and_distances(X: Array, winners: Array, W: Array, centre: Array) -> tuple[Array, Array]:
    """Return `compute_winner_totals` and each row's Euclidean distance to its winner, in one pass over X.

    X has no missing values.
    """
    distances = np.empty(len(X))
    totals = _accumulate_totals(X, winners, (len(W), X.shape[1] + 1), centre, as_readonly(W), distances)
    return totals, as_readonly(distances)


def compute_winner_sums(
    X: Array, winners: Array, winner_count: int, centre: Array, has_missing: bool
) -> tuple[Array, Array]:
    """Return the result of `compute_winner_totals`, split into sums and counts."""
    totals = compute_winner_totals(X, winners, winner_count, centre, has_missing)
    return totals[:, : X.shape[1]], totals[:, X.shape[1] :]
