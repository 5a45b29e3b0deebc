"""Partial dependence: the mean prediction when one input is set to each of a range of values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr
from workbench.progress import track_progress
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.explanation.importance import ExplainedRows
from workbench.project.explanation.probe import InputColumn, NetworkProbe, get_checkpoint
from workbench.training.splits import PART_TITLES

GRID_SIZE, MAX_CATEGORY_COUNT = 25, 30
_PERCENTILES = 0.05, 0.95


@dataclass(frozen=True, eq=False)
class DependenceCurve:
    """The mean prediction at each value of one input."""

    column: InputColumn
    values: Array  # (n_points,): numbers in the user's units, or category names
    means: Array  # (n_outputs, n_points)
    deciles: Array  # of the rows' own values; empty for categories


@dataclass(frozen=True, eq=False)
class PartialDependence:
    """One curve per input. `outputs` are the targets or the classes, and `quantity` names the means."""

    curves: tuple[DependenceCurve, ...]
    outputs: tuple[str, ...]
    quantity: str
    rows: ExplainedRows

    def to_frame(self) -> pd.DataFrame:
        """Return one row per input, output and value, with translated headings."""
        outputs = np.array(self.outputs, object)
        columns = {
            tr("input"): [np.full(curve.means.size, curve.column.name, object) for curve in self.curves],
            tr("value"): [np.tile(curve.values.astype(object), len(outputs)) for curve in self.curves],
            tr("output"): [outputs.repeat(len(curve.values)) for curve in self.curves],
            self.quantity.lower(): [curve.means.ravel() for curve in self.curves],
        }
        constants = {tr("set"): tr(PART_TITLES[self.rows.part]), tr("rows"): self.rows.count}
        return pd.DataFrame(
            {name: np.concatenate(parts) for name, parts in columns.items()} | constants
        ).infer_objects()


def compute_partial_dependence(
    network: BaseNetwork | BaseCheckpoint,
    inputs: str | Sequence[str] | None = None,
    *,
    grid_size: int = GRID_SIZE,
    max_rows: int | None = None,
) -> PartialDependence:
    """Return the curves of the columns `inputs`, by default all, on the rows of `compute_importance`.

    A curve has up to `grid_size` points between the 5th and the 95th percentile. In a time series the input
    takes each value at all its delays.
    """
    if grid_size < 2:
        raise ValueError(f"grid_size={grid_size} should be >= 2")
    probe = NetworkProbe(get_checkpoint(network), max_rows)
    names = [column.name for column in probe.columns]
    requested = names if inputs is None else [inputs] if isinstance(inputs, str) else list(inputs)
    if not requested or not set(requested) <= set(names):
        raise WorkbenchError(tr("Name one of these inputs: {names}.", names=format_list(names, 30)), "inputs")
    curves = tuple(
        _compute_curve(probe, index, _create_grid(probe, index, grid_size))
        for index in track_progress(dict.fromkeys(map(names.index, requested)))
    )
    encoder, rows = probe.checkpoint.task.encoder, ExplainedRows.from_probe(probe)
    if not encoder.recipe.classify:
        return PartialDependence(curves, encoder.recipe.targets, tr("Mean prediction"), rows)
    quantity = tr("Mean probability") if probe.has_probabilities else tr("Fraction of rows")
    return PartialDependence(curves, encoder.classes, quantity, rows)


def _get_recorded_values(probe: NetworkProbe, index: int) -> Array:
    values = probe.values[probe.is_movable, index]
    return np.asarray(values[~np.isnan(values)])


def _create_grid(probe: NetworkProbe, index: int, size: int) -> Array:
    """Return the codes of the most frequent categories, or numbers, evenly spaced on the input's scale."""
    column, values = probe.columns[index], _get_recorded_values(probe, index)
    if column.categories:
        order = np.argsort([-feature.mean for feature in column.features], kind="stable")
        return np.sort(order[:MAX_CATEGORY_COUNT]).astype(np.float64)
    feature = column.features[0]
    if not len(values):
        return feature.unscale_values(np.array([(feature.mean - feature.offset) / feature.scale]))
    if len(distinct := np.unique(values)) <= min(size, (len(values) + 1) // 2):  # a few recurring levels
        return distinct
    low, high = np.quantile(values, _PERCENTILES)
    if low == high:  # most values are equal, as below a detection limit
        low, high = distinct[0], distinct[-1]
    if feature.log_shift is None:
        return np.linspace(low, high, size)
    return np.geomspace(low + feature.log_shift, high + feature.log_shift, size) - feature.log_shift


def _compute_curve(probe: NetworkProbe, index: int, grid: Array) -> DependenceCurve:
    variants = np.broadcast_to(grid[:, None], (len(grid), len(probe.values)))
    means = np.column_stack([outputs.mean(axis=0) for outputs in probe.iter_outputs(index, variants)])
    column, values = probe.columns[index], _get_recorded_values(probe, index)
    if column.categories:
        names = np.array(column.categories, object)[grid.astype(int)]
        return DependenceCurve(column, names, means, np.empty(0))
    deciles = np.quantile(values, np.arange(1, 10) / 10) if len(values) else values
    return DependenceCurve(column, grid, means, deciles)
