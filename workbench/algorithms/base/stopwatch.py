"""The time that numba spends compiling or loading kernels: it is displayed, and is not training time."""

import threading
import time

from numba.core import event

from workbench.progress import Operation, get_current_operation


class _CompilationMonitor(event.Listener):
    """Marks the `operations` that hold or wait for the compiler lock, once any thread compiles a kernel."""

    def __init__(self) -> None:
        self.operations: dict[int, Operation] = {}  # by thread
        self._depth = 0

    def on_start(self, _: event.Event) -> None:
        self._depth += 1
        for operation in list(self.operations.values()):
            operation.set_compiling(True)

    def on_end(self, _: event.Event) -> None:
        self._depth = max(self._depth - 1, 0)

    def add_current_operation(self) -> None:
        if (operation := get_current_operation()) is not None:
            self.operations[threading.get_ident()] = operation
            operation.set_compiling(operation.is_compiling or self._depth > 0)

    def remove_current_operation(self) -> None:
        if (operation := self.operations.pop(threading.get_ident(), None)) is not None:
            operation.set_compiling(False)


class _CompilationTimer(event.Listener, threading.local):
    """Totals, for each thread, the seconds spent waiting for or holding numba's compiler lock."""

    seconds = 0.0
    _depth = 0  # the lock is re-entrant
    _start_time = 0.0

    def on_start(self, _: event.Event) -> None:
        if not self._depth:
            self._start_time = time.perf_counter()
            _compilation_monitor.add_current_operation()
        self._depth += 1

    def on_end(self, _: event.Event) -> None:
        if self._depth == 1:
            self.seconds += time.perf_counter() - self._start_time
            _compilation_monitor.remove_current_operation()
        self._depth = max(self._depth - 1, 0)


_compilation_monitor, _compilation_timer = _CompilationMonitor(), _CompilationTimer()
event.register("numba:compile", _compilation_monitor)
event.register("numba:compiler_lock", _compilation_timer)


def read_training_clock() -> float:
    """Return the seconds on a monotonic clock that stands still while this thread compiles a kernel."""
    return time.perf_counter() - _compilation_timer.seconds
