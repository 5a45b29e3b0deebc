"""A network's inputs as bitmaps, and its error against the noise that is added to them."""

from dataclasses import dataclass

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import MemoryModel
from workbench.arrays import Array
from workbench.data.bitmaps import (
    LAYOUT_KEY,
    MAX_SAMPLED_CELLS,
    BitmapLayout,
    can_form_bitmap,
    get_declared_layout,
    infer_layout,
    is_two_valued,
)
from workbench.data.dataset import Dataset
from workbench.data.encoder import to_float_array
from workbench.data.matching import match_columns
from workbench.data.noise import NOISE_KINDS, add_noise, count_flips
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr
from workbench.metrics.recall import get_trial_count
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.holdout import get_visible_row_mask
from workbench.project.prediction.recall import decode_recalled_states
from workbench.training.splits import Part

_NOISE_LEVELS = np.linspace(0, 0.5, 11)


@dataclass(frozen=True, eq=False)
class BitmapFormat:
    """How a network's rows are drawn. Values are in the units of its table."""

    layout: BitmapLayout
    limits: tuple[float, float]  # the values of a blank and of a full pixel
    is_binary: bool  # the rows have no other values
    is_bitmap: bool  # the rows are known or likely to be bitmaps, not unrelated measurements

    @property
    def noise_kind(self) -> str:
        """The key of `NOISE_KINDS` that suits the rows."""
        return "flip" if self.is_binary else "gaussian"

    def to_intensities(self, values: Array) -> Array:
        """Convert `values` (..., n_pixels) to images (..., height, width) of values from 0 to 1."""
        low, high = self.limits
        return self.layout.to_images(np.clip((np.nan_to_num(values, nan=low) - low) / (high - low), 0, 1))


@dataclass(frozen=True, eq=False)
class NoiseCurve:
    """The fraction of noisy copies that the network gets wrong, at each noise level."""

    levels: Array
    error_rates: Array
    part: Part  # the set whose rows were copied


def has_numeric_inputs(network: BaseNetwork) -> bool:
    """Whether each sample of `network` is one independent row of numbers."""
    features = network.task.encoder.features
    return (
        bool(features)
        and all(feature.category is None for feature in features)
        and not network.has_capability(Capability.TIME_SERIES)
    )


def supports_bitmaps(network: BaseNetwork) -> bool:
    is_drawable = network.has_capability(Capability.MEMORY) or can_form_bitmap(network.task.n_features)
    return is_drawable and has_numeric_inputs(network)


def read_input_values(checkpoint: BaseCheckpoint, dataset: Dataset, rows: Array) -> Array:
    """Return the inputs of the `rows` of `dataset`, in its own units, of shape (n_rows, n_inputs)."""
    frame = dataset.frame.iloc[rows]
    names = match_columns(checkpoint.task.recipe.inputs, frame)
    inputs = frame[list(names)]
    if all(dtype.kind in "fiub" for dtype in inputs.dtypes):  # a call per column is slow on a wide table
        return inputs.to_numpy(np.float64, copy=True, na_value=np.nan)
    return np.column_stack([to_float_array(inputs[name]) for name in names])


def get_example_values(checkpoint: BaseCheckpoint, indices: Array) -> Array:
    """Return the examples at `indices`: a memory's patterns, or else the rows that are not hidden."""
    training_data = checkpoint.task
    if checkpoint.has_capability(Capability.MEMORY):
        model = checkpoint.get_model(MemoryModel)
        return decode_recalled_states(model, training_data.encoder, model.patterns_[indices])
    rows = training_data.rows[get_visible_row_mask(checkpoint)][indices]
    return read_input_values(checkpoint, training_data.dataset, rows)


def count_examples(checkpoint: BaseCheckpoint) -> int:
    if checkpoint.has_capability(Capability.MEMORY):
        return len(checkpoint.get_model(MemoryModel).patterns_)
    return int(get_visible_row_mask(checkpoint).sum())


def get_bitmap_format(checkpoint: BaseCheckpoint) -> BitmapFormat:
    """Return the format with the layout chosen for the network, or else for its data, or else inferred."""
    return checkpoint.get_or_compute(get_bitmap_format, lambda: _build_bitmap_format(checkpoint))


