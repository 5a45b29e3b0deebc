"""The log files and the bug report. Logging changes the whole process, so each scenario runs in its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from workbench.diagnostics.bug_report import create_bug_report
from workbench.diagnostics.log_files import MAX_LOG_BYTES

ROOT = Path(__file__).parents[2]
PROLOGUE = """
import faulthandler, logging, sys, threading, warnings
from PySide6.QtCore import QSettings, qWarning
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
from workbench.gui.core.error_log import start_error_log
sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = None
start_error_log()
"""
ERROR_SCENARIO = """
def read_cell():
    try:
        float("Patient Núñez")
    except ValueError as error:
        raise KeyError("secret\\n\\ncolumn") from error
for _ in range(3):
    (thread := threading.Thread(target=read_cell)).start()
    thread.join()
qWarning("secret from Qt")
warnings.warn("secret warning")
open(sys.argv[1] + "/secret.csv")
"""


@pytest.fixture
def home_directory(tmp_path):
    (directory := tmp_path / "María José").mkdir()
    return directory


def run_scenario(home_directory, source):
    """Return the exit status and the log directory."""
    (script := home_directory / "scenario.py").write_text(PROLOGUE + source, encoding="utf-8")
    command = [sys.executable, "-c", f"import runpy; runpy.run_path({str(script)!r})", home_directory]
    status = subprocess.run(command, cwd=ROOT, check=False).returncode
    return status, home_directory / "neural-workbench" / "logs"


def test_errors_are_logged_in_full_and_reported_without_user_data(home_directory):
    status, log_directory = run_scenario(home_directory, ERROR_SCENARIO)
    assert status == 1
    log = (log_directory / "workbench.log").read_text(encoding="utf-8")
    assert [
        text for text in ("Patient Núñez", "from Qt", "secret warning", "secret.csv") if text not in log
    ] == []
    report = create_bug_report(log_directory)
    assert report.count("KeyError") == report.count("Caused by ValueError") == 1
    assert "FileNotFoundError" in report
    assert "scenario.py:11 in read_cell" in report
    assert [text for text in ("secret", "Núñez", "José", str(ROOT), sys.prefix) if text in report] == []


def test_crash_is_reported_without_directories(home_directory):
    status, log_directory = run_scenario(home_directory, "def crash(): faulthandler._sigabrt()\ncrash()")
    assert status != 0
    report = create_bug_report(log_directory)
    assert "Fatal Python error: Aborted" in report
    assert "scenario.py, line 8 in crash" in report
    assert [text for text in ("Jos", str(home_directory.parent), sys.base_prefix) if text in report] == []


def test_log_is_rotated(home_directory):
    _, log_directory = run_scenario(home_directory, "for _ in range(200): logging.warning('x' * 10_000)")
    sizes = [path.stat().st_size for path in log_directory.glob("workbench.log*")]
    assert len(sizes) == 2
    assert max(sizes) <= MAX_LOG_BYTES


def test_unwritable_log_directory_is_no_error(home_directory):
    (home_directory / "neural-workbench").write_text("a file at the path of the directory")
    status, log_directory = run_scenario(home_directory, "qWarning('lost')")
    assert status == 0
    assert create_bug_report(log_directory).endswith("Recent errors:\n\nNone")
