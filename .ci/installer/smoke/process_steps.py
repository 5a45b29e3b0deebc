"""The steps that start subprocesses or threads, and the checks of the bundle itself."""

import os
import subprocess
import sys
from pathlib import Path

from installer.smoke.networks import get_trained_network
from installer.smoke.session import SmokeSession, require
from workbench import Axis, Sweep, SweepRun, read_network
from workbench.algorithms.kernels.subprocess_runner import run_in_subprocess
from workbench.diagnostics.libraries import list_bundled_licences, list_libraries
from workbench.gui.app.warmup import start_compiler_process

IS_FROZEN = getattr(sys, "frozen", False)


def check_subprocesses(session: SmokeSession) -> None:
    """A job runs in another process, and the kernel compiler's process succeeds."""

    def get_worker_pid(_: object) -> int:
        updates = run_in_subprocess(os.getpid)
        while True:
            try:
                next(updates)
            except StopIteration as stop:
                return stop.value

    require(session.run_job(get_worker_pid) != os.getpid(), "the job ran in the window's process")
    compiler = start_compiler_process()
    session.wait_until(lambda: compiler.poll() is not None)
    require(compiler.returncode == 0, f"the kernel compiler's exit status is {compiler.returncode}")


def check_sweep(session: SmokeSession) -> None:
    """Every trial of a sweep over map sizes succeeds."""
    network = get_trained_network(session, "SOM")
    run = SweepRun(Sweep(network.learner, network.task, [Axis.of("rows", [3, 4])], seeds=range(2)))
    session.wait_until(lambda: run.get_status().ended)
    status = run.get_status()
    errors = [status.error, *(outcome.error for outcome in status.outcomes)]
    require(len(status.outcomes) == 4 and not any(errors), f"expected 4 trials and no error, got {errors}")


def check_command(session: SmokeSession) -> None:
    """`workbench train` saves a network."""
    data_path, project_path = (session.output_directory / name for name in ("iris.csv", "command.wbproj"))
    get_trained_network(session, "SOM").task.dataset.frame.to_csv(data_path, index=False)
    project_path.unlink(missing_ok=True)
    executable = [sys.executable] if IS_FROZEN else [sys.executable, sys.argv[0]]
    result = subprocess.run(
        [*executable, "train", "kmeans", data_path, "-o", project_path],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    require(result.returncode == 0, f"exit status {result.returncode}: {result.stderr!r}")
    require(read_network(project_path).history.finished, "the saved network is not trained")


def check_licenses(_: SmokeSession) -> None:
    """About finds the libraries' licences and, in a bundle, those of Qt and Python."""
    texts = {library.name.lower(): library.read_licence_text() for library in list_libraries()}
    for name in ("numpy", "scikit-learn", *(("torch", "onnx") if IS_FROZEN else ())):
        require("copyright" in texts.get(name, "").lower(), f"the licence of {name} is missing")
    missing = {"LGPL-3.0.txt", "Python.txt"} - {path.name for path in list_bundled_licences()}
    require(not (IS_FROZEN and missing), f"the bundle lacks {missing}")


def check_isolation(_: SmokeSession) -> None:
    """A bundle imports only its own modules, writes no kernel into itself, and exports none of its paths."""
    if not IS_FROZEN:
        return
    # In a macOS application, data files are in Resources, beside Frameworks.
    root = Path(sys._MEIPASS).resolve().parent
    paths = [vars(module).get("__file__") for module in list(sys.modules.values())]
    outside = [
        path
        for path in paths
        if path and Path(path).is_absolute() and root not in Path(path).resolve().parents
    ]
    require(not outside, f"modules outside {root}: {outside}")
    require(not any(root.rglob("*.nbi")), f"compiled kernels were written under {root}")
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH"):
        require(sys._MEIPASS not in os.environ.get(name, ""), f"{name} exposes the bundle to other programs")
