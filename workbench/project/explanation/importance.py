"""Permutation importance: how much worse the predictions get when one input is shuffled."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.i18n import format_count, tr
from workbench.metrics.supervised import compute_rmse
from workbench.progress import track_progress
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.explanation.probe import InputColumn, NetworkProbe, get_checkpoint
from workbench.training.splits import PART_TITLES, Part

REPEAT_COUNT = 10
_MIN_SHIFT_FRACTION = 0.1  # a series that is shifted by less is still correlated with the original


@dataclass(frozen=True)
class ExplainedRows:
    """The rows that a result is computed on: `count` of the `available_count` rows of the set `part`."""

    part: Part
    count: int
    available_count: int

    @classmethod
    def from_probe(cls, probe: NetworkProbe) -> ExplainedRows:
        return cls(probe.part, probe.row_count, probe.available_count)

    def describe(self) -> str:
        count = format_count(self.count)
        if self.count < self.available_count:
            count = tr("{n} of {total}", n=count, total=format_count(self.available_count))
        if self.part == Part.VALIDATION:
            return tr("Validation rows: {n}", n=count)
        return tr("Training rows: {n} (no validation set)", n=count)


@dataclass(frozen=True, eq=False)
class Importance:
    """The rise in RMSE, in the target's units, or the drop in accuracy, for each input."""

    columns: tuple[InputColumn, ...]
    targets: tuple[str, ...]
    is_classification: bool
    rows: ExplainedRows
    baselines: Array  # (n_targets,): the RMSE or the accuracy with no input shuffled
    importances: Array  # (n_targets, n_inputs, n_repeats)

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def means(self) -> Array:
        return np.asarray(self.importances.mean(axis=2))

    @property
    def deviations(self) -> Array:
        """The standard deviation over the repeats, as in scikit-learn."""
        return np.asarray(self.importances.std(axis=2))

    @property
    def title(self) -> str:
        return tr("Drop in accuracy") if self.is_classification else tr("Rise in RMSE")

    def to_frame(self) -> pd.DataFrame:
        """Return one row per target and input, the most important first, with translated headings."""
        frames = [
            pd.DataFrame(
                {
                    tr("input"): self.inputs,
                    tr("importance"): self.means[index],
                    tr("standard deviation"): self.deviations[index],
                    tr("target"): target,
                    tr("measure"): self.title,
                    tr("score before shuffling"): self.baselines[index],
                    tr("set"): tr(PART_TITLES[self.rows.part]),
                    tr("rows"): self.rows.count,
                    tr("repeats"): self.importances.shape[2],
                }
            ).sort_values(tr("importance"), ascending=False, kind="stable")
            for index, target in enumerate(self.targets)
        ]
        return pd.concat(frames, ignore_index=True)


def compute_importance(
    network: BaseNetwork | BaseCheckpoint,
    *,
    n_repeats: int = REPEAT_COUNT,
    random_state: int = 0,
    max_rows: int | None = None,
) -> Importance:
    """Return the permutation importance of each input column, on validation rows if there are any.

    Test rows are never used. `max_rows` defaults to 2,000, or fewer for a large network. In a time series an
    input is shifted circularly instead of shuffled, so that the values at its delays stay consecutive.
    """
    if n_repeats < 1:
        raise ValueError(f"n_repeats={n_repeats} should be >= 1")
    probe = NetworkProbe(get_checkpoint(network), max_rows)
    recipe = probe.checkpoint.task.recipe
    scores = _score_variants(probe, 0, probe.values[None, :, 0])
    permutations = np.array(list(_iter_permutations(len(probe.values), n_repeats, random_state)))
    importances = np.empty((len(scores), len(probe.columns), n_repeats))
    for index in track_progress(range(len(probe.columns))):
        values = probe.values[:, index]
        variants = (
            _shift_series(values, probe.is_movable, n_repeats, random_state)
            if probe.is_series
            else values[permutations]
        )
        importances[:, index] = scores - _score_variants(probe, index, variants)
    rows = ExplainedRows.from_probe(probe)
    return Importance(
        tuple(probe.columns), recipe.targets, recipe.classify, rows, abs(scores[:, 0]), importances
    )


def _score_variants(probe: NetworkProbe, index: int, variants: Array) -> Array:
    """Return the accuracy, or the negated RMSE, of shape (n_targets, n_variants)."""
    actual, predictions = probe.actual[probe.is_scored], probe.iter_targets(index, variants)
    if probe.checkpoint.task.recipe.classify:
        return np.array([[np.mean(actual == predicted) for predicted in predictions]])
    return -np.column_stack([compute_rmse(actual, predicted) for predicted in predictions])


def _iter_permutations(row_count: int, repeat_count: int, random_state: int) -> Iterator[Array]:
    """Yield the permutations that make the results equal those of scikit-learn's `permutation_importance`."""
    generator = np.random.RandomState(np.random.RandomState(random_state).randint(2**31))
    rows, order = np.arange(row_count), np.arange(row_count)
    for _ in range(repeat_count):
        generator.shuffle(order)
        yield (rows := rows[order])


def _shift_series(values: Array, is_movable: Array, repeat_count: int, random_state: int) -> Array:
    """Return circular shifts of `values`, of shape (n_repeats, n_rows). Missing cells keep their rows."""
    fractions = np.random.default_rng(random_state).uniform(
        _MIN_SHIFT_FRACTION, 1 - _MIN_SHIFT_FRACTION, repeat_count
    )
    rows, variants = np.flatnonzero(is_movable & ~np.isnan(values)), np.tile(values, (repeat_count, 1))
    for variant, fraction in zip(variants, fractions, strict=True):
        variant[rows] = np.roll(values[rows], max(int(fraction * len(rows)), 1))
    return variants
