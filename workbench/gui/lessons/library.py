"""Locating lesson files."""

from pathlib import Path

from workbench.gui.core.preferences import get_config_directory
from workbench.resources import get_resource_path

SUFFIXES = (".wblesson", ".toml")  # both are TOML; the installers register the first with the system


def get_user_lesson_directory() -> Path:
    return get_config_directory() / "lessons"


def list_lesson_files() -> list[Path]:
    """Return the built-in lessons, then those in the user's directory, each sorted by name."""
    directories = get_resource_path("lessons"), get_user_lesson_directory()
    paths = (path for directory in directories for path in sorted(directory.glob("*")))
    return [path for path in paths if path.suffix.lower() in SUFFIXES]
