"""Benchmarks each command, as a whole process, against an equivalent plain script."""

import compileall
import re
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

import workbench
from tests.benchmarks.harness import TimingComparison, measure_time

MEASURE_TOLERANCE = 0.02
WORKBENCH = "import sys; from workbench.cli import main; sys.exit(main())"
READ = "import pickle, pandas as pd; table = pd.read_csv('data.csv'); X = table.drop(columns='class')\n"
SCALE = (
    "from sklearn.preprocessing import StandardScaler as S; scaler = S().fit(X); Z = scaler.transform(X)\n"
)
KMEANS = """
from sklearn.cluster import KMeans
model = KMeans(6, random_state=0).fit(Z)
pickle.dump((scaler, model), open('kmeans.pickle', 'wb'))
print('Sum of squares', model.inertia_)
"""
SOM = """
from minisom import MiniSom
Z = ((X - X.mean()) / X.std(ddof=0)).to_numpy()
som = MiniSom(10, 10, Z.shape[1], sigma=3, topology='hexagonal', random_seed=0)
som.train(Z, {epochs} * len(Z), random_order=True)
pickle.dump(som, open('som.pickle', 'wb'))
print('Quantisation error', som.quantization_error(Z))
"""
MLP = """
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
Z, Z_test, y, y_test = train_test_split(Z, table['class'], train_size=0.7, random_state=0)
model = MLPClassifier((10,), max_iter={epochs}, batch_size=32, n_iter_no_change={epochs}, random_state=0)
pickle.dump((scaler, model.fit(Z, y)), open('mlp.pickle', 'wb'))
print('Training: Accuracy', model.score(Z, y), model.score(Z_test, y_test))
"""
LOAD = "import pickle, pandas as pd; scaler, model = pickle.load(open('kmeans.pickle', 'rb'))\n"
SIMULATE = """
distances = model.transform(scaler.transform(X))
table.assign(cluster=distances.argmin(1) + 1, distance=distances.min(1)).to_csv('theirs.csv', index=False)
"""
EXPORT = """
weights = scaler.inverse_transform(model.cluster_centers_)
pd.DataFrame(weights, columns=scaler.feature_names_in_).to_csv('their_weights.csv')
"""


def _iter_tables():
    """Yield each table's name and data, and the epoch count for the SOM and the MLP."""
    iris = load_iris(as_frame=True)
    yield "iris", iris.data.assign(**{"class": iris.target_names[iris.target]}), 100
    rng = np.random.default_rng(0)
    groups = rng.integers(6, size=500_000)
    X = 1.5 * rng.normal(size=(6, 15))[groups] + rng.normal(size=(len(groups), 15))
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(**{"class": np.array(list("abcdef"))[groups]})
    yield "500,000 × 15", table, 1


def _iter_jobs(epochs):
    """Yield the command, the reference library, its script, and the measure that both print."""
    train = "train {0} data.csv --replace -o {0}.wbproj --set " + f"epochs={epochs} --set "
    yield "inspect data.csv", "pandas", READ + "print(table.describe(include='all').to_string())", ""
    kmeans = "train kmeans data.csv --replace -o kmeans.wbproj --set n_clusters=6"
    yield kmeans, "scikit-learn", READ + SCALE + KMEANS, "Sum of squares"
    if find_spec("minisom") and epochs > 1:  # it takes minutes on the long table
        som = train.format("som") + "algorithm=online --set rows=10 --set cols=10"
        yield som, "MiniSom", READ + SOM.format(epochs=epochs), "Quantisation error"
    mlp = train.format("mlp") + "trainer=adam --set batch_size=32 --set early_stopping=no --set hidden=10"
    yield mlp, "scikit-learn", READ + SCALE + MLP.format(epochs=epochs), "Training: Accuracy"
    yield "simulate kmeans.wbproj data.csv -o ours.csv", "scikit-learn", READ + LOAD + SIMULATE, ""
    yield "export kmeans.wbproj -o weights.csv", "scikit-learn", LOAD + EXPORT, ""


def _run_script(directory, script, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", script, *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8", check=True).stdout


def _parse_measure(measure, output):
    return float(re.search(rf"^{measure} +(\S+)", output, re.MULTILINE)[1])


def _is_no_worse(error, reference_error):
    return bool(error <= (1 + MEASURE_TOLERANCE) * reference_error)


def _check_agreement(command, directory, output, reference_output, values):
    """Whether both gave the same means, or our error or accuracy is as good. Their random starts differ."""
    if values:
        ours, theirs = values
        return _is_no_worse(theirs, ours) if "Accuracy" in output else _is_no_worse(ours, theirs)
    if command == "inspect":
        means = pd.read_csv(Path(directory, "data.csv")).mean(numeric_only=True)
        return all(f"{mean:.8g}" in output and f"{mean:.6f}" in reference_output for mean in means)
    if command == "simulate":
        errors = [
            (pd.read_csv(Path(directory, name))["distance"] ** 2).sum() for name in ("ours.csv", "theirs.csv")
        ]
        return _is_no_worse(*errors)
    table = pd.read_csv(Path(directory, "data.csv"), nrows=2000).drop(columns="class")
    errors = []
    for name in ("weights.csv", "their_weights.csv"):
        centres = pd.read_csv(Path(directory, name))[table.columns]
        errors.append(cdist(table / table.std(), centres / table.std(), "sqeuclidean").min(axis=1).sum())
    return _is_no_worse(*errors)


def run_benchmarks():
    # An installed package has its bytecode, as the peers do. A checkout may not be allowed to write it.
    compileall.compile_dir(Path(workbench.__file__).parent, quiet=1)
    for name, table, epochs in _iter_tables():
        with tempfile.TemporaryDirectory() as directory:
            table.to_csv(Path(directory, "data.csv"), index=False)
            for line, reference, script, measure in _iter_jobs(epochs):
                arguments = line.split()
                repeats = 2 if name == "iris" else 1  # the very first call may compile kernels
                seconds, output = measure_time(
                    partial(_run_script, directory, WORKBENCH, *arguments), repeats, np.inf
                )
                reference_seconds, reference_output = measure_time(
                    partial(_run_script, directory, script), repeats, np.inf
                )
                values = [_parse_measure(measure, text) for text in (output, reference_output) if measure]
                workload = " ".join(arguments[: 2 if arguments[0] == "train" else 1])
                quality = measure and "{} {:.4g} against {:.4g}".format(measure, *values)
                yield TimingComparison(
                    f"`workbench {workload}`, {name}",
                    f"a {reference} script",
                    seconds,
                    reference_seconds,
                    None,
                    quality,
                    _check_agreement(arguments[0], directory, output, reference_output, values),
                )
