"""Editing the project's datasets, and regenerating the networks that an edit makes outdated."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from workbench.algorithms.contract import Capability
from workbench.errors import WorkbenchError
from workbench.gui.controllers.datasets.refresh import RefreshController
from workbench.gui.controllers.runs import RunScheduler
from workbench.gui.controllers.training import TrainingController
from workbench.gui.controllers.workspace import Workspace
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.i18n import format_list, tr
from workbench.project.edits.revisions import (
    find_dependent_networks,
    find_outdated_networks,
    has_same_rows,
    regenerate_network,
    replace_renamed_dataset,
    revise_dataset,
    set_display_labels,
    supersede_network,
)
from workbench.project.project import Project

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.project.network import Network


class DatasetEditor(QObject):
    """Applies the rules of `workbench.project.edits.revisions` to the workspace, one undo step per edit."""

    def __init__(self, workspace: Workspace, runs: RunScheduler, training: TrainingController) -> None:
        super().__init__(workspace)
        self._workspace, self._runs, self._training = workspace, runs, training
        self.refresher = RefreshController(workspace, runs)

    def replace_dataset(self, key: str, revised: Dataset, title: str) -> None:
        """Replace dataset `key` with `revised`, as the undo step `title`."""
        workspace, project = self._workspace, self._workspace.project
        workspace.commit_project(title, revise_dataset(project, key, revised))
        # The data panel shows its own notice for the current dataset.
        if find_dependent_networks(project, project[key]) and workspace.key != key:
            name = project[key].name
            workspace.show_message(
                tr("“{name}” has changed. Choose it to regenerate its networks.", name=name)
            )

    def edit_dataset(self, key: str, title: str, transform: Callable[[Dataset], Dataset]) -> None:
        """Apply `transform` to dataset `key` on a worker thread, and replace the dataset with the result."""
        original = self._workspace.project[key]

        def commit_result(edited: Dataset) -> None:
            current = self._workspace.project.tables.get(key)
            if current is original:
                self.replace_dataset(key, edited, title)
            elif (
                current is not None
                and has_same_rows(current, original)
                and current.columns == original.columns
            ):
                self.edit_dataset(key, title, transform)
            elif current is not None:
                self._workspace.show_error(
                    tr("The table changed in the meantime, so this edit was not made.")
                )

        get_job_manager().start_job(self, lambda _: transform(original), commit_result, title=title)

    def rename_column(self, key: str, column: str, name: str) -> None:
        """Rename `column` to `name` in dataset `key` and in its networks, whose runs then resume."""
        from workbench.data.editing import rename_column

        workspace, name = self._workspace, name.strip()
        try:
            renamed_dataset = rename_column(workspace.project[key], column, name)
        except WorkbenchError as error:
            workspace.show_error(error)
            return
        rename = partial(
            replace_renamed_dataset, key=key, renamed_dataset=renamed_dataset, column=column, name=name
        )
        self._edit_with_networks(key, tr("Rename {name}", name=column), rename)

    def set_display_labels(self, key: str, labels: Mapping[str, str]) -> None:
        """Give these columns these display labels, in dataset `key` and in its networks."""
        self._edit_with_networks(
            key, tr("Display labels"), partial(set_display_labels, key=key, labels=labels)
        )

    def _edit_with_networks(self, key: str, title: str, edit: Callable[[Project], Project]) -> None:
        """Apply `edit`, which changes no value of dataset `key`. The runs of its networks then resume."""
        workspace, runs = self._workspace, self._runs
        network_keys = find_dependent_networks(workspace.project, workspace.project[key])
        playing_keys = [each for each in network_keys if each in runs.active and runs.active[each].is_playing]
        for network_key in network_keys:
            runs.stop_and_commit(network_key)
        workspace.commit_project(title, project := edit(workspace.project), key)
        for network_key in playing_keys:
            if not project[network_key].history.finished:
                self._training.train_network(network_key)

    def regenerate_networks(self, key: str) -> None:
        """Retrain the outdated networks of dataset `key` on its current version."""
        dataset = self._workspace.project[key]
        outdated = find_outdated_networks(self._workspace.project, dataset)

        def regenerate_all(_: Job) -> dict[str, Network]:
            return {
                network_key: regenerate_network(network, dataset) for network_key, network in outdated.items()
            }

        get_job_manager().start_job(
            self, regenerate_all, partial(self._commit_regenerated, key), title=tr("Regenerating")
        )

    def _commit_regenerated(self, key: str, regenerated: dict[str, Network]) -> None:
        workspace, project = self._workspace, self._workspace.project
        outdated = find_outdated_networks(project, project[key]) if key in project else {}
        if not (network_keys := [each for each in regenerated if each in outdated]):
            return
        for network_key in network_keys:
            self._runs.stop_and_commit(network_key)
        project = previous_project = workspace.project
        for network_key in network_keys:
            network = replace(regenerated[network_key], name=project[network_key].name)
            project = supersede_network(project, network_key, network)
        workspace.commit_project(tr("Regenerate"), project, network_keys[-1])
        notify_kept_versions(workspace, previous_project)
        for network_key in network_keys:
            if regenerated[network_key].has_capability(Capability.EPOCHS):
                self._training.train_network(network_key)


def notify_kept_versions(workspace: Workspace, previous_project: Project) -> None:
    """Post the names of the networks that `supersede_network` has added since `previous_project`."""
    networks = workspace.project.networks
    if names := [network.name for key, network in networks.items() if key not in previous_project]:
        workspace.show_message(
            tr("The earlier work is kept in the list as {names}.", names=format_list(names))
        )
