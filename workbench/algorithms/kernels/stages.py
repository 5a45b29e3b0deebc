"""Long computations as generators that yield `Progress` and return their result.

A trainer delegates to one with `yield from`, so that training can pause within it. Other callers use
`run_to_completion`.
"""

from collections.abc import Generator
from contextlib import closing

from workbench.algorithms.contract import Progress
from workbench.progress import report_progress

type Stage[Result] = Generator[Progress, None, Result]


def scale_progress[Result](stage: Stage[Result], start: float, end: float) -> Stage[Result]:
    """Delegate to `stage`, mapping its progress from [0, 1] to [`start`, `end`]."""
    with closing(stage):
        try:
            while True:
                yield Progress(start + (end - start) * next(stage).fraction)
        except StopIteration as stop:
            result: Result = stop.value
            return result


def run_to_completion[Result](stage: Stage[Result]) -> Result:
    """Return the result of `stage`, and report its progress to the current operation."""
    with closing(stage):
        try:
            while True:
                report_progress(next(stage).fraction)
        except StopIteration as stop:
            result: Result = stop.value
            return result
