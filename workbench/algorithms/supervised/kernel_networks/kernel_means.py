"""Kernel-weighted means Σ aᵢvᵢ / Σ aᵢ, with aᵢ = 2^(−(‖x − cᵢ‖ / spreadᵢ)²), in linear memory.

Each sample's activations are divided by its largest one, so the denominator is at least 1 and a sample far
from every centre takes the value of the nearest. The kernels hold one sample in each lane of a vector.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_packed
from workbench.algorithms.kernels.parallel import inline_kernel, iter_chunks, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.registers import Register, split_exponential
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    round_up,
    select_lanes,
    store_vector,
    to_bit_mask,
)
from workbench.arrays import Array
from workbench.progress import raise_if_cancelled

_TILE_ROWS = 32
_BLOCK_CENTRES = 16 * ROWS_PER_TILE  # a block's scores and activations stay in the first-level cache
_MIN_EXPONENT = -64 * math.log(2)  # a smaller activation is below the rounding error of the largest
_MAX_SHARPNESS = 1e300
# A job with fewer samples, or fewer samples × centres, does not repay the spatial sort.
_MIN_SORTED_ROWS, _MIN_SORTED_PAIRS = 256, 1e7


class _CentreBlocks(NamedTuple):
    """Consecutive blocks of centres, each with its bounding box, so that distant ones can be skipped."""

    coefficients: Array  # (n_blocks, block size, n_features + 2); a padding centre has the score −∞
    # A block has only the columns of values in which it has a nonzero, which are few among many classes.
    values: Array  # (n_blocks, n_columns padded to `ROWS_PER_TILE`, block size)
    columns: Array  # (n_blocks, n_columns): their indices
    column_counts: Array  # (n_blocks,)
    value_count: int
    lows: Array
    highs: Array


class _Tile(NamedTuple):
    """Samples in groups of one vector. The last axis of each array is the lanes."""

    inputs: Array  # (n_groups, n_features + 2, n_lanes): x, 1 and ‖x‖²
    excluded: Array  # (n_groups, n_lanes): the index of a centre to leave out, or −1
    maxima: Array  # (n_groups, n_lanes): the highest score so far
    totals: Array  # (n_groups, n_sharpnesses, n_values, n_lanes): Σ aᵢvᵢ / max aᵢ


class _Buffers(NamedTuple):
    zeros: Array  # (n_lanes,)
    scores: Array  # (block size, n_lanes)
    activations: Array  # (1, block size, n_lanes)
    sums: Array  # (n_columns padded, n_lanes)


@inline_kernel
def _compute_activations(exponents: Register) -> Register:
    scale, fraction = split_exponential(exponents)
    return select_lanes(exponents < _MIN_EXPONENT, 0.0, scale * fraction + scale)


@inline_kernel
def _add_block(
    blocks: _CentreBlocks, block: int, tile: _Tile, group: int, sharpnesses: Array, buffers: _Buffers
) -> None:
    """Add one block's terms to one group's totals, which are rescaled when a maximum score rises."""
    zeros, scores, activations, sums = buffers
    lanes, size = count_lanes(scores), len(scores)
    multiply_packed(blocks.coefficients[block], size, tile.inputs[group : group + 1], zeros, scores)
    for lane in range(lanes):
        excluded = tile.excluded[group, lane] - block * size
        if 0 <= excluded < size:
            scores[excluded, lane] = -np.inf
    highest = broadcast_scalar(scores, -np.inf)
    for index in range(size):
        candidates = load_vector(scores, index * lanes)
        highest = select_lanes(highest < candidates, candidates, highest)
    previous = load_vector(tile.maxima, group * lanes)
    maxima = select_lanes(previous < highest, highest, previous)
    store_vector(tile.maxima, group * lanes, maxima)
    for number, sharpness in enumerate(sharpnesses):
        if to_bit_mask((highest - maxima) * sharpness < _MIN_EXPONENT) == (1 << lanes) - 1:
            continue
        for index in range(0, size * lanes, lanes):
            store_vector(
                activations, index, _compute_activations((load_vector(scores, index) - maxima) * sharpness)
            )
        multiply_packed(blocks.values[block], blocks.column_counts[block], activations, zeros, sums)
        totals = tile.totals[group, number]
        if to_bit_mask(previous < maxima):
            factors = _compute_activations((previous - maxima) * sharpness)
            for index in range(0, totals.size, lanes):
                store_vector(totals, index, load_vector(totals, index) * factors)
        for index in range(blocks.column_counts[block]):
            start = blocks.columns[block, index] * lanes
            store_vector(totals, start, load_vector(totals, start) + load_vector(sums, index * lanes))


@noalloc_kernel
def _add_near_blocks(
    blocks: _CentreBlocks,
    order: Array,
    squared_gaps: Array,
    tile: _Tile,
    sharpnesses: Array,
    buffers: _Buffers,
) -> None:
    """Add the blocks in `order`, until one's distance from the tile makes all its activations 0."""
    reach = -_MIN_EXPONENT / min(sharpnesses)
    for block in order:
        nearest = -np.inf  # the largest squared distance from a sample to its nearest centre so far
        for group in range(len(tile.inputs)):
            for lane in range(tile.inputs.shape[2]):
                # The margin of 1e-9 covers the rounding error of the scores.
                nearest = max(nearest, tile.inputs[group, -1, lane] * (1 + 1e-9) - tile.maxima[group, lane])
        if squared_gaps[block] > nearest + reach:
            return
        for group in range(len(tile.inputs)):
            _add_block(blocks, block, tile, group, sharpnesses, buffers)


