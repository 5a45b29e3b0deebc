"""Ranking the evidence that a column is the label or a target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from workbench.data.dataset import Kind, get_column_kind
from workbench.data.roles.cells import (
    MAX_CLASS_COUNT,
    has_class_codes,
    has_classes,
    has_few_categories,
    is_integer_valued,
    is_relabeling,
)
from workbench.data.roles.columns import Columns
from workbench.data.roles.names import (
    CLASS_WORDS,
    GENERIC_CLASS_WORDS,
    SEX_WORDS,
    get_keywords,
    parse_keywords,
    split_words,
)

_EXPLICIT_WORDS = parse_keywords("target targets objetivo")
_CLASS_NAMES = parse_keywords(
    "variety variedad cultivar outcome diagnosis diagnostico digit digito survived sobrevivio superviviente "
    "churn attrition classification clasificacion"
)
# These name the label only in the last column, where they may also be one word of several.
_OUTCOME_WORDS = parse_keywords(
    "result resultado decision prediction fraud fraude default purchased compra exited approved aprobado "
    "admitted admitido death muerte disease enfermedad diabetes stroke failure fallo spam potability potable "
    "abandono satisfaction satisfaccion satisfied satisfecho"
)
# A "class" column with these values is a fare, which is more often an input than the label.
_FARE_WORDS = parse_keywords("eco economy economica business ejecutiva turista first primera premium")
_PRICE_WORDS = parse_keywords("price precio cost costo coste sales ventas charges salary salario revenue")
_PROPERTY_WORDS = parse_keywords("house home property market vivienda casa inmueble mercado")
_OUTPUT_SYMBOLS = parse_keywords("y t d out yd desired deseada deseado")
_TARGET_WORDS = _EXPLICIT_WORDS | parse_keywords("output salida response respuesta")
_NUMBERED_INPUT = re.compile(r"\b(?:component|input|entrada|feature)[ _]?\d|^[xp]_?\d+\b", re.IGNORECASE)
_NUMBERED_OUTPUT = re.compile(r"[ytd](?:_?\d+)?(?: .*)?", re.IGNORECASE)
_SAMPLE_ROW_COUNT = 2000
_MIN_OVERLAP = 0.65


@dataclass(frozen=True)
class TargetEvidence:
    """The columns with the best evidence. If there are several, the user chooses."""

    candidates: tuple[str, ...] = ()
    is_strong: bool = True

    @property
    def label(self) -> str | None:
        return self.candidates[0] if self.is_strong and len(self.candidates) == 1 else None


def find_label_evidence(columns: Columns, is_headerless: bool) -> TargetEvidence:
    """The best candidates for the label among `columns`, none of which has a role yet."""
    if len(columns) < 2:
        return TargetEvidence()
    if is_headerless:
        return _rank_end_columns(columns)
    if named := _find_named_labels(columns):
        return TargetEvidence(_drop_relabelings([*named, *_find_competing_outcomes(named, columns)], columns))
    generic = _find_class_names(columns, GENERIC_CLASS_WORDS | {"cluster"})
    last = list(columns)[-1]
    is_last_evident = _is_evident_last_column(columns)
    # A flag in the last column is the outcome in many tables, and one more attribute in many others.
    is_last_plausible = _is_discrete(columns[last]) and not SEX_WORDS & get_keywords(last)
    if generic:
        is_competitor = is_last_plausible and (is_last_evident or columns[last].nunique() == 2)
        return TargetEvidence(
            _drop_relabelings([*generic, *[last] * (is_competitor and last not in generic)], columns)
        )
    is_last_named = (_OUTCOME_WORDS | _OUTPUT_SYMBOLS | _TARGET_WORDS) & get_keywords(last)
    if is_last_evident and not is_last_named and get_column_kind(columns[last]) is Kind.CATEGORY:
        return TargetEvidence((*_find_prices(columns), last))
    return TargetEvidence((last,) if is_last_evident or is_last_plausible else (), is_last_evident)


def find_numeric_targets(columns: Columns, has_label: bool) -> list[tuple[str, ...]]:
    """Alternative sets of numeric targets among `columns`: "target 1" and "target 2" are one set."""
    names = columns.find_of_kind(Kind.NUMBER)
    by_stem: dict[str, list[str]] = {}
    for name in columns.select_columns(names).find_named(_TARGET_WORDS):
        words = split_words(name)
        # Beside a label, "response time" is a measurement.
        is_bare = len(words) == 1 or (len(words) == 2 and (words[1].isdecimal() or not has_label))
        if is_bare and words[0] in _TARGET_WORDS:
            by_stem.setdefault(words[0], []).append(name)
    if by_stem:
        explicit = [stem for stem in by_stem if stem in _EXPLICIT_WORDS]
        return [tuple(by_stem[stem]) for stem in explicit or by_stem if len(by_stem[stem]) < len(names)]
    outputs = () if has_label else _find_outputs_after_series(names, columns)
    return [outputs] if outputs else []


def find_second_class_columns(columns: Columns) -> list[str]:
    """The columns that hold classes and are named so. They are never default inputs."""
    return [
        name
        for name in columns.find_named(CLASS_WORDS | {"target", "cluster"})
        if len(get_keywords(name) - {"id"}) == 1 and has_classes(columns[name])
    ]


def _find_outputs_after_series(names: Sequence[str], columns: Columns) -> tuple[str, ...]:
    """The columns that follow numbered inputs: "… (component 1)", "… (component 2)"; or "x1", "x2", "y"."""
    inputs = [name for name in names if _NUMBERED_INPUT.search(name)]
    if len(inputs) < 2 or inputs[-1] == names[-1]:
        return ()
    if not any(name[0] in "xXpP" and len(split_words(name)[0]) == 1 for name in inputs):
        is_separate = not re.search("component|input|entrada|feature", names[-1].lower())
        return (names[-1],) if is_separate and len(inputs) >= len(names) * 2 // 3 else ()
    outputs = tuple(names[len(inputs) :])
    # "x1", "y1", "x2", "y2" are points, and a rising "t" is the time.
    is_time = outputs == ("t",) and columns["t"].is_monotonic_increasing and columns["t"].is_unique
    follows = list(names[: len(inputs)]) == inputs and len(outputs) < len(inputs)
    return outputs if follows and not is_time and all(map(_NUMBERED_OUTPUT.fullmatch, outputs)) else ()


def _find_named_labels(columns: Columns) -> list[str]:
    """The columns whose names say that they hold classes. The name "target" outranks the others."""
    if explicit := _find_class_names(columns, _EXPLICIT_WORDS):
        return explicit
    exact, partial = [], []
    for name in columns.find_named(CLASS_WORDS | _CLASS_NAMES):
        words, column = get_keywords(name), columns[name]
        if not CLASS_WORDS & words:
            exact += [name] * _has_class_name(name, column, _CLASS_NAMES)
        elif words <= CLASS_WORDS | {"id"}:
            exact += [name] * has_classes(column, len(column))
        # "class_name" holds words; "class_size" is a measurement.
        elif split_words(name)[-1] in CLASS_WORDS or get_column_kind(column) is Kind.CATEGORY:
            partial += [name] * has_classes(column, _get_max_class_count(column))
    return exact or partial


def _find_competing_outcomes(named: Sequence[str], columns: Columns) -> list[str]:
    """Outcomes that compete with a column named "class", which may be a class of ticket or of school."""
    if len(named) > 1 or not get_keywords(named[0]) <= {"class", "clase"}:
        return []
    last = list(columns)[-1]
    is_fare = any(_FARE_WORDS & get_keywords(str(value)) for value in columns[named[0]].unique()[:10])
    competitors = []
    for name in columns if is_fare else [last]:
        words = get_keywords(name)
        is_outcome = (_OUTCOME_WORDS | _TARGET_WORDS) & words and columns[name].nunique() == 2
        is_plausible = is_fare and name == last and _is_discrete(columns[name]) and not SEX_WORDS & words
        if name not in named and (is_outcome or is_plausible or (is_fare and _is_price(name, columns[name]))):
            competitors.append(name)
    return competitors


def _find_prices(columns: Columns) -> list[str]:
    named = columns.find_named(_PRICE_WORDS | _PROPERTY_WORDS)
    return [name for name in named if _is_price(name, columns[name])]


def _is_price(name: str, column: pd.Series) -> bool:
    """Whether a numeric column is named as an amount of money, the usual target of a regression."""
    words = get_keywords(name)
    is_named = _PRICE_WORDS & words or (_PROPERTY_WORDS & words and {"value", "valor"} & words)
    return bool(is_named) and get_column_kind(column) is Kind.NUMBER


def _find_class_names(columns: Columns, vocabulary: frozenset[str]) -> list[str]:
    return [n for n in columns.find_named(vocabulary) if _has_class_name(n, columns[n], vocabulary)]


def _has_class_name(name: str, column: pd.Series, vocabulary: frozenset[str]) -> bool:
    words = split_words(name)
    return len(words) == 1 and words[0] in vocabulary and has_classes(column, _get_max_class_count(column))


def _get_max_class_count(column: pd.Series) -> int:
    return min(MAX_CLASS_COUNT, max(2, len(column) // 2))


def _drop_relabelings(names: Sequence[str], columns: Columns) -> tuple[str, ...]:
    """Columns that spell the same classes do not compete. The last that holds words is kept."""
    kept: list[str] = []
    for name in sorted(names, key=lambda name: get_column_kind(columns[name]) is not Kind.NUMBER)[::-1]:
        if not any(is_relabeling(columns[name], columns[other]) for other in kept):
            kept.append(name)
    return tuple(name for name in names if name in kept)


def _is_discrete(column: pd.Series) -> bool:
    return has_few_categories(column) or has_class_codes(column)


def _is_evident_last_column(columns: Columns) -> bool:
    """Whether the last column of a table with a header is the label, although no class word names it."""
    *others, name = columns
    column = columns[name]
    words, is_category = get_keywords(name), get_column_kind(column) is Kind.CATEGORY
    if is_category and all(columns.kinds[other] is Kind.NUMBER for other in others):
        return column.nunique() > 1
    if not _is_discrete(column):
        return False
    is_binary = column.nunique() == 2
    if is_binary and _OUTCOME_WORDS & words:
        return True
    if is_category:
        return words <= _OUTPUT_SYMBOLS | _OUTCOME_WORDS
    if (GENERIC_CLASS_WORDS | CLASS_WORDS) & words:
        return not words & {"size", "count", "number", "tamano", "numero"}
    if len(others) < 2 or SEX_WORDS & words or _TARGET_WORDS & words:
        return False
    are_others_continuous = not any(
        not columns.starts_with_fraction(other) and _is_discrete(columns[other].iloc[:_SAMPLE_ROW_COUNT])
        for other in others
    )
    if words <= _OUTPUT_SYMBOLS:
        return is_binary or are_others_continuous
    return are_others_continuous and set(column.dropna().unique()) in ({0, 1}, {-1, 1})


def _rank_end_columns(columns: Columns) -> TargetEvidence:
    """A file with no header has its classes in the first column or the last."""
    first, *_, last = columns
    if len(columns) == 2:
        ends = [name for name in columns if get_column_kind(columns[name]) is Kind.CATEGORY]
        return TargetEvidence(tuple(ends))
    ends = [name for name in (first, last) if _is_distinct_class_column(name, columns)]
    has_words = [name for name in ends if get_column_kind(columns[name]) is Kind.CATEGORY]
    if len(ends) == 2 and has_words == [last] and set(columns[first].dropna().unique()) == {0, 1}:
        return TargetEvidence((last,))  # a flag does not compete with named classes
    if ends == has_words == [first] and _is_only_count(last, columns):
        return TargetEvidence((first, last))
    return TargetEvidence(_drop_relabelings(ends, columns))


def _is_distinct_class_column(name: str, columns: Columns) -> bool:
    """Whether a column could hold classes, and is not one of many attributes that share their values."""
    column = columns[name]
    if not (has_class_codes(column) or (get_column_kind(column) is Kind.CATEGORY and column.nunique() > 1)):
        return False
    values = set(column.dropna().unique())
    peer_count = 0
    is_numeric = columns.kinds[name] is Kind.NUMBER
    for other, kind in columns.kinds.items():
        if other != name and (kind is Kind.NUMBER) == is_numeric and not columns.starts_with_fraction(other):
            other_values = set(columns[other].iloc[:_SAMPLE_ROW_COUNT].dropna().unique())
            peer_count += len(values & other_values) >= _MIN_OVERLAP * len(values | other_values)
    return 2 * peer_count < len(columns) - 1


def _is_only_count(name: str, columns: Columns) -> bool:
    """Whether a column is the only one of integers, and has few enough to be an outcome."""
    has_few = has_classes(columns[name], _get_max_class_count(columns[name]))
    return has_few and [
        other
        for other in columns
        if not columns.starts_with_fraction(other) and is_integer_valued(columns[other])
    ] == [name]
