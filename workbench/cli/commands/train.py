"""`workbench train`: train a network on a data file, and save it in a project."""

import argparse
from dataclasses import replace
from pathlib import Path

from workbench.algorithms.contract import Capability
from workbench.cli.long_job_notice import print_long_job
from workbench.cli.options.clusters import (
    add_cluster_options,
    apply_cluster_analysis,
    apply_cluster_count,
    print_clusters,
)
from workbench.cli.options.network import add_network_options, build_network, print_notes
from workbench.errors import WorkbenchError
from workbench.i18n import format_number, tr, tr_noop
from workbench.progress import (
    Operation,
    get_current_operation,
    report_estimate,
    report_progress,
    report_stage,
)
from workbench.project.holdout import reveal_test
from workbench.project.network import Network
from workbench.training.long_jobs import estimate_remaining_seconds, find_long_training
from workbench.training.run import RunStatus, TrainingRun

_REFRESH_SECONDS = 0.1


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="PROJECT",
        help=tr("a .wbproj file; if it exists, the network is added to it"),
    )
    add("--replace", action="store_true", help=tr("replace the project's network of the same name"))
    add("--show-test", action="store_true", help=tr("also print the score on the test set"))
    add_network_options(parser)
    add_cluster_options(parser, tr("the number of clusters; auto takes the one with the best silhouette"))


def run_command(arguments: argparse.Namespace) -> None:
    # They load numba and scikit-learn, which --help need not.
    from workbench.cli.commands.summary import print_summary
    from workbench.exchange.project_file import check_destination, store_network
    from workbench.project.neurons.separability import diagnose_single_layer

    path = arguments.output
    check_destination(path)
    network = apply_cluster_count(build_network(arguments), arguments)
    print_notes(network.task, print)
    print_long_job(find_long_training(network.history))
    network, error = _train_with_progress(network)
    analysis_error = None
    if error is None:
        try:
            network = apply_cluster_analysis(network, arguments)
        except (WorkbenchError, KeyboardInterrupt) as caught:  # the trained network is still saved
            analysis_error = caught
    if network.history.latest is not None:
        name, has_replaced = store_network(network, path, arguments.replace)
        if has_replaced:
            print(tr("Replaced the earlier network “{name}”.", name=name))
        if error is None:
            print_summary((reveal_test(network) if arguments.show_test else network).at())
            if analysis_error is None and (arguments.clusters or arguments.stability):
                print_clusters(network.at())
            if network.history.epoch and (problem := diagnose_single_layer(network.at())):
                print(problem.text)
            print(tr("Saved “{name}” in {path}.", name=name, path=path))
        else:
            epoch = network.history.epoch
            print(tr("Stopped. Saved “{name}” at epoch {n} in {path}.", name=name, n=epoch, path=path))
    if (failure := error or analysis_error) is not None:
        raise failure


def _train_with_progress(network: Network) -> tuple[Network, BaseException | None]:
    """Return the network at its last completed epoch, and the exception that ended training, if any."""
    training, operation = TrainingRun(network.history), get_current_operation() or Operation()
    segment = network.history.segment
    try:
        with (
            report_stage(phase=tr_noop("Training")),
            report_estimate(estimate_remaining_seconds(network.history)),
        ):
            training.resume()
            while not (status := training.wait(_REFRESH_SECONDS)).ended:
                operation.detail = _describe_status(network, status)
                operation.set_compiling(status.is_compiling)
                report_progress((status.history.epoch + status.fraction) / max(segment.schedule.last, 1))
        training.thread.join()
    except KeyboardInterrupt as interrupt:
        return replace(network, history=training.stop()), interrupt
    finally:
        operation.detail, operation.fraction, operation.is_compiling = "", 0.0, False
    return replace(network, history=status.history), status.error


def _describe_status(network: Network, status: RunStatus) -> str:
    """Return the epoch and the primary measure, if the learner has them."""
    measures = status.history.latest.measures if status.history.latest else {}
    curves = [curve for curve in network.learner.curves if curve.key in measures][:1]
    epochs = f"{status.history.epoch}/{status.history.segment.schedule.last}"
    return ", ".join(
        [epochs] * network.has_capability(Capability.EPOCHS)
        + [f"{tr(curve.short_title or curve.title)} {format_number(measures[curve.key])}" for curve in curves]
    )
