"""Formatting a table's rows as worksheet XML (ECMA-376, SpreadsheetML), with Arrow.

A cell's content is the XML that follows its reference in `<c r="A1`. It is null for an empty cell.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import tr

MAX_SHEET_INTEGER = 10**15  # Excel rounds longer IDs, so they are written as text
MIN_SHEET_YEAR = 1900
_MAX_CELL_CHARACTERS = 32_767
_HEADER_STYLE, _DATE_STYLE = 1, 2  # indices in `STYLES_XML`'s <cellXfs>
STYLES_XML = (
    '<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>'
    '<border><left/><right/><top/><bottom style="thin"/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/>'
    '<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
)
_EMPTY = pa.scalar("")
_NUMBER_START, _VALUE_END = pa.scalar('"><v>'), pa.scalar("</v></c>")
_CELL_START = pa.scalar('<c r="')
_INFINITY = '" t="e"><f>{}1/0</f><v>#DIV/0!</v></c>'
# XML cannot hold these characters, so they are written as _xHHHH_. So is the "_" of a literal _xHHHH_.
_ENCODED_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_HAS_ENCODED_CHARACTER = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_x[0-9A-Fa-f]{4}"


def format_header_row(names: Sequence[str], letters: Sequence[str]) -> bytes:
    """Return the XML of row 1, which has `names` in the columns `letters`."""
    contents = _format_texts(pa.array(names, pa.string()), np.zeros(len(names), int), _HEADER_STYLE)
    cells = (f'<c r="{letter}1{text}' for letter, text in zip(letters, contents.to_pylist(), strict=True))
    return f'<row r="1">{"".join(cells)}</row>'.encode()


def format_rows(frame: pd.DataFrame, first_row: int, letters: Sequence[str]) -> pa.Buffer:
    """Return the XML of `frame`, whose first row is row `first_row` of the table, counted from 1."""
    rows = np.arange(first_row, first_row + len(frame))
    references = pa.array(rows + 1).cast(pa.string())
    cells = []
    for _, group in groupby(enumerate(frame.dtypes.tolist()), _get_group_key):
        indices = [index for index, _ in group]
        columns = slice(indices[0], indices[-1] + 1)
        cells.append(_format_group(frame.iloc[:, columns], rows, references, letters[columns]))
    lines = pc.binary_join_element_wise(
        '<row r="', references, '">', *cells, "</row>", "", null_handling="skip"
    )
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def _get_group_key(column: tuple[int, object]) -> tuple[str, object]:
    """Adjacent numeric columns of one dtype are formatted together, which matters on a wide table."""
    index, dtype = column
    return ("dtype", dtype) if isinstance(dtype, np.dtype) and dtype.kind in "fiub" else ("index", index)


def _format_group(frame: pd.DataFrame, rows: Array, references: pa.Array, letters: Sequence[str]) -> pa.Array:
    """Return the XML of each row's cells. `references` has the sheet's row numbers as text."""
    if len(letters) == 1:
        return _join(_CELL_START, letters[0], references, _format_column(frame.iloc[:, 0], rows))
    row_indices, column_indices = np.divmod(np.arange(frame.size), len(letters))
    contents = _format_column(pd.Series(frame.to_numpy().ravel()), rows[row_indices])
    cells = _join(_CELL_START, pa.array(letters).take(column_indices), references.take(row_indices), contents)
    offsets = np.arange(0, frame.size + 1, len(letters))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, cells.fill_null("")), _EMPTY)


def _join(*parts: pa.Array | pa.Scalar | str) -> pa.Array:
    """Concatenate `parts` element by element. The result is null where a part is null."""
    return pc.binary_join_element_wise(*parts, _EMPTY)


def _format_column(column: pd.Series, rows: Array) -> pa.Array:
    """Return the content of each cell of `column`. `rows` has their row numbers, for error messages."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype("str" if column.cat.categories.dtype == "str" else object)
    if column.dtype.kind in "fb":
        return _format_floats(column.to_numpy(np.float64))
    if column.dtype.kind in "iu":
        return _format_integers(column, rows)
    if column.dtype.kind == "M":
        return _format_dates(column, rows)
    if column.dtype == object:
        return _format_mixed(column, rows)
    return _format_texts(_to_strings(column), rows)


