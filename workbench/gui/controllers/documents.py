"""Opening and saving project files, and the prompt before unsaved changes are discarded."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.gui.controllers.runs import RunScheduler
from workbench.gui.controllers.shell import Shell
from workbench.gui.controllers.training import TrainingController
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import CoalescingRunner, Job, JobPolicy, get_job_manager
from workbench.gui.core.preferences import add_recent_file
from workbench.gui.widgets.prompts import ask_question, ask_save_path
from workbench.i18n import tr
from workbench.project.project import Project

PROJECT_SUFFIX = ".wbproj"

FileStamp = tuple[int, int] | None  # a file's mtime and size, to detect a write by another program


class DocumentController(QObject):
    """Tracks whether the open project differs from its file."""

    changes_resolved = Signal()  # the open project has just been saved or discarded

    def __init__(
        self, workspace: Workspace, runs: RunScheduler, training: TrainingController, shell: Shell
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._runs, self._training, self._shell = workspace, runs, training, shell
        self._saved_project = self._workspace.project
        self.stamp: FileStamp = None
        self._save_runner = CoalescingRunner(self, JobPolicy.OUTPUT)
        self._document_token = object()  # replaced with the project

    @property
    def is_modified(self) -> bool:
        return not is_same_project(self._runs.get_project(), self._saved_project)

    @property
    def name(self) -> str:
        return self._workspace.path.stem if self._workspace.path else tr("Untitled")

    def create_project(self) -> None:
        self.confirm_discard_changes(lambda: self.replace_project(Project(), None))

    def open_file(self, path: Path) -> None:
        def read_project(_: Job) -> tuple[FileStamp, Project]:
            from workbench.project.archive import open_project

            return _get_file_stamp(path), open_project(path)

        def on_project_read(result: tuple[FileStamp, Project]) -> None:
            self.confirm_discard_changes(
                lambda: self.replace_project(result[1], path, result[0]), opened_path=path
            )

        # Read before prompting, so that an unreadable file does not discard the open project.
        get_job_manager().start_job(
            self, read_project, on_project_read, title=tr("Opening {name}", name=path.name)
        )

    def save_file(self, on_saved: Callable[[], object] | None = None) -> None:
        """Save the project, asking for a path if it has none, and then call `on_saved`."""
        if (path := self._workspace.path) is None:
            self.save_file_as(on_saved)
        elif self._save_runner.is_busy or _get_file_stamp(path) in (None, self.stamp):
            self._write_file(path, on_saved)
        else:
            ask_question(
                self._shell.dialog_parent,
                tr("{name} has been changed elsewhere since it was opened here.", name=path.name),
                {
                    tr("Save as…"): lambda: self.save_file_as(on_saved),
                    tr("Replace it"): lambda: self._write_file(path, on_saved),
                },
            )

    def save_file_as(self, on_saved: Callable[[], object] | None = None) -> None:
        if path := ask_save_path(
            self._shell.dialog_parent, tr("Save project"), self.name, tr("Project"), PROJECT_SUFFIX
        ):
            self._write_file(path, on_saved)

    def confirm_discard_changes(self, proceed: Callable[[], object], opened_path: Path | None = None) -> None:
        """Call `proceed` once there are no unsaved changes, or the user has discarded them.

        `opened_path` is the file that `proceed` opens, if any.
        """
        if not self.is_modified:
            proceed()
            return

        def proceed_unless_stale() -> None:
            # If the save has overwritten `opened_path`, the project read from it is stale.
            if (
                opened_path is None
                or self._workspace.path is None
                or not opened_path.samefile(self._workspace.path)
            ):
                proceed()

        ask_question(
            self._shell.dialog_parent,
            tr("Save the changes to “{name}”?", name=self.name),
            {tr("Save"): lambda: self.save_file(proceed_unless_stale), tr("Don't save"): proceed},
        )

    def replace_project(
        self, project: Project, path: Path | None, stamp: FileStamp = None, saved: bool = True
    ) -> None:
        """Replace the open project with `project`, without a prompt. Unless `is_saved`, it counts as
        modified.
        """
        self._document_token = object()  # a save in progress still completes
        self._training.shut_down()
        self._saved_project, self.stamp = project if saved else Project(), stamp
        if path:
            add_recent_file(path)
        self._workspace.reset_project(project, path)
        self.changes_resolved.emit()

    def _write_file(self, path: Path, on_saved: Callable[[], object] | None) -> None:
        project, token = self._runs.get_project(), self._document_token

        def write_project(_: Job) -> FileStamp:
            from workbench.project.archive import save_project
            from workbench.project.data_files import require_not_data_file

            require_not_data_file(path, project)
            save_project(project, path)
            return _get_file_stamp(path)

        def on_project_written(stamp: FileStamp) -> None:
            if token is not self._document_token:
                return
            self._saved_project, self.stamp, self._workspace.path = project, stamp, path
            self.changes_resolved.emit()
            add_recent_file(path)
            self._shell.show_status(tr("Saved {name}.", name=path.name), 5000)
            self._shell.refresh_commands()
            if on_saved:
                on_saved()

        title = tr("Saving {name}…", name=path.name)
        self._save_runner.request_job(write_project, on_project_written, title=title)


def is_same_project(first: Project, second: Project) -> bool:
    """Return whether two projects are equal, comparing their immutable items' fields by identity."""
    return first.entries.keys() == second.entries.keys() and all(
        value is vars(second[key])[name] for key in first.entries for name, value in vars(first[key]).items()
    )


def _get_file_stamp(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
