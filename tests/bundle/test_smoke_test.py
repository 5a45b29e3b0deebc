"""The bundles' smoke test and main script, run from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from installer.smoke.networks import create_network
from workbench import Sweep, SweepRun
from workbench.algorithms.registry import list_class_names
from workbench.training.trials import dask_backend

ROOT = Path(__file__).parents[2]


def run_entry_script(*arguments):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT / ".ci"), *sys.path])}
    command = [sys.executable, "-P", ROOT / ".ci" / "installer" / "entry.py", *arguments]
    return subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


def test_smoke_test_passes(tmp_path):
    result = run_entry_script("--smoke-test", tmp_path / "año 1", "--kinds", "som")
    assert result.returncode == 0, result.stdout + result.stderr
    assert (tmp_path / "año 1" / "smoke-test.log").read_text(encoding="utf-8").endswith("PASSED\n")
    assert {"report.pdf", "onnx.onnx", "window.png"} <= {path.name for path in tmp_path.rglob("*")}


def test_failed_step_sets_exit_status(tmp_path):
    (tmp_path / "readers").touch()  # the step needs a directory of that name
    result = run_entry_script("--smoke-test", tmp_path, "--steps", "readers,isolation")
    assert result.returncode == 1
    assert "FAILED readers" in result.stdout
    assert "ok isolation" in result.stdout


@pytest.mark.parametrize("class_name", list_class_names())
def test_every_estimator_has_smoke_test_network(class_name):
    network = create_network(class_name)
    assert type(network.learner).__name__ == class_name
    assert len(network.task.X) > 0


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-m", "base64", "-h"], "usage"),
        (["-c", "import sys; print(sys.argv[1:])", "7"], "['7']"),
        (["--version"], "Neural Workbench"),
    ],
)
def test_main_script_dispatches_arguments(arguments, expected):
    result = run_entry_script(*arguments)
    assert result.returncode == 0
    assert result.stdout.startswith(expected)


@pytest.mark.parametrize("is_frozen", [False, True])
def test_missing_dask_message_names_pip_only_outside_bundle(monkeypatch, is_frozen):
    monkeypatch.setattr(dask_backend, "find_spec", lambda _: None)
    monkeypatch.setattr(sys, "frozen", is_frozen, raising=False)
    network = create_network("KMeans")
    message = str(
        SweepRun(Sweep(network.learner, network.task, [], seeds=[0]), "tcp://127.0.0.1:1").wait(60).error
    )
    assert "needs Dask" in message
    assert ("pip" in message) is not is_frozen
