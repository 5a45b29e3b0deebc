"""What the networks of radial neurons share."""

from workbench.algorithms.contract import Snapshot
from workbench.algorithms.supervised.base import Arrays, SupervisedLearner
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import tr


class RadialLearner(SupervisedLearner):
    """A network whose hidden neurons each have a centre and a spread."""

    @property
    def prototypes_(self) -> Array:
        """The centres, one row per neuron."""
        return self.snapshot_.arrays["prototypes"]

    @property
    def widths_(self) -> Array:
        """Each neuron's spread."""
        return self.snapshot_.arrays["widths"]

    def apply_weight_edit(self, snapshot: Snapshot, key: str, values: Array) -> Arrays:
        if key == "widths" and (values <= 0).any():
            raise WorkbenchError(tr("A spread must be above 0."), "spread")
        return super().apply_weight_edit(snapshot, key, values)
