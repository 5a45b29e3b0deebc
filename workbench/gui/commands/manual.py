"""The commands that open the manual."""

from PySide6.QtWidgets import QWidget

from workbench.algorithms.registry import get_kind
from workbench.gui.commands.command import Command, Menu, has_network
from workbench.gui.controllers.context import AppContext
from workbench.gui.manual.links import HELP_ICON, HELP_SHORTCUT, open_kind_help, open_manual, open_view_help
from workbench.gui.manual.topics import PANEL_TOPICS, TAB_TOPICS
from workbench.i18n import tr_noop


def _find_focused[Ancestor: QWidget](context: AppContext, widget_type: type[Ancestor]) -> Ancestor | None:
    """Return the visible widget of `widget_type` that contains the keyboard focus."""
    widget: QWidget | None = context.shell.dialog_parent.focusWidget()
    while widget is not None and not isinstance(widget, widget_type):
        widget = widget.parentWidget()
    return widget if widget is not None and widget.isVisible() else None


def _open_network_help(context: AppContext) -> None:
    if network := context.workspace.network:
        open_kind_help(context.shell.dialog_parent, get_kind(type(network.learner).__name__))


def _open_context_help(context: AppContext) -> None:
    """Open the section of the focused card, settings or Command pane; otherwise, of the tab or the panel."""
    from workbench.gui.cards.card import ViewCard
    from workbench.gui.panels.labs.command_pane import CommandPane
    from workbench.gui.panels.network import NetworkPanel
    from workbench.gui.tabs.controls.settings import SettingsSidebar

    window, workspace = context.shell.dialog_parent, context.workspace
    if card := _find_focused(context, ViewCard):
        open_view_help(window, card.key)
    elif _find_focused(context, SettingsSidebar):
        _open_network_help(context)
    elif _find_focused(context, CommandPane):
        open_manual(window, PANEL_TOPICS["command_pane"])
    elif isinstance(panel := context.shell.panel, NetworkPanel):
        open_manual(window, TAB_TOPICS[panel.current_tab.key])
    elif workspace.key is None:
        open_manual(window, PANEL_TOPICS["welcome"])
    else:
        open_manual(window, PANEL_TOPICS["output" if workspace.key in workspace.project.outputs else "data"])


COMMANDS = (
    Command(
        "manual",
        tr_noop("Manual"),
        Menu.HELP,
        1,
        lambda context: open_manual(context.shell.dialog_parent),
        "mdi6.book-open-variant",
    ),
    Command(
        "context_help",
        tr_noop("Help on this screen"),
        Menu.HELP,
        2,
        _open_context_help,
        HELP_ICON,
        HELP_SHORTCUT,
    ),
    Command(
        "network_help",
        tr_noop("Help on this kind of network"),
        Menu.HELP,
        3,
        _open_network_help,
        enabled=has_network,
    ),
)
