"""Revising a dataset that networks train on.

A network holds its own reference to the data, so it stays exactly as it was trained. A revised dataset
records the networks that it makes outdated. They can be regenerated on it, and their previous versions stay
in the project.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.project.project import Project, Section

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset
    from workbench.data.encoder import Feature
    from workbench.project.network import Network
    from workbench.training.training_data import TrainingData

_OUTDATED_NETWORKS_KEY = "left_behind"  # in `Dataset.source`: the keys of networks on an earlier version


def has_same_rows(first: Dataset, second: Dataset) -> bool:
    """Return whether two versions of a dataset share their index, as they do unless rows came or went."""
    return bool(first.frame.index.is_(second.frame.index))


def find_outdated_networks(project: Project, dataset: Dataset) -> dict[str, Network]:
    """Return the networks of `project` that train on an earlier version of `dataset`, by key."""
    up_to_date = {key for table in project.tables.values() for key in project.find_networks_using(table)}
    keys = dataset.source.get(_OUTDATED_NETWORKS_KEY, ())
    return {
        key: network for key, network in project.networks.items() if key in keys and key not in up_to_date
    }


def find_dependent_networks(project: Project, dataset: Dataset) -> list[str]:
    """Return the keys of the networks of `project` that train on any version of `dataset`."""
    return [*find_outdated_networks(project, dataset), *project.find_networks_using(dataset)]


def revise_dataset(project: Project, key: str, revised: Dataset) -> Project:
    """Return `project` with dataset `key` replaced by `revised`, which makes its networks outdated."""
    if network_keys := find_dependent_networks(project, project[key]):
        revised = replace(revised, source={**revised.source, _OUTDATED_NETWORKS_KEY: network_keys})
    return project.replace_item(key, replace(revised, name=project[key].name))


def replace_renamed_dataset(
    project: Project, key: str, renamed_dataset: Dataset, column: str, name: str
) -> Project:
    """Return `project` with dataset `key` replaced by `renamed_dataset`, where `column` is called `name`.

    No value changes, so the dataset's networks take the new name and do not become outdated.
    """
    from workbench.data.editing import rename_column

    original = project[key]

    def rename_in_training_data(training_data: TrainingData) -> TrainingData:
        if column not in training_data.dataset.columns or name in training_data.dataset.columns:
            return training_data
        dataset = rename_column(training_data.dataset, column, name)
        if training_data.dataset.frame is original.frame:
            dataset = replace(dataset, frame=renamed_dataset.frame)
        return _rename_column_references(replace(training_data, dataset=dataset), column, name)

    network_keys = find_dependent_networks(project, original)
    return _map_training_data(
        project.replace_item(key, renamed_dataset), network_keys, rename_in_training_data
    )


def set_display_labels(project: Project, key: str, labels: Mapping[str, str]) -> Project:
    """Return `project` with these display labels in dataset `key` and in its networks."""

    def label_training_data(training_data: TrainingData) -> TrainingData:
        dataset = training_data.dataset
        own_labels = {name: label for name, label in labels.items() if name in dataset.frame}
        return replace(training_data, dataset=dataset.with_display_labels(own_labels))

    network_keys = find_dependent_networks(project, project[key])
    project = project.replace_item(key, project[key].with_display_labels(labels))
    return _map_training_data(project, network_keys, label_training_data)


def _map_training_data(
    project: Project, network_keys: Iterable[str], transform: Callable[[TrainingData], TrainingData]
) -> Project:
    for network_key in network_keys:
        network: Network = project[network_key]
        history = network.history
        distinct_data = {segment.task for segment in history.segments}
        replacements = {each: transform(each) for each in distinct_data}
        segments = tuple(replace(segment, task=replacements[segment.task]) for segment in history.segments)
        project = project.replace_item(
            network_key, replace(network, history=replace(history, segments=segments))
        )
    return project


def regenerate_network(network: Network, dataset: Dataset) -> Network:
    """Return `network` reinitialised on `dataset`, with its own recipe, split and parameters.

    Rows keep their sets.
    """
    from workbench.project.refresh.holdout import rebuild_training_data

    try:
        return network.reinitialize(rebuild_training_data(network.task, dataset)).initialize()
    except WorkbenchError as error:
        message = tr("“{name}” cannot train on this data. {reason}", name=network.name, reason=error)
        raise WorkbenchError(message) from error


def supersede_network(project: Project, key: str, network: Network) -> Project:
    """Return `project` with `network` at `key`. The previous network is kept if it has any results."""
    previous, project = project[key], project.replace_item(key, network)
    if not _has_results(previous):
        return project
    name = _name_previous_version(project, previous, network)
    return project.added(Section.NETWORKS, replace(previous, name=name))[0]


def _name_previous_version(project: Project, previous: Network, current: Network) -> str:
    """Return the name with one unused suffix: "(earlier data)" if the table or inputs differ, else "(v1)"."""
    data_suffix = tr("{name} (earlier data)", name="")
    base_name = re.sub(rf"( \(v\d+\)|{re.escape(data_suffix)}( \d+)?)+$", "", previous.name)
    names: Iterable[str] = (f"{base_name} (v{version})" for version in count(1))
    if (
        previous.task.dataset.frame is not current.task.dataset.frame
        or previous.task.recipe.inputs != current.task.recipe.inputs
    ):
        names = chain([base_name + data_suffix], names)
    return next(name for name in names if project.make_unique_name(name) == name)


def _has_results(network: Network) -> bool:
    """Return whether `network` holds state that reinitialising from its parameters would not reproduce."""
    history = network.history
    return bool(history.epoch or history.segment.notes or network.annotations or history.finished)


def _rename_column_references(training_data: TrainingData, column: str, name: str) -> TrainingData:
    def rename_columns(columns: Iterable[str]) -> tuple[str, ...]:
        return tuple(name if each == column else each for each in columns)

    def rename_features(features: Iterable[Feature]) -> tuple[Feature, ...]:
        return tuple(replace(each, column=name) if each.column == column else each for each in features)

    recipe, encoder, split = training_data.recipe, training_data.encoder, training_data.split
    weights = dict(zip(rename_columns(recipe.weights), recipe.weights.values(), strict=True))
    recipe = replace(
        recipe,
        inputs=rename_columns(recipe.inputs),
        targets=rename_columns(recipe.targets),
        log=rename_columns(recipe.log),
        weights=weights,
    )
    encoder = replace(
        encoder,
        recipe=recipe,
        features=rename_features(encoder.features),
        outputs=rename_features(encoder.outputs),
    )
    if split is not None:
        renamed_fields: dict[str, Any] = {
            key: name for key in ("column", "group_by") if getattr(split, key) == column
        }
        split = replace(split, time_columns=rename_columns(split.time_columns), **renamed_fields)
    return replace(training_data, encoder=encoder, split=split)
