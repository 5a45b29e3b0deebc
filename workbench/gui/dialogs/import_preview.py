"""The import dialog: a preview of the table, its read options, and the reader's ambiguities."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from workbench.data.dataset import Dataset
from workbench.data.readers import Ambiguity
from workbench.errors import WorkbenchError
from workbench.gui.controllers.datasets.import_sources import ReadAttempt, TableSource
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.dialogs.forms.lab_offer import LabOffer
from workbench.gui.dialogs.forms.read_options_form import ReadOptionsForm, format_option_value
from workbench.gui.dialogs.forms.target_choice import TargetSelector
from workbench.gui.manual.links import create_dialog_help_button, open_manual
from workbench.gui.manual.topics import PANEL_TOPICS
from workbench.gui.widgets.basics import (
    STRETCH,
    ErrorLabel,
    clear_layout,
    create_button,
    create_card,
    create_column,
    create_label,
    create_row,
    create_scroll_area,
    insert_widget,
    populate_layout,
)
from workbench.gui.widgets.dataset_table import (
    DatasetNotesLabel,
    DatasetTable,
    create_notice,
    format_dataset_size,
)
from workbench.gui.widgets.progress import JobProgressBar
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import format_count, tr
from workbench.labs.script import LabScript

_MAX_EDITABLE_CHARACTERS = 500_000  # a text edit takes seconds to lay out more
_DEBOUNCE_MS = 250


class ImportDialog(Dialog):
    """A large file's first rows are shown immediately, while the rest is read in a job."""

    def __init__(
        self,
        parent: QWidget,
        source: TableSource,
        first_attempt: ReadAttempt | None,
        on_import: Callable[[Dataset], object],
        on_lab_opened: Callable[[LabScript, bool], object] | None = None,
    ) -> None:
        """If the source is a Matlab lab, `on_lab_opened` may get it, and whether to run it whole."""
        super().__init__(parent, tr("Import {name}", name=source.path.name) if source.path else tr("Paste"))
        self._source, self._on_import, self._explicit_options = source, on_import, source.initial_options
        self._attempt = ReadAttempt()
        self._job: Job | None = None
        self._is_confirmed = False  # Import was clicked before the read finished
        self.table, self.options, self.notes_label = DatasetTable(), ReadOptionsForm(), DatasetNotesLabel()
        self.name, self.error_label, self.size_label = QLineEdit(), ErrorLabel(), create_label(role="heading")
        self.text, self.skipped = QPlainTextEdit(), QPlainTextEdit(readOnly=True)
        self.confirm_button = create_button(tr("Import"), self._confirm_import, "mdi6.check", primary=True)
        self._cancel_button, self._introduction = (
            create_button(tr("Cancel"), self.reject),
            create_label(wrap=True),
        )
        self._progress = JobProgressBar(lambda: self._job)
        self._debounce_timer = QTimer(self, interval=_DEBOUNCE_MS, singleShot=True)
        self.target_selector = TargetSelector()
        self.target_selector.combo_box.activated.connect(self._show_roles)
        self.lab_offer = LabOffer()
        if on_lab_opened is not None:
            self.lab_offer.accepted.connect(self.reject)
            self.lab_offer.accepted.connect(on_lab_opened)
            self.lab_offer.inspect_source(source)
        self._offers_labs = on_lab_opened is not None
        self._build_layout()
        self.options.options_changed.connect(self._change_options)
        self.options.validation_failed.connect(self._show_error)
        self.text.textChanged.connect(self._on_text_changed)
        self._debounce_timer.timeout.connect(self._read_edited_text)
        self._show_attempt(first_attempt or ReadAttempt())
        if source.text.strip():
            self._start_read()
        (self.confirm_button if first_attempt or source.text.strip() else self.text).setFocus()

    def set_introduction(self, text: str, cancel_text: str) -> None:
        """Show `text` above the preview, and label the Cancel button `cancel_text`."""
        self._introduction.setText(text)
        self._introduction.show()
        self._cancel_button.setText(cancel_text)

    def done(self, result: int) -> None:
        self._debounce_timer.stop()
        self._cancel_read()
        self.options.blockSignals(True)  # a field that loses the focus would start another read
        super().done(result)

    def _build_layout(self) -> None:
        for text_edit in (self.text, self.skipped):
            text_edit.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            text_edit.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            text_edit.setTabChangesFocus(True)
        self.text.setPlaceholderText(
            tr("Paste cells from a spreadsheet, Matlab text or a whole handout here.")
            + "\nx = [0 0 1];  y = [1 2 3];  z = [x; y];"
        )
        self.text.setAccessibleName(tr("Pasted text"))
        self.text.setPlainText(self._source.text[:_MAX_EDITABLE_CHARACTERS])
        if len(self._source.text) > _MAX_EDITABLE_CHARACTERS:
            self.text.appendPlainText(tr("… The text is too long to edit here, but all of it is read."))
            self.text.setReadOnly(True)
        self.text.setFixedHeight(130)
        self.skipped.setFixedHeight(72)
        self._skipped_section = create_column(
            create_label(tr("Skipped, since they give no data"), "muted"), self.skipped, spacing=3
        )
        self._skipped_section.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._ambiguity_layout = QVBoxLayout(ambiguity_container := QWidget())
        self._ambiguity_container = ambiguity_container
        name_section = create_column(create_label(tr("Name"), "muted"), self.name, spacing=4)
        side = create_card(
            create_scroll_area(option_column := create_column(name_section, STRETCH, spacing=6))
        )
        side.setFixedWidth(300)
        preview_card = create_card(
            self.size_label, self.error_label, self.table, self.notes_label, self._skipped_section
        )
        main = create_column(
            self.text, self.lab_offer, ambiguity_container, self.target_selector, preview_card
        )
        help_button = create_dialog_help_button(lambda: open_manual(self, PANEL_TOPICS["import"]))
        buttons = create_row(help_button, self._progress, STRETCH, self._cancel_button, self.confirm_button)
        populate_layout(QVBoxLayout(self), [self._introduction, body := create_row(side)], margin=10)
        insert_widget(option_column, self.options, 1)  # in tab order, and each into its final ancestors
        insert_widget(body, main)
        insert_widget(self, buttons)
        self.text.setVisible(self._source.path is None)
        name_section.setVisible(self._source.previous is None)
        self._introduction.hide()
        self.resize(1100, 660)

    def _change_options(self, changes: Mapping[str, Any]) -> None:
        explicit_options = {
            option: value
            for option, value in {**self._explicit_options, **changes}.items()
            if value is not None
        }
        if explicit_options == self._explicit_options and not self.error_label.isVisible():
            return
        # The options of one sheet do not apply to another.
        self._explicit_options = {
            name: setting
            for name, setting in explicit_options.items()
            if name == "sheet" or "sheet" not in changes
        }
        self._start_read()

    def _show_error(self, error: WorkbenchError) -> None:
        self._cancel_read()
        self.error_label.show_message(error)
        self.confirm_button.setEnabled(False)

    def _on_text_changed(self) -> None:
        self._cancel_read()
        self._debounce_timer.start()
        self.confirm_button.setEnabled(True)

    def _read_edited_text(self) -> None:
        self._debounce_timer.stop()
        self._source = replace(self._source, text=self.text.toPlainText())
        if self._offers_labs:
            self.lab_offer.inspect_source(self._source)
        self._explicit_options = {
            name: setting
            for name, setting in self._explicit_options.items()
            if not name.endswith("_variables")
        }
        if self._source.text.strip():
            self._start_read()
        else:
            self._show_attempt(ReadAttempt())

    def _start_read(self, quick: bool = True) -> None:
        if quick:
            self._cancel_read()
        source, explicit_options = self._source, dict(self._explicit_options)
        self._job = get_job_manager().start_job(
            self,
            lambda job: source.try_read(explicit_options, job.report_progress, quick),
            self._show_attempt,
            lambda error: self._show_attempt(ReadAttempt(error=error)),
        )
        self._progress.start_polling()
        if quick:
            self.confirm_button.setEnabled(True)

    def _cancel_read(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job, self._is_confirmed = None, False

    def _show_attempt(self, attempt: ReadAttempt) -> None:
        self._attempt, self._job, read_result = attempt, None, attempt.result
        dataset = read_result.dataset if read_result else None
        self.options.show_attempt(attempt, self._explicit_options)
        self.error_label.show_message(attempt.error or "")
        self.target_selector.show_dataset(dataset)
        self._show_roles()
        self.skipped.setPlainText("\n".join(read_result.skipped) if read_result else "")
        self._skipped_section.setVisible(bool(read_result and read_result.skipped))
        self._show_ambiguities(read_result.ambiguities if read_result else ())
        if dataset is None:
            self.size_label.setText(
                tr("It could not be read this way") if attempt.error else tr("No data yet")
            )
        else:
            self.name.setPlaceholderText(dataset.name)
            partial_text = tr("The first {n} rows; the rest are being read", n=format_count(len(dataset)))
            self.size_label.setText(format_dataset_size(dataset) if attempt.is_complete else partial_text)
        has_unresolved = read_result is not None and any(
            ambiguity.default is None for ambiguity in read_result.ambiguities
        )
        can_import = read_result is not None and not has_unresolved and attempt.error is None
        self.confirm_button.setEnabled(can_import)
        self.confirm_button.setToolTip(tr("Answer the question first.") if has_unresolved else "")
        self._is_confirmed = self._is_confirmed and can_import
        if not attempt.is_complete:
            self._start_read(quick=False)
        elif self._is_confirmed:
            self._confirm_import()
        elif can_import and self.focusWidget() in (None, self._cancel_button):
            self.confirm_button.setFocus()

    def _show_roles(self) -> None:
        read_result = self._attempt.result
        dataset = self.target_selector.apply_selection(read_result.dataset) if read_result else None
        self.table.show_dataset(dataset)
        self.notes_label.show_dataset(dataset)

    def _show_ambiguities(self, ambiguities: tuple[Ambiguity, ...]) -> None:
        if (focus := self.focusWidget()) is not None and self._ambiguity_container.isAncestorOf(focus):
            self.table.setFocus()
        clear_layout(self._ambiguity_layout)
        notices = []
        for ambiguity in ambiguities:
            buttons = [
                create_button(
                    format_option_value(ambiguity.option, choice),
                    partial(self._resolve_ambiguity, ambiguity.option, choice),
                )
                for choice in ambiguity.choices[:6]
            ]
            if ambiguity.default is not None:
                default_button = buttons[ambiguity.choices.index(ambiguity.default)]
                default_button.setIcon(create_icon("mdi6.check", get_current_theme().accent))
            notices.append(
                create_notice("mdi6.help-circle", create_label(ambiguity.message, wrap=True), *buttons)
            )
        populate_layout(self._ambiguity_layout, notices)
        self._ambiguity_container.setVisible(bool(notices))

    def _resolve_ambiguity(self, option: str, choice: str | int) -> None:
        self._change_options(
            {option: tuple(str(choice).split(",")) if option.endswith("_variables") else choice}
        )

    def _confirm_import(self) -> None:
        if self._debounce_timer.isActive():
            self._read_edited_text()
        if self._job is not None:
            self._is_confirmed = True
        elif (read_result := self._attempt.result) is not None:
            dataset = self.target_selector.apply_selection(read_result.dataset)
            self._on_import(replace(dataset, name=self.name.text().strip() or dataset.name))
            self.accept()
