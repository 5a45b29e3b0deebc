"""The label search for narrow data and prototypes that move little between epochs (Hamerly's bounds).

Each sample keeps a margin: a lower bound on how much nearer its winner is than any other prototype. The
margin shrinks as the prototypes move, and the sample is searched again only when none is left. That search is
in float32, with one sample per SIMD lane; near ties are searched again in float64.
"""

import math

import numpy as np

from workbench.algorithms.kernels.distances import compute_dissimilarity
from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_rows
from workbench.algorithms.kernels.parallel import inline_kernel, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    prefetch_row,
    round_up,
    select_lanes,
    sqrt_lanes,
    store_vector,
)
from workbench.algorithms.search.direct import should_search_directly
from workbench.algorithms.search.prefilter import get_relative_error, transform_point
from workbench.algorithms.search.winners import find_nearest
from workbench.algorithms.search.yinyang import MAX_SQUARED_NORM, RELATIVE_TOLERANCE, ArrayTuple
from workbench.arrays import Array

_LANES = count_dtype_lanes(np.float32)
_CHUNK_SIZE = 2048  # samples whose margins are tested together
_MAX_EXACT_ROWS = 32  # so few near ties do not repay the set-up of `find_nearest`


def _allocate_scratch(feature_count: int) -> ArrayTuple:
    tile = allocate_aligned((1, feature_count + 1, _LANES), np.float32)
    tile[0, -1] = 1
    return np.empty(_CHUNK_SIZE, np.uint32), tile, allocate_aligned((ROWS_PER_TILE, _LANES), np.float32)


@noalloc_kernel
def _load_prototypes(
    W: Array, previous: Array, centre: Array, scale: float, error: float, factors: Array, drifts: Array
) -> bool:
    """Fill `factors` with (−2w, ‖w‖²), and add each winner's loss of margin to `drifts`.

    Return False, with `drifts` unchanged, if a prototype would overflow float32.
    """
    for j in range(len(W)):
        squared_norm, _ = transform_point(W, np.uint64(j), centre, scale, False, factors[j])
        if not squared_norm < MAX_SQUARED_NORM:
            return False
        for f in range(len(centre)):
            factors[j, f] *= -2
        factors[j, len(centre)] = (1 - error) * squared_norm
    largest = second_largest = 0.0
    for j in range(len(W)):
        shift = math.sqrt(compute_dissimilarity(W, np.uint64(j), previous, np.uint64(j), False)) * scale
        largest, second_largest = max(largest, shift), max(second_largest, min(largest, shift))
        drifts[1, j] = shift
    for j in range(len(W)):
        drifts[0, j] += drifts[1, j] + (second_largest if drifts[1, j] == largest else largest)
    return True


@inline_kernel
def _search_tile(tile: Array, factors: Array, error: float, scores: Array) -> None:
    """Store each lane's winner in scores[0], and its margin in scores[1]. The tile's last row is all ones."""
    lanes, zero = count_lanes(tile), broadcast_scalar(tile, 0.0)
    squared_norms = best_index = zero
    for f in range(tile.shape[1] - 1):
        squared_norms = squared_norms + load_vector(tile, f * lanes) * load_vector(tile, f * lanes)
    best = second = broadcast_scalar(tile, np.inf)
    index = zero
    for first in range(0, len(factors), ROWS_PER_TILE):
        multiply_rows(factors[np.uint64(first) :], (0, 1, 2, 3, 4, 5), tile, 0, zero, scores, 0)
        for r in range(ROWS_PER_TILE):
            score = load_vector(scores, r * lanes)
            larger = select_lanes(score < best, best, score)
            second = select_lanes(larger < second, larger, second)
            best_index, best = (
                select_lanes(score < best, index, best_index),
                select_lanes(score < best, score, best),
            )
            index = index + 1
    # A score errs by at most 2·error·(‖x‖² + ‖w‖²), and ‖w‖² ≤ 2‖x‖² + 2‖x − w‖².
    upper = sqrt_lanes((best + squared_norms * (1 + 6 * error)) * (1 + 5 * error) + 1e-30)
    lower = sqrt_lanes(second + squared_norms * (1 - error) - 1e-30)  # NaN counts as no margin
    store_vector(scores, 0, best_index)
    store_vector(scores, lanes, lower * (1 - RELATIVE_TOLERANCE) - upper * (1 + RELATIVE_TOLERANCE))


