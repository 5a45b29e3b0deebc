"""Detecting a job that would take hours, and finding faster settings for it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.durations import format_duration
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr
from workbench.training.history import History
from workbench.training.splits import Part
from workbench.training.training_data import TrainingData

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner
    from workbench.training.sweep import Sweep

LONG_JOB_SECONDS = 3600.0
_TARGET_FRACTION = 0.5  # of `LONG_JOB_SECONDS`; a suggested count of epochs or rows takes at most this long
_MIN_SPEEDUP = 3.0  # of an alternative that is still long
_MIN_EPOCH_COUNT, _MIN_ROW_COUNT = 10, 1000

# The seconds of the job with some parameter values replaced, on a fraction of the rows.
type _Estimator = Callable[[Mapping[str, Any], float], float]


class FasterSettings(NamedTuple):
    values: Mapping[str, Any]
    seconds: float


class RowSample(NamedTuple):
    row_count: int
    seconds: float


@dataclass(frozen=True, eq=False)
class LongJob:
    """A job of `learner` that is estimated to take `seconds`, with its alternatives if it has any."""

    learner: Learner
    seconds: float
    faster: FasterSettings | None = None
    sample: RowSample | None = None

    def describe_duration(self) -> str:
        duration = format_duration(self.seconds)
        if self.learner.has_capability(Capability.EPOCHS):
            return tr("This may take about {duration}, if training runs all its epochs.", duration=duration)
        return tr("This may take about {duration}.", duration=duration)

    def describe_settings(self) -> str:
        """Return the faster settings by their labels, such as "Trainer: Adam"; empty if there are none."""
        parameters, values = self.learner.get_parameter_specs(), self.faster.values if self.faster else {}
        return "; ".join(
            f"{tr(parameters[name].label)}: {parameters[name].describe_value(value)}"
            for name, value in values.items()
        )

    def describe_job(self, settings: str = "") -> list[str]:
        """Return a sentence on the duration, and one per alternative. `settings` names the faster ones."""
        sentences = [self.describe_duration()]
        if self.faster is not None:
            sentences.append(
                tr(
                    "With {settings}, it would take about {duration}.",
                    settings=settings or tr("“{text}”", text=self.describe_settings()),
                    duration=format_duration(self.faster.seconds),
                )
            )
        if self.sample is not None:
            sentences.append(
                tr(
                    "On {n} of the rows, it would take about {duration}.",
                    n=format_count(self.sample.row_count),
                    duration=format_duration(self.sample.seconds),
                )
            )
        return sentences


class LongJobError(WorkbenchError):
    """Raised instead of starting `job`, so that the user can be asked first."""

    def __init__(self, job: LongJob) -> None:
        super().__init__(job.describe_duration())
        self.job = job


def estimate_training_seconds(
    learner: Learner, training_data: TrainingData, row_fraction: float = 1.0
) -> float:
    """Estimate the duration of `learner`'s own schedule on `row_fraction` of the training rows."""
    row_count = math.ceil(np.count_nonzero(training_data.parts == Part.TRAIN) * row_fraction)
    seconds = learner.estimate_seconds(row_count, training_data.n_features, training_data.n_outputs)
    return min(seconds, getattr(learner, "max_time", None) or math.inf) * getattr(learner, "n_starts", 1)


def estimate_remaining_seconds(
    history: History, values: Mapping[str, Any] = {}, fraction: float = 1.0
) -> float:
    """Estimate the rest of the schedule, with the parameter `values`, on `fraction` of the rows."""
    if history.finished:
        return 0.0
    segment, values = history.segment, dict(values)
    if segment.learner.has_capability(Capability.EPOCHS):
        values.setdefault("epochs", segment.schedule.last - history.epoch)
    return estimate_training_seconds(segment.learner.clone_with(**values), segment.task, fraction)


def find_long_training(history: History) -> LongJob | None:
    """Return the rest of the schedule of `history` if it would take `LONG_JOB_SECONDS` or more."""
    segment = history.segment
    return _find_long_job(
        segment.learner,
        segment.task,
        lambda values, fraction: estimate_remaining_seconds(history, values, fraction),
    )


