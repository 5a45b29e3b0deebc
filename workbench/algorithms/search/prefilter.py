"""The winner search for many prototypes or features.

A low-precision matrix product gives a lower bound on every squared distance from a tile of samples. The
prototype with the lowest bound is measured in float64, and so is any other that its bound does not exclude.

Points are first centred and scaled by the prototypes, at unit norm for cosine distance. They are then stored
in float32 or, with many features, quantised to int16 with a step per point, which doubles the product's
speed.
"""

import math

import numpy as np

from workbench.algorithms.kernels.distances import Index, compute_dissimilarity, normalise_rows, to_distance
from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_packed
from workbench.algorithms.kernels.parallel import inline_kernel, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    HAS_PAIRED_PRODUCTS,
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    get_lane_indices,
    load_vector,
    prefetch_row,
    reduce_min,
    round_up,
    select_lanes,
)
from workbench.arrays import Array, as_readonly

NO_EXCLUSIONS = as_readonly(np.empty(0, np.int32))
_LANES = count_dtype_lanes(np.float32)
_FLOAT32_EPSILON = 2.0**-23
MAX_CODE_NORM = 32_000  # a point's norm in quantisation steps: a dot product then fits an int32
MIN_WIDE_FEATURES = 24
_MIN_QUANTISED_WEIGHTS = 6000  # fewer weights do not repay the quantisation
_MAX_SQUARED_NORM = 1e30  # for a squared length in float32

PackedPrototypes = tuple[Array, Array, float, float, bool, Array, Array, Array, Array, Array, Array]
ScratchBuffers = tuple[Array, Array, Array, Array, Array, Array]


def get_relative_error(feature_count: int, is_quantised: bool) -> float:
    """Return the error limit of a bound, as a fraction of the sum of the two points' squared norms."""
    return _FLOAT32_EPSILON * (feature_count + 8) + (
        1.01 * math.sqrt(feature_count) / MAX_CODE_NORM if is_quantised else 0.0
    )


@inline_kernel
def transform_point(
    X: Array, i: Index, centre: Array, scale: float, is_cosine: bool, point: Array
) -> tuple[float, int]:
    """Centre and scale X[i] into `point`, with 0 for NaN. Return its squared norm and value count."""
    inverse_norm = 1.0
    if is_cosine:
        squared_norm = 0.0
        for f in range(len(centre)):
            squared_norm += X[i, f] * X[i, f] if X[i, f] == X[i, f] else 0.0
        inverse_norm = 1 / math.sqrt(squared_norm) if squared_norm > 0 else 0.0
    squared_norm, observed_count = 0.0, 0
    for f in range(len(centre)):
        x = (X[i, f] * inverse_norm - centre[f]) * scale
        observed_count += X[i, f] == X[i, f]
        x = x if X[i, f] == X[i, f] else 0.0
        point[f] = x
        squared_norm += x * x
    return squared_norm, observed_count


@inline_kernel
def quantise_point(point: Array, squared_norm: float, codes: Array) -> float:
    """Quantise `point` into the integer `codes`, and return the step size."""
    step = math.sqrt(squared_norm + 1 / _MAX_SQUARED_NORM) / MAX_CODE_NORM
    steps = np.float32(1 / step)
    for f in range(len(point)):
        codes[f] = np.int32(np.rint(point[f] * steps))
    return step