@noalloc_kernel
def _search_samples(
    X: Array,
    state: ArrayTuple,
    prototypes: tuple[Array, float, float, Array, Array],
    scratch: ArrayTuple,
    labels: Array,
) -> int:
    """Fill `labels`. Return the number of near ties, whose rows are listed in the first scratch array."""
    winners, limits = state
    centre, scale, error, factors, drifts = prototypes
    tied_rows, rows, tile, scores = scratch
    lanes, tie_count = count_lanes(tile), 0
    for start in range(0, len(X), _CHUNK_SIZE):
        count = np.uint64(0)
        for i in range(np.uint64(start), np.uint64(min(start + _CHUNK_SIZE, len(X)))):
            labels[i], rows[count] = winners[i], i
            count += np.uint64(not drifts[winners[i]] < limits[i])
        for first in range(0, np.int64(count), lanes):
            tile_rows = rows[first : min(first + lanes, np.int64(count))]
            for position in range(first + lanes, min(first + 2 * lanes, np.int64(count))):
                prefetch_row(X, rows[np.uint64(position)])
            for f in range(len(centre)):
                origin = centre[f]
                for lane in range(len(tile_rows)):
                    tile[0, f, lane] = (X[tile_rows[lane], f] - origin) * scale
            _search_tile(tile, factors, error, scores)
            for lane in range(len(tile_rows)):
                row, winner = tile_rows[lane], np.uint16(scores[0, lane])
                if scores[1, lane] > 0:
                    labels[row] = winners[row] = winner
                    limits[row] = (drifts[winner] + scores[1, lane]) * (1 - RELATIVE_TOLERANCE)
                else:
                    limits[row], tied_rows[tie_count] = 0.0, row
                    tie_count += 1
    return tie_count


@noalloc_kernel
def _search_exactly(X: Array, rows: Array, W: Array, labels: Array) -> None:
    for i in rows:
        best = np.inf
        for j in range(len(W)):
            dissimilarity = compute_dissimilarity(X, i, W, np.uint64(j), False)
            if dissimilarity < best or not j:
                labels[i], best = j, dissimilarity


class HamerlySearch:
    """Returns the indices of `find_nearest`, for Euclidean distance without missing values."""

    def __init__(self, X: Array, W: Array, centre: Array, scale: float) -> None:
        """Points are stored as (x − `centre`) · `scale`."""
        prototype_count, feature_count = W.shape
        self._X, self._W, self._centre, self._scale = X, W, centre, scale
        self._error = get_relative_error(feature_count + 1, is_quantised=False)
        self._factors = np.zeros((round_up(prototype_count, ROWS_PER_TILE), feature_count + 1), np.float32)
        self._factors[:, -1] = np.inf
        self._drifts = np.zeros((2, prototype_count))  # the totals, and the last displacements
        # A sample's winner holds until that winner's total drift reaches the sample's limit.
        self._winners, self._limits = np.zeros(len(X), np.uint16), np.zeros(len(X), np.float32)
        self._scratch: dict[int, ArrayTuple] = {}  # by the first row of a block
        self._work_per_row = prototype_count * (feature_count + 6) / 32 + feature_count + 8

    def update_prototypes(self, W: Array) -> bool:
        """Replace the prototypes with W. Return False if the bounds cannot be used for W."""
        if not _load_prototypes(
            W, self._W, self._centre, self._scale, self._error, self._factors, self._drifts
        ):
            return False
        self._W = W
        return True

    def search_rows(self, rows: slice, labels: Array) -> None:
        """Store the winner of each row of X[rows] in `labels`."""
        X, winners, limits = self._X[rows], self._winners[rows], self._limits[rows]
        prototypes = self._centre, self._scale, self._error, self._factors, self._drifts[0]

        def search_block(block: slice) -> Array:
            tied_rows = np.empty(block.stop - block.start, np.uint32)
            if block.start not in self._scratch:
                self._scratch[block.start] = _allocate_scratch(X.shape[1])
            scratch = tied_rows, *self._scratch[block.start]
            state = winners[block], limits[block]
            tie_count = _search_samples(X[block], state, prototypes, scratch, labels[block])
            return tied_rows[:tie_count] + block.start

        tied_rows = np.concatenate(map_blocks(search_block, len(X), self._work_per_row, uses_blas=False))
        # The direct search rounds differently, so it must break its own ties.
        if len(tied_rows) <= _MAX_EXACT_ROWS and not should_search_directly(*self._W.shape):
            _search_exactly(X, tied_rows, self._W, labels)
        elif len(tied_rows):
            labels[tied_rows] = find_nearest(X[tied_rows], self._W, has_missing=False).indices
