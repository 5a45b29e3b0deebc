"""Finding the rows of a table in a corrected version of it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.cell_hashes import (
    TEXT_MANTISSA_BITS,
    combine_hashes,
    hash_numbers,
    index_occurrences,
    round_mantissas,
)
from workbench.data.column_batches import iter_numeric_batches
from workbench.data.dataset import Dataset, Kind, Role, to_categorical

_MIN_EQUAL_CELL_FRACTION = 0.5  # of a corrected row that has no ID


def match_table_rows(old: Dataset, new: Dataset) -> Array:
    """Return, for each row of `old`, its index in `new`, or -1. No two rows get the same index.

    Rows match by their ID, together with their date where IDs repeat. Without an ID, they match by their
    cells, or by their position between matched rows if most of their cells are equal.
    """
    matches = np.full(len(old), -1)
    if not (names := [name for name in old.columns if name in new.roles]) or not len(new):
        return matches
    old_cells, new_cells = _hash_cells(old, new, names)
    ids = [name for name in old.get_columns_with_role(Role.ID) if name in names]
    _pair_rows(old_cells, new_cells, matches, names, allows_repeats=True)
    if (matches >= 0).all():
        return matches
    for key in _iter_keys(old, ids, names):
        # A missing ID identifies nothing.
        _pair_rows(old_cells[old.frame[key].notna().all(axis=1)], new_cells, matches, key)
    _pair_by_position(old_cells, new_cells, matches, ids)
    return matches


def format_row_keys(table: Dataset) -> pd.Series:
    """Return the IDs and dates of each row as text, by row index. Ambiguous rows are omitted."""
    if not (ids := table.get_columns_with_role(Role.ID)):
        return pd.Series([], dtype=str)
    names = sorted(next(_iter_keys(table, list(ids), list(table.columns))))
    frame = table.frame.reset_index(drop=True)
    first, *others = (
        frame[name].dt.strftime("%Y-%m-%dT%H:%M:%S")
        if table.get_kind(name) is Kind.DATE
        else pd.Series(to_categorical(frame[name])).astype(str)
        for name in names
    )
    keys = first.str.cat(others, sep="\t", na_rep="") if others else first
    return keys[frame[list(ids)].notna().any(axis=1)].drop_duplicates(keep=False)


def _iter_keys(table: Dataset, ids: list[str], names: list[str]) -> Iterator[list[str]]:
    """Yield the sets of columns that may identify a row, the most specific first."""
    dates = [name for name in names if table.get_kind(name) is Kind.DATE and name not in ids]
    if ids:
        yield [*ids, *dates]
    yield from ([name] for name in ids if table.frame[name].dropna().is_unique)
    if len(ids) > 1 and not table.frame.duplicated(ids).any():
        yield ids


def _hash_cells(old: Dataset, new: Dataset, names: list[str]) -> list[pd.DataFrame]:
    """Return, for each table, a uint64 per cell that does not depend on the dtype that a file gave it."""
    indices = {name: index for index, name in enumerate(names)}
    hashes = [np.empty((len(names), len(table)), np.uint64) for table in (old, new)]
    texts = {name for name in names if old.get_kind(name) is new.get_kind(name) is Kind.TEXT}
    for name in texts:  # hashing every string is slower than numbering them
        codes = pd.factorize(pd.concat([old.frame[name], new.frame[name]]))[0]
        hashes[0][indices[name]], hashes[1][indices[name]] = np.split(hash_numbers(codes), [len(old)])
    for table, cells in zip((old, new), hashes, strict=True):
        numeric = [name for name in names if table.get_kind(name) is Kind.NUMBER]
        for batch, values in iter_numeric_batches(table.frame, numeric):
            is_id = np.array([table.roles[name] is Role.ID for name in batch])[:, None]
            values = np.where(is_id, values, round_mantissas(values, TEXT_MANTISSA_BITS)) + 0.0
            cells[[indices[name] for name in batch]] = hash_numbers(
                np.where(np.isnan(values), np.nan, values)
            )
        for name in indices.keys() - numeric - texts:
            column = table.frame[name]
            is_date = table.get_kind(name) is Kind.DATE
            column = column.dt.as_unit("us") if is_date else pd.Series(to_categorical(column))
            cells[indices[name]] = pd.util.hash_pandas_object(column, index=False)
    return [pd.DataFrame(cells.T, columns=names, copy=False) for cells in hashes]


def _pair_rows(
    old_cells: pd.DataFrame,
    new_cells: pd.DataFrame,
    matches: Array,
    key: Sequence[str],
    allows_repeats: bool = False,
) -> None:
    """Fill `matches` for unmatched rows that are equal in `key`. Repeats pair in order, or not at all."""

    def index_rows(cells: pd.DataFrame) -> tuple[Array, pd.Index]:
        hashes = pd.Series(combine_hashes(cells[list(key)].to_numpy().T, np.arange(len(key))), cells.index)
        hashes = hashes if allows_repeats else hashes[~hashes.duplicated(keep=False)]
        return np.asarray(hashes.index), index_occurrences(hashes.to_numpy())

    old_rows, old_index = index_rows(old_cells[matches[old_cells.index] < 0])
    new_rows, new_index = index_rows(new_cells.drop(index=matches[matches >= 0]))
    if len(old_rows) and len(new_rows):
        matches[old_rows] = np.append(new_rows, -1)[new_index.get_indexer(old_index)]


def _pair_by_position(
    old_cells: pd.DataFrame, new_cells: pd.DataFrame, matches: Array, ids: list[str]
) -> None:
    """Fill `matches` for rows at the same distance from the previous or the next matched row."""
    for fill in (pd.Series.ffill, pd.Series.bfill):
        offsets = pd.Series(matches - np.arange(len(matches))).where(matches >= 0)
        edge_offset = 0 if fill is pd.Series.ffill else len(new_cells) - len(old_cells)
        rows = np.flatnonzero(matches < 0)
        candidates = rows + fill(offsets).fillna(edge_offset).to_numpy(int)[rows]
        is_free = (candidates >= 0) & (candidates < len(new_cells)) & ~np.isin(candidates, matches)
        rows, candidates = rows[is_free], candidates[is_free]
        is_equal = old_cells.iloc[rows].to_numpy() == new_cells.iloc[candidates].to_numpy()
        is_similar = is_equal.mean(axis=1) >= _MIN_EQUAL_CELL_FRACTION
        is_similar &= is_equal[:, old_cells.columns.isin(ids)].all(axis=1)
        candidates, first_indices = np.unique(candidates[is_similar], return_index=True)
        matches[rows[is_similar][first_indices]] = candidates
