"""The Linux bundle, as a .deb and a portable .tar.gz. It needs micromamba, gcc, binutils and dpkg-deb."""

import os
import shutil
from pathlib import Path

from installer.build import INSTALLER_DIRECTORY, PROJECT, REPOSITORY, Build, measure_size, run_command
from installer.linux_libraries import MIN_GLIBC_VERSION, require_glibc_version

NAME = PROJECT["name"]
FILES_DIRECTORY = INSTALLER_DIRECTORY / "linux_files"
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)
_GLIBC_TEXT = ".".join(map(str, MIN_GLIBC_VERSION))

# PyPI's torch for Linux needs gigabytes of CUDA libraries. This build needs neither CUDA nor MKL, and
# conda-forge's Python runs on an old glibc. Qt needs the xcb utilities, which many desktops lack.
CONDA_PACKAGES = (
    "pip",
    "patchelf",
    "pytorch>=2.10=cpu_generic*",
    "xcb-util-cursor",
    "xcb-util-keysyms",
    "xcb-util-wm",
)
EXCLUDED_FILES = (
    # The X libraries must match the system's libxcb.
    *(
        "libX*",
        *(f"libxcb-{name}.*" for name in ("glx", "randr", "render", "shape", "shm", "sync", "xfixes", "xkb")),
    ),
    # The window is drawn without OpenGL.
    *("*/xcbglintegrations/*", "*/wayland-graphics-integration-*"),
    *("pyarrow/libarrow_python*.so", "pyarrow/libarrow_python*.so.*.0.0"),  # copies of the loaded library
    "*/libqgtk3.so",  # it would load GTK's libraries beside the bundle's own; the portal gives file dialogs
)
DEPENDS = (
    f"libc6 (>= {_GLIBC_TEXT})",
    *("libegl1", "libgl1", "libglib2.0-0t64 | libglib2.0-0", "libdbus-1-3", "libfontconfig1", "libfreetype6"),
    *("libx11-6", "libx11-xcb1", "libxkbcommon0", "libxkbcommon-x11-0", "libxcb1"),
    *(f"libxcb-{name}" for name in ("randr0", "render0", "shape0", "shm0", "sync1", "xfixes0", "xkb1")),
    *("libwayland-client0", "libwayland-cursor0", "fonts-dejavu-core"),
)
RECOMMENDS = ("ca-certificates", "shared-mime-info", "xdg-utils")


def create_environment(build: Build) -> None:
    """Create a conda-forge environment with the project's version of Python, and a CPU build of torch."""
    if shutil.which("micromamba") is None:
        raise SystemExit(
            "micromamba is not on PATH: the Linux bundle takes Python and torch from conda-forge"
        )
    python_version = (REPOSITORY / ".python-version").read_text(encoding="utf-8").strip()
    shutil.rmtree(build.environment_directory, ignore_errors=True)
    run_command(
        *("micromamba", "create", "--yes", "--quiet", "--no-pyc", "--prefix", build.environment_directory),
        *("--override-channels", "--channel", "conda-forge", f"python={python_version}", *CONDA_PACKAGES),
        CONDA_OVERRIDE_GLIBC=_GLIBC_TEXT,
    )


def list_executables(_: Build) -> list[dict[str, object]]:
    return [{"name": "workbench"}]


def create_packages(build: Build) -> list[Path]:
    require_glibc_version(build.bundle_directory)
    write_readme(build)
    return [create_archive(build), create_debian_package(build)]


def write_readme(build: Build) -> None:
    """Write the README to which the program refers when a system library is missing."""
    packages = " ".join(name.split()[-1] for name in DEPENDS if not name.startswith("libc6"))
    template = (FILES_DIRECTORY / "README.txt").read_text(encoding="utf-8")
    text = template.format(version=build.version, glibc=_GLIBC_TEXT, packages=packages)
    (build.bundle_directory / "README.txt").write_text(text, encoding="utf-8")


def create_archive(build: Build) -> Path:
    path = build.output_directory / f"{NAME}-{build.version}-linux-x86_64.tar.gz"
    run_command(
        *(
            "tar",
            "--create",
            "--gzip",
            "--file",
            path,
            "--sort=name",
            "--owner=0",
            "--group=0",
            "--mode=u+w,go=u-w",
        ),
        *("--directory", build.frozen_directory, build.bundle_directory.name),
    )
    return path


def create_debian_package(build: Build) -> Path:
    root, path = build.directory / "debian", build.output_directory / f"{NAME}_{build.version}_amd64.deb"
    write_debian_tree(build, root)
    run_command("chmod", "-R", "u+w,go=u-w", root)
    run_command("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", root, path)
    return path


def write_debian_tree(build: Build, root: Path) -> None:
    """Write the package's files under `root`. dpkg's triggers update the menus, icons and MIME types."""
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(build.bundle_directory, root / "opt" / NAME, symlinks=True, copy_function=os.link)
    shared_files = {
        f"applications/{NAME}.desktop": FILES_DIRECTORY / f"{NAME}.desktop",
        f"mime/packages/{NAME}.xml": FILES_DIRECTORY / f"{NAME}.xml",
        f"doc/{NAME}/copyright": REPOSITORY / "LICENSE",
        f"doc/{NAME}/Notices.txt": INSTALLER_DIRECTORY / "Notices.txt",
        f"icons/hicolor/scalable/apps/{NAME}.svg": REPOSITORY / "resources" / "icons" / "workbench.svg",
    }
    for size in ICON_SIZES:
        shared_files[f"icons/hicolor/{size}x{size}/apps/{NAME}.png"] = (
            build.icon_directory / f"workbench-{size}.png"
        )
    for name, source in shared_files.items():
        (destination := root / "usr" / "share" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, destination)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "workbench").symlink_to(f"/opt/{NAME}/workbench")
    fields = {
        "Package": NAME,
        "Version": build.version,
        "Architecture": "amd64",
        "Maintainer": "Neural Workbench maintainers",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": measure_size(root) // 1024,
        "Depends": ", ".join(DEPENDS),
        "Recommends": ", ".join(RECOMMENDS),
        "Description": f"Neural Workbench\n {PROJECT['description']}",
    }
    (root / "DEBIAN").mkdir()
    control = "".join(f"{name}: {value}\n" for name, value in fields.items())
    (root / "DEBIAN" / "control").write_text(control, encoding="utf-8")
