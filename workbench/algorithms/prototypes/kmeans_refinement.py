"""Refinement that moves k-means out of poor local optima.

The centroid whose removal costs least is relocated to the cluster that gains most from a trial split.
Splitting the cluster with the largest error instead would miss small clusters in high dimensions.
"""

from collections.abc import Generator, Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from workbench.algorithms.contract import Progress, Winners
from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.kernels.packing import fill_tiles
from workbench.algorithms.kernels.parallel import map_blocks, noalloc_kernel
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    reduce_sum,
    round_up,
    select_lanes,
    store_vector,
)
from workbench.algorithms.prototypes.kmeans_lloyd import Assignment, LloydTrainer
from workbench.arrays import Array, as_readonly

_LANES = count_dtype_lanes(np.float64)
_SPLIT_STARTS = 3
_SPLIT_EPOCHS = 4
_TRIAL_EPOCHS = 6
_MAX_ERROR_RATIO = 1 - 1e-9


@noalloc_kernel
def _run_two_means(packed: Array, centroids: Array, sums: Array) -> float:
    """Run 2-means on the `packed` rows, updating `centroids` in place, and return the final error.

    `sums` is zero on entry and on exit. It has a shift vector and a count vector per feature and centroid.
    """
    lanes, feature_count, zero = count_lanes(packed), packed.shape[1], broadcast_scalar(packed, 0.0)
    error = zero
    for epoch in range(_SPLIT_EPOCHS + 1):
        error, updated_features = zero, feature_count if epoch < _SPLIT_EPOCHS else 0
        for tile in range(len(packed)):
            first = second = zero
            for f in range(feature_count):
                x = load_vector(packed, (tile * feature_count + f) * lanes)
                a, b = (
                    select_lanes(x == x, x - centroids[0, f], zero),
                    select_lanes(x == x, x - centroids[1, f], zero),
                )
                first, second = first + a * a, second + b * b
            error = error + select_lanes(second < first, second, first)
            for f in range(updated_features):
                x = load_vector(packed, (tile * feature_count + f) * lanes)
                is_observed = select_lanes(x == x, 1.0, zero)
                in_second = select_lanes(second < first, is_observed, zero)
                for centroid in range(2):
                    membership, offset = (
                        in_second if centroid else is_observed - in_second,
                        (2 * f + centroid) * 2 * lanes,
                    )
                    store_vector(
                        sums,
                        offset,
                        load_vector(sums, offset)
                        + select_lanes(membership == 1, x - centroids[centroid, f], zero),
                    )
                    store_vector(sums, offset + lanes, load_vector(sums, offset + lanes) + membership)
        for f in range(updated_features):
            for centroid in range(2):
                offset = (2 * f + centroid) * 2 * lanes
                shift, count = (
                    reduce_sum(load_vector(sums, offset)),
                    reduce_sum(load_vector(sums, offset + lanes)),
                )
                centroids[centroid, f] += shift / count if count else 0.0
                store_vector(sums, offset, zero)
                store_vector(sums, offset + lanes, zero)
    return reduce_sum(error)


