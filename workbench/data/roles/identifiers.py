"""Columns that identify rows or subjects, and numbers that are codes and not quantities."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from workbench.data.dataset import Kind, get_column_kind
from workbench.data.roles.cells import is_integer_valued
from workbench.data.roles.columns import Columns
from workbench.data.roles.names import (
    CLASS_WORDS,
    DATE_WORDS,
    GENERIC_CLASS_WORDS,
    SEX_WORDS,
    get_default_name,
    get_keywords,
    has_default_names,
    parse_keywords,
    split_words,
)

_ID_WORDS = parse_keywords("id uuid guid identifier identificador dni nif")
_NUMBER_WORDS = parse_keywords("no nr nro n num number numero code codigo cod clave folio")
# These name an ID only when they are the whole name and no value repeats: "heat index" is a measurement.
_SERIAL_WORDS = parse_keywords(
    "index idx indice no nr nro num number numero row rowid rownames fila obs observation observacion code "
    "codigo cod key clave serial sample muestra case caso record registro subject sujeto patient paciente "
    "participant participante customer cliente student alumno station estacion name nombre folio"
)
# Singular nouns only: "Nro. de encuesta" is an ID, and "Nro. de encuestas" is a count.
_RECORD_WORDS = _SERIAL_WORDS | parse_keywords(
    "instance instancia survey encuesta questionnaire cuestionario order orden pedido invoice factura ticket "
    "account cuenta phone telefono employee empleado policy poliza file expediente ficha historia clinica "
    "matricula serie sequence seq entry item lab laboratorio laboratory analysis analisis inventario control "
    "sl sr transaction transaccion reference referencia ref document documento"
)
SUBJECT_WORDS = parse_keywords(
    "well pozo borehole sondeo piezometer piezometro noria patient paciente sujeto subj participant "
    "participante station estacion individual individuo volunteer voluntario respondent encuestado donor "
    "donante proband"
)
# These may also name an ordinary category, as a school subject, a tumour's site or a kind of animal do.
_AMBIGUOUS_SUBJECT_WORDS = parse_keywords(
    "subject site sitio person persona user usuario customer cliente student alumno estudiante speaker "
    "hablante plot parcela sample muestra specimen especimen household hogar point punto animal mouse "
    "raton rat rata chick cow vaca player jugador athlete atleta employee empleado mix mixture mezcla"
)
_SUBJECT_QUALIFIERS = _NUMBER_WORDS | parse_keywords(
    "name nombre key ref sampling muestreo monitoring monitoreo observation observacion weather meteorologica"
)
_NON_SUBJECT_VALUES = parse_keywords(
    "primavera verano otono invierno seca lluviosa humeda lluvias estiaje yes no si true false "
    "control healthy sano"
)
_NAME_WORDS = parse_keywords("name nombre code codigo cod clave key")
_TIME_WORDS = parse_keywords("time timestamp datetime epoch unix unixtime ts tiempo date fecha")
_POSTCODE_WORDS = parse_keywords("zip zipcode postcode postal postalcode plz pincode codpostal fips ubigeo")
_YEAR_WORDS = parse_keywords("year yr ano anio anyo")
_AXIS_WORDS = parse_keywords(
    "x y z t time tiempo day days dia dias hour hours hora horas month mes week semana age edad depth "
    "profundidad dose dosis distance distancia s min h m cm mm km kg"
)
# A name that `_is_named_id` or `is_nominal_code` accepts has one of these words, apart from "#".
_ID_VOCABULARY = _ID_WORDS.union(
    _NUMBER_WORDS, _SERIAL_WORDS, SUBJECT_WORDS, _AMBIGUOUS_SUBJECT_WORDS, _NAME_WORDS, ["unnamed"]
)
_CODE_VOCABULARY = _ID_WORDS.union(
    _NUMBER_WORDS, _POSTCODE_WORDS, DATE_WORDS, _YEAR_WORDS, _TIME_WORDS, ["cp", "p"]
)
_CODED_VALUE = re.compile(r".*\d.*|[A-Z]{1,3}")
_MIN_AMBIGUOUS_SUBJECT_COUNT = 3
_MIN_UNCODED_SUBJECT_COUNT = 12
_MIN_RECORD_NUMBER = 100_000


def is_id_name(name: str) -> bool:
    """Whether `name` starts or ends with a word such as "id" or "uuid"."""
    if _ID_WORDS.isdisjoint(get_keywords(name)):
        return False
    words = split_words(name)
    return words[0] in _ID_WORDS or words[-1] in _ID_WORDS


def is_serial_name(name: str) -> bool:
    """Whether `name` is one for row or record numbers, such as "sample no" or "#"."""
    words = get_keywords(name)
    is_spelled = bool(words) and words <= _SERIAL_WORDS and name != "NO"  # which is nitric oxide
    return is_spelled or name in ("#", "N°", "Nº", "n°", "nº")


def find_id_columns(columns: Columns) -> list[str]:
    """The columns that identify a row, or the subject that several rows share."""
    if len(columns) < 2:
        return []
    first = next(iter(columns))
    candidates = {first, "#", *columns.find_named(_ID_VOCABULARY)}
    return [
        name
        for name, kind in columns.kinds.items()
        if name in candidates
        and kind is not Kind.DATE
        and not (CLASS_WORDS | {"cluster"}) & get_keywords(name)
        and (_is_named_id(name, columns[name]) or (name == first and _is_leading_id(columns)))
        # "ID" is also an inner diameter.
        and (kind is not Kind.NUMBER or is_integer_valued(columns[name]))
    ]


def find_nominal_codes(columns: Columns) -> set[str]:
    """The columns for which `is_nominal_code` holds."""
    return {name for name in columns.find_named(_CODE_VOCABULARY) if is_nominal_code(columns[name])}


def is_nominal_code(column: pd.Series) -> bool:
    """A postcode, a calendar year, a date kept as a number, or a category's ID: no quantity to train on."""
    name = str(column.name)
    words = get_keywords(name)
    if get_column_kind(column) is not Kind.NUMBER:
        return bool(_POSTCODE_WORDS & words) or words in ({"date"}, {"fecha"})
    # "cp" is also chest pain, and "Cp" a heat capacity.
    is_abbreviated_postcode = name.replace(".", "").replace(" ", "") in ("CP", "cp")
    if _POSTCODE_WORDS & words or _is_record_number(words) or (is_id_name(name) and not CLASS_WORDS & words):
        return is_integer_valued(column)
    if is_abbreviated_postcode:
        return is_integer_valued(column) and bool(column.dropna().between(1000, 99_999).all())
    # A spreadsheet counts days from 1900: these are the years 1954 to 2064.
    is_day_number = bool(DATE_WORDS & words) and bool(column.dropna().between(20_000, 60_000).all())
    return is_day_number or is_year(column) or _is_unix_time(column) or words in ({"date"}, {"fecha"})


