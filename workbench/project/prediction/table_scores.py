"""A supervised network's scores on any table that has its targets."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.data.dataset import Dataset
from workbench.data.matching import match_columns
from workbench.data.preparation.new_rows import rename_file_headings
from workbench.data.readers.inheritance import apply_read_options
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, format_score, tr
from workbench.project.base import BaseCheckpoint
from workbench.project.holdout import find_hidden_rows
from workbench.training.evaluation import ACCURACY, F1, R2, RMSE, Evaluation, evaluate
from workbench.training.series.tables import build_matching_axis
from workbench.training.splits import Part, Split
from workbench.training.training_data import TrainingData

_MAX_LISTED_SCORES = 6


@dataclass(frozen=True, eq=False)
class TableScores:
    evaluation: Evaluation
    unknown_class_count: int  # rows that are not scored, because the network does not have their class
    is_training_table: bool

    def describe_scores(self) -> str:
        """Return the main scores and their caveats as text."""
        results = [
            result for result in self.evaluation.results() if result.measure in (ACCURACY, F1, R2, RMSE)
        ]
        score_list = "; ".join(
            f"{result.title} = {format_score(result.value)}" for result in results[:_MAX_LISTED_SCORES]
        )
        row_count = format_count(len(self.evaluation.samples))
        sentences = [tr("Rows scored: {n}. {scores}.", n=row_count, scores=score_list)]
        if results[0].is_persistence:
            baselines = "; ".join(
                f"{result.title} = {format_score(result.baseline)}" for result in results[:_MAX_LISTED_SCORES]
            )
            sentences.append(tr("Persistence on the same rows: {scores}.", scores=baselines))
        if self.is_training_table:
            sentences.append(tr("They include the rows that the network was trained on."))
        if self.unknown_class_count:
            count = format_count(self.unknown_class_count)
            sentences.append(
                tr("Rows not scored, because the network does not know their class: {n}.", n=count)
            )
        return " ".join(sentences)


def score_table(checkpoint: BaseCheckpoint, dataset: Dataset) -> TableScores | None:
    """Score the rows of `dataset` that have a target and are not hidden test rows; None if there are none."""
    training_data = checkpoint.task
    if not checkpoint.has_capability(Capability.TARGETS):
        return None
    is_training_table = dataset.frame is training_data.dataset.frame
    is_hidden = find_hidden_rows(checkpoint, dataset)
    if not is_training_table:
        dataset, _ = apply_read_options(
            training_data.dataset, rename_file_headings(training_data.dataset, dataset)
        )
    try:
        targets = dataset.frame[match_columns(training_data.recipe.targets, dataset.frame)]
        is_scored = targets.notna().all(axis=1).to_numpy() & ~is_hidden
        # Nothing is fitted, so the scored rows are a validation set and no row is in the training set.
        parts = np.where(is_scored, Part.VALIDATION, Part.UNLABELLED).astype(np.int8)
        scored_data = _encode_scored_table(training_data, dataset, parts)
        evaluation = evaluate(checkpoint.model, scored_data, Part.VALIDATION)
    except WorkbenchError:  # the table has no usable target, which a simulation does not need
        return None
    unknown_class_count = int(np.sum(scored_data.table_parts != parts))
    return TableScores(
        evaluation, unknown_class_count, is_training_table or _has_equal_rows(training_data, dataset)
    )


def _encode_scored_table(training_data: TrainingData, dataset: Dataset, parts: Array) -> TrainingData:
    if not training_data.recipe.time_series:
        return TrainingData.from_encoder(dataset, training_data.encoder, Split(method="none"), parts)
    axis = build_matching_axis(training_data, dataset)  # it has the time step of the training data
    split = Split(method="time", time_columns=axis.columns, group_by=axis.group_by)
    return replace(TrainingData.from_encoder(dataset, training_data.encoder, split, parts), axis=axis)


def _has_equal_rows(training_data: TrainingData, dataset: Dataset) -> bool:
    return dataset.frame.equals(training_data.dataset.frame)
