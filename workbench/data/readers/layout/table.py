"""The step that text and workbooks share: locating the table among titles, blank lines and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array
from workbench.data.readers.context import RawTable, ReadContext, TableMargins
from workbench.data.readers.inference.numbers import (
    NUMERIC_PLACEHOLDERS,
    find_decimal_marks,
    match_pattern,
    match_words,
    parse_numbers,
    trim_cells,
)
from workbench.data.readers.layout.footer import count_footer_rows
from workbench.data.readers.layout.header import (
    RowSignature,
    SampledRow,
    find_first_data_row,
    find_header,
    is_unit_row,
)
from workbench.data.readers.layout.orange_header import (
    OrangeHeader,
    apply_name_prefixes,
    declare_columns,
    find_orange_header,
)
from workbench.data.readers.layout.sheet_layout import (
    MergedRange,
    SheetLayout,
    apply_hidden_cells,
    fill_merged_cells,
    fill_merged_names,
    find_banner_rows,
    find_last_header_row,
)
from workbench.data.readers.limits import check_shape
from workbench.data.readers.options import SPACES
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, format_list, tr

Grid = list[pa.Array]  # columns of text; a cell is null where its line ended before it

_HEAD_ROW_COUNT, _TAIL_ROW_COUNT = 150, 40  # the rows sampled at each end
_MAX_WHOLE_ROW_COLUMNS, _SAMPLED_COLUMN_COUNT = 400, 80  # of a wider table, the first columns are sampled
_COMMENT = "# |[#%]\u00a0"  # `collapse_spaces` puts a no-break space after the marker


def create_grid(rows: Sequence[Sequence[str | None]]) -> Grid:
    """Convert `rows` to columns, padding short rows with nulls."""
    check_shape(len(rows), max(map(len, rows), default=0))
    return [pa.array(column, pa.string()) for column in zip_longest(*rows)]


def create_no_data_error() -> WorkbenchError:
    return WorkbenchError(tr("There are no rows of data."), "path")


def find_table(
    grid: Grid,
    context: ReadContext,
    is_truncated: bool = False,
    is_orange: bool = False,
    layout: SheetLayout | None = None,
) -> RawTable:
    """Extract the named data columns from `grid`.

    `is_truncated`: the text ends in the middle of a line.
    `is_orange`: the file has Orange's suffix, so its header needs no confirmation.
    `layout`: a worksheet's merged and hidden cells.
    """
    layout = layout or SheetLayout()
    context.resolved["orientation"] = context.options.orientation or "rows"
    if context.options.orientation == "columns" and grid:
        grid, lines = _transpose_grid(grid)
        layout = layout.transpose(lines)
    rows = find_filled_rows(grid)
    if not len(rows):
        raise create_no_data_error()
    head = _sample_rows(grid, rows, slice(0, _HEAD_ROW_COUNT))
    declared = find_orange_header(head, is_orange)
    if declared and context.options.header_row in (None, declared.names.index + 1):
        rows = rows[~np.isin(rows, declared.line_indices)]
        head = _sample_rows(grid, rows, slice(0, _HEAD_ROW_COUNT))
    else:
        declared = None
    middle = max(_HEAD_ROW_COUNT, len(rows) // 2)
    signature = RowSignature(head + _sample_rows(grid, rows, slice(middle, middle + _TAIL_ROW_COUNT)))
    given = declared.names.index + 1 if declared else context.options.header_row
    header, start = _resolve_header(grid, rows, head, signature, given, layout.merged, context)
    body = rows[rows >= start]
    # Titles and headings are merged too, so only the ranges below the header are filled.
    banners: list[int] = []
    if merged := [cells for cells in layout.merged if cells.top >= start]:
        banners = find_banner_rows(grid, merged, signature)
        body = np.setdiff1d(body, banners)
        grid = fill_merged_cells(grid, merged)
        signature = RowSignature(
            _sample_rows(grid, rows, slice(0, _HEAD_ROW_COUNT))
            + _sample_rows(grid, rows, slice(middle, middle + _TAIL_ROW_COUNT))
        )
    if not len(body):
        raise create_no_data_error()
    tail = _sample_rows(grid, rows, slice(-min(_TAIL_ROW_COUNT, len(body) + len(banners)), None))
    tail = [row for row in tail if row.index not in banners]
    body, has_read_totals = body[~_find_non_data_rows(grid, header, signature)[body]], False

    def get_numbers(column: int, end: int, row: SampledRow) -> Array:
        nonlocal has_read_totals
        has_read_totals, cells = True, trim_cells(grid[column].take(np.append(body[body < end], row.index)))
        return parse_numbers(cells, context.options.decimal or min(find_decimal_marks(cells).detected or "."))

    if footer_count := count_footer_rows(tail, signature, get_numbers):
        body = body[body < tail[-footer_count].index]
    if not len(body):
        raise create_no_data_error()
    names = _build_column_names(grid, header, head, signature) if header else []
    _report_skipped_rows(grid, rows, body, header, context)
    if layout.merged:
        used = _find_used_columns(grid, names, body)
        grid = fill_merged_cells(grid, merged, used)
        if header:
            names = fill_merged_names(names, layout.merged, header.index, used)
    is_contiguous = body[-1] - body[0] + 1 == len(body)
    first, row_count = int(body[0]), len(body)
    columns = [column.slice(first, row_count) if is_contiguous else column.take(body) for column in grid]
    table, kept = _build_table(names, columns, body, context, is_truncated and body[-1] == rows[-1])
    if declared:
        _apply_orange_header(table, [grid[index] for index in kept], declared, context)
    else:
        apply_name_prefixes(table, is_orange, context)
    if layout.hidden_rows or layout.hidden_columns:
        apply_hidden_cells(table, layout, body, kept, context)
    if is_contiguous and kept[-1] == len(kept) - 1 and not has_read_totals:  # sums need every row
        end = int(body[-1]) + 1
        below = rows[rows >= end]
        table.margins = TableMargins(
            int(body[0]),
            len(grid[0]) - end,
            below - end,
            format_row_excerpt(grid, below),
            len(grid) - len(kept),
        )
    return table


def _find_used_columns(grid: Grid, names: list[str], body: Array) -> list[int]:
    """Return the columns with their own name or value. Others only widen a merged cell."""
    return [
        index
        for index, column in enumerate(grid)
        if (names and names[index]) or not _is_blank(column.take(body)).all()
    ]


def _apply_orange_header(table: RawTable, grid: Grid, declared: OrangeHeader, context: ReadContext) -> None:
    types, flags = (
        [(column[row.index].as_py() or "").strip() if row else "" for column in grid]
        for row in (declared.kinds, declared.flags)
    )
    declare_columns(table, types, flags, declared.has_flags_line, context)


def _transpose_grid(grid: Grid) -> tuple[Grid, Array]:
    """The grid and the lines that became its columns. Lines with one cell are titles and notes."""
    lines = find_filled_rows(grid[1:] or grid)
    check_shape(len(grid), len(lines))
    cells = pa.concat_arrays(grid)
    return [cells.take(np.arange(line, len(cells), len(grid[0]))) for line in lines], lines


def _is_blank(column: pa.Array) -> Array:
    blank = pc.or_(pc.equal(column, ""), pc.utf8_is_space(column))
    return blank.fill_null(True).to_numpy(zero_copy_only=False)


def find_filled_rows(grid: Grid) -> Array:
    """Return the indices of the rows of `grid` that are not blank."""
    if not grid:
        return np.arange(0)
    blank = _is_blank(grid[0])
    for column in grid[1:]:
        if not len(candidates := np.flatnonzero(blank)):
            break
        blank[candidates] = _is_blank(column.take(candidates))
    return np.flatnonzero(~blank)


def _get_row_cells(grid: Grid, indices: Sequence[int] | Array) -> list[list[str]]:
    if len(indices) < 4:  # indexing is faster than `take` for a few rows
        lines = [tuple(column[index].as_py() for column in grid) for index in map(int, indices)]
    else:
        chosen = pa.array(indices, pa.int64())
        lines = list(zip(*(column.take(chosen).to_pylist() for column in grid), strict=True))
    return [[cell.strip() for cell in line if cell is not None] for line in lines]


def _sample_rows(grid: Grid, rows: Array, part: slice) -> list[SampledRow]:
    after_blank = (np.diff(rows, prepend=rows[0]) > 1)[part]
    lines = _get_row_cells(
        grid if len(grid) <= _MAX_WHOLE_ROW_COLUMNS else grid[:_SAMPLED_COLUMN_COUNT], rows[part]
    )
    return [
        SampledRow(int(index), cells, bool(is_after_blank))
        for index, cells, is_after_blank in zip(rows[part], lines, after_blank, strict=True)
    ]


def _resolve_header(
    grid: Grid,
    rows: Array,
    head: list[SampledRow],
    signature: RowSignature,
    given: int | None,
    merged: Sequence[MergedRange],
    context: ReadContext,
) -> tuple[SampledRow | None, int]:
    """Return the header row, or None, and the index of the first data row."""
    header = None
    if given is None:
        header, is_ambiguous = find_header(head, signature)
        if header:
            header = find_last_header_row(header, head, signature, merged)
        if is_ambiguous:
            first = find_first_data_row(head, signature).index + 1
            context.add_ambiguity(
                "header_row",
                tr("Row {row} could be data, or numbers that name the columns.", row=first),
                first,
                0,
            )
        elif header is None and context.resolved.get("separator") == ",":
            header = _find_narrow_header(head, signature)
    elif given:
        if given - 1 not in rows:
            raise WorkbenchError(
                tr("Row {row} is empty, so it cannot be the header.", row=given), "header_row"
            )
        header = SampledRow(given - 1, _get_row_cells(grid, [given - 1])[0], False)
    context.resolved["header_row"] = header.index + 1 if header else 0
    if header is None:
        start = (
            next(row for row in head if signature.is_full(row) or row is head[-1]) if given == 0 else head[-1]
        )
        return None, min(start.index, find_first_data_row(head, signature).index)
    below = next((row for row in head if row.index > header.index), None)
    return header, (below if below and is_unit_row(below, signature) else header).index + 1


def _find_narrow_header(head: list[SampledRow], signature: RowSignature) -> SampledRow | None:
    """Find a header narrower than its rows, as with unquoted decimal commas. It is not a title."""
    first = find_first_data_row(head, signature)
    above = next((row for row in head if row.index == first.index - 1), None)
    return above if above and 1 < len(above.cell_types) == len(above.cells) < len(first.cells) else None


def _build_column_names(
    grid: Grid, header: SampledRow, head: list[SampledRow], signature: RowSignature
) -> list[str]:
    """The header's cells. Where they repeat or are blank, headings above or units below complete them."""
    [names] = _get_row_cells(grid, [header.index])
    if len(names) == signature.width - 1 and re.match("[#%]\u00a0", names[0]):
        names[:1] = names[0].split("\u00a0", 1)  # the marker is a column name here
    elif names and (commented := re.match(rf"(?:{_COMMENT}|#)(?!of |de )([^\W\d].*)", names[0])):
        names[0] = commented[1]  # NumPy writes its header as a comment
    upper = {row.index: row for row in head if row.index < header.index}
    levels: list[int] = []
    while (row := upper.get(header.index - len(levels) - 1)) and max(
        row.cell_types, default=0
    ) > signature.first_column:
        if signature.count_type_matches(row) > len(row.cell_types) / 2 or len(row.cells) != len(header.cells):
            break
        levels.insert(0, row.index)
    repeated = len(set(filter(None, names))) < len(list(filter(None, names)))
    groups = [""] * len(levels)
    for column, cells in enumerate(zip(*_get_row_cells(grid, levels), names, strict=False) if levels else ()):
        for level, cell in enumerate(cells[:-1]):
            if cell:
                groups[level:] = [cell] + [""] * (len(levels) - level - 1)
        if repeated or not names[column]:
            names[column] = " ".join(filter(None, [*groups, cells[-1]] if cells[-1] else cells))
    below = next((row for row in head if row.index > header.index), None)
    if below and is_unit_row(below, signature):
        counts, [units] = Counter(names), _get_row_cells(grid, [below.index])
        for column, (name, unit) in enumerate(zip(names, units, strict=False)):
            if name and counts[name] > 1 and unit.strip("-"):
                names[column] = f"{name} {unit}" if unit[0] in "([" else f"{name} ({unit})"
    return names


