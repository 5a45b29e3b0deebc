"""The types that learners declare and yield. It has no heavy imports, so the GUI loads it at start-up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Flag, StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from workbench.arrays import Array, as_readonly


class Capability(Flag):
    """A feature of a learner. Views, commands and exporters test for these, never for a class."""

    NONE = 0
    EPOCHS = auto()  # trains in epochs; otherwise it yields one snapshot
    MISSING_VALUES = auto()  # accepts missing values, and omits them from distances
    CLUSTERS = (
        auto()
    )  # `find_winners(X)` assigns clusters; without prototypes, arrays["labels"] has the training labels
    PROTOTYPES = auto()  # arrays["prototypes"]: points in the input space, one row each
    BIASES = auto()  # arrays["biases"]: one per prototype
    LATTICE = auto()  # `lattice_`: the prototypes are arranged on a map
    DENSITY = auto()  # core, border and noise points
    DENDROGRAM = auto()  # a dendrogram
    TARGETS = auto()  # supervised
    CLASSIFICATION = auto()  # predicts a class
    REGRESSION = auto()  # predicts numeric targets
    UNLABELLED = auto()  # also learns from rows that have no target
    LAYERS = auto()  # dense layers of weights
    WIDTHS = auto()  # each prototype has a radial width
    DECISION_TREE = auto()  # a decision tree
    SUPPORT_VECTORS = auto()  # support vectors
    IMAGES = auto()  # takes images
    TIME_SERIES = auto()  # its rows are consecutive time steps, and its outputs depend on earlier ones
    MEMORY = auto()  # stores patterns, and recalls one from a noisy copy


class StopReason(StrEnum):
    """Why training stopped. Project files store these values."""

    EPOCHS = auto()  # the schedule's last epoch
    GOAL = auto()
    MIN_GRADIENT = auto()
    EARLY_STOPPING = auto()
    MAX_MU = auto()
    MIN_STEP = auto()  # no step along the gradient lowers the loss
    TIME = auto()
    CONVERGED = auto()  # another epoch would change nothing


class Winners(NamedTuple):
    """Each sample's winning prototype or cluster, and its distance. Both have shape (n_samples,)."""

    indices: Array  # -1 for a sample with no values
    distances: Array


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state of a learner after an epoch. `arrays` suffices to predict and to resume training."""

    arrays: Mapping[str, Array]
    measures: Mapping[str, float] = field(default_factory=dict)
    epoch: int = 0
    settled: bool = False  # training has converged, and stops before the scheduled last epoch
    # Each training row's winner and distance. The history omits them, as they follow from the arrays.
    winners: Array | None = None
    distances: Array | None = None  # k-means on a large table measures them in its last epoch only
    stop_reason: StopReason | None = None  # set on the last snapshot of a run
    seconds: float = 0.0  # the training time up to this epoch; the only field that is not reproducible

    def __post_init__(self) -> None:
        arrays = {
            name: value if isinstance(value, np.ndarray) and not value.flags.writeable else as_readonly(value)
            for name, value in self.arrays.items()
        }
        object.__setattr__(self, "arrays", arrays)

    def with_epoch(self, epoch: int) -> Self:
        return replace(self, epoch=epoch)

    def with_stop_reason(self, reason: StopReason | None) -> Self:
        """Return a copy at which training stops for `reason`. None changes nothing."""
        return self if reason is None else replace(self, settled=True, stop_reason=reason)

    def without_winners(self) -> Self:
        """Return a copy without the per-row `winners` and `distances`."""
        return replace(self, winners=None, distances=None)


@dataclass(frozen=True, eq=False)
class Progress:
    """The completed `fraction` of an epoch. With a `preview`, it is a phase that the user can step to."""

    fraction: float
    preview: Snapshot | None = None
    phase: str = ""  # marked for translation


Updates = Iterator[Snapshot | Progress]


@dataclass(frozen=True)
class Schedule:
    """Rates decay over the `length` epochs after `origin`, then stay constant. Training stops at `last`."""

    origin: int
    length: int
    last: int

    def get_decay_fraction(self, epoch: int) -> float:
        """Return the decay position of `epoch`: 0 in the first epoch after `origin`, 1 from the last on."""
        if epoch > self.origin + self.length:
            return 1.0
        return max(epoch - self.origin - 1, 0) / max(self.length - 1, 1)


@dataclass(frozen=True, eq=False)
class EpochContext:
    """The inputs of an epoch, besides the previous snapshot and the data."""

    epoch: int
    fraction: float  # 0 in the schedule's first epoch, 1 in its last
    seed: int

    @classmethod
    def from_schedule(cls, epoch: int, schedule: Schedule, seed: int) -> Self:
        return cls(epoch, schedule.get_decay_fraction(epoch), seed)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.epoch])


@dataclass(frozen=True, eq=False)
class TrainingSamples:
    """Validated training data. X has shape (n_samples, n_features), and `validation` is a pair (X, y)."""

    X: Array
    y: Array | None = None
    validation: tuple[Array, Array] | None = None
    unlabelled: Array | None = None


@dataclass(frozen=True)
class Preset:
    """A named set of parameter `values`, with the input `scaling` that they assume."""

    title: str
    values: Mapping[str, Any] = field(default_factory=dict)
    scaling: str = "zscore"
    is_textbook: bool = False  # for hand calculation: a typed table gets no validation or test rows


@dataclass(frozen=True)
class CurveSpec:
    """A measure that a learner reports each epoch. Curves of the same `group` share a plot."""

    key: str
    title: str
    group: str = "error"  # "error", "score", "schedule" or "state"
    short_title: str = ""


@dataclass(frozen=True)
class LayerDescription:
    """One layer of the network diagram. `title` and `size` are translated."""

    title: str
    size: str
    function: str = ""  # Matlab's name: compet, tansig, purelin, radbas…
    has_weights: bool = True
    has_biases: bool = False
    delay_lines: tuple[tuple[str, str], ...] = ()  # each delayed signal's symbol, and its delays
    feedback_sources: tuple[int, ...] = ()  # the layers, this one or later ones, whose outputs return to it
    skip_sources: tuple[int, ...] = ()  # the layers before the previous one that it reads; -1 is the input


@dataclass(frozen=True)
class WeightBlock:
    """A snapshot array that users can read, edit and export, with one row per neuron."""

    key: str
    title: str  # translated
    bias_key: str | None = None
    is_in_input_space: bool = False  # its rows are points in the input space, so they have the user's units
    reads_inputs: bool = True  # its columns are the network's inputs, not an earlier layer's neurons
