"""Prepares the shared libraries of the Linux bundle, and checks the glibc version that they need."""

import os
import re
import subprocess
from pathlib import Path

from installer.build import Build
from installer.contents import BundleFile

MIN_GLIBC_VERSION = (2, 34)  # that of PySide6's wheels


def prepare_libraries(build: Build, files: list[BundleFile]) -> list[BundleFile]:
    """Return `files` without the system's libraries, and with one stripped copy of each of conda-forge's.

    The system's libraries are dependencies: they must match the user's drivers, fonts and glibc.
    """
    library_directory, prepared = build.environment_directory / "lib", {}
    for name, source, file_type in files:
        path = Path(source).resolve()
        if file_type not in ("BINARY", "EXTENSION"):
            prepared.setdefault(name, (source, file_type))
        elif path.parent == library_directory:
            # conda-forge's libraries have several names. ldd, and so PyInstaller, reports only one.
            aliases = [each.name for each in library_directory.glob("*.so.?") if each.resolve() == path]
            for alias in (name, *aliases):
                if alias != path.name:
                    prepared[alias] = os.path.relpath(path.name, Path(alias).parent), "SYMLINK"
            if path.name not in prepared or prepared[path.name][1] == "SYMLINK":
                prepared[path.name] = _strip_library(build, path), file_type
        elif name.startswith("torch/_C."):
            # Its search path, $ORIGIN/../../.., would be the directory that contains the bundle.
            prepared[name] = (copy := _strip_library(build, path)), file_type
            subprocess.run([build.environment_directory / "bin/patchelf", "--remove-rpath", copy], check=True)
        elif path.is_relative_to(build.environment_directory):
            prepared[name] = source, file_type
    return [(name, source, file_type) for name, (source, file_type) in prepared.items()]


def _strip_library(build: Build, path: Path) -> str:
    """Return the path of a copy of the library `path` without its debugging symbols."""
    (copy := build.directory / "stripped" / path.name).parent.mkdir(exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, path], check=True)
    return str(copy)


def require_glibc_version(directory: Path) -> None:
    """Exit if a library under `directory` needs a later glibc than `MIN_GLIBC_VERSION`."""
    for path in directory.rglob("*"):
        if path.is_file() and not path.is_symlink() and (".so" in path.name or path.parent == directory):
            headers = subprocess.run(["objdump", "-p", path], capture_output=True, text=True, check=False)
            for version in re.findall(r"GLIBC_(\d+)\.(\d+)", headers.stdout):
                if tuple(map(int, version)) > MIN_GLIBC_VERSION:
                    raise SystemExit(
                        f"{path} needs glibc {'.'.join(version)}, expected at most {MIN_GLIBC_VERSION}"
                    )
