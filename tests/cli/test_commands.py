"""The train, simulate and export commands."""

import io
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support import cli_fixtures
from tests.support.cli_fixtures import IRIS
from tests.support.matlab_files import create_layer_struct, create_network_object, write_mat_file
from workbench import SOM, read_network
from workbench.algorithms.contract import Capability
from workbench.algorithms.registry import KINDS, get_learner_class
from workbench.cli import main, progress_bar
from workbench.cli.commands import train
from workbench.project.archive import open_project, save_project
from workbench.training import long_jobs
from workbench.training.run import TrainingRun

command = cli_fixtures.command
IRIS_INPUTS = IRIS.iloc[:, :4].to_numpy()


def test_train_simulate_and_export_match_python_api(command):
    output = command("train som iris.csv --set rows=3 --set cols=4 --set epochs=10 -o p.wbproj")
    assert all(
        part in output for part in ("ids: “id”", "labels: “species”", "Quantisation error", "Topographic")
    )
    mean, spread = IRIS_INPUTS.mean(axis=0), IRIS_INPUTS.std(axis=0)
    som = SOM(rows=3, cols=4, epochs=10).fit((IRIS_INPUTS - mean) / spread)
    command("export p.wbproj -o w.npz")
    np.testing.assert_allclose(np.load("w.npz")["weights"], som.prototypes_ * spread + mean)

    new = IRIS.iloc[:, ::-1].rename(columns=str.upper)
    new.iloc[1, 1:] = np.nan
    new.to_csv("new.csv", index=False)
    assert "no result: 1" in command("simulate p.wbproj new.csv -o out.csv")
    expected = som.labels_ + 1.0
    expected[1] = np.nan
    np.testing.assert_array_equal(pd.read_csv("out.csv")["neuron"], expected)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "cnn"])
def test_every_learner_kind_trains_and_simulates(command, kind):
    predicts_only_values = get_learner_class(kind).has_capability(Capability.REGRESSION)
    command(f"train {kind} iris.csv -o p.wbproj {'--target sl' * predicts_only_values}")
    command("simulate p.wbproj iris.csv -o out.csv")
    assert pd.read_csv("out.csv").iloc[:, 6].nunique() > 1
    assert "--preset" in command(f"train {kind} --parameters") or not read_network("p.wbproj").learner.presets


def test_options_determine_recipe(command):
    command(
        "train kmeans iris.csv --preset textbook --columns 'pw, cm' PL,sl --log sl --weight pl=2,5 "
        "-o a.wbproj"
    )
    found = read_network("a.wbproj")
    recipe = found.task.recipe
    assert (recipe.inputs, recipe.log, recipe.weights) == (("pw, cm", "pl", "sl"), ("sl",), {"pl": 2.5})
    assert (recipe.scaling, found.learner.refine) == ("none", False)
    command("train mlp iris.csv --target sl --ignore sw --scale minmax --validation 0.2 --test 0 -o b.wbproj")
    task = read_network("b.wbproj").task
    assert (task.recipe.inputs, task.recipe.classify, task.recipe.scaling) == (
        ("pl", "pw, cm"),
        False,
        "minmax",
    )
    assert np.bincount(task.parts).tolist() == [120, 30]


def test_clusterer_excludes_target_from_inputs(command):
    assert "“sl”" in command("train kmeans iris.csv --target sl -o p.wbproj")
    assert read_network("p.wbproj").task.recipe.inputs == ("sw", "pl", "pw, cm")


@pytest.mark.parametrize("target", ["species", "sl"])
def test_test_score_requires_show_test_flag(command, target):
    hidden = command(f"train linear iris.csv --target {target} -o p.wbproj")
    shown = command(f"train linear iris.csv --target {target} -o p.wbproj --show-test")
    assert "Validation" in hidden
    assert not [line for line in hidden.splitlines() if line.startswith("Test")]
    assert [line for line in shown.splitlines() if line.startswith("Test")]


