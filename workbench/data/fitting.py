"""Fitting a `Recipe` to training rows, which gives an `Encoder`."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.arrays import Array
from workbench.data.dataset import Dataset, Kind, get_column_kind, to_categorical
from workbench.data.encoder import Encoder, Feature, iter_float_batches
from workbench.data.recipe import MAX_CATEGORY_COUNT, SCALINGS, Recipe
from workbench.data.roles import is_integer_valued
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr

_MAX_LEVEL_COUNT = 20  # doses such as 0.5 and 1.5 may be classes
_ROUNDING_TOLERANCE = 2e-14  # a spreadsheet keeps 15 digits


def fit_encoder(recipe: Recipe, dataset: Dataset, rows: Array | None = None) -> Encoder:
    """Fit offsets, scales and categories on `rows` of `dataset` (default: all rows).

    No other row contributes to them, so held-out rows cannot leak.
    """
    _validate_recipe(recipe, dataset)
    fit_rows = slice(None) if rows is None else rows
    numeric = [name for name in recipe.inputs if dataset.get_kind(name) is Kind.NUMBER]
    fitted = _fit_numeric_features(recipe, dataset, numeric, fit_rows, recipe.scaling)
    features = [
        feature
        for name in recipe.inputs
        for feature in (
            [fitted[name]] if name in fitted else _fit_indicators(recipe, dataset, name, fit_rows)
        )
    ]
    if recipe.classify:
        classes = tuple(to_categorical(target := dataset.frame[recipe.targets[0]]).categories)
        if (
            get_column_kind(target) is Kind.NUMBER
            and len(classes) > _MAX_LEVEL_COUNT
            and not is_integer_valued(target)
        ):
            message = tr(
                "“{name}” holds measurements, not classes. Choose a network that predicts values.",
                name=target.name,
            )
            raise WorkbenchError(message, "targets")
        return Encoder(recipe, tuple(features), classes=classes)
    scaling = recipe.scaling if recipe.scaling in ("none", "mapminmax") else "zscore"
    outputs = _fit_numeric_features(recipe, dataset, recipe.targets, fit_rows, scaling)
    return Encoder(recipe, tuple(features), tuple(outputs[name] for name in recipe.targets))


def _validate_recipe(recipe: Recipe, dataset: Dataset) -> None:
    if not len(dataset):
        raise WorkbenchError(tr("“{name}” has no rows.", name=dataset.name), "data")
    if not (recipe.inputs or recipe.time_series) and dataset.pictures is None:
        raise WorkbenchError(tr("Choose at least one input column."), "columns")
    if overlap := [name for name in recipe.targets if name in recipe.inputs]:
        raise WorkbenchError(
            tr("{names} cannot be input and target at once.", names=format_list(overlap)), "columns"
        )
    if recipe.classify and len(recipe.targets) != 1:
        raise WorkbenchError(tr("Choose one target column that names the classes."), "targets")
    if recipe.scaling not in SCALINGS:
        raise WorkbenchError(
            tr("The scaling must be one of {names}.", names=format_list(SCALINGS)), "scaling"
        )
    if recipe.time_series and recipe.scaling == "unit":
        raise WorkbenchError(tr("A time series cannot be scaled to unit length."), "scaling")
    for name, weight in recipe.weights.items():
        if not 0 < weight < np.inf:
            raise WorkbenchError(tr("The weight of “{name}” must be above 0.", name=name), "columns")


def _fit_indicators(recipe: Recipe, dataset: Dataset, name: str, rows: Array | slice) -> list[Feature]:
    if dataset.get_kind(name) is not Kind.CATEGORY:
        message = tr("“{name}” holds text or dates. Inputs must be numbers or categories.", name=name)
        raise WorkbenchError(message, "columns")
    values = to_categorical(dataset.frame[name].iloc[rows])
    if not 0 < len(values.categories) <= MAX_CATEGORY_COUNT:
        message = tr(
            "“{name}” has {n} categories; an input needs 1 to {most}.",
            name=name,
            n=len(values.categories),
            most=MAX_CATEGORY_COUNT,
        )
        raise WorkbenchError(message, "columns")
    fractions = values.value_counts() / values.notna().sum()
    scale = 1 / recipe.weights.get(name, 1.0)
    return [
        Feature(name, category, scale=scale, mean=float(fraction)) for category, fraction in fractions.items()
    ]


def _fit_numeric_features(
    recipe: Recipe, dataset: Dataset, names: Sequence[str], rows: Array | slice, scaling: str
) -> dict[str, Feature]:
    features, log_names = {}, set(recipe.log)
    for batch, columns in iter_float_batches(dataset.frame, names):
        for indices, values in _group_by_value_count(columns[:, rows]):
            if not values.shape[1]:
                raise WorkbenchError(
                    tr("“{name}” has no values to train on.", name=batch[indices[0]]), "columns"
                )
            # A total of percentages differs from row to row, but only by its rounding.
            is_constant = np.ptp(values, axis=1) <= np.minimum(_ROUNDING_TOLERANCE * abs(values[:, 0]), 0.5)
            log_shifts = {}
            for position, index in enumerate(indices):
                if (name := batch[index]) in log_names:
                    log_shifts[name] = _compute_log_shift(columns[index], values[position])
                    log_feature = Feature(name, log_shift=log_shifts[name])
                    log_feature.read_values(dataset.frame[name])  # raises at the first negative value
                    values[position] = log_feature.apply_log(values[position])
            offsets, spreads, means = _compute_scaling(values, scaling)
            spreads = np.where(is_constant | (spreads == 0), 1.0, spreads)
            for index, (offset, spread, mean) in zip(
                indices, np.column_stack([offsets, spreads, means]).tolist(), strict=True
            ):
                name = batch[index]
                scale = spread / recipe.weights.get(name, 1.0)
                features[name] = Feature(name, None, log_shifts.get(name), offset, scale, mean)
    return features


def _group_by_value_count(columns: Array) -> Iterator[tuple[list[int], Array]]:
    """Yield the indices of `columns` with equally many values, and a copy of those without the NaN.

    Each column of the copy is contiguous, so its sums do not depend on the columns beside it.
    """
    is_present = ~np.isnan(columns)
    if is_present.all():
        yield list(range(len(columns))), np.array(columns, order="C")
        return
    counts = is_present.sum(axis=1)
    for count in np.unique(counts).tolist():
        indices = np.flatnonzero(counts == count)
        yield indices.tolist(), columns[indices][is_present[indices]].reshape(len(indices), count)


def _compute_scaling(values: Array, scaling: str) -> tuple[Array, Array, Array]:
    """Return the offset, the spread and the mean of each column in `values`, of shape (columns, rows)."""
    means = values.mean(axis=1)
    if scaling == "zscore":
        return means, values.std(axis=1), means
    if scaling == "robust":  # most values may be equal, as below a detection limit
        first, medians, third = np.quantile(values, [0.25, 0.5, 0.75], axis=1)
        return medians, np.where(third > first, third - first, values.std(axis=1)), means
    low, high = values.min(axis=1), values.max(axis=1)
    if scaling == "minmax":
        return low, high - low, means
    if scaling == "mapminmax":
        return (low + high) / 2, (high - low) / 2, means
    return np.zeros(len(values)), np.ones(len(values)), means


def _compute_log_shift(column: Array, fitted: Array) -> float:
    """Return the shift added before the logarithm of a column with zeros.

    A shift of 1 would leave small values linear, so it is at most the smallest positive value in `fitted`.
    """
    return float(fitted[fitted > 0].min(initial=1.0)) if (column == 0).any() else 0.0
