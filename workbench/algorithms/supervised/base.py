"""Base classes of classifiers and regressors: targets, validation rows, predictions and measures."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from workbench.algorithms.base.array_specs import ArraySpec, validate_range
from workbench.algorithms.base.learner import Learner, Trainer
from workbench.algorithms.contract import Capability, CurveSpec, Snapshot, TrainingSamples
from workbench.algorithms.supervised.pipeline_guard import require_transformed_arguments
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop

Arrays = Mapping[str, Array]

CLASSIFIER_CAPABILITIES = Capability.TARGETS | Capability.CLASSIFICATION
REGRESSOR_CAPABILITIES = Capability.TARGETS | Capability.REGRESSION
LOSS_CURVES = (
    CurveSpec("train_loss", tr_noop("Training loss"), short_title=tr_noop("Loss")),
    CurveSpec("validation_loss", tr_noop("Validation loss")),
)
ACCURACY_CURVES = (
    CurveSpec("train_accuracy", tr_noop("Training accuracy"), "score", short_title=tr_noop("Accuracy")),
    CurveSpec("validation_accuracy", tr_noop("Validation accuracy"), "score"),
)


class SupervisedLearner(Learner):
    """A learner that is fitted to targets."""

    __metadata_request__fit: ClassVar[Mapping[str, bool]] = {"X_val": True, "y_val": True}

    @abstractmethod
    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        """Return the raw outputs, (n_samples, n_outputs), of the weights in `arrays` for validated X."""

    @abstractmethod
    def validate_targets(self, y: ArrayLike | None, reset: bool) -> Array:
        """Validate `y`, and return integer labels (n_samples,) or values (n_samples, n_targets)."""

    @abstractmethod
    def compute_measures(self, arrays: Arrays, outputs: Array, y: Array) -> dict[str, float]:
        """Return the "loss" of `outputs` against `y` and, for a classifier, the "accuracy"."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
        unlabelled: ArrayLike | None = None,
        **options: Any,
    ) -> Self:
        """Train to the end on X, of shape (samples, features), and its targets y.

        `X_val` and `y_val` are the validation rows, for curves and early stopping. `unlabelled` rows have no
        target. Both kinds of row must be scaled as X is. Outside a Pipeline, `validation=(X_val, y_val)`
        is equivalent. Other keywords go to `iter_fit`.
        """
        extra_rows = {"validation": options.pop("validation", None), "unlabelled": unlabelled}
        require_transformed_arguments([name for name, rows in extra_rows.items() if rows is not None])
        if (X_val is None) != (y_val is None):
            raise ValueError("X_val and y_val must be passed together")
        if X_val is not None:
            if extra_rows["validation"] is not None:
                raise ValueError("pass either X_val and y_val, or validation, not both")
            extra_rows["validation"] = X_val, y_val
        return super().fit(X, y, **extra_rows, **options)

    def validate_samples(self, X: ArrayLike, y: ArrayLike | None) -> TrainingSamples:
        targets = self.validate_targets(y, reset=True)
        inputs = self.validate_inputs(X, reset=True)
        check_consistent_length(inputs, targets)
        return TrainingSamples(inputs, targets)

    def validate_training_data(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        validation: tuple[Array, Array] | None,
        unlabelled: Array | None,
    ) -> TrainingSamples:
        """Validate all the data of a run. Held-out rows pass the same checks as training rows."""
        self.check_parameters()
        samples = self.validate_samples(X, y)
        if validation is not None:
            validation = (
                self.validate_extra_inputs(validation[0]),
                self.validate_targets(validation[1], reset=False),
            )
            check_consistent_length(*validation)
            if validation[1].shape[1:] != np.asarray(samples.y).shape[1:]:
                message = tr("The validation rows must have the same targets as the training rows.")
                raise WorkbenchError(message, "targets")
        uses_unlabelled = unlabelled is not None and self.has_capability(Capability.UNLABELLED)
        unlabelled = self.validate_extra_inputs(unlabelled) if uses_unlabelled else None
        return replace(samples, validation=validation, unlabelled=unlabelled)

    def validate_extra_inputs(self, X: Any) -> Array:
        """Validate validation or unlabelled rows against the training features. Needs no snapshot."""
        return as_readonly(validate_data(self, X, reset=False, dtype=np.float64, order="C"))

    def prepare_trainer(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        validation: tuple[Array, Array] | None = None,
        unlabelled: Array | None = None,
    ) -> Trainer:
        return self.make_trainer(self.validate_training_data(X, y, validation, unlabelled))

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        super().validate_array_values(axis_lengths)
        self.validate_layers(axis_lengths["n_features"], axis_lengths["n_outputs"])

    def validate_layers(self, n_features: int, n_outputs: int) -> None:
        """Check with one forward pass that the layers' shapes match each other and the targets."""
        outputs = self.compute_outputs(self.snapshot_.arrays, np.zeros((1, n_features)))
        if not self.has_capability(Capability.CLASSIFICATION) and outputs.size != n_outputs:
            raise ValueError(f"the network has {outputs.size} outputs, expected {n_outputs}")

    def _check_target_array(self, y: ArrayLike | None, dtype: type | None) -> Array:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        return check_array(y, ensure_2d=False, dtype=dtype, input_name="y")


