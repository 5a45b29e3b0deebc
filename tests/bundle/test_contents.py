"""The build's steps that need no PyInstaller: selecting files, drawing icons and laying out the .deb."""

import configparser
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from installer import contents, icons, linux, linux_libraries
from installer.build import REPOSITORY, Build, list_requirements
from workbench import __version__
from workbench.gui.controllers.documents import PROJECT_SUFFIX
from workbench.gui.lessons.library import SUFFIXES as LESSON_SUFFIXES


@pytest.fixture
def build(tmp_path):
    build = Build("linux", tmp_path)
    icons.write_icons(REPOSITORY / "resources" / "icons" / "workbench.svg", build.icon_directory)
    return build


def test_requirements_include_cnn_and_onnx_extras():
    assert {"numba", "torch", "onnx"} <= {each.partition(">")[0] for each in list_requirements()}


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/platforms/qdirect2d.dll", False),
        ("PySide6/Qt/plugins/iconengines/libqsvgicon.so", True),
        ("PySide6/Qt/lib/libQt6Quick.so.6", False),
        ("PySide6/Qt/translations/qtbase_es.qm", True),
        ("PySide6/Qt/translations/qtbase_de.qm", False),
        ("pyarrow/libarrow_flight.so.2700", False),
        ("pyarrow/include/arrow/api.h", False),
        ("numpy-2.5.dist-info/licenses/numpy/_core/include/LICENSE.txt", True),
        ("workbench/_resources/translations/workbench_es.qm", True),
        ("libxcb-cursor.so.0", True),
        ("libxcb-render.so.0", False),
    ],
)
def test_file_selection(tmp_path, name, is_kept):
    build = Build("linux", tmp_path)
    files = [(name, str(build.environment_directory / name), "BINARY"), ("link", name, "SYMLINK")]
    assert contents.select_files(build, files) == (files if is_kept else [])


@pytest.mark.parametrize("name", ["workbench.ico", "workbench.icns", "workbench-16.png"])
def test_icon_is_drawn(build, name):
    with Image.open(build.icon_directory / name) as image:
        pixels = image.convert("RGBA")
    assert pixels.getpixel((pixels.width // 2, pixels.height // 2))[3] == 255
    assert pixels.getpixel((0, 0))[3] < 255


@pytest.mark.skipif(sys.platform != "linux", reason="the package is built on Linux")
def test_debian_package_associates_projects_and_lessons(build):
    build.bundle_directory.mkdir(parents=True)
    (build.bundle_directory / "workbench").touch()
    linux.write_debian_tree(build, root := build.directory / "debian")
    assert (root / (root / "usr/bin/workbench").readlink().relative_to("/")).is_file()
    assert f"\nVersion: {__version__}\n" in (root / "DEBIAN/control").read_text(encoding="utf-8")

    parser = configparser.ConfigParser(interpolation=None)
    parser.read(root / "usr/share/applications/neural-workbench.desktop", encoding="utf-8")
    entry = parser["Desktop Entry"]
    mime_types = ElementTree.parse(root / "usr/share/mime/packages/neural-workbench.xml").getroot()
    patterns = {each.get("type"): each.find("{*}glob").get("pattern") for each in mime_types}
    expected = [f"*{PROJECT_SUFFIX}", f"*{LESSON_SUFFIXES[0]}"]
    assert [patterns[name] for name in entry["MimeType"].rstrip(";").split(";")] == expected
    assert (root / f"usr/share/icons/hicolor/48x48/apps/{entry['Icon']}.png").is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads an ELF file")
def test_library_above_glibc_floor_fails_build(tmp_path, monkeypatch):
    (tmp_path / "workbench").write_bytes(Path("/bin/sh").read_bytes())
    monkeypatch.setattr(linux_libraries, "MIN_GLIBC_VERSION", (2, 0))
    with pytest.raises(SystemExit, match="workbench needs glibc 2"):
        linux_libraries.require_glibc_version(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="it strips an ELF file")
def test_linux_bundle_has_each_library_once_and_no_system_library(tmp_path):
    build = Build("linux", tmp_path)
    (directory := build.environment_directory / "lib").mkdir(parents=True)
    (directory / "libopenblas.so").write_bytes(Path("/bin/sh").read_bytes())
    for alias in ("libblas.so.3", "liblapack.so.3"):
        (directory / alias).symlink_to("libopenblas.so")
    files = [
        ("libfontconfig.so.1", "/usr/lib/libfontconfig.so.1", "BINARY"),
        ("libblas.so.3", str(directory / "libblas.so.3"), "BINARY"),
        ("torch/lib/libblas.so.3", str(directory / "libblas.so.3"), "BINARY"),
    ]
    assert sorted(linux_libraries.prepare_libraries(build, files)) == [
        ("libblas.so.3", "libopenblas.so", "SYMLINK"),
        ("liblapack.so.3", "libopenblas.so", "SYMLINK"),
        ("libopenblas.so", str(tmp_path / "stripped" / "libopenblas.so"), "BINARY"),
        ("torch/lib/libblas.so.3", "../../libopenblas.so", "SYMLINK"),
    ]
