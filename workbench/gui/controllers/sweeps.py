"""Each network's most recent sweep. A sweep that ends adds its table to the project's results."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from workbench.errors import WorkbenchError
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.i18n import tr
from workbench.progress import Operation, use_operation
from workbench.project.project import Section

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.training.sweep import Sweep
    from workbench.training.sweep_run import SweepRun

_POLL_INTERVAL_SECONDS = 0.05


class SweepFormState(NamedTuple):
    """The unparsed text of the sweep form."""

    axes: tuple[tuple[tuple[str, ...], str], ...]  # for each axis, its parameter names and its values
    seeds: str
    scheduler: str


@dataclass(frozen=True, eq=False)
class SweepRecord:
    """A sweep's run, with the form state that started it."""

    run: SweepRun
    form_state: SweepFormState


class SweepController(QObject):
    """Starts sweeps, and stops one whose network leaves the project."""

    ended = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.by_network: dict[str, SweepRecord] = {}
        workspace.changed.connect(self._stop_orphaned_sweeps)

    def start_sweep(self, key: str, sweep: Sweep, scheduler: str, form_state: SweepFormState) -> None:
        """Run `sweep` for network `key`, on the Dask `scheduler` unless that address is empty.

        A job waits on the run, so that it appears in the status bar and is cancelled with the other jobs.
        """
        from workbench.project.sweep_results import build_sweep_dataset
        from workbench.training.sweep_run import SweepRun

        run = SweepRun(sweep, scheduler or None)
        self.by_network[key] = SweepRecord(run, form_state)
        name = self._workspace.project[key].name
        datasets: list[Dataset] = []

        def wait_for_run(job: Job) -> None:
            try:
                while not (status := run.wait(_POLL_INTERVAL_SECONDS)).ended:
                    job.report_progress(len(status.outcomes) / status.trial_count)
            finally:
                run.stop()
                run.thread.join()
                if outcomes := run.get_status().outcomes:
                    with use_operation(Operation()):  # a cancelled sweep keeps its finished runs
                        datasets.append(build_sweep_dataset(name, sweep, outcomes))
            if status.error is not None and not isinstance(status.error, WorkbenchError):
                raise status.error

        def add_results() -> None:
            if datasets and key in self._workspace.project:
                self._workspace.add_items(Section.RESULTS, *datasets, choose=False)
            self.ended.emit()

        title = tr("Sweeping {name}", name=name)
        get_job_manager().start_job(self, wait_for_run, lambda _: None, ended=add_results, title=title)

    def _stop_orphaned_sweeps(self) -> None:
        for key in [key for key in self.by_network if key not in self._workspace.project]:
            self.by_network.pop(key).run.stop()
