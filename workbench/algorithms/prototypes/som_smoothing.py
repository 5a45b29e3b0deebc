"""Smooths totals per winner over a map: Σ h·totals for each neuron, without a neuron × neuron matrix."""

from functools import lru_cache

import numpy as np

from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_packed
from workbench.algorithms.kernels.parallel import map_blocks, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    round_up,
    store_vector,
)
from workbench.algorithms.prototypes.lattice import Lattice
from workbench.algorithms.prototypes.neighbourhood import (
    compute_neighbourhood,
    fill_neighbourhood,
    pad_neighbourhood_table,
)
from workbench.arrays import Array

_LANES = count_dtype_lanes(np.float64)
_MIN_SEPARABLE_GAIN = 3  # the dense product does about this many times more operations per second


@noalloc_kernel
def _smooth_neurons(
    first: int, table: Array, packed: Array, H: Array, products: Array, smoothed: Array
) -> None:
    """Fill `smoothed`, whose neurons start at index `first`. The last row of `products` stays zero."""
    for start in range(0, len(smoothed), len(H)):
        rows = smoothed[start : start + len(H)]
        for r in range(len(rows)):
            fill_neighbourhood(first + start + r, table, H, r * H.shape[1])
        multiply_packed(H, len(rows), packed, products[len(H)], products)
        for r in range(len(rows)):
            for f in range(rows.shape[1]):
                rows[r, f] = products[r, f]


def _smooth_with_table(totals: Array, table: Array) -> Array:
    """`table` has h for each of the lattice's `offset_distances`."""
    (neuron_count, used_columns), smoothed = totals.shape, np.empty(totals.shape)
    columns, padded_table = round_up(used_columns, _LANES), pad_neighbourhood_table(table, np.float64)
    packed = allocate_aligned((columns // _LANES, neuron_count, _LANES), np.float64)
    full_tiles = used_columns // _LANES
    packed[:full_tiles] = (
        totals[:, : full_tiles * _LANES].reshape(neuron_count, full_tiles, _LANES).transpose(1, 0, 2)
    )
    packed[full_tiles:, :, : used_columns % _LANES] = totals[:, full_tiles * _LANES :]
    batch_size = ROWS_PER_TILE * min(len(packed), 8)

    def smooth_block(rows: slice) -> None:
        scratch = np.zeros((batch_size, neuron_count + _LANES)), np.zeros((batch_size + 1, columns))
        _smooth_neurons(rows.start, padded_table, packed, *scratch, smoothed[rows])

    map_blocks(smooth_block, neuron_count, neuron_count * (columns + 4) / 8, uses_blas=False)
    return smoothed


@noalloc_kernel
def _smooth_tiles(
    totals: Array, start: int, stop: int, factors: Array, period: int, buffers: Array, smoothed: Array
) -> None:
    """Smooth the columns of tiles `start` to `stop`: along the map's rows, then across them.

    `factors` is h for `_compute_axis_offsets`. Rows that are a multiple of `period` apart have equal indents.
    """
    _, rows, cols, _ = buffers.shape
    lanes, middle, plane = count_lanes(buffers), factors.shape[1] // 2, buffers[0].size
    for first in range(start * lanes, stop * lanes, lanes):
        width = min(lanes, totals.shape[1] - first)
        for row in range(rows):
            for col in range(cols):
                source = totals[row * cols + col, first:]
                for f in range(width):
                    buffers[0, row, col, f] = source[f]
        for parity in range(period):  # of the rows that will read the result
            for row in range(rows):
                for col in range(cols):
                    weights, total = (
                        factors[1 + row % period - parity, middle - col :],
                        broadcast_scalar(buffers, 0),
                    )
                    for c in range(cols):
                        total = total + load_vector(buffers, (row * cols + c) * lanes) * weights[c]
                    store_vector(buffers, (1 + parity) * plane + (row * cols + col) * lanes, total)
        for col in range(cols):
            for row in range(rows):
                weights, total = factors[3, middle - row :], broadcast_scalar(buffers, 0)
                offset = (1 + row % period) * plane + col * lanes
                for r in range(rows):
                    total = total + load_vector(buffers, offset + r * cols * lanes) * weights[r]
                store_vector(buffers, 0, total)
                destination = smoothed[row * cols + col, first:]
                for f in range(width):
                    destination[f] = buffers[0, 0, 0, f]


@lru_cache(32)
def _compute_axis_offsets(lattice: Lattice) -> Array:
    """Return distances for the offsets from −n to n: of columns, indented by −½, 0 and ½; and of rows."""
    steps = np.arange(1 - (side := max(lattice.rows, lattice.cols)), side)
    dx = lattice.compute_offset_length(steps + np.array([[-0.5], [0.0], [0.5]]), np.zeros(1))
    return np.vstack([dx, lattice.compute_offset_length(np.zeros(1), steps * lattice.row_height)])


def smooth_totals(totals: Array, lattice: Lattice, shape: str, radius: float) -> Array:
    """Return Σ h·`totals` for each neuron, with h as in `compute_neighbourhood`.

    A Gaussian is the product of one factor per axis, so on a large map each axis is smoothed in turn.
    """
    period = 2 if lattice.is_hexagonal else 1
    term_count = period * lattice.cols + lattice.rows
    if shape != "gaussian" or _MIN_SEPARABLE_GAIN * term_count > len(lattice):
        return _smooth_with_table(totals, compute_neighbourhood(lattice.offset_distances, shape, radius))
    factors = compute_neighbourhood(_compute_axis_offsets(lattice), shape, radius)
    smoothed = np.empty(totals.shape)

    def smooth_block(tiles: slice) -> None:
        buffers = allocate_aligned((1 + period, lattice.rows, lattice.cols, _LANES), np.float64)
        _smooth_tiles(totals, tiles.start, tiles.stop, factors, period, buffers, smoothed)

    tile_count = round_up(totals.shape[1], _LANES) // _LANES
    map_blocks(smooth_block, tile_count, len(lattice) * (term_count + 16) * _LANES / 2, uses_blas=False)
    return smoothed
