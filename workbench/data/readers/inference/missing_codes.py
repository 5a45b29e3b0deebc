"""Sentinel numbers, such as -999, that represent a missing value."""

from collections.abc import Mapping
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.arrays import Array
from workbench.data.column_batches import split_batches, stack_columns
from workbench.data.dataset import NO_CODE, Kind, get_column_kind
from workbench.data.raw_cells import create_raw_column
from workbench.data.readers.context import ReadContext
from workbench.data.readers.inference.numbers import parse_numbers
from workbench.data.readers.options import ReadOptions
from workbench.data.roles import is_id_name
from workbench.i18n import format_count, format_list, tr

_NINES = (999, 9999, 99999, 999999, 999.9, 9999.9, 999.99)
_COMMON_CODES = (*_NINES, *(-code for code in (*_NINES, 9, 99, 99.9, 99.99, 200, 888, 8888, 32767, 32768)))


def resolve_missing_codes(
    columns: dict[str, pd.Series | Array], context: ReadContext
) -> dict[str, pd.Series | Array]:
    """Mask the given codes, or else record an ambiguity for values that look like one.

    A code inherited from `context.like` is applied, and does not rule out another.
    """
    context.resolved["missing_code"] = context.options.missing_code
    if context.options.missing_codes:
        masked = mask_missing_codes(columns, context.options)
        for name, (_, raw) in masked.items():
            context.add_raw_cells(name, raw)
        context.notes.append(
            describe_masked_cells(context.options, sum(raw.count() for _, raw in masked.values()))
        )
        columns = columns | {name: column for name, (column, _) in masked.items()}
    if context.options.missing_code is None or context.inherits_missing_code:
        names = [
            n for n, column in columns.items() if get_column_kind(column) is Kind.NUMBER and not is_id_name(n)
        ]
        candidates = context.map_parallel(
            lambda batch: _find_candidate_codes(stack_columns([columns[name] for name in batch])),
            split_batches(names, len(next(iter(columns.values())))),
            0.95,
            0.98,
        )
        _report_candidate_codes(dict(zip(names, chain.from_iterable(candidates), strict=True)), context)
    return columns


def mask_missing_codes(
    columns: Mapping[str, pd.Series | Array], options: ReadOptions
) -> dict[str, tuple[pd.Series, pd.Series]]:
    """For each numeric column that holds a code: the column with NaN for it, and the raw column."""
    codes = parse_numbers(
        pa.array([code.replace(",", ".") for code in options.missing_codes], pa.string()), "."
    )
    # A code stored in single precision is not quite the one typed.
    codes = np.append(codes, codes[np.abs(codes) < 1e38].astype(np.float32))
    masked = {}
    for name, column in columns.items():
        if get_column_kind(column) is Kind.NUMBER and (is_code := np.isin(np.asarray(column), codes)).any():
            cells = pa.array(np.asarray(column)[is_code]).cast(pa.string())
            masked[name] = (
                pd.Series(column).mask(is_code),
                create_raw_column(len(column), np.flatnonzero(is_code), cells),
            )
    return masked


def describe_masked_cells(options: ReadOptions, cell_count: int) -> str:
    shown = format_list(options.missing_codes, quote=False)
    return tr(
        "Numbers taken as missing because they are {code}: {n}.", code=shown, n=format_count(cell_count)
    )


def _report_candidate_codes(candidates: dict[str, list[float]], context: ReadContext) -> None:
    if context.like is not None and context.inherits_missing_code and any(candidates.values()):
        # Values that the reference dataset holds were accepted as real.
        numeric = context.like.frame.select_dtypes("number")
        found = {code for codes in candidates.values() for code in codes}
        accepted = {code for code in found if any(np.isclose(c, code).any() for _, c in numeric.items())}
        candidates = {
            name: [code for code in codes if code not in accepted] for name, codes in candidates.items()
        }
    if codes := [f"{code:g}" for code in sorted({code for found in candidates.values() for code in found})]:
        message = tr(
            "{code} lies far from the other values of {names}, and may stand for a missing value.",
            code=format_list(codes, quote=False),
            names=format_list([name for name, found in candidates.items() if found], max_count=3),
        )
        inherited = context.options.missing_codes
        context.add_ambiguity(
            "missing_code", message, ";".join([*inherited, *codes]), ";".join(inherited) or NO_CODE
        )


def _find_candidate_codes(columns: Array) -> list[list[float]]:
    """For each of `columns`, of shape (columns, rows), the extremes that are common, outlying sentinels."""
    extremes = np.array([np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)], np.float64).T
    is_common = np.isin(extremes.clip(-1e9, 1e9).round(2), _COMMON_CODES)
    return [
        _select_outliers(columns[index], set(extremes[index, is_common[index]].tolist())) if has_code else []
        for index, has_code in enumerate(is_common.any(axis=1).tolist())
    ]


def _select_outliers(values: Array, codes: set[float]) -> list[float]:
    """Return the `codes` that are far from the other `values`."""
    found = []
    for code in codes:
        rest = values[(values != code) & ~np.isnan(values)]
        low, high = (float(rest.min()), float(rest.max())) if len(rest) else (0.0, 0.0)
        if code == -9:  # also a plausible measurement
            is_outlier = low >= 0 and len(rest) >= 10
        elif code < 0:
            is_outlier = code < low and (low >= 0 or low - code > min(high - low, -code / 2))
        else:
            is_outlier = high < code / 2 and code - high > high - low
        if is_outlier:
            found.append(round(code, 2))
    return found
