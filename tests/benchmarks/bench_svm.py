"""Benchmarks a support vector machine of 500 classes against scikit-learn, each in a process of its own.

Both train on the same 3,500 of 5,000 rows, score 750 validation rows, save the model, and predict new rows.
"""

import tempfile
from pathlib import Path

import joblib
import numpy as np
from joblib.externals.loky import ProcessPoolExecutor
from sklearn import svm
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from tests.benchmarks.class_tables import create_class_table
from tests.benchmarks.harness import BenchmarkMeasurement, TimingComparison, measure_time

SHAPE, NEW_ROW_COUNT = (5000, 15, 500), 500


def read_process_megabytes(field):
    """Return a memory `field` of Linux's /proc/self/status, in MB."""
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def measure_steps(steps):
    """Return each step's duration, the last one's result, and the memory before them and at its peak."""
    start_memory, seconds, result = read_process_megabytes("VmRSS"), {}, None
    for name, step in steps.items():
        seconds[name], result = measure_time(step, repeats=1)
    return seconds, result, (start_memory, read_process_megabytes("VmHWM"))


def create_network(frame):
    recipe = workbench.Recipe(tuple(frame)[:-2], ("label",), classify=True, gaps="impute")
    return workbench.Network.create("svm", workbench.SVMClassifier(), frame, recipe)


def run_workbench(frame, new_frame, path):
    workbench.save_network(
        create_network(create_class_table(150, 15, 3)).trained(), path
    )  # loads the modules
    networks = []
    return measure_steps(
        {
            "train": lambda: networks.append(create_network(frame).trained()),
            "score": lambda: workbench.evaluate(
                networks[0].at().model, networks[0].task, workbench.Part.VALIDATION
            ).results(),
            "save": lambda: workbench.save_network(networks[0], path),
            "predict": lambda: networks[0].predict(new_frame),
        }
    )


def run_sklearn(train, validation, new_frame, path):
    pipeline, inputs = make_pipeline(StandardScaler(), svm.SVC()), list(train)[:-2]
    return measure_steps(
        {
            "train": lambda: pipeline.fit(train[inputs], train["label"]),
            "score": lambda: pipeline.score(validation[inputs], validation["label"]),
            "save": lambda: joblib.dump(pipeline, path, compress=1),
            "predict": lambda: pipeline.predict(new_frame[inputs]),
        }
    )


def run_in_new_process(function, *arguments):
    with ProcessPoolExecutor(1) as executor:
        return executor.submit(function, *arguments).result()


def run_benchmarks():
    frame, new_frame = create_class_table(*SHAPE), create_class_table(NEW_ROW_COUNT, *SHAPE[1:], seed=1)
    parts = create_network(frame).task.table_parts
    subsets = frame[parts == workbench.Part.TRAIN], frame[parts == workbench.Part.VALIDATION]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "svm.wbproj"
        seconds, predictions, memory = run_in_new_process(run_workbench, frame, new_frame, path)
        peer_seconds, expected, peer_memory = run_in_new_process(run_sklearn, *subsets, new_frame, path)
    agreement = np.mean(predictions == expected)  # scikit-learn gives a tied vote to the first class
    for step, value in seconds.items():
        yield TimingComparison(
            f"SVM, {SHAPE[2]} classes: {step}",
            "scikit-learn",
            value,
            peer_seconds[step],
            1,
            f"{agreement:.1%} equal predictions",
            agrees=bool(agreement > 0.98),
        )
    for name, (start, peak) in (("ours", memory), ("scikit-learn's", peer_memory)):
        yield BenchmarkMeasurement(
            f"Peak memory, {name}", f"{peak:.0f} MB, of which {peak - start:.0f} MB is added"
        )
