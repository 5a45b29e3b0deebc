"""The manual's reader: the page, the contents, the search and the history."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSplitter, QToolButton, QVBoxLayout, QWidget

from workbench.gui.core.jobs import CoalescingRunner
from workbench.gui.core.preferences import get_preference, set_preference
from workbench.gui.manual.browser import ManualBrowser
from workbench.gui.manual.library import (
    CONTENTS_TARGET,
    is_external_link,
    join_link,
    list_contents,
    resolve_target,
)
from workbench.gui.manual.rendering import RenderedPage, render_page
from workbench.gui.manual.search import MAX_RESULT_COUNT, SearchResult, search_manual
from workbench.gui.manual.sidebar import ContentsTree, SearchResultList
from workbench.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    ErrorLabel,
    create_card,
    create_label,
    create_row,
    create_tool_button,
    populate_layout,
)
from workbench.i18n import get_language, tr

_ZOOM_PERCENTAGES = ("70", "80", "90", "100", "110", "125", "150", "175", "200", "250")
_DEFAULT_ZOOM = "100"
_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class HistoryEntry:
    target: str  # as requested, so that it resolves again in another language
    position: int | None = None  # of the first visible character when the page was left


@dataclass
class NavigationHistory:
    entries: list[HistoryEntry] = field(default_factory=list)
    index: int = -1


class ManualReader(QWidget):
    """Pages are parsed and searched in jobs. `history` outlives the widget, which a new theme recreates."""

    title_changed = Signal(str)

    def __init__(self, history: NavigationHistory) -> None:
        super().__init__()
        self._history, self._language_code = history, get_language().code
        self._page_runner, self._search_runner = CoalescingRunner(self), CoalescingRunner(self)
        self._displayed_index: int | None = None  # the history entry that the browser shows
        zoom = get_preference("manual_zoom")
        self._zoom_index = _ZOOM_PERCENTAGES.index(zoom if zoom in _ZOOM_PERCENTAGES else _DEFAULT_ZOOM)
        self.browser = ManualBrowser(int(_ZOOM_PERCENTAGES[self._zoom_index]) / 100)
        self.contents, self.results = ContentsTree(), SearchResultList()
        self.search_field = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.search_field.setAccessibleName(tr("Search the manual"))
        self.result_summary, self.error_label = create_label(role="muted", wrap=True), ErrorLabel()
        self.language_note = ElidedLabel(tr("This page is only available in English."), "muted")
        self._build_layout()
        self.browser.anchorClicked.connect(self._follow_link)
        self.browser.zoom_requested.connect(self.change_zoom)
        self.contents.target_selected.connect(self.open_target)
        self.results.target_selected.connect(self.open_target)
        self.search_field.textChanged.connect(self._start_search)
        self.search_field.returnPressed.connect(partial(self._select_result, 1))
        self._add_shortcuts(self._focus_search, _Key.Find)
        self._add_shortcuts(self._reset_zoom, "Ctrl+0")

    def open_target(self, target: str) -> None:
        """Show `target`, a link relative to `docs/`, and add it to the history."""
        history = self._history
        self._store_position()
        if history.entries and history.entries[history.index].target == target:
            history.entries[history.index] = HistoryEntry(target)
        else:
            history.index += 1
            history.entries[history.index :] = [HistoryEntry(target)]
        self.load_current_entry()

    def move_in_history(self, offset: int) -> None:
        if 0 <= self._history.index + offset < len(self._history.entries):
            self._store_position()
            self._history.index += offset
            self.load_current_entry()

    def load_current_entry(self) -> None:
        history, language_code = self._history, self._language_code
        entry, self._displayed_index = history.entries[history.index], None
        self.back_button.setEnabled(history.index > 0)
        self.forward_button.setEnabled(history.index < len(history.entries) - 1)
        self._page_runner.cancel()
        self._page_runner.request_job(
            lambda _: (
                render_page(resolve_target(entry.target, language_code)),
                list_contents(language_code),
            ),
            lambda result: self._show_page(*result, entry.position),
            self.error_label.show_message,
        )

    def change_zoom(self, step_count: int) -> None:
        self._zoom_index = min(max(self._zoom_index + step_count, 0), len(_ZOOM_PERCENTAGES) - 1)
        set_preference("manual_zoom", percentage := _ZOOM_PERCENTAGES[self._zoom_index])
        self.browser.set_zoom(int(percentage) / 100)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc clears the search, and the arrow keys in its field select a result."""
        if event.key() == Qt.Key.Key_Escape:
            self.search_field.clear()
        elif self.search_field.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._select_result(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton):
            self.move_in_history(-1 if event.button() == Qt.MouseButton.BackButton else 1)

    def _build_layout(self) -> None:
        move, zoom = self.move_in_history, self.change_zoom
        self.back_button = self._create_button("arrow-left", tr("Back"), partial(move, -1), "Alt+Left")
        self.forward_button = self._create_button("arrow-right", tr("Forward"), partial(move, 1), "Alt+Right")
        toolbar = create_row(
            self.back_button,
            self.forward_button,
            self._create_button(
                "home-outline", tr("Contents"), partial(self.open_target, CONTENTS_TARGET), "Alt+Home"
            ),
            STRETCH,
            self.language_note,
            STRETCH,
            self._create_button("magnify-minus-outline", tr("Zoom out"), partial(zoom, -1), "Ctrl+-"),
            self._create_button("magnify-plus-outline", tr("Zoom in"), partial(zoom, 1), "Ctrl++", "Ctrl+="),
            spacing=4,
        )
        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(
            create_card(self.search_field, self.result_summary, self.contents, self.results, margin=8)
        )
        splitter.addWidget(create_card(toolbar, self.error_label, self.browser, spacing=2, margin=6))
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([290, 800])
        populate_layout(QVBoxLayout(self), [splitter], margin=8)
        for widget in (self.results, self.result_summary, self.language_note):
            widget.hide()
        self.setFocusProxy(self.browser)

    def _create_button(
        self, icon_name: str, title: str, on_click: Callable[[], object], *keys: str
    ) -> QToolButton:
        button = create_tool_button(f"mdi6.{icon_name}", title, on_click)
        button.setToolTip(
            f"{title} ({QKeySequence(keys[0]).toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        self._add_shortcuts(button.click, *keys)
        return button

    def _add_shortcuts(self, callback: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> None:
        for key in keys:
            QShortcut(QKeySequence(key), self).activated.connect(callback)

    def _store_position(self) -> None:
        if (index := self._displayed_index) is not None:
            entries = self._history.entries
            entries[index] = replace(entries[index], position=self.browser.get_top_position())

    def _show_page(
        self, rendered: RenderedPage, groups: dict[str, dict[str, str]], position: int | None
    ) -> None:
        page, self._displayed_index = rendered.location.page, self._history.index
        self.error_label.show_message()
        if not self.contents.page_items:
            self.contents.set_contents(groups)
        self.contents.show_location(rendered.location)
        language_code = self._language_code
        self.language_note.setVisible(language_code != "en" and not page.path.startswith(f"{language_code}/"))
        self.browser.show_page(rendered, self.search_field.text(), position)
        self.title_changed.emit(page.title)

    def _follow_link(self, url: QUrl) -> None:
        if is_external_link(url.toString()):
            QDesktopServices.openUrl(url)
        elif page := self.browser.page:
            self.open_target(join_link(page.path, url.toString()))

    def _reset_zoom(self) -> None:
        self.change_zoom(_ZOOM_PERCENTAGES.index(_DEFAULT_ZOOM) - self._zoom_index)

    def _focus_search(self) -> None:
        self.search_field.setFocus()
        self.search_field.selectAll()

    def _start_search(self, query: str) -> None:
        language_code = self._language_code
        self._search_runner.cancel()
        if query.strip():
            self._search_runner.request_job(
                lambda _: search_manual(query, language_code),
                partial(self._show_results, query),
                self.error_label.show_message,
            )
        else:
            self._show_results("", [])

    def _show_results(self, query: str, results: list[SearchResult]) -> None:
        self.results.set_results(results, query)
        if not results:
            self.result_summary.setText(tr("No section has all of these words."))
        elif len(results) == MAX_RESULT_COUNT:
            self.result_summary.setText(tr("The best {n} sections", n=len(results)))
        else:
            self.result_summary.setText(tr("Sections found: {n}", n=len(results)))
        self.contents.setVisible(not query)
        for widget in (self.results, self.result_summary):
            widget.setVisible(bool(query))
        self.browser.highlight_query(query)

    def _select_result(self, offset: int) -> None:
        if result_count := self.results.count():
            self.results.setCurrentRow(max(self.results.currentRow() + offset, 0) % result_count)