def _to_strings(column: pd.Series) -> pa.Array:
    return pa.chunked_array(column.astype("str"), pa.string()).combine_chunks()


def _format_floats(values: Array, start: pa.Scalar | str = _NUMBER_START) -> pa.Array:
    """Arrow writes the shortest text that reads back as the same float."""
    contents = _join(start, pa.array(values, mask=np.isnan(values)).cast(pa.string()), _VALUE_END)
    if np.isinf(values).any():
        contents = pc.if_else(values == np.inf, _INFINITY.format(""), contents)
        contents = pc.if_else(values == -np.inf, _INFINITY.format("-"), contents)
    return contents


def _format_integers(column: pd.Series, rows: Array) -> pa.Array:
    digits = pa.array(column.array)
    digits = (digits.combine_chunks() if isinstance(digits, pa.ChunkedArray) else digits).cast(pa.string())
    contents = _join(_NUMBER_START, digits, _VALUE_END)
    is_long = np.abs(column.to_numpy(np.float64)) >= MAX_SHEET_INTEGER
    return pc.if_else(is_long, _format_texts(digits, rows), contents) if is_long.any() else contents


def _format_dates(column: pd.Series, rows: Array) -> pa.Array:
    """A date is a number of days. A sheet has no time zones, and no dates before `MIN_SHEET_YEAR`."""
    times = column.dt.tz_localize(None).to_numpy("datetime64[us]")
    days = (times - np.datetime64("1899-12-31")) / np.timedelta64(1, "D")
    days += days >= 60  # Excel counts a 29 February 1900
    contents = _format_floats(days, f'" s="{_DATE_STYLE}"><v>')
    if (is_early := times < np.datetime64(str(MIN_SHEET_YEAR))).any():
        return pc.if_else(is_early, _format_texts(_to_strings(column.astype(object)), rows), contents)
    return contents


def _format_mixed(column: pd.Series, rows: Array) -> pa.Array:
    """Format an object column, in which each cell has its own type."""
    cells = column.to_numpy()
    is_number = np.fromiter(map(is_sheet_number, cells), bool, len(cells)) & column.notna().to_numpy()
    is_date = np.fromiter((isinstance(cell, pd.Timestamp) for cell in cells), bool, len(cells))
    contents = _format_texts(_to_strings(column.mask(is_number | is_date)), rows)
    contents = pc.replace_with_mask(contents, is_number, _format_floats(cells[is_number].astype(np.float64)))
    if is_date.any():
        dates = pd.Series([cell.tz_localize(None) for cell in cells[is_date]])
        contents = pc.replace_with_mask(contents, is_date, _format_dates(dates, rows[is_date]))
    return contents


def is_sheet_number(cell: object) -> bool:
    """Whether `cell` is a number that a sheet holds exactly."""
    return isinstance(cell, float | np.floating) or (
        isinstance(cell, int | np.integer) and abs(int(cell)) < MAX_SHEET_INTEGER
    )


def check_text_length(length: int, row: int) -> None:
    """Raise WorkbenchError if a cell cannot hold the `length` characters in the table's `row`."""
    if length > _MAX_CELL_CHARACTERS:
        raise WorkbenchError(
            tr("Row {row} holds more text than an Excel cell can. Export it as CSV.", row=row)
        )


def _format_texts(texts: pa.Array, rows: Array, style: int = 0) -> pa.Array:
    """A spreadsheet never evaluates an inline string."""
    lengths = pc.utf8_length(texts).fill_null(0).to_numpy()
    if len(lengths):
        check_text_length(int(lengths.max()), int(rows[lengths.argmax()]))
    if pc.match_substring_regex(texts, _HAS_ENCODED_CHARACTER).true_count:
        encoded = [
            text and _ENCODED_CHARACTER.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
            for text in texts.to_pylist()
        ]
        texts = pa.array(encoded, pa.string())
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
        texts = pc.replace_substring(texts, character, entity)
    return _join(f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")
