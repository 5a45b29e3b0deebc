"""The geometry of a map, shared by training, measures, drawing and hit testing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Array

_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Lattice:
    """Neurons are numbered in row-major order, as in Matlab and SOM_PAK. A single row is a chain."""

    rows: int
    cols: int
    topology: str = "hexagonal"
    wrap: bool = False

    def __len__(self) -> int:
        return self.rows * self.cols

    @property
    def is_hexagonal(self) -> bool:
        return self.topology == "hexagonal"

    @property
    def row_height(self) -> float:
        return np.sqrt(3) / 2 if self.is_hexagonal else 1.0

    @cached_property
    def positions(self) -> Array:
        """Each neuron's x and y, of shape (n_neurons, 2)."""
        row, col = np.divmod(np.arange(len(self)), self.cols)
        return np.column_stack([col + self._get_row_indent(row), row * self.row_height])

    @cached_property
    def cell_corners(self) -> Array:
        """A cell's vertices relative to its position, of shape (6, 2) or (4, 2)."""
        if not self.is_hexagonal:
            return np.array([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])
        angles = np.pi / 6 + np.arange(6) * np.pi / 3
        return np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(3)

    @cached_property
    def links(self) -> Array:
        """The pairs of neurons that share a side, each once, of shape (n_links, 2)."""
        steps = ((0, 1), (1, -1), (1, 0), (1, 1))
        others = [self._shift_indices(*step) for step in steps]
        pairs = np.column_stack([np.tile(np.arange(len(self)), len(steps)), np.concatenate(others)])
        return np.unique(
            np.sort(pairs[np.abs(self.compute_distances(*pairs.T) - 1) < _TOLERANCE], axis=1), axis=0
        )

    @cached_property
    def neighbours(self) -> Array:
        """The neurons adjacent to each neuron, of shape (n_neurons, 8), padded with -1."""
        indices = np.arange(len(self))
        steps = [
            (row_offset, column_offset)
            for row_offset in (-1, 0, 1)
            for column_offset in (-1, 0, 1)
            if row_offset or column_offset
        ]
        others = [self._shift_indices(*step) for step in steps]
        return np.column_stack(
            [np.where(self.are_adjacent(indices, other) & (other != indices), other, -1) for other in others]
        )

    @cached_property
    def offset_distances(self) -> Array:
        """The distance between two neurons, by their row and column offsets.

        Indexed by [parity of the first neuron's row, row offset + rows − 1, column offset + cols − 1].
        """
        parity = np.arange(2)[:, None, None]
        row_offset = np.arange(1 - self.rows, self.rows)[None, :, None]
        column_offset = np.arange(1 - self.cols, self.cols)[None, None, :]
        return self.compute_offset_length(
            column_offset + self._get_row_indent(parity + row_offset) - self._get_row_indent(parity),
            row_offset * self.row_height,
        )

    def compute_distances(self, first: Array, second: Array) -> Array:
        """Return the distances between the neurons `first` and `second`; the shortest if the map wraps."""
        return self.compute_offset_length(*(self.positions[first] - self.positions[second]).T)

    def are_adjacent(self, first: Array, second: Array) -> Array:
        """Return whether neurons are neighbours: six on a hexagonal map, eight on a rectangular one."""
        return self.compute_distances(first, second) < (1 if self.is_hexagonal else np.sqrt(2)) + _TOLERANCE

    def find_neurons_at(self, x: Array, y: Array) -> Array:
        """Return the neuron whose cell contains each point (x, y); -1 outside the map."""
        lower_row = np.floor(y / self.row_height).astype(np.int64)
        cols = [np.rint(x - self._get_row_indent(row)).astype(np.int64) for row in (lower_row, lower_row + 1)]
        squared_distances = [
            (x - col - self._get_row_indent(row)) ** 2 + (y - row * self.row_height) ** 2
            for row, col in zip((lower_row, lower_row + 1), cols, strict=True)
        ]
        row, col = (
            lower_row + (squared_distances[1] < squared_distances[0]),
            np.where(squared_distances[1] < squared_distances[0], cols[1], cols[0]),
        )
        return np.where(
            (row >= 0) & (row < self.rows) & (col >= 0) & (col < self.cols), row * self.cols + col, -1
        )

    def _shift_indices(self, row_offset: int, column_offset: int) -> Array:
        row, col = np.divmod(np.arange(len(self)), self.cols)
        return (row + row_offset) % self.rows * self.cols + (col + column_offset) % self.cols

    def _get_row_indent(self, row: Array) -> Array:
        return row % 2 * (0.5 if self.is_hexagonal else 0.0)

    def compute_offset_length(self, dx: Array, dy: Array) -> Array:
        """Return the length of the offset (dx, dy); the shortest one if the map wraps."""
        dx, dy = np.abs(dx), np.abs(dy)
        if self.wrap:
            dx, dy = np.minimum(dx, np.abs(self.cols - dx)), np.minimum(dy, self.rows * self.row_height - dy)
        return np.hypot(dx, dy)
