"""The minimum spanning tree of HDBSCAN and of single linkage, by Borůvka's algorithm.

An edge's weight is the largest of its length and its two ends' core distances. In each round every component
takes its least outgoing edge. Most such edges are in the points' neighbour lists, and only the points that
could have a lesser one search the index.

Edges are ordered by (weight, length, ends). That order is total, so the tree is unique, whichever thread
finds an edge first, and a point that could join two clusters at its own core distance joins the nearer.
All distances are squared, apart from the heights of the linkage matrix.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.clustering.dbscan_kernels import compress_paths, find_root
from workbench.algorithms.kernels.parallel import kernel, noalloc_kernel
from workbench.algorithms.kernels.simd import count_lanes, count_trailing_zeros
from workbench.algorithms.kernels.stages import Stage, scale_progress
from workbench.algorithms.search.knn import Neighbours, search_index
from workbench.algorithms.search.neighbours import compute_squared_distance
from workbench.algorithms.search.packets import (
    MIXED_GROUP,
    Packet,
    PacketIndex,
    find_next_candidates,
    get_candidate_lanes,
    iter_packet_blocks,
    load_packet,
    set_lane_limit,
)
from workbench.arrays import Array

_LISTED_NEIGHBOURS = 8
_MAX_FLOAT32_INTEGER = 2**24
_LIST_STAGE_END = 0.5


class ReachabilityTree(NamedTuple):
    linkage: Array  # SciPy's linkage matrix, with the edges' weights as heights
    squared_core_distances: Array


class _Edges(NamedTuple):
    """Entry i is the edge from point i to `partners[i]`; -1 and infinities where there is none."""

    partners: Array
    weights: Array
    lengths: Array


class _Forest(NamedTuple):
    """Each array has one entry per point, in the index's order."""

    components: Array  # the lowest point of the point's component
    core_distances: Array
    best: _Edges  # the least known edge from the point to another component
    unlisted_bounds: Array  # a lower bound on the weight of such an edge to a point that is not in its list
    component_bounds: Array  # by component: the weight of one of its outgoing edges, shared between threads


def compute_reachability_tree(points: Array, min_samples: int = 1) -> Stage[ReachabilityTree]:
    """Build the tree of `points`, of shape (n, n_features), with n >= 2.

    A core distance is that to the `min_samples`-th nearest point, itself included, but at least the second.
    No edge is shorter than that of its ends, so `min_samples` of 1 and 2 both give single linkage.
    """
    count, core_rank = len(points), max(min_samples, 2)
    index = PacketIndex.from_points(points, max(core_rank, _LISTED_NEIGHBOURS))
    rows, index = index.rows, index._replace(rows=np.arange(count))
    search = search_index(index, index.points, index.rows, [core_rank, *range(1, _LISTED_NEIGHBOURS + 1)])
    lists = yield from scale_progress(search, 0.0, _LIST_STAGE_END)
    core_distances = lists.squared_distances[:, 0].copy()
    forest = _Forest(
        np.arange(count),
        core_distances,
        _Edges(np.full(count, -1), np.full(count, np.inf), np.full(count, np.inf)),
        np.maximum(core_distances, lists.squared_distances[:, -1]),
        np.empty(count),
    )
    ends, keys = yield from scale_progress(_grow_forest(index, lists, forest), _LIST_STAGE_END, 1.0)
    order = np.lexsort((ends[:, 1], ends[:, 0], keys[:, 1], keys[:, 0]))
    linkage = _build_linkage(rows[ends[order]], np.sqrt(keys[order, 0]))
    return ReachabilityTree(linkage, core_distances[np.argsort(rows)])


def _grow_forest(index: PacketIndex, lists: Neighbours, forest: _Forest) -> Stage[tuple[Array, Array]]:
    """Join all components. Return each edge's two ends, and its weight and length."""
    count, factors = len(index.points), index.build_query_factors(index.points)
    ends, keys, edge_count = np.empty((count - 1, 2), np.int64), np.empty((count - 1, 2)), 0

    def search_block(packet: Packet, block: Array) -> None:
        _search_outgoing_edges(index, packet, factors, block, forest, np.empty(len(packet.limits)))

    while edge_count < count - 1:
        # The other components' edges suffice, and the largest would search longest. The first round skips
        # none, so that it joins all duplicates, of which the index holds only a few.
        skipped = int(np.bincount(forest.components).argmax()) if edge_count else -1
        pending = np.flatnonzero(_select_listed_edges(lists, forest) & (forest.components != skipped))
        _assign_node_groups(index, forest.components)
        # The component count at least halves in each round.
        start, end = (
            1 - np.log(max((count - edge_count) / divisor, 1)) / np.log(count) for divisor in (1, 2)
        )
        yield from scale_progress(iter_packet_blocks(index, pending, search_block), start, end)
        edge_count = _join_components(forest, skipped, ends, keys, edge_count)
    return ends, keys


