"""Run callables on the GUI thread from a worker thread, through a queued signal."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache

from PySide6.QtCore import QCoreApplication, QObject, Qt, QThread, Signal, Slot

from workbench.gui.core.jobs import Job

_dispatcher_lock = threading.Lock()


class _CallDispatcher(QObject):
    call_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        application = QCoreApplication.instance()
        assert application is not None
        self.moveToThread(application.thread())
        self.call_requested.connect(self._invoke_function, Qt.ConnectionType.QueuedConnection)

    @Slot(object)
    def _invoke_function(self, function: Callable[[], object]) -> None:
        function()


_get_dispatcher = cache(_CallDispatcher)


def post_to_gui_thread(function: Callable[[], object]) -> None:
    """Queue `function` for the GUI thread, in order. On the GUI thread itself, call it immediately."""
    if QThread.isMainThread():
        function()
        return
    with _dispatcher_lock:
        _get_dispatcher().call_requested.emit(function)


def run_on_gui_thread[Result](function: Callable[[], Result], job: Job) -> Result:
    """Call `function` on the GUI thread and return its result.

    Raises a cancellation if `job` is cancelled while waiting, because a closing window never makes the call.
    """
    future: Future[Result] = Future()

    def resolve_future() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    job.raise_if_cancelled()
    post_to_gui_thread(resolve_future)
    while not wait([future], 0.05).done:
        job.raise_if_cancelled()
    return future.result()
