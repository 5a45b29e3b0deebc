"""The options that prepare a table before training. Each is recorded as a step of the dataset."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.matching import match_columns, normalize_name
from workbench.data.preparation.steps import TRANSFORMS
from workbench.errors import WorkbenchError
from workbench.i18n import tr

_FILTER = "--filter"


class _AppendStepAction(argparse.Action):
    """Collects (flag, values) pairs in one list, which keeps the order of the command line."""

    def __call__(
        self, _: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        namespace.steps = [*namespace.steps, (self.option_strings[0], values)]


def add_preparation_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("preparation (each may be repeated; applied in the order given)"))

    def add(flag: str, metavar: str | tuple[str, ...], summary: str, nargs: int | str = 1) -> None:
        group.add_argument(
            flag,
            action=_AppendStepAction,
            dest="steps",
            default=[],
            nargs=nargs,
            metavar=metavar,
            help=summary,
        )

    add(_FILTER, "EXPR", tr("keep the rows that meet a condition, such as 'depth > 20'"))
    add("--derive", "NAME=EXPR", tr("add a column by a formula, such as 'ratio=Ca/Mg'"))
    add(
        "--transform",
        "METHOD=COL,COL",
        tr("replace columns as inputs by their transforms: {methods}", methods=", ".join(TRANSFORMS)),
    )
    add("--sort", "COL", tr("sort the rows by a column"))
    add("--sort-descending", "COL", tr("sort the rows by a column, largest first"))
    add("--delete-rows", "ID,ID", tr("delete rows by their IDs or, if they have none, their numbers from 1"))
    add("--edit-cell", ("ID", "COL", "VALUE"), tr("set one cell"), nargs=3)
    add("--display-label", "COL=TEXT", tr("the text that figures and reports show for a column"))


def prepare_dataset(dataset: Dataset, arguments: argparse.Namespace) -> Dataset:
    """Apply the preparation options in order. A filter waits for the columns that later options add."""
    pending: list[tuple[str, Sequence[str]]] = list(arguments.steps)
    while pending:
        index = next((i for i, step in enumerate(pending) if not _is_waiting(dataset, *step)), 0)
        flag, values = pending.pop(index)
        try:
            dataset = _apply_option(dataset, flag, values)
        except WorkbenchError as error:
            raise WorkbenchError(f"{flag} {' '.join(values)}: {error}", error.field) from error
    return dataset


def resolve_columns(tokens: Sequence[str], dataset: Dataset) -> tuple[str, ...]:
    """Resolve `tokens` to column names. A token that is not a column name is a comma-separated list."""
    known_names = set(map(normalize_name, dataset.columns)) if tokens else set()
    names = [
        name
        for token in tokens
        for name in ([token] if normalize_name(token) in known_names else token.split(","))
    ]
    return tuple(dict.fromkeys(match_columns([name for name in names if name], dataset.frame)))


def _is_waiting(dataset: Dataset, flag: str, values: Sequence[str]) -> bool:
    from workbench.data.expressions.formulas import parse_formula

    if flag != _FILTER:
        return False
    with suppress(WorkbenchError):
        parse_formula(values[0], dataset.columns)
        return False
    return True


def _apply_option(dataset: Dataset, flag: str, values: Sequence[str]) -> Dataset:
    from workbench.data.preparation import operations  # it loads the expression evaluator

    text = values[0]
    name, equals, value = text.partition("=")
    if flag in ("--derive", "--transform", "--display-label") and not (equals and name.strip()):
        raise WorkbenchError(tr("Write “{text}” as NAME=VALUE.", text=text))
    handlers: dict[str, Callable[[], Dataset]] = {
        _FILTER: lambda: operations.filter_rows(dataset, text),
        "--derive": lambda: operations.derive_column(dataset, name, value.strip()),
        "--transform": lambda: operations.transform_columns(
            dataset, name.strip().lower(), resolve_columns([value], dataset)
        ),
        "--sort": lambda: operations.sort_rows(dataset, text),
        "--sort-descending": lambda: operations.sort_rows(dataset, text, descending=True),
        "--delete-rows": lambda: operations.delete_rows(dataset, [row.strip() for row in text.split(",")]),
        "--edit-cell": lambda: operations.edit_cell(dataset, *values),
        "--display-label": lambda: dataset.with_display_labels({name: value}),
    }
    return handlers[flag]()
