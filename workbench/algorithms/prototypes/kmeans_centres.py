"""k-means as a step inside another learner."""

from collections.abc import Generator, Iterator

import numpy as np

from workbench.algorithms.contract import Progress, Snapshot
from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.prototypes.kmeans import KMeans
from workbench.arrays import Array


def collect_final_prototypes(updates: Iterator[Snapshot | Progress]) -> Generator[Progress, None, Array]:
    """Run an inner learner's `updates` to the end and return its prototypes, yielding for cancellation."""
    for update in updates:
        if isinstance(update, Snapshot):
            prototypes = update.arrays["prototypes"]
        yield Progress(0.0)
    return prototypes


def fit_kmeans_centres(
    X: Array, count: int, rng: np.random.Generator, metric: str = "euclidean"
) -> Generator[Progress, None, Array]:
    """Return `count` centroids of X, or its distinct rows if there are at most `count`."""

    def find_distinct_rows(rows: Array) -> Array:
        compared = normalise_rows(rows).round(12) if metric == "cosine" else rows
        # Adding 0.0 clears the sign of zero. One opaque value per row sorts far faster than wide rows do.
        keys = np.ascontiguousarray(compared + 0.0).view(f"V{8 * rows.shape[1]}")
        return np.sort(np.unique(keys, return_index=True)[1])

    # The first few rows nearly always show that there are enough, without sorting them all.
    if (
        len(find_distinct_rows(X[: 4 * count])) <= count
        and len(distinct_rows := find_distinct_rows(X)) <= count
    ):
        return X[distinct_rows]
    kmeans = KMeans(count, refine=False, tol=1e-3, metric=metric, random_state=int(rng.integers(2**32)))
    return (yield from collect_final_prototypes(kmeans.iter_fit(X)))