def match_comment_markers(cells: pa.Array) -> Array:
    """Return a mask of the `cells` that start with a comment marker: # (NumPy) or % (Matlab)."""
    has_marker = pc.or_(pc.starts_with(cells, "#"), pc.starts_with(cells, "%"))
    return has_marker.fill_null(False).to_numpy(zero_copy_only=False)


def _find_non_data_rows(grid: Grid, header: SampledRow | None, signature: RowSignature) -> Array:
    """Return a mask of the comments, and of headers repeated by concatenation or pagination."""
    first = grid[signature.first_column]
    mask = match_comment_markers(first)
    if mask.any():
        comment = r"^[#%]\s*\D" if signature.first_column in signature.value_types else rf"^(?:{_COMMENT})\D"
        mask &= match_pattern(first, comment) & ~match_words(trim_cells(first), NUMERIC_PLACEHOLDERS)
    if header and len(header.cell_types) > 1:
        indices = np.flatnonzero(
            pc.equal(trim_cells(first), header.get_cell(signature.first_column)).to_numpy(
                zero_copy_only=False
            )
        )
        indices = indices[indices != header.index]
        for column, name in zip(grid, header.cells if len(indices) else (), strict=False):
            indices = indices[pc.equal(trim_cells(column.take(indices)), name).to_numpy(zero_copy_only=False)]
        mask[indices] = True
    return mask


