"""Benchmarks the SOM against the libraries in `LIBRARY_NAMES`, where they are installed."""

import numpy as np
import pandas as pd

from tests.benchmarks import som_peers as peers
from tests.benchmarks.harness import (
    SHARED_DATA,
    BenchmarkMeasurement,
    TimingComparison,
    load_fashion_mnist,
    make_gaussian_mixture,
    measure_time,
)
from workbench import SOM

LIBRARY_NAMES = {
    peers.train_minisom: "MiniSom",
    peers.train_kohonen: "R kohonen",
    peers.train_xpysom: "XPySom",
    peers.train_fastersom: "fastersom",
    peers.train_somoclu: "Somoclu",
    peers.train_torchsom: "torchsom",
}
INSTALLED_TRAINERS = [trainer for trainer in LIBRARY_NAMES if peers.is_installed(trainer)]


def compute_map_errors(X, side, weights, metric="euclidean"):
    """Return the QE and TE of `weights`, computed by the same code for every library."""
    som = SOM(side, side, "rectangular", init=np.reshape(weights, (side * side, -1)), epochs=0, metric=metric)
    return som.fit(X).quantization_error(X), som.topographic_error(X)


def compare_libraries(X, side, epochs, algorithm, targets, metric="euclidean", label=""):
    """Time whole fits, initialisation included, per presented sample (online) or per epoch (batch)."""
    som = SOM(side, side, "rectangular", algorithm, epochs=epochs, metric=metric)
    seconds, _ = measure_time(lambda: som.fit(X), time_limit=2.0)
    unit, units = ("sample", epochs * len(X)) if algorithm == "online" else ("epoch", epochs)
    shape = (
        f"{len(X):,} × {X.shape[1]} {label}".strip() + f", {side}×{side}{', cosine' * (metric == 'cosine')}"
    )
    workload = f"{algorithm} {shape}, {epochs} epochs, per {unit}"
    for trainer in (trainer for trainer in targets if trainer in INSTALLED_TRAINERS):
        reference_seconds, weights = trainer(X, side, epochs, metric)
        qe, te = zip(
            compute_map_errors(X, side, som.prototypes_, metric),
            compute_map_errors(X, side, weights, metric),
            strict=True,
        )
        scores = "QE {:.3g} / {:.3g}, TE {:.2f} / {:.2f}".format(*qe, *te)
        yield TimingComparison(
            workload,
            LIBRARY_NAMES[trainer],
            seconds / units,
            reference_seconds / units,
            targets[trainer],
            scores,
            # Only fastersom can follow our start and schedule. The others fit another map of that size.
            agrees=abs(qe[0] / qe[1] - 1) < 0.005
            if trainer is peers.train_fastersom
            else qe[0] < 1.2 * qe[1],
        )


def compare_at_equal_qe():
    """For each library's QE on red wine, report our TE at the largest final radius that matches it."""
    path = SHARED_DATA / "tables" / "winequality-red.csv"
    if not path.exists():
        return
    X = pd.read_csv(path, sep=";").to_numpy()[:, :11]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    radii = [*np.arange(2, 0.8, -0.1), *np.arange(0.8, 0.1, -0.01)]
    reference_errors = {
        trainer: compute_map_errors(X, 14, trainer(X, 14, 100)[1])
        for trainer in INSTALLED_TRAINERS
        if trainer is not peers.train_fastersom
    }
    for cohesion in (0, 0.7):
        maps = (SOM(14, 14, "rectangular", final_radius=radius, cohesion=cohesion) for radius in radii)
        yield from match_reference_errors(
            reference_errors, [compute_map_errors(X, 14, som.fit(X).prototypes_) for som in maps], cohesion
        )


def match_reference_errors(reference_errors, errors, cohesion):
    for trainer, (qe, te) in reference_errors.items():
        matched = next((pair for pair in errors if pair[0] <= qe), errors[-1])
        value = f"QE {matched[0]:.3f} / {qe:.3f}, TE {matched[1]:.3f} / {te:.3f}"
        yield BenchmarkMeasurement(
            f"red wine 14×14, cohesion {cohesion}, at {LIBRARY_NAMES[trainer]}'s QE",
            value,
            "half its TE" + " MISSED" * (matched[1] > te / 2),
        )


def run_benchmarks():
    online = {peers.train_minisom: 30, peers.train_kohonen: 10}
    batch = {
        peers.train_xpysom: 10,
        peers.train_fastersom: 2,
        peers.train_somoclu: 5,
        peers.train_torchsom: 5,
    }
    standard, images = make_gaussian_mixture(20_000, 16), load_fashion_mnist(10_000)
    yield from compare_libraries(standard, 20, 30, "batch", batch)
    yield from compare_libraries(make_gaussian_mixture(1500, 11), 14, 30, "batch", batch)
    yield from compare_libraries(make_gaussian_mixture(100_000, 2), 30, 10, "batch", batch)
    yield from compare_libraries(make_gaussian_mixture(30_000, 100), 12, 30, "batch", batch)
    yield from compare_libraries(
        standard, 20, 30, "batch", {peers.train_xpysom: 10, peers.train_torchsom: 5}, "cosine"
    )
    yield from compare_libraries(make_gaussian_mixture(10_000, 784), 20, 30, "batch", batch, label="blobs")
    if images is not None:
        yield from compare_libraries(images, 20, 30, "batch", batch, label="images")
    yield from compare_libraries(standard, 20, 3, "online", online)
    yield from compare_libraries(make_gaussian_mixture(150, 4), 7, 100, "online", online)
    yield from compare_libraries(make_gaussian_mixture(10_000, 2), 30, 3, "online", online)
    if images is not None:
        yield from compare_libraries(
            images[:3000], 15, 3, "online", {peers.train_minisom: 20, peers.train_kohonen: 10}
        )
    incomplete = np.where(np.random.default_rng(0).random(standard.shape) < 0.05, np.nan, standard)
    for algorithm in ("online", "batch"):
        complete_seconds, incomplete_seconds = (
            measure_time(lambda X=X, a=algorithm: SOM(20, 20, algorithm=a, epochs=10).fit(X))[0]
            for X in (standard, incomplete)
        )
        yield BenchmarkMeasurement(
            f"{algorithm} 20,000 × 16 with 5% missing",
            f"{incomplete_seconds / complete_seconds:.2f} of the time without",
        )
    yield from compare_at_equal_qe()
