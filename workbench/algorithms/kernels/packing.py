"""Packs rows into tiles, in which one SIMD vector holds the same feature of several rows."""

import numpy as np
from numpy.typing import DTypeLike

from workbench.algorithms.kernels.parallel import noalloc_kernel
from workbench.algorithms.kernels.simd import allocate_aligned, count_dtype_lanes, count_lanes, round_up
from workbench.arrays import Array, as_readonly


@noalloc_kernel
def fill_tiles(table: Array, rows: Array, padding: float, packed: Array) -> None:
    """Fill `packed` as `pack_rows` does."""
    for tile in range(len(packed)):
        for lane in range(count_lanes(packed)):
            index = tile * count_lanes(packed) + lane
            for f in range(table.shape[1]):
                packed[tile, f, lane] = table[np.uint64(rows[index]), f] if index < len(rows) else padding


def pack_rows(table: Array, rows: Array, dtype: DTypeLike = np.float64, padding: float = 0.0) -> Array:
    """Pack `table[rows]` into shape (n_tiles, n_features, n_lanes). `padding` fills the last tile."""
    lanes = count_dtype_lanes(dtype)
    packed = allocate_aligned((round_up(len(rows), lanes) // lanes, table.shape[1], lanes), dtype)
    fill_tiles(as_readonly(table), rows, padding, packed)
    return packed
