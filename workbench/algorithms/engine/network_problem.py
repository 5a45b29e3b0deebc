"""A network and its training rows as a function of one flat vector, which is all that a trainer sees."""

from collections.abc import Generator
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from workbench.algorithms.contract import Progress
from workbench.algorithms.engine.architecture import Architecture
from workbench.algorithms.engine.jacobian import compute_static_jacobian, iter_dynamic_jacobian
from workbench.algorithms.engine.objective import Objective
from workbench.algorithms.engine.sequences import Sequences
from workbench.algorithms.engine.simulation import PackedSequences
from workbench.algorithms.engine.spans import run_spans
from workbench.algorithms.kernels.parallel import iter_chunks, map_blocks
from workbench.algorithms.optimisers.problem import NormalEquations
from workbench.arrays import Array

_JACOBIAN_CELLS = 4e6  # the elements of J between two reports of progress
_TILE_CELLS = 40_000  # the elements of J that fit in the second-level cache
_MIN_TILE_ROWS = 128
_MAX_REPLICATED_PARAMETERS = 600  # up to this many, each block of rows has its own JᵀJ
_BLAS_SPEED = 12  # relative to the scalar multiply-add in which the thread pool counts work


class PassResult(NamedTuple):
    """The results of one pass over all the rows, without the penalties."""

    loss: float
    net_inputs: Array  # the output layer's n, of shape (n_rows, n_outputs)
    packed_gradient: Array | None


