"""Durations and the state of an operation, as the translated texts of the window and the commands."""

import time

from workbench.i18n import format_number, tr
from workbench.progress import Operation

_ESTIMATE_DELAY_SECONDS = 1.5  # a shorter measurement gives an erratic remaining time


def format_duration(seconds: float) -> str:
    """Return `seconds` rounded to seconds, minutes, hours or days, with the unit."""
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    if seconds < 48 * 3600:
        return f"{format_number(round(seconds / 3600, 1))} h"
    return tr("{n} days", n=format_number(float(f"{seconds / 86400:.2g}"), 9))


def format_remaining_time(seconds: float) -> str:
    return tr("{duration} left", duration=format_duration(seconds))


def describe_compilation() -> str:
    return tr("Compiling for this computer (first use only)")


def describe_operation(operation: Operation) -> str:
    """Return what `operation` is doing, followed by its remaining, estimated or elapsed time."""
    if operation.is_compiling:
        texts = [describe_compilation()]
    else:
        texts = [tr(operation.phase) or operation.title or tr("Computing"), operation.detail]
    return "  ·  ".join(filter(None, [*texts, _describe_time(operation)]))


def _describe_time(operation: Operation) -> str:
    current_time, fraction = time.monotonic(), operation.fraction
    origin_time, origin_fraction = operation.rate_origin
    if (elapsed := current_time - operation.start_time) < _ESTIMATE_DELAY_SECONDS:
        return ""
    measured_seconds = current_time - origin_time
    if not operation.is_compiling:
        if measured_seconds > _ESTIMATE_DELAY_SECONDS and origin_fraction < fraction < 1:
            return format_remaining_time(measured_seconds * (1 - fraction) / (fraction - origin_fraction))
        if operation.estimated_seconds > elapsed:
            estimate = format_duration(operation.estimated_seconds)
            return tr("{elapsed} of about {estimate}", elapsed=format_duration(elapsed), estimate=estimate)
    return tr("{elapsed} so far", elapsed=format_duration(elapsed))
