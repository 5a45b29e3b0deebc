"""Thumbnails of a dataset whose rows are images. Only the visible ones are rendered."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractListModel, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListView

from workbench.arrays import Array
from workbench.data.bitmaps import (
    CAPTION_KEY,
    MAX_SAMPLED_CELLS,
    RECALLED_KEY,
    BitmapLayout,
    get_declared_layout,
    get_pixel_columns,
    infer_layout,
    list_layouts,
)
from workbench.data.dataset import Dataset
from workbench.gui.core.theme import get_current_theme
from workbench.gui.views.cache import cache_per_object
from workbench.gui.widgets.basics import ValueComboBox, as_rich_text
from workbench.gui.widgets.frame_table import ModelIndex, format_cell
from workbench.i18n import tr

_THUMBNAIL_SIZE = 84
_MAX_THUMBNAILS = 100_000  # Qt lays out every item of a list
_BLANK_LEVEL = 0.92  # not white, so that the extent of a bitmap shows
_ROLE = Qt.ItemDataRole
_get_pixel_columns = cache_per_object(get_pixel_columns)


def has_images(dataset: Dataset) -> bool:
    """Whether `dataset` holds images, or has a numeric column for each pixel of a bitmap."""
    return dataset.pictures is not None or bool(_get_pixel_columns(dataset))


class ThumbnailModel(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.dataset: Dataset | None = None
        self.rows: Array = np.empty(0, int)
        self.highlight_mask: Array = np.empty(0, bool)
        self._label_column: str | None = None
        self.bitmap_layout: BitmapLayout | None = None  # None for colour images
        self._column_groups: list[Array] = []  # the indices of the pixel columns, then of any recalled ones
        self._limits = 0.0, 1.0

    def set_dataset(self, dataset: Dataset | None, rows: Array | None) -> None:
        """List the row indices `rows` of `dataset`, or all its rows if `rows` is None."""
        self.beginResetModel()
        self.dataset = dataset
        self.rows = (np.arange(len(dataset or ())) if rows is None or dataset is None else rows)[
            :_MAX_THUMBNAILS
        ]
        self.highlight_mask = np.zeros(len(self.rows), bool)
        self.bitmap_layout = None
        if dataset is not None:
            caption_column = dataset.source.get(CAPTION_KEY)
            self._label_column = caption_column if caption_column in dataset.columns else dataset.label_column
            if dataset.pictures is None:
                self._load_pixel_columns(dataset)
        self.endResetModel()

    def _load_pixel_columns(self, dataset: Dataset) -> None:
        names = _get_pixel_columns(dataset)
        groups = [
            dataset.frame.columns.get_indexer(pd.Index(group))
            for group in (names, dataset.source.get(RECALLED_KEY, ()))
        ]
        self._column_groups = [group for group in groups if len(group) == len(names) and (group >= 0).all()]
        sample = np.nan_to_num(
            dataset.frame.iloc[: MAX_SAMPLED_CELLS // len(names) + 1, groups[0]].to_numpy(float)
        )
        self._limits = float(sample.min(initial=0)), float(sample.max(initial=0)) or 1.0
        if len(dataset.image_shape or ()) < 3:
            self.bitmap_layout = get_declared_layout(dataset, len(names)) or infer_layout(sample)

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.rows)

    def data(self, index: ModelIndex, role: int = _ROLE.DisplayRole) -> Any:
        if (dataset := self.dataset) is None:
            return None
        row = int(self.rows[index.row()])
        if role == _ROLE.DisplayRole:
            return (
                format_cell(dataset.frame[self._label_column].iloc[row])
                if self._label_column
                else str(row + 1)
            )
        if role == _ROLE.ToolTipRole:
            return as_rich_text(dataset.get_row_name(row))
        if role == _ROLE.BackgroundRole and self.highlight_mask[index.row()]:
            return QColor(get_current_theme().selection)
        if role == _ROLE.SizeHintRole:
            return QSize(_THUMBNAIL_SIZE + 10, _THUMBNAIL_SIZE + 28)
        return QIcon(self._render_thumbnail(dataset, row)) if role == _ROLE.DecorationRole else None

    def _render_thumbnail(self, dataset: Dataset, row: int) -> QPixmap:
        if dataset.pictures is not None:
            pixels, mode = dataset.pictures[row], Qt.TransformationMode.SmoothTransformation
        else:
            pixels, mode = (
                255 * self._read_intensities(dataset, row),
                Qt.TransformationMode.FastTransformation,
            )
        pixels = np.array(pixels, np.uint8, order="C")
        height, width = pixels.shape[:2]
        image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
        return QPixmap.fromImage(
            image.scaled(_THUMBNAIL_SIZE, _THUMBNAIL_SIZE, Qt.AspectRatioMode.KeepAspectRatio, mode)
        )

    def _read_intensities(self, dataset: Dataset, row: int) -> Array:
        """Return the RGB image of `row`, with values from 0 to 1. A recalled pattern is to its right."""
        low, high = self._limits
        groups = [
            np.nan_to_num((dataset.frame.iloc[[row], columns].to_numpy(float)[0] - low) / (high - low)).clip(
                0, 1
            )
            for columns in self._column_groups
        ]
        if self.bitmap_layout is None:
            return groups[0].reshape(dataset.image_shape or ())
        # A single channel is inverted, so that high values are dark on light grey.
        images = [_BLANK_LEVEL * (1 - self.bitmap_layout.to_images(values)) for values in groups]
        gap = np.ones((self.bitmap_layout.height, 1))
        image = images[0] if len(images) == 1 else np.hstack([gap, images[0], gap, images[1], gap])
        return image[..., None].repeat(3, axis=2)


class BitmapLayoutSelector(ValueComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Bitmap shape"))
        self.setToolTip(tr("Rows × columns of the bitmap, and the order in which the values fill it"))

    def show_layout(self, layout: BitmapLayout | None) -> None:
        """List the layouts that have as many pixels as `layout`, and select it. None hides the selector."""
        self.setVisible(layout is not None)
        if layout is not None:
            layouts = dict.fromkeys([*list_layouts(layout.height * layout.width), layout])
            self.set_choices((choice, choice.title) for choice in layouts)
            self.select_value(layout)


class ImageGallery(QListView):
    rows_selected = Signal(object)  # row indices in the dataset

    def __init__(self) -> None:
        super().__init__()
        self.thumbnails = ThumbnailModel(self)
        self.setModel(self.thumbnails)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(2000)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(_THUMBNAIL_SIZE, _THUMBNAIL_SIZE))
        self.setSpacing(2)
        self.selectionModel().selectionChanged.connect(self._emit_selection)

    def highlight_rows(self, rows: Array | None) -> None:
        """Highlight the thumbnails of the row indices `rows`; None clears the highlight."""
        self.thumbnails.highlight_mask = np.isin(self.thumbnails.rows, () if rows is None else rows)
        self.viewport().update()

    def _emit_selection(self) -> None:
        indices = sorted(index.row() for index in self.selectedIndexes())
        self.rows_selected.emit(self.thumbnails.rows[indices])
