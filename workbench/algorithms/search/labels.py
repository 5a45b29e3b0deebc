"""Selects a repeated search that finds the winners without measuring every sample's distance."""

from typing import Protocol

import numpy as np

from workbench.algorithms.search.elkan import ElkanSearch
from workbench.algorithms.search.hamerly import HamerlySearch
from workbench.arrays import Array

_MIN_ROWS = 512  # fewer do not repay the bounds
_MIN_ELKAN_FEATURES = 48
_MIN_MEASURED_ELKAN_FEATURES = 256  # if every sample is read for its distance, groups are faster below this
_MAX_ELKAN_PROTOTYPES_PER_FEATURE = 1.5  # the codes and the bounds then take no more memory than the data
_MAX_HAMERLY_OPERATIONS = 8000  # per sample; groups of prototypes are faster beyond that
_MAX_UNGROUPED_FEATURES = 4  # such narrow data leaves no memory for a bound per group


class LabelSearch(Protocol):
    """A search of fixed samples, whose results do not depend on earlier calls."""

    def update_prototypes(self, W: Array) -> bool: ...

    def search_rows(self, rows: slice, labels: Array) -> None: ...


def _select_search_class(
    X: Array, W: Array, needs_distances: bool
) -> type[ElkanSearch | HamerlySearch] | None:
    prototype_count, feature_count = W.shape
    if len(X) < _MIN_ROWS or prototype_count > np.iinfo(np.int16).max:
        return None
    min_features = _MIN_MEASURED_ELKAN_FEATURES if needs_distances else _MIN_ELKAN_FEATURES
    if feature_count >= max(min_features, prototype_count / _MAX_ELKAN_PROTOTYPES_PER_FEATURE):
        return ElkanSearch
    operation_count = prototype_count * (feature_count + 6)
    if feature_count <= _MAX_UNGROUPED_FEATURES or (
        feature_count < _MIN_ELKAN_FEATURES and operation_count <= _MAX_HAMERLY_OPERATIONS
    ):
        return HamerlySearch
    return None


def create_label_search(X: Array, W: Array, needs_distances: bool) -> LabelSearch | None:
    """Return a Euclidean search of X, which has no missing values, for prototypes that start at W.

    `needs_distances` says that the caller measures them after each search. None if another search is faster.
    """
    if (search_class := _select_search_class(X, W, needs_distances)) is None:
        return None
    # Rounding errors grow with the distance from the centre, and a median is not moved by outliers.
    sample = X[:: len(X) // 31]
    centre = np.median(sample, axis=0)
    spread = float(np.abs(sample - centre).mean() + np.abs(W - centre).mean())
    return search_class(X, W, centre, 1 / spread) if 1e-100 < spread < 1e100 else None
