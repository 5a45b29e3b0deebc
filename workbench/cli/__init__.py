"""The `workbench` command. Its subcommands are the modules of `commands`."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress

from workbench import __version__
from workbench.cli import commands
from workbench.cli.argparse_translation import add_language_option, apply_language_option
from workbench.cli.process import (
    discard_output,
    is_closed_pipe,
    prepare_streams,
    print_message,
    reduce_garbage_collection,
)
from workbench.errors import WorkbenchError
from workbench.files import describe_os_error
from workbench.i18n import tr, tr_noop
from workbench.signals import TerminationRequest, interrupt_on_termination

COMMANDS = {
    "inspect": tr_noop("Show how a file is read: columns, kinds, roles, missing values and means."),
    "train": tr_noop("Train a network on a data file and save it in a project."),
    "clusters": tr_noop("List a saved network's clusters, cluster its map, or name the clusters."),
    "simulate": tr_noop("Run a saved network on a data file."),
    "forecast": tr_noop("Continue a time series with a saved network."),
    "export": tr_noop("Write a saved network's weights, tables, figures or report."),
    "run": tr_noop("Run a Matlab lab, and save its networks in a project."),
    "refresh": tr_noop("Replay a project's preparation and training on a newer data file."),
    "sweep": tr_noop("Train with many settings and compare the results."),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line `argv`, by default the process's, and return the exit status."""
    tokens = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    try:
        name = next(iter(apply_language_option(tokens)), "")
        if name not in COMMANDS:
            return _open_window(tokens)
        tokens.remove(name)
        with interrupt_on_termination():
            _run_command(name, tokens, owns_process=argv is None)
        sys.stdout.flush()
    except WorkbenchError as error:
        print_message(f"workbench: {error}")
        return 2
    except TerminationRequest as request:
        return 128 + request.signal_number
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _report_os_error(error)
    return 0


def _report_os_error(error: OSError) -> int:
    """Return the exit status for an error outside the output files: in a standard stream or a cache."""
    try:
        sys.stdout.flush()
    except OSError:
        discard_output()
    if is_closed_pipe(error):
        return 141
    message = tr("Could not read or write a file: {reason}.", reason=describe_os_error(error))
    with suppress(OSError):
        print_message(f"workbench: {message} {error.filename or ''}".strip())
    return 2


def _run_command(name: str, tokens: list[str], owns_process: bool) -> None:
    if owns_process:
        reduce_garbage_collection()
    # Only the selected subcommand is imported, so the window and --help start quickly.
    command = getattr(commands, name)
    parser = argparse.ArgumentParser(f"workbench {name}", description=tr(COMMANDS[name]))
    command.configure_parser(parser)
    add_language_option(parser, tr("the language of this help, messages, headings and reports"))
    arguments = parser.parse_args(tokens)
    from workbench.cli.progress_bar import show_progress

    with show_progress():
        command.run_command(arguments)


def _open_window(tokens: list[str]) -> int:
    summaries = [f"  {name:10}{tr(summary)}" for name, summary in COMMANDS.items()]
    parser = argparse.ArgumentParser(
        "workbench",
        usage="workbench [FILE | COMMAND [--help] ...]",
        description=tr("Open the Neural Workbench window, or run a command with no display."),
        epilog="\n".join([tr("commands:"), *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help=tr("a project, a data file or a saved network"))
    add("--version", action="version", version=f"Neural Workbench {__version__}", help=tr("show the version"))
    add_language_option(parser, tr("the language of this help, and of the window from now on"))
    arguments = parser.parse_args(tokens)
    if arguments.language:
        from workbench.gui.core.preferences import set_preference

        set_preference("language", arguments.language)

    from workbench.gui.app.launch import open_window

    return open_window(arguments.file)
