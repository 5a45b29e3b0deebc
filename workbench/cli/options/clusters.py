"""The options that choose the number of clusters, shared by `workbench train` and `workbench clusters`."""

import argparse
from typing import TYPE_CHECKING, Literal

from workbench.algorithms.contract import Capability
from workbench.errors import WorkbenchError
from workbench.i18n import format_count, format_score, tr

if TYPE_CHECKING:
    from workbench.project.network import Checkpoint, Network

_MAX_PRINTED_CLUSTERS = 50


def add_cluster_options(parser: argparse.ArgumentParser, count_help: str) -> None:
    add = parser.add_argument_group(tr("clusters")).add_argument
    add("--clusters", type=_parse_cluster_count, metavar="auto|N", help=count_help)
    add(
        "--cluster-method",
        choices=("ward", "kmeans"),
        type=str.lower,
        help=tr("how a map's neurons are clustered (default: ward)"),
    )
    add("--stability", action="store_true", help=tr("measure each cluster's bootstrap stability"))


def apply_cluster_count(network: Network, arguments: argparse.Namespace) -> Network:
    """Check the options for the untrained `network`, and set the cluster count of a learner without a map."""
    if arguments.clusters is None and arguments.cluster_method is None and not arguments.stability:
        return network
    from workbench.project.analysis.refitting import get_count_parameter, score_learner_counts

    learner, is_map = network.learner, network.has_capability(Capability.LATTICE)
    parameter = get_count_parameter(learner)
    inapplicable_flags = {
        "--clusters": arguments.clusters is not None and not is_map and parameter is None,
        "--cluster-method": arguments.cluster_method is not None and not is_map,
        "--stability": arguments.stability and not network.has_capability(Capability.CLUSTERS),
    }
    for flag in filter(inapplicable_flags.get, inapplicable_flags):
        raise WorkbenchError(tr("{option} does not apply to {kind}.", option=flag, kind=tr(learner.title)))
    if is_map and arguments.clusters is None:
        raise WorkbenchError(tr("Add --clusters auto, or --clusters N, to cluster the map."))
    if parameter is None or arguments.clusters is None:
        return network
    if any(text.partition("=")[0].strip().lower().replace("-", "_") == parameter for text in arguments.set):
        raise WorkbenchError(tr("Give either --clusters or --set {name}, not both.", name=parameter))
    count = (
        score_learner_counts(learner, network.task.X)[0]
        if arguments.clusters == "auto"
        else arguments.clusters
    )
    return network.reinitialize(network.task, **{parameter: count})


def apply_cluster_analysis(network: Network, arguments: argparse.Namespace) -> Network:
    """Cluster the trained `network` if it is a map, and record the stability, as `arguments` ask."""
    if not (arguments.clusters or arguments.cluster_method or arguments.stability):
        return network
    from workbench.project import analysis

    if network.has_capability(Capability.LATTICE) and (arguments.clusters or arguments.cluster_method):
        stored = network.annotations.get("map_clusters") or {}
        count = arguments.clusters or stored.get("n_clusters")
        method = arguments.cluster_method or stored.get("method", "ward")
        network = analysis.cluster_map(network.at(), method, None if count == "auto" else count)
    return analysis.record_stability(network.at()) if arguments.stability else network


def print_clusters(checkpoint: Checkpoint) -> None:
    """Print each cluster's number, name, size, any recorded stability, and distinguishing variables."""
    from workbench.project import analysis

    analysis.require_clusters(checkpoint)
    names = analysis.get_cluster_names(checkpoint)
    columns = {tr("cluster"): [str(index + 1) for index in range(len(names))], tr("name"): names}
    if len(checkpoint.task.X):
        profiles = analysis.profiles(checkpoint)
        columns[tr("rows")] = [*map(format_count, profiles.sizes)]
        if (stability := analysis.get_recorded_stability(checkpoint)) is not None:
            columns[tr("stability")] = [*map(format_score, stability.means)]
        columns[tr("set apart by")] = [*map(profiles.describe_cluster, range(len(names)))]
    padded_columns = [
        [text.ljust(max(map(len, [title, *texts]))) for text in [title, *texts[:_MAX_PRINTED_CLUSTERS]]]
        for title, texts in columns.items()
    ]
    print("\n".join("  ".join(cells).rstrip() for cells in zip(*padded_columns, strict=True)))
    if len(names) > _MAX_PRINTED_CLUSTERS:
        print(tr("and {n} more", n=len(names) - _MAX_PRINTED_CLUSTERS))


def _parse_cluster_count(text: str) -> int | Literal["auto"]:
    if text.strip().lower() == "auto":
        return "auto"
    if not text.strip().isdecimal() or len(text) > 9 or int(text) < 1:
        raise argparse.ArgumentTypeError(tr("give auto, or a whole number from 1"))
    return int(text)
