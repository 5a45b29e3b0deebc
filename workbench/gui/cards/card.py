"""A card hosts one view, prepares it off the GUI thread, and lets the user switch to another view."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.arrays import Array
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import CoalescingRunner, JobAbortedError, get_job_manager
from workbench.gui.core.theme import get_current_theme
from workbench.gui.dialogs.figure_export import FigureExportDialog, copy_figure
from workbench.gui.export.animation import has_trained_epochs
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.manual.links import open_view_help
from workbench.gui.views.base import View, ViewContext, ViewOption, advance_drawing, get_applicable_views
from workbench.gui.views.input_space.view import SpaceView
from workbench.gui.widgets.basics import (
    STRETCH,
    ActionButton,
    ValueComboBox,
    clear_layout,
    create_button,
    create_column,
    create_label,
    create_row,
    create_tool_button,
    populate_layout,
)
from workbench.gui.widgets.progress import JobProgressOverlay
from workbench.i18n import tr
from workbench.project.outputs.figure_settings import TWO_COLUMNS_MM, FigureSize

if TYPE_CHECKING:
    from workbench.project.network import Network

_MARGIN = 5


class ViewCard(QFrame):
    """Hosts one `View`, with a view selector, the view's options and an export menu."""

    enlarge_toggled = Signal()
    view_switched = Signal()  # the user selected another view
    has_sample_tools = True  # whether an input-space view shows the tools that add and erase samples

    def __init__(self, context: AppContext, enlargeable: bool = True) -> None:
        super().__init__()
        self._context = context
        self._view_type: type[View] | None = None
        self.view: View | None = None
        self.view_context: ViewContext | None = None
        self._drawn_context: ViewContext | None = None
        self.option_overrides: dict[str, Any] = {}
        self.option_boxes: dict[str, ValueComboBox] = {}
        self._options: tuple[ViewOption, ...] = ()
        self._prepare_runner = CoalescingRunner(self)
        self._draw_steps: Iterator[None] | None = None
        self._next_draw_steps: Iterator[None] | None = None
        self._token = object()
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.view_selector = ValueComboBox(role="heading")
        self.view_selector.setAccessibleName(tr("View"))
        self.view_selector.activated.connect(self._on_view_selected)
        self.menu = QMenu(self)
        self._submenus: list[QMenu] = []
        self.menu.aboutToShow.connect(self._populate_menu)
        menu_button = create_tool_button("mdi6.dots-horizontal", tr("Options and export"), lambda: None)
        menu_button.setMenu(self.menu)
        menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        enlarge_button = create_tool_button(
            "mdi6.arrow-expand", tr("Enlarge or restore"), self.enlarge_toggled.emit
        )
        self.sample_buttons = {
            key: ActionButton(context.shell.get_action(key)) for key in ("add_samples", "erase_samples")
        }
        self.message = create_label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout(body := QWidget())
        self._is_suspended = False  # the user has cancelled this view, so later epochs do not compute it
        self.retry_button = create_button(tr("Compute again"), self._restart_view)
        self.retry_button.hide()
        self._message_page = create_column(
            STRETCH, self.message, create_row(STRETCH, self.retry_button, STRETCH), STRETCH
        )
        self._stack.addWidget(self._message_page)
        self.progress: JobProgressOverlay | None = None  # created for the first slow job
        get_job_manager().changed.connect(self._update_progress)
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._footer = QHBoxLayout(footer := QWidget())
        populate_layout(self._footer, [], 0)
        self._footer.setAlignment(Qt.AlignmentFlag.AlignLeft)
        header = create_row(
            self.view_selector, STRETCH, *self.sample_buttons.values(), enlarge_button, menu_button, spacing=0
        )
        populate_layout(QVBoxLayout(self), [header, body, footer], 0, _MARGIN)
        enlarge_button.setVisible(enlargeable)
        self.destroyed.connect(partial(context.runs.pending_draws.discard, self._token))

    @property
    def key(self) -> str | None:
        return None if self._view_type is None else self._view_type.key

    def set_view_context(self, view_context: ViewContext, key: str) -> None:
        """Show the view `key` for `view_context`. Option overrides are reset if the view or inputs change."""
        views = self._get_view_types(view_context.checkpoint.network)
        self.view_selector.set_choices((name, tr(view.title)) for name, view in views.items())
        self.view_selector.select_value(key)
        if (
            self.view_context is not None
            and self.view_context.checkpoint.task.encoder.names != view_context.checkpoint.task.encoder.names
        ):
            self.option_overrides = {}
        network_name = self.view_context and self.view_context.checkpoint.network.name
        if self._view_type is not views[key] or network_name != view_context.checkpoint.network.name:
            self._discard_slow_job()
        self.view_context = view_context
        if self._view_type is not views[key]:
            self._view_type, self.option_overrides = views[key], {}
        if self.view is not None:
            self._build_view()
        else:  # deferred like a job's result, so that only one first view is built per event loop iteration
            self._context.runs.pending_draws.add(self._token)
            self._prepare_runner.request_job(lambda _: None, self._build_view, self._show_error)

    def set_option(self, key: str, value: Any) -> None:
        """Override the view's option `key` with `value`, and redraw."""
        self.option_overrides.pop(key, None)  # reinserted last, because the order of overrides can matter
        self.option_overrides[key] = value
        self._discard_slow_job()
        self.refresh_view()

    def get_option_values(self) -> dict[str, Any]:
        """Return the value of each of the view's options, with the user's overrides applied."""
        return (
            {}
            if self.view is None or self.view_context is None
            else self.view.resolve_options(self.view_context.checkpoint, self.option_overrides)
        )

    def to_subplot(self) -> SubplotSpec | None:
        """Return the view with its options and zoom, for export; None before the view is built."""
        return None if self.view is None else SubplotSpec.from_view(self.view, self.option_overrides)

    def refresh_view(self) -> None:
        """Prepare the view in a job, then draw it."""
        view, view_context = self.view, self.view_context
        if view is None or view_context is None:
            return
        for button in self.sample_buttons.values():
            button.setVisible(self.has_sample_tools and isinstance(view, SpaceView) and button.isEnabled())
        option_values = self.get_option_values()
        self._show_options(view.get_options(view_context.checkpoint), option_values)
        if self._is_suspended:
            return
        option_values |= view.get_state()
        self._context.runs.pending_draws.add(self._token)
        self._prepare_runner.request_job(
            lambda _: view.prepare_data(view_context, option_values),
            partial(self._draw_view, view, view_context),
            self._show_error,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_options()

    def _get_view_types(self, network: Network) -> Mapping[str, type[View]]:
        return get_applicable_views(network)

    def _update_progress(self) -> None:
        if self.progress is None and self._prepare_runner.get_displayed_job():
            self.progress = JobProgressOverlay(self, self._prepare_runner)
        if self.progress is not None:
            self.progress.update_progress()

    def _discard_slow_job(self) -> None:
        """Stop a slow job whose result is outdated, and end a suspension."""
        self._is_suspended = False
        if self._prepare_runner.get_displayed_job():
            self._prepare_runner.cancel()

    def _restart_view(self) -> None:
        self._discard_slow_job()
        self._build_view()

    def _build_view(self, _: None = None) -> None:
        if self._view_type is not None and type(self.view) is not self._view_type:
            self._install_view(self._view_type(get_current_theme()))
        self.refresh_view()

    def _install_view(self, view: View) -> None:
        self._prepare_runner.cancel()
        self._draw_steps = self._next_draw_steps = None
        if self.view is not None:
            self._stack.removeWidget(self.view)
            self.view.deleteLater()
        self.view = view
        self._stack.addWidget(view)
        self._stack.setCurrentWidget(view)
        if isinstance(view, SpaceView):
            self._context.sample_tool.register_view(view)
        view.invalidated.connect(self.refresh_view, Qt.ConnectionType.QueuedConnection)
        view.rows_selected.connect(self._select_rows)
        view.edit_requested.connect(self._on_edit_requested)
        view.annotation_requested.connect(self._apply_annotations)

    def _on_edit_requested(self, title: str, apply: Callable[[Network], Network], gesture: object) -> None:
        """Ignore an edit made on the drawing of a network that is no longer the card's network."""
        drawn_context, view_context = self._drawn_context, self.view_context
        if (
            drawn_context
            and view_context
            and drawn_context.checkpoint.network.name == view_context.checkpoint.network.name
        ):
            self._apply_edit(title, apply, gesture)

    def _draw_view(self, view: View, view_context: ViewContext, prepared: Any) -> None:
        self._drawn_context = view_context
        self._show_page(view)
        self._next_draw_steps = view.iter_draw_steps(prepared)
        if self._draw_steps is None:  # otherwise it follows the drawing in progress
            self._start_next_drawing()

    def _start_next_drawing(self) -> None:
        self._draw_steps, self._next_draw_steps = self._next_draw_steps, None
        if self._draw_steps is not None:
            self._continue_drawing(self._draw_steps)

    def _continue_drawing(self, steps: Iterator[None]) -> None:
        if steps is not self._draw_steps:
            return
        self._draw_steps = None  # stays so if a step raises
        self._context.runs.pending_draws.discard(self._token)
        if not advance_drawing(steps):
            self._start_next_drawing()
            return
        self._draw_steps = steps
        self._context.runs.pending_draws.add(self._token)
        get_job_manager().call_later(self, partial(self._continue_drawing, steps))

    def _show_error(self, error: WorkbenchError) -> None:
        self._is_suspended = isinstance(error, JobAbortedError)
        if self._is_suspended:
            self._prepare_runner.cancel()
        self.message.setText(str(error))
        self.retry_button.setVisible(self._is_suspended)
        self._show_page(self._message_page)

    def _show_page(self, page: QWidget) -> None:
        self._context.runs.pending_draws.discard(self._token)
        self._stack.setCurrentWidget(page)
        if self.progress is not None:
            self.progress.hide()

    def _on_view_selected(self) -> None:
        if self.view_context is not None:
            self.set_view_context(self.view_context, self.view_selector.value)
            self.view_switched.emit()

    def _select_rows(self, rows: Array) -> None:
        # `rows` refer to the drawn context, which may be older than the current one.
        if self._drawn_context is not None:
            training_data = self._drawn_context.checkpoint.task
            self._context.workspace.select_rows(training_data.dataset, training_data.rows[rows])

    def _apply_edit(self, title: str, apply: Callable[[Network], Network], gesture: object) -> None:
        self._context.edits.submit_edit(title, apply, gesture=gesture)

    def _apply_annotations(self, title: str, annotations: dict[str, Any], gesture: object) -> None:
        self._context.edits.annotate_network(title, gesture, **annotations)

    def _show_options(self, options: tuple[ViewOption, ...], option_values: dict[str, Any]) -> None:
        if options != self._options:
            self._options, self.option_boxes = options, {}
            clear_layout(self._footer)
            for option in (option for option in options if option.is_prominent):
                combo_box = self.option_boxes[option.key] = ValueComboBox(option.choices, "option")
                combo_box.setAccessibleName(option.title)
                combo_box.activated.connect(partial(self._on_option_selected, option.key))
                labelled_box = create_row(create_label(" " + option.title, "heading"), combo_box, spacing=2)
                self._footer.addWidget(labelled_box, 0, Qt.AlignmentFlag.AlignLeft)
        for key, combo_box in self.option_boxes.items():
            combo_box.select_value(option_values[key])
        self._arrange_options()

    def _arrange_options(self) -> None:
        """Lay out the option selectors horizontally if they fit, otherwise vertically."""
        labelled_boxes = (combo_box.parentWidget() or combo_box for combo_box in self.option_boxes.values())
        fits_one_row = (
            sum(labelled_box.sizeHint().width() for labelled_box in labelled_boxes)
            <= self.contentsRect().width() - 2 * _MARGIN
        )
        self._footer.setDirection(
            QHBoxLayout.Direction.LeftToRight if fits_one_row else QHBoxLayout.Direction.TopToBottom
        )

    def _on_option_selected(self, key: str, *_: object) -> None:
        self.set_option(key, self.option_boxes[key].value)

    def _populate_menu(self) -> None:
        while self._submenus:
            self._submenus.pop().deleteLater()
        self.menu.clear()
        option_values = self.get_option_values()
        for option in (option for option in self._options if not option.is_prominent):
            menu = self.menu
            if option.choices:
                self._submenus.append(menu := self.menu.addMenu(option.title))
            for value, text in option.choices or ((not option_values[option.key], option.title),):
                action = menu.addAction(text.replace("&", "&&"))
                action.setCheckable(True)
                action.setChecked(value == option_values[option.key] if option.choices else not value)
                action.triggered.connect(lambda *_, key=option.key, value=value: self.set_option(key, value))
        self.menu.addSeparator()
        self.menu.addAction(tr("Copy figure"), self._copy_figure)
        self.menu.addAction(tr("Export figure…"), partial(self._open_export_dialog, False))
        if self.view_context is not None and has_trained_epochs(self.view_context.checkpoint.network):
            self.menu.addAction(tr("Export animation…"), partial(self._open_export_dialog, True))
        self.menu.addSeparator()
        self.menu.addAction(tr("Help on this view"), lambda: open_view_help(self, self.key))

    def _copy_figure(self) -> None:
        if self.view_context is not None and (subplot := self.to_subplot()):
            copy_figure(self._context, [subplot], self.view_context, FigureSize(TWO_COLUMNS_MM))

    def _open_export_dialog(self, animated: bool) -> None:
        if self.view_context is not None and (subplot := self.to_subplot()):
            FigureExportDialog(
                self._context, self.view_context, [(tr(subplot.view_type.title), [subplot])], animated
            ).open()
