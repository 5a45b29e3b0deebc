"""Descriptive statistics of each cluster's rows, in original units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.dataset import Dataset
from workbench.data.encoder import Feature, iter_float_batches
from workbench.data.matching import match_columns
from workbench.i18n import tr
from workbench.metrics.usage import count_hits
from workbench.progress import raise_if_cancelled
from workbench.project.analysis.cells import encode_categories, is_quantitative
from workbench.project.analysis.clusters import get_cluster_names, row_clusters
from workbench.project.analysis.variables import get_log_shifts
from workbench.project.base import BaseCheckpoint

_MIN_EFFECT_SIZE = 0.5  # standard deviations from the overall mean


@dataclass(frozen=True, eq=False)
class Profiles:
    """Matrices are (clusters, variables), with NaN where a cluster has no value.

    A category is a variable called "column=category", whose mean is its fraction of the rows.
    """

    clusters: tuple[str, ...]
    sizes: Array
    variables: tuple[str, ...]
    counts: Array  # the rows that have a value
    means: Array
    medians: Array
    deviations: Array  # with n − 1
    overall_means: Array  # each variable's mean over all rows, noise included
    effects: Array  # (cluster's mean − overall mean) / overall standard deviation; if logged, of logarithms
    display_labels: tuple[str, ...]  # of the variables
    quartiles: tuple[Array, Array]  # the first and the third
    overall_medians: Array
    is_logged: Array  # one per variable

    @property
    def centres(self) -> Array:
        """The medians of the logged variables, and the means of the others."""
        return np.where(self.is_logged, self.medians, self.means)

    def find_distinctive_variables(self, cluster: int, max_count: int = 3) -> list[tuple[str, float]]:
        """Return the display labels and effects of up to `max_count` variables that set `cluster` apart."""
        magnitudes = np.nan_to_num(np.abs(self.effects[cluster]))
        order = np.argsort(-magnitudes, kind="stable")[:max_count]
        return [
            (self.display_labels[v], float(self.effects[cluster, v]))
            for v in order
            if magnitudes[v] >= _MIN_EFFECT_SIZE
        ]

    def describe_cluster(self, cluster: int) -> str:
        """Return the variables that set `cluster` apart, as in "↑ Na, ↓ pH"."""
        variables = self.find_distinctive_variables(cluster)
        return ", ".join(f"{'↑' if effect > 0 else '↓'} {name}" for name, effect in variables)

    def table(self) -> pd.DataFrame:
        """One row per cluster and variable."""
        variable_count = len(self.variables)
        columns = {
            tr("cluster"): np.repeat(self.clusters, variable_count),
            tr("rows"): np.repeat(self.sizes, variable_count),
            tr("variable"): np.tile(self.variables, len(self.clusters)),
            tr("values"): self.counts.ravel(),
            tr("mean"): self.means.ravel(),
            tr("median"): self.medians.ravel(),
            tr("standard deviation"): self.deviations.ravel(),
            tr("overall mean"): np.tile(self.overall_means, len(self.clusters)),
            tr("effect"): self.effects.ravel(),
            tr("first quartile"): self.quartiles[0].ravel(),
            tr("third quartile"): self.quartiles[1].ravel(),
        }
        return pd.DataFrame(columns)


def profiles(checkpoint: BaseCheckpoint, columns: Sequence[str] | None = None) -> Profiles:
    """Profile the inputs, or `columns`. Values come from the table, so imputed values are not counted."""
    training_data, names, clusters = checkpoint.task, get_cluster_names(checkpoint), row_clusters(checkpoint)
    column_names = match_columns(
        training_data.recipe.inputs if columns is None else columns, training_data.dataset.frame
    )
    variables = list(_iter_variables(training_data.dataset, column_names, training_data.rows))
    frame = pd.DataFrame(dict(enumerate(values for _, _, values in variables)), index=range(len(clusters)))
    log_shifts = get_log_shifts(training_data)
    shifts = {index: log_shifts[name] for index, (name, _, _) in enumerate(variables) if name in log_shifts}
    scaled = frame.copy(deep=False)
    for index, shift in shifts.items():
        scaled[index] = np.log(frame[index] + shift)
    groups = frame.groupby(clusters)
    counts, means, medians, deviations, first_quartiles, third_quartiles, scaled_means = (
        part.reindex(range(len(names))).to_numpy(np.float64)
        for part in (
            groups.count(),
            groups.mean(),
            groups.median(),
            groups.std(),
            *map(groups.quantile, (0.25, 0.75)),
            scaled.groupby(clusters).mean(),
        )
    )
    scaled_deviations = scaled.std().where(scaled.max() > scaled.min()).to_numpy()
    return Profiles(
        tuple(names),
        count_hits(clusters, len(names)),
        tuple(name for name, _, _ in variables),
        np.nan_to_num(counts).astype(np.int64),
        means,
        medians,
        deviations,
        frame.mean().to_numpy(),
        (scaled_means - scaled.mean().to_numpy()) / scaled_deviations,
        tuple(label for _, label, _ in variables),
        (first_quartiles, third_quartiles),
        frame.median().to_numpy(),
        frame.columns.isin(shifts),
    )


def _iter_variables(dataset: Dataset, columns: list[str], rows: Array) -> Iterator[tuple[str, str, Array]]:
    """Yield the name, display label and values of each variable of `columns`."""
    batches = iter_float_batches(dataset.frame, [name for name in columns if is_quantitative(dataset, name)])
    numbers = {name: v for names, batch in batches for name, v in zip(names, batch[:, rows], strict=True)}
    for column in columns:
        label = dataset.get_display_label(column)
        if column in numbers:
            yield column, label, numbers[column]
            continue
        raise_if_cancelled()
        codes, categories = encode_categories(dataset, column)
        for code, category in enumerate(categories):
            values = np.where(codes[rows] < 0, np.nan, codes[rows] == code)
            yield Feature(column, category).name, Feature(label, category).name, values
