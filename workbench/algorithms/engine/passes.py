"""The forward and backward passes over consecutive rows, with one row per sample or time step.

n(t) = b + Σ W·p(t − d),   a(t) = f(n(t)),   s(t) = ∂loss/∂n(t),   ∂loss/∂W = Σ s(t)·p(t − d)ᵀ
"""

import math
import sys
from typing import NamedTuple

from workbench.algorithms.engine.activations import activate_rows, backpropagate_rows, find_row_maximum
from workbench.algorithms.engine.layout import MASKED_OUTPUTS, NET_INPUTS, OUTPUTS, SENSITIVITIES, Plan
from workbench.algorithms.engine.products import (
    MatrixView,
    add_dot_products,
    add_matrix_product,
    copy_rows,
    create_view,
    multiply_rows_elementwise,
    transpose_view,
)
from workbench.algorithms.kernels.parallel import inline_kernel
from workbench.algorithms.kernels.registers import (
    Pointer,
    Register,
    fill_register,
    fill_tail,
    get_lane_count,
    get_pointer,
    load_register,
    offset_pointer,
    store_register,
    to_intp,
)
from workbench.algorithms.kernels.simd import reduce_sum
from workbench.arrays import Array

_NO_LIMIT = sys.maxsize


class Frame(NamedTuple):
    """Pointers to the first row of a pass. Delayed values are at negative rows."""

    weights: Pointer
    nets: Pointer
    outputs: Pointer
    sensitivities: Pointer
    sources: Pointer  # the outputs as other layers read them, after any dropout
    stride: int  # of the four above, and of `masks`
    inputs: Pointer
    input_stride: int
    masks: Pointer
    has_masks: bool


@inline_kernel
def create_frame(
    plan: Plan, weights: Array, workspace: Array, inputs: Array, masks: Array, row: int
) -> Frame:
    """Return the frame whose first row is `row` of `inputs` and `masks`, which is empty without dropout."""
    stride, has_masks = workspace.shape[2], len(masks) > 0
    first, plane = offset_pointer(get_pointer(workspace), plan.lead * stride), workspace.shape[1] * stride
    return Frame(
        get_pointer(weights),
        offset_pointer(first, NET_INPUTS * plane),
        offset_pointer(first, OUTPUTS * plane),
        offset_pointer(first, SENSITIVITIES * plane),
        offset_pointer(first, (MASKED_OUTPUTS if has_masks else OUTPUTS) * plane),
        stride,
        offset_pointer(get_pointer(inputs), row * inputs.shape[1]),
        inputs.shape[1],
        offset_pointer(get_pointer(masks), row * stride),
        has_masks,
    )


@inline_kernel
def get_link_values(plan: Plan, frame: Frame, link_index: int, row: int) -> MatrixView:
    """Return the values p(t − d) that the link multiplies, from `row` on."""
    link = plan.links[link_index]
    if link.is_external:
        return create_view(frame.inputs, row * frame.input_stride + link.column, frame.input_stride)
    return create_view(frame.sources, (row - link.delay) * frame.stride + link.column, frame.stride)


@inline_kernel
def _count_sweep_rows(plan: Plan, remaining_count: int) -> int:
    """Return the rows of the next sweep over the layers. The compiler reduces it to 1 for a single row."""
    return max(min(plan.step, remaining_count), 1)


@inline_kernel
def propagate_forward(plan: Plan, frame: Frame, row_count: int) -> None:
    """Compute every layer's net inputs and outputs in the first `row_count` rows."""
    stride, row = frame.stride, 0
    while row < row_count:
        count = _count_sweep_rows(plan, row_count - row)
        for index in range(len(plan.layers)):
            layer = plan.layers[index]
            size, offset = layer.neuron_count, row * stride + layer.column
            nets, outputs = (
                create_view(frame.nets, offset, stride),
                create_view(frame.outputs, offset, stride),
            )
            copy_rows(nets, create_view(frame.weights, layer.biases, 0), count, size)
            for link_index in range(layer.first_link, layer.last_link):
                link, values = plan.links[link_index], get_link_values(plan, frame, link_index, row)
                weights = create_view(frame.weights, link.weights, link.stride)
                if link.is_external:
                    add_matrix_product(nets, values, weights, count, link.width, size)
                else:
                    add_dot_products(nets, values, weights, count, link.width, size)
            activate_rows(layer.activation, nets.data, outputs.data, count, stride, size)
            if frame.has_masks:
                sources = create_view(frame.sources, offset, stride)
                multiply_rows_elementwise(
                    sources, outputs, create_view(frame.masks, offset, stride), count, size
                )
        row += count


@inline_kernel
def _load_targets(targets: MatrixView, row: int, column: int) -> Register:
    """Load a register from rows that are not padded, with zeros beyond the row's end."""
    return fill_tail(
        load_register(targets.data, row * targets.row_stride + column), targets.row_stride - column, 0.0
    )


