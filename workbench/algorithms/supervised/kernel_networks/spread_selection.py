"""Selection of a kernel network's spread by leave-one-out cross-validation."""

from collections.abc import Generator

import numpy as np

from workbench.algorithms.contract import Progress
from workbench.algorithms.kernels.parallel import iter_chunks
from workbench.algorithms.search.neighbours import sample_row_indices
from workbench.algorithms.search.winners import find_nearest
from workbench.algorithms.supervised.kernel_networks.kernel_means import KernelSmoother
from workbench.arrays import Array, as_readonly

_MAX_PAIR_COUNT = 2e7  # scored rows × centres; in a larger table, only a sample of the rows is scored
_MIN_SCORED_ROWS = 256
_MAX_OCTAVES = 20
_FINE_OCTAVES = np.arange(-3, 4) / 4
_MIN_SPREAD_RATIO = 1 / 3  # of the distance to the nearest neighbour, whose activation is then 2⁻⁹
_PAIRS_PER_UPDATE = 4e6


def sample_scored_rows(row_count: int, centre_count: int) -> Array:
    """Return the indices of the rows to score against `centre_count` centres: all, or a fixed sample."""
    sample_size = max(int(_MAX_PAIR_COUNT / centre_count), _MIN_SCORED_ROWS)
    return sample_row_indices(row_count, min(sample_size, row_count))


def select_spread(X: Array, targets: Array, interpolate: bool = False) -> Generator[Progress, None, float]:
    """Return the spread with the least leave-one-out squared error on `targets` (n_samples, n_outputs).

    Rows with equal inputs are left out together; otherwise each would predict its duplicates, and the
    smallest spread would always win. With `interpolate`, return a spread that reproduces the targets.
    """
    centres, groups, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    if len(centres) < 2:
        return 1.0
    sums = np.zeros((len(centres), targets.shape[1]))
    np.add.at(sums, groups, targets - np.median(targets, axis=0))  # unlike the mean, it keeps one-hot zeros
    rows = sample_scored_rows(len(centres), len(centres))
    distances = find_nearest(as_readonly(centres[rows]), as_readonly(centres), excluded=rows).distances
    if interpolate:
        return float(distances.min()) * _MIN_SPREAD_RATIO or 1.0
    radius = float(np.sqrt(centres.var(axis=0).sum())) or 1.0
    smoother = KernelSmoother(centres, np.full(len(centres), radius), sums, counts)

    def select_octave(octaves: Array, first_fraction: float) -> Generator[Progress, None, float]:
        """Return the one of `octaves` for which the spread `radius` · 2^octave has the least error."""
        errors = np.zeros(len(octaves))
        for chunk in iter_chunks(len(rows), len(centres), _PAIRS_PER_UPDATE, multiple=128):
            if chunk.start:
                yield Progress(first_fraction + chunk.start / len(rows) / 2)
            scored = rows[chunk]
            means = smoother.compute_scaled_means(centres[scored], np.exp2(octaves), scored)
            # Up to a constant, a group's squared error is its count times that of its mean target.
            errors += np.square(means - sums[scored] / counts[scored, None]).sum(axis=2) @ counts[scored]
        # Among spreads that are equal up to rounding error, the largest generalises most smoothly.
        return float(octaves[errors <= errors.min() * (1 + 1e-9) + 1e-20 * np.square(sums).sum()].max())

    min_ratio = max(float(np.median(distances)) * _MIN_SPREAD_RATIO / radius, 2.0**-_MAX_OCTAVES)
    octave = yield from select_octave(np.arange(np.floor(np.log2(min_ratio)), 1), 0.0)
    octave = yield from select_octave(octave + _FINE_OCTAVES, 0.5)
    return float(radius * 2**octave)
