"""The Windows packaging step, on a small bundle. NSIS compiles on every system."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from installer import icons, windows
from installer.build import REPOSITORY, Build
from workbench.gui.controllers.documents import PROJECT_SUFFIX
from workbench.gui.lessons.library import SUFFIXES as LESSON_SUFFIXES

BUNDLED_FILES = ("workbench.exe", "_internal/vcruntime140_threads.dll", "_internal/data/$price.txt")


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(Build, "python", Path(sys.executable))
    build = Build("windows", tmp_path / "José Pérez", "2.10.1", tmp_path)
    for name in BUNDLED_FILES:
        (path := build.bundle_directory / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name, encoding="utf-8")
    return build


def test_uninstaller_deletes_files_by_name_before_their_directories(build):
    assert windows.format_removal_commands(build.bundle_directory).splitlines() == [
        r'Delete "$INSTDIR\workbench.exe"',
        r'Delete "$INSTDIR\_internal\vcruntime140_threads.dll"',
        r'Delete "$INSTDIR\_internal\data\$$price.txt"',
        r'RMDir "$INSTDIR\_internal\data"',
        r'RMDir "$INSTDIR\_internal"',
    ]


def test_installer_registers_and_unregisters_the_programs_file_types():
    script = (windows.FILES_DIRECTORY / "setup.nsi").read_text(encoding="utf-8")
    for suffix in {PROJECT_SUFFIX, *LESSON_SUFFIXES} - {".toml"}:
        assert f" RegisterFileType {suffix} " in script
        assert f" UnregisterFileType {suffix} " in script


@pytest.mark.skipif(shutil.which("makensis") is None, reason="needs NSIS")
def test_packages_are_built_and_every_executable_is_signed(build, tmp_path, monkeypatch):
    signer, log = tmp_path / "signer.py", tmp_path / "signed.log"
    signer.write_text(
        "import sys; open(sys.argv[1], 'a').write(ascii(sys.argv[2]) + '\\n')", encoding="utf-8"
    )
    monkeypatch.setenv("WORKBENCH_SIGN_COMMAND", f'"{sys.executable}" "{signer}" "{log}"')
    icons.write_icons(REPOSITORY / "resources" / "icons" / "workbench.svg", build.icon_directory)

    installer, archive = windows.create_packages(build)

    assert installer.name == "neural-workbench-2.10.1-windows-x64-setup.exe"
    assert "2.10.1".encode("utf-16-le") in installer.read_bytes()
    with zipfile.ZipFile(archive) as contents:
        assert {f"neural-workbench/{name}" for name in BUNDLED_FILES} <= set(contents.namelist())
    program, _uninstaller, last = log.read_text(encoding="utf-8").splitlines()
    assert (program, last) == (ascii(str(build.bundle_directory / "workbench.exe")), ascii(str(installer)))


def test_failed_signing_stops_the_build(build, monkeypatch):
    monkeypatch.setenv("WORKBENCH_SIGN_COMMAND", f'"{sys.executable}" -c "raise SystemExit(3)"')
    with pytest.raises(SystemExit, match="status 3"):
        windows.create_packages(build)


def test_missing_threads_runtime_is_copied_or_reported(build, tmp_path, monkeypatch):
    source = build.bundle_directory / "_internal" / "vcruntime140_threads.dll"
    monkeypatch.setattr("ctypes.util.find_library", lambda _: None)
    with pytest.raises(SystemExit, match="Redistributable"):
        windows.add_threads_runtime(tmp_path)
    monkeypatch.setattr("ctypes.util.find_library", lambda _: str(source))
    windows.add_threads_runtime(tmp_path)
    assert (tmp_path / source.name).read_bytes() == source.read_bytes()
