"""The active training runs: polling their threads, pacing their epochs and committing their histories."""

import math
import sys
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.errors import WorkbenchError
from workbench.gui.controllers.workspace import Workspace
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.project.network import Network
    from workbench.project.project import Project
    from workbench.training.history import History
    from workbench.training.run import RunStatus, TrainingRun

SPEEDS = (1, 2, 4, 8, 15, 30, 60, math.inf)  # epochs per second
DEFAULT_SPEED = 15
POLL_INTERVAL_MS = 15
_PHASE_INTERVAL_FACTOR = 4  # an algorithm with phases has few epochs, so each is displayed for longer
_DRAW_TIMEOUT_SECONDS = 2.0
_JOIN_TIMEOUT_SECONDS = 3


@dataclass(eq=False)
class ActiveRun:
    """A training run, with its last polled status and its pacing state."""

    run: TrainingRun
    base_history: History  # the history that the project holds
    status: RunStatus
    is_playing: bool = False
    last_step_time: float = 0.0
    interval_factor: float = 1.0
    fraction_at_step: float = 0.0
    pacing_deadline: float = math.inf  # the monotonic time from which it runs at full speed
    stalled_seconds: int = 0  # the whole seconds that the current step has taken
    step_start_time: float = field(default_factory=time.monotonic)

    @property
    def seconds_per_epoch(self) -> float:
        """The measured epoch duration, else an extrapolation from the current epoch's progress, else 0."""
        progress = self.status.fraction - self.fraction_at_step
        if self.status.seconds_per_epoch or progress <= 0 or not self.is_playing:
            return self.status.seconds_per_epoch
        return (time.monotonic() - self.last_step_time) / progress

    def update_stall(self, is_step_complete: bool) -> bool:
        """Update `stalled_seconds`, and return whether it has changed."""
        if is_step_complete:
            self.step_start_time = time.monotonic()
        previous, self.stalled_seconds = self.stalled_seconds, int(time.monotonic() - self.step_start_time)
        return self.stalled_seconds != previous

    def request_step(self) -> None:
        """Let the training thread run one more epoch or phase."""
        self.last_step_time, self.fraction_at_step = time.monotonic(), self.status.fraction
        self.run.grant_step()


