"""Predicted against actual values with a fitted line, for every visible set, as in `plotregression`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.colours import compute_levels
from workbench.gui.plotting.geometry import find_nearest_point
from workbench.gui.plotting.items import SegmentsItem, Viewport
from workbench.gui.plotting.plot import PlotPanel
from workbench.gui.plotting.scatter import ScatterData, ScatterLayer
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.group_colours import get_subset_colours
from workbench.gui.views.panel_grid import PanelGridView
from workbench.gui.views.supervised.evaluation import get_target_options, get_value_evaluation
from workbench.i18n import format_number, format_score, tr, tr_noop
from workbench.metrics.supervised import compute_correlation, compute_mae, compute_rmse, fit_regression_line
from workbench.project.holdout import get_visible_parts, has_hidden_test_rows
from workbench.project.network import Checkpoint, Network
from workbench.training.splits import PART_TITLES, Part

_RASTER_SIZE = 360  # pixels per side, when there are too many points for symbols
_TEXT_SCALE = 0.85


@dataclass(frozen=True, eq=False)
class SetFit:
    """One panel's points, and the line predicted ≈ slope·actual + intercept."""

    title: str
    samples: Array  # indices into the training data
    points: Array  # (n_samples, 2): actual, predicted
    dots: ScatterData
    correlation: float
    slope: float
    intercept: float
    text: str  # the line's equation and the errors


@dataclass(frozen=True, eq=False)
class RegressionFitData:
    target: str
    limits: tuple[float, float]  # of both axes of every panel
    fits: list[SetFit]


class _FitLayer:
    """The items of one panel."""

    def __init__(self, panel: PlotPanel, theme: Theme) -> None:
        self._panel, self._theme = panel, theme
        self.dots, self.lines = ScatterLayer(panel.view_box, theme), SegmentsItem(1.4)
        self.text = pg.TextItem(color=theme.muted)
        self.text.textItem.setScale(_TEXT_SCALE)
        for item in (self.lines, self.text):
            panel.view_box.addItem(item, ignoreBounds=True)
        panel.view_box.setMouseEnabled(False, False)

    def show_fit(self, fit: SetFit, target: str, limits: tuple[float, float]) -> None:
        ends = np.array(limits)
        lines = [(self._theme.faint, ends), (self._theme.text, fit.slope * ends + fit.intercept)]
        self.lines.show_lines(
            (colour, np.column_stack([ends, y])[None]) for colour, y in lines if np.isfinite(y).all()
        )
        self.dots.set_data(fit.dots)
        self.text.setPlainText(fit.text)
        self.text.setPos(*limits)
        self._panel.view_box.setRange(xRange=limits, yRange=limits, padding=0)
        self._panel.axes["bottom"].set_title(tr("Actual {name}", name=target))
        self._panel.axes["left"].set_title(tr("Predicted {name}", name=target))
        self._panel.show_caption(f"{fit.title} · R = {format_number(fit.correlation)}")


class RegressionFitView(PanelGridView[RegressionFitData]):
    """The faint line is the diagonal of perfect predictions. Click a point to select its row."""

    key, title, rank = "regression", tr_noop("Regression for each set"), 185
    required_capabilities = Capability.REGRESSION

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot_data: RegressionFitData | None = None
        self.layers: list[_FitLayer] = []

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return super().is_applicable(network) and len(network.task.X) > 0

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        return get_target_options(checkpoint)

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> RegressionFitData:
        checkpoint, target = view_context.checkpoint, options.get("target", 0)
        visible_parts = get_visible_parts(checkpoint) or [Part.TRAIN]
        evaluations = [get_value_evaluation(checkpoint, part) for part in visible_parts]
        samples = np.concatenate([each.samples for each in evaluations])
        points = np.vstack(
            [np.column_stack([each.actual[:, target], each.predicted[:, target]]) for each in evaluations]
        )
        parts = checkpoint.task.parts[samples]
        masks = {tr(PART_TITLES[part]): parts == part for part in visible_parts}
        if len(masks) > 1 and not has_hidden_test_rows(checkpoint.network):
            masks[tr("All")] = np.ones(len(parts), bool)
        low, high = compute_levels(points)
        low, high = low - 0.05 * (high - low), high + 0.05 * (high - low)
        viewport = Viewport(low, low, high - low, high - low, _RASTER_SIZE, _RASTER_SIZE)
        fits, selection = [], view_context.selection_mask
        for title, mask in masks.items():
            selected = None if selection is None else selection[samples[mask]]
            dots = ScatterData.from_points(
                points[mask], parts[mask], get_subset_colours(), selected, viewport, self.theme
            )
            fits.append(_fit_set(title, samples[mask], points[mask], dots))
        return RegressionFitData(evaluations[0].targets[target], (low, high), fits)

    def iter_draw_steps(self, data: RegressionFitData) -> Iterator[None]:
        self.plot_data = data
        del self.layers[len(data.fits) :]
        yield from self.iter_panel_creation(len(data.fits))
        for index, panel in enumerate(self.iter_panels()):
            if index == len(self.layers):
                self.layers.append(_FitLayer(panel, self.theme))
                panel.view_box.clicked.connect(partial(self._select_nearest_row, index))
            self.layers[index].show_fit(data.fits[index], data.target, data.limits)
            yield

    def _select_nearest_row(self, panel_index: int, point: QPointF) -> None:
        if self.plot_data is not None:
            fit = self.plot_data.fits[panel_index]
            index = find_nearest_point(self.panels[panel_index].view_box, point, fit.points)
            self.rows_selected.emit(fit.samples[[] if index is None else [index]])


def _fit_set(title: str, samples: Array, points: Array, dots: ScatterData) -> SetFit:
    actual, predicted = points.T
    slope, intercept = fit_regression_line(actual, predicted)
    lines = [
        f"{tr('RMSE')} = {format_score(float(compute_rmse(actual, predicted)))}",
        f"{tr('MAE')} = {format_score(float(compute_mae(actual, predicted)))}",
    ]
    if np.isfinite(slope):
        sign = "−" if intercept < 0 else "+"
        lines.insert(0, f"y = {format_score(slope)}·x {sign} {format_number(abs(intercept), 3)}")
    correlation = float(compute_correlation(actual, predicted))
    return SetFit(title, samples, points, dots, correlation, slope, intercept, "\n".join(lines))


VIEWS = (RegressionFitView,)
