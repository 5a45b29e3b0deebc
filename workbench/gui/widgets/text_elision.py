"""Text elision that never truncates a number, which would then read as a different value."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

NUMBER_PATTERN = re.compile(r"[-−+]?\d(?:[\d.,\u00a0\u202f]*\d)?(?:[eE][-−+]?\d+)?%?")
_BREAK_PATTERN = re.compile(r" |(?<=[^\W\d])[_-]")


def elide_text(text: str, metrics: QFontMetrics, width: int, at_start: bool = False) -> str:
    """Shorten `text` to `width` pixels, with an ellipsis at its end or, if `at_start`, at its start."""
    if metrics.horizontalAdvance(text) <= width:
        return text
    mode = Qt.TextElideMode.ElideLeft if at_start else Qt.TextElideMode.ElideRight
    kept_length = max(len(metrics.elidedText(text, mode, width)) - 1, 0)
    cut_index = len(text) - kept_length if at_start else kept_length
    for match in NUMBER_PATTERN.finditer(text):
        if match.start() < cut_index < match.end():
            cut_index = match.end() if at_start else match.start()
    return "…" + text[cut_index:] if at_start else text[:cut_index] + "…"


def wrap_text(text: str, metrics: QFontMetrics, width: int, max_line_count: int) -> list[str]:
    """Break `text` into lines of `width` pixels, between words if possible. The last line is elided."""
    lines, remainder = list[str](), " ".join(text.split())
    while len(lines) < max_line_count - 1 and metrics.horizontalAdvance(remainder) > width:
        length = max(len(metrics.elidedText(remainder, Qt.TextElideMode.ElideRight, width)) - 1, 1)
        breaks = [match.end() for match in _BREAK_PATTERN.finditer(remainder, length // 3, length + 1)]
        length = breaks[-1] if breaks else length
        lines.append(remainder[:length].rstrip())
        remainder = remainder[length:].lstrip()
    return [*lines, elide_text(remainder, metrics, width)]
