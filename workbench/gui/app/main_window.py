"""The main window. It starts with Qt only; panels that need numerical libraries are created on demand."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

import shiboken6
from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPixmapCache,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QSplitter, QStackedWidget, QWidget

from workbench.gui.app.menus import CommandBars
from workbench.gui.app.preload import import_libraries
from workbench.gui.app.presentation import PresentationMode
from workbench.gui.app.recovery import RecoveryManager
from workbench.gui.app.status_bar import StatusIndicator
from workbench.gui.commands.command import CommandContext, Menu
from workbench.gui.controllers.datasets.imports import PreviewRequest
from workbench.gui.controllers.documents import PROJECT_SUFFIX
from workbench.gui.core.jobs import get_job_manager
from workbench.gui.core.library_loading import set_library_loader
from workbench.gui.core.memory import start_heap_trimming
from workbench.gui.core.theme import create_application_icon
from workbench.gui.dialogs.import_flow import open_import_dialog
from workbench.gui.lessons.library import SUFFIXES as LESSON_SUFFIXES
from workbench.gui.lessons.strip import LessonStrip
from workbench.gui.panels.project_tree import ProjectTree
from workbench.gui.panels.welcome import WelcomePanel
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.basics import create_column

if TYPE_CHECKING:
    from workbench.gui.panels.labs.command_pane import CommandPane
    from workbench.gui.panels.labs.figure_window import FigureWindow
    from workbench.gui.panels.network import NetworkPanel

_DEFAULT_SIZE = QSize(1500, 900)
_FRAME_ALLOWANCE = QSize(16, 48)  # the window manager reports the real frame only once the window is shown
_MIN_WIDTH = 900
_COMMAND_PANE_HEIGHT = 200
_MIN_WIDE_LAYOUT_WIDTH = 1200  # the minimum width for a column at each side


class MainWindow(QMainWindow):
    """Implements `Shell`, the only interface through which the other packages use the window."""

    def __init__(self) -> None:
        super().__init__()
        set_library_loader(import_libraries)
        self.context = context = CommandContext(self, self)
        self.recovery = RecoveryManager(context)
        self.presenter = PresentationMode(self)
        self._is_close_confirmed = self.is_narrow = False
        self.setWindowIcon(create_application_icon())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumWidth(_MIN_WIDTH)
        self.resize((self.screen().availableSize() - _FRAME_ALLOWANCE).boundedTo(_DEFAULT_SIZE))
        self._build_widgets()
        self.context.workspace.changed.connect(self._show_current_panel)
        self.context.workspace.closed.connect(self._delete_panels)
        self.context.workspace.selection_changed.connect(self.refresh_commands)
        self.context.workspace.undo_stack.indexChanged.connect(self.refresh_commands)
        self.context.training.progressed.connect(self.refresh_commands)
        context.explanation.changed.connect(self.refresh_commands)
        context.imports.preview_requested.connect(self._open_import_dialog)
        context.labs.visibility_changed.connect(self._update_command_pane)
        context.labs.figures_changed.connect(self._update_figure_window)
        self.presenter.changed.connect(self._on_presentation_toggled)
        get_job_manager().error_raised.connect(self.context.workspace.show_error)
        start_heap_trimming(self)

    def show_on_screen(self) -> None:
        """Show the window, maximised if the screen is smaller than its default size."""
        if self.size() == _DEFAULT_SIZE:
            self.show()
        else:
            self.showMaximized()

    def rebuild_widgets(self) -> None:
        """Recreate every widget in the current theme and language, keeping the project and its runs."""
        self.bars.remove_from_window()
        self.status_indicator.deleteLater()
        if self.figure_window is not None:
            self.figure_window.deleteLater()
        self._build_widgets()
        self._update_bar_visibility()

    def schedule_rebuild(self) -> None:
        # Deferred, because the rebuild deletes the menu whose action is running.
        QTimer.singleShot(0, self, self.rebuild_widgets)

    @property
    def dialog_parent(self) -> QWidget:
        return self

    @property
    def is_presenting(self) -> bool:
        return self.presenter.is_active

    def toggle_presentation(self) -> None:
        self.presenter.toggle_mode()

    def get_action(self, key: str) -> QAction:
        return self.bars.actions[key]

    def list_network_commands(self) -> list[str]:
        return [command.key for command in self.bars.commands if command.menu is Menu.NETWORK and command.run]

    def get_status(self) -> str:
        return self.statusBar().currentMessage()

    def show_status(self, message: str, timeout_ms: int = 0) -> None:
        self.statusBar().showMessage(message, timeout_ms)

    def rename_current_item(self) -> None:
        self.project_tree.start_rename()

    def open_path(self, path: Path) -> None:
        if path.suffix.lower() == PROJECT_SUFFIX:
            self.context.documents.open_file(path)
        elif path.suffix.lower() in LESSON_SUFFIXES:
            self.context.lessons.open_lesson(path)
        else:
            self.context.imports.import_path(path)

    @property
    def panel(self) -> QWidget:
        return self._stack.currentWidget() or self._stack

    @property
    def network_panel(self) -> NetworkPanel | None:
        """The network panel, while it is the current panel."""
        return cast("NetworkPanel", self.panel) if self.panel is self._panels.get("network") else None

    def validate_settings(self) -> bool:
        return (panel := self.network_panel) is None or panel.settings.validate_fields()

    def prepare_panel(self, name: str) -> None:
        if name not in self._panels:
            self._panels[name] = self._create_panel(name)
            self._stack.addWidget(self._panels[name])

    def prepare_network_panel(self) -> None:
        def create_tab() -> None:
            if "network" in self._panels:
                _ = cast("NetworkPanel", self._panels["network"]).current_tab

        def create_panel() -> None:
            self.prepare_panel("network")
            get_job_manager().call_later(self, create_tab)

        if "network" not in self._panels:
            get_job_manager().call_later(self, create_panel)

    def refresh_commands(self) -> None:
        self.setWindowTitle(f"{self.context.documents.name}[*] – Neural Workbench")
        self.setWindowModified(self.context.documents.is_modified)
        self.bars.refresh_actions()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._override_shortcut(cast(QKeyEvent, event)):
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.is_narrow != (self.width() < _MIN_WIDE_LAYOUT_WIDTH):
            self.is_narrow = not self.is_narrow
            self._update_layout()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.open_path(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_close_confirmed or not self.context.documents.is_modified:
            self.context.lessons.close_lesson()
            self.presenter.exit_mode()
            if self.figure_window is not None:
                self.figure_window.hide()
            self.hide()  # first, because running jobs may take seconds to stop
            self.context.training.shut_down()
            get_job_manager().shut_down()
            self.recovery.shut_down()
        else:
            event.ignore()
            self.context.documents.confirm_discard_changes(self.close_without_prompt)

    def close_without_prompt(self) -> None:
        self._is_close_confirmed = True
        self.close()

    def _override_shortcut(self, event: QKeyEvent) -> bool:
        """Offer Esc to the presentation mode, and Paste to the current tab, before the menu commands."""
        if event.key() == Qt.Key.Key_Escape and self.presenter.is_active:
            self.presenter.exit_mode()
            return True
        if event.matches(QKeySequence.StandardKey.Paste) and (panel := self.network_panel):
            return panel.current_tab.paste_text(QGuiApplication.clipboard().text())
        return False

    def _open_import_dialog(self, request: PreviewRequest) -> None:
        open_import_dialog(self.context, request)

    def _on_presentation_toggled(self) -> None:
        self._update_bar_visibility()
        self.context.presentation_toggled.emit()
        self.refresh_commands()

    def _update_bar_visibility(self) -> None:
        for widget in (self.menuBar(), self.bars.toolbar, self.sidebar, self.statusBar()):
            widget.setVisible(not self.presenter.is_active)

    def _build_widgets(self) -> None:
        self.bars = CommandBars(self, self.context)
        self.status_indicator = StatusIndicator(self.context.workspace, self.bars.actions["clear_selection"])
        self.statusBar().addPermanentWidget(self.status_indicator)
        self.project_tree = ProjectTree(self.context)
        self.lesson_strip = LessonStrip(self.context.lessons)
        self._stack = QStackedWidget()
        self.banner = Banner()
        work_area = self._work_area = create_column(self._stack, self.banner, spacing=0)
        self.context.workspace.message_posted.connect(self.banner.show_message)
        self._panels: dict[str, QWidget] = {}
        self._displayed_key = self.context.workspace.key
        self.sidebar = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        self.sidebar.addWidget(self.project_tree)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.sidebar)
        self._pane_splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=4)
        self._pane_splitter.addWidget(splitter)
        self._pane_splitter.setStretchFactor(0, 1)
        self.command_pane: CommandPane | None = None
        self.figure_window: FigureWindow | None = None
        splitter.addWidget(work_area)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([200, 1100])
        self._pane_splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCentralWidget(create_column(self.lesson_strip, self._pane_splitter, spacing=0))
        self._show_current_panel()
        self._update_layout()
        self._update_command_pane()

    def _update_command_pane(self) -> None:
        is_visible = self.context.labs.is_pane_visible
        if is_visible and self.command_pane is None:
            from workbench.gui.panels.labs.command_pane import CommandPane

            self.command_pane = CommandPane(self.context, self._pane_splitter)
            self._pane_splitter.setSizes([self.height(), _COMMAND_PANE_HEIGHT])
        if self.command_pane is not None:
            self.command_pane.setVisible(is_visible)
            if is_visible:
                self.command_pane.prompt.setFocus()
        self.refresh_commands()

    def _update_figure_window(self) -> None:
        if self.context.labs.figures and self.figure_window is None:
            from workbench.gui.panels.labs.figure_window import FigureWindow

            self.figure_window = FigureWindow(self.context, self)
        if self.figure_window is not None:
            self.figure_window.update_figures()
        self.refresh_commands()

    def _update_layout(self) -> None:
        """The narrow layout puts the settings below the project tree, and hides some toolbar captions."""
        self.context.layout_changed.emit()
        self.bars.set_compact(self.is_narrow)

    def _show_current_panel(self) -> None:
        workspace = self.context.workspace
        if workspace.key != self._displayed_key:
            self._displayed_key = workspace.key
            self.banner.hide()
        name = "welcome" if workspace.key is None else "network" if workspace.network else "data"
        if workspace.key in workspace.project.outputs:
            name = "output"
        self.prepare_panel(name)
        self._stack.setCurrentWidget(self._panels[name])
        self._move_banner(self.network_panel.banner_host if self.network_panel else self._work_area)
        self.context.layout_changed.emit()
        self.refresh_commands()

    def _move_banner(self, host: QWidget) -> None:
        if self.banner.parentWidget() is not host and (layout := host.layout()):
            is_hidden = self.banner.isHidden()
            layout.addWidget(self.banner)
            self.banner.setHidden(is_hidden)

    def _delete_panels(self) -> None:
        self._move_banner(self._work_area)
        for name in self._panels.keys() - {"welcome"}:
            self._stack.removeWidget(panel := self._panels.pop(name))
            self.context.layout_changed.emit()
            shiboken6.delete(panel)  # immediately, or it would first display the next project
        QPixmapCache.clear()  # Qt caches every thumbnail that it has painted

    def _create_panel(self, name: str) -> QWidget:
        """The large panels are created with their final parent: reparenting would restyle every widget."""
        if name == "network":
            from workbench.gui.panels.network import NetworkPanel

            return NetworkPanel(self.context, self._stack)
        if name == "data":
            from workbench.gui.panels.data import DataPanel

            return DataPanel(self.context, self._stack)
        if name == "output":
            from workbench.gui.panels.saved_output import SavedOutputPanel

            return SavedOutputPanel(self.context, self._stack)
        return WelcomePanel(self.context)
