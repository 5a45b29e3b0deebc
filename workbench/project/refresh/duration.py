"""The warning before a refresh that would take hours."""

from workbench.data.dataset import Dataset
from workbench.project.edits.revisions import find_dependent_networks
from workbench.project.project import Project
from workbench.training.long_jobs import LongJob, find_long_resampling


def find_long_refresh(project: Project, table: Dataset, data: Dataset) -> LongJob | None:
    """Return the longest retraining of a network when `data` replaces `table`, if it is a long job."""
    row_fraction = len(data) / max(len(table.unprepared.frame if table.unprepared else table), 1)
    jobs = (
        find_long_resampling(network.learner, network.task, [row_fraction])
        for key in find_dependent_networks(project, table)
        if (network := project[key]).history.finished
    )
    return max(filter(None, jobs), key=lambda job: job.seconds, default=None)
