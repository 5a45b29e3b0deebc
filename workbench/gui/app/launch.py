"""Application start-up."""

import ctypes
import os
import re
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError
from workbench.gui.app.warmup import start_compiler_process, warm_up
from workbench.gui.core.pyside_internals import remove_import_hook

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def open_window(file: str | None) -> int:
    """Show the main window, open `file` if it is given, and return the event loop's exit status."""
    app = get_application()
    compiler_process = start_compiler_process()
    from PySide6.QtCore import QTimer

    from workbench.gui.app.application import Application
    from workbench.gui.app.main_window import MainWindow
    from workbench.gui.core.error_log import start_error_log
    from workbench.gui.core.preferences import get_preference
    from workbench.gui.core.translation import apply_language
    from workbench.gui.dialogs.unexpected_error import install_exception_hook

    start_error_log()
    apply_language(get_preference("language", "system"))
    window = MainWindow()
    install_exception_hook(window.context)
    window.show_on_screen()
    if file:
        window.open_path(Path(file))
    if isinstance(app, Application):
        app.file_open_requested.connect(window.open_path)
    window.recovery.offer_recovery()
    warmup_thread = threading.Thread(target=warm_up, args=(compiler_process,), name="warm-up", daemon=True)
    QTimer.singleShot(20, lambda: warmup_thread.start())  # PySide holds a bound method only weakly
    with window.recovery.save_on_termination():
        status = app.exec()
    threading.excepthook = lambda _: None  # a thread that is still importing raises at interpreter exit
    return status


def get_application(offscreen: bool = False) -> QApplication:
    """Return the themed QApplication, creating it if needed. With `offscreen` it needs no display."""
    if sys.platform == "linux":
        _check_qt_requirements(offscreen)
    from PySide6.QtWidgets import QApplication

    remove_import_hook()
    from workbench.gui.app.application import Application
    from workbench.gui.core.garbage import GarbageCollector
    from workbench.gui.core.memory import use_single_arena
    from workbench.gui.core.preferences import get_preference
    from workbench.gui.core.theme import apply_theme

    if isinstance(app := QApplication.instance(), QApplication):
        return app
    use_single_arena()
    # On Windows Qt's offscreen platform finds no fonts, and the default platform needs no display.
    use_offscreen = offscreen and sys.platform != "win32"
    app = Application(["workbench", *(["-platform", "offscreen"] if use_offscreen else [])])
    app.setApplicationName("Neural Workbench")
    app.setStyle("Fusion")
    apply_theme(app, get_preference("theme", "system"))
    # Qt releases the GIL on many calls; a short switch interval returns it quickly from a busy worker.
    sys.setswitchinterval(0.0005)
    GarbageCollector(app)
    return app


def _check_qt_requirements(offscreen: bool) -> None:
    """Raise an error that names a missing display or system library; Qt would abort without saying which."""
    platform = "offscreen" if offscreen else os.environ.get("QT_QPA_PLATFORM", "")
    if not platform and not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        raise WorkbenchError(
            "There is no display to open the window on. See workbench --help for what runs without one."
        )
    spec = find_spec("PySide6")
    qt_directory = Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()
    uses_x11 = platform == "xcb" or (not platform and not os.environ.get("WAYLAND_DISPLAY"))
    plugin = qt_directory / "plugins" / "platforms" / ("libqxcb.so" if uses_x11 else "libqoffscreen.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        library = re.split(r"[:\s]", str(error))[0]
        raise WorkbenchError(
            f"Qt needs the system library {library}, which is not installed. "
            "The README lists the packages to install."
        ) from error
