"""`workbench refresh`: replay a project's preparation and training on a newer file, and its saved outputs."""

import argparse
import shutil
from pathlib import Path

from workbench.cli.load_network import report_replacements
from workbench.cli.long_job_notice import print_long_job
from workbench.cli.options.reading import add_reading_options, read_data
from workbench.cli.process import print_message
from workbench.data.dataset import Dataset
from workbench.data.matching import match_columns
from workbench.data.readers.inheritance import get_refresh_options
from workbench.errors import WorkbenchError
from workbench.files import atomic_write
from workbench.i18n import tr


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT", help=tr("a .wbproj file"))
    add("data", type=Path, metavar="DATA", help=tr("the newer table, or folder of images"))
    add("--table", metavar="NAME", help=tr("which dataset to replace, if the project has several"))
    add(
        "--renamed",
        nargs=2,
        action="append",
        default=[],
        metavar=("COL", "HEADING"),
        help=tr("the heading that a column has in the newer file"),
    )
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help=tr("write the refreshed project here (default: replace PROJECT, and keep a backup)"),
    )
    add_reading_options(parser)


def run_command(arguments: argparse.Namespace) -> None:
    # They load numba and scikit-learn, which --help need not.
    from workbench.data.editing import with_file_headings
    from workbench.exchange.project_file import check_destination, lock_project
    from workbench.headless.outputs import refresh_project
    from workbench.project.archive import open_project, save_project
    from workbench.project.refresh.duration import find_long_refresh
    from workbench.project.refresh.pipeline import select_tables

    path = arguments.output or arguments.project
    check_destination(path)
    with lock_project(path):
        project = open_project(arguments.project)
        try:
            table_keys = select_tables(project, arguments.table, arguments.data)
        except WorkbenchError as error:
            if error.field != "table":
                raise
            raise WorkbenchError(tr("{problem} Use --table NAME.", problem=error)) from error
        table = project[table_keys[0]]
        data = _read_newer_data(table, arguments)
        if headings := dict(arguments.renamed):
            match_columns(list(headings.values()), data.frame)
            for key in table_keys:
                project = project.replace_item(key, with_file_headings(project[key], headings))
        print_long_job(find_long_refresh(project, table, data), tr("The flags are those of workbench train."))
        try:
            result = refresh_project(project, data, table.name)
        except WorkbenchError as error:
            if error.field != "columns":
                raise
            message = tr("{problem} If a column was renamed, add --renamed COL HEADING.", problem=error)
            raise WorkbenchError(message) from error
        print("\n".join(result.notes))
        if arguments.output is None:
            print(tr("The earlier project is kept as {path}.", path=_write_backup(path)))
        with report_replacements(*filter(None, [arguments.output])):
            save_project(result.project, path)
    for problem in result.problems:
        print_message(problem)
    print(tr("Saved {path}.", path=path))
    if result.failure_count:
        raise WorkbenchError(tr("Networks and outputs that were not refreshed: {n}.", n=result.failure_count))


def _read_newer_data(table: Dataset, arguments: argparse.Namespace) -> Dataset:
    """Read DATA with the options of `table`, apart from those that the command line gives."""
    if table.pictures is not None:
        from workbench.data.images import read_images

        return read_images(arguments.data, table.pictures.shape[1])
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    options = vars(arguments) | get_refresh_options(table, arguments.data) | given
    return read_data(arguments.data, argparse.Namespace(**options))


def _write_backup(path: Path) -> Path:
    backup_path = path.with_name(f"{path.name}.bak")
    with atomic_write(backup_path) as temporary_path:
        shutil.copyfile(path, temporary_path)
    return backup_path
