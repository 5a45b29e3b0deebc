"""Locating icons, translations, lessons and the manual."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
_INSTALLED_ROOT = _PACKAGE_DIRECTORY / "_resources"
_ROOT = _INSTALLED_ROOT if _INSTALLED_ROOT.is_dir() else _PACKAGE_DIRECTORY.parent / "resources"
_DOCUMENT_ROOT = _PACKAGE_DIRECTORY / "_documents" if _ROOT is _INSTALLED_ROOT else _PACKAGE_DIRECTORY.parent


def get_resource_path(*parts: str) -> Path:
    """Return the path of a resource, in an installed package or a source checkout."""
    return _ROOT.joinpath(*parts)


def get_document_path(*parts: str) -> Path:
    """Return the path of `docs`, `README.md`, `CHANGELOG.md` or `LICENSE`, or of a file in `docs`."""
    return _DOCUMENT_ROOT.joinpath(*parts)
