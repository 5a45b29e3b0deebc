"""Running a lesson. The runner is not recreated when the window rebuilds its widgets."""

from collections import deque
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.lessons.actions import ACTIONS
from workbench.gui.lessons.checks import CHECKS
from workbench.gui.lessons.operations import get_network_panel
from workbench.i18n import tr
from workbench.project.project import Section

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.gui.lessons.schema import Lesson, LessonStep
    from workbench.project.network import Network

_POLL_INTERVAL_MS = 60


@dataclass(eq=False)
class LessonState:
    """A student's progress through one lesson."""

    lesson: Lesson
    step_index: int = 0
    # each network's key in the project, by its name in the lesson
    network_keys: dict[str, str] = field(default_factory=dict)
    datasets: dict[str, Dataset] = field(default_factory=dict)
    completed_steps: set[int] = field(default_factory=set)
    attempted_steps: set[int] = field(default_factory=set)  # the steps at which "Do it for me" was pressed
    saved_networks: dict[int, dict[str, Network]] = field(
        default_factory=dict
    )  # the networks on leaving each step
    pending_actions: deque[tuple[str, Any]] = field(default_factory=deque)  # not yet executed
    build_job: Job | None = None
    error_message: str = ""

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.step_index]

    @property
    def is_last_step(self) -> bool:
        return self.step_index == len(self.lesson.steps) - 1

    @property
    def is_busy(self) -> bool:
        return bool(self.pending_actions) or self.build_job is not None

    @property
    def can_perform_step(self) -> bool:
        return bool(self.step.do) and self.step_index not in self.completed_steps and not self.is_busy

    @property
    def can_advance(self) -> bool:
        """Whether the step is completed, or "Do it for me" was tried, so that no student is blocked."""
        return not self.is_busy and (
            self.step_index in self.completed_steps or self.step_index in self.attempted_steps
        )


