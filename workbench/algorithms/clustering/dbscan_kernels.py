"""DBSCAN's passes over a k-d tree. No neighbour list is stored, so memory is linear.

With many features the boxes prune little, and the prefilter's matrix product prunes the links instead.
"""

import numpy as np

from workbench.algorithms.kernels.parallel import kernel, strict_kernel
from workbench.algorithms.search.kd_tree import KdTree, compute_box_distance, find_nearby_leaves
from workbench.algorithms.search.neighbours import DistancePrefilter, compute_squared_distance
from workbench.arrays import Array

WIDE_LEAF_SIZE = 256


@kernel
def _compute_lower_bounds(left: Array, right: Array, buffer: Array) -> Array:
    bounds = buffer[: len(left) * len(right)].reshape((len(left), len(right)))
    np.dot(left, right.T, bounds)
    return bounds


@strict_kernel
def _has_bound_within(bounds: Array, row: int, limit: np.float32) -> bool:
    is_within = False
    for j in range(bounds.shape[1]):
        is_within |= bounds[row, j] <= limit
    return is_within


@kernel
def count_neighbours(
    tree: KdTree, leaves: Array, eps_squared: float, min_samples: int, counts: Array
) -> None:
    """Count the points within ε of each point in `leaves`, stopping at `min_samples`."""
    P, _, start, end, child, low, high, is_tight = tree
    stack, nearby_leaves = np.empty(len(child) + 1, np.int64), np.empty(len(child) + 1, np.int64)
    for leaf in leaves:
        if is_tight[leaf] and end[leaf] - start[leaf] >= min_samples:
            counts[start[leaf] : end[leaf]] = min_samples
            continue
        pending = np.arange(start[leaf], end[leaf])
        pending_count, nearby_count, step, own_position = len(pending), 1, 0, 0
        nearby_leaves[0] = leaf
        while pending_count and step < nearby_count:
            other = nearby_leaves[(own_position + step) % nearby_count]
            first, last = start[other], end[other]
            remaining_count = 0
            for position in range(pending_count):
                i = pending[position]
                count = counts[i]
                if compute_box_distance(P, P, i, low, high, other) <= eps_squared:
                    for j in range(np.uint64(first), np.uint64(last)):
                        count += compute_squared_distance(P, np.uint64(i), P, j) <= eps_squared
                counts[i], pending[remaining_count] = count, i
                remaining_count += count < min_samples
            pending_count = remaining_count
            if pending_count and step == 0:
                nearby_count = find_nearby_leaves(
                    tree, low, high, leaf, eps_squared, (0, len(P)), stack, nearby_leaves
                )
                while nearby_leaves[own_position] != leaf:
                    own_position += 1
            step += 1


@strict_kernel
def find_root(parent: Array, i: int) -> int:
    """Return the union-find root of i, with path halving."""
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


@strict_kernel
def _is_leaf_connected(parent: Array, is_connected: Array, leaf: int, first: int, last: int) -> bool:
    if not is_connected[leaf]:
        root = find_root(parent, first)
        for i in range(first + 1, last):
            if find_root(parent, i) != root:
                return False
        is_connected[leaf] = True
    return True


