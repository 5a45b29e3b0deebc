"""The settings and the structure of a layered network, which are all that its trainer reads."""

from workbench.algorithms.engine.architecture import Architecture, create_chain
from workbench.algorithms.supervised.base import encode_one_hot
from workbench.algorithms.supervised.dense import DenseLearner
from workbench.algorithms.supervised.early_stopping import EpochLearner
from workbench.arrays import Array

_SYMMETRIC_ACTIVATIONS = ("tanh", "linear", "satlins", "hardlims")


class BaseLayeredLearner(DenseLearner, EpochLearner):
    """A network of layers and connections. `LayeredLearner` adds training.

    A subclass declares as parameters those settings below that its users may change, or takes them all from
    `HiddenLayerSettings` and `TrainingSettings`.
    """

    hidden: tuple[int, ...] = ()
    trainer: str | None = "gd"
    learning_rate: float | None = None
    momentum: float = 0.0
    early_stopping: bool = False
    patience: int = 6
    l2: float = 0.0
    l1: float = 0.0
    dropout: float = 0.0
    input_noise: float = 0.0
    batch_size: int | None = None
    rate_decay: str | None = None
    init: str = "zeros"
    shuffle: bool = False
    convention: str = "standard"
    regularization: float = 0.0
    min_gradient: float = 0.0

    @property
    def standardises_inputs(self) -> bool:
        """Whether every trainer works on z-scores of the inputs and targets, folded into the weights."""
        return False

    @property
    def is_full_batch(self) -> bool:
        """Whether a gradient step takes all the samples, as Matlab's `traingdm` and `trainb` do."""
        matlab_descent = self.convention == "matlab" and self.trainer == "gd"
        return self.batch_size is None and (matlab_descent or self.trainer == "lms")

    def create_architecture(self, n_inputs: int, n_outputs: int) -> Architecture:
        return create_chain(n_inputs, [*self.hidden, n_outputs], self.get_activations())

    def count_output_neurons(self, n_targets: int) -> int:
        """Return the number of output neurons of a new network with `n_targets` classes or targets."""
        return n_targets

    def encode_target_outputs(self, class_indices: Array, n_outputs: int) -> Array:
        """Return target outputs (n_samples, n_outputs): 1 for the class, else 0; −1 if the output can be."""
        one_hot = encode_one_hot(class_indices, n_outputs)
        return 2 * one_hot - 1 if self.get_activations()[-1] in _SYMMETRIC_ACTIVATIONS else one_hot
