"""Opening the manual from the rest of the window. Its modules load on first use."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.gui.manual.topics import KIND_TOPICS, VIEW_TOPICS
from workbench.gui.widgets.basics import create_tool_button
from workbench.i18n import tr

HELP_ICON, HELP_SHORTCUT = "mdi6.help-circle-outline", "F1"


def open_manual(source: QWidget, target: str = "") -> None:
    """Show `target`, a link relative to `docs/`; by default, the contents."""
    from workbench.gui.manual.window import show_manual

    show_manual(source, target)


def open_view_help(source: QWidget, view_key: str | None) -> None:
    open_manual(source, VIEW_TOPICS.get(view_key or "", ""))


def open_kind_help(source: QWidget, kind: str) -> None:
    open_manual(source, KIND_TOPICS.get(kind, ""))


def create_dialog_help_button(on_click: Callable[[], object]) -> QToolButton:
    """Create a dialog's help button, which also takes the help key."""
    button = create_tool_button(HELP_ICON, f"{tr('Help')} ({HELP_SHORTCUT})", on_click)
    QShortcut(QKeySequence(HELP_SHORTCUT), button).activated.connect(button.click)
    return button
