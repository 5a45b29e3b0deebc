import tracemalloc

import numpy as np
import pytest

from workbench import SOM, KMeans
from workbench.algorithms.contract import Progress
from workbench.algorithms.kernels import parallel
from workbench.algorithms.prototypes import base
from workbench.algorithms.search import winners
from workbench.algorithms.search.elkan import ElkanSearch
from workbench.algorithms.search.hamerly import HamerlySearch
from workbench.algorithms.search.incremental import BoundedSearch
from workbench.algorithms.search.labels import create_label_search
from workbench.algorithms.search.winners import find_nearest
from workbench.algorithms.search.yinyang import CHUNK_SIZE
from workbench.arrays import as_readonly


def disable_bounds(monkeypatch):
    monkeypatch.setattr(base, "should_use_bounds", lambda *_: False)
    monkeypatch.setattr(base, "create_label_search", lambda *_: None)


def create_edge_case_samples(rng, seed):
    rows, feature_count = rng.integers(CHUNK_SIZE, 1200), rng.choice([1, 2, 4, 5, 16, 71])
    X = (
        rng.normal(size=(rows, feature_count))
        + 4 * rng.normal(size=(6, feature_count))[rng.integers(6, size=rows)]
    )
    if seed % 5 == 0:
        X = X.round()  # ties, and rows of zeros
    if seed % 7 == 0:
        X[rng.integers(rows)] = -1e9
    X *= 10.0 ** rng.integers(-30, 30)
    return X + 1e8 * np.abs(X).mean() * (seed % 4 == 0)


def iter_moving_prototypes(rng, X, count):
    """Yield prototypes that move slightly, stay fixed, move far, and coincide."""
    W = X[rng.integers(len(X), size=count)]
    for step in (0, 0.3, 0.01, 0, 0.001, 0.1, 0.01, 3, 0.01, 1e-9):
        W = W + step * np.median(np.abs(X - np.median(X))) * rng.normal(size=W.shape)
        if step == 0.01:
            W[rng.integers(count, size=2)] = X[rng.integers(len(X))]
        yield as_readonly(W.copy())


@pytest.mark.parametrize("kind", ["euclidean", "cosine", "missing"])
@pytest.mark.parametrize("seed", range(30))
def test_bounded_search_is_bit_identical_to_full_search(seed, kind, monkeypatch):
    monkeypatch.setattr(winners, "should_search_directly", lambda *_: False)
    rng, is_cosine, has_missing = np.random.default_rng(seed), kind == "cosine", kind == "missing"
    X = create_edge_case_samples(rng, seed)
    initial, *trajectory = iter_moving_prototypes(rng, X, rng.choice([1, 3, 33, 100, 400]))
    if has_missing:
        X[rng.random(X.shape) < 0.2] = X[5] = np.nan
    X, metric = as_readonly(X), "cosine" if is_cosine else "euclidean"
    search = BoundedSearch(X, initial, find_nearest(X, initial, metric), initial, is_cosine, has_missing)
    for epoch, W in enumerate(trajectory):
        assert search.update_prototypes(W) == (not is_cosine or W.any(axis=1).all())
        if is_cosine and not W.any(axis=1).all():
            continue
        # An interrupted search must not corrupt the next one.
        rows = slice(CHUNK_SIZE, len(X)) if epoch % 3 == 1 else slice(0, len(X))
        actual, expected = search.search_rows(rows), find_nearest(X[rows], W, metric, has_missing=has_missing)
        np.testing.assert_array_equal(actual.indices, expected.indices)
        np.testing.assert_array_equal(actual.distances, expected.distances)


@pytest.mark.parametrize("search_class", [HamerlySearch, ElkanSearch])
@pytest.mark.parametrize("seed", range(30))
def test_label_search_equals_full_search(seed, search_class):
    rng = np.random.default_rng(seed)
    X = create_edge_case_samples(rng, seed)
    if search_class is ElkanSearch:  # it is never used where the direct search, which rounds differently, is
        X = np.tile(X, 17)[:, : rng.choice([17, 130])]
    X = as_readonly(X)
    trajectory = list(iter_moving_prototypes(rng, X, rng.choice([1, 3, 33, 100, 400])))
    centre = np.median(X, axis=0)
    search = search_class(X, trajectory[0], centre, 1 / np.abs(X - centre).mean())
    for epoch, W in enumerate(trajectory):
        assert search.update_prototypes(W)
        # An interrupted search must not corrupt the next one.
        rows = slice(CHUNK_SIZE, len(X)) if epoch % 3 == 1 else slice(0, len(X))
        search.search_rows(rows, labels := np.empty(len(X[rows]), np.int32))
        np.testing.assert_array_equal(labels, find_nearest(X[rows], W).indices)


