"""Parsing, in batches, the text columns that hold only plain numbers and missing values.

The result for such a column is that of inferring its type alone, which takes many more library calls.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.arrays import Array
from workbench.data.column_batches import split_batches
from workbench.data.raw_cells import create_raw_column
from workbench.data.readers.context import ReadContext
from workbench.data.readers.inference import numbers
from workbench.data.readers.inference.numeric_columns import MAX_EXACT_INTEGER

MIN_BATCH_COLUMNS = 4


class PlainColumn(NamedTuple):
    values: Array
    raw_cells: pd.Series | None  # the words that became missing values
    may_have_point: bool


def parse_plain_columns(
    texts: Mapping[int, pa.Array], decimal: str, context: ReadContext
) -> dict[int, PlainColumn]:
    """Return those of `texts`, by index, that are plain under the mark `decimal`. Some may be left out."""
    missing_words = (*numbers.MISSING_WORDS, *context.options.missing_codes)

    def parse_batch(indices: Sequence[int]) -> dict[int, PlainColumn]:
        if len(indices) < MIN_BATCH_COLUMNS:
            return {}
        cells = pa.concat_arrays([texts[index] for index in indices])
        if cells.null_count or b" " in numbers.get_text_bytes(cells):
            cells = numbers.trim_cells(cells)
        if (values := numbers.cast_numbers_with_missing(cells, decimal, missing_words)) is None:
            return parse_batch(indices[: len(indices) // 2]) | parse_batch(indices[len(indices) // 2 :])
        return _split_columns(indices, cells, values.reshape(len(indices), -1))

    batches = split_batches(list(texts), len(next(iter(texts.values()), ())))
    parsed = context.map_parallel(parse_batch, batches, 0.55, 0.6)
    return {index: column for batch in parsed for index, column in batch.items()}


def _split_columns(indices: Sequence[int], cells: pa.Array, values: Array) -> dict[int, PlainColumn]:
    """Leave out the columns that may hold codes: empty ones, and those with padded or long integers."""
    is_padded = numbers.match_leading_zeros(cells).reshape(values.shape).any(axis=1)
    is_plain = (np.fmax.reduce(values, axis=1) < MAX_EXACT_INTEGER) & ~is_padded
    positions, words = numbers.find_missing_words(cells, np.isnan(values).ravel())
    row_count = values.shape[1]
    bounds = np.searchsorted(positions, row_count * np.arange(len(indices) + 1)).tolist()
    columns, has_point = {}, b"." in numbers.get_text_bytes(cells)
    for number in np.flatnonzero(is_plain).tolist():
        start, end, raw = bounds[number], bounds[number + 1], None
        if start < end:
            raw = create_raw_column(row_count, positions[start:end] % row_count, words[start:end])
        columns[indices[number]] = PlainColumn(values[number], raw, has_point)
    return columns
