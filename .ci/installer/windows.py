"""The Windows bundle, as a per-user installer and a portable zip. It needs NSIS 3.08 or later.

If WORKBENCH_SIGN_COMMAND is set, it runs once for each executable, with the file's path as its last argument.
"""

import ctypes.util
import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

from installer.build import INSTALLER_DIRECTORY, PROJECT, Build, create_virtual_environment, run_command

PRODUCT_NAME = "Neural Workbench"
PUBLISHER = "The Neural Workbench contributors"
FILES_DIRECTORY = INSTALLER_DIRECTORY / "windows_files"
EXCLUDED_FILES = (
    "PySide6/opengl32sw.dll",  # the window is drawn without OpenGL
    *("ucrtbase.dll", "api-ms-win-*.dll"),  # Windows 10 and later load only the system's C runtime
)
# torch needs this part of the Visual C++ runtime, which PyInstaller takes for a part of Windows.
_THREADS_RUNTIME = "vcruntime140_threads.dll"
_US_ENGLISH, _UNICODE_CODE_PAGE = 0x0409, 0x04B0


def create_environment(build: Build) -> None:
    create_virtual_environment(build)


def list_executables(build: Build) -> list[dict[str, object]]:
    """Return a console executable for the commands, and a windowed one for shortcuts and file types."""
    return [
        {
            "name": name,
            "console": has_console,
            "icon": str(build.icon_directory / "workbench.ico"),
            "version": create_version_resource(f"{name}.exe", build.version),
        }
        for name, has_console in (("workbench", True), (PRODUCT_NAME, False))
    ]


def parse_file_version(version: str) -> tuple[int, ...]:
    """Return the four integers of a version resource, such as (2, 1, 0, 0) for "2.1.0"."""
    return (*map(int, version.split(".")), 0, 0, 0)[:4]


def create_version_resource(filename: str, version: str) -> object:
    """Return the details that Explorer's Properties and the Task Manager show for `filename`."""
    from PyInstaller.utils.win32 import versioninfo

    fields = {
        "CompanyName": PUBLISHER,
        "FileDescription": PRODUCT_NAME,
        "FileVersion": version,
        "LegalCopyright": f"© {PUBLISHER}",
        "OriginalFilename": filename,
        "ProductName": PRODUCT_NAME,
        "ProductVersion": version,
    }
    strings = [versioninfo.StringStruct(name, value) for name, value in fields.items()]
    table = versioninfo.StringTable(f"{_US_ENGLISH:04X}{_UNICODE_CODE_PAGE:04X}", strings)
    translation = versioninfo.VarStruct("Translation", [_US_ENGLISH, _UNICODE_CODE_PAGE])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=parse_file_version(version), prodvers=parse_file_version(version)),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([translation])],
    )


def create_packages(build: Build) -> list[Path]:
    add_threads_runtime(build.bundle_directory / "_internal")
    for path in build.bundle_directory.glob("*.exe"):
        sign_executable(path)
    stem = f"{PROJECT['name']}-{build.version}-windows-x64"
    installer_path = build.output_directory / f"{stem}-setup.exe"
    compile_installer(build, installer_path)
    sign_executable(installer_path)
    archive_path = shutil.make_archive(
        str(build.output_directory / stem), "zip", build.frozen_directory, build.bundle_directory.name
    )
    return [installer_path, Path(archive_path)]


def add_threads_runtime(library_directory: Path) -> None:
    """Copy `_THREADS_RUNTIME` from PATH, unless `library_directory` has it."""
    if any(library_directory.glob(_THREADS_RUNTIME, case_sensitive=False)):
        return
    if (source := ctypes.util.find_library(_THREADS_RUNTIME)) is None:
        raise SystemExit(f"{_THREADS_RUNTIME} is not on PATH: install the Visual C++ Redistributable")
    shutil.copyfile(source, library_directory / _THREADS_RUNTIME)


def sign_executable(path: Path) -> None:
    """Run WORKBENCH_SIGN_COMMAND on `path`, if it is set. It is not printed: it may hold a password."""
    if command := os.environ.get("WORKBENCH_SIGN_COMMAND"):
        status = subprocess.run(f'{command} "{path}"', shell=True, check=False).returncode
        if status:
            raise SystemExit(f"WORKBENCH_SIGN_COMMAND exited with status {status} for {path}")


def format_removal_commands(bundle_directory: Path) -> str:
    """Return NSIS commands that delete each bundled file, then each bundled directory that is empty."""
    lines = []
    for path in sorted(bundle_directory.rglob("*"), reverse=True):  # children precede their directory
        name = str(PureWindowsPath(path.relative_to(bundle_directory))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def compile_installer(build: Build, output_path: Path) -> None:
    """Run makensis, which NSIS's own installer does not add to PATH."""
    default_directory = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    compiler = shutil.which("makensis") or shutil.which("makensis", path=default_directory)
    if compiler is None:
        raise SystemExit(f"makensis is neither on PATH nor in {default_directory}: install NSIS")
    removal_script = build.directory / "removal.nsh"
    removal_script.write_text(format_removal_commands(build.bundle_directory), encoding="utf-8-sig")
    sidebar_path = build.icon_directory / "sidebar.bmp"
    run_command(
        build.python, FILES_DIRECTORY / "sidebar.py", build.icon_directory / "workbench-256.png", sidebar_path
    )
    definitions = {
        "PRODUCT_NAME": PRODUCT_NAME,
        "PUBLISHER": PUBLISHER,
        "VERSION": build.version,
        "FILE_VERSION": ".".join(map(str, parse_file_version(build.version))),
        "BUNDLE_FILES": build.bundle_directory / "*",
        "ICON_PATH": build.icon_directory / "workbench.ico",
        "SIDEBAR_PATH": sidebar_path,
        "REMOVAL_SCRIPT": removal_script,
        "OUTPUT_PATH": output_path,
    }
    if os.environ.get("WORKBENCH_SIGN_COMMAND"):
        definitions["SIGN_UNINSTALLER"] = "1"
    options = (f"-D{name}={value}" for name, value in definitions.items())
    run_command(compiler, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, FILES_DIRECTORY / "setup.nsi")
