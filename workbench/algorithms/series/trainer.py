"""Training on the rows of a series whose delays are filled."""

from dataclasses import replace

import numpy as np

from workbench.algorithms.contract import EpochContext, Snapshot, TrainingSamples, Updates
from workbench.algorithms.engine.sequences import SequenceLayout
from workbench.algorithms.series.network import CLOSED_LOOP_KEY, DelayNetwork
from workbench.algorithms.series.time_series import TimeSeries
from workbench.algorithms.series.unrolling import UnrolledSeries
from workbench.algorithms.supervised.early_stopping import EpochGenerator, strip_training_state
from workbench.algorithms.supervised.layered.trainer import LayeredTrainer
from workbench.algorithms.supervised.target_scaling import get_target_scaling
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr


class SeriesTrainer(LayeredTrainer):
    """Validation rows read the rows before them, but no training row reads a later one."""

    learner: DelayNetwork

    def __init__(self, learner: DelayNetwork, series: TimeSeries) -> None:
        unrolled = UnrolledSeries.from_series(learner, series)
        targets, is_validation = series.targets[unrolled.rows], series.is_validation[unrolled.rows]
        is_scored = ~np.isnan(targets).any(axis=1) & (unrolled.positions >= learner.warm_up_length)
        architecture = learner.create_architecture(unrolled.inputs.shape[1], targets.shape[1])

        def select_subset(mask: Array) -> tuple[tuple[Array, Array], SequenceLayout | None]:
            if not architecture.has_layer_delays:
                return (as_readonly(unrolled.inputs[mask]), as_readonly(targets[mask])), None
            is_required = unrolled.mask_required_rows(mask)
            subset = unrolled.select_rows(is_required)
            subset_targets = np.where(mask[:, None], targets, 0.0)[is_required]
            layout = subset.create_layout(len(architecture.layers) - 1, mask[is_required])
            return (as_readonly(subset.inputs), as_readonly(subset_targets)), layout

        if not (is_scored & ~is_validation).any():
            raise _create_no_rows_error(int((~series.is_validation).sum()), learner.memory_length)
        training, training_layout = select_subset(is_scored & ~is_validation)
        validation, validation_layout = select_subset(is_scored & is_validation)
        samples = TrainingSamples(*training, validation if len(validation[0]) else None)
        super().__init__(learner, samples, training_layout, validation_layout)

    def initialise_weights(self, context: EpochContext) -> EpochGenerator:
        snapshot = yield from super().initialise_weights(context)
        if self.learner.feedback_delays and get_target_scaling(snapshot.arrays):
            message = tr("With feedback delays, the output function must cover the targets. Choose linear.")
            raise WorkbenchError(message, "output_activation")
        return snapshot

    def start_training(self, context: EpochContext) -> Updates:
        return self._record_loop(super().start_training(context))

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        # The losses of an open and a closed loop are not comparable, so a change starts a new record.
        if (CLOSED_LOOP_KEY in previous.arrays) != self.learner.is_closed_loop:
            previous = replace(previous, arrays=strip_training_state(previous.arrays))
        return self._record_loop(super().train_epoch(previous, context))

    def _record_loop(self, updates: Updates) -> Updates:
        for update in updates:
            if isinstance(update, Snapshot) and self.learner.is_closed_loop:
                update = replace(update, arrays={**update.arrays, CLOSED_LOOP_KEY: np.array(1.0)})
            yield update


def _create_no_rows_error(row_count: int, memory_length: int) -> WorkbenchError:
    # scikit-learn's estimator checks match the text "1 sample".
    message = tr(
        "None of the {rows} sample(s) for training has a target and values at all its delays, which reach "
        "{n} steps back. Shorten the delays, or leave out inputs that have many missing values.",
        rows=format_count(row_count),
        n=format_count(memory_length),
    )
    return WorkbenchError(message, "data")
