"""Collects the licence of everything in a bundle. Help ▸ About shows them."""

import json
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.build import INSTALLER_DIRECTORY
from installer.contents import BundleFile

_LICENSE_DIRECTORY = Path("workbench", "_documents", "licenses")


def collect_licenses(modules: list[BundleFile], files: list[BundleFile]) -> list[BundleFile]:
    """Return the metadata and licence files that `modules` and `files` need, and `files` does not have."""
    sources = {Path(source) for _, source, _ in (*modules, *files)}
    # PySide6's wheels have no copy of Qt's licence, the LGPL, or of the GPL that it refers to.
    spdx_directory = Path(str(Distribution.from_name("spdx").locate_file("spdx/data")))
    texts = [
        INSTALLER_DIRECTORY / "Notices.txt",
        spdx_directory / "LGPL-3.0.txt",
        spdx_directory / "GPL-3.0.txt",
    ]
    paths = {
        **dict(_iter_metadata_files(sources)),
        **dict(_iter_conda_licenses(sources)),
        **{_LICENSE_DIRECTORY / path.name: path for path in texts},
        _LICENSE_DIRECTORY / "Python.txt": _find_python_license(),
    }
    present = {Path(name) for name, _, _ in files}
    return [(str(name), str(path), "DATA") for name, path in paths.items() if name not in present]


def _iter_metadata_files(sources: set[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield the .dist-info files, licences included, of each distribution that has a file in `sources`."""
    for distribution in distributions():
        paths = {Path(file): Path(file.locate()) for file in distribution.files or ()}
        if not sources.isdisjoint(paths.values()):
            for name, path in paths.items():
                # direct_url.json holds a path on the build machine.
                if name.parts[0].endswith(".dist-info") and name.name != "direct_url.json":
                    yield name, path


def _iter_conda_licenses(sources: set[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield the licence files of each conda package that has a shared library in `sources`."""
    libraries = {path.resolve() for path in sources if path.parent == Path(sys.prefix, "lib")}
    for record_path in Path(sys.prefix).glob("conda-meta/*.json"):
        record = json.loads(record_path.read_text(encoding="utf-8"))
        if not libraries.isdisjoint(Path(sys.prefix, name) for name in record["files"]):
            directory = Path(record["extracted_package_dir"], "info", "licenses")
            for path in filter(Path.is_file, directory.rglob("*")):
                name = "-".join([record["name"], *path.relative_to(directory).parts]).removesuffix(".txt")
                yield _LICENSE_DIRECTORY / f"{name}.txt", path


def _find_python_license() -> Path:
    directory = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(directory, "LICENSE.txt")
