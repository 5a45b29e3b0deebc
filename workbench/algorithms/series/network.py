"""The layers of a time-series network, and their response to a `TimeSeries`."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.contract import LayerDescription, WeightBlock
from workbench.algorithms.engine.architecture import INPUT, Architecture, Connection, Layer
from workbench.algorithms.engine.sequences import Sequences
from workbench.algorithms.engine.simulation import compute_output_net_inputs, simulate_network
from workbench.algorithms.series.settings import Delays, format_delays
from workbench.algorithms.series.time_series import DelayState, TimeSeries
from workbench.algorithms.series.unrolling import UnrolledSeries, stack_network_inputs
from workbench.algorithms.supervised.base import Arrays
from workbench.algorithms.supervised.layered.learner import LayeredRegressor
from workbench.arrays import Array
from workbench.i18n import tr

CLOSED_LOOP_KEY = "record_closed_loop"  # present if the best-epoch record is that of a closed loop


class DelayNetwork(Delays, LayeredRegressor):
    """Layers with delayed connections.

    The columns of the first layer's weights are the inputs by delay, then the targets by delay, then any
    layer's outputs. They are the same in open and closed loop.
    """

    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        *LayeredRegressor.array_specs,
        ArraySpec(CLOSED_LOOP_KEY, "real", optional=True),
    )

    @abstractmethod
    def list_layer_connections(self, layer_index: int) -> list[Connection]:
        """Return the connections from hidden layers into layer `layer_index`."""

    @property
    def warm_up_length(self) -> int:
        """The steps at the start of a segment whose outputs would read hidden values from before it."""
        return sum(map(max, self._list_forward_delays()))

    @property
    def memory_length(self) -> int:
        """The number of earlier steps that the first prediction needs."""
        return self.max_delay + self.warm_up_length

    @property
    def horizon(self) -> int:
        """How many steps ahead the network predicts: its shortest path to an input or target, at least 1."""
        first_delay = min((*self.input_delays, *self.feedback_delays), default=0)
        return max(first_delay + sum(map(min, self._list_forward_delays())), 1)

    def check_parameters(self) -> None:
        super().check_parameters()
        self.check_delays()

    def create_architecture(self, n_inputs: int, n_outputs: int) -> Architecture:
        """`n_inputs` counts the columns of `stack_network_inputs`."""
        external = [Connection(INPUT)] if n_inputs else []
        if self.is_closed_loop:
            external.append(Connection(len(self.hidden), tuple(self.feedback_delays)))
        layers = (
            Layer(int(size), activation, (*(() if index else external), *self.list_layer_connections(index)))
            for index, (size, activation) in enumerate(
                zip((*self.hidden, n_outputs), self.get_activations(), strict=True)
            )
        )
        return Architecture(n_inputs, tuple(layers))

    def get_input_count(self, arrays: Arrays) -> int:
        without_inputs = self.create_architecture(0, len(arrays[f"biases{len(self.hidden) + 1}"]))
        return int(arrays["weights1"].shape[-1]) - without_inputs.weight_shapes[0][1]

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        column_count = self.count_stacked_inputs(n_features, 1)
        return super().estimate_memory(n_samples, column_count) + 40 * n_samples * column_count

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return super().estimate_seconds(
            n_samples, self.count_stacked_inputs(n_features, n_outputs), n_outputs
        )

    def validate_layers(self, n_features: int, n_outputs: int) -> None:
        architecture = self.create_architecture(self.count_stacked_inputs(n_features, n_outputs), n_outputs)
        architecture.validate_layers(self.layers_)

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        return tuple(replace(block, reads_inputs=False) for block in super().get_weight_blocks())

    def name_weight_columns(
        self, key: str, input_names: Sequence[str], target_names: Sequence[str]
    ) -> tuple[str, ...]:
        """Return the name and the lag of each column of the weights `key`, such as "inflow (t−1)"."""
        index = [block.key for block in self.get_weight_blocks()].index(key)
        sources = [] if index else [(input_names, self.input_delays), (target_names, self.feedback_delays)]
        for source, delays in self.list_layer_connections(index):
            neurons = range(1, self.hidden[source] + 1)
            sources.append(([tr("layer {i}, neuron {j}", i=source + 1, j=j) for j in neurons], delays))
        return tuple(
            f"{name} (t−{delay})" if delay else f"{name} (t)"
            for names, delays in sources
            for delay in delays
            for name in names
        )

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        descriptions = []
        for index, description in enumerate(super().describe_layers(n_inputs, n_outputs)):
            signals = [(f"a{source + 1}", delays) for source, delays in self.list_layer_connections(index)]
            sources = [source for source, _ in self.list_layer_connections(index) if source >= index]
            if not index:
                feedback = "ŷ" if self.is_closed_loop else "y", self.feedback_delays
                signals[:0] = ("x", self.input_delays if n_inputs else ()), feedback
                sources += [len(self.hidden)] * self.is_closed_loop
            has_delays = any(any(delays) for _, delays in signals)
            lines = tuple((name, format_delays(delays)) for name, delays in signals if delays and has_delays)
            descriptions.append(replace(description, delay_lines=lines, feedback_sources=tuple(sources)))
        return tuple(descriptions)

    def with_loop(self, loop: str) -> Self:
        """Return a fitted copy with the same weights, in the `loop` "open" or "closed"."""
        if not self.feedback_delays:  # nothing is fed back, so both loops are the same network
            return copy(self)
        model = self.clone_with(loop=loop)
        model.check_parameters()
        model.__dict__.update(self.__dict__, loop=loop)
        return model

    def predict_series(self, series: TimeSeries) -> Array:
        """Return outputs of shape (n_rows, n_targets); NaN for a row whose delays are not filled."""
        unrolled = UnrolledSeries.from_series(self, series)
        outputs = np.full((len(series), self.architecture_.output_count), np.nan)
        if (is_predicted := unrolled.positions >= self.warm_up_length).any():
            sequences = unrolled.create_sequences(len(self.hidden))
            net_inputs = compute_output_net_inputs(self.architecture_, self.layers_, sequences)
            outputs[unrolled.rows[is_predicted]] = self.decode_outputs(
                self.snapshot_.arrays, net_inputs[is_predicted]
            )
        return outputs

    def simulate_sequence(
        self, X: ArrayLike, y: ArrayLike | None = None, state: DelayState | None = None
    ) -> tuple[Array, DelayState]:
        """Return the outputs (n_steps, n_targets) for X (n_steps, n_features), and the next `state`.

        `y`, (n_steps, n_targets), is read only by the feedback delays of an open loop.
        """
        architecture, state, depth = self.architecture_, state or DelayState(), self.max_delay
        inputs, output_count = np.asarray(X, np.float64), architecture.output_count
        if y is None and self.feedback_delays and not self.is_closed_loop:
            raise ValueError("an open loop with feedback_delays requires y")
        targets = np.zeros((len(inputs), output_count)) if y is None else np.reshape(y, (len(inputs), -1))
        series = TimeSeries.from_rows(
            _prepend_state(state.inputs, inputs, depth), _prepend_state(state.targets, targets, depth)
        )
        states = {**state.layers, len(self.hidden): series.targets[:depth]}
        sequences = Sequences(
            stack_network_inputs(self, series)[depth:],
            initial_states={index: np.asarray(values, np.float64)[None] for index, values in states.items()},
        )
        trace = simulate_network(architecture, self.layers_, sequences)
        outputs = self.decode_outputs(self.snapshot_.arrays, trace.net_inputs[-1])
        if self.is_closed_loop:
            series.targets[depth:] = outputs
        layer_depth = max(self.layer_delays)
        layers = {
            index: _prepend_state(state.layers.get(index), values, layer_depth)[len(inputs) :]
            for index, values in enumerate(trace.outputs[:-1])
        }
        return outputs, DelayState(series.inputs[len(inputs) :], series.targets[len(inputs) :], layers)

    def _list_forward_delays(self) -> list[tuple[int, ...]]:
        """Return the delays of each link from one layer to the next."""
        return [
            delays
            for index in range(1, len(self.hidden) + 1)
            for source, delays in self.list_layer_connections(index)
            if source < index
        ]

    def count_stacked_inputs(self, n_features: int, n_outputs: int) -> int:
        """Return the number of columns of `stack_network_inputs`."""
        feedback_count = 0 if self.is_closed_loop else len(self.feedback_delays)
        return n_features * len(self.input_delays) + n_outputs * feedback_count


def _prepend_state(state: Array | None, values: Array, depth: int) -> Array:
    """Return `values` after the last `depth` rows of `state`, which is padded with zeros at its start."""
    padded = np.vstack([np.zeros((depth, values.shape[1])), *([] if state is None else [state])])
    return np.vstack([padded[len(padded) - depth :], values])
