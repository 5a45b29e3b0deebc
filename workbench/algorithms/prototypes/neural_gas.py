"""Neural gas: every neuron learns from every sample, at a rate that decays with its distance rank."""

from dataclasses import dataclass

import numpy as np

from workbench.algorithms.base.decay import compute_decay, limit_initial_width
from workbench.algorithms.base.parameters import (
    declare_epochs,
    declare_metric,
    declare_parameter,
    declare_seed,
)
from workbench.algorithms.contract import (
    CurveSpec,
    EpochContext,
    LayerDescription,
    Progress,
    Snapshot,
    TrainingSamples,
    Updates,
)
from workbench.algorithms.kernels.distances import compute_dissimilarity
from workbench.algorithms.kernels.parallel import iter_chunks, kernel
from workbench.algorithms.prototypes.base import (
    INIT_LABELS,
    MAX_NEURONS,
    QE_CURVE,
    RATE_CURVE,
    PrototypeLearner,
    PrototypeTrainer,
    declare_init,
    declare_shuffle,
)
from workbench.algorithms.prototypes.competitive import move_prototype
from workbench.algorithms.prototypes.cost import estimate_online_seconds
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop

_FINAL_RATE, _FINAL_RANGE = 0.005, 0.01
_MIN_WEIGHT = 1e-12


@kernel
def _present_samples(X: Array, order: Array, W: Array, rates: Array, is_cosine: bool) -> None:
    """w ← w + rates[rank]·(x − w) for the nearest len(rates) neurons."""
    ranked_distances, ranked = np.empty(len(rates) + 1), np.empty(len(rates) + 1, np.int64)
    for i in order:
        for j in range(len(W)):
            distance, position = compute_dissimilarity(X, i, W, j, is_cosine), min(j, len(rates))
            while position and distance < ranked_distances[position - 1]:
                ranked_distances[position], ranked[position] = (
                    ranked_distances[position - 1],
                    ranked[position - 1],
                )
                position -= 1
            ranked_distances[position], ranked[position] = distance, j
        for rank in range(len(rates)):
            move_prototype(W, ranked[rank], X, i, rates[rank])


@dataclass(eq=False, repr=False)
class NeuralGas(PrototypeLearner):
    """w ← w + α·exp(−rank / λ)·(x − w), where the winner's rank is 0. α and λ decay geometrically."""

    title = tr_noop("Neural gas")
    summary = tr_noop(
        "Neurons with no grid spread over the data: the nearer one ranks to a sample, the more it moves."
    )
    icon = "mdi6.scatter-plot-outline"
    curves = (QE_CURVE, RATE_CURVE, CurveSpec("range", tr_noop("Range"), "schedule"))

    n_neurons: int = declare_parameter(
        5,
        tr_noop("Neurons"),
        tr_noop("The number of neurons that represent the data."),
        low=1,
        high=MAX_NEURONS,
        restarts=True,
    )
    learning_rate: float = declare_parameter(
        0.3,
        tr_noop("Learning rate"),
        tr_noop("α in the first epoch: the fraction of the way that the winner moves toward the sample."),
        low=0,
        high=1,
    )
    rank_range: float | None = declare_parameter(
        None,
        tr_noop("Range"),
        tr_noop(
            "λ in the first epoch: about how many neurons learn. Automatic is half of them, and fewer in a "
            "run of very few epochs."
        ),
        above=0,
    )
    init: str | Array = declare_init("sample", INIT_LABELS, matlab="")
    epochs: int = declare_epochs(50, matlab="")
    metric: str = declare_metric()
    shuffle: bool = declare_shuffle(matlab="")
    random_state: int | None = declare_seed()

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        # Ranking a neuron costs about as much as 50 more features.
        return self.epochs * estimate_online_seconds(n_samples, n_features + 50, self.n_neurons)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        return (LayerDescription(tr("Neural gas"), str(self.n_neurons), "compet"),)

    def make_trainer(self, samples: TrainingSamples) -> NeuralGasTrainer:
        return NeuralGasTrainer(self, samples)


class NeuralGasTrainer(PrototypeTrainer):
    learner: NeuralGas

    def start_training(self, context: EpochContext) -> Updates:
        yield from self.finish_epoch(
            {"prototypes": self.create_initial_prototypes(self.learner.n_neurons, context.rng)}
        )

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        learner, W, order = (
            self.learner,
            previous.arrays["prototypes"].copy(),
            self.draw_sample_order(context.rng),
        )
        rate = compute_decay(learner.learning_rate, _FINAL_RATE, "geometric", context.fraction)
        initial_range = learner.rank_range or limit_initial_width(len(W) / 2, learner.epochs)
        rank_range = compute_decay(initial_range, _FINAL_RANGE, "geometric", context.fraction)
        h = np.exp(-np.arange(len(W)) / max(rank_range, 1e-100))
        rates = rate * h[h > _MIN_WEIGHT]
        for chunk in iter_chunks(len(order), W.size + len(W) * len(rates)):
            if chunk.start:
                yield Progress(0.9 * chunk.start / len(order))
            _present_samples(self.X, order[chunk], W, rates, self.is_cosine)
        yield from self.finish_epoch({"prototypes": W}, 0.9, rate=rate, range=rank_range)
