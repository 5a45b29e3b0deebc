"""The base of the views that draw several panels, each with its own axes."""

import math
from collections.abc import Iterator
from typing import ClassVar

from PySide6.QtGui import QResizeEvent

from workbench.gui.core.theme import Theme
from workbench.gui.plotting.caption import fit_caption_group
from workbench.gui.plotting.plot import PlotPanel
from workbench.gui.views.plot_view import PlotView

_AXES_SIZE = 50, 70  # the pixels that a panel's axes and caption take, horizontally and vertically
_MAX_CAPTION_LINES, _CAPTION_FRACTION = 4, 0.3  # the fraction is of a panel's height
_PANEL_SPACING = 10  # pixels
_MIN_PLOT_WIDTH, _MIN_PLOT_HEIGHT, _MAX_PLOT_HEIGHT = 150, 100, 420  # pixels, in a figure


class PanelGridView[Prepared](PlotView[Prepared]):
    """Arranges `panels`, the first of which is `plot`, in the grid that draws them largest."""

    panel_aspect: ClassVar[float] = 1.0  # the preferred width of a panel, divided by its height
    stretch = 16

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.panels = [self.plot]
        self._grid_shape = 1, 1  # the number of panels, and of columns

    def draw_data(self, prepared: Prepared) -> None:
        for _ in self.iter_draw_steps(prepared):
            pass

    def iter_draw_steps(self, prepared: Prepared) -> Iterator[None]:
        """Call `iter_panel_creation`, then draw each panel of `iter_panels` and yield."""
        raise NotImplementedError

    def iter_panel_creation(self, panel_count: int) -> Iterator[None]:
        """Add or remove panels at the end, until there are `panel_count`. New ones are transparent."""
        while len(self.panels) > panel_count:
            self.canvas.removeItem(self.panels.pop())
        new_panels: list[PlotPanel] = []
        while len(self.panels) + len(new_panels) < panel_count:
            new_panels.append(panel := PlotPanel(self.theme))
            panel.setOpacity(0)
            yield
        self.panels += new_panels
        self._arrange_panels()
        yield

    def iter_panels(self) -> Iterator[PlotPanel]:
        """Yield each panel, made opaque, so that painting them is spread over the steps too."""
        for panel in self.panels:
            panel.setOpacity(1)
            yield panel
        self.fit_captions()

    def fit_captions(self) -> None:
        """Give the captions one type size and one height, at which the longest fits on a few lines."""
        if len(self.panels) > 1:
            metrics, column_count = self.canvas.fontMetrics(), self._grid_shape[1]
            height = _CAPTION_FRACTION * self.get_grid_height() / math.ceil(len(self.panels) / column_count)
            # A figure grows to make room for its captions.
            line_count = _MAX_CAPTION_LINES if self.is_exporting else max(int(height / metrics.height()), 1)
            fit_caption_group(
                [panel.caption for panel in self.panels],
                metrics,
                self.canvas.width() / column_count - _PANEL_SPACING,
                min(line_count, _MAX_CAPTION_LINES),
            )
        elif self.plot.caption.group_scale is not None:
            self.plot.caption.leave_group()

    def compute_preferred_height(self) -> float | None:
        """Return the canvas height that a figure needs for its panels; None if any height suits them.

        By default it is the height at which each panel has `panel_aspect`.
        """
        width, panel_count = self.canvas.width(), len(self.panels)
        min_plot_width = max(_MIN_PLOT_WIDTH, _MIN_PLOT_HEIGHT * self.panel_aspect)
        max_column_count = max(width // (_AXES_SIZE[0] + min_plot_width), 1)
        row_count = math.ceil(panel_count / max_column_count)
        plot_width = width / math.ceil(panel_count / row_count) - _AXES_SIZE[0]
        plot_height = min(plot_width / self.panel_aspect, _MAX_PLOT_HEIGHT)
        return self.canvas.height() - self.get_grid_height() + row_count * (plot_height + _AXES_SIZE[1] + 10)

    def get_grid_height(self) -> float:
        """Return the height that the panels have, in pixels: that of the canvas, less the legend."""
        return float(self.canvas.height() - (self._legend.maximumHeight() if self._legend else 0))

    def reset_zoom(self) -> None:
        """Only arrange the panels: they cannot be zoomed."""
        self._arrange_panels()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange_panels()
        self.fit_captions()

    def _arrange_panels(self) -> None:
        panel_count = len(self.panels)

        def compute_panel_height(column_count: int) -> float:
            width = self.canvas.width() / column_count - _AXES_SIZE[0]
            height = self.get_grid_height() / math.ceil(panel_count / column_count) - _AXES_SIZE[1]
            return min(width / self.panel_aspect, height)

        column_count = max(range(1, panel_count + 1), key=compute_panel_height)
        if (panel_count, column_count) == self._grid_shape:
            return
        self._grid_shape = panel_count, column_count
        for panel in self.panels:
            if panel.scene() is not None:
                self.canvas.removeItem(panel)
        for index, panel in enumerate(self.panels):
            self.canvas.addItem(panel, *divmod(index, column_count))
        self.set_legend_span(column_count)
        self.canvas.ci.layout.activate()
        self.canvas.resizeEvent(None)  # the previous grid's minimum size may have enlarged the layout
