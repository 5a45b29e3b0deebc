"""The progress bar that a command shows on a terminal while it prints nothing else."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TextIO, cast

from workbench.durations import describe_operation
from workbench.progress import Operation, use_operation

DELAY_SECONDS = 1.0  # without other output, before the bar appears
REFRESH_SECONDS = 0.2


class _TerminalBar:
    """Draws `operation` on the last line of `terminal`, and erases it before any other output."""

    def __init__(self, operation: Operation, terminal: TextIO) -> None:
        self._operation, self._terminal = operation, terminal
        self._lock = threading.RLock()
        self._drawn_length, self._last_output_time, self._is_line_open = 0, time.monotonic(), False

    def refresh_until(self, finished: threading.Event) -> None:
        with suppress(OSError):  # the terminal has closed
            while not finished.wait(REFRESH_SECONDS):
                with self._lock:
                    if not self._is_line_open and time.monotonic() - self._last_output_time >= DELAY_SECONDS:
                        self._draw_line(self._format_line())
            self._draw_line("")

    def write_output(self, stream: TextIO, text: str) -> int:
        with self._lock:
            self._draw_line("")
            if text:
                self._last_output_time, self._is_line_open = time.monotonic(), not text.endswith("\n")
            return stream.write(text)

    def _format_line(self) -> str:
        from tqdm import tqdm  # a short command ends before its bar appears

        fraction, width = self._operation.fraction, shutil.get_terminal_size().columns - 1
        bar = tqdm.format_meter(fraction, 1, 0, bar_format="{percentage:3.0f}%|{bar:12}| ", ascii=True)
        return (bar * bool(fraction) + describe_operation(self._operation))[:width]

    def _draw_line(self, line: str) -> None:
        if line or self._drawn_length:
            self._terminal.write(f"\r{line:{self._drawn_length}}\r")
            self._terminal.flush()
            self._drawn_length = len(line)


class _SharedStream:
    """A standard stream whose terminal also shows `bar`."""

    def __init__(self, stream: TextIO, bar: _TerminalBar) -> None:
        self._stream, self._bar = stream, bar

    def write(self, text: str) -> int:
        return self._bar.write_output(self._stream, text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


@contextmanager
def show_progress() -> Iterator[None]:
    """If standard error is a terminal, install an `Operation` and display it there within the context."""
    if not sys.stderr.isatty():
        yield
        return
    operation, finished = Operation(), threading.Event()
    bar = _TerminalBar(operation, sys.stderr)
    thread = threading.Thread(target=bar.refresh_until, args=(finished,), name="progress", daemon=True)
    stdout, stderr = (cast(TextIO, _SharedStream(stream, bar)) for stream in (sys.stdout, sys.stderr))
    thread.start()
    try:
        with use_operation(operation), redirect_stdout(stdout), redirect_stderr(stderr):
            yield
    finally:
        finished.set()
        thread.join()
