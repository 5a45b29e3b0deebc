"""Export of the user's table with each row's result, and of the Excel workbook."""

from pathlib import Path

import numpy as np
import pandas as pd

from workbench import __version__
from workbench.algorithms.contract import Capability
from workbench.data.dataset import Dataset
from workbench.data.recipe import MISSING_VALUE_POLICIES, SCALINGS
from workbench.exchange.cluster_tables import build_cluster_sheets
from workbench.exchange.tables import write_table
from workbench.exchange.weights import build_block_table, build_scaling_table
from workbench.exchange.xlsx import write_sheets
from workbench.i18n import tr
from workbench.names import make_unique_name
from workbench.project.analysis import get_cluster_names, get_map_clusters
from workbench.project.edits.output_scaling import get_layer_encoder
from workbench.project.network import Checkpoint


def compute_results(checkpoint: Checkpoint, dataset: Dataset | None = None) -> Dataset:
    """Return the table of `Checkpoint.simulate`, as it is exported."""
    return checkpoint.simulate(dataset)


def write_results(checkpoint: Checkpoint, path: Path, spanish: bool = False) -> None:
    write_table(compute_results(checkpoint), path, spanish)


def write_workbook(checkpoint: Checkpoint, path: Path) -> None:
    """Write the weights, results, cluster tables, scaling and settings to `path`, one sheet each."""
    sheets = _build_weight_sheets(checkpoint)
    if len(checkpoint.task.X):
        sheets[tr("Assignments")] = compute_results(checkpoint).get_source_frame(typed_dates=True)
        if checkpoint.has_capability(Capability.CLUSTERS):
            sheets |= build_cluster_sheets(checkpoint)
    if checkpoint.task.encoder.features:
        sheets[tr("Recipe")] = build_scaling_table(get_layer_encoder(checkpoint))
    write_sheets({**sheets, tr("Settings"): _build_settings_table(checkpoint)}, path)


def _build_weight_sheets(checkpoint: Checkpoint) -> dict[str, pd.DataFrame]:
    if checkpoint.has_capability(Capability.IMAGES):
        return {}  # a CNN has too many weights for a sheet
    sheets = {}
    for block in checkpoint.model.get_weight_blocks():
        table = sheets[block.title] = build_block_table(checkpoint, block)
        if (
            block.is_in_input_space
            and checkpoint.has_capability(Capability.CLUSTERS)
            and (groups := get_map_clusters(checkpoint))
        ):
            table[make_unique_name(tr("cluster"), table.columns)] = np.array(get_cluster_names(checkpoint))[
                groups.neurons
            ]
    return sheets


def _build_settings_table(checkpoint: Checkpoint) -> pd.DataFrame:
    model, training_data = checkpoint.model, checkpoint.task
    rows: list[tuple[str, object]] = [
        (tr("Network"), checkpoint.network.name),
        (tr("Kind"), tr(model.title)),
        (tr("Data"), training_data.dataset.name),
        (tr("Epoch"), checkpoint.epoch),
        (tr("Scaling"), tr(SCALINGS[training_data.recipe.scaling])),
        (tr("Empty cells"), tr(MISSING_VALUE_POLICIES[training_data.recipe.gaps])),
    ]
    values = model.get_params(deep=False)
    for name, declared in model.get_parameter_specs().items():
        value = values[name]
        if np.ndim(value) == 2:
            value = tr("given")
        elif declared.type not in (int, float) or value is None:
            value = declared.describe_value(value)
        if declared.is_applicable(values):
            rows.append((tr(declared.label), value))
    rows.append((tr("Version"), f"Neural Workbench {__version__}"))
    return pd.DataFrame(rows, columns=[tr("setting"), tr("value")], dtype=object)
