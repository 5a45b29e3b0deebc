"""The one compiled loop: it runs the passes over spans of rows, and updates the weights after each batch."""

from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.algorithms.engine.layout import PackedLayout, Plan
from workbench.algorithms.engine.passes import (
    Frame,
    accumulate_gradient,
    compute_output_errors,
    create_frame,
    propagate_backward,
    propagate_forward,
    sum_cross_entropy,
)
from workbench.algorithms.engine.products import copy_rows, create_view, fill_with_zeros
from workbench.algorithms.engine.sequences import PackedRows
from workbench.algorithms.engine.updates import (
    NO_UPDATE,
    UpdateRule,
    get_null_rule,
    start_update,
    update_range,
)
from workbench.algorithms.kernels.parallel import inline_kernel, noalloc_kernel
from workbench.algorithms.kernels.registers import get_pointer, offset_pointer, to_intp
from workbench.arrays import Array

CONTINUED = -1  # in place of a segment's index: the span follows the one that the workspace ran last
_SPAN_RECORD = np.dtype(
    [(name, np.int64) for name in ("start", "stop", "segment", "ends_batch")] + [("scale", np.float64)],
    align=True,
)


def create_spans(
    starts: Array, stops: Array, segments: Array | int = CONTINUED, scale: Array | float = 0
) -> Array:
    """Return spans of rows, each of which ends a batch. `scale` multiplies their errors in the gradient."""
    spans = np.empty(len(starts), _SPAN_RECORD)
    spans["ends_batch"] = True
    spans["start"], spans["stop"], spans["segment"], spans["scale"] = starts, stops, segments, scale
    return spans


def split_segments(bounds: Array, max_length: int) -> Array:
    """Return spans of at most `max_length` rows that cover the segments between consecutive `bounds`."""
    counts = -(-np.diff(bounds) // max_length)
    segments = np.repeat(np.arange(len(counts)), counts)
    positions = np.arange(len(segments)) - (counts.cumsum() - counts)[segments]
    starts = bounds[segments] + max_length * positions
    stops = np.minimum(starts + max_length, bounds[segments + 1])
    return create_spans(starts, stops, np.where(positions == 0, segments, CONTINUED))


class _Request(NamedTuple):
    is_cross_entropy: bool
    needs_loss: bool
    needs_sensitivities: bool
    net_inputs: Array
    gradient: Array
    gradient_factor: float


@inline_kernel
def _run_tile(
    plan: Plan, frame: Frame, rows: PackedRows, request: _Request, start: int, count: int, scale: float
) -> float:
    """Run the passes over `count` rows from row `start`, and return their loss if it is requested."""
    stride, output_layer, loss = frame.stride, plan.layers[len(plan.layers) - 1], 0.0
    propagate_forward(plan, frame, count)
    if len(request.net_inputs):
        size, nets = output_layer.neuron_count, offset_pointer(frame.nets, output_layer.column)
        net_inputs = offset_pointer(get_pointer(request.net_inputs), start * size)
        for column in range(size):
            for row in range(count):
                net_inputs[row * size + column] = nets[row * stride + column]
    if request.needs_sensitivities:
        fill_with_zeros(
            offset_pointer(frame.sensitivities, -plan.lead * stride), (plan.lead + count) * stride
        )
    if request.needs_sensitivities or request.needs_loss:
        width, scored = rows.targets.shape[1], offset_pointer(get_pointer(rows.scored), start)
        targets = create_view(get_pointer(rows.targets), start * width, width)
        loss = compute_output_errors(plan, frame, count, targets, scored, scale * request.gradient_factor)
        if request.needs_loss and request.is_cross_entropy:
            loss = sum_cross_entropy(plan, frame, count, targets, scored)
    if request.needs_sensitivities:
        propagate_backward(plan, frame, count, request.is_cross_entropy)
    if len(request.gradient):
        accumulate_gradient(plan, frame, count, get_pointer(request.gradient))
    return loss


@noalloc_kernel
def _run_spans(
    plan: Plan,
    weights: Array,
    workspace: Array,
    rows: PackedRows,
    spans: Array,
    request: _Request,
    rule: UpdateRule,
) -> float:
    stride, lead, loss = workspace.shape[2], plan.lead, 0.0
    capacity = workspace.shape[1] - lead
    for span_index in range(len(spans)):
        span = spans[span_index]
        start = span.start
        while start < span.stop:
            count = min(capacity, span.stop - start)
            frame = create_frame(plan, weights, workspace, rows.inputs, rows.masks, start)
            history = create_view(frame.sources, -lead * stride, stride)
            if lead and start == span.start and span.segment != CONTINUED:
                states = create_view(get_pointer(rows.states), span.segment * lead * stride, stride)
                copy_rows(history, states, lead, stride)
            if count == 1:  # a second inlined copy, from which the compiler removes every loop over rows
                loss += _run_tile(plan, frame, rows, request, start, to_intp(1), span.scale)
            else:
                loss += _run_tile(plan, frame, rows, request, start, count, span.scale)
            if lead:
                copy_rows(history, create_view(history.data, count * stride, stride), lead, stride)
            start += count
        if rule.method != NO_UPDATE and span.ends_batch:
            rate, gradient = start_update(rule), get_pointer(request.gradient)
            update_range(rule, rate, get_pointer(weights), gradient, to_intp(0), len(weights))
    return loss


@cache
def _get_defaults(dtype: type) -> tuple[Array, Array, UpdateRule]:
    return np.empty((0, 0)), np.empty(0, dtype), get_null_rule(dtype)


def run_spans(
    layout: PackedLayout,
    weights: Array,
    workspace: Array,
    rows: PackedRows,
    spans: Array,
    *,
    is_cross_entropy: bool = False,
    needs_loss: bool = False,
    needs_sensitivities: bool = False,
    net_inputs: Array | None = None,
    gradient: Array | None = None,
    gradient_factor: float = 1.0,
    rule: UpdateRule | None = None,
) -> float:
    """Run the packed `weights` over `spans` of `rows`, and return the summed loss if `needs_loss`.

    The output layer's n goes to `net_inputs`, a float64 array (n_rows, n_outputs). The gradient, times
    `gradient_factor`, is added to the packed `gradient`, from which `rule` updates `weights` after each
    batch. A span longer than `workspace` runs in tiles, and no gradient flows between them. The last tile's
    signals stay in `workspace`, with their sensitivities if there is a `gradient` or `needs_sensitivities`.
    """
    no_net_inputs, no_gradient, no_rule = _get_defaults(layout.dtype)
    request = _Request(
        is_cross_entropy,
        needs_loss,
        needs_sensitivities or gradient is not None,
        no_net_inputs if net_inputs is None else net_inputs,
        no_gradient if gradient is None else gradient,
        gradient_factor,
    )
    return _run_spans(layout.plan, weights, workspace, rows, spans, request, rule or no_rule)
