"""Reference k-means libraries. Each returns its duration and its centroids after `epochs` from `initial`."""

from importlib.util import find_spec

import numpy as np

from tests.benchmarks.harness import measure_time

_TIME_LIMIT = 0.7  # seconds, after which a peer is not run again


def _time_estimator(estimator_class, X, initial, epochs):
    estimator = estimator_class(len(initial), init=initial, n_init=1, max_iter=epochs, tol=0)
    return measure_time(lambda: estimator.fit(X).cluster_centers_, time_limit=_TIME_LIMIT)


def train_sklearn(X, initial, epochs):
    from sklearn.cluster import KMeans

    return _time_estimator(KMeans, X, initial, epochs)


def train_sklearnex(X, initial, epochs):
    from sklearnex.cluster import KMeans

    return _time_estimator(KMeans, X, initial, epochs)


def train_faiss(X, initial, epochs):
    """faiss computes in float32. The conversion is not timed."""
    import faiss

    samples, start = X.astype(np.float32), initial.astype(np.float32)

    def fit_centroids():
        kmeans = faiss.Kmeans(X.shape[1], len(initial), niter=epochs, max_points_per_centroid=len(X))
        kmeans.train(samples, init_centroids=start)
        return kmeans.centroids

    return measure_time(fit_centroids, time_limit=_TIME_LIMIT)


TRAINERS = {"scikit-learn": train_sklearn, "Intel extension": train_sklearnex, "faiss": train_faiss}


def list_installed_trainers():
    return {
        name: train for name, train in TRAINERS.items() if find_spec(train.__name__.removeprefix("train_"))
    }
