"""Progress and cancellation of the operation that the current thread works on.

A background job, a training thread or a command installs an `Operation`. The code below it needs no callback:
it calls the functions of this module, which do nothing when no operation is installed.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from workbench.errors import OperationCancelledError


class Operation:
    """The progress and the cancellation flag of one operation. Any thread may read or cancel it."""

    def __init__(self, title: str = "") -> None:
        self.title, self.detail = title, ""  # translated
        self.phase = ""  # marked for translation; if set, it is displayed instead of the title
        self.fraction, self.start_time = 0.0, time.monotonic()
        self.rate_origin = self.start_time, 0.0  # the time and the fraction from which its rate is measured
        self.estimated_seconds = 0.0  # from `start_time` to its end; 0 if unknown
        self.is_cancelled = self.is_compiling = False

    def cancel(self) -> None:
        self.is_cancelled = True

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise OperationCancelledError

    def report_progress(self, fraction: float) -> None:
        """Record the completed `fraction` (0 to 1). Raises `OperationCancelledError` if cancelled."""
        self.raise_if_cancelled()
        if fraction < self.fraction / 2:  # another stage has started, and its rate is measured separately
            self.rate_origin = time.monotonic(), fraction
        self.fraction = fraction

    def set_compiling(self, is_compiling: bool) -> None:
        """Record whether it waits for the compiler. That time does not count in its rate."""
        if self.is_compiling and not is_compiling:
            self.rate_origin = time.monotonic(), self.fraction
        self.is_compiling = is_compiling


class _Scope(NamedTuple):
    """The interval of an operation's progress that the running code fills."""

    operation: Operation
    start: float
    length: float


_current_scope: ContextVar[_Scope | None] = ContextVar("current_scope", default=None)


def get_current_operation() -> Operation | None:
    scope = _current_scope.get()
    return scope and scope.operation


@contextmanager
def use_operation(operation: Operation) -> Iterator[None]:
    """Make `operation` the current one on this thread, within the context."""
    with _current_scope.set(_Scope(operation, 0.0, 1.0)):
        yield


def raise_if_cancelled(*_: object) -> None:
    """Raise `OperationCancelledError` if the current operation is cancelled. Arguments are ignored."""
    if (scope := _current_scope.get()) is not None:
        scope.operation.raise_if_cancelled()


def report_progress(fraction: float) -> None:
    """Record the completed `fraction` (0 to 1) of the innermost `report_stage`, and raise if cancelled."""
    if (scope := _current_scope.get()) is not None:
        if scope.length:
            scope.operation.report_progress(scope.start + scope.length * min(fraction, 1.0))
        else:
            scope.operation.raise_if_cancelled()


@contextmanager
def report_stage(start: float = 0.0, end: float = 1.0, phase: str = "") -> Iterator[None]:
    """Map the progress reported within the context to [`start`, `end`] of the enclosing stage.

    `phase`, marked for translation, is displayed meanwhile. If `start == end`, inner progress is ignored.
    """
    if (scope := _current_scope.get()) is None:
        yield
        return
    operation, outer_phase = scope.operation, scope.operation.phase
    stage = _Scope(operation, scope.start + scope.length * start, scope.length * (end - start))
    with _current_scope.set(stage):
        report_progress(0.0)
        operation.phase = phase or outer_phase
        try:
            yield
        finally:
            operation.phase = outer_phase


@contextmanager
def report_estimate(seconds: float) -> Iterator[None]:
    """State that the context takes about `seconds`, which is displayed while it reports no progress."""
    scope = _current_scope.get()
    operation = scope.operation if scope and scope.length == 1 else Operation()  # not for a partial stage
    operation.estimated_seconds = seconds and time.monotonic() - operation.start_time + seconds
    try:
        yield
    finally:
        operation.estimated_seconds = 0.0


def track_progress[Item](items: Collection[Item], phase: str = "") -> Iterator[Item]:
    """Yield `items`, each within its own equal `report_stage`. Use it directly in a `for` statement."""
    for index, item in enumerate(items):
        with report_stage(index / len(items), (index + 1) / len(items), phase):
            yield item
