"""Predicates on the values of a column."""

import numpy as np
import pandas as pd

from workbench.data.dataset import Kind, get_column_kind

MAX_CLASS_COUNT = 50
MAX_INPUT_CATEGORY_COUNT = 20
_MAX_SMALL_CODE = 10
_MIN_CODE_COVERAGE = 0.75


def is_integer_valued(column: pd.Series) -> bool:
    """Whether `column` is numeric and every value that is not missing is an integer."""
    if pd.api.types.is_integer_dtype(column):
        return True
    if get_column_kind(column) is not Kind.NUMBER:
        return False
    values = column.to_numpy(np.float64)
    # The first rows rule most columns out.
    return not any((np.isinf(part) | (part > np.floor(part))).any() for part in (values[:50], values))


def has_classes(column: pd.Series, max_count: int = MAX_CLASS_COUNT) -> bool:
    """Whether `column` holds words, or at most `max_count` distinct integers."""
    if get_column_kind(column) is Kind.NUMBER:
        return is_integer_valued(column) and 0 < column.nunique() <= max_count
    return get_column_kind(column) is not Kind.DATE and bool(column.notna().any())


def has_class_codes(column: pd.Series) -> bool:
    """Whether `column` holds repeating integers that could number classes: -1 and 1, 2 and 4, or 1 to 26."""
    if get_column_kind(column) is not Kind.NUMBER or not has_classes(
        column, min(MAX_CLASS_COUNT, len(column) // 2)
    ):
        return False
    counts = column.value_counts()
    minimum, maximum = counts.index.min(), counts.index.max()
    if len(counts) < 2 or minimum < -1 or (len(counts) > 2 and 3 * len(counts) > len(column)):
        return False
    # A count, such as of pregnancies, also starts at 0, but its large values are rare.
    is_dense = minimum <= 1 and len(counts) >= _MIN_CODE_COVERAGE * (maximum - minimum + 1)
    return bool(maximum <= _MAX_SMALL_CODE or (is_dense and 4 * counts.min() >= counts.mean()))


def is_binary(column: pd.Series) -> bool:
    """Whether `column` holds exactly two class codes, such as 0 and 1."""
    return has_class_codes(column) and column.nunique() == 2


def has_few_categories(column: pd.Series) -> bool:
    return get_column_kind(column) is Kind.CATEGORY and 1 < column.nunique() <= MAX_INPUT_CATEGORY_COUNT


def is_relabeling(column: pd.Series, other: pd.Series) -> bool:
    """Whether the values of the two columns correspond one to one, in the rows that have both."""
    pairs = pd.DataFrame({"first": column, "second": other}).dropna().drop_duplicates()
    return len(pairs) > 1 and pairs["first"].is_unique and pairs["second"].is_unique
