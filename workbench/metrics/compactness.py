"""Measures of cluster compactness and separation, computed from the cluster centres.

X has shape (n_samples, n_features), with NaN for missing values. Labels count from 0; -1 is noise, which is
excluded. Under the cosine metric, 1 − cos replaces both the distance and its square. An undefined measure is
NaN.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.kernels.distances import (
    compute_dissimilarity,
    count_observed,
    has_missing_values,
    normalise_rows,
    sum_squared_distances,
    to_distance,
)
from workbench.algorithms.kernels.parallel import iter_chunks, kernel
from workbench.algorithms.kernels.totals import compute_winner_sums
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr


def encode_labels(labels: ArrayLike, has_noise: bool = True) -> Array:
    """Encode `labels` as 0, 1, 2… in sorted order. Missing labels become -1, as does -1 with `has_noise`."""
    values = np.asarray(labels)
    if values.dtype.kind in "OUS":
        import pandas as pd

        return pd.factorize(values.astype(object), sort=True)[0]
    if values.dtype.kind == "i" and len(values) and -has_noise <= values.min() <= values.max() < len(values):
        # Counting is much faster than sorting, and every live redraw takes this path.
        is_used = np.bincount(values.astype(np.int64) + 1)[1:] > 0
        return np.append(np.cumsum(is_used) - 1, -1)[values]
    codes, is_known = np.full(len(values), -1), np.isfinite(values) & ((values != -1) | (not has_noise))
    codes[is_known] = np.unique(values[is_known], return_inverse=True)[1]
    return codes


def require_same_length(first: Array, second: Array) -> None:
    if len(first) != len(second):
        raise WorkbenchError(tr("There are {rows} rows but {n} labels.", rows=len(first), n=len(second)))


def select_clustered_rows(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, Array]:
    """Return the rows of X that have a cluster and a value, their consecutive labels, and their indices."""
    X, codes = np.asarray(X, np.float64), encode_labels(labels)
    require_same_length(X, codes)
    if X.ndim != 2 or np.isinf(X).any():
        raise WorkbenchError(tr("The data must be a table of finite numbers, one sample per row."))
    rows = np.flatnonzero((codes >= 0) & ~np.isnan(X).all(axis=1) if has_missing_values(X) else codes >= 0)
    if len(rows) < len(X):
        X, codes = X[rows], encode_labels(codes[rows])
    return as_readonly(X), codes, rows


def compute_nan_distances(A: Array, B: Array, metric: str) -> Array:
    """Return distances of shape (len(A), len(B)) over jointly observed features; NaN if none."""
    distances = np.empty((len(A), len(B)))
    _fill_distances(as_readonly(A), as_readonly(B.T), metric == "cosine", distances)
    return distances


@kernel
def _fill_distances(A: Array, columns: Array, is_cosine: bool, distances: Array) -> None:
    feature_count, count = columns.shape
    shared_counts, total, aa, bb = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    for i in range(len(A)):
        shared_counts[:] = total[:] = aa[:] = bb[:] = 0
        for f in range(feature_count):
            a, column = A[i, f], columns[f]
            for j in range(count if a == a and is_cosine else 0):
                is_observed = column[j] == column[j]
                b = column[j] if is_observed else 0.0
                shared_counts[j], total[j] = shared_counts[j] + is_observed, total[j] + a * b
                aa[j], bb[j] = aa[j] + a * a * is_observed, bb[j] + b * b
            for j in range(count if a == a and not is_cosine else 0):
                difference = a - column[j]
                shared_counts[j] += 1.0 if difference == difference else 0.0
                total[j] += difference * difference if difference == difference else 0.0
        for j in range(count if is_cosine else 0):
            norm_product = np.sqrt(aa[j]) * np.sqrt(bb[j])
            distance = max(1 - total[j] / norm_product, 0.0) if norm_product else 1.0 - (aa[j] == bb[j])
            distances[i, j] = distance if shared_counts[j] else np.nan
        for j in range(0 if is_cosine else count):
            distances[i, j] = np.sqrt(total[j] * feature_count / shared_counts[j])


@kernel
def _compute_centre_distances(X: Array, centres: Array, codes: Array, is_cosine: bool) -> Array:
    distances = np.empty(len(X))
    for i in range(len(X)):
        dissimilarity = compute_dissimilarity(X, i, centres, codes[i], is_cosine)
        distances[i] = to_distance(dissimilarity, count_observed(X, i), X.shape[1], is_cosine)
    return distances


class CompactnessMeasures:
    """The measures of one clustering, which share their passes over the rows."""

    def __init__(self, X: ArrayLike, labels: ArrayLike, metric: str) -> None:
        X, self._codes, _ = select_clustered_rows(X, labels)
        self._metric, self._has_missing = metric, has_missing_values(X)
        self._cluster_count = int(self._codes.max(initial=-1)) + 1
        # Shift to the origin, or a large offset would cost the means their precision.
        self._points = as_readonly(
            normalise_rows(X) if metric == "cosine" else X - _get_first_observed(X, self._has_missing)
        )

    @property
    def sum_of_squares(self) -> float:
        return (
            sum_squared_distances(self._centres_and_distances[1], self._metric)
            if self._cluster_count
            else np.nan
        )

    def compute_explained_fraction(self, squares: float) -> float:
        """Return 1 − `squares` / the clustered rows' sum of squares around their common mean."""
        return (
            1 - squares / self._total_sum_of_squares
            if self._cluster_count and self._total_sum_of_squares > 0
            else np.nan
        )

    @property
    def calinski_harabasz(self) -> float:
        row_count, cluster_count = len(self._codes), self._cluster_count
        if not 1 < cluster_count < row_count or not (within := self.sum_of_squares):
            return np.nan
        return (
            (self._total_sum_of_squares - within)
            * (row_count - cluster_count)
            / (within * (cluster_count - 1))
        )

    @property
    def davies_bouldin(self) -> float:
        from scipy.spatial.distance import cdist  # it is slow to import, and no other measure needs it

        codes, cluster_count, metric = self._codes, self._cluster_count, self._metric
        if not 1 < cluster_count < len(codes):
            return np.nan
        centres, distances = self._centres_and_distances
        spreads, max_ratios = np.bincount(codes, distances) / np.bincount(codes), np.empty(cluster_count)
        is_plain_euclidean = metric != "cosine" and not has_missing_values(centres)
        for chunk in iter_chunks(cluster_count, cluster_count, 2**20):
            chunk_centres = centres[chunk]
            centre_distances = (
                cdist(chunk_centres, centres)
                if is_plain_euclidean
                else compute_nan_distances(chunk_centres, centres, metric)
            )
            centre_distances[np.arange(len(centre_distances)), np.arange(chunk.start, chunk.stop)] = np.inf
            max_ratios[chunk] = (
                (spreads[chunk, None] + spreads) / np.where(centre_distances > 0, centre_distances, np.inf)
            ).max(axis=1)
        return float(max_ratios.mean())

    @cached_property
    def _centres_and_distances(self) -> tuple[Array, Array]:
        return self._compute_centres(self._codes)

    @cached_property
    def _total_sum_of_squares(self) -> float:
        return sum_squared_distances(self._compute_centres(np.zeros_like(self._codes))[1], self._metric)

    def _compute_centres(self, codes: Array) -> tuple[Array, Array]:
        """Return each cluster's mean, up to a common shift, and each row's distance to its own."""
        points = self._points
        sums, counts = compute_winner_sums(
            points, codes, codes.max() + 1, np.zeros(points.shape[1]), self._has_missing
        )
        centres = as_readonly(sums / np.where(counts > 0, counts, np.nan))
        return centres, _compute_centre_distances(
            points, centres, as_readonly(codes, np.int64), self._metric == "cosine"
        )


def _get_first_observed(X: Array, has_missing: bool) -> Array:
    return np.nan_to_num(X[np.isnan(X).argmin(axis=0), np.arange(X.shape[1])]) if has_missing else X[:1]


def sum_of_squares(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return Σ‖x − centre‖² over the rows of X, with one of `labels` per row."""
    return CompactnessMeasures(X, labels, metric).sum_of_squares


def explained_variance(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return 1 − within-cluster / total sum of squares, for X with one of `labels` per row."""
    measures = CompactnessMeasures(X, labels, metric)
    return measures.compute_explained_fraction(measures.sum_of_squares)


def calinski_harabasz(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return (between / (k − 1)) / (within / (n − k)), of the sums of squares of X under `labels`."""
    return CompactnessMeasures(X, labels, metric).calinski_harabasz


def davies_bouldin(X: ArrayLike, labels: ArrayLike, metric: str = "euclidean") -> float:
    """Return the mean over clusters i of max (sᵢ + sⱼ) / ‖cᵢ − cⱼ‖: s is the spread around the centre c."""
    return CompactnessMeasures(X, labels, metric).davies_bouldin
