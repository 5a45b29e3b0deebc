"""Cells below or above a detection limit: their spellings, and the numbers that replace them."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array

# The words are in lower case.
BELOW_LIMIT_WORDS = (
    *("bdl", "b.d.l.", "b.d.l", "bld", "blod", "bloq", "blq", "bql", "bmdl"),
    *("below detection", "below detection limit", "below limit", "below lod", "below loq"),
    *("not detected", "non-detect", "nondetect", "non detect", "undetected", "undetectable"),
    *("no detectado", "no detectada", "no detectable", "indetectable", "no se detecta", "no cuantificable"),
    *("bajo el límite", "bajo el limite", "bajo límite", "bajo limite", "inferior al ld", "inferior al lc"),
    *("bajo el límite de detección", "bajo el limite de deteccion", "inferior al límite de detección"),
)
NO_DATA_WORDS = ("nd", "n.d.", "n.d", "n. d.", "n/d")  # "not detected", "no data" or "no disponible"
NONE_WORDS = ("none", "nil", "ninguno", "ninguna", "nada")  # zero, or no data
COMPARISON = r"(?:[<>≤≥⩽⩾]=?|=[<>])[ \xa0]*"
# The name of a limit, as in <LOD, < L.C. or >ULOQ.
LIMIT_NAME = (
    r"(?i:[lu]?l\.?o\.?[dqr]\.?|l\.? ?[dcq]\.?[dmi]?\.?|[imp]?[dqr]\.?l\.?|m[aáií][xn]\.?|rang[eo]"
    r"|l[ií]m[a-zíó. ]*|(?:detection|reporting) limit)"
)


class Censoring(IntEnum):
    """What a cell says about a detection limit."""

    UNCENSORED = 0
    BELOW = 1  # <0.01
    BELOW_UNSTATED = 2  # <LOD, BDL
    NO_DATA_WORD = 3  # ND
    NONE_WORD = 4  # none
    ABOVE = 5  # >100
    ABOVE_UNSTATED = 6  # >ULOQ


STATED = (Censoring.BELOW, Censoring.ABOVE)
AMBIGUOUS = (Censoring.NO_DATA_WORD, Censoring.NONE_WORD)
UNSTATED_BELOW = (Censoring.BELOW_UNSTATED, *AMBIGUOUS)
ANY_BELOW = (Censoring.BELOW, *UNSTATED_BELOW)
ANY_ABOVE = (Censoring.ABOVE, Censoring.ABOVE_UNSTATED)


def classify_cells(cells: pa.Array) -> Array:
    """Return the `Censoring` code of each trimmed cell, as int8 of shape (len(cells),)."""
    classes = np.zeros(len(cells), np.int8)
    rows = np.flatnonzero(_match_pattern(cells, r"^[^-+.\d]"))
    cells = pc.utf8_lower(cells.take(rows))
    is_above = _match_pattern(cells, "^=?[>≥⩾]")
    is_stated = _match_pattern(cells, rf"^{COMPARISON}[-+−]?[.,]?\d")
    is_named = _match_pattern(cells, rf"^{COMPARISON}{LIMIT_NAME}$")
    conditions = {
        Censoring.ABOVE: is_stated & is_above,
        Censoring.BELOW: is_stated,
        Censoring.ABOVE_UNSTATED: is_named & is_above,
        Censoring.BELOW_UNSTATED: is_named | _match_words(cells, BELOW_LIMIT_WORDS),
        Censoring.NO_DATA_WORD: _match_words(cells, NO_DATA_WORDS),
        Censoring.NONE_WORD: _match_words(cells, NONE_WORDS),
    }
    classes[rows] = np.select(list(conditions.values()), list(conditions))
    return classes


def classify_raw_column(raw: pd.Series, missing_codes: Sequence[str]) -> Array:
    """The `Censoring` of each row of a raw column. Cells that are `missing_codes` are not censored."""
    cells = raw.array if isinstance(raw.dtype, pd.CategoricalDtype) else pd.Categorical(raw)
    return _classify_categories(tuple(cells.categories.tolist()), tuple(missing_codes))[cells.codes]


@lru_cache(maxsize=8)  # every column of a wide table may have the same word, such as NA
def _classify_categories(categories: tuple[object, ...], missing_codes: tuple[str, ...]) -> Array:
    """The `Censoring` of each of `categories`, and last that of an unchanged cell."""
    texts = pa.array(map(str, categories), pa.string())
    classes = classify_cells(texts)
    classes[_match_words(pc.utf8_lower(texts), [code.lower() for code in missing_codes])] = 0
    return np.append(classes, np.int8(0))


def infer_limit(values: Array, classes: Array) -> float | None:
    """The limit for cells that state none: the smallest stated limit, or else the smallest positive value."""
    for selected in (classes == Censoring.BELOW, classes == Censoring.UNCENSORED):
        if len(positive := values[selected & (values > 0) & np.isfinite(values)]):
            return float(positive.min())
    return None


def substitute_values(values: Array, classes: Array, policy: str, limit: float | None) -> Array:
    """Apply `policy` to `values`, in which a cell such as <0.01 holds its limit.

    `limit` is that of the cells below an unstated limit; if None, `half` and `limit` leave them missing.
    A cell above a limit takes that limit under every policy but `missing`.
    """
    if policy == "missing":
        return np.where(classes == Censoring.UNCENSORED, values, np.nan)
    result = values.astype(np.float64)
    result[classes == Censoring.ABOVE_UNSTATED] = np.fmax.reduce(result, initial=np.nan)
    is_unstated = np.isin(classes, UNSTATED_BELOW)
    result[is_unstated] = 0 if policy == "zero" else np.nan if limit is None else limit
    # Half of a negative limit would be above it.
    result[np.isin(classes, ANY_BELOW) & (result > 0)] *= {"half": 0.5, "limit": 1, "zero": 0}[policy]
    return result


def count_censored(raw_cells: pd.DataFrame, policy: str, missing_codes: Sequence[str]) -> dict[str, Any]:
    """The value of `Dataset.source["censored"]` for the raw cells of numeric columns; empty if none is."""
    below, above = {}, {}
    for name, raw in raw_cells.items():
        counts = np.bincount(classify_raw_column(raw, missing_codes), minlength=len(Censoring))
        if below_count := int(counts[list(ANY_BELOW)].sum()):
            below[name] = below_count
        if above_count := int(counts[list(ANY_ABOVE)].sum()):
            above[name] = above_count
    return {"policy": policy, "below": below, "above": above} if below or above else {}


def _match_pattern(cells: pa.Array, pattern: str) -> Array:
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def _match_words(cells: pa.Array, words: Sequence[str]) -> Array:
    return pc.is_in(cells, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)
