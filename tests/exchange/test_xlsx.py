from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from workbench.data.readers import read_table
from workbench.errors import OperationCancelledError
from workbench.exchange import xlsx
from workbench.exchange.tables import write_table
from workbench.progress import Operation, use_operation


def write_column(path, column):
    write_table(pd.DataFrame({"cell": column, "row": range(len(column))}), path)
    return [row[0] for row in openpyxl.load_workbook(path).active.values][1:]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (np.array([0.1, np.nan], np.float32), [float(np.float32(0.1)), None]),
        ([np.inf, -np.inf, 1e22], ["=1/0", "=-1/0", 1e22]),
        ([True, False], [1, 0]),
        (pd.array([1, None, -(10**15)], "Int64"), [1, None, "-1000000000000000"]),
        (pd.array([True, None], "boolean"), [1, None]),
        (pd.Categorical([3, None, 5]), [3, None, 5]),
        (pd.Categorical(["007", None]), ["007", None]),
        (pd.array([None, None], "str"), [None, None]),
        (pd.to_datetime(["2024-03-01 10:30+02:00", None]), [datetime(2024, 3, 1, 10, 30), None]),
        (
            pd.to_datetime(["1850-01-02", "1900-02-28", "1900-03-01"]),
            ["1850-01-02 00:00:00", datetime(1900, 2, 28), datetime(1900, 3, 1)],
        ),
        (
            np.array([0.5, "<0.01", None, np.nan, 7, 10**17, pd.Timestamp("2020-01-01"), pd.NaT], object),
            [0.5, "<0.01", None, None, 7, str(10**17), datetime(2020, 1, 1), None],
        ),
    ],
)
def test_cells_keep_their_types(tmp_path, column, expected):
    assert write_column(tmp_path / "t.xlsx", column) == expected


def test_text_survives_markup_and_control_characters(tmp_path):
    texts = ["a\rb\nc\td", "\x01", "_x0041_", " & <b>é</b> 🙂 ", "]]>", "=1+1"]
    xlsx.write_sheets({"t": pd.DataFrame([texts], columns=texts)}, tmp_path / "t.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    assert book.get_sheet_by_name("t", load_merged_cells=False).to_python() == [texts, texts]


def test_titles_are_valid_and_distinct(tmp_path):
    frame = pd.DataFrame({"x": [1]})
    sheets = {"a/b & c": frame, "A:B & C": frame[:0], "x" * 40: frame, "x" * 41: pd.DataFrame()}
    xlsx.write_sheets(sheets, tmp_path / "t.xlsx")
    expected = ["a b & c", "A B & C 2", "x" * 31, "x" * 29 + " 2"]
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").sheetnames == expected


def test_blocks_of_rows_read_back_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_CELLS_PER_BLOCK", 1)
    rng = np.random.default_rng(0)
    values = np.where(rng.random((300, 30)) < 0.1, np.nan, rng.normal(size=(300, 30)))
    frame = pd.DataFrame(values).add_prefix("x")
    write_table(frame, tmp_path / "t.xlsx")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.xlsx").frame, frame, check_exact=True)


class CancelledHalfWay(Operation):
    def report_progress(self, fraction):
        self.is_cancelled = fraction > 0.4
        super().report_progress(fraction)


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv"])
def test_cancelled_export_keeps_the_existing_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with use_operation(CancelledHalfWay()), pytest.raises(OperationCancelledError):
        write_table(pd.DataFrame(np.zeros((70_000, 4))), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
