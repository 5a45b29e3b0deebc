"""Box plots of each numeric column by cluster, with their tests."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.caption import SEPARATOR
from workbench.gui.plotting.colours import blend_colours, get_brushes
from workbench.gui.plotting.items import SegmentsItem, SymbolsItem, TextsItem
from workbench.gui.plotting.log_axis import LogAxis
from workbench.gui.plotting.plot import PlotPanel
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.cache import LastResultCache
from workbench.gui.views.clustering.base import (
    RequiresRowsMixin,
    build_cluster_legend,
    find_largest_groups,
    get_cluster_colours,
    get_clustering_key,
    require_clusters,
)
from workbench.gui.views.panel_grid import PanelGridView
from workbench.gui.views.plot_view import LegendEntry
from workbench.i18n import format_count, format_number, format_p_value, tr, tr_noop
from workbench.metrics.box_summary import BoxSummary, apply_log_scale, summarise_box
from workbench.metrics.group_tests import SIGNIFICANCE_LEVEL, RankComparison
from workbench.metrics.usage import count_hits
from workbench.project import analysis
from workbench.project.analysis.variables import get_log_shifts, list_untrained_columns
from workbench.project.network import Checkpoint
from workbench.training.training_data import TrainingData

_PAGE_SIZE, _MAX_CLUSTERS = 16, 16
_MAX_LETTER_CLUSTERS = 8  # above this, the letters do not fit over the boxes
_OUTLIER_LEVELS = 100  # a box draws one outlier per step of its panel's range
_HALF_WIDTH = 0.32
_MIN_PANEL_WIDTH, _BOX_WIDTH, _LABELLED_BOX_WIDTH = 140, 16, 70  # pixels


@dataclass(frozen=True, eq=False)
class ColumnBoxes:
    label: str
    log_shift: float | None
    boxes: dict[int, BoxSummary]  # by index in `BoxPlotData.clusters`
    p_value: float
    letters: list[str]  # by cluster
    is_descriptive: bool


@dataclass(frozen=True, eq=False)
class BoxPlotData:
    columns: list[ColumnBoxes]
    clusters: Array  # those that are drawn
    row_clusters: Array
    colours: Array  # one per drawn cluster
    legend: list[LegendEntry]
    note: str


def _list_pages(training_data: TrainingData) -> dict[str, tuple[str, list[str]]]:
    """Map each value of the option "column" to its title and columns: the pages, then single columns."""
    inputs = [feature.column for feature in training_data.encoder.features if feature.category is None]
    others, pages = list_untrained_columns(training_data, numeric_only=True), {}
    for key, title, names in (("*inputs", tr("Inputs"), inputs), ("*other", tr("Other columns"), others)):
        for start in range(0, len(names), _PAGE_SIZE):
            page = names[start : start + _PAGE_SIZE]
            suffix = f" {start + 1}–{start + len(page)}" * (len(names) > _PAGE_SIZE)
            pages[f"{key} {start + 1}" if start else key] = title + suffix, page
    return pages | {name: (training_data.dataset.get_display_label(name), [name]) for name in inputs + others}


class _BoxLayer:
    """The items of one panel."""

    def __init__(self, panel: PlotPanel, theme: Theme) -> None:
        self.panel, self._theme, self.axis = panel, theme, LogAxis("left", theme)
        self._column: ColumnBoxes | None = None
        self._clusters = np.empty(0, int)
        self.bars = pg.BarGraphItem(x=[], y0=[], y1=[], width=2 * _HALF_WIDTH, pen=pg.mkPen(theme.muted))
        self.whiskers, self.medians, self.outliers = SegmentsItem(), SegmentsItem(2.0), SymbolsItem()
        self.letters, self.counts = TextsItem(size=0.85), TextsItem(size=0.8)
        for item in (self.whiskers, self.bars, self.medians, self.outliers, self.letters, self.counts):
            panel.view_box.addItem(item, ignoreBounds=True)
        panel.set_axis(self.axis)
        panel.view_box.setMouseEnabled(False, False)
        panel.view_box.sigResized.connect(self._fit_range)

    def show_boxes(self, column: ColumnBoxes, clusters: Array, colours: Array) -> None:
        self._column, self._clusters, self.axis.log_shift = column, clusters, column.log_shift
        self.axis.picture = None  # pyqtgraph's cached ticks
        x, boxes = np.array(list(column.boxes), int), column.boxes.values()
        scale = partial(apply_log_scale, log_shift=column.log_shift)
        quartiles = scale(np.array([box.quartiles for box in boxes]).reshape(-1, 3))
        whiskers = scale(np.array([box.whiskers for box in boxes]).reshape(-1, 2))
        self.bars.setVisible(len(x) > 0)
        if len(x):
            brushes = get_brushes(blend_colours(colours[x], self._theme.card, 0.75))
            self.bars.setOpts(x=x, y0=quartiles[:, 0], y1=quartiles[:, 2], brushes=brushes)
        stems = np.stack([np.column_stack([x, x]), whiskers], axis=2)
        caps = [_create_crossbars(x, ends, _HALF_WIDTH / 2) for ends in whiskers.T]
        self.whiskers.show_lines([(self._theme.muted, np.concatenate([stems, *caps]))])
        self.medians.show_lines([(self._theme.text, _create_crossbars(x, quartiles[:, 1], _HALF_WIDTH))])
        outlier_x = np.repeat(x, [len(box.outliers) for box in boxes])
        outlier_y = scale(np.concatenate([[], *(box.outliers for box in boxes)]))
        self.outliers.setData(outlier_x, outlier_y, size=4, pen=None, brush=get_brushes(colours[outlier_x]))
        self.panel.axes["bottom"].setTicks([[(i, str(each + 1)) for i, each in enumerate(clusters.tolist())]])
        self._fit_range()

    def _fit_range(self) -> None:
        """Leave a line of text under the boxes for their counts, and one over them for their letters."""
        if (column := self._column) is None or (widget := self.panel.getViewWidget()) is None:
            return
        extremes = [part for box in column.boxes.values() for part in (box.whiskers, box.outliers)]
        values = apply_log_scale(np.concatenate(extremes), column.log_shift) if extremes else np.zeros(1)
        low, high = values.min(), values.max()
        low, high = (low, high) if high > low else (low - (abs(low) / 2 or 1), high + (abs(low) / 2 or 1))
        metrics, view_box = widget.fontMetrics(), self.panel.view_box
        line = (high - low) * metrics.height() / max(view_box.height() - 2.3 * metrics.height(), 20)
        prefix = "n = " * (view_box.width() > _LABELLED_BOX_WIDTH * len(self._clusters))
        counts = {index: prefix + format_count(box.value_count) for index, box in column.boxes.items()}
        self.counts.show_texts(
            ((i, low - 0.65 * line, text, self._theme.muted) for i, text in counts.items()), 1
        )
        letters = (
            (i, high + 0.65 * line, column.letters[self._clusters[i]], self._theme.text) for i in counts
        )
        self.letters.show_texts(letters if any(column.letters) else (), 1)
        y_range = low - 1.15 * line, high + (1.15 if any(column.letters) else 0.3) * line
        view_box.setRange(xRange=(-0.55, len(self._clusters) - 0.45), yRange=y_range, padding=0)


def _create_crossbars(x: Array, y: Array, half_width: float) -> Array:
    """Return horizontal segments of shape (len(x), 2, 2), centred on the points."""
    return np.column_stack([x - half_width, y, x + half_width, y]).reshape(-1, 2, 2)


class BoxPlotsView(RequiresRowsMixin, PanelGridView[BoxPlotData]):
    key, title, rank = "boxplots", tr_noop("Box plots"), 330
    required_capabilities = Capability.CLUSTERS
    panel_aspect = 1.3
    stretch = 20

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot_data: BoxPlotData | None = None
        self.layers: list[_BoxLayer] = []
        self._cache = LastResultCache[list[ColumnBoxes]]()

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        choices = tuple((key, title) for key, (title, _) in _list_pages(checkpoint.task).items())
        columns = [ViewOption("column", tr("Columns"), choices[0][0], choices, True)] if choices else []
        return *columns, ViewOption("tests", tr("Show the tests"), True)

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> BoxPlotData:
        require_clusters(checkpoint := view_context.checkpoint)
        if "column" not in options:
            raise WorkbenchError(tr("The data has no numeric column."))
        rows = analysis.row_clusters(checkpoint)
        sizes = count_hits(rows, len(analysis.get_cluster_names(checkpoint)))
        clusters = find_largest_groups(sizes, _MAX_CLUSTERS)
        columns = self._cache.get_or_compute(
            (get_clustering_key(checkpoint), options["column"], options["tests"]),
            lambda: _summarise_columns(checkpoint, options["column"], clusters, options["tests"]),
        )
        notes = {
            tr("The {n} largest clusters.", n=len(clusters)): len(clusters) < np.count_nonzero(sizes),
            tr("Under each box is its n."): True,
            tr("p: Kruskal–Wallis test."): any(np.isfinite(column.p_value) for column in columns),
            tr(
                "Boxes with no letter in common differ (Mann–Whitney, Holm-adjusted p < {level}).",
                level=format_number(SIGNIFICANCE_LEVEL),
            ): any(any(column.letters) for column in columns),
            "†\N{NO-BREAK SPACE}" + tr("Descriptive only: the column made the clusters."): any(
                c.is_descriptive for c in columns
            ),
        }
        legend = build_cluster_legend(checkpoint, rows[np.isin(rows, clusters)])
        note = " ".join(text for text, applies in notes.items() if applies)
        return BoxPlotData(columns, clusters, rows, get_cluster_colours(checkpoint)[clusters], legend, note)

    def iter_draw_steps(self, data: BoxPlotData) -> Iterator[None]:
        previous, self.plot_data = self.plot_data, data
        self.show_legend(data.legend, data.note)
        if previous is not None and previous.columns is data.columns:
            return
        del self.layers[len(data.columns) :]
        yield from self.iter_panel_creation(len(data.columns))
        is_single = len(data.columns) == 1
        for panel, column in zip(self.panels, data.columns, strict=True):
            test = format_p_value(column.p_value) + "†" * column.is_descriptive
            panel.show_caption(SEPARATOR.join(filter(None, ["" if is_single else column.label, test])))
            panel.caption.is_compact = not is_single  # small panels need the space
            # On the screen, the colours of small panels name the clusters.
            panel.axes["bottom"].setStyle(showValues=is_single or self.is_exporting)
        self.fit_captions()
        for index, panel in enumerate(self.iter_panels()):
            if index == len(self.layers):
                self.layers.append(_BoxLayer(panel, self.theme))
                if panel is not self.plot:
                    panel.view_box.clicked.connect(self.handle_click)
            self.layers[index].show_boxes(data.columns[index], data.clusters, data.colours)
            yield
        self.set_axis_titles(*((tr("Cluster"), data.columns[0].label) if is_single else ("", "")))

    def compute_preferred_height(self) -> float | None:
        if self.plot_data is None:
            return None
        legend_height = self.canvas.height() - self.get_grid_height()
        if len(self.panels) == 1:
            return legend_height + 0.3 * self.canvas.width() + 160
        panel_width = max(_MIN_PANEL_WIDTH, 50 + _BOX_WIDTH * len(self.plot_data.clusters))
        row_count = math.ceil(len(self.panels) / max(self.canvas.width() // panel_width, 1))
        return legend_height + row_count * (
            9.5 * self.fontMetrics().height() + self.plot.caption.maximumHeight()
        )

    def handle_click(self, point: QPointF) -> None:
        if (data := self.plot_data) is not None and 0 <= (index := round(point.x())) < len(data.clusters):
            self.rows_selected.emit(np.flatnonzero(data.row_clusters == data.clusters[index]))


def _summarise_columns(
    checkpoint: Checkpoint, page: str, clusters: Array, has_tests: bool
) -> list[ColumnBoxes]:
    statistics = analysis.compare_clusters(checkpoint, _list_pages(checkpoint.task)[page][1])
    log_shifts, columns = get_log_shifts(checkpoint.task), []
    for name, comparison in statistics.comparisons.items():
        if not isinstance(comparison, RankComparison):
            continue
        shift, samples = log_shifts.get(name), [comparison.samples[cluster] for cluster in clusters]
        boxes = {index: summarise_box(values, shift) for index, values in enumerate(samples) if len(values)}
        p_value = comparison.overall.p_value if has_tests else np.nan
        has_letters = p_value < SIGNIFICANCE_LEVEL and len(comparison.groups) <= _MAX_LETTER_CLUSTERS
        columns.append(
            ColumnBoxes(
                checkpoint.task.dataset.get_display_label(name),
                shift,
                {index: _thin_outliers(box, shift) for index, box in boxes.items()},
                p_value,
                comparison.assign_letters() if has_letters else [""] * len(comparison.samples),
                name in statistics.descriptive_columns and math.isfinite(p_value),
            )
        )
    if not columns:
        raise WorkbenchError(tr("The data has no numeric column."))
    return columns


def _thin_outliers(box: BoxSummary, log_shift: float | None) -> BoxSummary:
    """Drop the outliers that others would cover in the drawing."""
    if len(box.outliers) <= _OUTLIER_LEVELS:
        return box
    positions, whiskers = (apply_log_scale(each, log_shift) for each in (box.outliers, box.whiskers))
    levels = np.rint((positions - positions[0]) / np.ptp([*positions[[0, -1]], *whiskers]) * _OUTLIER_LEVELS)
    return box._replace(
        outliers=box.outliers[np.union1d(np.unique(levels, return_index=True)[1], len(levels) - 1)]
    )


VIEWS = (BoxPlotsView,)
