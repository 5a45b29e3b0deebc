"""Reading tables. `formats` parses files, `layout` locates the table, and `inference` types the cells."""

import codecs
import re
import warnings
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.data.dataset import (
    AUTO_IGNORED,
    DETECTION_LIMITS,
    IMPLIED_OPTIONS,
    NO_CODE,
    Dataset,
    Kind,
    Role,
    get_column_kind,
)
from workbench.data.readers import formats
from workbench.data.readers.context import RawTable, ReadContext
from workbench.data.readers.formats.arff import is_arff, read_arff
from workbench.data.readers.formats.bulk import read_bulk
from workbench.data.readers.formats.delimited import read_delimited, read_orange
from workbench.data.readers.formats.matlab.octave import is_octave, read_octave
from workbench.data.readers.formats.sompak import is_sompak, read_sompak, read_sompak_map
from workbench.data.readers.inference.censored import mark_censored_text_columns
from workbench.data.readers.inference.columns import build_frame
from workbench.data.readers.inference.declarations import clear_missing_markers, convert_numeric_labels
from workbench.data.readers.inheritance import read_with_inherited_options
from workbench.data.readers.layout.table import create_no_data_error
from workbench.data.readers.limits import check_shape, wrap_read_errors
from workbench.data.readers.options import Ambiguity, ProgressCallback, ReadOptions, ReadResult
from workbench.data.readers.text import load_text, normalize_text
from workbench.data.readers.text_extent import check_text_extent
from workbench.data.roles import infer_roles
from workbench.files import compute_fingerprint
from workbench.i18n import tr
from workbench.progress import report_progress

__all__ = [
    "SUFFIXES",
    "Ambiguity",
    "ReadOptions",
    "ReadResult",
    "is_text",
    "raise_if_ambiguous",
    "read_file",
    "read_frame",
    "read_table",
    "read_text",
]


def _read_matlab_statements(text: bytes, context: ReadContext) -> RawTable:
    context.is_typed = True
    return formats.read_matlab(text, context)


# Each value returns a reader. Looking it up in `formats` imports it and its library, so that is deferred.
_BINARY_READERS: dict[str, Callable[[], Callable[[Path, ReadContext], RawTable]]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), lambda: formats.read_workbook),
    ".mat": lambda: formats.read_matfile,
    **dict.fromkeys((".npy", ".npz"), lambda: formats.read_numpy_file),
    ".parquet": lambda: formats.read_parquet,
}
_TEXT_READERS: dict[str, Callable[[bytes, ReadContext], RawTable]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".tab": read_orange,
    ".arff": read_arff,
    ".cod": read_sompak_map,
    ".m": _read_matlab_statements,
}
_FORMAT_DETECTORS = (
    (is_arff, read_arff),
    (is_octave, read_octave),
    (lambda text: formats.is_matlab(text), _read_matlab_statements),
    (is_sompak, read_sompak),
)
SUFFIXES = (*_TEXT_READERS, ".txt", ".dat", ".data", *_BINARY_READERS)


def read_table(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    progress: ProgressCallback | None = None,
    like: Dataset | None = None,
    **overrides: Any,
) -> Dataset:
    """Read a data file. `overrides` are fields of `ReadOptions`, such as `decimal=","`.

    An ambiguous file raises an error that names the option to give. A likely missing-value code
    only warns, and its numbers stay as they are written. Options that are not given are taken from
    `like`, such as a network's training data, wherever they apply to this file.
    """
    read_result = read_file(path, replace(options or ReadOptions(), **overrides), progress, like=like)
    raise_if_ambiguous(read_result)
    messages = tuple(str(ambiguity.to_error()) for ambiguity in read_result.ambiguities)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return replace(read_result.dataset, notes=read_result.dataset.notes + messages)


def raise_if_ambiguous(read_result: ReadResult) -> None:
    """Raise an error for the first ambiguity in `read_result` other than a missing code."""
    for ambiguity in read_result.ambiguities:
        if ambiguity.option != "missing_code":
            raise ambiguity.to_error()


def read_file(
    path: str | Path,
    options: ReadOptions | None = None,
    progress: ProgressCallback | None = None,
    max_rows: int | None = None,
    like: Dataset | None = None,
) -> ReadResult:
    """Read `path` with provisional choices where it is ambiguous, and list the ambiguities.

    `max_rows` limits the result, for a fast preview. `like` is a dataset whose read options complete
    `options`, wherever they apply to this file.
    """
    file, given_options = Path(path), options or ReadOptions()

    def read_with_options(completed: ReadOptions) -> ReadResult:
        inherits_code = completed.missing_code != given_options.missing_code
        context = ReadContext(
            completed, progress or report_progress, max_rows, like=like, inherits_missing_code=inherits_code
        )
        return _read_path(file, context)

    return (
        read_with_options(given_options)
        if like is None
        else read_with_inherited_options(file, given_options, like, read_with_options)
    )


