"""Columns of geographic or projected coordinates."""

import pandas as pd

from workbench.data.dataset import Kind, get_column_kind
from workbench.data.roles.columns import Columns
from workbench.data.roles.names import get_keywords, parse_keywords

_EVIDENT_WORDS = parse_keywords(
    "latitude latitud lattitude longitude longtitude easting northing coord coords "
    "coordinate coordinates coordenada coordenadas xcoord ycoord coordx coordy xutm yutm utmx utmy utme utmn"
)
# "utm_source" is a marketing campaign, so these need numbers.
_PROJECTION_WORDS = parse_keywords("utm wgs etrs")
_LATITUDE_WORDS = parse_keywords("lat latitude latitud lattitude")
# "longitud" and "long" are also lengths, so these need a latitude with the same qualifiers.
_LONGITUDE_WORDS = parse_keywords("lon long lng longitud longitude")
_EAST_WORDS = parse_keywords("x e east este oeste")
_NORTH_WORDS = parse_keywords("y n north norte")
_ANGLE_WORDS = parse_keywords(
    "deg degree degrees grados dec decimal decimales dd gms dms gps geo n s e w o north south east "
    "west norte sur este oeste"
)
_EASTING_RANGE = 1e5, 7.5e6  # metres: UTM, and Gauss-Krüger with its zone prefix
_NORTHING_RANGE = 1e5, 1e7
_MIN_PLAIN_NORTHING = 1e6
_JOINED_ANGLES = frozenset(axis + unit for axis in ("lat", "lon", "long") for unit in ("dd", "deg", "dec"))
_VOCABULARY = _EVIDENT_WORDS.union(
    _PROJECTION_WORDS, _JOINED_ANGLES, _LATITUDE_WORDS, _LONGITUDE_WORDS, _EAST_WORDS, _NORTH_WORDS
)


def find_coordinate_columns(columns: Columns) -> list[str]:
    """The columns that locate the samples, in table order."""
    words = {
        name: get_keywords(name)
        for name in columns.find_named(_VOCABULARY)
        if columns.kinds[name] is not Kind.DATE
    }
    found = {name for name in words if _is_evident_coordinate(name, columns)}
    for pair in _find_pairs(words, _LATITUDE_WORDS, _LONGITUDE_WORDS, _ANGLE_WORDS):
        found.update(pair)
    for east, north in _find_pairs(words, _EAST_WORDS, _NORTH_WORDS, frozenset()):
        # Plain "x" and "y" are ordinary variables unless their values are those of a UTM zone.
        is_plain = not words[north] & {"north", "norte"}
        northings = (_MIN_PLAIN_NORTHING, _NORTHING_RANGE[1]) if is_plain else _NORTHING_RANGE
        if _is_within(columns[east], *_EASTING_RANGE) and _is_within(columns[north], *northings):
            found.update((east, north))
    return [name for name in columns if name in found]


def _is_evident_coordinate(name: str, columns: Columns) -> bool:
    words = get_keywords(name)
    if _EVIDENT_WORDS & words:
        return not words & {"number", "numero", "count"}
    if _PROJECTION_WORDS & words or _JOINED_ANGLES & words:
        return columns.kinds[name] is Kind.NUMBER
    return words - _ANGLE_WORDS in ({"lat"}, {"lon"}, {"lng"}) and _is_within(columns[name], -360, 360)


def _find_pairs(
    words: dict[str, frozenset[str]], first: frozenset[str], second: frozenset[str], ignored: frozenset[str]
) -> list[tuple[str, str]]:
    """Pairs of names that have a word of `first` and of `second`, and otherwise differ only by `ignored`."""
    firsts = {keywords - first - ignored: name for name, keywords in words.items() if keywords & first}
    return [
        (firsts[qualifiers], name)
        for name, keywords in words.items()
        if keywords & second and (qualifiers := keywords - second - ignored) in firsts
    ]


def _is_within(column: pd.Series, minimum: float, maximum: float) -> bool:
    """Tests the median, so that a mistyped cell or a missing-value code does not count."""
    return get_column_kind(column) is Kind.NUMBER and bool(minimum <= column.iloc[:1000].median() <= maximum)
