"""The settings and the trainer that the perceptron and ADALINE share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length

from workbench.algorithms.base.learner import DivergenceError
from workbench.algorithms.base.parameters import declare_parameter, declare_seed
from workbench.algorithms.contract import (
    EpochContext,
    Preset,
    Schedule,
    Snapshot,
    StopReason,
    TrainingSamples,
)
from workbench.algorithms.engine.activations import STEP_ACTIVATIONS
from workbench.algorithms.engine.architecture import Architecture, DenseLayer, flatten_layers
from workbench.algorithms.prototypes.base import declare_init, declare_shuffle
from workbench.algorithms.supervised.base import Arrays
from workbench.algorithms.supervised.early_stopping import (
    EpochGenerator,
    declare_early_stopping,
    declare_patience,
    strip_training_state,
)
from workbench.algorithms.supervised.layered.learner import LayeredLearner
from workbench.algorithms.supervised.layered.trainer import LayeredTrainer
from workbench.algorithms.supervised.layered.units import TrainingUnits
from workbench.algorithms.supervised.single_layer.adaptation import Adaptation, adapt_layer
from workbench.algorithms.supervised.target_scaling import get_target_scaling
from workbench.arrays import Array
from workbench.data.recipe import AUTOMATIC_SCALING
from workbench.i18n import tr_noop

UPDATE_METHODS = {"sample": tr_noop("After each sample"), "batch": tr_noop("Once per epoch")}
STANDARD_PRESET = Preset(tr_noop("Standard"), scaling=AUTOMATIC_SCALING, is_textbook=True)
_CENTRING_THRESHOLD = 1e4  # an input whose mean exceeds this multiple of its range is centred


def declare_method(choices: Mapping[str, str], help: str, matlab: str) -> Any:
    """Declare the `method` parameter, whose `choices` include `UPDATE_METHODS`."""
    return declare_parameter("sample", tr_noop("Update"), help, choices=choices, matlab=matlab)


def declare_bias_rate() -> Any:
    """Declare the `bias_rate` parameter."""
    return declare_parameter(
        None,
        tr_noop("Learning rate of the biases"),
        tr_noop("Automatic uses the rate of the weights. With 0 the biases keep their values."),
        low=0,
        advanced=True,
        matlab="biases{1}.learnParam.lr, biasConnect",
        when={"method": tuple(UPDATE_METHODS)},
    )


@dataclass(eq=False, repr=False)
class SingleLayerSettings:
    """The parameters that follow a single layer's own. A subclass declares `method`."""

    init: str = declare_init("zeros", {"zeros": tr_noop("Zeros"), "random": tr_noop("Small and random")})
    early_stopping: bool = declare_early_stopping(False, advanced=True)
    patience: int = declare_patience()
    shuffle: bool = declare_shuffle(default=False, when={"method": ("sample",)})
    random_state: int | None = declare_seed()