def require_short_fit(history: History) -> None:
    """Raise `LongJobError` if initialising `history` is a long job: a one-shot learner fits as it starts."""
    is_one_shot = not history.segment.learner.has_capability(Capability.EPOCHS)
    if is_one_shot and (job := find_long_training(history)):
        raise LongJobError(job)


def find_long_resampling(
    learner: Learner, training_data: TrainingData, row_fractions: Sequence[float]
) -> LongJob | None:
    """Return the job of one fit per fraction of the training rows in `row_fractions`, if it is long."""
    return _find_long_job(
        learner,
        training_data,
        lambda values, scale: sum(
            estimate_training_seconds(learner.clone_with(**values), training_data, scale * fraction)
            for fraction in row_fractions
        ),
    )


def find_long_sweep(sweep: Sweep) -> LongJob | None:
    """Return the job of running `sweep` on this computer, if it is long."""
    learners = [trials[0].learner for trials in sweep.group_trials() if _is_valid(trials[0].learner)]

    def estimate_sweep(values: Mapping[str, Any], fraction: float) -> float:
        return sum(
            estimate_training_seconds(learner.clone_with(**values), sweep.task, fraction)
            for learner in learners
        )

    def is_usable(values: Mapping[str, Any]) -> bool:
        parameters, combined = sweep.learner.get_parameter_specs(), {**vars(sweep.learner), **values}
        return all(name not in values and parameters[name].is_applicable(combined) for name in sweep.names)

    return _find_long_job(sweep.learner, sweep.task, estimate_sweep, is_usable)


def _find_long_job(
    learner: Learner,
    training_data: TrainingData,
    estimate: _Estimator,
    is_usable: Callable[[Mapping[str, Any]], bool] = lambda _: True,
) -> LongJob | None:
    row_count = len(training_data.X)
    if not row_count or (seconds := estimate({}, 1.0)) < LONG_JOB_SECONDS:
        return None
    alternatives = [
        FasterSettings(values, estimate(values, 1.0))
        for values in _iter_candidates(learner, training_data, estimate)
        if is_usable(values) and _is_valid(learner.clone_with(**values))
    ]
    limit = _TARGET_FRACTION * LONG_JOB_SECONDS
    faster = next((each for each in alternatives if each.seconds <= limit), None) or min(
        (each for each in alternatives if each.seconds < seconds / _MIN_SPEEDUP),
        key=lambda each: each.seconds,
        default=None,
    )
    count = _find_affordable_count(_MIN_ROW_COUNT, row_count, lambda count: estimate({}, count / row_count))
    sample = None if count is None else RowSample(count, estimate({}, count / row_count))
    return LongJob(learner, seconds, faster, sample)


def _iter_candidates(
    learner: Learner, training_data: TrainingData, estimate: _Estimator
) -> Iterator[Mapping[str, Any]]:
    """Yield the learner's faster settings, then fewer epochs, then both."""
    row_count = int(np.count_nonzero(training_data.parts == Part.TRAIN))
    declared = learner.list_faster_settings(row_count, training_data.n_features, training_data.n_outputs)
    yield from declared
    if not learner.has_capability(Capability.EPOCHS):
        return
    max_epochs = int(learner.get_parameter_specs()["epochs"].high or learner.epochs)
    for values in ({}, *declared):

        def estimate_epochs(count: int, values: Mapping[str, Any] = values) -> float:
            return estimate({**values, "epochs": count}, 1.0)

        if epoch_count := _find_affordable_count(_MIN_EPOCH_COUNT, max_epochs, estimate_epochs):
            yield {**values, "epochs": epoch_count}


def _find_affordable_count(low: int, high: int, estimate: Callable[[int], float]) -> int | None:
    """Return the largest of 1, 2, 5, 10, 20… in [`low`, `high`) whose `estimate` is well below the limit."""
    counts = (digit * 10**power for power in reversed(range(len(str(high)))) for digit in (5, 2, 1))
    limit = _TARGET_FRACTION * LONG_JOB_SECONDS
    return next((count for count in counts if low <= count < high and estimate(count) <= limit), None)


def _is_valid(learner: Learner) -> bool:
    try:
        learner.check_parameters()
    except WorkbenchError:
        return False
    return True
