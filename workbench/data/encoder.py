"""A fitted recipe, which converts between the user's units and the network's in both directions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.arrays import Array, as_readonly
from workbench.data.column_batches import iter_numeric_batches
from workbench.data.dataset import Dataset, Kind, Role, get_column_kinds, to_categorical
from workbench.data.matching import match_columns, normalize_name
from workbench.data.recipe import Recipe
from workbench.data.time_index import add_time_index
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, format_list, format_number, tr, tr_noop, translate_note
from workbench.progress import raise_if_cancelled

MAX_MAGNITUDE = 1e150  # its square still fits in a float
_ROWS_PER_BLOCK = 4096  # filling a row-major matrix column by column is fast only within the CPU cache


def to_float_array(column: pd.Series) -> Array:
    """Return `column` as float64 with NaN for missing values. Raises at the first non-numeric cell."""
    numbers = column
    if not pd.api.types.is_numeric_dtype(column):
        numbers = pd.to_numeric(column.astype("str"), errors="coerce")
    values = numbers.to_numpy(dtype=np.float64, na_value=np.nan)
    is_invalid = (np.abs(values) > MAX_MAGNITUDE) | (np.isnan(values) & column.notna().to_numpy())
    if is_invalid.any():
        row = int(is_invalid.argmax())
        message = tr(
            "“{name}” holds “{value}” in row {row}, which is not a usable number.",
            name=column.name,
            value=column.iloc[row],
            row=row + 1,
        )
        raise WorkbenchError(message, "columns")
    return values


def iter_float_batches(frame: pd.DataFrame, names: Sequence[str]) -> Iterator[tuple[Sequence[str], Array]]:
    """Yield batches of `names` in order, and their `to_float_array` values of shape (columns, rows)."""
    kinds = get_column_kinds(frame)
    for is_numeric, group in groupby(names, lambda name: kinds[name] is Kind.NUMBER):
        if not is_numeric:
            yield from (([name], to_float_array(frame[name])[None]) for name in group)
            continue
        for batch, values in iter_numeric_batches(frame, list(group)):
            if (is_invalid := (np.abs(values) > MAX_MAGNITUDE).any(axis=1)).any():
                to_float_array(frame[batch[int(is_invalid.argmax())]])  # raises, naming the row
            yield batch, values


def encode_categories(
    column: pd.Series, known: Sequence[str], exact: bool = False
) -> tuple[Array, list[str]]:
    """Return each cell's index in `known` (-1 if missing or unknown), and the unknown categories.

    Unless `exact`, a cell also matches a category that differs only in spelling.
    """
    values = to_categorical(column)
    similar: dict[str, int] = {}
    for code, name in enumerate(() if exact else known):
        similar[normalize_name(name)] = (
            -1 if normalize_name(name) in similar else code
        )  # "aa" is neither AA nor Aa
    indices = {name: code for code, name in enumerate(known)}
    codes = [indices.get(name, similar.get(normalize_name(name), -1)) for name in values.categories]
    unseen = [name for name, code in zip(values.categories, codes, strict=True) if code < 0]
    return np.array([*codes, -1])[values.codes], unseen


def _to_named_frame(rows: Any) -> pd.DataFrame | None:
    """Convert `rows` to a DataFrame if they have column names; otherwise return None."""
    if isinstance(rows, pd.Series):
        return rows.to_frame().T if rows.index.inferred_type == "string" else None
    if isinstance(rows, Mapping):
        return pd.DataFrame(rows if any(map(np.ndim, rows.values())) else [rows])
    if hasattr(rows, "to_pandas"):  # Arrow and Polars
        return pd.DataFrame(rows.to_pandas())
    is_records = isinstance(rows, list) and bool(rows) and isinstance(rows[0], Mapping | pd.Series)
    fields = isinstance(rows, np.ndarray) and rows.dtype.names
    return pd.DataFrame(rows) if is_records or fields or isinstance(rows, pd.DataFrame) else None


@dataclass(frozen=True)
class Feature:
    """One network input or output: (value - offset) / scale, after the optional logarithm."""

    column: str
    category: str | None = None  # set for each indicator of a one-hot column
    log_shift: float | None = None
    offset: float = 0.0
    scale: float = 1.0
    mean: float = 0.0  # imputes missing values; computed after the logarithm and before scaling

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column}={self.category}"

    def read_values(self, column: pd.Series) -> Array:
        """Return `column` as floats. Raises at the first row that is invalid for this feature."""
        values = to_float_array(column)
        if self.log_shift is not None and (is_invalid := values + self.log_shift <= 0).any():
            row = int(is_invalid.argmax())
            message = tr(
                "“{name}” holds {value} in row {row}, which has no logarithm.",
                name=self.column,
                value=format_number(values[row]),
                row=row + 1,
            )
            raise WorkbenchError(message, "columns")
        return values

    def apply_log(self, values: Array) -> Array:
        """Return log(values + log_shift), or `values` if `log_shift` is None."""
        if self.log_shift is None:
            return values
        if (values + self.log_shift <= 0).any():
            message = tr(
                "“{name}” holds {value}, which has no logarithm.",
                name=self.column,
                value=format_number(np.nanmin(values)),
            )
            raise WorkbenchError(message, "columns")
        return np.log(values + self.log_shift)

    def scale_values(self, values: Array) -> Array:
        """Convert `values` from the user's units to the network's."""
        return (self.apply_log(values) - self.offset) / self.scale

    def unscale_values(self, values: Array) -> Array:
        """Convert `values` from the network's units to the user's."""
        unscaled = values * self.scale + self.offset
        return unscaled if self.log_shift is None else np.exp(unscaled) - self.log_shift


@dataclass(frozen=True, eq=False)
class EncodedInputs:
    """A dataset's inputs in the network's units. `X` has shape (n_usable_rows, n_features)."""

    X: Array  # one row per usable row
    rows: Array  # the table index of each row of X
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Encoder:
    """The fitted features of a `Recipe`. Encodes inputs and targets, and decodes outputs."""

    recipe: Recipe
    features: tuple[Feature, ...]
    outputs: tuple[Feature, ...] = ()  # numeric targets
    classes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def sample_columns(self) -> tuple[str, ...]:
        """The columns of a row to predict: the inputs and, in a time series, the targets."""
        return self.recipe.inputs + (self.recipe.targets if self.recipe.time_series else ())

    def to_dataset(self, rows: Dataset | pd.DataFrame | ArrayLike) -> Dataset:
        """Convert `rows`, one sample each, to a dataset. Unnamed columns follow `sample_columns`."""
        dataset = rows if isinstance(rows, Dataset) else self._convert_rows(rows)
        return add_time_index(dataset, getattr(rows, "index", None)) if self.recipe.time_series else dataset

    def _convert_rows(self, rows: pd.DataFrame | ArrayLike) -> Dataset:
        if not (columns := self.sample_columns):
            images = np.asarray(rows)
            return Dataset("", pd.DataFrame(index=range(len(images))), {}, pictures=images)
        if (frame := _to_named_frame(rows)) is None:
            cells = np.atleast_2d(rows if isinstance(rows, np.ndarray) else np.array(rows, dtype=object))
            if self.recipe.time_series and np.ndim(rows) == 1:  # one value per time step
                cells = cells.T
            if cells.ndim != 2 or cells.shape[1] not in (len(columns), len(self.recipe.inputs)):
                message = tr(
                    "A sample needs {n} values ({names}), not {given}.",
                    n=len(columns),
                    names=format_list(columns),
                    given=cells.shape[-1],
                )
                raise WorkbenchError(message, "columns")
            frame = pd.DataFrame(cells, columns=columns[: cells.shape[1]])
        frame = frame.infer_objects().rename(columns=str).reset_index(drop=True)
        return Dataset("", frame, dict.fromkeys(frame.columns, Role.INPUT))

    def encode(self, dataset: Dataset) -> EncodedInputs:
        """Encode the inputs of every usable row of `dataset`, matching columns by name."""
        if not self.sample_columns:
            if dataset.pictures is None:
                raise WorkbenchError(tr("This network takes images, and the data has none."), "data")
            return EncodedInputs(as_readonly(dataset.pictures), np.arange(len(dataset)))
        columns, notes = self._read_feature_columns(dataset.frame, dataset.keeps_spellings)
        X = np.empty((len(dataset), len(columns)))
        for start in range(0, len(X) if columns else 0, _ROWS_PER_BLOCK):
            block = slice(start, start + _ROWS_PER_BLOCK)
            X[block] = self.from_user_units(np.array([column[block] for column in columns]).T)
            raise_if_cancelled()
        X, rows, missing_notes = self._handle_missing_values(X)
        return EncodedInputs(as_readonly(self.normalise_rows(X)), rows, (*notes, *missing_notes))

    def normalise_rows(self, X: Array) -> Array:
        """Scale each row of `X` to unit length in place, if the recipe says so, and return `X`."""
        if self.recipe.scaling == "unit":
            lengths = np.sqrt(np.nansum(X * X, axis=1, keepdims=True))
            X /= np.where(lengths > 0, lengths, 1)
        return X

    def encode_targets(self, dataset: Dataset) -> Array:
        """For each row of the table: a class code (-1 if none), or scaled values of shape (rows, targets)."""
        columns = [dataset.frame[name] for name in match_columns(self.recipe.targets, dataset.frame)]
        if self.recipe.classify:
            return encode_categories(columns[0], self.classes, dataset.keeps_spellings)[0]
        return np.column_stack(
            [f.scale_values(f.read_values(c)) for f, c in zip(self.outputs, columns, strict=True)]
        )

    def to_user_units(self, points: Array) -> Array:
        """Unscale `points` of shape (n_points, n_features)."""
        offsets, scales, logarithms = self._scaling
        values = np.ascontiguousarray(points * scales + offsets)
        for index in logarithms:
            values[:, index] = self.features[index].unscale_values(points[:, index])
        return values

    def from_user_units(self, points: Array) -> Array:
        """Scale `points` of shape (n_points, n_features)."""
        offsets, scales, logarithms = self._scaling
        values = np.ascontiguousarray((points - offsets) / scales)
        for index in logarithms:
            values[:, index] = self.features[index].scale_values(points[:, index])
        return values

    @cached_property
    def _scaling(self) -> tuple[Array, Array, list[int]]:
        """Each feature's offset and scale, and the indices of the features that take a logarithm."""
        logarithms = [index for index, f in enumerate(self.features) if f.log_shift is not None]
        offsets, scales = np.array([(f.offset, f.scale) for f in self.features]).reshape(-1, 2).T
        return offsets, scales, logarithms

    def decode_outputs(self, outputs: Array) -> Array:
        """Predicted values in the targets' own units, of shape (rows, targets)."""
        values = outputs.reshape(len(outputs), len(self.outputs)).T
        return np.column_stack([f.unscale_values(v) for f, v in zip(self.outputs, values, strict=True)])

    def _read_feature_columns(self, frame: pd.DataFrame, exact: bool) -> tuple[list[Array], list[str]]:
        categories: dict[str, list[str]] = {name: [] for name in self.recipe.inputs}
        for feature in self.features:
            if feature.category is not None:
                categories[feature.column].append(feature.category)
        columns, notes = list[Array](), []
        inputs = list(zip(categories.values(), match_columns(self.recipe.inputs, frame), strict=True))
        batches = iter_float_batches(frame, [name for known, name in inputs if not known])
        numeric = (values for _, batch in batches for values in batch)
        for known, name in inputs:
            if not known:
                feature, values = self.features[len(columns)], next(numeric)
                columns.append(values if feature.log_shift is None else feature.read_values(frame[name]))
                continue
            codes, unseen = encode_categories(frame[name], known, exact)
            columns += [np.where(codes < 0, np.nan, codes == code) for code in range(len(known))]
            if unseen:
                unseen_text = format_list(unseen)
                notes.append(
                    translate_note(
                        tr_noop("Not seen in training, so taken as empty: {values} in “{name}”."),
                        values=unseen_text,
                        name=name,
                    )
                )
        return columns, notes

    def _handle_missing_values(self, X: Array) -> tuple[Array, Array, list[str]]:
        """Apply the policy `recipe.gaps`. Return the kept rows of `X`, their indices, and notes."""
        is_missing = np.isnan(X)
        if self.recipe.time_series or not is_missing.any():
            return X, np.arange(len(X)), []
        policy = self.recipe.gaps
        is_dropped = is_missing.any(axis=1) if policy == "drop" else is_missing.all(axis=1)
        rows, notes = np.flatnonzero(~is_dropped), []
        if is_dropped.any():
            X, is_missing = X[rows], is_missing[rows]
            note_fields = {
                "n": format_count(int(is_dropped.sum())),
                "rows": format_list(np.flatnonzero(is_dropped) + 1, quote=False),
            }
            notes.append(
                translate_note(
                    tr_noop("Rows with empty cells are dropped and get no result: {n} (row {rows})."),
                    **note_fields,
                )
                if policy == "drop"
                else translate_note(
                    tr_noop("Rows with no input values get no result: {n} (row {rows})."), **note_fields
                )
            )
        feature_indices = list(
            {feature.column: index for index, feature in enumerate(self.features)}.values()
        )
        if missing_count := int(is_missing.sum(axis=0)[feature_indices].sum()):
            if policy == "impute":
                np.copyto(X, [(f.mean - f.offset) / f.scale for f in self.features], where=is_missing)
                notes.append(
                    translate_note(
                        tr_noop("Empty cells filled with the column's mean: {n}."),
                        n=format_count(missing_count),
                    )
                )
            else:
                notes.append(
                    translate_note(
                        tr_noop("Empty cells left out of distances and updates: {n}."),
                        n=format_count(missing_count),
                    )
                )
        return X, rows, notes
