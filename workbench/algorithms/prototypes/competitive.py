"""The competitive network: the neuron with the largest output wins, and only the winner learns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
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
    Updates,
    Winners,
)
from workbench.algorithms.kernels.parallel import inline_kernel, iter_gathered_chunks, kernel
from workbench.algorithms.prototypes.base import (
    INIT_LABELS,
    MAX_NEURONS,
    PROTOTYPE_CAPABILITIES,
    QE_CURVE,
    RATE_CURVE,
    PrototypeLearner,
    PrototypeTrainer,
    declare_init,
    declare_shuffle,
)
from workbench.algorithms.prototypes.cost import estimate_online_seconds
from workbench.algorithms.search.packed import (
    copy_prototype,
    find_packed_winner,
    pack_prototypes,
    should_pack_prototypes,
)
from workbench.algorithms.search.winners import find_biased_winners
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop


@inline_kernel
def move_prototype(W: Array, j: int, X: Array, i: int, rate: float) -> None:
    """Apply w ← w + α(x − w) to W[j] over the observed features of X[i]. A negative `rate` repels."""
    for f in range(X.shape[1]):
        difference = X[i, f] - W[j, f]
        W[j, f] += rate * difference if difference == difference else 0.0


@kernel
def present_samples(
    X: Array, order: Array, W: Array, biases: Array, rate: float, conscience_rate: float, is_cosine: bool
) -> None:
    """Train W and the biases in place on the samples in `order`."""
    is_packed = should_pack_prototypes(len(W), W.shape[1], is_cosine)
    for bias in biases:
        is_packed &= bias == 0
    packed, squares = pack_prototypes(W, is_packed)
    for i in order:
        winner, _ = find_packed_winner(X, i, W, biases, is_cosine, packed, squares, -1)
        if winner < 0:
            continue
        move_prototype(W, winner, X, i, rate)
        copy_prototype(W, winner, packed)
        if conscience_rate > 0:
            for j in range(len(biases)):
                if biases[j] > 0:
                    # b = e / c, where the win frequency follows c ← (1 − β)c + β·[won].
                    frequency = (1 - conscience_rate) * np.e / biases[j] + (
                        conscience_rate if j == winner else 0.0
                    )
                    biases[j] = np.e / max(frequency, 1e-300)


@dataclass(eq=False, repr=False)
class CompetitiveNetwork(PrototypeLearner):
    """A layer of neurons with output b − ‖w − x‖; the winner moves by w ← w + α(x − w)."""

    title = tr_noop("Competitive network")
    summary = tr_noop("Neurons compete for each sample, and the winner moves toward it.")
    matlab = "newc, competlayer"
    icon = "mdi6.trophy-outline"
    capabilities = PROTOTYPE_CAPABILITIES | Capability.BIASES
    curves = (QE_CURVE, RATE_CURVE)
    array_specs = (
        *PrototypeLearner.array_specs,
        ArraySpec("biases", "real", ("n_prototypes",), attribute="biases_"),
    )
    presets: ClassVar[Mapping[str, Preset]] = {
        "standard": Preset(tr_noop("Standard")),
        "course": Preset(
            tr_noop("Course"),
            {"learning_rate": 0.4, "conscience_rate": 0.001, "init": "midpoint"},
            "none",
            is_textbook=True,
        ),
        "matlab": Preset(
            tr_noop("Matlab"),
            {"learning_rate": 0.01, "conscience_rate": 0.001, "init": "midpoint", "epochs": 1000},
            "none",
        ),
    }

    n_neurons: int = declare_parameter(
        5,
        tr_noop("Neurons"),
        tr_noop("How many neurons compete: the number of groups."),
        low=1,
        high=MAX_NEURONS,
        matlab="S, numClasses",
        restarts=True,
    )
    learning_rate: float = declare_parameter(
        0.05,
        tr_noop("Learning rate"),
        tr_noop("α: the fraction of the way that the winner moves toward the sample."),
        low=0,
        high=1,
        matlab="KLR, kohonenLR",
    )
    conscience_rate: float = declare_parameter(
        0.0,
        tr_noop("Conscience rate"),
        tr_noop("β: how fast the biases rise for neurons that seldom win. With 0 the biases start at zero."),
        low=0,
        high=1,
        matlab="CLR, conscienceLR",
        restarts=True,
    )
    init: str | Array = declare_init("sample", INIT_LABELS)
    epochs: int = declare_epochs(50)
    metric: str = declare_metric()
    shuffle: bool = declare_shuffle()
    random_state: int | None = declare_seed()

    @property
    def biases_(self) -> Array:
        """The bias of each neuron."""
        return self.snapshot_.arrays["biases"]

    def find_winners(self, X: ArrayLike) -> Winners:
        return find_biased_winners(self.validate_inputs(X), self.prototypes_, self.biases_, self.metric)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return self.epochs * estimate_online_seconds(n_samples, n_features, self.n_neurons)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Competitive layer"), str(self.n_neurons), "compet", has_biases=True),)

    def make_trainer(self, samples: TrainingSamples) -> CompetitiveTrainer:
        return CompetitiveTrainer(self, samples)


class CompetitiveTrainer(PrototypeTrainer):
    learner: CompetitiveNetwork

    def start_training(self, context: EpochContext) -> Updates:
        neuron_count = self.learner.n_neurons
        biases = np.full(neuron_count, np.e * neuron_count if self.learner.conscience_rate else 0.0)
        yield from self.finish_epoch(
            {"prototypes": self.create_initial_prototypes(neuron_count, context.rng), "biases": biases}
        )

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        W, biases = previous.arrays["prototypes"].copy(), previous.arrays["biases"].copy()
        rate, conscience_rate = float(self.learner.learning_rate), float(self.learner.conscience_rate)
        order = self.draw_sample_order(context.rng)
        for chunk, (X,) in iter_gathered_chunks(order, W.size + 16 * len(W), self.X):
            if chunk.start:
                yield Progress(0.9 * chunk.start / len(order))
            present_samples(X, np.arange(len(X)), W, biases, rate, conscience_rate, self.is_cosine)
        yield from self.finish_epoch({"prototypes": W, "biases": biases}, 0.9, rate=rate)

    def create_snapshot(self, arrays: Mapping[str, Array], winners: Winners, **measures: float) -> Snapshot:
        """The quantisation error uses the nearest neuron; the winners include the biases."""
        snapshot = super().create_snapshot(arrays, winners, **measures)
        if not arrays["biases"].any():
            return snapshot
        biased_winners = find_biased_winners(
            self.X, arrays["prototypes"], arrays["biases"], self.learner.metric
        )
        return replace(snapshot, winners=biased_winners.indices, distances=biased_winners.distances)
