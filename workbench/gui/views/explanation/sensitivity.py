"""Partial-dependence curves, one panel per input, on a common vertical scale."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg

from workbench.arrays import Array
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.caption import SEPARATOR
from workbench.gui.plotting.colours import compute_levels, create_palette, get_brushes, to_qcolor
from workbench.gui.plotting.compact_axis import CompactAxis
from workbench.gui.plotting.items import SegmentsItem, SymbolsItem
from workbench.gui.plotting.plot import PlotPanel
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.explanation.results import MAX_INPUT_COUNT, get_importance
from workbench.gui.views.labels import get_output_labels, truncate_text
from workbench.gui.views.panel_grid import PanelGridView
from workbench.gui.views.supervised.evaluation import get_target_options
from workbench.i18n import tr, tr_noop
from workbench.project.explanation.dependence import DependenceCurve, compute_partial_dependence
from workbench.project.explanation.inputs import is_explainable
from workbench.project.explanation.probe import list_input_columns
from workbench.project.network import Checkpoint, Network

_MAX_PANEL_COUNT, _MAX_COLUMN_COUNT = 9, 3
_MIN_PANEL_WIDTH, _MAX_PANEL_HEIGHT = 150, 280  # pixels, in a figure
_MAX_TICK_CHARACTERS = 20  # shared by a panel's categories
_RUG_HEIGHT = 0.04  # as a fraction of the vertical range
_MAX_CLASS_COUNT, _SELECTED_CLASS_COUNT = 28, 8  # the legend has room for the first and a note
_ALL_INPUTS = ""


class SensitivityData(NamedTuple):
    curves: tuple[DependenceCurve, ...]
    outputs: list[int]  # the rows of each curve's `means` that are drawn
    names: list[str]  # of those outputs
    axis_title: str
    limits: tuple[float, float]
    note: str


class _CurveLayer:
    """The items of one panel. Ticks at the bottom mark the deciles of the rows' own values."""

    def __init__(self, panel: PlotPanel, theme: Theme) -> None:
        self._panel, self._theme, self._axis = panel, theme, CompactAxis("bottom", theme)
        self._axis.setStyle(hideOverlappingLabels=12)  # the first and last labels may extend past the axis
        panel.set_axis(self._axis)
        self.lines, self.rug, self.dots = SegmentsItem(2.0), SegmentsItem(), SymbolsItem(pen=pg.mkPen(None))
        for item in (self.rug, self.lines, self.dots):
            panel.view_box.addItem(item, ignoreBounds=True)
        panel.view_box.setMouseEnabled(False, False)

    def show_curve(self, curve: DependenceCurve, data: SensitivityData, colours: Array) -> None:
        is_categorical, means, (low, high) = (
            bool(curve.column.categories),
            curve.means[data.outputs],
            data.limits,
        )
        x = np.arange(len(curve.values)) if is_categorical else curve.values
        points = np.stack([np.broadcast_to(x, means.shape), np.clip(np.nan_to_num(means), low, high)], axis=2)
        has_dots = is_categorical or len(x) == 1
        self.lines.show_lines(
            (to_qcolor(colour), np.stack([line[:-1], line[1:]], axis=1))
            for colour, line in zip(colours, points, strict=True)
            if not has_dots
        )
        dots = points[:, : len(x) * has_dots]
        self.dots.setData(
            pos=dots.reshape(-1, 2), brush=get_brushes(np.repeat(colours, dots.shape[1], axis=0)), size=8
        )
        ends = [
            np.column_stack(np.broadcast_arrays(curve.deciles, y))
            for y in (low, low + _RUG_HEIGHT * (high - low))
        ]
        self.rug.show_lines([(self._theme.muted, np.stack(ends, axis=1))])
        margin = 0.5 if has_dots else 0.03 * np.ptp(x)
        self._panel.view_box.setRange(xRange=(x[0] - margin, x[-1] + margin), yRange=data.limits, padding=0)
        length = max(_MAX_TICK_CHARACTERS * (1 if len(data.curves) > 1 else 3) // len(x), 4)
        ticks = [(index, truncate_text(str(name), length)) for index, name in enumerate(curve.values)]
        self._axis.setTicks([[], ticks] if is_categorical else None)
        self._axis.set_fitted_title(curve.column.label)


class SensitivityView(PanelGridView[SensitivityData]):
    """By default it shows the most important inputs, in that order."""

    key, title, rank = "sensitivity", tr_noop("Response to each input"), 189
    panel_aspect = 1.3
    plot_data: SensitivityData | None = None

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.layers: list[_CurveLayer] = []

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return is_explainable(network)

    def compute_preferred_height(self) -> float:
        column_count = int(np.clip(self.canvas.width() // _MIN_PANEL_WIDTH, 1, _MAX_COLUMN_COUNT))
        column_count = min(column_count, len(self.panels))
        panel_height = min(self.canvas.width() / column_count / self.panel_aspect, _MAX_PANEL_HEIGHT) + 20
        legend_height = self.canvas.height() - self.get_grid_height()
        return -(-len(self.panels) // column_count) * panel_height + legend_height

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        choices = [(each.name, truncate_text(each.label, 40)) for each in list_input_columns(checkpoint)]
        if len(checkpoint.task.recipe.inputs) <= MAX_INPUT_COUNT:
            choices.insert(0, (_ALL_INPUTS, tr("The most important")))
        return ViewOption("input", tr("Input"), choices[0][0], tuple(choices), True), *get_target_options(
            checkpoint
        )

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> SensitivityData:
        checkpoint, target, names = view_context.checkpoint, options.get("target", 0), [options["input"]]
        if options["input"] == _ALL_INPUTS:
            importance = get_importance(checkpoint)
            order = np.argsort(-importance.means[target], kind="stable")[:_MAX_PANEL_COUNT]
            names = [importance.inputs[index] for index in order]
        result = checkpoint.get_or_compute(
            (compute_partial_dependence, *names),
            lambda: compute_partial_dependence(checkpoint, names),
        )
        labels = get_output_labels(checkpoint.task)
        outputs, note = [target] if labels else _select_classes(result.curves), result.rows.describe()
        if not labels and len(outputs) < len(result.outputs):
            note += SEPARATOR + tr(
                "The {n} classes that vary most, of {total}", n=len(outputs), total=len(result.outputs)
            )
        means = np.hstack([curve.means[outputs] for curve in result.curves])
        low, high = compute_levels(means[np.isfinite(means)]) if labels else (0.0, 1.0)
        return SensitivityData(
            result.curves,
            outputs,
            [tr("Predicted {name}", name=labels[target])]
            if labels
            else [result.outputs[index] for index in outputs],
            result.quantity,
            (low - 0.08 * (high - low), high + 0.05 * (high - low)),
            note,
        )

    def iter_draw_steps(self, data: SensitivityData) -> Iterator[None]:
        self.plot_data, colours = data, create_palette(len(data.names))[: len(data.names)]
        self.show_legend([*zip(data.names, colours, strict=True), (data.note, colours[0], " ")])
        del self.layers[len(data.curves) :]
        yield from self.iter_panel_creation(len(data.curves))
        for index, panel in enumerate(self.iter_panels()):
            if index == len(self.layers):
                self.layers.append(_CurveLayer(panel, self.theme))
            self.layers[index].show_curve(data.curves[index], data, colours)
            yield

    def _arrange_panels(self) -> None:
        """The panels share their vertical scale, so only the first of each row names it."""
        super()._arrange_panels()
        title, column_count = self.plot_data.axis_title if self.plot_data else "", self._grid_shape[1]
        for index, panel in enumerate(self.panels):
            panel.axes["left"].set_title("" if index % column_count else title)


def _select_classes(curves: tuple[DependenceCurve, ...]) -> list[int]:
    """Return the indices of all classes or, of many, those whose probabilities vary most, in order."""
    ranges = np.max([np.ptp(np.nan_to_num(curve.means), axis=1) for curve in curves], axis=0)
    count = _SELECTED_CLASS_COUNT if len(ranges) > _MAX_CLASS_COUNT else len(ranges)
    return sorted(np.argsort(-ranges, kind="stable")[:count].tolist())


VIEWS = (SensitivityView,)
