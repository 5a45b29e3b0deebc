"""Searches a k-d tree for a packet of queries at once, one query in each SIMD lane.

Each lane has a limit on the squared distance. Boxes exclude subtrees, which suffices with few features. In
the other leaves a float32 product excludes points, so many features cost no more than a brute-force search.
Both tests use lower bounds, and the caller computes the exact distance of each candidate:

    load_packet(packet, factors, queries)  # then `set_lane_limit` for each query
    while find_next_candidates(index, packet):
        for candidate in range(packet.candidate_count[0]):
            lanes = get_candidate_lanes(packet, candidate)  # for the point packet.candidates[candidate]
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from workbench.algorithms.contract import Progress
from workbench.algorithms.kernels.matmul import ROWS_PER_TILE, multiply_rows
from workbench.algorithms.kernels.parallel import inline_kernel, iter_chunks, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    reduce_sum,
    select_lanes,
    store_vector,
    to_bit_mask,
)
from workbench.algorithms.kernels.stages import Stage
from workbench.algorithms.search.kd_tree import KdTree
from workbench.algorithms.search.neighbours import (
    build_distance_factors,
    find_approximate_median,
    get_float32_margin,
)
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr

PACKET_SIZE = count_dtype_lanes(np.float32)
MIXED_GROUP, _NO_GROUP = -1.0, -2.0
_MAX_EXTENT = 1e150  # beyond this, squared distances overflow
_MAX_COORDINATE = 1e15  # a query beyond this is clipped, which keeps its bounds valid and finite
_BOX_MARGIN = 2.0**-32  # times ‖query‖²: covers the rounding of the coordinates to float32
_MULTIPLY_ADDS_PER_UNIT = 16  # a unit of `map_blocks`' work is a scalar multiply-add
_WORK_PER_CHUNK = 5e8


class PacketIndex(NamedTuple):
    """A k-d tree as in `KdTree`. `low`, `high` and `factors` are centred, scaled and in float32."""

    points: Array
    rows: Array
    start: Array
    end: Array
    child: Array
    low: Array
    high: Array
    groups: Array  # the group of all of a node's points, or `MIXED_GROUP`; a lane skips its own group
    factors: Array  # the right-hand distance factors, padded by a tile
    centre: Array
    scale: float
    limit_scale: float  # converts a squared distance to a limit

    @classmethod
    def from_points(cls, points: Array, max_duplicates: int) -> PacketIndex:
        """Index `points`, of shape (n, n_features). A search may see only `max_duplicates` of equal points.

        Those are the ones with the lowest rows.
        """
        tree = build_search_tree(points)
        rows, end = tree.rows, tree.end.copy()
        for leaf in np.flatnonzero(tree.tight & (end - tree.start > max_duplicates)):
            rows[tree.start[leaf] : end[leaf]].sort()
            end[leaf] = tree.start[leaf] + max_duplicates
        centre, margin = find_approximate_median(points), get_float32_margin(points.shape[1])
        extent = float(np.abs([tree.low[0] - centre, tree.high[0] - centre]).max())
        if not extent <= _MAX_EXTENT:
            raise WorkbenchError(tr("The values are too large to compute distances. Scale the inputs."))
        scale = 1 / max(extent, 1e-100)
        factors = build_distance_factors((tree.points - centre) * scale, np.float32, margin)[1]
        low, high = (((corners - centre) * scale).astype(np.float32) for corners in (tree.low, tree.high))
        return cls(
            as_readonly(tree.points),
            rows,
            tree.start,
            end,
            tree.child,
            low,
            high,
            np.full(len(end), MIXED_GROUP, np.float32),
            np.pad(factors, ((0, ROWS_PER_TILE), (0, 0))),
            centre,
            scale,
            scale**2 * (1.001 + margin),
        )

    def build_query_factors(self, queries: Array) -> Array:
        """Return the left-hand distance factors of `queries`, of shape (n_queries, n_features + 2)."""
        scaled = np.clip((queries - self.centre) * self.scale, -_MAX_COORDINATE, _MAX_COORDINATE)
        return build_distance_factors(scaled, np.float32, get_float32_margin(queries.shape[1]))[0]


def build_search_tree(points: Array) -> KdTree:
    """Build the tree of `points`. With more features boxes exclude less, so the leaves are larger."""
    return KdTree.from_points(points, 0.0, min(24 + 6 * points.shape[1], 192))


class Packet(NamedTuple):
    """The working memory of one thread's search. The last axis of each float32 array has the lanes."""

    tile: Array  # the queries' distance factors
    limits: Array
    groups: Array
    stack_size: Array
    stack: Array  # the nodes that remain to be visited
    stack_bounds: Array
    candidate_count: Array
    candidates: Array  # indices in `PacketIndex.points`
    candidate_bounds: Array

    @classmethod
    def allocate(cls, index: PacketIndex, max_leaf_size: int) -> Packet:
        """Return a packet for searching `index`, whose largest leaf has `max_leaf_size` points."""
        node_count, candidate_count = len(index.child) + 1, max_leaf_size + ROWS_PER_TILE
        return cls(
            allocate_aligned((1, index.factors.shape[1], PACKET_SIZE), np.float32),
            allocate_aligned((PACKET_SIZE,), np.float32),
            np.full(PACKET_SIZE, _NO_GROUP, np.float32),
            np.zeros(1, np.int64),
            np.empty(node_count, np.int64),
            np.empty((node_count, PACKET_SIZE), np.float32),
            np.zeros(1, np.int64),
            np.empty(candidate_count, np.int64),
            allocate_aligned((candidate_count, PACKET_SIZE), np.float32),
        )


