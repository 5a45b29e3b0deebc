"""The step that every format shares: inferring each column's name, kind and missing values."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array
from workbench.data.column_batches import create_frame, split_batches, stack_columns
from workbench.data.dataset import Kind, get_column_kind, to_categorical
from workbench.data.raw_cells import create_raw_column
from workbench.data.readers.context import RawTable, ReadContext
from workbench.data.readers.inference import numbers
from workbench.data.readers.inference.categories import find_na_codes, merge_spellings
from workbench.data.readers.inference.censored import apply_censoring
from workbench.data.readers.inference.date_columns import parse_date_column
from workbench.data.readers.inference.missing_codes import resolve_missing_codes
from workbench.data.readers.inference.numeric_columns import (
    MAX_EXACT_INTEGER,
    is_code_name,
    parse_numeric_column,
    to_numbers_or_codes,
)
from workbench.data.readers.inference.plain_numbers import MIN_BATCH_COLUMNS, PlainColumn, parse_plain_columns
from workbench.data.readers.inference.text_columns import (
    FORMULA_ESCAPE,
    to_text_or_categories,
)
from workbench.data.roles import get_default_name, is_location_name
from workbench.i18n import format_list, tr

_MAX_SEARCHED_COLUMNS = 50  # for the first that shows a decimal mark


def build_frame(table: RawTable, context: ReadContext) -> pd.DataFrame:
    """Convert `table` to a DataFrame with unique column names and inferred dtypes."""
    names = _deduplicate_names(table.names, context)
    texts = {index: column for index, column in enumerate(table.columns) if isinstance(column, pa.Array)}
    decimals, plain = _parse_plain_columns(table, names, texts, context)
    context.raw_cells |= {names[index]: raw for index, raw in table.raw_cells.items()}
    inferred: dict[int, pd.Series | Array] = {
        index: column
        for index, column in enumerate(table.columns)
        if isinstance(column, np.ndarray) and column.dtype in (np.float64, np.int64)
    }
    for index, (values, raw, _) in plain.items():
        inferred[index] = values
        if raw is not None:
            context.add_raw_cells(names[index], raw)

    def infer_column(index: int) -> tuple[pd.Series, ReadContext]:
        child = context.create_child()  # so that notes come in the columns' order, whichever thread is first
        name, declared = names[index], table.kinds.get(index)
        if index not in texts:
            return _normalize_dtype(pd.Series(table.columns[index], copy=False)), child
        column = _parse_text_column(name, texts[index], decimals[index], declared, child)
        # Where a format declares the kinds, "?" is its syntax for an empty cell.
        rows, words = numbers.find_missing_words(
            texts[index], column.isna().to_numpy(), ("?",) if declared else ()
        )
        if len(rows):
            child.add_raw_cells(name, create_raw_column(len(column), rows, words))
        return column, child

    remaining = [index for index in range(len(names)) if index not in inferred]
    results = context.map_parallel(infer_column, remaining, 0.6, 0.95)
    for index, (column, child) in zip(remaining, results, strict=True):
        inferred[index] = column
        context.notes += child.notes
        context.resolved |= child.resolved
        for name, raw in child.raw_cells.items():
            context.add_raw_cells(name, raw)
    context.raw_cells = {name: context.raw_cells[name] for name in names if name in context.raw_cells}
    columns = {name: inferred[index] for index, name in enumerate(names)}
    for ambiguity in (ambiguity for _, child in results for ambiguity in child.ambiguities):
        if ambiguity.option != "na_cells" or not _marks_missing_as_na(columns, context):
            context.add_ambiguity(ambiguity.option, ambiguity.message, *ambiguity.choices)
    columns = apply_censoring(resolve_missing_codes(columns, context), context)
    floats = [name for name, column in columns.items() if column.dtype == np.float64]
    for batch in split_batches(floats, len(table.columns[0])):
        values = stack_columns([columns[name] for name in batch])
        is_integral = _mask_integer_columns(values)
        columns |= zip(compress(batch, is_integral), values[is_integral].astype(np.int64), strict=True)
    return create_frame(columns)


def _parse_plain_columns(
    table: RawTable, names: list[str], texts: dict[int, pa.Array], context: ReadContext
) -> tuple[dict[int, str], dict[int, PlainColumn]]:
    """Return the decimal marks of the columns that are left to parse, and the plain columns, by index."""
    evidence = texts | table.text_samples
    mark, witness = table.decimal or context.options.decimal, None
    batches = split_batches(list(texts), len(table.columns[0]))
    is_batched = bool(batches) and len(batches[0]) >= MIN_BATCH_COLUMNS
    for index in list(evidence)[:_MAX_SEARCHED_COLUMNS] if is_batched and not mark else ():
        if len(detected := numbers.find_decimal_marks(evidence[index]).detected) == 1:
            mark, witness = min(detected), index
            break
    candidates = {
        index: text
        for index, text in texts.items()
        # A format that declares a kind has its own syntax for missing values.
        if is_batched and index not in table.kinds and not is_code_name(names[index])
    }
    plain = parse_plain_columns(candidates, mark or ".", context)
    if table.decimal or not evidence:
        return dict.fromkeys(texts, table.decimal or "."), plain
    # A plain column can only confirm its mark. That matters if no other column shows one, or some disagree.
    others = {index: text for index, text in evidence.items() if index not in plain or index == witness}
    if mark is None:
        others = {i: text for i, text in evidence.items() if i not in plain or plain[i].may_have_point}
    elif plain and any(numbers.find_decimal_marks(text).detected - {mark} for text in others.values()):
        others = evidence
    decimals = dict(zip(others, detect_decimal_marks(list(others.values()), context), strict=True))
    return decimals, {i: c for i, c in plain.items() if i not in decimals or decimals[i] == (mark or ".")}


def _marks_missing_as_na(columns: Mapping[str, pd.Series | Array], context: ReadContext) -> bool:
    """Whether a numeric column holds NA, which shows that the file writes its missing values so."""
    return any(
        get_column_kind(columns[name]) is Kind.NUMBER and "NA" in raw.cat.categories
        for name, raw in context.raw_cells.items()
    )


def detect_decimal_marks(texts: Sequence[pa.Array], context: ReadContext) -> list[str]:
    """Return each column's decimal mark: the option, its own evidence, or the other columns'."""
    if given := context.options.decimal:
        context.resolved["decimal"] = given
        return [given] * len(texts)
    marks = [numbers.find_decimal_marks(text) for text in texts]
    detected = {mark for column in marks for mark in column.detected}
    if not detected and context.like is not None and (inherited := context.like.read_options.get("decimal")):
        context.resolved["decimal"] = context.implied["decimal"] = inherited
        return [inherited] * len(texts)
    default = "," if detected == {","} else "."
    context.resolved["decimal"] = default if len(detected) < 2 else None
    for text, column in zip(texts, marks, strict=True):
        cell = column.ambiguous_cell
        if cell is None:
            continue
        if len(detected) == 1:
            if default not in cell:
                context.notes.append(
                    tr("“{cell}” is read as thousands, going by the other columns.", cell=cell)
                )
            continue
        # In a comma-separated file a point is a decimal point, unless a column mixes 1.234 and 987.
        is_comma_separated = context.resolved.get("separator") == "," and "." in cell and not detected
        if (
            not is_comma_separated
            or numbers.match_pattern(numbers.sample_cells(text), r"^\s*\d{3}\s*$").any()
        ):
            message = tr(
                "“{cell}” could have decimals or a thousands mark, and nothing says which.", cell=cell
            )
            context.add_ambiguity("decimal", message, ".", ",")
    return [min(column.detected) if len(column.detected) == 1 else default for column in marks]


def downcast_integers(column: pd.Series) -> pd.Series:
    """Cast a column of integers with no missing value to int64, so all formats give the same dtype."""
    is_integral = column.dtype == np.float64 and _mask_integer_columns(column.to_numpy()[None])[0]
    return pd.Series(column.to_numpy(np.int64), column.index, copy=False) if is_integral else column


def _mask_integer_columns(values: Array) -> Array:
    """For each column in `values`, of shape (columns, rows), whether it holds only exact integers."""
    for part in (values[:, :50], values):  # the first rows rule most columns out
        if not (mask := (part == np.trunc(part)).all(axis=1)).any():
            return np.asarray(mask)
    low, high = values.min(axis=1, initial=0), values.max(axis=1, initial=0)
    return np.asarray(mask & (low > -MAX_EXACT_INTEGER) & (high < MAX_EXACT_INTEGER))


def _deduplicate_names(given: Sequence[str], context: ReadContext) -> list[str]:
    cleaned = [(name if name.isprintable() else re.sub(r"[\r\n]+", " ", name)).strip() for name in given]
    cleaned = [re.sub(FORMULA_ESCAPE, r"\1", name) if name.startswith("'") else name for name in cleaned]
    reserved, counts = set(cleaned), dict[str, int]()
    names, renamed = [], []
    for index, name in enumerate(cleaned):
        stem = unique = name or get_default_name(index)
        while unique in counts or (unique != name and unique in reserved):
            counts[stem] = counts.get(stem, 1) + 1
            unique = f"{stem} ({counts[stem]})"
        counts[unique] = 1
        names.append(unique)
        if name and unique != name:
            renamed.append(unique)
    if renamed:
        context.notes.append(tr("Repeated names were numbered: {names}.", names=format_list(renamed)))
    return names


def _normalize_dtype(column: pd.Series) -> pd.Series:
    """Cast a column that the file has already typed to the matching `Dataset` dtype."""
    kind = get_column_kind(column)
    if kind is Kind.DATE:
        return (column.dt.tz_convert(None) if column.dt.tz else column).astype("datetime64[us]")
    if kind is Kind.CATEGORY:
        return pd.Series(to_categorical(column))
    if kind is Kind.NUMBER:
        return column if column.dtype in (np.int64, np.float64) else column.astype(np.float64)
    return to_text_or_categories(pa.chunked_array(column.astype("str"), pa.string()).combine_chunks(), None)


def _parse_text_column(
    name: str, text: pa.Array, decimal: str, declared: Kind | None, context: ReadContext
) -> pd.Series:
    codes = context.options.missing_codes
    is_declared_text = declared in (Kind.CATEGORY, Kind.TEXT)
    expects_na = not is_declared_text and (
        is_location_name(name) or "NA" in context.get_reference_categories(name)
    )
    only_na = expects_na and pc.all(pc.is_in(text, pa.array(["NA", ""]))).as_py()
    is_text = is_declared_text or (only_na and pc.any(pc.equal(text, "NA")).as_py())
    missing_words = (*numbers.MISSING_WORDS, *codes)
    values = None if is_text else numbers.cast_numbers_with_missing(text, decimal, missing_words)
    if values is not None:
        return to_numbers_or_codes(name, text, values, context)
    cells = numbers.trim_cells(text)
    if not is_text:
        is_missing = numbers.match_words(cells, missing_words)
        column = parse_numeric_column(name, cells, is_missing, decimal, declared, context)
        if column is None:
            column = parse_date_column(name, cells, codes, context)
        if column is not None:
            return column
    if is_text or is_missing.any():
        is_missing = numbers.match_words(
            cells, ("", "?", *codes) if is_declared_text else (*numbers.MISSING_MARKERS, *codes)
        )
        if not is_declared_text:
            is_missing &= ~find_na_codes(name, cells, is_missing, context)
        cells = pc.if_else(is_missing, None, cells)
    column = to_text_or_categories(
        cells, Kind.CATEGORY if context.get_reference_categories(name) or only_na else declared
    )
    return (
        merge_spellings(name, column, context)
        if get_column_kind(column) is Kind.CATEGORY and not is_declared_text
        else column
    )
