"""The steps that write and read files. Each format depends on a different library of the bundle."""

from functools import partial
from pathlib import Path

import h5py
import numpy as np
import onnx
import pandas as pd
import pyarrow as pa
from matio import save_to_mat
from PIL import Image
from pyarrow import parquet

from installer.smoke.networks import get_trained_network
from installer.smoke.session import SmokeSession, require
from workbench import read_images, read_table
from workbench.exchange.exporters import EXPORTERS
from workbench.gui.export.report.content import write_report

_SLOW_EXPORTS = ("stability", "importance", "sensitivity")  # they need no further library


def check_pdf(session: SmokeSession) -> None:
    """A map's report is a PDF with embedded fonts."""
    path = session.output_directory / "report.pdf"
    session.run_job(partial(write_report, get_trained_network(session, "SOM").at(), path))
    content = path.read_bytes()
    require(content.startswith(b"%PDF-") and b"/FontFile" in content, f"{path} is not a PDF with text")


def check_exports(session: SmokeSession) -> None:
    """A map, a perceptron and a CNN export in each applicable format, and their ONNX models are valid."""
    for class_name in ("SOM", "MLPClassifier", *(["CNNClassifier"] if "cnn" in session.kinds else [])):
        checkpoint = get_trained_network(session, class_name).at()
        (directory := session.output_directory / class_name).mkdir(exist_ok=True)
        for exporter in EXPORTERS:
            if exporter.content_key not in _SLOW_EXPORTS and exporter.is_applicable(checkpoint):
                exporter.write(checkpoint, path := directory / f"{exporter.key}{exporter.suffix}")
                require(path.stat().st_size, f"{path} is empty")
        onnx.checker.check_model(onnx.load(directory / "onnx.onnx"), full_check=True)


def check_readers(session: SmokeSession) -> None:
    """Tables and images are read back from each format."""
    (directory := session.output_directory / "readers").mkdir(exist_ok=True)
    expected = pd.DataFrame({"año": [1.5, 2.25, 4.0], "tamaño": [0.5, 8.0, 3.0]})
    expected.to_csv(directory / "table.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    expected.to_excel(directory / "table.xlsx", engine="xlsxwriter", index=False)
    parquet.write_table(pa.Table.from_pandas(expected), directory / "table.parquet")
    save_to_mat(str(directory / "table.mat"), {"values": expected.to_numpy()}, version="v7.3")
    require(h5py.is_hdf5(directory / "table.mat"), "table.mat is not an HDF5 file")
    for path in directory.glob("table.*"):
        np.testing.assert_array_equal(read_table(path).frame, expected, err_msg=path.name)
    times = pd.date_range("2020-06-01", periods=len(expected), tz="Europe/Madrid")
    parquet.write_table(pa.Table.from_pandas(expected.assign(time=times)), directory / "times.parquet")
    require(len(read_table(directory / "times.parquet")) == len(times), "times.parquet has lost rows")
    _check_image_readers(directory / "images")


def _check_image_readers(directory: Path) -> None:
    suffixes = ("png", "jpg", "webp", "tiff")
    for suffix in suffixes:
        (directory / suffix).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (32, 32), (200, 100, 0)).save(directory / suffix / f"image.{suffix}")
    pixels = read_images(directory, size=16).pictures
    np.testing.assert_allclose(pixels[:, 8, 8], [(200, 100, 0)] * len(suffixes), atol=4)
