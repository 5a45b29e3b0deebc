"""Normalising text whose columns are separated by runs of spaces and tabs."""

import re

import numpy as np
import pyarrow as pa

from workbench.data.readers.text import normalize_newlines

_AS_SPACES = bytes.maketrans(b"\t\v\f", b"   ")
_NO_BREAK_SPACE = "\u00a0".encode()


def collapse_spaces(chunk: bytes) -> bytes:
    """Return `chunk` with one space between the cells of each line, and none at its ends."""
    # Searching for a single byte first is very cheap.
    if (
        _NO_BREAK_SPACE[0] in chunk
    ):  # from a web page. Where a line has other spaces, these are inside its cells
        chunk = re.sub(rb"(?m)^[^ \t\n]+$", lambda line: line[0].replace(_NO_BREAK_SPACE, b" "), chunk)
    if any(blank in chunk for blank in b"\t\v\f"):
        chunk = chunk.translate(_AS_SPACES)
    line_endings = b"\n\r" if b"\r" in chunk else b"\n"
    chunk = _remove_adjacent_spaces(chunk, b" " + line_endings, after=True)
    if _has_trailing_spaces(chunk, line_endings):
        chunk = _remove_adjacent_spaces(chunk, line_endings, after=False)
    # A comment marker is joined to its first word, so that "# x y" has as many cells as the data.
    if b"#" in chunk or b"%" in chunk:
        chunk = re.sub(rb"(?m)^(#|%(?= \D)) ", rb"\1" + _NO_BREAK_SPACE, normalize_newlines(chunk))
    return chunk


def _has_trailing_spaces(chunk: bytes, line_endings: bytes) -> bool:
    text = np.frombuffer(chunk, np.uint8)
    last_characters = (text[np.flatnonzero(text == ending) - 1] for ending in line_endings)
    return chunk.endswith(b" ") or any(ord(" ") in characters for characters in last_characters)


def _remove_adjacent_spaces(chunk: bytes, neighbours: bytes, after: bool) -> bytes:
    """Drop each space that comes after one of `neighbours` or the start; or before one, or the end."""
    text = np.frombuffer(chunk, np.uint8)
    target, adjacent = (slice(1, None), text[:-1]) if after else (slice(-1), text[1:])
    needed = adjacent != neighbours[0]
    for neighbour in neighbours[1:]:
        needed &= adjacent != neighbour
    kept = text != ord(" ")
    kept[target] |= needed
    if kept.all():
        return chunk
    # pyarrow filters by bits, several times as fast as NumPy does by bytes.
    bits = pa.py_buffer(np.packbits(kept, bitorder="little"))
    remaining = pa.array(text).filter(pa.Array.from_buffers(pa.bool_(), len(kept), [None, bits]))
    return remaining.to_numpy().tobytes()
