"""The probabilistic neural network (Specht 1990) and the generalised regression network (Specht 1991)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.parameters import declare_parameter
from workbench.algorithms.contract import (
    Capability,
    EpochContext,
    LayerDescription,
    Snapshot,
    TrainingSamples,
    Updates,
    WeightBlock,
)
from workbench.algorithms.supervised.base import (
    CLASSIFIER_CAPABILITIES,
    REGRESSOR_CAPABILITIES,
    Arrays,
    Classifier,
    Regressor,
    SupervisedTrainer,
    encode_one_hot,
)
from workbench.algorithms.supervised.kernel_networks.kernel_means import KernelSmoother
from workbench.algorithms.supervised.kernel_networks.spread_selection import sample_scored_rows, select_spread
from workbench.algorithms.supervised.lookup_table import is_lookup_table
from workbench.algorithms.supervised.radial import RadialLearner
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr, tr_noop

_MAX_OUTPUT_WEIGHTS = 200_000_000


@dataclass(eq=False, repr=False)
class KernelNetwork(RadialLearner):
    """One radial neuron per training sample, aᵢ = 2^(−(‖x − cᵢ‖ / spread)²), and outputs Σ aᵢtᵢ / Σ aᵢ."""

    metric: ClassVar[str] = "euclidean"
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        ArraySpec("prototypes", "real", ("n_prototypes", "n_features"), attribute="prototypes_"),
        ArraySpec("widths", "real", ("n_prototypes",), attribute="widths_"),
        ArraySpec("is_cross_validated", "boolean", optional=True),  # present if the spread is automatic
        ArraySpec("output_weights", "real", ("n_output_neurons", "n_prototypes")),
    )

    spread: float | None = declare_parameter(
        None,
        tr_noop("Spread"),
        tr_noop(
            "The distance at which a neuron's output falls to a half. "
            "Automatic takes the one that best predicts each training row from the others."
        ),
        above=0,
        matlab="spread",
        restarts=True,
    )

    @classmethod
    def from_weights(cls, centres: ArrayLike, spreads: ArrayLike, output_weights: ArrayLike) -> Self:
        """Return a fitted network. `output_weights` has shape (n_outputs, n_centres).

        `spreads` is a scalar or one value per centre. A classifier's outputs are the classes 0, 1, …
        """
        points = np.array(centres, np.float64, ndmin=2)
        arrays = {
            "prototypes": points,
            "widths": np.ravel(spreads) * np.ones(len(points)),
            "output_weights": np.array(output_weights, np.float64).reshape(-1, len(points)),
        }
        output_count = len(arrays["output_weights"])
        if cls.has_capability(Capability.CLASSIFICATION):
            arrays["classes"] = np.arange(output_count)
        model = cls(float(np.median(arrays["widths"]))).with_snapshot(Snapshot(arrays), points.shape[1])
        model.validate_snapshot(0, points.shape[1], output_count)
        return model

    @property
    def spread_(self) -> float:
        """The spread that was set or selected; after an edit of single neurons, the median."""
        return float(np.median(self.widths_))

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        smoother = KernelSmoother(arrays["prototypes"], arrays["widths"], arrays["output_weights"].T)
        return smoother.compute_means(X)

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        if not len(self.widths_) or (self.widths_ <= 0).any():
            raise ValueError("array `widths` must have at least one value, and only values above 0")
        super().validate_array_values(axis_lengths)

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        return 40 * n_samples * (n_features + 4)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        """Training takes linear time, but scoring the training rows compares every pair of them."""
        return n_samples**2 * (n_features + min(n_outputs, 100) + 30) * 3e-11

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        size = tr("one per row")
        if hasattr(self, "snapshot_"):
            n_outputs, centre_count = self.snapshot_.arrays["output_weights"].shape
            size = str(centre_count)
        is_classifier = self.has_capability(Capability.CLASSIFICATION)
        return (
            LayerDescription(tr("Radial basis layer"), size, "radbas", has_biases=True),
            LayerDescription(tr("Output layer"), str(n_outputs), "compet" if is_classifier else "purelin"),
        )

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        return (
            WeightBlock("prototypes", tr("Centres"), is_in_input_space=True),
            WeightBlock("widths", tr("Spreads"), reads_inputs=False),
            WeightBlock("output_weights", tr("Output layer"), reads_inputs=False),
        )

    def make_trainer(self, samples: TrainingSamples) -> KernelNetworkTrainer:
        return KernelNetworkTrainer(self, samples)


@dataclass(eq=False, repr=False)
class PNN(Classifier, KernelNetwork):
    """A probabilistic neural network: the class whose samples have the largest sum of activations."""

    title = tr_noop("Probabilistic network (PNN)")
    summary = tr_noop("Every training sample votes for its class, and the nearer ones count more.")
    matlab = "newpnn"
    icon = "mdi6.chart-bell-curve"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.WIDTHS
    array_specs = (
        *Classifier.array_specs,
        *KernelNetwork.array_specs[:-1],
        ArraySpec("output_weights", "real", ("n_classes", "n_prototypes")),
    )

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return each class's fraction of the total activation, of shape (n_samples, n_classes)."""
        scores = np.maximum(self.class_scores(X), np.finfo(np.float64).tiny)
        return scores / scores.sum(axis=1, keepdims=True)

    def compute_scores(self, outputs: Array) -> Array:
        return outputs


