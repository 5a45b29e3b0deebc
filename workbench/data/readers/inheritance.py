"""Reading new rows with the choices that were made for a network's training data."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.censoring import classify_cells
from workbench.data.dataset import IMPLIED_OPTIONS, Dataset, Kind, Role, get_column_kind, get_column_kinds
from workbench.data.matching import normalize_name
from workbench.data.preparation.steps import find_source_columns
from workbench.data.raw_cells import restore_column
from workbench.data.readers.inference.conversion import convert_numbers
from workbench.data.readers.inference.missing_codes import describe_masked_cells, mask_missing_codes
from workbench.data.readers.inference.numbers import (
    are_numbers,
    find_decimal_marks,
    match_pattern,
    match_words,
    trim_cells,
)
from workbench.data.readers.options import VALUE_OPTIONS, ReadOptions, ReadResult
from workbench.data.roles.columns import Columns
from workbench.errors import WorkbenchError
from workbench.i18n import tr

# `decimal` and `detection_limits` are not copied: the readers fall back on `ReadContext.like` for them.
_FALLBACK_OPTIONS = ("decimal", "detection_limits")
_ENCODING_SAMPLE_BYTES = 1 << 20


def get_value_options(like: Dataset) -> dict[str, Any]:
    """Return the read options of `like` that interpret cell values. They apply to any format."""
    return {name: value for name, value in like.read_options.items() if name in VALUE_OPTIONS}


def get_refresh_options(previous: Dataset, path: Path) -> dict[str, Any]:
    """Return the read options for `path`, a newer version of `previous`. Its layout needs the same format."""
    if Path(previous.source.get("path", "")).suffix.lower() != path.suffix.lower():
        return get_value_options(previous)
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in previous.read_options.items()
    }


def read_with_inherited_options(
    path: Path, options: ReadOptions, like: Dataset, read: Callable[[ReadOptions], ReadResult]
) -> ReadResult:
    """Call `read` with `options`, completed from `like`.

    Choices about the layout, such as `header_row` or `sheet`, are dropped if the file matches the input
    columns of `like` better without them.
    """
    inherited = {
        name: value
        for name, value in like.read_options.items()
        if getattr(options, name) is None and name not in _FALLBACK_OPTIONS
    }
    if "encoding" in inherited and _is_unicode(path):
        del inherited["encoding"]
    names_by_heading = like.get_names_by_heading()
    expected = {
        name: like.get_kind(name)
        for name in find_source_columns(like.steps, like.get_columns_with_role(Role.INPUT))
        if len(like)
    }
    scored_results, errors = list[tuple[tuple[int, int], ReadResult]](), []
    for candidate in _iter_candidates(inherited):
        try:
            read_result = read(replace(options, **candidate))
        except WorkbenchError as error:
            errors.append(error)
            continue
        match_count = sum(
            expected.get(name if name in expected else names_by_heading.get(normalize_name(name), "")) is kind
            for name, kind in get_column_kinds(read_result.dataset.frame).items()
        )
        if match_count >= len(expected) and not read_result.ambiguities:
            return read_result
        scored_results.append(((match_count, -len(read_result.ambiguities)), read_result))
    if not scored_results:
        raise errors[-1]
    return max(scored_results, key=lambda scored: scored[0])[1]


def _iter_candidates(inherited: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield all of `inherited`; then omit each layout option in turn; then omit all of them."""
    layout = [name for name in inherited if name not in VALUE_OPTIONS]
    for dropped in [[], *([name] for name in layout), *([layout] if len(layout) > 1 else [])]:
        yield {name: value for name, value in inherited.items() if name not in dropped}


def _is_unicode(path: Path) -> bool:
    """Whether the file shows its encoding, by a byte order mark or by UTF-8 beyond ASCII."""
    with suppress(OSError, UnicodeDecodeError), path.open("rb") as file:
        start = file.read(_ENCODING_SAMPLE_BYTES)
        has_bom = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return has_bom or not codecs.getincrementaldecoder("utf_8")().decode(start).isascii()
    return False


