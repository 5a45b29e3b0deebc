"""Writing tables as an Excel workbook.

XlsxWriter takes a Python call for each cell, and cannot be interrupted while it compresses. Here a thread
formats blocks of rows with Arrow while the caller compresses them and reports progress.
"""

import re
import zipfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from workbench.errors import WorkbenchError
from workbench.exchange.xlsx_cells import STYLES_XML, format_header_row, format_rows
from workbench.files import atomic_write
from workbench.i18n import format_count, tr, tr_noop
from workbench.progress import report_progress, report_stage

_MAX_ROWS, _MAX_COLUMNS, _MAX_TITLE_LENGTH = 1_048_575, 16_384, 31
_CELLS_PER_BLOCK, _MIN_ROWS_PER_BLOCK = 2**17, 128
_BYTES_PER_WRITE = 1 << 22
_MAX_MARKUP_BYTES, _MAX_ESCAPE_RATIO = 128, 7  # of a cell; of a character that is written as _xHHHH_
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN_NAMESPACE = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONSHIP_NAMESPACE = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"


def write_sheets(sheets: Mapping[str, pd.DataFrame], path: str | Path) -> None:
    """Write an Excel workbook with one sheet per entry of `sheets`, keyed by title."""
    for frame in sheets.values():
        _check_sheet_size(frame)
    members = [f"worksheets/sheet{number}.xml" for number in range(1, len(sheets) + 1)]
    total_size, written_size = max(1, sum(frame.size for frame in sheets.values())), 0
    with (
        atomic_write(path) as temporary_path,
        zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, text in _format_package(_create_titles(sheets), members).items():
            archive.writestr(name, _DECLARATION + text)
        for member, frame in zip(members, sheets.values(), strict=True):
            start, written_size = written_size / total_size, written_size + frame.size
            with (
                report_stage(start, written_size / total_size, tr_noop("Writing the workbook")),
                archive.open(f"xl/{member}", "w", force_zip64=_may_need_zip64(frame)) as file,
            ):
                _write_sheet(file, frame)


def _check_sheet_size(frame: pd.DataFrame) -> None:
    if len(frame) > _MAX_ROWS or frame.shape[1] > _MAX_COLUMNS:
        message = tr(
            "An Excel sheet holds at most {rows} rows and {columns} columns. Export this table as CSV.",
            rows=format_count(_MAX_ROWS),
            columns=format_count(_MAX_COLUMNS),
        )
        raise WorkbenchError(message)


def _may_need_zip64(frame: pd.DataFrame) -> bool:
    """Whether the sheet may exceed a plain zip member's size. Older spreadsheets cannot read Zip64."""
    texts = frame.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"])
    text_length = sum(column.astype("str").str.len().sum() for _, column in texts.items())
    return bool(_MAX_MARKUP_BYTES * frame.size + _MAX_ESCAPE_RATIO * text_length > zipfile.ZIP64_LIMIT)


def _create_titles(given: Iterable[str]) -> list[str]:
    """Return titles that Excel accepts: short, distinct in any case, and without reserved characters."""
    titles: dict[str, str] = {}
    for text in given:
        title = stem = re.sub(r"[][:*?/\\\x00-\x1f]", " ", text)[:_MAX_TITLE_LENGTH].strip("'")
        number = 1
        while not title or title.casefold() in titles:
            number += 1
            title = f"{stem[: _MAX_TITLE_LENGTH - len(str(number)) - 1]} {number}"
        titles[title.casefold()] = title
    return list(titles.values())


def _format_package(titles: list[str], members: list[str]) -> dict[str, str]:
    """Return the XML of every member but the worksheets `members`, by name."""
    parts = [*((member, "worksheet") for member in members), ("styles.xml", "styles")]
    overrides = "".join(
        f'<Override PartName="/xl/{member}" ContentType="{_CONTENT_TYPE.format(kind)}"/>'
        for member, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _format_relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN_NAMESPACE}" xmlns:r="{_RELATIONSHIP_NAMESPACE}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _format_relationships(parts),
        "xl/styles.xml": f'<styleSheet xmlns="{_MAIN_NAMESPACE}">{STYLES_XML}</styleSheet>',
    }


def _format_relationships(parts: list[tuple[str, str]]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONSHIP_NAMESPACE}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _write_sheet(file: IO[bytes], frame: pd.DataFrame) -> None:
    from xlsxwriter.utility import xl_col_to_name

    names = [str(name) for name in frame.columns.tolist()]
    letters = [xl_col_to_name(index) for index in range(len(names))]
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{min(max(len(name) + 3, 20), 50)}" customWidth="1"/>'
        for number, name in enumerate(names, 1)
    )
    file.write(
        f'{_DECLARATION}<worksheet xmlns="{_MAIN_NAMESPACE}">'
        f'<dimension ref="A1:{letters[-1] if letters else "A"}{len(frame) + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"{widths and f'<cols>{widths}</cols>'}<sheetData>".encode()
    )
    file.write(format_header_row(names, letters))
    if frame.size:
        _write_rows(file, frame, letters)
    file.write(b"</sheetData></worksheet>")


def _write_rows(file: IO[bytes], frame: pd.DataFrame, letters: list[str]) -> None:
    rows_per_block = max(_MIN_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // len(letters))
    starts = range(0, len(frame), rows_per_block)

    def format_block(start: int) -> pa.Buffer:
        return format_rows(frame.iloc[start : start + rows_per_block], start + 1, letters)

    with ThreadPoolExecutor(1) as pool:
        for index, xml in enumerate(pool.map(format_block, starts, buffersize=1)):
            for offset in range(0, len(xml), _BYTES_PER_WRITE):
                report_progress((index + offset / len(xml)) / len(starts))
                file.write(xml[offset : offset + _BYTES_PER_WRITE])
