"""Training on a background thread. Callers poll its status; it emits no events."""

import math
import threading
import time
from contextlib import closing
from dataclasses import dataclass

from workbench.algorithms.contract import Progress, Snapshot
from workbench.errors import OperationCancelledError
from workbench.progress import Operation, use_operation
from workbench.training.history import History, HistoryRecorder


@dataclass(frozen=True, eq=False)
class RunStatus:
    """The state of a `TrainingRun` at one instant."""

    history: History
    phase: Progress | None  # a drawable phase of the current epoch
    fraction: float  # completed, of the current epoch
    seconds_per_epoch: float
    is_waiting: bool  # no granted steps remain
    ended: bool
    error: Exception | None
    is_compiling: bool


class TrainingRun:
    """A training thread, initially paused. A step ends at the next epoch or drawable phase of an epoch."""

    def __init__(self, history: History) -> None:
        self._recorder, self._history = HistoryRecorder(history), history
        self._condition = threading.Condition()
        self._granted_steps = 0.0
        self._epoch = history.latest.epoch if history.latest else None
        self._stale = self._ended = False
        self._phase: Progress | None = None
        self._fraction = self._seconds_per_epoch = self._busy_seconds = 0.0
        self._error: Exception | None = None
        self._operation = Operation()
        self.thread = threading.Thread(
            target=self._run_training_loop, args=(history,), name="training", daemon=True
        )
        self.thread.start()

    def resume(self) -> None:
        self._grant_steps(math.inf)

    def grant_step(self) -> None:
        self._grant_steps(1)

    def limit_to_one_step(self) -> None:
        """Limit a running thread to the current step."""
        with self._condition:
            self._granted_steps = min(self._granted_steps, 1)

    def pause(self) -> None:
        self._grant_steps(0)

    def stop(self) -> History:
        """Request a stop and return the history up to the last completed epoch.

        Does not join the thread; later results are discarded.
        """
        with self._condition:
            self._ended, self._phase = True, None
            self._operation.cancel()
            self._condition.notify_all()
            return self.get_status().history

    def get_status(self) -> RunStatus:
        with self._condition:
            if self._stale:
                self._history, self._stale = self._recorder.build_history(), False
            return RunStatus(
                self._history,
                self._phase,
                self._fraction,
                self._seconds_per_epoch,
                not self._granted_steps,
                self._ended,
                self._error,
                self._operation.is_compiling,
            )

    def wait(self, timeout: float | None = None) -> RunStatus:
        """Block until the granted steps are done, the run ends, or `timeout` seconds pass."""
        with self._condition:
            self._condition.wait_for(lambda: self._ended or not self._granted_steps, timeout)
            return self.get_status()

    def _grant_steps(self, step_count: float) -> None:
        with self._condition:
            self._granted_steps = step_count
            self._condition.notify_all()

    def _wait_for_step(self) -> bool:
        """Block until a step is granted. Return False if the run has ended."""
        with self._condition:
            self._condition.wait_for(lambda: self._ended or self._granted_steps > 0)
            return not self._ended

    def _run_training_loop(self, history: History) -> None:
        error = None
        try:
            with (
                use_operation(self._operation),
                closing(history.segment.iter_updates(history.latest)) as updates,
            ):
                while self._wait_for_step():
                    start_time = time.perf_counter()
                    if (update := next(updates, None)) is None:
                        break
                    self._busy_seconds += time.perf_counter() - start_time
                    self._record_update(update, history.segment.schedule.last)
        except OperationCancelledError:
            pass
        except Exception as exception:
            error = exception
        with self._condition:
            self._ended, self._phase, self._error = True, None, error
            self._condition.notify_all()

    def _record_update(self, update: Snapshot | Progress, last_epoch: int) -> None:
        with self._condition:
            if self._ended:
                return
            if isinstance(update, Snapshot):
                self._recorder.add_snapshot(update)
                self._seconds_per_epoch, self._busy_seconds = self._busy_seconds, 0.0
                self._stale, self._phase, self._fraction = True, None, 0.0
                self._ended = update.settled or update.epoch >= last_epoch
                is_replacement, self._epoch = update.epoch == self._epoch, update.epoch
                if is_replacement:  # the selected start replaces epoch 0, which is not a step
                    return
            else:
                self._fraction = update.fraction
                if update.preview is None:
                    return
                self._phase = update
            self._granted_steps = max(self._granted_steps - 1, 0)
            self._condition.notify_all()