@noalloc_kernel
def _pack_prototypes(
    W: Array, prototypes: PackedPrototypes, point: Array, codes: Array, pairs: Array
) -> float:
    """Fill the arrays of `prototypes` from W, already normalised for cosine distance. Return the scale."""
    _, centre, _, error, _, offsets, packed, packed_codes, _, steps, squares = prototypes
    prototype_count, feature_count = W.shape
    for j in range(prototype_count):
        for f in range(feature_count):
            centre[f] += W[j, f] * (1 / prototype_count)
    max_deviation = 1e-100
    for j in range(prototype_count):
        total = 0.0
        for f in range(feature_count):
            total += abs(W[j, f] - centre[f])
        max_deviation = total / feature_count if total / feature_count > max_deviation else max_deviation
    for j in range(prototype_count, len(offsets)):
        offsets[j] = np.inf
    for j in range(prototype_count):
        squared_norm, _ = transform_point(W, j, centre, 1 / max_deviation, False, point)
        offsets[j] = (1 - error) * squared_norm
        for f in range(len(squares)):
            squares[f, j] = point[f] * point[f]
        if len(steps):
            steps[j] = -2 * quantise_point(point, squared_norm, codes)
            for f in range(len(pairs)):
                packed_codes[j // _LANES, f, j % _LANES] = pairs[f]
        else:
            for f in range(feature_count):
                packed[j // _LANES, f, j % _LANES] = -2 * point[f]
    return 1 / max_deviation


@inline_kernel
def _omit_missing_features(
    x: Array, prototypes: PackedPrototypes, sample_term: float, scores: Array, squared_norms: Array
) -> None:
    """Restrict the `scores` of sample x to its observed features. `sample_term` is its part of a bound."""
    W, _, scale, _, is_cosine, _, _, _, _, _, squares = prototypes
    for j in range(len(squared_norms) if is_cosine else 0):
        squared_norms[j] = 0.0
    for f in range(len(x)):
        if x[f] != x[f]:
            for j in range(len(scores)):
                scores[j] -= squares[f, j]
        elif is_cosine:
            for j in range(len(squared_norms)):
                squared_norms[j] += squares[len(x) + f, j]
    for j in range(len(W) if is_cosine else 0):
        # A unit prototype's observed part has norm r, and 2(1 − cos) = (‖x − w‖² − (1 − r)²) / r.
        r, tolerance = math.sqrt(squared_norms[j]), _FLOAT32_EPSILON * (len(x) + 8)
        bound = ((scores[j] + sample_term) / (scale * scale) - (1 - r) ** 2 - 2 * tolerance) / (
            r * (1 + tolerance)
        )
        scores[j] = (bound * scale * scale if r > 1e-3 and bound > 0 else 0.0) - sample_term


@inline_kernel
def find_two_smallest(scores: Array, t: int) -> tuple[int, float]:
    """Return the index of the minimum of scores[t], and its second smallest value."""
    best = second = broadcast_scalar(scores, np.inf)
    best_index = indices = get_lane_indices(scores)
    for j in range(0, scores.shape[1], count_lanes(scores)):
        score = load_vector(scores, t * scores.shape[1] + j)
        larger = select_lanes(best < score, score, best)
        second = select_lanes(larger < second, larger, second)
        best_index, best = (
            select_lanes(score < best, indices, best_index),
            select_lanes(score < best, score, best),
        )
        indices = indices + count_lanes(scores)
    winner = reduce_min(select_lanes(reduce_min(best) < best, np.inf, best_index))
    return int(winner), reduce_min(select_lanes(best_index == winner, second, best))


@noalloc_kernel
def _search_tiles(
    X: Array,
    prototypes: PackedPrototypes,
    scratch: ScratchBuffers,
    excluded: Array,
    winners: Array,
    distances: Array,
) -> None:
    W, centre, scale, error, is_cosine, offsets, packed, packed_codes, zeros, steps, _ = prototypes
    points, codes, pairs, products, scores, row_statistics = scratch
    prototype_count, feature_count = W.shape
    tile_size = len(points)
    squared_norms, observed_counts, sample_steps, best_indices, second_scores = (
        row_statistics[0],
        row_statistics[1],
        row_statistics[2],
        row_statistics[3],
        row_statistics[4],
    )
    for first in range(0, len(X), tile_size):
        row_count = min(tile_size, len(X) - first)
        for t in range(row_count):
            if feature_count >= MIN_WIDE_FEATURES and first + t + 2 < len(X):
                prefetch_row(X, first + t + 2)
            point = points[0 if len(steps) else t]
            squared_norms[t], observed_counts[t] = transform_point(
                X, np.uint64(first + t), centre, scale, is_cosine, point
            )
            if len(steps):
                sample_steps[t] = quantise_point(point, squared_norms[t], codes[t])
        if len(steps):
            multiply_packed(pairs, row_count, packed_codes, zeros, products)
        else:
            multiply_packed(points, row_count, packed, offsets, scores)
        for t in range(row_count):
            i, step = np.uint64(first + t), np.float32(sample_steps[t])
            for j in range(len(steps)):
                scores[t, j] = offsets[j] + np.float32(products[t, j]) * steps[j] * step
            if observed_counts[t] < feature_count:
                _omit_missing_features(
                    X[i], prototypes, (1 - error) * squared_norms[t], scores[t], scores[tile_size]
                )
            if len(excluded) and excluded[i] >= 0:
                scores[t, excluded[i]] = np.inf
            best_indices[t], second_scores[t] = find_two_smallest(scores, t)
        for t in range(row_count):
            i, winner, sample_term = (
                np.uint64(first + t),
                np.uint64(best_indices[t]),
                (1 - error) * squared_norms[t],
            )
            dissimilarity = compute_dissimilarity(X, i, W, winner, is_cosine)
            # For unit vectors ‖x − w‖² is 2(1 − cos), up to the rounding of their norms.
            limit = (
                (2 * dissimilarity + 1e-15 * feature_count if is_cosine else dissimilarity) * scale * scale
                - sample_term
                + 1 / _MAX_SQUARED_NORM
            )
            limit = limit if squared_norms[t] < _MAX_SQUARED_NORM else np.inf
            if not second_scores[t] > limit:
                dissimilarity = np.inf
                for j in range(prototype_count):
                    if not scores[t, j] > limit and not (len(excluded) and excluded[i] == j):
                        candidate_distance = compute_dissimilarity(X, i, W, np.uint64(j), is_cosine)
                        if candidate_distance < dissimilarity:
                            winner, dissimilarity = np.uint64(j), candidate_distance
            winners[i] = np.int32(winner) if observed_counts[t] else -1
            distances[i] = (
                to_distance(dissimilarity, int(observed_counts[t]), feature_count, is_cosine)
                if observed_counts[t]
                else np.nan
            )


class PrefilteredSearch:
    """Prototypes packed for repeated searches on the calling thread."""

    def __init__(self, W: Array, is_cosine: bool, has_missing: bool) -> None:
        prototype_count, feature_count = W.shape
        columns, half = round_up(prototype_count, _LANES), (feature_count + 1) // 2
        is_quantised = (
            HAS_PAIRED_PRODUCTS and feature_count >= MIN_WIDE_FEATURES and W.size >= _MIN_QUANTISED_WEIGHTS
        )
        error = get_relative_error(feature_count, is_quantised)
        points = as_readonly(normalise_rows(W)) if is_cosine else W
        squares = np.zeros((feature_count * (1 + is_cosine) * has_missing, columns), np.float32)
        packed = allocate_aligned(
            (columns // _LANES, half if is_quantised else feature_count, _LANES), np.float32
        )
        offsets, zeros, steps = allocate_aligned((3, columns), np.float32)
        arrays = offsets, packed, packed.view(np.int32), zeros.view(np.int32), steps[: columns * is_quantised]
        centre, pairs = np.zeros(feature_count), np.zeros(half, np.int32)
        unscaled = W, centre, 1.0, error, is_cosine, *arrays, squares[:feature_count]
        scale = _pack_prototypes(
            points, unscaled, np.empty(feature_count, np.float32), pairs.view(np.int16), pairs
        )
        if is_cosine and has_missing:
            squares[feature_count:, :prototype_count] = points.T**2
        self._prototypes: PackedPrototypes = (W, centre, scale, error, is_cosine, *arrays, squares)
        self.work_per_row = columns * (packed.shape[1] + 6) / 20 + 4 * feature_count + 100
        # Enough rows to amortise a pass over the prototypes, and few enough that their scores stay in the
        # cache.
        self._tile_dimensions = (
            ROWS_PER_TILE * min(max(feature_count // 8, 600 // columns, 1), 8),
            feature_count,
            half * is_quantised,
            columns,
        )

    def _allocate_scratch(self) -> ScratchBuffers:
        size, feature_count, half, columns = self._tile_dimensions
        pairs, scores = np.zeros((size, half), np.int32), allocate_aligned((size + 1, columns), np.float32)
        products = allocate_aligned((size if half else 0, columns), np.int32)
        points, row_statistics = np.zeros((size, feature_count), np.float32), np.zeros((5, size))
        return points, pairs.view(np.int16), pairs, products, scores, row_statistics

    def search_rows(self, X: Array, excluded: Array, winners: Array, distances: Array) -> None:
        """Fill `winners` and `distances` for the rows of X, skipping their `excluded` prototypes."""
        _search_tiles(X, self._prototypes, self._allocate_scratch(), excluded, winners, distances)
