"""Parsing formatted numbers and missing values. The patterns suit Python's `re` and pyarrow's RE2."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Array
from workbench.data.censoring import BELOW_LIMIT_WORDS, COMPARISON, LIMIT_NAME, NO_DATA_WORDS, NONE_WORDS

# Lower case. The extra `MISSING_WORDS` apply only among numbers and dates: "-" may be a category.
MISSING_MARKERS = ("", "na", "n/a", "nan", "null", "?", "#n/a", "#n/d", "<na>", "\\n")
MISSING_WORDS = (
    *MISSING_MARKERS,
    *"- -- --- – — . .. ... … missing nat -nan n.a. n.a s/d s.d. s/n".split(" "),  # noqa: SIM905
    *"#div/0! #¡div/0! #value! #¡valor! #num! #¡num! #ref! #¡ref! #name? #¿nombre? #null! #¡nulo!".split(" "),  # noqa: SIM905
    *("no data", "sin dato", "sin datos"),
)
# Every word that may stand among numbers, whether it is missing or censored.
NUMERIC_PLACEHOLDERS = (*MISSING_WORDS, *NO_DATA_WORDS, *NONE_WORDS, *BELOW_LIMIT_WORDS)

_SPACE = "[ \u00a0\u202f\u2009]"
_SIGN = "[-+−–]"
_FORTRAN = r"[dD][-+]\d\d+"  # the exponent of 1.5D+00; 3D2 and 1D-4 are more often codes
# "<0.5" and "<LOD" are measurements, though not numbers.
LIMIT = rf"(?:(?:{COMPARISON}|~ ?)-?[\d.,]+(?:[eE][-+]?\d+)?(?: ?%)?|{COMPARISON}{LIMIT_NAME})$"
UNIT = r"(?:%|(?:US|R)?\$|[€£¥₹]|EUR|USD|GBP)"


def _build_number_pattern(decimal: str) -> str:
    group = "[,]" if decimal == "." else "[.]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:(?:{_SPACE}|['’])\d{{3}})+))"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE]{_SIGN}?\d+|{_FORTRAN})?"
    amount = rf"(?:{UNIT}{_SPACE}?{digits}|{digits}(?:{_SPACE}?{UNIT})?)"
    signed = rf"{_SIGN}?{amount}|{UNIT}{_SPACE}?{_SIGN}{digits}|\({amount}\)|{UNIT}{_SPACE}?\({digits}\)"
    return rf"^(?:{signed}|{digits}-|{_SIGN}?(?i:inf|infinity))$"


_NUMBER = {decimal: _build_number_pattern(decimal) for decimal in ".,"}
# The commonest form comes first, only because it is far quicker to match.
_ANY_NUMBER = re.compile("|".join([r"^-?\d+(?:[.,]\d+)?$", *_NUMBER.values()]), re.ASCII)
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_HEAD_SIZE, _SAMPLE_SIZE = 100, 10_000  # cells


def is_number(cell: str) -> bool:
    """Whether a trimmed cell is a number under either decimal mark."""
    return len(cell) < 80 and _ANY_NUMBER.match(cell) is not None


def are_numbers(cells: pa.Array) -> Array:
    """Return a mask of the trimmed `cells` that are numbers under either decimal mark."""
    return match_pattern(cells, _NUMBER["."]) | match_pattern(cells, _NUMBER[","])


def match_pattern(text: pa.Array, pattern: str) -> Array:
    """Return a mask of the cells of `text` that contain the regular expression `pattern`."""
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def match_words(text: pa.Array, spellings: Sequence[str]) -> Array:
    """Return a mask of the cells of `text` that equal one of `spellings`, ignoring case."""
    known = pa.array([spelling.lower() for spelling in spellings], pa.string())
    return pc.is_in(pc.utf8_lower(text), known).to_numpy(zero_copy_only=False)


def match_leading_zeros(text: pa.Array) -> Array:
    """Return a mask of the cells of `text` that start with a zero and another digit, as 007 does."""
    offsets = _get_offsets(text)
    characters = np.frombuffer(get_text_bytes(text) + b"  ", np.uint8)
    is_digit_second = characters[offsets[:-1] + 1] - ord("0") < 10
    return np.asarray((characters[offsets[:-1]] == ord("0")) & is_digit_second & (np.diff(offsets) > 1))


def find_missing_words(
    text: pa.Array, is_missing: Array, ignored: Sequence[str] = ()
) -> tuple[Array, pa.Array]:
    """Return the indices and the text of the missing cells that hold a word. NaN is a value, not a word."""
    if not len(rows := np.flatnonzero(is_missing)):
        return rows, text[:0]
    cells = trim_cells(text.take(rows))
    is_word = ~match_words(cells, ("", "nan", "-nan", *ignored))
    return rows[is_word], cells.filter(is_word)


def trim_cells(text: pa.Array) -> pa.Array:
    """Strip whitespace from each cell of `text`. Nulls become empty strings."""
    return pc.utf8_trim_whitespace(text).fill_null("")


@dataclass(frozen=True)
class DecimalMarkEvidence:
    """The evidence in a column's cells about its decimal mark."""

    detected: frozenset[str] = frozenset()  # each mark that some cell needs to be a number
    ambiguous_cell: str | None = None  # a cell such as 1.234, if no mark is detected


