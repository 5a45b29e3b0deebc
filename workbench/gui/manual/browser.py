"""The widget that displays one page of the manual."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from string import Template

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from workbench.gui.core.theme import DARK, get_current_theme
from workbench.gui.manual.page import ManualPage
from workbench.gui.manual.rendering import RenderedPage
from workbench.gui.manual.search import find_matches
from workbench.resources import get_resource_path

_MAX_LINE_WIDTH = 860  # in pixels at a zoom of 100%
_DOCUMENT_MARGIN = 24
_BODY_SCALE = 1.17  # of the application's font size
_FONT_SCALES = {"h1_size": 1.9, "h2_size": 1.4, "h3_size": 1.12, "code_size": 0.9}
_LIGHT_COLOURS = {"link": "#1d56d0", "string": "#18794e", "number": "#a8480b", "match": "#ffe58a"}
_DARK_COLOURS = {"link": "#82aaff", "string": "#7fd6a4", "number": "#f2b276", "match": "#6b5610"}
_WHEEL_STEP = 120  # the angle delta of one notch


def get_manual_colours() -> dict[str, str]:
    """Return the current theme's colours, with those that only the manual uses."""
    theme = get_current_theme()
    return asdict(theme) | (_DARK_COLOURS if theme is DARK else _LIGHT_COLOURS)


class ManualBrowser(QTextBrowser):
    """Shows a page in a centred column. It follows no links itself: the owner handles `anchorClicked`."""

    zoom_requested = Signal(int)  # a number of steps

    def __init__(self, zoom: float) -> None:
        super().__init__(openLinks=False)
        self.zoom = zoom
        self._rendered: RenderedPage | None = None
        self._query = ""
        self.matches: list[QTextCursor] = []  # each selects a highlighted match of the query
        self._wheel_angle = 0
        self._image_timer = QTimer(self, interval=100, singleShot=True)
        self._image_timer.timeout.connect(self._rescale_images)
        self.document().setDocumentMargin(_DOCUMENT_MARGIN)
        self.document().setIndentWidth(24)
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # a table must not break a name in two
        self.setVerticalScrollBarPolicy(
            Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        )  # keeps the column's width fixed

    @property
    def page(self) -> ManualPage | None:
        return self._rendered.location.page if self._rendered else None

    def show_page(self, rendered: RenderedPage, query: str = "", position: int | None = None) -> None:
        """Highlight `query`, and scroll to the character at `position`; by default, to the section."""
        is_new_page = self._rendered is None or rendered.html != self._rendered.html
        self._rendered = rendered
        if is_new_page:
            self._load_document(rendered)
        self.highlight_query(query)
        if position is None:
            self._scroll_to_heading(rendered.section_indices.index(rendered.location.section_index))
        else:
            self._scroll_to_position(position)

    def set_zoom(self, zoom: float) -> None:
        position, self.zoom = self.get_top_position(), zoom
        if self._rendered:
            self._load_document(self._rendered)
            self.highlight_query(self._query)
            self._scroll_to_position(position)

    def highlight_query(self, query: str) -> None:
        self._query = query
        match_format = QTextCharFormat()
        match_format.setBackground(QColor(get_manual_colours()["match"]))
        # Qt counts UTF-16 code units, of which a character above U+FFFF has two.
        text = re.sub(r"[\U00010000-\U0010ffff]", "  ", self.toPlainText()) if query else ""
        self.matches, selections = [], []
        for start, end in find_matches(text, query):
            selections.append(selection := QTextEdit.ExtraSelection())
            self.matches.append(cursor := QTextCursor(self.document()))
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            selection.cursor, selection.format = cursor, match_format
        self.setExtraSelections(selections)

    def get_top_position(self) -> int:
        """Return the position of the first visible character; 0 at the top of the page."""
        is_scrolled = self.verticalScrollBar().value() > 0
        return self.cursorForPosition(QPoint(0, _DOCUMENT_MARGIN)).position() if is_scrolled else 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_margins()
        super().resizeEvent(event)
        self._image_timer.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
            return
        self._wheel_angle += event.angleDelta().y()  # a touchpad sends fractions of a notch
        if step_count := int(self._wheel_angle / _WHEEL_STEP):
            self._wheel_angle = 0
            self.zoom_requested.emit(step_count)

    def _update_margins(self) -> None:
        margin = max(0, round((self.width() - _MAX_LINE_WIDTH * self.zoom) / 2))
        if margin != self.viewportMargins().left():
            self.setViewportMargins(margin, 0, margin, 0)

    def _load_document(self, rendered: RenderedPage) -> None:
        self.setExtraSelections([])
        self.document().clear()  # discards the scaled images too
        self._update_margins()
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _BODY_SCALE * self.zoom)
        sizes = {name: f"{font.pointSizeF() * scale:.1f}pt" for name, scale in _FONT_SCALES.items()}
        fixed_family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        style = Template(get_resource_path("manual.css").read_text(encoding="utf-8"))
        self.document().setDefaultFont(font)
        self.document().setDefaultStyleSheet(
            style.substitute(get_manual_colours() | sizes, fixed_family=fixed_family)
        )
        self.setHtml(rendered.html)

    def loadResource(self, resource_type: int, name: QUrl | str) -> QImage:
        """Return an image at the column's width. Qt would scale it without smoothing."""
        image = self._rendered.images.get(QUrl(name).toString()) if self._rendered else None
        return QImage() if image is None else self._fit_image(image)

    def _fit_image(self, image: QImage) -> QImage:
        width = min(self.viewport().width() - 2 * _DOCUMENT_MARGIN, image.width() * self.zoom)
        ratio = self.devicePixelRatioF()
        scaled = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _rescale_images(self) -> None:
        if self._rendered and self._rendered.images:
            document = self.document()
            for source, image in self._rendered.images.items():
                document.addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(source), self._fit_image(image)
                )
            document.markContentsDirty(0, document.characterCount())

    def _iter_headings(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                yield block
            block = block.next()

    def _scroll_to_heading(self, heading_index: int) -> None:
        """Scroll to a heading, or further if its section's longest match would not be visible."""
        positions = [*(block.position() for block in self._iter_headings()), self.document().characterCount()]
        start, end = positions[heading_index : heading_index + 2]
        self._scroll_to_position(start)
        if matches := [cursor for cursor in self.matches if start <= cursor.selectionStart() < end]:
            best_match = max(matches, key=lambda cursor: len(cursor.selectedText()))
            if (bottom := self.cursorRect(best_match).bottom()) > self.viewport().height():
                scroll_bar = self.verticalScrollBar()
                scroll_bar.setValue(scroll_bar.value() + bottom - self.viewport().height() // 2)

    def _scroll_to_position(self, position: int) -> None:
        self.document().size()  # completes the layout, which sets the scroll bar's range
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        scroll_bar = self.verticalScrollBar()
        top = scroll_bar.value() + self.cursorRect(cursor).top() - _DOCUMENT_MARGIN // 2
        scroll_bar.setValue(top if position else 0)
