"""The manual's table of contents and its list of search results."""

from html import escape

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from workbench.gui.manual.browser import get_manual_colours
from workbench.gui.manual.library import ManualLocation
from workbench.gui.manual.search import SearchResult, find_matches
from workbench.gui.widgets.basics import as_rich_text
from workbench.i18n import tr

_TARGET_ROLE = Qt.ItemDataRole.UserRole
_HTML_ROLE = Qt.ItemDataRole.UserRole + 1
_RESULT_LINE_COUNT, _RESULT_PADDING = 4, 7


class ContentsTree(QTreeWidget):
    """Lists the pages by group, and the sections of the current page."""

    target_selected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(14)
        self.setAccessibleName(tr("Contents"))
        self.page_items: dict[str, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._emit_target)
        self.itemClicked.connect(self._emit_target)  # the current item too, after the page has been scrolled

    def set_contents(self, groups: dict[str, dict[str, str]]) -> None:
        (bold_font := self.font()).setBold(True)
        for group_title, pages in groups.items():
            self.addTopLevelItem(heading := QTreeWidgetItem([group_title]))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(0, bold_font)
            heading.setForeground(0, QColor(get_manual_colours()["muted"]))
            heading.setSizeHint(0, QSize(0, 2 * self.fontMetrics().height() + 4))
            heading.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
            for path, title in pages.items():
                self.addTopLevelItem(item := _create_item(title, path))
                self.page_items[path] = item

    def show_location(self, location: ManualLocation) -> None:
        page = location.page
        with QSignalBlocker(self):
            page_item = self.page_items.get(page.path)
            for item in self.page_items.values():
                item.setExpanded(False)
            if page_item is None:
                self.setCurrentIndex(QModelIndex())
                return
            if not page_item.childCount():
                for index, section in enumerate(page.sections[1:], 1):
                    title = "    " * (section.level - 2) + section.title
                    page_item.addChild(_create_item(title, ManualLocation(page, index).target))
            page_item.setExpanded(True)
            self.setCurrentItem(page_item.child(location.section_index - 1) or page_item)

    def _emit_target(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and (target := item.data(0, _TARGET_ROLE)):
            self.target_selected.emit(target)


def _create_item(title: str, target: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem([title])
    item.setData(0, _TARGET_ROLE, target)
    item.setToolTip(0, as_rich_text(title.strip()))
    return item


class SearchResultList(QListWidget):
    target_selected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Search results"))
        self.setItemDelegate(_SearchResultDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.currentItemChanged.connect(self._emit_target)
        self.itemClicked.connect(self._emit_target)

    def set_results(self, results: list[SearchResult], query: str) -> None:
        colours = get_manual_colours()
        with QSignalBlocker(self):
            self.clear()
        for result in results:
            page, index = result.location.page, result.location.section_index
            title = page.sections[index].title
            item = QListWidgetItem(f"{title} – {page.title}" if index else title, self)
            heading, snippet = (
                _mark_matches(text, query, colours["match"]) for text in (title, result.snippet)
            )
            page_title = f" – {escape(page.title)}" if index else ""
            item.setData(_TARGET_ROLE, result.location.target)
            item.setData(
                _HTML_ROLE,
                f'<div style="color: {colours["text"]}"><b>{heading}</b>{page_title}</div>'
                f'<div style="color: {colours["muted"]}">{snippet}</div>',
            )

    def _emit_target(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self.target_selected.emit(item.data(_TARGET_ROLE))


def _mark_matches(text: str, query: str, colour: str) -> str:
    """Return `text` as HTML, with the background `colour` behind each match of `query`."""
    parts, position = [], 0
    for start, end in find_matches(text, query):
        match = f'<span style="background-color: {colour}">{escape(text[start:end])}</span>'
        parts += [escape(text[position:start]), match]
        position = end
    return "".join(parts) + escape(text[position:])


class _SearchResultDelegate(QStyledItemDelegate):
    """Paints the first lines of a result's HTML."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, _RESULT_LINE_COUNT * option.fontMetrics.lineSpacing() + 2 * _RESULT_PADDING)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, line_height = get_manual_colours(), option.fontMetrics.lineSpacing()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours["tint"]))
        bounds = option.rect.adjusted(_RESULT_PADDING, _RESULT_PADDING, -_RESULT_PADDING, -_RESULT_PADDING)
        document = QTextDocument(defaultFont=option.font, documentMargin=0, textWidth=bounds.width())
        document.setDefaultStyleSheet(f"div {{ line-height: {line_height}px; -qt-line-height-type: fixed; }}")
        document.setHtml(index.data(_HTML_ROLE))
        painter.save()
        painter.setPen(QColor(colours["border"]))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.translate(bounds.topLeft())
        document.drawContents(painter, bounds.translated(-bounds.topLeft()))
        painter.restore()