def test_initial_weights_determine_network_size(command):
    command("train som iris.csv --set rows=2 --set cols=3 -o a.wbproj")
    assert "w.scaling.csv" in command("export a.wbproj -o w.csv")
    command("train som iris.csv --init w.csv --set epochs=0 -o b.wbproj")
    command("train competitive iris.csv --init w.csv --set epochs=0 -o c.wbproj")
    first, *others = (read_network(f"{name}.wbproj").at().model.prototypes_ for name in "abc")
    np.testing.assert_allclose(others, [first, first], atol=1e-12)


def test_train_appends_to_existing_project(command):
    command("train kmeans iris.csv -o p.wbproj")
    assert "“iris_kmeans 2”" in command("train kmeans iris.csv --set n_clusters=4 -o p.wbproj")
    command("train kmeans iris.csv --set n_clusters=5 --replace -o p.wbproj")
    project = open_project("p.wbproj")
    assert [net.learner.n_clusters for net in project.networks.values()] == [5, 4]
    (data,) = project.tables.values()
    assert len(project.find_networks_using(data)) == 2
    assert "--network" in command("export p.wbproj -o w.csv", 2)
    command("export p.wbproj --network 'iris_kmeans 2' --epoch 0 --spanish -o w.csv")
    assert len(pd.read_csv("w.csv", sep=";")) == 4


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("train som iris.csv -o iris.csv", ".wbproj"),
        ("train som iris.csv -o other.wbproj", "not a project"),
        ("train som iris.csv -o nowhere/p.wbproj", "folder"),
        ("train som absent.csv -o p.wbproj", "absent.csv"),
        ("train som iris.csv --set rowz=3 -o p.wbproj", "no parameter “rowz”"),
        ("train som iris.csv --set rows=-1 -o p.wbproj", "Rows must be"),
        ("train som iris.csv --set rows -o p.wbproj", "NAME=VALUE"),
        ("train som iris.csv --preset best -o p.wbproj", "“course”"),
        ("train som iris.csv --columns petal -o p.wbproj", "no column “petal”"),
        ("train som iris.csv --log id -o p.wbproj", "inputs only"),
        ("train som iris.csv --test 0.2 -o p.wbproj", "with a target"),
        ("train mlp iris.csv --gaps skip -o p.wbproj", "does not apply"),
        ("train mlp iris.csv --ignore species -o p.wbproj", "--target"),
        ("train mlp iris.csv --init iris.csv -o p.wbproj", "cannot start from"),
        ("train kmeans iris.csv --set n_clusters=500 -o p.wbproj", "distinct"),
        ("simulate p.wbproj iris.csv -o ./iris.csv", "is an input"),
        ("simulate p.wbproj iris.csv -o out.doc", "must end in"),
        ("export p.wbproj -o p.wbproj", "is an input"),
        ("export p.wbproj -o iris.csv", "is an input"),
        ("export p.wbproj -o map.cod", ".npz"),
        ("export p.wbproj --epoch 999 -o w.csv", "from 0 to"),
    ],
)
def test_invalid_arguments_report_error_and_modify_no_file(command, tmp_path, line, expected_message):
    command("train kmeans iris.csv -o p.wbproj")
    (tmp_path / "other.wbproj").write_text("something else")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert expected_message in command(line, 2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_concurrent_commands_all_save_networks(command, monkeypatch):
    def save_with_delay(project, path):
        time.sleep(0.3)
        save_project(project, path)

    monkeypatch.setattr("workbench.exchange.project_file.save_project", save_with_delay)
    lines = [["train", "kmeans", "iris.csv", "--name", name, "-o", "p.wbproj"] for name in "abc"]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(main, lines)) == [0, 0, 0]
    assert sorted(net.name for net in open_project("p.wbproj").networks.values()) == ["a", "b", "c"]
    assert sorted(path.name for path in Path().iterdir()) == ["iris.csv", "p.wbproj"]


@pytest.mark.parametrize("line", ["train som iris.csv -o taken.wbproj", "sweep som iris.csv -o taken.csv"])
def test_unwritable_output_is_rejected_before_training(command, line):
    Path(line.split()[-1]).mkdir()
    assert command(line, 2) == f"workbench: Could not write {line.split()[-1]}: it is a folder.\n"


