"""CSV, TSV and space-separated text. pyarrow splits the regular chunks, and `csv` the ragged ones."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
from pyarrow import csv as arrow_csv

from workbench.data.readers.context import RawTable, ReadContext
from workbench.data.readers.layout.header import SampledRow
from workbench.data.readers.layout.orange_header import HEADER_LINES, find_orange_header
from workbench.data.readers.layout.quoted_lines import unquote_lines
from workbench.data.readers.layout.separators import detect_separator
from workbench.data.readers.layout.spacing import collapse_spaces
from workbench.data.readers.layout.table import Grid, create_grid, find_table
from workbench.data.readers.limits import check_shape
from workbench.data.readers.options import SPACES
from workbench.data.readers.text import normalize_newlines
from workbench.errors import WorkbenchError
from workbench.i18n import tr

_DOCUMENT_PREFIXES = (b"<!doctype", b"<html", b"<?xml", b"%pdf", b'{"', b"[{", b"{\n", b"[\n")
_EDGE_BYTES = 1 << 16  # titles and notes are at the ends, so the first and last chunks are small
_CHUNK_BYTES = 1 << 20
_MIN_WIDE_LINE_BYTES, _MAX_WIDE_LINES, _MAX_WIDE_BYTES = 2048, 2000, 64 << 20
_SAMPLE_CELL_COUNT = 50
_PREVIEW_BYTES = 1 << 20  # a preview of a file below this size reads all of it


def read_orange(text: bytes, context: ReadContext) -> RawTable:
    return read_delimited(text, context, is_orange=True)


def read_delimited(text: bytes, context: ReadContext, is_orange: bool = False) -> RawTable:
    """Parse UTF-8 `text`. If `is_orange`, an Orange header needs no confirmation by the data."""
    if text[:200].lstrip().lower().startswith(_DOCUMENT_PREFIXES):
        raise WorkbenchError(
            tr("This is a web page or a document, not a table. Save the data as CSV."), "path"
        )
    if unquoted := unquote_lines(text, context):
        context.notes.append(tr("The quotes around whole lines were removed."))
    text = unquoted or text
    separator = context.options.separator or (
        "\t" if _has_tabbed_orange_header(text) else detect_separator(text, context)
    )
    context.resolved["separator"] = separator
    if context.max_rows is not None and context.options.orientation != "columns":
        text = _truncate_for_preview(text, context.max_rows + (context.options.header_row or 0) + 200)
    table = find_table(split_text(text, separator, context), context, not text.endswith(b"\n"), is_orange)
    return replace(table, margins=None) if unquoted else table


def _has_tabbed_orange_header(text: bytes) -> bool:
    """Whether `text` has a tab-separated Orange header.

    Its line of flags may be short, so separator detection would mistake the tabs for alignment.
    """
    lines = text[:_CHUNK_BYTES].decode(errors="ignore").split("\n", HEADER_LINES)[:HEADER_LINES]
    cells = (line.split("\t", _SAMPLE_CELL_COUNT)[:_SAMPLE_CELL_COUNT] for line in lines if "\t" in line)
    head = [SampledRow(index, [cell.strip() for cell in row], False) for index, row in enumerate(cells)]
    return find_orange_header(head, expected=True) is not None


def split_text(text: bytes, separator: str, context: ReadContext) -> Grid:
    """Split `text` at `separator` into columns of text, in parallel."""
    line_count = text.count(b"\n")
    # Each chunk costs some time per column, so a wide table is first tried in one piece.
    if is_wide_text(len(text), line_count):
        whole = collapse_spaces(text) if separator == SPACES else text
        if grid := _split_regular_chunk(whole, separator):
            return grid
    chunks = context.map_parallel(
        lambda span: _split_chunk(text, *span, separator, line_count), list(_iter_spans(text)), 0.05, 0.5
    )
    chunks = [chunk for chunk in chunks if chunk]
    width = max(map(len, chunks), default=0)
    check_shape(sum(len(chunk[0]) for chunk in chunks), width)

    def concatenate_column(index: int) -> pa.Array:
        parts = [p[index] if index < len(p) else pa.nulls(len(p[0]), pa.string()) for p in chunks]
        for chunk in chunks:
            if 0 < index < len(chunk):
                chunk[index] = None  # otherwise the whole text would be in memory twice
        return pa.concat_arrays(parts)

    return context.map_parallel(concatenate_column, range(width), 0.5, 0.55)


def is_wide_text(byte_count: int, line_count: float) -> bool:
    """Whether the lines are so long and so few that the time per column outweighs the time per cell."""
    return line_count * _MIN_WIDE_LINE_BYTES < byte_count < _MAX_WIDE_BYTES and line_count < _MAX_WIDE_LINES


def _truncate_for_preview(text: bytes, line_count: int) -> bytes:
    for _, end in _iter_spans(text):
        if end >= _PREVIEW_BYTES and text.count(b"\n", 0, end) >= line_count:
            return text[:end]
    return text


def _iter_spans(text: bytes) -> Iterator[tuple[int, int]]:
    """Yield the byte ranges of chunks of whole lines that do not end inside quotes."""
    start, has_quotes = 0, b'"' in text
    while start < len(text):
        remaining = len(text) - start
        size = (
            min(_CHUNK_BYTES, remaining - _EDGE_BYTES)
            if start and remaining > 2 * _EDGE_BYTES
            else _EDGE_BYTES
        )
        end = text.find(b"\n", start + size) + 1 or len(text)
        is_in_quotes = has_quotes and text.count(b'"', start, end) % 2
        while is_in_quotes and end < len(text):
            closing = text.find(b'"', end)
            next_end = (text.find(b"\n", closing) + 1 if closing >= 0 else 0) or len(text)
            is_in_quotes, end = (1 + text.count(b'"', end, next_end)) % 2, next_end
        yield start, end
        start = end


def _split_chunk(text: bytes, start: int, end: int, separator: str, line_count: int) -> Grid:
    chunk = text[start:end]
    if separator == SPACES:
        chunk = collapse_spaces(chunk)
    if start and (grid := _split_regular_chunk(chunk, separator)):
        return grid
    lines_before = text.count(b"\n", 0, start) if b'"' in chunk else 0
    rows = _split_ragged_chunk(normalize_newlines(chunk).decode(), separator, lines_before)
    if len(rows) >= chunk.count(b"\n"):  # no cell spans lines, and every line is padded to the widest
        check_shape(line_count, max(map(len, rows), default=0))
    return create_grid(rows)


def _split_regular_chunk(chunk: bytes, separator: str) -> Grid | None:
    """None unless every line has the same cells, and every quote is where pyarrow expects it."""
    has_quotes = b'"' in chunk
    if has_quotes and (
        chunk.count(b'"') % 2 or (separator != SPACES and separator.encode() + b' "' in chunk)
    ):
        return None
    first = chunk[: chunk.find(b"\n") + 1 or len(chunk)].decode().partition("\r")[0]
    check_shape(1, first.count(separator) // (1 + has_quotes))
    names = [str(index) for index in range(len(_split_line(first, separator)))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(chunk),
            arrow_csv.ReadOptions(use_threads=False, block_size=len(chunk) + 1, column_names=names or ["0"]),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names or ["0"], pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if has_quotes and table.num_rows < chunk.count(b"\n"):
        return None  # a cell spans lines: the ragged parser validates its quotes
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]


def _split_line(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        message = tr("A cell is longer than the limit of {n} characters.", n=csv.field_size_limit())
        raise WorkbenchError(message, "separator") from error


def _split_ragged_chunk(chunk: str, separator: str, lines_before: int) -> list[list[str]]:
    source = io.StringIO(chunk, newline="\n")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    while True:
        position, line_number = source.tell(), reader.line_num
        try:
            rows.append(next(reader))
        except StopIteration:
            return rows
        except csv.Error as error:
            # Text after a closing quote is accepted; a quote that extends over later lines is an error.
            source.seek(position)
            row = _split_line(source.readline().rstrip("\n") + "\n", separator)
            if reader.line_num > line_number + 1 or any("\n" in cell for cell in row):
                message = tr(
                    "A quote opens in line {line} and is not closed.", line=lines_before + line_number + 1
                )
                raise WorkbenchError(message, "path") from error
            rows.append(row)
