"""The main script of a bundle: the `workbench` command, its subprocesses and the smoke test."""

import ctypes
import multiprocessing
import os
import runpy
import subprocess
import sys

from PySide6.QtCore import QCoreApplication

from workbench.cli.process import prepare_streams
from workbench.gui.core.pyside_internals import remove_import_hook


def restore_environment() -> None:
    """Undo PyInstaller's search paths, which would make a browser load the bundle's libraries.

    This process keeps them: the dynamic loader has already read its path.
    """
    QCoreApplication.addLibraryPath(os.environ.pop("QT_PLUGIN_PATH"))
    del os.environ["QML2_IMPORT_PATH"]
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if (original_path := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            os.environ["LD_LIBRARY_PATH"] = original_path
        # Makes the bootloader of each of our subprocesses set the library path again.
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    elif sys.platform == "win32":
        os.add_dll_directory(sys._MEIPASS)  # unlike the bootloader's setting, it is not inherited
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def run_arguments(arguments: list[str]) -> int:
    """Run the command line `arguments`, and return the exit status.

    loky, multiprocessing and the kernel compiler start `sys.executable` as if it were Python.
    """
    flags = subprocess._args_from_interpreter_flags()
    match arguments[len(flags) :] if arguments[: len(flags)] == flags else arguments:
        case ["-m", module, *rest]:
            sys.argv[1:] = rest
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv[1:] = rest
            exec(code, {"__name__": "__main__"})
        case ["--multiprocessing-fork", pipe_handle] if pipe_handle.isdigit():  # loky on Windows
            from joblib.externals.loky.backend import popen_loky_win32

            popen_loky_win32.main(int(pipe_handle), parent_pid=os.getppid())
        case ["--multiprocessing-fork", *_]:
            multiprocessing.freeze_support()
        case ["--smoke-test", *rest]:
            from installer.smoke.runner import run_smoke_test

            return run_smoke_test(rest)
        case _:
            from workbench.cli import main

            return main()
    return 0


if __name__ == "__main__":
    if getattr(sys, "frozen", False):  # the test suite runs this script from the checkout
        restore_environment()
    remove_import_hook()
    prepare_streams()
    sys.exit(run_arguments(sys.argv[1:]))
