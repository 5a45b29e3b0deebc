"""Compiles the most used kernels in the background, so that the first training run starts immediately.

A separate process fills numba's cache. It runs while the window is still importing its libraries, and does
not compete for the window's GIL.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from workbench.gui.core.library_loading import load_libraries


def start_compiler_process() -> subprocess.Popen[bytes]:
    """Start and return the process that compiles the kernels."""
    command = [sys.executable, "-m", __name__, str(os.getpid())]
    package_root, devnull = Path(__file__).parents[3], subprocess.DEVNULL
    # A compilation that fails there is retried, and reported, in the window's own process.
    return subprocess.Popen(command, cwd=package_root, stdin=devnull, stdout=devnull, stderr=devnull)


def warm_up(compiler_process: subprocess.Popen[bytes]) -> None:
    """Import the libraries, wait for `compiler_process`, and load the compiled kernels from the cache."""
    load_libraries()
    time.sleep(1)  # gives priority to a demo that was started during the imports
    compiler_process.wait()
    _train_small_networks()


def _compile_kernels(parent_pid: int) -> None:
    from numba.core import event

    from workbench.algorithms.kernels.subprocess_runner import bind_to_parent_process

    bind_to_parent_process(parent_pid)
    with event.install_recorder("numba:compile") as recorder:
        run_first_kernels()
    if recorder.buffer:
        _train_small_networks()


def run_first_kernels() -> None:
    """Call the kernels that the map demos need, without importing any slow library."""
    import numpy as np

    from workbench.algorithms.kernels.totals import compute_winner_totals
    from workbench.algorithms.prototypes.som_online import train_online
    from workbench.algorithms.search.winners import find_nearest
    from workbench.arrays import as_readonly

    point = as_readonly(np.zeros((1, 1)))
    compute_winner_totals(point, find_nearest(point, point).indices, 1, point[0], False)
    train_online(point, np.arange(1), point, np.zeros((2, 1, 1)), False, False)


def _train_small_networks() -> None:
    import numpy as np

    from workbench.algorithms.registry import get_learner_class
    from workbench.data.examples import EXAMPLES
    from workbench.project.network import Network

    # Enough rows for the large map to use the bounded winner search.
    moons, som = EXAMPLES["moons"].create_dataset(600), get_learner_class("som")
    for learner in (
        get_learner_class("competitive")(conscience_rate=0.1),
        som(algorithm="online"),
        som(),
        *(get_learner_class(kind)() for kind in ("kmeans", "lvq", "mlp", "dbscan", "hdbscan")),
        som(20, 20),
        get_learner_class("mlp")(trainer="adam"),  # the engine in float32
        som(20, 20, metric="cosine"),  # the search by groups of neurons
    ):
        Network.create("", learner, moons).trained(until=2)
    som(3, 3, epochs=1).fit(np.random.default_rng(0).random((600, 256)))  # the search of wide data


if __name__ == "__main__":
    _compile_kernels(int(sys.argv[1]))
