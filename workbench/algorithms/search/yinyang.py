"""The Yinyang kernel of `BoundedSearch`.

It subtracts each group's drift from a sample's lower bound, then searches only the groups whose bound is
below the sample's upper bound: the distance to its nearest prototype so far. Prototypes are indexed in group
order here, and bounds are in the units of quantised points.
"""

import math
from typing import Any

import numpy as np

from workbench.algorithms.kernels.distances import compute_dissimilarity, count_observed, to_distance
from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_rows
from workbench.algorithms.kernels.parallel import inline_kernel, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    count_trailing_zeros,
    get_lane_indices,
    load_vector,
    prefetch_row,
    reduce_min,
    select_lanes,
    store_vector,
    to_bit_mask,
    to_float32,
)
from workbench.algorithms.search.prefilter import (
    MIN_WIDE_FEATURES,
    find_two_smallest,
    quantise_point,
    transform_point,
)
from workbench.arrays import Array

CHUNK_SIZE = 256  # samples that are searched together
RELATIVE_TOLERANCE = 1e-6  # several times float32's
MAX_SQUARED_NORM = 1e24  # a squared norm whose products do not overflow float32

# Of quantised points: centre, scale, is_cosine, has_missing, and the relative error of a bound.
Quantisation = tuple[Array, float, bool, bool, float]
ArrayTuple = tuple[Array, ...]


