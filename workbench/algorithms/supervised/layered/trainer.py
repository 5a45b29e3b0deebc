"""Training of a layered network: the choice of optimiser, the units of training, and one epoch."""

import operator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.algorithms.base.decay import compute_decay
from workbench.algorithms.contract import EpochContext, Progress, Snapshot, StopReason, TrainingSamples
from workbench.algorithms.engine.activations import STEP_ACTIVATIONS
from workbench.algorithms.engine.architecture import INPUT, TARGET, Architecture, flatten_layers
from workbench.algorithms.engine.minibatch import Batches, DescentSettings, MiniBatchOptimiser, create_batches
from workbench.algorithms.engine.network_problem import NetworkProblem
from workbench.algorithms.engine.objective import Objective
from workbench.algorithms.engine.sequences import SequenceLayout, Sequences
from workbench.algorithms.engine.simulation import PackedSequences
from workbench.algorithms.kernels.parallel import iter_chunks
from workbench.algorithms.optimisers.problem import OPTIMISER_PREFIX
from workbench.algorithms.optimisers.trainers import FULL_BATCH_TRAINERS, TRAINERS, run_optimiser_epoch
from workbench.algorithms.supervised.base import Arrays, compute_mean_and_std, find_class_indices
from workbench.algorithms.supervised.dense import convert_layers_to_arrays
from workbench.algorithms.supervised.early_stopping import EpochGenerator, EpochTrainer, strip_training_state
from workbench.algorithms.supervised.layered.base import BaseLayeredLearner
from workbench.algorithms.supervised.layered.initialisation import create_initial_vector
from workbench.algorithms.supervised.layered.units import Standardisation, TrainingUnits, standardise_values
from workbench.algorithms.supervised.lookup_table import is_lookup_table
from workbench.algorithms.supervised.target_scaling import (
    TARGET_SCALING_KEYS,
    fit_target_scaling,
    get_target_scaling,
)
from workbench.arrays import Array, as_readonly

_MAX_AUTO_LM_WEIGHTS, _MAX_AUTO_LM_OPERATIONS = 1000, 2e9  # multiply-adds in JᵀJ
_FINAL_RATE_FRACTION = 0.05  # as a fraction of the initial rate
_CENTRING_THRESHOLD = 10  # an input whose mean exceeds this multiple of its range is centred
_TARGET_KEYS = "classes", *TARGET_SCALING_KEYS  # the snapshot arrays that determine the target outputs
_WORK_PER_CHUNK = 4e9  # multiply-adds between two reports of progress
_WORK_PER_VALUE = 1000  # of an input or a neuron; it limits the rows and dropout masks that a chunk gathers


@dataclass(frozen=True, eq=False)
class _Setup:
    """What follows from the data and a network's outputs, whatever its weights."""

    optimiser: str
    units: TrainingUnits
    problem: NetworkProblem
    validation: PackedSequences | None
    has_unknown_classes: bool  # the training rows have a class without an output


