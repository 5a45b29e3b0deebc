"""A table whose columns each have a kind and a role."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.censoring import count_censored
from workbench.data.display_labels import convert_scripts
from workbench.data.matching import match_columns, normalize_name
from workbench.data.preparation.steps import PreparationStep, get_column_steps
from workbench.data.raw_cells import create_raw_frame, restore_column
from workbench.i18n import tr_noop

# Directory names and cell values that identify the training, validation and test sets.
SPLIT_NAMES = {
    **dict.fromkeys(("train", "training", "entrenamiento"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development"), "validation"),
    **dict.fromkeys(("validación", "validacion"), "validation"),
    **dict.fromkeys(("test", "testing", "prueba"), "test"),
}
NO_CODE = "none"  # as a missing code: every number is a real value
# Key in `Dataset.source`: the columns whose role IGNORED was guessed, not set by the file or the user.
AUTO_IGNORED = "auto_ignored"
# Key in `Dataset.source`: by column, the detection limit of cells that state none, such as ND.
DETECTION_LIMITS = "detection_limits"
# Key in `Dataset.source`: the entries of "options" that the reader applied without their being given.
IMPLIED_OPTIONS = "implied_options"
# Key in `Dataset.source`: true for a result whose network has since been trained on newer data.
STALE = "stale"
# The keys of `Dataset.source` that hold for any subset of the rows.
_SUBSET_KEYS = (AUTO_IGNORED, DETECTION_LIMITS, IMPLIED_OPTIONS, "options", "renamed", "typed")


class Kind(StrEnum):
    """The data type of a column."""

    NUMBER = tr_noop("number")
    CATEGORY = tr_noop("category")
    TEXT = tr_noop("text")
    DATE = tr_noop("date")


class Role(StrEnum):
    """How networks use a column."""

    INPUT = tr_noop("input")
    TARGET = tr_noop("target")
    LABEL = tr_noop("label")
    ID = tr_noop("id")
    COORDINATE = tr_noop("coordinate")
    IGNORED = tr_noop("ignored")


def split_missing_codes(missing_code: str | None) -> tuple[str, ...]:
    """Split `missing_code`, a value of the read option of that name, into its codes."""
    codes = (code.strip() for code in (missing_code or "").split(";"))
    return tuple(code for code in codes if code and code != NO_CODE)


def get_column_kind(column: pd.Series | Array) -> Kind:
    """Return the kind of `column`. It is derived from the dtype, so the two cannot disagree."""
    return _get_dtype_kind(column.dtype)


def get_column_kinds(frame: pd.DataFrame) -> dict[str, Kind]:
    """Return the kind of each column of `frame`, by name."""
    return dict(zip(frame.columns.tolist(), map(_get_dtype_kind, frame.dtypes.tolist()), strict=True))


def _get_dtype_kind(dtype: np.dtype | pd.api.extensions.ExtensionDtype) -> Kind:
    if dtype.kind in "fiub":
        return Kind.NUMBER
    if isinstance(dtype, pd.CategoricalDtype):
        return Kind.CATEGORY
    if pd.api.types.is_datetime64_any_dtype(dtype):
        return Kind.DATE
    return Kind.NUMBER if pd.api.types.is_numeric_dtype(dtype) else Kind.TEXT


def to_categorical(column: pd.Series) -> pd.Categorical:
    """Convert `column` to categories with text names, in their natural order; 3.0 is named "3"."""
    values = pd.Categorical(column)
    # Counting is far faster than the sort in `remove_unused_categories`.
    if not np.bincount(values.codes.astype(np.intp) + 1, minlength=len(values.categories) + 1)[1:].all():
        values = values.remove_unused_categories()
    if len(values.categories) and values.categories.dtype == "str":
        return values
    names = [
        str(int(name)) if isinstance(name, float) and name.is_integer() else str(name)
        for name in values.categories
    ]
    return values.rename_categories(names)


@dataclass(frozen=True, eq=False)
class UnpreparedTable:
    """A dataset's cells before its preparation steps. Apart from `rows`, the fields are as in `Dataset`."""

    frame: pd.DataFrame
    raw_cells: pd.DataFrame | None
    pictures: Array | None
    rows: Array  # for each row of the prepared table, its index in `frame`
    caller_index: pd.Index | None = None

    @classmethod
    def from_dataset(cls, table: Dataset, rows: Array) -> Self:
        return cls(table.frame, table.raw_cells, table.pictures, rows, table.caller_index)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with a role for each column. Immutable, because networks and undo steps share it."""

    name: str
    frame: pd.DataFrame  # unique text column names, rows numbered from 0
    roles: Mapping[str, Role]
    notes: tuple[str, ...] = ()  # messages from the reader to the user
    source: Mapping[str, Any] = field(default_factory=dict)  # JSON: where it came from and how it was read
    image_shape: tuple[int, ...] | None = None  # set when a row's inputs are the pixels of one image
    pictures: Array | None = None  # (rows, height, width, 3) uint8, for a dataset of images
    # The source text of cells that reading changed, such as "<0.01": categorical columns, a subset of
    # `frame`'s with the same index, null wherever `frame` already has the cell as written.
    raw_cells: pd.DataFrame | None = None
    caller_index: pd.Index | None = None  # the index of the DataFrame that it was read from
    display_labels: Mapping[str, str] = field(default_factory=dict)  # by column, where it is not the name
    steps: tuple[PreparationStep, ...] = ()  # already applied to `frame`
    unprepared: UnpreparedTable | None = None  # None if `steps` only added columns to the rows of `frame`

    def __repr__(self) -> str:
        if self.pictures is not None:
            height, width = self.pictures.shape[1:3]
            return f"<Dataset {self.name!r}: {len(self)} images of {height}×{width}>"
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.columns)} columns>"

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns.tolist())

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return get_column_kinds(self.frame)

    def get_kind(self, column: str) -> Kind:
        return self._kinds[column]

    def get_names_by_heading(self) -> dict[str, str]:
        """Return the columns' names by normalised heading: their own, or that in the source file."""
        headings = [*self.source.get("renamed", {}).items(), *((name, name) for name in self.columns)]
        return {normalize_name(heading): name for name, heading in headings if name in self.roles}

    def get_display_label(self, column: str) -> str:
        """Return the text that plots and reports show for `column`: its display label, or else its name."""
        return self.display_labels.get(column, column)

    def get_display_labels(self, columns: Iterable[str]) -> list[str]:
        return [self.get_display_label(column) for column in columns]

    def get_columns_with_role(self, role: Role) -> tuple[str, ...]:
        """Return the names of the columns that have `role`, in table order."""
        return tuple(name for name in self.columns if self.roles[name] is role)

    @property
    def label_column(self) -> str | None:
        """The name of the column of class labels, or None."""
        classes = [
            name for name in self.get_columns_with_role(Role.TARGET) if self.get_kind(name) is Kind.CATEGORY
        ]
        return next(iter([*self.get_columns_with_role(Role.LABEL), *classes]), None)

    @property
    def read_options(self) -> Mapping[str, Any]:
        """The reading choices that were made for the source file, as fields of `ReadOptions`."""
        options: Mapping[str, Any] = self.source.get("options", {})
        return options

    @property
    def is_stale(self) -> bool:
        """Whether this is a result whose network has since been refreshed."""
        return bool(self.source.get(STALE))

    @property
    def keeps_spellings(self) -> bool:
        """Whether categories that differ only in case or spacing are distinct."""
        return self.read_options.get("spellings") == "keep"

    def get_source_frame(self, typed_dates: bool = False) -> pd.DataFrame:
        """`frame` with the cells that reading changed put back as written.

        A column that mixes numbers and text has dtype object, and its numbers stay numbers.
        `typed_dates` leaves date columns as timestamps, for formats that have a date type.
        """
        if self.raw_cells is None:
            return self.frame
        frame = self.frame.copy(deep=False)
        for name, raw in self.raw_cells.items():
            if name in frame and not (typed_dates and self.get_kind(name) is Kind.DATE):
                frame[name] = restore_column(frame[name], raw)
        return frame

    def row_names(self, rows: Array) -> list[str]:
        """Return the ID of each row index in `rows`, or its number from 1 if it has no ID."""
        if not (ids := self.get_columns_with_role(Role.ID)):
            return [str(row + 1) for row in rows.tolist()]
        values = to_categorical(self.frame[ids[0]].iloc[rows])
        names = [name.strip() for name in values.categories]
        return [
            str(row + 1) if code < 0 else names[code] for row, code in zip(rows, values.codes, strict=True)
        ]

    def get_row_name(self, row: int) -> str:
        return self.row_names(np.array([row]))[0]

    def with_roles(self, roles: Mapping[str, Role]) -> Self:
        """Return a copy in which the columns named in `roles` have those roles."""
        source = self.source
        if AUTO_IGNORED in source:
            source = {**source, AUTO_IGNORED: [name for name in source[AUTO_IGNORED] if name not in roles]}
        return replace(self, roles={**self.roles, **roles}, source=source)

    def with_display_labels(self, labels: Mapping[str, str]) -> Self:
        """Return a copy in which these columns have these labels. An empty label restores the name.

        `Ca^{2+}` becomes Ca²⁺, and `SO_{4}` becomes SO₄.
        """
        names = match_columns(list(labels), self.frame)
        merged = {
            **self.display_labels,
            **dict(zip(names, (convert_scripts(text.strip()) for text in labels.values()), strict=True)),
        }
        return replace(
            self, display_labels={name: text for name, text in merged.items() if text not in ("", name)}
        )

    def get_unprepared(self) -> Self:
        """Return this dataset as it is before its preparation steps."""
        if not self.steps:
            return self
        derived = [name for step in get_column_steps(self.steps) for name in step.outputs]
        table = self.unprepared or replace(self, frame=self.frame.drop(columns=derived))
        raw_cells = () if table.raw_cells is None else table.raw_cells.items()
        return replace(
            self,
            frame=table.frame,
            roles={name: self.roles[name] for name in table.frame.columns},
            pictures=table.pictures,
            caller_index=table.caller_index,
            steps=(),
            unprepared=None,
        ).with_raw_cells({name: raw for name, raw in raw_cells if name in table.frame})

    def get_unprepared_rows(self) -> Array:
        """Return each row's index in `get_unprepared()`."""
        return np.arange(len(self)) if self.unprepared is None else self.unprepared.rows

    def with_raw_cells(self, columns: Mapping[str, pd.Series | None]) -> Self:
        """A copy with these raw columns, and with `source["censored"]` counted from them."""
        raw_cells = create_raw_frame(columns)
        source = {key: value for key, value in self.source.items() if key != "censored"}
        if raw_cells is not None and (policy := self.read_options.get("censored")):
            numeric = raw_cells[[name for name in raw_cells if self.get_kind(name) is Kind.NUMBER]]
            codes = split_missing_codes(self.read_options.get("missing_code"))
            if counts := count_censored(numeric, policy, codes):
                source["censored"] = counts
        return replace(self, raw_cells=raw_cells, source=source)

    def get_raw_columns(self) -> dict[str, pd.Series]:
        """Return the columns of `raw_cells` by name; empty if the reader changed no cell."""
        return {} if self.raw_cells is None else dict(self.raw_cells.items())

    def select_rows(self, rows: Array, name: str) -> Self:
        """Return a dataset called `name` with only `rows` (indices or a mask).

        Of the preparation steps, it keeps those that derive columns.
        """
        images = None if self.pictures is None else self.pictures[rows]
        rows = np.asarray(rows)
        frame = self.frame.iloc[rows].reset_index(drop=True)
        source = {key: self.source[key] for key in _SUBSET_KEYS if key in self.source}
        index = None if self.caller_index is None else self.caller_index[rows]
        subset = replace(
            self, name=name, frame=frame, pictures=images, notes=(), source=source, caller_index=index
        )
        subset = replace(subset, steps=get_column_steps(self.steps), unprepared=None)
        raw_columns = self.get_raw_columns().items()
        return subset.with_raw_cells({key: raw.iloc[rows].reset_index(drop=True) for key, raw in raw_columns})
