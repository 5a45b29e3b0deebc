"""Learning vector quantisation: a competitive layer in which each neuron is assigned a class."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec, validate_range
from workbench.algorithms.base.decay import DECAYS, compute_decay
from workbench.algorithms.base.learner import DivergenceError
from workbench.algorithms.base.parameters import (
    declare_epochs,
    declare_metric,
    declare_parameter,
    declare_seed,
)
from workbench.algorithms.contract import (
    Capability,
    EpochContext,
    LayerDescription,
    Preset,
    Progress,
    Snapshot,
    TrainingSamples,
    WeightBlock,
    Winners,
)
from workbench.algorithms.kernels.parallel import iter_gathered_chunks, kernel
from workbench.algorithms.prototypes.base import (
    INIT_LABELS,
    MAX_NEURONS,
    RATE_CURVE,
    declare_init,
    declare_shuffle,
)
from workbench.algorithms.prototypes.competitive import move_prototype
from workbench.algorithms.prototypes.cost import estimate_online_seconds
from workbench.algorithms.prototypes.kmeans_centres import fit_kmeans_centres
from workbench.algorithms.search.packed import (
    compute_group_distances,
    copy_prototype,
    find_packed_winner,
    pack_prototypes,
    should_pack_prototypes,
)
from workbench.algorithms.search.winners import find_nearest
from workbench.algorithms.supervised.base import CLASSIFIER_CAPABILITIES, Arrays, Classifier
from workbench.algorithms.supervised.early_stopping import (
    EpochGenerator,
    EpochLearner,
    EpochTrainer,
    declare_early_stopping,
    declare_patience,
)
from workbench.algorithms.supervised.lookup_table import is_lookup_table
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop

_FINAL_RATE_FRACTION = 0.01  # as a fraction of the initial rate
_DIVERGENCE_FACTOR = 1e6  # prototypes this many times further out than the samples have diverged
_EMPTY_CLASS_DISTANCE = 1e300  # the distance to a class that has no neuron
_MIN_SEARCHED_NEURONS = 16  # per class; fewer do not repay a separate search for each class


@kernel
def train_lvq_samples(
    X: Array,
    classes: Array,
    order: Array,
    W: Array,
    prototype_classes: Array,
    rate: float,
    window: float,
    errors_only: bool,
    cosine: bool,
) -> None:
    """Train the prototypes W in place on the rows of X in `order`.

    `classes` and `prototype_classes` hold class indices. The rule is LVQ1 if `window` is 0; otherwise LVQ2
    with `errors_only`, and LVQ2.1 without.
    """
    biases = np.zeros(len(W))
    packed, squares = pack_prototypes(W, should_pack_prototypes(len(W), W.shape[1], cosine))
    for i in order:
        winner, winner_distance = find_packed_winner(X, i, W, biases, cosine, packed, squares, -1)
        if winner < 0:
            continue
        is_correct = prototype_classes[winner] == classes[i]
        if window != 0:
            if is_correct and errors_only:
                continue
            runner_up, runner_up_distance = find_packed_winner(
                X, i, W, biases, cosine, packed, squares, winner
            )
            if not (
                runner_up >= 0
                and is_correct != (prototype_classes[runner_up] == classes[i])
                and winner_distance > runner_up_distance * (1 - window) / (1 + window)
            ):
                continue
            move_prototype(W, runner_up, X, i, -rate if is_correct else rate)
            copy_prototype(W, runner_up, packed)
        move_prototype(W, winner, X, i, rate if is_correct else -rate)
        copy_prototype(W, winner, packed)


@kernel
def _compute_relative_scores(distances: Array, scores: Array) -> None:
    for i in range(len(distances)):
        smallest = second_smallest = np.inf
        for distance in distances[i]:
            smallest, second_smallest = min(smallest, distance), min(second_smallest, max(smallest, distance))
        for class_index, distance in enumerate(distances[i]):
            other_distance = second_smallest if distance == smallest else smallest
            scores[i, class_index] = (
                other_distance / (distance + other_distance) if distance + other_distance > 0 else 0.5
            )


@dataclass(eq=False, repr=False)
class LVQ(Classifier, EpochLearner):
    """Predicts the class of the nearest neuron; arrays["owners"] has each neuron's index into `classes_`.

    LVQ1 moves the winner toward a sample of its own class and away from any other. LVQ2.1 moves the two
    nearest neurons, when exactly one has the sample's class and the sample lies in a window between them.
    LVQ2 does so only when the winner has the wrong class.
    """

    title = tr_noop("Learning vector quantisation")
    summary = tr_noop("Each neuron stands for a class. It moves toward its own samples and away from others.")
    matlab = "lvqnet, newlvq"
    icon = "mdi6.vector-point"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.EPOCHS | Capability.PROTOTYPES
    curves = (*Classifier.curves, RATE_CURVE)
    array_specs = (
        *Classifier.array_specs,
        *EpochLearner.array_specs,
        ArraySpec("prototypes", "real", ("n_prototypes", "n_features"), attribute="prototypes_"),
        ArraySpec("owners", "integer", ("n_prototypes",), attribute="prototype_classes_"),
    )
    presets: ClassVar[Mapping[str, Preset]] = {
        "standard": Preset(tr_noop("Standard")),
        "lvq21": Preset(tr_noop("LVQ2.1"), {"rule": "lvq2.1", "learning_rate": 0.02, "init": "kmeans"}),
        "matlab": Preset(
            tr_noop("Matlab"),
            {"learning_rate": 0.01, "rate_decay": "constant", "init": "midpoint", "epochs": 1000},
            "none",
        ),
    }

    n_neurons: int | None = declare_parameter(
        None,
        tr_noop("Neurons"),
        tr_noop("They are shared among the classes by their sizes. Automatic gives a few to each class."),
        low=2,
        high=MAX_NEURONS,
        matlab="hiddenSize",
        restarts=True,
    )
    rule: str = declare_parameter(
        "lvq1",
        tr_noop("Rule"),
        tr_noop(
            "LVQ1 moves the winner. LVQ2.1 moves the two nearest neurons, to refine the border between them. "
            "LVQ2 moves them only when the winner is wrong."
        ),
        choices={"lvq1": tr_noop("LVQ1"), "lvq2": tr_noop("LVQ2"), "lvq2.1": tr_noop("LVQ2.1")},
        matlab="learnlv1 (LVQ1), learnlv2 (LVQ2)",
    )
    learning_rate: float = declare_parameter(
        0.05,
        tr_noop("Learning rate"),
        tr_noop("α in the first epoch: the fraction of the way that the winner moves toward the sample."),
        low=0,
        high=1,
        matlab="lvqLR",
    )
    init: str = declare_init(
        "kmeans",
        {
            "kmeans": tr_noop("k-means in each class"),
            "sample": INIT_LABELS["sample"],
            "midpoint": INIT_LABELS["midpoint"],
        },
    )
    epochs: int = declare_epochs(50)
    window: float = declare_parameter(
        0.25,
        tr_noop("Window"),
        tr_noop("How near the border a sample must lie for the two neurons to move."),
        above=0,
        high=1,
        advanced=True,
        matlab="window",
        when={"rule": ("lvq2", "lvq2.1")},
    )
    rate_decay: str = declare_parameter(
        "linear", tr_noop("Rate decay"), tr_noop("How α falls."), choices=DECAYS, advanced=True
    )
    early_stopping: bool = declare_early_stopping(False, advanced=True)
    patience: int = declare_patience(10)
    metric: str = declare_metric()
    shuffle: bool = declare_shuffle()
    random_state: int | None = declare_seed()

    @property
    def prototypes_(self) -> Array:
        """The weights, one row per neuron."""
        return self.snapshot_.arrays["prototypes"]

    @property
    def prototype_classes_(self) -> Array:
        """The class of each neuron."""
        return self.classes_[self.snapshot_.arrays["owners"]]

    def get_rule_arguments(self) -> tuple[float, bool, bool]:
        """Return the `window`, `errors_only` and `cosine` arguments of `train_lvq_samples`."""
        return float(0 if self.rule == "lvq1" else self.window), self.rule == "lvq2", self.metric == "cosine"

    def find_winners(self, X: ArrayLike) -> Winners:
        """Return each row's nearest neuron and the distance to it."""
        return find_nearest(self.validate_inputs(X), self.prototypes_, self.metric)

    def predict(self, X: ArrayLike) -> Array:
        """Return the class of each row's nearest neuron, of shape (n_samples,)."""
        winners = self.find_winners(X).indices
        return self.prototype_classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return uncalibrated probabilities (n_samples, n_classes), inverse to the class distances."""
        inputs = self.validate_inputs(X)
        distances = self.compute_outputs(self.snapshot_.arrays, inputs)
        minimum = distances.min(axis=1, keepdims=True)
        ratios = np.divide(minimum, distances, out=np.ones_like(distances), where=distances > 0)
        return ratios / ratios.sum(axis=1, keepdims=True)

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        """Return the distance to each class's nearest neuron, of shape (n_samples, n_classes)."""
        W, class_count = arrays["prototypes"], len(arrays["classes"])
        is_packed = should_pack_prototypes(len(W), W.shape[1], self.metric == "cosine")
        if is_packed and len(W) < _MIN_SEARCHED_NEURONS * class_count:
            distances = compute_group_distances(X, W, arrays["owners"], class_count)
            return np.minimum(distances, _EMPTY_CLASS_DISTANCE, out=distances)
        distances = np.full((len(X), class_count), _EMPTY_CLASS_DISTANCE)
        for class_index in np.unique(arrays["owners"]):
            class_prototypes = W[arrays["owners"] == class_index]
            distances[:, class_index] = find_nearest(
                X, class_prototypes, self.metric, has_missing=False
            ).distances
        return distances

    def compute_scores(self, outputs: Array) -> Array:
        """Return d₋ / (d₊ + d₋), where d₊ is the distance to the class and d₋ to the nearest other class."""
        scores = np.empty(outputs.shape)
        _compute_relative_scores(as_readonly(outputs, np.float64), scores)
        return scores

    def compute_loss(self, outputs: Array, class_indices: Array) -> float:
        return float(1 - self.compute_scores(outputs)[np.arange(len(class_indices)), class_indices].mean())

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        neuron_count = self.n_neurons or max((n_samples * n_outputs) ** 0.5 / 2, n_outputs)
        return self.epochs * estimate_online_seconds(n_samples, n_features, neuron_count)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        size = len(self.prototypes_) if hasattr(self, "snapshot_") else self.n_neurons
        return (
            LayerDescription(tr("Competitive layer"), str(size or tr("automatic")), "compet"),
            LayerDescription(tr("Output layer"), str(n_outputs), "purelin"),
        )

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        return (WeightBlock("prototypes", tr("Weights"), is_in_input_space=True),)

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        validate_range("owners", self.snapshot_.arrays["owners"], 0, axis_lengths["n_classes"])
        super().validate_array_values(axis_lengths)

    def make_trainer(self, samples: TrainingSamples) -> LVQTrainer:
        return LVQTrainer(self, samples)