@pytest.mark.parametrize("feature_count", [3, 60])
def test_label_search_rejects_overflowing_prototypes_and_recovers(feature_count):
    X = as_readonly(np.random.default_rng(0).normal(size=(600, feature_count)))
    search, labels = create_label_search(X, X[:40], needs_distances=False), np.empty(600, np.int32)
    assert search.update_prototypes(X[:40])
    search.search_rows(slice(0, 600), labels)
    assert not search.update_prototypes(as_readonly(X[:40] * 1e20))
    assert search.update_prototypes(X[40:80])
    search.search_rows(slice(0, 600), labels)
    np.testing.assert_array_equal(labels, find_nearest(X, X[40:80]).indices)


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (SOM(12, 13, epochs=8), (1500, 260)),
        (SOM(20, 25, epochs=5), (1500, 16)),
        (KMeans(9), (20_000, 3)),
        (KMeans(20), (9000, 50)),
    ],
    ids=repr,
)
def test_wide_and_long_training_is_bit_identical_without_bounds(model, shape, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape) + 2 * rng.normal(size=(8, shape[1]))[rng.integers(8, size=shape[0])]
    model = model.clone_with(epochs=min(model.epochs, 25))
    with parallel.use_thread_count(2):
        bounded = model.clone_with().fit(X).snapshot_
    disable_bounds(monkeypatch)
    with parallel.use_thread_count(1):
        unbounded = model.clone_with().fit(X).snapshot_
    np.testing.assert_array_equal(bounded.arrays["prototypes"], unbounded.arrays["prototypes"])
    np.testing.assert_array_equal(bounded.winners, unbounded.winners)
    np.testing.assert_array_equal(bounded.distances, unbounded.distances)
    assert bounded.measures == unbounded.measures


def test_overflowing_prototypes_are_rejected_and_search_recovers():
    X = as_readonly(np.random.default_rng(0).normal(size=(600, 20)))
    search = BoundedSearch(X, X[:40], find_nearest(X, X[:40]), X[:40], False, False)
    assert search.update_prototypes(X[:40] * 0.9)
    search.search_rows(slice(0, 600))
    assert not search.update_prototypes(X[:40] * 1e20)
    assert search.update_prototypes(X[40:80])
    np.testing.assert_array_equal(
        search.search_rows(slice(0, 600)).indices, find_nearest(X, X[40:80]).indices
    )


@pytest.mark.parametrize("missing_fraction", [0, 0.1])
@pytest.mark.parametrize(
    "model",
    [SOM(12, 9, epochs=15), SOM(8, 8, epochs=8, metric="cosine"), KMeans(70), KMeans(4, metric="cosine")],
    ids=repr,
)
def test_training_is_bit_identical_without_bounds(model, missing_fraction, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 9)) + 3 * rng.normal(size=(8, 9))[rng.integers(8, size=1500)]
    X[rng.random(X.shape) < missing_fraction] = np.nan
    bounded = model.clone_with().fit(X).snapshot_
    disable_bounds(monkeypatch)
    unbounded = model.clone_with().fit(X).snapshot_
    np.testing.assert_array_equal(bounded.arrays["prototypes"], unbounded.arrays["prototypes"])
    np.testing.assert_array_equal(bounded.winners, unbounded.winners)
    assert bounded.measures == unbounded.measures


def test_chunked_search_reports_progress_and_gives_same_weights(monkeypatch):
    X, som = np.random.default_rng(0).normal(size=(1100, 6)), SOM(10, 10, epochs=4)
    unchunked = som.clone_with().fit(X)
    monkeypatch.setattr(
        base, "iter_chunks", lambda rows, work, _, multiple: parallel.iter_chunks(rows, work, 1, multiple)
    )
    assert sum(isinstance(update, Progress) for update in som.iter_fit(X)) == 5 * 4
    np.testing.assert_array_equal(som.prototypes_, unchunked.prototypes_)
    np.testing.assert_array_equal(som.labels_, unchunked.labels_)


@pytest.mark.parametrize("feature_count", [2, 3, 4, 5, 8, 40])
def test_large_map_peak_memory_is_below_three_times_data_size(feature_count):
    X, som = (
        np.random.default_rng(0).normal(size=(400_000 // feature_count * 2, feature_count)),
        SOM(30, 30, epochs=3),
    )
    som.clone_with().fit(X[:600])  # exclude the memory of compilation
    tracemalloc.start()
    with parallel.use_thread_count(1):
        som.fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert X.nbytes + peak < 3 * X.nbytes
