"""A table view of a dataset with each column's kind and role, and the labels that describe it."""

from functools import cache

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from workbench.arrays import Array
from workbench.data.column_kinds import get_column_kinds
from workbench.data.dataset import Dataset, Role
from workbench.data.preparation.steps import SortStep
from workbench.data.roles import describe_unused_columns
from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.widgets.basics import STRETCH, create_card, create_column, create_row
from workbench.gui.widgets.frame_table import FrameTable
from workbench.i18n import format_count, tr


def format_dataset_size(dataset: Dataset) -> str:
    """Return the row and column counts of `dataset` as translated text."""
    return tr(
        "Rows: {rows} · Columns: {columns}",
        rows=format_count(len(dataset)),
        columns=format_count(len(dataset.columns)),
    )


def create_notice(icon_name: str, text: QLabel, *buttons: QWidget) -> QFrame:
    """Create a tinted frame with an icon, the `text` label, and `buttons` below it."""
    icon_label = QLabel(
        pixmap=create_icon(icon_name, get_current_theme().accent).pixmap(22),
        alignment=Qt.AlignmentFlag.AlignTop,
    )
    icon_label.setFixedWidth(24)
    frame = create_card(
        create_row(icon_label, create_column(text, create_row(*buttons, STRETCH), spacing=6)), margin=9
    )
    frame.setProperty("role", "notice")
    frame.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
    return frame


class DatasetTable(FrameTable):
    """A table whose column headers also show each column's kind and role."""

    def __init__(self, editable: bool = False) -> None:
        super().__init__(editable)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setFixedHeight(2 * self.fontMetrics().height() + 12)

    def show_dataset(self, dataset: Dataset | None, rows: Array | None = None) -> None:
        """Show `dataset`, or only the row indices `rows`, with their original row numbers."""
        frame, roles = (pd.DataFrame(), {}) if dataset is None else (dataset.frame, dataset.roles)
        format_caption = cache(lambda kind, role: f"{tr(kind)} · {tr(role)}")
        self.frame_model.captions = [
            format_caption(kind, roles[name]) for name, kind in get_column_kinds(frame).items()
        ]
        if dataset and isinstance(step := (None, *dataset.steps)[-1], SortStep) and not step.error:
            self.frame_model.captions[dataset.columns.index(step.columns[0])] += (
                " ▼" if step.descending else " ▲"
            )
        self.show_frame(frame if rows is None else frame.iloc[rows].set_axis(pd.Index(rows + 1)))


class DatasetNotesLabel(QLabel):
    """Lists the columns that are not inputs by default, and the reader's notes."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "muted")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def show_dataset(self, dataset: Dataset | None) -> None:
        lines = []
        if dataset is not None:
            if dataset.pictures is None:
                unused_note = describe_unused_columns(dataset, dataset.get_columns_with_role(Role.INPUT))
                lines = [unused_note or tr("Every column is trained on."), " ".join(dataset.notes)]
            else:
                height, width = dataset.pictures.shape[1:3]
                image_note = tr("The inputs are the pictures, of {w} × {h} pixels.", w=width, h=height)
                lines = [image_note, " ".join(dataset.notes)]
            if dataset.is_stale:
                lines[0] = tr("This result is stale: it was computed before the data was refreshed.")
        self.setText("\n".join(line for line in lines if line))
        self.setVisible(bool(lines))
