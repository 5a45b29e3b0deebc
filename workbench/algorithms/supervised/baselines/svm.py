"""Support vector machines, stored as support vectors and dual coefficients."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn import svm

from workbench.algorithms.base.array_specs import ArraySpec, validate_range, validate_shape
from workbench.algorithms.base.parameters import declare_parameter
from workbench.algorithms.contract import Capability, LayerDescription
from workbench.algorithms.supervised.base import (
    CLASSIFIER_CAPABILITIES,
    REGRESSOR_CAPABILITIES,
    Arrays,
    Classifier,
    Regressor,
    compute_mean_and_std,
)
from workbench.algorithms.supervised.baselines.base import Baseline
from workbench.algorithms.supervised.baselines.class_pairs import compute_vote_scores, fit_class_pairs
from workbench.algorithms.supervised.rbf_solver import compute_radial_exponents, map_row_tiles
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop
from workbench.progress import raise_if_cancelled

_MAX_ITERATIONS = 10_000_000


@dataclass(eq=False, repr=False)
class SVM(Baseline):
    """The parameters and kernel shared by support vector classifiers and regressors."""

    title = tr_noop("Support vector machine")
    summary = tr_noop(
        "The answer rests on a few of the samples, the support vectors, with the widest margin."
    )
    icon = "mdi6.vector-line"
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        ArraySpec("support_vectors", "real", ("n_support", "n_features"), attribute="support_vectors_"),
        ArraySpec("support_rows", "integer", ("n_support",), attribute="support_"),
        ArraySpec("centre", "real", ("n_features",)),
        ArraySpec("gamma", "real"),
        ArraySpec("dual", "real", ("n_dual_rows", "n_support")),
        ArraySpec("intercepts", "real", ("n_machines",)),
    )
    automatic_values: ClassVar[Mapping[str, tuple[float, float]]] = {"cost": (1.0, 1000.0)}

    kernel: str = declare_parameter(
        "rbf",
        tr_noop("Kernel"),
        tr_noop("How two samples are compared. Linear gives straight borders; the others give curved ones."),
        choices={"rbf": tr_noop("Gaussian"), "linear": tr_noop("Linear"), "poly": tr_noop("Polynomial")},
        matlab="KernelFunction",
    )
    cost: float | None = declare_parameter(
        None,
        tr_noop("Cost"),
        tr_noop(
            "C: the price of each training error. A high cost fits the samples closely. "
            "Automatic is 1, or 1000 for a truth table."
        ),
        above=0,
        matlab="BoxConstraint",
    )
    gamma: float | None = declare_parameter(
        None,
        tr_noop("Gamma"),
        tr_noop(
            "γ: a larger one gives a more winding answer. Automatic is 1 over the inputs' total variance."
        ),
        above=0,
        when={"kernel": ("rbf", "poly")},
    )
    degree: int = declare_parameter(
        3,
        tr_noop("Degree"),
        tr_noop("The polynomial's degree."),
        low=1,
        high=10,
        matlab="PolynomialOrder",
        when={"kernel": ("poly",)},
    )

    @property
    def support_vectors_(self) -> Array:
        """The training rows that are support vectors."""
        return self.snapshot_.arrays["support_vectors"]

    @property
    def support_(self) -> Array:
        """Each support vector's index among the training rows."""
        return self.snapshot_.arrays["support_rows"]

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        size = str(len(self.support_)) if hasattr(self, "snapshot_") else tr("automatic")
        return (
            LayerDescription(tr("Support vectors"), size, "radbas" if self.kernel == "rbf" else ""),
            LayerDescription(tr("Output layer"), str(n_outputs), "purelin", has_biases=True),
        )

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        """LIBSVM's time grows with the square of the rows, and about with the square root of the cost."""
        return n_samples**2 * (n_features + 20) * 2e-9 * math.sqrt(max(self.cost or 1, 1))

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        return [{"cost": 1.0}] if (self.cost or 1) > 1 else []

    def compute_kernel_arrays(self, X: Array) -> dict[str, Array]:
        """Return the kernel's γ, and the centre that is subtracted from the inputs."""
        return {"centre": X.mean(axis=0), "gamma": np.array(self.gamma or 1 / (X.var(axis=0).sum() or 1.0))}

    def get_estimator_settings(self, arrays: Arrays) -> dict[str, object]:
        """Return the parameters of scikit-learn's estimator, for the kernel in `arrays`."""
        return {
            "kernel": self.kernel,
            "C": self.cost,
            "gamma": float(arrays["gamma"]),
            "degree": self.degree,
            "coef0": 1.0,
            "max_iter": _MAX_ITERATIONS,
        }

    def compute_kernel(self, arrays: Arrays, X: Array) -> Array:
        """Return the kernel matrix, of shape (n_samples, n_support)."""
        vectors, gamma = arrays["support_vectors"], arrays["gamma"]
        if self.kernel == "rbf" and len(vectors):
            exponents = compute_radial_exponents(X, vectors, -float(gamma), -200.0)
            return np.exp(exponents, out=exponents)
        products = (X - arrays["centre"]) @ (vectors - arrays["centre"]).T
        return (gamma * products + 1) ** self.degree if self.kernel == "poly" else products


