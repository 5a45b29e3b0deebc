"""Times every kind of network through `Network`, on small, long, wide and many-class tables.

Training includes the split and the scaling, and takes at most three epochs. Scoring is that of the validation
rows, or of a clusterer's training rows. Predicting is that of a new table of the same size. The peer is a
scikit-learn pipeline with a scaler, on the same rows. It does not score a clustering, and a ratio omits the
steps that the peer lacks.
"""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn import cluster, linear_model, neural_network, svm, tree
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.benchmarks.class_tables import create_class_table
from tests.benchmarks.harness import BenchmarkMeasurement, TimingComparison, measure_time
from workbench import Network, Part, Recipe, evaluate
from workbench.algorithms.contract import Capability
from workbench.algorithms.registry import KINDS, get_learner_class
from workbench.data.readers import read_frame
from workbench.project.summary import compute_cluster_scores

EPOCHS = 3


class TableShape(NamedTuple):
    row_count: int
    feature_count: int
    class_count: int


SHAPES = {
    "small": TableShape(150, 4, 3),
    "long": TableShape(500_000, 15, 3),
    "wide": TableShape(300, 5000, 3),
    "many classes": TableShape(5000, 15, 500),
}
# The kinds whose cost, or whose peer's, grows faster than the table.
REDUCED_SHAPES = {
    "long": {
        **dict.fromkeys(("dbscan", "hdbscan", "hierarchical"), TableShape(5000, 15, 3)),
        **dict.fromkeys(("pnn", "grnn", "svm"), TableShape(30_000, 15, 3)),
        **dict.fromkeys(("som", "tree", "hopfield"), TableShape(100_000, 15, 3)),
    },
    "wide": {"hopfield": TableShape(300, 1000, 3)},
    "many classes": {"svm": TableShape(1500, 15, 150)},  # the `svm` benchmark has 500 classes
}
# Each peer, from our fitted model.
PEERS = {
    "kmeans": lambda model: cluster.KMeans(model.n_clusters, max_iter=EPOCHS, random_state=0),
    "dbscan": lambda model: cluster.DBSCAN(model.eps_, min_samples=model.min_samples),
    "hdbscan": lambda model: cluster.HDBSCAN(model.min_cluster_size, copy=True),
    "hierarchical": lambda model: cluster.AgglomerativeClustering(model.n_clusters),
    "mlp": lambda model: neural_network.MLPClassifier(
        hidden_layer_sizes=model.hidden, activation="tanh", max_iter=EPOCHS, random_state=0
    ),
    "perceptron": lambda _: linear_model.Perceptron(max_iter=EPOCHS, tol=None, shuffle=False),
    "linear": lambda _: linear_model.LogisticRegression(max_iter=1000),
    "tree": lambda _: tree.DecisionTreeClassifier(min_samples_leaf=3, random_state=0),
    "svm": lambda _: svm.SVC(),
}
# These start from other weights or break ties otherwise, so ours need only reach the peer's score.
INEXACT_KINDS = {"kmeans", "mlp", "perceptron", "tree"}


def measure_step(function):
    """Return the duration and the result of `function`: of one call, or the best of a few quick ones."""
    return measure_time(function, time_limit=0.05)


def create_network(kind, dataset, inputs):
    learner_class = get_learner_class(kind)
    learner = learner_class(**({"epochs": EPOCHS} if learner_class.has_capability(Capability.EPOCHS) else {}))
    is_classifier = learner.has_capability(Capability.CLASSIFICATION)
    targets = ("label",) if is_classifier else ("y",) if learner.has_capability(Capability.TARGETS) else ()
    return Network.create(kind, learner, dataset, Recipe(inputs, targets, is_classifier, gaps="impute"))


def score_network(network):
    checkpoint = network.at()
    if checkpoint.has_capability(Capability.TARGETS):
        return evaluate(checkpoint.model, checkpoint.task, Part.VALIDATION).results()
    return compute_cluster_scores(checkpoint) if checkpoint.has_capability(Capability.CLUSTERS) else None


