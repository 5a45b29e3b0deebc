"""The current network's parameters, beside its plots. A change applies immediately, and is undoable."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from workbench.algorithms.contract import Preset
from workbench.data.recipe import SCALINGS
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.tabs.controls.advice import AdviceBox
from workbench.gui.views.base import ViewContext
from workbench.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    clear_layout,
    create_button,
    create_card,
    create_column,
    create_label,
    create_scroll_area,
    populate_layout,
)
from workbench.gui.widgets.learner_form import LearnerForm
from workbench.i18n import format_count, retranslate, tr, tr_noop
from workbench.project.edits.initial_weights import has_edited_initial_weights
from workbench.project.edits.revisions import find_outdated_networks
from workbench.project.network import Checkpoint, Network
from workbench.training.history import Segment
from workbench.training.long_jobs import LongJobError
from workbench.training.training_data import TrainingData


class SettingsSidebar(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._segment: Segment | None = None
        self._view_context: ViewContext | None = None
        self.form: LearnerForm | None = None
        self.setProperty("role", "side")
        self.setMinimumWidth(264)
        self._name, self._learner_label = ElidedLabel(role="title"), create_label(role="muted", wrap=True)
        self._data, self.notes = create_label(role="muted", wrap=True), create_label(wrap=True)
        self._form_layout = QVBoxLayout(form_container := QWidget())
        self._inputs_button = create_button(
            tr("Change inputs…"), context.shell.get_action("redesign").trigger, "mdi6.tune-variant"
        )
        self.regenerate_button = create_button(tr("Regenerate"), self._regenerate_networks, "mdi6.autorenew")
        outdated_label = create_label(
            tr("The data has changed. This network is still on the earlier data."), wrap=True
        )
        self._outdated_notice = create_card(outdated_label, self.regenerate_button, spacing=6, margin=9)
        self._outdated_notice.setProperty("role", "notice")
        data_section = create_column(
            create_label(tr("Data"), "heading"), self._data, self.notes, self._inputs_button, spacing=6
        )
        name_section = create_column(self._name, self._learner_label, spacing=0)
        content = create_column(
            name_section, self._outdated_notice, form_container, data_section, STRETCH, spacing=12, margin=12
        )
        self.advice = AdviceBox(context)
        populate_layout(QVBoxLayout(self), [create_scroll_area(content), self.advice], 0)
        context.workspace.changed.connect(self._update_outdated_notice)
        self._update_outdated_notice()

    def set_view_context(self, view_context: ViewContext) -> None:
        network, self._view_context = view_context.checkpoint.network, view_context
        self._name.setText(network.name)
        segment = network.history.get_segment(view_context.checkpoint.epoch)
        if segment is self._segment:
            return
        self._segment, learner, training_data = segment, segment.learner, segment.task
        if self.form is None or self.form.learner_type is not type(learner):
            clear_layout(self._form_layout)
            self.form = LearnerForm(type(learner), max_caption_digits=10)
            self.form.edited.connect(self._on_parameter_edited)
            self.form.preset_selected.connect(self._apply_preset)
            populate_layout(self._form_layout, [self.form])
        self.form.set_values(learner.get_params(deep=False))
        self._learner_label.setText(tr(learner.get_variant().title))
        self._data.setText(_describe_training_data(training_data))
        self.notes.setText("\n".join(map(retranslate, training_data.notes)))
        self.notes.setVisible(bool(training_data.notes))
        self._inputs_button.setVisible(len(training_data.X) > 0)

    def validate_fields(self) -> bool:
        """Whether every field is valid. If not, the first invalid one gets the focus."""
        message = self.form.focus_invalid_field() if self.form else ""
        if message and (not self.isVisible() or not self.width()):
            self._context.workspace.show_error(message)
        return not message

    def _find_edited_dataset(self) -> str | None:
        """Return the key of the dataset that was edited after this network was created on it."""
        project, network_key = self._context.workspace.project, self._context.workspace.key
        return next(
            (
                key
                for key, dataset in project.tables.items()
                if network_key in find_outdated_networks(project, dataset)
            ),
            None,
        )

    def _update_outdated_notice(self) -> None:
        self._outdated_notice.setVisible(self._find_edited_dataset() is not None)

    def _regenerate_networks(self) -> None:
        if key := self._find_edited_dataset():
            self._context.datasets.regenerate_networks(key)

    def _on_parameter_edited(self, name: str, value: Any) -> None:
        if self._view_context is None or self.form is None:
            return
        checkpoint, title = self._view_context.checkpoint, tr(self.form.parameters[name].label)
        needs_restart = checkpoint.network.requires_restart(name)
        # Values that were rejected in combination, such as an odd side and a torus, are retried with this
        # one.
        values = {
            key: form_value
            for key, form_value in self.form.values.items()
            if form_value is not getattr(checkpoint.model, key)
        }
        self._context.edits.submit_edit(
            tr("Change {name}", name=title),
            lambda network: network.with_parameters(**_get_changed_values(network, values)),
            on_error=self._show_error,
            on_applied=partial(self._report_restart, title, checkpoint) if needs_restart else None,
        )

    def _apply_preset(self, preset: Preset) -> None:
        if self._view_context is None:
            return
        self._context.edits.submit_edit(
            tr("Use a preset"),
            lambda network: network.with_preset(preset),
            on_error=self._show_error,
            on_applied=partial(self._report_restart, tr("Preset"), self._view_context.checkpoint),
        )

    def _report_restart(self, name: str, previous: Checkpoint) -> None:
        workspace = self._context.workspace
        if workspace.network is not None and has_edited_initial_weights(workspace.network):
            message = tr_noop(
                "After the change of “{name}”, the network starts from the edited weights that still fit. "
                "Reinitialise discards them."
            )
        elif previous.epoch > 0:
            message = tr_noop(
                "Changing “{name}” reinitialised the network. Undo brings the trained one back."
            )
        elif has_edited_initial_weights(previous.network):
            message = tr_noop("Changing “{name}” replaced the edited weights. Undo brings them back.")
        else:
            return
        workspace.show_message(tr(message, name=name))

    def _show_error(self, error: WorkbenchError) -> None:
        if isinstance(error, LongJobError):  # the user has declined the change
            if self.form is not None and self._segment is not None:
                self.form.set_values(self._segment.learner.get_params(deep=False))
        elif self.form is None or not self.form.show_error(error):
            self._context.workspace.show_error(error)


def _get_changed_values(network: Network, values: dict[str, Any]) -> dict[str, Any]:
    """Return those of `values` whose displayed text differs from that of the network's parameter."""
    parameters, current_values = network.learner.get_parameter_specs(), network.learner.get_params(deep=False)
    return {
        name: value
        for name, value in values.items()
        if parameters[name].format_value(value) != parameters[name].format_value(current_values[name])
    }


def _describe_training_data(training_data: TrainingData) -> str:
    if not len(training_data.X):
        return tr(
            "This network came without data. Choose Network ▸ Use other data to see or train it on yours."
        )
    lines = [training_data.dataset.name, tr("Rows: {n}", n=format_count(len(training_data.X)))]
    if training_data.encoder.features:
        lines[1] += " · " + tr("Inputs: {n}", n=training_data.n_features)
        lines.append(tr("Scaling: {name}", name=tr(SCALINGS[training_data.recipe.scaling])))
    if training_data.recipe.targets:
        lines.append(tr("Target: {names}", names=", ".join(training_data.recipe.targets)))
    return "\n".join(lines)
