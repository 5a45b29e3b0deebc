"""The view interface: `prepare_data` computes off the GUI thread, and `draw_data` shows the result."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

import workbench.gui.views
from workbench.algorithms.contract import Capability
from workbench.arrays import Array
from workbench.gui.core.discovery import find_declarations
from workbench.gui.core.theme import Theme

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.gui.core.selection import Selection
    from workbench.project.base import Predictions
    from workbench.project.network import Checkpoint, Network

OptionValues = Mapping[str, Any]  # each option's value, and the items of `View.get_state`
_DRAW_SLICE_SECONDS = 0.015
_views_by_network: WeakKeyDictionary[Network, Mapping[str, type[View]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class ViewContext:
    """The checkpoint, selection and simulated samples that a network's views show."""

    checkpoint: Checkpoint
    selection: Selection | None = None
    simulation_input: Dataset | None = None  # samples being simulated

    @cached_property
    def selection_mask(self) -> Array | None:
        """A boolean mask over the training data's rows, or None if its dataset has no selection."""
        training_data = self.checkpoint.task
        rows = self.selection.rows_of(training_data.dataset) if self.selection else None
        if rows is None:
            return None
        mask = np.zeros(len(training_data.dataset), bool)
        mask[rows] = True
        return mask[training_data.rows]

    @cached_property
    def simulation_predictions(self) -> Predictions | None:
        """The predictions for the simulated samples, if there are any."""
        return (
            None
            if self.simulation_input is None
            else self.checkpoint.compute_predictions(self.simulation_input)
        )


@dataclass(frozen=True)
class ViewOption:
    """A setting of a view. Without `choices` it is a boolean."""

    key: str
    title: str  # translated
    default: Any
    choices: tuple[tuple[Any, str], ...] = ()
    is_prominent: bool = False  # shown under the plot, not in its menu


class ViewPlacement(Enum):
    """Where a view is shown by default. Any card can be switched to any view."""

    TRAIN = auto()
    STRIP = auto()  # the short row under the training plots
    ANALYSE = auto()
    BITMAP = auto()  # the Simulate tab, while it shows rows as bitmaps
    NONE = auto()


class View[Prepared = Any](QWidget):
    """A widget that draws a `ViewContext`. `Prepared` is the type that `prepare_data` returns.

    A view does not depend on the main window, so the command line and reports draw the same figures.
    """

    key: ClassVar[str]  # its name on the command line; of two that share one, the lower rank is used
    title: ClassVar[str]  # marked for translation
    rank: ClassVar[int]
    required_capabilities: ClassVar[Capability] = Capability.NONE
    placements: ClassVar[tuple[ViewPlacement, ...]] = (ViewPlacement.ANALYSE,)
    stretch: ClassVar[int] = 10  # its relative width in a row

    rows_selected = Signal(object)  # the indices of the selected rows of the training data
    # An undo title, a function from Network to Network, and a gesture or None.
    edit_requested = Signal(str, object, object)
    annotation_requested = Signal(
        str, object, object
    )  # an undo title, a dict of annotations, a gesture or None
    invalidated = Signal()  # `get_state` changed, so the data must be prepared again

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme

    @classmethod
    def is_applicable(cls, network: Network) -> bool:
        """Return whether this view can draw `network`."""
        return network.has_capability(cls.required_capabilities)

    def get_options(self, checkpoint: Checkpoint) -> tuple[ViewOption, ...]:
        return ()

    def get_state(self) -> dict[str, Any]:
        """Return the widget state that `prepare_data` needs, such as the zoom."""
        return {}

    def prepare_data(self, view_context: ViewContext, options: OptionValues) -> Prepared:
        """Compute the data to draw. Runs on a worker thread, so it must not access widgets.

        The message of a `WorkbenchError` is shown instead of the view.
        """
        raise NotImplementedError

    def draw_data(self, prepared: Prepared) -> None:
        """Show the result of `prepare_data`. Runs on the GUI thread."""
        raise NotImplementedError

    def iter_draw_steps(self, prepared: Prepared) -> Iterator[None]:
        """Draw as `draw_data` does. A slow view yields between its parts, so that events are handled."""
        self.draw_data(prepared)
        yield from ()

    def resolve_options(self, checkpoint: Checkpoint, requested: OptionValues) -> dict[str, Any]:
        """Return each option's value: that of `requested` if it is still valid, otherwise the default."""
        return resolve_option_values(self.get_options(checkpoint), requested)


def advance_drawing(steps: Iterator[None]) -> bool:
    """Run `steps` of `View.iter_draw_steps` for one time slice, and return whether any may remain."""
    deadline = time.monotonic() + _DRAW_SLICE_SECONDS
    return any(time.monotonic() > deadline for _ in steps)


def resolve_option_values(options: Iterable[ViewOption], requested: OptionValues) -> dict[str, Any]:
    """Return the value of each of `options`: that of `requested` if it is valid, otherwise the default."""
    values = {}
    for option in options:
        value = requested.get(option.key, option.default)
        is_valid = not option.choices or any(value == choice for choice, _ in option.choices)
        values[option.key] = value if is_valid else option.default
    return values


@cache
def _discover_views() -> list[type[View]]:
    return find_declarations(workbench.gui.views, "VIEWS")


def get_applicable_views(network: Network) -> Mapping[str, type[View]]:
    """Return the view types that apply to `network`, by key and in rank order."""
    if network not in _views_by_network:
        views: dict[str, type[View]] = {}
        for view in _discover_views():
            if view.is_applicable(network):
                views.setdefault(view.key, view)
        _views_by_network[network] = views
    return _views_by_network[network]