@kernel
def _select_listed_edges(lists: Neighbours, forest: _Forest) -> Array:
    """Update `forest.best` from the lists. Return the mask of the points that must search the index."""
    components, core_distances, (partners, weights, lengths), unlisted_bounds, component_bounds = forest
    component_bounds[:] = np.inf
    for i in range(len(components)):
        if partners[i] < 0 or components[partners[i]] == components[i]:
            partners[i], weights[i], lengths[i] = -1, np.inf, np.inf
            for column in range(1, lists.rows.shape[1]):
                j, length = lists.rows[i, column], lists.squared_distances[i, column]
                if components[j] != components[i]:
                    weight = max(length, core_distances[i], core_distances[j])
                    if partners[i] < 0 or weight < weights[i]:  # a list is ordered by (length, point)
                        partners[i], weights[i], lengths[i] = j, weight, length
        component_bounds[components[i]] = min(component_bounds[components[i]], weights[i])
    is_pending = np.empty(len(components), np.bool_)
    for i in range(len(components)):
        is_least = (weights[i], lengths[i]) < (unlisted_bounds[i], lists.squared_distances[i, -1])
        is_pending[i] = not is_least and unlisted_bounds[i] <= component_bounds[components[i]]
    return is_pending


@noalloc_kernel
def _assign_node_groups(index: PacketIndex, components: Array) -> None:
    """Set each node's group to the component of its points, if they have only one."""
    for node in range(len(index.child) - 1, -1, -1):  # children follow their parents
        child = index.child[node]
        if child >= 0:
            group, is_uniform = index.groups[child], index.groups[child] == index.groups[child + 1]
        else:
            group = components[index.start[node]]
            is_uniform = group < _MAX_FLOAT32_INTEGER
            for i in range(index.start[node], index.end[node]):
                is_uniform &= components[i] == group
        index.groups[node] = group if is_uniform else MIXED_GROUP


@noalloc_kernel
def _search_outgoing_edges(
    index: PacketIndex, packet: Packet, factors: Array, block: Array, forest: _Forest, max_weights: Array
) -> None:
    """Find the least outgoing edge of each point in `block`, unless its component has a lesser one."""
    components, core_distances, (partners, weights, lengths), unlisted_bounds, component_bounds = forest
    P, lane_count = index.points, count_lanes(packet.limits)
    for head in range(0, len(block), lane_count):
        members = block[head : head + lane_count]
        load_packet(packet, factors, members)
        for lane, i in enumerate(members):
            packet.groups[lane], max_weights[lane] = components[i], component_bounds[components[i]]
            if max_weights[lane] >= unlisted_bounds[i]:
                set_lane_limit(index, packet, lane, max_weights[lane])
        while find_next_candidates(index, packet):
            for candidate in range(packet.candidate_count[0]):
                j, lanes = packet.candidates[candidate], get_candidate_lanes(packet, candidate)
                while lanes:
                    lane, lanes = count_trailing_zeros(lanes), lanes & (lanes - 1)
                    i = members[lane]
                    component = components[i]
                    max_weight = min(max_weights[lane], component_bounds[component])
                    if components[j] != component and core_distances[j] <= max_weight:
                        length = compute_squared_distance(P, i, P, j)
                        weight = max(length, core_distances[i], core_distances[j])
                        is_less = partners[i] < 0 or (weight, length, j) < (
                            weights[i],
                            lengths[i],
                            partners[i],
                        )
                        if weight <= max_weight and is_less:
                            partners[i], weights[i], lengths[i] = j, weight, length
                            # A lost update leaves a larger bound, which is still an edge's weight.
                            component_bounds[component] = max_weight = weight
                    max_weights[lane] = max_weight
                    set_lane_limit(index, packet, lane, max_weight)
        for lane, i in enumerate(members):
            unlisted_bounds[i] = max(unlisted_bounds[i], max_weights[lane])


@kernel
def _join_components(forest: _Forest, skipped: int, ends: Array, keys: Array, edge_count: int) -> int:
    """Append the least edge of each component but `skipped` to `ends` and `keys`. Return the edge count."""
    components, (partners, weights, lengths) = forest.components, forest.best
    sources = np.full(len(components), -1)
    for i in range(len(components)):
        j, rival = partners[i], sources[components[i]]
        if j < 0 or components[i] == skipped:
            continue
        if rival < 0 or (weights[i], lengths[i], min(i, j), max(i, j)) < (
            weights[rival],
            lengths[rival],
            min(rival, partners[rival]),
            max(rival, partners[rival]),
        ):
            sources[components[i]] = i
    for i in sources:
        if i < 0:
            continue
        first, second = find_root(components, i), find_root(components, partners[i])
        if first != second:  # two components may take the same edge
            components[max(first, second)] = min(first, second)
            ends[edge_count, 0], ends[edge_count, 1] = min(i, partners[i]), max(i, partners[i])
            keys[edge_count, 0], keys[edge_count, 1] = weights[i], lengths[i]
            edge_count += 1
    compress_paths(components)
    return edge_count


@kernel
def _build_linkage(ends: Array, heights: Array) -> Array:
    """Convert a spanning tree's edges, in order of height, to a linkage matrix."""
    count = len(ends) + 1
    parent, sizes, linkage = np.arange(2 * count - 1), np.ones(2 * count - 1), np.empty((count - 1, 4))
    for merge in range(count - 1):
        first, second = find_root(parent, ends[merge, 0]), find_root(parent, ends[merge, 1])
        parent[first] = parent[second] = count + merge
        sizes[count + merge] = sizes[first] + sizes[second]
        linkage[merge, 0], linkage[merge, 1] = min(first, second), max(first, second)
        linkage[merge, 2], linkage[merge, 3] = heights[merge], sizes[count + merge]
    return linkage
