"""The map's batch rule: w = Σ h·x / Σ h, from the samples' totals per winner."""

import numpy as np

from workbench.algorithms.kernels.distances import compute_dissimilarity
from workbench.algorithms.kernels.parallel import kernel, map_blocks, noalloc_kernel
from workbench.algorithms.prototypes.lattice import Lattice
from workbench.arrays import Array, as_readonly

_MIN_TOTAL_WEIGHT = 1e-100  # a smaller Σ h counts as 0


@kernel
def _search_adjacent_neurons(
    X: Array, W: Array, winners: Array, neighbours: Array, is_cosine: bool, indices: Array
) -> None:
    for i in range(len(X)):
        indices[i], min_dissimilarity = -1, np.inf
        for j in neighbours[winners[i]]:
            if j >= 0 and winners[i] >= 0:
                dissimilarity = compute_dissimilarity(X, i, W, j, is_cosine)
                if dissimilarity < min_dissimilarity:
                    indices[i], min_dissimilarity = j, dissimilarity


def find_nearest_adjacent(X: Array, W: Array, winners: Array, lattice: Lattice, is_cosine: bool) -> Array:
    """Return each sample's nearest neuron among those adjacent to its winner; -1 if there is none."""
    indices, neighbours = np.empty(len(X), np.int32), lattice.neighbours

    def search_block(rows: slice) -> None:
        _search_adjacent_neurons(X[rows], W, winners[rows], neighbours, is_cosine, indices[rows])

    map_blocks(search_block, len(X), 8 * (X.shape[1] + 8), uses_blas=False)
    return indices


@noalloc_kernel
def _divide_totals(W: Array, totals: Array, centre: Array, updated: Array) -> None:
    feature_count = len(centre)
    has_missing = totals.shape[1] > feature_count + 1
    for j in range(len(W)):
        for f in range(feature_count):
            weight = totals[j, feature_count + f] if has_missing else totals[j, feature_count]
            updated[j, f] = centre[f] + totals[j, f] / weight if weight >= _MIN_TOTAL_WEIGHT else W[j, f]


def compute_batch_weights(W: Array, totals: Array, centre: Array) -> Array:
    """Return W after a batch epoch, from the smoothed `totals`. A neuron with Σ h = 0 is unchanged."""
    updated = np.empty(W.shape)
    _divide_totals(as_readonly(W, np.float64), totals, centre, updated)
    return as_readonly(updated)
