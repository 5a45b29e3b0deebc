"""The source text of cells that reading changed. A raw column is categorical, null for unchanged cells."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.arrays import Array

_PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[-+]\d+)?"


def create_raw_column(row_count: int, rows: Array, cells: pa.Array) -> pd.Series:
    """A raw column with `cells` at the indices `rows`."""
    encoded = cells.dictionary_encode()
    codes = np.full(row_count, -1, np.min_scalar_type(-len(encoded.dictionary) - 1))
    codes[rows] = encoded.indices.to_numpy()
    if len(encoded.dictionary) == 1:
        dtype = _get_single_category_dtype(encoded.dictionary[0].as_py())
    else:
        dtype = pd.CategoricalDtype(pd.Index(encoded.dictionary.to_pandas(), dtype="str"))
    return pd.Series(pd.Categorical.from_codes(codes, dtype=dtype, validate=False), copy=False)


@lru_cache(maxsize=64)  # every column of a wide table may have the same word, such as NA
def _get_single_category_dtype(text: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index([text], dtype="str"))


def merge_raw_columns(first: pd.Series | None, second: pd.Series | None) -> pd.Series | None:
    """The cells of both columns. Where both have one, that of `first` is kept."""
    if first is None or second is None:
        return second if first is None else first
    return first.astype("str").fillna(second.astype("str")).astype("category")


def create_raw_frame(columns: Mapping[str, pd.Series | None]) -> pd.DataFrame | None:
    """A value for `Dataset.raw_cells`: the columns that hold a cell, or None if there are none."""
    filled = {
        name: column
        for name, column in columns.items()
        if column is not None and not column.array.isna().all()
    }
    return pd.DataFrame(filled, copy=False) if filled else None


def restore_column(values: pd.Series, raw: pd.Series) -> pd.Series:
    """`values` with the cells of `raw` put back. The dtype is object if numbers or dates mix with text."""
    cells = pd.Categorical(raw)
    changed = cells.codes >= 0
    if pd.api.types.is_numeric_dtype(values):
        texts = cells.categories.astype("str")
        numeric = texts.str.fullmatch(_PLAIN_NUMBER)  # missing codes, such as -999
        restored = np.array(texts, object)
        restored[numeric] = texts[numeric].astype(float)
        result = values.to_numpy(float if numeric.all() else object, copy=True)
        result[changed] = restored[cells.codes[changed]]
        return pd.Series(result, values.index, dtype=result.dtype)
    if pd.api.types.is_datetime64_any_dtype(values):
        return values.astype(object).mask(changed, raw.astype(object))
    text = values.astype("str").mask(changed, raw.astype("str"))
    return text.astype("category") if isinstance(values.dtype, pd.CategoricalDtype) else text
