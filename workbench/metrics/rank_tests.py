"""The Kruskal–Wallis and Mann–Whitney tests on sorted samples, with the results of SciPy's.

A wide table needs a hundred thousand tests, and each call of SciPy's takes over a millisecond.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import special

from workbench.arrays import Array, as_readonly

_MAX_EXACT_SMALLER_SIZE = 8
_MAX_EXACT_TOTAL_SIZE = 1000


def compute_kruskal_wallis(samples: Sequence[Array]) -> tuple[float, float]:
    """Return H and its p-value. Each of `samples` is sorted and not empty, and not all values are equal."""
    pooled = np.sort(np.concatenate(samples), kind="stable")
    count = len(pooled)
    # A sample's rank sum is its U against the pooled values, plus a half for each of its values.
    squares = sum((_compute_u(each, pooled) + len(each) / 2) ** 2 / len(each) for each in samples)
    tie_factor = 1 - _compute_tie_term(pooled) / (count**3 - count)
    statistic = max(12 / (count * (count + 1)) * squares - 3 * (count + 1), 0.0) / tie_factor
    return statistic, float(special.chdtrc(len(samples) - 1, statistic))


def compute_mann_whitney(first: Array, second: Array) -> tuple[float, float]:
    """Return the U of `first` and the two-sided p-value. The samples are as in `compute_kruskal_wallis`.

    The p-value is exact for a small sample without ties, and otherwise the normal approximation, corrected
    for ties and continuity.
    """
    smaller_size, larger_size = sorted((len(first), len(second)))
    count, pair_count = smaller_size + larger_size, smaller_size * larger_size
    statistic = _compute_u(first, second)
    tie_term = _compute_tie_term(np.sort(np.concatenate([first, second]), kind="stable"))
    if not tie_term and smaller_size <= _MAX_EXACT_SMALLER_SIZE and count <= _MAX_EXACT_TOTAL_SIZE:
        tail = _compute_u_distribution(smaller_size, larger_size)[int(min(statistic, pair_count - statistic))]
    else:
        deviation = math.sqrt(pair_count / 12 * (count + 1 - tie_term / (count * (count - 1))))
        tail = special.ndtr((0.5 - abs(statistic - pair_count / 2)) / deviation)
    return statistic, min(2 * float(tail), 1.0)


def _compute_u(first: Array, second: Array) -> float:
    """Count the pairs in which the value of `first` is the larger. A tie counts as a half."""
    return int(second.searchsorted(first, "left").sum() + second.searchsorted(first, "right").sum()) / 2


def _compute_tie_term(pooled: Array) -> float:
    """Return Σ(t³ − t) over the sizes t of the groups of equal values in the sorted `pooled`."""
    is_new = pooled[1:] != pooled[:-1]
    if is_new.all():
        return 0.0
    sizes = np.diff(np.flatnonzero(np.concatenate([[True], is_new, [True]]))).astype(np.float64)
    return float((sizes**3 - sizes).sum())


@lru_cache(256)
def _compute_u_distribution(m: int, n: int) -> Array:
    """Return P(U ≤ u) for samples of sizes `m` and `n`, for each u up to the median.

    The frequencies are the coefficients of the product over i ≤ m of (1 − q^(n + i)) / (1 − q^i).
    """
    frequencies = np.zeros(m * n // 2 + 1)
    frequencies[0] = 1
    for i in range(1, m + 1):
        frequencies[n + i :] -= frequencies[: -(n + i)].copy()
        for offset in range(i):
            frequencies[offset::i] = frequencies[offset::i].cumsum()
    return as_readonly(frequencies.cumsum() / float(math.comb(m + n, m)))
