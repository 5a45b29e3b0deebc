"""Kohonen's self-organising map."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.algorithms.base.array_specs import ArraySpec, validate_shape
from workbench.algorithms.base.decay import DECAYS, compute_decay, limit_initial_width
from workbench.algorithms.base.parameters import (
    declare_epochs,
    declare_metric,
    declare_parameter,
    declare_seed,
)
from workbench.algorithms.contract import (
    Capability,
    CurveSpec,
    EpochContext,
    LayerDescription,
    Preset,
    Progress,
    Snapshot,
    TrainingSamples,
    Updates,
)
from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.kernels.parallel import iter_chunks
from workbench.algorithms.kernels.pca import PrincipalAxes, compute_principal_axes
from workbench.algorithms.prototypes.base import (
    INIT_LABELS,
    PROTOTYPE_CAPABILITIES,
    QE_CURVE,
    RATE_CURVE,
    PrototypeLearner,
    PrototypeTrainer,
    declare_init,
    declare_shuffle,
)
from workbench.algorithms.prototypes.cost import (
    estimate_batch_seconds,
    estimate_online_seconds,
    estimate_smoothing_seconds,
)
from workbench.algorithms.prototypes.lattice import Lattice
from workbench.algorithms.prototypes.neighbourhood import compute_neighbourhood
from workbench.algorithms.prototypes.som_batch import compute_batch_weights, find_nearest_adjacent
from workbench.algorithms.prototypes.som_online import train_online
from workbench.algorithms.prototypes.som_smoothing import smooth_totals
from workbench.algorithms.search.winners import find_nearest
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop

_WHEN_ONLINE = {"algorithm": ("online",)}
_LONG_EPOCH = 5e6  # multiply-adds
_get_cached_lattice = lru_cache(32)(Lattice)


def _declare_side_length(label: str, help: str) -> Any:
    return declare_parameter(None, label, help, low=1, high=2000, matlab="dimensions", restarts=True)


@dataclass(eq=False, repr=False)
class SOM(PrototypeLearner):
    """A lattice of neurons in which the winner's neighbours learn too.

    Online: w ← w + α·h·(x − w) for each sample. Batch: w = Σ h·x / Σ h once per epoch.
    """

    title = tr_noop("Self-organising map")
    summary = tr_noop("A grid of neurons unfolds over the data, so that similar samples land close together.")
    matlab = "newsom, selforgmap"
    icon = "mdi6.hexagon-multiple-outline"
    capabilities = PROTOTYPE_CAPABILITIES | Capability.LATTICE
    curves = (QE_CURVE, RATE_CURVE, CurveSpec("radius", tr_noop("Radius"), "schedule"))
    array_specs = (*PrototypeLearner.array_specs, ArraySpec("shape", "integer", (2,)))
    presets: ClassVar[Mapping[str, Preset]] = {
        "analysis": Preset(tr_noop("Analysis")),
        "course": Preset(
            tr_noop("Course"),
            {
                "rows": 7,
                "cols": 7,
                "topology": "rectangular",
                "algorithm": "online",
                "init": "random",
                "final_radius": 0.7,
            },
        ),
        "close": Preset(tr_noop("Close fit"), {"final_radius": 0.4, "cohesion": 0.7}),
    }
    inapplicable_checks: ClassVar[Mapping[str, str]] = {
        "check_clustering": "A map has many more neurons than the data has clusters, and some win nothing."
    }

    rows: int | None = _declare_side_length(
        tr_noop("Rows"),
        tr_noop("The map's height. One row makes a chain. Automatic gives about 5√N neurons in all."),
    )
    cols: int | None = _declare_side_length(
        tr_noop("Columns"), tr_noop("The map's width. Automatic follows the shape of the data.")
    )
    topology: str = declare_parameter(
        "hexagonal",
        tr_noop("Topology"),
        tr_noop("Whether a neuron has six neighbours or four."),
        choices={"hexagonal": tr_noop("Hexagonal"), "rectangular": tr_noop("Rectangular")},
        matlab="topologyFcn (hextop, gridtop)",
        restarts=True,
    )
    algorithm: str = declare_parameter(
        "batch",
        tr_noop("Training"),
        tr_noop("Online moves the map after each sample. Batch moves it once per epoch, and is much faster."),
        choices={"batch": tr_noop("Batch"), "online": tr_noop("Online")},
        matlab="learnFcn (learnsomb, learnsom)",
    )
    init: str | Array = declare_init(
        "pca",
        {
            "pca": tr_noop("Principal plane"),
            "sample": INIT_LABELS["sample"],
            "random": INIT_LABELS["random"],
        },
    )
    epochs: int = declare_epochs(100)
    learning_rate: float = declare_parameter(
        0.5,
        tr_noop("Learning rate"),
        tr_noop("α in the first epoch: the fraction of the way that the winner moves toward the sample."),
        low=0,
        high=1,
        matlab="OLR, order_lr",
        when=_WHEN_ONLINE,
    )
    radius: float | None = declare_parameter(
        None,
        tr_noop("Radius"),
        tr_noop(
            "σ in the first epoch, in cells. With 0 only the winner learns. Automatic is a quarter of the "
            "longer side, or half of it after a random start, and less in a run of very few epochs."
        ),
        low=0,
    )
    final_learning_rate: float = declare_parameter(
        0.01,
        tr_noop("Final rate"),
        tr_noop("α in the last epoch."),
        low=0,
        high=1,
        advanced=True,
        when=_WHEN_ONLINE,
    )
    final_radius: float = declare_parameter(
        0.6,
        tr_noop("Final radius"),
        tr_noop(
            "σ in the last epoch. A smaller one fits the data closely; a larger one keeps the map smooth."
        ),
        low=0,
        advanced=True,
    )
    rate_decay: str = declare_parameter(
        "geometric",
        tr_noop("Rate decay"),
        tr_noop("How α falls."),
        choices=DECAYS,
        advanced=True,
        when=_WHEN_ONLINE,
    )
    radius_decay: str = declare_parameter(
        "geometric", tr_noop("Radius decay"), tr_noop("How σ falls."), choices=DECAYS, advanced=True
    )
    neighbourhood: str = declare_parameter(
        "gaussian",
        tr_noop("Neighbourhood"),
        tr_noop("Gaussian fades with distance on the map. Bubble moves all neurons within the radius alike."),
        choices={"gaussian": tr_noop("Gaussian"), "bubble": tr_noop("Bubble")},
        advanced=True,
    )
    cohesion: float = declare_parameter(
        0.0,
        tr_noop("Cohesion"),
        tr_noop(
            "Added to h for the nearest of the winner's neighbours. It keeps a closely fitted map in order. "
            "The textbook rule has 0."
        ),
        low=0,
        high=1,
        advanced=True,
        when={"algorithm": ("batch",)},
    )
    wrap: bool = declare_parameter(
        False,
        tr_noop("Join the edges"),
        tr_noop("Makes a chain into a ring, and a map into a torus."),
        advanced=True,
        restarts=True,
    )
    metric: str = declare_metric()
    shuffle: bool = declare_shuffle(when=_WHEN_ONLINE)
    random_state: int | None = declare_seed()

    @property
    def lattice_(self) -> Lattice:
        """The `Lattice` of the map: its size, topology and neuron positions."""
        return self.get_lattice(self.snapshot_.arrays)

    def get_lattice(self, arrays: Mapping[str, Array]) -> Lattice:
        """Return the lattice of the size in arrays["shape"]."""
        rows, cols = arrays["shape"].tolist()
        return _get_cached_lattice(rows, cols, self.topology, bool(self.wrap))

    def topographic_error(self, X: ArrayLike) -> float:
        """Return the fraction of rows of X whose two best neurons are not adjacent; NaN for one neuron."""
        samples = self.validate_inputs(X)
        first = find_nearest(samples, self.prototypes_, self.metric).indices
        if len(self.lattice_) < 2:
            return np.nan
        second = find_nearest(samples, self.prototypes_, self.metric, excluded=first).indices
        return float(np.mean(~self.lattice_.are_adjacent(first, second)[first >= 0]))

    def compute_link_distances(self) -> Array:
        """Return the distance between the weights of each pair in `lattice_.links`."""
        is_cosine = self.metric == "cosine"
        W = normalise_rows(self.prototypes_) if is_cosine else self.prototypes_
        first, second = W[self.lattice_.links.T]
        if is_cosine:
            return np.maximum(1 - np.einsum("ij,ij->i", first, second), 0)
        return np.linalg.norm(first - second, axis=1)

    def u_matrix(self) -> Array:
        """Return each neuron's mean distance to those that share a side with it, of shape (rows, cols)."""
        lattice = self.lattice_
        ends = lattice.links.ravel()
        totals = np.bincount(ends, np.repeat(self.compute_link_distances(), 2), len(lattice))
        neighbours = np.bincount(ends, minlength=len(lattice))
        return (totals / np.maximum(neighbours, 1)).reshape(lattice.rows, lattice.cols)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.wrap and self.topology == "hexagonal" and self.rows and self.rows > 1 and self.rows % 2:
            raise WorkbenchError(tr("A hexagonal torus needs an even number of rows."), "rows")

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        expected = len(self.lattice_.positions), axis_lengths["n_features"]
        validate_shape("prototypes", self.prototypes_, expected)

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        side = (25 * n_samples) ** 0.25
        return int((self.rows or side) * (self.cols or side) * (n_features + 4) * 8 * 8)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        side = (25 * n_samples) ** 0.25
        neuron_count = (self.rows or side) * (self.cols or side)
        if self.algorithm == "online":
            return self.epochs * estimate_online_seconds(n_samples, n_features, neuron_count)
        search_seconds = estimate_batch_seconds(n_samples, n_features, neuron_count)
        return self.epochs * (search_seconds + estimate_smoothing_seconds(n_features, neuron_count))

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        automatic_size = {"rows": None, "cols": None}
        return [{"algorithm": "batch"}, {**automatic_size}, {"algorithm": "batch", **automatic_size}]

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        is_fitted = hasattr(self, "snapshot_")
        rows, cols = (self.lattice_.rows, self.lattice_.cols) if is_fitted else (self.rows, self.cols)
        return (
            LayerDescription(tr("Map"), f"{rows} × {cols}" if rows and cols else tr("automatic"), "compet"),
        )

    def make_trainer(self, samples: TrainingSamples) -> SOMTrainer:
        return SOMTrainer(self, samples)


