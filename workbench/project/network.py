"""`Network` and `Checkpoint`, which refer to each other. Every edit returns a new network."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.algorithms.contract import Capability, Preset, Progress, Schedule, Snapshot
from workbench.arrays import Array
from workbench.data.dataset import Dataset
from workbench.data.encoder import MAX_MAGNITUDE, Encoder
from workbench.data.preparation.new_rows import add_derived_columns
from workbench.data.recipe import Recipe, get_default_scaling
from workbench.data.time_index import add_time_index
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.edits.initial_weights import (
    EDITED_NOTE,
    IMPORTED_NOTE,
    encode_frame_parameters,
    find_edited_checkpoint,
    get_array_parameters,
    merge_edited_arrays,
    rescale_array_parameters,
)
from workbench.project.prediction.forecast import build_forecast_table
from workbench.project.prediction.simulation import build_result_table
from workbench.training.history import History, HistoryRecorder, Segment, describe_substitution
from workbench.training.long_jobs import estimate_remaining_seconds
from workbench.training.memory import require_memory
from workbench.training.series.columns import adapt_to_series
from workbench.training.splits import Part, Split, SplitReason
from workbench.training.tracking import track_updates
from workbench.training.training_data import (
    TrainingData,
    create_default_recipe,
    create_default_split,
    find_textbook_preset,
)

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner

_INITIALIZATION_PARAMETERS = {"init", "centres"}  # they select the initial weights


def _emit_warning(message: str) -> None:
    warnings.warn(message, stacklevel=3)


class Network(BaseNetwork):
    """An immutable learner with its training data and history."""

    @classmethod
    def create(
        cls,
        name: str,
        learner: Learner,
        dataset: Dataset | pd.DataFrame,
        recipe: Recipe | None = None,
        split: Split | None = None,
        parts: Array | None = None,
    ) -> Self:
        """Create an untrained network: `initialize` gives it epoch 0, and `trained` all its epochs.

        `parts`, of shape (rows,), fixes each row's subset. A DataFrame of initial weights is matched to the
        inputs by name, and is in original units; an array is in scaled units.
        """
        dataset = _as_dataset(dataset, learner)
        recipe = recipe or create_default_recipe(learner, dataset)
        if learner.has_capability(Capability.TARGETS) and not recipe.targets:
            raise WorkbenchError(tr("Choose the column to predict."), "targets")
        _require_compatible_data(learner, dataset, recipe)
        learner, recipe = adapt_to_series(learner, recipe)
        split = split or create_default_split(dataset, find_textbook_preset(learner))
        return cls(
            name, _create_empty_history(learner, TrainingData.from_recipe(dataset, recipe, split, parts))
        )

    @classmethod
    def from_weights(cls, name: str, learner: Learner, encoder: Encoder, arrays: Mapping[str, Array]) -> Self:
        """Create a finished network from imported `arrays`. It has no data until `with_data`."""
        learner.check_parameters()
        segment = Segment(learner, TrainingData.create_empty(encoder), 0, Schedule(0, 0, 0), (IMPORTED_NOTE,))
        return cls(name, History((segment,), (Snapshot(arrays),)))

    def at(self, epoch: int | None = None) -> Checkpoint:
        """Return the checkpoint at `epoch`; by default, the latest.

        For a dropped epoch that is not reproducible, it warns and returns the nearest stored epoch.
        """
        if self.history.latest is None:
            raise WorkbenchError(tr("“{name}” has no weights yet. Train it first.", name=self.name))
        if epoch is not None and epoch < 0:
            raise WorkbenchError(tr("The epoch must be from 0 to {last}.", last=self.history.epoch))
        if epoch is None or epoch >= self.history.epoch:
            return Checkpoint(self, self.history.latest)
        snapshot = self.history.get_snapshot(epoch)
        if snapshot.epoch != epoch:
            _emit_warning(describe_substitution(epoch, snapshot.epoch))
        return Checkpoint(self, snapshot)

    def predict(self, rows: Dataset | pd.DataFrame | ArrayLike) -> Array:
        """Predict `rows`, in original units, with the latest weights. See `Checkpoint.predict`."""
        return self.at().predict(rows)

    def forecast(self, steps: int, future: Dataset | pd.DataFrame | ArrayLike | None = None) -> pd.DataFrame:
        """Forecast a time series with the latest weights. See `Checkpoint.forecast`."""
        return self.at().forecast(steps, future)

    def initialize(self) -> Self:
        return self.trained(until=0)

    def trained(
        self, on_update: Callable[[Snapshot | Progress], object] | None = None, until: int | None = None
    ) -> Self:
        """Train on this thread, to the end or to epoch `until`. `on_update` receives each update."""
        history, recorder = self.history, HistoryRecorder(self.history)
        if history.finished or (history.latest is not None and until is not None and history.epoch >= until):
            return self
        _require_trainable(self.learner, self.task)
        segment = history.segment
        last_epoch = segment.schedule.last if until is None else until
        estimate = estimate_remaining_seconds(history) if last_epoch == segment.schedule.last else 0.0
        updates = track_updates(segment.iter_updates(history.latest), history.epoch, last_epoch, estimate)
        with closing(updates):
            for update in updates:
                if on_update:
                    on_update(update)
                if isinstance(update, Snapshot):
                    recorder.add_snapshot(update)
                    if update.epoch == until:
                        break
        return replace(self, history=recorder.build_history())

    def reinitialize(self, training_data: TrainingData | None = None, **values: Any) -> Self:
        """Return an untrained copy, optionally with other training data or parameter `values`.

        Cluster names follow their rows. Edited weights are discarded if only the seed or the initialisation
        method changes; otherwise those whose shapes match become epoch 0.
        """
        keep_weights = training_data is not None or not values.keys() <= {
            *_INITIALIZATION_PARAMETERS,
            "random_state",
        }
        return self._reset_history(training_data or self.task, values, keep_weights)

    def with_preset(self, preset: Preset) -> Self:
        """Reinitialise with the parameters and scaling of `preset`. An automatic split follows it too."""
        training_data, values = self.task, type(self.learner)(**preset.values).get_params(deep=False)
        recipe = replace(
            training_data.recipe, scaling=get_default_scaling(training_data.dataset, preset.scaling)
        )
        split, parts = training_data.split, training_data.table_parts
        if split is not None and split.reason not in (None, SplitReason.IMPORTED, SplitReason.GIVEN_SETS):
            preset_split = create_default_split(training_data.dataset, preset)
            if (preset_split.reason == SplitReason.TEXTBOOK) != (split.reason == SplitReason.TEXTBOOK):
                split, parts = preset_split, None
        if recipe != training_data.recipe or split is not training_data.split:
            training_data = TrainingData.from_recipe(training_data.dataset, recipe, split, parts)
        return self.reinitialize(training_data, **values)

    def inherit_edits(self, source: Network, keep_weights: bool = True) -> Self:
        """Return this untrained network with the cluster names and edited weights of `source`."""
        learner = rescale_array_parameters(self.learner, source, self.task.encoder)
        network = replace(self, history=_create_empty_history(learner, self.task))._inherit_names(
            source, refitted=True
        )
        if not keep_weights or type(learner) is not type(source.learner):
            return network
        old_points, new_points = get_array_parameters(source.learner), get_array_parameters(self.learner)
        if any(not np.array_equal(new_points[name], old_points.get(name, ())) for name in new_points):
            return network
        if (edited := find_edited_checkpoint(source, self.task)) is None:
            return network
        initialized = network.initialize()
        if (arrays := merge_edited_arrays(edited, initialized.at())) is None:
            return network
        snapshot = _evaluate_arrays(learner, self.task, arrays)
        if IMPORTED_NOTE in source.history.segments[0].notes:
            initialized = initialized._start_segment(IMPORTED_NOTE)
        return initialized._start_segment(EDITED_NOTE, snapshot)

    def rewound(self, epoch: int, notify: Callable[[str], object] = _emit_warning) -> Self:
        """Truncate the history at `epoch`. If the nearest stored epoch is used, `notify` gets a message."""
        network = replace(self, history=self.history.rewind_to(epoch))
        if network.history.epoch != min(epoch, self.history.epoch):
            notify(describe_substitution(epoch, network.history.epoch))
        return network if network.task is self.task else network._inherit_names(self)

    def requires_restart(self, *names: str) -> bool:
        """Whether changing the parameters `names` reinitialises the network."""
        if self.history.latest is None or not self.has_capability(Capability.EPOCHS):
            return True
        return any(self.learner.get_parameter_specs()[name].restarts for name in names)

    def with_parameters(self, **values: Any) -> Self:
        """Apply parameter `values` from the next epoch on, or reinitialise if one of them requires it."""
        if self.requires_restart(*values):
            keep_weights = not values or not values.keys() <= _INITIALIZATION_PARAMETERS
            restarted, latest = self._reset_history(self.task, values, keep_weights), self.history.latest
            if latest is None or (snapshot := restarted.learner.reuse_fit(latest, values)) is None:
                return restarted
            history = restarted.history.start_segment(restarted.history.segment, snapshot)
            return replace(self, history=history)._inherit_names(self)
        learner, epoch = self.learner.clone_with(**values), self.history.epoch
        learner.check_parameters()
        schedule = self.history.segment.schedule
        if self.history.finished:
            # With new parameters, further training starts their schedule from its beginning.
            schedule = replace(
                schedule if set(values) == {"epochs"} else learner.create_schedule(epoch), last=epoch
            )
        elif "epochs" in values and epoch < schedule.origin + schedule.length:
            schedule = replace(
                learner.create_schedule(schedule.origin), last=max(schedule.origin + learner.epochs, epoch)
            )
        elif "epochs" in values:
            schedule = replace(schedule, last=epoch + learner.epochs)
        return self._start_segment(tr_noop("Settings changed"), learner=learner, schedule=schedule)

    def extend_schedule(self, epochs: int | None = None) -> Self:
        """Extend the schedule by `epochs`. Rates that have decayed stay at their final values."""
        self.task.require_rows()
        if not self.has_capability(Capability.EPOCHS):
            raise WorkbenchError(tr("“{name}” does not train in epochs.", name=self.name), "epochs")
        epoch, schedule = self.history.epoch, self.history.segment.schedule
        length = self.learner.epochs if epochs is None else epochs
        self.learner.get_parameter_specs()["epochs"].validate_value(length)
        if schedule.origin == epoch and schedule.length:
            schedule = replace(schedule, length=length)
        return self._start_segment(
            tr_noop("Trained further"), schedule=replace(schedule, last=epoch + length)
        )

    def with_weights(self, key: str, values: ArrayLike) -> Self:
        """Replace the array `key` of the latest snapshot with `values`, in scaled units."""
        checkpoint = self.at()
        old_array = checkpoint.snapshot.arrays[key]
        with np.errstate(over="ignore"):  # a float32 overflow is rejected below
            array = np.array(values, dtype=old_array.dtype).reshape(old_array.shape)
        if not (np.abs(array, dtype=np.float64) < MAX_MAGNITUDE).all():
            raise WorkbenchError(tr("Weights must be finite numbers."))
        arrays = checkpoint.model.apply_weight_edit(checkpoint.snapshot, key, array)
        return self._start_segment(EDITED_NOTE, _evaluate_arrays(self.learner, self.task, arrays))

    def with_data(
        self, dataset: Dataset | pd.DataFrame, parts: Array | None = None, note: str = tr_noop("Data changed")
    ) -> Self:
        """Keep the weights and recipe, and train on `dataset` from the next epoch on.

        `parts`, of shape (rows,), fixes each row's subset. A learner without epochs is refitted, unless it
        was imported and has had no data yet.
        """
        dataset, is_imported, latest = (
            _as_dataset(dataset, self.learner),
            not len(self.task.X),
            self.history.latest,
        )
        dataset = add_derived_columns(
            self.task.dataset, dataset, (*self.task.recipe.inputs, *self.task.recipe.targets)
        )
        earlier_training_data = {segment.task for segment in self.history.segments}
        keeps_weights = self.has_capability(Capability.EPOCHS) and self.history.epoch > 0
        training_data = self.task.with_dataset(dataset, parts, earlier_training_data, keeps_weights)
        if latest is None or not (is_imported or self.has_capability(Capability.EPOCHS)):
            return self.reinitialize(training_data)
        return self._start_segment(
            note, _evaluate_arrays(self.learner, training_data, latest.arrays), task=training_data
        )._inherit_names(self)

    def _reset_history(
        self, training_data: TrainingData, values: Mapping[str, Any], keep_weights: bool
    ) -> Self:
        learner = self.learner.clone_with(**values)
        learner.check_parameters()
        if (
            len(training_data.X)
            and training_data.split
            and training_data.split.reason == SplitReason.IMPORTED
        ):
            # Without the imported weights, rows can be held out again.
            has_edits = keep_weights and find_edited_checkpoint(self, training_data) is not None
            if not has_edits and not get_array_parameters(learner):
                training_data = TrainingData.from_encoder(
                    training_data.dataset, training_data.encoder, Split()
                )
        segment = Segment(learner, training_data, 0, learner.create_schedule())
        annotations = {key: value for key, value in self.annotations.items() if key == "bitmap"}
        network = replace(self, history=History((segment,)), annotations=annotations)
        return network.inherit_edits(self, keep_weights)

    def _inherit_names(self, source: Network, refitted: bool = False) -> Self:
        if not source.annotations.get("cluster_names"):
            return self
        from workbench.project.analysis.clusters import transfer_names  # it loads numba and SciPy

        return self.with_annotations(**transfer_names(source, self, refitted))

    def _start_segment(self, note: str, snapshot: Snapshot | None = None, **changes: Any) -> Self:
        segment = replace(self.history.segment, first_epoch=self.history.epoch, notes=(note,), **changes)
        return replace(self, history=self.history.start_segment(segment, snapshot or self.at().snapshot))


class Checkpoint(BaseCheckpoint[Network]):
    """A network at one epoch: the input of views, analysis and exporters."""

    def simulate(self, dataset: Dataset | pd.DataFrame | None = None, *, show_test: bool = False) -> Dataset:
        """Return `dataset`, by default the training table, with the predictions as further columns.

        A DataFrame's index is kept. Test rows and their duplicates get no prediction unless `show_test` is
        true or the test result has been shown in the window.
        """
        table = None if dataset is None else self.task.encoder.to_dataset(dataset)
        result = build_result_table(self, table, show_test)
        index = dataset.index if isinstance(dataset, pd.DataFrame) else result.caller_index
        if index is None:
            return result
        raw_cells = None if result.raw_cells is None else result.raw_cells.set_axis(index)
        return replace(result, frame=result.frame.set_axis(index), raw_cells=raw_cells)

    def forecast(
        self,
        steps: int,
        future: Dataset | pd.DataFrame | ArrayLike | None = None,
        *,
        history: Dataset | pd.DataFrame | ArrayLike | None = None,
        hold_inputs: bool = False,
    ) -> pd.DataFrame:
        """Return the closed-loop forecast of `steps` time steps after the last target, in original units.

        The series is `history`, by default the network's own table. Its rows after the last target supply
        future inputs, and so do the rows of `future`, in time order. With `hold_inputs`, an input that is
        still unknown keeps its last value.
        """
        return build_forecast_table(self, steps, future, history, hold_inputs)


def _as_dataset(table: Dataset | pd.DataFrame, learner: Learner) -> Dataset:
    if not isinstance(table, Dataset):
        from workbench.data.readers import read_frame

        table = read_frame(pd.DataFrame(table))
    return add_time_index(table) if learner.has_capability(Capability.TIME_SERIES) else table


def _create_empty_history(learner: Learner, training_data: TrainingData) -> History:
    if reason := learner.get_unavailable_reason():
        raise WorkbenchError(reason, "kind")
    learner.check_parameters()
    _require_trainable(learner, training_data)
    require_memory(learner.estimate_memory(len(training_data.X), training_data.n_features))
    return History(
        (
            Segment(
                encode_frame_parameters(learner, training_data.encoder),
                training_data,
                0,
                learner.create_schedule(),
            ),
        )
    )


def _require_compatible_data(learner: Learner, dataset: Dataset, recipe: Recipe) -> None:
    if learner.has_capability(Capability.IMAGES) and dataset.pictures is None:
        raise WorkbenchError(tr("This network takes images, and the data has none."), "data")
    if not learner.has_capability(Capability.IMAGES) and dataset.pictures is not None and not recipe.inputs:
        raise WorkbenchError(tr("This data is images. Choose a convolutional network for it."), "kind")


def _require_trainable(learner: Learner, training_data: TrainingData) -> None:
    training_data.require_rows()
    _require_compatible_data(learner, training_data.dataset, training_data.recipe)
    if (
        training_data.encoder.features
        and not learner.has_capability(Capability.MISSING_VALUES)
        and np.isnan(training_data.X.sum())
    ):
        message = tr("This network cannot leave empty cells out. Fill them, or drop their rows.")
        raise WorkbenchError(message, "gaps")
    if not (training_data.parts == Part.TRAIN).any():
        raise WorkbenchError(tr("No row with a target is left to train on."), "targets")


def _evaluate_arrays(learner: Learner, training_data: TrainingData, arrays: Mapping[str, Array]) -> Snapshot:
    if not len(training_data.X):
        return Snapshot(arrays)
    _require_trainable(learner, training_data)
    return learner.clone_with().prepare_trainer(**training_data.get_fit_arguments()).evaluate_weights(arrays)
