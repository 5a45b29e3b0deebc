"""The training commands, which coordinate the runs, the timeline cursor and the pending edits."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from workbench.algorithms.contract import Capability
from workbench.gui.controllers.edit_queue import EditQueue
from workbench.gui.controllers.runs import RunScheduler, contains_history
from workbench.gui.controllers.shell import Shell
from workbench.gui.controllers.timeline_cursor import TimelineCursor
from workbench.gui.controllers.workspace import ProjectEditCommand, Workspace
from workbench.gui.widgets.long_job_prompt import confirm_long_job
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.project.network import Network
    from workbench.training.history import Segment


class TrainingController(QObject):
    """Implements Train, Step, Stop and Undo."""

    new_network_started = Signal()
    progressed = Signal()  # the project, a run, the cursor or the edit queue changed

    def __init__(
        self,
        workspace: Workspace,
        runs: RunScheduler,
        cursor: TimelineCursor,
        edits: EditQueue,
        shell: Shell,
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._runs, self._cursor, self._edits = workspace, runs, cursor, edits
        self._shell = shell
        self._confirmed_segments: WeakSet[Segment] = WeakSet()  # long jobs that the user has started
        self._pending_starts: list[Callable[[], object]] = []
        for signal in (workspace.changed, runs.changed, cursor.changed):
            signal.connect(self.progressed)
        edits.changed.connect(self._on_edits_changed)

    def train_new_network(self, key: str) -> None:
        """Show the Training tab, and train network `key`."""
        self.new_network_started.emit()
        self.train_network(key)

    def train_network(self, key: str | None = None) -> None:
        """Train network `key`; without `key`, the current network, provided that its settings are valid."""
        if key is None:
            self._start_if_settings_valid(partial(self._start_training, self._workspace.key, playing=True))
        else:
            self._start_training(key, playing=True)

    def extend_training(self, epoch_count: int) -> None:
        """Add `epoch_count` epochs to the current network's schedule, and train it."""
        key = self._workspace.key
        self._start_if_settings_valid(
            lambda: self._edits.submit_edit(
                tr("Train further"),
                lambda network: network.extend_schedule(epoch_count),
                key=key,
                on_applied=partial(self.train_network, key),
            )
        )

    def train_one_step(self) -> None:
        """Train the current network for one epoch, or one phase of it."""
        self._start_if_settings_valid(partial(self._start_training, self._workspace.key, playing=False))

    def stop_training(self) -> None:
        """Stop the current network's run, and cancel every pending edit."""
        self._cancel_pending_work()
        self._runs.stop_and_commit(self._workspace.key)

    def undo_last_change(self) -> None:
        """Undo the last edit; if a run started from that edit's result, undo the run instead."""
        self._cancel_pending_work()
        stack = self._workspace.undo_stack
        last_command = stack.command(stack.index() - 1)
        for key, active_run in list(self._runs.active.items()):
            if not isinstance(last_command, ProjectEditCommand) or not contains_history(
                last_command.before, key, active_run.base_history
            ):
                self._runs.stop_and_commit(key)
        stack.undo()

    def shut_down(self) -> None:
        """Cancel every pending edit and discard every run."""
        self._cancel_pending_work()
        self._runs.discard_runs()

    def _start_if_settings_valid(self, start: Callable[[], object]) -> None:
        """Call `start` unless a setting is invalid. It waits for pending edits, which may be rejected."""
        if not self._shell.validate_settings():
            return
        if self._edits.is_busy:
            self._pending_starts.append(start)
        else:
            start()

    def _start_training(self, key: str | None, playing: bool) -> None:
        network = None if key is None else self._runs.get_network(key)
        if key is None or network is None or not network.has_capability(Capability.EPOCHS):
            return
        start_run = partial(self._start_run, key, playing)
        is_rewinding = key == self._workspace.key and self._cursor.epoch is not None
        if is_rewinding or self._edits.is_busy or (network.history.finished and key not in self._runs.active):
            title = tr("Rewind {name}", name=network.name) if is_rewinding else tr("Train further")
            self._edits.submit_edit(title, _extend_if_finished, key=key, on_applied=start_run)
        else:
            start_run()

    def _start_run(self, key: str, playing: bool) -> None:
        """Start or resume the run of network `key`, after a question if it would play for hours."""
        from workbench.training.long_jobs import find_long_training

        if (network := self._runs.get_network(key)) is None:
            return
        segment = network.history.segment

        def start_confirmed() -> None:
            self._confirmed_segments.add(segment)
            self._start_run(key, playing)

        def start_faster(values: Mapping[str, Any]) -> None:
            self._edits.submit_edit(
                tr("Use the faster settings"),
                lambda network: network.with_parameters(**values),
                key=key,
                on_applied=partial(self._runs.start_run, key, playing),
            )

        if (
            playing
            and segment not in self._confirmed_segments
            and (job := find_long_training(network.history))
        ):
            confirm_long_job(self._shell.dialog_parent, job, start_confirmed, start_faster)
        else:
            self._runs.start_run(key, playing)

    def _cancel_pending_work(self) -> None:
        self._pending_starts.clear()
        self._edits.cancel_edits()

    def _on_edits_changed(self) -> None:
        while self._pending_starts and not self._edits.is_busy:
            self._start_if_settings_valid(self._pending_starts.pop(0))
        self.progressed.emit()


def _extend_if_finished(network: Network) -> Network:
    return network.extend_schedule() if network.history.finished else network
