"""The libraries that the program depends on, with their versions and licences."""

import re
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from workbench.resources import get_document_path

_DISTRIBUTION_NAME = "neural-workbench"
_RUN_TIME_EXTRAS = ("cnn", "onnx", "cluster")
_LICENCE_FILE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)
_MAX_LICENCE_NAME_LENGTH = 80  # a longer License field is the licence's text


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    licence: str  # its name, or "" if the metadata does not give one

    @property
    def licence_files(self) -> list[Path]:
        """The licences and notices in the library's metadata. Slow, because it lists every file."""
        files = metadata.files(self.name) or ()
        return [Path(file.locate()) for file in files if _LICENCE_FILE.search(file.as_posix())]

    def read_licence_text(self) -> str:
        """Return the text of the licence files or, without any, the licence field and the project's links."""
        if paths := self.licence_files:
            return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
        fields = metadata.metadata(self.name)
        return "\n".join([fields.get("License") or self.licence, "", *fields.get_all("Project-URL", [])])


def list_libraries() -> list[Library]:
    """Return the installed libraries that the program requires, directly or not, sorted by name."""
    libraries: dict[str, Library] = {}
    pending, visited = _list_direct_requirements(), set()
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        if (key := (name, *sorted(requirement.extras))) in visited:
            continue
        visited.add(key)
        try:
            fields = metadata.metadata(name)
        except metadata.PackageNotFoundError:  # an extra that is not installed, or left out of a bundle
            continue
        libraries[name] = Library(fields["Name"], fields["Version"], _get_licence_name(fields))
        pending += _select_requirements(fields.get_all("Requires-Dist", []), *requirement.extras)
    return [libraries[name] for name in sorted(libraries)]


def list_bundled_licences() -> list[Path]:
    """Return the licences that an installer adds for what has no metadata, such as Python and Qt."""
    return sorted(get_document_path("licenses").glob("*"), key=lambda path: path.name.casefold())


def _list_direct_requirements() -> list[Requirement]:
    project_file = get_document_path("pyproject.toml")
    if not project_file.is_file():
        return _select_requirements(metadata.requires(_DISTRIBUTION_NAME) or [], *_RUN_TIME_EXTRAS)
    # A checkout has no metadata, or metadata that may be out of date.
    project = tomllib.loads(project_file.read_text(encoding="utf-8"))["project"]
    extras = [line for name in _RUN_TIME_EXTRAS for line in project["optional-dependencies"][name]]
    return _select_requirements([*project["dependencies"], *extras])


def _select_requirements(lines: list[str], *extras: str) -> list[Requirement]:
    """Parse `lines`, and return the requirements that apply on this system with `extras`."""
    return [
        requirement
        for requirement in map(Requirement, lines)
        if requirement.marker is None
        or any(requirement.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]


def _get_licence_name(fields: metadata.PackageMetadata) -> str:
    name = (fields.get("License-Expression") or fields.get("License") or "").strip()
    if (
        name
        and "\n" not in name
        and ("License-Expression" in fields or len(name) <= _MAX_LICENCE_NAME_LENGTH)
    ):
        return name
    classifiers = [line for line in fields.get_all("Classifier", []) if line.startswith("License ::")]
    return ", ".join(line.rpartition(" :: ")[2] for line in classifiers)
