"""`workbench sweep`: train with many settings, and compare the results."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.load_network import report_replacements, require_not_input_file
from workbench.cli.long_job_notice import print_long_job
from workbench.cli.options.network import add_network_options, build_network, get_parameter, print_notes
from workbench.cli.process import print_message
from workbench.errors import WorkbenchError
from workbench.exchange.tables import get_table_suffix, write_table
from workbench.files import require_writable
from workbench.i18n import format_number, tr, tr_noop
from workbench.progress import report_progress, report_stage
from workbench.training.long_jobs import find_long_sweep
from workbench.training.sweep_axes import MAX_TRIALS, Axis

if TYPE_CHECKING:
    from workbench.algorithms.base.learner import Learner
    from workbench.training.sweep import Sweep
    from workbench.training.sweep_run import SweepRun, SweepStatus
    from workbench.training.trials.worker import TrialOutcome

_REFRESH_SECONDS = 0.2


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(tr("sweep")).add_argument
    add(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help=tr("values to try: n_clusters=2:10, eps=0.1:0.1:0.5 or rows,cols=5x7,8x10; may be repeated"),
    )
    add(
        "--seeds",
        type=_parse_positive_int,
        metavar="N",
        help=tr("train each setting with the seeds 0 to N-1"),
    )
    add("-o", "--output", type=Path, metavar="TABLE", help=tr("write every run's measures to this file"))
    add("--spanish", action="store_true", help=tr("write CSV with semicolons and decimal commas"))
    add_exclusive = parser.add_mutually_exclusive_group().add_argument
    add_exclusive(
        "--workers", type=_parse_positive_int, metavar="N", help=tr("runs at a time (default: one per core)")
    )
    add_exclusive("--scheduler", metavar="ADDRESS", help=tr("run on the Dask cluster at this address"))
    add_network_options(parser)


def run_command(arguments: argparse.Namespace) -> None:
    # They load numba and scikit-learn, which --help need not.
    from workbench.training.sweep import Sweep
    from workbench.training.sweep_run import SweepRun

    if arguments.output is not None:
        get_table_suffix(arguments.output)
        require_not_input_file(arguments.output, arguments.data, *filter(None, [arguments.init]))
        require_writable(arguments.output)
    network = build_network(arguments)
    axes = [_parse_axis(type(network.learner), text) for text in arguments.vary]
    sweep = Sweep(network.learner, network.task, axes, range(arguments.seeds or 0))
    print_notes(network.task)
    if arguments.scheduler is None:
        advice = tr("Fewer values in --vary, fewer --seeds, or a cluster with --scheduler also shorten it.")
        print_long_job(find_long_sweep(sweep), advice)
    status, error = _wait_for_sweep(SweepRun(sweep, arguments.scheduler, arguments.workers))
    if succeeded := any(not outcome.error for outcome in status.outcomes):
        try:
            print(_format_results(sweep, status))
        finally:  # write the file even if the pipe is closed
            if arguments.output is not None:
                with report_replacements(arguments.output):
                    write_table(sweep.build_table(status.outcomes), arguments.output, arguments.spanish)
    if error is not None:
        raise error
    if not succeeded:
        raise WorkbenchError(tr("Every setting failed."))


def _parse_positive_int(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MAX_TRIALS:
        raise argparse.ArgumentTypeError(tr("it must be a whole number from 1 to {most}", most=MAX_TRIALS))
    return int(text)


def _parse_axis(learner_type: type[Learner], text: str) -> Axis:
    names, equals, values = text.partition("=")
    if not equals:
        raise WorkbenchError(tr("Write “{text}” as NAME=VALUES.", text=text))
    return Axis.parse([get_parameter(learner_type, name) for name in names.split(",")], values)


def _wait_for_sweep(sweep_run: SweepRun) -> tuple[SweepStatus, BaseException | None]:
    """Show the progress of `sweep_run`. Return its final status, and the exception that ended it, if any."""
    status = sweep_run.get_status()
    try:
        with report_stage(phase=tr_noop("Sweeping")):
            reported_count = 0
            while not (status.ended and reported_count == len(status.outcomes)):
                status = sweep_run.wait(_REFRESH_SECONDS, reported_count)
                for outcome in status.outcomes[reported_count:]:
                    reported_count += 1
                    print_message(f"[{reported_count}/{status.trial_count}] {_format_outcome(outcome)}")
                report_progress(reported_count / status.trial_count)
    except KeyboardInterrupt as interrupt:
        return sweep_run.stop(), interrupt
    return status, status.error


def _format_outcome(outcome: TrialOutcome) -> str:
    trial = outcome.trial
    parameters = trial.learner.get_parameter_specs()
    setting = [
        f"{name}={parameters[name].format_value(value) or 'auto'}" for name, value in trial.values.items()
    ]
    if trial.seed is not None:
        setting.append(f"{tr('seed')}={trial.seed}")
    return f"{' '.join(setting)}: {outcome.error or f'{format_number(outcome.seconds, 2)} s'}"


def _format_results(sweep: Sweep, status: SweepStatus) -> str:
    """Format one row per run or, with several seeds, each setting's means and stability."""
    finished = [outcome for outcome in status.outcomes if not outcome.error]
    table = sweep.summary_table(finished) if len(sweep.seeds) > 1 else sweep.build_table(finished)
    return table.to_string(index=False, na_rep=tr("not defined"), float_format=format_number)
