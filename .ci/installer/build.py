"""The paths and the steps that every platform shares. It uses the standard library only."""

import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

INSTALLER_DIRECTORY = Path(__file__).parent
REPOSITORY = INSTALLER_DIRECTORY.parents[1]
PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
BUNDLED_EXTRAS = ("cnn", "onnx")


@dataclass(frozen=True)
class Build:
    """A build for `platform` (linux, windows or macos), with its intermediate files in `directory`."""

    platform: str
    directory: Path
    version: str = PROJECT["version"]
    output_directory: Path = REPOSITORY / "dist"

    @property
    def platform_module(self) -> ModuleType:
        return import_module(f"installer.{self.platform}")

    @property
    def environment_directory(self) -> Path:
        return self.directory / "environment"

    @property
    def python(self) -> Path:
        """The interpreter that is bundled."""
        return self.environment_directory / (
            "Scripts/python.exe" if self.platform == "windows" else "bin/python"
        )

    @property
    def icon_directory(self) -> Path:
        return self.directory / "icons"

    @property
    def frozen_directory(self) -> Path:
        """PyInstaller's output directory."""
        return self.directory / "frozen"

    @property
    def bundle_directory(self) -> Path:
        """The directory of the executables and `_internal`."""
        return self.frozen_directory / PROJECT["name"]


def run_command(*arguments: object, **variables: str) -> None:
    """Run a command with the extra environment `variables`, and raise if it fails.

    PYTHONPATH and the user's site directory are hidden, so that only the build environment is bundled.
    """
    command = [str(argument) for argument in arguments]
    print("+", *command, flush=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(command, check=True, env={**environment, "PYTHONNOUSERSITE": "1", **variables})


def create_virtual_environment(build: Build) -> None:
    """Create an empty environment from the running interpreter."""
    run_command(sys.executable, "-m", "venv", "--clear", build.environment_directory)


def list_requirements() -> list[str]:
    """Return the project's requirements, with those of `BUNDLED_EXTRAS`."""
    extras = PROJECT["optional-dependencies"]
    return [*PROJECT["dependencies"], *(each for name in BUNDLED_EXTRAS for each in extras[name])]


def install_packages(build: Build) -> None:
    """Install PyInstaller and the requirements from PyPI, except a torch that the environment provides."""
    requirements = list_requirements()
    if any(build.environment_directory.glob("lib/python*/site-packages/torch")):
        requirements = [each for each in requirements if not each.startswith("torch")]
    # --force-reinstall replaces conda-forge's NumPy with PyPI's, which the test suite runs on.
    options = "--force-reinstall", "--no-compile", "--requirement", INSTALLER_DIRECTORY / "requirements.txt"
    run_command(build.python, "-m", "pip", "install", *options, *requirements)


def freeze_application(build: Build) -> None:
    """Install the checkout as a wheel, draw the icons, and run PyInstaller."""
    pip_options = "--force-reinstall", "--no-deps", "--no-compile"
    run_command(build.python, "-m", "pip", "install", *pip_options, REPOSITORY)
    source_icon = REPOSITORY / "resources" / "icons" / "workbench.svg"
    run_command(build.python, "-P", INSTALLER_DIRECTORY / "icons.py", source_icon, build.icon_directory)
    shutil.rmtree(build.frozen_directory, ignore_errors=True)
    # On Linux, PyInstaller then resolves each library to the environment's copy, if there is one.
    variables = (
        {"LD_LIBRARY_PATH": str(build.environment_directory / "lib")} if build.platform == "linux" else {}
    )
    run_command(
        *(build.python, "-P", "-m", "PyInstaller", "--noconfirm", INSTALLER_DIRECTORY / "workbench.spec"),
        *("--distpath", build.frozen_directory, "--workpath", build.directory / "work"),
        *("--", build.platform, build.directory),
        **variables,
    )
    print(f"{build.bundle_directory}: {measure_size(build.bundle_directory) / 1e6:.0f} MB")


def measure_size(directory: Path) -> int:
    """Return the bytes in the files under `directory`, without following symbolic links."""
    return sum(path.lstat().st_size for path in directory.rglob("*"))
