"""The objective of k-means and the update step of Lloyd's algorithm."""

from collections.abc import Generator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.algorithms.contract import Progress, Winners
from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.kernels.running_totals import RunningTotals
from workbench.algorithms.prototypes.base import PrototypeTrainer
from workbench.arrays import Array, as_readonly

_MIN_LARGE_SIZE = 50_000  # values; a smaller table's distances cost less than the rest of an epoch
_MIN_ERROR_FRACTION = 1e-4  # of the total sum of squares; a smaller difference of sums loses too many digits


class Assignment(NamedTuple):
    """The samples' nearest `centroids`, and the k-means objective. Large tables defer the `distances`."""

    centroids: Array
    labels: Array
    distances: Array | None
    error: float


class LloydTrainer(PrototypeTrainer):
    """The operations that k-means' epochs and its refinement share."""

    _totals: RunningTotals | None = None

    @property
    def _defers_distances(self) -> bool:
        return self.X.size >= _MIN_LARGE_SIZE and not (self.is_cosine or self.has_missing)

    @cached_property
    def points(self) -> Array:
        """The samples whose means are the centroids; normalised for cosine distance."""
        return as_readonly(normalise_rows(self.X)) if self.is_cosine else self.X

    @cached_property
    def _origin(self) -> Array:
        return np.zeros(self.X.shape[1]) if self.is_cosine else self.centre

    @cached_property
    def _norms(self) -> Array:
        return np.sqrt(np.nansum(self.X**2, axis=1))

    @cached_property
    def _observed_fractions(self) -> Array:
        return 1 - np.isnan(self.X).mean(axis=1)

    def get_grouping_positions(self, arrays: Mapping[str, Array]) -> Array:
        return arrays["prototypes"]

    def compute_costs(self, winners: Winners) -> Array:
        """Return each sample's term of the k-means objective, over its observed features only."""
        costs = 2 * winners.distances if self.is_cosine else winners.distances**2
        return np.nan_to_num(costs * self._observed_fractions) if self.has_missing else costs

    def assign_samples(self, W: Array, progress: float) -> Generator[Progress, None, Assignment]:
        """Assign each sample to its nearest centroid in W. Progress starts at `progress`."""
        if self._defers_distances:
            labels = yield from self.search_labels({"prototypes": W}, progress, needs_distances=False)
            if labels is not None:
                return self.create_assignment(W, labels, None)
        winners = yield from self.search_incrementally({"prototypes": W}, progress)
        return self.create_assignment(W, *winners)

    def create_assignment(self, W: Array, labels: Array, distances: Array | None) -> Assignment:
        """Add the objective to the result of a search. It is the same with or without the `distances`."""
        if self._defers_distances:
            totals, offsets = self._get_running_totals(len(W)), W - self._origin
            sums, counts = totals.update_sums(labels)
            # Σ‖x − w‖² = Σ‖x‖² − Σ w·(2Σx − N·w), with every point relative to the origin.
            with np.errstate(all="ignore"):
                error = totals.total_squares - float((offsets * (2 * sums - counts * offsets)).sum())
            if _MIN_ERROR_FRACTION * totals.total_squares < error < np.inf:
                return Assignment(W, labels, distances, error)
        winners = self.measure_distances(W, labels) if distances is None else Winners(labels, distances)
        error = (
            self.compute_costs(winners).sum()
            if self.is_cosine or self.has_missing
            else np.einsum("i,i", winners.distances, winners.distances)
        )
        return Assignment(W, *winners, float(error))

    def complete_winners(self, assignment: Assignment) -> Winners:
        """Return the winners of `assignment`, measuring any deferred distances."""
        if assignment.distances is None:
            return self.measure_distances(assignment.centroids, assignment.labels)
        return Winners(assignment.labels, assignment.distances)

    def _get_running_totals(self, cluster_count: int) -> RunningTotals:
        self._totals = self._totals or RunningTotals(self.points, cluster_count, self._origin)
        return self._totals

    def update_centroids(self, W: Array, labels: Array) -> Array:
        """Return each cluster's mean. An empty cluster restarts at the sample with the highest cost in W."""
        sums, counts = self._get_running_totals(len(W)).update_sums(labels)
        if not self.is_cosine and counts.all():
            return self._origin + sums / counts
        means = self._origin + sums / np.maximum(counts, 1)
        sizes = counts.max(axis=1)
        if self.is_cosine:
            # The norm is arbitrary; the samples' mean norm keeps the centroid among them in plots.
            norms = np.bincount(labels + 1, self._norms, len(W) + 1)[1:] / np.maximum(sizes, 1)
            means = normalise_rows(means) * norms[:, None]
        means = np.where(counts > 0, means, W)
        if len(empty := np.flatnonzero(sizes == 0)):
            costliest_rows = np.argsort(-self.compute_costs(self.find_winners(W)), kind="stable")[
                : len(empty)
            ]
            means[empty[: len(costliest_rows)]] = self.impute_rows(costliest_rows)
        return means