class Classifier(ClassifierMixin, SupervisedLearner):
    """A learner that predicts classes.

    arrays["classes"] has each output's class: the label itself if labels are integers, else its sorted index.
    """

    curves: ClassVar[tuple[CurveSpec, ...]] = LOSS_CURVES + ACCURACY_CURVES
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        ArraySpec("classes", "integer", ("n_classes",), attribute="classes_"),
    )
    _labels: Array | None = None  # the sorted labels, unless they are integers

    @property
    def classes_(self) -> Array:
        """The classes that had training rows, in the column order of `class_scores`."""
        codes = self.snapshot_.arrays["classes"]
        return codes if self._labels is None else self._labels[codes]

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        validate_range("classes", self.snapshot_.arrays["classes"], 0, axis_lengths["n_outputs"])
        super().validate_array_values(axis_lengths)

    def class_scores(self, X: ArrayLike) -> Array:
        """Return scores of shape (n_samples, n_classes). The highest is the predicted class."""
        inputs = self.validate_inputs(X)
        return self.compute_scores(self.compute_outputs(self.snapshot_.arrays, inputs))

    def decision_function(self, X: ArrayLike) -> Array:
        """Return `class_scores`; for two classes, shape (n_samples,) and positive for `classes_[1]`."""
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        """Return the class of each row of X, of shape (n_samples,)."""
        predicted_indices = self.class_scores(X).argmax(axis=1)
        return self.classes_[predicted_indices]

    def compute_scores(self, outputs: Array) -> Array:
        """Convert `outputs` to class scores. A single output ≥ 0 selects class 1, like Matlab's hardlim."""
        return np.hstack([-outputs, np.nextafter(outputs, np.inf)]) if outputs.shape[1] == 1 else outputs

    def select_class_indices(self, outputs: Array) -> Array:
        """Return each sample's predicted index into `classes_`."""
        return self.compute_scores(outputs).argmax(axis=1)

    def compute_loss(self, outputs: Array, class_indices: Array) -> float:
        """Return the loss given the true `class_indices` into `classes_`. The default is the error rate."""
        return float(np.mean(self.select_class_indices(outputs) != class_indices))

    def validate_targets(self, y: ArrayLike | None, reset: bool) -> Array:
        labels = column_or_1d(self._check_target_array(y, dtype=None), warn=True)
        if reset:
            # Duplicated, since scikit-learn warns about one row per class, which is usual in an alphabet.
            check_classification_targets(np.repeat(labels, 2))
            self._labels = None if labels.dtype.kind in "iu" else np.unique(labels)
        return as_readonly(
            labels if self._labels is None else find_class_indices(self._labels, labels), np.int64
        )

    def compute_measures(self, arrays: Arrays, outputs: Array, y: Array) -> dict[str, float]:
        """A class that had no training rows counts as an error, and is excluded from the loss."""
        class_indices = find_class_indices(arrays["classes"], y)
        accuracy = float(np.mean(self.select_class_indices(outputs) == class_indices))
        if not (is_known := class_indices >= 0).any():
            return {"accuracy": accuracy}
        rows = slice(None) if is_known.all() else is_known
        return {"loss": self.compute_loss(outputs[rows], class_indices[rows]), "accuracy": accuracy}


