"""The base of the learners whose prototypes compete for samples: competitive, SOM, k-means, neural gas."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.clusterer import Clusterer
from workbench.algorithms.base.learner import Trainer
from workbench.algorithms.base.parameters import declare_parameter
from workbench.algorithms.contract import (
    Capability,
    CurveSpec,
    Progress,
    Snapshot,
    TrainingSamples,
    Updates,
    WeightBlock,
    Winners,
)
from workbench.algorithms.kernels.distances import (
    fill_distance_matrix,
    has_missing_values,
    sum_squared_distances,
)
from workbench.algorithms.kernels.parallel import iter_chunks, map_blocks
from workbench.algorithms.kernels.totals import (
    compute_totals_and_distances,
    compute_winner_sums,
    compute_winner_totals,
)
from workbench.algorithms.search.devices import select_device
from workbench.algorithms.search.direct import should_search_directly
from workbench.algorithms.search.incremental import BoundedSearch, should_use_bounds
from workbench.algorithms.search.labels import LabelSearch, create_label_search
from workbench.algorithms.search.winners import find_nearest
from workbench.algorithms.search.yinyang import CHUNK_SIZE
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop

PROTOTYPE_CAPABILITIES = (
    Capability.PROTOTYPES | Capability.CLUSTERS | Capability.EPOCHS | Capability.MISSING_VALUES
)
QE_CURVE = CurveSpec("qe", tr_noop("Quantisation error"), short_title=tr_noop("QE"))
RATE_CURVE = CurveSpec("rate", tr_noop("Learning rate"), "schedule", tr_noop("Rate"))
MAX_NEURONS = 250_000
INIT_LABELS = {
    "midpoint": tr_noop("Midpoint"),
    "sample": tr_noop("Samples"),
    "random": tr_noop("Random"),
}


def declare_init(default: str, choices: Mapping[str, str], matlab: str = "initFcn") -> Any:
    """Declare the `init` parameter. `choices` maps each initialisation method to its label."""
    help = tr_noop("Where the weights are before the first epoch.")
    if {"sample", "random"} <= set(choices):
        help = tr_noop(
            "Where the weights begin. Samples picks rows at random; "
            "Random picks any point in the data's range."
        )
    return declare_parameter(default, tr_noop("Start"), help, choices=choices, matlab=matlab, restarts=True)


def declare_shuffle(matlab: str = "trainr / trainc", default: bool = True, **details: Any) -> Any:
    """Declare the `shuffle` parameter; `details` are the optional fields of `Parameter`."""
    help = tr_noop("Present the samples in a new random order each epoch, not in the table's order.")
    return declare_parameter(default, tr_noop("Shuffle"), help, advanced=True, matlab=matlab, **details)


class PrototypeLearner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Clusterer):
    """Subclasses declare `metric`, `init`, `epochs` and `random_state`."""

    capabilities = PROTOTYPE_CAPABILITIES
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        ArraySpec("prototypes", "real", ("n_prototypes", "n_features"), attribute="prototypes_"),
    )

    @property
    def prototypes_(self) -> Array:
        """The weight vector of each neuron or centroid."""
        return self.snapshot_.arrays["prototypes"]

    @property
    def labels_(self) -> Array:
        """The winner of each training sample, of shape (n_samples,); -1 if all its values are missing."""
        if self.snapshot_.winners is None:
            raise AttributeError("a restored learner has no training samples; use predict")
        return self.snapshot_.winners

    @property
    def n_iter_(self) -> int:
        """The number of epochs trained."""
        return self.snapshot_.epoch

    @property
    def _n_features_out(self) -> int:
        """The column count of `transform`, which `get_feature_names_out` reads."""
        return len(self.prototypes_)

    def find_winners(self, X: ArrayLike) -> Winners:
        """Return the winner of each row of X, and its distance."""
        return find_nearest(self.validate_inputs(X), self.prototypes_, self.metric)

    def transform(self, X: ArrayLike) -> Array:
        """Return each sample's distance to each prototype, of shape (n_samples, n_prototypes)."""
        samples, W = self.validate_inputs(X), as_readonly(self.prototypes_, np.float64)
        distances = np.empty((len(samples), len(W)))

        def fill_block(rows: slice) -> None:
            fill_distance_matrix(samples[rows], W, self.metric == "cosine", distances[rows])

        map_blocks(fill_block, len(samples), W.size, uses_blas=False)
        return distances

    def score(self, X: ArrayLike, y: ArrayLike | None = None) -> float:
        """Return the negated sum of squared distances (or of 1 − cos) to the nearest prototypes."""
        distances = find_nearest(self.validate_inputs(X), self.prototypes_, self.metric).distances
        return -sum_squared_distances(distances, self.metric)

    def quantization_error(self, X: ArrayLike) -> float:
        """Return the mean distance from a row of X to its nearest prototype."""
        return float(
            np.nanmean(find_nearest(self.validate_inputs(X), self.prototypes_, self.metric).distances)
        )

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        bias_key = "biases" if self.has_capability(Capability.BIASES) else None
        return (WeightBlock("prototypes", tr("Weights"), bias_key, is_in_input_space=True),)


