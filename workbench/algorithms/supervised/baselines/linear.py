"""Logistic and linear regression, stored as one dense layer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn import linear_model

from workbench.algorithms.base.parameters import declare_parameter
from workbench.algorithms.contract import Capability, LayerDescription
from workbench.algorithms.engine.activations import MATLAB_NAMES, compute_log_softmax
from workbench.algorithms.engine.architecture import DenseLayer
from workbench.algorithms.supervised.base import (
    CLASSIFIER_CAPABILITIES,
    REGRESSOR_CAPABILITIES,
    Classifier,
    Regressor,
)
from workbench.algorithms.supervised.baselines.base import Baseline
from workbench.algorithms.supervised.dense import (
    DenseLearner,
    compute_cross_entropy,
    convert_layers_to_arrays,
)
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop


class LinearBaseline(DenseLearner, Baseline):
    """A baseline with a single dense layer."""

    icon = "mdi6.chart-line-variant"

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        neuron_count = len(self.layers_[0].biases) if hasattr(self, "snapshot_") else n_outputs
        return (
            LayerDescription(
                tr("Output layer"),
                str(neuron_count),
                MATLAB_NAMES[self.get_activations()[0]],
                has_biases=True,
            ),
        )


@dataclass(eq=False, repr=False)
class LogisticClassifier(Classifier, LinearBaseline):
    """One softmax layer, fitted by L-BFGS."""

    title = tr_noop("Logistic regression")
    summary = tr_noop("Straight borders between the classes: the simple model that a network has to beat.")
    matlab = "fitmnr, fitclinear"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.LAYERS
    automatic_values: ClassVar[Mapping[str, tuple[float, float]]] = {"ridge": (1.0, 0.001)}

    ridge: float | None = declare_parameter(
        None,
        tr_noop("Ridge"),
        tr_noop("The penalty on the squares of the weights. Automatic is 1, or 0.001 for a truth table."),
        low=0,
    )

    def get_activations(self) -> tuple[str, ...]:
        return ("softmax",)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return probabilities of shape (n_samples, n_classes), in the order of `classes_`."""
        return np.exp(self.class_scores(X))

    def compute_scores(self, outputs: Array) -> Array:
        return compute_log_softmax(outputs)

    def compute_loss(self, outputs: Array, class_indices: Array) -> float:
        return compute_cross_entropy(outputs, class_indices)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return n_samples * n_outputs * (n_features + 20) * 1e-7

    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        mean = X.mean(axis=0)
        model = linear_model.LogisticRegression(alpha=self.ridge, max_iter=1000)
        model.fit(X - mean, y)
        weights, biases = model.coef_, model.intercept_ - model.coef_ @ mean
        if len(weights) == 1:  # scikit-learn fits a single logistic output for two classes
            weights, biases = np.vstack([-weights, weights]) / 2, np.append(-biases, biases) / 2
        return convert_layers_to_arrays([DenseLayer(weights, biases, "softmax")])


@dataclass(eq=False, repr=False)
class LinearRegressor(Regressor, LinearBaseline):
    """Least-squares regression, with an optional ridge penalty."""

    title = tr_noop("Linear regression")
    summary = tr_noop("A weighted sum of the inputs: the simple model that a network has to beat.")
    matlab = "fitlm, newlind"
    capabilities = REGRESSOR_CAPABILITIES | Capability.LAYERS

    ridge: float = declare_parameter(
        0.0,
        tr_noop("Ridge"),
        tr_noop("The penalty on the squares of the weights, which keeps them small. With 0 there is none."),
        low=0,
    )

    def get_activations(self) -> tuple[str, ...]:
        return ("linear",)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return n_samples * n_features * min(n_samples, n_features) * 5e-10

    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        model = (linear_model.Ridge(self.ridge) if self.ridge else linear_model.LinearRegression()).fit(X, y)
        return convert_layers_to_arrays([DenseLayer(model.coef_, model.intercept_, "linear")])