class LVQTrainer(EpochTrainer):
    learner: LVQ

    def initialise_weights(self, context: EpochContext) -> EpochGenerator:
        arrays, lvq = self.create_class_arrays(), self.learner
        class_indices, groups = self.get_class_indices(arrays), []
        for class_index, neuron_count in enumerate(self._allocate_neurons(np.bincount(class_indices))):
            points = self.X[class_indices == class_index]
            if lvq.init == "kmeans":
                points = yield from fit_kmeans_centres(points, int(neuron_count), context.rng, lvq.metric)
            elif lvq.init == "sample":
                points = context.rng.permutation(points)
            else:
                points = (self.X.min(axis=0, keepdims=True) + self.X.max(axis=0)) / 2
            groups.append(points[np.arange(neuron_count) % len(points)])
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        return Snapshot({**arrays, "prototypes": np.vstack(groups), "owners": owners})

    def update_weights(self, arrays: Arrays, context: EpochContext) -> EpochGenerator:
        W, class_indices = arrays["prototypes"].copy(), as_readonly(self.get_class_indices(arrays))
        rate, rule = self.get_learning_rate(context), self.learner.get_rule_arguments()
        order = self.draw_sample_order(context.rng)
        for block, (X, labels) in iter_gathered_chunks(
            order, 2 * (W.size + 16 * len(W)), self.X, class_indices
        ):
            if block.start:
                yield Progress(0.9 * block.start / len(order))
            train_lvq_samples(X, labels, np.arange(len(X)), W, arrays["owners"], rate, *rule)
        if not self._compute_extent(W) <= _DIVERGENCE_FACTOR * self._data_extent:
            raise DivergenceError(context.epoch)
        return Snapshot({**arrays, "prototypes": W}, {"rate": rate})

    def get_learning_rate(self, context: EpochContext) -> float:
        """Return the learning rate of the epoch."""
        start = self.learner.learning_rate
        return float(
            compute_decay(start, start * _FINAL_RATE_FRACTION, self.learner.rate_decay, context.fraction)
        )

    @cached_property
    def _data_extent(self) -> float:
        return self._compute_extent(self.X) or np.inf

    def _compute_extent(self, points: Array) -> float:
        """Return the largest Chebyshev distance from the first sample to `points`."""
        return float(np.abs([points.min(axis=0), points.max(axis=0)] - self.X[0]).max())

    def _allocate_neurons(self, class_sizes: Array) -> Array:
        """Return each class's neuron count: one each, and the rest in proportion to `class_sizes`."""
        if self.learner.n_neurons is None and is_lookup_table(self.X, self.y):
            return class_sizes
        total = self.learner.n_neurons or max(
            round(np.sqrt(class_sizes.sum() * len(class_sizes)) / 2), len(class_sizes)
        )
        if total < len(class_sizes):
            message = tr("There are {n} classes, and each needs a neuron of its own.", n=len(class_sizes))
            raise WorkbenchError(message, "n_neurons")
        ends = np.round(np.cumsum(class_sizes) / class_sizes.sum() * (total - len(class_sizes))).astype(int)
        return 1 + np.diff(ends, prepend=0)


def create_lvq_from_weights(
    prototypes: ArrayLike, owners: ArrayLike, n_classes: int
) -> tuple[LVQ, dict[str, Array]]:
    """Return a learner and its snapshot arrays. `owners` has each neuron's class index."""
    arrays = {
        "prototypes": np.array(prototypes, np.float64, ndmin=2),
        "owners": np.array(owners, np.int64).ravel(),
        "classes": np.arange(n_classes),
    }
    return LVQ(n_neurons=len(arrays["owners"]), **LVQ.presets["matlab"].values), arrays
