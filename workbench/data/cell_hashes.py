"""Hashing numbers and rows, to find equal rows within a table or between two."""

import numpy as np
import pandas as pd

from workbench.arrays import Array

TEXT_MANTISSA_BITS = 34  # those that survive saving a number as text
_OCCURRENCE_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # any odd number with mixed bits


def round_mantissas(values: Array, bits: int | None) -> Array:
    """Round `values` to `bits` of mantissa; None leaves them as they are."""
    if bits is None:
        return values
    fraction, exponent = np.frexp(values)
    return np.asarray(np.ldexp(np.rint(np.ldexp(fraction, bits)), exponent - bits))


def hash_numbers(values: Array) -> Array:
    """Return a uint64 for each of `values`, in their shape."""
    return np.asarray(pd.util.hash_array(values.ravel())).reshape(values.shape)


def combine_hashes(cell_hashes: Array, column_indices: Array) -> Array:
    """Return a hash per row of `cell_hashes`, of shape (columns, rows). The results for other columns add."""
    factors = hash_numbers(column_indices + 1) | np.uint64(1)
    return np.asarray(np.einsum("c,cr->r", factors, cell_hashes))


def index_occurrences(hashes: Array) -> pd.Index:
    """Return a unique index in which repeats of a hash pair in order. First occurrences are unchanged."""
    if (index := pd.Index(hashes)).is_unique:
        return index
    occurrences = pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy(np.uint64)
    return pd.Index(hashes + occurrences * _OCCURRENCE_FACTOR)
