"""A k-nearest-neighbour graph, on which DBSCAN can be run at many radii and its clusters compared."""

from typing import NamedTuple, Self

import numpy as np

from workbench.algorithms.clustering.dbscan_kernels import compress_paths, find_root
from workbench.algorithms.kernels.parallel import kernel
from workbench.algorithms.search.knn import Neighbours
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array


class NeighbourGraph(NamedTuple):
    """Row i of each array describes point i's neighbours, nearest first. Column 0 is the point itself."""

    indices: Array
    distances: Array

    @classmethod
    def from_neighbours(cls, neighbours: Neighbours) -> Self:
        """`neighbours` are those of distinct points among themselves, from rank 1."""
        return cls(neighbours.rows, np.sqrt(neighbours.squared_distances))

    def limit_neighbours(self, neighbour_count: int) -> Self:
        """Return the graph of the first `neighbour_count` neighbours."""
        return type(self)(*(array[:, :neighbour_count].copy() for array in self))

    def connect_components(self, points: Array) -> Self:
        """Add a column with each point's nearest point in another component, which ε may still reach."""
        components = label_dbscan(self, np.zeros(len(points)), np.inf)
        outside, distances = np.arange(len(points)), np.zeros(len(points))
        for component in np.unique(components) if components.any() else ():
            members, others = components == component, np.flatnonzero(components != component)
            winners = find_nearest(points[members], points[others], has_missing=False)
            outside[members], distances[members] = others[winners.indices], winners.distances
        return type(self)(
            np.column_stack([self.indices, outside]), np.column_stack([self.distances, distances])
        )


@kernel
def label_dbscan(graph: NeighbourGraph, core_distances: Array, eps: float) -> Array:
    """DBSCAN over the graph's edges. A cluster's label is its lowest core index; noise is -1."""
    indices, distances = graph
    parent = np.arange(len(indices))
    for i in range(len(indices)):
        for rank in range(indices.shape[1] if core_distances[i] <= eps else 0):
            if distances[i, rank] > eps:
                break
            if parent[indices[i, rank]] != parent[i] and core_distances[indices[i, rank]] <= eps:
                first, second = find_root(parent, i), find_root(parent, indices[i, rank])
                parent[max(first, second)] = min(first, second)
    compress_paths(parent)
    labels = np.full(len(indices), -1)
    for i in range(len(indices)):
        for rank in range(indices.shape[1]):
            if distances[i, rank] <= eps and core_distances[indices[i, rank]] <= eps:
                labels[i] = parent[indices[i, rank]]
                break
    return labels


@kernel
def propagate_labels(graph: NeighbourGraph, labels: Array) -> Array:
    """Give each point labelled -1 the label of its nearest labelled neighbour, until nothing changes."""
    changed = True
    while changed:
        previous, labels, changed = labels, labels.copy(), False
        for i in range(len(labels)):
            for rank in range(graph.indices.shape[1] if previous[i] < 0 else 0):
                if previous[graph.indices[i, rank]] >= 0:
                    labels[i], changed = previous[graph.indices[i, rank]], True
                    break
    return labels


@kernel
def measure_boundaries(
    graph: NeighbourGraph, labels: Array, cluster_count: int, core_distances: Array
) -> tuple[Array, Array]:
    """For each pair of clusters: the number of edges between them, and the lowest ε that joins them."""
    edge_counts = np.zeros((cluster_count, cluster_count))
    merge_radii = np.full((cluster_count, cluster_count), np.inf)
    for i in range(len(labels)):
        for rank in range(graph.indices.shape[1]):
            j = graph.indices[i, rank]
            a, b = labels[i], labels[j]
            if a != b and a >= 0 and b >= 0:
                edge_counts[a, b] = edge_counts[b, a] = edge_counts[a, b] + 1
                radius = max(graph.distances[i, rank], core_distances[i], core_distances[j])
                merge_radii[a, b] = merge_radii[b, a] = min(merge_radii[a, b], radius)
    return edge_counts, merge_radii


@kernel
def count_bisection_edges(graph: NeighbourGraph, labels: Array, seeds: Array) -> Array:
    """For each cluster, the number of edges between its halves. `seeds` holds one point of each cluster.

    A breadth-first search from the seed finds one end of the cluster. A second, from there, orders it.
    """
    indices, edge_counts = graph.indices, np.zeros(len(seeds))
    queue, position = np.empty(len(labels), np.int64), np.full(len(labels), -1)
    for cluster in range(len(seeds)):
        start, size = seeds[cluster], 0
        for _ in range(2):
            for head in range(size):
                position[queue[head]] = -1
            queue[0], position[start], head, size = start, 0, 0, 1
            while head < size:
                for rank in range(indices.shape[1]):
                    j = indices[queue[head], rank]
                    if position[j] < 0 and labels[j] == cluster:
                        queue[size], position[j] = j, size
                        size += 1
                head += 1
            start = queue[size - 1]
        for head in range(size):
            for rank in range(indices.shape[1]):
                j = indices[queue[head], rank]
                edge_counts[cluster] += labels[j] == cluster and (2 * position[j] < size) != (2 * head < size)
    return edge_counts
