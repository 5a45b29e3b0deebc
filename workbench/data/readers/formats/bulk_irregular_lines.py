"""Repairing the lines of a large file that are not complete rows, as the general reader would."""

import re
from dataclasses import dataclass, field

import numpy as np

from workbench.data.readers.context import ReadContext
from workbench.data.readers.formats.delimited import split_text
from workbench.data.readers.layout.table import format_row_excerpt
from workbench.data.readers.options import SPACES
from workbench.data.readers.text import normalize_newlines

_COMMENT = re.compile(rb'# [A-Za-z][^"\0]*')


@dataclass
class IrregularLines:
    """The irregular lines of one chunk. Line indices start at 0 in each chunk."""

    removed_count: int = 0  # the skipped lines and the blank ones
    skipped: list[int] = field(default_factory=list)
    first_skipped: str = ""
    short: list[int] = field(default_factory=list)


def repair_lines(
    chunk: bytes, header: bytes, width: int, trailing_count: int, context: ReadContext
) -> tuple[bytes, IrregularLines]:
    """Remove blank lines, comments and repeats of `header` from `chunk`, and pad short rows."""
    separator, irregular, kept = context.resolved["separator"].encode(), IrregularLines(), []
    can_pad = context.resolved["separator"] != SPACES
    chunk, copied_end = normalize_newlines(chunk).removesuffix(b"\n") + b"\n", 0
    for index, start, end in _find_suspect_lines(chunk, separator, width + trailing_count, header):
        kept.append(chunk[copied_end:start])
        line, copied_end = chunk[start:end], end + 1
        if not line.strip(separator + b" \t"):
            irregular.removed_count += 1
        elif line == header or (line[:1] == b"#" and _COMMENT.fullmatch(line)):
            text = line.decode(context.resolved["encoding"]).encode()
            if not irregular.skipped:
                irregular.first_skipped = format_row_excerpt(
                    split_text(text, separator.decode(), ReadContext(context.options)), [0]
                )
            irregular.skipped.append(index)
            irregular.removed_count += 1
        elif (
            can_pad
            and (missing_count := width + trailing_count - 1 - line.count(separator)) > 0
            and b'"' not in line
        ):
            if missing_count > trailing_count:
                irregular.short.append(index)
            kept.append(line + separator * missing_count + b"\n")
        else:
            kept.append(line + b"\n")
    return b"".join([*kept, chunk[copied_end:]]), irregular


def _find_suspect_lines(chunk: bytes, separator: bytes, cell_count: int, header: bytes) -> list[list[int]]:
    """Return the index, start and end of each line that may be short, blank, a comment or `header`."""
    characters = np.frombuffer(chunk, np.uint8)
    ends = np.flatnonzero(characters == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    separator_counts = np.add.reduceat(characters == separator[0], starts, dtype=np.int32)
    is_suspect = np.isin(characters[starts], list(b"# \t\n" + separator + header[:1]))
    indices = np.flatnonzero(is_suspect | (separator_counts < cell_count - 1))
    return np.column_stack([indices, starts[indices], ends[indices]]).tolist()
