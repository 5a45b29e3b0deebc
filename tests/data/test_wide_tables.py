"""Columns that are processed in batches give the results of processing each alone."""

import numpy as np
import pandas as pd
import pytest

from workbench.data import column_batches
from workbench.data.dataset import Role
from workbench.data.fitting import fit_encoder
from workbench.data.readers import read_frame, read_text
from workbench.data.readers.formats import delimited
from workbench.data.recipe import SCALINGS, Recipe
from workbench.errors import WorkbenchError
from workbench.training.splitting.duplicates import find_first_duplicates

ROW_COUNT = 12
ODD_COLUMNS = {
    "plain": ["1.5", "-2.25"],
    "ambiguous": ["1.234", "2.345"],
    "other mark": ["1,5", "2,25"],
    "thousands": ["1.234.567", "12"],
    "padded": ["00123", "00456"],
    "long": ["12345678901234567", "2"],
    "spaces": [" 1", " 2.5 "],
    "words": ["NA", "3", "?", "nan", ""],
    "empty": ["NA"],
    "censored": ["<0.5", "3.5"],
    "sentinel": ["-999", "3", "4"],
    "infinite": ["inf", "3"],
    "text": ["a", "b"],
}


def describe_result(text):
    result = read_text(text)
    dataset = result.dataset
    raw_cells = None if dataset.raw_cells is None else dataset.raw_cells.to_csv()
    cells = dataset.frame.to_csv(), dataset.frame.dtypes.astype(str).tolist(), raw_cells
    return cells, dataset.roles, dataset.notes, result.options, result.ambiguities


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("seed", range(6))
def test_batched_reading_equals_reading_each_column(monkeypatch, mark, seed):
    rng = np.random.default_rng(seed)
    columns = {f"n{index}": rng.integers(50, size=ROW_COUNT) / (1 + seed % 2) for index in range(16)}
    columns = {name: [f"{value:g}" for value in values] for name, values in columns.items()}
    for name in list(ODD_COLUMNS)[seed::3]:
        columns[name] = np.resize(ODD_COLUMNS[name], ROW_COUNT)
    frame = pd.DataFrame(columns)[rng.permutation(list(columns))]
    text = frame.to_csv(sep=";", index=False).translate(
        str.maketrans(f".{',' if mark == ',' else '.'}", f"{mark}.")
    )
    monkeypatch.setattr(delimited, "_MIN_WIDE_LINE_BYTES", 1)
    batched = describe_result(text)
    monkeypatch.setattr(delimited, "_MIN_WIDE_LINE_BYTES", 10**6)
    monkeypatch.setattr(column_batches, "_CELLS_PER_BATCH", 1)
    assert batched == describe_result(text)


def test_wide_table_keeps_its_title_ids_and_label():
    values = np.random.default_rng(0).normal(size=(ROW_COUNT, 600)).round(4)
    frame = pd.DataFrame(values).add_prefix("gene").assign(id=range(ROW_COUNT), species=["a", "b"] * 6)
    dataset = read_text("Expression levels\n\n" + frame.to_csv(index=False)).dataset
    np.testing.assert_array_equal(dataset.frame[list(dataset.get_columns_with_role(Role.INPUT))], values)
    assert (dataset.roles["id"], dataset.roles["species"]) == (Role.ID, Role.LABEL)


@pytest.mark.parametrize("scaling", [name for name in SCALINGS if name != "unit"])
def test_scaling_does_not_depend_on_neighbouring_columns(scaling):
    rng = np.random.default_rng(0)
    values = np.where(rng.random((300, 8)) < [0, 0, 0, *[0.005] * 5], np.nan, rng.lognormal(size=(300, 8)))
    dataset, rows = read_frame(pd.DataFrame(values).add_prefix("v")), np.arange(0, 300, 2)
    encoder = fit_encoder(Recipe(dataset.columns, scaling=scaling, log=("v1", "v5")), dataset, rows)
    X = encoder.encode(dataset).X
    for index, (name, feature) in enumerate(zip(dataset.columns, encoder.features, strict=True)):
        alone = fit_encoder(Recipe((name,), scaling=scaling, log=encoder.recipe.log), dataset, rows)
        assert alone.features == (feature,)
        np.testing.assert_array_equal(X[:, index], feature.scale_values(values[:, index]))
    np.testing.assert_allclose(encoder.to_user_units(X), values)


def test_invalid_cell_in_a_batch_is_named():
    dataset = read_frame(pd.DataFrame({"a": [1.5, 2.5], "b": [1.5, np.inf], "c": [0.5, 1.5]}))
    with pytest.raises(WorkbenchError, match="“b” holds “inf” in row 2"):
        fit_encoder(Recipe(dataset.columns), dataset)


def test_rows_with_exchanged_values_are_not_duplicates():
    values = np.random.default_rng(0).normal(size=(30, 40))
    values[1], values[2] = values[0, ::-1], values[0]
    duplicates = find_first_duplicates(read_frame(pd.DataFrame(values).add_prefix("v")))
    assert duplicates[:4].tolist() == [0, 1, 0, 3]
