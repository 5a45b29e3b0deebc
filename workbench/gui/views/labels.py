"""Display names of rows, neurons and predictions. Displayed numbers are 1-based."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.algorithms.base.parameters import Parameter
from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import LatticeModel
from workbench.arrays import Array
from workbench.data.encoder import Feature
from workbench.i18n import format_number, tr
from workbench.project.network import Checkpoint
from workbench.training.training_data import TrainingData


def truncate_text(name: str, max_length: int) -> str:
    """Return `name`, truncated with an ellipsis to at most `max_length` characters."""
    return name if len(name) <= max_length else name[: max_length - 1] + "…"


def get_feature_label(training_data: TrainingData, feature: Feature) -> str:
    """Return the name of `feature`, with the display label of its column."""
    label = training_data.dataset.get_display_label(feature.column)
    return (feature if label == feature.column else replace(feature, column=label)).name


def get_input_labels(training_data: TrainingData) -> list[str]:
    """Return the display label of each of the encoder's features."""
    if not training_data.dataset.display_labels:
        return list(training_data.encoder.names)
    return [get_feature_label(training_data, feature) for feature in training_data.encoder.features]


def get_output_labels(training_data: TrainingData) -> list[str]:
    """Return the display label of each numeric target."""
    return training_data.dataset.get_display_labels(output.column for output in training_data.encoder.outputs)


def prefix_cluster_numbers(names: Sequence[str]) -> list[str]:
    """Return cluster `names` prefixed with their numbers, which the map shows."""
    return [name if name == str(j + 1) else f"{j + 1} {name}" for j, name in enumerate(names)]


def format_neuron_name(checkpoint: Checkpoint, neuron: int) -> str:
    """Return the name of the 0-based `neuron`, with its row and column on a lattice."""
    name = f"{tr(checkpoint.model.unit).capitalize()} {neuron + 1}"
    if not checkpoint.has_capability(Capability.LATTICE):
        return name
    row, col = divmod(int(neuron), checkpoint.get_model(LatticeModel).lattice_.cols)
    return tr("{neuron} (row {row}, column {column})", neuron=name, row=row + 1, column=col + 1)


def format_prediction(checkpoint: Checkpoint, output: Array) -> str:
    """Return one row's winner, class or values as text."""
    encoder = checkpoint.task.encoder
    if checkpoint.has_capability(Capability.REGRESSION):
        values = encoder.decode_outputs(np.reshape(output, (1, -1)))[0]
        return "\n".join(
            f"{label} = {format_number(value, 5)}"
            for label, value in zip(get_output_labels(checkpoint.task), values, strict=True)
        )
    if checkpoint.has_capability(Capability.CLASSIFICATION):
        return encoder.classes[int(output)]
    return format_neuron_name(checkpoint, int(output)) if output >= 0 else tr("Noise")


def describe_row(training_data: TrainingData, row: int) -> str:
    """Return the name and class of `row`, an index into `training_data.X`."""
    name = tr("Row {name}", name=training_data.dataset.get_row_name(int(training_data.rows[row])))
    if training_data.labels is None or training_data.labels[0][row] < 0:
        return name
    return f"{name} · {training_data.labels[1][training_data.labels[0][row]]}"


def format_axis_title(parameters: Sequence[Parameter]) -> str:
    """Return the title of a sweep axis that varies `parameters` together."""
    return tr(parameters[0].label) if len(parameters) == 1 else tr("Map size")
