"""The Sweep tab: trains the current network with many parameter values, and compares the results."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.sweeps import SweepRecord
from workbench.gui.core.jobs import CoalescingRunner, Job, get_job_manager
from workbench.gui.core.theme import get_current_theme
from workbench.gui.dialogs.figure_export import FigureExportDialog
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.tabs.base import Tab
from workbench.gui.tabs.controls.sweep_form import SweepForm
from workbench.gui.tabs.controls.table_export_button import NamedTable, TableExportButton
from workbench.gui.views.base import ViewContext
from workbench.gui.views.training.sweep_plot import SweepPlot, SweepSeries, build_sweep_series, format_setting
from workbench.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    ErrorLabel,
    ValueComboBox,
    create_button,
    create_card,
    create_label,
    create_row,
    create_tool_button,
    populate_layout,
)
from workbench.gui.widgets.long_job_prompt import confirm_long_job
from workbench.gui.widgets.sortable_table import SortableTable, move_measures_first
from workbench.i18n import format_count, tr, tr_noop
from workbench.metrics.measures import MEASURES
from workbench.project.network import Network
from workbench.project.project import Section
from workbench.project.sweep_planning import is_sweep_stale, plan_sweep
from workbench.project.sweep_results import build_labelled_table
from workbench.training.long_jobs import LongJob, find_long_sweep
from workbench.training.sweep import Sweep
from workbench.training.sweep_run import SweepStatus
from workbench.training.trials.worker import TrialOutcome

_POLL_MS = 200
# The plots default to the first pair of measures that the results contain.
_DEFAULT_MEASURE_PAIRS = (
    ("qe", "te"),
    ("noise", "silhouette"),
    ("sse", "silhouette"),
    ("validation_accuracy", "validation_f1"),
    ("validation_rmse", "validation_r2"),
    ("training_accuracy", "training_f1"),
    ("training_rmse", "training_r2"),
)


@dataclass(frozen=True, eq=False)
class SweepReport:
    """A sweep's results, prepared for the table and the plots."""

    sweep: Sweep
    outcomes: dict[int, TrialOutcome]  # keyed and sorted by trial index
    table: pd.DataFrame
    measures: list[str]
    plots: dict[int, tuple[str, SweepSeries]]


def _build_report(sweep: Sweep, status: SweepStatus, selected_measures: dict[int, str]) -> SweepReport:
    outcomes = sorted(status.outcomes, key=lambda outcome: outcome.trial.index)
    finished, summaries = (
        [outcome for outcome in outcomes if not outcome.error],
        sweep.summarise_outcomes(outcomes),
    )
    measures = [key for key in MEASURES if any(key in summary.scores for summary in summaries)]
    default_pair = next((pair for pair in _DEFAULT_MEASURE_PAIRS if set(pair) <= set(measures)), ())
    keys = [
        selected_measures[index] if selected_measures.get(index) in measures else key
        for index, key in enumerate((*default_pair, "stability"))
    ]
    plots = {
        index: (key, build_sweep_series(sweep, finished, summaries, key))
        for index, key in enumerate(keys)
        if key in measures
    }
    table = build_labelled_table(sweep, outcomes)
    parameter_count = len(sweep.names) + bool(sweep.seeds)
    table = move_measures_first(table, parameter_count, keys)
    if tr("error") in table:  # moved forward, to be visible without scrolling
        table.insert(parameter_count, tr("error"), table.pop(tr("error")))
    return SweepReport(sweep, {outcome.trial.index: outcome for outcome in outcomes}, table, measures, plots)