def test_divergence_saves_last_finite_weights(command):
    line = "train mlp iris.csv --target sl --set trainer=gd --set learning_rate=1e6 --set activation=relu"
    assert "diverged" in command(f"{line} -o p.wbproj", 2)
    assert np.isfinite(read_network("p.wbproj").predict(IRIS)).all()


def test_interrupt_saves_completed_epochs(command, monkeypatch):
    def wait_then_interrupt(run, timeout):
        while run.get_status().history.epoch < 3:
            wait(run, 0.01)
        raise KeyboardInterrupt

    wait = TrainingRun.wait
    monkeypatch.setattr(TrainingRun, "wait", wait_then_interrupt)
    assert "Stopped" in command("train som iris.csv --set epochs=1000000 -o p.wbproj", 130)
    assert 3 <= read_network("p.wbproj").history.epoch < 1_000_000


def test_progress_bar_requires_terminal(command, monkeypatch):
    assert "%|" not in command("train som iris.csv -o p.wbproj")
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress_bar, "DELAY_SECONDS", 0)
    monkeypatch.setattr(progress_bar, "REFRESH_SECONDS", 0.005)
    monkeypatch.setattr(train, "_REFRESH_SECONDS", 0.005)
    command("train som iris.csv --set epochs=500 -o p.wbproj")
    assert re.search(r"\d+%\|.{12}\| Training  ·  \d+/500", terminal.getvalue())
    assert re.search(r"\r +\r$", terminal.getvalue())  # the bar is erased


def test_imported_network_matches_columns_by_position(command, tmp_path):
    write_mat_file(
        tmp_path,
        net=create_network_object(create_layer_struct(IRIS_INPUTS[[0, 60, 120]], "compet", "negdist")),
    )
    assert "in order: “sl”, “sw”" in command("simulate nets.mat iris.csv -o out.csv")
    assert pd.read_csv("out.csv")["neuron"][[0, 60, 120]].tolist() == [1, 2, 3]


def test_commands_run_headless_without_importing_qt(command):
    lines = [
        "train kmeans iris.csv -o p.wbproj",
        "simulate p.wbproj iris.csv -o o.xlsx",
        "export p.wbproj -o w.mat",
    ]
    code = (
        "import sys; from workbench.cli import main; "
        f"assert not any(main(line.split()) for line in {lines}); assert 'PySide6' not in sys.modules"
    )
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    subprocess.run([sys.executable, "-c", code], check=True, env=environment)


def test_empty_rows_are_reported_and_unassigned(command, shared):
    penguins = shlex.quote(str(shared / "tables/penguins.csv"))
    assert "no result: 2" in command(f"train som {penguins} -o p.wbproj")
    command("export p.wbproj --what table -o t.csv")
    assert len(read_network("p.wbproj").task.recipe.inputs) == 4
    assert np.flatnonzero(pd.read_csv("t.csv")["neuron"].isna()).tolist() == [3, 271]


def test_init_reads_matlab_ascii_weights(command):
    np.savetxt("w.mat", IRIS_INPUTS[[0, 60, 120]], "%16.7e", "")
    command("train kmeans iris.csv --init w.mat --set epochs=0 -o p.wbproj")
    command("export p.wbproj -o w.npz")
    np.testing.assert_allclose(np.load("w.npz")["weights"], IRIS_INPUTS[[0, 60, 120]])


def test_long_jobs_name_the_faster_flag(command, monkeypatch):
    options = "mlp iris.csv --set trainer=lm --set epochs=3"
    assert "may take" not in command(f"train {options} -o p.wbproj")
    monkeypatch.setattr(long_jobs, "LONG_JOB_SECONDS", 0.02)
    assert "With --set trainer=scg, it would" in command(f"train {options} --set hidden=60 -o p.wbproj")
    assert "fewer --seeds" in command(f"sweep {options} --set hidden=60 --seeds 1")
