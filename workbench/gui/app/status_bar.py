"""The status bar's indicator: the running job's progress, with Cancel, and the number of selected rows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.widgets.basics import (
    ActionButton,
    create_label,
    create_row,
    create_tool_button,
    populate_layout,
)
from workbench.gui.widgets.progress import JobProgressBar
from workbench.i18n import format_count, tr


def _get_newest_job() -> Job | None:
    """Prefer a job with a title, which the user has started."""
    jobs = [job for job in reversed(get_job_manager().running_jobs) if job.is_displayed]
    return max(jobs, key=lambda job: bool(job.title), default=None)


class StatusIndicator(QWidget):
    def __init__(self, workspace: Workspace, clear_action: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self._selection_label = create_label(role="muted")
        self.cancel_button = create_tool_button(
            "mdi6.close-circle-outline", tr("Cancel"), self._cancel_newest_job
        )
        self.progress = JobProgressBar(_get_newest_job, self.cancel_button)
        self.clear_button = ActionButton(clear_action)
        self.clear_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        populate_layout(
            QHBoxLayout(self), [create_row(self._selection_label, self.clear_button), self.progress], 16
        )
        self.setFixedHeight(self.cancel_button.sizeHint().height())
        get_job_manager().changed.connect(self.progress.start_polling)
        workspace.selection_changed.connect(self._update_selection_label)
        workspace.changed.connect(self._update_selection_label)
        self._update_selection_label()

    def _cancel_newest_job(self) -> None:
        if job := _get_newest_job():
            get_job_manager().abort_job(job)

    def _update_selection_label(self) -> None:
        selection = self._workspace.selection
        self._selection_label.setText(
            tr("Rows selected: {n}", n=format_count(len(selection.rows))) if selection else ""
        )
        self.clear_button.setVisible(selection is not None)
