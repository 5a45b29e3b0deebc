"""The fast path for large, regular text files.

The head and the tail of the file are read by the general path, to detect its layout. Columns that are numeric
in that sample are then parsed directly to floats. A chunk with irregular lines is repaired; after any other
mismatch the whole file is read by the general path.
"""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from workbench.arrays import Array
from workbench.data.dataset import Kind
from workbench.data.raw_cells import create_raw_column
from workbench.data.readers.context import RawTable, ReadContext, TableMargins
from workbench.data.readers.formats.bulk_irregular_lines import IrregularLines, repair_lines
from workbench.data.readers.formats.bulk_missing import MissingCells, MissingValueParser
from workbench.data.readers.formats.delimited import is_wide_text
from workbench.data.readers.inference import numbers
from workbench.data.readers.inference.columns import detect_decimal_marks
from workbench.data.readers.inference.numeric_columns import MAX_EXACT_INTEGER, is_code_name
from workbench.data.readers.layout.spacing import collapse_spaces
from workbench.data.readers.layout.table import (
    format_short_rows_note,
    format_skipped_note,
    match_comment_markers,
)
from workbench.data.readers.limits import MAX_BYTES, MAX_CELLS, wrap_read_errors
from workbench.data.readers.options import SPACES
from workbench.data.readers.text import convert_to_utf8
from workbench.errors import WorkbenchError
from workbench.i18n import tr

MIN_BULK_BYTES = 8 << 20
_HEAD_LINES, _MAX_LINE_BYTES = 60, 1 << 16
_CHUNK_BYTES = 4 << 20
_FIRST_AND_LAST = [0, -1]
_COMMON_NULL_SPELLINGS = ("", "NA", "N/A", "?")  # pyarrow parses NaN as a number


class _FastPathError(Exception):
    """The file does not meet the fast path's assumptions."""


_FAST_PATH_ERRORS = _FastPathError, pa.ArrowInvalid, UnicodeDecodeError
_ChunkSummary = tuple[int, IrregularLines]  # a chunk's row count and its irregular lines


@dataclass(frozen=True)
class _DataRange:
    """The byte range of a file that holds its data rows."""

    path: Path
    start: int
    end: int
    estimated_row_count: int
    header: bytes  # the header line, or empty
    trailing_cell_count: int  # the number of empty cells that end each row
    is_single_spaced: bool  # the sampled rows have no run of spaces

    def compute_spans(self) -> list[tuple[int, int]]:
        with self.path.open("rb") as file:
            offsets = range(self.start + _CHUNK_BYTES, self.end, _CHUNK_BYTES)
            boundaries = {file.seek(offset) + len(file.readline()) for offset in offsets}
        return list(pairwise(sorted({self.start, *boundaries, self.end})))