@dataclass(eq=False, repr=False)
class GRNN(Regressor, KernelNetwork):
    """A generalised regression network: the mean of the training targets, weighted by their activations."""

    title = tr_noop("Generalised regression network (GRNN)")
    summary = tr_noop("Averages the targets of the training samples, and the nearer ones count more.")
    matlab = "newgrnn"
    icon = "mdi6.chart-bell-curve-cumulative"
    capabilities = REGRESSOR_CAPABILITIES | Capability.WIDTHS


class KernelNetworkTrainer(SupervisedTrainer):
    learner: KernelNetwork

    def start_training(self, context: EpochContext) -> Updates:
        arrays, targets, labels = self.create_class_arrays(), self.y, self.y
        if self.is_classifier:
            if (class_count := len(arrays["classes"])) * len(self.X) > _MAX_OUTPUT_WEIGHTS:
                message = tr(
                    "{classes} classes are too many for a probabilistic network of {rows} rows.",
                    classes=format_count(class_count),
                    rows=format_count(len(self.X)),
                )
                raise WorkbenchError(message, "targets")
            labels = self.get_class_indices(arrays)
            targets = encode_one_hot(labels, class_count)
        spread = self.learner.spread
        if spread is None:
            interpolate = _defines_function(self.X, labels)
            spread = yield from select_spread(self.X, targets, interpolate)
            arrays["is_cross_validated"] = np.array(not interpolate)
        widths = np.full(len(self.X), float(spread))
        yield self.evaluate_weights(
            arrays | {"prototypes": self.X.copy(), "widths": widths, "output_weights": targets.T.copy()}
        )

    def compute_measures(self, arrays: Arrays) -> dict[str, float]:
        """Estimate the measures of a large table from a sample, since their cost is quadratic in its rows."""

        def sample_rows(X: Array, y: Array) -> tuple[Array, Array]:
            rows = sample_scored_rows(len(X), len(arrays["widths"]))
            return X[rows], y[rows]

        validation = None if self.validation is None else sample_rows(*self.validation)
        samples = TrainingSamples(*sample_rows(self.X, self.y), validation)
        return SupervisedTrainer.compute_measures(KernelNetworkTrainer(self.learner, samples), arrays)


def _defines_function(X: Array, y: Array) -> bool:
    """Whether the distinct samples form a lookup table, in which no row can be predicted from the others."""
    rows = np.flatnonzero(~pd.DataFrame(np.column_stack([X, y])).duplicated())
    return is_lookup_table(X[rows], y[rows])
