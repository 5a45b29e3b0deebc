"""The dialog that previews and exports a figure or an animation, and edits a saved figure."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QTabWidget, QVBoxLayout

from workbench.algorithms.base.parameters import Parameter, collect_parameter_specs
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.export_jobs import export_file
from workbench.gui.controllers.saved_outputs import start_rewrite
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.core.preferences import get_preference, set_preference
from workbench.gui.dialogs.forms.figure_panels_form import FigurePanelsForm
from workbench.gui.dialogs.previews.figure_preview import FigurePreview
from workbench.gui.export.animation import (
    GIF_DPI,
    add_epoch_caption,
    check_animation,
    has_trained_epochs,
    write_animation,
)
from workbench.gui.export.drawing import Drawing
from workbench.gui.export.figure import DEFAULT_STYLE, render_drawing
from workbench.gui.export.formats import write_drawing
from workbench.gui.export.lettering import list_font_families
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.export.saved.panels import (
    get_source_views,
    restore_subplot,
    to_figure_source,
    to_saved_panel,
)
from workbench.gui.manual.links import create_dialog_help_button, open_manual
from workbench.gui.manual.topics import PANEL_TOPICS
from workbench.gui.views.base import ViewContext
from workbench.gui.views.table.base import FigureSource
from workbench.gui.widgets.basics import (
    STRETCH,
    ErrorLabel,
    ValueComboBox,
    create_button,
    create_card,
    create_column,
    create_label,
    create_row,
    create_scroll_area,
    insert_widget,
    populate_layout,
)
from workbench.gui.widgets.parameter_form import ParameterForm
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import format_number, tr, tr_noop
from workbench.project.network import Checkpoint
from workbench.project.outputs.figure_settings import ONE_COLUMN_MM, TWO_COLUMNS_MM, FigureSize, FigureStyle
from workbench.project.outputs.items import SavedFigure
from workbench.project.outputs.storage import find_new_data_key, get_output_source, get_saved_epoch

GIF = "gif"
_FORMATS = {"png": "PNG", "tif": "TIFF", "svg": "SVG", "pdf": "PDF", GIF: tr_noop("Animated GIF")}
_FORMAT = Parameter(
    "format", str, False, False, "png", tr_noop("Format"), tr_noop("SVG and PDF stay sharp at any size.")
)

FigureChoice = tuple[str, Sequence[SubplotSpec]]  # a title, and the subplots of that figure


def copy_figure(
    context: AppContext,
    subplots: Sequence[SubplotSpec],
    view_context: FigureSource,
    size: FigureSize,
    style: FigureStyle = DEFAULT_STYLE,
) -> None:
    """Render `subplots` at `size` in a job, and put the image on the clipboard."""

    def set_clipboard_image(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        context.shell.show_status(tr("The figure is on the clipboard."), 8000)

    get_job_manager().start_job(
        context,
        lambda job: render_drawing(subplots, view_context, size, job, style).to_image(size.dpi),
        set_clipboard_image,
        title=tr("Copying"),
    )


def open_saved_figure(context: AppContext, key: str) -> None:
    """Open the dialog on the saved figure `key`. Options that its source no longer has are reset."""
    project = context.runs.get_project()
    figure: SavedFigure = project[key]

    def restore_figure(job: Job) -> tuple[FigureSource, list[SubplotSpec]]:
        source = get_output_source(project, figure)
        subplots = [restore_subplot(panel, source, job, is_strict=False) for panel in figure.panels]
        return to_figure_source(source, project.tables.get(figure.new_data_key or "")), subplots

    def open_dialog(result: tuple[FigureSource, list[SubplotSpec]]) -> None:
        if context.workspace.project.outputs.get(key) is figure:
            FigureExportDialog(context, result[0], [(figure.name, result[1])], False, key).open()

    get_job_manager().start_job(context, restore_figure, open_dialog)


class FigureExportDialog(Dialog):
    """Keeps the view context that it was opened with, so training can continue meanwhile.

    It draws the current item or, with `saved_key`, edits that saved figure.
    """

    def __init__(
        self,
        context: AppContext,
        view_context: FigureSource,
        figures: Sequence[FigureChoice],
        animated: bool,
        saved_key: str | None = None,
    ) -> None:
        super().__init__(
            context.shell.dialog_parent, tr("Edit the figure") if saved_key else tr("Export a figure")
        )
        self._context, self._view_context, self._saved_key = context, view_context, saved_key
        self._saved: SavedFigure | None = context.workspace.project[saved_key] if saved_key else None
        self._source = view_context.checkpoint if isinstance(view_context, ViewContext) else view_context
        self._source_key = self._saved.source_key if self._saved else context.workspace.key
        self._was_animated, self._panel_count = False, len(figures[0][1]) if saved_key else 1
        self.figure_selector = ValueComboBox((subplots, title) for title, subplots in figures)
        self.figure_selector.setAccessibleName(tr("View"))
        self._create_forms(figures, animated)
        self.keep_box = QCheckBox(tr("Keep in the project, for Refresh"))
        self.keep_box.setChecked(True)
        self.preview, self.size_label, self.error_label = (
            FigurePreview(),
            create_label(role="muted"),
            ErrorLabel(),
        )
        self.copy_button = create_button(tr("Copy"), self._copy_figure, "mdi6.content-copy")
        self.save_button = create_button(
            tr("Save") if saved_key else tr("Save…"), self._save_figure, "mdi6.tray-arrow-up", primary=True
        )
        self._arrange_widgets()
        self._debounce_timer = QTimer(self, interval=400, singleShot=True)
        self._debounce_timer.timeout.connect(self._update_preview)
        for field in self.findChildren(QLineEdit):
            field.textEdited.connect(lambda: self._debounce_timer.start())
        for form in (self.form, self.style_form, self.panels_form):
            form.edited.connect(self._update_preview)
        self.preview.rendered.connect(self._on_rendered)
        self.figure_selector.activated.connect(self._on_figure_selected)
        get_job_manager().call_later(self, self._on_figure_selected)  # after the dialog is painted

    def done(self, result: int) -> None:
        self._debounce_timer.stop()
        for form in (self.form, self.style_form, self.panels_form):
            form.blockSignals(True)  # a field emits once more when it loses the focus
        self.preview.clear_image()
        super().done(result)

    @property
    def _is_animated(self) -> bool:
        return self.form.values["format"] == GIF

    @property
    def _is_saveable(self) -> bool:
        """False for an animation, and for a plot that is not a view of its source, such as a sweep's."""
        views = get_source_views(self._source).values()
        return not self._is_animated and all(s.view_type in views for s in self.panels_form.subplots)

    def _create_forms(self, figures: Sequence[FigureChoice], animated: bool) -> None:
        saved, source = self._saved, self._source
        is_animatable = not saved and isinstance(source, Checkpoint) and has_trained_epochs(source.network)
        formats = {key: text for key, text in _FORMATS.items() if key != GIF or is_animatable}
        file_format = GIF if animated else get_preference("figure_format", "png")
        self.form = ParameterForm(
            [replace(_FORMAT, choices=formats), *collect_parameter_specs(FigureSize).values()]
        )
        self.form.set_values({"format": file_format if file_format in formats else "png"})
        fonts = list_font_families() + ([saved.style.font] if saved and saved.style.font else [])
        parameters = dict(collect_parameter_specs(FigureStyle))
        parameters["font"] = replace(parameters["font"], choices={family: family for family in fonts})
        self.style_form = ParameterForm(parameters.values())
        if saved:
            self.form.set_values(
                {"format": _get_format(saved) or self.form.values["format"], **asdict(saved.size)}
            )
            self.style_form.set_values(asdict(saved.style))
        self.panels_form = FigurePanelsForm(
            source, {subplots[0].view_type.key: subplots[0] for _, subplots in figures if len(subplots) == 1}
        )

    def _arrange_widgets(self) -> None:
        width_buttons = (
            self._create_width_button(ONE_COLUMN_MM, tr("One column")),
            self._create_width_button(TWO_COLUMNS_MM, tr("Two columns")),
        )
        self.form.form_layout.insertRow(2, create_row(*width_buttons))
        self.tabs = QTabWidget()
        pages = {tr("Size"): self.form, tr("Panels"): self.panels_form, tr("Style"): self.style_form}
        side = create_card(self.figure_selector, self.tabs, self.error_label)
        side.setFixedWidth(340)
        self.size_label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.size_label.setFixedHeight(self.fontMetrics().height())
        buttons = create_row(
            create_dialog_help_button(lambda: open_manual(self, PANEL_TOPICS["figure_export"])),
            self.keep_box,
            STRETCH,
            create_button(tr("Cancel"), self.reject),
            self.copy_button,
            self.save_button,
        )
        preview_column = create_column(self.preview, self.size_label, margin=4)
        populate_layout(QVBoxLayout(self), [create_row(side, preview_column)], margin=10)
        for title, form in pages.items():
            self.tabs.addTab(create_scroll_area(page := create_column(STRETCH, margin=4)), title)
            insert_widget(page, form, 0)
        insert_widget(self, buttons)
        for widget in (self.figure_selector, self.keep_box):
            widget.setVisible(self._saved is None)
        self.resize(960, 560)

    def _create_width_button(self, width: float, tooltip: str) -> QPushButton:
        def apply_width() -> None:
            self.form.set_values({"width": width})
            self._update_preview()

        button = create_button(tr("{n} mm", n=format_number(width)), apply_width)
        button.setToolTip(tooltip)
        return button

    def _on_figure_selected(self) -> None:
        self.panels_form.set_subplots(self.figure_selector.value)
        self._update_preview()

    def _read_settings(self) -> tuple[list[SubplotSpec], FigureSize, FigureStyle] | None:
        """Return what the forms hold, or None after showing the error if a value is invalid."""
        if not (self.panels_form.labels_form.is_valid and self.form.is_valid):
            self.tabs.setCurrentIndex(0)
            return None
        try:
            size = FigureSize(**{name: self.form.values[name] for name in asdict(FigureSize())})
            if self._is_animated and isinstance(self._source, Checkpoint):
                check_animation(self._source.network, size)
        except WorkbenchError as error:
            self.form.show_error(error)
            self.tabs.setCurrentIndex(0)
            return None
        return self.panels_form.subplots, size, FigureStyle(**self.style_form.values)

    def _update_preview(self) -> None:
        self._debounce_timer.stop()
        if self._is_animated != self._was_animated:
            self._was_animated = self._is_animated
            self.form.set_values({"dpi": GIF_DPI if self._is_animated else FigureSize.dpi})
        if (
            self._panel_count == 1 < len(self.panels_form.subplots)
            and self.form.values["width"] == ONE_COLUMN_MM
        ):
            self.form.set_values({"width": TWO_COLUMNS_MM})
        self._panel_count = len(self.panels_form.subplots)
        self.copy_button.setEnabled(not self._is_animated)
        self.keep_box.setEnabled(self._is_saveable)
        if (settings := self._read_settings()) is None:
            return
        (subplots, size, style), view_context, animated = settings, self._view_context, self._is_animated

        def render_preview(preview_size: FigureSize, job: Job) -> Drawing:
            drawing = render_drawing(subplots, view_context, preview_size, job, style)
            if animated and isinstance(view_context, ViewContext):
                return add_epoch_caption(drawing, view_context.checkpoint)
            return drawing

        self.preview.request_image(render_preview, size, self.form.values["format"] in ("png", "tif", GIF))

    def _on_rendered(self, size_text: str, error: object) -> None:
        self.size_label.setText(size_text)
        self.error_label.show_message(error)
        self.save_button.setEnabled(not error)

    def _copy_figure(self) -> None:
        if (settings := self._read_settings()) is not None:
            subplots, size, style = settings
            copy_figure(self._context, subplots, self._view_context, size, style)
            self.accept()

    def _save_figure(self) -> None:
        if (settings := self._read_settings()) is None:
            return
        (subplots, size, style), file_format = settings, self.form.values["format"]
        view_context, source, saved = self._view_context, self._source, self._saved
        template = saved or SavedFigure(
            source_key=self._source_key or "",
            epoch=get_saved_epoch(source),
            panels=(),
            size=size,
            style=style,
        )

        new_data = view_context.simulation_input if isinstance(view_context, ViewContext) else None
        new_data_key = find_new_data_key(self._context.workspace.project, new_data)

        def create_output(job: Job) -> SavedFigure:
            panels = tuple(to_saved_panel(subplot, source, job) for subplot in subplots)
            return replace(template, panels=panels, size=size, style=style, new_data_key=new_data_key)

        def write_file(path: Path, job: Job) -> None:
            if file_format == GIF and isinstance(view_context, ViewContext):
                write_animation(subplots, view_context, size, path, job, style)
            else:
                write_drawing(render_drawing(subplots, view_context, size, job, style), path, size.dpi)

        if saved and self._saved_key and file_format == _get_format(saved):
            start_rewrite(self._context, {self._saved_key: create_output(Job(""))})
            self.accept()
            return
        name = source.network.name if isinstance(source, Checkpoint) else source.name
        if len(subplots) == 1:
            name += f"_{subplots[0].view_type.key}"
        is_kept = self._is_saveable and self.keep_box.isChecked()
        if export_file(
            self._context,
            saved.name if saved else name,
            tr(_FORMATS[file_format]),
            f".{file_format}",
            write_file,
            create_output=create_output if is_kept else None,
            output_key=self._saved_key,
        ):
            if file_format != GIF:
                set_preference("figure_format", file_format)
            self.accept()


def _get_format(figure: SavedFigure) -> str | None:
    """Return the key in `_FORMATS` of the file of `figure`, or None if there is no such key."""
    suffix = figure.file.path.suffix.lower() if figure.file else ""
    return suffix[1:].replace("tiff", "tif") if suffix in figure.suffixes else None
