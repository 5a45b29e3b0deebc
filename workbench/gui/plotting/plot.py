"""Axes, view box and colour bar. pyqtgraph's own plot and bar are slow: each builds dozens of widgets."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QGraphicsGridLayout,
    QGraphicsItem,
    QGraphicsSceneResizeEvent,
    QGraphicsSceneWheelEvent,
    QSizePolicy,
)

from workbench.gui.core.theme import Theme
from workbench.gui.plotting.caption import Caption
from workbench.gui.plotting.colours import create_gradient
from workbench.gui.widgets.basics import as_rich_text
from workbench.i18n import get_language

_MIN_TICK_SPACING = 26  # pixels; closer tick labels would overlap
_MIN_VERTICAL_TICK_SPACING = 15  # pixels
_MIN_TITLE_SCALE = 0.7
_AXIS_GRID_POSITIONS = {"left": (1, 0), "bottom": (2, 1)}


type TickLevels = list[tuple[float, list[float]]]  # each level's spacing and values, coarsest first


def _thin_tick_levels(levels: TickLevels, min_spacing: float) -> TickLevels:
    """Keep every n-th tick of the two labelled levels, so that none are closer than `min_spacing`."""
    if not levels or (spacing := levels[:2][-1][0]) >= min_spacing:
        return levels
    if levels[0][0] >= min_spacing and len(levels[0][1]) > 1:
        return levels[:1]
    stride = math.ceil(min_spacing / spacing)
    values = sorted(value for _, level_values in levels[:2] for value in level_values)
    aligned_values = [value for value in values if round(value / spacing) % stride == 0]
    return [(spacing, max(aligned_values, values[::stride], key=len))]


class PlotAxis(pg.AxisItem):
    """An axis with localised numbers. If `has_integer_ticks` is set, only integers get ticks."""

    has_integer_ticks = False
    _title = ""
    labelled_tick_count = 0  # the number of ticks that `setTicks` labelled

    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(side, pen=theme.outline, textPen=theme.muted, tickPen=theme.outline)
        self._theme = theme
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=1, tickLength=4, tickAlpha=255)

    def set_title(self, text: str) -> None:
        if self._title != text:
            self._title = text
            self.setLabel(as_rich_text(text) if text else "", color=self._theme.muted)
            self.resizeEvent()

    def resizeEvent(self, event: QGraphicsSceneResizeEvent | None = None) -> None:
        """Centre the title, and scale it down if it is longer than the axis."""
        super().resizeEvent(event)
        if self.label is None or not self._title:
            return
        bounds, is_horizontal = self.label.boundingRect(), self.orientation == "bottom"
        length = self.size().width() if is_horizontal else self.size().height()
        self.label.setScale(scale := float(np.clip(length / bounds.width(), _MIN_TITLE_SCALE, 1)))
        length_offset, height_offset = (1 - scale) * bounds.width() / 2, (1 - scale) * bounds.height() / 2
        self.label.moveBy(
            *((length_offset, height_offset) if is_horizontal else (height_offset, -length_offset))
        )

    def setTicks(self, ticks: Sequence[Sequence[tuple[float, str]]] | None) -> None:
        self.labelled_tick_count = sum(map(len, ticks or ()))
        super().setTicks(ticks)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> TickLevels:
        levels = super().tickValues(minVal, maxVal, size)
        pixel_size = abs(maxVal - minVal) / max(size, 1)
        if self.has_integer_ticks:
            return [(step, [v for v in values if v == round(v)]) for step, values in levels]
        if self.orientation != "bottom":
            return _thin_tick_levels(levels, _MIN_VERTICAL_TICK_SPACING * pixel_size)
        min_spacing = _MIN_TICK_SPACING * pixel_size
        return [*levels[:1], *(level for level in levels[1:] if level[0] >= min_spacing)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decimals = max(0, int(np.ceil(-np.log10(spacing))) + 1)
        is_fixed_point = decimals < 7 and all(abs(value) < 1e10 for value in values)
        texts = [
            f"{round(value, decimals) + 0.0:.{decimals}f}" if is_fixed_point else f"{value:.6g}"
            for value in values
        ]
        trimmed = [text.rstrip("0").rstrip(".") if is_fixed_point and decimals else text for text in texts]
        return [text.replace(".", get_language().decimal_mark).replace("-", "−") for text in trimmed]


class PlotViewBox(pg.ViewBox):
    """The wheel zooms, the right button pans and a double click resets the zoom.

    Left clicks and drags are emitted as signals, for the view to handle.
    """

    clicked = Signal(QPointF)
    dragged = Signal(object)  # pyqtgraph's drag event
    double_clicked = Signal()

    def __init__(self) -> None:
        # pyqtgraph's menu offers an SVG exporter that raises; the card has its own menu.
        super().__init__(enableMenu=False)
        self._user_range: QRectF | None = None

    @property
    def zoom_rect(self) -> QRectF | None:
        """The visible range if the user set it, otherwise None."""
        return self.viewRect() if self._user_range == self.targetRect() else None

    def wheelEvent(self, event: QGraphicsSceneWheelEvent, axis: int | None = None) -> None:
        super().wheelEvent(event, axis)
        if any(self.mouseEnabled()):
            self._user_range = self.targetRect()

    def addItem(self, item: QGraphicsItem, ignoreBounds: bool = False) -> None:
        if isinstance(item, pg.ScatterPlotItem):
            item.setEnabled(False)  # otherwise its symbols consume mouse clicks
        super().addItem(item, ignoreBounds)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self.double_clicked.emit()
            else:
                self.clicked.emit(self.mapSceneToView(event.scenePos()))

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        event.accept()
        if event.button() == Qt.MouseButton.LeftButton and axis is None:
            self.dragged.emit(event)
        elif any(self.mouseEnabled()):
            shift = self.mapSceneToView(event.lastScenePos()) - self.mapSceneToView(event.scenePos())
            self.translateBy(x=shift.x() if axis != 1 else None, y=shift.y() if axis != 0 else None)
            self._user_range = self.targetRect()


class PlotPanel(pg.GraphicsWidget):
    """A view box with an axis to its left and one below, under an optional caption."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.view_box, self.caption = PlotViewBox(), Caption(theme)
        self.axes: dict[str, PlotAxis] = {}
        self._grid = grid = _create_grid_layout(self, 1, 1, 1, 1)
        grid.addItem(self.caption, 0, 0, 1, 2)
        grid.addItem(self.view_box, 1, 1)
        grid.setRowStretchFactor(1, 100)
        grid.setColumnStretchFactor(1, 100)
        for side in _AXIS_GRID_POSITIONS:
            self.set_axis(PlotAxis(side, theme))
        self.axes["bottom"].setStyle(hideOverlappingLabels=8)  # the last label may extend into the margin

    def set_axis(self, axis: PlotAxis) -> None:
        if (previous := self.axes.get(axis.orientation)) is not None:
            self._grid.removeItem(previous)
            previous.unlinkFromView()
            self.scene().removeItem(previous)
        self.axes[axis.orientation] = axis
        axis.linkToView(self.view_box)
        axis.setZValue(0.5)
        self._grid.addItem(axis, *_AXIS_GRID_POSITIONS[axis.orientation])

    def hide_axes(self) -> None:
        for axis in self.axes.values():
            axis.hide()

    def show_caption(self, text: str) -> None:
        """Show `text` above the plot. It is included in exports."""
        self.caption.show_text(text)


class _GradientStrip(pg.GraphicsWidget):
    def __init__(self, colour_map: str) -> None:
        super().__init__()
        self._colour_map = colour_map
        self.setFixedWidth(10)

    def paint(self, painter: QPainter, *_: object) -> None:
        area = self.rect()
        painter.fillRect(area, create_gradient(area.bottomLeft(), area.topLeft(), self._colour_map))


class ColourBar(pg.GraphicsWidget):
    def __init__(self, theme: Theme, colour_map: str) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.axis, self._gradient_strip = PlotAxis("right", theme), _GradientStrip(colour_map)
        grid = _create_grid_layout(self, 4, 14, 0, 14)
        grid.addItem(self._gradient_strip, 0, 0)
        grid.addItem(self.axis, 0, 1)


def _create_grid_layout(owner: pg.GraphicsWidget, *margins: int) -> QGraphicsGridLayout:
    owner.setLayout(grid := QGraphicsGridLayout())
    grid.setContentsMargins(*margins)
    grid.setSpacing(0)
    return grid
