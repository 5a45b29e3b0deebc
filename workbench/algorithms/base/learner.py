"""The base of every algorithm: a scikit-learn estimator around one training loop."""

import math
import secrets
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Collection, Generator, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.algorithms.base.array_specs import ArraySpec, validate_arrays, validate_shape
from workbench.algorithms.base.introspection import build_docstring, format_constructor_call
from workbench.algorithms.base.parameters import Parameter, collect_parameter_specs
from workbench.algorithms.base.stopwatch import read_training_clock
from workbench.algorithms.base.variants import Variant
from workbench.algorithms.contract import (
    Capability,
    CurveSpec,
    EpochContext,
    LayerDescription,
    Preset,
    Progress,
    Schedule,
    Snapshot,
    StopReason,
    TrainingSamples,
    Updates,
    WeightBlock,
)
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop
from workbench.progress import raise_if_cancelled


class DivergenceError(WorkbenchError):
    """The weights became NaN or infinite. The learner keeps the last finite ones."""

    def __init__(self, epoch: int) -> None:
        message = tr(
            "Training diverged in epoch {epoch}. Lower the learning rate or scale the data. "
            "The last good weights are kept.",
            epoch=epoch,
        )
        super().__init__(message, "learning_rate")
        self.epoch = epoch

    def __reduce__(self) -> tuple[type[Self], tuple[int]]:
        return type(self), (self.epoch,)  # it may be pickled by a subprocess


def create_too_few_rows_error(distinct_count: int, row_count: int, cluster_count: int) -> WorkbenchError:
    # scikit-learn's estimator checks match the text "1 sample".
    message = tr(
        "There are only {n} distinct rows in {rows} sample(s), too few for {k} clusters.",
        n=distinct_count,
        rows=row_count,
        k=cluster_count,
    )
    return WorkbenchError(message, "n_clusters")


class Trainer(ABC):
    """Trains one learner on one set of samples.

    An epoch is a pure function of the previous snapshot's arrays and the `EpochContext`, which makes pausing,
    saving and resuming exact. A trainer may cache only values that it could recompute.
    """

    @abstractmethod
    def start_training(self, context: EpochContext) -> Updates:
        """Yield any progress, then the snapshot of epoch 0."""

    def train_epoch(self, previous: Snapshot, context: EpochContext) -> Updates:
        """Yield any progress, then the snapshot after `previous`. One-shot algorithms omit this."""
        raise NotImplementedError

    def evaluate_weights(self, arrays: Mapping[str, Array]) -> Snapshot:
        """Return a snapshot of edited or imported `arrays`, with their measures."""
        return Snapshot(arrays)


class _LearnerMeta(ABCMeta):
    # A property of the metaclass, because a class has no fields yet when `__init_subclass__` runs.
    @property
    def __doc__(cls: Any) -> str | None:  # type: ignore[override]
        """The class's own docstring, followed by its declared parameters and fitted attributes."""
        docstring = cls.__dict__["__doc__"]
        if not is_dataclass(cls):
            return docstring
        learner: Any = cls
        summary = docstring or getattr(cls, "summary", "")
        return build_docstring(learner, summary, learner.get_parameter_specs().values(), learner.array_specs)


