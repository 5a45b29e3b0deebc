"""The Command pane's state: the session, the queue of statements, the transcript and the figures."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.errors import OperationCancelledError, WorkbenchError
from workbench.gui.controllers.labs.transcript import EntryKind, Transcript
from workbench.gui.controllers.runs import RunScheduler
from workbench.gui.controllers.training import TrainingController
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.i18n import tr
from workbench.labs.script import LabScript
from workbench.progress import Operation, use_operation

if TYPE_CHECKING:
    from workbench.data.expressions.syntax.nodes import Statement
    from workbench.gui.controllers.labs.window_host import WindowHost
    from workbench.labs.figures.model import LabFigure
    from workbench.labs.session import LabSession

PROMPT = ">> "
_MAX_HISTORY_LENGTH = 500

type SessionTask = Callable[[LabSession], None]


class LabController(QObject):
    """Runs one task at a time on a worker thread. Commands that are entered meanwhile wait for it."""

    changed = Signal()  # a task started or ended
    visibility_changed = Signal()
    figures_changed = Signal()

    def __init__(self, workspace: Workspace, runs: RunScheduler, training: TrainingController) -> None:
        super().__init__(workspace)
        self._workspace, self._runs, self._training = workspace, runs, training
        self.is_pane_visible = False
        self.transcript = Transcript()
        self.history: list[str] = []
        self.pending_statements: deque[Statement] = deque()  # the rest of the loaded lab
        self.variables: Mapping[str, str] = {}  # each variable's size and class, after the last task
        self.figures: Mapping[int, LabFigure] = {}
        self.front_figure_number = 1
        self._host: WindowHost | None = None
        self._session: LabSession | None = None
        self._tasks: deque[SessionTask] = deque()
        self._job: Job | None = None
        self._is_reset_pending = False
        workspace.closed.connect(self._reset_session)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def set_pane_visible(self, is_visible: bool) -> None:
        self.is_pane_visible = is_visible
        self.visibility_changed.emit()

    def enter_command(self, text: str) -> None:
        """Run `text` as typed at the prompt. Several lines are read as a handout, whose prose is skipped."""
        if self.history[-1:] != [text]:
            self.history = [*self.history, text][-_MAX_HISTORY_LENGTH:]
        self._enqueue_task(partial(self._run_command, text))

    def load_script(self, script: LabScript, runs_whole: bool) -> None:
        """Open the pane with the statements of `script` pending, and run them if `runs_whole`."""
        self.set_pane_visible(True)
        self._enqueue_task(partial(self._parse_script, script))
        if runs_whole:
            self.run_pending()

    def run_pending(self, statement_count: int | None = None) -> None:
        """Run the next `statement_count` pending statements; by default, all."""
        self._enqueue_task(partial(self._run_pending, statement_count))

    def stop_evaluation(self) -> None:
        """Interrupt the running statement and drop the waiting commands. If idle, drop the loaded lab."""
        self._tasks.clear()
        if self._job is not None:
            self._job.cancel()
        else:
            self.pending_statements = deque()
            self.changed.emit()

    def clear_transcript(self) -> None:
        self.transcript.clear_entries()
        self.changed.emit()

    def _enqueue_task(self, task: SessionTask) -> None:
        self._tasks.append(task)
        if self._job is None:
            self._start_next_task()

    def _start_next_task(self) -> None:
        if self._job is not None and self._job.is_cancelled:
            self.transcript.append_text(EntryKind.ERROR, tr("Stopped.") + "\n")
        self._job = None
        if self._is_reset_pending:
            self._reset_session()
        if self._tasks:
            self._job = get_job_manager().start_job(
                self,
                partial(self._run_task, self._tasks.popleft()),
                lambda _: None,
                self._show_error,
                ended=self._start_next_task,
                title=tr("Running commands"),
            )
        self.changed.emit()

    def _reset_session(self) -> None:
        """Discard the variables and figures of a closed project, once the worker has stopped."""
        self.stop_evaluation()
        self._is_reset_pending = self.is_busy
        if not self.is_busy:
            self._host = self._session = None
            self.variables = {}
            self._set_figures({}, 1)
            self.clear_transcript()

    def _show_error(self, error: WorkbenchError) -> None:
        self.transcript.append_text(EntryKind.ERROR, f"{error}\n")

    def _set_figures(self, figures: Mapping[int, LabFigure], front_number: int) -> None:
        self.figures, self.front_figure_number = figures, front_number
        self.figures_changed.emit()

    # The methods below run on the worker thread.

    def _run_task(self, task: SessionTask, job: Job) -> None:
        from workbench.gui.controllers.labs.window_host import WindowHost
        from workbench.labs.session import LabSession

        if self._host is None or self._session is None:
            self._host = WindowHost(
                self._workspace, self._runs, self._training, self.transcript, self._set_figures
            )
            self._session = LabSession(self._host)
        self._host.job = job
        try:
            task(self._session)
        except OperationCancelledError:
            job.cancel()
        with use_operation(Operation()):  # a cancelled lab keeps its variables
            self.variables = self._session.describe_variables()

    def _run_command(self, text: str, session: LabSession) -> None:
        if "\n" in text or text.lstrip().startswith(PROMPT.strip()):
            self._run_statements(deque(session.open_script(LabScript(text))), None, session)
        else:
            self._echo_command(text)
            session.run_command(text)

    def _parse_script(self, script: LabScript, session: LabSession) -> None:
        self.pending_statements = deque(session.open_script(script))

    def _run_pending(self, statement_count: int | None, session: LabSession) -> None:
        self._run_statements(self.pending_statements, statement_count, session)

    def _run_statements(self, statements: deque[Statement], count: int | None, session: LabSession) -> None:
        """An interrupted statement stays first, so that nothing runs on what it has left unassigned."""
        for _ in range(min(count or len(statements), len(statements))):
            is_displayed = getattr(statements[0], "is_displayed", True)
            self._echo_command(statements[0].text + ("" if is_displayed else ";"))
            if not session.run_statement(statements[0]):
                statements.clear()
                break
            statements.popleft()

    def _echo_command(self, text: str) -> None:
        self.transcript.append_text(EntryKind.COMMAND, PROMPT + text.replace("\n", "\n   ") + "\n")
