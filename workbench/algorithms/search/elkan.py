"""The label search for wide data and prototypes that move little between epochs (Elkan's bounds).

Each sample keeps an upper bound on its distance to its winner, and a lower bound for every prototype. Only
the prototypes whose bounds overlap the winner's are measured, from int16 codes. The sample itself is read
only if those measurements overlap too.

A bound is stored together with its prototype's total drift, so that it needs no update while it holds.
Distances are in the units of quantised points. Samples are measured four at a time, in the order of their
winners, because they then have nearly the same candidates.
"""

import math

import numpy as np

from workbench.algorithms.kernels.distances import Index, compute_dissimilarity
from workbench.algorithms.kernels.parallel import inline_kernel, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.registers import (
    Register,
    count_register_lanes,
    fill_register,
    get_lane_count,
    get_pointer,
    load_register,
    offset_pointer,
    reduce_four_sums,
    store_register,
)
from workbench.algorithms.kernels.simd import (
    add_product,
    allocate_aligned,
    count_trailing_zeros,
    prefetch_row,
    reduce_min,
    round_up,
    select_lanes,
    sqrt_lanes,
    to_bit_mask,
    to_float32,
)
from workbench.algorithms.search.prefilter import (
    MAX_CODE_NORM,
    get_relative_error,
    quantise_point,
    transform_point,
)
from workbench.algorithms.search.yinyang import MAX_SQUARED_NORM, RELATIVE_TOLERANCE, ArrayTuple
from workbench.arrays import Array

_LANES = count_register_lanes(np.float32)
_TILE_SIZE = 4  # samples
_PREFETCH_DISTANCE = 6  # samples
_MASK_BITS = 64
_MIN_ROWS_PER_PROTOTYPE = 400
_LOW, _HIGH = np.float32(1 - 3 * RELATIVE_TOLERANCE), np.float32(1 + 3 * RELATIVE_TOLERANCE)
_MIN_SQUARE = np.float32(1e-30)  # covers underflow in float32
# The columns of a point's record: its squared norm less float32's error, its quantisation step, the most that
# its rounding adds to a product of codes, and its upper bound (a sample) or its total drift (a prototype).
_TERM, _STEP, _ROUNDING, _BOUND = range(4)
# The rows of the table of candidates, after one per sample of a tile and one per column of their records.
_NEW_BOUNDS, _COLUMN_INDICES = _TILE_SIZE + 4, _TILE_SIZE + 5


@noalloc_kernel
def _encode_points(
    X: Array, centre: Array, scale: float, error: float, point: Array, codes: Array, records: Array
) -> bool:
    """Fill the int16 `codes` and the `records` of the rows of X. Return False on overflow."""
    for i in range(len(X)):
        squared_norm, _ = transform_point(X, np.uint64(i), centre, scale, False, point)
        if not squared_norm < MAX_SQUARED_NORM:
            return False
        step = quantise_point(point, squared_norm, codes[i])
        steps, squared_residual = np.float32(1 / step), np.float32(0)
        for f in range(len(point)):
            squared_residual += (point[f] * steps - np.float32(codes[i, f])) ** 2
        records[i, _TERM], records[i, _STEP] = (1 - error) * squared_norm, step
        records[i, _ROUNDING] = 1.02 * (MAX_CODE_NORM + math.sqrt(len(point))) * math.sqrt(squared_residual)
    return True


@noalloc_kernel
def _add_drifts(W: Array, previous: Array, scale: float, drifts: Array) -> None:
    for j in range(len(W)):
        drifts[j] += math.sqrt(compute_dissimilarity(W, np.uint64(j), previous, np.uint64(j), False)) * scale


