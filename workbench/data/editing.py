"""Edits to a table. Each returns a new `Dataset` and does not modify its argument."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from workbench.arrays import Array
from workbench.data.censoring import classify_cells
from workbench.data.dataset import (
    AUTO_IGNORED,
    DETECTION_LIMITS,
    Dataset,
    Kind,
    Role,
    UnpreparedTable,
    get_column_kind,
    to_categorical,
)
from workbench.data.matching import match_columns, normalize_name
from workbench.data.preparation.steps import MAX_ROW_NAMES, DeleteRowsStep
from workbench.data.raw_cells import create_raw_column, merge_raw_columns, restore_column
from workbench.data.readers.inference.columns import downcast_integers
from workbench.data.readers.inference.conversion import convert_numbers
from workbench.data.readers.inference.dates import find_ambiguous_year, is_date_or_time, parse_dates
from workbench.data.readers.inference.numbers import (
    MISSING_WORDS,
    NUMERIC_PLACEHOLDERS,
    UNIT,
    is_number,
    match_pattern,
    match_words,
    trim_cells,
)
from workbench.data.readers.inheritance import get_value_options
from workbench.data.readers.options import ReadOptions
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr


def with_kind(dataset: Dataset, column: str, kind: Kind) -> Dataset:
    """Convert `column` to `kind`. Text and date columns lose the roles INPUT and TARGET.

    Raises `WorkbenchError`, naming the cell, if a value would be lost.
    """
    values, raw = dataset.frame[column], dataset.get_raw_columns().get(column)
    if (
        raw is not None
        and dataset.get_kind(column) in (Kind.NUMBER, Kind.DATE)
        and kind in (Kind.CATEGORY, Kind.TEXT)
    ):
        # The text is "<0.01" or "30%", not the number that replaced it.
        is_written = values.notna() & raw.notna()
        if is_written.any():
            values = restore_column(
                _convert_column(values, Kind.TEXT, dataset, column)[0], raw.where(is_written)
            )
            values, raw = values.rename(column), raw.mask(is_written)
    values, converted_raw = _convert_column(values, kind, dataset, column)
    changed = _with_column(dataset, column, values, merge_raw_columns(raw, converted_raw))
    is_untrainable = kind in (Kind.TEXT, Kind.DATE) and dataset.roles[column] in (Role.INPUT, Role.TARGET)
    return changed.with_roles({column: Role.IGNORED}) if is_untrainable else changed


def rename_column(dataset: Dataset, column: str, name: str) -> Dataset:
    """Rename `column` to `name`, which must be unique and not blank."""
    name = name.strip()
    if not name:
        raise WorkbenchError(tr("A column needs a name."), "name")
    if name != column and name in dataset.columns:
        raise WorkbenchError(tr("There is already a column “{name}”.", name=name), "name")
    roles = _rename_keys(dataset.roles, {column: name})
    # The source file still has the original name, which `refresh_dataset` needs.
    originals = dict(dataset.source.get("renamed", {}))
    originals[name] = originals.pop(column, column)
    source = {**dataset.source, "renamed": originals} if dataset.source else {}
    if source.get("split_column") == column:
        source["split_column"] = name
    if AUTO_IGNORED in source:
        source[AUTO_IGNORED] = [name if old == column else old for old in source[AUTO_IGNORED]]
    if DETECTION_LIMITS in source:
        source[DETECTION_LIMITS] = _rename_keys(source[DETECTION_LIMITS], {column: name})
    changed = replace(
        dataset,
        frame=dataset.frame.rename(columns={column: name}),
        roles=roles,
        source=source,
        display_labels=_rename_keys(dataset.display_labels, {column: name}),
        steps=tuple(step.rename_columns({column: name}) for step in dataset.steps),
    )
    if dataset.unprepared is not None and column in dataset.unprepared.frame:
        unprepared = rename_column(dataset.get_unprepared(), column, name)
        changed = replace(
            changed, unprepared=UnpreparedTable.from_dataset(unprepared, dataset.unprepared.rows)
        )
    return changed.with_raw_cells(_rename_keys(dataset.get_raw_columns(), {column: name}))


def _rename_keys[T](values: Mapping[str, T], names: Mapping[str, str]) -> dict[str, T]:
    return {names.get(name, name): value for name, value in values.items()}


def with_cell(dataset: Dataset, row: int, column: str, text: str) -> Dataset:
    """Set the cell at `row` and `column` by parsing `text`.

    Empty text gives a missing value. A number may have a decimal point or a decimal comma.
    """
    values = dataset.frame[column]
    cell = pd.Series([text.strip() or None], index=[row], dtype="str", name=column)
    parsed, parsed_raw = _convert_column(cell, get_column_kind(values), dataset, column)
    if (raw := dataset.get_raw_columns().get(column)) is not None:
        raw = raw.mask(raw.index == row)
    raw = merge_raw_columns(raw, None if parsed_raw is None else parsed_raw.reindex(values.index))
    return _with_column(
        dataset, column, _concatenate_columns([values.iloc[:row], parsed, values.iloc[row + 1 :]]), raw
    )


def with_rows(dataset: Dataset, rows: pd.DataFrame | Mapping[str, ArrayLike]) -> Dataset:
    """Append `rows`, given by column name. Omitted columns get missing values."""
    if dataset.pictures is not None:
        raise WorkbenchError(tr("Rows cannot be added to a folder of images."), "data")
    new_rows = pd.DataFrame(rows)
    new_rows.columns = match_columns(list(new_rows.columns), dataset.frame)
    index = pd.RangeIndex(len(dataset) + len(new_rows))
    columns = {}
    raw_columns: dict[str, pd.Series | None] = {
        name: raw.reindex(index) for name, raw in dataset.get_raw_columns().items()
    }
    for name, old in dataset.frame.items():
        new = (
            new_rows[name] if name in new_rows else pd.Series([None] * len(new_rows), dtype="str", name=name)
        )
        values, raw = _convert_column(new, get_column_kind(old), dataset, name)
        columns[name] = _concatenate_columns([old, values])
        if raw is not None:
            raw = raw.set_axis(index[len(dataset) :]).reindex(index)
            raw_columns[name] = merge_raw_columns(raw_columns.get(name), raw)
    changed = replace(
        _record_row_change(dataset, "added", len(new_rows)), frame=pd.DataFrame(columns), caller_index=None
    )
    if dataset.unprepared is not None:
        unprepared = dataset.get_unprepared()
        added_rows = len(unprepared) + np.arange(len(new_rows))
        unprepared = with_rows(unprepared, new_rows[[name for name in new_rows if name in unprepared.frame]])
        all_rows = np.append(dataset.unprepared.rows, added_rows)
        changed = replace(changed, unprepared=UnpreparedTable.from_dataset(unprepared, all_rows))
    return changed.with_raw_cells(raw_columns)


def without_rows(dataset: Dataset, rows: ArrayLike) -> Dataset:
    """Remove `rows`, given as indices or as a boolean mask. After other steps, that is a step too."""
    kept = np.ones(len(dataset), bool)
    if np.size(rows):
        kept[np.asarray(rows)] = False
    if dataset.unprepared is None:
        dataset = _record_row_change(dataset, "erased", int((~kept).sum()))
    elif not kept.all():
        dataset = replace(
            dataset, steps=(*dataset.steps, create_deletion_step(dataset, np.flatnonzero(~kept)))
        )
    return take_rows(dataset, np.flatnonzero(kept))


def create_deletion_step(dataset: Dataset, rows: Array) -> DeleteRowsStep:
    """Return the step that deletes the row indices `rows`. A row without an ID has its number in the file."""
    unprepared_rows = dataset.get_unprepared_rows()[rows]
    names = dataset.get_unprepared().row_names(unprepared_rows[:MAX_ROW_NAMES])
    return DeleteRowsStep(rows=tuple(unprepared_rows.tolist()), row_names=tuple(names))


def take_rows(dataset: Dataset, rows: Array) -> Dataset:
    """Keep the row indices `rows`, in that order. Unlike `select_rows`, it keeps the source and steps."""
    remaining = dataset.select_rows(rows, dataset.name)
    categories = {
        name: to_categorical(remaining.frame[name])
        for name in remaining.columns
        if remaining.get_kind(name) is Kind.CATEGORY
    }
    if dataset.unprepared is not None:
        dataset = replace(dataset, unprepared=replace(dataset.unprepared, rows=dataset.unprepared.rows[rows]))
    frame = _assign_columns(remaining.frame, categories)
    changed = replace(dataset, frame=frame, pictures=remaining.pictures, caller_index=remaining.caller_index)
    return changed.with_raw_cells(remaining.get_raw_columns())


def _record_row_change(dataset: Dataset, key: str, row_count: int) -> Dataset:
    """Add `row_count` to `source[key]`, so that reports can state the rows added or erased manually."""
    total = dataset.source.get(key, 0) + row_count
    return replace(dataset, source={**dataset.source, key: total}) if row_count else dataset


def with_file_headings(dataset: Dataset, headings: Mapping[str, str]) -> Dataset:
    """Return `dataset` with `headings`, a newer file's heading by column name, for `refresh_dataset`."""
    names = match_columns(list(headings), dataset.get_unprepared().frame)
    originals = {**dataset.source.get("renamed", {}), **dict(zip(names, headings.values(), strict=True))}
    return replace(dataset, source={**dataset.source, "renamed": originals})


