"""Supervised training in epochs: the best validation epoch, the stopping criteria and divergence."""

from abc import abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.learner import DivergenceError
from workbench.algorithms.base.parameters import declare_parameter
from workbench.algorithms.contract import EpochContext, Progress, Schedule, Snapshot, StopReason, Updates
from workbench.algorithms.optimisers.problem import OPTIMISER_PREFIX as OPTIMISER_PREFIX
from workbench.algorithms.supervised.base import Arrays, SupervisedLearner, SupervisedTrainer
from workbench.algorithms.supervised.multi_start import START_LOSSES_KEY, select_best_start
from workbench.arrays import Array
from workbench.i18n import tr_noop

EpochGenerator = Generator[Progress, None, Snapshot]

# With `OPTIMISER_PREFIX`, the prefixes of the snapshot arrays that hold training state rather than weights.
_RECORD_PREFIX = "record_"
_BEST_PREFIX = "best_"
_DIVERGENCE_FACTOR = 100  # a loss this many times the initial one counts as divergence


def declare_early_stopping(default: bool = True, **options: Any) -> Any:
    """Declare the `early_stopping` parameter; `options` go to the declaration."""
    help_text = tr_noop(
        "Stop when the validation loss no longer falls, and keep the weights of its best epoch."
    )
    return declare_parameter(default, tr_noop("Early stopping"), help_text, restarts=True, **options)


def declare_patience(
    default: int = 20, matlab: str = "net.trainParam.max_fail", **when: tuple[Any, ...]
) -> Any:
    """Declare the `patience` parameter, which applies under early stopping and the `when` conditions."""
    return declare_parameter(
        default,
        tr_noop("Patience"),
        tr_noop("How many epochs in a row may fail to improve the validation loss."),
        low=1,
        advanced=True,
        matlab=matlab,
        when={"early_stopping": (True,), **when},
    )


def strip_training_state(arrays: Arrays) -> dict[str, Any]:
    """Return `arrays` without the optimiser state and the early-stopping records."""
    return {
        key: value
        for key, value in arrays.items()
        if not key.startswith((OPTIMISER_PREFIX, _RECORD_PREFIX, _BEST_PREFIX))
    }


class EpochLearner(SupervisedLearner):
    """Subclasses declare `epochs`, `early_stopping` and `patience`, and train with an `EpochTrainer`.

    They may also declare `goal`, `min_gradient`, `max_time` and `n_starts`, which need no further code.
    """

    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        *(
            ArraySpec(_RECORD_PREFIX + name, "real", optional=True)
            for name in ("start", "loss", "epoch", "failures")
        ),
        ArraySpec(START_LOSSES_KEY, "real", ("n_starts",), optional=True),
    )

    @property
    def uses_early_stopping(self) -> bool:
        return bool(self.early_stopping)

    @property
    def n_iter_(self) -> int:
        """The number of epochs trained."""
        return self.snapshot_.epoch

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        resume: Snapshot | None = None,
        schedule: Schedule | None = None,
        **options: Any,
    ) -> Generator[Snapshot | Progress]:
        """Train as `Learner.iter_fit` does. With early stopping, the last snapshot has the best weights.

        Its measure "kept_epoch" is the epoch of those weights. Its other measures remain those of the last
        epoch, so that the curves show why training stopped.

        With `n_starts` > 1, training from epoch 0 first selects a start, and yields epoch 0 again with its
        weights. Edited and imported weights are never replaced.
        """
        if getattr(self, "n_starts", 1) != 1:
            self.check_parameters()
            schedule = schedule or self.create_schedule()
            if resume is None and schedule.last:
                with closing(super().iter_fit(X, y, schedule=schedule, **options)) as updates:
                    resume = next(update for update in updates if isinstance(update, Snapshot))
                yield resume
            if resume and resume.epoch == 0 < schedule.last and _RECORD_PREFIX + "start" in resume.arrays:
                resume = yield from select_best_start(self, schedule, {"X": X, "y": y, **options})
                self.snapshot_ = resume
                yield resume
        with closing(super().iter_fit(X, y, resume=resume, schedule=schedule, **options)) as updates:
            for update in updates:
                if isinstance(update, Snapshot) and update.stop_reason:
                    update = self.snapshot_ = _restore_best_weights(update)
                yield update

    def validate_snapshot(self, n_samples: int, n_features: int, n_outputs: int) -> None:
        """Also validate the stored weights of the best epoch, which early stopping restores."""
        super().validate_snapshot(n_samples, n_features, n_outputs)
        if best := _get_best_arrays(self.snapshot_.arrays):
            if mismatched := sorted(best.keys() ^ strip_training_state(self.snapshot_.arrays).keys()):
                raise ValueError(f"array `{_BEST_PREFIX}{mismatched[0]}` is missing or unexpected")
            best_model = self.with_snapshot(replace(self.snapshot_, arrays=best), n_features)
            best_model.validate_snapshot(n_samples, n_features, n_outputs)

    def apply_weight_edit(self, snapshot: Snapshot, key: str, values: Any) -> Arrays:
        return {**strip_training_state(snapshot.arrays), key: values}


