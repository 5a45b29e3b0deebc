"""The targets and inputs that a dataset's roles offer to a supervised network."""

from collections.abc import Sequence

import pandas as pd

from workbench.data.dataset import AUTO_IGNORED, Dataset, Kind, Role, get_column_kind
from workbench.data.preparation.steps import find_leaking_columns, find_lineage
from workbench.data.roles.cells import has_class_codes, has_few_categories, is_relabeling
from workbench.data.roles.columns import Columns
from workbench.data.roles.identifiers import is_id_name, is_nominal_code, is_year
from workbench.data.roles.inference import find_target_evidence
from workbench.data.roles.names import get_keywords, parse_keywords
from workbench.data.roles.results import find_result_columns, is_split_column
from workbench.data.roles.targets import find_numeric_targets

_CALENDAR_WORDS = parse_keywords("quarter trimestre month mnth mes week semana day dia")
_MAX_UNSORTED_CORRELATION = 0.8  # between a year and the row index


def find_target_candidates(dataset: Dataset) -> tuple[str, ...]:
    """The plausible targets of a dataset that has no label or target, in table order; empty if none."""
    if {Role.LABEL, Role.TARGET} & set(dataset.roles.values()) or not len(dataset):
        return ()
    columns, auto_ignored = Columns(dataset.frame), _get_auto_ignored(dataset)
    unassigned = [name for name in columns if dataset.roles[name] is Role.INPUT or name in auto_ignored]
    evidence = find_target_evidence(columns, unassigned)
    alternatives = find_numeric_targets(columns.select_columns(unassigned), has_label=False)
    candidates = {name for targets in alternatives for name in targets}
    candidates.update(evidence.candidates if evidence.is_strong or not candidates else ())
    return tuple(name for name in columns if name in candidates)


def find_competing_targets(dataset: Dataset) -> tuple[str, ...]:
    """The candidates, if there are several and the user has not set their roles."""
    candidates = find_target_candidates(dataset) if _get_auto_ignored(dataset) else ()
    return candidates if len(candidates) > 1 and not _get_auto_ignored(dataset).isdisjoint(candidates) else ()


def is_class_column(dataset: Dataset, name: str) -> bool:
    """Whether column `name` is the label, or a candidate for it whose numbers are class codes."""
    if dataset.roles[name] is Role.LABEL:
        return True
    return has_class_codes(dataset.frame[name]) and name in find_target_candidates(dataset)


def with_target(dataset: Dataset, name: str) -> Dataset:
    """`dataset` with column `name` as its label if it holds classes, and otherwise as its target."""
    holds_classes = dataset.get_kind(name) is not Kind.NUMBER or is_class_column(dataset, name)
    previous = dict.fromkeys(
        (*dataset.get_columns_with_role(Role.LABEL), *dataset.get_columns_with_role(Role.TARGET)),
        Role.IGNORED,
    )
    return dataset.with_roles(previous | {name: Role.LABEL if holds_classes else Role.TARGET})


def select_supervised_inputs(dataset: Dataset, targets: Sequence[str]) -> tuple[str, ...]:
    """The default inputs for predicting `targets`, in table order.

    These are the columns with the role INPUT, and the categories of few values, years and other targets that
    only inference ignored, unless they would leak a target. If there are none, they are the coordinates.
    Columns derived from a target are left out. So are those that a target is derived from, unless they are
    the only inputs, as when a network learns a formula.
    """
    inputs = set(dataset.get_columns_with_role(Role.INPUT))
    if auto_ignored := _get_auto_ignored(dataset) - set(targets):
        columns = Columns(dataset.frame)
        for name in auto_ignored - set(find_result_columns(columns)):
            column = columns[name]
            if (_is_attribute(column) or _is_year_attribute(column, columns)) and not any(
                _leaks_target(column, columns[target]) for target in targets
            ):
                inputs.add(name)
    independent = inputs - {*targets, *find_leaking_columns(dataset.steps, inputs, targets)}
    inputs = independent or inputs.intersection(find_lineage(dataset.steps, targets))
    if inputs <= set(targets):
        inputs = {
            name
            for name in dataset.get_columns_with_role(Role.COORDINATE)
            if dataset.get_kind(name) is Kind.NUMBER
        }
    return tuple(name for name in dataset.columns if name in inputs and name not in targets)


def _get_auto_ignored(dataset: Dataset) -> set[str]:
    return {name for name in dataset.source.get(AUTO_IGNORED, ()) if dataset.roles.get(name) is Role.IGNORED}


def _is_attribute(column: pd.Series) -> bool:
    is_discrete = has_few_categories(column) or has_class_codes(column)
    return is_discrete and not (
        is_split_column(column) or is_nominal_code(column) or is_id_name(str(column.name))
    )


def _is_year_attribute(column: pd.Series, columns: Columns) -> bool:
    """Whether `column` is a year that describes each row, as a car's does, and not one that dates it."""
    if not is_year(column) or column.nunique() < 2:
        return False
    if len(get_keywords(str(column.name))) == 1:  # "year built" has no month, and orders no split
        has_finer_field = any(
            len(words) == 1 and words <= _CALENDAR_WORDS for words in map(get_keywords, columns)
        )
        dates = (columns[name] for name in columns.find_of_kind(Kind.DATE))
        if (
            has_finer_field
            or column.is_unique
            or any((date.dt.year == column).mean() > 0.9 for date in dates)
        ):
            return False
    ranks = column.dropna().rank().reset_index(drop=True)
    return bool(abs(ranks.corr(ranks.index.to_series())) <= _MAX_UNSORTED_CORRELATION)


def _leaks_target(column: pd.Series, target: pd.Series) -> bool:
    """Whether `column` respells `target`, or was derived from it, as "price band" is from "price"."""
    if is_relabeling(column, target):
        return True
    if not get_keywords(str(column.name)) & (get_keywords(str(target.name)) - {"v"}):
        return False
    groups = target.groupby(column, observed=True)
    if get_column_kind(target) is not Kind.NUMBER:
        return bool((groups.nunique() <= 1).all())
    ranges = groups.agg(["min", "max"]).dropna().sort_values("min")
    return bool((ranges["min"].to_numpy()[1:] >= ranges["max"].to_numpy()[:-1]).all())
