"""The progress bar of the current epoch, which advances with every batch."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from workbench.algorithms.contract import Capability
from workbench.durations import describe_compilation
from workbench.gui.controllers.context import AppContext
from workbench.gui.widgets.basics import create_label, populate_layout
from workbench.i18n import tr

_SLOW_EPOCH_SECONDS = 1.0


class EpochProgressBar(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.text, self.bar = create_label(role="muted"), QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName(tr("Progress of this epoch"))
        populate_layout(QHBoxLayout(self), [self.text, self.bar], margin=2)
        context.training.progressed.connect(self._update_progress)
        self.hide()

    def _update_progress(self) -> None:
        run = self._context.runs.current
        # The bar is shown only for slow epochs.
        is_slow = run is not None and (
            self.isVisible()
            or run.stalled_seconds > 0
            or run.seconds_per_epoch > _SLOW_EPOCH_SECONDS
            or run.status.history.segment.learner.has_capability(Capability.IMAGES)
        )
        self.setVisible(is_slow)
        if run is not None:
            epoch_text = tr("Epoch {n}", n=run.status.history.epoch + 1)
            self.text.setText(describe_compilation() if run.status.is_compiling else epoch_text)
            self.bar.setMaximum(0 if run.stalled_seconds and not run.status.fraction else 1000)
            self.bar.setValue(round(1000 * run.status.fraction))