class NetworkProblem:
    """Implements the optimisers' `Problem`. The normal equations require a `dtype` of float64."""

    def __init__(
        self, architecture: Architecture, sequences: Sequences, objective: Objective, dtype: type = np.float64
    ) -> None:
        if sequences.targets is None:
            raise ValueError("sequences.targets is None")
        self.is_cross_entropy = objective.is_cross_entropy
        if self.is_cross_entropy and architecture.has_output_feedback:
            raise ValueError("cross-entropy is not supported when a layer reads the output layer")
        self.architecture, self.objective = architecture, objective
        self.data = PackedSequences(architecture, sequences, dtype)
        self.scored_count = int(np.count_nonzero(self.data.rows.scored))
        if not self.scored_count:
            raise ValueError("sequences has no scored rows")
        self.target_count = self.scored_count * architecture.output_count
        self.decay, self.l1 = objective.get_penalty_factors(architecture)
        self._loss_factor = float(objective.get_loss_factor(self.scored_count, architecture.output_count))
        self._error_factor = float(objective.get_error_factor(self.scored_count, architecture))
        self._cached: tuple[bytes, PassResult] | None = None

    def evaluate_vector(self, vector: Array, needs_gradient: bool) -> PassResult:
        """Run all the rows. The last result is cached, as an epoch starts where the last was measured."""
        key, data, layout = vector.tobytes(), self.data, self.data.layout
        cached = self._cached[1] if self._cached and self._cached[0] == key else None
        if cached and not (needs_gradient and cached.packed_gradient is None):
            return cached
        weights = layout.pack_vector(vector)
        net_inputs = np.empty((data.row_count, self.architecture.output_count))

        def process_spans(spans: Array) -> tuple[float, Array | None]:
            spans["scale"] = self._error_factor
            gradient = layout.allocate_parameters() if needs_gradient else None
            loss = run_spans(
                layout,
                weights,
                data.allocate_gradient_workspace(spans),
                data.rows,
                spans,
                is_cross_entropy=self.is_cross_entropy,
                needs_loss=True,
                net_inputs=net_inputs,
                gradient=gradient,
            )
            return loss, gradient

        # The blocks are the same with and without the gradient, so that both give the same loss.
        losses, gradients = zip(*data.map_spans(process_spans, pass_count=3), strict=True)
        with np.errstate(all="ignore"):
            gradient = reduce(np.add, gradients) if needs_gradient else None
        self._cached = key, PassResult(self._loss_factor * sum(losses), net_inputs, gradient)
        return self._cached[1]

    def compute_penalty(self, vector: Array) -> float:
        if not self.objective.has_penalty:
            return 0.0
        return float(np.sum(0.5 * self.decay * vector * vector + self.l1 * np.abs(vector)))

    def unpack_gradient(self, packed_gradient: Array, vector: Array) -> Array:
        """Return the loss's `packed_gradient` as a flat vector, with the penalty's gradient at `vector`."""
        gradient = self.data.layout.unpack_vector(packed_gradient)
        return (
            gradient + self.decay * vector + self.l1 * np.sign(vector)
            if self.objective.has_penalty
            else gradient
        )

    def compute_loss(self, vector: Array) -> float:
        return self.evaluate_vector(vector, needs_gradient=False).loss + self.compute_penalty(vector)

    def compute_gradient(self, vector: Array) -> tuple[float, Array]:
        loss, _, gradient = self.evaluate_vector(vector, needs_gradient=True)
        assert gradient is not None
        return loss + self.compute_penalty(vector), self.unpack_gradient(gradient, vector)

    def iter_normal_equations(self, vector: Array) -> Generator[Progress, None, NormalEquations]:
        with np.errstate(all="ignore"):
            loss, gradient = self.compute_gradient(vector)
        curvature = np.zeros((len(vector), len(vector)))
        for fraction in self._accumulate_curvature(self.data.layout.pack_vector(vector), curvature):
            if fraction < 1:
                yield Progress(0.8 * fraction)
        # The objective is a mean, and the equations are written for half the sum of squares.
        scale = self.scored_count if self.is_cross_entropy else self.target_count / 2
        curvature *= scale * self._error_factor
        curvature.ravel()[:: len(vector) + 1] += scale * (self.decay + self.l1 / (np.abs(vector) + 1e-4))
        return NormalEquations(loss, gradient, curvature, scale)

    def _accumulate_curvature(self, weights: Array, curvature: Array) -> Generator[float]:
        """Add JᵀJ to the upper triangle of `curvature`, and yield the completed fraction of the rows."""
        data, row_cells = self.data, self.architecture.output_count * len(curvature)
        chunks = list(iter_chunks(data.row_count, row_cells, _JACOBIAN_CELLS))
        if data.layout.plan.lead:
            jacobians = iter_dynamic_jacobian(data, weights, chunks[0].stop, self.is_cross_entropy)
            for chunk, jacobian in zip(chunks, jacobians, strict=True):
                _add_gram_matrix(curvature, jacobian)
                yield chunk.stop / data.row_count
            return
        for chunk in chunks:
            if len(curvature) > _MAX_REPLICATED_PARAMETERS:
                _add_gram_matrix(
                    curvature, compute_static_jacobian(data, weights, chunk, self.is_cross_entropy)
                )
            else:
                row_work = row_cells * (1 + len(curvature) / 2 / _BLAS_SPEED)
                process_block = partial(self._compute_block_curvature, weights, chunk.start)
                for block_curvature in map_blocks(process_block, chunk.stop - chunk.start, row_work):
                    curvature += block_curvature
            yield chunk.stop / data.row_count

    def _compute_block_curvature(self, weights: Array, offset: int, block: slice) -> Array:
        """Return JᵀJ of the rows `block` after `offset`, from tiles of J that stay in the cache."""
        architecture, start = self.architecture, offset + block.start
        tile_rows = max(_TILE_CELLS // architecture.parameter_count, _MIN_TILE_ROWS)
        tiles = iter_chunks(block.stop - block.start, architecture.output_count, tile_rows)
        jacobians = (
            compute_static_jacobian(
                self.data, weights, slice(start + tile.start, start + tile.stop), self.is_cross_entropy
            )
            for tile in tiles
        )
        with np.errstate(all="ignore"):
            return reduce(np.add, (jacobian.T @ jacobian for jacobian in jacobians))


def _add_gram_matrix(curvature: Array, jacobian: Array) -> None:
    """Add JᵀJ to the upper triangle of `curvature`. Each thread computes its own strips of rows."""

    def process_strip(strip: slice) -> None:
        columns = jacobian[:, strip]
        with np.errstate(all="ignore"):
            curvature[strip, strip] += columns.T @ columns
            curvature[strip, strip.stop :] += columns.T @ jacobian[:, strip.stop :]

    map_blocks(process_strip, len(curvature), jacobian.size / 2 / _BLAS_SPEED)
