"""The adaptive filter: an ADALINE behind a tapped delay line."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.parameters import declare_epochs
from workbench.algorithms.contract import Schedule
from workbench.algorithms.engine.architecture import Connection
from workbench.algorithms.series.base import SeriesLearner
from workbench.algorithms.series.settings import DelaySettings, declare_feedback_delays, declare_input_delays
from workbench.algorithms.series.time_series import TimeSeries
from workbench.algorithms.series.trainer import SeriesTrainer
from workbench.algorithms.series.unrolling import stack_network_inputs
from workbench.algorithms.supervised.single_layer.base import SingleLayerLearner
from workbench.algorithms.supervised.single_layer.widrow_hoff import WidrowHoffSettings, WidrowHoffTrainer
from workbench.arrays import Array
from workbench.i18n import tr_noop


@dataclass(eq=False, repr=False)
class AdaptiveFilter(WidrowHoffSettings, DelaySettings, SeriesLearner, SingleLayerLearner):
    """a(t) = Σ w·x(t − d) + Σ w·y(t − d) + b, over the input delays and the feedback delays d.

    The weights adapt after each time step, in time order, by the Widrow–Hoff rule.
    """

    title = tr_noop("Adaptive filter")
    summary = tr_noop(
        "An ADALINE reads delayed inputs and adapts at every time step, as in noise cancellation."
    )
    matlab = "linearlayer, newlin, adapt"
    icon = "mdi6.sine-wave"

    input_delays: tuple[int, ...] = declare_input_delays((0, 1))
    feedback_delays: tuple[int, ...] = declare_feedback_delays(())
    epochs: int = declare_epochs(10)

    def get_activations(self) -> tuple[str, ...]:
        return ("linear",)

    def list_layer_connections(self, layer_index: int) -> list[Connection]:
        return []

    def make_series_trainer(self, series: TimeSeries) -> AdaptiveFilterTrainer:
        return AdaptiveFilterTrainer(self, series)

    def adapt(self, X: ArrayLike | None, y: ArrayLike) -> Array:
        """Continue from the current weights for one pass over a series, and return the outputs meanwhile.

        Each output precedes its own update, so `y` minus the outputs is the signal without its noise. A row
        whose delays are not filled, or that has no target, gives NaN. The shape is that of `predict`.
        """
        if not hasattr(self, "snapshot_"):
            self.fit(cast(ArrayLike, X), y, schedule=Schedule(0, 0, 0))
        series = self._validate_fitted_series(X, y)
        trainer = self.make_series_trainer(series)
        adapted_outputs = self.run_adaptation(trainer)
        outputs = np.full((len(series), *adapted_outputs.shape[1:]), np.nan)
        outputs[trainer.sample_rows] = adapted_outputs
        return outputs


class AdaptiveFilterTrainer(SeriesTrainer, WidrowHoffTrainer):
    """Its automatic learning rate converges within a pass, so that the weights can follow a drift."""

    learner: AdaptiveFilter
    is_tracking = True

    def __init__(self, learner: AdaptiveFilter, series: TimeSeries) -> None:
        super().__init__(learner, series)
        self._series = series

    @cached_property
    def sample_rows(self) -> Array:
        """The index in the series of each training sample."""
        values = np.hstack([stack_network_inputs(self.learner, self._series), self._series.targets])
        return np.flatnonzero(~np.isnan(values).any(axis=1) & ~self._series.is_validation)
