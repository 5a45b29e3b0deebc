"""Reporting a learner's updates as the progress of the current operation."""

from collections.abc import Generator
from contextlib import closing

from workbench.algorithms.contract import Progress, Snapshot
from workbench.progress import report_estimate, report_progress, report_stage


def track_updates(
    updates: Generator[Snapshot | Progress], first_epoch: int, last_epoch: int, estimated_seconds: float = 0.0
) -> Generator[Snapshot | Progress]:
    """Yield and finally close `updates`, which train from `first_epoch` to `last_epoch`.

    `estimated_seconds` is displayed until a remaining time has been measured.
    """
    epoch, fraction, phase = first_epoch, 0.0, ""
    with closing(updates), report_estimate(estimated_seconds):
        while True:
            report_progress((epoch - first_epoch + fraction) / max(last_epoch - first_epoch, 1))
            with report_stage(0.0, 0.0, phase):  # the progress of one kernel is not that of the epoch
                if (update := next(updates, None)) is None:
                    break
            if isinstance(update, Snapshot):
                epoch, fraction, phase = update.epoch, 0.0, ""
            else:
                fraction, phase = update.fraction, "" if update.preview else update.phase
            yield update
    report_progress(1.0)