class EpochTrainer(SupervisedTrainer):
    """Adds measures, best-epoch tracking and divergence detection to a subclass's epochs."""

    learner: EpochLearner
    untrained_loss = 1.0  # the approximate loss of an untrained network

    @abstractmethod
    def initialise_weights(self, context: EpochContext) -> EpochGenerator:
        """Yield any progress, and return the snapshot of epoch 0 without the loss measures."""

    @abstractmethod
    def update_weights(self, arrays: Arrays, context: EpochContext) -> EpochGenerator:
        """Train one epoch from `arrays`, yield any progress, and return the unevaluated snapshot."""

    def start_training(self, context: EpochContext) -> Updates:
        snapshot = yield from self.initialise_weights(context)
        yield self._record_epoch(snapshot, {}, context.epoch)

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        arrays = previous.arrays
        if not self.learner.uses_early_stopping:  # a change of trainer can switch it off during a run
            arrays = {key: value for key, value in arrays.items() if not key.startswith(_BEST_PREFIX)}
        elif _RECORD_PREFIX + "loss" in arrays and not _get_best_arrays(arrays):  # or switch it on
            arrays = {key: value for key, value in arrays.items() if not key.startswith(_RECORD_PREFIX)}
        if _RECORD_PREFIX + "start" not in arrays:  # edited or imported weights become the best so far
            arrays = self._record_epoch(Snapshot(arrays), {}, context.epoch - 1).arrays
        record = {
            key: value for key, value in arrays.items() if key.startswith((_RECORD_PREFIX, _BEST_PREFIX))
        }
        snapshot = yield from self.update_weights(
            {key: arrays[key] for key in arrays if key not in record}, context
        )
        yield self._record_epoch(snapshot, record, context.epoch)

    def evaluate_weights(self, arrays: Arrays) -> Snapshot:
        return super().evaluate_weights(strip_training_state(arrays))

    def compute_performance(self, arrays: Arrays, train_loss: float) -> float:
        """Return the value that `goal` applies to, for the weights `arrays` and their `train_loss`."""
        return train_loss

    def draw_sample_order(self, rng: np.random.Generator) -> Array:
        """Return the sample indices in an epoch's order. The learner must declare `shuffle`."""
        return rng.permutation(len(self.X)) if self.learner.shuffle else np.arange(len(self.X))

    def _record_epoch(self, snapshot: Snapshot, record: dict[str, Any], epoch: int) -> Snapshot:
        """Evaluate `snapshot` and update the best-epoch `record`. May raise `DivergenceError`."""
        measures = {**self.compute_measures(snapshot.arrays), **snapshot.measures}
        loss, reason = measures.get("train_loss", 0.0), snapshot.stop_reason
        if measures.get("gradient", np.inf) < getattr(self.learner, "min_gradient", 0.0):
            reason = StopReason.MIN_GRADIENT
        record = {_RECORD_PREFIX + "start": np.array(loss), **record}
        if not loss <= _DIVERGENCE_FACTOR * max(float(record[_RECORD_PREFIX + "start"]), self.untrained_loss):
            raise DivergenceError(epoch)
        if "validation_loss" in measures:
            if measures["validation_loss"] < record.get(_RECORD_PREFIX + "loss", np.inf):
                best = {"loss": measures["validation_loss"], "epoch": epoch, "failures": 0}
                record |= {_RECORD_PREFIX + key: np.array(value) for key, value in best.items()}
                if self.learner.uses_early_stopping:
                    record |= {
                        _BEST_PREFIX + key: value
                        for key, value in strip_training_state(snapshot.arrays).items()
                    }
            else:
                failure_count = record[_RECORD_PREFIX + "failures"] = np.array(
                    record.get(_RECORD_PREFIX + "failures", 0) + 1
                )
                if self.learner.uses_early_stopping and int(failure_count) >= self.learner.patience:
                    reason = reason or StopReason.EARLY_STOPPING
            measures["validation_failures"] = float(record[_RECORD_PREFIX + "failures"])
            measures["best_epoch"] = float(record.get(_RECORD_PREFIX + "epoch", 0))
        goal = getattr(self.learner, "goal", 0.0)
        if epoch and goal and self.compute_performance(snapshot.arrays, loss) <= goal:
            reason = StopReason.GOAL
        return Snapshot({**snapshot.arrays, **record}, measures, settled=snapshot.settled).with_stop_reason(
            reason
        )


def _get_best_arrays(arrays: Arrays) -> dict[str, Array]:
    return {
        key.removeprefix(_BEST_PREFIX): value for key, value in arrays.items() if key.startswith(_BEST_PREFIX)
    }


def _restore_best_weights(snapshot: Snapshot) -> Snapshot:
    """Restore the best epoch's weights, and reset the failure count so that training can continue."""
    best = _get_best_arrays(snapshot.arrays)
    if not best:
        return snapshot
    measures = {**snapshot.measures, "kept_epoch": snapshot.measures["best_epoch"]}
    if measures["kept_epoch"] == snapshot.epoch:
        return replace(snapshot, measures=measures)
    arrays = {key: value for key, value in snapshot.arrays.items() if not key.startswith(OPTIMISER_PREFIX)}
    return replace(
        snapshot, arrays={**arrays, **best, _RECORD_PREFIX + "failures": np.array(0)}, measures=measures
    )
