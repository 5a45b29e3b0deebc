"""The tests between groups, and the summary of a box plot."""

import numpy as np
import pytest
from scipy import stats

from workbench.metrics.box_summary import summarise_box
from workbench.metrics.group_tests import CountComparison, RankComparison, adjust_p_values


def compare_samples(*samples):
    groups = np.repeat(range(len(samples)), [len(sample) for sample in samples])
    return RankComparison(np.concatenate(samples).astype(float), groups, len(samples))


@pytest.mark.parametrize(("size", "decimals"), [(5, 9), (40, 0), (700, 1)])
def test_rank_tests_agree_with_scipy(size, decimals):
    rng = np.random.default_rng(0)
    samples = [rng.normal(0.3 * index, 1, size + index).round(decimals) for index in range(3)]
    comparison = compare_samples(*samples)
    expected = stats.kruskal(*samples)
    assert (comparison.overall.statistic, comparison.overall.p_value) == pytest.approx(expected)
    assert [pair[:2] for pair in comparison.pairs] == [(0, 1), (0, 2), (1, 2)]
    for first, second, result, _ in comparison.pairs:
        expected = stats.mannwhitneyu(samples[first], samples[second])
        assert (result.statistic, result.p_value) == pytest.approx(expected)
        signs = np.sign(np.subtract.outer(samples[first], samples[second]))
        assert result.effect_size == pytest.approx(signs.mean())


@pytest.mark.parametrize("sizes", [(1, 1), (1, 30), (3, 2), (8, 8), (9, 9), (120, 8)])
@pytest.mark.parametrize("shift", [0, 1, -9])
def test_mann_whitney_of_small_samples_agrees_with_scipy(sizes, shift):
    rng = np.random.default_rng(0)
    samples = rng.normal(shift, 1, sizes[0]), rng.normal(0, 1, sizes[1])
    for each in (samples, [np.append(sample, 0.5) for sample in samples]):  # without and with a tie
        result = compare_samples(*each).pairs[0].result
        expected = tuple(stats.mannwhitneyu(*each))
        assert (result.statistic, result.p_value) == pytest.approx(expected, rel=1e-9, abs=0)


def test_count_tests_agree_with_scipy_and_skip_empty_rows_and_columns():
    table = np.array([[30, 4, 9], [12, 20, 1], [3, 8, 25]])
    comparison = CountComparison(np.insert(np.insert(table, 1, 0, axis=0), 0, 0, axis=1))
    expected = stats.chi2_contingency(table)
    assert comparison.overall[:4] == pytest.approx((112, expected.statistic, 4, expected.pvalue))
    assert comparison.overall.effect_size == pytest.approx(np.sqrt(expected.statistic / 112 / 2))
    assert [pair[:2] for pair in comparison.pairs] == [(0, 2), (0, 3), (2, 3)]
    assert comparison.pairs[1].result.p_value == pytest.approx(stats.chi2_contingency(table[[0, 2]]).pvalue)
    assert [pair.result.has_small_counts for pair in comparison.pairs] == [True, False, False]


def test_holm_adjustment_is_monotonic_and_skips_undefined_tests():
    adjusted = adjust_p_values(np.array([0.01, 0.04, np.nan, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.03, 0.06, np.nan, 0.06, 0.02])
    assert adjust_p_values(np.array([0.6, 0.9])).tolist() == [1, 1]


def test_constant_values_and_single_groups_have_no_p_value():
    assert np.isnan(compare_samples([1, 1], [1]).overall.p_value)
    assert np.isnan(compare_samples([1, 2], [np.nan]).overall.p_value)
    assert np.isnan(CountComparison(np.zeros((2, 2), int)).overall.p_value)
    assert compare_samples([1, 1], [1], [2]).pairs[0].adjusted_p_value == 1


def test_groups_share_a_letter_unless_they_differ():
    samples = (np.arange(20) + offset for offset in (0, 3.5, 7.25, 50))
    assert compare_samples(*samples).assign_letters() == ["a", "ab", "b", "c"]


def test_whiskers_follow_the_scale_of_the_axis():
    values = np.array([1, 2, 4, 8, 16, 32, 64, 128, 256.0])
    linear, logarithmic = summarise_box(values), summarise_box(values, 0.0)
    assert linear.quartiles.tolist() == logarithmic.quartiles.tolist() == [4, 16, 64]
    assert (linear.whiskers.tolist(), linear.outliers.tolist()) == ([1, 128], [256])
    assert (logarithmic.whiskers.tolist(), logarithmic.outliers.tolist()) == ([1, 256], [])