class SweepTab(Tab):
    key, title, rank = "sweep", tr_noop("Sweep"), 850

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._sweeps, self._report_runner = context.sweeps, CoalescingRunner(self)
        self._key: str | None = None
        self._reported_state: tuple[object, ...] = ()
        self._selected_measures: dict[int, str] = {}  # the user's measure for each plot index
        self.report: SweepReport | None = None
        self.run_button = create_button(tr("Run the sweep"), self._start_sweep, "mdi6.play", primary=True)
        self.stop_button = create_button(tr("Stop"), self._stop_sweep, "mdi6.stop")
        self.keep_button = create_button(tr("Keep as a network"), self._add_selected_network, "mdi6.plus")
        self.form, self.error_label, self.status, self.table = (
            SweepForm(self.run_button, self.stop_button),
            ErrorLabel(),
            ElidedLabel(),
            SortableTable(),
        )
        self.export_button = TableExportButton(context, tr("Export the table"), self._get_export_table)
        self.plots = [SweepPlot(get_current_theme()) for _ in range(3)]
        self.measures = [ValueComboBox(role="heading") for _ in self.plots]
        self._cards = [
            create_card(
                create_row(
                    selector,
                    STRETCH,
                    create_tool_button(
                        "mdi6.image-outline", tr("Export a figure…"), partial(self._export_plot, plot)
                    ),
                ),
                plot,
                spacing=0,
                margin=5,
            )
            for selector, plot in zip(self.measures, self.plots, strict=True)
        ]
        for plot, selector, card in zip(self.plots, self.measures, self._cards, strict=True):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            selector.setAccessibleName(tr("Measure"))
            selector.activated.connect(self._on_measure_selected)
            plot.rows_selected.connect(self.table.select_label)
        self._build_layout()
        self.table.setSelectionMode(SortableTable.SelectionMode.SingleSelection)
        self.table.rows_selected.connect(self._highlight_selected_trials)
        self.table.doubleClicked.connect(self._add_selected_network)
        self.form.submitted.connect(self._start_sweep)
        self._sweeps.ended.connect(self._update_status)
        self._timer = QTimer(self, interval=_POLL_MS, singleShot=True)
        self._timer.timeout.connect(self._update_status)

    @classmethod
    def supports_network(cls, network: Network) -> bool:
        return len(network.task.X) > 0 and bool(network.learner.get_parameter_specs())

    @property
    def current_sweep(self) -> SweepRecord | None:
        return self._sweeps.by_network.get(self._key or "")

    def list_controls(self) -> list[QWidget]:
        return [self.run_button, self.stop_button, self.keep_button, self.export_button, self.error_label]

    def set_view_context(self, view_context: ViewContext) -> None:
        previous = self.form.checkpoint
        if (
            self._key != self.workspace.key
            or previous is None
            or type(previous.model) is not type(view_context.checkpoint.model)
        ):
            is_same_network, self._key, self._selected_measures = (
                self._key == self.workspace.key,
                self.workspace.key,
                {},
            )
            self.form.load_checkpoint(
                view_context.checkpoint,
                self.current_sweep.form_state if self.current_sweep and not is_same_network else None,
            )
            self.error_label.show_message()
        self.form.checkpoint = view_context.checkpoint
        self._update_status()

    def _build_layout(self) -> None:
        self._hint = create_label(role="muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        table_card = create_card(
            create_row(self.status, STRETCH, self.keep_button, self.export_button),
            self.table,
            spacing=2,
            margin=8,
        )
        table_card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        results_layout = QVBoxLayout(results := QWidget())
        populate_layout(results_layout, [])
        results_layout.addWidget(create_row(*self._cards), 11)
        results_layout.addWidget(table_card, 9)
        self._stack = QStackedWidget()
        self._stack.addWidget(create_card(self._hint))
        self._stack.addWidget(results)
        layout = QVBoxLayout(self)
        populate_layout(layout, [create_card(self.form, self.error_label, spacing=4, margin=8)])
        layout.addWidget(self._stack, 1)

    def _start_sweep(self) -> None:
        checkpoint, form_values, key = self.form.checkpoint, self.form.get_values(), self._key
        if checkpoint is None or key is None or not self.run_button.isEnabled():
            return

        def start_run(sweep: Sweep) -> None:
            if key in self.workspace.project:
                self._stop_sweep()
                self._sweeps.start_sweep(key, sweep, form_values.scheduler, form_values)
                self._update_status()

        def plan_run(_: Job) -> tuple[Sweep, LongJob | None]:
            sweep = plan_sweep(checkpoint, form_values.axes, form_values.seeds)
            return sweep, None if form_values.scheduler else find_long_sweep(sweep)

        def confirm_run(plan: tuple[Sweep, LongJob | None]) -> None:
            sweep, job = plan
            if job is None:
                start_run(sweep)
                return

            def start_faster(values: Mapping[str, Any]) -> None:
                self.context.edits.submit_edit(
                    tr("Use the faster settings"),
                    lambda network: network.with_parameters(**values),
                    key=key,
                    on_applied=lambda: start_run(replace(sweep, learner=self.workspace.project[key].learner)),
                )

            advice = tr("Fewer values or seeds, or a Dask cluster, also shorten it.")
            confirm_long_job(self, job, partial(start_run, sweep), start_faster, advice=advice)

        self.error_label.show_message()
        get_job_manager().start_job(self, plan_run, confirm_run, self.error_label.show_message)

    def _stop_sweep(self) -> None:
        if self.current_sweep is not None:
            self.current_sweep.run.stop()
            self._update_status()

    def _update_status(self) -> None:
        status = None if self.current_sweep is None else self.current_sweep.run.get_status()
        is_running = status is not None and not status.ended
        self.run_button.setEnabled(not is_running)
        self.stop_button.setEnabled(is_running)
        if is_running:
            self._timer.start()
        checkpoint = self.form.checkpoint
        is_stale = (
            self.current_sweep is not None
            and checkpoint is not None
            and is_sweep_stale(self.current_sweep.run.sweep, checkpoint.network)
        )
        state = (
            self.current_sweep,
            status and (len(status.outcomes), status.ended),
            dict(self._selected_measures),
            is_stale,
        )
        if state == self._reported_state:
            return
        if self._reported_state[:1] != (self.current_sweep,):
            self._report_runner.cancel()
            self.table.clearSelection()
            self._stack.setCurrentIndex(0)
        self._reported_state = state
        hint = tr(
            "Choose a parameter and its values, then press “Run the sweep”. This network is not changed."
        )
        self._hint.setText(tr("Waiting for the first result…") if is_running else hint)
        if self.current_sweep is not None and status is not None:
            sweep, selected_measures = self.current_sweep.run.sweep, dict(self._selected_measures)
            self.status.setText(
                tr("These results are for earlier settings.") if is_stale else _format_progress(status)
            )
            if isinstance(status.error, WorkbenchError):
                self.error_label.show_message(status.error)
            if status.outcomes:
                self._report_runner.request_job(
                    lambda _: _build_report(sweep, status, selected_measures), self._show_report
                )

    def _show_report(self, report: SweepReport) -> None:
        self.report = report
        self._stack.setCurrentIndex(1)
        self.table.show_rows(report.table, scores=[outcome.scores for outcome in report.outcomes.values()])
        for index, (plot, selector) in enumerate(zip(self.plots, self.measures, strict=True)):
            self._cards[index].setVisible(index in report.plots)
            if index in report.plots:
                selector.set_choices((key, tr(MEASURES[key].title)) for key in report.measures)
                selector.select_value(report.plots[index][0])
                selector.setToolTip(tr(MEASURES[selector.value].description))
                plot.draw_data(report.plots[index][1])
        self._highlight_selected_trials()

    def _on_measure_selected(self) -> None:
        self._selected_measures = {
            index: selector.value for index, selector in enumerate(self.measures) if selector.isVisible()
        }
        self._update_status()

    def _highlight_selected_trials(self) -> None:
        self.keep_button.setEnabled(len(self.table.selected_labels) > 0)
        for plot in self.plots:
            plot.highlight_trials(self.table.selected_labels)

    def _add_selected_network(self) -> None:
        if self.report is None or self.workspace.network is None or not len(self.table.selected_labels):
            return
        sweep, outcome = self.report.sweep, self.report.outcomes[self.table.selected_labels[0]]
        parameters, trial = sweep.learner.get_parameter_specs(), outcome.trial
        labels = [
            format_setting([parameters[name] for name in axis.names], trial.values) for axis in sweep.axes
        ]
        labels += [tr("seed {n}", n=trial.seed)] * bool(sweep.seeds)
        try:
            network = Network(f"{self.workspace.network.name} ({'; '.join(labels)})", sweep.history(outcome))
        except WorkbenchError as error:
            self.error_label.show_message(error)
            return
        network_key = self.workspace.add_items(Section.NETWORKS, network, choose=False)
        self.workspace.show_message(
            tr("It is under Networks, as “{name}”.", name=self.workspace.project[network_key].name)
        )

    def _export_plot(self, plot: SweepPlot) -> None:
        if plot.series is not None and self.form.checkpoint is not None:
            subject = plot.series.title, [SubplotSpec(SweepPlot, state={"series": plot.series})]
            FigureExportDialog(self.context, ViewContext(self.form.checkpoint), [subject], False).open()

    def _get_export_table(self) -> NamedTable:
        assert self.report is not None
        return tr("sweep"), self.report.table.copy_selection


def _format_progress(status: SweepStatus) -> str:
    counts = {"n": format_count(len(status.outcomes)), "total": format_count(status.trial_count)}
    if not status.ended:
        return tr("Finished: {n} of {total}…", **counts)
    if len(status.outcomes) < status.trial_count:
        return tr("Stopped after {n} of {total}.", **counts)
    return tr("Finished: {n} of {total}. Click a point or a row to choose it.", **counts)


TABS = (SweepTab,)
