"""Anomaly scores of rows, and the variable that contributes most to each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.algorithms.contract import Capability
from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.protocols import PrototypeModel
from workbench.algorithms.search.knn import find_neighbours
from workbench.algorithms.search.neighbours import embed_for_metric, to_metric_distance
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array, as_readonly
from workbench.data.dataset import Dataset, to_categorical
from workbench.data.encoder import EncodedInputs, Encoder
from workbench.data.matching import match_columns
from workbench.data.preparation.new_rows import add_derived_columns
from workbench.i18n import format_count, format_number, tr
from workbench.project.analysis.cells import get_metric, get_predictions
from workbench.project.analysis.survey import describe_rows
from workbench.project.analysis.variables import decode_column
from workbench.project.base import BaseCheckpoint, BaseNetwork

_NEIGHBOUR_RANK = 5


@dataclass(frozen=True, eq=False)
class Anomalies:
    """A score is the distance to the nearest prototype or, without any, to the 5th nearest training row."""

    dataset: Dataset
    encoder: Encoder
    encoded: EncodedInputs
    metric: str
    scores: Array  # one per row of `encoded`
    references: Array  # the prototypes or training rows
    reference_indices: Array  # each row's index in `references`
    suggested_threshold: float  # Q3 + 1.5 × (Q3 − Q1) of the training rows' scores
    threshold: float  # the user's, or else the suggested one

    def find_outliers(self, threshold: float | None = None) -> Array:
        """Return the indices of the `scores` above `threshold`, the highest first."""
        above = np.flatnonzero(self.scores > (self.threshold if threshold is None else threshold))
        return above[np.argsort(-self.scores[above], kind="stable")]

    def describe_count(self) -> str:
        """Return a translated line with the threshold, and the number of rows above it."""
        return tr(
            "Above {threshold}: {n} of {rows} rows",
            threshold=format_number(self.threshold, 3),
            n=format_count(int((self.scores > self.threshold).sum())),
            rows=format_count(len(self.scores)),
        )

    def ranked(self, threshold: float | None = None, max_count: int | None = None) -> pd.DataFrame:
        """Return the anomalous rows, indexed as in the table, each with its most deviant column."""
        indices = self.find_outliers(threshold)[:max_count]
        rows, X, references = (
            self.encoded.rows[indices],
            self.encoded.X[indices],
            self.references[self.reference_indices[indices]],
        )
        inputs, feature_columns = (
            self.encoder.recipe.inputs,
            np.array([f.column for f in self.encoder.features]),
        )
        differences = X - references
        if self.metric == "cosine":
            differences = normalise_rows(X) - normalise_rows(np.where(np.isnan(X), np.nan, references))
        contributions = np.column_stack(
            [np.nansum(differences[:, feature_columns == name] ** 2, axis=1) for name in inputs]
        )
        top_columns, totals = contributions.argmax(axis=1), contributions.sum(axis=1)
        values, expected = np.empty(len(rows), object), np.empty(len(rows), object)
        for index, column in enumerate(match_columns(inputs, self.dataset.frame)):
            if (is_top_column := top_columns == index).any():
                cells = self.dataset.frame[column].iloc[rows[is_top_column]]
                values[is_top_column], expected[is_top_column] = self._to_original_units(
                    inputs[index], cells, references[is_top_column]
                )
        columns = {
            **describe_rows(self.dataset, rows),
            tr("score"): self.scores[indices],
            tr("variable"): [inputs[index] for index in top_columns],
            tr("value"): values,
            tr("expected"): expected,
            tr("contribution"): contributions.max(axis=1) / np.where(totals > 0, totals, np.nan),
        }
        return pd.DataFrame(columns, index=rows).infer_objects()

    def _to_original_units(self, column: str, cells: pd.Series, references: Array) -> tuple[Array, Array]:
        expected = decode_column(self.encoder, column, references)
        return np.asarray(to_categorical(cells)) if expected.dtype == object else cells.to_numpy(), expected


def anomalies(checkpoint: BaseCheckpoint, dataset: Dataset | None = None) -> Anomalies:
    """Score the network's own rows, or those of `dataset`. The threshold comes from the training rows."""
    training_data, encoded = checkpoint.task, get_predictions(checkpoint, dataset).encoded
    references, reference_indices, scores = _compute_scores(checkpoint, encoded.X)
    # A map that was imported without data has no training rows.
    training_scores = (
        scores
        if encoded.X is training_data.X or not len(training_data.X)
        else _compute_scores(checkpoint, training_data.X)[2]
    )
    first_quartile, third_quartile = (
        np.quantile(training_scores, [0.25, 0.75]) if len(training_scores) else (np.nan, np.nan)
    )
    suggested, user_threshold = (
        float(third_quartile + 1.5 * (third_quartile - first_quartile)),
        checkpoint.network.annotations.get("anomaly_threshold"),
    )
    table = training_data.dataset if dataset is None else training_data.encoder.to_dataset(dataset)
    return Anomalies(
        add_derived_columns(training_data.dataset, table),
        training_data.encoder,
        encoded,
        get_metric(checkpoint),
        scores,
        references,
        reference_indices,
        suggested,
        suggested if user_threshold is None else user_threshold,
    )


def with_anomaly_threshold[NetworkT: BaseNetwork](network: NetworkT, threshold: float | None) -> NetworkT:
    """Return `network` with this anomaly `threshold`; None restores the suggested one."""
    return network.with_annotations(anomaly_threshold=None if threshold is None else float(threshold))


def _compute_scores(checkpoint: BaseCheckpoint, X: Array) -> tuple[Array, Array, Array]:
    """Return the reference points, and for each row of X the index of its reference and the distance."""
    metric = get_metric(checkpoint)
    if checkpoint.has_capability(Capability.PROTOTYPES):
        prototypes = checkpoint.get_model(PrototypeModel).prototypes_
        return prototypes, *find_nearest(X, prototypes, metric)
    training_X = checkpoint.task.X
    if X is training_X:
        return checkpoint.get_or_compute("anomaly_scores", lambda: _score_by_neighbours(X, None, metric))
    return _score_by_neighbours(training_X, embed_for_metric(X, metric), metric)


def _score_by_neighbours(training_X: Array, queries: Array | None, metric: str) -> tuple[Array, Array, Array]:
    """Do as `_compute_scores` for the embedded `queries`; without any, for the training rows."""
    ranks = 1, _NEIGHBOUR_RANK, _NEIGHBOUR_RANK + 1
    rows, squared = find_neighbours(embed_for_metric(training_X, metric), queries, ranks)
    # A training row is its own nearest neighbour, which is skipped, in any table.
    selected = np.arange(len(rows)), np.where(squared[:, 0] == 0, 2, 1)
    return training_X, as_readonly(rows[selected]), as_readonly(to_metric_distance(squared[selected], metric))