class KernelSmoother:
    """`centres` (n_centres, n_features), with `spreads` (n_centres,) and `values` (n_centres, n_outputs).

    With `counts`, each centre stands for that many samples, and its row of `values` is their sum.
    """

    def __init__(self, centres: Array, spreads: Array, values: Array, counts: Array | None = None) -> None:
        self._origin = centres.mean(axis=0)  # centring avoids cancellation when inputs have a large offset
        self._centres, self._values, self._max_spread = centres, values, float(spreads.max())
        self._precisions = 1 / np.maximum(np.square(spreads / self._max_spread), 1e-100)
        self._counts = np.ones(len(centres)) if counts is None else counts

    def compute_means(self, X: Array) -> Array:
        """Return the weighted mean of `values` at each row of X, of shape (n_samples, n_outputs)."""
        return self.compute_scaled_means(X, np.ones(1))[0]

    def compute_scaled_means(self, X: Array, factors: Array, excluded: Array | None = None) -> Array:
        """Return means of shape (n_factors, n_samples, n_outputs), with the spreads times each of `factors`.

        `excluded`, of shape (n_samples,), is the index of a centre that each sample leaves out.
        """
        with np.errstate(over="ignore", divide="ignore"):
            sharpnesses = np.clip(
                math.log(2) * np.square(1 / (factors * self._max_spread)), 1e-300, _MAX_SHARPNESS
            )
        X, centre_count, output_count = X - self._origin, *self._values.shape
        if excluded is None and len(X) >= _MIN_SORTED_ROWS and len(X) * centre_count > _MIN_SORTED_PAIRS:
            row_order, blocks = _sort_spatially(X), self._create_blocks(_sort_spatially(self._centres))
        else:
            row_order, blocks = np.arange(len(X)), self._create_blocks(slice(None))
        means = np.empty((len(factors), len(X), output_count))
        tiles = [row_order[rows] for rows in iter_chunks(len(X), 1, _TILE_ROWS)]

        def process_tiles(tile_range: slice) -> None:
            for indices in tiles[tile_range]:
                raise_if_cancelled()
                totals = _sum_values(
                    blocks, X[indices], sharpnesses, -1 if excluded is None else excluded[indices]
                )
                means[:, indices] = totals[:, :, :-1] / totals[:, :, -1:]

        row_work = centre_count * (X.shape[1] + len(factors) * (blocks.values.shape[1] + 30)) / 8
        map_blocks(process_tiles, len(tiles), _TILE_ROWS * row_work, uses_blas=False)
        return means

    def _create_blocks(self, order: Array | slice) -> _CentreBlocks:
        (centre_count, feature_count), value_count = self._centres.shape, self._values.shape[1] + 1
        padded_count, precisions = round_up(centre_count, _BLOCK_CENTRES), self._precisions[order]
        coefficients = np.zeros((padded_count, feature_count + 2))
        centres = np.subtract(self._centres[order], self._origin, out=coefficients[:centre_count, :-2])
        starts = np.arange(0, centre_count, _BLOCK_CENTRES)
        bounds = np.minimum.reduceat(centres, starts), np.maximum.reduceat(centres, starts)
        # [x, 1, ‖x‖²] times a row is the score ‖x‖² − precision · ‖x − c‖². ‖x‖² cancels in the mean.
        coefficients[:centre_count, -2] = -precisions * np.einsum("ij,ij->i", centres, centres)
        coefficients[centre_count:, -2] = -np.inf
        coefficients[:centre_count, -1] = 1 - precisions
        centres *= 2 * precisions[:, None]
        values = np.zeros((len(starts), _BLOCK_CENTRES, value_count))
        rows = values.reshape(padded_count, value_count)[:centre_count]
        rows[:, :-1], rows[:, -1] = self._values[order], self._counts[order]
        is_used = values.any(axis=1)
        column_counts = is_used.sum(axis=1)
        columns = np.ascontiguousarray(np.argsort(~is_used, axis=1, kind="stable")[:, : column_counts.max()])
        used_values = np.zeros((len(starts), round_up(columns.shape[1], ROWS_PER_TILE), _BLOCK_CENTRES))
        used_values[:, : columns.shape[1]] = values[np.arange(len(starts))[:, None], :, columns]
        coefficients = coefficients.reshape(len(starts), _BLOCK_CENTRES, -1)
        return _CentreBlocks(coefficients, used_values, columns, column_counts, value_count, *bounds)


