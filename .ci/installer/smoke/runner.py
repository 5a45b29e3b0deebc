"""Starts the program as a double-click on a lesson does, and runs the smoke test's steps in its window."""

import argparse
import platform
import shutil
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from PySide6.QtCore import QSettings, QTimer

from installer.smoke import file_steps, process_steps, window_steps
from installer.smoke.session import SmokeSession
from workbench import __version__
from workbench.algorithms.registry import KINDS
from workbench.cli import main
from workbench.gui.app.launch import get_application
from workbench.resources import get_resource_path

STEPS: dict[str, Callable[[SmokeSession], None]] = {
    "window": window_steps.check_window,
    "networks": window_steps.check_networks,
    "tabs": window_steps.check_tabs,
    "subprocesses": process_steps.check_subprocesses,
    "sweep": process_steps.check_sweep,
    "manual": window_steps.check_manual,
    "pdf": file_steps.check_pdf,
    "exports": file_steps.check_exports,
    "readers": file_steps.check_readers,
    "project": window_steps.check_project,
    "command": process_steps.check_command,
    "licenses": process_steps.check_licenses,
    "isolation": process_steps.check_isolation,
}


class TeeStream:
    """Writes to several text streams, because a windowed executable has no console to read."""

    def __init__(self, *streams: TextIO) -> None:
        self._streams = streams

    def write(self, text: str) -> None:
        for stream in self._streams:
            stream.write(text)
            stream.flush()

    def flush(self) -> None:
        """Do nothing: `write` flushes."""


def parse_arguments(tokens: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("workbench --smoke-test", description="Test this installation.")
    parser.add_argument("output_directory", type=Path, help="receives smoke-test.log and the exported files")
    for option, choices in (("--steps", STEPS), ("--kinds", KINDS)):

        def parse_names(text: str, choices: dict = choices) -> list[str]:
            if not set(text.split(",")) <= set(choices):
                raise argparse.ArgumentTypeError(f"expected a subset of {','.join(choices)}, got {text}")
            return text.split(",")

        parser.add_argument(option, type=parse_names, default=[*choices], help=f"of {', '.join(choices)}")
    return parser.parse_args(tokens)


def run_step(name: str, session: SmokeSession) -> bool:
    """Run step `name`, print its outcome, and return whether it passed."""
    start_time = time.monotonic()
    try:
        STEPS[name](session)
        session.wait_until_idle()
    except Exception:
        print(f"{traceback.format_exc()}FAILED {name}")
        return False
    print(f"ok {name} ({time.monotonic() - start_time:.1f} s)")
    return True


def run_smoke_test(tokens: list[str]) -> int:
    """Run the smoke test with the command line `tokens`. Return 0 if every step passes, and otherwise 1."""
    arguments = parse_arguments(tokens)
    directory, outcomes = arguments.output_directory.resolve(), []
    directory.mkdir(parents=True, exist_ok=True)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(directory / "settings"))
    lesson = shutil.copyfile(get_resource_path("lessons", "09-iris.toml"), directory / "lección 9.wblesson")

    def run_steps() -> None:
        try:
            session = SmokeSession(directory, arguments.kinds)
            outcomes.extend(run_step(name, session) for name in arguments.steps)
            session.window.close_without_prompt()
        finally:
            application.exit()

    with (
        (directory / "smoke-test.log").open("w", encoding="utf-8") as log,
        redirect_stdout(TeeStream(log, sys.stdout)),
    ):
        print(f"Neural Workbench {__version__}, Python {platform.python_version()}, {platform.platform()}")
        application = get_application()
        QTimer.singleShot(0, run_steps)
        status = main(["--language", "en", str(lesson)])
        has_passed = status == 0 and outcomes == [True] * len(arguments.steps)
        print("PASSED" if has_passed else "FAILED")
    return 0 if has_passed else 1
