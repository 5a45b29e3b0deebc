"""Keys numba's disk cache on the sources of all kernels.

numba invalidates a kernel only when its own file changes, although the compiled code includes the helpers
that it calls in other files. The locators in `numba_internals` use this stamp instead.
"""

import hashlib
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parents[2]
_KERNEL_DECORATOR = re.compile(rb"@\w*kernel\b")
_COMPILER_MARKERS = (b"\nfrom numba", b"jit_with_cache", b"kernels.simd import")


def read_kernel_sources() -> dict[Path, bytes]:
    """Read the modules that define kernels, their helpers, layouts or compiler options, in path order."""
    sources = {}
    for directory, subdirectories, names in _PACKAGE_DIRECTORY.walk():
        subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py") and not name.startswith(".")):
            source = (directory / name).read_bytes()
            if _KERNEL_DECORATOR.search(source) or any(marker in source for marker in _COMPILER_MARKERS):
                sources[directory / name] = source
    return sources


def get_relative_directory(source_path: Path) -> Path:
    """Return the directory of the module `source_path`, relative to the package."""
    return source_path.parent.relative_to(_PACKAGE_DIRECTORY)


@cache
def hash_kernel_sources() -> str:
    return hashlib.sha256(b"".join(read_kernel_sources().values())).hexdigest()


@cache
def _remove_stale_files(cache_directory: Path) -> None:
    """numba names a kernel's files after its name and line number, so edits leave orphaned files."""
    stamp_path = cache_directory / f"{hash_kernel_sources()}.stamp"
    with suppress(OSError):
        if not stamp_path.exists():
            for path in [*cache_directory.glob("*.nb[ic]"), *cache_directory.glob("*.stamp")]:
                path.unlink(missing_ok=True)
            stamp_path.touch()


def prepare_cache_directory(cache_directory: Path) -> str:
    """Remove outdated kernels from `cache_directory`, and return the source stamp of the current ones."""
    _remove_stale_files(cache_directory)
    return hash_kernel_sources()
