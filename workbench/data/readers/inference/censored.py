"""Reading cells below or above a detection limit, as the `censored` option says."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array
from workbench.data.censoring import (
    AMBIGUOUS,
    COMPARISON,
    STATED,
    UNSTATED_BELOW,
    Censoring,
    classify_cells,
    classify_raw_column,
    count_censored,
    infer_limit,
    substitute_values,
)
from workbench.data.dataset import DETECTION_LIMITS, Dataset, Kind, Role, get_column_kind
from workbench.data.matching import normalize_name
from workbench.data.readers.context import RawTable, ReadContext
from workbench.data.readers.inference.numbers import (
    MISSING_WORDS,
    are_numbers,
    match_words,
    parse_numbers,
    sample_cells,
    trim_cells,
)
from workbench.data.readers.options import CHOICES
from workbench.i18n import format_count, format_list, format_number, tr, tr_noop

DEFAULT_POLICY = "half"
_CONCENTRATION = r"(?P<digit>\d)[ \xa0]*(?P<unit>\pL+/\d* ?\pL+[23²³]?|(?i:pp[mbt]|ntu|unt))$"
_BELOW_NOTES = {
    "half": tr_noop("Cells below a detection limit, taken as half the limit: {counts}."),
    "limit": tr_noop("Cells below a detection limit, taken as the limit: {counts}."),
    "zero": tr_noop("Cells below a detection limit, taken as zero: {counts}."),
    "missing": tr_noop("Cells below a detection limit, taken as missing: {counts}."),
}


def parse_measurements(cells: pa.Array, decimal: str, either_mark: bool) -> tuple[Array, Array]:
    """Each trimmed cell's number and `Censoring`. "<0.01" gives 0.01; a cell with no number gives NaN."""
    classes = classify_cells(cells)
    is_stated = np.isin(classes, STATED)
    if is_stated.any():
        cells = pc.replace_substring_regex(cells, f"^{COMPARISON}", "")
    if classes.any():
        cells = _strip_concentration_unit(cells)
    values = parse_numbers(cells, decimal, either_mark)
    classes[is_stated & np.isnan(values)] = Censoring.UNCENSORED  # such as <2mm
    return values, classes


def _strip_concentration_unit(cells: pa.Array) -> pa.Array:
    """`cells` without their unit, such as mg/L; unchanged if they have different units."""
    units = pc.struct_field(pc.extract_regex(cells, _CONCENTRATION), "unit").drop_null()
    if pc.count_distinct(pc.utf8_lower(units)).as_py() != 1:
        return cells
    return pc.replace_substring_regex(cells, _CONCENTRATION, r"\1")


def mark_censored_text_columns(table: RawTable) -> None:
    """Mark for typing the stored text columns that hold measurements, as a Matlab table's do for "<0.01"."""
    for index, column in enumerate(table.columns):
        if isinstance(column, pa.Array) or table.roles.get(index) in (Role.ID, Role.LABEL):
            continue
        if get_column_kind(series := pd.Series(column, copy=False)) is Kind.TEXT:
            text = pa.chunked_array(series.astype("str"), pa.string()).combine_chunks()
            cells = trim_cells(sample_cells(text))
            is_censored, is_number = classify_cells(cells) > 0, are_numbers(cells)
            is_measured = is_censored | is_number | match_words(cells, MISSING_WORDS)
            if is_censored.any() and is_number.any() and is_measured.all():
                table.columns[index] = text
                table.kinds.pop(index, None)


def get_detection_limit(dataset: Dataset, name: str) -> float | None:
    """The limit that a cell such as ND has in the numeric column `name`."""
    if name in (limits := dataset.source.get(DETECTION_LIMITS, {})):
        return float(limits[name])
    return infer_limit(dataset.frame[name].to_numpy(np.float64), np.zeros(len(dataset), np.int8))


