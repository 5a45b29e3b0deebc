"""The only module that uses numba's private API. `pyproject.toml` caps numba and llvmlite for its sake."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from workbench.algorithms.kernels.cache import get_relative_directory, prepare_cache_directory
from workbench.version import __version__

try:
    from numba.core import caching
    from numba.core.cgutils import for_range_slice
    from numba.core.config import CACHE_LOCATOR_CLASSES  # noqa: F401  (only checks that the setting exists)
    from numba.core.registry import cpu_target
    from numba.core.typing.templates import AbstractTemplate, infer_global
    from numba.misc.appdirs import user_cache_dir
except ImportError as error:
    raise ImportError(
        f"numba {numba.__version__} is not supported: {error}. "
        "Reinstall Neural Workbench to get a version that it supports."
    ) from error

# The options of a kernel that allocates nothing: they switch off numba's reference counting.
NO_ALLOCATION_OPTIONS = {"_nrt": False}
_config_lock = threading.Lock()


def get_cpu_features() -> list[str]:
    """Return the LLVM feature flags of the processor that numba compiles for, such as "+avx2"."""
    return cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def register_operator_typing(operation: Any, infer_signature: Callable[[Any], Any]) -> None:
    """Type `operation` with `infer_signature(operand_types)`, which returns None for other operand types."""

    @infer_global(operation)
    class OperatorTemplate(AbstractTemplate):
        def generic(self, operands: Any, keywords: Any) -> Any:
            return infer_signature(operands)


def emit_loop(builder: Any, start: Any, stop: Any, step: Any, emit_body: Callable[[Any], None]) -> None:
    """Emit the LLVM code of `for index in range(start, stop, step): emit_body(index)`."""
    with for_range_slice(builder, start, stop, step) as (index, _):
        emit_body(index)


class _KernelLocatorMixin:
    get_cache_path: Callable[[], str]

    def get_source_stamp(self) -> str:
        return prepare_cache_directory(Path(self.get_cache_path()))


class UserProvidedLocator(_KernelLocatorMixin, caching.UserProvidedCacheLocator):
    """In NUMBA_CACHE_DIR, if it is set."""


class InTreeLocator(_KernelLocatorMixin, caching.InTreeCacheLocator):
    """In the module's `__pycache__`, if it is writable."""


class UserWideLocator(_KernelLocatorMixin, caching.UserWideCacheLocator):
    """In the user's cache directory."""


class BundleLocator(_KernelLocatorMixin, caching.InTreeCacheLocator):
    """In a directory per user and version, which does not depend on where the bundle is."""

    def get_cache_path(self) -> str:
        root = user_cache_dir("neural-workbench", appauthor=False, version=__version__)
        return str(root / get_relative_directory(Path(self._py_file)))


_DEFAULT_LOCATORS = (BundleLocator,) if getattr(sys, "frozen", False) else (InTreeLocator, UserWideLocator)
_LOCATOR_CLASSES = ",".join(
    f"{__name__}.{locator.__name__}" for locator in (UserProvidedLocator, *_DEFAULT_LOCATORS)
)


def jit_with_cache[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    """`numba.njit(**options)` with a disk cache. Other programs' kernels keep their own locators."""
    with _config_lock:
        previous, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, _LOCATOR_CLASSES
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # no cache directory is writable
            return numba.njit(**options)(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = previous
