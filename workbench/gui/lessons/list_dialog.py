"""The dialog that lists the lessons."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QVBoxLayout

from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.lessons.library import SUFFIXES, get_user_lesson_directory, list_lesson_files
from workbench.gui.lessons.runner import LessonRunner
from workbench.gui.lessons.text import localise_text
from workbench.gui.widgets.basics import (
    STRETCH,
    as_rich_text,
    create_button,
    create_card,
    create_label,
    create_row,
    populate_layout,
)
from workbench.gui.widgets.prompts import Dialog, ask_open_path
from workbench.i18n import tr


def open_lesson_file(context: AppContext, runner: LessonRunner) -> bool:
    """Ask for a lesson file and open it in `runner`. Return whether one was chosen."""
    if path := ask_open_path(context.shell.dialog_parent, tr("Open a lesson file"), tr("Lessons"), SUFFIXES):
        runner.open_lesson(path)
    return path is not None


class LessonListDialog(Dialog):
    """Lists the lesson files by section. An invalid one is shown with its error message."""

    def __init__(self, context: AppContext, runner: LessonRunner) -> None:
        super().__init__(context.shell.dialog_parent, tr("Lessons"))
        self._context, self._runner = context, runner
        self.lesson_paths: dict[QTreeWidgetItem, Path] = {}
        self._section_items: dict[str, QTreeWidgetItem] = {}
        self.list = QTreeWidget(columnCount=2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setItemsExpandable(False)
        self.list.setIndentation(10)
        self.list.setStyleSheet(
            "QTreeView::item { padding: 1px 3px; }"
        )  # the built-in lessons fit unscrolled
        self.list.setAccessibleName(tr("Lessons"))
        for number, path in enumerate(list_lesson_files(), 1):
            self._add_lesson_item(number, path)
        self.list.expandAll()
        self.list.resizeColumnToContents(0)
        self.list.setCurrentItem(next(iter(self.lesson_paths)))
        self.list.itemDoubleClicked.connect(self._start_selected_lesson)
        start_button = create_button(tr("Start the lesson"), self._start_selected_lesson, primary=True)
        hint = tr(
            "To add a lesson to this list, put its file in {folder}", folder=get_user_lesson_directory()
        )
        open_button = create_button(tr("Open a lesson file…"), self._open_file, "mdi6.folder-open-outline")
        parts = [
            create_label(
                tr("A lesson sets the window up and follows what you do. Your own work stays as it is.")
            ),
            create_card(self.list, margin=6),
            create_label(hint, "muted", wrap=True),
            create_row(open_button, STRETCH, create_button(tr("Cancel"), self.reject), start_button),
        ]
        populate_layout(QVBoxLayout(self), parts, 10, 14)
        self.resize(940, 680)

    def _add_lesson_item(self, number: int, path: Path) -> None:
        from workbench.gui.lessons.reader import read_lesson

        theme = get_current_theme()
        try:
            lesson = read_lesson(path)
            title, summary, section = map(localise_text, (lesson.title, lesson.summary, lesson.section))
            icon = create_icon("mdi6.school-outline", theme.accent)
        except WorkbenchError as error:
            title, summary, section = path.name, str(error), ""
            icon = create_icon("mdi6.alert-circle", theme.error)
        section_item = self._get_section_item(section or tr("Your lessons"))
        item = QTreeWidgetItem(section_item, [f"{number}.  {title}    ", summary])
        item.setIcon(0, icon)
        item.setToolTip(1, as_rich_text(summary))
        item.setForeground(1, QColor(theme.muted))
        self.lesson_paths[item] = path

    def _get_section_item(self, title: str) -> QTreeWidgetItem:
        """Return the heading `title`, which is appended to the list on first use."""
        if title not in self._section_items:
            item = self._section_items[title] = QTreeWidgetItem(self.list, [title])
            (font := self.list.font()).setBold(True)
            item.setFont(0, font)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setFirstColumnSpanned(True)
        return self._section_items[title]

    def _start_selected_lesson(self) -> None:
        if (item := self.list.currentItem()) is not None and item in self.lesson_paths:  # not a heading
            self._runner.open_lesson(self.lesson_paths[item])
            self.accept()

    def _open_file(self) -> None:
        if open_lesson_file(self._context, self._runner):
            self.accept()
