"""The window as the host of a lab. Its methods are called on the lab's worker thread."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from workbench.data.expressions.errors import ScriptError
from workbench.errors import OperationCancelledError
from workbench.gui.controllers.labs.transcript import EntryKind, Transcript
from workbench.gui.controllers.runs import DEFAULT_SPEED, ActiveRun, RunScheduler
from workbench.gui.controllers.training import TrainingController
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.gui_thread import post_to_gui_thread, run_on_gui_thread
from workbench.gui.core.jobs import Job
from workbench.labs.figures.model import LabFigure
from workbench.labs.host import LabHost, TrainingResult
from workbench.project.project import Project

_PACED_SECONDS_PER_RUN = 3.0  # unless the user has lowered the speed, a run then continues at full speed
_PACED_SECONDS_PER_JOB = 15.0
_POLL_SECONDS = 0.01


class WindowHost(LabHost):
    def __init__(
        self,
        workspace: Workspace,
        runs: RunScheduler,
        training: TrainingController,
        transcript: Transcript,
        on_figures: Callable[[Mapping[int, LabFigure], int], None],
    ) -> None:
        super().__init__()
        self._workspace, self._runs, self._training = workspace, runs, training
        self._transcript, self._on_figures = transcript, on_figures
        self.job = Job("")  # the job that is running the lab

    def write_output(self, text: str) -> None:
        self._transcript.append_text(EntryKind.OUTPUT, text)

    def report_error(self, error: ScriptError) -> None:
        self._transcript.append_text(EntryKind.ERROR, f"{error.describe() if self.names_lines else error}\n")

    def clear_output(self) -> None:
        self._transcript.clear_entries()

    def check_cancelled(self) -> None:
        self.job.raise_if_cancelled()

    def get_project(self) -> Project:
        return self._call_on_gui_thread(self._runs.get_project)

    def edit_project(
        self, title: str, transform: Callable[[Project], tuple[Project, str]], selects: bool = True
    ) -> str:
        def commit_edit() -> str:
            project, key = transform(self._workspace.project)
            self._workspace.commit_project(title, project, key if selects else None)
            return key

        return self._call_on_gui_thread(commit_edit)

    def train_item(self, key: str) -> TrainingResult:
        """Train on screen. The toolbar's Stop ends only this run; undoing or deleting it stops the lab."""
        network = self._call_on_gui_thread(lambda: self._workspace.project[key])
        if (active_run := self._call_on_gui_thread(partial(self._start_run, key))) is None:
            return network, None
        try:
            while self._runs.active.get(key) is active_run:
                self.check_cancelled()
                time.sleep(_POLL_SECONDS)
        except OperationCancelledError:
            post_to_gui_thread(partial(self._stop_run, key, active_run))
            raise
        status, stored = active_run.run.get_status(), self.get_project().networks.get(key)
        if stored is None or stored.history.latest is network.history.latest is not status.history.latest:
            raise OperationCancelledError
        return replace(network, history=status.history), status.error

    def show_figures(self, figures: Mapping[int, LabFigure], front_number: int) -> None:
        self._call_on_gui_thread(partial(self._on_figures, figures, front_number))

    def _start_run(self, key: str) -> ActiveRun | None:
        self._training.new_network_started.emit()
        self._runs.start_run(key, playing=True)
        if (active_run := self._runs.active.get(key)) and self._runs.speed >= DEFAULT_SPEED:
            active_run.pacing_deadline = min(
                time.monotonic() + _PACED_SECONDS_PER_RUN, self.job.start_time + _PACED_SECONDS_PER_JOB
            )
        return active_run

    def _stop_run(self, key: str, active_run: ActiveRun) -> None:
        if self._runs.active.get(key) is active_run:
            self._runs.stop_and_commit(key)

    def _call_on_gui_thread[Result](self, function: Callable[[], Result]) -> Result:
        job = self.job

        def call_unless_cancelled() -> Result:
            job.raise_if_cancelled()  # the project may have been closed since the call was queued
            return function()

        return run_on_gui_thread(call_unless_cancelled, job)