@inline_kernel
def _mark_candidates(
    lower_bounds: Array, i: Index, winner: int, drifts: Array, limit: float, masks: Array
) -> bool:
    """Set the bits in `masks` of the prototypes that may be within `limit` of sample i, except its `winner`.

    Return whether there are any.
    """
    bounds, offsets, union = get_pointer(lower_bounds), get_pointer(drifts), 0
    for first in range(0, len(drifts), _MASK_BITS):
        bits = 0
        for j in range(first, min(first + _MASK_BITS, len(drifts)), get_lane_count(bounds)):
            is_near = load_register(bounds, i * len(drifts) + j) < load_register(offsets, j) + limit
            bits |= to_bit_mask(is_near) << (j - first)
        bits &= ~(int(winner // _MASK_BITS == first // _MASK_BITS) << (winner % _MASK_BITS))
        masks[np.uint64(first // _MASK_BITS)] |= bits
        union |= bits
    return union != 0


@inline_kernel
def _store_column(table: Array, column: Index, products: tuple[Register, ...], record: Array) -> None:
    a, b, c, d = products
    table[0, column], table[1, column], table[2, column], table[3, column] = reduce_four_sums(
        to_float32(a), to_float32(b), to_float32(c), to_float32(d)
    )
    for field in range(4):
        table[_TILE_SIZE + field, column] = record[field]


@inline_kernel
def _multiply_candidates(
    codes: Array, tile: Array, prototypes: ArrayTuple, masks: Array, candidates: Array, table: Array
) -> int:
    """List the prototypes of `masks` in `candidates`, clear `masks`, and return the count.

    A candidate's column of `table` gets its products with the samples of `tile`, and its record.
    """
    _, prototype_codes, records, _ = prototypes
    count = np.uint64(0)
    for word in range(len(masks)):
        bits, masks[word] = masks[word], 0
        while bits:
            candidates[count] = word * _MASK_BITS + count_trailing_zeros(bits)
            count, bits = count + np.uint64(1), bits & (bits - 1)
    candidates[count] = candidates[0]  # completes the last pair
    samples, weights, width = get_pointer(codes), get_pointer(prototype_codes), codes.shape[1]
    p, q, r, s = tile[0] * width, tile[1] * width, tile[2] * width, tile[3] * width
    for pair in range((np.int64(count) + 1) // 2):
        left, right = np.uint64(2 * pair), np.uint64(2 * pair + 1)
        j, k = candidates[left], candidates[right]
        a = b = c = d = e = f = g = h = fill_register(samples, 0)
        for offset in range(0, width, get_lane_count(samples)):
            v, w = load_register(weights, j * width + offset), load_register(weights, k * width + offset)
            x = load_register(samples, p + offset)
            a, e = add_product(a, x, v), add_product(e, x, w)
            x = load_register(samples, q + offset)
            b, f = add_product(b, x, v), add_product(f, x, w)
            x = load_register(samples, r + offset)
            c, g = add_product(c, x, v), add_product(g, x, w)
            x = load_register(samples, s + offset)
            d, h = add_product(d, x, v), add_product(h, x, w)
        _store_column(table, left, (a, b, c, d), records[j])
        _store_column(table, right, (e, f, g, h), records[k])
    return int(np.int64(count))


@inline_kernel
def _bound_candidates(table: Array, t: int, count: int, record: Array) -> tuple[int, float, float]:
    """Turn the products in table[t] into lower bounds on squared distances, and fill the new bounds' row.

    `record` is the sample's. Return the column of the lowest square, that square and the second lowest.
    """
    values, stride = get_pointer(table), table.shape[1]
    fields = offset_pointer(values, _TILE_SIZE * stride)
    lowest = second = fill_register(values, np.inf)
    lowest_column = columns = load_register(values, _COLUMN_INDICES * stride)
    for c in range(0, count, get_lane_count(values)):
        products = load_register(values, t * stride + c) + record[_ROUNDING]
        products = products + load_register(fields, _ROUNDING * stride + c)
        products = products * load_register(fields, _STEP * stride + c) * (np.float32(-2) * record[_STEP])
        squares = load_register(fields, _TERM * stride + c) + (record[_TERM] - _MIN_SQUARE) + products
        squares = select_lanes(count - 1 < columns, np.inf, squares)
        store_register(values, t * stride + c, squares)
        distances = sqrt_lanes(select_lanes(squares < 0, 0, squares))
        drifts = load_register(fields, _BOUND * stride + c)
        store_register(values, _NEW_BOUNDS * stride + c, (distances + drifts) * _LOW)
        larger = select_lanes(squares < lowest, lowest, squares)
        second = select_lanes(larger < second, larger, second)
        lowest_column, lowest = (
            select_lanes(squares < lowest, columns, lowest_column),
            select_lanes(squares < lowest, squares, lowest),
        )
        columns = columns + get_lane_count(values)
    minimum = reduce_min(lowest)
    column = reduce_min(select_lanes(minimum < lowest, np.inf, lowest_column))
    return int(column), minimum, reduce_min(select_lanes(lowest_column == column, second, lowest))


@inline_kernel
def _get_interval_width(first: Array, second: Array, error: float) -> float:
    """Return how far the squared distance between two records' points may exceed its lower bound."""
    rounding = np.float64(first[_STEP]) * second[_STEP] * (first[_ROUNDING] + second[_ROUNDING])
    return 4.01 * rounding + 2.1 * error / (1 - error) * (first[_TERM] + second[_TERM]) + 3 * _MIN_SQUARE


@noalloc_kernel
def _search_samples(
    X: Array,
    order: Array,
    previous: Array,
    samples: ArrayTuple,
    prototypes: ArrayTuple,
    scale: float,
    error: float,
    scratch: ArrayTuple,
) -> None:
    """Update the winners and the bounds of the rows in `order`, whose winners so far are `previous`."""
    codes, records, lower_bounds, winners = samples
    W, _, prototype_records, drifts = prototypes
    tile, masks, candidates, table = scratch
    position = 0
    while position < len(order):
        row_count = 0
        while row_count < _TILE_SIZE and position < len(order):
            ahead = order[min(position + _PREFETCH_DISTANCE, len(order) - 1)]
            prefetch_row(records, ahead)
            prefetch_row(lower_bounds, ahead)
            i, winner, position = np.uint32(order[position]), previous[position], position + 1
            limit = records[i, _BOUND] + drifts[winner] * _HIGH
            if _mark_candidates(lower_bounds, i, winner, drifts, limit, masks):
                prefetch_row(codes, ahead)
                masks[winner // _MASK_BITS] |= 1 << (winner % _MASK_BITS)
                for t in range(row_count, _TILE_SIZE):
                    tile[t] = i
                row_count += 1
        count = _multiply_candidates(codes, tile, prototypes, masks, candidates, table)
        for t in range(row_count):
            i = tile[t]
            column, lowest, second = _bound_candidates(table, t, count, records[i])
            for c in range(count):
                lower_bounds[i, candidates[c]] = table[_NEW_BOUNDS, c]
            nearest = candidates[column]
            square = lowest + _get_interval_width(records[i], prototype_records[nearest], error)
            if not second > square:
                best = np.inf
                for c in range(count):
                    if not table[t, c] > square:
                        j = candidates[c]
                        dissimilarity = compute_dissimilarity(X, i, W, j, False)
                        distance = math.sqrt(max(float(dissimilarity * scale * scale - _MIN_SQUARE), 0.0))
                        lower_bounds[i, j] = (distance + drifts[j]) * _LOW
                        if dissimilarity < best:
                            nearest, best = j, dissimilarity
                square = float(best * scale * scale + _MIN_SQUARE)
            winners[i], records[i, _BOUND] = nearest, math.sqrt(square) * _HIGH - drifts[nearest]


class ElkanSearch:
    """Returns the indices of `find_nearest`, for Euclidean distance without missing values."""

    def __init__(self, X: Array, W: Array, centre: Array, scale: float) -> None:
        """Points are quantised from (x − `centre`) · `scale`."""
        (prototype_count, feature_count), columns = W.shape, round_up(len(W), _LANES)
        self._X, self._W, self._centre, self._scale = X, W, centre, scale
        self._error = get_relative_error(feature_count, is_quantised=False)
        self._work_per_row = prototype_count * (feature_count + 64) / 64 + feature_count + 100
        self._drifts = np.zeros(prototype_count)
        self._padded_drifts = np.full(columns, np.nan, np.float32)  # the padding is never a candidate
        self._prototype_codes = self._allocate_codes(prototype_count)
        codes, records = self._allocate_codes(len(X))
        records[:, _BOUND] = np.inf
        lower_bounds = allocate_aligned((len(X), columns), np.float32)
        self._samples = codes, records, lower_bounds, np.zeros(len(X), np.uint16)

        def encode_samples(rows: slice) -> bool:
            return self._encode_rows(X[rows], codes[rows], records[rows])

        self._is_usable = all(map_blocks(encode_samples, len(X), 4 * feature_count, uses_blas=False))

    def _allocate_codes(self, row_count: int) -> tuple[Array, Array]:
        width = round_up((self._X.shape[1] + 1) // 2, _LANES)
        return allocate_aligned((row_count, width), np.int32), allocate_aligned((row_count, 4), np.float32)

    def _encode_rows(self, points: Array, codes: Array, records: Array) -> bool:
        point = np.empty(points.shape[1], np.float32)
        return _encode_points(
            points, self._centre, self._scale, self._error, point, codes.view(np.int16), records
        )

    def update_prototypes(self, W: Array) -> bool:
        """Replace the prototypes with W. Return False if the bounds cannot be used for W."""
        if not (self._is_usable and self._encode_rows(W, *self._prototype_codes)):
            return False
        _add_drifts(W, self._W, self._scale, self._drifts)
        self._W = W
        self._padded_drifts[: len(W)] = self._prototype_codes[1][:, _BOUND] = self._drifts
        return True

    def search_rows(self, rows: slice, labels: Array) -> None:
        """Store the winner of each row of X[rows] in `labels`."""
        X, samples = self._X[rows], tuple(array[rows] for array in self._samples)
        prototypes = self._W, *self._prototype_codes, self._padded_drifts
        winners, columns = samples[-1], len(self._padded_drifts)
        # A block is sorted on its own thread if it has enough samples per winner to fill the tiles.
        sorts_blocks = len(X) >= _MIN_ROWS_PER_PROTOTYPE * len(self._W)
        shared_order = None if sorts_blocks else np.argsort(winners, kind="stable")

        def search_block(block: slice) -> None:
            if shared_order is None:
                order = np.argsort(winners[block], kind="stable") + block.start
            else:
                order = shared_order[block]
            table = allocate_aligned((_COLUMN_INDICES + 1, columns), np.float32)
            table[_COLUMN_INDICES] = np.arange(columns)
            masks = np.zeros(-(-columns // _MASK_BITS), np.int64)
            scratch = np.zeros(_TILE_SIZE, np.uint32), masks, np.zeros(columns + 1, np.uint32), table
            _search_samples(
                X, order, winners.take(order), samples, prototypes, self._scale, self._error, scratch
            )

        map_blocks(search_block, len(X), self._work_per_row, uses_blas=False)
        labels[:] = winners