def allocate_scratch(group_size: int, depth: int) -> ArrayTuple:
    """Allocate one thread's buffers. `depth` is 0 unless the search must quantise the samples itself."""
    codes = np.zeros((CHUNK_SIZE, (depth + 1) // 2), np.int32)
    return (
        allocate_aligned((ROWS_PER_TILE, count_dtype_lanes(np.int32)), np.int32),
        allocate_aligned((ROWS_PER_TILE, group_size), np.float32),
        allocate_aligned((CHUNK_SIZE,), np.float32),
        np.zeros(CHUNK_SIZE + ROWS_PER_TILE, np.uint32),
        np.zeros(depth, np.float32),
        codes,
        codes.view(np.int16),
        np.zeros((CHUNK_SIZE, 2), np.float32),
    )


@noalloc_kernel
def encode_rows(
    X: Array,
    rows: Array,
    quantisation: Quantisation,
    is_samples: bool,
    point: Array,
    codes: Array,
    coefficients: Array,
) -> bool:
    """Fill `codes`, and `coefficients` with each row's bound term and step. Return False on overflow.

    With missing values a point has a second half, so that the product also subtracts w² for each missing
    feature.
    """
    centre, scale, is_cosine, has_missing, error = quantisation
    for i in rows:
        squared_norm, _ = transform_point(X, np.uint64(i), centre, scale, is_cosine and is_samples, point)
        total_squared_norm = squared_norm
        for f in range(len(centre) * has_missing):
            point[len(centre) + f] = (X[i, f] != X[i, f]) / 2 if is_samples else point[f] * point[f]
            total_squared_norm += point[len(centre) + f] ** 2
        if not total_squared_norm < MAX_SQUARED_NORM:
            return False
        coefficients[i, 0], coefficients[i, 1] = (
            squared_norm - error * total_squared_norm,
            quantise_point(point, total_squared_norm, codes[i]),
        )
    return True


@inline_kernel
def _to_quantised_distance(dissimilarity: float, quantisation: Quantisation, direction: int) -> float:
    """Convert a dissimilarity to quantised units, rounding up (`direction` 1) or down (-1)."""
    centre, scale, is_cosine, _, _ = quantisation
    # For unit vectors ‖x − w‖² is 2(1 − cos), up to the rounding of their norms.
    square = (
        2 * dissimilarity + direction * 1e-15 * len(centre) if is_cosine else dissimilarity
    ) * scale * scale + direction * 1e-30
    return np.sqrt(np.float32(max(square, 0.0))) * np.float32(1 + direction * RELATIVE_TOLERANCE)


@inline_kernel
def _update_lower_bounds(lower_bounds: Array, drift: float, upper_bounds: Array, rows: Array) -> int:
    """Subtract `drift` from a group's lower bounds, and list in `rows` those below their upper bound."""
    count = 0
    for first in range(0, CHUNK_SIZE, count_lanes(lower_bounds)):
        lower_bound = load_vector(lower_bounds, first) * (1 - RELATIVE_TOLERANCE) - drift * (
            1 + RELATIVE_TOLERANCE
        )
        store_vector(lower_bounds, first, lower_bound)
        bits = to_bit_mask(lower_bound < load_vector(upper_bounds, first))
        while bits:
            rows[np.uint32(count)] = first + count_trailing_zeros(bits)
            count, bits = count + 1, bits & (bits - 1)
    return count


@inline_kernel
def _score_group(
    samples: ArrayTuple,
    tile: Array,
    packed: Array,
    coefficients: Array,
    first: int,
    products: Array,
    scores: Array,
) -> None:
    """Bound a tile's squared distances to the group at `first` from below, less each sample's own term."""
    codes, sample_coefficients, best_indices = samples
    lanes, group_size = count_lanes(scores), scores.shape[1]
    for j in range(0, group_size, lanes):
        multiply_rows(
            codes, tile, packed, np.uint32(first + j) // lanes, broadcast_scalar(products, 0), products, 0
        )
        offsets, steps = load_vector(coefficients, first + j), load_vector(coefficients[1], first + j) * -2
        members = get_lane_indices(scores) + (first + j)
        for r in range(ROWS_PER_TILE):
            score = offsets + to_float32(load_vector(products, r * lanes)) * (
                steps * sample_coefficients[tile[r], 1]
            )
            store_vector(
                scores, r * group_size + j, select_lanes(members == best_indices[tile[r]], np.inf, score)
            )


@inline_kernel
def _find_row_minimum(scores: Array, r: int) -> float:
    best = load_vector(scores[r], 0)
    for j in range(count_lanes(scores), scores.shape[1], count_lanes(scores)):
        best = select_lanes(load_vector(scores[r], j) < best, load_vector(scores[r], j), best)
    return reduce_min(best)


@inline_kernel
def _compare_candidate(
    x: Array,
    t: Any,
    W: Array,
    order: Array,
    candidate: int,
    quantisation: Quantisation,
    state: ArrayTuple,
    group_size: int,
) -> None:
    """Compare `candidate` with sample t's best prototype. The farther one may lower its group's bound."""
    best_indices, dissimilarities, upper_bounds, lower_bounds = state
    dissimilarity, best_index = (
        compute_dissimilarity(x, np.uint64(t), W, np.uint64(candidate), quantisation[2]),
        best_indices[t],
    )
    if dissimilarity < dissimilarities[t] or (
        dissimilarity == dissimilarities[t] and order[candidate] < order[best_index]
    ):
        upper_bounds[t] = _to_quantised_distance(dissimilarity, quantisation, 1)
        best_indices[t], dissimilarities[t], candidate, dissimilarity = (
            candidate,
            dissimilarity,
            best_index,
            dissimilarities[t],
        )
    group = np.uint32(candidate) // np.uint32(group_size)
    lower_bounds[group, t] = min(
        lower_bounds[group, t], _to_quantised_distance(dissimilarity, quantisation, -1)
    )


@inline_kernel
def _search_group(
    x: Array,
    t: Any,
    W: Array,
    order: Array,
    group: int,
    quantisation: Quantisation,
    state: ArrayTuple,
    sample_term: float,
    scores: Array,
) -> None:
    """Measure the members of `group` that their `scores` do not exclude, the lowest score first."""
    _, _, upper_bounds, lower_bounds = state
    group_size, lower_bounds[group, t] = scores.shape[1], np.inf
    lowest_index, second = find_two_smallest(scores, 0)
    _compare_candidate(x, t, W, order, group * group_size + lowest_index, quantisation, state, group_size)
    min_score = np.float32(second) + sample_term
    if not min_score > upper_bounds[t] * upper_bounds[t]:
        min_score, scores[0, lowest_index] = np.float32(np.inf), np.inf
        for j in range(group_size):
            if scores[0, j] + sample_term > upper_bounds[t] * upper_bounds[t]:
                min_score = min(min_score, scores[0, j] + sample_term)
            else:
                _compare_candidate(x, t, W, order, group * group_size + j, quantisation, state, group_size)
    lower_bounds[group, t] = min(lower_bounds[group, t], math.sqrt(min_score))


@noalloc_kernel
def search_chunks(
    X: Array,
    samples: ArrayTuple,
    quantisation: Quantisation,
    prototypes: ArrayTuple,
    scratch: ArrayTuple,
    winners: Array,
    distances: Array,
) -> None:
    all_codes, all_coefficients, all_best_indices, all_lower_bounds, drifts = samples
    W, order, packed, coefficients = prototypes
    products, scores, upper_bounds, rows, point, scratch_codes, scratch_codes_int16, scratch_coefficients = (
        scratch
    )
    feature_count, group_size, is_cosine, has_missing = (
        X.shape[1],
        scores.shape[1],
        quantisation[2],
        quantisation[3],
    )
    must_quantise = len(all_codes) == 0
    for chunk in range(len(all_lower_bounds)):
        chunk_rows = slice(chunk * CHUNK_SIZE, (chunk + 1) * CHUNK_SIZE)
        x, best_indices = X[chunk_rows], all_best_indices[chunk_rows]
        codes, sample_coefficients = (
            (scratch_codes, scratch_coefficients)
            if must_quantise
            else (all_codes[chunk_rows], all_coefficients[chunk_rows])
        )
        lower_bounds, chunk_winners, chunk_distances = (
            all_lower_bounds[chunk],
            winners[chunk_rows],
            distances[chunk_rows],
        )
        for t in range(len(x)):
            if feature_count >= MIN_WIDE_FEATURES:
                prefetch_row(codes, t)
            chunk_distances[t] = compute_dissimilarity(
                x, np.uint64(t), W, np.uint64(max(best_indices[t], 0)), is_cosine
            )
        for t in range(len(x)):
            upper_bounds[t] = (
                _to_quantised_distance(chunk_distances[t], quantisation, 1)
                if best_indices[t] >= 0
                else -np.inf
            )
        for t in range(len(x), CHUNK_SIZE):
            upper_bounds[t] = -np.inf
        for group in range(len(lower_bounds)):
            group_bounds = lower_bounds[group]
            count, drifts[chunk, group] = (
                _update_lower_bounds(group_bounds, drifts[chunk, group], upper_bounds, rows),
                0.0,
            )
            if must_quantise:
                encode_rows(
                    x,
                    rows[:count],
                    quantisation,
                    must_quantise,
                    point,
                    scratch_codes_int16,
                    scratch_coefficients,
                )
            for r in range(ROWS_PER_TILE):
                rows[np.uint32(count + r)] = 0
            for start in range(0, count, ROWS_PER_TILE):
                tile = rows[np.uint32(start) :]
                _score_group(
                    (codes, sample_coefficients, best_indices),
                    tile,
                    packed,
                    coefficients,
                    group * group_size,
                    products,
                    scores,
                )
                pending_mask = 0
                for r in range(ROWS_PER_TILE):
                    min_score, i = _find_row_minimum(scores, r) + sample_coefficients[tile[r], 0], tile[r]
                    if start + r < count:
                        group_bounds[i] = math.sqrt(min_score)
                        pending_mask |= (min_score <= upper_bounds[i] * upper_bounds[i]) << r
                while pending_mask:
                    r, pending_mask = count_trailing_zeros(pending_mask), pending_mask & (pending_mask - 1)
                    state = best_indices, chunk_distances, upper_bounds, lower_bounds
                    _search_group(
                        x,
                        tile[r],
                        W,
                        order,
                        group,
                        quantisation,
                        state,
                        sample_coefficients[tile[r], 0],
                        scores[r:],
                    )
        for t in range(len(x)):
            chunk_winners[t] = order[np.uint32(best_indices[t])] if best_indices[t] >= 0 else -1
        for t in range(len(x)):
            observed_count = count_observed(x, t) if has_missing else feature_count
            chunk_distances[t] = (
                to_distance(chunk_distances[t], observed_count, feature_count, is_cosine)
                if observed_count
                else np.nan
            )
