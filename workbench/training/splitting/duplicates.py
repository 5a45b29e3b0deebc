"""Finding duplicate rows, within a table or between two, so that no sample is in two sets."""

from collections.abc import Sequence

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
from workbench.data.matching import match_columns
from workbench.data.recipe import Recipe
from workbench.data.roles import is_id_name, is_integer_valued, is_serial_name

_MAX_CHANCE_DUPLICATES = (
    0.05  # with more chance duplicates per row than this, equal rows are separate samples
)
_MIN_EXCESS_FACTOR = 3  # unless the duplicates exceed the chance count by this factor
_MAX_DUPLICATE_FRACTION = (
    0.02  # a row that is a larger fraction of the table, such as all zeros, is not a duplicate
)
_MANTISSA_BITS = TEXT_MANTISSA_BITS, 24  # those that survive saving a file again: as text, and as float32


def find_first_duplicates(dataset: Dataset) -> Array:
    """Return, for each row, the index of the first row that equals it apart from IDs and free text.

    A row maps to itself if such repeats are expected by chance.
    """
    names = [
        name
        for name in dataset.columns
        if dataset.get_kind(name) in (Kind.NUMBER, Kind.CATEGORY) and not _is_id_column(dataset, name)
    ]
    rows = np.arange(len(dataset))
    if not len(rows) or (not names and dataset.pictures is None):
        return rows
    codes, distinct = pd.factorize(_hash_rows(dataset, names, dataset.pictures))
    if len(distinct) == len(rows) or (
        dataset.pictures is None and _has_chance_duplicates(dataset, names, codes)
    ):
        return rows
    _, first_indices, sizes = np.unique(codes, return_index=True, return_counts=True)
    return np.where(sizes[codes] > max(_MAX_DUPLICATE_FRACTION * len(rows), 3), rows, first_indices[codes])


def match_rows(dataset: Dataset, other: Dataset, recipe: Recipe) -> Array:
    """Return, for each row of `dataset`, the index of the row of `other` with the same inputs, or -1.

    Equal rows are paired in order. Surplus ones map to the first match, unless repeats are expected by
    chance.
    """

    def hash_inputs(table: Dataset, bits: int) -> Array:
        names = match_columns(recipe.inputs, table.frame)
        return _hash_rows(table, names, None if recipe.inputs else table.pictures, bits)

    def pair_rows(bits: int) -> Array:
        new, old = hash_inputs(dataset, bits), hash_inputs(other, bits)
        old_index = index_occurrences(old)
        matches = old_index.get_indexer(index_occurrences(new))
        if (matches >= 0).all() or (
            recipe.inputs
            and _has_chance_duplicates(
                dataset, match_columns(recipe.inputs, dataset.frame), pd.factorize(new)[0], bits
            )
        ):
            return np.asarray(matches)
        first_indices = old_index.get_indexer(new)
        return np.where(matches < 0, first_indices, matches)

    matches = pair_rows(_MANTISSA_BITS[0])
    return np.where(matches < 0, pair_rows(_MANTISSA_BITS[1]), matches) if (matches < 0).any() else matches


def _is_id_column(dataset: Dataset, name: str) -> bool:
    """Whether the column `name` is an ID, including one whose role is IGNORED."""
    if dataset.roles[name] is not Role.IGNORED:
        return dataset.roles[name] is Role.ID
    column = dataset.frame[name].dropna()
    return (
        is_id_name(name)
        or is_serial_name(name)
        or (is_integer_valued(column) and 2 * column.nunique() > len(column))
    )


def _hash_rows(
    dataset: Dataset, names: Sequence[str], images: Array | None, bits: int | None = None
) -> Array:
    """Hash each row's image, or else its cells in `names`, with numbers rounded to `bits` of mantissa.

    The hash does not depend on the source file's dtypes, so 1 equals 1.0.
    """
    if images is not None:
        return np.array([hash(image.tobytes()) for image in images])
    indices, hashes = {name: index for index, name in enumerate(names)}, np.zeros(len(dataset), np.uint64)
    numeric = [name for name in names if dataset.get_kind(name) is Kind.NUMBER]
    for batch, values in iter_numeric_batches(dataset.frame, numeric):
        cell_hashes = hash_numbers(round_mantissas(values, bits))
        hashes += combine_hashes(cell_hashes, np.array([indices[name] for name in batch]))
    for name in indices.keys() - numeric:
        cell_hashes = pd.util.hash_array(to_categorical(dataset.frame[name]))
        hashes += combine_hashes(cell_hashes[None], np.array([indices[name]]))
    return hashes


def _has_chance_duplicates(
    dataset: Dataset, names: Sequence[str], codes: Array, bits: int | None = None
) -> bool:
    """Whether the columns `names`, if independent, would give this many equal rows, as in a truth table.

    Equal rows have equal `codes`, counted from 0. `bits` is as for `_hash_rows`.
    """
    expected_duplicates = float(len(dataset))
    for name in names:
        column = dataset.frame[name]
        if dataset.get_kind(name) is Kind.NUMBER:
            column = pd.Series(round_mantissas(column.to_numpy(np.float64), bits))
        expected_duplicates *= (column.value_counts(normalize=True, dropna=False) ** 2).sum()
        if expected_duplicates < _MAX_CHANCE_DUPLICATES:
            return False
    return bool(np.bincount(codes)[codes].mean() - 1 < _MIN_EXCESS_FACTOR * expected_duplicates)
