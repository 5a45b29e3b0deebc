"""The message before a job that would take hours."""

import shlex
from typing import TYPE_CHECKING

from workbench.cli.process import print_message
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.training.long_jobs import LongJob


def print_long_job(job: LongJob | None, advice: str = "") -> None:
    """Print the duration of `job`, if there is one, the flags that shorten it, and `advice`."""
    if job is None:
        return
    parameters, values = job.learner.get_parameter_specs(), job.faster.values if job.faster else {}
    assignments = (
        f"{name}={parameters[name].format_value(value) or 'auto'}" for name, value in values.items()
    )
    sentences = job.describe_job(
        " ".join(f"--set {shlex.quote(text.replace(' ', ''))}" for text in assignments)
    )
    if job.sample is not None:
        sentences.append(tr("--filter selects rows."))
    print_message(" ".join(filter(None, [*sentences, advice, tr("Ctrl+C stops it.")])))
