"""Deriving a radial basis network's centres from a self-organising map."""

import numpy as np
import pandas as pd

from workbench.algorithms.kernels.distances import normalise_rows
from workbench.algorithms.protocols import PrototypeModel
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr
from workbench.project.network import Network
from workbench.training.splits import Part


def compute_centres_from_map(som: Network, network: Network) -> tuple[Array, str]:
    """Return the prototypes of `som` in the scaled units of `network`, and a note for the user.

    The centres have shape (n_neurons, n_features). A map that was trained on the network's validation or test
    rows is first retrained without them.
    """
    training_data, som_data, name = network.task, som.task, som.name
    if missing := [
        input_name for input_name in training_data.encoder.names if input_name not in som_data.encoder.names
    ]:
        raise WorkbenchError(
            tr("“{name}” lacks these inputs: {names}.", name=name, names=format_list(missing))
        )
    if som_data.recipe.scaling == "unit" and training_data.recipe.scaling != "unit":
        raise WorkbenchError(
            tr("“{name}” sees samples at unit length, and this network does not.", name=name)
        )
    if not som.history.epoch and len(som_data.X):
        raise WorkbenchError(tr("“{name}” has not been trained yet.", name=name))
    note = tr("The centres are the neurons of “{name}”.", name=name)
    if (held_out := _find_held_out_rows(som, network)).any():
        data = som_data.dataset.select_rows(np.flatnonzero(~held_out), som_data.dataset.name)
        som = Network.create(name, som.learner, data, som_data.recipe).trained()
        note = tr(
            "“{name}” had seen the validation and test rows, so the centres come from a copy that was "
            "trained without them.",
            name=name,
        )
    encoder = som.task.encoder
    points = pd.DataFrame(
        encoder.to_user_units(som.at().get_model(PrototypeModel).prototypes_), columns=encoder.names
    )
    centres = training_data.encoder.from_user_units(
        points.reindex(columns=training_data.encoder.names, fill_value=0).to_numpy()
    )
    return normalise_rows(centres) if training_data.recipe.scaling == "unit" else centres, note


def _find_held_out_rows(som: Network, network: Network) -> Array:
    """Return a mask of the rows of `som`'s table whose inputs equal a validation or test row of `network`."""
    training_data, inputs = network.task, list(network.task.recipe.inputs)
    held_out = training_data.dataset.frame.iloc[
        training_data.rows[np.isin(training_data.parts, (Part.VALIDATION, Part.TEST))]
    ]
    if som.task.dataset.frame is training_data.dataset.frame:
        return np.isin(np.arange(len(training_data.dataset)), held_out.index)
    som_hashes, held_out_hashes = (
        pd.util.hash_pandas_object(frame[inputs], index=False) for frame in (som.task.dataset.frame, held_out)
    )
    return som_hashes.isin(held_out_hashes).to_numpy()
