"""k-means: assign each sample to its nearest centroid, then move each centroid to its samples' mean."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar

import numpy as np

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.learner import create_too_few_rows_error
from workbench.algorithms.base.parameters import (
    declare_epochs,
    declare_metric,
    declare_parameter,
    declare_seed,
)
from workbench.algorithms.contract import (
    CurveSpec,
    EpochContext,
    LayerDescription,
    Preset,
    Progress,
    Snapshot,
    TrainingSamples,
    Updates,
)
from workbench.algorithms.kernels.distances import normalise_rows, sum_squared_distances
from workbench.algorithms.prototypes import kmeans_refinement
from workbench.algorithms.prototypes.base import (
    INIT_LABELS,
    MAX_NEURONS,
    PrototypeLearner,
    declare_init,
)
from workbench.algorithms.prototypes.kmeans_lloyd import Assignment, LloydTrainer
from workbench.algorithms.prototypes.kmeans_seeding import select_kmeans_plusplus_rows
from workbench.arrays import Array, as_readonly
from workbench.i18n import tr, tr_noop

_MIN_RELATIVE_GAIN = 1e-3  # an epoch that lowers the error by a smaller fraction is near an optimum


def _are_labels_equal(first: Array, second: Array) -> bool:
    """Compare a prefix first, because a difference nearly always appears in the first rows."""
    return first[:4096].tobytes() == second[:4096].tobytes() and np.array_equal(first, second)


@dataclass(eq=False, repr=False)
class KMeans(PrototypeLearner):
    """Lloyd's algorithm, with a refinement step that escapes poor local optima."""

    title = tr_noop("k-means")
    summary = tr_noop("Each sample joins its nearest centroid, and each centroid moves to its samples' mean.")
    matlab = "kmeans"
    unit = tr_noop("cluster")
    icon = "mdi6.chart-bubble"
    curves = (CurveSpec("sse", tr_noop("Sum of squares"), short_title=tr_noop("SSE")),)
    array_specs = (*PrototypeLearner.array_specs, ArraySpec("refined", "boolean", optional=True))
    presets: ClassVar[Mapping[str, Preset]] = {
        "standard": Preset(tr_noop("Standard")),
        "textbook": Preset(
            tr_noop("Textbook"), {"init": "random", "refine": False}, "none", is_textbook=True
        ),
    }

    n_clusters: int = declare_parameter(
        3,
        tr_noop("Clusters"),
        tr_noop("k: how many groups to find."),
        low=1,
        high=MAX_NEURONS,
        matlab="k",
        restarts=True,
    )
    init: str | Array = declare_init(
        "k-means++", {"k-means++": tr_noop("k-means++"), "random": INIT_LABELS["sample"]}, "Start"
    )
    refine: bool = declare_parameter(
        True,
        tr_noop("Refine"),
        tr_noop("Move centroids from where they help least to where they help most, while the error falls."),
    )
    epochs: int = declare_epochs(
        300, tr_noop("The most epochs to run. Training ends sooner when nothing moves."), matlab="MaxIter"
    )
    tol: float = declare_parameter(
        0.0,
        tr_noop("Tolerance"),
        tr_noop("Also stop when an epoch lowers the error by less than this fraction."),
        low=0,
        high=1,
        advanced=True,
    )
    metric: str = declare_metric()
    random_state: int | None = declare_seed()

    @property
    def cluster_centers_(self) -> Array:
        """The same as `prototypes_`, of shape (n_clusters, n_features)."""
        return self.prototypes_

    @property
    def inertia_(self) -> float:
        """The sum of squared distances to the winners; with cosine distance, the sum of 1 − cos."""
        return self.snapshot_.measures["sse"]

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Centroids"), str(self.n_clusters), "compet"),)

    def apply_weight_edit(self, snapshot: Snapshot, key: str, values: Array) -> Mapping[str, Array]:
        return {key: values}  # edited centroids have not been refined

    def make_trainer(self, samples: TrainingSamples) -> KMeansTrainer:
        return KMeansTrainer(self, samples)


