"""A supervised network as a function of its input columns, in the user's units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import SeriesModel
from workbench.arrays import Array
from workbench.data.encoder import Feature, encode_categories
from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.progress import report_stage
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.explanation.inputs import is_tabular_predictor
from workbench.training.evaluation import evaluate
from workbench.training.splits import Part

MAX_ROW_COUNT, MIN_ROW_COUNT = 2000, 100
_MAX_OPERATIONS = 2e8  # rows × stored values × inputs; a larger network is evaluated on fewer rows
_MAX_STACKED_CELLS = 2_000_000  # of the inputs or the outputs of one prediction
_BLOCK_LENGTH = 250  # consecutive time steps, where a long series is sampled
_STATE_LENGTH = 100  # further steps before each block, which build up a recurrent layer's state


@dataclass(frozen=True)
class InputColumn:
    """One input of a network. A column of categories has one feature per category."""

    name: str
    label: str
    features: tuple[Feature, ...]
    is_feedback: bool = False  # the earlier values of a time series' target

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(feature.category for feature in self.features if feature.category is not None)


def get_checkpoint(source: BaseNetwork | BaseCheckpoint) -> BaseCheckpoint:
    """Return `source`, or the latest checkpoint of a network."""
    return source.at() if isinstance(source, BaseNetwork) else source


def list_input_columns(checkpoint: BaseCheckpoint) -> list[InputColumn]:
    """Return the inputs and then, in an open loop with feedback, the targets."""
    encoder, get_label = checkpoint.task.encoder, checkpoint.task.dataset.get_display_label
    features: dict[str, list[Feature]] = {}
    for feature in encoder.features:
        features.setdefault(feature.column, []).append(feature)
    columns = [InputColumn(name, get_label(name), tuple(group)) for name, group in features.items()]
    if checkpoint.has_capability(Capability.TIME_SERIES):
        model = checkpoint.get_model(SeriesModel)
        for output in encoder.outputs if model.feedback_delays and model.loop == "open" else ():
            label = tr("{name} (earlier values)", name=get_label(output.column))
            columns.append(InputColumn(output.column, label, (output,), is_feedback=True))
    return columns


class NetworkProbe:
    """Predicts validation rows, or training rows if there are none, with altered inputs.

    `values` has shape (n_rows, n_inputs), with category codes and NaN for missing cells. In a time series it
    includes the earlier steps that the delays read; `is_scored` flags the rows of the set itself.
    """

    def __init__(self, checkpoint: BaseCheckpoint, max_rows: int | None = None) -> None:
        if not is_tabular_predictor(checkpoint.network):
            raise WorkbenchError(tr("This needs a network that predicts a target from a table's columns."))
        if max_rows is not None and max_rows < 2:
            raise ValueError(f"max_rows={max_rows} should be >= 2")
        task = checkpoint.task
        task.require_rows()
        self.checkpoint, self.columns = checkpoint, list_input_columns(checkpoint)
        if not self.columns:
            raise WorkbenchError(tr("This network reads only its own outputs, so it has no input to vary."))
        self.max_rows = max_rows or self._select_row_limit()
        self.part = Part.VALIDATION if Part.VALIDATION.value in task.parts else Part.TRAIN
        self.is_series = checkpoint.has_capability(Capability.TIME_SERIES)
        samples = self._select_steps() if self.is_series else self._select_samples()
        self.values = np.column_stack([self._read_column(each, task.rows[samples]) for each in self.columns])
        targets = cast(Array, task.y)[samples]
        self.actual = targets if task.recipe.classify else task.encoder.decode_outputs(targets)
        self._blocks = [self._encode_column(index, values) for index, values in enumerate(self.values.T)]
        self._offsets = np.cumsum([0, *(len(column.features) for column in self.columns)])
        self._stacked = np.hstack(self._blocks)[
            None
        ]  # copies of the encoded rows, which are altered in place

    @property
    def row_count(self) -> int:
        return int(self.is_scored.sum())

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.checkpoint.model, "predict_proba")

    def iter_targets(self, index: int, variants: Array) -> Iterator[Array]:
        """Yield the predictions when input `index` takes each row of `variants` (n_variants, n_rows).

        They are those of the scored rows: class codes, or values with one column per target.
        """
        return self._iter_predictions(self._predict_targets, index, variants)

    def iter_outputs(self, index: int, variants: Array) -> Iterator[Array]:
        """As `iter_targets`, but a class has a column: its probability, or else 1 where it is predicted."""
        is_classification = self.checkpoint.task.recipe.classify
        predict = self._predict_class_columns if is_classification else self._predict_targets
        return self._iter_predictions(predict, index, variants)

    def _iter_predictions(
        self, predict: Callable[[Array], Array], index: int, variants: Array
    ) -> Iterator[Array]:
        """Several variants share a call of `predict`, whose fixed cost would exceed that of a few rows."""
        task, (_, row_count, feature_count) = self.checkpoint.task, self._stacked.shape
        capacity = _MAX_STACKED_CELLS // (row_count * max(feature_count, task.n_outputs))
        step = 1 if self.is_series else max(min(capacity, len(variants)), 1)
        if len(self._stacked) < step:
            self._stacked = np.repeat(self._stacked[:1], step, axis=0)
        columns = slice(*self._offsets[index : index + 2])
        for start in range(0, len(variants), step):
            count = len(variants[start : start + step])
            X = self._stacked[:count].reshape(-1, feature_count)
            X[:, columns] = self._encode_column(index, variants[start : start + step].ravel())
            with report_stage(start / len(variants), (start + count) / len(variants)):
                outputs = predict(
                    task.encoder.normalise_rows(X.copy()) if task.recipe.scaling == "unit" else X
                )
            self._stacked[:count, :, columns] = self._blocks[index]
            yield from (each[self.is_scored] for each in np.split(outputs, count))

    def _predict_class_columns(self, X: Array) -> Array:
        task, model = self.checkpoint.task, self.checkpoint.model
        if not self.has_probabilities:
            return np.asarray(model.predict(X)[:, None] == np.arange(task.n_outputs), np.float64)
        probabilities = np.zeros((len(X), task.n_outputs))
        classes = self.checkpoint.snapshot.arrays["classes"]
        probabilities[:, classes] = getattr(model, "predict_proba")(X)  # noqa: B009
        return probabilities

    def _predict_targets(self, X: Array) -> Array:
        task, model = self.checkpoint.task, self.checkpoint.model
        if not self.is_series:
            return model.predict(X) if task.recipe.classify else task.encoder.decode_outputs(model.predict(X))
        inputs, feedback = np.hsplit(X, [task.n_features])
        targets = feedback if feedback.size else self._series.targets
        series = replace(self._series, inputs=inputs, targets=targets)
        return task.encoder.decode_outputs(cast(SeriesModel, model).predict_series(series))

    def _select_row_limit(self) -> int:
        arrays = self.checkpoint.snapshot.arrays
        size = sum(array.size for key, array in arrays.items() if not key.startswith("optimiser"))
        operations_per_row = (size + 10 * self.checkpoint.task.n_features) * len(self.columns)
        return int(np.clip(_MAX_OPERATIONS / operations_per_row, MIN_ROW_COUNT, MAX_ROW_COUNT))

    def _select_samples(self) -> Array:
        samples = np.flatnonzero(self.checkpoint.task.parts == self.part)
        if len(samples) < 2:
            raise WorkbenchError(
                tr("This needs at least two validation rows, or two training rows."), "split"
            )
        self.available_count = len(samples)
        if len(samples) > self.max_rows:
            samples = np.sort(np.random.default_rng(0).choice(samples, self.max_rows, replace=False))
        self.is_scored = self.is_movable = np.ones(len(samples), bool)
        return samples

    def _select_steps(self) -> Array:
        """Select the scored steps, in evenly spaced blocks if there are too many, and the steps before."""
        task, model = self.checkpoint.task, self.checkpoint.get_model(SeriesModel)
        rows = task.get_series_rows()
        steps = np.flatnonzero(np.isin(rows, evaluate(model, task, self.part).samples))
        self.available_count, context_length = len(steps), len(rows)
        if len(steps) > self.max_rows:
            length = min(_BLOCK_LENGTH, self.max_rows)
            starts = np.linspace(0, len(steps) - length, self.max_rows // length).astype(int)
            steps = steps[np.unique(starts[:, None] + np.arange(length))]
            context_length = model.memory_length + _STATE_LENGTH
        indices = np.arange(steps[-1] + 1)
        distances = steps[np.searchsorted(steps, indices)] - indices  # to the next scored step
        indices, distances = indices[distances <= context_length], distances[distances <= context_length]
        self._series = task.get_series().select_rows(indices)
        self.is_scored = (distances == 0) & ~np.isnan(model.predict_series(self._series)).any(axis=1)
        self.is_movable = distances <= model.memory_length
        return rows[indices]

    def _read_column(self, column: InputColumn, rows: Array) -> Array:
        dataset = self.checkpoint.task.dataset
        cells = dataset.frame[column.name].iloc[rows]
        if not column.categories:
            return column.features[0].read_values(cells)
        codes = encode_categories(cells, column.categories, dataset.keeps_spellings)[0]
        return np.where(codes < 0, np.nan, codes)

    def _encode_column(self, index: int, values: Array) -> Array:
        """Return the features of input `index`. A time series keeps its missing cells, and so its rows."""
        column = self.columns[index]
        block = np.empty((len(values), len(column.features)))
        for code, feature in enumerate(column.features):
            scaled = feature.scale_values(values == code if column.categories else values)
            block[:, code] = np.where(
                np.isnan(values), (feature.mean - feature.offset) / feature.scale, scaled
            )
        if self.is_series:
            block[np.isnan(self.values[:, index])] = np.nan
        return block
