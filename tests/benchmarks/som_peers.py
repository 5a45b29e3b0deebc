"""Reference SOM libraries. Each trainer returns its duration, and one row of weights per neuron."""

import contextlib
import io
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import measure_time
from workbench import SOM

TIME_LIMIT = 1.0  # seconds, after which a peer is not run again
KOHONEN_SCRIPT = """
suppressMessages(library(kohonen)); a <- commandArgs(TRUE); n <- as.integer(a[2:4])
X <- matrix(readBin(a[1], "double", file.size(a[1]) / 8), ncol = n[1], byrow = TRUE); set.seed(1)
t <- system.time(m <- som(X, somgrid(n[2], n[2], "rectangular"), rlen = n[3], keep.data = FALSE))[["elapsed"]]
writeBin(c(t, t(getCodes(m))), a[1])
"""


def train_minisom(X, side, epochs, metric="euclidean"):
    from minisom import MiniSom

    def fit_weights():
        som = MiniSom(side, side, X.shape[1], sigma=side / 4, activation_distance=metric, random_seed=0)
        som.random_weights_init(X)
        som.train(X, epochs * len(X), random_order=True)
        return som.get_weights()

    return measure_time(fit_weights, time_limit=TIME_LIMIT)


def train_kohonen(X, side, epochs, metric="euclidean"):
    with tempfile.TemporaryDirectory() as directory:
        X.tofile(file := Path(directory, "X"))
        subprocess.run(
            ["Rscript", "-e", KOHONEN_SCRIPT, file, *map(str, (X.shape[1], side, epochs))], check=True
        )
        output = np.fromfile(file)
    return output[0], output[1:]


def train_xpysom(X, side, epochs, metric="euclidean"):
    with contextlib.redirect_stdout(io.StringIO()):
        from xpysom import XPySom

    def fit_weights():
        som = XPySom(side, side, X.shape[1], activation_distance=metric, random_seed=0, xp=np)
        som.train(X, epochs)
        return som.get_weights()

    return measure_time(fit_weights, time_limit=TIME_LIMIT)


def train_fastersom(X, side, epochs, metric="euclidean"):
    """Train from our start with our radii, so that the maps are the same. The start is not timed."""
    import fastersom

    initial = SOM(side, side, "rectangular", epochs=0).fit(X).prototypes_.copy()
    samples, radius = X.astype(np.float32), side / 4
    final_radius = radius * (SOM().final_radius / radius) ** (
        epochs / (epochs - 1)
    )  # one epoch after the last

    def fit_weights():
        som = fastersom.SOM(side, side, epochs, radius, final_radius, initial, metric, device="cpu")
        return som.fit(samples).weights_

    return measure_time(fit_weights, time_limit=TIME_LIMIT)


def train_somoclu(X, side, epochs, metric="euclidean"):
    from somoclu import Somoclu

    samples = X.astype(np.float32)

    def fit_weights():
        som = Somoclu(side, side, compactsupport=False)
        som.train(samples, epochs)
        return som.codebook

    return measure_time(fit_weights, time_limit=TIME_LIMIT)


def train_torchsom(X, side, epochs, metric="euclidean"):
    import torch
    import torchsom

    samples = torch.tensor(X, dtype=torch.float32)

    def fit_weights():
        som = torchsom.SOM(
            side, side, X.shape[1], epochs, 256, side / 4, neighborhood_order=side, distance_function=metric
        )
        som.initialize_weights(samples, "random")
        som.fit(samples, verbose=False)
        return som.weights.detach().numpy()

    return measure_time(fit_weights, time_limit=TIME_LIMIT)


def is_installed(trainer):
    if trainer is train_kohonen:
        command = ["Rscript", "-e", "library(kohonen)"]
        return bool(shutil.which("Rscript")) and not subprocess.run(command, capture_output=True).returncode
    return find_spec(trainer.__name__.removeprefix("train_")) is not None
