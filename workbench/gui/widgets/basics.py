"""Styled labels, buttons and layouts. Text is always plain, because it may come from user data."""

import html
from collections.abc import Callable, Iterable
from typing import Any, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListView,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.gui.core.theme import create_icon
from workbench.gui.widgets.text_elision import elide_text

STRETCH = None  # in a row or column: a spacer that takes the remaining space
DELETE_KEYS = Qt.Key.Key_Delete, Qt.Key.Key_Backspace  # the key labelled "delete" on a Mac is Backspace
_MAX_MEASURED_ITEMS = 100
_UNDO_REDO_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


def as_rich_text(text: str) -> str:
    """Escape `text` for tooltips and plot labels, which Qt would otherwise parse as HTML."""
    return "<span>" + html.escape(text).replace("\n", "<br>") + "</span>"


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    """Set the dynamic property `name`, which the style sheet selects on, and repolish `widget`."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def create_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Create a plain-text label. `role` is "heading", "title", "display", "muted", "error" or ""."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def create_button(
    text: str, on_click: Callable[[], object], icon_name: str = "", primary: bool = False
) -> QPushButton:
    """Create a push button that calls `on_click`. `primary` marks a dialog's default action."""
    button = QPushButton(text.replace("&", "&&"), autoDefault=False, default=primary)
    button.setProperty("role", "primary" if primary else "")
    if icon_name:
        button.setIcon(create_icon(icon_name, "#ffffff" if primary else None))
    button.clicked.connect(lambda: on_click())
    return button


def create_tool_button(icon_name: str, tooltip: str, on_click: Callable[[], object]) -> QToolButton:
    """Create an icon-only button that calls `on_click`. `tooltip` is also its accessible name."""
    button = QToolButton()
    button.setProperty("role", "small")
    button.setIcon(create_icon(icon_name))
    button.setIconSize(QSize(18, 18))
    button.setToolTip(tooltip)
    button.setAccessibleName(tooltip)
    button.clicked.connect(lambda: on_click())
    return button


def populate_layout(
    layout: QBoxLayout, widgets: Iterable[QWidget | None], spacing: int = 8, margin: int = 0
) -> None:
    """Append `widgets` to `layout`; a `STRETCH` entry adds a spacer. Sizes are in pixels."""
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is STRETCH:
            layout.addStretch(1)
        else:
            layout.addWidget(widget)


def create_row(*widgets: QWidget | None, spacing: int = 8, margin: int = 0) -> QWidget:
    """Create a container that lays out `widgets` horizontally; see `populate_layout`."""
    container = QWidget()
    populate_layout(QHBoxLayout(container), widgets, spacing, margin)
    return container


def create_column(*widgets: QWidget | None, spacing: int = 8, margin: int = 0) -> QWidget:
    """Create a container that lays out `widgets` vertically; see `populate_layout`."""
    container = QWidget()
    populate_layout(QVBoxLayout(container), widgets, spacing, margin)
    return container


def create_card(*widgets: QWidget | None, spacing: int = 8, margin: int = 12) -> QFrame:
    """Create a bordered frame that lays out `widgets` vertically; see `populate_layout`."""
    frame = QFrame()
    frame.setProperty("role", "card")
    populate_layout(QVBoxLayout(frame), widgets, spacing, margin)
    return frame


def insert_widget(container: QWidget, widget: QWidget, index: int = -1) -> None:
    """Insert `widget` at `index` of `container`, a row, a column or a card.

    Qt restyles a widget whenever an ancestor is reparented, so nest the ancestors of a large form first.
    """
    cast(QBoxLayout, container.layout()).insertWidget(index, widget)


