"""A job's progress bar and estimated remaining time."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QProgressBar, QVBoxLayout, QWidget

from workbench.durations import describe_operation
from workbench.gui.core.jobs import CoalescingRunner, Job, get_job_manager
from workbench.gui.widgets.basics import create_button, create_label, create_row, populate_layout
from workbench.i18n import tr

_OVERLAY_WIDTH_DIGITS = 36


class JobProgressBar(QWidget):
    """Shows the job that `get_job` returns, from `start_polling` until it returns None."""

    def __init__(self, get_job: Callable[[], Job | None], *buttons: QWidget) -> None:
        super().__init__()
        self._get_job = get_job
        self.text, self.bar = create_label(role="muted"), QProgressBar(textVisible=False)
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar.setFixedWidth(140)
        populate_layout(QHBoxLayout(self), [self.text, self.bar, *buttons])
        # Most jobs end before the first timeout, so the bar does not flicker.
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._update_progress)
        self.hide()

    def start_polling(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _update_progress(self) -> None:
        job = self._get_job()
        self.setVisible(job is not None)
        if job is None:
            self._timer.stop()
            return
        _show_job(job, self.text, self.bar)


class JobProgressOverlay(QFrame):
    """The progress of a slow job of `runner`, with Cancel, over the middle of `host`."""

    def __init__(self, host: QWidget, runner: CoalescingRunner) -> None:
        super().__init__(host)
        self._host, self._runner = host, runner
        self.setObjectName("progress")
        self.setProperty("role", "notice")
        self.text, self.bar = create_label(wrap=True), QProgressBar(textVisible=False)
        self.cancel_button = create_button(tr("Cancel"), self._abort_job)
        populate_layout(QVBoxLayout(self), [self.text, create_row(self.bar, self.cancel_button)], 4, 8)
        self.hide()

    def update_progress(self) -> None:
        job = self._runner.get_displayed_job()
        self.setVisible(job is not None)
        if job is not None:
            _show_job(job, self.text, self.bar)
            width = min(self.fontMetrics().horizontalAdvance("0") * _OVERLAY_WIDTH_DIGITS, self._host.width())
            self.resize(width, self.heightForWidth(width))
            self.move(self._host.rect().center() - self.rect().center())
            self.raise_()

    def _abort_job(self) -> None:
        if job := self._runner.get_displayed_job():
            get_job_manager().abort_job(job)
        self.hide()


def _show_job(job: Job, label: QLabel, bar: QProgressBar) -> None:
    label.setText(describe_operation(job))
    bar.setMaximum(100 if job.fraction else 0)
    bar.setValue(int(100 * job.fraction))