def refresh_dataset(old: Dataset, new: Dataset) -> Dataset:
    """Return the data of `new` with the name, column names, kinds, roles and display labels of `old`.

    Columns that only `new` has get the role IGNORED. The steps of `old` are not applied.
    """
    old, new = old.get_unprepared(), new.get_unprepared()
    for name, original in new.source.get("renamed", {}).items():  # `new` may have been refreshed already
        if name in new.columns and original not in new.columns:
            new = rename_column(new, name, original)
    originals = old.source.get("renamed", {})
    present = {normalize_name(name) for name in new.columns}
    source_names = {
        name: name
        if normalize_name(originals.get(name, name)) not in present and normalize_name(name) in present
        else originals.get(name, name)
        for name in old.columns
    }
    removed = [
        name
        for name in old.get_columns_with_role(Role.IGNORED)
        if normalize_name(source_names[name]) not in present
    ]
    kept = [name for name in old.columns if name not in removed]
    names = dict(zip(match_columns([source_names[name] for name in kept], new.frame), kept, strict=True))
    taken = {*names, *kept}
    added = [name for name in new.columns if name not in taken]
    for new_name, name in names.items():
        if new.get_kind(new_name) is not old.get_kind(name):
            new = with_kind(new, new_name, old.get_kind(name))
    names |= {name: name for name in added}
    frame = new.frame[list(names)].set_axis(list(names.values()), axis=1)
    notes = list(new.notes)
    if added:
        notes.append(
            tr("New columns are ignored until they are given a role: {names}.", names=format_list(added))
        )
    if removed:
        notes.append(tr("Ignored columns that the newer file lacks: {names}.", names=format_list(removed)))
    roles = {name: old.roles.get(name, Role.IGNORED) for name in frame.columns}
    source = {**new.source, "renamed": originals} if originals else new.source
    if AUTO_IGNORED in old.source or AUTO_IGNORED in source:
        source = {**source, AUTO_IGNORED: [name for name in old.source.get(AUTO_IGNORED, ()) if name in kept]}
    if DETECTION_LIMITS in source:
        source = {**source, DETECTION_LIMITS: _rename_keys(source[DETECTION_LIMITS], names)}
    changed = replace(
        new, name=old.name, frame=frame, roles=roles, notes=tuple(dict.fromkeys(notes)), source=source
    )
    changed = replace(changed, display_labels=old.display_labels)
    return changed.with_raw_cells(
        {names[name]: raw for name, raw in new.get_raw_columns().items() if name in names}
    )


