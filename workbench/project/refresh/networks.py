"""Training a network again on a newer table, and carrying its analysis over."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.algorithms.contract import Progress, Snapshot
from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.i18n import format_list, tr
from workbench.metrics.partitions import build_contingency_table
from workbench.project.analysis.clusters import (
    NAME_ANNOTATIONS,
    cluster_map,
    get_cluster_names,
    is_unclustered_map,
    row_clusters,
)
from workbench.project.analysis.refitting import STABILITY_KEY, record_stability
from workbench.project.edits.initial_weights import IMPORTED_NOTE
from workbench.project.network import Network
from workbench.project.refresh.holdout import rebuild_training_data
from workbench.project.resampling_records import (
    CROSS_VALIDATION_KEY,
    LEARNING_CURVE_KEY,
    compute_cross_validation_record,
    compute_learning_curve_record,
    get_recorded_scores,
)
from workbench.training.training_data import TrainingData

type UpdateCallback = Callable[[Snapshot | Progress], object]

_REPLAYABLE_NOTES = {"Settings changed", "Trained further"}
# The annotations that describe the earlier weights.
_FITTED_ANNOTATIONS = (
    *NAME_ANNOTATIONS,
    "map_clusters",
    "fitted_in",
    CROSS_VALIDATION_KEY,
    LEARNING_CURVE_KEY,
    STABILITY_KEY,
)


def retrain_network(old: Network, dataset: Dataset, on_update: UpdateCallback) -> tuple[Network, list[str]]:
    """Return `old` trained on `dataset` as far as it was, and messages on what could not be carried over."""
    own_roles = {name: role for name, role in old.task.dataset.roles.items() if name in dataset.frame}
    training_data = rebuild_training_data(old.task, replace(dataset, roles={**dataset.roles, **own_roles}))
    if IMPORTED_NOTE in old.history.segments[0].notes and not old.history.epoch:
        return old.with_data(training_data.dataset, training_data.table_parts), []
    network, problems = _replay_history(old, training_data, on_update), []
    unrepeated_notes = [
        tr(note)
        for segment in old.history.segments
        for note in segment.notes
        if note not in {*_REPLAYABLE_NOTES, *network.history.segments[0].notes}
    ]
    if unrepeated_notes:
        changes = format_list(dict.fromkeys(unrepeated_notes))
        problems.append(tr("These changes during training were not repeated: {changes}.", changes=changes))
    network = network.with_annotations(
        **{key: value for key, value in old.annotations.items() if key not in _FITTED_ANNOTATIONS}
    )
    if network.history.latest is None:
        return network, problems
    for carry_over in (_recluster_map, _repeat_resampling):
        try:
            network = carry_over(old, network)
        except WorkbenchError as error:
            problems.append(str(error))
    if lost_names := _find_lost_names(old, network):
        problems.append(tr("No new cluster matches these names: {names}.", names=format_list(lost_names)))
    return network, problems


def _replay_history(old: Network, training_data: TrainingData, on_update: UpdateCallback) -> Network:
    """Train each segment with its own parameters; after an edit of weights or data, only the last one."""
    segments, history = old.history.segments, old.history
    if history.latest is None:
        return old.reinitialize(training_data)
    if len(segments) == 1 or any(not set(s.notes) <= _REPLAYABLE_NOTES for s in segments[1:]):
        until = None if history.finished else history.epoch
        return old.reinitialize(training_data).trained(on_update, until)
    parameters = segments[0].learner.get_params(deep=False)
    changed_parameters = {name: value for name, value in parameters.items() if np.ndim(value) < 2}
    network = old.reinitialize(training_data, **changed_parameters).initialize()
    network = _replace_schedule(network, old)
    for previous, segment in pairwise(segments):
        end_epoch = network.history.segment.first_epoch + segment.first_epoch - previous.first_epoch
        network = network.trained(on_update, end_epoch)
        shift = network.history.epoch - segment.first_epoch  # negative if training stopped earlier
        schedule = replace(
            segment.schedule,
            origin=max(segment.schedule.origin + shift, 0),
            last=segment.schedule.last + shift,
        )
        segment = replace(segment, task=network.task, first_epoch=network.history.epoch, schedule=schedule)
        network = replace(network, history=network.history.start_segment(segment, network.at().snapshot))
    return network.trained(on_update, None if history.finished else history.epoch + shift)


def _replace_schedule(network: Network, old: Network) -> Network:
    history = network.history
    segment = replace(history.segment, schedule=old.history.segments[0].schedule)
    return replace(network, history=replace(history, segments=(segment,)))


def _recluster_map(old: Network, network: Network) -> Network:
    """Cluster the neurons as before. Each cluster takes the number, and so the colour, of its match."""
    if not (stored := old.annotations.get("map_clusters")) or old.history.latest is None:
        return network
    network = cluster_map(network.at(), stored["method"], cluster_count := stored["n_clusters"])
    table = build_contingency_table(row_clusters(old.at(), network.task.dataset), row_clusters(network.at()))
    (rows, columns), numbers = table.matching, np.full(cluster_count, -1)
    numbers[table.clusters[columns]] = table.classes[rows]
    numbers[numbers < 0] = np.setdiff1d(np.arange(cluster_count), numbers)
    annotation = network.annotations["map_clusters"]
    return network.with_annotations(
        map_clusters={**annotation, "neurons": numbers[annotation["neurons"]].tolist()}
    )


def _repeat_resampling(old: Network, network: Network) -> Network:
    if scores := get_recorded_scores(old, CROSS_VALIDATION_KEY):
        record = compute_cross_validation_record(network, len(scores[0]["folds"]))
        network = network.with_annotations(**{CROSS_VALIDATION_KEY: record})
    if old.annotations.get(STABILITY_KEY) and not is_unclustered_map(network.at()):
        network = record_stability(network.at())
    if get_recorded_scores(old, LEARNING_CURVE_KEY):
        record = compute_learning_curve_record(network)
        network = network.with_annotations(**{LEARNING_CURVE_KEY: record})
    return network


def _find_lost_names(old: Network, network: Network) -> list[str]:
    if not (assigned := old.annotations.get("cluster_names")) or old.history.latest is None:
        return []
    names = set(get_cluster_names(network.at()))
    return [name for name in get_cluster_names(old.at()) if name in assigned.values() and name not in names]
