"""The cached, cancellable results that the explanation views and the report share."""

from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.project.explanation.importance import Importance, compute_importance
from workbench.project.network import Checkpoint

MAX_INPUT_COUNT = 300  # the time grows with the square of the number of inputs


def get_importance(checkpoint: Checkpoint) -> Importance:
    """Return the importance of the inputs, computed once per checkpoint."""
    if len(checkpoint.task.recipe.inputs) > MAX_INPUT_COUNT:
        message = tr(
            "This view is limited to {n} inputs. Export the importance as a table instead.", n=MAX_INPUT_COUNT
        )
        raise WorkbenchError(message)
    return checkpoint.get_or_compute(compute_importance, lambda: compute_importance(checkpoint))
