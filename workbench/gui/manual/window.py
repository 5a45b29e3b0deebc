"""The manual's window."""

import shiboken6
from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QWidget

from workbench.gui.core.theme import create_application_icon, get_current_theme
from workbench.gui.manual.browser import ManualBrowser
from workbench.gui.manual.library import CONTENTS_TARGET
from workbench.gui.manual.reader import HistoryEntry, ManualReader, NavigationHistory
from workbench.i18n import get_language, tr

_DEFAULT_SIZE = QSize(1180, 860)
_SCREEN_FRACTION = 0.9

_open_window: ManualWindow | None = None


class ManualWindow(QMainWindow):
    """It has no parent, so a modal dialog does not block it, and it can go behind the main window."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowIcon(create_application_icon())
        self.setWindowTitle(tr("Manual"))
        self.resize((self.screen().availableSize() * _SCREEN_FRACTION).boundedTo(_DEFAULT_SIZE))
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        self._history = NavigationHistory()
        self._create_reader()

    @property
    def browser(self) -> ManualBrowser:
        return self.reader.browser

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.LanguageChange):
            QTimer.singleShot(0, self, self._update_appearance)  # after the new style sheet is applied
        super().changeEvent(event)

    def _create_reader(self) -> None:
        self._appearance = get_current_theme(), get_language().code
        self.reader = ManualReader(self._history)
        self.reader.title_changed.connect(self._show_title)
        self.setCentralWidget(self.reader)
        self.reader.setFocus()

    def _update_appearance(self) -> None:
        if self._appearance != (get_current_theme(), get_language().code):
            # A character's position differs between a page and its translation.
            self._history.entries = [HistoryEntry(entry.target) for entry in self._history.entries]
            self._create_reader()
            self.reader.load_current_entry()

    def _show_title(self, page_title: str) -> None:
        self.setWindowTitle(f"{page_title} – {tr('Manual')}")


def show_manual(source: QWidget, target: str = CONTENTS_TARGET) -> ManualWindow:
    """Show `target`, a link relative to `docs/`. The window is deleted with the main window of `source`."""
    global _open_window
    if _open_window is None or not shiboken6.isValid(_open_window) or _open_window.isHidden():
        _open_window = ManualWindow()
        while parent := source.parentWidget():
            source = parent
        source.destroyed.connect(_open_window.deleteLater)
    _open_window.reader.open_target(target)
    _open_window.setWindowState(_open_window.windowState() & ~Qt.WindowState.WindowMinimized)
    _open_window.show()
    _open_window.raise_()
    _open_window.activateWindow()
    return _open_window
