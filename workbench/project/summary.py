"""The summary scores of a network, for the command line and the report."""

from workbench.algorithms.contract import Capability
from workbench.metrics.measures import Score
from workbench.project.holdout import get_visible_parts
from workbench.project.network import Checkpoint
from workbench.training.evaluation import Evaluation, evaluate_if_scorable
from workbench.training.splits import Part

# The other measures treat each neuron as a cluster, which is not meaningful for a map.
_MAP_MEASURE_KEYS = ("qe", "te", "dead", "explained", "purity")


def has_clusters(checkpoint: Checkpoint) -> bool:
    """Whether the rows are assigned to clusters, and not only to a map's neurons."""
    from workbench.project.analysis import is_unclustered_map  # supervised networks need none of its imports

    return checkpoint.has_capability(Capability.CLUSTERS) and not is_unclustered_map(checkpoint)


def compute_cluster_scores(checkpoint: Checkpoint, live: bool = False) -> list[Score]:
    """Return the scores of a network without targets. `live` estimates the slow ones from fewer rows."""
    from workbench.project.analysis import is_unclustered_map, measures

    return [
        score
        for key, score in measures(checkpoint, live).items()
        if key in _MAP_MEASURE_KEYS or not is_unclustered_map(checkpoint)
    ]


def evaluate_visible_parts(checkpoint: Checkpoint) -> dict[Part, Evaluation]:
    """Evaluate each set that has rows to score and is not hidden."""
    return {
        part: evaluation
        for part in get_visible_parts(checkpoint)
        if (evaluation := evaluate_if_scorable(checkpoint.model, checkpoint.task, part)) is not None
    }
