"""The window's log, and its bug report."""

import atexit
import logging
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QObject, QtMsgType, qInstallMessageHandler, qVersion
from PySide6.QtGui import QGuiApplication

from workbench.diagnostics.log_files import start_logging
from workbench.gui.core.jobs import get_job_manager
from workbench.gui.core.preferences import get_config_directory, get_preference
from workbench.i18n import get_language

_LOG_LEVELS = {
    QtMsgType.QtDebugMsg: logging.DEBUG,
    QtMsgType.QtInfoMsg: logging.INFO,
    QtMsgType.QtWarningMsg: logging.WARNING,
    QtMsgType.QtCriticalMsg: logging.ERROR,
    QtMsgType.QtFatalMsg: logging.CRITICAL,
}


def get_log_directory() -> Path:
    return get_config_directory() / "logs"


def start_error_log() -> None:
    """Start the log files, and send Qt's messages to them too."""
    start_logging(get_log_directory())
    qInstallMessageHandler(_log_qt_message)
    atexit.register(qInstallMessageHandler, None)  # Qt outlives the interpreter


def copy_bug_report(owner: QObject, on_copied: Callable[[], object], error_summary: str = "") -> None:
    """Collect the details for a bug report in a job, and put them on the clipboard after `error_summary`."""
    log_directory, settings = get_log_directory(), _describe_window_settings()

    def create_report(_: object) -> str:
        from workbench.diagnostics.bug_report import create_bug_report

        return create_bug_report(log_directory, settings)

    def copy_report(report: str) -> None:
        QGuiApplication.clipboard().setText(f"{error_summary}\n\n{report}".lstrip())
        on_copied()

    get_job_manager().start_job(owner, create_report, copy_report)


def _describe_window_settings() -> dict[str, str]:
    """Return the settings and the screens, for a bug report."""
    screens = [
        f"{screen.size().width()}×{screen.size().height()} at {screen.devicePixelRatio():.0%}"
        for screen in QGuiApplication.screens()
    ]
    return {
        "Qt": f"{qVersion()} on {QGuiApplication.platformName()}",
        "Screens": ", ".join(screens),
        "Language": get_language().code,
        "Theme": get_preference("theme", "system"),
    }


def _log_qt_message(message_type: QtMsgType, context: QMessageLogContext, message: str) -> None:
    logging.getLogger("qt").log(_LOG_LEVELS[message_type], "%s", message)
