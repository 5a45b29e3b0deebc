"""Refreshing the open project with a newer version of a dataset, as one undo step."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from workbench.gui.controllers.runs import RunScheduler
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.widgets.basics import STRETCH, create_button, create_label, create_row, populate_layout
from workbench.gui.widgets.long_job_prompt import confirm_long_job
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import tr, tr_noop
from workbench.project.project import Project

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.project.refresh import RefreshResult


class ProblemsDialog(Dialog):
    """Lists what a refresh or an export could not apply, under what it did."""

    def __init__(
        self, parent: QWidget, title: str, notes: Sequence[str], problems: Sequence[str], hint: str = ""
    ) -> None:
        super().__init__(parent, title)
        self.problems = QPlainTextEdit("\n\n".join(problems), readOnly=True)
        self.problems.setAccessibleName(heading := tr("Check these points"))
        widgets = [
            create_label("\n".join(notes), wrap=True),
            create_label(heading, "heading"),
            self.problems,
            create_row(
                create_label(hint, "muted"),
                STRETCH,
                create_button(tr("Close"), self.accept, primary=True),
            ),
        ]
        populate_layout(QVBoxLayout(self), widgets, 10, 16)
        self.resize(640, 400)


class RefreshController(QObject):
    def __init__(self, workspace: Workspace, runs: RunScheduler) -> None:
        super().__init__(workspace)
        self._workspace, self._runs = workspace, runs

    def start_refresh(self, key: str, data: Dataset, dialog_parent: QWidget) -> None:
        """Replace dataset `key` with `data`, after a question if the training would take hours."""
        from workbench.project.refresh.duration import find_long_refresh

        project, start = self._runs.get_project(), partial(self._start_job, key, data, dialog_parent)
        if job := find_long_refresh(project, project[key], data):
            confirm_long_job(dialog_parent, job, start)
        else:
            start()

    def _start_job(self, key: str, data: Dataset, dialog_parent: QWidget) -> None:
        """Replace dataset `key` with `data` in a job. Active runs are stopped and committed first."""
        for network_key in list(self._runs.active):
            self._runs.stop_and_commit(network_key)
        project = self._workspace.project

        def commit_result(result: RefreshResult) -> None:
            if self._workspace.project is project and not self._runs.active:
                self._commit_refresh(result, dialog_parent)
            elif key in self._workspace.project:  # the result would discard the edits made meanwhile
                self._start_job(key, data, dialog_parent)

        get_job_manager().start_job(
            self, partial(self._compute_refresh, project, key, data), commit_result, title=tr("Refreshing")
        )

    @staticmethod
    def _compute_refresh(project: Project, key: str, data: Dataset, job: Job) -> RefreshResult:
        from workbench.project.refresh import refresh_project

        result = refresh_project(project, data, project[key].name)
        if not project.outputs:
            return result
        from workbench.gui.export.saved.writing import add_output_results

        job.phase = tr_noop("Writing")
        return add_output_results(result, job)

    def _commit_refresh(self, result: RefreshResult, dialog_parent: QWidget) -> None:
        self._workspace.commit_project(tr("Refresh"), result.project)
        if result.problems:
            hint = tr("Undo reverses the whole refresh.")
            if result.project.outputs:
                hint = tr("Undo reverses the refresh, but not the files that it wrote.")
            ProblemsDialog(dialog_parent, tr("Refresh"), result.notes, result.problems, hint).open()
        else:
            self._workspace.show_message(" ".join(result.notes))