class Regressor(RegressorMixin, SupervisedLearner):
    """A learner that predicts numeric targets."""

    curves: ClassVar[tuple[CurveSpec, ...]] = LOSS_CURVES

    def predict(self, X: ArrayLike) -> Array:
        """Return values of shape (n_samples,) for one target, or (n_samples, n_targets)."""
        inputs = self.validate_inputs(X)
        arrays = self.snapshot_.arrays
        values = self.decode_outputs(arrays, self.compute_outputs(arrays, inputs))
        return values[:, 0] if values.shape[1] == 1 else values

    def decode_outputs(self, arrays: Arrays, outputs: Array) -> Array:
        """Convert raw `outputs` to target values, of shape (n_samples, n_targets)."""
        return outputs

    def validate_targets(self, y: ArrayLike | None, reset: bool) -> Array:
        values = self._check_target_array(y, dtype=np.float64)
        return as_readonly(values.reshape(len(values), -1), np.float64)

    def compute_measures(self, arrays: Arrays, outputs: Array, y: Array) -> dict[str, float]:
        errors = self.decode_outputs(arrays, outputs) - y
        return {"loss": float(np.square(errors, out=errors).sum() / errors.size)}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class SupervisedTrainer(Trainer):
    """Trains on labelled rows. Validation rows are only evaluated, never fitted."""

    def __init__(self, learner: SupervisedLearner, samples: TrainingSamples) -> None:
        assert samples.y is not None
        self.learner, self.X, self.y, self.validation = learner, samples.X, samples.y, samples.validation
        self.is_classifier = learner.has_capability(Capability.CLASSIFICATION)

    def create_class_arrays(self) -> dict[str, Array]:
        """Return the arrays that a new network takes from its targets: "classes", for a classifier."""
        if not self.is_classifier:
            return {}
        if len(classes := np.unique(self.y)) < 2:
            raise WorkbenchError(
                tr("The training rows have only one class. At least two are needed."), "targets"
            )
        return {"classes": classes}

    def get_class_indices(self, arrays: Arrays) -> Array:
        """Return each training sample's index into arrays["classes"]."""
        if ((class_indices := find_class_indices(arrays["classes"], self.y)) < 0).any():
            message = tr(
                "The data has a class that this network has no output for. Reinitialise the network."
            )
            raise WorkbenchError(message, "targets")
        return class_indices

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        return self.learner.compute_outputs(arrays, X)

    def compute_measures(self, arrays: Arrays) -> dict[str, float]:
        """Return the measures of `arrays`, keyed "train_loss", "validation_loss" and so on."""
        subsets = {"train": (self.X, self.y), "validation": self.validation}
        with np.errstate(all="ignore"):  # divergence is reported by an exception, not by warnings
            return {
                f"{name}_{key}": value
                for name, rows in subsets.items()
                if rows is not None
                for key, value in self.learner.compute_measures(
                    arrays, self.compute_outputs(arrays, rows[0]), rows[1]
                ).items()
            }

    def evaluate_weights(self, arrays: Arrays) -> Snapshot:
        return Snapshot(arrays, self.compute_measures(arrays))


def find_class_indices(classes: Array, labels: Array) -> Array:
    """Return each label's index in the sorted `classes`, or -1 if it is absent."""
    indices = np.searchsorted(classes, labels).clip(max=len(classes) - 1)
    return np.where(classes[indices] == labels, indices, -1)


def encode_one_hot(class_indices: Array, n_outputs: int) -> Array:
    """One-hot encode `class_indices` as (n_samples, n_outputs). A single output indicates class 1."""
    return (class_indices[:, None] == (1 if n_outputs == 1 else np.arange(n_outputs))).astype(np.float64)


def compute_mean_and_std(values: Array) -> tuple[Array, Array]:
    """Return each column's mean and standard deviation; the latter is 1 for a constant column."""
    return values.mean(axis=0), np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1.0)
