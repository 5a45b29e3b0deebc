"""Benchmarks reading long and wide tables against pandas with explicit options, and planning on them."""

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from tests.benchmarks.harness import BenchmarkMeasurement, TimingComparison, measure_time
from workbench import open_project, save_network
from workbench.data.dataset import Dataset
from workbench.data.readers import read_table
from workbench.data.roles import infer_roles
from workbench.exchange.tables import write_table
from workbench.project.network_factory import create_preset_network

ROW_COUNT, COLUMN_COUNT = 1_000_000, 20
WIDE_SHAPE, LONG_SHAPE, WORKBOOK_SHAPE = (300, 5_000), (500_000, 15), (20_000, 15)
REPEATS = 3


def _encode_csv(values):
    table = pa.table({f"c{n}": pa.array(column, from_pandas=True) for n, column in enumerate(values)})
    sink = pa.BufferOutputStream()
    csv.write_csv(table, sink, csv.WriteOptions(quoting_header="none"))
    return sink.getvalue().to_pybytes()


def _encode_long_csv(values):
    """Repeat the rows of `values` ten times, because formatting all takes longer than reading them."""
    header, newline, rows = _encode_csv(values).partition(b"\n")
    return header + newline + rows * 10


def _iter_long_variants():
    rng = np.random.default_rng(0)
    values = rng.normal(50, 20, (COLUMN_COUNT, ROW_COUNT // 10))
    plain = _encode_long_csv(values.round(4))
    yield "commas", plain, {}
    spanish = plain.translate(bytes.maketrans(b",.", b";,")).replace(b"\n", b"\r\n")
    yield "semicolons and decimal commas", spanish, {"sep": ";", "decimal": ","}
    yield (
        "commas, 1% missing",
        _encode_long_csv(np.where(rng.random(values.shape) < 0.01, np.nan, values.round(4))),
        {},
    )
    yield "commas, 17 digits", _encode_long_csv(values), {}
    annotated = b"Survey\n\n" + plain + b"\nSource: the survey\n"
    yield "a title and a note", annotated, {"skiprows": 2, "nrows": ROW_COUNT}
    middle = plain.index(b"\n", len(plain) // 2)
    yield "a comment half-way", plain[:middle] + b"\n# second day" + plain[middle:], {"comment": "#"}
    yield "a short row half-way", plain[: plain.rindex(b",", 0, middle)] + plain[middle:], {}
    yield "spaces", plain.replace(b",", b" "), {"sep": r"\s+"}
    unnamed = {"sep": r"\s+", "header": None}
    yield "aligned by Matlab's save -ascii", _encode_savetxt(values, "%16.7e", ""), unnamed
    yield "numpy.savetxt", _encode_savetxt(values, "%.18e", " "), unnamed


def _encode_savetxt(values, number_format, separator):
    sink = io.BytesIO()
    np.savetxt(sink, values.T[: ROW_COUNT // 100], number_format, separator)
    return sink.getvalue() * 100


def _iter_wide_variants():
    rng = np.random.default_rng(0)
    values = rng.normal(size=WIDE_SHAPE[::-1])
    yield "decimals", _encode_csv(values.round(4)), {}
    yield "counts", _encode_csv(rng.poisson(50, values.shape)), {}
    yield "2% empty", _encode_csv(np.where(rng.random(values.shape) < 0.02, np.nan, values.round(4))), {}


def _compare_readers(workload, path, read_reference, target, **options):
    # Interleaved, so that a change of system load affects both.
    times = []
    for _ in range(REPEATS):
        seconds, dataset = measure_time(partial(read_table, path), 1)
        reference_seconds, frame = measure_time(partial(read_reference, path, **options), 1)
        times.append((seconds, reference_seconds))
    agrees = dataset.frame.shape == frame.shape and np.allclose(dataset.frame, frame, 1e-12, equal_nan=True)
    reference = f"pandas.{read_reference.__name__}"
    return TimingComparison(workload, reference, *np.min(times, axis=0), target, agrees=bool(agrees))


def _iter_planning_results(shape, directory):
    """Time the default recipe, the split and the encoding of a classifier, and its project file."""
    rng, size = np.random.default_rng(0), "{:,} × {:,}".format(*shape)
    frame = pd.DataFrame(rng.normal(size=shape)).add_prefix("v")
    frame["class"] = pd.Categorical.from_codes(rng.integers(3, size=len(frame)), ["a", "b", "c"])
    dataset, path = Dataset("table", frame, infer_roles(frame)), directory / "table.wbproj"
    seconds, network = measure_time(partial(create_preset_network, "a", dataset, "mlp", None, {}), 2)
    yield BenchmarkMeasurement(f"Plan a network, {size}", f"{1000 * seconds:.0f} ms")
    for title, function in (
        ("Save", partial(save_network, network, path)),
        ("Open", partial(open_project, path)),
    ):
        yield BenchmarkMeasurement(
            f"{title} its project, {size}", f"{1000 * measure_time(function, 2)[0]:.0f} ms"
        )


def run_benchmarks():
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for shape, variants, target in (
            (WIDE_SHAPE, _iter_wide_variants(), 1 / 2),
            ((ROW_COUNT, COLUMN_COUNT), _iter_long_variants(), 1 / 1.3),
        ):
            for variant, content, options in variants:
                path.write_bytes(content)
                workload = "Read {:,} × {:,}, {}".format(*shape, variant)
                yield _compare_readers(workload, path, pd.read_csv, target, **options)
        path = path.with_suffix(".xlsx")
        write_table(pd.DataFrame(np.random.default_rng(0).normal(size=WORKBOOK_SHAPE)).add_prefix("v"), path)
        workload = "Read {:,} × {:,}, .xlsx".format(*WORKBOOK_SHAPE)
        yield _compare_readers(workload, path, pd.read_excel, None, engine="calamine")
        for shape in (WIDE_SHAPE, LONG_SHAPE):
            yield from _iter_planning_results(shape, Path(directory))
