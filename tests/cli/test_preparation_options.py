"""Preparation options, `workbench refresh`, and the figures of a table."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support import cli_fixtures
from tests.support.cli_fixtures import IRIS
from workbench import open_project

command = cli_fixtures.command
STEPS = (
    "--filter 'area > 1' --derive area=sl*sw/4 --edit-cell 3 sl 9 --delete-rows 4,5 --sort-descending pl "
    "--transform clr=sl,sw,pl --display-label 'area=Area (cm^{2})' --scale robust"
)


def test_steps_are_saved_simulated_scripted_and_reported(command):
    output = command(f"train kmeans iris.csv -o p.wbproj {STEPS} --filter 'sw > 2.5'")
    assert "Inputs: pw, cm, area, clr(sl), clr(sw), clr(pl)" in output
    network = open_project("p.wbproj").get_network(None)
    assert len(network.task.X) == (IRIS["sw"] > 2.5).sum() - 2
    command("simulate p.wbproj iris.csv -o out.csv")
    np.testing.assert_allclose(pd.read_csv("out.csv")["area"], IRIS["sl"] * IRIS["sw"] / 4)
    command("export p.wbproj -o again.py")
    assert "formula='sl*sw/4'" in Path("again.py").read_text()
    np.testing.assert_array_equal(
        runpy.run_path("again.py")["model"].prototypes_, network.at().model.prototypes_
    )
    command("export p.wbproj -o report.html")
    report = Path("report.html").read_text(encoding="utf-8")
    for sentence in (
        "The variable Area (cm²) was computed as sl*sw/4.",
        "Only the rows with sw &gt; 2.5 were kept",
        "Cells were set by hand (n = 1): sl in row 3 to 9.",
        "Rows were removed by hand (n = 2): 4, 5.",
        "The centred log-ratio transformation was applied to sl, sw, pl.",
        "interquartile range",
    ):
        assert sentence in report


def test_column_derived_from_the_target_is_an_input_only_on_request(command):
    line = "train linear iris.csv -o p.wbproj --target pl --derive ratio=pl/sl"
    assert "Inputs: sl, sw, pw, cm\n" in command(line)
    assert "Inputs: ratio, sw\n" in command(f"{line} --columns ratio sw")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--filter 'sl >> 2'", "--filter sl >> 2: "),
        ("--derive sl*2", "NAME=VALUE"),
        ("--sort depth", "“depth”"),
    ],
)
def test_wrong_option_is_named(command, option, message):
    assert message in command(f"train kmeans iris.csv -o p.wbproj {option}", status=2)
    assert not Path("p.wbproj").exists()


def test_refresh_retrains_every_network_of_the_file_and_keeps_a_backup(command):
    command("train kmeans iris.csv -o p.wbproj --name all")
    command("train kmeans iris.csv -o p.wbproj --name long --filter 'sl > 6' --edit-cell 148 sw 1")
    earlier_bytes = Path("p.wbproj").read_bytes()
    IRIS.drop(columns="sw").to_csv("narrow.csv", index=False)
    assert "no column “sw”" in command("refresh p.wbproj narrow.csv", status=2)
    assert Path("p.wbproj").read_bytes() == earlier_bytes
    IRIS.assign(id=range(150))[:100].to_excel("newer.xlsx", index=False)
    assert "Not applied: Set sw to 1 in row 148" in command("refresh p.wbproj newer.xlsx")
    row_counts = [len(network.task.X) for network in open_project("p.wbproj").networks.values()]
    assert row_counts == [100, (IRIS["sl"][:100] > 6).sum()]
    assert Path("p.wbproj.bak").read_bytes() == earlier_bytes


def test_table_plots_are_exported_with_display_labels(command):
    command("train kmeans iris.csv -o p.wbproj --display-label 'sl=<i>Sepal</i>'")
    for options in (
        "--view correlation --option method=spearman",
        "--table iris --view scatter --option y=pl",
        "--table iris --view histogram",
    ):
        command(f"export p.wbproj {options} -o figure.svg")
        assert "&lt;i&gt;Sepal&lt;/i&gt;" in Path("figure.svg").read_text(encoding="utf-8")
    assert "figures only" in command("export p.wbproj --table iris -o table.csv", status=2)


def test_simulate_accepts_the_heading_that_refresh_declared(command):
    command("train mlp iris.csv -o p.wbproj --derive 'ratio=sl / sw' --set epochs=2")
    IRIS.assign(id=range(150)).rename(columns={"sw": "width"}).to_csv("newer.csv", index=False)
    command("refresh p.wbproj newer.csv --renamed sw width")
    outputs = [command(f"simulate p.wbproj {name}.csv -o {name}_out.csv") for name in ("iris", "newer")]
    assert outputs[0].replace("iris_out", "newer_out") == outputs[1]
    assert Path("newer_out.csv").read_bytes() == Path("iris_out.csv").read_bytes()


def test_refresh_fails_if_a_network_cannot_be_trained(command):
    command("train kmeans iris.csv -o p.wbproj --set n_clusters=20")
    IRIS.assign(id=range(150))[:10].to_csv("short.csv", index=False)
    output = command("refresh p.wbproj short.csv", status=2)
    assert "It stays as it was" in output and "not refreshed: 1." in output
