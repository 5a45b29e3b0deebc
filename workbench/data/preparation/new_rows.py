"""Preparing new rows as a network's training data was prepared. No row is dropped, moved or edited."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.data.dataset import Dataset, Kind, get_column_kind, to_categorical
from workbench.data.editing import rename_column
from workbench.data.encoder import to_float_array
from workbench.data.matching import match_columns, normalize_name
from workbench.data.preparation.steps import PreparationStep, find_lineage, get_column_steps
from workbench.data.readers.inheritance import apply_read_options
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr


def prepare_new_rows(
    like: Dataset, dataset: Dataset, required: Sequence[str] = ()
) -> tuple[Dataset, tuple[str, ...]]:
    """Return `dataset` with the read options and the derived columns of `like`, and notes on that."""
    dataset, notes = apply_read_options(like, rename_file_headings(like, dataset))
    return add_derived_columns(like, dataset, required), notes


def rename_file_headings(like: Dataset, dataset: Dataset) -> Dataset:
    """Return `dataset` with the names of `like` for the columns that have its source file's headings."""
    if not (headings := like.source.get("renamed")) or dataset.frame is like.frame:
        return dataset
    for name, heading in headings.items():
        present = {normalize_name(column): column for column in dataset.columns}
        if name in like.roles and normalize_name(name) not in present and normalize_name(heading) in present:
            dataset = rename_column(dataset, present[normalize_name(heading)], name)
    return dataset


def add_derived_columns(like: Dataset, dataset: Dataset, required: Sequence[str] = ()) -> Dataset:
    """Return `dataset` with the columns that the steps of `like` derive. Values that it has are kept.

    A column that cannot be computed is left out, unless one of `required` needs it: that raises
    `WorkbenchError`.
    """
    dataset = rename_file_headings(like, dataset)
    if not (steps := get_column_steps(like.steps)) or dataset.frame is like.frame:
        return dataset
    frame, converted = dataset.frame.copy(deep=False), apply_read_options(like, dataset)[0].frame
    converted = converted.copy(deep=False)
    names = {normalize_name(name): name for name in frame.columns}
    absent = [name for name in required if normalize_name(name) not in names]
    needed = {name for name in find_lineage(steps, absent) if normalize_name(name) not in names}
    applied_steps = []
    for step in steps:
        try:
            columns = _compute_step_columns(like, step, converted)
        except WorkbenchError as error:
            if outputs := [name for name in step.outputs if name in needed]:
                message = tr("{names} cannot be derived. {reason}", names=format_list(outputs), reason=error)
                raise WorkbenchError(message, "columns") from error
            continue
        matches = match_columns(step.columns, frame)
        applied_steps.append(step.rename_columns(dict(zip(step.columns, matches, strict=True))))
        for output, values in columns.items():
            name = names.get(normalize_name(output), output)
            if name not in frame or frame[name].isna().all():
                converted[name] = frame[name] = values
            elif get_column_kind(frame[name]) is get_column_kind(values) is Kind.NUMBER:
                converted[name] = frame[name] = frame[name].fillna(values)
    if frame.equals(dataset.frame):  # networks recognise their table by the frame's identity
        return dataset
    # The result records the steps, so that a network that takes it as its data still derives the columns.
    added_steps = [step for step in applied_steps if not set(step.outputs) & set(dataset.columns)]
    roles = {**like.roles, **dataset.roles}
    return replace(
        dataset,
        frame=frame,
        roles={name: roles[name] for name in frame.columns},
        display_labels={**like.display_labels, **dataset.display_labels},
        steps=(*dataset.steps, *added_steps),
    )


def _compute_step_columns(like: Dataset, step: PreparationStep, frame: pd.DataFrame) -> dict[str, pd.Series]:
    from workbench.data.preparation.columns import compute_columns  # it loads the expression evaluator

    sources = {
        name: _convert_kind(frame[match], like.get_kind(name))
        for name, match in zip(step.columns, match_columns(step.columns, frame), strict=True)
    }
    return compute_columns(step, pd.DataFrame(sources, frame.index))


def _convert_kind(column: pd.Series, kind: Kind) -> pd.Series:
    if get_column_kind(column) is kind:
        return column
    if kind is Kind.NUMBER:
        return pd.Series(to_float_array(column), column.index)
    if kind is not Kind.DATE:
        return pd.Series(to_categorical(column), column.index)
    dates = pd.to_datetime(column.astype("str"), format="ISO8601", errors="coerce")
    if (is_invalid := (dates.isna() & column.notna()).to_numpy()).any():
        row = int(is_invalid.argmax())
        message = tr(
            "“{value}” in row {row} of “{name}” is not a clear date. Write it as 2024-12-31.",
            value=column.iloc[row],
            row=row + 1,
            name=column.name,
        )
        raise WorkbenchError(message, "columns")
    return dates