@kernel
def link_cores(
    tree: KdTree,
    prefilter: DistancePrefilter,
    leaves: Array,
    eps_squared: float,
    span: tuple[int, int],
    parent: Array,
    is_connected: Array,
) -> None:
    """Union each point in `leaves` with the later points of `span` that are within ε.

    `is_connected` flags the leaves that are known to be one component; one link suffices to join two of
    those.
    """
    P, _, start, end, child, low, high, is_tight = tree
    stack, nearby_leaves = np.empty(len(child) + 1, np.int64), np.empty(len(child) + 1, np.int64)
    buffer, limit = (
        np.empty(WIDE_LEAF_SIZE**2, np.float32),
        np.float32(eps_squared * prefilter.scale * 1.001 + 1e-30),
    )
    bounds = buffer.reshape((WIDE_LEAF_SIZE, WIDE_LEAF_SIZE))
    for leaf in leaves[::-1]:  # in reverse, so that later leaves are already linked internally
        head, tail = start[leaf], end[leaf]
        if is_tight[leaf] and head >= span[0]:
            parent[head:tail] = head
        for step in range(
            find_nearby_leaves(
                tree, low, high, leaf, eps_squared, (max(head, span[0]), span[1]), stack, nearby_leaves
            )
        ):
            other = nearby_leaves[step]
            first, last = start[other], end[other]
            is_other_connected = _is_leaf_connected(parent, is_connected, other, first, last)
            are_both_connected = is_other_connected and _is_leaf_connected(
                parent, is_connected, leaf, head, tail
            )
            if are_both_connected and find_root(parent, head) == find_root(parent, first):
                continue
            is_prefiltered = len(prefilter.left) > 0 and max(tail - head, last - first) <= WIDE_LEAF_SIZE
            if is_prefiltered:
                bounds = _compute_lower_bounds(prefilter.left[head:tail], prefilter.right[first:last], buffer)
            for i in range(head, tail):
                if not (
                    _has_bound_within(bounds, i - head, limit)
                    if is_prefiltered
                    else compute_box_distance(P, P, i, low, high, other) <= eps_squared
                ):
                    continue
                root = find_root(parent, i)
                if is_other_connected and root == find_root(parent, first):
                    if are_both_connected:
                        break
                    continue
                for j in range(max(first, i + 1), last):
                    if parent[j] == root or (is_prefiltered and bounds[i - head, j - first] > limit):
                        continue
                    if compute_squared_distance(P, i, P, j) <= eps_squared:
                        other_root = find_root(parent, j)
                        parent[max(root, other_root)] = parent[j] = min(root, other_root)
                        root = min(root, other_root)
                        if is_other_connected:
                            break


@kernel
def compress_paths(parent: Array) -> None:
    """Set each `parent` entry to its root. A parent's index is always below those of its children."""
    for i in range(len(parent)):
        parent[i] = parent[parent[i]]


@kernel
def find_nearest_within(
    tree: KdTree, queries: KdTree, leaves: Array, eps_squared: float, nearest_rows: Array
) -> None:
    """Store the row of the nearest point within ε of each query in `leaves`; the first row in a tie."""
    P, rows, start, end, child, low, high, _ = tree
    stack, nearby_leaves = np.empty(len(child) + 1, np.int64), np.empty(len(child) + 1, np.int64)
    Q = queries.points
    for leaf in leaves:
        nearby_count = find_nearby_leaves(
            tree, queries.low, queries.high, leaf, eps_squared, (0, len(P)), stack, nearby_leaves
        )
        for i in range(np.uint64(queries.start[leaf]), np.uint64(queries.end[leaf])):
            min_distance, best = eps_squared, -1
            for step in range(nearby_count):
                other = nearby_leaves[step]
                if compute_box_distance(Q, Q, i, low, high, other) <= min_distance:
                    for j in range(np.uint64(start[other]), np.uint64(end[other])):
                        distance = compute_squared_distance(Q, i, P, j)
                        if distance <= min_distance and (distance < min_distance or not 0 <= best < rows[j]):
                            min_distance, best = distance, rows[j]
            nearest_rows[i] = best


@kernel
def expand_clusters(
    tree: KdTree,
    X: Array,
    labels: Array,
    core: Array,
    seeds: Array,
    eps_squared: float,
    steps: tuple[int, int],
    queue: tuple[Array, Array],
    queue_end: int,
) -> int:
    """Run the range `steps` of a breadth-first search from each cluster's seed, and return `queue_end`.

    `queue` holds the rows and their sources. Visited points are removed from `tree`, so none repeats.
    """
    P, rows, start, end, child, _, _, _ = tree
    stack, nearby_leaves = np.empty(len(child) + 1, np.int64), np.empty(len(child) + 1, np.int64)
    order, sources = queue
    for step in range(*steps):
        if step >= queue_end:
            cluster = labels[order[queue_end - 1]] + 1 if queue_end else 0
            if cluster == len(seeds):
                break
            order[step], sources[step] = seeds[cluster], -1
            queue_end += 1
        row = order[step]
        if not core[row]:
            continue
        for position in range(
            find_nearby_leaves(tree, X, X, row, eps_squared, (0, len(P)), stack, nearby_leaves)
        ):
            leaf = nearby_leaves[position]
            for j in range(end[leaf] - 1, start[leaf] - 1, -1):
                if labels[rows[j]] == labels[row] and compute_squared_distance(X, row, P, j) <= eps_squared:
                    if rows[j] != seeds[labels[row]]:
                        order[queue_end], sources[queue_end] = rows[j], row
                        queue_end += 1
                    end[leaf] -= 1
                    rows[j] = rows[end[leaf]]
                    for f in range(P.shape[1]):
                        P[j, f] = P[end[leaf], f]
    return queue_end
