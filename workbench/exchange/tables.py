"""Writing tables at full precision, with text escaped so that spreadsheets do not evaluate it."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.dataset import Dataset
from workbench.data.readers.inference.numbers import swap_decimal_marks
from workbench.data.readers.inference.numeric_columns import MAX_EXACT_INTEGER
from workbench.errors import WorkbenchError
from workbench.exchange.xlsx import write_sheets
from workbench.files import atomic_write
from workbench.i18n import format_list, get_language, tr, tr_noop
from workbench.progress import raise_if_cancelled, report_progress, report_stage

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_FORMULA = r"'*(?:[\t\r]|\s*[=+\-@])"
_SIGNED_NUMBER = r"-+|[+-][0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+| ?%)?"  # or dashes, which mark an empty cell
_ROWS_PER_BLOCK, _CELLS_PER_BLOCK = 2**15, 2**20


def write_table(table: Dataset | pd.DataFrame, path: str | Path, spanish: bool = False) -> None:
    """Write `table` in the format of `path`'s suffix. `spanish` uses semicolons, decimal commas and a BOM.

    A dataset's cells are written as its source file had them.
    """
    suffix = get_table_suffix(path)
    frame = _restore_cells(table, suffix) if isinstance(table, Dataset) else table
    if suffix == ".xlsx":
        write_sheets({tr("Table"): frame}, path)
        return
    with atomic_write(path) as temporary_path:
        if suffix == ".parquet":
            frame.to_parquet(temporary_path, index=False)
            return
        separator = "\t" if suffix != ".csv" else ";" if spanish else ","
        with temporary_path.open("wb") as file, report_stage(phase=tr_noop("Writing the table")):
            file.write(BOM_UTF8 if spanish else b"")
            file.writelines(_format_delimited(frame, separator, "," if spanish else "."))


def get_table_suffix(path: str | Path) -> str:
    """Return the lower-case suffix of `path`; raise WorkbenchError unless it is a table format."""
    if (suffix := Path(path).suffix.lower()) not in TABLE_SUFFIXES:
        raise WorkbenchError(
            tr("The name of a table must end in one of {suffixes}.", suffixes=format_list(TABLE_SUFFIXES)),
            "path",
        )
    return suffix


def format_clipboard_text(frame: pd.DataFrame) -> str:
    """Format `frame` as tab-separated text with a header, using the current language's decimal mark."""
    return b"".join(_format_delimited(frame, "\t", get_language().decimal_mark)).decode()


def escape_formulas(texts: pd.Series) -> pd.Series:
    """Prefix an apostrophe to each of `texts` that a spreadsheet would evaluate as a formula."""
    texts = texts.astype("str")
    is_formula = texts.str.match(_FORMULA) & ~texts.str.fullmatch(_SIGNED_NUMBER)
    return texts.mask(is_formula, "'" + texts)


def _restore_cells(dataset: Dataset, suffix: str) -> pd.DataFrame:
    frame = dataset.get_source_frame(typed_dates=suffix in (".xlsx", ".parquet"))
    if suffix != ".parquet" or dataset.raw_cells is None:
        return frame
    # A Parquet column has one type: markers such as NA become nulls, and cells such as <0.01 make it text.
    for name, raw in dataset.raw_cells.items():
        if name in frame and frame[name].dtype == object:
            values = dataset.frame[name]
            has_only_markers = values[raw.notna()].isna().all()
            frame[name] = values if has_only_markers else _format_mixed(frame[name], ".").to_pandas().array
    return frame


def _format_mixed(column: pd.Series, decimal: str) -> pa.Array:
    """Convert an object column to text. Its floats are formatted like those of a numeric column."""
    is_float = np.fromiter((isinstance(cell, float) for cell in column.to_numpy()), bool, len(column))
    numbers = _prepare_cells(column.where(is_float).astype(float), "", decimal).cast(pa.string())
    texts = pa.array(column.mask(is_float).astype("str"), pa.string())
    return pc.if_else(is_float, numbers if decimal == "." else swap_decimal_marks(numbers), texts)


def _format_delimited(frame: pd.DataFrame, separator: str, decimal: str) -> Iterator[bytes]:
    """Yield UTF-8 blocks of lines. pandas is several times slower, and Arrow has no decimal comma."""
    if not frame.shape[1]:
        return
    names = _prepare_cells(pd.Series(frame.columns, dtype="str"), separator, decimal).to_pylist()
    yield f"{separator.join(names)}\r\n".encode()
    columns = []
    for _, column in frame.items():
        raise_if_cancelled()
        columns.append(_prepare_cells(column, separator, decimal))
    rows_per_block = min(_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // len(columns) + 1)

    def format_block(start: int) -> bytes:
        texts = []
        for column in columns:
            text = column.slice(start, rows_per_block).cast(pa.string())
            needs_decimal_comma = pa.types.is_floating(column.type) and decimal != "."
            texts.append(swap_decimal_marks(text) if needs_decimal_comma else text)
        lines = pc.binary_join_element_wise(*texts, separator, null_handling="replace")
        if isinstance(lines, pa.ChunkedArray):
            lines = lines.combine_chunks()
        if len(columns) == 1:
            lines = pc.if_else(pc.equal(lines, ""), '""', lines)  # readers skip empty lines
        block = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), "\r\n")
        return bytes(block[0].as_buffer()) + b"\r\n"

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        starts = range(0, len(frame), rows_per_block)
        for index, block in enumerate(pool.map(format_block, starts, buffersize=pa.cpu_count())):
            report_progress(index / len(starts))
            yield block


def _prepare_cells(column: pd.Series, separator: str, decimal: str) -> pa.Array:
    if column.dtype.kind == "f":
        values = column.to_numpy(np.float32 if column.dtype.itemsize == 4 else np.float64)
        is_integral = all(
            (np.isnan(part) | (part == np.rint(part)) & (np.abs(part) < MAX_EXACT_INTEGER)).all()
            for part in (values[:50], values)
        )
        cells = pa.array(values, from_pandas=True)
        return cells.cast(pa.int64()) if is_integral else cells  # long IDs must not get an exponent
    if pd.api.types.is_integer_dtype(column):
        return pa.array(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        names = _prepare_cells(pd.Series(column.cat.categories, dtype="str"), separator, decimal)
        return names.take(pa.array(codes, mask=codes < 0))
    if column.dtype == object:
        column = _format_mixed(column, decimal).to_pandas()
    texts = escape_formulas(column)
    needs_quotes = texts.str.contains(f'["\r\n{separator}]')
    return pa.array(texts.mask(needs_quotes, '"' + texts.str.replace('"', '""') + '"'))
