"""A k-d tree, and its radius queries. All distances in this module are squared."""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels.parallel import kernel, strict_kernel
from workbench.arrays import Array
from workbench.progress import raise_if_cancelled

_BOX_TOLERANCE = 1 + 1e-12  # box distances round differently from point distances
_VALUES_PER_CALL = 10_000_000


class KdTree(NamedTuple):
    """Node i holds points[start[i]:end[i]]. A leaf is small, or tight: its diameter is at most ε."""

    points: Array
    rows: Array  # each point's original row index
    start: Array
    end: Array
    child: Array  # the first of two consecutive children; -1 for a leaf
    low: Array
    high: Array
    tight: Array

    @classmethod
    def from_points(cls, points: Array, eps_squared: float, leaf_size: int) -> KdTree:
        """Build the tree of `points`, of shape (n_samples, n_features). `eps_squared` decides tightness."""
        max_nodes = 2 * len(points) + 1
        start, end, child = np.empty((3, max_nodes), np.int64)
        low, high = np.empty((2, max_nodes, points.shape[1]))
        tree = cls(
            points.copy(), np.arange(len(points)), start, end, child, low, high, np.empty(max_nodes, bool)
        )
        start[0], end[0], node, node_count = 0, len(points), 0, 1
        while node < node_count:
            raise_if_cancelled()
            node, node_count = _split_next_nodes(tree, eps_squared, leaf_size, node, node_count)
        return cls(tree.points, tree.rows, *(array[:node_count] for array in tree[2:]))

    def select_points(self, mask: Array) -> KdTree:
        """Return a tree with the same boxes, and only the points for which `mask` is true."""
        kept_before, indices = np.concatenate([[0], np.cumsum(mask)]), np.flatnonzero(mask)
        points, rows = self.points.take(indices, axis=0), self.rows[indices]
        return self._replace(
            points=points, rows=rows, start=kept_before[self.start], end=kept_before[self.end]
        )

    def get_leaves(self) -> Array:
        """Return the node indices of the non-empty leaves, in point order."""
        leaf_nodes = np.flatnonzero((self.child < 0) & (self.end > self.start))
        return leaf_nodes[np.argsort(self.start[leaf_nodes])]


@kernel
def _split_next_nodes(
    tree: KdTree, eps_squared: float, leaf_size: int, node: int, node_count: int
) -> tuple[int, int]:
    """Fill in some nodes from `node` on, appending their children. Return the new `node` and `node_count`."""
    P, rows, start, end, child, low, high, tight = tree
    (count, feature_count), processed_values = P.shape, 0
    while node < node_count and processed_values < _VALUES_PER_CALL:
        first, last = start[node], end[node]
        diagonal, max_spread, axis, threshold = 0.0, -np.inf, 0, 0.0
        for f in range(feature_count):
            origin = P[first, f] if count else 0.0
            minimum, maximum, total, squares = np.inf, -np.inf, 0.0, 0.0
            for i in range(np.uint64(first), np.uint64(last)):
                value = P[i, f]
                minimum, maximum = min(minimum, value), max(maximum, value)
                total, squares = total + (value - origin), squares + (value - origin) ** 2
            low[node, f], high[node, f] = minimum, maximum
            diagonal += (maximum - minimum) ** 2
            # Split the feature of largest variance at its mean. An overflow makes `spread` NaN.
            spread, mean = squares - total * total / (last - first), origin + total / (last - first)
            if maximum > minimum and not spread <= max_spread:
                max_spread, axis, threshold = spread, f, mean if minimum <= mean < maximum else minimum
        tight[node], child[node] = diagonal * _BOX_TOLERANCE <= eps_squared, -1
        if last - first > leaf_size and not tight[node]:
            middle = partition_points(P, rows, P[:, axis], threshold, first, last)
            child[node] = node_count
            start[node_count], end[node_count], start[node_count + 1], end[node_count + 1] = (
                first,
                middle,
                middle,
                last,
            )
            node_count += 2
        node, processed_values = node + 1, processed_values + (last - first) * feature_count
    return node, node_count


@strict_kernel
def partition_points(P: Array, rows: Array, keys: Array, threshold: float, first: int, last: int) -> int:
    """Move the points whose key is at most `threshold` to the front, and return the index after them.

    Every point is swapped, which is faster than an unpredictable branch.
    """
    middle = np.uint64(first)
    for i in range(np.uint64(first), np.uint64(last)):
        is_left = keys[i] <= threshold
        rows[i], rows[middle] = rows[middle], rows[i]
        for f in range(P.shape[1]):
            P[i, f], P[middle, f] = P[middle, f], P[i, f]
        middle += np.uint64(is_left)
    return int(np.int64(middle))


@strict_kernel
def compute_box_distance(lows: Array, highs: Array, i: int, low: Array, high: Array, node: int) -> float:
    """Return a lower bound on the distance from box i to the box of `node`. For a point, pass it as both
    bounds.
    """
    a, b = np.uint64(i), np.uint64(node)
    total = max(low[b, 0] - highs[a, 0], lows[a, 0] - high[b, 0], 0.0) ** 2
    if low.shape[1] == 2:  # unrolled: the loop overhead exceeds the arithmetic
        total += max(low[b, 1] - highs[a, 1], lows[a, 1] - high[b, 1], 0.0) ** 2
    else:
        for f in range(1, low.shape[1]):
            total += max(low[b, f] - highs[a, f], lows[a, f] - high[b, f], 0.0) ** 2
    return total * (1 / _BOX_TOLERANCE)


@strict_kernel
def find_nearby_leaves(
    tree: KdTree,
    lows: Array,
    highs: Array,
    i: int,
    eps_squared: float,
    span: tuple[int, int],
    stack: Array,
    leaves: Array,
) -> int:
    """Store in `leaves` those within ε of box i that hold points of `span`, and return their count."""
    _, _, start, end, child, low, high, _ = tree
    stack[0], depth, count = 0, 1, 0
    while depth:
        depth -= 1
        node = stack[depth]
        if (
            min(span[1], end[node]) <= max(span[0], start[node])
            or compute_box_distance(lows, highs, i, low, high, node) > eps_squared
        ):
            continue
        if child[node] < 0:
            leaves[count] = node
            count += 1
        else:
            stack[depth], stack[depth + 1] = child[node] + 1, child[node]
            depth += 2
    return count
