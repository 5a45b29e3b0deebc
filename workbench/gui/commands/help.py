"""The Help menu."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench.gui.commands.command import Command, CommandContext, Menu, MenuEntries
from workbench.gui.controllers.context import AppContext
from workbench.gui.controllers.demos import start_demo
from workbench.gui.core.error_log import copy_bug_report, get_log_directory
from workbench.gui.lessons.list_dialog import LessonListDialog, open_lesson_file
from workbench.i18n import tr, tr_noop
from workbench.project.demos import DEMOS


def _list_demos(context: AppContext) -> MenuEntries:
    return [(tr(demo.title), partial(start_demo, context, demo)) for demo in DEMOS.values()]


def _open_lessons_dialog(context: CommandContext) -> None:
    LessonListDialog(context, context.lessons).open()


def _open_lesson_file(context: CommandContext) -> None:
    open_lesson_file(context, context.lessons)


def _copy_bug_report(context: AppContext) -> None:
    message = tr("The details are on the clipboard. Paste them in your report.")
    copy_bug_report(context, partial(context.workspace.show_message, message))


def _open_log_directory(context: AppContext) -> None:
    directory = get_log_directory()
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(directory)):
        context.workspace.show_message(tr("The log files are in {path}.", path=directory))


def _show_about(context: AppContext) -> None:
    from workbench.gui.dialogs.about import AboutDialog

    AboutDialog(context.shell.dialog_parent).open()


_create_lesson_command = partial(Command, menu=Menu.HELP, submenu=tr_noop("This lesson"))

COMMANDS = (
    Command(
        "lessons", tr_noop("Lessons…"), Menu.HELP, 110, _open_lessons_dialog, "mdi6.school-outline", "Ctrl+L"
    ),
    Command("open_lesson", tr_noop("Open a lesson file…"), Menu.HELP, 120, _open_lesson_file),
    _create_lesson_command(
        "lesson_next",
        tr_noop("Next"),
        rank=130,
        run=lambda context: context.lessons.go_to_next_step(),
        shortcut="Ctrl+.",
        enabled=lambda context: context.lessons.state and context.lessons.state.can_advance,
    ),
    _create_lesson_command(
        "lesson_back",
        tr_noop("Back"),
        rank=131,
        run=lambda context: context.lessons.go_to_previous_step(),
        shortcut="Ctrl+,",
        enabled=lambda context: context.lessons.state and context.lessons.state.step_index,
    ),
    _create_lesson_command(
        "lesson_do",
        tr_noop("Do it for me"),
        rank=132,
        run=lambda context: context.lessons.perform_step(),
        shortcut="Shift+F1",
        enabled=lambda context: context.lessons.state and context.lessons.state.can_perform_step,
    ),
    _create_lesson_command(
        "lesson_close",
        tr_noop("Close"),
        rank=133,
        run=lambda context: context.lessons.close_lesson(),
        enabled=lambda context: context.lessons.state,
    ),
    Command(
        "demos",
        tr_noop("Watch an example"),
        Menu.HELP,
        140,
        icon="mdi6.play-circle-outline",
        entries=_list_demos,
    ),
    Command(
        "bug_report",
        tr_noop("Copy details for a bug report"),
        Menu.HELP,
        800,
        _copy_bug_report,
        "mdi6.bug-outline",
    ),
    Command("log_directory", tr_noop("Open the log folder"), Menu.HELP, 810, _open_log_directory),
    Command(
        "about", tr_noop("About Neural Workbench"), Menu.HELP, 900, _show_about, "mdi6.information-outline"
    ),
)
