"""The form of a network's columns, their preprocessing, and the split."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView, QVBoxLayout, QWidget

from workbench.algorithms.base.parameters import parse_number
from workbench.algorithms.contract import Capability, Preset
from workbench.data.column_kinds import get_column_kinds
from workbench.data.dataset import Dataset
from workbench.data.recipe import MISSING_VALUE_POLICIES, SCALINGS, Recipe, get_default_scaling
from workbench.data.roles import describe_unused_columns, find_target_candidates
from workbench.gui.dialogs.forms.column_selection_model import (
    INPUT,
    LOG,
    TARGET,
    WEIGHT,
    ColumnSelectionModel,
)
from workbench.gui.dialogs.forms.split_form import SplitForm
from workbench.gui.widgets.basics import (
    STRETCH,
    ErrorLabel,
    ValueComboBox,
    as_rich_text,
    create_button,
    create_label,
    create_row,
    populate_layout,
)
from workbench.gui.widgets.parameter_form import create_form_layout
from workbench.i18n import format_list, tr
from workbench.training.splits import Split


class RecipeForm(QWidget):
    changed = Signal()
    targets_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self._capabilities, self._preset = Capability.NONE, Preset("")
        self.selection_model, self.columns = (
            ColumnSelectionModel(self),
            QTableView(showGrid=False, wordWrap=False),
        )
        self.columns.setModel(self.selection_model)
        self.columns.verticalHeader().hide()
        self.columns.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.columns.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.columns.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionResizeMode(INPUT, QHeaderView.ResizeMode.Stretch)
        for column, digit_count in ((TARGET, 11), (LOG, 7), (WEIGHT, 9)):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(column, self.fontMetrics().horizontalAdvance("0") * digit_count)
        self.selection_model.edited.connect(self._on_selection_edited)
        self.unused_columns_label, self.error_label = create_label(role="muted", wrap=True), ErrorLabel()
        self.unused_columns_label.setMaximumHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.unused_columns_label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.scaling, self.missing_policy = (
            ValueComboBox((key, tr(text)) for key, text in SCALINGS.items()),
            ValueComboBox(),
        )
        self.split = SplitForm()
        self.task_selector = ValueComboBox([(True, tr("Classes")), (False, tr("Values"))])
        self.all_button, self.none_button = (
            create_button(tr("All"), lambda: self.selection_model.set_inputs_checked(True)),
            create_button(tr("None"), lambda: self.selection_model.set_inputs_checked(False)),
        )
        self.log_button = create_button(tr("Log all"), self.selection_model.toggle_logarithms)
        self.log_button.setToolTip(tr("Take the logarithm of every numeric input, or of none."))
        self._form_layout = create_form_layout(choices := QWidget())
        for text, field in (
            (tr("Scaling"), self.scaling),
            (tr("Empty cells"), self.missing_policy),
            (tr("Predict"), self.task_selector),
            (tr("Hold out"), self.split),
        ):
            self._form_layout.addRow(create_label(text), field)
        self._heading = create_row(
            create_label(tr("Columns"), "heading"),
            STRETCH,
            self.all_button,
            self.none_button,
            self.log_button,
            spacing=4,
        )
        # The description is not a row of the form, which would give a wrapped label too little height.
        widgets = self._heading, self.columns, self.unused_columns_label, self.error_label, choices
        populate_layout(QVBoxLayout(self), [*widgets, self.split.description], 6)
        self.split.changed.connect(self._update_controls)

    def load_recipe(self, dataset: Dataset, recipe: Recipe, split: Split) -> None:
        self._dataset = dataset
        self.selection_model.load_recipe(get_column_kinds(dataset.frame), recipe)
        self.split.load_split(dataset, split)
        self.scaling.select_value(recipe.scaling)
        self.missing_policy.select_value(recipe.gaps)
        self.error_label.show_message()
        self._update_controls()

    def set_capabilities(self, capabilities: Capability, either_target: bool) -> None:
        """Show the controls that `capabilities` support.

        `has_both_tasks` says that the algorithm has both a classifier and a regressor.
        """
        if (Capability.MISSING_VALUES in capabilities) != (
            Capability.MISSING_VALUES in self._capabilities
        ) or not self.missing_policy.count():
            self.missing_policy.set_choices(
                (key, tr(text))
                for key, text in MISSING_VALUE_POLICIES.items()
                if key != "skip" or Capability.MISSING_VALUES in capabilities
            )
            self.missing_policy.setCurrentIndex(0)
        self._capabilities = capabilities
        self.split.set_series_mode(Capability.TIME_SERIES in capabilities)
        self._form_layout.setRowVisible(self.task_selector, either_target)
        self._update_controls()

    def to_recipe(self) -> Recipe:
        """Return the form as a `Recipe`. Raises `WorkbenchError` if a weight is not a number."""
        inputs = (
            () if Capability.IMAGES in self._capabilities else self.selection_model.get_checked_names(INPUT)
        )
        weight_texts = self.selection_model.weights
        weights = {name: parse_number(weight_texts[name]) for name in inputs if name in weight_texts}
        return Recipe(
            inputs,
            self.selection_model.get_checked_names(TARGET)
            if Capability.TARGETS in self._capabilities
            else (),
            Capability.CLASSIFICATION in self._capabilities,
            self.scaling.value,
            self.selection_model.get_checked_names(LOG),
            {name: weight for name, weight in weights.items() if weight != 1},
            self.missing_policy.value,
            time_series=Capability.TIME_SERIES in self._capabilities,
        )

    def apply_preset(self, preset: Preset) -> None:
        self._preset = self.split.preset = preset
        self.scaling.select_value(self._get_default_scaling(self._dataset))
        self._update_controls()

    def get_scaling_for(self, dataset: Dataset) -> str:
        """Return the scaling that the user chose, if any; otherwise the default for `dataset`."""
        is_default = self.scaling.value == self._get_default_scaling(self._dataset)
        return self._get_default_scaling(dataset) if is_default else self.scaling.value

    def _get_default_scaling(self, dataset: Dataset | None) -> str:
        return self._preset.scaling if dataset is None else get_default_scaling(dataset, self._preset.scaling)

    def _on_selection_edited(self, column: int) -> None:
        if column == TARGET:
            self.targets_changed.emit()
        self.error_label.show_message()
        self._update_controls()
        self.changed.emit()

    def _update_controls(self) -> None:
        is_supervised, is_tabular = (
            Capability.TARGETS in self._capabilities,
            Capability.IMAGES not in self._capabilities,
        )
        self.columns.setColumnHidden(TARGET, not is_supervised)
        for column in (LOG, WEIGHT):
            self.columns.setColumnHidden(column, not is_tabular)
        self.log_button.setVisible(is_tabular)
        self._form_layout.setRowVisible(self.scaling, is_tabular)
        is_series = Capability.TIME_SERIES in self._capabilities
        self._form_layout.setRowVisible(self.missing_policy, is_tabular and not is_series)
        self._form_layout.setRowVisible(self.split, is_supervised)
        self.split.description.setVisible(is_supervised)
        targets = self.selection_model.get_checked_names(TARGET) if is_supervised else ()
        inputs = self.selection_model.get_checked_names(INPUT) if is_tabular else ()
        self.split.update_description(
            Recipe(inputs, targets, Capability.CLASSIFICATION in self._capabilities, time_series=is_series)
        )
        used_columns = (*inputs, *targets)
        note = (
            describe_unused_columns(self._dataset, used_columns)
            if self._dataset is not None and is_tabular
            else ""
        )
        if targets:
            note = f"{tr('Target: {names}.', names=format_list(targets, quote=False))} {note}".strip()
        elif is_supervised and self._dataset is not None and (names := find_target_candidates(self._dataset)):
            note = tr("Tick the column to predict. It could be: {names}.", names=format_list(names))
        self.unused_columns_label.setText(note)
        self.unused_columns_label.setToolTip(as_rich_text(note))
        self.unused_columns_label.setVisible(bool(note))
