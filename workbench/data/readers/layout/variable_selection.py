"""Selecting the input variables, target variables and orientation among a file's matrices.

A declaration (a script's call, a saved network's size) decides first, then conventional names with matching
shapes. Each `find_` function returns the remaining candidates, best first; more than one is an ambiguity.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from workbench.arrays import Array
from workbench.data.readers.layout.matrix import Matrix, VariableDeclarations, is_one_hot
from workbench.data.readers.layout.variable_names import (
    GRID_NAME,
    INPUT_NAME,
    LABEL_NAME,
    OUTPUT_NAME,
    RESULT_NAME,
    TARGET_NAME,
    get_qualifiers,
    get_subset,
    matches_name,
)

Names = tuple[str, ...]
_MAX_PARAMETER_SIDE = 10  # ranges, initial weights and trial samples are at most this long
MIN_SIZE_RATIO = 3  # between the data and a matrix of parameters
_MAX_PREDICTION_ERROR = 0.25  # mean squared error, as a fraction of the target's variance


def _filter_preferred[T](items: Iterable[T], predicate: Callable[[T], object]) -> list[T]:
    """The items that satisfy `predicate`, or all of them if none does."""
    items = list(items)
    return [item for item in items if predicate(item)] or items


def _is_mesh(values: Array) -> bool:
    """Whether all rows or all columns are equal, as in the output of `meshgrid`."""
    return min(values.shape) > 2 and any(
        (side[1] == side[0]).all() and (side == side[0]).all() for side in (values, values.T)
    )


def _is_equal(first: Matrix, second: Matrix) -> bool:
    return first.has_same_values(second) or first.has_same_values(second.transpose())


class VariableSelector:
    """Ranks `matrices` as inputs and targets, using what the file has `declared`."""

    def __init__(self, matrices: Mapping[str, Matrix], declared: VariableDeclarations) -> None:
        self._matrices = matrices
        self._declared = declared
        self._names = [name for name in matrices if name not in declared.auxiliary]

    def find_inputs(self, targets: Names | None) -> list[Names]:
        """`targets` are those that the user chose, if any. Empty if no variable is numeric."""
        calls = [call for call in self._declared.calls if call.inputs not in (targets or ())]
        if calls:
            calls = _filter_preferred(calls, lambda call: (call.targets,) == targets)
            return list(dict.fromkeys((call.inputs,) for call in calls))
        names = self._filter_inputs(targets or ())
        if compatible := [name for name in names if self.get_network_orientation(name)]:
            candidates: list[Names] = [(name,) for name in self._drop_duplicates(compatible)]
        else:
            candidates = self._group_vectors(names)
        return self._rank_inputs(candidates, targets) if len(candidates) > 1 else candidates

    def find_targets(self, inputs: Names) -> list[str]:
        """Return the candidate target variables for `inputs`, best first."""
        calls = [call for call in self._declared.calls if (call.inputs,) == inputs]
        if declared := [call.targets for call in calls if call.targets]:
            return list(dict.fromkeys(declared))
        compatible = [name for name in self._names if self._can_be_target(name, inputs)]
        sizes = {network.output_count for network in self._declared.networks}
        counts = self._get_sample_counts(inputs)
        sized = [
            name for name in compatible if any(self._get_size(name) / count in sizes for count in counts)
        ]
        named = (
            [name for name in compatible if matches_name(TARGET_NAME, name)]
            or [name for name in compatible if self._is_target(name)]
            or [name for name in compatible if matches_name(OUTPUT_NAME, name)]
            or sized
        )
        named = _filter_preferred(named, sized.__contains__)
        return self._drop_duplicates(
            _filter_preferred(named, lambda n: get_qualifiers(n) == get_qualifiers(inputs[0]))
        )

    def find_orientation(self, inputs: Names, targets: Names) -> str | None:
        """None if neither a declaration nor the shapes decide it."""
        if len(inputs) == 1 and (declared := self._get_declared_orientation(inputs[0])):
            return declared
        first, *others = (self._matrices[name] for name in (*inputs, *targets))
        rows, columns = first.values.shape
        if first.is_vector and others and all(max(first.values.shape) in m.values.shape for m in others):
            return "columns" if rows == 1 else "rows"
        fit_rows, fit_columns = (all(n in other.values.shape for other in others) for n in (rows, columns))
        if fit_rows != fit_columns:
            return "rows" if fit_rows else "columns"
        for name in targets:
            values = self._matrices[name].values
            if is_one_hot(values) != is_one_hot(values.T) and values.shape == first.values.shape:
                return "rows" if is_one_hot(values) else "columns"
        if first.row_names or first.column_names:
            return "columns" if first.row_names else "rows"
        return None

    def _get_size(self, name: str) -> int:
        return int(self._matrices[name].values.size)

    def get_network_orientation(self, name: str) -> str | None:
        """The orientation in which `name` has several samples of a saved network's input size."""
        rows, columns = self._matrices[name].values.shape
        sizes = {network.input_count for network in self._declared.networks}
        if rows in sizes and columns > 1:
            return "columns"
        return "rows" if columns in sizes and rows > 1 else None

    def _get_declared_orientation(self, name: str) -> str | None:
        called = (call.orientation for call in self._declared.calls if call.inputs == name)
        return next(called, None) or self._matrices[name].orientation or self.get_network_orientation(name)

    def _get_sample_counts(self, inputs: Names) -> set[int]:
        shape = self._matrices[inputs[0]].values.shape
        orientation = self._get_declared_orientation(inputs[0]) if len(inputs) == 1 else None
        return ({shape[orientation == "columns"]} if orientation else set(shape)) - {1}

    def _can_be_target(self, name: str, inputs: Names) -> bool:
        first, matrix = self._matrices[inputs[0]], self._matrices[name]
        subset, input_subset = get_subset(name) or "train", get_subset(inputs[0]) or "train"
        return (
            name not in (*inputs, *first.row_names, *first.column_names)
            and matrix.values.dtype.kind != "M"  # t may be dates
            and subset == input_subset
            and not matches_name(RESULT_NAME, name)
            and not self._get_sample_counts(inputs).isdisjoint(matrix.values.shape)
        )

    def _filter_inputs(self, targets: Names) -> list[str]:
        """The numeric variables, without those that are evidently something other than training inputs."""
        matrices = self._matrices
        names = [name for name in self._names if matrices[name].is_numeric and name not in targets]
        stacked = [matrices[name] for name in names if not matrices[name].is_vector]
        components = {part for matrix in stacked for part in (*matrix.row_names, *matrix.column_names)}
        exclusions: tuple[Callable[[str], bool], ...] = (
            lambda name: self._get_size(name) == 1,
            self._is_target,
            components.__contains__,
            lambda name: matches_name(GRID_NAME, name) or _is_mesh(matrices[name].values),
            lambda name: get_subset(name) in ("validation", "test"),
            lambda name: self._is_result(name, targets),
        )
        for is_excluded in exclusions:
            names = [name for name in names if not is_excluded(name)] or names
        return names

    def _is_target(self, name: str) -> bool:
        """By name. Samples of one class, as in `class1`, are not labels."""
        matrix = self._matrices[name]
        return matches_name(TARGET_NAME, name) or (
            matches_name(LABEL_NAME, name)
            and (matrix.is_vector or is_one_hot(matrix.values) or is_one_hot(matrix.values.T))
        )

    def _has_inputs(self, name: str) -> bool:
        """Whether another variable of the same length could be the inputs that `name` is the response to."""
        matrix = self._matrices[name]
        return any(
            max(matrix.values.shape) in self._matrices[other].values.shape
            and (matrix.is_vector or not self._matrices[other].is_vector or matches_name(INPUT_NAME, other))
            for other in self._names
            if other != name
        )

    def _is_result(self, name: str, targets: Names) -> bool:
        """Whether `name` holds outputs or errors. A vector `y` beside `x` may be a second input instead."""
        matrix = self._matrices[name]
        if name.lower() == "e":
            return any(map(self._is_target, self._names)) and "d" not in map(str.lower, self._names)
        if not matches_name(OUTPUT_NAME, name):
            return matches_name(RESULT_NAME, name)
        paired = [other for other in self._names if other.lower() == name.lower().replace("y", "x")]
        if name in paired or not any(self._matrices[x].is_vector and matrix.is_vector for x in paired):
            return self._has_inputs(name)
        expected = (self._matrices[other] for other in targets or filter(self._is_target, self._names))
        return any(
            np.mean(np.subtract(matrix.values, target.values, dtype=float) ** 2)
            < _MAX_PREDICTION_ERROR * target.values.var()
            for target in expected
            if target.is_numeric and target.values.shape == matrix.values.shape
        )

    def _drop_duplicates(self, names: Sequence[str]) -> list[str]:
        """Of variables with equal values, the one with a conventional name, or else the last."""
        kept: list[str] = []
        by_preference = sorted(names, key=lambda name: matches_name(INPUT_NAME, name))
        for name in reversed(by_preference):
            if not any(_is_equal(self._matrices[name], self._matrices[other]) for other in kept):
                kept.append(name)
        return [name for name in names if name in kept]

    def _group_vectors(self, names: Sequence[str]) -> list[Names]:
        """Each matrix by itself, and vectors of one length together, unless a matrix has that length."""
        tables = [name for name in names if not self._matrices[name].is_vector]
        sides = {side for name in tables for side in self._matrices[name].values.shape}
        has_named_table = any(matches_name(INPUT_NAME, name) for name in tables)
        groups: dict[int, list[str]] = {}
        for name in names:
            is_candidate = self._get_size(name) not in sides or (
                not has_named_table and matches_name(INPUT_NAME, name)
            )
            if self._matrices[name].is_vector and is_candidate:
                group = groups.setdefault(self._get_size(name), [])
                if not any(self._is_copy(name, earlier) for earlier in group):
                    group.append(name)
        return [*((name,) for name in self._drop_duplicates(tables)), *map(tuple, groups.values())]

    def _is_copy(self, name: str, source: str) -> bool:
        """Whether the vector `name` was assigned from `source`, as in `z = x`, and still equals it."""
        matrix = self._matrices[name]
        return source in self._list_sources(name) and _is_equal(matrix, self._matrices[source])

    def _list_sources(self, name: str) -> set[str]:
        """The variables that `name` was assigned from, directly or through other copies."""
        sources: set[str] = set()
        pending = [name]
        while pending:
            if matrix := self._matrices.get(pending.pop()):
                pending += {*matrix.row_names, *matrix.column_names} - sources
                sources.update(pending)
        return sources

    def _rank_inputs(self, candidates: list[Names], targets: Names | None) -> list[Names]:
        def has_targets(names: Names) -> bool:
            if targets:
                return all(self._can_be_target(target, names) for target in targets)
            return any(self._is_target(t) or matches_name(OUTPUT_NAME, t) for t in self.find_targets(names))

        def is_named(names: Names) -> bool:
            return any(matches_name(INPUT_NAME, name) for name in names)

        sizes = {names: sum(map(self._get_size, names)) for names in candidates}
        paired = [names for names in candidates if has_targets(names)]
        largest = max(sizes.values())

        def is_parameter(names: Names) -> bool:
            matrix = self._matrices[names[0]]
            is_small = max(matrix.values.shape) <= _MAX_PARAMETER_SIDE or (
                matrix.is_vector and len(names) == 1
            )
            ratio = 1 if matrix.is_vector and len(names) == 1 else MIN_SIZE_RATIO
            is_declared = names in paired and is_named(names)
            return is_small and not is_declared and sizes[names] < largest >= ratio * sizes[names]

        candidates = [names for names in candidates if not is_parameter(names)]
        candidates.sort(key=lambda names: (names not in paired, not is_named(names), -sizes[names]))
        best, *alternatives = candidates
        if best in paired:
            alternatives = [
                names
                for names in alternatives
                if (is_named(names) and (names in paired or sizes[names] >= sizes[best]) and not targets)
                or (names in paired and is_named(names) == is_named(best))
            ]
        elif is_named(best):
            alternatives = [names for names in alternatives if is_named(names) or sizes[names] > sizes[best]]
        return [best, *alternatives]
