"""The interface through which controllers, widgets and commands reach the main window."""

from pathlib import Path
from typing import Protocol

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QWidget


class Shell(Protocol):
    """The services of the main window. It holds no application state: that is in the controllers."""

    @property
    def dialog_parent(self) -> QWidget:
        """The parent widget of dialogs and file choosers."""

    @property
    def panel(self) -> QWidget:
        """The current panel: the welcome panel, the data panel or the network panel."""

    @property
    def sidebar(self) -> QSplitter:
        """The column of the project tree, which also hosts the settings in the narrow layout."""

    @property
    def is_narrow(self) -> bool:
        """Whether the window is too narrow for a column at each side."""

    @property
    def is_presenting(self) -> bool:
        """Whether the presentation mode is on."""

    def get_action(self, key: str) -> QAction:
        """Return the action of the command with this `key`."""

    def list_network_commands(self) -> list[str]:
        """Return the keys of the Network menu's commands, without those that open a submenu."""

    def refresh_commands(self) -> None:
        """Update the window title and each command's enabled and checked state."""

    def get_status(self) -> str:
        """Return the message in the status bar."""

    def show_status(self, message: str, timeout_ms: int = 0) -> None:
        """Show `message` in the status bar for `timeout_ms`; with 0, until it is replaced."""

    def open_path(self, path: Path) -> None:
        """Open `path` as a project, a lesson or an import, according to its suffix."""

    def prepare_network_panel(self) -> None:
        """Build the network panel and its first tab in later event-loop iterations, ahead of use."""

    def prepare_panel(self, name: str) -> None:
        """Create the panel called `name` unless it exists, without showing it."""

    def validate_settings(self) -> bool:
        """Return whether the current network's settings are valid. If not, focus an invalid field."""

    def rename_current_item(self) -> None:
        """Open the editor for the current item's name in the project tree."""

    def toggle_presentation(self) -> None:
        """Enter or leave the presentation mode."""

    def schedule_rebuild(self) -> None:
        """Recreate every widget in the next event-loop iteration, in the current theme and language."""

    def close(self) -> bool:
        """Close the window, asking first about unsaved changes."""
