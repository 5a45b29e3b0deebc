"""The recall dynamics of a Hopfield network. A state is a row of values from −1 to 1, one per neuron."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.algorithms.kernels.parallel import iter_chunks, limit_blas_threads, map_blocks
from workbench.arrays import Array
from workbench.progress import raise_if_cancelled

_TOLERANCE = 1e-9  # a smaller net input or change of state is rounding error
_MAX_TILE_ELEMENTS = 2**14
_MIN_TILE_ROWS = 80  # fewer rows would not repay a pass over the weights
_TYPICAL_STEP_COUNT = 30
_MAX_TRACE_ELEMENTS = 2**23


@dataclass(frozen=True, eq=False)
class RecallTrace:
    """The course of one recall, from the initial state to the last."""

    states: Array  # (n_steps + 1, n_neurons)
    energies: Array  # (n_steps + 1,)
    has_converged: bool  # False for a cycle, or if the limit of steps was reached


@dataclass(frozen=True, eq=False)
class Dynamics:
    """The update a ← f(Wa + b), where f is satlins if `is_continuous`, and otherwise the sign."""

    weights: Array
    biases: Array
    is_continuous: bool
    order: Array | None  # the sequence in which neurons are updated; None updates all at once

    def compute_energies(self, states: Array) -> Array:
        """Return E = −½ aᵀWa − bᵀa for each of `states`; continuous neurons add ½ aᵀa."""
        with limit_blas_threads():
            fields = states @ self.weights.T / 2 + self.biases - self.is_continuous * states / 2
        return -np.einsum("ij,ij->i", states, fields) + 0.0

    def compute_next_states(self, states: Array) -> Array:
        """Return `states` after every neuron has been updated once."""
        if self.order is None:
            return self._activate(states @ self.weights.T + self.biases, states)
        states = states.copy()
        for neuron in self.order:
            net_inputs = states @ self.weights[neuron] + self.biases[neuron]
            states[:, neuron] = self._activate(net_inputs, states[:, neuron])
        return states

    def compute_final_states(self, states: Array, max_steps: int) -> Array:
        """Update each of `states` until it no longer changes, at most `max_steps` times."""
        final_states = np.empty_like(states)
        tiles = list(iter_chunks(len(states), 1, max(_MAX_TILE_ELEMENTS // states.shape[1], _MIN_TILE_ROWS)))

        def process_tiles(tile_range: slice) -> None:
            for tile in tiles[tile_range]:
                active_rows, current = np.arange(tile.start, tile.stop), states[tile]
                for _ in range(max_steps):
                    raise_if_cancelled()
                    previous, current = current, self.compute_next_states(current)
                    if not (has_changed := _has_changed(previous, current)).all():
                        final_states[active_rows[~has_changed]] = current[~has_changed]
                        active_rows, current = active_rows[has_changed], current[has_changed]
                    if not len(active_rows):
                        break
                final_states[active_rows] = current

        row_work = _TYPICAL_STEP_COUNT * states.shape[1] * (states.shape[1] / 8 + 10)
        map_blocks(process_tiles, len(tiles), row_work * len(states) / max(len(tiles), 1))
        return final_states

    def trace_recall(self, state: Array, max_steps: int) -> RecallTrace:
        """Return the states that follow `state`. Each change of one neuron is a step, if they take turns."""
        states, has_converged = [state], False
        with limit_blas_threads():
            for _ in range(max_steps):
                previous = states[-1]
                current = self.compute_next_states(previous[None])[0]
                if has_converged := not _has_changed(previous, current):
                    break
                is_detailed = (len(states) + len(state)) * len(state) <= _MAX_TRACE_ELEMENTS
                states += self._iter_single_changes(previous, current) if is_detailed else [current]
            else:
                has_converged = not _has_changed(states[-1], self.compute_next_states(states[-1][None])[0])
        return RecallTrace(np.array(states), self.compute_energies(np.array(states)), has_converged)

    def _iter_single_changes(self, previous: Array, current: Array) -> Iterator[Array]:
        if self.order is None:
            yield current
            return
        for neuron in self.order[previous[self.order] != current[self.order]]:
            previous = previous.copy()
            previous[neuron] = current[neuron]
            yield previous

    def _activate(self, net_inputs: Array, states: Array) -> Array:
        """Apply f to `net_inputs`. With a net input of 0, a binary neuron keeps the sign of its state."""
        if self.is_continuous:
            return np.clip(net_inputs, -1, 1)
        return binarise_states(np.where(np.abs(net_inputs) <= _TOLERANCE, states, net_inputs))


def binarise_states(states: Array) -> Array:
    """Return the sign of `states`; as in Matlab's hardlims, 0 gives 1."""
    return np.where(states < -_TOLERANCE, -1.0, 1.0)


def _has_changed(previous: Array, current: Array) -> Array:
    return np.asarray((np.abs(current - previous) > _TOLERANCE).any(axis=-1))
