"""Renders a view through a new offscreen instance, laid out for print."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.core.gui_thread import post_to_gui_thread, run_on_gui_thread
from workbench.gui.core.jobs import Job
from workbench.gui.core.theme import LIGHT
from workbench.gui.export.drawing import DrawingLayer
from workbench.gui.export.heights import compute_fitted_size, compute_table_width, estimate_height
from workbench.gui.export.lettering import apply_font, apply_labels, create_figure_font, render_title
from workbench.gui.export.recording import RecordingPaintEngine, record_painting
from workbench.gui.plotting.colours import override_colour_map
from workbench.gui.plotting.items import DeferredExportMixin, StyledPaths, Viewport
from workbench.gui.plotting.pyqtgraph_internals import get_locked_aspect_ratio
from workbench.gui.views.base import OptionValues, View, ViewContext, advance_drawing
from workbench.gui.views.panel_grid import PanelGridView
from workbench.gui.views.plot_view import PlotView
from workbench.gui.views.table.base import DatasetView, FigureSource
from workbench.gui.views.table_view import TableView
from workbench.project.outputs.figure_settings import FigureStyle, PanelLabels

# The light theme, with axes and labels dark enough to print.
PRINT_THEME = replace(LIGHT, muted="#2f3747", outline="#8d96a5", faint="#8d96a5")
_PRINT_STYLE_SHEET = (
    f"* {{ color: {PRINT_THEME.text}; background: {PRINT_THEME.card}; "
    f"alternate-background-color: {PRINT_THEME.stripe}; "
    f"gridline-color: {PRINT_THEME.border}; border-color: {PRINT_THEME.border}; }} "
    f"QHeaderView::section {{ color: {PRINT_THEME.text}; background: {PRINT_THEME.card}; "
    f"border-color: {PRINT_THEME.border}; }}"
)
_MAX_LAYOUT_PASSES = 4


@dataclass(frozen=True, eq=False)
class SubplotSpec:
    """A view type with its options, state, zoom and labels."""

    view_type: type[View]
    options: OptionValues = field(default_factory=dict)
    state: OptionValues = field(default_factory=dict)  # such as the replay position
    zoom: QRectF | None = None
    labels: PanelLabels = field(default_factory=PanelLabels)

    @classmethod
    def from_view(cls, view: View, options: OptionValues) -> Self:
        """Copy the settings of `view`. Only float state, its controls' positions, is independent of size."""
        state = {key: value for key, value in view.get_state().items() if isinstance(value, float)}
        return cls(
            type(view), dict(options), state, view.view_box.zoom_rect if isinstance(view, PlotView) else None
        )


