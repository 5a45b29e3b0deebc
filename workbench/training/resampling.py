"""Cross-validation and learning curves.

Each fit has its own recipe and its own early-stopping rows, so the scored rows do not influence it. The test
rows are never used.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np

from workbench.algorithms.protocols import Model
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.progress import report_stage, track_progress
from workbench.training.evaluation import ScoreResult, evaluate
from workbench.training.goal_units import clone_for_encoded_targets
from workbench.training.memory import require_memory
from workbench.training.splits import Part, Split
from workbench.training.splitting.partitioning import make_forward_folds, make_stratified_folds
from workbench.training.tracking import track_updates
from workbench.training.training_data import TrainingData

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner

LEARNING_CURVE_FRACTIONS = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class CrossValidationSummary:
    """One score over the folds in which it is defined."""

    mean: ScoreResult
    spread: float  # the folds' sample standard deviation
    values: tuple[float, ...]  # one per fold


@dataclass(frozen=True)
class LearningCurvePoint:
    """The training and validation scores at one size of the training set."""

    size: int  # the number of training rows
    train: tuple[ScoreResult, ...]
    validation: tuple[ScoreResult, ...]


def cross_validate(
    learner: Learner,
    training_data: TrainingData,
    count: int = 5,
    seed: int = 0,
) -> tuple[CrossValidationSummary, ...]:
    """Cross-validate `learner` over the training and validation rows, in `count` folds.

    The folds are forward-chaining for the split method "time", whole groups for "group", and otherwise
    stratified. The first summary is that of the primary score.
    """
    training_data.require_rows()
    pool = np.flatnonzero((training_data.parts == Part.TRAIN) | (training_data.parts == Part.VALIDATION))
    split, units = _get_sampling(training_data, seed)
    if split.method == "time":
        folds = make_forward_folds(pool, count, units)
    else:
        folds = make_stratified_folds(pool, _get_classes(training_data), count, seed, units)
    results = []
    for fit_rows, scored_rows in track_progress(list(folds)):
        model, fold_data = _fit_on_rows(learner, training_data, fit_rows, scored_rows, split, units)
        results.append(evaluate(model, fold_data, Part.TEST).results())
    return tuple(_summarise_folds(score) for score in zip(*results, strict=True))


def learning_curve(
    learner: Learner,
    training_data: TrainingData,
    fractions: Sequence[float] = LEARNING_CURVE_FRACTIONS,
    seed: int = 0,
) -> Iterator[LearningCurvePoint]:
    """Train on nested `fractions` of the training rows, and score each fit on the validation rows."""
    training_data.require_rows()
    classes, validation_rows = (
        _get_classes(training_data),
        np.flatnonzero(training_data.parts == Part.VALIDATION),
    )
    split, units = _get_sampling(training_data, seed)
    order = split.order_rows(np.flatnonzero(training_data.parts == Part.TRAIN), classes, units, seed)
    if split.method == "time":
        order = order[::-1]  # the sizes count from the end, so each fit has the most recent rows
    if not len(validation_rows) or not len(order):
        raise WorkbenchError(tr("A learning curve needs training rows and validation rows."), "split")
    min_size = 2 if classes is None else len(np.unique(classes[order]))
    sizes = np.unique(np.clip(np.round(np.multiply(fractions, len(order))), min_size, len(order))).astype(int)
    for size, end in zip(sizes, np.cumsum(sizes), strict=True):
        with report_stage((end - size) / sizes.sum(), end / sizes.sum()):
            model, fold_data = _fit_on_rows(
                learner, training_data, np.sort(order[-size:]), validation_rows, split, units
            )
        train = evaluate(model, fold_data, Part.TRAIN)
        yield LearningCurvePoint(
            len(train.samples), train.results(), evaluate(model, fold_data, Part.TEST).results()
        )


def _get_sampling(training_data: TrainingData, seed: int) -> tuple[Split, Array]:
    """Return the split to resample by, and its unit for each row of `training_data.X`."""
    assert training_data.split is not None
    split = replace(training_data.split, seed=seed)
    if split.method == "none":
        split = split.select_sampling(training_data.dataset, training_data.recipe)
    return split, np.unique(
        split.compute_units(training_data.dataset, training_data.recipe)[training_data.rows],
        return_inverse=True,
    )[1]


def _fit_on_rows(
    learner: Learner,
    training_data: TrainingData,
    fit_rows: Array,
    scored_rows: Array,
    split: Split,
    units: Array,
) -> tuple[Model, TrainingData]:
    """Fit a clone of `learner` on `fit_rows`. Return it, and data whose test set is `scored_rows`."""
    parts = np.where(training_data.unlabelled, Part.UNLABELLED, -1).astype(np.int8)
    parts[fit_rows], parts[scored_rows] = Part.TRAIN, Part.TEST
    if getattr(learner, "uses_early_stopping", False):
        training_count, validation_count = np.bincount(training_data.parts, minlength=2)[
            [Part.TRAIN, Part.VALIDATION]
        ]
        inner_split = replace(
            split, validation=validation_count / (training_count + validation_count), test=0.0
        )
        parts[fit_rows] = inner_split.divide_rows(fit_rows, _get_classes(training_data), units)
    dataset = training_data.dataset
    if training_data.recipe.time_series:  # removing a row would make its neighbours adjacent
        parts[parts < 0] = Part.UNLABELLED
    else:
        dataset, parts = dataset.select_rows(training_data.rows[parts >= 0], dataset.name), parts[parts >= 0]
    fold_data = TrainingData.from_recipe(dataset, training_data.recipe, split, parts)
    require_memory(learner.estimate_memory(len(fold_data.X), fold_data.n_features))
    model = clone_for_encoded_targets(learner, fold_data.encoder)
    for _ in track_updates(
        model.iter_fit(**fold_data.get_fit_arguments()), 0, learner.create_schedule().last
    ):
        pass
    return cast(Model, model), fold_data


def _get_classes(training_data: TrainingData) -> Array | None:
    return training_data.y if training_data.recipe.classify else None


def _summarise_folds(results: Sequence[ScoreResult]) -> CrossValidationSummary:
    values = tuple(result.value for result in results)
    defined = np.array([(result.value, result.baseline) for result in results if not np.isnan(result.value)])
    if not len(defined):
        return CrossValidationSummary(results[0], np.nan, values)
    value, baseline = map(float, defined.mean(axis=0))
    spread = float(defined[:, 0].std(ddof=1)) if len(defined) > 1 else np.nan
    return CrossValidationSummary(replace(results[0], value=value, baseline=baseline), spread, values)
