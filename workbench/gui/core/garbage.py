"""Cycle collection on the GUI thread, in pauses that are too short to notice.

Automatic collection would finalise Qt objects on whichever thread triggered it. A full collection takes time
in proportion to the objects that are alive, and late imports and compiled kernels add hundreds of thousands.
So the survivors of a slow collection are frozen: reference counting still frees them, but their cycles are
only collected when the user switches to another program.
"""

import gc
import time

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from workbench.gui.core.library_loading import is_loading

_INTERVAL_MS = 500
_BUSY_SECONDS = 0.02  # a timeout that is this late follows other work, to which a collection would add
_RETRY_INTERVAL_MS, _MAX_RETRY_COUNT = 5, 20
_MAX_NEW_OBJECTS = 60_000  # that one collection may examine for the first time
_MAX_COLLECTION_SECONDS = 0.03
_MIN_THAW_INTERVAL_SECONDS = 60.0


class GarbageCollector(QObject):
    """Replaces Python's automatic cycle collection, for as long as `application` exists."""

    def __init__(self, application: QGuiApplication) -> None:
        super().__init__(application)
        self._new_count = 0  # objects allocated since the last full collection
        self._retry_count, self._due_time = 0, 0.0
        self._has_frozen, self._thaw_time = False, time.monotonic()
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._on_timeout)
        application.applicationStateChanged.connect(self._on_state_changed)
        gc.disable()
        self._schedule_timeout(_INTERVAL_MS)

    def collect_garbage(self) -> None:
        """Collect the generations that are over their thresholds, unless that would take long."""
        counts = gc.get_count()
        is_due = [count > threshold for count, threshold in zip(counts, gc.get_threshold(), strict=True)]
        if not is_due[0] or is_loading():  # imports allocate many objects but little garbage
            return
        self._new_count += counts[0]
        if counts[0] > _MAX_NEW_OBJECTS:
            self._freeze_objects()
        elif all(is_due) or self._new_count > _MAX_NEW_OBJECTS:
            start_time, self._new_count = time.thread_time(), 0
            gc.collect()
            if time.thread_time() - start_time > _MAX_COLLECTION_SECONDS:
                self._freeze_objects()
        else:
            gc.collect(int(is_due[1]))

    def collect_frozen_objects(self) -> None:
        """Collect every cycle, which takes several tenths of a second."""
        gc.unfreeze()
        gc.collect()
        self._freeze_objects()
        self._thaw_time = time.monotonic()

    def _freeze_objects(self) -> None:
        gc.freeze()
        self._new_count, self._has_frozen = 0, True

    def _schedule_timeout(self, interval_ms: int) -> None:
        self._due_time = time.monotonic() + interval_ms / 1000
        self._timer.start(interval_ms)

    def _on_timeout(self) -> None:
        if time.monotonic() - self._due_time > _BUSY_SECONDS and self._retry_count < _MAX_RETRY_COUNT:
            self._retry_count += 1
            self._schedule_timeout(_RETRY_INTERVAL_MS)
            return
        self._retry_count = 0
        self.collect_garbage()
        self._schedule_timeout(_INTERVAL_MS)

    def _on_state_changed(self, state: Qt.ApplicationState) -> None:
        is_due = self._has_frozen and time.monotonic() - self._thaw_time > _MIN_THAW_INTERVAL_SECONDS
        if is_due and state != Qt.ApplicationState.ApplicationActive and not is_loading():
            self.collect_frozen_objects()
