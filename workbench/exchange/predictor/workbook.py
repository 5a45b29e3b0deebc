"""Writing a small network as a workbook of live formulas, with one sample or time step per row."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from workbench.data.preparation.steps import find_source_columns
from workbench.errors import WorkbenchError
from workbench.exchange.formula import PredictionFormula, extract_formula
from workbench.exchange.predictor.cell_writer import write_cell
from workbench.exchange.predictor.derived_columns import DATE, get_column_type, list_network_columns
from workbench.exchange.predictor.sheet_inputs import InputColumns
from workbench.exchange.predictor.sheet_network import LayerColumns, add_prototype_columns
from workbench.exchange.predictor.sheets import FIRST_ROW, FormulaCells, FormulaColumn, format_range
from workbench.files import atomic_write
from workbench.i18n import tr
from workbench.project.edits.output_scaling import get_layer_encoder
from workbench.project.network import Checkpoint
from workbench.training.splits import Part

_EXAMPLE_COUNT, _ROW_COUNT = 10, 100  # both after the rows that fill the delays
_MAX_FORMULA_LENGTH, _MAX_COLUMN_COUNT, _MAX_CELL_COUNT = 8192, 16_384, 500_000


def write_predictor_workbook(checkpoint: Checkpoint, path: Path, rows: pd.DataFrame | None = None) -> None:
    """Write the workbook. Its first rows hold `rows`, by default a few training rows."""
    formula, dataset = extract_formula(checkpoint), checkpoint.task.dataset
    layout = FormulaCells(tr("Weights"))
    names = find_source_columns(dataset.steps, list_network_columns(checkpoint))
    typed = {name: layout.add_column(tr("Type or paste here"), name) for name in names}
    inputs = _add_formula_columns(checkpoint, formula, layout, typed)
    depth = (
        0 if formula.dense is None else formula.dense.architecture.max_delay + formula.dense.warm_up_length
    )
    rows = _select_examples(checkpoint, depth + _EXAMPLE_COUNT) if rows is None else rows
    row_count = max(depth + _ROW_COUNT, len(rows))
    _check_size(layout, row_count)
    options = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "remove_timezone": True}
    with (
        atomic_write(path) as temporary_path,
        temporary_path.open("wb") as file,
        xlsxwriter.Workbook(file, options) as workbook,
    ):
        sheet = workbook.add_worksheet(tr("Prediction"))
        _write_columns(workbook, sheet, layout.columns, row_count)
        for name, column in typed.items():
            for row, cell in enumerate(rows[name], FIRST_ROW - 1):
                if not pd.isna(cell):
                    write_cell(sheet, row, column.index, cell)
            if get_column_type(dataset, name) is DATE:
                sheet.set_column(column.index, column.index, 20)
            if name in inputs.category_ranges:
                validation = {"validate": "list", "source": inputs.category_ranges[name], "show_error": False}
                sheet.data_validation(
                    FIRST_ROW - 1, column.index, FIRST_ROW + row_count - 2, column.index, validation
                )
        constants = workbook.add_worksheet(layout.constants_title)
        constants.set_column(0, 0, 45)
        for row, (label, values) in enumerate(layout.constants):
            for index, cell in enumerate([label, *values]):
                write_cell(constants, row, index, cell)


def _add_formula_columns(
    checkpoint: Checkpoint, formula: PredictionFormula, layout: FormulaCells, typed: dict[str, FormulaColumn]
) -> InputColumns:
    encoder = checkpoint.task.encoder
    results = [
        layout.add_column(tr("Result"), tr("predicted {name}", name=n)) for n in encoder.recipe.targets
    ]
    inputs = InputColumns(checkpoint, layout, typed)
    outputs: Sequence[FormulaColumn] = inputs.add_scaled_columns(encoder.features)
    if formula.prototypes is not None:
        outputs = add_prototype_columns(layout, formula, outputs)
    format_usability: Callable[[int], str] = inputs.format_usability
    if (dense := formula.dense) is not None:
        targets = inputs.add_scaled_columns(encoder.outputs) if dense.reads_targets else []
        layers = LayerColumns(layout, formula, outputs, targets)
        outputs = layers.outputs
        if (position := layers.position) is not None:
            format_usability = lambda row: f"{position.get_cell(row)}>{dense.warm_up_length}"  # noqa: E731

    def format_result(template: str, row: int) -> str:
        code = template.format(*(column.get_cell(row) for column in outputs), all=format_range(outputs, row))
        has_text = f"SUMPRODUCT(1*ISERR({format_range(inputs.parsed, row)}))>0"
        return f'IF({has_text},#VALUE!,IF({format_usability(row)},{code},""))'

    for result, template in zip(results, _list_result_templates(checkpoint, formula, layout), strict=True):
        result.formula = partial(format_result, template)
    return inputs


def _list_result_templates(
    checkpoint: Checkpoint, formula: PredictionFormula, layout: FormulaCells
) -> list[str]:
    """Return a template for each target, of the network's outputs {0}, {1}, … or their range {all}."""
    encoder = get_layer_encoder(checkpoint)
    if formula.classes is not None:
        names = layout.add_constants(tr("Classes"), [encoder.classes[code] for code in formula.classes])
        if formula.dense is not None and formula.threshold is not None:
            return [f"INDEX({names},1,IF({{0}}>={formula.threshold!r},2,1))"]
        return [f"INDEX({names},1,MATCH({'MIN' if formula.dense is None else 'MAX'}({{all}}),{{all}},0))"]
    templates = []
    for index, output in enumerate(encoder.outputs):
        name = tr("predicted {name}", name=output.name)
        scale = layout.add_constants(f"{name}: {tr('scale')}", [output.scale])
        code = f"{{{index}}}*{scale}+{layout.add_constants(f'{name}: {tr("offset")}', [output.offset])}"
        if output.log_shift is not None:
            code = f"EXP({code})-{layout.add_constants(f'{name}: {tr("shift")}', [output.log_shift])}"
        templates.append(code)
    return templates


