"""The view of a table that the role rules share."""

from collections.abc import Iterable, Iterator, Mapping, Set
from copy import copy
from typing import Self

import pandas as pd

from workbench.data.dataset import Kind, get_column_kinds
from workbench.data.roles.names import get_keywords


class Columns(Mapping[str, pd.Series]):
    """A frame's columns by name.

    A Series is built on first use, since that is slow beside a rule. So a rule that visits every column of a
    wide table first narrows them down by `kinds`, `find_named` or their first value.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        self.kinds = get_column_kinds(frame)
        self._keywords = {name: get_keywords(name) for name in self.kinds}
        self._all_words = frozenset().union(*self._keywords.values())
        self._frame, self._series = frame, dict[str, pd.Series]()
        first_row = frame.iloc[:1].to_numpy(object, na_value=None).ravel().tolist()
        self._first_values = dict(zip(self.kinds, first_row, strict=False))

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._series:
            self._series[name] = self._frame[name]
        return self._series[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.kinds)

    def __len__(self) -> int:
        return len(self.kinds)

    def __contains__(self, name: object) -> bool:
        return name in self.kinds

    def select_columns(self, names: Iterable[str]) -> Self:
        """Return a view that lists only `names`."""
        selected = copy(self)
        selected.kinds = {name: self.kinds[name] for name in names}
        return selected

    def find_named(self, vocabulary: Set[str]) -> list[str]:
        """Return the names that have a word of `vocabulary`, in table order."""
        if self._all_words.isdisjoint(vocabulary):
            return []
        return [name for name in self.kinds if not vocabulary.isdisjoint(self._keywords[name])]

    def find_of_kind(self, kind: Kind) -> list[str]:
        return [name for name, own in self.kinds.items() if own is kind]

    def has_values(self, name: str) -> bool:
        return self._first_values.get(name) is not None or bool(self[name].notna().any())

    def starts_with_fraction(self, name: str) -> bool:
        """Whether the first value is a number but no integer, so that the column holds no codes."""
        value = self._first_values.get(name)
        return isinstance(value, float) and not value.is_integer()
