"""A form generated from parameter declarations."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from workbench.algorithms.base.parameters import Parameter
from workbench.errors import WorkbenchError
from workbench.gui.core.theme import create_icon
from workbench.gui.widgets.basics import (
    CommitLineEdit,
    ErrorLabel,
    ValueComboBox,
    as_rich_text,
    create_label,
    set_style_property,
)
from workbench.i18n import tr

_LIST_PADDING = 24  # pixels
_ARRAY_VALUE = object()  # the combo box value of a parameter that holds an array


def create_form_layout(parent: QWidget) -> QFormLayout:
    """Create a form layout on `parent` with the application's spacing and alignment."""
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return layout


def format_parameter_help(parameter: Parameter) -> str:
    """Return the translated help of `parameter`, with its Matlab name if it has one."""
    matlab = "\n" + tr("In Matlab: {name}", name=parameter.matlab) if parameter.matlab else ""
    return tr(parameter.help) + matlab


class _MatlabComboBox(ValueComboBox):
    """Its items are "title (Matlab's name)". If one does not fit, the box shows the part that does."""

    def initStyleOption(self, option: QStyleOptionComboBox, /) -> None:
        super().initStyleOption(option)
        control, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        width = self.style().subControlRect(control, option, field, self).width()
        texts = option.currentText, *option.currentText.removesuffix(")").rsplit(" (", 1)
        fitting_texts = (text for text in texts if self.fontMetrics().horizontalAdvance(text) <= width)
        option.currentText = next(fitting_texts, texts[0])


