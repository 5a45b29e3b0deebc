"""Running a sweep's jobs on a Dask cluster. Dask is imported on first use."""

import sys
import threading
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from typing import Any

from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.training.trials.worker import Trial, TrialOutcome, WorkerPayload, describe_failure, run_job

CONNECT_TIMEOUT_SECONDS = 10
NO_WORKER_TIMEOUT_SECONDS = 60  # long enough for a lost worker to restart
_POLL_SECONDS = 0.2


def run_on_cluster(
    address: str, payload: WorkerPayload, jobs: Sequence[Sequence[Trial]], stop: threading.Event
) -> Iterator[list[TrialOutcome]]:
    """Yield each job's outcomes as it finishes, until `stop` is set. Dask reruns a lost worker's jobs."""
    if find_spec("distributed") is None:
        raise WorkbenchError(_describe_missing_dask(), "scheduler")
    from distributed import Client, Event

    try:
        client = Client(address.strip(), timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = tr("There is no Dask scheduler at “{address}”: {error}", address=address, error=error)
        raise WorkbenchError(message, "scheduler") from None
    name, finished = f"workbench-{uuid.uuid4().hex}", SimpleQueue[Any]()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # Submitted, not scattered: the scheduler then keeps the data if a worker is lost.
            payload_future = client.submit(_return_payload, payload, key=f"{name}-data")
        pending = {
            client.submit(_run_remote_job, payload_future, job, name, key=f"{name}-{index}"): job
            for index, job in enumerate(jobs)
        }
        for future in pending:
            future.add_done_callback(finished.put)
        last_activity_time = time.monotonic()
        while pending and not stop.is_set():
            if (
                client.status != "running"
                or time.monotonic() - last_activity_time > NO_WORKER_TIMEOUT_SECONDS
            ):
                message = tr("The cluster at “{address}” has no workers, or has gone.", address=address)
                raise WorkbenchError(message, "scheduler")
            try:
                future = finished.get(timeout=_POLL_SECONDS)
            except Empty:
                last_activity_time = time.monotonic() if client.nthreads() else last_activity_time
                continue
            try:
                outcomes = future.result(timeout=CONNECT_TIMEOUT_SECONDS) if future.done() else None
            except TimeoutError:
                outcomes = None
            except Exception as error:  # such as a job that keeps killing its worker
                outcomes = [TrialOutcome(trial, error=describe_failure(error)) for trial in pending[future]]
            if outcomes is None:  # its worker was lost before the result was fetched
                future.add_done_callback(finished.put)
                continue
            del pending[future]
            last_activity_time = time.monotonic()
            yield outcomes
        if pending:
            Event(name, client).set()
    except OSError as error:
        message = tr("The connection to “{address}” was lost: {error}", address=address, error=error)
        raise WorkbenchError(message, "scheduler") from None
    finally:
        client.close()


def _describe_missing_dask() -> str:
    if getattr(sys, "frozen", False):
        return tr(
            "Sweeping on a cluster needs Dask, which the installers do not include. "
            "Sweep on this computer, or install Neural Workbench from source."
        )
    return tr(
        "Sweeping on a cluster needs Dask. Run {command} in the project's folder.",
        command='pip install ".[cluster]"',
    )


def _return_payload(payload: WorkerPayload) -> WorkerPayload:
    return payload


def _run_remote_job(payload: WorkerPayload, job: Sequence[Trial], name: str) -> list[TrialOutcome]:
    """Run `job`, polling the Dask event `name`, because Dask cannot cancel a running task."""
    from distributed import Event

    stop, last_poll_time = Event(name), time.monotonic()

    def is_cancelled() -> bool:
        nonlocal last_poll_time
        if time.monotonic() - last_poll_time < _POLL_SECONDS:
            return False
        last_poll_time = time.monotonic()
        return bool(stop.is_set())

    return run_job(payload, job, is_cancelled)
