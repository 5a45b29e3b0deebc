"""The Evaluate tab of a supervised network. Test scores are hidden until the user requests them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QVBoxLayout, QWidget

from workbench.algorithms.contract import Capability
from workbench.errors import WorkbenchError
from workbench.gui.cards.card import ViewCard
from workbench.gui.cards.grid import CardGrid, CardRow
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import CoalescingRunner, get_job_manager
from workbench.gui.export.report.score_tables import (
    ScoreTable,
    build_fold_table,
    build_group_table,
    build_score_table,
)
from workbench.gui.tabs.base import Tab
from workbench.gui.views.base import ViewContext, ViewPlacement, get_applicable_views
from workbench.gui.views.supervised.evaluation import format_result, get_evaluation, get_subset_option
from workbench.gui.views.supervised.scores import get_grouping_columns
from workbench.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    ErrorLabel,
    ValueComboBox,
    create_button,
    create_card,
    create_label,
    create_row,
    populate_layout,
)
from workbench.gui.widgets.frame_table import FrameTable
from workbench.gui.widgets.long_job_prompt import confirm_long_job
from workbench.i18n import tr, tr_noop
from workbench.project.analysis.verdict import describe_verdict
from workbench.project.holdout import has_hidden_test_rows
from workbench.project.network import Checkpoint, Network
from workbench.project.resampling_records import (
    CROSS_VALIDATION_KEY,
    LEARNING_CURVE_KEY,
    compute_cross_validation_record,
    compute_learning_curve_record,
    get_recorded_scores,
)
from workbench.training.long_jobs import LongJob, find_long_resampling
from workbench.training.resampling import LEARNING_CURVE_FRACTIONS
from workbench.training.splits import Part

# The first two that apply are shown.
_DEFAULT_VIEWS = ("response", "autocorrelation", "confusion", "mistakes", "roc", "predicted", "errors")
_SCORES, _FOLD_SCORES = 0, 1  # the other tables are keyed by their grouping column's name


@dataclass(frozen=True, eq=False)
class EvaluationSummary:
    """The tab's texts and table. `columns` are those by which scores can be grouped."""

    headline: str
    verdict: str
    table: ScoreTable
    columns: tuple[str, ...] = ()


