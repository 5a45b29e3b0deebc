"""The fast path for large files gives the general path's result, or falls back to it."""

import io
import random

import numpy as np
import pandas as pd
import pytest

from workbench.data.readers import read_file
from workbench.data.readers.formats import bulk
from workbench.errors import WorkbenchError

ROW_COUNT = 9000
MIDDLE_LINES = [
    "",
    "7,,,3",
    "7,NA,a,nan",
    ",,,",
    "id,x,kind,n",
    "# a comment,1,a,2",
    "7,oops,a,3",
    "7,1.5,a",
    "7,1.5,a,3,4",
    '7,1.5,"a, b",3',
    '7,1.5,"a,3',
    '7,1.5,"a\nb",3',
    "7,1.5,ñ,3",
    "7,1.5,a,1.234",
    "7,-999,a,3",
    "7,inf,a,0x10",
    "7, 2.5 , a ,+3",
    "9007199254740993,1.5,a,3",
    "1E2,1.5,a,3",
    "7.0,1.5,a,3",
    "7,1.5D+00,a,3",
]


def create_lines(middle_line, use_integers=False):
    x = np.random.default_rng(0).uniform(1, 9, ROW_COUNT)
    rows = [
        f"{n + 1},{value:.{0 if use_integers else 2}f},{'ab'[n % 2]},{n % 7}" for n, value in enumerate(x)
    ]
    return ["id,x,kind,n", *rows[:7000], middle_line, *rows[7000:]]


@pytest.fixture
def compare_read_paths(tmp_path, monkeypatch):
    """A function that asserts that both paths agree, and returns whether the fast path was used."""

    def read_or_get_error(path):
        try:
            return read_file(path)
        except WorkbenchError as error:
            return str(error)

    def compare_results(content):
        (path := tmp_path / "t.csv").write_bytes(content)
        general_result, fast_path_results, read_all_chunks = (
            read_or_get_error(path),
            [],
            bulk._read_all_chunks,
        )
        with monkeypatch.context() as patch:
            patch.setattr(bulk, "MIN_BULK_BYTES", 100_000)
            patch.setattr(bulk, "_CHUNK_BYTES", 20_000)
            patch.setattr(
                bulk,
                "_read_all_chunks",
                lambda *a: fast_path_results.append(read_all_chunks(*a)) or fast_path_results[0],
            )
            fast_result = read_or_get_error(path)
        if isinstance(general_result, str):
            assert fast_result == general_result
        else:
            pd.testing.assert_frame_equal(
                fast_result.dataset.frame, general_result.dataset.frame, check_exact=True
            )
            assert (fast_result.options, fast_result.ambiguities) == (
                general_result.options,
                general_result.ambiguities,
            )
            assert (fast_result.dataset.notes, fast_result.dataset.roles) == (
                general_result.dataset.notes,
                general_result.dataset.roles,
            )
        return bool(fast_path_results)

    return compare_results


@pytest.mark.parametrize("use_integers", [False, True])
@pytest.mark.parametrize("middle_line", MIDDLE_LINES)
def test_paths_agree_on_irregular_middle_line(compare_read_paths, middle_line, use_integers):
    text = "\n".join(create_lines(middle_line, use_integers)) + "\n"
    compare_read_paths(text.encode())
    compare_read_paths(text.encode() + b"\nSource: somewhere\n")
    compare_read_paths(text.translate(str.maketrans(",.", ";,")).replace("\n", "\r\n").encode("cp1252"))
    compare_read_paths(text.replace(",", " ").encode())
    compare_read_paths(text.replace("\n", ",\n").encode())
    compare_read_paths(
        text.replace("\n", ",\n").replace(f"\n{middle_line},\n", f"\n{middle_line}\n").encode()
    )
    compare_read_paths(text.replace(",", " \t ").replace("\n", " \r\n  ").encode())


