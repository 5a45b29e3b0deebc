"""One-versus-one machines: fitting them in parallel, and counting their votes.

The arrays have LIBSVM's layout. Support vectors are ordered by class. For the classes i < j, the coefficients
of i's vectors are in row j − 1 of "dual", and those of j's vectors in row i.
"""

from typing import NamedTuple

import numpy as np
from sklearn import svm
from sklearn.base import clone

from workbench.algorithms.kernels.parallel import inline_kernel, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.registers import Register, get_pointer, offset_pointer
from workbench.algorithms.kernels.simd import (
    allocate_aligned,
    broadcast_scalar,
    count_dtype_lanes,
    count_lanes,
    load_vector,
    select_lanes,
    store_vector,
)
from workbench.arrays import Array, as_readonly
from workbench.progress import raise_if_cancelled

_BLOCK_CLASSES = 16  # the kernel values and coefficients of two blocks stay in the cache
_PLANE_ORDER = 7  # a prime; the classes are placed on a grid with this many rows and columns


class _SubsetFit(NamedTuple):
    classes: Array
    support_rows: Array  # indices among all the training rows
    dual: Array
    intercepts: Array


def list_class_subsets(class_count: int) -> list[Array]:
    """Return subsets of the classes such that every pair is in one of them, and few pairs in several.

    They are the lines of a finite affine plane, in which any two points lie on exactly one line.
    """
    x, y = np.divmod(np.arange(class_count) % _PLANE_ORDER**2, _PLANE_ORDER)
    directions = x, *((y + slope * x) % _PLANE_ORDER for slope in range(_PLANE_ORDER))
    lines = (np.flatnonzero(offsets == offset) for offsets in directions for offset in range(_PLANE_ORDER))
    return [classes for classes in lines if len(classes) > 1]


def fit_class_pairs(estimator: svm.SVC, X: Array, y: Array, work: float) -> dict[str, Array]:
    """Return the arrays of `estimator` fitted to the class indices `y`, which takes `work` multiply-adds.

    Each machine depends on its two classes alone, so subsets of the classes give the result of one fit.
    """
    class_count = int(y.max()) + 1
    subsets = list_class_subsets(class_count)

    def fit_subset(classes: Array) -> _SubsetFit:
        raise_if_cancelled()
        rows = np.flatnonzero(np.isin(y, classes))
        model = clone(estimator).fit(X[rows], y[rows])
        sign = -1 if len(classes) == 2 else 1  # scikit-learn negates the binary case
        return _SubsetFit(classes, rows[model.support_], sign * model.dual_coef_, sign * model.intercept_)

    blocks = map_blocks(
        lambda block: list(map(fit_subset, subsets[block])), len(subsets), work / len(subsets)
    )
    fits = [fit for block in blocks for fit in block]
    support_rows = np.unique(np.concatenate([fit.support_rows for fit in fits]))
    support_rows = support_rows[np.argsort(y[support_rows], kind="stable")]
    columns = np.empty(len(y), np.intp)
    columns[support_rows] = np.arange(len(support_rows))
    dual, intercepts = np.zeros((class_count - 1, len(support_rows))), np.zeros((class_count, class_count))
    for fit in fits:
        own_classes = y[fit.support_rows]
        is_below = fit.classes[:-1, None] < own_classes
        dual_rows = np.where(is_below, fit.classes[:-1, None], fit.classes[1:, None] - 1)
        dual[dual_rows, columns[fit.support_rows]] = fit.dual
        first, second = np.triu_indices(len(fit.classes), 1)
        intercepts[fit.classes[first], fit.classes[second]] = fit.intercepts
    return {
        "support_rows": support_rows,
        "support_counts": np.bincount(y[support_rows], minlength=class_count),
        "dual": dual,
        "intercepts": intercepts[np.triu_indices(class_count, 1)],
    }


class _Machines(NamedTuple):
    bounds: Array  # class i has the support vectors from bounds[i] up to bounds[i + 1]
    dual: Array
    intercepts: Array


@inline_kernel
def _add_to_row(array: Array, row: int, values: Register) -> None:
    start = row * count_lanes(array)
    store_vector(array, start, load_vector(array, start) + values)


@inline_kernel
def _sum_class_terms(machines: _Machines, kernel: Array, class_index: int, dual_row: int) -> Register:
    total, lanes = broadcast_scalar(kernel, 0.0), count_lanes(kernel)
    coefficients = offset_pointer(get_pointer(machines.dual), dual_row * len(kernel))
    for index in range(machines.bounds[class_index], machines.bounds[class_index + 1]):
        total = total + load_vector(kernel, index * lanes) * coefficients[index]
    return total


@inline_kernel
def _count_block_votes(
    machines: _Machines, first: int, second: int, kernel: Array, votes: Array, confidences: Array
) -> None:
    """Count the pairs i < j whose classes are in the blocks that start at `first` and `second`."""
    class_count, zero = len(votes), broadcast_scalar(kernel, 0.0)
    for i in range(first, min(first + _BLOCK_CLASSES, class_count)):
        own_votes, own_confidences, pair_offset = zero, zero, i * (2 * class_count - i - 3) // 2 - 1
        for j in range(max(second, i + 1), min(second + _BLOCK_CLASSES, class_count)):
            decisions = _sum_class_terms(machines, kernel, i, j - 1) + _sum_class_terms(
                machines, kernel, j, i
            )
            decisions = decisions + machines.intercepts[pair_offset + j]
            losses = select_lanes(decisions < 0.0, 1.0, zero)
            own_votes, own_confidences = own_votes + (1.0 - losses), own_confidences + decisions
            _add_to_row(votes, j, losses)
            _add_to_row(confidences, j, zero - decisions)
        _add_to_row(votes, i, own_votes)
        _add_to_row(confidences, i, own_confidences)


@noalloc_kernel
def _count_votes(machines: _Machines, kernel: Array, votes: Array, confidences: Array) -> None:
    """Add to `votes` and `confidences` (n_groups, n_classes, n_lanes), with one sample in each lane."""
    for first in range(0, votes.shape[1], _BLOCK_CLASSES):
        for second in range(first, votes.shape[1], _BLOCK_CLASSES):
            for group in range(len(kernel)):
                _count_block_votes(machines, first, second, kernel[group], votes[group], confidences[group])


def compute_vote_scores(kernel: Array, support_counts: Array, dual: Array, intercepts: Array) -> Array:
    """Return each class's votes, (n_samples, n_classes), for the `kernel` matrix (n_samples, n_support).

    A class's summed decision values add less than ⅓ of a vote, which breaks ties.
    """
    lanes = count_dtype_lanes(np.float64)
    grouped = allocate_aligned((-(-len(kernel) // lanes), kernel.shape[1], lanes), np.float64)
    for group, start in zip(grouped, range(0, len(kernel), lanes), strict=True):
        group[:, : len(kernel) - start] = kernel[start : start + lanes].T
    votes, confidences = allocate_aligned((2, len(grouped), len(support_counts), lanes), np.float64)
    bounds = np.append(0, np.cumsum(support_counts, dtype=np.int64))
    machines = _Machines(bounds, as_readonly(dual, np.float64), as_readonly(intercepts, np.float64))
    _count_votes(machines, grouped, votes, confidences)
    scores = votes + confidences / (3 * (np.abs(confidences) + 1))
    return scores.swapaxes(1, 2).reshape(-1, len(support_counts))[: len(kernel)]