class LayeredTrainer(EpochTrainer):
    """Trains any architecture with any trainer. The layouts divide the rows into sequences.

    Most trainers work on standardised targets, so their settings suit any units. They also centre any input
    that lies far from zero, such as a timestamp, which would saturate every neuron. Snapshots have both
    transforms folded into their layers. Gradient descent takes the data unchanged, so that its steps match
    the textbook's, and so does every trainer under Matlab's convention. Adam computes in float32.
    """

    learner: BaseLayeredLearner

    def __init__(
        self,
        learner: BaseLayeredLearner,
        samples: TrainingSamples,
        training_layout: SequenceLayout | None = None,
        validation_layout: SequenceLayout | None = None,
    ) -> None:
        super().__init__(learner, samples)
        self._training_layout = training_layout or SequenceLayout()
        self._validation_layout = validation_layout or SequenceLayout()
        self._output_activation = learner.get_activations()[-1]
        self._is_matlab = learner.convention == "matlab"
        self.objective = Objective(self.is_classifier and self._output_activation == "softmax")
        if not (learner.trainer and TRAINERS[learner.trainer].sets_penalty):
            mean = "element_mean" if self._is_matlab else "mean"
            self.objective = self.objective._replace(
                l1=learner.l1,
                l2=learner.l2,
                ratio=learner.regularization if self._is_matlab else 0.0,
                reduction="sum" if learner.trainer == "lms" else mean,
            )
        self.scored_X, self.scored_y = (
            _select_scored(rows, self._training_layout) for rows in (self.X, self.y)
        )
        if not self.is_classifier:
            self.untrained_loss = float(self.scored_y.var(axis=0).mean()) or 1.0
        self._setups: dict[tuple[int, bytes], _Setup] = {}
        self._array_keys = [
            *(
                f"{name}{n}"
                for n in range(1, len(learner.get_activations()) + 1)
                for name in ("weights", "biases")
            ),
            *_TARGET_KEYS,
        ]
        self._loaded: tuple[list[Array | None], _Setup, Array] | None = None
        self._batches: dict[NetworkProblem, Batches] = {}

    def select_optimiser(self, n_outputs: int) -> str:
        """Return the key of `TRAINERS` that applies. Widrow–Hoff is "gd", on a summed loss."""
        learner = self.learner
        if learner.trainer == "br" and is_lookup_table(self.X, self.y):
            return "lm"  # the table has no noise, but the estimate would take every row for noise
        if learner.trainer is not None:
            return "gd" if learner.trainer == "lms" else learner.trainer
        if self._output_activation in STEP_ACTIVATIONS:
            return "gd"
        n_weights = learner.create_architecture(self.X.shape[1], n_outputs).parameter_count
        is_small = (
            n_weights <= _MAX_AUTO_LM_WEIGHTS
            and len(self.X) * n_outputs * n_weights**2 <= _MAX_AUTO_LM_OPERATIONS
        )
        has_gradient_settings = (
            learner.learning_rate is not None or learner.batch_size or learner.dropout or learner.input_noise
        )
        return "lm" if is_small and not has_gradient_settings else "adam"

    def initialise_weights(self, context: EpochContext) -> EpochGenerator:
        yield from ()
        learner, arrays = self.learner, self.create_class_arrays()
        n_outputs = learner.count_output_neurons(len(arrays["classes"]) if arrays else self.y.shape[1])
        if not self.is_classifier:
            arrays = fit_target_scaling(self._output_activation, self.scored_y)
        units = self.create_units(learner.create_architecture(self.X.shape[1], n_outputs))
        inputs = standardise_values(self.scored_X, units.inputs)
        vector = create_initial_vector(units.architecture, learner.init, inputs, context.rng)
        return Snapshot({**arrays, **convert_layers_to_arrays(units.unpack_vector(vector))})

    def update_weights(self, arrays: Arrays, context: EpochContext) -> EpochGenerator:
        (setup, vector), weights = self._load_network(arrays), strip_training_state(arrays)
        if setup.has_unknown_classes:
            self.get_class_indices(arrays)  # raises the error that names them
        problem = setup.problem
        if setup.optimiser in FULL_BATCH_TRAINERS:
            result = yield from run_optimiser_epoch(setup.optimiser, problem, vector, arrays, self.learner)
            has_moved = result.vector is not vector
            return result.to_snapshot(
                weights | self.unpack_parameters(result.vector, arrays) if has_moved else weights
            )
        optimiser, batches = self.create_optimiser(arrays, context), self.create_batches(arrays, context)
        measures = {"rate": optimiser.rate}
        if self.learner.min_gradient or self._is_single_step:
            with np.errstate(all="ignore"):
                measures["gradient"] = float(np.sqrt(np.square(problem.compute_gradient(vector)[1]).sum()))
        row_values = self.X.shape[1] + sum(layer.size for layer in problem.architecture.layers)
        row_work = 3 * len(vector) + _WORK_PER_VALUE * row_values
        for block in iter_chunks(
            len(batches), self._batch_size * row_work + 10 * len(vector), _WORK_PER_CHUNK
        ):
            if block.start:
                yield Progress(0.9 * block.start / len(batches))
            optimiser.train_batches(batches[block])
        weights |= self.unpack_parameters(optimiser.get_vector(), arrays)
        state = {OPTIMISER_PREFIX + key: value for key, value in optimiser.get_state().items()}
        # The perceptron rule changes nothing once every prediction is correct.
        is_solved = (
            self._output_activation in STEP_ACTIVATIONS and not self.compute_measures(weights)["train_loss"]
        )
        return Snapshot(weights | state, measures).with_stop_reason(StopReason.GOAL if is_solved else None)

    def compute_measures(self, arrays: Arrays) -> dict[str, float]:
        setup, vector = self._load_network(arrays)
        # One pass gives these measures and the gradient that the next epoch starts from.
        needs_gradient = setup.optimiser in FULL_BATCH_TRAINERS or self._is_single_step
        outputs = setup.problem.evaluate_vector(vector, needs_gradient).net_inputs
        subsets = {"train": (_select_scored(outputs, self._training_layout), self.scored_y)}
        if self.validation is not None and setup.validation is not None:
            rows = setup.validation.compute_output_net_inputs(vector), self.validation[1]
            subsets["validation"] = (
                _select_scored(rows[0], self._validation_layout),
                _select_scored(rows[1], self._validation_layout),
            )
        with np.errstate(all="ignore"):  # divergence is reported by an exception, not by warnings
            return {
                f"{name}_{key}": value
                for name, (net_inputs, y) in subsets.items()
                if len(y)
                for key, value in self.learner.compute_measures(
                    arrays, setup.units.restore_outputs(net_inputs), y
                ).items()
            }

    def compute_performance(self, arrays: Arrays, train_loss: float) -> float:
        """Under Matlab's convention this is its performance: per output element, with the penalty ratio."""
        if not self._is_matlab:
            return train_loss
        layers, ratio = self.learner.get_dense_layers(arrays), self.objective.ratio
        loss = train_loss / len(layers[-1].biases) if self.objective.is_cross_entropy else train_loss
        return (1 - ratio) * loss + ratio * float(np.mean(flatten_layers(layers) ** 2))

    def compute_target_outputs(self, arrays: Arrays) -> Array:
        """Return the training samples' target outputs in the units of training: (n_samples, n_outputs)."""
        return self.encode_targets(arrays, self._load_network(arrays)[0].units, self.y)

    def get_problem(self, arrays: Arrays) -> NetworkProblem:
        """Return the objective on the training samples, for the network in the snapshot `arrays`."""
        return self._load_network(arrays)[0].problem

    def pack_parameters(self, arrays: Arrays) -> Array:
        """Convert the weights in `arrays` to a read-only flat vector in the units of training."""
        return self._load_network(arrays)[1]

    def unpack_parameters(self, vector: Array, arrays: Arrays) -> dict[str, Array]:
        """Convert `vector` from the units of training to the weight arrays that replace those of `arrays`."""
        return convert_layers_to_arrays(self._load_network(arrays)[0].units.unpack_vector(vector))

    def create_optimiser(self, arrays: Arrays, context: EpochContext) -> MiniBatchOptimiser:
        """Return the optimiser for the epoch that follows the snapshot `arrays`."""
        learner, (setup, vector) = self.learner, self._load_network(arrays)
        use_adam = setup.optimiser == "adam"
        rate = learner.learning_rate or self.compute_automatic_rate(setup.problem)
        decay = learner.rate_decay or ("geometric" if use_adam else "constant")
        rate = float(compute_decay(rate, rate * _FINAL_RATE_FRACTION, decay, context.fraction))
        momentum = 0.0 if use_adam or learner.trainer == "lms" else learner.momentum
        settings = DescentSettings(rate, use_adam, momentum, momentum * self._is_matlab)
        if setup.optimiser not in FULL_BATCH_TRAINERS:
            settings = settings._replace(
                dropout=float(learner.dropout), input_noise=float(learner.input_noise)
            )
        state = {key.removeprefix(OPTIMISER_PREFIX): value for key, value in arrays.items()}
        rng = context.rng if settings.is_stochastic else None  # a generator is slow to create
        return MiniBatchOptimiser(setup.problem, vector, settings, state, rng)

    def create_batches(self, arrays: Arrays, context: EpochContext) -> Batches:
        """Return the row indices of each batch of the epoch that follows the snapshot `arrays`, in order."""
        problem = self.get_problem(arrays)
        if problem not in self._batches:
            self._batches[problem] = create_batches(problem, self._batch_size)
        batches = self._batches[problem]
        is_shuffled = self.learner.shuffle and len(batches) > 1 and not problem.architecture.has_layer_delays
        return batches.shuffle_rows(context.rng) if is_shuffled else batches

    @cached_property
    def _batch_size(self) -> int:
        if self.learner.is_full_batch:
            return len(self.X)
        return min(self.learner.batch_size or min(max(len(self.X) // 32, 8), 128), len(self.X))

    @cached_property
    def _is_single_step(self) -> bool:
        """Whether an epoch of a mini-batch trainer is one step along the exact gradient."""
        return self._batch_size == len(self.X) and not (self.learner.dropout or self.learner.input_noise)

    def compute_automatic_rate(self, problem: NetworkProblem) -> float:
        """Return the learning rate that applies when none is set."""
        architecture = problem.architecture
        use_adam = self.select_optimiser(architecture.output_count) == "adam"
        max_fan_in = float(max(1, *(column_count for _, column_count in architecture.weight_shapes)))
        if not use_adam and len(architecture.layers) == 1:
            inputs = problem.data.rows.inputs  # a linear unit is stable while α·‖x‖² < 1 for every sample
            max_fan_in = np.einsum("ij,ij->i", inputs, inputs).max() + 1
        if self.learner.trainer == "lms":  # it sums e·p over a batch, where the others average 2·e·p
            max_fan_in *= self._batch_size / 2
        return min(0.01, 0.1 / max_fan_in**0.5 if use_adam else 0.5 / max_fan_in)

    def _load_network(self, arrays: Arrays) -> tuple[_Setup, Array]:
        """Return the setup and the flat vector of `arrays`. It is cached if they are read-only."""
        sources = [arrays.get(key) for key in self._array_keys]
        if self._loaded and all(map(operator.is_, sources, self._loaded[0], strict=True)):
            return self._loaded[1:]
        layers = self.learner.get_dense_layers(arrays)
        output_count = len(layers[-1].biases)
        key = output_count, b"".join(arrays[name].tobytes() for name in _TARGET_KEYS if name in arrays)
        if key not in self._setups:
            self._setups[key] = self._create_setup(arrays, output_count)
        setup = self._setups[key]
        vector = as_readonly(setup.units.pack_layers(layers))
        if not any(array is not None and array.flags.writeable for array in sources):
            self._loaded = sources, setup, vector
        return setup, vector

    def _create_setup(self, arrays: Arrays, output_count: int) -> _Setup:
        architecture = self.learner.create_architecture(self.X.shape[1], output_count)
        optimiser, units = self.select_optimiser(output_count), self.create_units(architecture)
        dtype = np.float32 if optimiser == "adam" else np.float64

        def create_sequences(X: Array, y: Array, layout: SequenceLayout) -> Sequences:
            return Sequences(
                standardise_values(X, units.inputs), self.encode_targets(arrays, units, y), *layout
            )

        training = create_sequences(self.X, self.y, self._training_layout)
        validation = self.validation and PackedSequences(
            architecture, create_sequences(*self.validation, self._validation_layout), dtype
        )
        problem = NetworkProblem(architecture, training, self.objective, dtype)
        has_unknown_classes = self.is_classifier and not np.isin(self.y, arrays["classes"]).all()
        return _Setup(optimiser, units, problem, validation, has_unknown_classes)

    def encode_targets(self, arrays: Arrays, units: TrainingUnits, y: Array) -> Array:
        """Return the target outputs for `y`, in the `units` of training."""
        if self.is_classifier:
            class_indices = find_class_indices(arrays["classes"], y)
            return self.learner.encode_target_outputs(class_indices, units.architecture.output_count)
        return standardise_values(y, get_target_scaling(arrays) or units.targets)

    def create_units(self, architecture: Architecture) -> TrainingUnits:
        """Return the standardisation under which `architecture` trains."""
        is_forced, X = self.learner.standardises_inputs, self.scored_X
        if not is_forced and (self._is_matlab or self.select_optimiser(architecture.output_count) == "gd"):
            return TrainingUnits(architecture, None, None)
        inputs: Standardisation | None = None
        # Delayed values start from states in the stored units, so a signal that is delayed keeps them.
        if not any(source == INPUT and delay for source, delay in architecture.taps):
            centre = X.mean(axis=0)
            needs_centring = np.abs(centre) > _CENTRING_THRESHOLD * np.maximum(np.ptp(X, axis=0), 1)
            if is_forced or needs_centring.any():
                inputs = (
                    compute_mean_and_std(X) if is_forced else (centre * needs_centring, np.ones_like(centre))
                )
        has_feedback = architecture.has_output_feedback or any(
            source == TARGET for source, _ in architecture.taps
        )
        is_linear = not self.is_classifier and self._output_activation == "linear"
        targets = compute_mean_and_std(self.scored_y) if is_linear and not has_feedback else None
        return TrainingUnits(architecture, inputs, targets)


def _select_scored(rows: Array, layout: SequenceLayout) -> Array:
    return rows if layout.scored is None else rows[layout.scored]
