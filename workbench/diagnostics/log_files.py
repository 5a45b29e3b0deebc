"""Logging errors to per-user files.

The full log has every warning and error. The summary has only what a bug report may contain: the types and
the stack frames of exceptions, without their messages, which can quote the user's data.
"""

import faulthandler
import logging
import os
import sys
import sysconfig
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path, PurePath

from workbench import __version__

FULL_LOG_NAME, SUMMARY_LOG_NAME, CRASH_LOG_NAME = "workbench.log", "summary.log", "crash.log"
MAX_LOG_BYTES = 500_000
_MAX_FRAME_COUNT = 20

_logger = logging.getLogger(__name__)


def start_logging(directory: Path) -> None:
    """Log warnings, uncaught exceptions and crashes to files in `directory`, and to the console if any."""
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    with suppress(OSError):  # the program also runs where it cannot write
        directory.mkdir(parents=True, exist_ok=True)
        _record_crashes(directory / CRASH_LOG_NAME)
        summary_handler = _create_file_handler(directory / SUMMARY_LOG_NAME)
        summary_handler.addFilter(lambda record: bool(record.exc_info))
        summary_handler.setFormatter(_SummaryFormatter())
        handlers += [_create_file_handler(directory / FULL_LOG_NAME), summary_handler]
    line_format = f"%(asctime)s {__version__} %(levelname)s %(name)s [%(threadName)s] %(message)s"
    logging.basicConfig(format=line_format, handlers=handlers, force=True)
    logging.captureWarnings(True)
    sys.excepthook = lambda _type, error, _traceback: log_exception(error)
    threading.excepthook = lambda arguments: log_exception(arguments.exc_value)
    sys.unraisablehook = lambda arguments: log_exception(arguments.exc_value)


def log_exception(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit):
        _logger.error("Uncaught exception", exc_info=error)


def summarise_exception(error: BaseException | None) -> str:
    """Return the type and the last frames of `error` and of each of its causes, without any message."""
    lines: list[str] = []
    seen_ids: set[int] = set()
    while error is not None and id(error) not in seen_ids:
        lines.append("Caused by " * bool(seen_ids) + type(error).__qualname__)
        seen_ids.add(id(error))
        lines += [
            f"  {shorten_source_path(frame.filename)}:{frame.lineno} in {frame.name}"
            for frame in traceback.extract_tb(error.__traceback__, limit=-_MAX_FRAME_COUNT)
        ]
        error = error.__cause__ or error.__context__
    return "\n".join(lines)


def shorten_source_path(path: str) -> str:
    """Return `path` relative to its installation directory; for any other file, only its name."""
    if not PurePath(path).is_absolute():
        return path
    package_directory = Path(__file__).parents[1]
    if PurePath(path).is_relative_to(package_directory):
        return PurePath(path).relative_to(package_directory.parent).as_posix()
    for root in map(sysconfig.get_path, ("purelib", "platlib", "stdlib")):
        if PurePath(path).is_relative_to(root):
            return PurePath(path).relative_to(root).as_posix()
    return PurePath(path).name


def _create_file_handler(path: Path) -> RotatingFileHandler:
    # Opened on the first record, because Windows cannot rotate a file that another window has open.
    return RotatingFileHandler(
        path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace", delay=True
    )


def _record_crashes(path: Path) -> None:
    """Make faulthandler append to `path`. It writes to a descriptor, which stays open until the exit."""
    is_full = path.exists() and path.stat().st_size > MAX_LOG_BYTES
    faulthandler.enable(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_TRUNC * is_full, 0o666))


class _SummaryFormatter(logging.Formatter):
    """Formats a record as a paragraph with its time and the summary of its exception."""

    def format(self, record: logging.LogRecord) -> str:
        summary = summarise_exception(record.exc_info[1] if record.exc_info else None)
        return f"{self.formatTime(record)} {__version__}\n{summary}\n"
