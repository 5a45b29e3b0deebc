"""A bar for the permutation importance of each input."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from workbench.arrays import Array
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.colours import blend_colours, create_palette, to_qcolor
from workbench.gui.plotting.items import SegmentsItem
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.explanation.results import get_importance
from workbench.gui.views.plot_view import PlotView
from workbench.gui.views.supervised.evaluation import get_target_options
from workbench.gui.widgets.text_elision import wrap_text
from workbench.i18n import format_score, tr, tr_noop
from workbench.project.explanation.inputs import is_explainable
from workbench.project.network import Checkpoint, Network

_MAX_BAR_COUNT = 20
_LABEL_WIDTH_FRACTION, _MAX_LABEL_LINES = 0.5, 4
_CAP_SIZE = 0.15  # half the height of an error bar's cap, in rows


class ImportanceBars(NamedTuple):
    """One entry per bar, the most important first."""

    labels: list[str]
    means: Array
    deviations: Array
    axis_title: str
    caption: str
    legend: list[str]  # the target, then notes


class ImportanceView(PlotView[ImportanceBars]):
    """The error bars are one standard deviation of the repeats to each side."""

    key, title, rank = "importance", tr_noop("Input importance"), 188

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot_data: ImportanceBars | None = None
        self.bars = pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(None))
        self.error_bars = SegmentsItem(1.2)
        for item in (self.bars, self.error_bars):
            self.view_box.addItem(item, ignoreBounds=True)
        self.view_box.setMouseEnabled(False, False)
        self.view_box.invertY()
        self.label_ticks: list[tuple[int, str]] = []
        self.view_box.sigResized.connect(self._show_labels)

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return is_explainable(network)

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        return get_target_options(checkpoint)

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> ImportanceBars:
        importance, target = get_importance(view_context.checkpoint), options.get("target", 0)
        means = np.nan_to_num(importance.means[target], posinf=0, neginf=0)
        order = np.argsort(-means, kind="stable")[:_MAX_BAR_COUNT]
        legend = [tr("Mean ± SD of {n} repeats", n=importance.importances.shape[2])]
        if len(order) < len(means):
            legend.append(tr("The first {n} of {total} inputs", n=len(order), total=len(means)))
        return ImportanceBars(
            [importance.columns[index].label for index in order],
            means[order],
            np.nan_to_num(importance.deviations[target, order], posinf=0),
            importance.title,
            importance.rows.describe(),
            [view_context.checkpoint.task.dataset.get_display_label(importance.targets[target]), *legend],
        )

    def draw_data(self, data: ImportanceBars) -> None:
        self.plot_data = data
        y, colour = np.arange(len(data.labels)), blend_colours(create_palette(1)[0], self.theme.card, 0.8)
        self.bars.setOpts(x=None, x0=0, width=data.means, y=y, height=0.7, brush=to_qcolor(colour))
        lows, highs = data.means - data.deviations, data.means + data.deviations
        segments = np.hstack(
            [[lows, y, highs, y], *([x, y - _CAP_SIZE, x, y + _CAP_SIZE] for x in (lows, highs))]
        )
        zero_line = np.array([[[0, -0.6], [0, len(y) - 0.4]]])
        self.error_bars.show_lines(
            [(self.theme.faint, zero_line), (self.theme.text, segments.T.reshape(-1, 2, 2))]
        )
        self._show_labels()
        low, high = min(lows.min(), 0), max(highs.max(), 0)
        margin = 0.04 * (high - low)
        self.view_box.setRange(
            xRange=(low - margin * (low < 0), high + (margin or 1)), yRange=(-0.6, len(y) - 0.4), padding=0
        )
        self.set_axis_titles(data.axis_title, "")
        self.plot.show_caption(data.caption)
        self.show_legend((text, colour, " " if index else "■") for index, text in enumerate(data.legend))

    def _show_labels(self) -> None:
        """Wrap the labels onto as many lines as a bar's height has room for."""
        if self.plot_data is None:
            return
        axis, metrics, labels = self.plot.axes["left"], self.canvas.fontMetrics(), self.plot_data.labels
        wrap_label = partial(
            wrap_text, metrics=metrics, width=int(self.canvas.width() * _LABEL_WIDTH_FRACTION)
        )
        line_count = max(len(wrap_label(label, max_line_count=_MAX_LABEL_LINES)) for label in labels)
        fitting_count = int(np.clip(self.view_box.height() / len(labels) // metrics.height(), 1, line_count))
        ticks = [
            (index, "\n".join(wrap_label(label, max_line_count=fitting_count)))
            for index, label in enumerate(labels)
        ]
        if ticks != self.label_ticks:
            self.label_ticks = ticks
            axis.setTicks([[], ticks])
        axis.labelled_tick_count = len(labels) * line_count  # an export makes room for every line

    def get_tooltip(self, point: QPointF) -> str:
        if (data := self.plot_data) is None or not 0 <= (index := round(point.y())) < len(data.labels):
            return ""
        value = f"{format_score(data.means[index])} ± {format_score(data.deviations[index])}"
        return f"{data.labels[index]}\n{data.axis_title}: {value}"

    def reset_zoom(self) -> None:
        """Do nothing: this view cannot be zoomed."""


VIEWS = (ImportanceView,)
