"""Writing one saved output, or all those of a project."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.exchange.cluster_tables import ROW_TABLES, build_cluster_table
from workbench.exchange.exporters import EXPORTERS
from workbench.exchange.saved_tables import is_saveable
from workbench.exchange.tables import write_table
from workbench.files import wrap_write_errors
from workbench.gui.core.jobs import Job
from workbench.gui.export.drawing import Drawing
from workbench.gui.export.figure import render_drawing
from workbench.gui.export.formats import write_drawing
from workbench.gui.export.report.content import write_report
from workbench.gui.export.saved.panels import restore_subplot, to_figure_source
from workbench.gui.export.saved.write_log import record_write, require_own_file
from workbench.i18n import format_list, tr
from workbench.progress import track_progress
from workbench.project.data_files import require_not_data_file
from workbench.project.outputs.figure_settings import FigureSize
from workbench.project.outputs.items import SavedFigure, SavedOutput, SavedTable
from workbench.project.outputs.storage import OutputSource, get_new_data, get_output_source
from workbench.project.project import Project
from workbench.project.refresh.pipeline import RefreshResult


@dataclass(frozen=True, eq=False)
class OutputsResult:
    """The project with the digests of the files that were written, and what happened."""

    project: Project
    notes: tuple[str, ...]  # what was written
    problems: tuple[str, ...]  # one for each output that was not written


def render_saved_figure(project: Project, figure: SavedFigure, size: FigureSize, job: Job) -> Drawing:
    """Render `figure` at `size`, from the current state of its source in `project`."""
    source = get_output_source(project, figure)
    subplots = [restore_subplot(panel, source, job) for panel in figure.panels]
    return render_drawing(
        subplots, to_figure_source(source, get_new_data(project, figure)), size, job, figure.style
    )


def write_output_content(project: Project, output: SavedOutput, path: Path, job: Job) -> None:
    """Write `output` to `path`, which the caller trusts, unless that is one of the project's data files."""
    check_suffix(path, output.suffixes)
    require_not_data_file(path, project)
    if isinstance(output, SavedFigure):
        write_drawing(render_saved_figure(project, output, output.size, job), path, output.size.dpi)
        return
    source = get_output_source(project, output)
    if isinstance(output, SavedTable):
        _write_table(output, source, get_new_data(project, output), path)
    elif isinstance(source, Dataset):
        raise WorkbenchError(tr("Its network or its data is no longer in the project."))
    else:
        write_report(source, path, job)


def write_output(project: Project, output: SavedOutput, path: Path, job: Job) -> SavedOutput:
    """Write as `write_output_content` does, and return `output` with `path` as its file."""
    write_output_content(project, output, path, job)
    return replace(output, file=record_write(path, output.file))


def rewrite_outputs(project: Project, job: Job, keys: Iterable[str] | None = None) -> OutputsResult:
    """Write the saved outputs `keys`, by default all, to their files. A failure does not stop the others."""
    keys = list(project.outputs if keys is None else keys)
    written_paths, problems = list[Path](), list[str]()
    for key in track_progress(keys):
        output = project.outputs[key]
        try:
            if output.file is None:
                raise WorkbenchError(tr("It has no file yet."))
            if (table := project.tables.get(output.source_key)) is not None and table.is_stale:
                raise WorkbenchError(tr("“{name}” is from the earlier data.", name=table.name))
            with wrap_write_errors(output.file.path):
                check_suffix(output.file.path, output.suffixes)
                check_suffix(path := require_own_file(output.file), output.suffixes)
                if path in written_paths:
                    raise WorkbenchError(tr("Another figure or table has the file {path}.", path=path))
                path.parent.mkdir(parents=True, exist_ok=True)
                written = write_output(project, output, path, job)
        except WorkbenchError as error:
            problems.append(tr("“{name}” was not written. {reason}", name=output.name, reason=error))
        else:
            project = project.replace_item(key, written)
            written_paths.append(path)
    names = format_list((path.name for path in written_paths), len(written_paths))
    notes = (tr("Written again: {names}.", names=names),) if written_paths else ()
    return OutputsResult(project, notes, tuple(problems))


def add_output_results(result: RefreshResult, job: Job) -> RefreshResult:
    """Write the saved outputs of a refreshed project, and return `result` with what happened to them."""
    written = rewrite_outputs(result.project, job)
    return replace(
        result,
        project=written.project,
        notes=result.notes + written.notes,
        problems=result.problems + written.problems,
        failure_count=result.failure_count + len(written.problems),
    )


def check_suffix(path: Path, suffixes: tuple[str, ...]) -> None:
    """Raise `WorkbenchError` unless `path` ends in one of `suffixes`."""
    if path.suffix.lower() not in suffixes:
        names = format_list(suffixes, len(suffixes), quote=False)
        raise WorkbenchError(
            tr("The name of {path} must end in one of {suffixes}.", path=path, suffixes=names), "path"
        )


def _write_table(table: SavedTable, source: OutputSource, new_data: Dataset | None, path: Path) -> None:
    if isinstance(source, Dataset):
        write_table(source, path, table.is_spanish)
        return
    exporters = [e for e in EXPORTERS if is_saveable(e) and e.is_applicable(source)]
    requested = table.content, path.suffix.lower(), table.is_spanish
    exporter = next((e for e in exporters if (e.content_key, e.suffix, e.is_spanish) == requested), None)
    if exporter is None:
        offers = [f"{e.content_key} ({e.suffix})" for e in exporters if not e.is_spanish]
        message = tr(
            "“{name}” cannot be exported that way. It can be written as {offers}.",
            name=source.network.name,
            offers=format_list(offers, len(offers), quote=False),
        )
        raise WorkbenchError(message)
    if new_data is None:
        exporter.write(source, path)
    elif table.content in ROW_TABLES:
        write_table(build_cluster_table(table.content, source, new_data), path, table.is_spanish)
    else:
        names = format_list(ROW_TABLES, quote=False)
        raise WorkbenchError(tr("Only these tables can describe new data: {names}.", names=names))
