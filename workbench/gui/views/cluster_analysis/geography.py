"""The clusters on the table's coordinates, with equal distances drawn equally in both directions."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF

from workbench.arrays import Array
from workbench.data.column_kinds import get_numeric_columns
from workbench.data.encoder import to_float_array
from workbench.errors import WorkbenchError
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.colours import blend_colours
from workbench.gui.plotting.pies import PieSymbolsItem
from workbench.gui.plotting.scatter import ScatterData
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.cache import cache_per_object
from workbench.gui.views.cluster_analysis.row_scatter import (
    RowScatterData,
    RowScatterView,
    compute_padded_range,
)
from workbench.gui.views.clustering.base import build_cluster_legend, get_cluster_colours, require_clusters
from workbench.i18n import format_count, tr, tr_noop
from workbench.project import analysis
from workbench.project.analysis.cells import count_categories
from workbench.project.analysis.survey import CoordinateColumns, find_coordinates, is_in_degrees
from workbench.project.network import Checkpoint, Network

_MAX_PIES = 600
_MIN_ASPECT = 0.05  # near a pole, a degree of longitude has no length
_FADED_OPACITY = 0.26

type Pies = tuple[Array, Array, Array]  # the arguments of `PieSymbolsItem.show_pies`
_find_coordinates = cache_per_object(find_coordinates)


@dataclass(frozen=True, eq=False)
class GeographyData(RowScatterData):
    axis_titles: list[str]
    aspect: float  # the length of a unit of x, divided by that of a unit of y
    pies: Pies


class GeographyView(RowScatterView[GeographyData]):
    """Rows at one location would cover each other, so each location is then a pie of their clusters."""

    key, title, rank = "geography", tr_noop("Clusters on the coordinates"), 340

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.pies = PieSymbolsItem(theme.card)
        self.view_box.addItem(self.pies, ignoreBounds=True)

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return super().is_applicable(network) and _find_coordinates(network.task.dataset) is not None

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        dataset = checkpoint.task.dataset
        if (coordinates := _find_coordinates(dataset)) is None:
            return ()
        axes = tuple((name, dataset.get_display_label(name)) for name in get_numeric_columns(dataset))
        units = (("auto", tr("Automatic")), ("degrees", tr("Degrees")), ("length", tr("Lengths")))
        return (
            ViewOption("x", "X", coordinates.east, axes, True),
            ViewOption("y", "Y", coordinates.north, axes, True),
            ViewOption("units", tr("Units of the coordinates"), "auto", units),
        )

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> GeographyData:
        require_clusters(checkpoint := view_context.checkpoint)
        if "x" not in options:
            raise WorkbenchError(tr("No row has both coordinates."))
        dataset, columns = checkpoint.task.dataset, CoordinateColumns(options["x"], options["y"])
        points = np.column_stack(
            [to_float_array(dataset.frame[name])[checkpoint.task.rows] for name in columns]
        )
        is_drawn, aspect = ~np.isnan(points).any(axis=1), 1.0
        if not is_drawn.any():
            raise WorkbenchError(tr("No row has both coordinates."))
        points[~is_drawn] = np.nan
        if options["units"] == "degrees" or (options["units"] == "auto" and is_in_degrees(dataset, columns)):
            if np.ptp(points[is_drawn, 0] % 360) < np.ptp(points[is_drawn, 0]) - 180:
                points[:, 0] %= 360  # the rows are on both sides of the antimeridian
            middle_latitude = np.mean(compute_padded_range(points[:, 1], 0))
            aspect = max(math.cos(math.radians(middle_latitude)), _MIN_ASPECT)
        pies = self._build_pies(view_context, points, is_drawn)
        notes = (
            [tr("Each pie shows the rows of one location.")] if ((pies[1] > 0).sum(axis=1) > 1).any() else []
        )
        if not is_drawn.all():
            notes.append(tr("Rows without coordinates: {n}.", n=format_count(int((~is_drawn).sum()))))
        span = float(np.ptp(points[is_drawn], axis=0).max())
        return GeographyData(
            checkpoint,
            points,
            ScatterData(points[:0]) if len(pies[0]) else self.build_markers(view_context, points, options),
            (
                *compute_padded_range(points[:, 0], 0.06, span),
                *compute_padded_range(points[:, 1], 0.06, span),
            ),
            build_cluster_legend(checkpoint, analysis.row_clusters(checkpoint)[is_drawn]),
            " ".join(notes),
            dataset.get_display_labels(columns),
            aspect,
            pies,
        )

    def draw_data(self, data: GeographyData) -> None:
        self.set_axis_titles(*data.axis_titles)
        self.view_box.setAspectLocked(True, data.aspect)
        self.pies.show_pies(*data.pies)
        super().draw_data(data)

    def handle_click(self, point: QPointF) -> None:
        if self.plot_data is not None:
            points, row = self.plot_data.points, self.find_row(point)
            self.rows_selected.emit(
                np.flatnonzero([] if row is None else (points == points[row]).all(axis=1))
            )

    def _build_pies(self, view_context: ViewContext, points: Array, is_drawn: Array) -> Pies:
        """Return one pie per location; none if no location repeats, or if there are too many."""
        codes, locations = pd.factorize(points[is_drawn, 0] + 1j * points[is_drawn, 1])
        if len(locations) > _MAX_PIES or len(locations) == len(codes):
            return np.empty((0, 2)), np.empty((0, 0)), np.empty((0, 0, 3))
        palette = get_cluster_colours(view_context.checkpoint)
        groups = analysis.row_clusters(view_context.checkpoint)[is_drawn] % len(palette)
        opacity = np.ones(len(locations))
        if (mask := view_context.selection_mask) is not None:
            opacity = np.where(np.bincount(codes, mask[is_drawn]) > 0, 1, _FADED_OPACITY)
        return (
            np.column_stack([locations.real, locations.imag]),
            count_categories(codes, groups, len(locations), len(palette)),
            blend_colours(palette[None], self.theme.card, opacity[:, None, None]),
        )


VIEWS = (GeographyView,)
