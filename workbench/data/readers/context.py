"""The state passed to each format's reader, and the raw table that it returns."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import batched, chain
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.arrays import Array
from workbench.data.dataset import Dataset, Kind, Role
from workbench.data.matching import normalize_name
from workbench.data.raw_cells import merge_raw_columns
from workbench.data.readers.options import Ambiguity, ProgressCallback, ReadOptions
from workbench.progress import raise_if_cancelled

_MAX_TASK_COUNT = 200


@dataclass(frozen=True)
class TableMargins:
    """The lines and cells around a table in a text file."""

    above: int  # lines before the first row
    below: int  # lines after the last
    note_lines: Array  # the indices of the non-blank lines among `below`
    first_note: str
    right: int  # empty cells after the last column, as when every line ends in a separator


@dataclass
class RawTable:
    """Named columns: pyarrow text whose type is not yet inferred, or any array that pandas accepts."""

    names: list[str]  # may be blank or repeated
    columns: list[Any]
    decimal: str | None = None  # set where the format fixes it
    kinds: dict[int, Kind] = field(default_factory=dict)  # what the file declares, by column index
    roles: dict[int, Role] = field(default_factory=dict)
    text_samples: dict[int, pa.Array] = field(default_factory=dict)  # sample text of pre-parsed columns
    side_columns: set[int] = field(default_factory=set)  # columns that may be annotations
    margins: TableMargins | None = None  # set if every line between them is a row, with just these columns
    missing_markers: tuple[str, ...] = ()  # cells that the format defines as missing in every column
    raw_cells: dict[int, pd.Series] = field(default_factory=dict)  # source text of pre-parsed columns


@dataclass
class ReadContext:
    """The state of one read: the given options, and the resolved options, notes and ambiguities."""

    options: ReadOptions
    progress: ProgressCallback | None = None
    max_rows: int | None = None
    resolved: dict[str, Any] = field(default_factory=dict)  # an entry for each option that applies
    notes: list[str] = field(default_factory=list)
    ambiguities: list[Ambiguity] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    variables: dict[str, tuple[int, int]] = field(default_factory=dict)
    skipped: tuple[str, ...] = ()
    is_typed: bool = False  # the table was pasted, or written as Matlab statements
    like: Dataset | None = None  # the reference dataset: a network's training data, when reading new rows
    inherits_missing_code: bool = False  # `options.missing_code` comes from `like`, not from the user
    implied: dict[str, str] = field(default_factory=dict)  # options that were applied without being given
    raw_cells: dict[str, pd.Series] = field(default_factory=dict)  # by column name
    detection_limits: dict[str, float] = field(default_factory=dict)  # by column name

    def add_ambiguity(
        self, option: str, message: str, *choices: str | int, default: str | None = None
    ) -> None:
        """Record that `option` could be any of `choices`, unless it already has an ambiguity."""
        if all(ambiguity.option != option for ambiguity in self.ambiguities):
            self.ambiguities.append(Ambiguity(option, message, choices, default))

    def create_child(self) -> ReadContext:
        """Return a context with the same options and reference dataset, and no results."""
        child = ReadContext(self.options, like=self.like)
        child._reference_names = self._reference_names
        return child

    def add_raw_cells(self, name: str, raw: pd.Series) -> None:
        self.raw_cells[name] = merge_raw_columns(self.raw_cells.get(name), raw)

    def find_reference_column(self, name: str, *kinds: Kind) -> str | None:
        """The column of `like` that matches `name`, if it has one of `kinds`."""
        if self.like is None or not len(self.like):  # an imported network's empty table has no kinds
            return None
        match = name if name in self.like.roles else self._reference_names.get(normalize_name(name))
        return match if match is not None and self.like.get_kind(match) in kinds else None

    def get_reference_categories(self, name: str) -> frozenset[str]:
        match = self.find_reference_column(name, Kind.CATEGORY)
        return frozenset(self.like.frame[match].cat.categories if self.like and match else ())

    @cached_property
    def _reference_names(self) -> dict[str, str]:
        return {} if self.like is None else self.like.get_names_by_heading()

    def report_progress(self, fraction: float) -> None:
        raise_if_cancelled()
        if self.progress:
            self.progress(fraction)

    def map_parallel[T, R](
        self, function: Callable[[T], R], items: Sequence[T], start: float, end: float
    ) -> list[R]:
        """Return the results of `iter_parallel` as a list. Many items are grouped into fewer tasks."""
        batches = list(batched(items, 1 + len(items) // _MAX_TASK_COUNT, strict=False))
        results = self.iter_parallel(lambda batch: [*map(function, batch)], batches, start, end)
        return list(chain.from_iterable(results))

    def iter_parallel[T, R](
        self, function: Callable[[T], R], items: Sequence[T], start: float, end: float
    ) -> Iterator[R]:
        """Yield `function(item)` in order from a thread pool; progress goes from `start` to `end`."""
        pool = ThreadPoolExecutor(pa.cpu_count())
        try:
            for completed_count, result in enumerate(pool.map(function, items), 1):
                self.report_progress(start + (end - start) * completed_count / len(items))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
