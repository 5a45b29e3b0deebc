"""The radial basis function network: a hidden layer of Gaussian units and a linear output layer."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec
from workbench.algorithms.base.parameters import declare_epochs, declare_parameter, declare_seed
from workbench.algorithms.contract import (
    Capability,
    EpochContext,
    LayerDescription,
    Preset,
    Progress,
    Snapshot,
    TrainingSamples,
    WeightBlock,
)
from workbench.algorithms.kernels.parallel import limit_blas_threads
from workbench.algorithms.kernels.thread_runner import run_library_call
from workbench.algorithms.prototypes.kmeans_centres import collect_final_prototypes, fit_kmeans_centres
from workbench.algorithms.prototypes.som import SOM
from workbench.algorithms.supervised.base import (
    CLASSIFIER_CAPABILITIES,
    REGRESSOR_CAPABILITIES,
    Arrays,
    Classifier,
    Regressor,
    encode_one_hot,
)
from workbench.algorithms.supervised.early_stopping import (
    EpochGenerator,
    EpochLearner,
    EpochTrainer,
    declare_early_stopping,
    declare_patience,
)
from workbench.algorithms.supervised.lookup_table import is_lookup_table
from workbench.algorithms.supervised.radial import RadialLearner
from workbench.algorithms.supervised.rbf_solver import (
    compute_radial_outputs,
    estimate_solve_seconds,
    estimate_spread,
    map_row_tiles,
    select_best_candidate,
    solve_output_layer,
)
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr, tr_noop

MAX_CENTRES = 10_000
_RBF_CAPABILITIES = Capability.EPOCHS | Capability.PROTOTYPES | Capability.WIDTHS | Capability.UNLABELLED
_GROWING = {"centres": ("grow",)}
_CANDIDATE_CELLS = 4e6  # the maximum size of a growing network's samples × candidate centres matrix


@dataclass(eq=False, repr=False)
class RBF(RadialLearner, EpochLearner):
    """Hidden outputs 2^(−(‖x − c‖ / spread)²), and a linear output layer fitted by ridge least squares.

    Epoch 0 chooses the centres and epoch 1 solves the output layer. A growing network instead starts with one
    centre and adds one in each epoch.
    """

    title = tr_noop("Radial basis network")
    summary = tr_noop(
        "Each neuron answers to the samples near its centre, and a linear layer adds the answers."
    )
    matlab = "newrb, newrbe"
    icon = "mdi6.radar"
    metric: ClassVar[str] = "euclidean"
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        *EpochLearner.array_specs,
        ArraySpec("prototypes", "real", ("n_prototypes", "n_features"), attribute="prototypes_"),
        ArraySpec("widths", "real", ("n_prototypes",), attribute="widths_"),
        ArraySpec("weights", "real", ("n_output_neurons", "n_prototypes")),
        ArraySpec("biases", "real", ("n_output_neurons",)),
    )
    presets: ClassVar[Mapping[str, Preset]] = {
        "standard": Preset(tr_noop("Standard")),
        "map": Preset(tr_noop("Centres from a map"), {"centres": "map"}),
        "growing": Preset(tr_noop("Growing"), {"centres": "grow"}),
        "exact": Preset(tr_noop("Exact"), {"centres": "samples", "spread": 1.0, "ridge": 0.0}),
    }

    centres: str | Array = declare_parameter(
        "kmeans",
        tr_noop("Centres"),
        tr_noop(
            "Where the hidden neurons sit. k-means and the map also learn from rows that have no target."
        ),
        choices={
            "kmeans": tr_noop("k-means"),
            "map": tr_noop("Self-organising map"),
            "samples": tr_noop("Every sample"),
            "grow": tr_noop("Added one at a time"),
        },
        matlab="newrbe, newrb",
        restarts=True,
    )
    n_centres: int | None = declare_parameter(
        None,
        tr_noop("Neurons"),
        tr_noop("How many centres to place. Automatic gives about 2√N."),
        low=1,
        high=MAX_CENTRES,
        restarts=True,
        when={"centres": ("kmeans", "map")},
    )
    spread: float | None = declare_parameter(
        None,
        tr_noop("Spread"),
        tr_noop(
            "The distance at which a neuron's output falls to a half. Automatic makes neighbours overlap."
        ),
        above=0,
        matlab="spread",
        restarts=True,
    )
    epochs: int = declare_epochs(
        50,
        tr_noop("The most centres that a growing network adds. The others are solved in one epoch."),
        matlab="",
    )
    goal: float = declare_parameter(
        0.0,
        tr_noop("Goal"),
        tr_noop("Stop adding centres when the training loss is this low."),
        low=0,
        matlab="goal",
        when=_GROWING,
    )
    early_stopping: bool = declare_early_stopping(when=_GROWING)
    patience: int = declare_patience(10, matlab="", **_GROWING)
    ridge: float | None = declare_parameter(
        None,
        tr_noop("Ridge"),
        tr_noop("The penalty on large output weights. Automatic estimates the best from the training rows."),
        low=0,
        advanced=True,
    )
    random_state: int | None = declare_seed()

    @property
    def centre_source(self) -> str:
        """The value of `centres`, or "given" if that is an array."""
        return self.centres if isinstance(self.centres, str) else "given"

    @property
    def uses_early_stopping(self) -> bool:
        return self.centre_source == "grow" and super().uses_early_stopping

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        def predict_tile(rows: Array) -> Array:
            hidden = compute_radial_outputs(rows, arrays["prototypes"], arrays["widths"])
            return hidden @ arrays["weights"].T + arrays["biases"]

        return map_row_tiles(predict_tile, X, len(arrays["prototypes"]), len(arrays["biases"]))

    def get_centre_count(self, n_samples: int) -> int:
        """Return `n_centres`, or its automatic value for `n_samples` rows."""
        return self.n_centres or int(np.clip(2 * np.sqrt(n_samples), 8, 400))

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        centre_count = self._count_final_centres(n_samples)
        stores_hidden_matrix = self.ridge == 0 or self.centre_source == "grow"
        return 24 * centre_count * (centre_count + (n_samples if stores_hidden_matrix else centre_count))

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        centre_count = self._count_final_centres(n_samples)
        seconds = estimate_solve_seconds(n_samples, n_features, centre_count, self.ridge)
        # A growing network factorises its hidden outputs and solves again for each centre.
        return 4 * centre_count * seconds if self.centre_source == "grow" else seconds

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        return [{"centres": "kmeans"}, {"n_centres": None}, {"centres": "kmeans", "n_centres": None}]

    def _count_final_centres(self, n_samples: int) -> int:
        sizes = {"samples": min(n_samples, MAX_CENTRES), "grow": min(n_samples, self.epochs + 1)}
        centre_count = len(self.centres) if self.centre_source == "given" else sizes.get(self.centre_source)
        return centre_count or min(self.get_centre_count(n_samples), n_samples)

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        size = len(self.centres) if self.centre_source == "given" else None
        if hasattr(self, "snapshot_"):
            n_outputs, size = self.snapshot_.arrays["weights"].shape
        elif self.centre_source in ("kmeans", "map"):
            size = self.n_centres
        return (
            LayerDescription(
                tr("Radial basis layer"), str(size or tr("automatic")), "radbas", has_biases=True
            ),
            LayerDescription(tr("Output layer"), str(n_outputs), "purelin", has_biases=True),
        )

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        return (
            WeightBlock("prototypes", tr("Centres"), is_in_input_space=True),
            WeightBlock("widths", tr("Spreads"), reads_inputs=False),
            WeightBlock("weights", tr("Output layer"), "biases", reads_inputs=False),
        )

    def make_trainer(self, samples: TrainingSamples) -> RBFTrainer:
        return RBFTrainer(self, samples)


@dataclass(eq=False, repr=False)
class RBFClassifier(Classifier, RBF):
    """A radial basis network with one output per class, fitted to one-hot targets."""

    capabilities = CLASSIFIER_CAPABILITIES | _RBF_CAPABILITIES
    array_specs = (*Classifier.array_specs, *RBF.array_specs)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return uncalibrated probabilities (n_samples, n_classes): the clipped, normalised outputs."""
        scores = self.class_scores(X)
        if len(self.snapshot_.arrays["biases"]) == 1:
            scores = scores + 0.5
        scores = np.maximum(scores, np.finfo(np.float64).tiny)
        return scores / scores.sum(axis=1, keepdims=True)

    def compute_scores(self, outputs: Array) -> Array:
        return super().compute_scores(outputs - 0.5) if outputs.shape[1] == 1 else outputs

    def compute_loss(self, outputs: Array, class_indices: Array) -> float:
        return float(np.mean((outputs - encode_one_hot(class_indices, outputs.shape[1])) ** 2))


