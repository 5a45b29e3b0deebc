"""The weight updates that follow each mini-batch: gradient descent with momentum, and Adam."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels.parallel import inline_kernel
from workbench.algorithms.kernels.registers import (
    Pointer,
    Register,
    fill_register,
    get_lane_count,
    get_pointer,
    load_register,
    offset_pointer,
    store_register,
)
from workbench.algorithms.kernels.simd import select_lanes, sqrt_lanes
from workbench.arrays import Array

NO_UPDATE, MOMENTUM, ADAM = range(3)
# The rows of `UpdateRule.state`. The penalty's gradient is DECAY·w + L1·sign(w).
DECAY, L1, FIRST_MOMENT, SECOND_MOMENT = range(4)


class UpdateRule(NamedTuple):
    """An update method with its settings, and the state that it modifies."""

    method: int
    rate: float
    momentum: float
    state: Array  # (4, packed size); under momentum, the first moment is the previous step
    step_count: Array  # (1,)


@cache
def get_null_rule(dtype: type) -> UpdateRule:
    """Return the rule that updates nothing, with the types of any other for weights of `dtype`."""
    return UpdateRule(NO_UPDATE, 0.0, 0.0, np.empty((0, 0), dtype), np.zeros(1, np.int64))


@inline_kernel
def _flush_to_zero(values: Register, limit: float) -> Register:
    """Zero the lanes of magnitude below `limit`. They would decay to subnormal numbers, which are slow."""
    return select_lanes(select_lanes(values < 0.0, 0.0 - values, values) < limit, 0.0, values)


@inline_kernel
def start_update(rule: UpdateRule) -> float:
    """Count one update, and return its rate. Adam's includes the correction of its moments' bias."""
    if rule.method != ADAM:
        return rule.rate
    rule.step_count[0] += 1
    steps = float(rule.step_count[0])
    return rule.rate * (math.sqrt(1 - 0.999 ** min(steps, 1e5)) / (1 - 0.9 ** min(steps, 1e3)))


@inline_kernel
def update_range(
    rule: UpdateRule, rate: float, weights: Pointer, gradient: Pointer, start: int, stop: int
) -> None:
    """Update the packed `weights[start:stop]` from the loss's `gradient` and the penalty's, and zero it."""
    size, state, zero = rule.state.shape[1], get_pointer(rule.state), fill_register(weights, 0.0)
    first, second = offset_pointer(state, FIRST_MOMENT * size), offset_pointer(state, SECOND_MOMENT * size)
    for index in range(start, stop, get_lane_count(weights)):
        w, l1 = load_register(weights, index), load_register(state, L1 * size + index)
        g = load_register(gradient, index) + load_register(state, DECAY * size + index) * w
        g = g + select_lanes(w < 0.0, 0.0 - l1, select_lanes(zero < w, l1, zero))
        if rule.method == ADAM:  # m ← 0.9·m + 0.1·g,  v ← 0.999·v + 0.001·g²,  w ← w − α·m / √v
            g = _flush_to_zero(g, 1e-15)
            m = _flush_to_zero(0.9 * load_register(first, index) + 0.1 * g, 1e-25)
            v = 0.999 * load_register(second, index) + 0.001 * g * g
            store_register(second, index, select_lanes(v < 1e-25, 1e-25, v))
            store_register(weights, index, w - rate * m / (sqrt_lanes(v) + 1e-8))
        else:  # Δw ← γ·Δw − α·g,  w ← w + Δw
            m = _flush_to_zero(rule.momentum * load_register(first, index) - rate * g, 1e-200)
            store_register(weights, index, w + m)
        store_register(first, index, m)
        store_register(gradient, index, zero)