def apply_read_options(like: Dataset, dataset: Dataset) -> tuple[Dataset, tuple[str, ...]]:
    """`dataset`, which is already in memory, as the choices of `like` would read it; and notes on that.

    A choice that was made explicitly for `dataset` is kept.
    """
    implied = dataset.source.get(IMPLIED_OPTIONS, ())
    explicit = {name: value for name, value in dataset.read_options.items() if name not in implied}
    inherited = get_value_options(like)
    options = ReadOptions(**(inherited | explicit))
    raw_cells = dataset.get_raw_columns()
    columns = Columns(dataset.frame)
    names = [name for name, kind in columns.kinds.items() if name in raw_cells or kind is not Kind.NUMBER]
    references = like.get_names_by_heading() if names and len(like) else {}
    changed, notes = {}, []
    for name in names:
        if (reference := references.get(normalize_name(name))) is None:
            continue
        column, raw = columns[name], raw_cells.get(name)
        if like.get_kind(reference) is Kind.NUMBER and options.detection_limits is None:
            if (converted := _convert_column(column, raw, like, reference, options)) is not column:
                changed[name] = converted
        elif (
            like.get_kind(reference) is Kind.CATEGORY
            and raw is not None
            and get_column_kind(column) is not Kind.DATE
        ):
            is_restored = raw.isin(like.frame[reference].cat.categories) | (
                column.notna() & (options.spellings == "keep")
            )
            changed[name] = restore_column(column.astype("str"), raw.where(is_restored))
    if "missing_code" not in explicit and options.missing_codes:
        blanked = mask_missing_codes({**columns, **changed}, options)
        if cell_count := sum(raw.count() for _, raw in blanked.values()):
            notes.append(describe_masked_cells(options, cell_count))
        changed |= {name: column for name, (column, _) in blanked.items()}
    if dataset.source.get("censored") and inherited.get("censored", options.censored) != options.censored:
        message = tr(
            "These rows were read with --censored {own}, and the training data with --censored {inherited}.",
            own=options.censored,
            inherited=inherited["censored"],
        )
        notes.append(message)
    if changed:
        dataset = replace(dataset, frame=_replace_columns(dataset.frame, changed))
    if inherited:
        dataset = replace(dataset, source={**dataset.source, "options": inherited | explicit})
    return dataset, tuple(notes)


def _replace_columns(frame: pd.DataFrame, columns: dict[str, pd.Series]) -> pd.DataFrame:
    kept = frame.drop(columns=list(columns))
    return pd.concat([kept, pd.DataFrame(columns, copy=False)], axis=1)[frame.columns]


def _convert_column(
    column: pd.Series, raw: pd.Series | None, like: Dataset, reference: str, options: ReadOptions
) -> pd.Series:
    """Convert the cells whose value depends on `options`. The encoder reports any other that is no number."""
    is_numeric = get_column_kind(column) is Kind.NUMBER
    text = pd.Categorical(raw if is_numeric and raw is not None else column.astype("str"))
    cells = trim_cells(pa.array(text.categories, pa.string()))
    is_code = match_words(cells, options.missing_codes) & ~are_numbers(cells)
    selected = (
        match_pattern(cells, "%$") | ((classify_cells(cells) > 0) & bool(options.censored))
    ) & ~is_code
    if not (selected.any() or is_code.any()) or find_decimal_marks(cells.filter(selected)).ambiguous_cell:
        return column
    values = np.full(len(cells) + 1, np.nan)
    values[:-1][selected], is_valid = convert_numbers(cells.filter(selected), like, reference, options)
    selected[selected] = is_valid
    replaced = np.append(selected | is_code, False)[text.codes]
    result = column.to_numpy(np.float64 if is_numeric else object, copy=True)
    result[replaced] = values[text.codes[replaced]]
    return pd.Series(result, column.index)
