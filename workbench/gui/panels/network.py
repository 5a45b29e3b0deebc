"""The panel of the current network: its tabs, timeline and settings."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QSplitter, QStackedWidget, QTabWidget, QWidget

import workbench.gui.tabs
from workbench.gui.cards.card import ViewCard
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.view_context_provider import ViewContextProvider
from workbench.gui.core.discovery import find_declarations
from workbench.gui.manual.links import HELP_ICON, open_manual
from workbench.gui.manual.topics import TAB_TOPICS
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.controls.settings import SettingsSidebar
from workbench.gui.tabs.controls.timeline import Timeline
from workbench.gui.views.base import ViewContext
from workbench.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    create_column,
    create_row,
    create_tool_button,
    populate_layout,
)
from workbench.i18n import tr

_SPLITTER_WIDTHS = [900, 264]  # of the tabs and the settings
_SPLITTER_HEIGHTS = [170, 450]  # of the project tree and the settings, when they share a column


class NetworkPanel(QWidget):
    """A tab is built when it is first shown, and only the visible tab is updated."""

    def __init__(self, context: AppContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._tab_types: list[type[Tab]] = find_declarations(workbench.gui.tabs, "TABS")
        self.context_provider = ViewContextProvider(context, self)
        self.tabs = QTabWidget(elideMode=Qt.TextElideMode.ElideNone)
        for tab_type in self._tab_types:
            self.tabs.addTab(QStackedWidget(), tr(tab_type.title))
        self.help_button = create_tool_button(HELP_ICON, tr("Help on this tab"), self._open_tab_help)
        self.tabs.setCornerWidget(corner := create_row(self.help_button))
        corner.setContentsMargins(0, 0, 6, 9)  # level with the tabs' captions
        self.timeline, self.settings = Timeline(context), SettingsSidebar(context)
        self.caption, shortcut_label = (
            ElidedLabel(role="heading"),
            ElidedLabel(_format_shortcut_hints(context), "muted"),
        )
        self._headline = create_row(self.caption, STRETCH, shortcut_label, margin=4)
        self.banner_host = create_column(self.tabs, spacing=2)  # a banner below the tabs moves no control
        main_column = create_column(self._headline, self.banner_host, self.timeline, spacing=4)
        main_column.setContentsMargins(8, 2, 8, 0)
        self._splitter = splitter = QSplitter(handleWidth=1)
        splitter.addWidget(main_column)
        splitter.addWidget(self.settings)
        splitter.setCollapsible(0, False)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes(_SPLITTER_WIDTHS)
        populate_layout(QHBoxLayout(self), [splitter])
        self.open_tab("train")
        self.tabs.currentChanged.connect(self._update_current_tab)
        self.context_provider.changed.connect(self._set_view_context)
        context.presentation_toggled.connect(self._apply_presentation_mode)
        context.training.new_network_started.connect(self._open_training_tab)
        context.layout_changed.connect(self._reparent_settings)
        self._apply_presentation_mode()
        self.context_provider.update_view_context()

    @property
    def current_tab(self) -> Tab:
        container = self.tabs.currentWidget()
        assert isinstance(container, QStackedWidget)
        if not container.count():
            container.addWidget(self._tab_types[self.tabs.currentIndex()](self._context))
        tab = container.currentWidget()
        assert isinstance(tab, Tab)
        return tab

    def get_visible_cards(self) -> list[ViewCard]:
        """Return the cards that the current tab shows, in layout order."""
        tab = self.current_tab
        return [
            control
            for control in tab.list_controls()
            if isinstance(control, ViewCard) and control.isVisibleTo(tab)
        ]

    def find_button(self, text: str) -> QAbstractButton | None:
        """Return the visible button with the translated caption `text`, on the current tab or the advice."""
        controls = (*self.current_tab.list_controls(), *self.settings.advice.buttons)
        buttons = (control for control in controls if isinstance(control, QAbstractButton))
        return next(
            (control for control in buttons if control.text() == text and control.isVisibleTo(self)), None
        )

    def open_tab(self, key: str) -> None:
        self.tabs.setCurrentIndex([tab_type.key for tab_type in self._tab_types].index(key))

    def _open_tab_help(self) -> None:
        open_manual(self, TAB_TOPICS[self.current_tab.key])

    def _open_training_tab(self) -> None:
        self.open_tab("train")

    def _reparent_settings(self) -> None:
        context = self._context
        is_stacked = context.shell.is_narrow and context.shell.panel is self
        host, sizes = (
            (context.shell.sidebar, _SPLITTER_HEIGHTS) if is_stacked else (self._splitter, _SPLITTER_WIDTHS)
        )
        if self.settings.parent() is not host:
            host.addWidget(self.settings)
            host.setSizes(sizes)

    def _apply_presentation_mode(self) -> None:
        is_presenting = self._context.shell.is_presenting
        self._headline.setVisible(is_presenting)
        self.settings.setVisible(not is_presenting)
        self.tabs.tabBar().setVisible(not is_presenting)
        self.tabs.cornerWidget().setVisible(not is_presenting)
        self.timeline.update_status_width()
        if self.context_provider.view_context is not None:
            self._set_view_context(self.context_provider.view_context)

    def _set_view_context(self, view_context: ViewContext) -> None:
        self.caption.setText(view_context.checkpoint.network.name)
        availability = [
            tab_type.supports_network(view_context.checkpoint.network) for tab_type in self._tab_types
        ]
        if not availability[self.tabs.currentIndex()]:
            self.open_tab("train")
        for index, visible in enumerate(availability):
            if self.tabs.isTabVisible(index) != visible:
                self.tabs.setTabVisible(index, visible)
        self.timeline.set_view_context(view_context, self.context_provider.unavailable_epoch)
        self.settings.set_view_context(view_context)
        self._update_current_tab()

    def _update_current_tab(self) -> None:
        if (view_context := self.context_provider.view_context) is not None and self._tab_types[
            self.tabs.currentIndex()
        ].supports_network(view_context.checkpoint.network):
            self.current_tab.set_view_context(view_context)


def _format_shortcut_hints(context: AppContext) -> str:
    """Return the shortcuts of the training commands, for presentation mode, which hides the toolbar."""
    actions = (context.shell.get_action(key) for key in ("train", "pause", "step", "reinitialise"))
    hints = [
        f"{action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)} {action.text()}"
        for action in actions
    ]
    return "  ·  ".join([*hints, tr("Esc leaves")])
