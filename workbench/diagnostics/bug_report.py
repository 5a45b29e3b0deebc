"""The details for a bug report. They contain none of the user's data, file names or directory names."""

import os
import platform
import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from workbench import __version__
from workbench.diagnostics.libraries import list_libraries
from workbench.diagnostics.log_files import CRASH_LOG_NAME, SUMMARY_LOG_NAME, shorten_source_path

_MAX_ERROR_COUNT, _MAX_CRASH_LINE_COUNT = 5, 60
_CRASH_START = re.compile(r"^(?=Fatal Python error|Windows fatal exception)", re.MULTILINE)


def create_bug_report(log_directory: Path, settings: Mapping[str, str] | None = None) -> str:
    """Return the versions, the system, the window's `settings`, and the recent errors of `log_directory`."""
    lines = [
        f"Neural Workbench {__version__}" + " (installer)" * hasattr(sys, "frozen"),
        f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} logical processors",
        *(f"{name}: {value}" for name, value in (settings or {}).items()),
        "Libraries: " + ", ".join(f"{library.name} {library.version}" for library in list_libraries()),
    ]
    errors = _list_recent_errors(log_directory) or ["None"]
    return "\n\n".join(["\n".join(lines), "Recent errors:", *errors, *_describe_last_crash(log_directory)])


def _read_log(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def _list_recent_errors(log_directory: Path) -> list[str]:
    """Return the last distinct errors, oldest first. An error in a paint event repeats with every frame."""
    text = "".join(_read_log(log_directory / name) for name in (f"{SUMMARY_LOG_NAME}.1", SUMMARY_LOG_NAME))
    errors = {entry.partition("\n")[2]: entry for entry in text.split("\n\n") if entry.strip()}
    return sorted(errors.values())[-_MAX_ERROR_COUNT:]  # each starts with its time


def _describe_last_crash(log_directory: Path) -> list[str]:
    path = log_directory / CRASH_LOG_NAME
    if not (dump := _CRASH_START.split(_read_log(path))[-1].strip()):
        return []
    # The dump lists every thread, and the one that crashed may be the last.
    _, marker, stack = dump.partition("Current thread")
    lines = [
        dump.splitlines()[0],
        *(marker + stack).partition("\n\n")[0].splitlines()[:_MAX_CRASH_LINE_COUNT],
    ]
    text = re.sub(r'"(.*)"', lambda match: shorten_source_path(match[1]), "\n".join(lines))
    return [f"Last crash, {time.strftime('%Y-%m-%d %H:%M', time.localtime(path.stat().st_mtime))}:", text]
