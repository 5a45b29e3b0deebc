"""Asking for an export's path, and writing the file on a worker thread."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import Job, JobPolicy, get_job_manager
from workbench.gui.widgets.prompts import ask_question, ask_save_path
from workbench.i18n import tr

if TYPE_CHECKING:
    import pandas as pd

    from workbench.data.dataset import Dataset
    from workbench.project.outputs.items import SavedOutput


def export_file(
    context: AppContext,
    name: str,
    title: str,
    suffix: str,
    write: Callable[[Path, Job], object],
    companion: str = "",
    create_output: Callable[[Job], SavedOutput] | None = None,
    output_key: str | None = None,
) -> bool:
    """Ask for a path that ends in `suffix`, and call `write` with it in a job. Return False if cancelled.

    `name` is the suggested file name. `companion` is the suffix of a second file that `write` may create.
    The result of `create_output` is stored in the project with that path, in place of item `output_key`.
    """
    if (path := ask_save_path(context.shell.dialog_parent, tr("Export"), name, title, suffix)) is None:
        return False
    companion_path = path.with_suffix(companion) if companion else None
    existing = [file for file in (path, companion_path) if file and file.exists()]
    project, title = context.runs.get_project(), tr("Exporting {name}", name=path.name)

    def check_existing_files(_: Job) -> None:
        from workbench.project.data_files import require_not_data_file

        for file in existing:
            require_not_data_file(file, project)

    def confirm_companion(_: object) -> None:
        if companion_path and companion_path in existing:
            question = tr(
                "This export also writes {name}, which already exists. Replace it?", name=companion_path.name
            )
            ask_question(context.shell.dialog_parent, question, {tr("Replace"): start_export})
        else:
            start_export()

    def start_export() -> None:
        get_job_manager().start_job(context, write_file, report_success, title=title, policy=JobPolicy.OUTPUT)

    def write_file(job: Job) -> SavedOutput | None:
        write(path, job)
        if create_output is None:
            return None
        from workbench.gui.export.saved.write_log import record_write

        return replace(output := create_output(job), file=record_write(path, output.file))

    def report_success(output: SavedOutput | None) -> None:
        if output is not None and output.source_key in context.workspace.project:
            commit_output(context, output, output_key)
        message = tr("Exported {name}.", name=path.name)
        if companion_path and companion_path.exists():
            message = tr(
                "Exported {name} and {other}. Keep them together.", name=path.name, other=companion_path.name
            )
        replacements = [tr("Replaced the existing file {path}.", path=file.name) for file in existing]
        context.shell.show_status(" ".join([message, *replacements]), 8000)

    if existing:
        get_job_manager().start_job(context, check_existing_files, confirm_companion, title=title)
    else:
        start_export()
    return True


def commit_output(context: AppContext, output: SavedOutput, key: str | None) -> None:
    """Store `output` in the project, in place of item `key` if that exists, as one undo step."""
    from workbench.project.outputs.storage import store_output

    project, key = store_output(context.workspace.project, output, key)
    context.workspace.commit_project(tr("Export {name}", name=project[key].name), project)


def list_table_exports(
    context: AppContext,
    name: str,
    get_table: Callable[[], Dataset | pd.DataFrame],
    source_key: str | None = None,
    content: str = "table",
    epoch: int | None = None,
    new_data_key: str | None = None,
) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield a menu caption and a callback per table format. `get_table` is called on a worker thread.

    With `source_key`, the key of the exported dataset or network, the export is stored in the project.
    The remaining parameters are then as in `SavedTable`.
    """

    def create_callback(title: str, suffix: str, spanish: bool) -> Callable[[], object]:
        def write_file(path: Path, _: Job) -> None:
            from workbench.exchange.tables import write_table

            write_table(get_table(), path, spanish)

        def create_output(_: Job) -> SavedOutput:
            from workbench.project.outputs.items import SavedTable

            return SavedTable(
                source_key=source_key or "",
                new_data_key=new_data_key,
                epoch=epoch,
                content=content,
                is_spanish=spanish,
            )

        return lambda: export_file(
            context, name, title, suffix, write_file, "", create_output if source_key else None
        )

    for title, suffix, spanish in (
        (tr("CSV"), ".csv", False),
        (tr("CSV for a Spanish spreadsheet"), ".csv", True),
        (tr("Excel workbook"), ".xlsx", False),
    ):
        yield f"{title}…", create_callback(title, suffix, spanish)