@dataclass(eq=False, repr=False)
class SVMClassifier(Classifier, SVM):
    """One-versus-one support vector machines. The summed decision values break ties in the vote."""

    matlab = "fitcsvm, fitcecoc"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.SUPPORT_VECTORS
    array_specs = (
        *Classifier.array_specs,
        *SVM.array_specs,
        ArraySpec("support_counts", "integer", ("n_classes",)),
    )

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return super().estimate_seconds(n_samples, n_features, n_outputs) + n_outputs**2 * 1.5e-5

    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        arrays, work = (
            self.compute_kernel_arrays(X),
            1e9 * self.estimate_seconds(len(X), X.shape[1], y.max() + 1),
        )
        arrays |= fit_class_pairs(
            svm.SVC(**self.get_estimator_settings(arrays)), X - arrays["centre"], y, work
        )
        return arrays | {"support_vectors": X[arrays["support_rows"]]}

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        arrays, class_count = self.snapshot_.arrays, axis_lengths["n_classes"]
        support_count = axis_lengths["n_support"]
        validate_shape("dual", arrays["dual"], (class_count - 1, support_count))
        validate_shape("intercepts", arrays["intercepts"], (math.comb(class_count, 2),))
        validate_range("support_counts", arrays["support_counts"], 0, support_count + 1)
        if arrays["support_counts"].sum() != support_count:
            raise ValueError(f"array `support_counts` must sum to {support_count}")
        super().validate_array_values(axis_lengths)

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        def score_tile(rows: Array) -> Array:
            kernel = self.compute_kernel(arrays, rows)
            return compute_vote_scores(kernel, arrays["support_counts"], arrays["dual"], arrays["intercepts"])

        return map_row_tiles(score_tile, X, len(arrays["support_rows"]), len(arrays["classes"]))


@dataclass(eq=False, repr=False)
class SVMRegressor(Regressor, SVM):
    """One support vector machine per target, fitted to its standardised values."""

    matlab = "fitrsvm"
    capabilities = REGRESSOR_CAPABILITIES | Capability.SUPPORT_VECTORS

    epsilon: float = declare_parameter(
        0.1,
        tr_noop("Tolerance"),
        tr_noop("ε: errors smaller than this many standard deviations of the target cost nothing."),
        low=0,
    )

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return n_outputs * super().estimate_seconds(n_samples, n_features, n_outputs)

    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        offset, scale = compute_mean_and_std(y)
        dual, intercepts = np.zeros(y.shape[::-1]), offset.copy()
        arrays = self.compute_kernel_arrays(X)
        model = svm.SVR(**self.get_estimator_settings(arrays), epsilon=self.epsilon)
        for target, values in enumerate(((y - offset) / scale).T):
            raise_if_cancelled()
            model.fit(X - arrays["centre"], values)
            dual[target, model.support_] = model.dual_coef_[0] * scale[target]
            intercepts[target] += model.intercept_[0] * scale[target]
        rows = np.flatnonzero(dual.any(axis=0))
        support = {"support_vectors": X[rows], "support_rows": rows}
        return {**arrays, **support, "dual": dual[:, rows], "intercepts": intercepts}

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        def predict_tile(rows: Array) -> Array:
            return self.compute_kernel(arrays, rows) @ arrays["dual"].T + arrays["intercepts"]

        return map_row_tiles(predict_tile, X, len(arrays["support_rows"]), len(arrays["dual"]))