class Learner(BaseEstimator, metaclass=_LearnerMeta):
    """Subclass as a `@dataclass(eq=False, repr=False)` whose fields are `parameter(...)` declarations."""

    title: ClassVar[str]
    summary: ClassVar[str]
    capabilities: ClassVar[Capability]
    matlab: ClassVar[str] = ""
    unit: ClassVar[str] = tr_noop("neuron")  # the user-facing term for a row's winner
    icon: ClassVar[str] = "mdi6.graph-outline"
    presets: ClassVar[Mapping[str, Preset]] = {}  # the first is the default, and changes no value
    variants: ClassVar[tuple[Variant, ...]] = ()  # its network types, if it has more than one
    curves: ClassVar[tuple[CurveSpec, ...]] = ()  # the first is the primary measure
    array_specs: ClassVar[tuple[ArraySpec, ...]] = ()  # the arrays of a snapshot
    # scikit-learn checks that cannot apply, each with its reason.
    inapplicable_checks: ClassVar[Mapping[str, str]] = {}

    snapshot_: Snapshot
    n_features_in_: int

    @abstractmethod
    def make_trainer(self, samples: TrainingSamples) -> Trainer:
        """Return a trainer for the validated `samples`."""

    @abstractmethod
    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        """Return the layers of the network diagram. The learner need not be fitted."""

    @property
    def stop_reason_(self) -> str | None:
        """Why training stopped, such as "epochs", "goal" or "early_stopping"; None if it has not."""
        reason = self.snapshot_.stop_reason
        return reason and reason.value

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        """Return the fitted learner's editable arrays."""
        return ()

    def validate_snapshot(self, n_samples: int, n_features: int, n_outputs: int) -> None:
        """Raise ValueError unless `snapshot_` is consistent with itself and with data of these dimensions.

        The kernels do not check shapes or indices, so a snapshot that was read from a file must pass first.
        """
        arrays = self.snapshot_.arrays
        known_lengths = self.get_axis_lengths(n_samples, n_features, n_outputs)
        axis_lengths = validate_arrays(self.array_specs, arrays, known_lengths)
        for block in self.get_weight_blocks():
            weights = arrays[block.key]
            if block.reads_inputs:
                validate_shape(block.key, weights, (len(weights), n_features))
            if block.bias_key is not None:
                validate_shape(block.bias_key, arrays[block.bias_key], (len(weights),))
        self.validate_array_values(axis_lengths)

    def get_axis_lengths(self, n_samples: int, n_features: int, n_outputs: int) -> dict[str, int]:
        """Return the lengths of the axes of `array_specs` that are known before the arrays are checked."""
        return {"n_samples": n_samples, "n_features": n_features, "n_outputs": n_outputs}

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        """Extend this for rules on `snapshot_.arrays` that `array_specs` cannot express; raise ValueError.

        The arrays already match `array_specs`, and `axis_lengths` has the length of each named axis.
        """

    def apply_weight_edit(self, snapshot: Snapshot, key: str, values: Array) -> Mapping[str, Array]:
        """Return the arrays of `snapshot` after the user has set the array `key` to `values`."""
        return {**snapshot.arrays, key: values}

    def reuse_fit(self, snapshot: Snapshot, changed: Collection[str]) -> Snapshot | None:
        """Derive a one-shot result from `snapshot`, fitted with other values of `changed`; or None."""
        return None

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        """Estimate the bytes that training needs beyond the data, to reject an oversized job early."""
        return 0

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        """Estimate the duration of the whole schedule on a two-core laptop, to warn of a very long job.

        A classifier's `n_outputs` is its class count; an unsupervised learner's is 0.
        """
        return 0.0

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        """Return parameter changes that may shorten training, the one that loses least first."""
        return []

    @classmethod
    def get_unavailable_reason(cls) -> str:
        """Return why this learner cannot run here and what to install; empty if it can run."""
        return ""

    @classmethod
    def get_parameter_specs(cls) -> Mapping[str, Parameter]:
        """Return the declaration of each parameter, by name."""
        return collect_parameter_specs(cls)

    @classmethod
    def has_capability(cls, capability: Capability) -> bool:
        """Return whether the learner has every flag in `capability`."""
        return capability in cls.capabilities

    @classmethod
    def list_variants(cls) -> tuple[Variant, ...]:
        """Return `variants`, or else one variant that describes the class."""
        return cls.variants or (Variant("", cls.title, cls.summary, cls.matlab),)

    def get_variant(self) -> Variant:
        """Return the last variant that matches the parameters, or else the first."""
        variants, parameters = self.list_variants(), self.get_params(deep=False)
        return next((item for item in reversed(variants) if item.matches_parameters(parameters)), variants[0])

    def check_parameters(self) -> None:
        """Raise WorkbenchError for an invalid parameter. Extend this for cross-parameter rules."""
        for name, spec in self.get_parameter_specs().items():
            spec.validate_value(getattr(self, name))

    def clone_with(self, **values: Any) -> Self:
        """Return an unfitted copy, with the parameters in `values` replaced."""
        return type(self)(**{**self.get_params(deep=False), **values})

    def create_schedule(self, origin: int = 0) -> Schedule:
        """Return a schedule of `epochs` epochs that starts after the epoch `origin`."""
        length = self.epochs if self.has_capability(Capability.EPOCHS) else 0
        return Schedule(origin, length, origin + length)

    def with_snapshot(self, snapshot: Snapshot, n_features: int) -> Self:
        """Return a copy that is fitted with the stored `snapshot`, for inputs of `n_features` columns."""
        model = self.clone_with()
        model.n_features_in_, model.snapshot_ = n_features, snapshot
        return model

    def iter_fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        validation: tuple[Array, Array] | None = None,
        unlabelled: Array | None = None,
        resume: Snapshot | None = None,
        schedule: Schedule | None = None,
    ) -> Generator[Snapshot | Progress]:
        """Yield a snapshot for epoch 0 and for each later epoch, and progress within long epochs.

        X has shape (n_samples, n_features). With `resume`, only the epochs after that snapshot are yielded.
        The learner is fitted with each snapshot before it is yielded. A parameter `max_time` limits the
        seconds spent inside one call.
        """
        trainer = self.prepare_trainer(X, y, validation, unlabelled)
        schedule = schedule or self.create_schedule()
        seed = getattr(self, "random_state", 0)
        seed = secrets.randbits(32) if seed is None else seed
        if resume is None:
            updates = trainer.start_training(EpochContext.from_schedule(0, schedule, seed))
            yield from self._store_snapshots(updates, 0, schedule, 0.0, math.inf)
        else:
            self.snapshot_ = resume
        deadline = self.snapshot_.seconds + (getattr(self, "max_time", None) or math.inf)
        while self.snapshot_.epoch < schedule.last and not self.snapshot_.settled:
            context = EpochContext.from_schedule(self.snapshot_.epoch + 1, schedule, seed)
            updates = trainer.train_epoch(self.snapshot_, context)
            yield from self._store_snapshots(
                updates, context.epoch, schedule, self.snapshot_.seconds, deadline
            )

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, **fit_params: Any) -> Self:
        """Train to the last epoch on X, of shape (n_samples, n_features). `fit_params` go to `iter_fit`."""
        for _ in self.iter_fit(X, y, **fit_params):
            pass
        return self

    def prepare_trainer(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        validation: tuple[Array, Array] | None = None,
        unlabelled: Array | None = None,
    ) -> Trainer:
        """Validate the parameters and the data, and return a trainer for them."""
        self.check_parameters()
        return self.make_trainer(
            replace(self.validate_samples(X, y), validation=validation, unlabelled=unlabelled)
        )

    def validate_samples(self, X: ArrayLike, y: ArrayLike | None) -> TrainingSamples:
        """Validate the training data. Supervised learners extend this to take `y`."""
        return TrainingSamples(self.validate_inputs(X, reset=True))

    def validate_inputs(self, X: ArrayLike, reset: bool = False) -> Array:
        """Return X as a read-only float64 array of shape (n_samples, n_features). Fitting sets `reset`."""
        if not reset:
            check_is_fitted(self, "snapshot_")
        finite_policy = "allow-nan" if self.has_capability(Capability.MISSING_VALUES) else True
        validated = validate_data(
            self, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=finite_policy
        )
        # A separate view, because a GPU caches its copy for the lifetime of this object.
        return as_readonly(validated.view())

    def convert_points(self, points: Any) -> Array:
        """Convert a parameter's `points` to float64, ordering a DataFrame's columns by feature name."""
        names = getattr(self, "feature_names_in_", None)
        if names is not None and set(getattr(points, "columns", ())) == set(names):
            points = points[names]
        return np.array(points, dtype=np.float64)

    def __repr__(self) -> str:
        return format_constructor_call(type(self).__name__, self.get_parameter_specs().values(), vars(self))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.has_capability(Capability.MISSING_VALUES)
        return tags

    def _store_snapshots(
        self, updates: Updates, epoch: int, schedule: Schedule, seconds: float, deadline: float
    ) -> Updates:
        """Yield `updates`, storing each snapshot as `snapshot_` once it is known to be finite.

        A snapshot gets its `epoch`, any stop reason, and `seconds` plus the time spent in `updates`. Training
        stops when that sum reaches `deadline`.
        """
        start_time = read_training_clock()
        for update in updates:
            raise_if_cancelled()
            seconds += read_training_clock() - start_time
            if isinstance(update, Snapshot):
                if not all(np.isfinite(a).all() for a in update.arrays.values() if a.dtype.kind == "f"):
                    raise DivergenceError(epoch)
                reason, is_settled = None, update.settled
                if is_settled:
                    reason = update.stop_reason or StopReason.CONVERGED
                elif epoch >= schedule.last:
                    reason = StopReason.EPOCHS if self.has_capability(Capability.EPOCHS) else None
                elif seconds >= deadline:
                    reason, is_settled = StopReason.TIME, True
                update = self.snapshot_ = replace(
                    update, epoch=epoch, settled=is_settled, stop_reason=reason, seconds=seconds
                )
            yield update
            start_time = read_training_clock()
