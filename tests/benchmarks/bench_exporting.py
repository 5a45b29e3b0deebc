"""Benchmarks writing tables against pandas, which writes workbooks with XlsxWriter."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.harness import BenchmarkMeasurement, TimingComparison, measure_time
from workbench.exchange.tables import write_table

# The peer takes minutes on the full sizes.
COMPARED_SHAPES = (20_000, 15), (60, 5_000)
FULL_SHAPES = (500_000, 15), (400, 5_000)


def _create_frame(shape):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=shape).round(4)).add_prefix("v")
    return frame.assign(site=pd.Categorical.from_codes(rng.integers(3, size=len(frame)), ["a", "b", "c"]))


def _compare_writers(frame, path, write_reference, read_file, target):
    reference_path = path.with_stem("reference")
    seconds, _ = measure_time(partial(write_table, frame, path), 2)
    reference_seconds, _ = measure_time(partial(write_reference, reference_path, index=False), 1)
    return TimingComparison(
        f"Write {len(frame):,} × {frame.shape[1] - 1:,}, {path.suffix}",
        f"pandas {write_reference.__name__}",
        seconds,
        reference_seconds,
        target,
        agrees=read_file(path).equals(read_file(reference_path)),
    )


def run_benchmarks():
    with tempfile.TemporaryDirectory() as directory:
        workbook_path, text_path = Path(directory, "table.xlsx"), Path(directory, "table.csv")
        for frame in map(_create_frame, COMPARED_SHAPES):
            read_workbook = partial(pd.read_excel, engine="calamine")
            yield _compare_writers(frame, workbook_path, frame.to_excel, read_workbook, 3)
            yield _compare_writers(frame, text_path, frame.to_csv, pd.read_csv, None)
        for shape in FULL_SHAPES:
            frame = _create_frame(shape)
            for path in (workbook_path, text_path):
                seconds, _ = measure_time(partial(write_table, frame, path), 1)
                workload = "Write {:,} × {:,}, {}".format(*shape, path.suffix)
                yield BenchmarkMeasurement(workload, f"{seconds:.2g} s")
