"""Tests of whether each column differs between the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from workbench.data.encoder import to_float_array
from workbench.data.matching import match_columns
from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.metrics.group_tests import CountComparison, GroupComparison, HypothesisResult, RankComparison
from workbench.progress import track_progress
from workbench.project.analysis.cells import count_categories, encode_categories, is_quantitative
from workbench.project.analysis.clusters import get_cluster_names, require_clusters, row_clusters
from workbench.project.analysis.variables import find_clustering_columns, list_untrained_columns
from workbench.project.base import BaseCheckpoint

MAX_PAIRWISE_CLUSTERS = 30


@dataclass(frozen=True, eq=False)
class ClusterStatistics:
    """The tests of each column. Noise and missing values are excluded."""

    clusters: tuple[str, ...]
    comparisons: dict[str, GroupComparison]  # by column
    descriptive_columns: frozenset[str]  # those that made the clusters, so that they differ by construction

    def table(self, pairs: bool = True) -> pd.DataFrame:
        """One row per column, each followed by one per pair of clusters if `pairs` is true."""
        rows = []
        for column, comparison in track_progress(self.comparisons.items()):
            has_pairs = pairs and len(comparison.groups) <= MAX_PAIRWISE_CLUSTERS
            notes = self.list_notes(column, comparison.overall)
            if pairs and not has_pairs:
                notes.append(tr("no pairwise tests above {n} clusters", n=MAX_PAIRWISE_CLUSTERS))
            rows.append(_build_row(column, comparison.overall_title, (None, None), comparison.overall, notes))
            for first, second, result, adjusted_p_value in comparison.pairs if has_pairs else ():
                names, notes = (self.clusters[first], self.clusters[second]), self.list_notes(column, result)
                rows.append(_build_row(column, comparison.pair_title, names, result, notes, adjusted_p_value))
        return pd.DataFrame(rows)

    def list_notes(self, column: str, result: HypothesisResult) -> list[str]:
        """Return the translated caveats of `result`, which is a test of `column`."""
        notes = {
            tr("descriptive only: it made the clusters"): column in self.descriptive_columns,
            tr("expected counts below 5"): result.has_small_counts,
        }
        return [note for note, applies in notes.items() if applies]


def compare_clusters(checkpoint: BaseCheckpoint, columns: Sequence[str] | None = None) -> ClusterStatistics:
    """Test `columns`, by default the inputs and then the other numbers and categories, between clusters."""
    require_clusters(checkpoint)
    training_data, names, clusters = checkpoint.task, get_cluster_names(checkpoint), row_clusters(checkpoint)
    dataset, rows = training_data.dataset, training_data.rows
    if not len(rows):
        raise WorkbenchError(tr("This network has no rows to describe."))
    if columns is None:
        columns = [*training_data.recipe.inputs, *list_untrained_columns(training_data)]
    comparisons: dict[str, GroupComparison] = {}
    for column in track_progress(match_columns(columns, dataset.frame)):
        if is_quantitative(dataset, column):
            values = to_float_array(dataset.frame[column])[rows]
            comparisons[column] = RankComparison(values, clusters, len(names))
        else:
            codes, categories = encode_categories(dataset, column)
            counts = count_categories(clusters, codes[rows], len(names), len(categories))
            comparisons[column] = CountComparison(counts)
    return ClusterStatistics(tuple(names), comparisons, frozenset(find_clustering_columns(training_data)))


def _build_row(
    column: str,
    title: str,
    clusters: tuple[str | None, str | None],
    result: HypothesisResult,
    notes: list[str],
    adjusted_p_value: float = float("nan"),
) -> dict[str, object]:
    return {
        tr("variable"): column,
        tr("method"): tr(title),
        tr("cluster"): clusters[0],
        tr("other cluster"): clusters[1],
        "n": result.value_count,
        tr("statistic"): result.statistic,
        tr("degrees of freedom"): result.degrees_of_freedom,
        "p": result.p_value,
        tr("adjusted p"): adjusted_p_value,
        tr("effect size"): result.effect_size,
        tr("note"): "; ".join(notes),
    }
