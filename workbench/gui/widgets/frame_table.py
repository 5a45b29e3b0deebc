"""A Qt model and view for a DataFrame. Only visible cells are formatted."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem, QTableView

from workbench.arrays import Array
from workbench.gui.core.jobs import get_job_manager
from workbench.gui.core.theme import get_current_theme
from workbench.gui.widgets.basics import as_rich_text
from workbench.gui.widgets.number_delegate import NumberDelegate
from workbench.i18n import format_number, tr

ModelIndex = QModelIndex | QPersistentModelIndex
_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole
_ALIGNMENT, _BACKGROUND = Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.BackgroundRole
_ALIGN_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ALIGN_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_HEADER_ROLES = {_DISPLAY, _ALIGNMENT, Qt.ItemDataRole.ToolTipRole}
_STYLED_STATES = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus
_CELL_PADDING = 4  # pixels, as in the style sheet
_MAX_MEASURED_COLUMNS = 40
_MAX_SYNCHRONOUS_COPY_CELLS = 50_000  # larger selections are copied in a job


def format_cell(value: object, digits: int = 6) -> str:
    """Format `value` for a cell: floats to `digits` significant digits, missing values as ""."""
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return format_number(float(value), digits)
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


class FrameModel(QAbstractTableModel):
    """A DataFrame's table model. A RangeIndex is displayed from 1, and any other index unchanged."""

    cell_edited = Signal(int, int, str)  # row, column and entered text; the model does not apply it

    def __init__(self, parent: QObject, editable: bool = False) -> None:
        super().__init__(parent)
        self.frame, self.editable = pd.DataFrame(), editable
        self.highlight_mask: Array | None = None  # boolean, shape (n_rows,)
        self.captions: list[str] = []  # a second line for each column's header
        self._column_cache: dict[int, Any] = {}
        self._is_numeric: list[bool] = []
        self._column_names: list[str] = []
        self._row_count = 0  # cached: Qt requests it thousands of times

    def set_frame(self, frame: pd.DataFrame) -> bool:
        """Replace the frame. Return True if its columns or its row count changed."""
        is_reshaped = frame.shape != self.frame.shape or not frame.columns.equals(self.frame.columns)
        if is_reshaped:
            self.beginResetModel()
            self.highlight_mask = None
        self.frame, self._column_cache, self._row_count = frame, {}, len(frame)
        self._column_names = [str(name) for name in frame.columns.tolist()]
        self._is_numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
        if is_reshaped:
            self.endResetModel()
        return is_reshaped

    @property
    def has_range_index(self) -> bool:
        return isinstance(self.frame.index, pd.RangeIndex)

    def get_value(self, row: int, column: int) -> Any:
        if column not in self._column_cache:
            self._column_cache[column] = self.frame.iloc[:, column].array
        return self._column_cache[column][row]

    def get_alignment(self, column: int) -> Qt.AlignmentFlag:
        return _ALIGN_RIGHT if self._is_numeric[column] else _ALIGN_LEFT

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return self._row_count

    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return len(self._is_numeric)

    def data(self, index: ModelIndex, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _EDIT):
            return format_cell(self.get_value(index.row(), index.column()), 6 if role == _DISPLAY else 15)
        if role == _ALIGNMENT:
            return self.get_alignment(index.column())
        if role == _BACKGROUND and self.highlight_mask is not None and self.highlight_mask[index.row()]:
            return QColor(get_current_theme().selection)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in _HEADER_ROLES:  # Qt requests seven other roles for hundreds of sections
            return None
        if orientation == Qt.Orientation.Vertical:
            if role != _DISPLAY or section >= len(self.frame):
                return None
            return str(section + 1 if self.has_range_index else self.frame.index[section])
        if section >= len(self._is_numeric):
            return None
        if role == _ALIGNMENT:
            return self.get_alignment(section)
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_rich_text(self._column_names[section])
        return "\n".join(
            [" ".join(self._column_names[section].split()), *self.captions[section : section + 1]]
        )

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.editable else flags

    def setData(self, index: ModelIndex, value: Any, role: int = _EDIT) -> bool:
        if value != self.data(index, _EDIT):
            self.cell_edited.emit(index.row(), index.column(), str(value))
        return True


class _FrameDelegate(NumberDelegate):
    """Paints a plain cell itself. Painting it through the style and the model's roles is slow."""

    def __init__(self, table: FrameTable) -> None:
        super().__init__(table)
        self._model = table.frame_model
        self._visible_rect, self._padding = QRect(), 0

    def start_painting(self, table: FrameTable) -> None:
        self.required_widths = {}
        # A subclass's own model formats and decorates its cells differently.
        is_plain = table.frame_model is self._model and table.isEnabled() and not table.wordWrap()
        self._visible_rect = table.viewport().rect() if is_plain else QRect()
        self._padding = _CELL_PADDING + table.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        model, row, column, rect = self._model, index.row(), index.column(), option.rect
        is_highlighted = model.highlight_mask is not None and model.highlight_mask[row]
        if not (is_highlighted or option.state & _STYLED_STATES) and self._visible_rect.contains(rect):
            text = format_cell(model.get_value(row, column))
            text_rect = rect.adjusted(self._padding, 0, -self._padding, 0)
            if text.isprintable() and option.fontMetrics.horizontalAdvance(text) <= text_rect.width():
                painter.setFont(option.font)
                painter.setPen(option.palette.text().color())
                painter.drawText(text_rect, model.get_alignment(column), text)
                return
        super().paint(painter, option, index)