class SOMTrainer(PrototypeTrainer):
    learner: SOM

    @cached_property
    def principal_components(self) -> PrincipalAxes:
        return compute_principal_axes(self.X)

    @property
    def has_ordered_init(self) -> bool:
        return not isinstance(self.learner.init, str) or self.learner.init == "pca"

    def start_training(self, context: EpochContext) -> Updates:
        shape = np.array(self._select_map_shape())
        lattice = self.learner.get_lattice({"shape": shape})
        if isinstance(self.learner.init, str) and self.learner.init == "pca":
            W = self._create_pca_weights(lattice)
        else:
            W = self.create_initial_prototypes(len(lattice), context.rng)
        yield from self.finish_epoch({"prototypes": W, "shape": shape})

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        lattice = self.learner.get_lattice(previous.arrays)
        radius = self.compute_radius(lattice, context)
        if self.learner.algorithm == "batch":
            yield from self.finish_epoch(
                {**previous.arrays, "prototypes": self.compute_batch_update(previous, radius)}, radius=radius
            )
            return
        rate = self.get_learning_rate(context)
        table = compute_neighbourhood(lattice.offset_distances, self.learner.neighbourhood, radius)
        W = previous.arrays["prototypes"]
        for progress, updated in self.iter_online_updates(
            previous, W, self.draw_sample_order(context.rng), rate * table
        ):
            W = updated
            if progress < 1:
                yield Progress(0.9 * progress)
        yield from self.finish_epoch({**previous.arrays, "prototypes": W}, 0.9, rate=rate, radius=radius)

    def get_grouping_positions(self, arrays: Mapping[str, Array]) -> Array | None:
        return self.learner.get_lattice(arrays).positions if self.learner.algorithm == "batch" else None

    def get_learning_rate(self, context: EpochContext) -> float:
        som = self.learner
        return compute_decay(som.learning_rate, som.final_learning_rate, som.rate_decay, context.fraction)

    def compute_radius(self, lattice: Lattice, context: EpochContext) -> float:
        som, start = self.learner, self.learner.radius
        if start is None:
            width = max(lattice.rows, lattice.cols) / (4 if self.has_ordered_init else 2)
            start = max(limit_initial_width(width, som.epochs), som.final_radius)
        return compute_decay(start, som.final_radius, som.radius_decay, context.fraction)

    def iter_online_updates(
        self, previous: Snapshot, W: Array, order: Array, table: Array
    ) -> Iterator[tuple[float, Array]]:
        """Present the samples in `order`, yielding the completed fraction and W. `table` holds α·h."""
        X, origin = (
            (self._samples_float32, self._origin) if self._can_use_float32(previous) else (self.X, 0.0)
        )
        W = W - origin
        for chunk in iter_chunks(len(order), W.size + 8 * len(W), 2e9):
            W = train_online(X, order[chunk], W, table, self.is_cosine, self.has_missing)
            yield chunk.stop / len(order), W + origin

    def compute_batch_update(self, previous: Snapshot, radius: float) -> Array:
        """Return w = Σ h·x / Σ h: sum per winner first, then smooth over the lattice."""
        W, winners = previous.arrays["prototypes"], self.get_snapshot_winners(previous).indices
        extra, cohesion = None, self.learner.cohesion
        if cohesion:
            extra = cohesion * self.compute_totals(self.find_cohesion_neurons(previous), len(W))
        lattice, totals = self.learner.get_lattice(previous.arrays), self.compute_totals(winners, len(W))
        smoothed = smooth_totals(totals, lattice, self.learner.neighbourhood, radius)
        return compute_batch_weights(W, smoothed if extra is None else smoothed + extra, self.centre)

    def find_cohesion_neurons(self, previous: Snapshot) -> Array:
        """Return, for each sample, the neuron whose h is increased by `cohesion`."""
        lattice, winners = (
            self.learner.get_lattice(previous.arrays),
            self.get_snapshot_winners(previous).indices,
        )
        return find_nearest_adjacent(self.X, previous.arrays["prototypes"], winners, lattice, self.is_cosine)

    @property
    def _origin(self) -> Array | float:
        return 0.0 if self.is_cosine else self.centre

    @cached_property
    def _samples_float32(self) -> Array:
        return as_readonly(np.subtract(self.X, self._origin, out=np.empty(self.X.shape, np.float32)))

    @cached_property
    def _has_float32_norms(self) -> bool:
        """Whether no sample's squared norm overflows or underflows in float32."""
        max_magnitudes = np.fmax(np.fmax.reduce(self.X, axis=1), -np.fmin.reduce(self.X, axis=1))
        return not ((max_magnitudes > 1e12) | ((max_magnitudes > 0) & (max_magnitudes < 1e-12))).any()

    def _can_use_float32(self, previous: Snapshot) -> bool:
        """float32 halves a long epoch. Use it while its rounding is below 1e-4 of the error."""
        W = previous.arrays["prototypes"]
        if len(self.X) * W.size < _LONG_EPOCH:
            return False
        distances, magnitudes = (
            self.get_snapshot_winners(previous).distances,
            np.abs(W - self._origin).max(axis=1),
        )
        error, max_magnitude = (
            np.nanmean(distances) if self.has_missing else distances.mean(),
            magnitudes.max(),
        )
        if self.is_cosine:
            is_in_range = 1e-12 < magnitudes.min() <= max_magnitude < 1e12 and self._has_float32_norms
            return bool(error > 1e-3 and is_in_range)
        return bool(max(1e-3 * max_magnitude, 1e-8) < error and max_magnitude + np.nanmax(distances) < 1e15)

    def _select_map_shape(self) -> tuple[int, int]:
        som = self.learner
        if som.rows and som.cols:
            return som.rows, som.cols
        neuron_count = 5 * np.sqrt(len(self.X)) if isinstance(som.init, str) else len(som.init)
        if som.rows:
            return som.rows, max(1, round(neuron_count / som.rows))
        if som.cols:
            rows = max(1, round(neuron_count / som.cols))
        else:
            longer, shorter = self.principal_components.deviations
            rows = max(1, round(np.sqrt(neuron_count * shorter / longer))) if longer else 1
        if som.wrap and som.topology == "hexagonal" and rows > 1:
            rows += rows % 2
        return rows, som.cols or max(1, round(neuron_count / rows))

    def _create_pca_weights(self, lattice: Lattice) -> Array:
        """Return the lattice on the plane of two principal components, longer side on the first."""
        low, span = lattice.positions.min(axis=0), np.ptp(lattice.positions, axis=0)
        coordinates = np.where(span > 0, 2 * (lattice.positions - low) / np.where(span > 0, span, 1) - 1, 0)
        if lattice.rows > lattice.cols:
            coordinates = coordinates[:, ::-1]
        if lattice.wrap and min(lattice.rows, lattice.cols) == 1:
            angles = 2 * np.pi * np.arange(len(lattice)) / len(lattice)
            coordinates = np.column_stack([np.cos(angles), np.sin(angles)])
        centre, axes, deviations, _ = self.principal_components
        return centre + np.einsum("na,af->nf", coordinates * deviations, axes)
