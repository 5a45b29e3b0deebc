"""Training that updates the weights after each batch, or each sample, in one compiled loop."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, overload

import numpy as np

from workbench.algorithms.engine.layout import NET_INPUTS, OUTPUTS, SENSITIVITIES
from workbench.algorithms.engine.network_problem import NetworkProblem
from workbench.algorithms.engine.parallel_batches import run_divided_batches, should_divide_batches
from workbench.algorithms.engine.sequences import PackedRows, allocate_targets
from workbench.algorithms.engine.spans import create_spans, run_spans, split_segments
from workbench.algorithms.engine.updates import (
    ADAM,
    DECAY,
    FIRST_MOMENT,
    L1,
    MOMENTUM,
    SECOND_MOMENT,
    UpdateRule,
)
from workbench.algorithms.kernels.simd import allocate_aligned
from workbench.arrays import Array, as_readonly

_EMPTY_BATCH = create_spans(np.zeros(1), np.zeros(1))  # its update uses the gradient that is already there


class Batches(Sequence[Array]):
    """The row indices of each batch of an epoch. `spans` are ranges of positions in `order`."""

    def __init__(self, order: Array, spans: Array, bounds: Array | None = None) -> None:
        self.order, self.spans = order, spans
        # Batch i consists of the spans from bounds[i] up to bounds[i + 1].
        self._bounds = np.append(0, np.flatnonzero(spans["ends_batch"]) + 1) if bounds is None else bounds

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @overload
    def __getitem__(self, index: int) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> Batches: ...
    def __getitem__(self, index: int | slice) -> Array | Batches:
        if not isinstance(index, slice):
            first = range(len(self))[index]
            return self[first : first + 1].order
        start, stop, _ = index.indices(len(self))
        if stop - start == len(self):
            return self
        spans = self.spans[self._bounds[start] : self._bounds[stop]].copy()
        first, last = (spans["start"][0], spans["stop"][-1]) if len(spans) else (0, 0)
        spans["start"] -= first
        spans["stop"] -= first
        return Batches(self.order[first:last], spans)

    def shuffle_rows(self, rng: np.random.Generator) -> Batches:
        """Return batches of the same sizes, with the rows in a random order."""
        return Batches(rng.permutation(self.order), self.spans, self._bounds)


def create_batches(problem: NetworkProblem, batch_size: int) -> Batches:
    """Split the rows of `problem`, in their order, into batches of at most `batch_size`.

    With delays between layers, a batch is a window of one segment. It continues from the previous window's
    state, but no gradient flows into that: truncated backpropagation through time.
    """
    data, scored = problem.data, problem.data.rows.scored
    order = data.row_indices if data.layout.plan.lead or scored.all() else np.flatnonzero(scored)
    spans = split_segments(data.bounds if data.layout.plan.lead else np.array([0, len(order)]), batch_size)
    counts = np.add.reduceat(scored[order].astype(np.int64), spans["start"])
    if batch_size >= len(order):
        counts[:], spans["ends_batch"][:-1] = problem.scored_count, False
    spans["ends_batch"] &= counts > 0
    spans["scale"] = problem.objective.get_error_factor(np.maximum(counts, 1), problem.architecture)
    return Batches(order, spans)


class DescentSettings(NamedTuple):
    """Without `use_adam`, a step is Δw ← momentum·Δw − (1 − dampening)·rate·gradient."""

    rate: float
    use_adam: bool = False
    momentum: float = 0.0
    dampening: float = 0.0
    dropout: float = 0.0
    input_noise: float = 0.0

    @property
    def is_stochastic(self) -> bool:
        return bool(self.dropout or self.input_noise)


class ForwardTrace(NamedTuple):
    """Each layer's intermediate values in a forward pass, with one row per sample."""

    inputs: list[Array]  # p, after any dropout, in the order of the columns of the weights
    net_inputs: list[Array]  # n = W·p + b
    outputs: list[Array]  # a = f(n)
    masks: list[Array]  # dropout factors for each hidden layer's outputs; empty without dropout