def _assign_columns(frame: pd.DataFrame, columns: Mapping[str, object]) -> pd.DataFrame:
    copy = frame.copy(deep=False)
    for name, values in columns.items():
        copy[name] = values
    return copy


def _with_column(dataset: Dataset, name: str, values: pd.Series, raw: pd.Series | None) -> Dataset:
    changed = replace(dataset, frame=_assign_columns(dataset.frame, {name: values}))
    return changed.with_raw_cells({**dataset.get_raw_columns(), name: raw})


def _concatenate_columns(parts: Sequence[pd.Series]) -> pd.Series:
    if get_column_kind(parts[0]) is not Kind.CATEGORY:
        return pd.concat(parts, ignore_index=True)
    # The old categories keep their order, and so their colours.
    return pd.Series(
        pd.api.types.union_categoricals([_to_text_categories(part) for part in parts])
    ).cat.remove_unused_categories()


def _to_text_categories(column: pd.Series) -> pd.Categorical:
    return pd.Categorical.from_codes(column.cat.codes, column.cat.categories.astype("str"))


def _convert_column(
    column: pd.Series, kind: Kind, dataset: Dataset, name: str
) -> tuple[pd.Series, pd.Series | None]:
    """Convert `column` to `kind` with the read options of column `name`; also return its raw column."""
    if kind is Kind.CATEGORY:
        return pd.Series(to_categorical(column), column.index), None
    if kind is get_column_kind(column) and column.dtype != object:
        return column, None
    text = pd.Series(to_categorical(column), column.index).astype("str")
    if kind is Kind.TEXT:
        return text, None
    cells = trim_cells(pa.array(text, pa.string()))
    options = ReadOptions(**get_value_options(dataset))
    codes = [code for code in options.missing_codes if not is_number(code)]
    filled_rows = np.flatnonzero(
        ~match_words(cells, (*(MISSING_WORDS if kind is Kind.NUMBER else NUMERIC_PLACEHOLDERS), *codes))
    )
    cells, raw = cells.take(filled_rows), None
    if kind is Kind.NUMBER:
        numbers, is_valid = convert_numbers(cells, dataset, name, options)
        values, is_changed = pd.Series(numbers), (classify_cells(cells) > 0) | match_pattern(cells, UNIT)
        if is_changed.any():
            raw = create_raw_column(len(column), filled_rows[is_changed], cells.filter(is_changed))
            raw = raw.set_axis(column.index)
    else:
        values = _parse_date_cells(cells, options.date_order)
        is_valid = values.notna().to_numpy()
    if not is_valid.all():
        index = int(is_valid.argmin())
        error_fields = {
            "name": column.name,
            "value": cells[index].as_py(),
            "row": column.index[filled_rows[index]] + 1,
        }
        raise WorkbenchError(
            tr("“{value}” in row {row} of “{name}” is not a number.", **error_fields)
            if kind is Kind.NUMBER
            else tr(
                "“{value}” in row {row} of “{name}” is not a clear date. Write it as 2024-12-31.",
                **error_fields,
            ),
            "columns",
        )
    return downcast_integers(
        values.set_axis(filled_rows).reindex(range(len(column))).set_axis(column.index)
    ), raw


def _parse_date_cells(cells: pa.Array, order: str | None) -> pd.Series:
    """Parse `cells` as dates. On failure, the result is missing from the first invalid cell onwards."""
    dates_by_order = parse_dates(cells, year_first=order == "ymd")
    if order in dates_by_order:
        return dates_by_order[order]
    if len(dates_by_order) == 1 and (order or not find_ambiguous_year(cells)):
        return next(iter(dates_by_order.values()))
    invalid_index = next(
        (index for index, cell in enumerate(cells.to_pylist()) if not is_date_or_time(cell)), 0
    )
    return pd.Series([pd.Timestamp(0)] * invalid_index, dtype="datetime64[us]").reindex(range(len(cells)))
