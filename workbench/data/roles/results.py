"""Columns that describe a training run and not the samples: split columns and exported results."""

import re
from itertools import pairwise, takewhile

import pandas as pd

from workbench.data.dataset import SPLIT_NAMES, Kind, get_column_kind
from workbench.data.roles.cells import is_integer_valued
from workbench.data.roles.columns import Columns
from workbench.data.roles.names import CLASS_WORDS, get_keywords, parse_keywords, split_words

_SET_WORDS = parse_keywords("set subset split partition usage conjunto particion")
_SET_FLAGS = {("train",): True, ("is", "train"): True, ("is", "training"): True, ("is", "test"): False}
_TRUTH_VALUES = dict.fromkeys(("1", "1.0", "t", "true", "yes", "sí"), True) | dict.fromkeys(
    ("0", "0.0", "f", "false", "no"), False
)
_GROUP_NAMES = {"cluster", "cluster name", "group", "grupo", "nombre del grupo"}
# The columns that an exported table gains, in both languages. "neuron 2" is a second network's.
_PREDICTED = re.compile(r"(?:predicted|predicción de) (.+?)( \d+|)")
_WINNERS = re.compile(
    r"(?:neuron|neurona|cluster|grupo|map (?:row|column)|(?:fila|columna) del mapa)(?: \d+)?"
)
_DISTANCE = re.compile(r"(?:distance|distancia)(?: \d+)?")
_CLUSTERS = re.compile(r"(cluster|cluster name|grupo|nombre del grupo)(?: \d+)?")


def is_group_name(name: str) -> bool:
    """Whether `name` names a column of clusters or groups, which may mix names and numbers."""
    return " ".join(split_words(name)) in _GROUP_NAMES


def to_subset_names(column: pd.Series) -> pd.Series:
    """Return `column`, with a flag such as "is_train" spelled as "train" and "test"."""
    is_train = _SET_FLAGS.get(tuple(split_words(str(column.name))))
    if is_train is None or column.nunique() != 2:
        return column
    flags = column.astype("str").str.strip().str.lower().map(_TRUTH_VALUES)
    is_training_row = flags == is_train
    # In a table of journeys, "train" is true for a minority.
    if flags.hasnans or is_training_row.mean() < 0.5:
        return column
    return is_training_row.map({True: "train", False: "test"}).astype("category")


def get_subset_names(column: pd.Series) -> set[str | None]:
    """Return the subsets ("train", "validation", "test") in `column`; None for any other value."""
    return {SPLIT_NAMES.get(str(name).strip().lower()) for name in column.dropna().unique()}


def is_split_column(column: pd.Series) -> bool:
    """Whether `column` assigns rows to the training, validation and test sets."""
    column = to_subset_names(column)
    if get_column_kind(column) is not Kind.CATEGORY or None in (sets := get_subset_names(column)):
        return False
    # Under another name, "test" and blanks could be a treatment and its controls.
    are_blanks_training = (
        "test" in sets and column.hasnans and bool(_SET_WORDS & get_keywords(str(column.name)))
    )
    return {"train"} < sets or are_blanks_training


def find_split_columns(columns: Columns) -> list[str]:
    flags = columns.find_named({words[-1] for words in _SET_FLAGS})
    candidates = {*flags, *columns.find_of_kind(Kind.CATEGORY)}
    return [
        name
        for name in columns
        if name in candidates and is_split_column(columns[name]) and not CLASS_WORDS & get_keywords(name)
    ]


def find_result_columns(columns: Columns) -> list[str]:
    """The columns that exporting a network's table has added, in table order."""
    found = set(_find_predictions_and_winners(columns))
    # A clusterer without prototypes exports no distance, so only their position identifies its clusters.
    trailing = takewhile(
        lambda name: name in found or _is_cluster_column(columns[name]), reversed(list(columns)[1:])
    )
    found.update(list(trailing))
    return [name for name in columns if name in found]


def _is_cluster_column(column: pd.Series) -> bool:
    match = _CLUSTERS.fullmatch(str(column.name))
    # A user's own "grupo" holds words; an exported one holds numbers.
    return match is not None and (
        is_integer_valued(column) or (match[1] != "grupo" and get_column_kind(column) is not Kind.NUMBER)
    )


def _find_predictions_and_winners(columns: Columns) -> list[str]:
    """A prediction of another column; or winners, their distance, and any cluster after it."""
    if not columns.find_named({"predicted", "prediccion", "distance", "distancia"}):
        return []
    found, run, names = list[str](), list[str](), list(columns)
    for previous, name in pairwise(["", *names]):
        predicted = _PREDICTED.fullmatch(name)
        sources = (predicted[1], predicted[1] + predicted[2]) if predicted else ()
        if source := next((each for each in sources if each in columns), None):
            found += [name] * (
                get_column_kind(columns[name]) is not Kind.NUMBER
                or _is_unrounded(columns[name])
                or (is_integer_valued(columns[name]) and is_integer_valued(columns[source]))
            )
        elif run and _DISTANCE.fullmatch(name) and run[0] != names[0]:  # they follow the table's own columns
            found += [*run, name] * (
                _is_unrounded(columns[name]) or set(columns[name].dropna().unique()) == {0}
            )
        elif previous in found and is_group_name(name):
            found.append(name)
        run = [*run, name] if _WINNERS.fullmatch(name) else []
    return found


def _is_unrounded(column: pd.Series) -> bool:
    """A measured value has a few decimals, and a computed one has them all."""
    first = column.dropna().iloc[:50]
    return get_column_kind(column) is Kind.NUMBER and bool((first != first.round(9)).any())
