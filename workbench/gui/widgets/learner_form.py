"""The form of a learner's parameters, with a preset selector."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel

from workbench.algorithms.base.parameters import Parameter
from workbench.gui.widgets.basics import ValueComboBox, create_label
from workbench.gui.widgets.parameter_form import ParameterForm
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner


class LearnerForm(ParameterForm):
    preset_selected = Signal(object)  # a Preset, whose values the form now holds

    def __init__(
        self,
        learner_type: type[Learner],
        max_caption_digits: int = 13,
        base_values: Mapping[str, Any] | None = None,
    ) -> None:
        """Captions wider than `max_caption_digits` digit widths are wrapped.

        `base_values` override the defaults and every preset.
        """
        self.base_values, self._max_caption_digits = base_values or {}, max_caption_digits
        self.learner_type, self.presets = learner_type, ValueComboBox()
        super().__init__(learner_type.get_parameter_specs().values())
        self.presets.fits_content = True
        self.presets.setObjectName("preset")
        self.presets.setPlaceholderText(tr("Custom"))
        self.presets.set_choices((key, tr(preset.title)) for key, preset in learner_type.presets.items())
        self.form_layout.insertRow(0, create_label(tr("Preset")), self.presets)
        self.form_layout.setRowVisible(0, len(learner_type.presets) > 1)
        self.presets.activated.connect(self._apply_preset)
        self.edited.connect(self._select_matching_preset)
        self.set_values({**self.values, **self.base_values})

    def set_values(self, values: Mapping[str, Any]) -> None:
        super().set_values(values)
        self._select_matching_preset()

    def _add_field(self, parameter: Parameter) -> None:
        """Wrap a caption that is wider than the limit, which would make every field too narrow."""
        super()._add_field(parameter)
        caption = self.form_layout.labelForField(self._fields[parameter.name])
        text_width = caption.fontMetrics().horizontalAdvance
        max_width = text_width("0") * self._max_caption_digits
        if isinstance(caption, QLabel) and caption.sizeHint().width() > max_width:
            caption.setWordWrap(True)
            caption.setFixedWidth(max(max_width, *map(text_width, caption.text().split())))
            # The layout would compute this caption's height at the width of the widest caption.
            caption.setMinimumHeight(caption.heightForWidth(caption.width()))

    def _get_preset_values(self, key: str) -> dict[str, Any]:
        values = {**self.learner_type.presets[key].values, **self.base_values}
        return self.learner_type(**values).get_params(deep=False)

    def _apply_preset(self) -> None:
        key = self.presets.value
        self.set_values(self._get_preset_values(key))
        self.preset_selected.emit(self.learner_type.presets[key])

    def _select_matching_preset(self) -> None:
        """Select the first preset that matches every applicable parameter except the seed."""
        names = [
            name
            for name, parameter in self.parameters.items()
            if name != "random_state" and parameter.is_applicable(self.values)
        ]

        def matches_preset(key: str) -> bool:
            expected = self._get_preset_values(key)
            return all(
                self.parameters[name].format_value(self.values[name])
                == self.parameters[name].format_value(expected[name])
                for name in names
            )

        matches = [index for index, key in enumerate(self.presets.values) if matches_preset(key)]
        self.presets.setCurrentIndex(matches[0] if matches else -1)
