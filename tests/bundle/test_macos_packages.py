"""The macOS packaging step's data and its order of commands. Apple's tools do not run here."""

import plistlib

import pytest

from installer import macos
from installer.build import Build
from workbench.gui.controllers.documents import PROJECT_SUFFIX
from workbench.gui.lessons.library import SUFFIXES as LESSON_SUFFIXES


def test_info_plist_declares_the_programs_file_types():
    info = plistlib.loads(plistlib.dumps(macos.create_info_plist("2.2.0")))
    suffixes = {
        each["UTTypeIdentifier"]: f".{each['UTTypeTagSpecification']['public.filename-extension'][0]}"
        for each in info["UTExportedTypeDeclarations"]
    }
    opened = {suffixes[name] for each in info["CFBundleDocumentTypes"] for name in each["LSItemContentTypes"]}
    assert opened == {PROJECT_SUFFIX, *LESSON_SUFFIXES} - {".toml"}


@pytest.mark.parametrize(
    ("identity", "profile", "expected"),
    [
        ("", "", []),
        ("Developer ID", "", ["--sign"]),
        ("Developer ID", "workbench", ["--sign", "notarytool", "stapler"]),
    ],
)
def test_disk_image_is_signed_then_notarised(identity, profile, expected, tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(macos, "run_command", lambda *arguments: commands.append(arguments))
    monkeypatch.setenv("WORKBENCH_SIGN_IDENTITY", identity)
    monkeypatch.setenv("WORKBENCH_NOTARY_PROFILE", profile)
    build = Build("macos", tmp_path, output_directory=tmp_path)
    (path,) = macos.create_packages(build)
    assert [command[1] for command in commands] == ["--verify", "-m", *expected]
    assert all(path in command for command in commands[1:])
    assert ("entitlements_file" in macos.list_executables(build)[0]) == bool(identity)


def test_notarisation_without_identity_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_SIGN_IDENTITY", "")
    monkeypatch.setenv("WORKBENCH_NOTARY_PROFILE", "workbench")
    with pytest.raises(SystemExit, match="needs WORKBENCH_SIGN_IDENTITY"):
        macos.create_packages(Build("macos", tmp_path))