def _sum_values(blocks: _CentreBlocks, X: Array, sharpnesses: Array, excluded: Array | int) -> Array:
    """Return Σ aᵢvᵢ / max aᵢ, of shape (n_sharpnesses, n_samples, n_values)."""
    lanes, value_count = count_dtype_lanes(np.float64), blocks.value_count
    shape = -(-len(X) // lanes), lanes
    rows = np.column_stack([X, np.ones(len(X)), np.einsum("ij,ij->i", X, X)])
    inputs = allocate_aligned((shape[0], rows.shape[1], lanes), np.float64)
    inputs[:] = np.resize(rows, (*shape, rows.shape[1])).swapaxes(1, 2)  # spare lanes repeat the first rows
    tile = _Tile(
        inputs,
        np.resize(excluded, shape).astype(np.int64),
        np.full(shape, np.finfo(np.float64).min),
        np.zeros((shape[0], len(sharpnesses), value_count, lanes)),
    )
    shapes = (lanes,), (_BLOCK_CENTRES, lanes), (1, _BLOCK_CENTRES, lanes), (blocks.values.shape[1], lanes)
    buffers = _Buffers(*(allocate_aligned(each, np.float64) for each in shapes))
    gaps = np.maximum(np.maximum(blocks.lows - X.max(axis=0), X.min(axis=0) - blocks.highs), 0)
    squared_gaps = np.einsum("ij,ij->i", gaps, gaps)
    _add_near_blocks(blocks, squared_gaps.argsort(kind="stable"), squared_gaps, tile, sharpnesses, buffers)
    return tile.totals.transpose(1, 0, 3, 2).reshape(len(sharpnesses), -1, value_count)[:, : len(X)]


def _sort_spatially(points: Array) -> Array:
    """Return an order of `points` in which consecutive ones are close: that of the leaves of a k-d tree."""
    return np.asarray(KDTree(points, _TILE_ROWS, compact_nodes=False, balanced_tree=False).indices)
