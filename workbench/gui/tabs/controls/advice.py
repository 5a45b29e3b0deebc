"""The problems detected in the current network, each with a button that applies its remedy."""

from functools import partial

from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QVBoxLayout, QWidget

from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import CoalescingRunner, JobPolicy
from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.widgets.basics import (
    STRETCH,
    clear_layout,
    create_button,
    create_label,
    create_row,
    populate_layout,
)
from workbench.i18n import tr
from workbench.project.advice import Finding, advise


class AdviceBox(QWidget):
    """Hidden while there are no findings, during a run, and while an earlier epoch is shown."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._advice_runner = context, CoalescingRunner(self, JobPolicy.BACKGROUND)
        self._analysed_history: object = None
        self.findings: list[Finding] = []
        self.buttons: list[QPushButton] = []  # one per finding
        self._content_layout = QVBoxLayout(frame := QFrame())
        frame.setProperty("role", "notice")
        populate_layout(QVBoxLayout(self), [frame], margin=8)
        self.hide()
        context.training.progressed.connect(self._update_findings)
        self._update_findings()

    def _update_findings(self) -> None:
        context = self._context
        is_idle = context.runs.current is None and context.cursor.epoch is None
        network = context.workspace.network if is_idle else None
        if (history := network and network.history) is self._analysed_history:
            return
        self._analysed_history = history
        self._advice_runner.cancel()
        self._show_findings([])
        if network is not None:
            # Errors are ignored here, because the network's views show them.
            self._advice_runner.request_job(lambda _: advise(network), self._show_findings, lambda _: None)

    def _show_findings(self, findings: list[Finding]) -> None:
        self.findings = findings
        self.setVisible(bool(findings))
        clear_layout(self._content_layout)
        self.buttons = [
            create_button(finding.action, partial(self._apply_remedy, finding)) for finding in findings
        ]
        if findings:
            icon_label = QLabel(
                pixmap=create_icon("mdi6.lightbulb-on-outline", get_current_theme().accent).pixmap(18)
            )
            widgets = [create_row(icon_label, create_label(tr("Advice"), "heading"), STRETCH, spacing=6)]
            for finding, button in zip(findings, self.buttons, strict=True):
                widgets += [create_label(finding.text, wrap=True), button]
            populate_layout(self._content_layout, widgets, 6, 9)

    def _apply_remedy(self, finding: Finding) -> None:
        context, key = self._context, self._context.workspace.key

        def resume_training() -> None:
            if (network := context.runs.get_network(key)) and not network.history.finished:
                context.training.train_network(key)

        if not context.edits.is_busy:
            context.edits.submit_edit(finding.action, finding.remedy, on_applied=resume_training)
