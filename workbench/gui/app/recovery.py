"""Autosave, and recovery of the autosave files left by a window that did not close properly.

Each window holds a lock on its own directory, so a directory that can be locked has no running owner. A
window also keeps the lock on an abandoned directory that it has offered to recover, so that no other window
offers it too.
"""

import json
import shutil
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtGui import QGuiApplication

from workbench.errors import WorkbenchError
from workbench.files import atomic_write, is_temporary_file, wrap_write_errors
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.documents import PROJECT_SUFFIX, FileStamp, is_same_project
from workbench.gui.core.jobs import CoalescingRunner, Job, JobPolicy, get_job_manager
from workbench.gui.core.preferences import get_config_directory
from workbench.gui.widgets.prompts import ask_question
from workbench.i18n import tr
from workbench.project.project import Project
from workbench.signals import TERMINATION_SIGNALS, forward_console_close, handle_signals

AUTOSAVE_SECONDS = 15
_AUTOSAVE_INTERVAL_FACTOR = 20  # times the last save's duration, so a large project is saved less often
_ORIGIN_FILE = "origin.json"  # the path and stamp of the project file that the autosave file supersedes


def _try_lock_directory(directory: Path) -> QLockFile | None:
    lock = QLockFile(str(directory / "lock"))
    lock.setStaleLockTime(0)  # stale only when its process has exited, at any age
    return lock if lock.tryLock(0) else None


