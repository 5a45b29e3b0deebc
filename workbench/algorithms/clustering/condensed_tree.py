"""HDBSCAN's clusters from its linkage matrix (Campello, Moulavi and Sander, 2013).

The density λ is 1 / height. As λ rises, a cluster splits where both parts have `min_cluster_size` points, and
otherwise only loses the smaller part. Its stability is the sum, over its points, of the range of λ that each
spends in it.
"""

from typing import NamedTuple

import numpy as np

from workbench.algorithms.kernels.parallel import kernel
from workbench.arrays import Array


class CondensedTree(NamedTuple):
    """Cluster 0 holds every point, and a cluster follows its parent."""

    parents: Array  # by cluster; -1 for cluster 0
    stabilities: Array  # by cluster
    max_densities: Array  # by cluster: the λ at which it splits or vanishes
    point_clusters: Array  # by point: the last cluster that holds it
    point_densities: Array  # by point: the λ at which it leaves that cluster


def extract_clusters(
    linkage: Array, min_cluster_size: int, keeps_leaves: bool, allows_root: bool
) -> tuple[Array, Array]:
    """Return each point's cluster, or -1, and its membership strength from 0 to 1.

    The clusters have the largest total stability or, with `keeps_leaves`, are those that never split.
    """
    tree = CondensedTree(*_condense_linkage(linkage, int(min_cluster_size)))
    selected = _select_clusters(tree.parents, tree.stabilities, bool(keeps_leaves), bool(allows_root))
    labels = selected[tree.point_clusters]
    # Even the furthest outlier starts in cluster 0, so it keeps only the points that it never loses.
    labels[(labels == 0) & (tree.point_densities < tree.max_densities[0])] = -1
    max_densities, strengths = tree.max_densities[labels], np.ones(len(labels))
    np.divide(tree.point_densities, max_densities, out=strengths, where=tree.point_densities < max_densities)
    return labels, np.where(labels < 0, 0.0, strengths)


@kernel
def _condense_linkage(linkage: Array, min_cluster_size: int) -> tuple[Array, Array, Array, Array, Array]:
    count = len(linkage) + 1
    parents, cluster_count = np.full(count, -1), 1
    min_densities, max_densities, stabilities = np.zeros(count), np.zeros(count), np.zeros(count)
    # By node: its cluster, and the λ at which it leaves that cluster, or -1 if it is the whole cluster.
    clusters, exit_densities = np.full(2 * count - 1, 0), np.full(2 * count - 1, -1.0)
    for merge in range(count - 2, -1, -1):
        cluster, density = clusters[count + merge], 1 / linkage[merge, 2]
        children = int(linkage[merge, 0]), int(linkage[merge, 1])
        sizes = (
            1.0 if children[0] < count else linkage[children[0] - count, 3],
            1.0 if children[1] < count else linkage[children[1] - count, 3],
        )
        for side in range(2):
            child = children[side]
            clusters[child], exit_densities[child] = cluster, exit_densities[count + merge]
            if exit_densities[child] >= 0 or sizes[side] >= min_cluster_size > sizes[1 - side]:
                continue
            stabilities[cluster] += sizes[side] * (density - min_densities[cluster])
            max_densities[cluster] = density
            if sizes[side] < min_cluster_size:
                exit_densities[child] = density
            else:
                clusters[child], parents[cluster_count] = cluster_count, cluster
                min_densities[cluster_count] = density
                cluster_count += 1
    return (
        parents[:cluster_count],
        stabilities[:cluster_count],
        max_densities[:cluster_count],
        clusters[:count],
        exit_densities[:count],
    )


@kernel
def _select_clusters(parents: Array, stabilities: Array, keeps_leaves: bool, allows_root: bool) -> Array:
    """Return, for each cluster, the selected cluster that contains it, or -1."""
    selected, child_totals = np.arange(len(parents)), np.zeros(len(parents))
    for cluster in range(len(parents) - 1, -1, -1):
        if child_totals[cluster] > stabilities[cluster]:
            selected[cluster] = -1
        if cluster:
            best_total = max(stabilities[cluster], child_totals[cluster])
            child_totals[parents[cluster]] += np.inf if keeps_leaves else best_total
    if not allows_root:
        selected[0] = -1
    for cluster in range(1, len(parents)):
        if selected[parents[cluster]] >= 0:
            selected[cluster] = selected[parents[cluster]]
    return selected