def create_scroll_area(content: QWidget) -> QScrollArea:
    """Wrap `content` in a scroll area that scrolls only vertically."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setObjectName("content")
    area.setWidget(content)
    return area


def clear_layout(layout: QBoxLayout) -> None:
    """Remove and delete all widgets of `layout`."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class ValueComboBox(QComboBox):
    """A combo box of (value, label) pairs. Connect to `activated`, which only user input emits."""

    fits_content = False  # the minimum width fits the current label, so it is never elided

    def __init__(self, choices: Iterable[tuple[Any, str]] = (), role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.values: list[Any] = []
        self._pairs: list[tuple[Any, str]] = []
        self.set_choices(choices)
        self.currentIndexChanged.connect(self.updateGeometry)

    def set_choices(self, choices: Iterable[tuple[Any, str]]) -> None:
        """Replace the items with `choices`, keeping the current value if it is still among them."""
        current_value, pairs = self.value, list(choices)
        if pairs == self._pairs:
            return
        self._pairs = pairs
        if len(pairs) > _MAX_MEASURED_ITEMS:  # Qt would measure every item whenever the box is restyled
            cast(QListView, self.view()).setUniformItemSizes(True)
        with QSignalBlocker(self):
            self.clear()
            self.values = [value for value, _ in pairs]
            self.addItems([text for _, text in pairs])
        self.select_value(current_value)
        self.updateGeometry()

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def select_value(self, value: Any) -> None:
        """Select the item whose value is `value`, if there is one."""
        if value in self.values:
            self.setCurrentIndex(self.values.index(value))

    def sizeHint(self) -> QSize:
        width = min(self.fontMetrics().horizontalAdvance(self.currentText()), 230) + 36
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self.fits_content else super().minimumSizeHint().boundedTo(self.sizeHint())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Elide a label that does not fit, such as a long column name."""
        if self.currentIndex() < 0:
            super().paintEvent(event)
            return
        self.initStyleOption(option := QStyleOptionComboBox())
        control, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        available_width = self.style().subControlRect(control, option, field, self).width()
        option.currentText = elide_text(option.currentText, self.fontMetrics(), available_width + 1)
        painter = QStylePainter(self)
        painter.drawComplexControl(control, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not change its values


class ActionButton(QToolButton):
    """A tool button for `action`. With `setDefaultAction`, PySide would delete the action with it."""

    def __init__(self, action: QAction, size: int = 18) -> None:
        super().__init__()
        self._action = action
        self.setProperty("role", "small")
        self.setIcon(action.icon())
        self.setIconSize(QSize(size, size))
        self.setText(action.text())
        self.setToolTip(action.toolTip())
        self.setCheckable(action.isCheckable())
        self.clicked.connect(self._trigger_action)
        action.changed.connect(self._sync_with_action)
        self._sync_with_action()

    def _trigger_action(self) -> None:
        self._action.trigger()
        self._sync_with_action()

    def _sync_with_action(self) -> None:
        self.setEnabled(self._action.isEnabled())
        self.setChecked(self._action.isChecked())


class CommitLineEdit(QLineEdit):
    """A line edit in which Enter commits modified text. A second Enter confirms the dialog."""

    def event(self, event: QEvent) -> bool:
        """Once the text is committed, leave the Undo and Redo shortcuts to the window."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_committed = not self.isModified() and not self.property("wrong")
            defers_to_window = is_committed and any(map(event.matches, _UNDO_REDO_KEYS))
            return not defers_to_window and super().event(event)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        was_modified = self.isModified()
        super().keyPressEvent(event)
        if was_modified and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setModified(False)
            event.accept()


class ElidedLabel(QLabel):
    """A single-line label that elides its text when it does not fit."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(10, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        elided_text = elide_text(self.text(), self.fontMetrics(), self.width())
        self.setToolTip("" if elided_text == self.text() else as_rich_text(self.text()))
        QPainter(self).drawText(self.rect(), self.alignment(), elided_text)


class ErrorLabel(QLabel):
    """The error message beside an invalid field. It is hidden while the message is empty."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "error")
        self.hide()

    def show_message(self, message: object = "") -> None:
        """Show `message`, or hide the label if it is empty."""
        self.setText(str(message))
        self.setVisible(bool(str(message)))

    def setText(self, text: str) -> None:
        super().setText(text)
        self._update_minimum_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._update_minimum_height()

    def _update_minimum_height(self) -> None:
        """Reserve the text's height, or a cramped form would clip the first and last lines."""
        text_bounds = self.fontMetrics().boundingRect(
            0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, self.text()
        )
        self.setMinimumHeight(text_bounds.height())