def apply_censoring(
    columns: Mapping[str, pd.Series | Array], context: ReadContext
) -> dict[str, pd.Series | Array]:
    """Replace the censored cells, which `context.raw_cells` identifies.

    Records an ambiguity if no policy was given.
    """
    classified = {
        name: classes
        for name in columns
        if name in context.raw_cells
        and get_column_kind(columns[name]) is Kind.NUMBER
        and (classes := classify_raw_column(context.raw_cells[name], context.options.missing_codes)).any()
    }
    given_limits = _match_given_limits(columns, context)
    context.detection_limits |= given_limits
    if not classified:
        return dict(columns)
    policy = _choose_policy(classified, context)
    # Beside columns with real detection limits, "none" is a count of zero.
    only_none = {
        name
        for name, classes in classified.items()
        if set(np.unique(classes[classes > 0])) == {Censoring.NONE_WORD}
    }
    replaced, limit_notes = {}, []
    for name, classes in classified.items():
        values, limit = np.asarray(columns[name], np.float64), given_limits.get(name)
        if limit is None and context.like and (reference := context.find_reference_column(name, Kind.NUMBER)):
            limit = get_detection_limit(context.like, reference)
        if limit is None:
            limit = (
                0.0
                if name in only_none and len(only_none) < len(classified)
                else infer_limit(values, classes)
            )
        if limit is not None:
            context.detection_limits[name] = limit
        if policy in ("half", "limit") and np.isin(classes, UNSTATED_BELOW).any():
            context.resolved["detection_limits"] = context.options.detection_limits
            limit_notes += [] if name in given_limits else [_describe_limit(name, limit)]
        replaced[name] = pd.Series(substitute_values(values, classes, policy, limit), copy=False)
    if "censored" in context.implied or context.options.censored:
        raw_cells = pd.DataFrame({name: context.raw_cells[name] for name in classified}, copy=False)
        context.notes += describe_censored(count_censored(raw_cells, policy, context.options.missing_codes))
        context.notes += limit_notes
    return {**columns, **replaced}


def _match_given_limits(columns: Collection[str], context: ReadContext) -> dict[str, float]:
    if not (given := context.options.detection_limits):
        return {}
    names = {normalize_name(name): name for name in columns} | {name: name for name in columns}
    matches = {name: names.get(name, names.get(normalize_name(name))) for name in given}
    if unknown := [name for name, match in matches.items() if match is None]:
        context.notes.append(
            tr("Detection limits for columns that do not exist: {names}.", names=format_list(unknown))
        )
    return {match: given[name] for name, match in matches.items() if match is not None}


def _choose_policy(classified: Mapping[str, Array], context: ReadContext) -> str:
    """The given policy, or else a provisional one. Only cells that are clearly censored have a default."""
    context.resolved["censored"] = context.options.censored
    if context.options.censored:
        return context.options.censored
    if context.options.odd_cells == "missing":
        context.resolved["censored"] = context.implied["censored"] = "missing"
        return "missing"
    ambiguous = {name: np.isin(classes, AMBIGUOUS) for name, classes in classified.items()}
    if any(mask.any() for mask in ambiguous.values()):
        message = tr(
            "Cells such as {cells} may be missing, zero, or below a detection limit: {counts}.",
            cells=_list_examples(ambiguous, context),
            counts=_format_counts({name: int(mask.sum()) for name, mask in ambiguous.items()}),
        )
        context.add_ambiguity("censored", message, "missing", "zero", "half", "limit")
        return "missing"
    censored = {name: classes > 0 for name, classes in classified.items()}
    message = tr(
        "Cells such as {cells} are beyond a detection limit: {counts}.",
        cells=_list_examples(censored, context),
        counts=_format_counts({name: int(mask.sum()) for name, mask in censored.items()}),
    )
    context.add_ambiguity("censored", message, *CHOICES["censored"], default=DEFAULT_POLICY)
    context.implied["censored"] = DEFAULT_POLICY
    return DEFAULT_POLICY


def _list_examples(masks: Mapping[str, Array], context: ReadContext) -> str:
    cells = dict.fromkeys(
        cell for name, mask in masks.items() for cell in context.raw_cells[name][mask].unique()
    )
    return format_list(list(cells)[:3])


def _format_counts(counts: Mapping[str, int]) -> str:
    return format_list(
        [tr("{n} in “{name}”", n=format_count(n), name=name) for name, n in counts.items() if n], quote=False
    )


def describe_censored(censored: Mapping[str, Any]) -> list[str]:
    """A sentence for each side of `Dataset.source["censored"]` that has cells."""
    if not censored:
        return []
    above_note = (
        tr_noop("Cells above a detection limit, taken as missing: {counts}.")
        if censored["policy"] == "missing"
        else tr_noop("Cells above a detection limit, taken as the limit: {counts}.")
    )
    notes = {"below": _BELOW_NOTES[censored["policy"]], "above": above_note}
    return [tr(note, counts=_format_counts(censored[side])) for side, note in notes.items() if censored[side]]


def _describe_limit(name: str, limit: float | None) -> str:
    if limit is None:
        return tr(
            "“{name}” has no known detection limit, so its cells below it are missing. "
            "Give one with --detection-limits.",
            name=name,
        )
    return tr(
        "In “{name}”, cells that state no detection limit take {limit} as theirs (--detection-limits).",
        name=name,
        limit=format_number(limit, 8),
    )
