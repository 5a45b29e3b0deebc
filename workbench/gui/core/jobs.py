"""Background jobs. A result is delivered on the GUI thread, unless it is cancelled or its owner deleted."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.errors import WorkbenchError
from workbench.gui.core.library_loading import is_loaded, load_libraries
from workbench.i18n import tr
from workbench.progress import Operation, use_operation

SLOW_JOB_SECONDS = 1.0  # a job without a title is displayed once it has run for this long
_CHECK_INTERVAL_MS = 250


class JobPolicy(Enum):
    NORMAL = auto()
    BACKGROUND = auto()  # the user does not wait for it, so it is never displayed
    OUTPUT = auto()  # it writes a file, so a closing window lets it finish


class JobAbortedError(WorkbenchError):
    """Passed to the `on_error` of a job without a title when the user cancels it."""

    def __init__(self) -> None:
        super().__init__(tr("The computation was cancelled."))


class Job(Operation):
    """The operation of one background job."""

    def __init__(self, title: str, policy: JobPolicy = JobPolicy.NORMAL) -> None:
        super().__init__(title)
        self.policy = policy

    @property
    def is_displayed(self) -> bool:
        """Whether it has a progress bar: at once if it has a title, otherwise when it is slow."""
        is_slow = time.monotonic() - self.start_time >= SLOW_JOB_SECONDS
        return (
            not self.is_cancelled and self.policy is not JobPolicy.BACKGROUND and bool(self.title or is_slow)
        )


class JobManager(QObject):
    """Runs each job on a thread of its own."""

    error_raised = Signal(object)  # a WorkbenchError from a job that has no `on_error`
    changed = Signal()  # a job with a title started or finished, or one without became slow
    _job_finished = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        # The callables are stored here, so that the widgets they reference are never released on a worker.
        self._callbacks: dict[Job, tuple[Any, ...]] = {}
        self._results: dict[Job, tuple[Any, Exception | None]] = {}
        self._threads: dict[Job, threading.Thread] = {}
        # A result in every second event-loop iteration at most; the one between paints it.
        self._finished_jobs: deque[Job] = deque()
        self._needs_paint = False
        self._delivery_timer = QTimer(self, interval=0, singleShot=True)
        self._delivery_timer.timeout.connect(self._deliver_result)
        self._check_timer = QTimer(self, interval=_CHECK_INTERVAL_MS)
        self._check_timer.timeout.connect(self._check_jobs)
        self._job_finished.connect(self._enqueue_result, Qt.ConnectionType.QueuedConnection)

    @property
    def running_jobs(self) -> list[Job]:
        return list(self._callbacks)

    def start_job[Result](
        self,
        owner: QObject,
        function: Callable[[Job], Result],
        on_success: Callable[[Result], object],
        on_error: Callable[[WorkbenchError], object] | None = None,
        *,
        ended: Callable[[], object] | None = None,
        title: str = "",
        policy: JobPolicy = JobPolicy.NORMAL,
    ) -> Job:
        """Run `function` on a worker thread, where it must not use any widget.

        Its result goes to `on_success`, or its WorkbenchError to `on_error`. `ended` is called last in
        every case, provided that `owner` still exists. Deleting `owner` cancels the job.
        """
        job = Job(title, policy)
        self._callbacks[job] = function, owner, on_success, on_error or self.error_raised.emit, ended
        self._threads[job] = threading.Thread(target=self._run_job, args=(job,), name="job", daemon=True)
        self._threads[job].start()
        if not self._check_timer.isActive():
            self._check_timer.start()
        if title:
            self.changed.emit()
        return job

    def abort_job(self, job: Job) -> None:
        """Cancel `job` for the user. Without a title it updates a widget, whose `on_error` reports that."""
        is_running = job in self._callbacks and not job.is_cancelled
        job.cancel()
        if is_running and not job.title:
            _, owner, _, on_error, _ = self._callbacks[job]
            if shiboken6.isValid(owner):
                on_error(JobAbortedError())

    def call_later(self, owner: QObject, callback: Callable[[], object]) -> None:
        """Call `callback` in an event-loop iteration that delivers no other result."""
        self.start_job(owner, lambda _: None, lambda _: callback())

    def shut_down(self, timeout: float = 3.0) -> None:
        """Cancel every job, and wait up to `timeout` seconds for each thread. Outputs are cancelled last."""
        for job in self._callbacks:
            if job.policy is not JobPolicy.OUTPUT:
                job.cancel()
        for job, thread in list(self._threads.items()):
            if is_loaded():  # until then no job has started its function
                thread.join(timeout)
            job.cancel()

    def _check_jobs(self) -> None:
        for job, (_, owner, *_) in self._callbacks.items():
            if not shiboken6.isValid(owner):
                job.cancel()
        if not self._callbacks:
            self._check_timer.stop()
        elif any(job.is_displayed and not job.title for job in self._callbacks):
            self.changed.emit()

    def _run_job(self, job: Job) -> None:
        try:
            load_libraries()
            with use_operation(job):
                self._results[job] = self._callbacks[job][0](job), None
        except MemoryError:
            self._results[job] = None, WorkbenchError(tr("There is not enough memory for this."))
        except Exception as error:
            self._results[job] = None, error
        self._job_finished.emit(job)

    def _enqueue_result(self, job: Job) -> None:
        self._finished_jobs.append(job)
        self._delivery_timer.start()

    def _deliver_result(self) -> None:
        if self._needs_paint or not self._finished_jobs:
            self._needs_paint = False
            if self._finished_jobs:
                self._delivery_timer.start()
            return
        job, self._needs_paint = self._finished_jobs.popleft(), True
        self._delivery_timer.start()
        _, owner, on_success, on_error, on_finished = self._callbacks.pop(job)
        result, error = self._results.pop(job)
        del self._threads[job]
        if job.title:
            self.changed.emit()
        try:
            if job.is_cancelled or not shiboken6.isValid(owner):
                return
            if error is None:
                on_success(result)
            elif isinstance(error, WorkbenchError):
                on_error(error)
            else:
                sys.excepthook(type(error), error, error.__traceback__)
        finally:
            if on_finished and shiboken6.isValid(owner):
                on_finished()


@cache
def get_job_manager() -> JobManager:
    """Return the process's job manager."""
    return JobManager()


class CoalescingRunner:
    """Runs one job at a time. Of the requests made meanwhile, only the newest is kept."""

    def __init__(self, owner: QObject, policy: JobPolicy = JobPolicy.NORMAL) -> None:
        self._owner, self._policy = owner, policy
        self._job: Job | None = None
        self._pending_request: tuple[Any, ...] | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def get_displayed_job(self) -> Job | None:
        return self._job if self._job is not None and self._job.is_displayed else None

    def request_job[Result](
        self,
        function: Callable[[Job], Result],
        on_success: Callable[[Result], object],
        on_error: Callable[[WorkbenchError], object] | None = None,
        title: str = "",
    ) -> None:
        """Run `function` as `JobManager.start_job` does, after the running job if there is one."""
        self._pending_request = function, on_success, on_error, title
        if self._job is None:
            self._start_pending_job()

    def cancel(self) -> None:
        self._pending_request = None
        if self._job is not None:
            self._job.cancel()

    def _start_pending_job(self) -> None:
        request, self._pending_request, self._job = self._pending_request, None, None
        if request is not None:
            self._job = get_job_manager().start_job(
                self._owner,
                *request[:3],
                ended=self._start_pending_job,
                title=request[3],
                policy=self._policy,
            )