class SingleLayerLearner(LayeredLearner):
    """One layer a = f(W·p + b) that learns by W ← W + α·e·pᵀ and b ← b + α·e, where e = t − a."""

    trainer, batch_size = "lms", 1
    method: str
    bias_rate: float | None
    normalise_inputs = False

    @property
    def has_plain_rule(self) -> bool:
        """Whether the weights and the biases take one positive multiple of e·p, as in the optimiser."""
        return self.bias_rate is None and not self.normalise_inputs and self.learning_rate != 0

    def adapt_layer(
        self, layer: DenseLayer, inputs: Array, targets: Array, automatic_rate: float, is_batch: bool
    ) -> Adaptation:
        """Apply this learner's rule to `layer`, with `automatic_rate` if it has no learning rate."""
        rate = automatic_rate if self.learning_rate is None else self.learning_rate
        return adapt_layer(
            layer,
            inputs,
            targets,
            rate,
            is_batch,
            bias_rate=self.bias_rate,
            is_normalised=self.normalise_inputs,
        )

    @property
    def is_full_batch(self) -> bool:
        return self.method != "sample"

    def adapt(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Continue from the current weights for one pass over X, in order, and return the outputs meanwhile.

        Each row's output precedes its own update, as in Matlab's `adapt`. The shape is (n_samples,) for one
        neuron, or (n_samples, n_neurons). A learner that is not fitted starts from its initial weights.
        """
        if not hasattr(self, "snapshot_"):
            self.fit(X, y, schedule=Schedule(0, 0, 0))
        samples = TrainingSamples(self.validate_inputs(X), self.validate_targets(y, reset=False))
        check_consistent_length(samples.X, samples.y)
        return self.run_adaptation(cast(SingleLayerTrainer, self.make_trainer(samples)))

    def run_adaptation(self, trainer: SingleLayerTrainer) -> Array:
        """Adapt the fitted weights to the samples of `trainer`, as one more epoch, and return the outputs."""
        (arrays, outputs), epoch = trainer.adapt_weights(self.snapshot_.arrays), self.snapshot_.epoch + 1
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise DivergenceError(epoch)
        self.snapshot_ = trainer.evaluate_weights(arrays).with_epoch(epoch)
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs


class SingleLayerTrainer(LayeredTrainer):
    """Takes the data unchanged, so that its steps match the textbook's.

    The exception is an input that lies very far from zero, such as a timestamp, on which the rule would
    never converge. It is centred on an integer, and snapshots have that shift folded into their biases.
    """

    learner: SingleLayerLearner

    def get_samples(self, arrays: Arrays) -> tuple[Array, Array]:
        """Return the inputs and the target outputs of the training samples, in the units of training."""
        problem = self.get_problem(arrays)
        return problem.data.rows.inputs, problem.data.rows.targets[:, : problem.architecture.output_count]

    def adapt_weights(self, arrays: Arrays) -> tuple[Arrays, Array]:
        """Return `arrays` after a pass over the samples in order, and the outputs meanwhile, as targets."""
        optimiser = self.create_optimiser(arrays, EpochContext(0, 0.0, 0))
        (layer,) = optimiser.problem.architecture.split_vector(optimiser.get_vector())
        layer, outputs = self.learner.adapt_layer(
            layer, *self.get_samples(arrays), optimiser.rate, self.learner.is_full_batch
        )
        offset, scale = get_target_scaling(arrays) or (0.0, 1.0)
        return {**arrays, **self.unpack_parameters(flatten_layers([layer]), arrays)}, outputs * scale + offset

    def update_weights(self, arrays: Arrays, context: EpochContext) -> EpochGenerator:
        if self.learner.has_plain_rule:
            return (yield from super().update_weights(arrays, context))
        weights = self.apply_rule(arrays, context, self.create_batches(arrays, context).order)
        is_solved = (
            self._output_activation in STEP_ACTIVATIONS and not self.compute_measures(weights)["train_loss"]
        )
        return Snapshot(weights).with_stop_reason(StopReason.GOAL if is_solved else None)

    def apply_rule(self, arrays: Arrays, context: EpochContext, samples: Array) -> dict[str, Array]:
        """Return the weights after the learner's own rule has learnt the `samples`, given by index."""
        optimiser, (inputs, targets) = self.create_optimiser(arrays, context), self.get_samples(arrays)
        (layer,) = optimiser.problem.architecture.split_vector(optimiser.get_vector())
        layer, _ = self.learner.adapt_layer(
            layer, inputs[samples], targets[samples], optimiser.rate, self.learner.is_full_batch
        )
        return strip_training_state(arrays) | self.unpack_parameters(flatten_layers([layer]), arrays)

    def create_units(self, architecture: Architecture) -> TrainingUnits:
        centre = np.round(self.scored_X.mean(axis=0))
        is_distant = np.abs(centre) > _CENTRING_THRESHOLD * np.maximum(np.ptp(self.scored_X, axis=0), 1)
        is_distant &= self.learner.has_plain_rule  # under another rule, the shift would change the steps
        inputs = (centre * is_distant, np.ones_like(centre)) if is_distant.any() else None
        return TrainingUnits(architecture, inputs, None)
