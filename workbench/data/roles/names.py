"""Tokenising column names, and the English and Spanish keywords that several rules share."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


def parse_keywords(words: str) -> frozenset[str]:
    return frozenset(words.split())


CLASS_WORDS = parse_keywords(
    "label labels class classes clase clases etiqueta etiquetas species especie especies"
)
GENERIC_CLASS_WORDS = parse_keywords("quality calidad category categoria type tipo group grupo")
SEX_WORDS = parse_keywords("sex sexo gender genero")
DATE_WORDS = parse_keywords("date fecha day dia")
_LOCATION_WORDS = parse_keywords("country pais iso region continent continente market mercado")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_STOP_WORDS = parse_keywords("of the de del la el")


def get_default_name(index: int) -> str:
    """Name the unnamed column at `index`. It is not translated, so saved networks still match it."""
    return f"V{index + 1}"


def has_default_names(names: Iterable[str]) -> bool:
    """Whether `names` are those of a file with no header."""
    return all(name == get_default_name(index) for index, name in enumerate(names))


def split_words(name: str) -> list[str]:
    """The lower-case words of a name, without accents: "CustomerID" has "customer" and "id"."""
    return list(_tokenize_name(name))


@lru_cache(maxsize=2**15)
def get_keywords(name: str) -> frozenset[str]:
    """The set of words in `name`, without articles and prepositions."""
    return frozenset(_tokenize_name(name)) - _STOP_WORDS


def is_location_name(name: str) -> bool:
    return bool(_LOCATION_WORDS & get_keywords(name))


@lru_cache(maxsize=2**15)  # every rule tokenises every name of a table of up to 20,000 columns
def _tokenize_name(name: str) -> tuple[str, ...]:
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(map(str.lower, _WORD.findall(name)))
