"""Every measure that applies to a fitted clusterer."""

from typing import Any

import numpy as np

from workbench.algorithms.contract import Capability, Winners
from workbench.algorithms.kernels.distances import sum_squared_distances
from workbench.algorithms.search.neighbours import sample_row_indices
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array
from workbench.metrics.compactness import CompactnessMeasures
from workbench.metrics.measures import MEASURES, Score, create_scores
from workbench.metrics.partitions import build_contingency_table
from workbench.metrics.silhouettes import Silhouette, compute_silhouette
from workbench.metrics.usage import dead_neurons

# Multiply-adds that a measure may take before it is estimated from a sample of the rows.
LIVE_WORK_BUDGET = 5e8
SWEEP_WORK_BUDGET = 1e10  # otherwise scoring a run would take longer than training it
FULL_WORK_BUDGET = 4e10
_EXTERNAL_MEASURES = ("purity", "entropy", "ari", "nmi", "matched_accuracy", "matched_f1")


def compute_clustering_scores(
    model: Any,
    X: Array,
    classes: Array | None = None,
    clusters: Array | None = None,
    work_budget: float = FULL_WORK_BUDGET,
    known_silhouette: Silhouette | None = None,
) -> dict[str, Score]:
    """Return the scores of `model` on its training data X, by key, in the order of `MEASURES`.

    `clusters` replaces the winners as the rows' labels, for a map whose neurons have been clustered. "sse"
    and "explained" then measure those clusters, and "neuron_explained" the neurons. `known_silhouette` is the
    silhouette of those labels, if it is already computed.
    """
    metric = model.metric
    winners = _get_training_winners(model, X) if model.has_capability(Capability.PROTOTYPES) else None
    labels = model.labels_ if winners is None else winners.indices
    scores = {} if winners is None else _compute_prototype_scores(model, X, winners, work_budget)
    labels = labels if clusters is None else clusters
    compactness = CompactnessMeasures(X, labels, metric)
    if winners is None:
        squares = compactness.sum_of_squares
    else:
        squares = sum_squared_distances(winners.distances, metric) if len(X) else np.nan
        if clusters is not None:
            scores |= create_scores(neuron_explained=compactness.compute_explained_fraction(squares))
            squares = compactness.sum_of_squares
    scores |= create_scores(sse=squares, explained=compactness.compute_explained_fraction(squares))
    if model.has_capability(Capability.DENSITY):
        scores |= create_scores(noise=float(np.mean(labels < 0)))
    scores |= create_scores(
        clusters=int(np.count_nonzero(np.bincount(labels + 1)[1:])),
        davies_bouldin=compactness.davies_bouldin,
        calinski_harabasz=compactness.calinski_harabasz,
    )
    del compactness  # it holds a copy of the rows, and the silhouette makes its own
    if known_silhouette is None:
        known_silhouette = compute_silhouette(X, labels, metric, work_budget)
    scores["silhouette"] = Score(
        MEASURES["silhouette"],
        known_silhouette.mean,
        len(known_silhouette.rows) if known_silhouette.is_sampled else None,
    )
    if classes is not None:
        table = build_contingency_table(classes[classes >= 0], labels[classes >= 0])
        scores |= create_scores(**{key: getattr(table, key) for key in _EXTERNAL_MEASURES})
    return {key: scores[key] for key in MEASURES if key in scores}


def _get_training_winners(model: Any, X: Array) -> Winners:
    if model.snapshot_.distances is not None:
        return Winners(model.snapshot_.winners, model.snapshot_.distances)
    return model.find_winners(X) if len(X) else find_nearest(X, model.prototypes_)


def _compute_prototype_scores(model: Any, X: Array, winners: Winners, work_budget: float) -> dict[str, Score]:
    error = model.snapshot_.measures.get("qe")
    if error is None:
        error = model.quantization_error(X) if len(X) else np.nan
    scores = create_scores(
        qe=error, dead=dead_neurons(winners.indices, len(model.prototypes_)) if len(X) else np.nan
    )
    if model.has_capability(Capability.LATTICE):
        rows = sample_row_indices(
            len(X), int(min(max(4 * work_budget / model.prototypes_.size, 2000), len(X)))
        )
        error = model.topographic_error(X[rows]) if len(X) else np.nan
        scores["te"] = Score(MEASURES["te"], error, len(rows) if len(rows) < len(X) else None)
    return scores
