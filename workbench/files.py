"""Atomic file writes, file fingerprints, and messages for file system errors."""

import errno
import hashlib
import os
import platform
import re
import shutil
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop
from workbench.progress import raise_if_cancelled

_ACCESS_DENIED = tr_noop("permission is denied, or another program has it open")
_DISK_FULL = tr_noop("the disk is full")
_ERROR_DESCRIPTIONS = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EFBIG: tr_noop("the file is larger than the system allows"),
    errno.EACCES: _ACCESS_DENIED,
    errno.EPERM: _ACCESS_DENIED,  # a directory under macOS's privacy protection
    errno.EROFS: tr_noop("the disk is read-only"),
    errno.ENOENT: tr_noop("there is no such file or folder"),
    errno.EISDIR: tr_noop("it is a folder"),
    errno.EILSEQ: tr_noop("the system does not allow that name"),
}
# Windows interprets these as a device or an alternate data stream, whatever the suffix.
_WINDOWS_RESERVED_NAME = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)', re.IGNORECASE)
# A temporary file's name contains its writer's host and process ID, except in releases up to 1.3.
_TEMPORARY_STEM = re.compile(r"\.[0-9a-f]{12}(?:-(?P<host>[0-9a-f]{8})-(?P<pid>[0-9]{1,10}))?\.draft")
_MAX_TEMPORARY_AGE_SECONDS = 24 * 3600
_RETRY_DELAYS_SECONDS = (0.01, 0.05, 0.1, 0.3, 0.5, 1.0)
_FINGERPRINT_BLOCK_COUNT, _FINGERPRINT_BLOCK_BYTES = 32, 2**16


def describe_os_error(error: OSError) -> str:
    """Return the cause of `error` as a translated clause that can end a sentence."""
    return (
        tr(_ERROR_DESCRIPTIONS[error.errno])
        if error.errno in _ERROR_DESCRIPTIONS
        else error.strerror or str(error)
    )


@contextmanager
def wrap_write_errors(path: str | Path) -> Iterator[None]:
    """Convert an `OSError` to a `WorkbenchError` that names `path` and the cause."""
    try:
        yield
    except OSError as error:
        reason = describe_os_error(error)
        raise WorkbenchError(tr("Could not write {path}: {reason}.", path=path, reason=reason)) from error


@contextmanager
def atomic_write(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the suffix of `path`, and rename it to `path` if the block succeeds."""
    with _reserve_temporary_path(path) as (temporary_path, target):
        _remove_stale_temporary_files(target.parent)
        yield temporary_path
        raise_if_cancelled()
        _retry_on_lock(_sync_file, temporary_path)
        with suppress(OSError):  # no target yet, or a file system without permission bits
            shutil.copymode(target, temporary_path)
        _retry_on_lock(temporary_path.replace, target)


def require_writable(path: str | Path) -> None:
    """Raise `WorkbenchError` if `path` is not writable. Call it before a long computation."""
    # A trial write: on Windows, `os.access` ignores directory ACLs and locks such as Excel's.
    with _reserve_temporary_path(path) as (temporary_path, target):
        _remove_stale_temporary_files(target.parent)
        temporary_path.write_bytes(b"\0")  # an empty file would succeed on a full disk
        if target.exists():
            _retry_on_lock(lambda file: file.open("r+b").close(), target)


def compute_fingerprint(path: Path) -> str | None:
    """Hash a file's size and content, or return None if it is not a readable regular file.

    Only evenly spaced blocks of a file over 2 MiB are read, so the time does not depend on its size.
    """
    with suppress(OSError):
        if path.is_file():
            size = path.stat().st_size
            stride = max(_FINGERPRINT_BLOCK_BYTES, size // _FINGERPRINT_BLOCK_COUNT)
            digest = hashlib.sha256()
            with path.open("rb") as file:
                for offset in (*range(0, size, stride), max(size - _FINGERPRINT_BLOCK_BYTES, 0)):
                    file.seek(offset)
                    digest.update(file.read(_FINGERPRINT_BLOCK_BYTES))
            return f"{size}:{digest.hexdigest()}"
    return None


def is_same_file(first: Path, second: Path) -> bool:
    """Whether both paths exist and refer to the same file."""
    try:
        return first.samefile(second)
    except OSError, ValueError:
        return False


def is_temporary_file(path: Path) -> bool:
    """Whether `path` is a temporary file of `atomic_write`."""
    return bool(_TEMPORARY_STEM.fullmatch(path.stem))


def _get_host_id() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _remove_stale_temporary_files(directory: Path) -> None:
    """Delete the temporary files that killed processes left in `directory`."""
    for path in directory.glob(".*.draft.*"):
        with suppress(OSError):
            if (match := _TEMPORARY_STEM.fullmatch(path.stem)) and _is_stale(
                path, match["host"], match["pid"]
            ):
                path.unlink()


def _is_stale(temporary_path: Path, host_id: str | None, pid: str | None) -> bool:
    """A process on another host cannot be queried, so its file is kept until it is a day old."""
    import psutil

    if pid is None or time.time() - temporary_path.stat().st_mtime > _MAX_TEMPORARY_AGE_SECONDS:
        return True
    try:
        return host_id == _get_host_id() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


@contextmanager
def _reserve_temporary_path(path: str | Path) -> Iterator[tuple[Path, Path]]:
    """Yield a temporary path and the resolved target path. Deletes the temporary file on exit."""
    with wrap_write_errors(path):
        if sys.platform == "win32" and _WINDOWS_RESERVED_NAME.search(Path(path).name):
            raise OSError(errno.EILSEQ, "")
        target = Path(path).resolve()
        # A rename needs only the directory's permission, and would replace even a device file.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EISDIR if target.is_dir() else errno.EACCES, "")
        temporary_path = target.with_name(
            f".{uuid.uuid4().hex[:12]}-{_get_host_id()}-{os.getpid()}.draft{target.suffix}"
        )
        try:
            yield temporary_path, target
        finally:
            with suppress(OSError):
                temporary_path.unlink()


def _sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _retry_on_lock(action: Callable[[Path], object], path: Path) -> None:
    """Retry `action(path)` on `PermissionError`.

    On Windows, an antivirus, indexer or sync client locks a file briefly after each change.
    """
    for delay in _RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            action(path)
            return
        time.sleep(delay)
    action(path)
