"""Writing the open project's saved figures, tables and reports from the window."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.datasets.refresh import ProblemsDialog
from workbench.gui.controllers.export_jobs import export_file
from workbench.gui.core.jobs import Job, JobPolicy, get_job_manager
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.gui.export.saved.writing import OutputsResult
    from workbench.project.outputs.items import SavedOutput


def start_rewrite(context: AppContext, outputs: Mapping[str, SavedOutput] | None = None) -> None:
    """Write `outputs`, by default all saved ones, to their files in a job, then store each under its key."""
    original = project = context.runs.get_project()
    workspace, keys = context.workspace, list(outputs or project.outputs)
    for key, output in (outputs or {}).items():
        project = project.replace_item(key, output)

    def write_files(job: Job) -> OutputsResult:
        from workbench.gui.export.saved.writing import rewrite_outputs

        return rewrite_outputs(project, job, keys)

    def commit_result(result: OutputsResult) -> None:
        updated = workspace.project
        for key in keys:
            output = result.project.outputs[key]
            if key in updated and vars(output) != vars(original[key]):
                updated = updated.replace_item(key, replace(output, name=updated[key].name))
        if updated is not workspace.project:
            workspace.commit_project(title, updated)
        if result.problems:
            ProblemsDialog(context.shell.dialog_parent, title, result.notes, result.problems).open()
        else:
            context.shell.show_status(" ".join(result.notes), 8000)

    title = tr("Write again")
    get_job_manager().start_job(
        context, write_files, commit_result, title=tr("Writing"), policy=JobPolicy.OUTPUT
    )


def list_output_actions(context: AppContext, key: str) -> list[tuple[str, Callable[[], object]]]:
    """Return the caption and the callback of each way to write the saved output `key`."""
    output = context.workspace.project.outputs[key]
    suffix = output.file.path.suffix.lower() if output.file else ""
    suffix = suffix if suffix in output.suffixes else output.default_suffix

    def choose_file() -> None:
        from workbench.gui.export.saved.writing import write_output_content

        write_file = partial(write_output_content, context.runs.get_project(), output)
        export_file(context, output.name, suffix[1:].upper(), suffix, write_file, "", lambda _: output, key)

    actions: list[tuple[str, Callable[[], object]]] = [(tr("Write to another file…"), choose_file)]
    return (
        [(tr("Write again"), lambda: start_rewrite(context, {key: output})), *actions]
        if output.file
        else actions
    )