def _get_modified_time(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # another window has just removed it
        return 0.0


def _remove_directory(directory: Path, lock: QLockFile | None) -> None:
    """Delete the autosave files before releasing `lock`, so that no other window finds them."""
    for autosave_file in directory.glob(f"*{PROJECT_SUFFIX}"):
        with suppress(OSError):
            autosave_file.unlink()
    if lock is not None:
        lock.unlock()
    shutil.rmtree(directory, ignore_errors=True)


def _write_autosave_file(
    directory: Path, name: str, project: Project, path: Path | None, stamp: FileStamp
) -> None:
    """Make `project` the only autosave file in `directory`. An empty project removes the file."""
    from workbench.project.archive import save_project

    target = directory / f"{name}{PROJECT_SUFFIX}" if project.entries else None
    if target:
        with atomic_write(directory / _ORIGIN_FILE) as temporary_path:
            temporary_path.write_text(json.dumps([path and str(path.absolute()), stamp]), encoding="utf-8")
        save_project(project, target)
    for other in directory.glob(f"*{PROJECT_SUFFIX}"):
        # Not by name: macOS may list the file in another case. An open file is removed next time.
        with suppress(OSError):
            if not (target and other.samefile(target)):
                other.unlink()


def _read_origin(autosave_file: Path) -> tuple[Path | None, FileStamp]:
    """Return the project file that `autosave_file` belongs to, and its stamp when last read or saved."""
    with suppress(OSError, ValueError, TypeError):
        path, stamp = json.loads(autosave_file.with_name(_ORIGIN_FILE).read_text(encoding="utf-8"))
        if (
            Path(path).stem.casefold() == autosave_file.stem.casefold()
        ):  # else it crashed between the two writes
            return Path(path), stamp and tuple(stamp)
    return None, None


class RecoveryManager(QObject):
    """Writes unsaved changes periodically, and offers to restore those of a crashed window."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context = context
        self._directory = get_config_directory() / "recovery" / uuid.uuid4().hex
        self._lock: QLockFile | None = None
        self._offered_locks: dict[Path, QLockFile] = {}
        self._write_lock = threading.Lock()
        self._autosaved_project = Project()
        self._has_failed = False
        self._autosave_runner = CoalescingRunner(self, JobPolicy.BACKGROUND)
        self.timer = QTimer(self, interval=1000 * AUTOSAVE_SECONDS)
        self.timer.timeout.connect(self.request_autosave)
        self.timer.start()
        context.documents.changes_resolved.connect(self.request_autosave)

    def request_autosave(self) -> None:
        """Update the autosave file on a worker thread, or remove it if there are no unsaved changes."""
        project = self._get_unsaved_project()
        if not is_same_project(project, self._autosaved_project):
            self._autosaved_project = project
            try:
                self._autosave_runner.request_job(
                    self._prepare_autosave(project), self._adjust_interval, self._report_error
                )
            except WorkbenchError as error:
                self._report_error(error)

    def save_now(self) -> None:
        """Update the autosave file on this thread, because the process is about to exit."""
        self._autosave_runner.cancel()
        self._autosaved_project = Project()
        with suppress(WorkbenchError):
            self._prepare_autosave(self._get_unsaved_project())(Job(""))

    @contextmanager
    def save_on_termination(self) -> Iterator[None]:
        """Update the autosave file before a signal, or the end of the desktop session, ends the process."""

        def save_and_exit(signal_number: int) -> None:
            with handle_signals(signal_numbers, lambda _: None):
                self.save_now()
            signal.signal(signal_number, signal.SIG_DFL)
            signal.raise_signal(signal_number)

        signal_numbers = (signal.SIGINT, *TERMINATION_SIGNALS)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.commitDataRequest.connect(self.save_now)
        with forward_console_close(), handle_signals(signal_numbers, save_and_exit):
            yield

    def offer_recovery(self) -> None:
        """Offer to recover the newest abandoned autosave file. Older ones are offered at later launches."""
        for directory in sorted(self._directory.parent.glob("*/"), key=_get_modified_time, reverse=True):
            if (lock := self._offered_locks.get(directory) or _try_lock_directory(directory)) is None:
                continue
            self._offered_locks[directory] = lock
            if autosave_files := [
                path for path in directory.glob(f"*{PROJECT_SUFFIX}") if not is_temporary_file(path)
            ]:
                self._prompt_for_recovery(max(autosave_files, key=_get_modified_time))
                return
            self._discard_directory(directory)

    def shut_down(self) -> None:
        self.timer.stop()
        self._remove_own_directory()
        while self._offered_locks:
            self._offered_locks.popitem()[1].unlock()

    def _get_unsaved_project(self) -> Project:
        return self._context.runs.get_project() if self._context.documents.is_modified else Project()

    def _prepare_autosave(self, project: Project) -> Callable[[Job], float]:
        """Lock this window's directory, and return a job function that autosaves and returns its duration."""
        documents, directory = self._context.documents, self._directory
        name, path, stamp = documents.name, self._context.workspace.path, documents.stamp
        if self._lock is None or not directory.exists():
            if self._lock is not None:
                self._lock.unlock()
            with wrap_write_errors(directory):
                directory.mkdir(parents=True, exist_ok=True)
            self._lock = _try_lock_directory(directory)

        def write_autosave(job: Job) -> float:
            start_time = time.monotonic()
            with self._write_lock:
                if not job.is_cancelled:
                    _write_autosave_file(directory, name, project, path, stamp)
            return time.monotonic() - start_time

        return write_autosave

    def _remove_own_directory(self) -> None:
        self._autosave_runner.cancel()
        _remove_directory(self._directory, self._lock)

    def _discard_directory(self, directory: Path) -> None:
        _remove_directory(directory, self._offered_locks.pop(directory))

    def _prompt_for_recovery(self, autosave_file: Path) -> None:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(autosave_file.stat().st_mtime))
        ask_question(
            self._context.shell.dialog_parent,
            tr(
                "“{name}” was not closed properly. Recover its unsaved work from {when}?",
                name=autosave_file.stem,
                when=when,
            ),
            {
                tr("Recover"): lambda: self._recover_project(autosave_file),
                tr("Discard"): lambda: self._discard_directory(autosave_file.parent),
            },
        )

    def _recover_project(self, autosave_file: Path) -> None:
        def read_project(_: Job) -> Project:
            from workbench.project.archive import open_project

            return open_project(autosave_file)

        def restore_project(project: Project) -> None:
            # This window takes over the abandoned directory, so an autosave file exists at all times.
            self._remove_own_directory()
            self._directory, self._lock = autosave_file.parent, self._offered_locks.pop(autosave_file.parent)
            self._autosaved_project = project
            self._context.documents.replace_project(project, *_read_origin(autosave_file), saved=False)
            self._context.workspace.show_message(tr("Your work is recovered. Save it to keep it."))

        documents = self._context.documents
        get_job_manager().start_job(
            self,
            read_project,
            lambda project: documents.confirm_discard_changes(lambda: restore_project(project)),
            title=tr("Recovering"),
        )

    def _adjust_interval(self, save_seconds: float) -> None:
        self._has_failed = False
        self.timer.setInterval(int(1000 * max(AUTOSAVE_SECONDS, _AUTOSAVE_INTERVAL_FACTOR * save_seconds)))

    def _report_error(self, error: WorkbenchError) -> None:
        self._autosaved_project = Project()
        if not self._has_failed:
            self._context.workspace.show_error(tr("Autosave is not working. {reason}", reason=error))
        self._has_failed = True
