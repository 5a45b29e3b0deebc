"""Executing a sweep on a background thread. Callers poll its status; it emits no events."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import psutil
from joblib import Parallel, delayed

from workbench.algorithms.contract import Capability
from workbench.algorithms.kernels.parallel import get_thread_count
from workbench.progress import Operation, use_operation
from workbench.training.sweep import Sweep
from workbench.training.trials.dask_backend import run_on_cluster
from workbench.training.trials.worker import Trial, TrialOutcome, WorkerPayload, run_job


@dataclass(frozen=True, eq=False)
class SweepStatus:
    """The state of a `SweepRun` at one instant."""

    outcomes: tuple[TrialOutcome, ...]  # in the order in which they finished
    trial_count: int
    ended: bool
    error: Exception | None  # fatal to the sweep; a trial's own failure is in its outcome


class SweepRun:
    """Starts `sweep` immediately, on `workers` threads or on the Dask cluster at `scheduler`."""

    def __init__(self, sweep: Sweep, scheduler: str | None = None, workers: int | None = None) -> None:
        self.sweep = sweep
        self._condition, self._stop = threading.Condition(), threading.Event()
        self._operation = Operation()  # of every local worker
        self._outcomes: list[TrialOutcome] = []
        self._ended = False
        self._error: Exception | None = None
        self.thread = threading.Thread(
            target=self._collect_outcomes, args=(scheduler, workers), name="sweep", daemon=True
        )
        self.thread.start()

    def get_status(self) -> SweepStatus:
        with self._condition:
            return SweepStatus(tuple(self._outcomes), len(self.sweep.trials), self._ended, self._error)

    def wait(self, timeout: float | None = None, outcome_count: int | None = None) -> SweepStatus:
        """Block until the sweep ends, has more than `outcome_count` outcomes, or `timeout` s pass."""
        with self._condition:
            self._condition.wait_for(
                lambda: self._ended or (outcome_count is not None and len(self._outcomes) > outcome_count),
                timeout,
            )
            return self.get_status()

    def stop(self) -> SweepStatus:
        """Request a stop and return the status. Does not join; later outcomes are discarded."""
        with self._condition:
            self._ended = True
            self._stop.set()
            self._operation.cancel()
            self._condition.notify_all()
            return self.get_status()

    def _collect_outcomes(self, scheduler: str | None, workers: int | None) -> None:
        try:
            payload, jobs = WorkerPayload.from_training_data(self.sweep.task), self.sweep.group_trials()
            for outcomes in (
                run_on_cluster(scheduler, payload, jobs, self._stop)
                if scheduler
                else self._run_locally(payload, workers)
            ):
                with self._condition:
                    if not self._ended:
                        self._outcomes += outcomes
                        self._condition.notify_all()
        except Exception as error:
            with self._condition:
                self._error = None if self._ended else error
        self.stop()

    def _run_locally(self, payload: WorkerPayload, workers: int | None) -> Iterator[list[TrialOutcome]]:
        """Run the jobs on threads, which start quickly and share the data. The kernels release the GIL."""
        jobs = self.sweep.group_trials()
        # torch already uses every core for one network.
        requested_count = (
            1 if self.sweep.learner.has_capability(Capability.IMAGES) else workers or get_thread_count()
        )
        worker_count = min(requested_count, len(jobs), self._compute_max_workers())
        parallel = Parallel(worker_count, backend="threading", return_as="generator_unordered", batch_size=1)
        return parallel(delayed(self._run_job)(payload, job) for job in jobs)

    def _run_job(self, payload: WorkerPayload, trials: Sequence[Trial]) -> list[TrialOutcome]:
        with use_operation(self._operation):
            return run_job(payload, trials, self._stop.is_set)

    def _compute_max_workers(self) -> int:
        """Return how many copies of the largest trial fit in the available memory."""
        training_data = self.sweep.task
        byte_count = max(
            trial.learner.estimate_memory(len(training_data.X), training_data.n_features)
            for trial in self.sweep.trials
        )
        return max(int(psutil.virtual_memory().available // max(byte_count, 1)), 1)
