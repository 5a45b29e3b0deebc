"""Finding a network's columns in new data."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr


def normalize_name(name: object) -> str:
    """Normalise `name` for comparison: ignore case, whitespace and Unicode form."""
    return "".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _normalize_heading(name: object) -> str:
    # the reader strips "#" from a first column, as a comment marker
    return normalize_name(name).removeprefix("#")


def has_columns(expected: Sequence[str], frame: pd.DataFrame) -> bool:
    """Whether `frame` has a column that matches each of `expected`."""
    return set(map(_normalize_heading, expected)) <= set(map(_normalize_heading, frame.columns))


def match_columns(expected: Sequence[str], frame: pd.DataFrame) -> list[str]:
    """Return the column of `frame` that matches each of `expected`, preferring an exact match."""
    present = frame.columns.tolist()
    if len(distinct := set(present)) == len(present) and distinct.issuperset(expected):
        return list(expected)
    similar = defaultdict(list)
    for name in present:
        similar[_normalize_heading(name)].append(name)
    candidates = {name: similar[_normalize_heading(name)] for name in expected}
    found = {
        name: [candidate for candidate in names if candidate == name] or names
        for name, names in candidates.items()
    }
    if missing := [name for name, matches in found.items() if not matches]:
        message = tr(
            "The data has no column {missing}. Its columns are {present}.",
            missing=format_list(missing),
            present=format_list(frame.columns, max_count=20),
        )
        raise WorkbenchError(message, "columns")
    for name, matches in found.items():
        if len(matches) > 1:
            message = tr(
                "Each of {matches} could be “{name}”. Rename one.", matches=format_list(matches), name=name
            )
            raise WorkbenchError(message, "columns")
    return [found[name][0] for name in expected]