class GradientStep(NamedTuple):
    """The intermediate values of one update. `trace` and `sensitivities` may have only the first rows."""

    trace: ForwardTrace
    targets: Array
    sensitivities: list[Array]
    gradient: Array  # flat, with the penalty's


class MiniBatchOptimiser:
    """Trains a copy of the flat `vector`. `state` is the result of `get_state`, or empty at the start.

    Dropout and input noise require `rng`.
    """

    @np.errstate(over="ignore")  # an overflow in float32 is reported as divergence
    def __init__(
        self,
        problem: NetworkProblem,
        vector: Array,
        settings: DescentSettings,
        state: Mapping[str, Array],
        rng: np.random.Generator | None,
    ) -> None:
        self.problem, self.settings, self.rate = problem, settings, settings.rate
        layout = self._layout = problem.data.layout
        buffers = allocate_aligned((6, layout.packed_size), layout.dtype)
        self._weights, self._gradient, rule_state = buffers[0], buffers[1], buffers[2:]
        self._weights[layout.packed_indices] = vector
        self._workspace: Array | None = None
        # Separate streams, so that the draws do not depend on how an epoch is divided into calls.
        self._generators = rng.spawn(2) if rng else []
        self._state_rows = (
            {"mean": FIRST_MOMENT, "square": SECOND_MOMENT}
            if settings.use_adam
            else {"velocity": FIRST_MOMENT}
        )
        vectors = {row: state[key] for key, row in self._state_rows.items() if key in state}
        if problem.objective.has_penalty:
            vectors |= {DECAY: problem.decay, L1: problem.l1}
        for row, values in vectors.items():
            rule_state[row][layout.packed_indices] = values
        self._rule = UpdateRule(
            ADAM if settings.use_adam else MOMENTUM,
            float((1 - settings.dampening) * settings.rate),
            float(settings.momentum),
            rule_state,
            np.array([state.get("steps", 0)], np.int64),
        )

    def get_vector(self) -> Array:
        """Return the current weights and biases as a flat float64 vector."""
        return self._layout.unpack_vector(self._weights).astype(np.float64, copy=False)

    def get_state(self) -> dict[str, Array]:
        """Return the arrays that the next epoch needs besides the weights."""
        if not (self.settings.use_adam or self.settings.momentum):
            return {}
        state = {
            key: self._layout.unpack_vector(self._rule.state[row]) for key, row in self._state_rows.items()
        }
        return {**state, "steps": np.array(self._rule.step_count[0])} if self.settings.use_adam else state

    def train_batches(self, batches: Batches) -> None:
        """Update the weights after each of `batches`."""
        if (
            len(batches) == 1
            and len(batches.order) == self.problem.data.row_count
            and not self.settings.is_stochastic
        ):
            gradient = self.problem.evaluate_vector(self.get_vector(), needs_gradient=True).packed_gradient
            self._gradient[:] = gradient
            rows = self.problem.data.rows
            workspace: Array = np.empty((0, 0, 0), self._layout.dtype)
            run_spans(
                self._layout,
                self._weights,
                workspace,
                rows,
                _EMPTY_BATCH,
                gradient=self._gradient,
                rule=self._rule,
            )
        elif batches.order is self.problem.data.row_indices and not self.settings.is_stochastic:
            self._run_updates(self.problem.data.rows, batches.spans)
        elif len(batches):
            self._run_updates(self._gather_rows(batches.order), batches.spans)

    def trace_batch(self, row_indices: Array) -> GradientStep:
        """Update the weights from one batch, and return its values. The network must have no delays."""
        problem, layout, rows = self.problem, self._layout, self._gather_rows(row_indices)
        scale = problem.objective.get_error_factor(len(row_indices), problem.architecture)
        count = min(len(row_indices), layout.tile_rows)
        batch, first_tile = (
            create_spans(np.zeros(1), np.array([stop]), 0, scale) for stop in (len(row_indices), count)
        )
        workspace, gradient = layout.allocate_workspace(layout.tile_rows), layout.allocate_parameters()
        for spans, out in ((batch, gradient), (first_tile, layout.allocate_parameters())):
            run_spans(
                layout,
                self._weights,
                workspace,
                rows,
                spans,
                is_cross_entropy=problem.is_cross_entropy,
                gradient=out,
            )
        net_inputs, outputs, sensitivities = (
            layout.split_signals(workspace[plane, :count]) for plane in (NET_INPUTS, OUTPUTS, SENSITIVITIES)
        )
        masks = layout.split_signals(rows.masks[:count])[:-1] if len(rows.masks) else []
        masked = [values * mask for values, mask in zip(outputs, masks, strict=False)] or outputs
        inputs = [
            np.hstack(
                [rows.inputs[:count] if source < 0 else masked[source] for source, _ in layer.connections]
            )
            for layer in problem.architecture.layers
        ]
        step = GradientStep(
            ForwardTrace(inputs, net_inputs, outputs, masks),
            rows.targets,
            sensitivities,
            problem.unpack_gradient(gradient, self.get_vector()),
        )
        self._run_updates(rows, batch)
        return step

    def _run_updates(self, rows: PackedRows, spans: Array) -> None:
        layout, settings, batch_size = self._layout, self.settings, int(spans["stop"][0])
        # A plain step from a batch of one tile needs no buffer: the scaled gradient is added to the weights.
        needs_rule = settings.use_adam or settings.momentum or self.problem.objective.has_penalty
        max_rows = min(layout.tile_rows, self.problem.data.row_count - 1)
        is_direct = not (needs_rule or layout.plan.lead) and batch_size <= max_rows
        gradient, factor = (self._weights, -self._rule.rate) if is_direct else (self._gradient, 1.0)
        run: Callable[..., object]
        if should_divide_batches(layout, batch_size):
            run = partial(run_divided_batches, layout, self._weights)
        else:
            run = partial(run_spans, layout, self._weights, self._prepare_workspace(spans))
        run(
            rows,
            spans,
            is_cross_entropy=self.problem.is_cross_entropy,
            gradient=gradient,
            gradient_factor=factor,
            rule=None if is_direct else self._rule,
        )

    def _prepare_workspace(self, spans: Array) -> Array:
        """Return a workspace for `spans`, which starts with the states that the previous spans left."""
        lead = self._layout.plan.lead
        if self._workspace is None or lead:
            previous, self._workspace = self._workspace, self.problem.data.allocate_gradient_workspace(spans)
            if previous is not None:
                self._workspace[:, :lead] = previous[:, :lead]
        return self._workspace

    @np.errstate(all="ignore")
    def _gather_rows(self, order: Array) -> PackedRows:
        """Return the rows `order` as contiguous arrays, with any input noise and dropout masks."""
        rows, layout, settings = self.problem.data.rows, self._layout, self.settings
        inputs, masks = rows.inputs.take(order, axis=0), rows.masks
        if settings.input_noise:
            inputs += settings.input_noise * self._generators[0].standard_normal(inputs.shape, inputs.dtype)
        if settings.dropout:
            masks, offset = np.ones((len(order), layout.signal_stride), layout.dtype), 0
            hidden_masks = layout.split_signals(masks)[:-1]
            draws = self._generators[1].random(
                (len(order), sum(mask.shape[1] for mask in hidden_masks)), np.float32
            )
            for mask in hidden_masks:
                mask[:] = draws[:, offset : offset + mask.shape[1]] >= settings.dropout
                mask *= 1 / (1 - settings.dropout)
                offset += mask.shape[1]
        targets = rows.targets.take(order, axis=0, out=allocate_targets(layout, len(order)), mode="clip")
        is_all_scored = self.problem.scored_count == len(rows.scored)
        scored = rows.scored[: len(order)] if is_all_scored else rows.scored.take(order)
        return PackedRows(*map(as_readonly, (inputs, targets, scored, rows.states, masks)))
