"""Message boxes, file choosers, and the base class of the dialogs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QMessageBox, QPushButton, QWidget

from workbench.gui.core.preferences import get_preference, set_preference
from workbench.gui.widgets.basics import set_style_property
from workbench.i18n import tr

_FILE_NAME_TRANSLATION = str.maketrans(dict.fromkeys('\\/:*?"<>|', "_"))


class Dialog(QDialog):
    """A dialog that deletes itself when closed. Show it with `open()`, which does not block."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open(self) -> None:
        """Open the dialog, limited to the size of the main window, which fits the screen."""
        if parent := self.parentWidget():
            self.resize(self.size().boundedTo(parent.window().size()))
        super().open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, or else the primary one."""
        focused_widget = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focused_widget, QPushButton) and not focused_widget.isCheckable():
            focused_widget.click()
        else:
            super().keyPressEvent(event)


def ask_question(
    parent: QWidget,
    question: str,
    callbacks: Mapping[str, Callable[[], object]],
    on_cancel: Callable[[], object] = lambda: None,
) -> None:
    """Show `question` with a button per key of `callbacks`, and call the clicked button's callback.

    The first button is the default. Cancel is always added, and calls `on_cancel`.
    """
    message_box = QMessageBox(QMessageBox.Icon.Question, "Neural Workbench", question, parent=parent)
    message_box.setTextFormat(Qt.TextFormat.PlainText)
    message_box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons: dict[QAbstractButton, Callable[[], object]] = {
        message_box.addButton(text, QMessageBox.ButtonRole.AcceptRole): callback
        for text, callback in callbacks.items()
    }
    message_box.setDefaultButton(default_button := cast(QPushButton, next(iter(buttons))))
    set_style_property(default_button, "role", "primary")
    message_box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    message_box.finished.connect(lambda: buttons.get(message_box.clickedButton(), on_cancel)())
    message_box.open()


def _remember_directory(selected_path: str) -> Path | None:
    """Store the directory of `selected_path` for the next chooser. An empty string gives None."""
    if not selected_path:
        return None
    set_preference("folder", str(Path(selected_path).parent))
    return Path(selected_path)


def ask_open_path(parent: QWidget, title: str, description: str, suffixes: tuple[str, ...]) -> Path | None:
    """Return the file that the user selects, filtered by `suffixes`; None if cancelled."""
    filters = f"{description} ({' '.join('*' + suffix for suffix in suffixes)});;{tr('All files')} (*)"
    return _remember_directory(
        QFileDialog.getOpenFileName(parent, title, get_preference("folder"), filters)[0]
    )


def ask_directory(parent: QWidget, title: str) -> Path | None:
    """Return the directory that the user selects; None if cancelled."""
    return _remember_directory(QFileDialog.getExistingDirectory(parent, title, get_preference("folder")))


def ask_save_path(parent: QWidget, title: str, name: str, description: str, suffix: str) -> Path | None:
    """Return a save path ending in `suffix`, with `name` as the default; None if cancelled."""
    default_path = Path(get_preference("folder"), name.translate(_FILE_NAME_TRANSLATION) + suffix)
    while path := _remember_directory(
        QFileDialog.getSaveFileName(parent, title, str(default_path), f"{description} (*{suffix})")[0]
    ):
        if path.suffix.lower() == suffix:
            return path
        default_path = path.with_name(path.name + suffix)
        # The chooser has not confirmed overwriting the path with the suffix, so it opens again.
        if not default_path.exists():
            return default_path
    return None