@dataclass(eq=False, repr=False)
class RBFRegressor(Regressor, RBF):
    """A radial basis network with one output per target."""

    capabilities = REGRESSOR_CAPABILITIES | _RBF_CAPABILITIES


class RBFTrainer(EpochTrainer):
    learner: RBF
    untrained_loss = np.inf  # least squares cannot diverge

    def __init__(self, learner: RBF, samples: TrainingSamples) -> None:
        super().__init__(learner, samples)
        self.points = self.X if samples.unlabelled is None else np.vstack([self.X, samples.unlabelled])
        self._is_lookup_table = samples.unlabelled is None and is_lookup_table(self.X, self.y)
        self._candidates: dict[float, tuple[Array, Array]] = {}

    def initialise_weights(self, context: EpochContext) -> EpochGenerator:
        arrays, source = self.create_class_arrays(), self.learner.centre_source
        n_outputs = len(arrays["classes"]) if self.is_classifier else self.y.shape[1]
        targets = self._encode_targets(arrays, n_outputs)
        centres = yield from self._select_centres(source, context.rng)
        spread = self.learner.spread
        if spread is None and source in ("samples", "grow"):
            spread = estimate_spread((yield from self._select_centres("kmeans", context.rng)))
        spread = float(spread or estimate_spread(centres))
        arrays |= {"prototypes": centres, "widths": np.full(len(centres), spread)}
        if source == "grow":
            # if no candidate lowers the error
            fallback = {"prototypes": self.X[:1], "widths": np.array([spread])}
            return (
                yield from self._solve_output_layer(
                    self._add_best_centre(arrays, targets, spread) or arrays | fallback, targets
                )
            )
        unsolved = {"weights": np.zeros((n_outputs, len(centres))), "biases": targets.mean(axis=0)}
        return Snapshot(arrays | unsolved)

    def update_weights(self, arrays: Arrays, context: EpochContext) -> EpochGenerator:
        targets, grown = self._encode_targets(arrays, len(arrays["biases"])), None
        if self.learner.centre_source == "grow" and len(arrays["widths"]) < MAX_CENTRES:
            grown = self._add_best_centre(arrays, targets, float(arrays["widths"][-1]))
        solved = (yield from self._solve_output_layer(grown or arrays, targets)).arrays
        goal = self.learner.goal
        return Snapshot(
            solved,
            settled=grown is None or bool(goal and self.compute_measures(solved)["train_loss"] <= goal),
        )

    def _encode_targets(self, arrays: Arrays, n_outputs: int) -> Array:
        return encode_one_hot(self.get_class_indices(arrays), n_outputs) if self.is_classifier else self.y

    def _select_centres(self, source: str, rng: np.random.Generator) -> Generator[Progress, None, Array]:
        centre_count, n_features = self.learner.get_centre_count(len(self.points)), self.X.shape[1]
        if self._is_lookup_table and self.learner.n_centres is None:
            centre_count = len(self.X) * (4 if source == "map" else 1)  # some neurons of a map win no sample
        if source == "kmeans":
            return (yield from fit_kmeans_centres(self.points, centre_count, rng))
        if source == "map":
            rows = round(centre_count**0.5) if n_features > 1 else 1
            som = SOM(rows=rows, cols=min(round(centre_count / rows), 2000), epochs=30, final_radius=0.3)
            if self._is_lookup_table:  # the batch rule never separates symmetric patterns
                som = som.clone_with(algorithm="online")
            return (yield from collect_final_prototypes(som.iter_fit(self.points)))
        if source == "grow":
            return self.X[:0]
        centres = self.X if source == "samples" else self.learner.convert_points(self.learner.centres)
        if not len(centres) or centres.shape[1] != n_features or not np.isfinite(centres).all():
            raise WorkbenchError(tr("Each centre must be a row of {n} numbers.", n=n_features), "centres")
        if len(centres) > MAX_CENTRES:
            message = tr(
                "A radial basis network takes up to {most} centres, not {n}. Place them with k-means.",
                most=format_count(MAX_CENTRES),
                n=format_count(len(centres)),
            )
            raise WorkbenchError(message, "centres")
        return centres

    def _add_best_centre(self, arrays: Arrays, targets: Array, spread: float) -> dict[str, Array] | None:
        """Add as a centre the sample that lowers the error most; return None if none lowers it."""
        with limit_blas_threads():
            if spread not in self._candidates:
                candidate_count = min(len(self.points), max(int(_CANDIDATE_CELLS / len(self.X)), 16))
                points = self.points[
                    np.linspace(0, len(self.points) - 1, candidate_count).round().astype(int)
                ]
                self._candidates = {spread: (points, compute_radial_outputs(self.X, points, spread))}
            points, candidate_outputs = self._candidates[spread]
            centres, widths = arrays["prototypes"], arrays["widths"]
            hidden = (
                compute_radial_outputs(self.X, centres, widths) if len(centres) else candidate_outputs[:, :0]
            )
        if (best := select_best_candidate(candidate_outputs, hidden, targets)) is None:
            return None
        return {
            **arrays,
            "prototypes": np.vstack([centres, points[best]]),
            "widths": np.append(widths, spread),
        }

    def _solve_output_layer(self, arrays: Arrays, targets: Array) -> EpochGenerator:
        ridge = 0.0 if self.learner.ridge is None and self._is_lookup_table else self.learner.ridge
        arguments = self.X, targets, arrays["prototypes"], arrays["widths"], ridge
        seconds = estimate_solve_seconds(len(self.X), self.X.shape[1], len(arrays["widths"]), ridge)
        weights, biases = yield from run_library_call(seconds, solve_output_layer, *arguments)
        return Snapshot({**arrays, "weights": weights, "biases": biases})


def create_rbf_from_weights(
    centres: ArrayLike, spreads: ArrayLike, weights: ArrayLike, biases: ArrayLike, classify: bool = False
) -> tuple[RBF, dict[str, Array]]:
    """Return a learner and its snapshot arrays. Further training solves the output layer again.

    `weights` has shape (n_outputs, n_centres). `spreads` is a scalar or one value per centre: for Matlab's
    first-layer biases b it is `rbf_solver.MATLAB_BIAS / b`. A classifier's outputs are the classes 0, 1, …; a
    single output selects class 1 from ½ upward.
    """
    points = np.array(centres, np.float64, ndmin=2)
    arrays = {
        "prototypes": points,
        "widths": np.ravel(spreads) * np.ones(len(points)),
        "weights": np.array(weights, np.float64).reshape(-1, len(points)),
        "biases": np.array(biases, np.float64).ravel(),
    }
    if classify:
        arrays["classes"] = np.arange(max(len(arrays["biases"]), 2))
    learner_class = RBFClassifier if classify else RBFRegressor
    return learner_class(n_centres=len(points), spread=float(np.median(arrays["widths"]))), arrays
