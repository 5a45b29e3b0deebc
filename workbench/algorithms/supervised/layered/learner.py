"""The bases of the learners that train on the engine."""

from typing import Any, ClassVar

import numpy as np

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.contract import CurveSpec, LayerDescription, TrainingSamples
from workbench.algorithms.engine.activations import (
    MATLAB_NAMES,
    STEP_ACTIVATIONS,
    apply_activation,
    compute_log_softmax,
)
from workbench.algorithms.engine.architecture import INPUT
from workbench.algorithms.optimisers.cost import estimate_epoch_seconds
from workbench.algorithms.optimisers.problem import OPTIMISER_PREFIX
from workbench.algorithms.optimisers.trainers import (
    FULL_BATCH_TRAINERS,
    OPTIMISER_ARRAY_SPECS,
    TRAINERS,
    estimate_optimiser_memory,
)
from workbench.algorithms.prototypes.base import RATE_CURVE
from workbench.algorithms.supervised.base import Arrays, Classifier, Regressor
from workbench.algorithms.supervised.dense import compute_cross_entropy
from workbench.algorithms.supervised.early_stopping import EpochLearner
from workbench.algorithms.supervised.layered.base import BaseLayeredLearner
from workbench.algorithms.supervised.layered.trainer import LayeredTrainer
from workbench.algorithms.supervised.target_scaling import TARGET_SCALING_KEYS, get_target_scaling
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import tr

_TYPICAL_BATCH_SIZE = 64


class LayeredLearner(BaseLayeredLearner):
    """A network of layers and connections, which any trainer can train."""

    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        *EpochLearner.array_specs,
        *OPTIMISER_ARRAY_SPECS,
        ArraySpec(OPTIMISER_PREFIX + "steps", "real", optional=True),
        *(
            ArraySpec(OPTIMISER_PREFIX + name, "real", ("n_weights",), optional=True)
            for name in ("mean", "square", "velocity")
        ),
        *(
            ArraySpec(key, "real", ("n_outputs",), optional=True, group="target_scaling")
            for key in TARGET_SCALING_KEYS
        ),
    )

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.get_activations()[-1] in STEP_ACTIVATIONS and self.trainer in FULL_BATCH_TRAINERS:
            message = tr(
                "A step has no derivative for {trainer} to follow. Choose gradient descent.",
                trainer=tr(TRAINERS[self.trainer].title),
            )
            raise WorkbenchError(message, "trainer")

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        architecture = self.create_architecture(n_features, 1)
        row_count = n_samples if architecture.has_layer_delays else min(n_samples, 512)
        signal_bytes = 32 * row_count * sum(layer.size + 8 for layer in architecture.layers)
        weight_count = architecture.parameter_count
        return estimate_optimiser_memory(self.trainer, weight_count) + 128 * weight_count + signal_bytes

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        output_count = self.count_output_neurons(n_outputs)
        architecture = self.create_architecture(n_features, output_count)
        is_full_batch = self.is_full_batch or self.trainer in FULL_BATCH_TRAINERS
        return self.epochs * estimate_epoch_seconds(
            self.trainer or "adam",
            n_samples,
            output_count,
            architecture.parameter_count,
            n_samples if is_full_batch else self.batch_size or _TYPICAL_BATCH_SIZE,
            sum(layer.size for layer in architecture.layers) * architecture.has_layer_delays,
        )

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        parameter = self.get_parameter_specs().get("trainer")
        offered = (parameter.choices or {}) if parameter else {}
        return [{"trainer": name} for name in ("scg", "adam") if name in offered and name != self.trainer]

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        is_fitted = hasattr(self, "snapshot_")
        output_count = len(self.layers_[-1].biases) if is_fitted else self.count_output_neurons(n_outputs)
        layers = self.create_architecture(n_inputs, output_count).layers
        return tuple(
            LayerDescription(
                block.title,
                str(layer.size),
                MATLAB_NAMES[layer.activation],
                has_biases=True,
                skip_sources=tuple(source for source, _ in layer.connections if INPUT <= source < index - 1),
            )
            for index, (block, layer) in enumerate(zip(self.get_weight_blocks(), layers, strict=True))
        )

    def get_axis_lengths(self, n_samples: int, n_features: int, n_outputs: int) -> dict[str, int]:
        n_weights = sum(layer.weights.size + layer.biases.size for layer in self.layers_)
        return {**super().get_axis_lengths(n_samples, n_features, n_outputs), "n_weights": n_weights}

    def make_trainer(self, samples: TrainingSamples) -> LayeredTrainer:
        return LayeredTrainer(self, samples)


class LayeredClassifier(Classifier, LayeredLearner):
    """It has one output per class; two classes share one unless it is a softmax."""

    curves: ClassVar[tuple[CurveSpec, ...]] = (*Classifier.curves, RATE_CURVE)
    array_specs = (*Classifier.array_specs, *LayeredLearner.array_specs)

    def count_output_neurons(self, n_targets: int) -> int:
        return 1 if n_targets == 2 and self.get_activations()[-1] != "softmax" else n_targets

    def compute_scores(self, outputs: Array) -> Array:
        activation = self.get_activations()[-1]
        if activation == "softmax":
            return compute_log_softmax(outputs)
        if activation == "radbas":  # the only function that does not rise with the net input
            return super().compute_scores(np.log(2) - outputs * outputs)
        return super().compute_scores(outputs - 0.5 if activation in ("relu", "satlin") else outputs)

    def select_class_indices(self, outputs: Array) -> Array:
        if self.get_activations()[-1] == "softmax":
            return outputs.argmax(axis=1)
        return super().select_class_indices(outputs)

    def compute_loss(self, outputs: Array, class_indices: Array) -> float:
        activation = self.get_activations()[-1]
        if activation == "softmax":
            return compute_cross_entropy(outputs, class_indices)
        targets = self.encode_target_outputs(class_indices, outputs.shape[1])
        return float(np.mean((apply_activation(activation, outputs) - targets) ** 2))


class LayeredRegressor(Regressor, LayeredLearner):
    """It has one output per target."""

    curves: ClassVar[tuple[CurveSpec, ...]] = (*Regressor.curves, RATE_CURVE)

    def decode_outputs(self, arrays: Arrays, outputs: Array) -> Array:
        activations = apply_activation(self.get_activations()[-1], outputs)
        if (scaling := get_target_scaling(arrays)) is None:
            return activations
        offset, scale = scaling
        return activations * scale + offset