@noalloc_kernel
def _split_cluster(
    X: Array,
    members: Array,
    costs: Array,
    draws: Array,
    centroid: Array,
    scratch: tuple[Array, ...],
    pair: Array,
) -> float:
    """Return the most that two centroids lower the cost of the rows `members`, and store them in `pair`."""
    tiles, cumulative, centroids, sums = scratch
    packed = tiles[: -(-len(members) // count_lanes(tiles))]
    fill_tiles(X, members, np.nan, packed)
    total, start, best_gain = 0.0, 0, 0.0
    for position, i in enumerate(members):
        total += costs[i]
        cumulative[position], start = total, position if costs[i] > costs[members[start]] else start
    # The furthest row finds a small cluster inside a large one; random rows find even splits.
    for trial in range(len(draws) + 1):
        if trial:
            start = 0
            while start + 1 < len(members) and cumulative[start] < draws[trial - 1] * total:
                start += 1
        for f, x in enumerate(X[members[start]]):
            centroids[0, f], centroids[1, f] = centroid[f], x if x == x else centroid[f]
        gain = total - _run_two_means(packed, centroids, sums)
        if gain > best_gain:
            best_gain = gain
            for f in range(len(centroid)):
                pair[0, f], pair[1, f] = centroids[0, f], centroids[1, f]
    return best_gain


@noalloc_kernel
def _split_clusters(
    X: Array, order: Array, costs: Array, clusters: tuple[Array, ...], scratch: tuple[Array, ...]
) -> None:
    bounds, draws, W, gains, pairs = clusters
    for j in range(len(W)):
        if bounds[j + 1] - bounds[j] > 1:
            members = order[bounds[j] : bounds[j + 1]]
            gains[j] = _split_cluster(X, members, costs, draws[j], W[j], scratch, pairs[j])


def _evaluate_splits(
    X: Array, W: Array, winners: Array, costs: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return each cluster's error reduction from a second centroid, and the two centroids."""
    narrow_labels = winners.astype(np.min_scalar_type(-len(W)))  # sorts several times faster
    order = np.argsort(narrow_labels, kind="stable")
    bounds = np.searchsorted(winners[order], np.arange(len(W) + 1))
    draws = rng.random((len(W), _SPLIT_STARTS - 1))
    gains, pairs = np.zeros(len(W)), np.stack([W, W], axis=1)

    def split_block(block: slice) -> None:
        block_bounds = bounds[block.start : block.stop + 1]
        max_size = round_up(int(np.diff(block_bounds).max()), _LANES)
        scratch = (
            allocate_aligned((max_size // _LANES, X.shape[1], _LANES), np.float64),
            np.empty(max_size),
            np.empty((2, X.shape[1])),
            allocate_aligned((X.shape[1], 4, _LANES), np.float64),
        )
        clusters = block_bounds, draws[block], as_readonly(W[block]), gains[block], pairs[block]
        _split_clusters(X, order, costs, clusters, scratch)

    map_blocks(split_block, len(W), 10 * (X.size / len(W) + _LANES * X.shape[1]), uses_blas=False)
    return gains, pairs


def _propose_relocations(
    trainer: LloydTrainer, W: Array, current: Winners, runner_up: Winners, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield copies of W with one centroid relocated, in order of expected error reduction."""
    costs = trainer.compute_costs(current)
    centroids = normalise_rows(W) if trainer.is_cosine else W
    gains, pairs = _evaluate_splits(trainer.points, centroids, current.indices, costs, rng)
    losses = np.bincount(current.indices + 1, trainer.compute_costs(runner_up) - costs, len(W) + 1)[1:]
    sources, destinations = np.argsort(losses, kind="stable")[:6], np.argsort(-gains, kind="stable")[:6]
    moves = [
        (source, destination)
        for source in sources
        for destination in destinations
        if source != destination and gains[destination] > 0
    ]
    moves.sort(key=lambda move: losses[move[0]] - gains[move[1]])
    # Small problems can afford to try every pair.
    for source, destination in moves[: int(np.clip(2e6 / (len(costs) * W.size), 3, len(moves) + 3))]:
        trial = W.copy()
        trial[[destination, source]] = pairs[destination]
        yield trial


def _propose_transfers(
    trainer: LloydTrainer, W: Array, current: Winners, runner_up: Winners
) -> Iterator[Array]:
    """Yield the centroids after moving single samples between clusters, by Hartigan's criterion."""
    sizes = np.bincount(current.indices + 1, minlength=len(W) + 1)[1:]
    own_sizes, other_sizes = sizes[current.indices], sizes[runner_up.indices]
    savings = trainer.compute_costs(current) * own_sizes / np.maximum(
        own_sizes - 1, 1
    ) - trainer.compute_costs(runner_up) * other_sizes / (other_sizes + 1)
    rows = np.flatnonzero(savings > 0)
    winners, touched = current.indices.copy(), set[int]()
    for row in rows[np.argsort(-savings[rows], kind="stable")]:
        if touched.isdisjoint(pair := (winners[row], runner_up.indices[row])):
            touched.update(pair)
            winners[row] = pair[1]
    if touched:
        yield trainer.update_centroids(W, as_readonly(winners))


def match_centroids(previous_labels: Array, labels: Array, cluster_count: int) -> Array:
    """Return the permutation of the centroids under which most rows keep their `previous_labels`."""
    assigned = labels >= 0
    pairs, shape = (previous_labels[assigned], labels[assigned]), (cluster_count, cluster_count)
    overlap = sparse.csr_array((np.ones(len(pairs[0])), pairs), shape)
    # Each previous cluster has a spare column, so that a full matching exists.
    graph = sparse.hstack([overlap, sparse.eye_array(cluster_count) / (2 * cluster_count)], format="csr")
    order = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    order[order >= cluster_count] = np.setdiff1d(np.arange(cluster_count), order)
    return order


def refine_centroids(
    trainer: LloydTrainer, assignment: Assignment, rng: np.random.Generator, has_converged: bool
) -> Generator[Progress, None, Assignment | None]:
    """Return an assignment with a lower error than `assignment`; None if no trial succeeds."""
    if len(W := assignment.centroids) < 2:
        return None
    target, current = assignment.error * _MAX_ERROR_RATIO, trainer.complete_winners(assignment)
    runner_up = trainer.find_winners(W, excluded=current.indices)
    trials = list(_propose_relocations(trainer, W, current, runner_up, rng))
    # One sample hardly shifts the mean of thousands.
    if has_converged and len(current.indices) < 200 * len(W):
        trials += _propose_transfers(trainer, W, current, runner_up)
    for trial_index, trial in enumerate(trials):
        yield Progress(0.5 + 0.5 * trial_index / len(trials))
        previous_error = np.inf
        for epochs_left in reversed(range(_TRIAL_EPOCHS)):
            result = yield from trainer.assign_samples(trial, 0.5 + 0.5 * trial_index / len(trials))
            if (error := result.error) < target:
                return result
            if not epochs_left or error - (previous_error - error) * epochs_left > target:
                break
            trial, previous_error = trainer.update_centroids(trial, result.labels), error
    return None
