"""Runs a library call that releases the GIL in such a way that training can stop without waiting for it."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait

from workbench.algorithms.contract import Progress
from workbench.algorithms.kernels.subprocess_runner import run_in_subprocess
from workbench.progress import Operation, use_operation

_THREAD_MIN_SECONDS = 0.1
_SUBPROCESS_MIN_SECONDS = 20.0  # a subprocess takes seconds to start, but a cancelled call ends with it


def run_library_call[Result](
    seconds: float, function: Callable[..., Result], *arguments: object
) -> Generator[Progress, None, Result]:
    """Call `function(*arguments)` directly, on a thread or in a subprocess, by its estimated `seconds`."""
    if seconds > _SUBPROCESS_MIN_SECONDS:
        return (yield from run_in_subprocess(function, *arguments))
    if seconds > _THREAD_MIN_SECONDS:
        return (yield from _run_in_thread(function, *arguments))
    return function(*arguments)


def _run_in_thread[Result](
    function: Callable[..., Result], *arguments: object
) -> Generator[Progress, None, Result]:
    """Yield the progress that `function` reports, and return its result.

    Closing the generator cancels the call's operation, but code that does not check for that runs on.
    """
    operation, future = Operation(), Future[Result]()

    def run_function() -> None:
        try:
            with use_operation(operation):
                future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    # The interpreter would wait at exit for an executor's thread.
    thread = threading.Thread(target=run_function, name="library call", daemon=True)
    thread.start()
    try:
        while not wait([future], timeout=0.05).done:
            yield Progress(operation.fraction)
    finally:
        operation.cancel()
    thread.join()
    return future.result()
