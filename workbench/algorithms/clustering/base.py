"""The base of the clusterers that label their rows in one pass, without prototypes or epochs."""

from abc import abstractmethod
from collections.abc import Callable, Generator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.clusterer import Clusterer
from workbench.algorithms.base.learner import Trainer
from workbench.algorithms.contract import (
    CurveSpec,
    EpochContext,
    Progress,
    Snapshot,
    TrainingSamples,
    Updates,
    Winners,
)
from workbench.algorithms.kernels.parallel import kernel
from workbench.algorithms.kernels.stages import run_to_completion
from workbench.algorithms.kernels.subprocess_runner import run_in_subprocess
from workbench.algorithms.search.knn import search_nearest_points
from workbench.algorithms.search.neighbours import embed_for_metric, to_metric_distance
from workbench.arrays import Array
from workbench.i18n import tr_noop

CLUSTERS_CURVE = CurveSpec("clusters", tr_noop("Clusters"), "score")
NOISE_CURVE = CurveSpec("noise", tr_noop("Noise fraction"), "score")
_LONG_WORK = 2e9  # multiply-adds that take about a second


def run_cancellable[Result](
    work: float, function: Callable[..., Result], *arguments: Any
) -> Generator[Progress, None, Result]:
    """Call `function(*arguments)`, in a killable subprocess if `work` (multiply-adds) justifies one."""
    yield Progress(0.0)
    return (yield from run_in_subprocess(function, *arguments)) if work > _LONG_WORK else function(*arguments)


@kernel
def relabel_by_first_row(groups: Array) -> Array:
    """Renumber `groups`, all below len(groups), in order of first occurrence. Negative ones become -1."""
    group_labels, labels, count = np.full(len(groups), -1, np.int32), np.full(len(groups), -1, np.int32), 0
    for row, group in enumerate(groups):
        if group >= 0:
            if group_labels[group] < 0:
                group_labels[group], count = count, count + 1
            labels[row] = group_labels[group]
    return labels


def create_label_snapshot(labels: Array, **arrays: Array) -> Snapshot:
    """Return a snapshot of `labels` and `arrays`, with the cluster count and noise fraction as measures."""
    measures = {"clusters": float(labels.max() + 1), "noise": float(np.mean(labels < 0))}
    return Snapshot({"labels": labels, **arrays}, measures)


class OneShotClusterer(Clusterer):
    """A snapshot holds the training rows as "points", and their "labels"."""

    unit = tr_noop("cluster")
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        ArraySpec("points", "real", ("n_samples", "n_features")),
        ArraySpec("labels", "integer", ("n_samples",), attribute="labels_"),
    )

    @property
    def labels_(self) -> Array:
        """The cluster of each training sample, from 0; -1 for noise."""
        return self.snapshot_.arrays["labels"]

    @abstractmethod
    def cluster_samples(self, X: Array) -> Updates:
        """Cluster X, of shape (n_samples, n_features): yield any progress, then the only snapshot."""

    def find_nearest_rows(self, X: ArrayLike) -> Winners:
        """Return the nearest training row to each row of X, and its distance."""
        queries = embed_for_metric(self.validate_inputs(X), self.metric)
        rows, squared = run_to_completion(search_nearest_points(queries, self._embed_training_rows()))
        return Winners(rows, to_metric_distance(squared, self.metric))

    def _embed_training_rows(self) -> Array:
        return embed_for_metric(self.snapshot_.arrays["points"], self.metric)

    def make_trainer(self, samples: TrainingSamples) -> Trainer:
        return _OneShotTrainer(self, samples.X)


class _OneShotTrainer(Trainer):
    def __init__(self, learner: OneShotClusterer, X: Array) -> None:
        self.learner, self.X = learner, X

    def start_training(self, context: EpochContext) -> Updates:
        # Copy, because the snapshot keeps the rows and the caller may modify its array.
        return self.learner.cluster_samples(self.X.copy())
