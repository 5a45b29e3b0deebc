"""Finding the columns that put a table's rows in time order, and ranking the rows by them."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.arrays import Array
from workbench.data.dataset import Dataset, Kind, Role, get_column_kind
from workbench.data.matching import match_columns
from workbench.data.readers.inference.dates import MONTHS, parse_dates
from workbench.data.recipe import Recipe
from workbench.data.roles import split_words
from workbench.data.roles.names import get_keywords
from workbench.training.splitting.row_order import compute_row_ranks

_MIN_TIME_STEPS = 10
_MAX_REVERSED_STEPS = 0.02  # the fraction of steps that may go against the order, as mistyped dates do
_MIN_REGULAR_STEPS = 0.7  # the fraction of typical intervals in an evenly sampled series, weekends allowed

CALENDAR_FIELDS = (
    {"year", "yr", "yyyy", "ano", "anio", "anyo"},
    {"quarter", "qtr", "trimestre"},
    {"month", "mnth", "mon", "mo", "mes"},
    {"week", "semana"},
    {"day", "dy", "doy", "dia"},
    {"hour", "hr", "hora"},
    {"minute", "minuto"},
)
_FIELD_NAMES = ("year", "quarter", "month", "week", "day", "hour", "minute")
_CLOCK = r"(?i)^(\d\d?)(?::|\.(?=\d\d\.\d\d))(\d\d)(?:[:.](\d\d(?:\.\d+)?))? ?(?:([ap])\.? ?m\.?)?$"
_DATE_WORDS = {"date", "fecha", "datetime", "timestamp", "period", "periodo"}
_EPOCH_WORDS = {"time", "tiempo", "epoch", "unix", "unixtime", "ts"}
_MIN_EPOCH_SECONDS = 3e8  # 1979
_BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob", "nacimiento"}
_YEAR, _SUBPERIOD = (
    r"(?P<year>(?:1[89]|20)\d\d)",
    r"(?:[mqtsw]?(?P<number>\d\d?)|(?P<name>[a-z]{3})[a-z]*\.?)",
)
# 2000-01, 2000M01, 2000 Q1 and 2000-ene; 01/2000, T1 2000 and enero de 2000.
_PERIODS = re.compile(rf"{_YEAR}[-/. ]?{_SUBPERIOD}"), re.compile(rf"{_SUBPERIOD}(?:[-/. ]| de ){_YEAR}")


def find_time_columns(
    dataset: Dataset, recipe: Recipe, has_groups: bool = False, held_out: Array | None = None
) -> tuple[str, ...]:
    """Return the columns whose dates put the rows in sequence, most significant first; or none.

    They do if the table or its file is sorted by them, or if the rows flagged `held_out` are the latest.
    Unless the table `has_groups`, they also do if it holds several series in turn, or if they are evenly
    spaced.
    """
    for columns in iter_date_columns(dataset, recipe):
        steps = compute_time_steps(dataset, columns)
        if held_out is not None and _are_latest(steps, held_out):
            return columns
        orders = steps, steps[np.argsort(dataset.get_unprepared_rows())]
        if steps.max(initial=0) + 1 >= _MIN_TIME_STEPS and (
            any(map(_is_sorted, orders))
            or (not has_groups and (any(map(_is_panel, orders)) or _is_evenly_spaced(dataset, columns)))
        ):
            return columns
    return ()


def iter_date_columns(dataset: Dataset, recipe: Recipe) -> Iterator[tuple[str, ...]]:
    """Yield each way to date the rows: a date, a period, a timestamp, or a year with its finer fields."""
    calendar: dict[int, str] = {}
    time_words = _DATE_WORDS.union(_EPOCH_WORDS, *CALENDAR_FIELDS)
    for name in dataset.columns:
        if dataset.get_kind(name) is Kind.NUMBER and time_words.isdisjoint(get_keywords(name)):
            continue
        words, column = set(split_words(name)), dataset.frame[name]
        if words & _BIRTH_WORDS or name in recipe.targets or not len(column):
            continue
        if get_column_kind(column) is Kind.NUMBER:
            is_date = bool(words & _DATE_WORDS) and dataset.roles[name] is not Role.INPUT
            if is_date or (words & (_DATE_WORDS | _EPOCH_WORDS) and column.min() >= _MIN_EPOCH_SECONDS):
                yield (name,)
        elif get_column_kind(column) is Kind.DATE or _parse_text(column) is not None:
            yield (name,)
            continue
        if (field := find_calendar_field(name)) and convert_to_times(column) is not None:
            calendar.setdefault(_FIELD_NAMES.index(field), name)
    if 0 in calendar and dataset.get_kind(calendar[0]) is Kind.NUMBER:
        fields = tuple(calendar[field] for field in sorted(calendar))
        yield from [fields] * bool(1500 <= dataset.frame[calendar[0]].median() <= 2200)


def find_calendar_field(name: str) -> str | None:
    """Return the field, from "year" to "minute", that a column called `name` holds; or None."""
    words = set(split_words(name))
    fields = zip(_FIELD_NAMES, CALENDAR_FIELDS, strict=True)
    return next((field for field, spellings in fields if len(words) == 1 and words <= spellings), None)


def parse_clock_times(column: pd.Series) -> pd.Series | None:
    """Return the time since midnight of texts such as 18:00, 18.00.00 or 6:00 PM; None for other columns."""
    if get_column_kind(column) in (Kind.NUMBER, Kind.DATE) or (first := column.first_valid_index()) is None:
        return None
    if not re.match(_CLOCK, str(column[first]).strip()):
        return None
    codes, distinct = pd.factorize(column)
    fields = pd.Series([str(value).strip() for value in distinct], dtype=object).str.extract(_CLOCK)
    if fields[0].hasnans:
        return None
    hours, minutes, seconds = (fields[index].astype(float).fillna(0) for index in range(3))
    hours = hours.where(fields[3].isna(), hours % 12 + 12 * fields[3].isin(["p", "P"]))
    return pd.to_timedelta(3600 * hours + 60 * minutes + seconds, "s").reindex(codes).set_axis(column.index)


def compute_time_steps(dataset: Dataset, columns: tuple[str, ...]) -> Array:
    """Return each row's chronological rank from 0; with no `columns`, that of `compute_row_ranks`.

    Equal dates have equal ranks. A missing date takes that of the previous row.
    """
    if not columns:
        return compute_row_ranks(dataset)
    keys = {}
    for name in match_columns(columns, dataset.frame):
        times = convert_to_times(dataset.frame[name])
        keys[name] = dataset.frame[name] if times is None else times
    return np.asarray(pd.DataFrame(keys).ffill().bfill().groupby(list(keys), dropna=False).ngroup())


def convert_to_times(column: pd.Series) -> pd.Series | None:
    """Return values that sort chronologically, or None if `column` is text that names no times."""
    if get_column_kind(column) in (Kind.NUMBER, Kind.DATE):
        return column
    if (times := _parse_text(column)) is not None:
        return times
    months = column.astype("str").str.strip().str[:3].str.lower().map(MONTHS)
    return months if months.count() == column.count() else None


def _parse_text(column: pd.Series) -> pd.Series | None:
    """Parse periods such as 2000M01, or dates that were kept as text because their order is ambiguous."""
    first = column.iloc[:100].dropna().astype("str").str.strip()
    if first.empty or (_parse_period(first.iloc[0]) is None and not parse_dates(pa.array([first.iloc[0]]))):
        return None
    codes, distinct = pd.factorize(column.astype("str").str.strip())
    candidates = list(parse_dates(pa.array(distinct, pa.string())).values())
    times = (
        max(candidates, key=_is_monotonic)
        if candidates
        else pd.Series(map(_parse_period, distinct), dtype=float)
    )
    return None if times.hasnans else times.reindex(codes).set_axis(column.index)


def _parse_period(text: str) -> float | None:
    """Return 100 times the year, plus the month, quarter or week."""
    for pattern in _PERIODS:
        if match := pattern.fullmatch(text.lower()):
            subperiod = int(match["number"]) if match["number"] else MONTHS.get(match["name"], 0)
            return 100 * int(match["year"]) + subperiod if 1 <= subperiod <= 53 else None
    return None


def _is_monotonic(times: pd.Series) -> bool:
    return bool(times.is_monotonic_increasing or times.is_monotonic_decreasing)


def _is_sorted(steps: Array) -> bool:
    changes = np.diff(steps)
    reversed_count = min(np.count_nonzero(changes > 0), np.count_nonzero(changes < 0))
    # A few long series, one after another, have few reversals too, but a low correlation with the index.
    return bool(
        reversed_count <= _MAX_REVERSED_STEPS * np.count_nonzero(changes)
        and abs(np.corrcoef(steps, np.arange(len(steps)))[0, 1]) > 0.8
    )


def _is_panel(steps: Array) -> bool:
    """Whether most rows are one time step from the previous row, as in one series per country."""
    return bool(np.mean(np.abs(np.diff(steps)) == 1) >= _MIN_REGULAR_STEPS)


def _is_evenly_spaced(dataset: Dataset, columns: tuple[str, ...]) -> bool:
    if len(columns) > 1:
        return True  # calendar fields
    column = dataset.frame[columns[0]]
    if get_column_kind(column) is Kind.NUMBER and set(split_words(columns[0])) <= CALENDAR_FIELDS[0]:
        # An attribute, such as a car's year, has unequal counts.
        return bool(column.value_counts().nunique() == 1)
    times = convert_to_times(column)
    assert times is not None
    intervals = times.dropna().drop_duplicates().sort_values().diff().dropna()
    return bool((intervals / intervals.median()).between(0.85, 1.15).mean() >= _MIN_REGULAR_STEPS)


def _are_latest(steps: Array, mask: Array) -> bool:
    earlier = np.unique(steps[~mask])
    return bool(mask.any() and len(earlier) >= _MIN_TIME_STEPS and earlier[-1] <= steps[mask].min())
