"""Tests of whether a variable differs between groups, with Holm's adjustment for the pairs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import ClassVar, NamedTuple

import numpy as np

from workbench.arrays import Array
from workbench.i18n import tr_noop
from workbench.metrics.rank_tests import compute_kruskal_wallis, compute_mann_whitney
from workbench.progress import raise_if_cancelled

SIGNIFICANCE_LEVEL = 0.05
_MIN_EXPECTED_COUNT = 5


class HypothesisResult(NamedTuple):
    """The result of one test. The floats are NaN where they are not defined."""

    value_count: int
    statistic: float = np.nan
    degrees_of_freedom: float = np.nan
    p_value: float = np.nan
    effect_size: float = np.nan
    has_small_counts: bool = False  # an expected count of a χ² test is below 5


class PairResult(NamedTuple):
    first: int
    second: int
    result: HypothesisResult
    adjusted_p_value: float


class GroupComparison(ABC):
    """The tests of one variable. `samples` has one array per group; empty groups are not tested."""

    overall_title: ClassVar[str]
    pair_title: ClassVar[str]

    def __init__(self, samples: Sequence[Array], sizes: Sequence[int]) -> None:
        self.samples, self.groups = samples, np.flatnonzero(sizes).tolist()

    @abstractmethod
    def _test_groups(self, samples: Sequence[Array]) -> HypothesisResult:
        """Test whether any of `samples` differ."""

    def _test_pair(self, first: Array, second: Array) -> HypothesisResult:
        return self._test_groups([first, second])

    @cached_property
    def overall(self) -> HypothesisResult:
        return self._test_groups([self.samples[group] for group in self.groups])

    @cached_property
    def pairs(self) -> list[PairResult]:
        """One test per pair of groups. The p-values are adjusted over the pairs of this variable."""
        pairs, results = list(combinations(self.groups, 2)), []
        for first, second in pairs:
            raise_if_cancelled()
            results.append(self._test_pair(self.samples[first], self.samples[second]))
        adjusted = adjust_p_values(np.array([result.p_value for result in results])).tolist()
        return [
            PairResult(*pair, result, p_value)
            for pair, result, p_value in zip(pairs, results, adjusted, strict=True)
        ]

    def assign_letters(self) -> list[str]:
        """Return the compact letter display: two groups differ significantly if they share no letter."""
        letter_sets = {frozenset(self.groups)}
        for first, second, _, p_value in self.pairs:
            if p_value < SIGNIFICANCE_LEVEL:
                split_sets = {
                    members - {group} if {first, second} <= members else members
                    for members in letter_sets
                    for group in (first, second)
                }
                letter_sets = {each for each in split_sets if not any(each < other for other in split_sets)}
        ordered_sets = sorted(letter_sets, key=sorted)
        return [
            "".join(chr(ord("a") + index) for index, members in enumerate(ordered_sets) if group in members)
            for group in range(len(self.samples))
        ]


class RankComparison(GroupComparison):
    """Kruskal–Wallis with ε², and two-sided Mann–Whitney tests with the rank-biserial correlation.

    `samples` holds each group's values, sorted and without NaN.
    """

    overall_title, pair_title = tr_noop("Kruskal–Wallis"), tr_noop("Mann–Whitney")

    def __init__(self, values: Array, groups: Array, group_count: int) -> None:
        is_valid = (groups >= 0) & ~np.isnan(values)
        sizes = np.bincount(groups[is_valid], minlength=group_count)
        grouped = values[is_valid][np.argsort(groups[is_valid], kind="stable")]
        super().__init__([np.sort(part) for part in np.split(grouped, sizes.cumsum()[:-1])], sizes.tolist())

    def _test_groups(self, samples: Sequence[Array]) -> HypothesisResult:

        count = sum(map(len, samples))
        if len(samples) < 2 or _is_constant(samples):
            return HypothesisResult(count)
        statistic, p_value = compute_kruskal_wallis(samples)
        return HypothesisResult(count, statistic, len(samples) - 1, p_value, statistic / (count - 1))

    def _test_pair(self, first: Array, second: Array) -> HypothesisResult:

        count = len(first) + len(second)
        if _is_constant([first, second]):
            return HypothesisResult(count, len(first) * len(second) / 2, p_value=1.0, effect_size=0.0)
        statistic, p_value = compute_mann_whitney(first, second)
        effect_size = 2 * statistic / (len(first) * len(second)) - 1
        return HypothesisResult(count, statistic, p_value=p_value, effect_size=effect_size)


class CountComparison(GroupComparison):
    """Pearson's χ² with Cramér's V. `counts` has shape (groups, categories).

    The statistic of a 2 × 2 table has Yates's correction, and V has none.
    """

    overall_title = pair_title = tr_noop("χ²")

    def __init__(self, counts: Array) -> None:
        super().__init__(list(counts), counts.sum(axis=1).tolist())

    def _test_groups(self, samples: Sequence[Array]) -> HypothesisResult:
        from scipy import stats

        table = np.array(samples, np.int64, ndmin=2)
        table, count = table[:, table.any(axis=0)], int(table.sum())
        if min(table.shape) < 2:
            return HypothesisResult(count)
        statistic, p_value, degrees_of_freedom, expected = stats.chi2_contingency(table)
        effect_size = stats.contingency.association(table, "cramer")
        has_small_counts = bool(expected.min() < _MIN_EXPECTED_COUNT)
        return HypothesisResult(
            count, float(statistic), degrees_of_freedom, float(p_value), float(effect_size), has_small_counts
        )


def adjust_p_values(p_values: Array) -> Array:
    """Return `p_values` adjusted by Holm's step-down method. A NaN stays, and is not counted as a test."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def _is_constant(sorted_samples: Sequence[Array]) -> bool:
    return bool(min(each[0] for each in sorted_samples) == max(each[-1] for each in sorted_samples))
