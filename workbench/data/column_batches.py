"""Processing numeric columns in batches. On a wide table, a pandas call per column outweighs the work."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from workbench.arrays import Array
from workbench.progress import raise_if_cancelled

_CELLS_PER_BATCH = 2**16
_MAX_CONSOLIDATED_ROWS = 10_000  # a longer table is not copied


def split_batches[Key](keys: Sequence[Key], row_count: int) -> list[Sequence[Key]]:
    """Split `keys`, which name columns of `row_count` rows, into batches that fit the CPU's cache."""
    size = max(1, _CELLS_PER_BATCH // max(row_count, 1))
    return [keys[start : start + size] for start in range(0, len(keys), size)]


def stack_columns(columns: Sequence[Array | pd.Series]) -> Array:
    """Return `columns` as an array of shape (columns, rows). A single column is not copied."""
    return np.asarray(columns[0])[None] if len(columns) == 1 else np.array(columns)


def iter_numeric_batches(frame: pd.DataFrame, names: Sequence[str]) -> Iterator[tuple[Sequence[str], Array]]:
    """Yield batches of the numeric columns `names`, and their float64 values of shape (columns, rows)."""
    indices = {name: index for index, name in enumerate(frame.columns.tolist())}
    for batch in split_batches(names, len(frame)):
        raise_if_cancelled()
        columns = frame[batch[0]] if len(batch) == 1 else frame.take([indices[n] for n in batch], axis=1)
        yield batch, columns.to_numpy(np.float64).T.reshape(len(batch), len(frame))


def create_frame(columns: Mapping[str, Array | pd.Series]) -> pd.DataFrame:
    """Return a frame of `columns`. Those of a short table share one block per dtype, which is faster."""
    if len(next(iter(columns.values()), ())) > _MAX_CONSOLIDATED_ROWS:
        return pd.DataFrame(columns, copy=False)
    arrays: dict[np.dtype, dict[str, Array]] = {}
    series = {}
    for name, column in columns.items():
        if isinstance(column, np.ndarray):
            arrays.setdefault(column.dtype, {})[name] = column
        else:
            series[name] = column
    parts = [pd.DataFrame(np.array([*g.values()]).T, columns=list(g), copy=False) for g in arrays.values()]
    return pd.concat([*parts, pd.DataFrame(series)], axis=1)[list(columns)]