class ParameterForm(QWidget):
    """`values` holds the last valid value of each field. An invalid field shows its error below it."""

    edited = Signal(str, object)  # a parameter's name and its new, valid value

    def __init__(self, parameters: Iterable[Parameter], values: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.parameters = {parameter.name: parameter for parameter in parameters}
        self.values = {name: parameter.default for name, parameter in self.parameters.items()}
        self._fields: dict[str, QWidget] = {}
        self.error_labels: dict[str, ErrorLabel] = {}
        self.form_layout = create_form_layout(self)
        self.form_layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.advanced_button = QToolButton()
        self.advanced_button.setText(tr("Advanced"))
        self.advanced_button.setCheckable(True)
        self.advanced_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced_button.toggled.connect(self._on_advanced_toggled)
        for parameter in self.parameters.values():
            if not parameter.advanced:
                self._add_field(parameter)
        self.form_layout.addRow(self.advanced_button)
        self.set_values(values or self.values)
        # A new form is laid out too small for one frame, which would give the icon zero height.
        self.advanced_button.setMinimumHeight(self.advanced_button.sizeHint().height())

    @property
    def fields(self) -> Mapping[str, QWidget]:
        """Each parameter's field. The advanced ones, which are most of a form, are created on first use."""
        self._add_advanced_fields()
        return self._fields

    @property
    def is_valid(self) -> bool:
        """Whether all applicable fields are valid. It commits each, the one being edited too."""
        names = [name for name in self._fields if self.parameters[name].is_applicable(self.values)]
        results = [self._commit_field(name) for name in names]
        return all(results)

    def focus_invalid_field(self) -> str:
        """Focus the first applicable invalid field and return its message, or "" if there is none."""
        for name, field in self._fields.items():
            if isinstance(field, QLineEdit) and field.isModified():
                self._commit_field(name)
            if (message := self.error_labels[name].text()) and self.parameters[name].is_applicable(
                self.values
            ):
                if self.parameters[name].advanced:
                    self.advanced_button.setChecked(True)
                field.setFocus()
                if isinstance(field, QLineEdit):
                    field.selectAll()
                self._scroll_to_widget(self.error_labels[name])
                self._scroll_to_widget(field)
                return message
        return ""

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Show `values`, keyed by parameter name, and clear all errors. Unknown names are ignored."""
        self.values.update({name: value for name, value in values.items() if name in self.parameters})
        self._show_values(list(self._fields))

    def _show_values(self, names: Iterable[str]) -> None:
        for name in names:
            field, parameter, value = self._fields[name], self.parameters[name], self.values[name]
            if isinstance(field, ValueComboBox):
                array_choices = [] if isinstance(value, str | None) else [(_ARRAY_VALUE, tr("Given weights"))]
                automatic_choices = [(None, tr("Automatic"))] if parameter.optional else []
                declared_choices = [(key, parameter.format_choice(key)) for key in parameter.choices or ()]
                field.set_choices([*automatic_choices, *declared_choices, *array_choices])
                if parameter.matlab_choices:  # the box may elide Matlab's name, but its list does not
                    field.view().setMinimumWidth(field.view().sizeHintForColumn(0) + _LIST_PADDING)
                field.select_value(_ARRAY_VALUE if array_choices else value)
            elif isinstance(field, QCheckBox):
                field.setChecked(bool(value))
            elif isinstance(field, QLineEdit) and not (field.hasFocus() and field.isModified()):
                field.setText(parameter.format_value(value))
            self._set_field_error(name, "")
        self._update_row_visibility()

    def show_error(self, error: WorkbenchError) -> bool:
        """Show `error` beside its field. Return False if `error.field` is not in this form."""
        if error.field is None or error.field not in self.parameters:
            return False
        if self.parameters[error.field].advanced:
            self.advanced_button.setChecked(True)
        self._set_field_error(error.field, str(error))
        return True

    def _on_advanced_toggled(self) -> None:
        self._add_advanced_fields()
        self._update_row_visibility()

    def _add_advanced_fields(self) -> None:
        if names := [name for name in self.parameters if name not in self._fields]:
            for name in names:
                self._add_field(self.parameters[name])
            for previous, field in pairwise([self.advanced_button, *map(self._fields.__getitem__, names)]):
                self.setTabOrder(previous, field)
            self._show_values(names)

    def _add_field(self, parameter: Parameter) -> None:
        name = parameter.name
        field: ValueComboBox | QCheckBox | QLineEdit
        if parameter.choices is not None:
            field = _MatlabComboBox() if parameter.matlab_choices else ValueComboBox()
            field.fits_content = not parameter.matlab_choices  # with Matlab's names it would widen the form
            field.activated.connect(lambda: self._commit_field(name))
        elif parameter.type is bool:
            field = QCheckBox()
            field.clicked.connect(lambda: self._commit_field(name))
        else:
            field = CommitLineEdit(placeholderText=tr("automatic") if parameter.optional else "")
            field.editingFinished.connect(lambda: self._commit_field(name))
        caption = create_label(tr(parameter.label))
        caption.setBuddy(field)
        for widget in (caption, field):
            widget.setToolTip(as_rich_text(format_parameter_help(parameter)))
            widget.setStatusTip(format_parameter_help(parameter).replace("\n", "  "))
        field.setObjectName(name)
        self._fields[name], self.error_labels[name] = field, ErrorLabel()
        self.form_layout.addRow(caption, field)
        self.form_layout.addRow(self.error_labels[name])
        self.form_layout.setRowVisible(self.error_labels[name], False)

    def _commit_field(self, name: str) -> bool:
        """Parse the field `name`, emit `edited` if its value changed, and return whether it is valid."""
        field, parameter, previous_value = self._fields[name], self.parameters[name], self.values[name]
        value = previous_value
        if isinstance(field, QLineEdit):
            field.setModified(False)
            try:
                value = (
                    previous_value
                    if field.text() == parameter.format_value(previous_value)
                    else parameter.parse_value(field.text())
                )
            except WorkbenchError as error:
                self.show_error(error)
                return False
        elif isinstance(field, QCheckBox):
            value = field.isChecked()
        elif isinstance(field, ValueComboBox) and field.value is not _ARRAY_VALUE:
            value = field.value
        self._set_field_error(name, "")
        if value is not previous_value and (
            type(value) is not type(previous_value) or value != previous_value
        ):
            self.values[name] = value
            self._update_row_visibility()
            self.edited.emit(name, value)
        return True

    def _scroll_to_widget(self, widget: QWidget) -> None:
        ancestor = self.parentWidget()
        while ancestor is not None and not isinstance(ancestor, QScrollArea):
            ancestor = ancestor.parentWidget()
        if ancestor is not None:
            ancestor.ensureWidgetVisible(widget)

    def _set_field_error(self, name: str, message: str) -> None:
        if message == self.error_labels[name].text():  # restyling a field is slow
            return
        self.error_labels[name].setText(message)
        self.form_layout.setRowVisible(self.error_labels[name], bool(message))
        set_style_property(self._fields[name], "wrong", bool(message))

    def _update_row_visibility(self) -> None:
        is_expanded = self.advanced_button.isChecked()
        self.advanced_button.setIcon(
            create_icon("mdi6.chevron-down" if is_expanded else "mdi6.chevron-right")
        )
        self.form_layout.setRowVisible(
            self.advanced_button, any(parameter.advanced for parameter in self.parameters.values())
        )
        for name, field in self._fields.items():
            parameter = self.parameters[name]
            self.form_layout.setRowVisible(
                field,
                parameter.is_applicable(self.values) and (is_expanded or not parameter.advanced),
            )