def _read_path(path: Path, context: ReadContext) -> ReadResult:
    context.report_progress(0)
    suffix = path.suffix.lower()
    if (load_reader := _BINARY_READERS.get(suffix)) and not is_text(path):
        table = load_reader()(path, context)
        mark_censored_text_columns(table)
    else:
        check_text_extent(path, context)
        reader = _TEXT_READERS.get(suffix, _read_any_text)
        bulk_table = (
            read_bulk(path, context, reader)
            if reader in (read_delimited, read_orange, _read_any_text)
            else None
        )
        table = bulk_table or reader(load_text(path, context), context)
    source: dict[str, Any] = {
        "path": str(path.resolve()),
        "options": {},
        "fingerprint": compute_fingerprint(path),
    }
    return _build_result(table, context, path.stem, source)


def read_text(text: str, options: ReadOptions | None = None) -> ReadResult:
    """Read pasted text: cells from a spreadsheet, or Matlab statements."""
    context = ReadContext(options or ReadOptions(), is_typed=True)
    table = _read_any_text(normalize_text(text.encode(errors="replace") + b"\n"), context)
    return _build_result(table, context, tr("Pasted data"), {})


def read_frame(frame: pd.DataFrame, **value_options: Any) -> Dataset:
    """Convert `frame` to a dataset, inferring kinds and roles. Row names become an ID column.

    `value_options` are the fields of `ReadOptions` that interpret cells, such as `censored`.
    """
    table = RawTable(
        [*map(str, frame.columns)], [c.infer_objects().reset_index(drop=True) for _, c in frame.items()]
    )
    if frame.index.nlevels == 1 and (frame.index.name is not None or frame.index.inferred_type == "string"):
        table.names.insert(0, str(frame.index.name or ""))
        table.columns.insert(0, pd.Series(frame.index))
        table.roles[0] = Role.ID
    options = replace(ReadOptions(missing_code=NO_CODE), **value_options)
    if options.censored is not None:  # pandas holds a column with cells such as "<0.01" as objects or text
        table.columns = [
            pa.array(column.astype("str").fillna("").tolist(), pa.string())
            if get_column_kind(column) is Kind.TEXT
            else column
            for column in table.columns
        ]
    dataset = _build_result(table, ReadContext(options), tr("Data"), {}).dataset
    source = {key: value for key, value in dataset.source.items() if key != "options" or value_options}
    return replace(dataset, source=source, caller_index=frame.index)


def is_text(path: Path) -> bool:
    """Whether a file with a binary format's suffix holds text.

    Instruments name text files .xls so that Excel opens them, and Matlab's `save -ascii` may use .mat.
    """
    if path.suffix.lower() not in (".xls", ".mat"):
        return False
    with wrap_read_errors(path, tr("text")), path.open("rb") as file:
        start = file.read(512)
    if path.suffix.lower() == ".mat":
        return is_octave(start) or re.fullmatch(rb"(?i)[-+.\d\senaif]+", start) is not None
    return b"\0" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _read_any_text(text: bytes, context: ReadContext) -> RawTable:
    if context.options.separator is None:
        for is_format, reader in _FORMAT_DETECTORS:
            if is_format(text):
                return reader(text, context)
    return read_delimited(text, context)


def _describe_choices(context: ReadContext) -> dict[str, Any]:
    """The entries of `Dataset.source` that record how the cells were read."""
    given = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in asdict(context.options).items()
        if value is not None
    }
    entries = {
        "options": given | context.implied,
        IMPLIED_OPTIONS: list(context.implied),
        DETECTION_LIMITS: context.detection_limits,
        "typed": context.is_typed,
        "has_target_variables": bool(context.resolved.get("target_variables")),
    }
    return {key: value for key, value in entries.items() if value}


def _build_result(table: RawTable, context: ReadContext, name: str, source: dict[str, Any]) -> ReadResult:
    if not table.columns or not len(table.columns[0]):
        raise create_no_data_error()
    check_shape(len(table.columns[0]), len(table.columns))
    clear_missing_markers(table, table.missing_markers)
    frame = build_frame(table, context)
    annotations = {
        index: Role.IGNORED for index in table.side_columns if 2 * frame.iloc[:, index].count() < len(frame)
    }
    declared = {frame.columns[index]: role for index, role in (annotations | table.roles).items()}
    roles = convert_numeric_labels(infer_roles(frame, declared), table)
    if ignored := [name for name, role in roles.items() if role is Role.IGNORED and name not in declared]:
        source = {**source, AUTO_IGNORED: ignored}
    source = source | _describe_choices(context)
    dataset = Dataset(
        name, frame.iloc[: context.max_rows], roles, tuple(dict.fromkeys(context.notes)), source
    )
    raw_cells = context.raw_cells
    if context.max_rows is not None:
        raw_cells = {name: raw.iloc[: context.max_rows] for name, raw in raw_cells.items()}
    dataset = dataset.with_raw_cells(raw_cells)
    resolved = context.resolved | {ambiguity.option: None for ambiguity in context.ambiguities}
    applicable = tuple(field.name for field in fields(ReadOptions) if field.name in resolved)
    context.report_progress(1)
    return ReadResult(
        dataset,
        ReadOptions(**resolved),
        tuple(context.ambiguities),
        applicable,
        context.sheets,
        context.variables,
        context.skipped,
    )