@pytest.mark.parametrize(
    ("before", "after", "encoding", "expects_fast_path"),
    [
        ("", "\n", "utf-8", True),
        ("", "", "utf-8-sig", True),
        ("Título\n\n", "\n\n", "cp1252", True),
        ("", "\nSource: somewhere\n", "utf-8", True),
        ("Title\r\n", "\r\n\r\n* one\r\n\r\n* two", "utf-8", True),
        ("", "\n,,,\n,,,\n", "utf-8", True),
        ("", "\nTotal,45000,,27000\n", "utf-8", True),
        ("", "\nMean,5.00,,3\n", "utf-8", False),
        ("", "\n9001,2.", "utf-8", False),
        ("", "\n", "utf-16", False),
        ("", "\n", "utf-16-le", False),
        ("", "\n", "utf-16-be", False),
    ],
)
def test_preamble_footer_and_encoding_select_path(
    compare_read_paths, before, after, encoding, expects_fast_path
):
    assert (
        compare_read_paths((before + "\n".join(create_lines("7,1.5,a,3")) + after).encode(encoding))
        == expects_fast_path
    )


def test_fast_path_handles_underestimated_row_count(compare_read_paths):
    long, short = ["1.23456789012,9.87654321098"] * 200, ["1.5,2"] * 30_000
    assert compare_read_paths("\n".join(["x,y", *long, *short, *long]).encode())


@pytest.mark.parametrize("seed", range(12))
def test_fast_path_repairs_irregular_lines(compare_read_paths, seed):
    rng, rows = random.Random(seed), create_lines("")
    for irregular_line in rng.choices(["", " ", ",,,", rows[0], "# día 2, by Ana,,,,", "7,1.5,a", "7"], k=5):
        rows.insert(rng.randrange(100, ROW_COUNT - 400), irregular_line)
    text = rng.choice(["", "Título\n\n"]) + "\n".join(rows) + rng.choice(["", "\n\nSource: somewhere\n"])
    assert compare_read_paths(text.replace("\n", rng.choice(["\n", "\r\n"])).encode())


@pytest.mark.parametrize("use_integers", [False, True])
@pytest.mark.parametrize("newline", ["\n", " \r\n"])
@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"header": "x y z"},
        {"fmt": "%16.7e", "delimiter": ""},
        {"fmt": "%-9.2f"},
        {"fmt": "%15.7e", "delimiter": "\t"},
        {"fmt": "%16.7e\t", "delimiter": ""},
    ],
)
def test_fast_path_reads_savetxt_layouts(compare_read_paths, layout, newline, use_integers):
    values = np.random.default_rng(0).normal(0, 50, (ROW_COUNT, 3)).round(0 if use_integers else 2)
    values[5000, 1] = np.nan
    np.savetxt(sink := io.BytesIO(), values, newline=newline, **layout)
    assert compare_read_paths(sink.getvalue())


@pytest.mark.parametrize(
    "irregular_line", ["", " \t ", "id  x  kind  n", "# day two", "# a long comment of many words"]
)
def test_fast_path_repairs_space_separated_lines(compare_read_paths, irregular_line):
    rows = [row.replace(",", "  ") for row in create_lines(irregular_line)]
    assert compare_read_paths("\n".join(rows).encode())
    assert compare_read_paths("\n".join(row if row == irregular_line else f"p{row}" for row in rows).encode())


def test_fast_path_applies_orange_header(compare_read_paths):
    names, *rows = create_lines("7,1.234,a,3")
    assert compare_read_paths("\n".join([names, "s,c,d,d", "meta,,,class", *rows]).encode())


def test_fast_path_keeps_numeric_codes_as_text(compare_read_paths):
    assert compare_read_paths(
        "\n".join(["sample,x", *(f"{1 + n // 300}.{n % 300},{n}.5" for n in range(ROW_COUNT))]).encode()
    )


@pytest.mark.parametrize("middle_line", ["1 2.5 3", " 1 2.5", "1  2.5 3 ", "1\t2.5 NA", ""])
def test_single_spaced_numbers_agree(compare_read_paths, middle_line):
    rows = [f"{n % 7} {n / 8} {n % 3}" for n in range(ROW_COUNT)]
    content = "\n".join(["a b c", *rows[:7000], middle_line, *rows[7000:], ""]).encode()
    assert compare_read_paths(content) or middle_line == " 1 2.5"