def _is_named_id(name: str, column: pd.Series) -> bool:
    words = get_keywords(name)
    if is_id_name(name):
        # "sex_id" and "category_id" code an ordinary category, by which rows must not be grouped.
        return not (SEX_WORDS | GENERIC_CLASS_WORDS) & words or column.dropna().is_unique
    if _is_subject(words, column):
        return True
    if words and words <= _NAME_WORDS and column.nunique() >= _MIN_UNCODED_SUBJECT_COUNT:
        return True
    if is_serial_name(name) or (
        split_words(name)[:1] == ["unnamed"] and get_column_kind(column) is Kind.NUMBER
    ):
        return column.dropna().is_unique
    if _is_record_number(words):
        return 2 * column.nunique() > column.count()
    is_numbered = (
        bool(_NUMBER_WORDS & words) and len(words) > 1 and len(column) >= 10 and is_integer_valued(column)
    )
    return is_numbered and bool((np.diff(np.sort(column)) == 1).all())


def _is_record_number(words: frozenset[str]) -> bool:
    nouns = words - _NUMBER_WORDS
    return bool(nouns) and nouns < words and nouns <= _RECORD_WORDS


def _is_subject(words: frozenset[str], column: pd.Series) -> bool:
    nouns = words - _SUBJECT_QUALIFIERS
    if not nouns or not nouns <= SUBJECT_WORDS | _AMBIGUOUS_SUBJECT_WORDS:
        return False
    is_ambiguous, values = not nouns & SUBJECT_WORDS, column.dropna().unique()
    if len(values) < (_MIN_AMBIGUOUS_SUBJECT_COUNT if is_ambiguous else 2):
        return False
    if get_column_kind(column) is Kind.NUMBER:
        return len(values) > 2 or set(values) != {0, 1}  # a flag that tells patients from controls
    texts = [str(value) for value in values[:100]]
    if any(get_keywords(text) and get_keywords(text) <= _NON_SUBJECT_VALUES for text in texts):
        return False
    if not is_ambiguous or all(map(_CODED_VALUE.fullmatch, texts)):
        return True
    return len(values) >= _MIN_UNCODED_SUBJECT_COUNT and nouns != {"animal"}


def _is_leading_id(columns: Columns) -> bool:
    """Whether the first column identifies rows, whatever its name."""
    name, second_name = islice(columns, 2)
    column = columns[name]
    if get_column_kind(column) is not Kind.NUMBER:
        return (
            get_column_kind(column) is Kind.TEXT and not is_nominal_code(column) and column.dropna().is_unique
        )
    if name == "NO" or not is_integer_valued(column):
        return False
    if name == get_default_name(0) and second_name != get_default_name(1):
        return column.is_unique  # pandas and R write their row numbers under a blank name
    numbers = columns.find_of_kind(Kind.NUMBER)
    if len(column) < 10 or len(numbers) < 3:
        return False
    if (np.diff(column) == 1).all():
        return not _AXIS_WORDS & get_keywords(name) and not is_year(column)
    return has_default_names(columns) and _has_record_numbers(column, map(columns.get, numbers[1:]))


def _has_record_numbers(column: pd.Series, others: Iterable[pd.Series]) -> bool:
    """Long, unrounded, nearly unique integers, far larger than the values of every other column."""
    median = column.median()
    return bool(
        median >= _MIN_RECORD_NUMBER
        and column.nunique() > 0.85 * len(column)
        and (column % 10 == 0).mean() < 0.5
        and all(100 * abs(other.iloc[:100].max()) < median for other in others)
    )


def _is_unix_time(column: pd.Series) -> bool:
    """Whether `column` counts seconds, or ms, µs or ns, from 1970 to dates between 1979 and 2100."""
    if not _TIME_WORDS & get_keywords(str(column.name)):
        return False
    minimum, maximum = column.min(), column.max()
    return any(3e8 * scale <= minimum and maximum <= 4.1e9 * scale for scale in (1, 1e3, 1e6, 1e9))


def is_year(column: pd.Series) -> bool:
    """Whether `column` is named as a year and holds integers from 1500 to 2200."""
    is_named = bool(_YEAR_WORDS & get_keywords(str(column.name)))
    return is_named and is_integer_valued(column) and bool(column.dropna().between(1500, 2200).all())