class RunScheduler(QObject):
    """Owns at most one run per network. Its epochs enter the project as one undo step when it ends."""

    changed = Signal()  # a run advanced or changed state

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.speed: float = DEFAULT_SPEED
        self.active: dict[str, ActiveRun] = {}  # by network key
        self.pending_draws: set[object] = set()  # one token per view that has not drawn the latest epoch
        self.is_committing = False  # True while a run's history is being stored in the project
        self._timer = QTimer(self, interval=POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_runs)
        workspace.changed.connect(self._stop_stale_runs)

    @property
    def current(self) -> ActiveRun | None:
        """The current network's run."""
        return self.active.get(self._workspace.key or "")

    @property
    def is_playing(self) -> bool:
        """Whether the current network has a run that is not paused."""
        return self.current is not None and self.current.is_playing

    def get_network(self, key: str | None = None) -> Network | None:
        """Return network `key` (by default the current one), including its run's uncommitted epochs."""
        key = key or self._workspace.key or ""
        network = self._workspace.project.networks.get(key)
        active_run = self.active.get(key)
        return replace(network, history=active_run.status.history) if network and active_run else network

    def get_project(self) -> Project:
        """Return the project including every run's uncommitted epochs, for saving."""
        project = self._workspace.project
        for key, active_run in self.active.items():
            project = project.replace_item(key, replace(project[key], history=active_run.status.history))
        return project

    def estimate_remaining_seconds(self, active_run: ActiveRun) -> float | None:
        """Return the time until `active_run` ends at the current speed; None if it is not known yet."""
        history, epoch_seconds = active_run.status.history, active_run.seconds_per_epoch
        if not epoch_seconds and active_run.stalled_seconds:
            from workbench.training.long_jobs import estimate_remaining_seconds

            return estimate_remaining_seconds(history) or None
        epoch_count = history.segment.schedule.last - history.epoch - active_run.status.fraction
        min_interval = active_run.interval_factor / self.speed
        return epoch_count * max(epoch_seconds, min_interval) if epoch_seconds else None

    def start_run(self, key: str, playing: bool) -> None:
        """Start or resume the run of network `key`. Unless `playing`, it pauses after one step."""
        from workbench.training.run import TrainingRun

        if key not in self.active:
            history = self._workspace.project[key].history
            if history.finished:
                return
            run = TrainingRun(history)
            self.active[key] = ActiveRun(run, history, run.get_status())
        active_run = self.active[key]
        active_run.is_playing = playing
        active_run.request_step()
        self._timer.start()
        self.changed.emit()

    def pause_run(self) -> None:
        """Pause the current network's run, if it has one."""
        if active_run := self.current:
            active_run.is_playing = False
            active_run.run.pause()
            self.changed.emit()

    def stop_and_commit(self, key: str | None) -> None:
        """Stop the run of network `key`, if it has one, and store its epochs in the project."""
        if key is None or (active_run := self.active.pop(key, None)) is None:
            return
        history, network = active_run.run.stop(), self._workspace.project[key]
        if history is not active_run.base_history:
            title = tr("Train {name}", name=network.name)
            self.is_committing = True
            try:
                self._workspace.replace_item(key, replace(network, history=history), title)
            finally:
                self.is_committing = False
        self.changed.emit()

    def discard_runs(self) -> None:
        """Stop every run without committing it, and join the threads."""
        discarded, self.active = self.active, {}
        for active_run in discarded.values():
            active_run.run.stop()
        for active_run in discarded.values():
            active_run.run.thread.join(_JOIN_TIMEOUT_SECONDS)

    def _poll_runs(self) -> None:
        has_advanced = False
        for key, active_run in list(self.active.items()):
            previous, status = active_run.status, active_run.run.get_status()
            active_run.status = status
            has_new_step = status.history is not previous.history or status.phase is not previous.phase
            has_advanced |= has_new_step or status.fraction != previous.fraction
            has_advanced |= active_run.update_stall(has_new_step or status.is_waiting)
            if status.phase is not None:
                active_run.interval_factor = _PHASE_INTERVAL_FACTOR
            if status.ended:
                self.stop_and_commit(key)
                self._report_error(status.error)
        if has_advanced:
            self.changed.emit()
        for key, active_run in self.active.items():
            if active_run.is_playing:
                self._throttle_run(active_run, key == self._workspace.key and bool(self.pending_draws))
        if not self.active:
            self._timer.stop()

    def _throttle_run(self, active_run: ActiveRun, is_draw_pending: bool) -> None:
        """A fast run waits for its interval and for its last epoch to be drawn; a slow one never waits."""
        interval = active_run.interval_factor / self.speed
        elapsed = time.monotonic() - active_run.last_step_time
        is_overdue = time.monotonic() > active_run.pacing_deadline
        if not interval or is_overdue or active_run.status.seconds_per_epoch > max(interval, 0.05):
            active_run.run.resume()
        elif not active_run.status.is_waiting:
            active_run.run.limit_to_one_step()
        elif elapsed >= interval - POLL_INTERVAL_MS / 2000 and (
            not is_draw_pending or elapsed > _DRAW_TIMEOUT_SECONDS
        ):
            active_run.request_step()

    def _report_error(self, error: Exception | None) -> None:
        if isinstance(error, WorkbenchError):
            self._workspace.show_error(error)
        elif error is not None:
            sys.excepthook(type(error), error, error.__traceback__)

    def _stop_stale_runs(self) -> None:
        for key, active_run in list(self.active.items()):
            if not contains_history(self._workspace.project, key, active_run.base_history):
                self.active.pop(key).run.stop()


def contains_history(project: Project, key: str, history: History) -> bool:
    """Return whether `project` has a network `key` whose history is the object `history`."""
    return key in project and project[key].history is history
