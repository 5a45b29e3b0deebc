"""The application context, which builds and connects the controllers."""

from PySide6.QtCore import QObject, Signal

from workbench.gui.controllers.datasets.dataset_edits import DatasetEditor
from workbench.gui.controllers.datasets.imports import ImportController
from workbench.gui.controllers.datasets.sample_tool import SampleTool
from workbench.gui.controllers.documents import DocumentController
from workbench.gui.controllers.edit_queue import EditQueue
from workbench.gui.controllers.explanation import ExplanationController
from workbench.gui.controllers.labs.controller import LabController
from workbench.gui.controllers.runs import RunScheduler
from workbench.gui.controllers.shell import Shell
from workbench.gui.controllers.sweeps import SweepController
from workbench.gui.controllers.timeline_cursor import TimelineCursor
from workbench.gui.controllers.training import TrainingController
from workbench.gui.controllers.workspace import Workspace


class AppContext(QObject):
    """The controllers of one window. They outlive its widgets, which a theme or language change recreates."""

    layout_changed = Signal()  # `shell.panel` or `shell.is_narrow` may have changed
    presentation_toggled = Signal()

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self.shell = shell
        # Slots run in connection order, so each controller sees the updated state of those above it.
        self.workspace = Workspace(self)
        self.runs = RunScheduler(self.workspace)
        self.cursor = TimelineCursor(self.workspace, self.runs)
        self.edits = EditQueue(self.workspace, self.runs, self.cursor, shell)
        self.training = TrainingController(self.workspace, self.runs, self.cursor, self.edits, shell)
        self.documents = DocumentController(self.workspace, self.runs, self.training, shell)
        self.datasets = DatasetEditor(self.workspace, self.runs, self.training)
        self.imports = ImportController(self.workspace, self.datasets, shell)
        self.sweeps = SweepController(self.workspace)
        self.explanation = ExplanationController(
            self.workspace, self.runs, self.cursor, self.edits, self.training
        )
        self.sample_tool = SampleTool(self.workspace, shell)
        self.labs = LabController(self.workspace, self.runs, self.training)