class PrototypeTrainer(Trainer):
    # the first search, from which the second builds the bounds
    _first_search: tuple[Array, Winners, Array] | None = None
    _bounds: BoundedSearch | None = None
    _label_search: LabelSearch | None = None
    # the latest winners whose totals came with their distances, and those totals
    _winner_totals: tuple[Array, Array] | None = None

    def __init__(self, learner: Any, samples: TrainingSamples) -> None:
        self.learner = learner
        self.X = samples.X
        # The sample mean. Sums are centred on it, so that a large offset costs no precision.
        self.centre = self._compute_mean(has_missing=False)
        # A NaN reaches that mean, unless there is only one feature. This saves a pass over complete data.
        is_complete = len(self.centre) > 1 and not has_missing_values(self.centre)
        self.has_missing = not is_complete and has_missing_values(self.X)
        self.is_cosine = learner.metric == "cosine"
        self.search_count = learner.epochs + 1
        if self.has_missing and (is_empty := np.isnan(self.X).all(axis=0)).any():
            raise WorkbenchError(tr("Input {n} has no values.", n=int(is_empty.argmax()) + 1), "columns")
        if self.has_missing:
            self.centre = self._compute_mean(has_missing=True)

    def _compute_mean(self, has_missing: bool) -> Array:
        origin = np.nan_to_num(self.X[0])
        sums, counts = compute_winner_sums(self.X, np.zeros(len(self.X), np.int32), 1, origin, has_missing)
        return origin + sums[0] / np.maximum(counts[0], 1)

    def impute_rows(self, rows: Array | slice) -> Array:
        """Return X[rows] with missing values replaced by the mean, for initial weights only."""
        return (
            np.where(np.isnan(self.X[rows]), self.centre, self.X[rows]) if self.has_missing else self.X[rows]
        )

    def create_initial_prototypes(self, count: int, rng: np.random.Generator) -> Array:
        """Return the initial weights for `init`, of shape (count, n_features)."""
        init, shape = self.learner.init, (count, self.X.shape[1])
        if not isinstance(init, str):
            weights = self.learner.convert_points(init)
            if weights.shape != shape or not np.isfinite(weights).all():
                message = tr(
                    "The starting weights must be {rows} rows of {cols} numbers.", rows=count, cols=shape[1]
                )
                raise WorkbenchError(message, "init")
            return weights
        if init == "sample":
            return self.impute_rows(rng.choice(len(self.X), count, replace=count > len(self.X)))
        low, high = np.nanmin(self.X, axis=0), np.nanmax(self.X, axis=0)
        if init == "midpoint":
            return np.tile((low + high) / 2, (count, 1))
        return low + rng.random(shape) * (high - low)

    def find_winners(self, prototypes: Array, excluded: Array | None = None) -> Winners:
        """Return each training sample's nearest prototype, skipping its `excluded` one."""
        metric, search_count = self.learner.metric, self.search_count
        return find_nearest(
            self.X,
            prototypes,
            metric,
            excluded=excluded,
            has_missing=self.has_missing,
            search_count=search_count,
        )

    def get_snapshot_winners(self, snapshot: Snapshot) -> Winners:
        """Return the winners stored in `snapshot`, or recompute them if it has none."""
        if snapshot.winners is None or snapshot.distances is None:
            return self.find_winners(snapshot.arrays["prototypes"])
        return Winners(snapshot.winners, snapshot.distances)

    def create_snapshot(self, arrays: Mapping[str, Array], winners: Winners, **measures: float) -> Snapshot:
        """Return a snapshot of `arrays`, with `measures` and the quantisation error of `winners`."""
        error = (
            np.nanmean(winners.distances)
            if self.has_missing
            else winners.distances.sum() / len(winners.distances)
        )
        return Snapshot(
            arrays, {"qe": float(error), **measures}, winners=winners.indices, distances=winners.distances
        )

    def evaluate_weights(self, arrays: Mapping[str, Array]) -> Snapshot:
        return self.create_snapshot(arrays, self.find_winners(arrays["prototypes"]))

    def finish_epoch(self, arrays: Mapping[str, Array], progress: float = 0.0, **measures: float) -> Updates:
        """Find the winners of `arrays` and yield their snapshot. Progress starts at `progress`."""
        winners = yield from self.search_incrementally(arrays, progress)
        yield self.create_snapshot(arrays, winners, **measures)

    def search_incrementally(
        self, arrays: Mapping[str, Array], progress: float
    ) -> Generator[Progress, None, Winners]:
        """Like `find_winners`, but reusing bounds from the previous call's similar weights."""
        W = arrays["prototypes"]
        if not should_search_directly(*W.shape):  # which rounds distances differently
            labels = yield from self.search_labels(arrays, progress, needs_distances=True)
            if labels is not None:
                return self.measure_distances(W, labels)
        if select_device(self.X, len(W), self.is_cosine, self.has_missing, self.search_count):
            return self.find_winners(W)
        if self._first_search:
            self._bounds, self._first_search = (
                BoundedSearch(self.X, *self._first_search, self.is_cosine, self.has_missing),
                None,
            )
        bounds = self._bounds if self._bounds and self._bounds.update_prototypes(W) else None
        chunk_winners: list[Winners] = []
        for rows in self._iter_search_chunks(W):
            if chunk_winners:
                yield Progress(progress + (1 - progress) * rows.start / len(self.X))
            chunk_winners.append(
                bounds.search_rows(rows)
                if bounds
                else find_nearest(self.X[rows], W, self.learner.metric, has_missing=self.has_missing)
            )
        winners = chunk_winners[0]
        if len(chunk_winners) > 1:
            winners = Winners(
                *(as_readonly(np.concatenate(column)) for column in zip(*chunk_winners, strict=True))
            )
        if not self._bounds and should_use_bounds(self.X, W, self.is_cosine, self.has_missing):
            positions = self.get_grouping_positions(arrays)
            self._first_search = None if positions is None else (W, winners, positions)
        return winners

    def search_labels(
        self, arrays: Mapping[str, Array], progress: float, needs_distances: bool
    ) -> Generator[Progress, None, Array | None]:
        """Like `search_incrementally`, but without the distances. None if no `LabelSearch` applies."""
        W = as_readonly(arrays["prototypes"], np.float64)
        if not (
            self._label_search
            or self._bounds
            or self.is_cosine
            or self.has_missing
            or self.get_grouping_positions(arrays) is None
            or select_device(self.X, len(W), False, False, self.search_count)
        ):
            self._label_search = create_label_search(self.X, W, needs_distances)
        if not (self._label_search and self._label_search.update_prototypes(W)):
            return None
        labels = np.empty(len(self.X), np.int32)
        for rows in self._iter_search_chunks(W):
            if rows.start:
                yield Progress(progress + (1 - progress) * rows.start / len(self.X))
            self._label_search.search_rows(rows, labels[rows])
        return as_readonly(labels)

    def measure_distances(self, W: Array, labels: Array) -> Winners:
        """Return the result of `find_winners(W)`, given the `labels` that `search_labels` found."""
        if should_search_directly(*W.shape):
            return Winners(labels, self.find_winners(W).distances)
        totals, distances = compute_totals_and_distances(self.X, labels, W, self.centre)
        self._winner_totals = labels, totals
        return Winners(labels, distances)

    def compute_totals(self, labels: Array, count: int) -> Array:
        """Return `compute_winner_totals` for the `labels` of the samples among `count` prototypes."""
        if self._winner_totals and self._winner_totals[0] is labels:
            return self._winner_totals[1]
        return compute_winner_totals(self.X, labels, count, self.centre, self.has_missing)

    def _iter_search_chunks(self, W: Array) -> Iterator[slice]:
        return iter_chunks(len(self.X), len(W) * (self.X.shape[1] + 8), 1e10, CHUNK_SIZE)

    def get_grouping_positions(self, arrays: Mapping[str, Array]) -> Array | None:
        """Return positions by which to group slowly moving prototypes; None disables the bounds."""
        return None

    def draw_sample_order(self, rng: np.random.Generator) -> Array:
        """Return the order in which an online epoch presents the samples."""
        return rng.permutation(len(self.X)) if self.learner.shuffle else np.arange(len(self.X))