@inline_kernel
def compute_output_errors(
    plan: Plan, frame: Frame, row_count: int, targets: MatrixView, scored: Pointer, scale: float
) -> float:
    """Set the output sensitivities to scale·(a − t), and return Σ (a − t)², over the `scored` rows."""
    layer, total = plan.layers[len(plan.layers) - 1], fill_register(scored, 0.0)
    for column in range(0, layer.neuron_count, get_lane_count(scored)):
        for row in range(row_count):
            index = row * frame.stride + layer.column + column
            target = _load_targets(targets, row, column)
            errors = (load_register(frame.outputs, index) - target) * scored[row]
            store_register(frame.sensitivities, index, errors * scale)
            total = total + errors * errors
    return reduce_sum(total)


@inline_kernel
def sum_cross_entropy(
    plan: Plan, frame: Frame, row_count: int, targets: MatrixView, scored: Pointer
) -> float:
    """Return −Σ t·ln(a) of a softmax output over the `scored` rows. Each row of `targets` sums to 1."""
    layer, total = plan.layers[len(plan.layers) - 1], 0.0
    for row in range(row_count):
        offset, size = row * frame.stride + layer.column, layer.neuron_count
        nets, products = offset_pointer(frame.nets, offset), fill_register(scored, 0.0)
        for column in range(0, size, get_lane_count(scored)):
            products = products + _load_targets(targets, row, column) * load_register(nets, column)
        # ln Σ eⁿ = n − ln(a) for any neuron. The largest a does not underflow.
        max_output = find_row_maximum(offset_pointer(frame.outputs, offset), size)
        total += scored[row] * (find_row_maximum(nets, size) - reduce_sum(products) - math.log(max_output))
    return total


@inline_kernel
def propagate_backward(plan: Plan, frame: Frame, row_count: int, is_net_gradient: bool) -> None:
    """Compute every layer's sensitivities, backward through the layers and through time.

    The output layer's start as ∂loss/∂a, or as ∂loss/∂n if `is_net_gradient`, and all others as zero.
    """
    stride, last, stop = frame.stride, len(plan.layers) - 1, row_count
    while stop > 0:
        count = _count_sweep_rows(plan, stop)
        row = stop = stop - count
        for reverse_index in range(last + 1):
            layer = plan.layers[last - reverse_index]
            size, offset = layer.neuron_count, row * stride + layer.column
            gradients = create_view(frame.sensitivities, offset, stride)
            if frame.has_masks:
                masks = create_view(frame.masks, offset, stride)
                multiply_rows_elementwise(gradients, gradients, masks, count, size)
            if reverse_index or not is_net_gradient:
                nets, outputs = offset_pointer(frame.nets, offset), offset_pointer(frame.outputs, offset)
                backpropagate_rows(layer.activation, gradients.data, nets, outputs, count, stride, size)
            for link_index in range(layer.first_link, layer.last_link):
                link = plan.links[link_index]
                if not link.is_external:
                    upstream = create_view(
                        frame.sensitivities, (row - link.delay) * stride + link.column, stride
                    )
                    weights = create_view(frame.weights, link.weights, link.stride)
                    add_matrix_product(upstream, gradients, weights, count, size, link.width)


@inline_kernel
def accumulate_bias_gradient(
    plan: Plan, frame: Frame, layer_index: int, row_count: int, gradient: Pointer
) -> None:
    """Add one layer's Σ s, over the first `row_count` rows, to the packed `gradient`."""
    layer = plan.layers[layer_index]
    for column in range(0, layer.neuron_count, get_lane_count(gradient)):
        total = load_register(gradient, layer.biases + column)
        for row in range(row_count):
            total = total + load_register(frame.sensitivities, row * frame.stride + layer.column + column)
        store_register(gradient, layer.biases + column, total)


@inline_kernel
def accumulate_link_gradient(
    plan: Plan,
    frame: Frame,
    layer_index: int,
    link_index: int,
    first: int,
    max_height: int,
    row_count: int,
    gradient: Pointer,
) -> None:
    """Add Σ s·pᵀ, over `row_count` rows, to at most `max_height` rows of a link's packed `gradient`.

    `first` is the index of the first of those rows.
    """
    layer, link = plan.layers[layer_index], plan.links[link_index]
    sensitivities, size = create_view(frame.sensitivities, layer.column, frame.stride), layer.neuron_count
    values = get_link_values(plan, frame, link_index, 0)
    left, right = (values, sensitivities) if link.is_external else (sensitivities, values)
    height, width = (link.width, size) if link.is_external else (size, link.width)
    block = create_view(gradient, link.weights + first * link.stride, link.stride)
    factors = transpose_view(create_view(left.data, first, left.row_stride))
    add_matrix_product(block, factors, right, min(height, max_height), row_count, width)


@inline_kernel
def accumulate_gradient(plan: Plan, frame: Frame, row_count: int, gradient: Pointer) -> None:
    """Add Σ s·pᵀ and Σ s, over the first `row_count` rows, to the packed `gradient`."""
    for index in range(len(plan.layers)):
        accumulate_bias_gradient(plan, frame, index, row_count, gradient)
        for link_index in range(plan.layers[index].first_link, plan.layers[index].last_link):
            accumulate_link_gradient(
                plan, frame, index, link_index, to_intp(0), to_intp(_NO_LIMIT), row_count, gradient
            )
