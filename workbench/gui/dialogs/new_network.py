"""The dialog that creates a network from an algorithm, a dataset, columns and parameters."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from workbench.algorithms.base.learner import Learner
from workbench.algorithms.base.variants import Variant
from workbench.algorithms.contract import Capability, Preset
from workbench.algorithms.registry import KINDS, get_kind, get_learner_class
from workbench.data.column_kinds import get_column_kinds
from workbench.data.dataset import Dataset, Kind
from workbench.data.examples import EXAMPLES
from workbench.data.roles import select_supervised_inputs
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.datasets.dataset_edits import notify_kept_versions
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.core.theme import get_current_theme
from workbench.gui.dialogs.forms.column_selection_model import INPUT, TARGET
from workbench.gui.dialogs.forms.network_type_list import NetworkTypeList
from workbench.gui.dialogs.forms.recipe_form import RecipeForm
from workbench.gui.views.base import get_applicable_views
from workbench.gui.views.training.architecture import build_diagram_blocks
from workbench.gui.widgets.basics import (
    STRETCH,
    ErrorLabel,
    ValueComboBox,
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
from workbench.gui.widgets.learner_form import LearnerForm
from workbench.gui.widgets.long_job_prompt import confirm_long_job
from workbench.gui.widgets.network_diagram import NetworkDiagram
from workbench.gui.widgets.progress import JobProgressBar
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import tr
from workbench.project.edits.revisions import supersede_network
from workbench.project.network import Network
from workbench.project.project import Section
from workbench.training.long_jobs import LongJobError, require_short_fit
from workbench.training.training_data import (
    create_default_recipe,
    create_default_split,
    find_textbook_preset,
    get_default_targets,
    has_numeric_targets,
    is_supervised_problem,
)

_RECIPE_FIELDS = ("columns", "targets", "split", "scaling", "data")
_DEFAULT_EXAMPLE = "iris"
_EXAMPLE_BY_GROUP = {Capability.MEMORY: "vowels", Capability.TIME_SERIES: "tank"}


class NewNetworkDialog(Dialog):
    """With `replaced_key`, the form starts from that network, and the result replaces it."""

    def __init__(self, context: AppContext, replaced_key: str | None = None) -> None:
        super().__init__(
            context.shell.dialog_parent,
            tr("Change inputs and scaling") if replaced_key else tr("New network"),
        )
        self._context, self._replaced_key = context, replaced_key
        self._examples: dict[str, Dataset] = {}
        self._job: Job | None = None
        self.progress = JobProgressBar(lambda: self._job)
        self.type_list = NetworkTypeList()
        self.data, self.name, self.recipe_form, self.error_label = (
            ValueComboBox(),
            QLineEdit(),
            RecipeForm(),
            ErrorLabel(),
        )
        self.form = LearnerForm(get_learner_class("som"))
        self._recipe_key: tuple[Capability, bool] | None = None  # what the columns were selected for
        self._follows_task = False  # until the user picks data, the example is one that suits the learner
        self.diagram = NetworkDiagram(get_current_theme())
        self._title, self._summary = (
            create_label(role="title", wrap=True),
            create_label(role="muted", wrap=True),
        )
        self.create_only = create_button(
            tr("Apply") if replaced_key else tr("Create"), lambda: self._create_network(False)
        )
        self.create_and_train = create_button(
            tr("Apply and train") if replaced_key else tr("Create and train"),
            lambda: self._create_network(True),
            "mdi6.play",
            primary=True,
        )
        self._build_layout()
        self._load_initial_values(context.workspace.network if replaced_key else None)
        self.type_list.selection_changed.connect(self._on_algorithm_selected)
        self.data.activated.connect(self._on_data_selected)
        self.recipe_form.changed.connect(self._update_diagram)
        self.recipe_form.targets_changed.connect(self._on_targets_changed)
        self.recipe_form.task_selector.activated.connect(self._show_learner)
        context.shell.prepare_network_panel()

    @property
    def kind(self) -> str:
        return self.type_list.current.kind

    @property
    def variant(self) -> Variant:
        return self.type_list.current.get_variant(not self.recipe_form.task_selector.value)

    @property
    def dataset(self) -> Dataset:
        """The selected dataset. An example that is not in the project is listed by key, and built here."""
        if isinstance(selected := self.data.value, Dataset):
            return selected
        if selected not in self._examples:
            self._examples[selected] = EXAMPLES[selected].create_dataset()
        return self._examples[selected]

    def reject(self) -> None:
        if self._job is not None:
            self._job.cancel()
        super().reject()

    def _build_layout(self) -> None:
        name_row = create_row(create_label(tr("Data")), self.data, create_label(tr("Name")), self.name)
        self.data.setMinimumWidth(170)
        self._form_layout = QVBoxLayout(form_container := QWidget())
        algorithm_card, data_card = (
            create_card(self.type_list, margin=6),
            create_card(name_row),
        )
        learner_card = create_card(
            create_column(self._title, self._summary, spacing=2), create_scroll_area(form_container)
        )
        algorithm_card.setFixedWidth(255)
        learner_card.setFixedWidth(345)
        diagram = create_card(self.diagram, margin=2)
        diagram.setFixedHeight(118)
        action_buttons = create_button(tr("Cancel"), self.reject), self.create_only, self.create_and_train
        buttons = create_row(self.error_label, self.progress, STRETCH, *action_buttons)
        self.error_label.setMinimumWidth(480)
        populate_layout(QVBoxLayout(self), [body := create_row(algorithm_card)], margin=10)
        insert_widget(body, column := create_column(cards := create_row(data_card)))
        insert_widget(data_card, self.recipe_form)  # in tab order, and each into its final ancestors
        insert_widget(cards, learner_card)
        insert_widget(column, diagram)
        insert_widget(self, buttons)
        self._install_form()
        self.resize(1090, 660)

    def _load_initial_values(self, network: Network | None) -> None:
        workspace = self._context.workspace
        tables = list(workspace.project.tables.values())
        current = workspace.dataset if workspace.network is None else workspace.network.task.dataset
        current = next(
            (table for table in tables if current is not None and table.frame is current.frame), current
        )
        if current is not None and len(current) and current not in tables:
            tables.append(current)
        examples = [(key, tr("Example: {name}", name=tr(example.title))) for key, example in EXAMPLES.items()]
        self.data.set_choices([*((table, table.name) for table in tables), *examples])
        self.data.select_value(current if current in tables else tables[-1] if tables else _DEFAULT_EXAMPLE)
        self._follows_task = not tables and network is None
        kind = get_kind(type(network.learner).__name__) if network else "som"
        if network is None and self.dataset.pictures is not None:
            kind = next(name for name in KINDS if get_learner_class(name).has_capability(Capability.IMAGES))
        elif network is None and is_supervised_problem(self.dataset):
            kind = "mlp"
        self.type_list.select_type(kind, network.learner.get_variant().key if network else "")
        self._on_algorithm_selected()
        if network is not None:
            self.name.setText(network.name)
            self.recipe_form.task_selector.select_value(not network.has_capability(Capability.REGRESSION))
            self._show_learner()
            self.recipe_form.split.preset = find_textbook_preset(network.learner)
            self.recipe_form.load_recipe(
                self.dataset, network.task.recipe, network.task.split or create_default_split(self.dataset)
            )
            self.form.set_values(network.learner.get_params(deep=False))
            self._update_diagram()

    def _on_algorithm_selected(self) -> None:
        """Keep the selected columns, unless the learner is for another task."""
        self._show_learner()
        if self._recipe_key != self._get_recipe_key():
            if self._follows_task:
                self.data.select_value(_EXAMPLE_BY_GROUP.get(self.type_list.current.group, _DEFAULT_EXAMPLE))
            self._load_default_recipe()

    def _on_data_selected(self) -> None:
        self._follows_task = False
        self._load_default_recipe()

    def _get_recipe_key(self) -> tuple[Capability, bool]:
        return self.type_list.current.group, self.variant.has_inputs

    def _load_default_recipe(self) -> None:
        dataset = self.dataset
        self.recipe_form.task_selector.select_value(
            not has_numeric_targets(dataset, get_default_targets(dataset))
        )
        self._show_learner(update_diagram=False)
        recipe = create_default_recipe(
            self.form.learner_type, dataset, scaling=self.recipe_form.get_scaling_for(dataset)
        )
        if not self.variant.has_inputs:
            recipe = replace(recipe, inputs=())
        self.recipe_form.load_recipe(dataset, recipe, create_default_split(dataset))
        self._recipe_key = self._get_recipe_key()
        self._update_diagram()

    def _on_targets_changed(self) -> None:
        if targets := self.recipe_form.selection_model.get_checked_names(TARGET):
            default_inputs = set(select_supervised_inputs(self.dataset, ()))
            self.recipe_form.selection_model.uncheck_inputs(
                default_inputs - set(select_supervised_inputs(self.dataset, targets))
            )
            self.recipe_form.task_selector.select_value(not has_numeric_targets(self.dataset, targets))
            self._show_learner()

    def _show_learner(self, *_: object, update_diagram: bool = True) -> None:
        learner_type = get_learner_class(
            self.kind, has_numeric_target=not self.recipe_form.task_selector.value
        )
        variant = self.variant
        if learner_type is not self.form.learner_type or variant.values != self.form.base_values:
            clear_layout(self._form_layout)
            self.form = LearnerForm(learner_type, base_values=variant.values)
            self._install_form()
            self.recipe_form.apply_preset(next(iter(learner_type.presets.values()), Preset("")))
        self.recipe_form.set_capabilities(
            learner_type.capabilities,
            either_target=get_learner_class(self.kind) is not get_learner_class(self.kind, True),
        )
        self._title.setText(tr(variant.title))
        self._summary.setText(
            tr(variant.summary)
            + ("\n" + tr("In Matlab: {name}", name=variant.matlab) if variant.matlab else "")
        )
        if update_diagram and self.recipe_form.selection_model.rowCount():
            self._update_diagram()

    def _install_form(self) -> None:
        self.form.edited.connect(self._update_diagram)
        self.form.preset_selected.connect(self._apply_preset)
        populate_layout(self._form_layout, [self.form, STRETCH])

    def _apply_preset(self, preset: Preset) -> None:
        self.recipe_form.apply_preset(preset)
        self._update_diagram()

    def _build_learner(self) -> Learner:
        return self.form.learner_type(**self.form.values)

    def _update_diagram(self) -> None:
        dataset, learner = self.dataset, self._build_learner()
        name = f"{dataset.name}_{tr(self.variant.key or self.kind)}"
        self.name.setPlaceholderText(self._context.workspace.project.make_unique_name(name))
        try:
            learner.check_parameters()
        except WorkbenchError as error:  # an invalid combination of values has no diagram
            self.error_label.show_message(error)
            return
        self.error_label.show_message(learner.get_unavailable_reason())
        kinds = get_column_kinds(dataset.frame)

        def count_features(names: tuple[str, ...]) -> int:
            return sum(
                len(dataset.frame[column].cat.categories) if kinds[column] is Kind.CATEGORY else 1
                for column in names
            )

        shape: tuple[int, ...] = (count_features(self.recipe_form.selection_model.get_checked_names(INPUT)),)
        if learner.has_capability(Capability.IMAGES) and dataset.pictures is not None:
            shape = dataset.pictures.shape[1:]
        targets = self.recipe_form.selection_model.get_checked_names(TARGET)
        output_count = (
            dataset.frame[targets[0]].nunique()
            if targets and learner.has_capability(Capability.CLASSIFICATION)
            else len(targets)
        )
        self.diagram.show_layers(*build_diagram_blocks(learner, shape, output_count))

    def _create_network(self, train: bool, is_confirmed: bool = False) -> None:
        if self._job is not None:
            return
        if not self.form.is_valid:
            self.form.focus_invalid_field()
            return
        name, learner, dataset = (
            self.name.text().strip() or self.name.placeholderText(),
            self._build_learner(),
            self.dataset,
        )
        try:
            recipe, split = self.recipe_form.to_recipe(), self.recipe_form.split.get_split()
        except WorkbenchError as error:
            self.recipe_form.error_label.show_message(error)
            return

        self.error_label.show_message()
        replaced_network = self._context.workspace.project.networks.get(self._replaced_key or "")

        def build_network(_: Job) -> Network:
            parts = (
                None
                if replaced_network is None
                else replaced_network.task.transfer_parts(dataset, recipe, split)
            )
            network = Network.create(name, learner, dataset, recipe, split, parts)
            if not is_confirmed:
                require_short_fit(network.history)
            network = (network.inherit_edits(replaced_network) if replaced_network else network).initialize()
            get_applicable_views(network)  # cached; on a wide table it would stall the GUI thread
            return network

        self._set_job(
            get_job_manager().start_job(
                self,
                build_network,
                lambda network: self._add_network(network, train),
                partial(self._show_error, train),
                ended=lambda: self._set_job(None),
                title=tr("Creating the network"),
            )
        )

    def _set_job(self, job: Job | None) -> None:
        self._job = job
        self.progress.start_polling()
        for button in (self.create_only, self.create_and_train):
            button.setEnabled(job is None)

    def _create_faster_network(self, train: bool, values: Mapping[str, Any]) -> None:
        self.form.set_values(values)
        self._create_network(train, is_confirmed=True)

    def _show_error(self, train: bool, error: WorkbenchError) -> None:
        if isinstance(error, LongJobError):
            create_anyway = partial(self._create_network, train, is_confirmed=True)
            confirm_long_job(self, error.job, create_anyway, partial(self._create_faster_network, train))
        elif not self.form.show_error(error):
            (
                self.recipe_form.error_label if error.field in _RECIPE_FIELDS else self.error_label
            ).show_message(error)

    def _add_network(self, network: Network, train: bool) -> None:
        workspace, key = self._context.workspace, self._replaced_key
        self._context.runs.stop_and_commit(key)
        project = workspace.project
        if self.dataset in self._examples.values():
            project, _ = project.added(Section.DATA, self.dataset)
        if key is not None and key in project:
            project = supersede_network(
                project, key, replace(network, name=project.remove_item(key).make_unique_name(network.name))
            )
        else:
            project, key = project.added(Section.NETWORKS, network)
        previous_project = workspace.project
        workspace.commit_project(self.windowTitle(), project, key)
        if key in previous_project:
            notify_kept_versions(workspace, previous_project)
        if train:
            self._context.training.train_new_network(key)
        self.accept()
