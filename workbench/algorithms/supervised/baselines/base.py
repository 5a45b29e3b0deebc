"""Base classes of the baselines, which scikit-learn fits in one step."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from workbench.algorithms.contract import EpochContext, Snapshot, TrainingSamples, Updates
from workbench.algorithms.kernels.parallel import limit_blas_threads
from workbench.algorithms.kernels.thread_runner import run_library_call
from workbench.algorithms.supervised.base import (
    SupervisedLearner,
    SupervisedTrainer,
)
from workbench.algorithms.supervised.lookup_table import is_lookup_table
from workbench.arrays import Array


class Baseline(SupervisedLearner):
    """A learner that scikit-learn fits, and that predicts from its stored arrays alone."""

    # The value of each automatic parameter: (for ordinary data, for a lookup table).
    automatic_values: ClassVar[Mapping[str, tuple[float, float]]] = {}

    @abstractmethod
    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        """Fit with scikit-learn. `y` holds class indices, or values of shape (n_samples, n_targets)."""

    @abstractmethod
    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        """Estimate the duration of the fit, which also decides where it runs."""

    def make_trainer(self, samples: TrainingSamples) -> BaselineTrainer:
        return BaselineTrainer(self, samples)


def _fit_with_serial_blas(learner: Baseline, X: Array, y: Array) -> dict[str, Array]:
    with limit_blas_threads(), warnings.catch_warnings():
        # One row per class is usual in an alphabet, and the user has chosen to classify.
        warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
        return learner.fit_arrays(X, y)


class BaselineTrainer(SupervisedTrainer):
    """Fits in one step; a long fit runs on a thread or in a subprocess, so that it can be cancelled."""

    learner: Baseline

    def start_training(self, context: EpochContext) -> Updates:
        arrays = self.create_class_arrays()
        y = self.get_class_indices(arrays) if self.is_classifier else self.y
        automatic = {
            name: values[is_lookup_table(self.X, y)]
            for name, values in self.learner.automatic_values.items()
            if getattr(self.learner, name) is None
        }
        learner = self.learner.clone_with(**automatic)
        seconds = learner.estimate_seconds(
            len(y), self.X.shape[1], len(arrays["classes"]) if arrays else y.shape[1]
        )
        arrays |= yield from run_library_call(seconds, _fit_with_serial_blas, learner, self.X, y)
        arrays |= {name: np.array(value) for name, value in automatic.items()}
        yield Snapshot(arrays, self.compute_measures(arrays))