def read_bulk(
    path: Path, context: ReadContext, read_general: Callable[[bytes, ReadContext], RawTable]
) -> RawTable | None:
    """Read `path` by the fast path, or return None if it does not apply.

    `read_general` is the general reader. `context` is modified only on success.
    """
    if context.max_rows is not None or context.options.orientation == "columns":
        return None
    trial = context.create_child()
    with wrap_read_errors(path, tr("text")):
        if not MIN_BULK_BYTES <= (size := path.stat().st_size) <= MAX_BYTES:
            return None
        with path.open("rb") as file:
            head = b"".join(file.readline(_MAX_LINE_BYTES) for _ in range(_HEAD_LINES))
            file.seek(-min(max(len(head) // 4, 2048), size // 4), io.SEEK_END)
            tail = file.read().partition(b"\n")[2]
        try:
            if not tail or head.count(b"\n") < _HEAD_LINES or len(head) > size // 2:
                return None
            if is_wide_text(size, _HEAD_LINES * size / len(head)):
                return None
            sample = read_general(convert_to_utf8(head + tail, trial), trial)
            estimated_row_count = int(len(sample.columns[0]) * size / len(head + tail))
            if (margins := sample.margins) is None or estimated_row_count * len(sample.columns) > MAX_CELLS:
                return None
            preamble = head.splitlines(keepends=True)[: margins.above]
            end = size - sum(map(len, tail.splitlines(keepends=True)[::-1][: margins.below]))
            header = preamble[row - 1].rstrip(b"\r\n") if (row := trial.resolved["header_row"]) else b""
            start = sum(map(len, preamble))
            is_single_spaced = b"  " not in head[start:]
            body = _DataRange(path, start, end, estimated_row_count, header, margins.right, is_single_spaced)
            table, chunks = _read_all_chunks(body, sample, replace(trial, progress=context.progress))
        except (WorkbenchError, *_FAST_PATH_ERRORS):
            return None
    context.resolved, context.ambiguities = trial.resolved, trial.ambiguities
    context.notes = _update_notes(trial.notes, margins, len(sample.columns[0]), chunks)
    return table


def _update_notes(
    notes: list[str], margins: TableMargins, sample_row_count: int, chunk_summaries: list[_ChunkSummary]
) -> list[str]:
    """Add the irregular lines of `chunks` to `notes`, and correct the line numbers of the footer."""
    skipped, short, line = list[int](), list[int](), margins.above
    for row_count, irregular in chunk_summaries:
        skipped += [line + index for index in irregular.skipped]
        short += [line + index for index in irregular.short]
        line += row_count + irregular.removed_count
    if len(margins.note_lines):
        notes.remove(
            format_skipped_note(margins.above + sample_row_count + margins.note_lines, margins.first_note)
        )
        skipped += list(line + margins.note_lines)
    if skipped:
        text = next(
            (irregular.first_skipped for _, irregular in chunk_summaries if irregular.skipped),
            margins.first_note,
        )
        notes.append(format_skipped_note(np.array(skipped), text))
    return [*notes, format_short_rows_note(np.array(short))] if short else notes


def _find_numeric_columns(sample: RawTable, context: ReadContext) -> tuple[dict[int, Array], str]:
    """Return the values of the numeric columns of `sample` by index, and their decimal mark."""
    trial = replace(context.create_child(), resolved=dict(context.resolved))
    decimals = [sample.decimal] if sample.decimal else detect_decimal_marks(sample.columns, trial)
    if trial.ambiguities or trial.notes or len(set(decimals)) > 1:
        raise _FastPathError
    numeric = {}
    for index, text in enumerate(sample.columns):
        if sample.kinds.get(index) in (Kind.CATEGORY, Kind.TEXT) or is_code_name(sample.names[index]):
            continue
        values = numbers.cast_numbers_with_missing(text, decimals[0], numbers.MISSING_WORDS)
        if (
            values is not None
            and not np.isnan(values).all()
            and not numbers.match_pattern(text, r"^0\d+$").any()
        ):
            numeric[index] = values
    # If the sample has only integers, a later decimal mark is ambiguous: make its parse fail.
    has_decimal_mark = any(
        (numeric[index] % 1 > 0).any() or numbers.find_decimal_marks(sample.columns[index]).detected
        for index in numeric
    )
    return numeric, decimals[0] if has_decimal_mark else "\x01"


def _read_all_chunks(
    body: _DataRange, sample: RawTable, context: ReadContext
) -> tuple[RawTable, list[_ChunkSummary]]:
    numeric, decimal = _find_numeric_columns(sample, context)
    if not numeric or context.resolved["encoding"].startswith("utf_16"):
        raise _FastPathError
    if sample.columns[-1].null_count:  # short rows are frequent in this file
        raise _FastPathError
    # Each chunk is copied to `storage` as it arrives, so that its memory is reused for the next.
    storage, row_count, chunk_summaries = np.empty((len(numeric), int(1.1 * body.estimated_row_count))), 0, []
    texts: dict[int, list[pa.Array]] = {
        index: [] for index in range(len(sample.columns)) if index not in numeric
    }
    missing: dict[int, list[tuple[Array, pa.Array]]] = {}
    for chunk, missing_cells, irregular in context.iter_parallel(
        _create_span_parser(body, sample, numeric, decimal, context), body.compute_spans(), 0.05, 0.55
    ):
        chunk_summaries.append((len(chunk[0]), irregular))
        if (end := row_count + len(chunk[0])) > storage.shape[1]:
            storage = np.hstack([storage[:, :row_count], np.empty((len(numeric), end))])
        for index, values in zip(numeric, storage[:, row_count:end], strict=True):
            _copy_floats(chunk[index], values)
        for index, parts in texts.items():
            parts.append(chunk[index])
        for index, (indices, cells) in missing_cells.items():
            missing.setdefault(index, []).append((row_count + indices, cells))
        row_count = end
    columns_by_index = dict(zip(numeric, storage[:, :row_count], strict=True))
    for index, column in columns_by_index.items():
        has_long_codes = not (numeric[index] % 1 > 0).any() and np.fmax.reduce(column) >= MAX_EXACT_INTEGER
        if has_long_codes or not np.array_equal(
            column[_FIRST_AND_LAST], numeric[index][_FIRST_AND_LAST], equal_nan=True
        ):
            raise _FastPathError
    columns_by_index |= {index: pa.concat_arrays(parts) for index, parts in texts.items()}
    columns = [columns_by_index[index] for index in range(len(columns_by_index))]
    raw_cells = {}
    for index, chunks in missing.items():
        indices, cells = zip(*chunks, strict=True)
        raw_cells[index] = create_raw_column(row_count, np.concatenate(indices), pa.concat_arrays(cells))
    text_samples = {index: sample.columns[index] for index in numeric}
    return replace(sample, columns=columns, text_samples=text_samples, raw_cells=raw_cells), chunk_summaries


def _create_span_parser(
    body: _DataRange, sample: RawTable, numeric: dict[int, Array], decimal: str, context: ReadContext
) -> Callable[[tuple[int, int]], tuple[list[pa.Array], MissingCells, IrregularLines]]:
    """Return a function that parses a byte range into columns."""
    width = len(sample.columns)
    types = {
        str(index): pa.float64() if index in numeric else pa.string()
        for index in range(width + body.trailing_cell_count)
    }
    # Each null spelling slows every cell, so only the common ones and those in `sample` are tried.
    missing_texts = [
        sample.columns[index][int(row)].as_py()
        for index in numeric
        for row in np.isnan(numeric[index]).nonzero()[0]
    ]
    observed = {
        cell for cell in missing_texts if cell is not None and cell.strip().lower() not in ("nan", "-nan")
    }
    parser = MissingValueParser(sorted({*_COMMON_NULL_SPELLINGS, *observed}), observed, numeric)
    is_space_separated = context.resolved["separator"] == SPACES
    has_single_spaces = (
        is_space_separated and len(numeric) == len(types) and body.is_single_spaced and not missing_texts
    )
    # Irregular lines are reported by row number, so empty lines must be counted.
    parse_options = arrow_csv.ParseOptions(delimiter=context.resolved["separator"], ignore_empty_lines=False)

    def parse_columns(text: pa.Buffer | bytes, null_values: Sequence[str] | None) -> list[pa.Array]:
        convert_options = arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(types, pa.string()) if null_values is None else types,
            null_values=null_values,
            decimal_point=decimal,
        )
        read_options = arrow_csv.ReadOptions(
            use_threads=False, block_size=len(text) + 1, column_names=list(types)
        )
        table = arrow_csv.read_csv(pa.BufferReader(text), read_options, parse_options, convert_options)
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table]

    def parse_regular_lines(text: pa.Buffer | bytes) -> tuple[list[pa.Array], MissingCells]:
        if has_single_spaces:
            with suppress(pa.ArrowInvalid):  # with no null spelling, an extra space fails
                return parse_columns(text, []), {}
        if is_space_separated:
            text = collapse_spaces(bytes(text))
        chunk, missing_cells = parser.parse_chunk(partial(parse_columns, text))
        chunk, trailing = chunk[:width], chunk[width:]
        if any(numbers.get_text_bytes(cells).strip() for cells in trailing):
            raise _FastPathError
        texts = [column for index, column in enumerate(chunk) if index not in numeric]
        _validate_chunk(
            texts,
            [chunk[index] for index in numeric],
            0 not in numeric,
            context.resolved["encoding"] == "utf_8",
        )
        return chunk, missing_cells

    def parse_span(span: tuple[int, int]) -> tuple[list[pa.Array], MissingCells, IrregularLines]:
        with pa.OSFile(str(body.path)) as file:
            file.seek(span[0])
            text = file.read_buffer(span[1] - span[0])
        try:
            return *parse_regular_lines(text), IrregularLines()
        except _FAST_PATH_ERRORS:
            if width < 2 or not sample.columns[0][0].as_py().strip():
                raise  # comments and headers are detected from the first of several columns
        rows, irregular = repair_lines(
            text.to_pybytes(), body.header, width, body.trailing_cell_count, context
        )
        return *parse_regular_lines(rows), irregular

    return parse_span


def _copy_floats(column: pa.Array, values: Array) -> None:
    """Copy `column` to `values`, with NaN for nulls; three times faster than pyarrow's conversion."""
    validity, floats = column.buffers()
    values[:] = np.frombuffer(floats, np.float64, len(column))
    if column.null_count:
        is_null = np.unpackbits(~np.frombuffer(validity, np.uint8), count=len(column), bitorder="little")
        values[is_null.view(bool)] = np.nan


def _validate_chunk(
    texts: list[pa.Array], values: list[pa.Array], is_first_column_text: bool, is_utf8: bool
) -> None:
    """Raise `_FastPathError` for comments, empty rows, unbalanced quotes and other encodings."""
    for text in texts:
        characters = numbers.get_text_bytes(text)
        if any(mark in characters for mark in (b'"', b"\n", b"\r", b"\0")) or not (
            is_utf8 or characters.isascii()
        ):
            raise _FastPathError
    if is_first_column_text and match_comment_markers(texts[0]).any():
        raise _FastPathError
    if all(column.null_count for column in values):
        blanks = chain(
            (c.is_null() for c in values), (pc.equal(numbers.trim_cells(text), "") for text in texts)
        )
        if all(pc.any(empty).as_py() for empty in accumulate(blanks, pc.and_)):
            raise _FastPathError