def find_decimal_marks(text: pa.Array) -> DecimalMarkEvidence:
    """Detect the decimal marks that the cells of `text` use."""
    first_cells = [cell.strip() for cell in text[:_HEAD_SIZE].to_pylist() if cell]
    for cell in first_cells[:10]:  # the first cells decide most columns
        if match := re.fullmatch(r"-?\d+([.,])(?:\d\d?|\d{4,})", cell):
            other = "." if match[1] == "," else ","
            if other not in "".join(first_cells):
                return DecimalMarkEvidence(frozenset(match[1]))
    offsets = _get_offsets(text)
    characters = get_text_bytes(text)[offsets[0] : offsets[-1]]
    if b"." not in characters and b"," not in characters:
        return DecimalMarkEvidence()
    sample = _scan_decimal_marks(sample_cells(text))
    return (
        sample if sample != DecimalMarkEvidence() or len(text) <= _SAMPLE_SIZE else _scan_decimal_marks(text)
    )


def sample_cells(text: pa.Array) -> pa.Array:
    """Return at most `_SAMPLE_SIZE` evenly spaced cells of `text`."""
    return (
        text
        if len(text) <= _SAMPLE_SIZE
        else text.take(np.linspace(0, len(text) - 1, _SAMPLE_SIZE, dtype=int))
    )


def _scan_decimal_marks(text: pa.Array) -> DecimalMarkEvidence:
    cells = pc.utf8_ltrim(trim_cells(text), "<>≤≥⩽⩾= \u00a0")  # a detection limit shows its mark too
    point, comma = match_pattern(cells, _NUMBER["."]), match_pattern(cells, _NUMBER[","])
    detected = frozenset(mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any())
    is_ambiguous = point & comma & match_pattern(cells, "[.,]")
    return DecimalMarkEvidence(
        detected, cells[int(is_ambiguous.argmax())].as_py() if is_ambiguous.any() and not detected else None
    )


def cast_numbers(text: pa.Array, decimal: str) -> Array | None:
    """Cast `text` to floats if it has only digits, signs and `decimal`; otherwise return None."""
    cells = _to_decimal_point(text, decimal)
    try:
        cells[:_HEAD_SIZE].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def cast_numbers_with_missing(text: pa.Array, decimal: str, missing_words: Sequence[str]) -> Array | None:
    """As `cast_numbers`, with NaN for `missing_words`. Only cells not ending in a digit match."""
    if text.null_count or not len(text) or not text.buffers()[2]:
        return cast_numbers(text, decimal)
    offsets = _get_offsets(text)
    empty = offsets[1:] == offsets[:-1]
    if not empty.any() and (values := cast_numbers(text, decimal)) is not None:
        return values
    endings = np.frombuffer(text.buffers()[2], np.uint8)[offsets[1:] - 1]
    candidates = np.flatnonzero(empty | (endings < ord("0")) | (endings > ord("9")))
    if not all(
        match_words(trim_cells(text.take(part)), missing_words).all()
        for part in (candidates[:_HEAD_SIZE], candidates)
    ):
        return None
    filled = np.ones(text.offset + len(text), bool)
    filled[text.offset + candidates] = False
    buffers = [pa.py_buffer(np.packbits(filled, bitorder="little")), *text.buffers()[1:]]
    return cast_numbers(pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset), decimal)


def parse_numbers(cells: pa.Array, decimal: str, either_mark: bool = False) -> Array:
    """Trimmed cells as floats, with NaN for each that is no number.

    With `either_mark`, a column typed as 1.5 and 2,5 is read too, unless one of its cells could be both.
    """
    if (values := cast_numbers(cells, decimal)) is not None:
        return values
    other = "." if decimal == "," else ","
    valid = match_pattern(cells, _NUMBER[decimal])
    values = _parse_valid_cells(cells, valid, decimal)
    if either_mark:
        is_valid_with_other = match_pattern(cells, _NUMBER[other])
        if (is_valid_with_other & ~valid).any() and not (
            is_valid_with_other & valid & match_pattern(cells, "[.,]")
        ).any():
            values = np.where(valid, values, _parse_valid_cells(cells, is_valid_with_other, other))
    return values


def _parse_valid_cells(cells: pa.Array, valid: Array, decimal: str) -> Array:
    digits = _to_decimal_point(cells.filter(valid), decimal)
    for symbol in (",", "%", "$"):  # a regular expression is ten times slower, so it is the fallback
        digits = pc.replace_substring(digits, symbol, "")
    if (numbers := cast_numbers(digits, ".")) is None:
        for pattern, replacement in (
            (f"{_SPACE}|['’)€£¥₹]|EUR|USD?|GBP|R", ""),
            ("[−–(]", "-"),
            ("[dD]", "e"),
            ("^(.*)-$", r"-\1"),
        ):
            digits = pc.replace_substring_regex(digits, pattern, replacement)
        numbers = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    values = np.full(len(cells), np.nan)
    values[valid] = numbers
    return values


def _get_offsets(text: pa.Array) -> Array:
    return np.frombuffer(text.buffers()[1], np.int32, len(text) + 1, 4 * text.offset)


def get_text_bytes(text: pa.Array) -> bytes:
    """Return the data buffer of `text`: the bytes of all cells, concatenated."""
    data = text.buffers()[2]
    return data.to_pybytes() if data else b""


def _to_decimal_point(text: pa.Array, decimal: str) -> pa.Array:
    return text if decimal == "." else swap_decimal_marks(text)


def swap_decimal_marks(text: pa.Array) -> pa.Array:
    """Swap points and commas. Cell lengths do not change, so the buffer is translated directly."""
    swapped = pa.py_buffer(get_text_bytes(text).translate(_SWAP_MARKS))
    return pa.Array.from_buffers(text.type, len(text), [*text.buffers()[:2], swapped], offset=text.offset)
