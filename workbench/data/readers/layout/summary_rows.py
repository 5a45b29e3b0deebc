"""Finding last rows that are statistics of the rows above them, from their numbers alone."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from workbench.arrays import Array
from workbench.data.readers.layout.header import CellType, RowSignature, SampledRow

# A column's numbers in the rows of data before a row index, followed by its number in one later row.
NumberGetter = Callable[[int, int, SampledRow], Array]

_MAX_COMPARED_COLUMNS = 20
_MAX_SUMMARY_ROWS = 10
_MIN_DATA_ROWS = 4
_MISMATCH_PENALTY = 10.0  # multiplies the probability of a coincidence, per cell that does not match
# Upper bounds on the probability that a row of data matches by coincidence.
_MAX_PROBABILITY_AFTER_BLANK_LINE, _MAX_PROBABILITY_MARKED, _MAX_PROBABILITY_UNMARKED = 0.05, 1e-3, 1e-6


def count_summary_rows(
    tail: Sequence[SampledRow],
    signature: RowSignature,
    get_numbers: NumberGetter,
    is_label: Callable[[str], bool],
) -> int:
    """The length of the block of statistics that ends `tail`, or 0.

    `is_label` says whether a cell is the name of a statistic. `get_numbers` parses whole columns, so it
    is called only for rows that look different from the data.
    """
    for start in range(max(_MIN_DATA_ROWS, len(tail) - _MAX_SUMMARY_ROWS), len(tail)):
        data, block = tail[:start], tail[start:]
        is_marked = [
            _has_new_label(row, data, is_label) or _has_missing_label(row, data, signature) for row in block
        ]
        if block[0].is_after_blank and not any(row.is_after_blank for row in data[1:]):
            max_probability = _MAX_PROBABILITY_AFTER_BLANK_LINE
        elif all(is_marked):
            max_probability = _MAX_PROBABILITY_MARKED
        elif _has_computed_numbers(block[0], data, signature):
            max_probability = _MAX_PROBABILITY_UNMARKED
        else:
            continue
        probabilities = [_measure_coincidence(row, block[0].index, signature, get_numbers) for row in block]
        is_explained = all(
            marked or probability is not None
            for marked, probability in zip(is_marked, probabilities, strict=True)
        )
        total = math.prod(probability for probability in probabilities if probability is not None)
        if is_explained and probabilities[0] is not None and total <= max_probability:
            return len(block)
    return 0


def _has_new_label(row: SampledRow, data: Sequence[SampledRow], is_label: Callable[[str], bool]) -> bool:
    """A name that also occurs in `data`, such as "Media" or "n", is a category."""
    return any(
        cell_type is CellType.TEXT
        and is_label(row.get_cell(column))
        and all(other.get_cell(column) != row.get_cell(column) for other in data)
        for column, cell_type in row.cell_types.items()
    )


def _has_missing_label(row: SampledRow, data: Sequence[SampledRow], signature: RowSignature) -> bool:
    """Whether the first column, or one of text, is empty in `row` although it is filled in all of `data`."""
    if (
        signature.first_column in signature.value_types
        and row.cell_types.get(signature.first_column) is CellType.TEXT
    ):
        return True  # a name in place of a number or a date
    columns = [
        column
        for column in data[-1].cell_types
        if column == signature.first_column or column not in signature.value_types
    ]
    return any(
        not row.get_cell(column) and all(other.get_cell(column) for other in data) for column in columns
    )


def list_number_columns(row: SampledRow, signature: RowSignature) -> list[int]:
    return [column for column in signature.value_types if row.cell_types.get(column) is CellType.NUMBER][
        :_MAX_COMPARED_COLUMNS
    ]


def _has_computed_numbers(row: SampledRow, data: Sequence[SampledRow], signature: RowSignature) -> bool:
    """Whether most of the row's numbers have more digits than any above, as means and sums do."""
    columns = list_number_columns(row, signature)
    longer = [
        all(digit_count > _count_digits(other.get_cell(column)) for other in data)
        for column, digit_count in ((column, _count_digits(row.get_cell(column))) for column in columns)
    ]
    return 2 * sum(longer) > len(columns) and (len(columns) > 1 or not signature.is_full(row))


def _count_digits(cell: str) -> int:
    return len(re.findall(r"\d", cell))


def _measure_coincidence(
    row: SampledRow, end: int, signature: RowSignature, get_numbers: NumberGetter
) -> float | None:
    """The probability that a row of data would match a statistic of the rows before `end` as well as `row`.

    None unless most of the row's numbers match the same statistic.
    """
    columns = list_number_columns(row, signature)
    matches = [_match_statistics(get_numbers(column, end, row)) for column in columns]
    probabilities = [
        math.prod(match.get(statistic, _MISMATCH_PENALTY) for match in matches)
        for statistic in {name for match in matches for name in match}
        if 2 * sum(statistic in match for match in matches) > len(columns)
    ]
    return min(1.0, *probabilities) if probabilities else None


def _match_statistics(values: Array) -> dict[str, float]:
    """Each statistic of `values[:-1]` that rounds to `values[-1]`, with the probability of a coincidence."""
    data, value = values[:-1][np.abs(values[:-1]) < 1e150], float(values[-1])
    if len(data) < 2 or not abs(value) < 1e150:
        return {}
    decimals = next((digits for digits in range(15) if round(value, digits) == value), 15)
    tolerance = max(0.5 * 10.0**-decimals, 1e-9 * abs(value)) * (1 + 1e-9)
    low, high, deviation = data.min(), data.max(), data.std(ddof=1)
    probability = min(1.0, 2 * tolerance / deviation) if deviation else 1.0
    if not low - deviation <= value <= high + deviation:
        probability /= 100
    # The centre point of a symmetric design equals the mean, and data often repeats an extreme or a median.
    is_symmetric = math.isclose(data.mean(), (low + high) / 2, abs_tol=1e-9 * deviation)
    statistics = {
        "mean": (data.mean(), 1.0 if is_symmetric and value in data else probability),
        "sum": (data.sum(), probability),
        "sample deviation": (deviation, probability),
        "population deviation": (data.std(), probability),
        "variance": (deviation**2, probability),
        "standard error": (deviation / math.sqrt(len(data)), probability),
        "median": (np.median(data), 1.0),
        "minimum": (low, 1.0),
        "maximum": (high, 1.0),
        "count": (len(data), 1.0),
    }
    return {
        name: float(coincidence)
        for name, (expected, coincidence) in statistics.items()
        if abs(expected - value) <= tolerance
    }
