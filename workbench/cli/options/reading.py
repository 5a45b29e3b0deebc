"""The options that control how a data file is read, shared by every command that reads one."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.process import print_message
from workbench.data.dataset import Dataset
from workbench.data.readers import ReadOptions, ReadResult, read_file
from workbench.data.readers.inference.censored import describe_censored
from workbench.data.readers.options import CHOICES, SPACES, format_flag
from workbench.i18n import tr, tr_noop
from workbench.progress import report_stage

if TYPE_CHECKING:
    from workbench.training.training_data import TrainingData

CHARACTERS_BY_NAME = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";", "point": "."}


def _parse_character(token: str) -> str:
    return CHARACTERS_BY_NAME.get(token, token)


def _parse_names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(tr("reading the data (detected unless given)")).add_argument
    add(
        "--separator",
        type=_parse_character,
        metavar="CHAR",
        help=tr("a character, or comma, semicolon, tab or space"),
    )
    add("--decimal", type=_parse_character, metavar="MARK", help=tr("the decimal mark: point or comma"))
    add("--encoding", metavar="NAME", help=tr("such as utf-8, utf-16 or cp1252"))
    add("--header-row", type=int, metavar="N", help=tr("the row that names the columns, from 1; 0 for none"))
    add(
        "--missing-code",
        metavar="CODE",
        help=tr("what marks a missing value, such as -999; several as 'a;b'; or none"),
    )
    add("--sheet", metavar="NAME", help=tr("the sheet of a workbook, by name or by number from 1"))
    add(
        "--input-variables",
        type=_parse_names,
        metavar="A,B",
        help=tr("the Matlab or NumPy variables to read"),
    )
    add(
        "--target-variables",
        type=_parse_names,
        metavar="T",
        help=tr("the variables that hold targets or labels"),
    )
    add(
        "--detection-limits",
        metavar="COL=LIMIT",
        help=tr("the limits of cells that state none, such as ND; several as 'As=0.01;Mo=2'"),
    )
    for option, summary in (
        ("orientation", tr("whether each sample is a row or a column")),
        ("date_order", tr("whether 01/02/24 starts with the day, the month or the year")),
        ("odd_cells", tr("take words in a column of numbers as missing, or keep the column as text")),
        ("censored", tr("what replaces a value below a detection limit, such as <0.01 or ND")),
        ("na_cells", tr("whether NA among two-letter codes is a missing value or a category")),
        ("spellings", tr("merge categories that differ only in case or spacing, or keep them apart")),
        ("percent", tr("whether a percentage of 30 is the fraction 0.3 or the number 30")),
    ):
        add(format_flag(option), choices=list(CHOICES[option]), help=summary)


def read_with_notes(
    path: str | Path, arguments: argparse.Namespace, like: Dataset | None = None
) -> ReadResult:
    """Read a file or an image directory and print its notes. Options not given default to those of `like`."""
    options = ReadOptions(**{field.name: getattr(arguments, field.name) for field in fields(ReadOptions)})
    if Path(path).is_dir():
        from workbench.data.images import read_images

        result = ReadResult(read_images(Path(path)), options)
    else:
        with report_stage(phase=tr_noop("Reading")):
            result = read_file(path, options, like=like)
    # A command applies no default policy, so the notes on one would mislead.
    is_censoring_ambiguous = any(ambiguity.option == "censored" for ambiguity in result.ambiguities)
    provisional_notes = (
        describe_censored(result.dataset.source.get("censored", {})) if is_censoring_ambiguous else []
    )
    for note in result.dataset.notes:
        if note not in provisional_notes:
            print_message(note)
    return result


def read_data(path: str | Path, arguments: argparse.Namespace, like: Dataset | None = None) -> Dataset:
    """Read the dataset at `path`. Raises `WorkbenchError` for the first unresolved ambiguity."""
    result = read_with_notes(path, arguments, like)
    if result.ambiguities:
        raise result.ambiguities[0].to_error()
    return result.dataset


def read_samples(path: Path, arguments: argparse.Namespace, training_data: TrainingData) -> Dataset:
    """Read the rows that a network is to simulate. For a series, a lone Matlab row vector is many steps."""
    dataset = read_data(path, arguments, like=training_data.dataset)
    is_row_vector = len(dataset) == 1 and path.suffix.lower() == ".mat" and arguments.orientation is None
    if not (is_row_vector and training_data.recipe.time_series):
        return dataset
    arguments = argparse.Namespace(**{**vars(arguments), "orientation": "columns"})
    return read_data(path, arguments, like=training_data.dataset)