class LessonRunner(QObject):
    """Runs one lesson. It adds its own datasets and networks to the project, and changes no others."""

    changed = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._context, self._workspace = context, context.workspace
        self.state: LessonState | None = None
        self._timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_step)
        self._workspace.closed.connect(self.close_lesson)
        self.changed.connect(context.shell.refresh_commands)

    def open_lesson(self, path: Path) -> None:
        """Read and validate the lesson at `path` in a job, then start it."""
        command_keys = self._context.shell.list_network_commands()

        def load_lesson(_: Job) -> Lesson:
            from workbench.gui.lessons.reader import read_lesson
            from workbench.gui.lessons.references import check_references

            check_references(lesson := read_lesson(path), command_keys)
            return lesson

        get_job_manager().start_job(
            self, load_lesson, self._start_lesson, title=tr("Reading {name}", name=path.name)
        )

    def close_lesson(self) -> None:
        if self.state is not None and self.state.build_job is not None:
            self.state.build_job.cancel()
        self.state = None
        self._timer.stop()
        self.changed.emit()

    def go_to_next_step(self) -> None:
        if (state := self.state) is not None and state.can_advance:
            self.close_lesson() if state.is_last_step else self._go_to_step(state, state.step_index + 1)

    def go_to_previous_step(self) -> None:
        if (state := self.state) is not None and state.step_index and state.build_job is None:
            self._go_to_step(state, state.step_index - 1)

    def perform_step(self) -> None:
        """Queue the current step's actions."""
        if (state := self.state) is not None and state.can_perform_step:
            state.attempted_steps.add(state.step_index)
            self._set_up_step(state)
            state.pending_actions.extend(state.step.actions)
            self.changed.emit()

    def _start_lesson(self, lesson: Lesson) -> None:
        self.close_lesson()
        self.state = LessonState(lesson)
        self._set_up_step(self.state)
        self._timer.start()
        self.changed.emit()

    def _go_to_step(self, state: LessonState, step_index: int) -> None:
        """Enter step `step_index`. If it was visited, restore its networks so that its text applies again."""
        for key in state.network_keys.values():
            self._context.runs.stop_and_commit(key)
        project = before = self._workspace.project
        state.saved_networks[state.step_index] = {
            key: project[key] for key in state.network_keys.values() if key in project
        }
        for key, network in state.saved_networks.get(step_index, {}).items():
            if key in project and project[key] is not network:
                project = project.replace_item(key, replace(network, name=project[key].name))
        if project is not before:
            self._workspace.commit_project(tr("Go to step {n}", n=step_index + 1), project)
        state.step_index = step_index
        self._set_up_step(state)
        self.changed.emit()

    def _set_up_step(self, state: LessonState) -> None:
        name, state.error_message, state.pending_actions = (
            state.step.network,
            "",
            deque(state.step.setup_actions),
        )
        if name is not None and state.network_keys.get(name) in self._workspace.project:
            self._workspace.set_current_item(state.network_keys[name])
        elif name is not None:
            self._start_network_job(state, name)

    def _start_network_job(self, state: LessonState, name: str) -> None:
        spec, current = state.lesson.networks[name], self._workspace.network
        selected_dataset = current.task.dataset if current else self._workspace.dataset

        def build_network(_: Job) -> Network:
            from workbench.gui.lessons import builders

            dataset = state.datasets.get(spec.data)
            if dataset is None and spec.data != builders.CURRENT_DATA:
                dataset = builders.build_dataset(state.lesson, spec.data)
            if (dataset := selected_dataset if dataset is None else dataset) is None:
                raise WorkbenchError(tr("Choose some data first."))
            network = builders.build_network(name, spec, dataset)
            network = builders.apply_initial_weights(network.initialize(), spec)
            return network.trained() if spec.trained else network

        def add_to_project(network: Network) -> None:
            project, dataset = self._workspace.project, network.task.dataset
            state.datasets[spec.data] = dataset
            if not any(table.frame is dataset.frame for table in project.tables.values()):
                project, _ = project.added(Section.DATA, dataset)
            project, state.network_keys[name] = project.added(Section.NETWORKS, network)
            self._workspace.commit_project(
                tr("Add {name}", name=network.name), project, state.network_keys[name]
            )

        def clear_job() -> None:
            state.build_job = None
            self.changed.emit()

        state.build_job = get_job_manager().start_job(
            self,
            build_network,
            add_to_project,
            self._report_error,
            ended=clear_job,
            title=tr("Preparing the lesson"),
        )

    def _report_error(self, error: WorkbenchError) -> None:
        if self.state is not None:
            self.state.error_message = str(error)
            self.state.pending_actions.clear()
            self.changed.emit()

    def _poll_step(self) -> None:
        if (state := self.state) is None or state.build_job is not None:
            return
        name = state.step.network
        is_network_selected = name is not None and self._workspace.key == state.network_keys.get(name, "")
        if state.pending_actions:
            if not self._is_action_running(is_network_selected):
                self._execute_next_action(state, is_network_selected)
        elif state.step_index not in state.completed_steps and all(
            (is_network_selected or not CHECKS[key].needs_network)
            and CHECKS[key].handler(self._context, value)
            for key, value in state.step.checks.items()
        ):
            state.completed_steps.add(state.step_index)
            self.changed.emit()

    def _is_action_running(self, is_network_selected: bool) -> bool:
        """Whether the previous action is still running or being drawn."""
        active_run = self._context.runs.current
        is_running = active_run is not None and (
            active_run.is_playing
            or not active_run.status.is_waiting
            or not active_run.run.get_status().is_waiting
        )
        return bool(get_job_manager().running_jobs) or (
            is_network_selected and (is_running or get_network_panel(self._context).context_provider.is_busy)
        )

    def _execute_next_action(self, state: LessonState, is_network_selected: bool) -> None:
        key, value = state.pending_actions.popleft()
        try:
            if is_network_selected or not ACTIONS[key].needs_network:
                ACTIONS[key].handler(self._context, value)
            else:  # the student has selected another network
                state.pending_actions.clear()
        except WorkbenchError as error:
            self._report_error(error)
        self.changed.emit()
