"""The rule that excludes test rows from every output until the user reveals them.

Tables, figures, reports, commands and `Checkpoint.simulate` all apply it. `predict` does not.
"""

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.data.dataset import Dataset, Kind, Role
from workbench.data.matching import match_columns, normalize_name
from workbench.data.preparation.new_rows import prepare_new_rows
from workbench.data.recipe import Recipe
from workbench.i18n import format_count, tr, tr_noop
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.training.splits import Part
from workbench.training.splitting.duplicates import match_rows
from workbench.training.training_data import TrainingData

_MAX_PREFILTER_COLUMNS = 5
_HIDDEN_ROWS_NOTE = tr_noop(
    "Test rows get no answer until you show the test result "
    "(in a command, --show-test; in Python, show_test=True). Hidden rows: {n}."
)
_MAX_CHANCE_MATCHES = 0.05  # expected table rows with the same inputs as an independent sample


def is_test_revealed(network: BaseNetwork) -> bool:
    return bool(network.annotations.get("test_opened"))


def reveal_test[NetworkT: BaseNetwork](network: NetworkT) -> NetworkT:
    """Return a copy of `network` whose outputs include the test rows."""
    return network.with_annotations(test_opened=True)


def has_hidden_test_rows(network: BaseNetwork) -> bool:
    return not is_test_revealed(network) and Part.TEST.value in network.task.parts


def get_visible_row_mask(checkpoint: BaseCheckpoint) -> Array:
    """Return a boolean for each row of `task.X`: False for a hidden test row."""
    return (checkpoint.task.parts != Part.TEST) | is_test_revealed(checkpoint.network)


def get_visible_parts(checkpoint: BaseCheckpoint) -> list[Part]:
    """Return the sets that have rows and may be scored."""
    allowed = (Part.TRAIN, Part.VALIDATION, *[Part.TEST] * is_test_revealed(checkpoint.network))
    return [part for part in allowed if part.value in checkpoint.task.parts]


def find_hidden_rows(checkpoint: BaseCheckpoint, dataset: Dataset) -> Array:
    """Return a boolean for each row of `dataset`: True for a hidden test row or a duplicate of one."""
    training_data = checkpoint.task
    if training_data.table_parts is None or get_visible_row_mask(checkpoint).all():
        return np.zeros(len(dataset), bool)
    is_test = np.asarray(training_data.table_parts == Part.TEST)
    if dataset.frame is training_data.dataset.frame:
        return is_test
    dataset, _ = prepare_new_rows(training_data.dataset, dataset)
    if not _may_contain_test_row(training_data, dataset, is_test):
        return np.zeros(len(dataset), bool)
    return _find_test_duplicates(training_data, dataset, is_test)


def mask_test_predictions(predictions: pd.DataFrame, hidden_rows: Array) -> pd.DataFrame:
    """Return `predictions` with missing values in the rows that `find_hidden_rows` flagged."""
    return predictions[~hidden_rows].reindex(predictions.index) if hidden_rows.any() else predictions


def describe_hidden_rows(hidden_rows: Array) -> tuple[str, ...]:
    """Return a note with the number of hidden rows, or no note if there are none."""
    return (tr(_HIDDEN_ROWS_NOTE, n=format_count(int(hidden_rows.sum()))),) if hidden_rows.any() else ()


def _get_key_columns(training_data: TrainingData, dataset: Dataset) -> tuple[str, ...]:
    assert training_data.split is not None
    return training_data.split.select_key_columns(training_data.recipe, dataset)


def _may_contain_test_row(training_data: TrainingData, dataset: Dataset, is_test: Array) -> bool:
    """Cheap prefilter: False if, in a few numeric inputs, every row has a value that no test row has."""
    rows, inputs = np.arange(len(dataset)), _get_key_columns(training_data, dataset)
    pairs = list(zip(inputs, match_columns(inputs, dataset.frame), strict=True))
    for name, new_name in pairs[:: 1 + len(pairs) // _MAX_PREFILTER_COLUMNS]:
        if len(rows) and training_data.dataset.get_kind(name) is dataset.get_kind(new_name) is Kind.NUMBER:
            with np.errstate(over="ignore"):
                test_values = training_data.dataset.frame[name].to_numpy(np.float32)[is_test]
                values = pd.Series(dataset.frame[new_name].to_numpy(np.float32)[rows])
            rows = rows[values.isin(test_values)]
    return len(rows) > 0


def _find_test_duplicates(training_data: TrainingData, dataset: Dataset, is_test: Array) -> Array:
    """Match the rows of `dataset` to the training table by value, in any order.

    Inputs with few distinct values, such as a grid, also match new samples by chance. The targets and IDs
    must then match too. Without those columns, only a table that has no new row counts as a duplicate.
    """
    table, inputs = training_data.dataset, _get_key_columns(training_data, dataset)
    inputs_identify_rows = not inputs or _estimate_chance_matches(table, inputs) < _MAX_CHANCE_MATCHES
    extra_columns = () if inputs_identify_rows else _get_shared_key_columns(training_data, dataset)
    key = Recipe((*inputs, *extra_columns))
    matches = match_rows(dataset, table, key)
    is_known = matches >= 0
    if not (inputs_identify_rows or extra_columns or is_known.all()):
        return np.zeros(len(dataset), bool)
    hidden_rows = np.asarray(is_known & is_test[matches])
    if hidden_rows.any() and len(np.unique(matches[is_known])) < len(table):
        # In part of the table, a row that equals both a test row and a visible row may be either.
        rows = np.flatnonzero(hidden_rows)
        visible = table.select_rows(np.flatnonzero(~is_test), table.name)
        hidden_rows[rows] = match_rows(dataset.select_rows(rows, dataset.name), visible, key) < 0
    return hidden_rows


def _estimate_chance_matches(table: Dataset, columns: tuple[str, ...]) -> float:
    """Estimate how many rows equal a new sample in `columns`, taken as independent. Stops once negligible."""
    match_count = float(len(table))
    for name in columns:
        match_count *= (table.frame[name].value_counts(normalize=True, dropna=False) ** 2).sum()
        if match_count < _MAX_CHANCE_MATCHES:
            break
    return match_count


def _get_shared_key_columns(training_data: TrainingData, dataset: Dataset) -> tuple[str, ...]:
    """Return the training table's target and ID columns that have values in `dataset`."""
    non_empty_names = set(map(normalize_name, dataset.frame.columns[dataset.frame.notna().any()]))
    candidates = dict.fromkeys(
        (*training_data.recipe.targets, *training_data.dataset.get_columns_with_role(Role.ID))
    )
    key_columns = _get_key_columns(training_data, dataset)
    return tuple(
        name for name in candidates if normalize_name(name) in non_empty_names and name not in key_columns
    )
