"""Why a single layer misclassifies training rows: no straight boundary exists, or it has not been found."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.algorithms.engine.activations import STEP_ACTIVATIONS
from workbench.algorithms.protocols import LayeredModel
from workbench.algorithms.registry import get_learner_class
from workbench.algorithms.supervised.base import compute_mean_and_std
from workbench.arrays import Array
from workbench.i18n import tr
from workbench.project.network import Checkpoint, Network
from workbench.training.splits import Part

_MAX_ROWS, _MAX_CELLS = 2000, 100_000  # of one linear program
_MAX_TESTED_NEURONS = 5
_MAX_SOLVER_SECONDS = 2.0
_MIN_LINEAR_ERROR_RATE = 0.2  # least squares is not expected to classify every row
_MIN_EXTRA_EPOCHS = 100
_INFEASIBLE_STATUS = 2


class LayerProblem(NamedTuple):
    """The fields of an advice `Finding`."""

    kind: str
    text: str
    action: str
    remedy: Callable[[Network], Network]


def check_separability(X: Array, is_positive: Array) -> bool | None:
    """Return whether a hyperplane separates the rows of X by `is_positive`; None if that is not decided.

    A long table is sampled, which can prove only that no hyperplane exists.
    """
    from scipy.optimize import linprog  # every `workbench train` imports this module

    rows = np.arange(len(X))[:: -(-len(X) // max(min(_MAX_ROWS, _MAX_CELLS // X.shape[1]), 1))]
    mean, deviation = compute_mean_and_std(X[rows])
    points = np.column_stack([(X[rows] - mean) / deviation, np.ones(len(rows))])
    result = linprog(
        np.zeros(points.shape[1]),
        A_ub=np.where(is_positive[rows, None], -points, points),
        b_ub=np.full(len(rows), -1.0),
        bounds=(None, None),
        options={"time_limit": _MAX_SOLVER_SECONDS},
    )
    if result.status == _INFEASIBLE_STATUS:
        return False
    return True if result.success and len(rows) == len(X) else None


def diagnose_single_layer(checkpoint: Checkpoint) -> LayerProblem | None:
    """Return why a trained hard-limit or linear layer gets two-valued training targets wrong, if it does."""
    if not checkpoint.has_capability(Capability.LAYERS | Capability.EPOCHS):
        return None
    *hidden_layers, (_, biases, activation) = checkpoint.get_model(LayeredModel).layers_
    is_perceptron = activation in STEP_ACTIVATIONS
    if hidden_layers or not (is_perceptron or activation == "linear"):
        return None
    training_data = checkpoint.task
    X, y = training_data.get_part(Part.TRAIN)
    if not len(X):
        return None
    predicted = checkpoint.model.predict(X).reshape(len(X), -1)
    y = y.reshape(predicted.shape)
    if checkpoint.has_capability(Capability.CLASSIFICATION):
        classes = checkpoint.snapshot.arrays["classes"][-len(biases) :]
        names = [training_data.encoder.classes[code] for code in classes]
        expected, predicted = y == classes, predicted == classes
    else:
        names, low, high = [output.name for output in training_data.encoder.outputs], y.min(0), y.max(0)
        if not (is_binary := ((y == low) | (y == high)).all(axis=0)).all():
            return _describe_numeric_target(names[is_binary.argmin()]) if is_perceptron else None
        expected, predicted = y >= (low + high) / 2, predicted >= (low + high) / 2
    errors = expected != predicted
    if not errors.any() or (not is_perceptron and errors.any(axis=1).mean() < _MIN_LINEAR_ERROR_RATE):
        return None
    neurons = np.argsort(-errors.sum(axis=0), kind="stable")[: min(errors.any(0).sum(), _MAX_TESTED_NEURONS)]
    verdicts = []
    for neuron in neurons:
        verdicts.append(check_separability(X, expected[:, neuron]))
        if verdicts[-1] is False:
            return _describe_inseparable(checkpoint, names[neuron] if len(names) > 1 else None)
    if is_perceptron and all(verdicts) and checkpoint.network.history.stop_reason == "epochs":
        text = tr(
            "A straight boundary separates the classes, so the perceptron will find one in more epochs."
        )
        return LayerProblem("unsettled", text, tr("Train for longer"), _extend_training)
    return None


def _describe_inseparable(checkpoint: Checkpoint, name: str | None) -> LayerProblem:
    if name is None:
        cause = tr("The classes are not linearly separable: no straight boundary divides them.")
    elif checkpoint.has_capability(Capability.CLASSIFICATION):
        cause = tr("“{name}” is not linearly separable from the other classes.", name=name)
    else:
        cause = tr("The two values of “{name}” are not linearly separable.", name=name)
    consequence = tr("A single neuron draws only straight boundaries, so more epochs cannot help.")
    return LayerProblem(
        "not_separable", f"{cause} {consequence}", tr("Add a hidden layer"), partial(_replace_learner, "mlp")
    )


def _describe_numeric_target(name: str) -> LayerProblem:
    text = tr("“{name}” has more than two values, but a perceptron outputs only two.", name=name)
    return LayerProblem("not_binary", text, tr("Use ADALINE"), partial(_replace_learner, "adaline"))


def _replace_learner(kind: str, network: Network) -> Network:
    """Return a new network of `kind`, with its default settings, on the data and sets of `network`."""
    learner, old = get_learner_class(kind, network.has_capability(Capability.REGRESSION))(), network.task
    return Network.create(network.name, learner, old.dataset, old.recipe, old.split, old.table_parts)


def _extend_training(network: Network) -> Network:
    return network.extend_schedule(max(3 * network.history.epoch, _MIN_EXTRA_EPOCHS))
