"""An operation that records its progress."""

import math

from workbench.progress import Operation


class RecordedOperation(Operation):
    """It cancels itself once its fraction exceeds `cancel_above`."""

    def __init__(self, cancel_above=math.inf):
        super().__init__()
        self.fractions, self._cancel_above = [], cancel_above

    def report_progress(self, fraction):
        super().report_progress(fraction)
        self.fractions.append(fraction)
        if fraction > self._cancel_above:
            self.cancel()
