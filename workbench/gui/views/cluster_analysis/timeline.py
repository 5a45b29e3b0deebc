"""The clusters over time: a line per site, each site's path between clusters, or each period's fractions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from workbench.arrays import Array
from workbench.data.column_kinds import get_column_kinds
from workbench.data.dataset import Kind, Role, to_categorical
from workbench.errors import WorkbenchError
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.colours import get_brushes
from workbench.gui.plotting.date_axis import DateAxis, to_plot_times
from workbench.gui.plotting.items import SegmentsItem
from workbench.gui.plotting.scatter import ScatterData
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.cache import LastResultCache, cache_per_object
from workbench.gui.views.cluster_analysis.row_scatter import (
    RowScatterData,
    RowScatterView,
    compute_padded_range,
)
from workbench.gui.views.clustering.base import (
    build_cluster_legend,
    find_largest_groups,
    get_cluster_colours,
    require_clusters,
)
from workbench.gui.views.labels import prefix_cluster_numbers, truncate_text
from workbench.i18n import format_count, tr, tr_noop
from workbench.project import analysis
from workbench.project.analysis.cells import count_categories
from workbench.project.analysis.survey import find_site_column, find_times, list_time_columns
from workbench.project.network import Checkpoint, Network
from workbench.training.training_data import TrainingData

_LAYOUTS = {
    "auto": tr_noop("Automatic"),
    "sites": tr_noop("A line per site"),
    "paths": tr_noop("Paths between clusters"),
    "fractions": tr_noop("Fractions of the rows"),
}
_AUTOMATIC, _NO_SITE = "*auto", "*none"
_MAX_SITES, _MAX_PERIODS, _MAX_SEGMENTS, _MAX_LABELS = 40, 48, 5000, 40
_list_time_columns = cache_per_object(list_time_columns)


@dataclass(frozen=True, eq=False)
class SamplingSchedule:
    """The time and the site of each row of the training data."""

    times: Array  # plot coordinates; NaN if missing
    has_dates: bool
    time_title: str
    sites: Array  # indices in `site_names`; -1 if missing
    site_names: list[str]
    site_title: str  # empty if there is no site column


@dataclass(frozen=True, eq=False)
class TimelineData(RowScatterData):
    schedule: SamplingSchedule
    y_title: str
    y_labels: list[str] = field(default_factory=list)  # at 0, 1, …; none for a numeric axis
    segments: Array = field(default_factory=lambda: np.empty((0, 2, 2)))
    is_highlighted: Array = field(default_factory=lambda: np.empty(0, bool))  # one per segment
    bars: dict[str, Any] | None = None  # the options of a `BarGraphItem`


def _read_schedule(
    training_data: TrainingData, time_column: str, site_column: str | None
) -> SamplingSchedule:
    dataset, rows = training_data.dataset, training_data.rows
    times = find_times(dataset, None if time_column == _AUTOMATIC else time_column)
    if times is None or times.iloc[rows].isna().all():
        raise WorkbenchError(tr("No column gives the time of the rows."))
    if site_column == _AUTOMATIC:
        site_column = find_site_column(dataset, str(times.name))
    sites, site_title = pd.Categorical.from_codes(np.zeros(len(rows), int), [""]), ""
    if site_column not in (None, _NO_SITE):
        sites, site_title = (
            to_categorical(dataset.frame[site_column].iloc[rows]),
            dataset.get_display_label(site_column),
        )
    values = times.to_numpy()[rows]
    return SamplingSchedule(
        to_plot_times(values).astype(np.float64),
        values.dtype.kind == "M",
        dataset.get_display_label(str(times.name)),
        sites.codes.astype(np.intp),
        list(sites.categories),
        site_title,
    )


class ClusterTimelineView(RowScatterView[TimelineData]):
    key, title, rank = "clusters-over-time", tr_noop("Clusters over time"), 345
    stretch = 12

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._cache, self.time_axis = LastResultCache[SamplingSchedule](), DateAxis("bottom", theme)
        self.plot.set_axis(self.time_axis)
        self.paths, self.highlighted_paths = SegmentsItem(), SegmentsItem(1.8)
        self.bars = pg.BarGraphItem(x=[], height=[], width=1, pen=pg.mkPen(None))
        for item in (self.bars, self.paths, self.highlighted_paths):
            item.setZValue(-1)
            self.view_box.addItem(item, ignoreBounds=True)
        self.view_box.setMouseEnabled(True, False)
        self.view_box.sigResized.connect(self._show_y_labels)

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return super().is_applicable(network) and bool(_list_time_columns(network.task.dataset))

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        dataset, automatic = checkpoint.task.dataset, (_AUTOMATIC, tr("Automatic"))
        times = [(name, dataset.get_display_label(name)) for name in _list_time_columns(dataset)]
        sites = [
            (name, dataset.get_display_label(name))
            for name, kind in get_column_kinds(dataset.frame).items()
            if kind is not Kind.DATE and (kind is not Kind.NUMBER or dataset.roles[name] is not Role.INPUT)
        ]
        return (
            ViewOption("layout", tr("Show"), "auto", tuple((k, tr(t)) for k, t in _LAYOUTS.items()), True),
            ViewOption("site", tr("Site"), _AUTOMATIC, (automatic, (_NO_SITE, tr("None")), *sites)),
            ViewOption("time", tr("Time"), _AUTOMATIC, (automatic, *times)),
        )

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> TimelineData:
        require_clusters(checkpoint := view_context.checkpoint)
        columns = checkpoint.task, options["time"], options["site"]
        schedule, layout = (
            self._cache.get_or_compute(columns, lambda: _read_schedule(*columns)),
            options["layout"],
        )
        if layout == "auto":
            has_few_sites = schedule.site_title and len(schedule.site_names) <= _MAX_SITES
            layout = "sites" if has_few_sites else "fractions"
        if layout == "fractions":
            return _compute_fractions(checkpoint, schedule)
        return self._compute_paths(view_context, options, schedule, layout == "sites")

    def _compute_paths(
        self, view_context: ViewContext, options: OptionValues, schedule: SamplingSchedule, is_by_site: bool
    ) -> TimelineData:
        checkpoint, notes = view_context.checkpoint, []
        clusters = analysis.row_clusters(checkpoint)
        is_dated = ~np.isnan(schedule.times) & (schedule.sites >= 0)
        if not is_dated.any():
            raise WorkbenchError(tr("No row has both a time and a site."))
        sizes = np.bincount(schedule.sites[is_dated], minlength=len(schedule.site_names))
        sites = find_largest_groups(sizes, _MAX_SITES)
        is_drawn, site_ranks = (
            is_dated & np.isin(schedule.sites, sites),
            np.searchsorted(sites, schedule.sites),
        )
        if len(sites) < np.count_nonzero(sizes):
            notes.append(tr("The {n} sites with the most rows.", n=len(sites)))
        if not is_dated.all():
            notes.append(tr("Rows without a time or a site: {n}.", n=format_count(int((~is_dated).sum()))))
        if is_by_site:
            y, y_title = site_ranks.astype(float), schedule.site_title
            labels = [schedule.site_names[site] for site in sites]
        else:
            labels = prefix_cluster_numbers(analysis.get_cluster_names(checkpoint))
            labels += [tr("Noise")] * bool((clusters < 0).any())
            # Each site has an offset of its own, so that paths within a cluster do not coincide.
            y, y_title = clusters % len(labels) + 0.7 * ((site_ranks + 0.5) / len(sites) - 0.5), tr("Cluster")
        points = np.where(is_drawn[:, None], np.column_stack([schedule.times, y]), np.nan)
        pairs = _list_path_steps(points, schedule.sites)
        if len(pairs) > _MAX_SEGMENTS:
            pairs = pairs[:0]
            notes.append(tr("There are too many changes of cluster to draw the paths."))
        mask = view_context.selection_mask
        return TimelineData(
            checkpoint,
            points,
            self.build_markers(view_context, points, options),
            (*compute_padded_range(points[:, 0], 0.09), -0.6, len(labels) - 0.4),
            build_cluster_legend(checkpoint, clusters[is_drawn]),
            " ".join(notes),
            schedule,
            y_title,
            labels,
            points[pairs],
            np.zeros(len(pairs), bool) if mask is None else mask[pairs].all(axis=1),
        )

    def draw_data(self, data: TimelineData) -> None:
        self.time_axis.has_dates, self.time_axis.picture = data.schedule.has_dates, None
        self.time_axis.has_integer_ticks = data.bounds[1] - data.bounds[0] > 1
        self.set_axis_titles(data.schedule.time_title, data.y_title)
        self.view_box.invertY(data.bars is None)
        self.paths.show_lines([(self.theme.faint, data.segments[~data.is_highlighted])])
        self.highlighted_paths.show_lines([(self.theme.text, data.segments[data.is_highlighted])])
        self.bars.setVisible(data.bars is not None)
        if data.bars is not None:
            self.bars.setOpts(**data.bars | {"brushes": get_brushes(data.bars["brushes"])})
        super().draw_data(data)
        self._show_y_labels()

    def get_tooltip(self, point: QPointF) -> str:
        if self.plot_data is None or (row := self.find_row(point)) is None:
            return ""
        schedule = self.plot_data.schedule
        site = f"\n{schedule.site_title}: {schedule.site_names[schedule.sites[row]]}"
        return super().get_tooltip(point) + site * bool(schedule.site_title)

    def handle_click(self, point: QPointF) -> None:
        """Select the rows of the clicked point's site."""
        if self.plot_data is not None:
            sites, row = self.plot_data.schedule.sites, self.find_row(point)
            self.rows_selected.emit(np.flatnonzero([] if row is None else sites == sites[row]))

    def _show_y_labels(self) -> None:
        """Label every line, or every few lines if their labels would overlap."""
        axis, metrics = self.plot.axes["left"], self.fontMetrics()
        labels = [truncate_text(label, 18) for label in self.plot_data.y_labels] if self.plot_data else []
        max_count = (
            _MAX_LABELS if self.is_exporting else max(self.view_box.height() // (0.8 * metrics.height()), 1)
        )
        axis.setTicks([list(enumerate(labels))[:: int(np.ceil(len(labels) / max_count))]] if labels else None)
        axis.setWidth(max(map(metrics.horizontalAdvance, labels)) + 32 if labels else None)


def _list_path_steps(points: Array, sites: Array) -> Array:
    """Return the pairs of rows, of shape (steps, 2), that the paths join. A horizontal run is one step."""
    rows = np.flatnonzero(~np.isnan(points[:, 0]))
    rows = rows[np.lexsort((points[rows, 0], sites[rows]))]
    is_level = (np.diff(sites[rows]) == 0) & (np.diff(points[rows, 1]) == 0)
    rows = rows[~(np.append(False, is_level) & np.append(is_level, False))]
    return np.column_stack([rows[:-1], rows[1:]])[np.diff(sites[rows]) == 0]


def _compute_fractions(checkpoint: Checkpoint, schedule: SamplingSchedule) -> TimelineData:
    """One stacked bar per distinct time or, if there are many, per interval of equal length."""
    is_dated = ~np.isnan(schedule.times)
    times, clusters = schedule.times[is_dated], analysis.row_clusters(checkpoint)[is_dated]
    centres, periods = np.unique(times, return_inverse=True)
    spacing = np.diff(centres).min() if len(centres) > 1 else 86_400.0 if schedule.has_dates else 1.0
    if len(centres) > _MAX_PERIODS or np.ptp(centres) > 2 * _MAX_PERIODS * spacing:
        spacing = np.ptp(centres) / _MAX_PERIODS
        periods = np.minimum((times - centres[0]) // spacing, _MAX_PERIODS - 1).astype(np.intp)
        centres = centres[0] + spacing * (np.arange(_MAX_PERIODS) + 0.5)
    palette = get_cluster_colours(checkpoint)
    counts = count_categories(periods, clusters % len(palette), len(centres), len(palette))
    percentages = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells, bottoms = np.nonzero(counts), percentages.cumsum(axis=1) - percentages
    bars = {
        "x": centres[cells[0]],
        "y0": bottoms[cells],
        "height": percentages[cells],
        "width": 0.88 * spacing,
    }
    undated_count = format_count(int((~is_dated).sum()))
    return TimelineData(
        checkpoint,
        np.full((len(is_dated), 2), np.nan),
        ScatterData(np.empty((0, 2))),
        (centres[0] - 0.7 * spacing, centres[-1] + 0.7 * spacing, 0, 104),
        build_cluster_legend(checkpoint, clusters),
        "" if is_dated.all() else tr("Rows without a time: {n}.", n=undated_count),
        schedule,
        tr("Rows (%)"),
        bars=bars | {"brushes": palette[cells[1]]},
    )


VIEWS = (ClusterTimelineView,)
