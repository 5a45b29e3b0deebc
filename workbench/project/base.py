"""The base classes of `Network` and `Checkpoint`: their state, and prediction.

Analysis, simulation and the holdout rule depend only on these, so `network.py` can use them without a cycle.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.algorithms.contract import Capability, Snapshot, WeightBlock
from workbench.algorithms.protocols import (
    ClusterModel,
    LatticeModel,
    LayeredModel,
    MemoryModel,
    Model,
    SeriesModel,
)
from workbench.arrays import Array
from workbench.data.dataset import Dataset
from workbench.data.encoder import EncodedInputs
from workbench.data.preparation.new_rows import prepare_new_rows
from workbench.i18n import tr
from workbench.names import make_unique_name
from workbench.progress import raise_if_cancelled
from workbench.project.notebook_summary import format_summary_html
from workbench.project.prediction.recall import build_recall_columns, decode_recalled_states
from workbench.training.history import History
from workbench.training.series.tables import predict_table
from workbench.training.training_data import TrainingData

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner

_LOCK_POLL_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Predictions:
    """A network's outputs for the usable rows of a table."""

    encoded: EncodedInputs
    outputs: Array  # winners or recalled patterns (-1 for none), class codes, or scaled values
    distances: Array | None = None
    states: Array | None = None  # a memory's recalled states of ±1, of shape (rows, neurons)


@dataclass(frozen=True, eq=False, repr=False)
class BaseNetwork(ABC):
    """A network's state. `Network` adds training and editing."""

    name: str
    history: History
    # JSON values added by analysis, such as cluster names.
    annotations: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        status = "untrained" if self.history.latest is None else f"epoch {self.history.epoch}"
        return f"<{type(self).__name__} {self.name!r}: {type(self.learner).__name__}, {status}>"

    def _repr_html_(self) -> str:
        return format_summary_html(self.name, self.history, self.history.latest)

    @property
    def learner(self) -> Learner:
        return self.history.segment.learner

    @property
    def task(self) -> TrainingData:
        return self.history.segment.task

    def has_capability(self, capabilities: Capability) -> bool:
        return self.learner.has_capability(capabilities)

    def with_annotations(self, **annotations: Any) -> Self:
        """Return a copy in which these `annotations` are added or replaced."""
        return replace(self, annotations={**self.annotations, **annotations})

    @abstractmethod
    def at(self, epoch: int | None = None) -> BaseCheckpoint:
        """Return the checkpoint at `epoch`; by default, the latest."""

    @abstractmethod
    def initialize(self) -> Self:
        """Return the network with its weights of epoch 0. One that has weights is returned unchanged."""


