"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from workbench.arrays import Array
from workbench.data.column_batches import split_batches
from workbench.data.matching import normalize_name
from workbench.data.readers.context import RawTable, ReadContext
from workbench.data.readers.formats.sheet_extents import check_extents
from workbench.data.readers.formats.sheet_formatting import read_sheet_layout
from workbench.data.readers.inference.columns import detect_decimal_marks
from workbench.data.readers.inference.numeric_columns import MAX_EXACT_INTEGER
from workbench.data.readers.layout.table import create_no_data_error, find_table
from workbench.data.readers.limits import create_cell_limit_error, wrap_read_errors
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr

Cells = list[list[Any]]
_NUMBER, _TEXT = np.array(float), np.array(str)  # to compare with an array of types


def read_workbook(path: Path, context: ReadContext) -> RawTable:
    with wrap_read_errors(path, "Excel / OpenDocument"), path.open("rb") as file:
        check_extents(path)
        book = _open_workbook(path, file)
        rows = _read_selected_sheet(book, context)
        layout = read_sheet_layout(path, book.sheet_names.index(context.resolved["sheet"]))
        del book
    context.report_progress(0.4)
    columns = np.array(rows, object).T
    cell_types = np.asarray(np.frompyfunc(type, 1, 1)(columns))
    # Only numbers typed as text have a decimal mark. The others are written with the same one.
    detect_decimal_marks(
        [pa.array(c[k], pa.string()) for c, k in zip(columns, cell_types == _TEXT, strict=True)], context
    )
    decimal = context.resolved["decimal"] or "."

    def format_batch(indices: Sequence[int]) -> list[pa.Array]:
        batch = slice(indices[0], indices[-1] + 1)
        texts = _format_cells(columns[batch].ravel(), cell_types[batch].ravel(), decimal)
        # Each column gets its own buffer.
        return [pa.concat_arrays([texts.slice(n * len(rows), len(rows))]) for n in range(len(indices))]

    batches = context.map_parallel(format_batch, split_batches(range(len(columns)), len(rows)), 0.4, 0.55)
    table = find_table(list(chain.from_iterable(batches)), context, layout=layout)
    table.decimal = decimal
    return table


def _open_workbook(path: Path, file: BinaryIO) -> CalamineWorkbook:
    """Open by content, as the suffix may be wrong. The library gives a specific error only for a path."""
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        try:
            CalamineWorkbook.from_path(path).close()
        except PasswordError as error:
            raise WorkbenchError(
                tr("The workbook has a password. Save a copy without one."), "path"
            ) from error
        except CalamineError as error:
            if limit := re.search(r"Cell limit exceeded.* max (\d+)", str(error)):
                raise create_cell_limit_error(int(limit[1])) from error
        raise


def _read_selected_sheet(book: CalamineWorkbook, context: ReadContext) -> Cells:
    """Return the cells of the given sheet, or of the first visible sheet that is not small."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    context.sheets = tuple(sheet.name for sheet in sheets)
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or context.sheets
    if context.options.sheet is not None:
        names = [_resolve_sheet_name(str(context.options.sheet), context.sheets)]
    sizes, large_sheets = {}, dict[str, Cells]()
    for name in names:
        context.report_progress(0.05)
        large_sheets[name] = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        sizes[name] = sum(len(row) - row.count("") for row in large_sheets[name]) if len(names) > 1 else 1
        # A cover or a sheet of notes often comes first, and is much smaller than the data.
        large_sheets = {
            name: rows for name, rows in large_sheets.items() if 3 * sizes[name] > max(sizes.values())
        }
    if not large_sheets:
        raise create_no_data_error()
    context.resolved["sheet"] = chosen = next(iter(large_sheets))
    if others := [name for name in names if sizes[name] and name != chosen]:
        message = tr(
            "The sheet “{name}” was read. Others that hold something: {others}.",
            name=chosen,
            others=format_list(others),
        )
        context.notes.append(message)
    return large_sheets[chosen]


def _resolve_sheet_name(requested: str, names: tuple[str, ...]) -> str:
    known = {str(index + 1): name for index, name in enumerate(names)} | {
        normalize_name(name): name for name in names
    }
    if requested not in names and normalize_name(requested) not in known:
        message = tr(
            "There is no sheet “{name}”. The sheets are {names}.",
            name=requested,
            names=format_list(names, max_count=20),
        )
        raise WorkbenchError(message, "sheet")
    return requested if requested in names else known[normalize_name(requested)]


def _format_cells(cells: Array, cell_types: Array, decimal: str) -> pa.Array:
    """Format `cells` as text. Most are numbers, which pyarrow formats far faster than Python."""
    is_numeric, is_text = cell_types == _NUMBER, cell_types == _TEXT
    numbers = np.where(is_numeric, cells, 0).astype(float)
    is_integer = (numbers == np.trunc(numbers)) & (np.abs(numbers) < MAX_EXACT_INTEGER)
    groups = is_numeric & is_integer, is_numeric & ~is_integer, is_text, ~is_numeric & ~is_text
    texts = (
        pa.array(numbers[groups[0]].astype(np.int64)).cast(pa.string()),
        pc.replace_substring(pa.array(numbers[groups[1]]).cast(pa.string()), ".", decimal),
        pa.array(cells[groups[2]], pa.string()),
        pa.array(map(_format_cell, cells[groups[3]]), pa.string()),
    )
    indices = np.concatenate([np.flatnonzero(group) for group in groups])
    return pa.concat_arrays(texts).take(np.argsort(indices, kind="stable"))


def _format_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat() if isinstance(cell, date) else str(cell)
