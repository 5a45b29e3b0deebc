"""The queue of network edits, which are applied one at a time on a worker thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from workbench.errors import WorkbenchError
from workbench.gui.controllers.runs import RunScheduler, contains_history
from workbench.gui.controllers.shell import Shell
from workbench.gui.controllers.timeline_cursor import TimelineCursor
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.widgets.long_job_prompt import confirm_long_job

if TYPE_CHECKING:
    from workbench.project.network import Network
    from workbench.training.long_jobs import LongJobError


@dataclass(eq=False)
class PendingEdit:
    """The arguments of `EditQueue.submit_edit`, with the cursor's epoch at submission."""

    key: str
    title: str
    transform: Callable[[Network], Network]
    epoch: int | None
    gesture: object
    on_error: Callable[[WorkbenchError], object] | None
    on_applied: Callable[[], object] | None
    is_confirmed: bool = False  # the user has accepted a fit that takes hours


class EditQueue(QObject):
    """Commits a network's run before each edit, and resumes it afterwards."""

    changed = Signal()  # an edit started, or the queue became idle

    def __init__(
        self, workspace: Workspace, runs: RunScheduler, cursor: TimelineCursor, shell: Shell
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._runs, self._cursor, self._shell = workspace, runs, cursor, shell
        self._pending_edits: list[PendingEdit] = []
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def submit_edit(
        self,
        title: str,
        transform: Callable[[Network], Network],
        *,
        key: str | None = None,
        gesture: object = None,
        on_error: Callable[[WorkbenchError], object] | None = None,
        on_applied: Callable[[], object] | None = None,
    ) -> None:
        """Apply `transform` to network `key` (by default the current one), as the undo step `title`.

        An edit at a past epoch discards the later epochs; undo restores them. An edit replaces a queued
        one with the same `gesture`, and merges with it on the undo stack.
        """
        key = key or self._workspace.key or ""
        epoch = self._cursor.epoch if key == self._workspace.key else None
        if gesture is not None:
            self._pending_edits = [edit for edit in self._pending_edits if edit.gesture != gesture]
        self._enqueue_edit(PendingEdit(key, title, transform, epoch, gesture, on_error, on_applied))

    def annotate_network(self, title: str, gesture: object = None, **annotations: object) -> None:
        """Store `annotations` on the current network immediately, without affecting its run or the cursor."""
        if self._workspace.key and (network := self._workspace.network):
            self._workspace.replace_item(
                self._workspace.key, network.with_annotations(**annotations), title, gesture
            )

    def cancel_edits(self) -> None:
        """Cancel the running edit and discard the queued ones."""
        self._pending_edits.clear()
        if self._job is not None:
            self._job.cancel()

    def _enqueue_edit(self, edit: PendingEdit) -> None:
        self._pending_edits.append(edit)
        if self._job is None:
            self._start_next_edit()

    def _confirm_edit(self, edit: PendingEdit, error: LongJobError) -> None:
        """Ask whether to apply `edit`, which refits for hours. If not, its `on_error` receives `error`."""
        confirmed = replace(edit, is_confirmed=True)

        def apply_faster(values: Mapping[str, Any]) -> None:
            self._enqueue_edit(
                replace(
                    confirmed, transform=lambda network: edit.transform(network).with_parameters(**values)
                )
            )

        confirm_long_job(
            self._shell.dialog_parent,
            error.job,
            partial(self._enqueue_edit, confirmed),
            apply_faster,
            on_cancel=lambda: edit.on_error and edit.on_error(error),
        )

    def _start_next_edit(self) -> None:
        self._job = None
        self._pending_edits = [edit for edit in self._pending_edits if edit.key in self._workspace.project]
        if self._pending_edits:
            self._start_edit(self._pending_edits.pop(0))
        self.changed.emit()

    def _start_edit(self, edit: PendingEdit) -> None:
        from workbench.training.long_jobs import LongJobError, require_short_fit

        key, workspace, runs = edit.key, self._workspace, self._runs
        was_playing = key in runs.active and runs.active[key].is_playing
        runs.stop_and_commit(key)
        original: Network = workspace.project[key]

        def apply_transform(_: Job) -> Network:
            # The timeline already reports it if the nearest stored epoch is displayed.
            displayed = (
                original if edit.epoch is None else original.rewound(edit.epoch, notify=lambda _: None)
            )
            edited = edit.transform(displayed)
            if not edit.is_confirmed:
                require_short_fit(edited.history)
            return edited.initialize()

        def commit_result(edited: Network) -> None:
            if not contains_history(workspace.project, key, original.history):
                return
            if edit.epoch is not None and key == workspace.key:
                self._cursor.epoch = None
            if edited is not original:
                workspace.replace_item(
                    key, replace(edited, name=workspace.project[key].name), edit.title, edit.gesture
                )
            if was_playing and edited.history.epoch:
                runs.start_run(key, playing=True)
            if edit.on_applied:
                edit.on_applied()

        def handle_error(error: WorkbenchError) -> None:
            if isinstance(error, LongJobError):
                self._confirm_edit(edit, error)
                return
            (edit.on_error or workspace.show_error)(error)
            if was_playing and contains_history(workspace.project, key, original.history):
                runs.start_run(key, playing=True)

        self._job = get_job_manager().start_job(
            self, apply_transform, commit_result, handle_error, ended=self._start_next_edit, title=edit.title
        )