class _HeaderView(QHeaderView):
    def __init__(self, orientation: Qt.Orientation) -> None:
        super().__init__(orientation, highlightSections=True)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        """Measure only the last section where that suffices; Qt would measure 200 of them.

        It suffices if the height is fixed, or if the rows are numbered, since the last number is the widest.
        """
        model, has_fixed_height = self.model(), self.minimumHeight() == self.maximumHeight()
        has_range_index = isinstance(model, FrameModel) and model.has_range_index
        if self.count() and (
            has_range_index if self.orientation() == Qt.Orientation.Vertical else has_fixed_height
        ):
            return self.sectionSizeFromContents(self.count() - 1)
        return super().sizeHint()


class FrameTable(QTableView):
    """A table view of a DataFrame, with row highlighting and copying."""

    def __init__(self, editable: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.frame_model = FrameModel(self, editable)
        self.setHorizontalHeader(_HeaderView(Qt.Orientation.Horizontal))
        self.setVerticalHeader(_HeaderView(Qt.Orientation.Vertical))
        self.setModel(self.frame_model)
        self._delegate = _FrameDelegate(self)
        self.setItemDelegate(self._delegate)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setDefaultAlignment(_ALIGN_RIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # With the table's selection model, a header scans every row of a selected column as it paints.
            header.setSelectionModel(QItemSelectionModel(self.frame_model, header))

    def show_frame(self, frame: pd.DataFrame) -> None:
        if self.frame_model.set_frame(frame):
            self._fit_columns()
        # captions can change while the shape stays the same
        for column, caption in enumerate(self.frame_model.captions[:_MAX_MEASURED_COLUMNS]):
            self.setColumnWidth(column, max(self.columnWidth(column), self._compute_header_width(caption)))
        for view in (self.horizontalHeader(), self.verticalHeader(), self):
            view.viewport().update()

    def highlight_rows(self, rows: Array | None) -> None:
        """Highlight the row indices `rows`; None clears the highlight."""
        self.frame_model.highlight_mask = None
        if rows is not None:
            self.frame_model.highlight_mask = np.zeros(len(self.frame_model.frame), bool)
            self.frame_model.highlight_mask[rows] = True
        self.viewport().update()

    def get_selected_indices(self) -> tuple[Array, Array]:
        """Return the indices of the rows and of the columns that have a selected cell.

        It reads the selection's ranges, because `selectedIndexes` builds one entry per cell.
        """
        rows, columns = (np.zeros(size, bool) for size in self.frame_model.frame.shape)
        selection = self.selectionModel().selection()
        for block in (selection.at(index) for index in range(selection.count())):
            rows[block.top() : block.bottom() + 1] = columns[block.left() : block.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def copy_selection(self) -> None:
        """Copy the selected cells with their headers, or the whole table, as spreadsheet text."""
        from workbench.exchange.tables import format_clipboard_text

        frame, (rows, columns) = self.frame_model.frame, self.get_selected_indices()
        has_row_labels = not self.frame_model.has_range_index

        def format_selection(_: object = None) -> str:
            subframe = frame.iloc[rows, columns] if len(rows) else frame
            return format_clipboard_text(
                subframe.reset_index(allow_duplicates=True) if has_row_labels else subframe
            )

        if (len(rows) * len(columns) or frame.size) > _MAX_SYNCHRONOUS_COPY_CELLS:
            get_job_manager().start_job(
                self, format_selection, QGuiApplication.clipboard().setText, title=tr("Copying")
            )
        else:
            QGuiApplication.clipboard().setText(format_selection())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_selection()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Columns are sized from their first rows, and widen when a longer number becomes visible."""
        self._delegate.start_painting(self)
        super().paintEvent(event)
        if not self.horizontalHeader().underMouse():  # would otherwise undo a drag of a column's edge
            for column, width in self._delegate.required_widths.items():
                self.setColumnWidth(column, width)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:  # cells at the viewport's edges are elided to their visible width
            self.viewport().update()

    def _compute_header_width(self, text: str) -> int:
        return int(self.fontMetrics().horizontalAdvance(text) * 1.12) + 22  # headers are bold

    def _fit_columns(self) -> None:
        frame, text_width = self.frame_model.frame, self.fontMetrics().horizontalAdvance
        if captions := set(self.frame_model.captions):
            self.horizontalHeader().setDefaultSectionSize(max(map(self._compute_header_width, captions)))
        for column, (name, values) in enumerate(frame.iloc[:30, :_MAX_MEASURED_COLUMNS].items()):
            cell_widths = [text_width(format_cell(value)) for value in set(values.tolist())]
            self.setColumnWidth(
                column, min(max(self._compute_header_width(str(name)), max([*cell_widths, 56]) + 22), 300)
            )
