"""Refreshing a whole project: its tables, then their networks, then the results that became stale."""

from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from workbench.data.dataset import STALE, Dataset
from workbench.data.readers import ReadOptions, read_frame, read_table
from workbench.data.readers.inheritance import get_refresh_options, get_value_options
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, format_list, tr, tr_noop
from workbench.progress import track_progress
from workbench.project.edits.revisions import find_dependent_networks, revise_dataset
from workbench.project.project import Project, Section
from workbench.project.refresh.networks import UpdateCallback, retrain_network
from workbench.project.refresh.tables import refresh_table


@dataclass(frozen=True, eq=False)
class RefreshResult:
    """The refreshed project, and what happened to it. Items keep their keys and names."""

    project: Project
    table_keys: tuple[str, ...]
    network_keys: tuple[str, ...]  # the networks that were trained again
    notes: tuple[str, ...]  # what was done
    problems: tuple[str, ...]  # what could not be applied
    failure_count: int  # the networks that were not trained again, and the outputs that were not written


def refresh_project(
    project: Project,
    data: Dataset | pd.DataFrame | str | Path,
    table: str | None = None,
    on_update: UpdateCallback | None = None,
) -> RefreshResult:
    """Replay the preparation and the training of `project` on `data`, a newer version of one of its files.

    `table` names the dataset to replace, if the project has data from several files. Every other dataset
    from the same file is replaced too. `on_update` receives the learners' updates.
    """
    table_keys = select_tables(
        project, table, None if isinstance(data, Dataset | pd.DataFrame) else Path(data)
    )
    data = _to_dataset(data, project[table_keys[0]])
    network_keys, notes, problems = list[str](), list[str](), list[str]()
    refreshed, failed_keys = project, set[str]()
    for table_key in table_keys:
        old = project[table_key]
        dataset, table_problems = refresh_table(old, data)
        refreshed = revise_dataset(refreshed, table_key, dataset)
        notes += [_describe_table(old, dataset), *(note for note in dataset.notes if note not in data.notes)]
        problems += [f"{old.name}: {problem}" for problem in table_problems]
        for key in track_progress(find_dependent_networks(project, old), tr_noop("Training")):
            if key in network_keys:
                continue
            try:
                network, network_problems = retrain_network(
                    project[key], refreshed[table_key], on_update or (lambda _: None)
                )
            except WorkbenchError as error:
                network_problems = [tr("It stays as it was, on the earlier data. {reason}", reason=error)]
                failed_keys.add(key)
            else:
                refreshed = refreshed.replace_item(key, network)
                network_keys.append(key)
            problems += [f"{project[key].name}: {problem}" for problem in network_problems]
    if network_keys:
        names = format_list((project[key].name for key in network_keys), len(network_keys))
        notes.append(tr("Trained again: {names}.", names=names))
    if stale_keys := _find_stale_results(project, network_keys):
        for key in stale_keys:
            refreshed = refreshed.replace_item(
                key, replace(project[key], source={**project[key].source, STALE: True})
            )
        names = format_list(project[key].name for key in stale_keys)
        notes.append(
            tr("These results are from the earlier data, and are marked as stale: {names}.", names=names)
        )
    failure_count = len(failed_keys.difference(network_keys))
    return RefreshResult(
        refreshed, tuple(table_keys), tuple(network_keys), tuple(notes), tuple(problems), failure_count
    )


def select_tables(project: Project, name: str | None, path: Path | None = None) -> list[str]:
    """Return the keys of the datasets that a newer file replaces, with that of dataset `name` first.

    Without `name`, the project must have data from one file, or from one file called as `path` is.
    """
    tables = project.get_section(Section.DATA)
    if not tables:
        raise WorkbenchError(tr("The project holds no data."))
    origins = {key: _get_origin(key, table) for key, table in tables.items()}
    keys = [key for key, table in project.tables.items() if table.name == name]
    if name is None:
        keys = [key for key in tables if path and PureWindowsPath(origins[key][0]).name == path.name] or [
            *tables
        ]
    if not keys or len({origins.get(key) for key in keys}) > 1:
        names = format_list((table.name for table in tables.values()), max_count=30)
        raise WorkbenchError(tr("Name one of these datasets: {names}.", names=names), "table")
    return list(dict.fromkeys([keys[0], *(key for key in tables if origins[key] == origins.get(keys[0]))]))


def _get_origin(key: str, table: Dataset) -> tuple[Any, ...]:
    """Return a value that is equal for datasets read from the same part of the same version of a file."""
    if "path" not in table.source:
        return (key,)
    parts = (str(table.read_options.get(name)) for name in ("sheet", "input_variables", "target_variables"))
    return table.source["path"], table.source.get("fingerprint"), *parts


def _to_dataset(data: Dataset | pd.DataFrame | str | Path, old: Dataset) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, pd.DataFrame):
        return read_frame(data, **get_value_options(old))
    if old.pictures is not None:
        from workbench.data.images import read_images

        return read_images(Path(data), old.pictures.shape[1])
    return read_table(data, ReadOptions(**get_refresh_options(old, Path(data))))


def _describe_table(old: Dataset, new: Dataset) -> str:
    return tr(
        "“{name}” was replaced. Rows: {rows} (before: {old_rows}). Steps applied: {n} of {total}.",
        name=old.name,
        rows=format_count(len(new)),
        old_rows=format_count(len(old)),
        n=sum(not step.error for step in new.steps),
        total=len(new.steps),
    )


def _find_stale_results(project: Project, network_keys: list[str]) -> list[str]:
    """Return the keys of all results but those named after a network that was not trained again."""
    if not network_keys:
        return []
    names = {network.name: key in network_keys for key, network in project.networks.items()}

    def is_stale(result: Dataset) -> bool:
        owner = max((name for name in names if result.name.startswith(name)), key=len, default=None)
        return owner is None or names[owner]

    return [key for key, result in project.get_section(Section.RESULTS).items() if is_stale(result)]
