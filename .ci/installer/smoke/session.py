"""The state of a smoke test: the main window, the trained networks, and the errors that were reported."""

import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from workbench.gui.app.main_window import MainWindow
from workbench.gui.core.jobs import get_job_manager

TIMEOUT_SECONDS = 900  # a wait may include compiling kernels on a slow computer


class SmokeTestError(Exception):
    """A check of the smoke test has failed."""


def require(condition: object, message: str) -> None:
    """Raise `SmokeTestError(message)` unless `condition` is true."""
    if not condition:
        raise SmokeTestError(message)


class SmokeSession:
    """Drives the open main window. `kinds` are the registry keys to train."""

    def __init__(self, output_directory: Path, kinds: list[str]) -> None:
        self.output_directory, self.kinds = output_directory, kinds
        self.window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
        self.context = self.window.context
        self.network_keys: dict[str, str] = {}  # each network's key in the project, by its class name
        self._errors: list[BaseException] = []
        self.context.workspace.message_posted.connect(self._record_message)
        sys.excepthook = lambda _type, error, _traceback: self._errors.append(error)
        threading.excepthook = lambda arguments: self._errors.append(arguments.exc_value)

    def wait_until(self, condition: Callable[[], object]) -> None:
        """Process events until `condition()` is true. Raise the first error that the window reports."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if self._errors:
                error, self._errors = self._errors[0], []
                raise error
            if condition():
                return
            require(time.monotonic() < deadline, f"condition not met within {TIMEOUT_SECONDS} s")
            time.sleep(0.01)

    def wait_until_idle(self) -> None:
        """Wait until no run or job is active, and the views are drawn."""

        def is_idle() -> bool:
            is_updating = (panel := self.window.network_panel) is not None and panel.context_provider.is_busy
            return not (self.context.runs.active or get_job_manager().running_jobs or is_updating)

        for _ in range(3):  # a job's result may start another job
            self.wait_until(is_idle)

    def run_job(self, function: Callable[[Any], Any]) -> Any:
        """Return `function(job)`, called on a worker thread as the window's commands do."""
        results: list[Any] = []
        get_job_manager().start_job(self.window, function, results.append)
        self.wait_until(lambda: results)
        return results[0]

    def _record_message(self, message: str, is_error: bool) -> None:
        if is_error:
            self._errors.append(SmokeTestError(f"the window shows an error: {message}"))
