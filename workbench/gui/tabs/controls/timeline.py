"""The timeline below the plots: the epoch slider, replay and branch buttons, and the training status."""

import math

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSlider, QHBoxLayout, QSizePolicy, QWidget

from workbench.algorithms.contract import Capability, StopReason
from workbench.durations import format_remaining_time
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.theme import get_current_theme
from workbench.gui.views.base import ViewContext
from workbench.gui.widgets.basics import (
    ActionButton,
    ElidedLabel,
    as_rich_text,
    create_label,
    create_row,
    populate_layout,
)
from workbench.i18n import format_count, format_number, tr
from workbench.training.history import describe_substitution
from workbench.training.stop_reasons import STOP_TITLES, describe_selected_start, describe_stop

_MARGIN = 9
_STATUS_WIDTH_DIGITS = 36
_SNAP_PIXELS = 3


class EpochSlider(QAbstractSlider):
    """A slider over the planned epochs. It marks the trained range, each edit and the best epoch."""

    def __init__(self) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self.trained_epochs = 0.0
        self.edit_epochs: list[int] = []
        self.best_epoch: int | None = None  # by the validation loss; the pointer snaps to it
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Timeline"))
        self.setMinimumSize(120, 22)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def get_epoch_position(self, epoch: float) -> QPointF:
        """Return the position of `epoch` on the slider, in widget coordinates."""
        return QPointF(
            _MARGIN + (self.width() - 2 * _MARGIN) * epoch / max(self.maximum(), 1), self.height() / 2
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if (
            self.best_epoch is not None
            and abs(x - self.get_epoch_position(self.best_epoch).x()) <= _SNAP_PIXELS
        ):
            self.setValue(self.best_epoch)
        else:
            self.setValue(round((x - _MARGIN) / (self.width() - 2 * _MARGIN) * self.maximum()))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, theme = QPainter(self), get_current_theme()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for end_epoch, colour in (
            (max(self.maximum(), 1), theme.outline),
            (self.trained_epochs, theme.accent),
        ):
            painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(self.get_epoch_position(0), self.get_epoch_position(end_epoch))
        painter.setPen(QPen(QColor("#e69f00"), 2.5, c=Qt.PenCapStyle.RoundCap))
        for epoch in self.edit_epochs:
            painter.drawLine(
                self.get_epoch_position(epoch) - QPointF(0, 9), self.get_epoch_position(epoch) + QPointF(0, 9)
            )
        if self.best_epoch is not None:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(QColor(theme.card))
            painter.drawEllipse(self.get_epoch_position(self.best_epoch), 4, 4)
        painter.setPen(QPen(QColor(theme.text if self.hasFocus() else theme.card), 2))
        painter.setBrush(QColor(theme.accent))
        painter.drawEllipse(self.get_epoch_position(self.value()), 7, 7)


class Timeline(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._measure_text = self._phase = ""
        self._substitution: tuple[int, int] | None = None  # the requested epoch, and the stored one shown
        self.slider, self.epoch, self.status = (
            EpochSlider(),
            create_label(role="heading"),
            ElidedLabel(role="muted"),
        )
        self.update_status_width()
        keys = ("first", "back", "replay", "forward", "last", "branch")
        buttons = [ActionButton(context.shell.get_action(key), 20) for key in keys]
        populate_layout(
            QHBoxLayout(self), [create_row(*buttons, spacing=0), self.slider, self.epoch, self.status], 10
        )
        self.slider.valueChanged.connect(self._context.cursor.seek_epoch)
        self._context.training.progressed.connect(self._update_progress)

    def update_status_width(self) -> None:
        """A fixed width for the current font keeps the track's length constant."""
        self.status.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * _STATUS_WIDTH_DIGITS)

    def set_view_context(self, view_context: ViewContext, unavailable_epoch: int | None = None) -> None:
        """`unavailable_epoch` was requested, but `view_context` has the nearest stored epoch instead."""
        checkpoint = view_context.checkpoint
        self._substitution = None if unavailable_epoch is None else (unavailable_epoch, checkpoint.epoch)
        curve = next(iter(checkpoint.model.curves), None)
        value = checkpoint.snapshot.measures.get(curve.key) if curve else None
        if (
            kept_epoch := checkpoint.snapshot.measures.get("kept_epoch", checkpoint.epoch)
        ) != checkpoint.epoch:
            self._measure_text = tr("Weights of epoch {n}", n=format_count(int(kept_epoch)))
        elif curve and value is not None:
            self._measure_text = f"{tr(curve.short_title or curve.title)} {format_number(value)}"
        elif not self._context.runs.is_playing:
            self._measure_text = ""
        self._update_progress()

    def _update_progress(self) -> None:
        network, run = self._context.runs.get_network(), self._context.runs.current
        self.setVisible(network is not None and network.has_capability(Capability.EPOCHS))
        if network is None:
            self._show_phase("")
            return
        history = network.history
        planned_epochs = history.epoch if history.finished else history.segment.schedule.last
        displayed_epoch = history.epoch if self._context.cursor.epoch is None else self._context.cursor.epoch
        edited_segments = [segment for segment in history.segments if segment.notes]
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(planned_epochs)
            self.slider.setValue(displayed_epoch)
        self.slider.trained_epochs = history.epoch + (run.status.fraction if run else 0)
        self.slider.edit_epochs = [segment.first_epoch for segment in edited_segments]
        notes = [
            f"{tr('Epoch {n}', n=segment.first_epoch)}: {', '.join(map(tr, segment.notes))}"
            for segment in edited_segments[-12:]
        ]
        best_epoch = history.latest.measures.get("best_epoch", math.nan) if history.latest else math.nan
        self.slider.best_epoch = int(best_epoch) if math.isfinite(best_epoch) else None
        if self.slider.best_epoch is not None:
            notes.append(f"{tr('Epoch {n}', n=self.slider.best_epoch)}: {tr('best')}")
        notes += filter(None, [describe_selected_start(history), describe_stop(history)])
        self.slider.setToolTip(as_rich_text("\n".join(notes)) if notes else "")
        self.slider.update()
        # Sized for the widest text, so that the slider's length stays constant.
        widest_text = tr(
            "Epoch {n} / {total}", n=format_count(planned_epochs), total=format_count(planned_epochs)
        )
        self.epoch.setFixedWidth(int(self.epoch.fontMetrics().horizontalAdvance(widest_text) * 1.08))
        if self._substitution:
            displayed_epoch = self._substitution[1]
        self.epoch.setText(
            tr("Epoch {n} / {total}", n=format_count(displayed_epoch), total=format_count(planned_epochs))
        )
        state = tr("done") if history.finished else ""
        if (reason := history.stop_reason) not in (None, StopReason.EPOCHS):
            state = tr(STOP_TITLES[reason])
        if run and not run.is_playing:
            state = tr("paused")
        elif run and run.status.is_compiling:
            state = tr("compiling")
        elif run and (seconds := self._context.runs.estimate_remaining_seconds(run)) is not None:
            state = format_remaining_time(seconds)
        if self._substitution:
            self._show_phase(describe_substitution(*self._substitution))
            self.status.setText(tr("Nearest stored epoch"))
            return
        self._show_phase(
            tr(run.status.phase.phase) if run and run.status.phase and not run.is_playing else ""
        )
        self.status.setText("  ·  ".join(filter(None, [self._measure_text, state])))

    def _show_phase(self, phase: str) -> None:
        """Show the `phase` of a paused, partial epoch in the status bar; an empty one clears it."""
        shell = self._context.shell
        if phase or shell.get_status() == self._phase:
            shell.show_status(phase)
        self._phase = phase
