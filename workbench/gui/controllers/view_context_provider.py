"""Builds the `ViewContext` that the tabs display from the current network, epoch and selection."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import CoalescingRunner
from workbench.gui.views.base import ViewContext
from workbench.project.network import Checkpoint

_FRAME_MS = 20
_ROWS_PER_MS = 4000  # scales the frame interval, so an unthrottled run keeps most of the CPU


class ViewContextProvider(QObject):
    """Emits at most one view context per frame, recomputing epochs that the history does not store."""

    changed = Signal(object)  # a ViewContext

    def __init__(self, context: AppContext, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._runs, self._cursor = context.workspace, context.runs, context.cursor
        self.view_context: ViewContext | None = None
        self.unavailable_epoch: int | None = None  # requested, but the nearest stored epoch is displayed
        self._requested_state: tuple[object, ...] = ()
        self._recompute_runner = CoalescingRunner(self)
        self._token = object()
        self.destroyed.connect(partial(self._runs.pending_draws.discard, self._token))
        self._throttle_timer = QTimer(self, singleShot=True)
        self._throttle_timer.timeout.connect(self.update_view_context)
        context.training.progressed.connect(self.update_view_context)
        context.workspace.selection_changed.connect(self.update_view_context)

    @property
    def is_busy(self) -> bool:
        return self._throttle_timer.isActive() or self._recompute_runner.is_busy

    def update_view_context(self) -> None:
        """Emit a new view context if the network, the cursor or the selection has changed."""
        self._runs.pending_draws.discard(self._token)
        network, cursor, active_run = self._runs.get_network(), self._cursor.epoch, self._runs.current
        if network is None or network.history.latest is None:
            self._recompute_runner.cancel()
            self._requested_state, self.view_context = (), None
            return
        is_same_network = self._requested_state[:1] == (self._workspace.key,)
        if self._throttle_timer.isActive() and is_same_network:
            self._runs.pending_draws.add(self._token)
            return
        phase = active_run.status.phase if active_run and cursor is None else None
        state = self._workspace.key, self._workspace.network, network.history, cursor, phase
        if state == self._requested_state:
            if self.view_context is not None and (
                self.view_context.selection,
                self.view_context.simulation_input,
            ) != (
                self._workspace.selection,
                self._workspace.probe,
            ):
                self._publish_checkpoint(self.view_context.checkpoint)
            return
        if not is_same_network:
            self._recompute_runner.cancel()
        self._requested_state = state
        if cursor is not None and (stored := network.history.get_snapshots_until(cursor)[-1]).epoch != cursor:
            self._recompute_runner.request_job(
                lambda _: Checkpoint(network, network.history.get_snapshot(cursor)),
                partial(self._publish_recomputed, cursor),
                partial(self._publish_stored, cursor, Checkpoint(network, stored)),
            )
            return
        self._recompute_runner.cancel()
        self.unavailable_epoch = None
        self._publish_checkpoint(
            Checkpoint(network, phase.preview) if phase and phase.preview else network.at(cursor)
        )

    def _publish_recomputed(self, requested_epoch: int, checkpoint: Checkpoint) -> None:
        self.unavailable_epoch = None if checkpoint.epoch == requested_epoch else requested_epoch
        self._publish_checkpoint(checkpoint)

    def _publish_stored(self, requested_epoch: int, checkpoint: Checkpoint, _: WorkbenchError) -> None:
        self._publish_recomputed(requested_epoch, checkpoint)

    def _publish_checkpoint(self, checkpoint: Checkpoint) -> None:
        self.view_context = ViewContext(checkpoint, self._workspace.selection, self._workspace.probe)
        active_run = self._runs.current
        is_unthrottled = active_run is not None and active_run.is_playing and not active_run.status.is_waiting
        self._throttle_timer.start(
            max(_FRAME_MS, len(checkpoint.task.X) // _ROWS_PER_MS if is_unthrottled else 0)
        )
        self.changed.emit(self.view_context)
