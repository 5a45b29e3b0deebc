"""Writing single values to an XlsxWriter sheet."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.exchange.xlsx_cells import MIN_SHEET_YEAR, check_text_length, is_sheet_number


class _FullPrecisionFloat(float):
    """XlsxWriter formats numbers to 16 digits, and a float needs 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def write_cell(sheet: Any, row: int, column_index: int, cell: object) -> None:
    """Write `cell` to `sheet` as a number, a date or text, never as a formula."""
    if is_sheet_number(cell):
        sheet.write_number(row, column_index, _FullPrecisionFloat(np.asarray(cell)))
    elif isinstance(cell, pd.Timestamp) and cell.year >= MIN_SHEET_YEAR:
        sheet.write_datetime(row, column_index, cell)
    else:
        _write_text(sheet, row, column_index, str(cell))


def _write_text(sheet: Any, row: int, column_index: int, text: str) -> None:
    check_text_length(len(text), row)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
        sheet.write_rich_string(row, column_index, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column_index, text)
