"""Exact nearest-neighbour queries. All distances are squared, and a tie goes to the lower row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels.parallel import inline_kernel, noalloc_kernel
from workbench.algorithms.kernels.simd import count_lanes, count_trailing_zeros
from workbench.algorithms.kernels.stages import Stage, run_to_completion
from workbench.algorithms.search.neighbours import compute_paired_distances, compute_squared_distance
from workbench.algorithms.search.packets import (
    PACKET_SIZE,
    Packet,
    PacketIndex,
    build_search_tree,
    find_next_candidates,
    get_candidate_lanes,
    iter_packet_blocks,
    load_packet,
    set_lane_limit,
)
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array, as_readonly

_MAX_BRUTE_FORCE_ROWS = 1000  # for fewer queries or points, building an index costs more than it saves


class Neighbours(NamedTuple):
    """Both arrays have shape (n_queries, n_ranks)."""

    rows: Array
    squared_distances: Array


def estimate_search_seconds(point_count: int, feature_count: int, k: int) -> float:
    """Estimate the time to find `k` neighbours of every point. Well separated clusters take less."""
    visited_count = min(point_count, 100 * 1.8 ** min(feature_count, 50))
    exact_count = min(point_count, 10 * k)
    return point_count * (
        visited_count * (feature_count + 2) / 4e10 + exact_count * (feature_count + 40) / 1e9
    )


def search_neighbours(points: Array, queries: Array | None, ranks: Sequence[int]) -> Stage[Neighbours]:
    """Find the neighbours of the given `ranks`, from 1, among `points`, of shape (n, n_features).

    Without `queries`, the points are the queries, and each counts as its own neighbour. A rank above n gives
    the furthest point.
    """
    index = PacketIndex.from_points(points, max(ranks))
    if queries is None:
        return (yield from search_index(index, index.points, index.rows, ranks))
    tree = build_search_tree(queries)
    return (yield from search_index(index, as_readonly(tree.points), tree.rows, ranks))


def search_index(
    index: PacketIndex, queries: Array, output_rows: Array, ranks: Sequence[int]
) -> Stage[Neighbours]:
    """Search `index` for `queries`, which are in tree order. Query i fills the row `output_rows[i]`."""
    columns = np.minimum(ranks, len(index.points)) - 1
    factors, shape, k = index.build_query_factors(queries), (len(queries), len(ranks)), int(columns.max()) + 1
    result = Neighbours(np.empty(shape, np.int64), np.empty(shape))

    def search_block(packet: Packet, block: Array) -> None:
        heaps = Neighbours(np.empty((PACKET_SIZE, k), np.int64), np.empty((PACKET_SIZE, k)))
        _find_neighbours(index, packet, queries, factors, block, heaps, columns, output_rows, result)

    yield from iter_packet_blocks(index, np.arange(len(queries)), search_block, k)
    return result


def find_neighbours(points: Array, queries: Array | None, ranks: Sequence[int]) -> Neighbours:
    """Run `search_neighbours` to completion."""
    return run_to_completion(search_neighbours(points, queries, ranks))


def search_nearest_points(queries: Array, points: Array) -> Stage[tuple[Array, Array]]:
    """Find the row of each query's nearest point, and its squared distance."""
    if min(len(queries), len(points)) <= _MAX_BRUTE_FORCE_ROWS:
        rows = find_nearest(queries, points, has_missing=False).indices.astype(np.int64)
        return rows, compute_paired_distances(queries, as_readonly(points), rows)
    neighbours = yield from search_neighbours(points, queries, [1])
    return neighbours.rows[:, 0], neighbours.squared_distances[:, 0]


def count_points_within(points: Array, squared_radius: float, max_count: int) -> Stage[Array]:
    """Count the `points` within the radius of each, itself included, stopping at `max_count`."""
    index, counts = PacketIndex.from_points(points, max_count), np.zeros(len(points), np.int64)
    factors = index.build_query_factors(index.points)

    def count_block(packet: Packet, block: Array) -> None:
        _count_points(index, packet, factors, block, squared_radius, max_count, counts)

    yield from iter_packet_blocks(index, np.arange(len(points)), count_block, max_count)
    return counts


@inline_kernel
def _replace_furthest(rows: Array, distances: Array, size: int, row: int, distance: float) -> None:
    """Replace the root of the max-heap in the first `size` entries, which is ordered by (distance, row)."""
    parent = 0
    while 2 * parent + 1 < size:
        child = 2 * parent + 1
        if child + 1 < size and (distances[child + 1], rows[child + 1]) > (distances[child], rows[child]):
            child += 1
        if (distances[child], rows[child]) <= (distance, row):
            break
        rows[parent], distances[parent], parent = rows[child], distances[child], child
    rows[parent], distances[parent] = row, distance


@noalloc_kernel
def _find_neighbours(
    index: PacketIndex,
    packet: Packet,
    queries: Array,
    factors: Array,
    block: Array,
    heaps: Neighbours,
    columns: Array,
    output_rows: Array,
    result: Neighbours,
) -> None:
    k, lane_count = heaps.rows.shape[1], count_lanes(packet.limits)
    for head in range(0, len(block), lane_count):
        members = block[head : head + lane_count]
        load_packet(packet, factors, members)
        for lane in range(len(members)):
            set_lane_limit(index, packet, lane, np.inf)
            for rank in range(k):
                heaps.rows[lane, rank], heaps.squared_distances[lane, rank] = len(index.rows), np.inf
        while find_next_candidates(index, packet):
            for candidate in range(packet.candidate_count[0]):
                point, lanes = packet.candidates[candidate], get_candidate_lanes(packet, candidate)
                while lanes:
                    lane, lanes = count_trailing_zeros(lanes), lanes & (lanes - 1)
                    distance = compute_squared_distance(queries, members[lane], index.points, point)
                    rows, distances = heaps.rows[lane], heaps.squared_distances[lane]
                    if (distance, index.rows[point]) < (distances[0], rows[0]):
                        _replace_furthest(rows, distances, k, index.rows[point], distance)
                        set_lane_limit(index, packet, lane, distances[0])
        for lane in range(len(members)):
            rows, distances = heaps.rows[lane], heaps.squared_distances[lane]
            for last in range(k - 1, 0, -1):  # heapsort
                row, distance = rows[last], distances[last]
                rows[last], distances[last] = rows[0], distances[0]
                _replace_furthest(rows, distances, last, row, distance)
            output_row = output_rows[members[lane]]
            for column in range(len(columns)):
                result.rows[output_row, column] = rows[columns[column]]
                result.squared_distances[output_row, column] = distances[columns[column]]


@noalloc_kernel
def _count_points(
    index: PacketIndex,
    packet: Packet,
    factors: Array,
    block: Array,
    squared_radius: float,
    max_count: int,
    counts: Array,
) -> None:
    P, lane_count = index.points, count_lanes(packet.limits)
    for head in range(0, len(block), lane_count):
        members = block[head : head + lane_count]
        load_packet(packet, factors, members)
        for lane in range(len(members)):
            set_lane_limit(index, packet, lane, squared_radius)
        while find_next_candidates(index, packet):
            for candidate in range(packet.candidate_count[0]):
                point, lanes = packet.candidates[candidate], get_candidate_lanes(packet, candidate)
                while lanes:
                    lane, lanes = count_trailing_zeros(lanes), lanes & (lanes - 1)
                    row = index.rows[members[lane]]
                    counts[row] += compute_squared_distance(P, members[lane], P, point) <= squared_radius
                    if counts[row] >= max_count:
                        set_lane_limit(index, packet, lane, -np.inf)