@dataclass(frozen=True, eq=False, repr=False)
class BaseCheckpoint[NetworkT: BaseNetwork = BaseNetwork]:
    """A network at one epoch. `Checkpoint` adds simulation."""

    network: NetworkT
    snapshot: Snapshot
    _cache: dict[Hashable, tuple[Lock, list[Any]]] = field(default_factory=dict, init=False, repr=False)

    def __repr__(self) -> str:
        learner_name = type(self.network.learner).__name__
        return f"<{type(self).__name__} of {self.network.name!r}: {learner_name}, epoch {self.epoch}>"

    def _repr_html_(self) -> str:
        return format_summary_html(self.network.name, self.network.history, self.snapshot)

    def get_or_compute[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return the value cached under `key`. Concurrent callers share one call of `compute`."""
        lock, results = self._cache.setdefault(key, (Lock(), []))
        while not lock.acquire(timeout=_LOCK_POLL_SECONDS):
            raise_if_cancelled()
        try:
            if not results:
                results.append(compute())
        finally:
            lock.release()
        return cast(Result, results[0])

    @property
    def epoch(self) -> int:
        return self.snapshot.epoch

    @property
    def task(self) -> TrainingData:
        return self.network.history.get_segment(self.epoch).task

    @cached_property
    def model(self) -> Model:
        """The fitted estimator. `get_model` gives it the type of a capability."""
        learner = self.network.history.get_segment(self.epoch).learner
        return cast("Model", learner.with_snapshot(self.snapshot, self.task.n_features))

    def get_model[Interface: Model](self, protocol: type[Interface]) -> Interface:
        """Return `model` as one of `algorithms.protocols`. Raises `TypeError` if it lacks those members."""
        if not isinstance(self.model, protocol):
            raise TypeError(f"{type(self.model).__name__} does not implement {protocol.__name__}")
        return self.model

    def has_capability(self, capabilities: Capability) -> bool:
        return self.network.has_capability(capabilities)

    @cached_property
    def predictions(self) -> Predictions:
        """The predictions for the network's own data, one per row of `task.X`."""
        encoded = EncodedInputs(self.task.X, self.task.rows, self.task.notes)
        if self.has_capability(Capability.TIME_SERIES):
            return self._predict_series(self.task.dataset, encoded)
        if self.has_capability(Capability.CLUSTERS) and self.snapshot.winners is not None:
            if (distances := self.snapshot.distances) is None:
                distances = self._predict_encoded(encoded).distances
            return Predictions(encoded, self.snapshot.winners, distances)
        if "labels" in self.snapshot.arrays:
            return Predictions(encoded, self.snapshot.arrays["labels"])
        return self._predict_encoded(encoded)

    def compute_predictions(self, rows: Dataset | pd.DataFrame | ArrayLike) -> Predictions:
        """Encode `rows`, which are in original units, and return the predictions for the usable ones."""
        dataset = self.task.encoder.to_dataset(rows)
        if dataset.frame is self.task.dataset.frame:
            return self.predictions
        dataset, notes = prepare_new_rows(self.task.dataset, dataset, self.task.recipe.inputs)
        encoded = self.task.encoder.encode(dataset)
        encoded = replace(encoded, notes=(*notes, *encoded.notes))
        if self.has_capability(Capability.TIME_SERIES):
            return self._predict_series(dataset, encoded)
        return self._predict_encoded(encoded)

    def predict(self, rows: Dataset | pd.DataFrame | ArrayLike) -> Array:
        """Return one prediction per sample of `rows`, in original units.

        Winners count from 0, with -1 for noise or no result; classes are names, with None for no result;
        values have shape (samples,) or (samples, targets), with NaN for no result. A memory returns its
        recalled patterns, of shape (samples, inputs).
        """
        encoder = self.task.encoder
        dataset = encoder.to_dataset(rows)
        predictions = self.compute_predictions(dataset)
        if predictions.states is not None:
            patterns = decode_recalled_states(self.get_model(MemoryModel), encoder, predictions.states)
            return _scatter_to_rows(patterns, predictions, len(dataset), np.nan)
        if self.has_capability(Capability.REGRESSION):
            values = _scatter_to_rows(
                encoder.decode_outputs(predictions.outputs), predictions, len(dataset), np.nan
            )
            return values[:, 0] if values.shape[1] == 1 else values
        codes = _scatter_to_rows(predictions.outputs, predictions, len(dataset), -1)
        return (
            np.array([*encoder.classes, None])[codes]
            if self.has_capability(Capability.CLASSIFICATION)
            else codes
        )

    def build_result_columns(self, predictions: Predictions, row_count: int) -> pd.DataFrame:
        """Return `predictions` as a frame of `row_count` rows. Winners count from 1; noise is 0."""
        encoder, columns = self.task.encoder, dict[str, Any]()
        if self.has_capability(Capability.REGRESSION):
            for output, values in zip(
                encoder.outputs, encoder.decode_outputs(predictions.outputs).T, strict=True
            ):
                columns[tr("predicted {name}", name=output.name)] = values
        elif self.has_capability(Capability.CLASSIFICATION):
            name = tr("predicted {name}", name=encoder.recipe.targets[0])
            columns[name] = pd.Categorical.from_codes(predictions.outputs, encoder.classes)
        elif predictions.states is not None:
            memory = self.get_model(MemoryModel)
            columns = build_recall_columns(memory, self.task, predictions.outputs, predictions.states)
        else:
            columns[tr(self.model.unit)] = pd.array(predictions.outputs + 1, dtype="Int64")
            if self.has_capability(Capability.LATTICE):
                row, col = np.divmod(predictions.outputs, self.get_model(LatticeModel).lattice_.cols)
                columns[tr("map row")] = pd.array(row + 1, dtype="Int64")
                columns[tr("map column")] = pd.array(col + 1, dtype="Int64")
            if predictions.distances is not None:
                columns[tr("distance")] = predictions.distances
        return pd.DataFrame(columns, index=predictions.encoded.rows).reindex(pd.RangeIndex(row_count))

    def get_weights(self, block: WeightBlock, user_units: bool = True) -> Array:
        """Return `block`'s weights, one row per neuron; with `user_units`, prototypes are unscaled."""
        values = self.snapshot.arrays[block.key]
        values = values.reshape(len(values), -1)
        return self.task.encoder.to_user_units(values) if block.is_in_input_space and user_units else values

    def get_column_names(self, block: WeightBlock) -> tuple[str, ...]:
        """Return the name of the source of each column of `block`: an input, a lag, or a number from 1."""
        encoder = self.task.encoder
        if self.has_capability(Capability.TIME_SERIES):
            model = self.get_model(SeriesModel)
            return model.name_weight_columns(block.key, encoder.names, encoder.recipe.targets)
        column_count = self.get_weights(block, user_units=False).shape[1]
        if block.reads_inputs and len(encoder.names) == column_count:
            return encoder.names
        if self.has_capability(Capability.LAYERS):
            architecture = self.get_model(LayeredModel).architecture_
            index = [each.key for each in self.model.get_weight_blocks()].index(block.key)
            if len(architecture.layers[index].connections) > 1:
                names: list[str] = []
                for name in architecture.name_columns(index, encoder.names):
                    names.append(make_unique_name(name, names))
                return tuple(names)
        return tuple(str(column + 1) for column in range(column_count))

    def _predict_series(self, dataset: Dataset, encoded: EncodedInputs) -> Predictions:
        outputs, notes = predict_table(self.get_model(SeriesModel), self.task, dataset, encoded.X)
        return Predictions(replace(encoded, notes=(*encoded.notes, *notes)), outputs)

    def _predict_encoded(self, encoded: EncodedInputs) -> Predictions:
        if self.has_capability(Capability.MEMORY):
            memory = self.get_model(MemoryModel)
            states = memory.recall_states(memory.encode_states(encoded.X)) if len(encoded.X) else encoded.X
            return Predictions(encoded, memory.match_patterns(states), states=states)
        if not len(encoded.X):
            return Predictions(
                encoded,
                np.empty(0, np.int32),
                np.empty(0) if self.has_capability(Capability.CLUSTERS) else None,
            )
        if self.has_capability(Capability.CLUSTERS):
            return Predictions(encoded, *self.get_model(ClusterModel).find_winners(encoded.X))
        return Predictions(encoded, self.model.predict(encoded.X))


def _scatter_to_rows(values: Array, predictions: Predictions, row_count: int, fill_value: float) -> Array:
    """Place `values` at their rows in an array of `row_count` rows; the others get `fill_value`."""
    aligned = np.full((row_count, *values.shape[1:]), fill_value)
    aligned[predictions.encoded.rows] = values
    return aligned
