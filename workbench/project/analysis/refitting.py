"""Checks of a clustering that fit the learner again: the number of clusters, and bootstrap stability."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.algorithms import dendrogram
from workbench.algorithms.contract import Capability
from workbench.algorithms.protocols import LatticeModel, Model
from workbench.algorithms.search.neighbours import sample_row_indices
from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, tr, tr_noop
from workbench.metrics.neuron_clusters import MAX_SCORED_ROWS, score_cluster_counts
from workbench.metrics.usage import count_hits
from workbench.progress import track_progress
from workbench.project.analysis.cluster_matching import encode_labels
from workbench.project.analysis.clusters import (
    get_cluster_names,
    get_map_clusters,
    require_clusters,
    row_clusters,
    suggest_clusters,
)
from workbench.project.base import BaseCheckpoint, BaseNetwork
from workbench.project.edits.initial_weights import get_array_parameters
from workbench.training.tracking import track_updates
from workbench.training.trials.stability import MapClustering, assign_clusters

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner

STABILITY_KEY = "cluster_stability"  # in `Network.annotations`
RESAMPLE_COUNT = 50
STABLE_JACCARD, DISSOLVED_JACCARD = 0.75, 0.5  # Hennig (2007)
_COUNT_PARAMETERS = ("n_clusters", "n_neurons")
_MAX_DENSITY_ROWS = 50_000  # fewer rows have a lower density, so a density method is not subsampled


@dataclass(frozen=True, eq=False)
class ClusterStability:
    clusters: tuple[str, ...]
    sizes: Array
    jaccard: Array  # (resamples, clusters); NaN where a resample has no row of the cluster

    @property
    def means(self) -> Array:
        """Each cluster's mean Jaccard index; NaN for an empty cluster."""
        return pd.DataFrame(self.jaccard).mean().to_numpy()

    def table(self) -> pd.DataFrame:
        """One row per cluster."""
        indices = pd.DataFrame(self.jaccard)
        columns = {
            tr("cluster"): self.clusters,
            tr("rows"): self.sizes,
            tr("mean Jaccard index"): self.means,
            tr("standard deviation"): indices.std(),
            tr("resamples"): indices.count(),
            tr("times dissolved"): (indices <= DISSOLVED_JACCARD).sum(),
        }
        return pd.DataFrame(columns)


def get_count_parameter(learner: Learner) -> str | None:
    """Return the parameter of a clusterer that sets its number of clusters; None if it has none."""
    names = (name for name in _COUNT_PARAMETERS if name in learner.get_parameter_specs())
    return next(names, None) if learner.has_capability(Capability.CLUSTERS) else None


def compute_silhouette_curve(checkpoint: BaseCheckpoint) -> tuple[int, dict[int, float]]:
    """Return the suggested number of clusters, and the silhouette of each number tried.

    A map's neurons are clustered by its current method, or by Ward's. Other learners are fitted again.
    """
    if checkpoint.has_capability(Capability.LATTICE):
        map_clusters = get_map_clusters(checkpoint)
        return suggest_clusters(checkpoint, map_clusters.method if map_clusters else "ward")
    return score_learner_counts(checkpoint.network.learner, checkpoint.task.X)


