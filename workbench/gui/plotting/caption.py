"""The caption above a plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from workbench.gui.core.theme import Theme
from workbench.gui.widgets.text_elision import elide_text, wrap_text

SEPARATOR = " · "  # in a group, the text after the last one is kept and the text before it is elided
_HEIGHT = 28  # pixels
_MIN_SCALE, _WRAPPED_SCALE = 0.75, 0.85


class Caption(pg.GraphicsWidget):
    """Text that never widens its plot. Alone, it is shrunk and then elided; in a group, it is wrapped."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.text, self._colour = "", QColor(theme.muted)
        self.is_compact = False  # it has no space above and below its text
        self.group_scale: float | None = None
        self._line_count = 1
        self.setFixedHeight(0)

    def show_text(self, text: str) -> None:
        self.text = text
        if self.group_scale is None:
            self.setFixedHeight(_HEIGHT)
        self.update()

    def set_group_layout(self, scale: float, line_count: int, line_height: int) -> None:
        self.group_scale, self._line_count = scale, line_count
        padding = 0 if self.is_compact else max(_HEIGHT - line_height, 0)
        self.setFixedHeight(round(line_count * line_height * scale) + padding)
        self.update()

    def leave_group(self) -> None:
        self.group_scale, self._line_count = None, 1
        self.setFixedHeight(_HEIGHT if self.text else 0)

    def paint(self, painter: QPainter, *_: object) -> None:
        if not self.text:
            return
        painter.setFont(self.getViewWidget().font())
        painter.setPen(self._colour)
        metrics = painter.fontMetrics()
        own_scale = np.clip(self.width() / (metrics.horizontalAdvance(self.text) + 4), _MIN_SCALE, 1)
        scale = self.group_scale or own_scale
        area = QRectF(0, 0, self.width() / scale, self.height() / scale)
        if self.group_scale is None:
            lines = [elide_text(self.text, metrics, int(area.width()))]
        else:
            lines = _wrap_caption(self.text, metrics, int(area.width()), self._line_count)
        painter.scale(scale, scale)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "\n".join(lines))


def fit_caption_group(
    captions: Sequence[Caption], metrics: QFontMetrics, width: float, max_line_count: int
) -> None:
    """Give those of `captions` that have text one scale and line count, for plots of `width` pixels."""
    captions = [caption for caption in captions if caption.text]
    text_width = max((metrics.horizontalAdvance(caption.text) for caption in captions), default=1)
    scale = float(np.clip(width / max(text_width, 1), _WRAPPED_SCALE, 1))
    line_counts = [
        len(_wrap_caption(caption.text, metrics, int(width / scale) + 1, max_line_count))
        for caption in captions
    ]
    for caption in captions:
        caption.set_group_layout(scale, max(line_counts), metrics.height())


def _wrap_caption(text: str, metrics: QFontMetrics, width: int, max_line_count: int) -> list[str]:
    head, _, tail = text.rpartition(SEPARATOR)
    if not head or metrics.horizontalAdvance(text) <= width:
        return wrap_text(text, metrics, width, max_line_count)
    if max_line_count == 1:
        head_width = width - metrics.horizontalAdvance(SEPARATOR + tail)
        has_room = head_width >= width / 3  # otherwise the name matters more
        return [
            elide_text(head, metrics, head_width) + SEPARATOR + tail
            if has_room
            else elide_text(text, metrics, width)
        ]
    return [*wrap_text(head, metrics, width, max_line_count - 1), elide_text(tail, metrics, width)]