def iter_packet_blocks(
    index: PacketIndex, queries: Array, search: Callable[[Packet, Array], object], neighbour_count: int = 1
) -> Stage[None]:
    """Call `search(packet, block)` in parallel on blocks of the indices `queries`, yielding the progress.

    Consecutive queries should be close to one another. Each visits about `neighbour_count` points.
    """
    max_leaf_size = int((index.end - index.start)[index.child < 0].max())
    exact_work = 10 * min(neighbour_count, len(index.points)) * (index.points.shape[1] + 20)
    work_per_packet = PACKET_SIZE * (index.factors.size / _MULTIPLY_ADDS_PER_UNIT + exact_work)
    packet_count = -(-len(queries) // PACKET_SIZE)

    def search_block(first_packet: int, block: slice) -> None:
        first, last = (PACKET_SIZE * (first_packet + offset) for offset in (block.start, block.stop))
        search(Packet.allocate(index, max_leaf_size), queries[first:last])

    for chunk in iter_chunks(packet_count, work_per_packet, _WORK_PER_CHUNK, multiple=4):
        yield Progress(chunk.start / packet_count)
        map_blocks(
            partial(search_block, chunk.start), chunk.stop - chunk.start, work_per_packet, uses_blas=False
        )


@inline_kernel
def load_packet(packet: Packet, factors: Array, queries: Array) -> None:
    """Start a search for the rows `queries` of `factors`. A lane finds nothing until its limit is set."""
    for lane in range(count_lanes(packet.limits)):
        query = queries[min(lane, len(queries) - 1)]
        for f in range(factors.shape[1]):
            packet.tile[0, f, lane] = factors[query, f]
        packet.limits[lane], packet.stack_bounds[0, lane] = -np.inf, 0.0
    packet.stack[0], packet.stack_size[0] = 0, 1


@inline_kernel
def set_lane_limit(index: PacketIndex, packet: Packet, lane: int, squared_distance: float) -> None:
    """Let `lane` skip the points beyond `squared_distance`. With -inf, its search ends."""
    packet.limits[lane] = squared_distance * index.limit_scale + 1e-30


@inline_kernel
def get_candidate_lanes(packet: Packet, candidate: int) -> int:
    """Return the bit mask of the lanes whose current limit does not exclude `candidate`."""
    bounds = load_vector(packet.candidate_bounds, candidate * count_lanes(packet.limits))
    lanes: int = to_bit_mask(bounds < load_vector(packet.limits, 0))
    return lanes


@inline_kernel
def _compute_box_bounds(index: PacketIndex, packet: Packet, node: int) -> Any:
    """Return the vector of lower bounds on the squared distances to the box of `node`."""
    lanes, low, high = count_lanes(packet.limits), index.low[node], index.high[node]
    total = load_vector(packet.tile, len(low) * lanes) * -_BOX_MARGIN
    for f in range(len(low)):
        values = load_vector(packet.tile, f * lanes)
        nearest = select_lanes(values < low[f], low[f], values)
        difference = values - select_lanes(high[f] < nearest, high[f], nearest)
        total = total + difference * difference
    return total


@inline_kernel
def _filter_leaf(index: PacketIndex, packet: Packet, leaf: int, limits: Any) -> int:
    """Store the tiles of `leaf` that have a bound below `limits` as candidates, and return their count."""
    lanes, bounds, count = count_lanes(packet.limits), packet.candidate_bounds, 0
    zeros, end = broadcast_scalar(bounds, 0.0), index.end[leaf]
    for first in range(index.start[leaf], end, ROWS_PER_TILE):
        multiply_rows(index.factors[first:], (0, 1, 2, 3, 4, 5), packet.tile, 0, zeros, bounds, count * lanes)
        minimum = load_vector(bounds, count * lanes)
        for row in range(1, ROWS_PER_TILE):
            values = load_vector(bounds, (count + row) * lanes)
            minimum = select_lanes(values < minimum, values, minimum)
        if to_bit_mask(minimum < limits):
            for point in range(first, min(first + ROWS_PER_TILE, end)):
                packet.candidates[count] = point
                count += 1
    return count


@noalloc_kernel
def find_next_candidates(index: PacketIndex, packet: Packet) -> bool:
    """Visit leaves, the nearest first, until one has candidates. Return False if none remains."""
    lanes, size, count = count_lanes(packet.limits), packet.stack_size[0], 0
    while size and not count:
        size -= 1
        node = packet.stack[size]
        is_own_group = load_vector(packet.groups, 0) == index.groups[node]
        limits = select_lanes(is_own_group, -np.inf, load_vector(packet.limits, 0))
        if not to_bit_mask(load_vector(packet.stack_bounds, size * lanes) < limits):
            continue
        child = index.child[node]
        if child < 0:
            count = _filter_leaf(index, packet, node, limits)
            continue
        left, right = _compute_box_bounds(index, packet, child), _compute_box_bounds(index, packet, child + 1)
        is_left_nearer = int(reduce_sum(left - right) <= 0)
        left_slot, right_slot = size + is_left_nearer, size + 1 - is_left_nearer
        packet.stack[left_slot], packet.stack[right_slot] = child, child + 1
        store_vector(packet.stack_bounds, left_slot * lanes, left)
        store_vector(packet.stack_bounds, right_slot * lanes, right)
        size += 2
    packet.stack_size[0], packet.candidate_count[0] = size, count
    return count > 0