def _build_bitmap_format(checkpoint: BaseCheckpoint) -> BitmapFormat:
    pixel_count, example_count = checkpoint.task.n_features, count_examples(checkpoint)
    sample_size = min(example_count, max(MAX_SAMPLED_CELLS // pixel_count, 1))
    values = get_example_values(checkpoint, np.linspace(0, example_count - 1, sample_size).astype(int))
    declared_layout = BitmapLayout.from_json(
        checkpoint.network.annotations.get(LAYOUT_KEY), pixel_count
    ) or get_declared_layout(checkpoint.task.dataset, pixel_count)
    limits, is_binary = np.unique(values[np.isfinite(values)]), is_two_valued(values)
    if len(limits) < 2:  # as for an imported network without data
        limits, is_binary = np.array([-1 if checkpoint.has_capability(Capability.MEMORY) else 0, 1]), True
    is_bitmap = declared_layout is not None or (
        is_binary and example_count > 0 and can_form_bitmap(pixel_count)
    )
    layout = declared_layout or infer_layout(values)
    return BitmapFormat(layout, (float(limits[0]), float(limits[-1])), is_binary, is_bitmap)


def compute_noise_curve(checkpoint: BaseCheckpoint, kind: str | None = None) -> NoiseCurve:
    """Return the error of a classifier or a memory on noisy copies of its samples.

    A classifier's samples are its validation rows, or else its training rows; never its test rows. `kind` is
    "flip" or "gaussian"; by default, "flip" for rows of two values.
    """
    is_memory, rng = checkpoint.has_capability(Capability.MEMORY), np.random.default_rng(0)
    if not (is_memory or checkpoint.has_capability(Capability.CLASSIFICATION)) or not (
        has_numeric_inputs(checkpoint.network) and count_examples(checkpoint)
    ):
        raise WorkbenchError(tr("Noise is tested on a classifier or a memory that has rows of numbers."))
    training_data, bitmap_format = checkpoint.task, get_bitmap_format(checkpoint)
    if (kind := kind or ("flip" if is_memory else bitmap_format.noise_kind)) not in NOISE_KINDS:
        raise WorkbenchError(tr("The kind must be one of {kinds}.", kinds=format_list(NOISE_KINDS)), "kind")
    feature_count, levels = training_data.n_features, _NOISE_LEVELS
    if kind == "flip":
        flip_counts = np.unique([count_flips(level, feature_count) for level in levels])
        levels = flip_counts / feature_count
    part = Part.VALIDATION if Part.VALIDATION.value in training_data.parts else Part.TRAIN
    if is_memory:
        model = checkpoint.get_model(MemoryModel)
        patterns = model.patterns_[
            np.resize(rng.permutation(len(model.patterns_)), get_trial_count(feature_count))
        ]
        noisy_copies = (add_noise(patterns, (-1, 1), kind, level, rng).clip(-1, 1) for level in levels)
        errors = [(model.recall_states(states) != patterns).any(axis=1).mean() for states in noisy_copies]
        return NoiseCurve(levels, np.array(errors), part)
    assert training_data.y is not None
    if not len(samples := np.flatnonzero(training_data.parts == part)):
        raise WorkbenchError(tr("Noise is tested on a classifier or a memory that has rows of numbers."))
    samples = np.resize(rng.permutation(samples), int(np.clip(MAX_SAMPLED_CELLS / feature_count, 200, 1000)))
    values = read_input_values(checkpoint, training_data.dataset, training_data.rows[samples])
    limits = (
        bitmap_format.limits if bitmap_format.is_bitmap else (np.fmin.reduce(values), np.fmax.reduce(values))
    )
    has_logarithm = np.array([feature.log_shift is not None for feature in training_data.encoder.features])
    floors = np.where(has_logarithm, np.fmin.reduce(values), -np.inf)  # keeps the logarithms defined
    errors = []
    for level in levels:
        predictions = checkpoint.compute_predictions(
            np.maximum(add_noise(values, limits, kind, level, rng), floors)
        )
        errors.append(np.mean(predictions.outputs != training_data.y[samples][predictions.encoded.rows]))
    return NoiseCurve(levels, np.array(errors), part)