class EvaluateTab(Tab):
    key, title, rank = "evaluate", tr_noop("Evaluate"), 450
    required_capabilities = Capability.TARGETS

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._view_context: ViewContext | None = None
        self._summary = EvaluationSummary("", "", ScoreTable(pd.DataFrame()))
        # the network's key, and the subset selected for it
        self._requested_part: tuple[str | None, Part | None] = None, None
        self._pending_view_key: str | None = None  # the view to switch to once it is available
        self._initialised_types: set[type] = set()
        self._score_runner = CoalescingRunner(self)
        self.parts, self.tables = ValueComboBox(), ValueComboBox([(_SCORES, tr("Scores"))], "heading")
        self.folds = ValueComboBox((n, tr("{n} folds", n=n)) for n in (2, 3, 5, 10, 20))
        self.folds.select_value(5)
        for combo_box, name in (
            (self.parts, tr("Set")),
            (self.tables, tr("Table")),
            (self.folds, tr("Folds")),
        ):
            combo_box.setAccessibleName(name)
        self.headline, self.verdict, self.error_label = (
            ElidedLabel(role="title"),
            create_label(wrap=True),
            ErrorLabel(),
        )
        self.reveal_button = create_button(
            tr("Show the test result"), self.reveal_test_scores, "mdi6.lock-open-variant-outline"
        )
        self.reveal_button.setToolTip(
            tr("Look last: settings that are chosen by the test result make it too good.")
        )
        self.resampling_buttons = (
            create_button(tr("Cross-validate"), self.run_cross_validation, "mdi6.view-week-outline"),
            create_button(
                tr("Learning curve"), self.compute_learning_curve, "mdi6.chart-bell-curve-cumulative"
            ),
        )
        self.card_grid, self.table = CardGrid(context, [CardRow(ViewPlacement.ANALYSE, 2, 1)]), FrameTable()
        controls = create_row(self.tables, STRETCH, self.folds, *self.resampling_buttons)
        summary = create_row(self.parts, self.headline, STRETCH, self.reveal_button, spacing=12)
        layout = QVBoxLayout(self)
        populate_layout(layout, [create_card(summary, self.verdict, spacing=4, margin=8)])
        layout.addWidget(self.card_grid, 8)
        layout.addWidget(create_card(controls, self.error_label, self.table, spacing=4, margin=6), 5)
        self.parts.activated.connect(self._on_part_selected)
        for card in self.card_grid.all_cards:
            card.view_switched.connect(self._propagate_part)
        self.tables.activated.connect(self._update_scores)
        self.table.clicked.connect(self._on_row_clicked)

    @classmethod
    def supports_network(cls, network: Network) -> bool:
        return super().supports_network(network) and len(network.task.X) > 0

    def list_controls(self) -> list[QWidget]:
        return [self.reveal_button, *self.resampling_buttons, self.error_label, *self.card_grid.all_cards]

    def set_view_context(self, view_context: ViewContext) -> None:
        self._view_context, checkpoint, previous_part = (
            view_context,
            view_context.checkpoint,
            self.parts.value,
        )
        option = get_subset_option(checkpoint)
        self.parts.set_choices(option.choices)
        requested_part = self._requested_part[1] if self._requested_part[0] == self.workspace.key else None
        self.parts.select_value(requested_part if requested_part in self.parts.values else option.default)
        self.reveal_button.setVisible(has_hidden_test_rows(checkpoint.network))
        self.card_grid.set_view_context(view_context)
        views, learner_type = get_applicable_views(checkpoint.network), type(checkpoint.network.learner)
        if learner_type not in self._initialised_types:
            self._initialised_types.add(learner_type)
            for card, key in zip(
                self.card_grid.cards, [key for key in _DEFAULT_VIEWS if key in views], strict=False
            ):
                _switch_view(card, view_context, key)
        if self._pending_view_key is not None and self._pending_view_key in views:
            _switch_view(self.card_grid.cards[-1], view_context, self._pending_view_key)
            self._pending_view_key = None
        self._propagate_part(overwrite=previous_part != self.parts.value)
        self._update_scores()

    def reveal_test_scores(self) -> None:
        """Reveal the test scores, and record that in the network's annotations."""
        self._requested_part = self.workspace.key, Part.TEST
        self.context.edits.annotate_network(tr("Show the test result"), test_opened=True)

    def run_cross_validation(self) -> None:
        fold_count = self.folds.value
        start = partial(
            self._run_resampling,
            tr("Cross-validation"),
            CROSS_VALIDATION_KEY,
            "folds",
            lambda network: compute_cross_validation_record(network, fold_count),
        )
        if (job := self._find_long_job([1 - 1 / fold_count] * fold_count)) is None:
            start()
            return
        counts = [n for n in self.folds.values if n < fold_count and not self._find_long_job([1 - 1 / n] * n)]
        shortcuts = {tr("Use {n} folds", n=n): partial(self._cross_validate_in_folds, n) for n in counts[-1:]}
        confirm_long_job(self, job, start, shortcuts=shortcuts)

    def compute_learning_curve(self) -> None:
        start = partial(
            self._run_resampling,
            tr("Learning curve"),
            LEARNING_CURVE_KEY,
            "learning",
            compute_learning_curve_record,
        )
        if job := self._find_long_job(LEARNING_CURVE_FRACTIONS):
            confirm_long_job(self, job, start)
        else:
            start()

    def _cross_validate_in_folds(self, fold_count: int) -> None:
        self.folds.select_value(fold_count)
        self.run_cross_validation()

    def _find_long_job(self, row_fractions: Sequence[float]) -> LongJob | None:
        network = self.workspace.network
        return None if network is None else find_long_resampling(network.learner, network.task, row_fractions)

    def _run_resampling(
        self, title: str, annotation: str, view_key: str, compute: Callable[[Network], Any]
    ) -> None:
        """Run `compute` in a cancellable job, store its result as `annotation`, and show `view_key`."""
        key, network = self.workspace.key, self.workspace.network
        if key is None or network is None or not self.resampling_buttons[0].isEnabled():
            return

        def store_record(record: Any) -> None:
            if key in self.workspace.project:
                self._pending_view_key = view_key
                if annotation == CROSS_VALIDATION_KEY:
                    self._update_table_choices(has_folds=True)
                    self.tables.select_value(_FOLD_SCORES)
                self.workspace.replace_item(
                    key, self.workspace.project[key].with_annotations(**{annotation: record}), title
                )

        self.error_label.show_message()
        self._set_resampling_enabled(False)
        get_job_manager().start_job(
            self,
            lambda _: compute(network),
            store_record,
            self.error_label.show_message,
            ended=self._set_resampling_enabled,
            title=title,
        )

    def _set_resampling_enabled(self, enabled: bool = True) -> None:
        for button in self.resampling_buttons:
            button.setEnabled(enabled)

    def _on_part_selected(self) -> None:
        self._requested_part = self.workspace.key, self.parts.value
        self._propagate_part(overwrite=True)
        self._update_scores()

    def _propagate_part(self, overwrite: bool = False) -> None:
        """Set each card's subset to the tab's. A card's own override stays unless `overwrite`."""
        for card in self.card_grid.cards:
            if overwrite or "part" not in card.option_overrides:
                card.set_option("part", self.parts.value)

    def _update_scores(self) -> None:
        if self._view_context is not None:
            checkpoint, part, table = self._view_context.checkpoint, self.parts.value, self.tables.value
            self._score_runner.request_job(
                lambda _: _summarise_evaluation(checkpoint, part, table), self._show_summary, self._show_error
            )

    def _show_error(self, error: WorkbenchError) -> None:
        self._show_summary(EvaluationSummary("", str(error), ScoreTable(pd.DataFrame())))

    def _show_summary(self, summary: EvaluationSummary) -> None:
        self._summary = summary
        self.headline.setText(summary.headline)
        self.verdict.setText(summary.verdict)
        self.table.show_frame(summary.table.frame)
        self._update_table_choices(
            self.workspace.network is not None
            and bool(get_recorded_scores(self.workspace.network, CROSS_VALIDATION_KEY))
        )

    def _update_table_choices(self, has_folds: bool) -> None:
        groups = [(name, tr("Scores by {column}", column=name)) for name in self._summary.columns]
        self.tables.set_choices(
            [(_SCORES, tr("Scores")), *groups, *[(_FOLD_SCORES, tr("Cross-validation"))] * has_folds]
        )

    def _on_row_clicked(self, index: QModelIndex) -> None:
        samples_by_row = self._summary.table.samples
        if (
            self._view_context is not None
            and index.row() < len(samples_by_row)
            and (samples := samples_by_row[index.row()]) is not None
        ):
            training_data = self._view_context.checkpoint.task
            self.workspace.select_rows(training_data.dataset, training_data.rows[samples])


def _switch_view(card: ViewCard, view_context: ViewContext, key: str) -> None:
    """Switch `card` to the view `key` and emit `view_switched`, so that the grid stores the selection."""
    card.set_view_context(view_context, key)
    card.view_switched.emit()


def _summarise_evaluation(checkpoint: Checkpoint, part: Part, table_key: int | str) -> EvaluationSummary:
    evaluation, columns = get_evaluation(checkpoint, part), get_grouping_columns(checkpoint.task)
    if table_key == _FOLD_SCORES and (
        scores := get_recorded_scores(checkpoint.network, CROSS_VALIDATION_KEY)
    ):
        table = build_fold_table(scores, checkpoint.task)
    else:
        table = (
            build_group_table(evaluation, str(table_key))
            if table_key in columns
            else build_score_table(evaluation)
        )
    verdict = describe_verdict(checkpoint)
    return EvaluationSummary(format_result(evaluation.results()[0]), verdict, table, columns)


TABS = (EvaluateTab,)