def _report_skipped_rows(
    grid: Grid, rows: Array, body: Array, header: SampledRow | None, context: ReadContext
) -> None:
    skipped = np.zeros(len(grid[0]), bool)
    skipped[rows] = True
    skipped[body] = False
    if header:
        skipped[header.index] = False
    indices = np.flatnonzero(skipped)
    for group in (indices[indices < body[0]], indices[indices > body[0]]):
        if len(group):
            context.notes.append(format_skipped_note(group, format_row_excerpt(grid, group)))


def format_skipped_note(indices: Array, text: str) -> str:
    rows = format_list(indices + 1, quote=False)
    return tr("Skipped, as not data: row {rows} (“{text}”).", rows=rows, text=text)


def format_row_excerpt(grid: Grid, indices: Sequence[int] | Array) -> str:
    """Return the start of the text of the first row in `indices`."""
    return (
        " ".join(filter(None, _get_row_cells(grid, indices[:1])[0])).replace("\u00a0", " ")[:60]
        if len(indices)
        else ""
    )


def _build_table(
    names: list[str], columns: Grid, body: Array, context: ReadContext, is_truncated: bool
) -> tuple[RawTable, list[int]]:
    """Return the table without empty columns, and the kept indices. Raises if cells are misaligned."""
    used = [bool((column[0].as_py() or "").strip()) or not _is_blank(column).all() for column in columns]
    width = max((index + 1 for index, filled in enumerate(used) if filled), default=0)
    if names and width == len(names) + 1 and not columns[width - 1].null_count:
        has_row_names = context.resolved.get("separator") != "," and len(columns[0].unique()) == len(body)
        names = ["", *names] if has_row_names and names[0] else names  # R gives its row names no heading
    kept = []
    for index, column in enumerate(columns):
        is_named = index < len(names) and bool(names[index])
        if used[index] and not is_named and (0 < len(names) <= index or 2 * column.null_count > len(column)):
            message = tr(
                "Row {row} has more cells than the table has columns. Check the separator and the header "
                "row, and that text or decimals holding the separator are in quotes.",
                row=body[(~_is_blank(column)).argmax()] + 1,
            )
            raise WorkbenchError(message, "separator")
        if is_named or used[index]:
            kept.append(index)
    if not kept:
        raise create_no_data_error()
    if columns[kept[-1]].null_count:
        _report_short_rows(
            body[columns[kept[-1]].is_null().to_numpy(zero_copy_only=False)], body, context, is_truncated
        )
    table = RawTable(
        [names[index] if index < len(names) else "" for index in kept], [columns[p] for p in kept]
    )
    # Unnamed columns in a table with a header, and columns after an empty one.
    table.side_columns = {
        n for n, index in enumerate(kept) if (names and not table.names[n]) or index > kept[0] + n
    }
    return table, kept


def _report_short_rows(short: Array, body: Array, context: ReadContext, is_truncated: bool) -> None:
    row = short[0] + 1
    if is_truncated and short[0] == body[-1]:
        raise WorkbenchError(
            tr("The file stops in the middle of row {row}: it seems cut short.", row=row), "path"
        )
    if context.resolved.get("separator") == SPACES:
        message = tr(
            "Row {row} has too few cells, and spaces cannot show which are missing. "
            "Write NA in each empty cell, and put names that hold spaces in quotes.",
            row=row,
        )
        raise WorkbenchError(message, "separator")
    context.notes.append(format_short_rows_note(short))


def format_short_rows_note(indices: Array) -> str:
    return tr(
        "Short rows were padded with missing values: {n}, from row {row}.",
        n=format_count(len(indices)),
        row=indices[0] + 1,
    )
