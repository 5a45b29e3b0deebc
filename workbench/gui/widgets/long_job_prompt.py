"""The question before a job that would take hours."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.prompts import ask_question
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.training.long_jobs import LongJob


def confirm_long_job(
    parent: QWidget,
    job: LongJob,
    start: Callable[[], object],
    start_faster: Callable[[Mapping[str, Any]], object] | None = None,
    *,
    advice: str = "",
    shortcuts: Mapping[str, Callable[[], object]] = {},
    on_cancel: Callable[[], object] = lambda: None,
) -> None:
    """Describe `job`, followed by `advice`, and call the callback that the user selects.

    `start_faster` receives the faster parameter values. `shortcuts` are further buttons, by caption.
    """
    choices = dict(shortcuts)
    if start_faster is not None and (faster := job.faster) is not None:
        choices[tr("Use the faster settings")] = lambda: start_faster(faster.values)
    question = "\n\n".join(filter(None, [*job.describe_job(), advice]))
    ask_question(parent, question, {**choices, tr("Start anyway"): start}, on_cancel)
