"""The trainer's state against the epoch, as in Matlab's `plottrainstate`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.gui.core.theme import Theme
from workbench.gui.plotting.colours import create_palette
from workbench.gui.views.base import OptionValues, ViewContext, ViewPlacement
from workbench.gui.views.panel_grid import PanelGridView
from workbench.gui.views.training.curve_layer import EpochCurvesLayer, get_axis_end, to_log_scale
from workbench.i18n import format_number, tr, tr_noop
from workbench.project.network import Network

_TITLES = {
    "gradient": tr_noop("Gradient"),
    "mu": tr_noop("Damping μ"),
    "rate": tr_noop("Learning rate"),
    "effective_parameters": tr_noop("Effective parameters"),
    "validation_failures": tr_noop("Validation failures"),
}
_COUNT_KEYS = ("effective_parameters", "validation_failures")  # on linear axes, as a count can be 0


@dataclass(frozen=True, eq=False)
class TrainingStateData:
    curves: dict[str, Array]  # as measured, by key
    epoch: int
    last_epoch: int


class TrainingStateView(PanelGridView[TrainingStateData]):
    """One panel for each quantity that the trainer has recorded."""

    key, title, rank = "training-state", tr_noop("Training state"), 530
    required_capabilities = Capability.EPOCHS | Capability.TARGETS
    placements = (ViewPlacement.NONE,)
    panel_aspect = 2.5

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.plot_data: TrainingStateData | None = None
        self.layers: list[EpochCurvesLayer] = []

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        has_state = any(curve.key in _TITLES for curve in network.learner.curves)
        return super().is_applicable(network) and has_state and bool(len(network.task.X))

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> TrainingStateData:
        checkpoint = view_context.checkpoint
        history = checkpoint.network.history
        curves = {
            key: history.curves[key]
            for key in _TITLES
            if key in history.curves and np.isfinite(history.curves[key]).any()
        }
        if not getattr(checkpoint.model, "uses_early_stopping", False):
            curves.pop("validation_failures", None)
        if not curves:
            raise WorkbenchError(tr("Train the network to see the state of its training."))
        return TrainingStateData(curves, checkpoint.epoch, get_axis_end(history))

    def iter_draw_steps(self, data: TrainingStateData) -> Iterator[None]:
        self.plot_data = data
        del self.layers[len(data.curves) :]
        yield from self.iter_panel_creation(len(data.curves))
        for index, (panel, (key, values)) in enumerate(
            zip(self.iter_panels(), data.curves.items(), strict=True)
        ):
            if index == len(self.layers):
                self.layers.append(EpochCurvesLayer(panel, self.theme))
            is_count = key in _COUNT_KEYS
            y_values = values if is_count else to_log_scale(values)
            panel.axes["left"].has_integer_ticks = key == "validation_failures"
            self.layers[index].show_curves(
                [y_values], create_palette(1)[:1], [data.epoch], data.last_epoch, not is_count
            )
            panel.axes["bottom"].set_title(tr("Epoch"))
            panel.show_caption(f"{tr(_TITLES[key])} = {format_number(values[data.epoch], 3)}")
            yield


VIEWS = (TrainingStateView,)
