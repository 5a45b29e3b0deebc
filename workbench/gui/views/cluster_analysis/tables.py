"""The table of tests between clusters, and the table of filled cells."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.dataset import Role
from workbench.gui.core.theme import Theme
from workbench.gui.views.base import OptionValues, ViewContext, ViewOption
from workbench.gui.views.cache import LastResultCache, cache_per_object
from workbench.gui.views.clustering.base import RequiresRowsMixin, get_clustering_key, require_clusters
from workbench.gui.views.table_view import MAX_TABLE_ROWS, TableView, TableViewData
from workbench.i18n import format_count, tr, tr_noop
from workbench.project import analysis
from workbench.project.analysis.imputation import has_empty_inputs
from workbench.project.network import Checkpoint, Network

_has_empty_inputs = cache_per_object(has_empty_inputs)


class ClusterTestsView(RequiresRowsMixin, TableView):
    key, title, rank = "statistics", tr_noop("Tests between clusters"), 335

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._cache = LastResultCache[pd.DataFrame]()

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        choices = ((False, tr("All clusters")), (True, tr("Each pair")))
        return (ViewOption("pairs", tr("Compare"), False, choices, True),)

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> TableViewData:
        require_clusters(checkpoint := view_context.checkpoint)
        frame = self._cache.get_or_compute(
            (get_clustering_key(checkpoint), analysis.get_cluster_names(checkpoint), options["pairs"]),
            lambda: _build_test_table(checkpoint, options["pairs"]),
        )
        return TableViewData(checkpoint, "† " + tr("Descriptive only: the column made the clusters."), frame)


def _build_test_table(checkpoint: Checkpoint, pairs: bool) -> pd.DataFrame:
    statistics = analysis.compare_clusters(checkpoint)
    # The mark on a variable's name replaces the note that it is descriptive.
    table, variable = replace(statistics, descriptive_columns=frozenset()).table(pairs), tr("variable")
    get_label = checkpoint.task.dataset.get_display_label
    table[variable] = [
        get_label(name) + " †" * (name in statistics.descriptive_columns) for name in table[variable]
    ]
    leading_columns = [tr("cluster"), tr("other cluster"), tr("adjusted p")] if pairs else ["p"]
    columns = [variable, *leading_columns, tr("effect size"), tr("method"), tr("statistic"), "n", tr("note")]
    is_listed = (
        table[tr("cluster")].notna() | ~table[variable].duplicated(keep=False) if pairs else slice(None)
    )
    return table.loc[is_listed, columns].head(MAX_TABLE_ROWS).reset_index(drop=True)


class FilledCellsView(TableView):
    key, title, rank = "imputed", tr_noop("Filled cells"), 470

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._cache = LastResultCache[pd.DataFrame]()

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        return super().is_applicable(network) and _has_empty_inputs(network.task)

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> TableViewData:
        checkpoint, samples = view_context.checkpoint, view_context.simulation_input
        cells = self._cache.get_or_compute(
            (checkpoint.task, checkpoint.snapshot, samples),
            lambda: analysis.impute_missing(checkpoint, samples).list_cells(),
        )
        frame, dataset = cells.head(MAX_TABLE_ROWS).copy(), checkpoint.task.dataset
        frame[tr("variable")] = dataset.get_display_labels(frame[tr("variable")])
        if not (dataset if samples is None else samples).get_columns_with_role(Role.ID):
            frame = frame.drop(columns=tr("name"))
        # Rows of another dataset get negative labels, so that they select nothing.
        frame = frame if samples is None else frame.set_axis(-1 - frame.index)
        return TableViewData(checkpoint, tr("Cells filled: {n}", n=format_count(len(cells))), frame)

    def handle_row_selection(self, labels: Array) -> None:
        if self.table_data is not None and (labels >= 0).all():
            self.rows_selected.emit(np.flatnonzero(np.isin(self.table_data.checkpoint.task.rows, labels)))


VIEWS = (ClusterTestsView, FilledCellsView)
