"""Sums per winner, updated incrementally from the rows whose winner changed.

Each value is split into a coarse and a fine integer, small enough that float64 adds them exactly. The sums
therefore depend only on the current winners, and a resumed run is bit-identical to an uninterrupted one.
"""

import math
from functools import reduce

import numpy as np

from workbench.algorithms.kernels.parallel import map_blocks, noalloc_kernel, split_row_blocks
from workbench.algorithms.kernels.simd import prefetch_row
from workbench.arrays import Array, as_readonly


@noalloc_kernel
def _measure_deviations(X: Array, centre: Array, max_deviations: Array, squares: Array) -> None:
    """Store each row's squared distance from `centre`, and each feature's largest deviation."""
    for i in range(len(X)):
        total = 0.0
        for f in range(len(centre)):
            deviation = abs(X[i, f] - centre[f])
            max_deviations[f] = deviation if deviation > max_deviations[f] else max_deviations[f]
            total += deviation * deviation
        squares[i] = total


@noalloc_kernel
def _transfer_rows(
    X: Array,
    rows: Array,
    encoding: tuple[Array, Array, float, bool],
    old_winners: Array,
    new_winners: Array,
    accumulators: Array,
) -> None:
    centre, scales, fine_scale, has_missing = encoding
    for position, i in enumerate(rows):
        if position + 4 < len(rows):
            prefetch_row(X, rows[position + 4])
        x, source, destination = X[i], accumulators[old_winners[i]], accumulators[new_winners[i]]
        has_source = old_winners[i] >= 0  # false for every row of the first update
        for f in range(len(x)):
            scaled = (x[f] - centre[f]) * scales[f] if x[f] == x[f] else 0.0
            coarse = np.rint(scaled)
            fine = np.rint((scaled - coarse) * fine_scale)
            if has_source:
                source[0, f] -= coarse
                source[1, f] -= fine
            destination[0, f] += coarse
            destination[1, f] += fine
        for f in range(len(x) if has_missing else 1):
            source[2, f] -= x[f] == x[f]
            destination[2, f] += x[f] == x[f]


class RunningTotals:
    """`total_squares` is Σ‖x − centre‖² over all rows, or NaN if a value is missing."""

    def __init__(self, X: Array, winner_count: int, centre: Array) -> None:
        self._X, self._centre = X, as_readonly(centre)

        def measure_block(rows: slice) -> tuple[Array, float]:
            max_deviations, squares = np.full(len(centre), 1e-200), np.empty(rows.stop - rows.start)
            _measure_deviations(X[rows], self._centre, max_deviations, squares)
            return max_deviations, squares.sum()

        blocks = map_blocks(measure_block, len(X), 2 * len(centre) + 8, uses_blas=False)
        max_deviations = np.max([deviations for deviations, _ in blocks], axis=0)
        self.total_squares = float(sum(squares for _, squares in blocks))
        bits = 52 - len(X).bit_length()
        self._scales, self._fine_scale = np.ldexp(1.0, bits - np.frexp(max_deviations)[1]), 2.0**bits
        self._winners = as_readonly(np.full(len(X), -1, np.int32))
        self._sums = np.zeros((winner_count, len(centre))), np.zeros((winner_count, 1))
        # A block needs many more rows than its totals have, and most updates transfer few rows.
        self._work_per_row = min(len(centre) / 2 + 4, 5e3 / winner_count)
        # One accumulator per block of rows. Its last entry is for rows with no winner, and is never read.
        self._accumulators = {
            rows.start: np.zeros((winner_count + 1, 3, len(centre)))
            for rows in split_row_blocks(len(X), self._work_per_row)
        }

    def update_sums(self, winners: Array) -> tuple[Array, Array]:
        """Apply the new `winners`, and return their totals as `compute_winner_sums` does."""
        old_winners, new_winners = self._winners, as_readonly(winners, np.int32)
        if new_winners is old_winners:
            return self._sums
        has_missing = math.isnan(self.total_squares)
        encoding = self._centre, self._scales, self._fine_scale, has_missing

        def update_block(rows: slice) -> Array:
            old, new, accumulators = old_winners[rows], new_winners[rows], self._accumulators[rows.start]
            _transfer_rows(self._X[rows], (old != new).nonzero()[0], encoding, old, new, accumulators)
            return accumulators[:-1]

        totals = reduce(
            np.add, map_blocks(update_block, len(new_winners), self._work_per_row, uses_blas=False)
        )
        sums = (totals[:, 0] + totals[:, 1] / self._fine_scale) / self._scales
        self._winners, self._sums = new_winners, (sums, totals[:, 2, : None if has_missing else 1].copy())
        return self._sums
