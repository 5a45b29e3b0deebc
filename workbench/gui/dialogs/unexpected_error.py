"""Reports an uncaught exception in a dialog, and keeps the application running."""

import sys
import traceback
from types import TracebackType

import shiboken6
from PySide6.QtCore import QThread
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from workbench.diagnostics.log_files import log_exception, summarise_exception
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.error_log import copy_bug_report
from workbench.gui.widgets.basics import STRETCH, create_button, create_label, create_row, populate_layout
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import tr


class UnexpectedErrorDialog(Dialog):
    def __init__(self, parent: QWidget, error: BaseException) -> None:
        super().__init__(parent, tr("Something went wrong"))
        self.details = QPlainTextEdit("".join(traceback.format_exception(error)), readOnly=True)
        summary = summarise_exception(error)
        self.copied_label = create_label(tr("Copied"), "muted")
        self.copied_label.hide()
        copy_button = create_button(
            tr("Copy details"),
            lambda: copy_bug_report(self, self.copied_label.show, summary),
            "mdi6.content-copy",
        )
        widgets = [
            create_label(tr("Something went wrong"), "title"),
            create_label(
                tr("The last action did not finish. Your work is still open, and you can save it."), wrap=True
            ),
            self.details,
            create_row(
                copy_button, self.copied_label, STRETCH, create_button(tr("Close"), self.accept, primary=True)
            ),
        ]
        populate_layout(QVBoxLayout(self), widgets, 10, 16)
        self.resize(560, 300)


def install_exception_hook(context: AppContext) -> None:
    """Set `sys.excepthook` to show a `WorkbenchError` as a message, and any other in a dialog."""
    dialog: UnexpectedErrorDialog | None = None

    def handle_exception(
        error_type: type[BaseException], error: BaseException, error_traceback: TracebackType | None
    ) -> None:
        nonlocal dialog
        is_gui_thread = QThread.isMainThread()
        if isinstance(error, WorkbenchError) and is_gui_thread:
            context.workspace.show_error(error)
            return
        log_exception(error)
        # An error in a paint event recurs with every frame, so only one dialog is shown.
        if is_gui_thread and (dialog is None or not shiboken6.isValid(dialog)):
            dialog = UnexpectedErrorDialog(context.shell.dialog_parent, error)
            dialog.show()

    sys.excepthook = handle_exception