class OffscreenRenderer:
    """Renders one subplot. A job calls the public methods, and `prepare_data` runs on its thread.

    All widget access is sent to the GUI thread.
    """

    view: View

    def __init__(
        self,
        subplot: SubplotSpec,
        width: int,
        height: int | None,
        pixel_ratio: float,
        job: Job,
        style: FigureStyle,
    ) -> None:
        """A `height` of None fits the content. Bitmaps get `pixel_ratio` pixels per view pixel."""
        self.subplot, self.width, self.height = subplot, width, height or 0
        self._pixel_ratio, self._job, self._style = pixel_ratio, job, style
        self._zoom, self._is_fitted, self._is_frozen = subplot.zoom, False, False

    def __enter__(self) -> Self:
        try:
            self._call_on_gui_thread(self._create_view)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        post_to_gui_thread(self._destroy_view)

    def render_layers(self, view_context: FigureSource) -> list[DrawingLayer]:
        """Draw `view_context` and return the recorded layers."""
        try:
            self._update_view(view_context)
        except WorkbenchError as error:
            if not self._is_frozen:
                raise
            # An epoch with nothing to show, such as no mistakes, must not abort an animation.
            return render_title(str(error), QSize(self.width, self.height), Qt.AlignmentFlag.AlignHCenter)
        return self._call_on_gui_thread(
            lambda: record_painting(QSize(self.width, self.height), self._paint_view)
        ).build_layers()

    def measure_required_height(self, view_context: FigureSource) -> int:
        """Return the height that the plot of `view_context` needs.

        A plot with a fixed aspect ratio needs at most the current height, and any other at least that.
        """

        def measure_height() -> int:
            if not isinstance(self.view, PlotView):
                return self.height
            select_height = min if get_locked_aspect_ratio(self.view.view_box) else max
            return select_height(compute_fitted_size(self.view, self._exported_widget)[1], self.height)

        self._update_view(view_context)
        return self._call_on_gui_thread(measure_height)

    def set_height(self, height: int) -> None:
        """Lay out the view at `height` when it is next drawn."""
        if height != self.height:
            self.height, self._is_fitted = height, False

    def freeze_axes(self, contexts: Sequence[ViewContext]) -> None:
        """Fix the axes at a size and range that cover all of `contexts`. The first must be drawable."""
        extents = []
        for view_context in contexts:
            try:
                self._update_view(view_context)
                extents.append(self._call_on_gui_thread(self._measure_axes))
            except WorkbenchError:
                if not extents:
                    raise
        self._call_on_gui_thread(partial(self._lock_axes, extents))

    def _update_view(self, view_context: FigureSource) -> None:
        """Prepare and draw until the state is stable: drawing changes the range and size that it holds."""
        view, drawn_state = self.view, None
        if isinstance(view_context, ViewContext):
            resolve_options = partial(view.resolve_options, view_context.checkpoint)
            prepare = partial(view.prepare_data, view_context)
        else:
            assert isinstance(view, DatasetView)
            resolve_options = partial(view.resolve_dataset_options, view_context)
            prepare = partial(view.prepare_dataset, view_context)
        options = self._call_on_gui_thread(lambda: resolve_options(self.subplot.options))
        for _ in range(_MAX_LAYOUT_PASSES):
            if (state := self._call_on_gui_thread(self._get_print_state)) == drawn_state:
                return
            with override_colour_map(self._style.colour_map):
                prepared, drawn_state = prepare(options | state), state
            draw_steps = view.iter_draw_steps(prepared)
            while self._call_on_gui_thread(partial(advance_drawing, draw_steps)):
                pass
            self._call_on_gui_thread(self._decorate_view)
            for step in (
                [self._stabilise_layout]
                if self._is_fitted
                else [self._stabilise_layout, self._fit_to_content, self._reset_zoom]
            ):
                self._call_on_gui_thread(step)  # separate calls keep the window responsive

    def _call_on_gui_thread[Result](self, function: Callable[[], Result]) -> Result:
        def call_with_colour_map() -> Result:
            with override_colour_map(self._style.colour_map):
                return function()

        return run_on_gui_thread(call_with_colour_map, self._job)

    def _decorate_view(self) -> None:
        apply_labels(self.view, self.subplot.labels, self._style.letters)
        self._apply_font()
        if isinstance(self.view, PanelGridView):
            self.view.fit_captions()

    def _apply_font(self) -> None:
        if self._style.font is not None:
            apply_font(self.view, create_figure_font(self._style.font))

    @property
    def _exported_widget(self) -> QWidget:
        """The widget to export: a plot's canvas without its controls, or the whole view."""
        return self.view.canvas if isinstance(self.view, PlotView) else self.view

    def _create_view(self) -> None:
        view = self.view = self.subplot.view_type(PRINT_THEME)
        self._container = QWidget()
        self._container.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._container.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        view.setParent(self._container)
        if isinstance(view, PlotView):
            view.is_exporting = True
            for line in (item for item in self._get_scene_items() if isinstance(item, pg.InfiniteLine)):
                line.clearMarkers()  # the drag handles
        else:
            view.setPalette(QPalette(QColor(PRINT_THEME.card)))
            view.setStyleSheet(_PRINT_STYLE_SHEET)
            for area in view.findChildren(QAbstractScrollArea):
                area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._exported_widget.setFixedSize(
            self.width, self.height or estimate_height(self.subplot.view_type, self.width)
        )
        self._container.show()
        self._apply_font()
        self._stabilise_layout()

    def _destroy_view(self) -> None:
        if hasattr(self, "view"):
            shiboken6.delete(self._container)  # immediately: the command line runs no event loop
            del self.view, self._container

    def _get_print_state(self) -> dict[str, Any]:
        pixel_ratio = self._pixel_ratio / self.view.devicePixelRatioF() if self._is_fitted else 0.1
        state = {**self.view.get_state(), **self.subplot.state}
        return {
            key: value.to_print_resolution(pixel_ratio) if isinstance(value, Viewport) else value
            for key, value in state.items()
        }

    def _fit_to_content(self) -> None:
        self._is_fitted = True
        if self.height:  # the size is fixed, so a wide table is laid out larger and scaled down
            width = compute_table_width(self._exported_widget)
        else:
            width, _ = self.width, self.height = compute_fitted_size(self.view, self._exported_widget)
        self._exported_widget.setFixedSize(width, round(self.height * width / self.width))
        self._stabilise_layout()
        if isinstance(self.view, TableView):
            self.view.hide_clipped_columns()

    def _reset_zoom(self) -> None:
        if isinstance(self.view, PlotView):
            self.view.reset_zoom()
            self._stabilise_layout()

    def _stabilise_layout(self) -> None:
        """Paint twice, since an axis measures its labels by painting. Deferred shapes are skipped."""
        for _ in range(0 if self._is_frozen else 2):
            self._update_layout()
            with _enable_export_mode(
                [item for item in self._get_scene_items() if isinstance(item, DeferredExportMixin)],
                lambda _: None,
            ):
                self._exported_widget.grab()
        self._update_layout()

    def _update_layout(self) -> None:
        for child in self.view.findChildren(QWidget):  # a layout shows its new widgets by a queued call
            QApplication.sendPostedEvents(child, QEvent.Type.MetaCall)
        self.view.adjustSize()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if self._zoom is not None and isinstance(self.view, PlotView):
            self.view.view_box.setRange(self._zoom, padding=0)

    def _get_scene_items(self) -> list[Any]:
        return self.view.canvas.scene().items() if isinstance(self.view, PlotView) else []

    def _measure_axes(self) -> tuple[QRectF, dict[pg.AxisItem, float]]:
        axes = [
            item for item in self._get_scene_items() if isinstance(item, pg.AxisItem) and item.isVisible()
        ]
        widths = {axis: axis.width() for axis in axes if axis.orientation in ("left", "right")}
        return self.view.view_box.viewRect() if isinstance(self.view, PlotView) else QRectF(), widths

    def _lock_axes(self, extents: list[tuple[QRectF, dict[pg.AxisItem, float]]]) -> None:
        self._zoom = QRectF()
        for area, widths in extents:
            self._zoom |= area
            for axis in widths:
                axis.setWidth(max(other_widths.get(axis, 0) for _, other_widths in extents))
        self._stabilise_layout()
        self._is_frozen = True

    def _paint_view(self, painter: QPainter, recording: RecordingPaintEngine) -> None:
        if not isinstance(self.view, PlotView):
            painter.scale(scale := self.width / self.view.width(), scale)
            self.view.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
            return
        scene, area = self.view.canvas.scene(), QRectF(0, 0, self.width, self.height)
        with _enable_export_mode(
            [item for item in self._get_scene_items() if hasattr(item, "setExportMode")],
            recording.defer_shapes,
        ):
            scene.prepareForPaint()
            scene.render(painter, area, area)


@contextmanager
def _enable_export_mode(
    items: Sequence[Any], export_callback: Callable[[StyledPaths], None]
) -> Iterator[None]:
    for item in items:
        item.setExportMode(True, {"antialias": True, "defer": export_callback})
    yield
    for item in items:
        item.setExportMode(False)
