"""Giving every column of a table its default role."""

from collections.abc import Mapping, Sequence

import pandas as pd

from workbench.data.dataset import Kind, Role
from workbench.data.roles.cells import (
    has_class_codes,
    has_few_categories,
    is_binary,
    is_relabeling,
)
from workbench.data.roles.columns import Columns
from workbench.data.roles.coordinates import find_coordinate_columns
from workbench.data.roles.identifiers import find_id_columns, find_nominal_codes
from workbench.data.roles.names import SEX_WORDS, get_keywords, has_default_names
from workbench.data.roles.results import find_result_columns, find_split_columns, is_group_name
from workbench.data.roles.targets import (
    TargetEvidence,
    find_label_evidence,
    find_numeric_targets,
    find_second_class_columns,
)

# Categories are default inputs if there are this many for each numeric input, as in a questionnaire.
_CATEGORIES_PER_NUMBER = 5


def infer_roles(frame: pd.DataFrame, declared: Mapping[str, Role] | None = None) -> dict[str, Role]:
    """Return a role for every column of `frame`. The roles in `declared` are kept."""
    columns = Columns(frame)
    declared = dict(declared or {})
    roles = (
        dict.fromkeys(find_id_columns(columns), Role.ID)
        | dict.fromkeys(find_coordinate_columns(columns), Role.COORDINATE)
        | dict.fromkeys(find_split_columns(columns), Role.IGNORED)
        | declared
    )
    if not {Role.LABEL, Role.TARGET} & set(roles.values()):
        roles |= _infer_target_roles(columns, [name for name in columns if name not in roles])
    roles = dict.fromkeys(find_result_columns(columns), Role.IGNORED) | roles
    unassigned = columns.select_columns(n for n in columns if n not in roles and columns.has_values(n))
    coordinates = [
        name
        for name, role in roles.items()
        if role is Role.COORDINATE and name not in declared and columns.kinds[name] is Kind.NUMBER
    ]
    labels = [columns[name] for name, role in roles.items() if role is Role.LABEL]
    inputs = _select_default_inputs(unassigned, labels, coordinates, Role.INPUT in declared.values())
    roles |= dict.fromkeys(inputs, Role.INPUT)
    return {name: roles.get(name, Role.IGNORED) for name in columns}


def find_target_evidence(columns: Columns, unassigned: Sequence[str]) -> TargetEvidence:
    """The best candidates for the label among the `unassigned` names. Exported clusters rank last."""
    results = find_result_columns(columns)
    excluded = {*results, *find_split_columns(columns)}
    unusable = excluded | find_nominal_codes(columns)
    candidates = columns.select_columns(n for n in unassigned if n not in unusable and columns.has_values(n))
    evidence = find_label_evidence(
        candidates, has_default_names(name for name in columns if name not in excluded)
    )
    clusters = [name for name in results if name in unassigned and is_group_name(name)]
    if (
        not clusters
        or evidence.label
        or len(evidence.candidates) > 1
        or find_numeric_targets(candidates, False)
    ):
        return evidence
    categories = [
        name
        for name in candidates.find_of_kind(Kind.CATEGORY)
        if has_few_categories(candidates[name]) and not SEX_WORDS & get_keywords(name)
    ]
    # "cluster name" only respells "cluster", where the table has both.
    return TargetEvidence((*categories, clusters[0]))


def _infer_target_roles(columns: Columns, unassigned: Sequence[str]) -> dict[str, Role]:
    evidence = find_target_evidence(columns, unassigned)
    if len(evidence.candidates) > 1:
        return {
            name: Role.IGNORED
            for name in evidence.candidates
            if columns.kinds[name] is not Kind.NUMBER or has_class_codes(columns[name])
        }
    roles = {evidence.label: Role.LABEL} if evidence.label else {}
    results = find_result_columns(columns)
    remaining = columns.select_columns(
        name for name in unassigned if name not in roles and name not in results
    )
    alternatives = find_numeric_targets(remaining, has_label=bool(roles))
    targets = alternatives[0] if len(alternatives) == 1 else ()
    if not roles and len(targets) == 1 and is_binary(columns[targets[0]]):
        return {targets[0]: Role.LABEL}
    return roles | dict.fromkeys(targets, Role.TARGET)


def _select_default_inputs(
    columns: Columns, labels: Sequence[pd.Series], coordinates: list[str], has_declared_inputs: bool
) -> list[str]:
    """The measurements among `columns`; failing those, `coordinates`, categories or numeric codes."""
    codes = find_nominal_codes(columns)
    excluded = codes.union(
        find_second_class_columns(columns), *(_find_numbered_copies(columns, label) for label in labels)
    )
    numbers = [name for name in columns.find_of_kind(Kind.NUMBER) if name not in excluded]
    categories = [name for name in columns.find_of_kind(Kind.CATEGORY) if name not in codes]
    if has_declared_inputs:
        return numbers
    if numbers and len(categories) >= _CATEGORIES_PER_NUMBER * len(numbers):
        return numbers + [
            name
            for name in categories
            if has_few_categories(columns[name])
            and not any(is_relabeling(columns[name], label) for label in labels)
        ]
    return numbers or coordinates or categories or columns.find_of_kind(Kind.NUMBER)


def _find_numbered_copies(columns: Columns, label: pd.Series) -> list[str]:
    """The numeric columns that respell `label`, as "diagnosis_code" does "diagnosis"."""
    words = get_keywords(str(label.name))
    return [
        name
        for name in columns.find_of_kind(Kind.NUMBER)
        if words < get_keywords(name) and is_relabeling(columns[name], label)
    ]
