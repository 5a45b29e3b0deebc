"""Distinguishing titles, headers and data, from the cell types of a sample of rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import takewhile

import numpy as np

from workbench.data.readers.inference.dates import is_date_or_time
from workbench.data.readers.inference.numbers import LIMIT, NUMERIC_PLACEHOLDERS, is_number

_PLACEHOLDERS = frozenset(NUMERIC_PLACEHOLDERS)
_LIMIT = re.compile(LIMIT)
_UNIT = re.compile(
    r"[(\[].*[)\]]$|\S{1,5}/\S{1,5}$|[%°ºµμ€$]|(?:[mck]?[mg]|m[lL]|pp[mb]|[hk]?Pa|NTU|units?|unidad(?:es)?)$"
)


class CellType(IntEnum):  # it is hashed and counted faster than an Enum
    BLANK = auto()
    MISSING = auto()
    NUMBER = auto()
    DATETIME = auto()
    TEXT = auto()


def classify_cell(cell: str) -> CellType:
    """Return the type of a trimmed `cell`."""
    if not cell:
        return CellType.BLANK
    if is_number(cell) or _LIMIT.match(cell):
        return CellType.NUMBER
    if cell.lower() in _PLACEHOLDERS:
        return CellType.MISSING
    return CellType.DATETIME if is_date_or_time(cell) else CellType.TEXT


@dataclass
class SampledRow:
    index: int  # line index in the file
    cells: list[str]  # trimmed; shorter than the table where the line was
    is_after_blank: bool

    def __post_init__(self) -> None:
        self.cell_types = {column: classify_cell(cell) for column, cell in enumerate(self.cells) if cell}

    @property
    def first_text(self) -> str:
        """The first non-empty cell."""
        return next((cell for cell in self.cells if cell), "")

    def get_cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class RowSignature:
    """The structure of a table's data rows: their width, and which columns hold numbers or dates."""

    def __init__(self, rows: Sequence[SampledRow]) -> None:
        self.rows = rows
        with_values = [
            row for row in rows if {CellType.NUMBER, CellType.DATETIME} & set(row.cell_types.values())
        ]
        typical = with_values if len(with_values) * 4 >= len(rows) else rows
        self.filled_count = sorted(len(row.cell_types) for row in typical)[len(typical) * 2 // 3]
        self.width = Counter(len(row.cells) for row in reversed(typical)).most_common(1)[0][0]
        full = [row for row in rows if self.is_full(row)]
        self.value_types = _find_value_columns(full[len(full) // 2 :]) | _find_value_columns(full[1:])
        self.first_column = min((min(row.cell_types) for row in full if row.cell_types), default=0)

    def is_full(self, row: SampledRow) -> bool:
        """Whether `row` has more than half as many non-empty cells as a typical data row."""
        has_blank_corner = bool(row.cell_types) and not row.get_cell(0) and len(row.cells) == 2
        return 2 * (len(row.cell_types) + has_blank_corner) > self.filled_count

    def count_type_matches(self, row: SampledRow) -> int:
        """Count the cells of `row` that have the type of their numeric or date column."""
        return sum(row.cell_types.get(column) is cell_type for column, cell_type in self.value_types.items())

    def find_type_mismatches(self, row: SampledRow) -> list[str]:
        """Return the cells of `row` that do not have the type of their numeric or date column."""
        return [
            row.cells[column]
            for column, cell_type in self.value_types.items()
            if row.cell_types.get(column) not in (cell_type, CellType.MISSING, None)
        ]

    def is_data(self, row: SampledRow) -> bool:
        is_candidate = self.is_full(row) and not row.first_text.endswith(":")
        return is_candidate and (
            not self.value_types or self.count_type_matches(row) > len(self.find_type_mismatches(row))
        )

    def is_heading(self, row: SampledRow) -> bool:
        words, match_count = self.find_type_mismatches(row), self.count_type_matches(row)
        return (
            self.is_full(row)
            and len(words) >= max(1, match_count)
            and not (len(words) == match_count and _are_mistyped_numbers(words))
        )

    def count_recurring_words(self, row: SampledRow) -> int:
        """Count the words of `row` that recur below it, as categories do and column names do not."""
        below = [other for other in self.rows if other.index > row.index and other.cells != row.cells]
        words = [column for column, cell_type in row.cell_types.items() if cell_type is CellType.TEXT]
        return sum(any(other.get_cell(column) == row.cells[column] for other in below) for column in words)


def _are_mistyped_numbers(words: Sequence[str]) -> bool:
    """Whether all `words` look like mistyped numbers rather than names: 1O, about 1.5."""
    return all(re.search(r"^\d|\d[.,]\d", word) for word in words)


def _find_value_columns(rows: Sequence[SampledRow]) -> dict[int, CellType]:
    seen = Counter(item for row in rows for item in row.cell_types.items())
    return {
        column: cell_type
        for (column, cell_type), count in reversed(seen.most_common())
        if cell_type in (CellType.NUMBER, CellType.DATETIME) and count >= seen[column, CellType.TEXT]
    }


def find_header(head: Sequence[SampledRow], signature: RowSignature) -> tuple[SampledRow | None, bool]:
    """Return the header row among `head`, or None, and whether that result is ambiguous."""
    full = [row for row in head if signature.is_full(row)]
    if not full:
        return None, False
    if not signature.value_types:
        first = next((row for row in full if len(row.cells) >= signature.width), full[0])
        return (first if 2 * signature.count_recurring_words(first) < len(first.cell_types) else None), False
    above = list(
        takewhile(lambda row: not signature.is_data(row) or len(row.cells) < signature.width - 1, full)
    )
    headings = [row for row in above if signature.is_heading(row)]
    if not headings:  # a title such as "Year,2024" looks like data, but a blank line sets it apart
        headings = [row for row in full[:10] if signature.is_heading(row) and row.is_after_blank][:1]
    data = next(iter(full[len(above) :]), None)
    if (
        data
        and (is_header := _is_numeric_header(data, signature)) is not False
        and not _has_complete_heading(headings, signature)
    ):
        return (data, False) if is_header else (None, True)
    if not headings:
        return None, False
    return max(headings, key=lambda row: _score_heading(row, signature)), False


def _has_complete_heading(headings: Sequence[SampledRow], signature: RowSignature) -> bool:
    return any(
        len(set(signature.find_type_mismatches(row))) == len(signature.value_types) for row in headings
    )


def _score_heading(row: SampledRow, signature: RowSignature) -> tuple[int, ...]:
    return (
        max(row.cell_types) < signature.width,  # a title split into words may be wider than the table
        not is_unit_row(row, signature),
        not row.first_text.startswith(("#", "%\u00a0")),
        len(set(signature.find_type_mismatches(row))),
        len(row.cell_types) - signature.count_recurring_words(row),
        row.is_after_blank,
        row.index if len(signature.value_types) > 1 else -row.index,
    )


def is_unit_row(row: SampledRow, signature: RowSignature) -> bool:
    """Whether `row` holds units, or only dashes (no unit, or a rule under the header)."""
    if len(row.cell_types) > 1 and not "".join(row.cells).strip("-"):
        return True
    words = signature.find_type_mismatches(row)
    return (
        bool(words)
        and not signature.count_type_matches(row)
        and 2 * sum(bool(_UNIT.match(word)) for word in words) >= len(words)
    )


def _is_numeric_header(row: SampledRow, signature: RowSignature) -> bool | None:
    """Whether a numeric first row is a header: years, wavelengths, 0, 1, 2. None if ambiguous."""
    columns = sorted(
        c
        for c, cell_type in signature.value_types.items()
        if cell_type is CellType.NUMBER and row.cell_types.get(c) is cell_type
    )
    below = [other for other in signature.rows if other.index > row.index and signature.is_data(other)]
    if len(columns) < 2 or not below:
        return False
    names = np.array([_parse_simple_number(row.get_cell(column)) for column in columns])
    steps = np.diff(names)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    values = np.array(
        [[_parse_simple_number(other.get_cell(column)) for column in columns] for other in (row, *below)]
    )
    low, high = np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    are_integers = (names % 1 == 0).all()
    is_out_of_range = ((names < low) | (names > high)).all()
    if words := signature.find_type_mismatches(row):
        return (
            False
            if _are_mistyped_numbers(words)
            else bool(are_integers and (is_out_of_range or (steps == steps[0]).all())) or None
        )
    if are_integers and names.min() >= 1800 and names.max() <= 2100:
        has_years_below = ((low >= 1800) & (high <= 2100)).all()
        return (
            False
            if has_years_below
            else bool(is_out_of_range or signature.first_column not in signature.value_types) or None
        )
    is_counter = names[0] in (0, 1) and (steps == 1).all()
    if is_counter and not row.get_cell(signature.first_column):
        return True
    if is_counter and (values[1:] % 1 != 0).mean() > 0.9 and len(below) >= 3:
        return True if len(columns) > 3 else None
    is_distant = (names > high + 3 * (high - low)).all() and len(below) >= 4
    return None if len(columns) > 2 and (is_distant or (is_counter and len(columns) > 4)) else False


def _parse_simple_number(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d{1,15}(?:[.,]\d+)?", cell) else np.nan


def find_first_data_row(head: Sequence[SampledRow], signature: RowSignature) -> SampledRow:
    """Return the first data row of a table with no header. It may have missing values."""
    for row in head:
        has_values = (
            signature.count_type_matches(row)
            and _are_mistyped_numbers(signature.find_type_mismatches(row))
            and not row.first_text.endswith(":")
        )
        if has_values or signature.is_data(row):
            return row
    return head[0]
