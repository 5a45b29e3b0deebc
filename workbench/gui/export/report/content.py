"""The content of a network's report, and writing it as HTML or PDF."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from workbench import __version__
from workbench.algorithms.contract import Capability
from workbench.data.dataset import Kind
from workbench.data.encoder import to_float_array
from workbench.data.recipe import MISSING_VALUE_POLICIES, SCALINGS
from workbench.data.roles import describe_unused_columns
from workbench.errors import WorkbenchError
from workbench.gui.core.jobs import Job
from workbench.gui.export.drawing import Drawing
from workbench.gui.export.figure import render_drawing
from workbench.gui.export.formats import write_bytes
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.export.report.clusters import (
    build_anomaly_section,
    build_profile_section,
    build_test_section,
)
from workbench.gui.export.report.document import (
    FigureBlock,
    ReportBlock,
    ReportParagraph,
    ReportTable,
    render_html,
)
from workbench.gui.export.report.explanation import build_importance_section
from workbench.gui.export.report.methods import describe_methods
from workbench.gui.export.report.pagination import render_paginated_pdf
from workbench.gui.export.report.score_tables import build_fold_table, build_score_table
from workbench.gui.export.report.settings import format_settings, format_used_settings
from workbench.gui.export.report.tables import (
    MAX_TABLE_ROWS,
    create_note,
    format_mean_and_deviation,
    format_to_precision,
    truncate_table,
)
from workbench.gui.views.base import ViewContext, ViewPlacement, get_applicable_views
from workbench.gui.views.plot_view import PlotView
from workbench.i18n import format_count, format_list, format_number, retranslate, tr
from workbench.metrics.measures import Score
from workbench.progress import report_stage, track_progress
from workbench.project.holdout import get_visible_row_mask, has_hidden_test_rows
from workbench.project.network import Checkpoint
from workbench.project.outputs.figure_settings import ONE_COLUMN_MM, TWO_COLUMNS_MM, FigureSize
from workbench.project.resampling_records import CROSS_VALIDATION_KEY, get_recorded_scores
from workbench.project.summary import compute_cluster_scores, evaluate_visible_parts, has_clusters
from workbench.training.evaluation import Evaluation
from workbench.training.split_description import describe_split
from workbench.training.splits import PART_TITLES, Part

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas")
_FULL_WIDTH_STRETCH = 16  # a view with at least this stretch takes the page's width


def write_report(checkpoint: Checkpoint, path: Path, job: Job) -> None:
    """Write the report of `checkpoint` to `path`: PDF for the suffix ".pdf", otherwise HTML."""
    render = render_paginated_pdf if path.suffix.lower() == ".pdf" else render_html
    with report_stage(0.0, 0.9):
        blocks = list(_build_blocks(checkpoint, job))
    with report_stage(0.9, 1.0):
        content = render(checkpoint.network.name, blocks)
    write_bytes(content, path)


def _build_blocks(checkpoint: Checkpoint, job: Job) -> Iterator[ReportBlock]:
    training_data, model = checkpoint.task, checkpoint.model
    has_rows, is_supervised = len(training_data.X) > 0, checkpoint.has_capability(Capability.TARGETS)
    with report_stage(0.0, 0.1):
        scores = compute_cluster_scores(checkpoint) if has_rows and not is_supervised else []
        subset_evaluations = evaluate_visible_parts(checkpoint) if is_supervised else {}
    with report_stage(0.1, 0.25):
        importance = list(build_importance_section(checkpoint))
    with report_stage(0.25, 1.0):
        figures = list(_render_figures(checkpoint, job))
    is_clusterer = has_rows and checkpoint.has_capability(Capability.CLUSTERS)
    is_clustered = is_clusterer and has_clusters(checkpoint)
    epoch = (
        tr("Epoch {n}", n=format_count(checkpoint.epoch))
        if checkpoint.has_capability(Capability.EPOCHS)
        else ""
    )
    yield ReportParagraph(checkpoint.network.name, "h1")
    yield ReportParagraph(
        " · ".join(filter(None, (tr(model.title), training_data.dataset.name, epoch))), css_class="lead"
    )
    sections: dict[str, Sequence[ReportBlock]] = {
        tr("Methods"): [ReportParagraph(describe_methods(checkpoint, scores, subset_evaluations))],
        tr("Measures"): [
            *_build_cluster_measures(scores),
            *_build_subset_measures(checkpoint, subset_evaluations),
        ],
        tr("Input importance"): importance,
        tr("Figures"): figures,
        tr("Cluster profiles"): list(build_profile_section(checkpoint)) if is_clustered else [],
        tr("Tests between clusters"): list(build_test_section(checkpoint)) if is_clustered else [],
        tr("Unusual rows"): list(build_anomaly_section(checkpoint)) if is_clusterer else [],
        tr("Data"): list(_build_data_section(checkpoint)) if has_rows else [],
        tr("Recipe"): list(_build_recipe_section(checkpoint)),
        tr("Settings"): [
            ReportTable(
                (), [(tr(parameter.label), text) for parameter, text in format_used_settings(checkpoint)]
            )
        ],
        tr("Edits on the timeline"): list(_build_edit_section(checkpoint)),
        tr("Versions"): [_build_version_table(checkpoint)],
    }
    for title, blocks in sections.items():
        if blocks:
            yield ReportParagraph(title, "h2")
            yield from blocks


def _build_numeric_table(frame: pd.DataFrame) -> Iterator[ReportBlock]:
    table_rows = [
        [str(name), *("" if np.isnan(value) else format_number(round(value, 12)) for value in values)]
        for name, values in zip(frame.index, frame.to_numpy(float), strict=True)
    ]
    return truncate_table(ReportTable(["", *frame.columns], table_rows, range(1, frame.shape[1] + 1)))


def _build_cluster_measures(scores: Sequence[Score]) -> Iterator[ReportBlock]:
    if scores:
        table_rows = [(tr(s.measure.title), s.text, tr(s.measure.description)) for s in scores]
        yield ReportTable((tr("Measure"), tr("Value"), tr("Meaning")), table_rows, range(1, 2))


def _build_subset_measures(
    checkpoint: Checkpoint, subset_evaluations: Mapping[Part, Evaluation]
) -> Iterator[ReportBlock]:
    for part, evaluation in subset_evaluations.items():
        yield ReportParagraph(tr(PART_TITLES[part]), "h3")
        yield from _build_numeric_table(_transpose_if_wide(build_score_table(evaluation).frame))
    if subset_evaluations and (folds := get_recorded_scores(checkpoint.network, CROSS_VALIDATION_KEY)):
        yield ReportParagraph(tr("Cross-validation"), "h3")
        yield from _build_numeric_table(_transpose_if_wide(build_fold_table(folds, checkpoint.task).frame))
    if has_hidden_test_rows(checkpoint.network):
        yield create_note(tr("The test set has not been opened, so its result is not in this report."))


def _transpose_if_wide(frame: pd.DataFrame) -> pd.DataFrame:
    """Transpose `frame` if it has too many columns for the page."""
    return frame.T if frame.shape[1] > max(7, len(frame)) else frame


def _render_figures(checkpoint: Checkpoint, job: Job) -> Iterator[ReportBlock]:
    views = [
        view
        for view in get_applicable_views(checkpoint.network).values()
        if issubclass(view, PlotView) and ViewPlacement.NONE not in view.placements
    ]
    views.sort(key=lambda view: view.stretch < _FULL_WIDTH_STRETCH)
    view_context, figures = ViewContext(checkpoint), list[tuple[Drawing, ReportParagraph]]()
    for view in track_progress(views):
        try:
            drawing = render_drawing(
                [SubplotSpec(view)],
                view_context,
                FigureSize(TWO_COLUMNS_MM if view.stretch >= _FULL_WIDTH_STRETCH else ONE_COLUMN_MM),
                job,
            )
        except WorkbenchError:
            continue  # the view needs a step that the user has not taken, such as clustering the map
        caption = tr("Figure {n}. {title}.", n=len(figures) + 1, title=tr(view.title))
        figures.append((drawing, create_note(caption)))
    wide_count = sum(drawing.width_mm > ONE_COLUMN_MM for drawing, _ in figures)
    starts = [*range(wide_count), *range(wide_count, len(figures), 2), len(figures)]
    yield from (FigureBlock(figures[first:end]) for first, end in pairwise(starts))


def _build_data_section(checkpoint: Checkpoint) -> Iterator[ReportBlock]:
    training_data = checkpoint.task
    dataset, recipe = training_data.dataset, training_data.recipe
    entries = [(tr("Name"), dataset.name)]
    if source := dataset.source.get("path") or dataset.source.get("folder"):
        # The file name only: reports are shared, and the directory may be private.
        entries.append((tr("Source"), PureWindowsPath(source).name))
    entries += [
        (tr("Rows"), format_count(len(dataset))),
        (tr("Rows used"), format_count(len(training_data.X))),
    ]
    if training_data.split is not None:
        entries += [
            (tr(PART_TITLES[part]), format_count(n))
            for part in Part
            if (n := int((training_data.parts == part).sum()))
        ]
    yield ReportTable((), entries)
    used_columns = [name for name in (*recipe.targets, *recipe.inputs) if name in dataset.frame]
    rows, table_rows = training_data.rows[get_visible_row_mask(checkpoint)], []
    for name in used_columns[:MAX_TABLE_ROWS]:
        column = dataset.frame[name].iloc[rows]
        table_row = [
            dataset.get_display_label(name),
            tr("target") if name in recipe.targets else tr("input"),
            format_count(column.isna().sum()),
        ]
        if dataset.get_kind(name) is Kind.NUMBER and not (recipe.classify and name in recipe.targets):
            values = pd.Series(to_float_array(column))
            value_range = " … ".join(
                format_to_precision(end, values.std()) for end in (values.min(), values.max())
            )
            table_rows.append(
                [*table_row, format_mean_and_deviation(values.mean(), values.std()), value_range]
            )
        else:
            table_rows.append([*table_row, "", format_list(column.dropna().unique(), 4, quote=False)])
    headers = tr("Column"), tr("Role"), tr("Empty"), tr("Mean ± standard deviation"), tr("Values")
    yield from truncate_table(ReportTable(headers, table_rows, range(2, 5)), len(used_columns))
    hidden_note = (
        tr("This table leaves the test rows out.") if has_hidden_test_rows(checkpoint.network) else ""
    )
    if notes := " ".join(
        filter(
            None,
            (
                hidden_note,
                describe_unused_columns(dataset, used_columns),
                *dataset.notes,
                *map(retranslate, training_data.notes),
            ),
        )
    ):
        yield create_note(notes)


def _build_recipe_section(checkpoint: Checkpoint) -> Iterator[ReportBlock]:
    recipe, split = checkpoint.task.recipe, checkpoint.task.split
    get_labels = checkpoint.task.dataset.get_display_labels
    entries = {
        tr("Inputs"): format_list(get_labels(recipe.inputs), 20, quote=False),
        tr("Targets"): format_list(get_labels(recipe.targets), 20, quote=False),
        tr("Logarithm"): format_list(get_labels(recipe.log), 20, quote=False),
        tr("Scaling"): tr(SCALINGS[recipe.scaling]) if recipe.inputs or recipe.time_series else "",
        tr("Weights"): "; ".join(
            f"{name} × {format_number(weight)}" for name, weight in recipe.weights.items()
        ),
        tr("Empty cells"): tr(MISSING_VALUE_POLICIES[recipe.gaps])
        if recipe.inputs and not recipe.time_series
        else "",
    }
    if recipe.time_series and len(checkpoint.task.X):
        entries[tr("Time")] = checkpoint.task.time_axis.describe()
    if split is not None and len(checkpoint.task.X):
        entries[tr("Split")] = describe_split(split, checkpoint.task.parts)
    yield ReportTable((), [(name, text) for name, text in entries.items() if text])


def _build_edit_section(checkpoint: Checkpoint) -> Iterator[ReportBlock]:
    segments = [s for s in checkpoint.network.history.segments if s.first_epoch <= checkpoint.epoch]
    table_rows = []
    for previous, segment in pairwise([segments[0], *segments]):
        previous_values = {parameter.name: text for parameter, text in format_settings(previous.learner, {})}
        details = [
            f"{tr(parameter.label)}: {previous_values.get(parameter.name, '—')} → {text}"
            for parameter, text in format_settings(segment.learner, {})
            if previous_values.get(parameter.name) != text
        ]
        if segment.task is not previous.task:
            details.append(
                f"{tr('Rows')}: {format_count(len(previous.task.X))} → {format_count(len(segment.task.X))}"
            )
        if segment.notes:
            table_rows.append(
                (format_count(segment.first_epoch), "; ".join(map(tr, segment.notes)), "; ".join(details))
            )
    if table_rows:
        yield from truncate_table(ReportTable((tr("Epoch"), tr("Edit"), tr("Details")), table_rows))


def _build_version_table(checkpoint: Checkpoint) -> ReportTable:
    libraries = (*_LIBRARIES, *["torch"] * checkpoint.has_capability(Capability.IMAGES))
    table_rows = [
        ("Neural Workbench", __version__),
        ("Python", f"{platform.python_version()} ({platform.system()}, {platform.machine()})"),
        (tr("Libraries"), ", ".join(f"{name} {version(name)}" for name in libraries)),
    ]
    return ReportTable((), table_rows)
