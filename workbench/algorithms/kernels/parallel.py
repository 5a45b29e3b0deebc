"""Kernel decorators, and parallel execution whose results do not depend on the thread count.

Kernels are serial and release the GIL. numba's own `parallel=True` aborts the process when two networks train
concurrently on its workqueue layer.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from typing import Any

import joblib
import scipy.linalg  # noqa: F401  (kernels call SciPy's BLAS, which must be loaded before it can be limited)
from threadpoolctl import OpenBLASController, ThreadpoolController

from workbench.algorithms.kernels.numba_internals import NO_ALLOCATION_OPTIONS, jit_with_cache
from workbench.arrays import Array, as_readonly
from workbench.progress import raise_if_cancelled, report_progress, report_stage

# Sums may be reordered for SIMD, but NaN semantics are kept: NaN marks a missing value.
_OPTIONS = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_WORK_PER_BLOCK = 1_500_000  # multiply-adds; a smaller block does not repay dispatch to a thread
_MIN_REPORTED_WORK = 2e9  # multiply-adds; the progress of shorter jobs would only flicker
_MAX_BLOCKS = 16
_MAX_GATHERED_ROWS = 8192

_threads = int(os.environ.get("WORKBENCH_THREADS", 0)) or joblib.cpu_count()
_blas_lock = threading.Lock()
_blas_limit_count = 0
_blas_threads: list[int] = []


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` with numba, cached on disk and without the GIL."""
    return jit_with_cache(function, **_OPTIONS)


def noalloc_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel that allocates nothing. Without reference counts, it compiles and slices faster."""
    return jit_with_cache(function, **_OPTIONS, **NO_ALLOCATION_OPTIONS)


def inline_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small helper that allocates nothing, and inline it into the kernels that call it."""
    return jit_with_cache(function, **_OPTIONS, **NO_ALLOCATION_OPTIONS, forceinline=True)


def strict_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` as an inlined helper that allocates nothing and uses strict floating point.

    Sums keep their order and are never fused, so that a pair of points exactly ε apart falls on the same
    side everywhere. numba's reference counting would cost more than the arithmetic.
    """
    return jit_with_cache(function, nogil=True, fastmath=False, forceinline=True, **NO_ALLOCATION_OPTIONS)


def get_thread_count() -> int:
    return _threads


@contextmanager
def use_thread_count(thread_count: int) -> Iterator[None]:
    """Run kernels on `get_thread_count` threads within the context."""
    global _threads
    previous_count, _threads = _threads, thread_count
    try:
        yield
    finally:
        _threads = previous_count


@cache
def _get_thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MAX_BLOCKS, thread_name_prefix="kernel")


@cache
def _get_blas_libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_blas_threads(counts: list[int]) -> None:
    for library, count in zip(_get_blas_libraries(), counts, strict=True):
        library.set_num_threads(count)
    # Otherwise threadpoolctl would ignore every other thread while this one is alive.
    OpenBLASController.clear_controlling_thread()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_get_thread_pool.cache_clear)


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread, for bitwise reproducibility. The global limit is reference-counted."""
    global _blas_limit_count
    with _blas_lock:
        if not _blas_limit_count:
            _blas_threads[:] = [library.get_num_threads() for library in _get_blas_libraries()]
            _set_blas_threads([1] * len(_get_blas_libraries()))
        _blas_limit_count += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limit_count -= 1
            if not _blas_limit_count:
                _set_blas_threads(_blas_threads)


def split_row_blocks(row_count: int, work_per_row: float) -> list[slice]:
    """Split `row_count` rows into blocks that depend only on the job's size, never on the machine."""
    target_count = max(1, min(_MAX_BLOCKS, row_count, int(row_count * work_per_row / _WORK_PER_BLOCK)))
    block_count = 1 << (target_count.bit_length() - 1)
    return [
        slice(row_count * block // block_count, row_count * (block + 1) // block_count)
        for block in range(block_count)
    ]


def map_blocks[Result](
    process_block: Callable[[slice], Result], row_count: int, work_per_row: float, *, uses_blas: bool = True
) -> list[Result]:
    """Run `process_block` on each block of rows. Results are in block order, for a fixed-order reduction.

    `uses_blas=False` skips the BLAS thread limit, which is most of the cost of a small job. A cancelled
    operation stops before the next block; a long `process_block` may call `raise_if_cancelled` itself.
    """
    if not uses_blas and row_count * work_per_row < 2 * _WORK_PER_BLOCK:
        return [process_block(slice(0, row_count))]
    blocks = split_row_blocks(row_count, work_per_row)
    results: dict[int, Result] = {}
    pending_blocks = enumerate(blocks)

    is_reported, has_failed = row_count * work_per_row >= _MIN_REPORTED_WORK, False

    def process_pending_blocks() -> None:
        nonlocal has_failed
        try:
            for index, block in pending_blocks:
                if has_failed:
                    return
                raise_if_cancelled()
                if is_reported:
                    report_progress(len(results) / len(blocks))
                with report_stage(0.0, 0.0) if is_reported else nullcontext():
                    results[index] = process_block(block)
        except BaseException:
            has_failed = True
            raise

    with limit_blas_threads() if uses_blas else nullcontext():
        futures = [
            _get_thread_pool().submit(copy_context().run, process_pending_blocks)
            for _ in range(min(_threads, len(blocks)) - 1)
        ]
        process_pending_blocks()
        for future in futures:
            if not future.cancel():
                future.result()
    return [results[index] for index in range(len(blocks))]


def iter_chunks(
    row_count: int, work_per_row: float, work_per_slice: float = 2e8, multiple: int = 1
) -> Iterator[slice]:
    """Split `row_count` rows into short consecutive chunks. A cancelled operation stops between them."""
    step = multiple * max(1, int(work_per_slice / max(work_per_row, 1) / multiple))
    for start in range(0, row_count, step):
        raise_if_cancelled()
        yield slice(start, min(start + step, row_count))


def iter_gathered_chunks(
    order: Array, work_per_row: float, *tables: Array
) -> Iterator[tuple[slice, list[Array]]]:
    """Yield chunks of `order`, each with a contiguous copy of those rows of every array in `tables`.

    A kernel that read shuffled rows one at a time would stall on memory for each.
    """
    for chunk in iter_chunks(len(order), work_per_row, min(2e8, _MAX_GATHERED_ROWS * work_per_row)):
        yield chunk, [as_readonly(table.take(order[chunk], axis=0)) for table in tables]
