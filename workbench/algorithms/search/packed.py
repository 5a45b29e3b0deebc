"""The winner search for one sample at a time, vectorised over many narrow prototypes.

Online rules move a prototype after each sample, so they keep a copy of the weights in which a vector holds
one feature of several prototypes. The winners are those of `find_sample_winner`, which breaks near ties.
"""

import numpy as np

from workbench.algorithms.kernels.distances import (
    compute_dissimilarity,
    count_observed,
    find_sample_winner,
    to_distance,
)
from workbench.algorithms.kernels.parallel import inline_kernel, kernel, map_blocks
from workbench.algorithms.kernels.simd import (
    broadcast_scalar,
    count_lanes,
    load_vector,
    store_vector,
)
from workbench.algorithms.search.prefilter import find_two_smallest
from workbench.arrays import Array, as_readonly

_MIN_PROTOTYPES = 12
_MAX_FEATURES = 64  # the distance to a single prototype is already vectorised over more features than this
_TIE_RATIO = 1 + 1e-12  # far above the rounding of a sum of `_MAX_FEATURES` squares
_MIN_SQUARE = 1e-290  # covers underflow


@inline_kernel
def should_pack_prototypes(prototype_count: int, feature_count: int, is_cosine: bool) -> bool:
    return prototype_count >= _MIN_PROTOTYPES and feature_count <= _MAX_FEATURES and not is_cosine


@inline_kernel
def copy_prototype(W: Array, j: int, packed: Array) -> None:
    """Copy W[j] into `packed`, unless that is empty."""
    tile, lane = np.uint64(j) // np.uint64(count_lanes(packed)), np.uint64(j) % np.uint64(count_lanes(packed))
    for f in range(W.shape[1] if len(packed) else 0):
        packed[tile, f, lane] = W[j, f]


@kernel
def pack_prototypes(W: Array, is_enabled: bool) -> tuple[Array, Array]:
    """Return W in tiles of shape (n_features, n_lanes), and a buffer for its distances; empty if disabled."""
    lanes = count_lanes(W)
    tile_count = -(-len(W) // lanes) if is_enabled else 0
    packed = np.full((tile_count, W.shape[1], lanes), np.inf)
    for j in range(len(W)):
        copy_prototype(W, j, packed)
    return packed, np.empty((1, tile_count * lanes))


@inline_kernel
def _fill_squares(X: Array, i: int, packed: Array, squares: Array) -> None:
    """Store the squared distance from X[i] to each prototype, over the observed features."""
    lanes, feature_count = count_lanes(packed), packed.shape[1]
    for tile in range(len(packed)):
        total = other = broadcast_scalar(packed, 0.0)
        for f in range(feature_count):
            if X[i, f] == X[i, f]:
                difference = load_vector(packed, (tile * feature_count + f) * lanes) - X[i, f]
                # Two accumulators alternate, to hide the latency of the addition.
                total, other = other, total + difference * difference
        store_vector(squares, tile * lanes, total + other)


@inline_kernel
def find_packed_winner(
    X: Array, i: int, W: Array, biases: Array, is_cosine: bool, packed: Array, squares: Array, excluded: int
) -> tuple[int, float]:
    """Return the result of `find_sample_winner`. With `packed` prototypes, `biases` must be zero.

    A call that skips the winner, as `excluded`, must directly follow the call that found it. −1 skips none.
    """
    if len(packed):
        if excluded < 0:
            _fill_squares(X, i, packed, squares)
        else:
            squares[0, excluded] = np.inf
        winner, second = find_two_smallest(squares, 0)
        if squares[0, winner] * _TIE_RATIO + _MIN_SQUARE < second:
            dissimilarity = compute_dissimilarity(X, i, W, winner, is_cosine)
            return winner, to_distance(dissimilarity, count_observed(X, i), X.shape[1], is_cosine)
    if excluded >= 0:
        biases[excluded] = -np.inf
    result = find_sample_winner(X, i, W, biases, is_cosine)
    if excluded >= 0:
        biases[excluded] = 0.0
    return result


@kernel
def _fill_group_distances(X: Array, W: Array, groups: Array, distances: Array) -> None:
    packed, squares = pack_prototypes(W, len(W) > 0)
    for i in range(len(X)):
        _fill_squares(X, i, packed, squares)
        row = distances[i]
        for j in range(len(W)):
            row[groups[j]] = min(row[groups[j]], squares[0, j])
        for group in range(len(row)):
            row[group] = np.sqrt(row[group])


def compute_group_distances(X: Array, W: Array, groups: Array, group_count: int) -> Array:
    """Return each row's Euclidean distance to the nearest prototype of each group; infinity if it has none.

    `groups` has the group of each prototype in W. X has no missing values.
    """
    X, W, groups = as_readonly(X, np.float64), np.array(W, np.float64, order="C"), groups.astype(np.uint32)
    distances = np.full((len(X), group_count), np.inf)
    map_blocks(
        lambda rows: _fill_group_distances(X[rows], W, groups, distances[rows]),
        len(X),
        W.size / 4 + 2 * len(W) + 2 * group_count,
        uses_blas=False,
    )
    return distances