def score_learner_counts(learner: Learner, X: Array) -> tuple[int, dict[int, float]]:
    """Do as `compute_silhouette_curve` for a `learner` without a map, on X of shape (rows, features)."""
    if (parameter := get_count_parameter(learner)) is None:
        raise WorkbenchError(tr("This method finds its own number of clusters."), "n_clusters")
    X, specs = X[sample_row_indices(len(X), MAX_SCORED_ROWS)], learner.get_parameter_specs()
    # Given initial prototypes fit one number of clusters only.
    learner = learner.clone_with(**{name: specs[name].default for name in get_array_parameters(learner)})
    linkage = None
    if learner.has_capability(Capability.DENDROGRAM):
        linkage = learner.clone_with(**{parameter: 1}).fit(X).snapshot_.arrays["linkage"]

    def label_rows(cluster_count: int) -> Array:
        if linkage is not None:
            return dendrogram.cut_tree(linkage, cluster_count)
        return cast("Array", learner.clone_with(**{parameter: cluster_count}).fit(X).labels_)

    distinct_count = len({row.tobytes() for row in X + 0.0})  # adding 0.0 converts -0.0
    max_count = min(distinct_count, max(len(X) // 2, 2))
    return score_cluster_counts(X, learner.metric, max_count, label_rows)


def measure_stability(
    checkpoint: BaseCheckpoint,
    resample_count: int = RESAMPLE_COUNT,
) -> ClusterStability:
    """Fit the learner to bootstrap resamples, and match each cluster to its most similar one in each.

    The Jaccard index is measured on a resample's distinct rows. The resamples are seeded.
    """
    require_clusters(checkpoint)
    X, clusters, names = checkpoint.task.X, row_clusters(checkpoint), get_cluster_names(checkpoint)
    is_density_based = checkpoint.has_capability(Capability.DENSITY)
    if resample_count < 1:
        raise WorkbenchError(f"resample_count={resample_count} should be >= 1", "resample_count")
    if not len(X):
        raise WorkbenchError(tr("This network has no rows to describe."))
    if is_density_based and len(X) > _MAX_DENSITY_ROWS:
        message = tr(
            "The stability of this method is measured for up to {n} rows.", n=format_count(_MAX_DENSITY_ROWS)
        )
        raise WorkbenchError(message)
    size = len(X) if is_density_based else min(len(X), MAX_SCORED_ROWS)
    jaccard = np.full((resample_count, len(names)), np.nan)
    for seed in track_progress(range(resample_count), tr_noop("Measuring stability")):
        rows = np.sort(np.random.default_rng(seed).integers(len(X), size=size))
        distinct_rows, first_indices = np.unique(rows, return_index=True)
        try:
            labels = _cluster_resample(checkpoint, X[rows], seed)
        except WorkbenchError:  # the resample has too few distinct rows
            continue
        jaccard[seed] = compute_best_jaccard(clusters[distinct_rows], labels[first_indices], len(names))
    if np.isnan(jaccard).all():
        raise WorkbenchError(tr("There are too few distinct rows to resample."))
    return ClusterStability(tuple(names), count_hits(clusters, len(names)), jaccard)


def compute_best_jaccard(clusters: Array, other_clusters: Array, cluster_count: int) -> Array:
    """Return each cluster's largest Jaccard index with one of `other_clusters`; NaN if it has no row."""
    sizes, other_sizes = count_hits(clusters, cluster_count), np.bincount(other_clusters[other_clusters >= 0])
    best, is_clustered = np.where(sizes > 0, 0.0, np.nan), (clusters >= 0) & (other_clusters >= 0)
    if is_clustered.any():
        pairs = clusters[is_clustered], other_clusters[is_clustered]
        common = sparse.csr_array((np.ones(is_clustered.sum()), pairs)).tocoo()
        unions = sizes[common.row] + other_sizes[common.col] - common.data
        np.maximum.at(best, common.row, common.data / unions)
    return best


def build_stability_record(checkpoint: BaseCheckpoint) -> dict[str, Any]:
    """Measure the stability, and return the annotation from which `get_recorded_stability` reads it."""
    jaccard = measure_stability(checkpoint).jaccard
    indices = np.where(np.isnan(jaccard), -1, jaccard).tolist()  # JSON has no NaN
    return {STABILITY_KEY: {"fingerprint": _compute_fingerprint(checkpoint), "jaccard": indices}}


def record_stability[NetworkT: BaseNetwork](checkpoint: BaseCheckpoint[NetworkT]) -> NetworkT:
    """Return the network with its clusters' stability, which its report and workbook then include."""
    return checkpoint.network.with_annotations(**build_stability_record(checkpoint))


def get_recorded_stability(checkpoint: BaseCheckpoint) -> ClusterStability | None:
    """Return the recorded stability; None if there is none, or if it is that of other clusters."""
    record = checkpoint.network.annotations.get(STABILITY_KEY)
    if not isinstance(record, dict) or record.get("fingerprint") != _compute_fingerprint(checkpoint):
        return None
    names = get_cluster_names(checkpoint)
    try:
        jaccard = np.array(record["jaccard"], np.float64).reshape(-1, len(names))
    except KeyError, TypeError, ValueError:  # a damaged project file
        return None
    sizes = count_hits(row_clusters(checkpoint), len(names))
    return ClusterStability(tuple(names), sizes, np.where(jaccard < 0, np.nan, jaccard))


def _compute_fingerprint(checkpoint: BaseCheckpoint) -> str:
    """Hash the rows' clusters, and the parameters that a resample is clustered with."""
    parameters, map_clusters = checkpoint.model.get_params(deep=False), get_map_clusters(checkpoint)
    settings = [f"{name}={value}" for name, value in sorted(parameters.items()) if np.ndim(value) == 0]
    parts = *settings, map_clusters.method if map_clusters else "", encode_labels(row_clusters(checkpoint))
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


def _cluster_resample(checkpoint: BaseCheckpoint, X: Array, seed: int) -> Array:
    """Fit a copy of the learner to X, with a seed of its own, and return the cluster of each row."""
    learner = checkpoint.network.history.get_segment(checkpoint.epoch).learner
    values: dict[str, object] = {"random_state": seed} if "random_state" in learner.get_params() else {}
    if checkpoint.has_capability(Capability.LATTICE) and len(X) == len(checkpoint.task.X):
        lattice = checkpoint.get_model(LatticeModel).lattice_  # an automatic size depends on the rows
        values |= {"rows": lattice.rows, "cols": lattice.cols}
    model = learner.clone_with(**values)
    for _ in track_updates(model.iter_fit(X), 0, model.create_schedule().last):
        pass
    if (map_clusters := get_map_clusters(checkpoint)) is None:
        return cast("Array", model.labels_)
    return assign_clusters(
        cast("Model", model), X, MapClustering(map_clusters.method, map_clusters.n_clusters)
    )