def _select_examples(checkpoint: Checkpoint, count: int) -> pd.DataFrame:
    """Return the first training rows; in a time series, only consecutive steps."""
    task = checkpoint.task
    rows = task.rows[task.parts == Part.TRAIN]
    if task.recipe.time_series and len(rows):
        axis = task.time_axis
        is_training = (task.parts[axis.rows] == Part.TRAIN) | (task.parts[axis.rows] == Part.UNLABELLED)
        rows = axis.rows[np.logical_and.accumulate(is_training & (axis.steps == np.arange(len(axis.rows))))]
    return task.dataset.frame.iloc[rows[:count]]


def _check_size(layout: FormulaCells, row_count: int) -> None:
    formulas = (column.formula(FIRST_ROW + row_count) for column in layout.columns if column.formula)
    if (
        len(layout.columns) > _MAX_COLUMN_COUNT
        or len(layout.columns) * row_count > _MAX_CELL_COUNT
        or max(map(len, formulas)) > _MAX_FORMULA_LENGTH
    ):
        raise WorkbenchError(
            tr("This network is too large for a workbook. Export the Python predictor instead.")
        )


def _write_columns(workbook: Any, sheet: Any, columns: Sequence[FormulaColumn], row_count: int) -> None:
    """Write the typed columns, then the results, then the intermediate columns in grey."""
    sheet.freeze_panes(FIRST_ROW - 1, 0)
    sheet.set_row(0, None, workbook.add_format({"italic": True}))
    sheet.set_row(1, None, workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True}))
    styles = {"bg_color": "#FFF9E5"}, {"bg_color": "#E3F0FA", "bold": True}, {"font_color": "#707070"}
    for number, (section, group) in enumerate(groupby(columns, lambda column: column.section)):
        members, style = list(group), workbook.add_format(styles[min(number, 2)])
        write_cell(sheet, 0, members[0].index, section)
        sheet.set_column(members[0].index, members[-1].index, 16, style if number == 0 else None)
        for column in members:
            write_cell(sheet, 1, column.index, column.heading)
            for row in range(FIRST_ROW, FIRST_ROW + row_count) if column.formula else ():
                assert column.formula is not None
                # An empty stored result makes LibreOffice calculate the cell when it opens the file.
                sheet.write_formula(row - 1, column.index, f"={column.formula(row)}", style, "")