def run_peer(kind, network, frame, new_frame, predictions):
    """Return the peer's seconds by step, and whether its result agrees with `network`'s."""
    model, inputs, parts = network.at().model, list(network.task.recipe.inputs), network.task.table_parts
    pipeline = make_pipeline(StandardScaler(), PEERS[kind](model))
    if not network.has_capability(Capability.TARGETS):
        seconds = {"train": measure_step(lambda: pipeline.fit(frame[inputs]))[0]}
        if kind in INEXACT_KINDS:
            seconds["predict"] = measure_step(lambda: pipeline.predict(new_frame[inputs]))[0]
            return seconds, model.inertia_ <= 1.02 * pipeline[-1].inertia_
        if kind == "hdbscan":  # each program breaks ties in its own way, and min_samples=2 gives none
            model = model.clone_with(min_samples=2).fit(network.task.X)
            pipeline.set_params(hdbscan__min_samples=2).fit(frame[inputs])
        return seconds, adjusted_rand_score(model.labels_, pipeline[-1].labels_) > 0.99
    train, validation = (frame[parts == part] for part in (Part.TRAIN, Part.VALIDATION))
    seconds = {"train": measure_step(lambda: pipeline.fit(train[inputs], train["label"].cat.codes))[0]}
    seconds["score"] = measure_step(
        lambda: pipeline.score(validation[inputs], validation["label"].cat.codes)
    )[0]
    seconds["predict"], codes = measure_step(lambda: pipeline.predict(new_frame[inputs]))
    expected, labels = frame["label"].cat.categories.to_numpy()[codes], new_frame["label"].to_numpy()
    if kind in INEXACT_KINDS:
        return seconds, np.mean(predictions == labels) >= np.mean(expected == labels) - 0.05
    return seconds, np.mean(predictions == expected) > 0.98  # tied votes are broken differently


def format_steps(seconds):
    return ", ".join(f"{step} {1000 * value:,.0f} ms" for step, value in seconds.items())


def survey_kind(kind, shape_name, frames, datasets):
    inputs = tuple(frames[0])[:-2]
    seconds = {}
    seconds["train"], network = measure_step(lambda: create_network(kind, datasets[0], inputs).trained())
    seconds["score"], scores = measure_step(lambda: score_network(network))
    seconds["predict"], predictions = measure_step(lambda: network.predict(datasets[1]))
    if scores is None:
        del seconds["score"]
    workload = f"{kind}, {shape_name}, {len(frames[0]):,} × {len(inputs):,}"
    if kind not in PEERS:
        return BenchmarkMeasurement(workload, format_steps(seconds))
    with warnings.catch_warnings(action="ignore"):
        peer_seconds, agrees = run_peer(kind, network, *frames, predictions)
    return TimingComparison(
        workload,
        "scikit-learn",
        sum(seconds[step] for step in peer_seconds),
        sum(peer_seconds.values()),
        quality=f"{format_steps(seconds)} against {format_steps(peer_seconds)}",
        agrees=bool(agrees),
    )


def survey_shape(shape_name):
    tables = {}
    for kind in KINDS:
        learner_class = get_learner_class(kind)
        if learner_class.has_capability(Capability.IMAGES):  # the `cnn` benchmark times it
            continue
        if shape_name == "many classes" and not learner_class.has_capability(Capability.CLASSIFICATION):
            continue
        shape = REDUCED_SHAPES.get(shape_name, {}).get(kind, SHAPES[shape_name])
        if shape not in tables:
            frames = [create_class_table(*shape, seed) for seed in (0, 1)]
            tables[shape] = frames, [read_frame(frame) for frame in frames]
        yield survey_kind(kind, shape_name, *tables[shape])


def run_benchmarks():
    list(survey_shape("small"))  # imports the modules and loads the kernels
    for shape_name in SHAPES:
        yield from survey_shape(shape_name)