class KMeansTrainer(LloydTrainer):
    """A snapshot has the array "refined" once a refinement has found no improvement."""

    learner: KMeans
    _latest: Assignment | None = None  # that of the last snapshot

    def start_training(self, context: EpochContext) -> Updates:
        count, init = self.learner.n_clusters, self.learner.init
        rows = self._sample_distinct_rows(count, context.rng)
        if not isinstance(init, str):
            W = self.create_initial_prototypes(count, context.rng)
        elif init == "random":
            W = self.impute_rows(rows)
        else:
            imputed = self.impute_rows(slice(None))
            W = imputed[
                select_kmeans_plusplus_rows(
                    normalise_rows(imputed) if self.is_cosine else imputed, count, context.rng
                )
            ]
        assignment = yield from self.assign_samples(as_readonly(W), 0.0)
        yield self._record_assignment({}, assignment, is_last=not self.learner.epochs)

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        if not ((before := self._latest) and before.labels is previous.winners):
            before = self.create_assignment(
                previous.arrays["prototypes"], *self.get_snapshot_winners(previous)
            )
        W = as_readonly(self.update_centroids(before.centroids, before.labels))
        preview = Snapshot(
            {"prototypes": W}, epoch=context.epoch, winners=before.labels, distances=before.distances
        )
        yield Progress(
            0.5, preview, tr_noop("The centroids moved to their means. Next, the samples are assigned again.")
        )
        after = yield from self.assign_samples(W, 0.5)
        gain = 1 - after.error / before.error if before.error else 0.0
        has_converged = 0 <= gain < self.learner.tol or _are_labels_equal(after.labels, before.labels)
        arrays = dict(previous.arrays)
        if self.learner.refine and (has_converged or (gain < _MIN_RELATIVE_GAIN and "refined" not in arrays)):
            refined = yield from kmeans_refinement.refine_centroids(self, after, context.rng, has_converged)
            if refined is None:
                arrays["refined"] = np.array(True)
            else:
                after, arrays, has_converged = refined, {}, False
                order = kmeans_refinement.match_centroids(before.labels, after.labels, len(W))
                if (order != np.arange(len(W))).any():
                    W = after.centroids[order]  # ties go to the lowest index, so search again
                    after = self.create_assignment(W, *self.find_winners(W))
        snapshot = self._record_assignment(arrays, after, is_last=has_converged or context.fraction == 1)
        yield replace(snapshot, settled=True) if has_converged else snapshot

    def evaluate_weights(self, arrays: Mapping[str, Array]) -> Snapshot:
        W = arrays["prototypes"]
        return self._record_assignment(arrays, self.create_assignment(W, *self.find_winners(W)), is_last=True)

    def _record_assignment(
        self, arrays: Mapping[str, Array], assignment: Assignment, is_last: bool
    ) -> Snapshot:
        """Return the snapshot of `assignment` and the other `arrays`. The last one has the distances."""
        self._latest = assignment
        distances, error = assignment.distances, assignment.error
        if self.is_cosine or self.has_missing:
            error = sum_squared_distances(self.complete_winners(assignment).distances, self.learner.metric)
        elif is_last:
            distances = self.complete_winners(assignment).distances
        arrays = {**arrays, "prototypes": assignment.centroids}
        return Snapshot(arrays, {"sse": error}, winners=assignment.labels, distances=distances)

    def _sample_distinct_rows(self, count: int, rng: np.random.Generator) -> Array:
        """Return the indices of `count` random, distinct rows."""
        seen: dict[bytes, int] = {}
        # A few random draws nearly always suffice; otherwise all the rows are scanned.
        draws = rng.choice(len(self.X), min(len(self.X), 4 * count), replace=False)
        for row in chain(draws, range(len(self.X))):
            point = self.points[row].round(12) if self.is_cosine else self.points[row]
            if not (self.has_missing and np.isnan(point).all()):
                seen.setdefault((point + 0.0).tobytes(), row)
            if len(seen) == count:
                return np.array(list(seen.values()))
        raise create_too_few_rows_error(len(seen), len(self.X), count)
