"""Detecting how a table's rows depend on each other: by subject, by declared sets, or as a truth table."""

import math

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.dataset import Dataset, Role, to_categorical
from workbench.data.matching import match_columns
from workbench.data.recipe import Recipe
from workbench.data.roles import is_split_column, split_words
from workbench.data.roles.columns import Columns
from workbench.data.roles.identifiers import SUBJECT_WORDS, find_id_columns
from workbench.training.splitting.duplicates import find_first_duplicates

MIN_ROWS_TO_HOLD_OUT = 20
_MIN_MEDIAN_CLASS_SIZE = 3  # one row for each set
_MAX_INPUT_LEVELS = 10  # an input with more values samples a continuum
_MIN_GROUPS = 3
_MIN_PARENT_GROUPS = 10


def get_column(dataset: Dataset, name: str) -> pd.Series:
    """Return the column of `dataset` that matches `name`."""
    return dataset.frame[match_columns([name], dataset.frame)[0]]


def find_split_column(dataset: Dataset) -> str | None:
    """Return the column that assigns rows to the training, validation and test sets, if there is one."""
    if (column := dataset.source.get("split_column")) in dataset.columns:
        return str(column)
    return next(
        (
            name
            for name in dataset.get_columns_with_role(Role.IGNORED)
            if is_split_column(dataset.frame[name])
        ),
        None,
    )


def is_too_small(row_count: int, classes: Array | None) -> bool:
    """Whether `row_count` labelled rows with the codes `classes` are too few to hold any out."""
    if row_count < MIN_ROWS_TO_HOLD_OUT:
        return True
    return classes is not None and bool(np.median(np.unique_counts(classes).counts) < _MIN_MEDIAN_CLASS_SIZE)


def is_truth_table(dataset: Dataset, recipe: Recipe, rows: Array) -> bool:
    """Whether `rows` have every combination of two or more discrete inputs, each with one target value."""
    inputs, level_counts = match_columns(recipe.inputs, dataset.frame), list[int]()
    for name in inputs:
        level_counts.append(dataset.frame[name].iloc[rows].nunique(dropna=False))
        if level_counts[-1] > _MAX_INPUT_LEVELS or math.prod(level_counts) > len(rows):
            return False
    if sum(level_count > 1 for level_count in level_counts) < 2:
        return False
    table = dataset.frame[[*inputs, *match_columns(recipe.targets, dataset.frame)]].iloc[rows]
    distinct = table.drop_duplicates()
    return len(distinct) == math.prod(level_counts) and not distinct.duplicated(inputs).any()


def find_group_column(dataset: Dataset, recipe: Recipe) -> str | None:
    """Return the ID column whose values repeat. Of several, prefer a subject's, then the finest.

    If it is nested in another, as samples are in patients, return that one.
    """
    candidates, id_columns = [], set(dataset.get_columns_with_role(Role.ID))
    if ignored := dataset.get_columns_with_role(
        Role.IGNORED
    ):  # an ID that the user ignores still links its rows
        id_columns |= set(find_id_columns(Columns(dataset.frame))).intersection(ignored)
    for name in dataset.columns:
        if name in id_columns and name not in recipe.targets:
            group_count, value_count = dataset.frame[name].nunique(), dataset.frame[name].count()
            if _MIN_GROUPS <= group_count < value_count:
                candidates.append(
                    (
                        group_count < 0.9 * value_count,
                        not SUBJECT_WORDS.isdisjoint(split_words(name)),
                        group_count,
                        name,
                    )
                )
    if not candidates:
        return None
    selected = max(candidates)[-1]
    for *_, group_count, name in sorted(candidates, key=lambda candidate: -candidate[2]):
        is_nested = dataset.frame.groupby(selected, observed=True)[name].nunique().max() == 1
        if is_nested and group_count >= _MIN_PARENT_GROUPS:
            selected = name
    return selected


def compute_group_units(dataset: Dataset, column: str) -> Array:
    """Return a unit for each row. Rows share one if they have one value of `column`, or are duplicates."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    row_count, values = len(dataset), to_categorical(get_column(dataset, column))
    # IDs that differ only in letter case or surrounding spaces name one subject.
    groups = np.append(pd.factorize(values.categories.str.strip().str.casefold())[0], -1)[values.codes]
    rows, grouped = np.arange(row_count), np.flatnonzero(groups >= 0)
    edges = np.r_[rows, grouped], np.r_[find_first_duplicates(dataset), row_count + groups[grouped]]
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(2 * row_count, 2 * row_count))
    return np.asarray(connected_components(graph, directed=False)[1][:row_count])
