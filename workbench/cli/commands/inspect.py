"""`workbench inspect`: print a column summary to standard output, and the read options to standard error."""

import argparse
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.cli.options.reading import CHARACTERS_BY_NAME, add_reading_options, read_with_notes
from workbench.cli.process import print_message, strip_control_characters
from workbench.data.column_batches import iter_numeric_batches
from workbench.data.dataset import Dataset, Kind, Role, get_column_kind
from workbench.data.readers import ReadResult, raise_if_ambiguous
from workbench.data.readers.inference.censored import describe_censored
from workbench.data.readers.options import format_flag, format_limits
from workbench.data.roles import describe_unused_columns
from workbench.i18n import format_count, format_list, format_number, tr


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=tr("a data file, or a folder of images"))
    add_reading_options(parser)


def run_command(arguments: argparse.Namespace) -> None:
    result = read_with_notes(arguments.file, arguments)
    for line in _format_read_options(result):
        print_message(line)
    print(strip_control_characters("\n".join(_format_summary(result.dataset))))
    raise_if_ambiguous(result)
    for ambiguity in result.ambiguities:
        print_message(ambiguity.to_error())


def _format_read_options(result: ReadResult) -> list[str]:
    character_names = {character: word for word, character in reversed(CHARACTERS_BY_NAME.items())}

    def format_value(value: Any) -> str:
        if isinstance(value, Mapping):
            return f'"{format_limits(value)}"'
        return ",".join(value) if isinstance(value, tuple) else character_names.get(value, str(value))

    flags = [
        f"{format_flag(option)} {format_value(value)}"
        for option in result.applicable
        if (value := getattr(result.options, option)) not in (None, ())
    ]
    lines = [tr("Read with: {flags}", flags=" ".join(flags))] if flags else []
    if len(result.sheets) > 1:
        lines.append(tr("Sheets: {names}", names=format_list(result.sheets, max_count=50)))
    if len(result.variables) > 1:
        sizes = [f"{name} ({rows}×{columns})" for name, (rows, columns) in result.variables.items()]
        lines.append(tr("Variables: {names}", names=format_list(sizes, max_count=50, quote=False)))
    return lines + [tr("Skipped: {statement}", statement=statement) for statement in result.skipped]


def _format_summary(dataset: Dataset) -> list[str]:
    rows = [(tr("column"), tr("kind"), tr("role"), tr("missing"), tr("mean"), tr("values"))]
    statistics = _summarize_numeric_columns(dataset)
    for name in dataset.columns:
        missing_count, mean, values = statistics.get(name) or _summarize_column(dataset.frame[name])
        kind, role = tr(dataset.get_kind(name)), tr(dataset.roles[name])
        rows.append((name, kind, role, format_count(missing_count), mean, values))
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    aligned = [
        "  ".join(
            f"{cell:{alignment}{width}}" for cell, alignment, width in zip(row, "<<<>><", widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    size = tr(
        "Rows: {rows}. Columns: {columns}.",
        rows=format_count(len(dataset)),
        columns=format_count(len(dataset.columns)),
    )
    unused_columns_note = describe_unused_columns(dataset, dataset.get_columns_with_role(Role.INPUT))
    notes = describe_censored(dataset.source.get("censored", {})) + (
        [unused_columns_note] if unused_columns_note else []
    )
    return [size, "", *aligned, *(["", *notes] if notes else [])]


def _summarize_numeric_columns(dataset: Dataset) -> dict[str, tuple[int, str, str]]:
    """Return the missing count, the mean and the range of each numeric column, by name."""
    names = [name for name in dataset.columns if dataset.get_kind(name) is Kind.NUMBER]
    summaries = {}
    for batch, values in iter_numeric_batches(dataset.frame, names):
        counts = np.count_nonzero(~np.isnan(values), axis=1)
        with np.errstate(all="ignore"):
            means = np.nansum(values, axis=1) / counts
        extremes = (reduce(values, axis=1).tolist() for reduce in (np.fmin.reduce, np.fmax.reduce))
        for name, count, mean, *ends in zip(batch, counts.tolist(), means.tolist(), *extremes, strict=True):
            text = " … ".join(format_number(end, 8) if math.isfinite(end) else str(end) for end in ends)
            summaries[name] = len(dataset) - count, format_number(mean, 8), text if count else ""
    return summaries


def _summarize_column(column: pd.Series) -> tuple[int, str, str]:
    """As `_summarize_numeric_columns`, for dates, categories or text, which have no mean."""
    values = column.dropna()
    if values.empty:
        text = ""
    elif get_column_kind(column) is Kind.DATE:
        text = f"{values.min()} … {values.max()}".replace(" 00:00:00", "")
    else:
        text = format_list([" ".join(value.split())[:30] for value in values.unique()], max_count=3)
    return len(column) - len(values), "", text
