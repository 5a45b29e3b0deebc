"""The About dialog: the versions, and the licences of the program and of its libraries."""

import platform
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, qVersion
from PySide6.QtWidgets import (
    QHeaderView,
    QLabel,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from workbench import __version__
from workbench.gui.core.jobs import CoalescingRunner, get_job_manager
from workbench.gui.core.theme import create_application_icon
from workbench.gui.widgets.basics import (
    STRETCH,
    as_rich_text,
    create_button,
    create_card,
    create_column,
    create_label,
    create_row,
    populate_layout,
)
from workbench.gui.widgets.prompts import Dialog
from workbench.i18n import tr
from workbench.resources import get_document_path


@dataclass(frozen=True)
class _LicenceEntry:
    cells: list[str]  # the name, the version and the licence's name
    read_text: Callable[[], str]


def _read_licence_file(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _list_licence_entries() -> list[_LicenceEntry]:
    from workbench.diagnostics.libraries import list_bundled_licences, list_libraries

    own_licence = partial(_read_licence_file, get_document_path("LICENSE"))
    return [
        _LicenceEntry(["Neural Workbench", __version__, "MIT"], own_licence),
        *(
            _LicenceEntry([item.name, item.version, item.licence], item.read_licence_text)
            for item in list_libraries()
        ),
        *(
            _LicenceEntry([path.name.removesuffix(".txt")], partial(_read_licence_file, path))
            for path in list_bundled_licences()
        ),
    ]


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("About Neural Workbench"))
        self._entries: list[_LicenceEntry] = []
        self._text_runner = CoalescingRunner(self)
        self.components = QTreeWidget()
        self.components.setRootIsDecorated(False)
        self.components.setHeaderLabels([tr("Name"), tr("Version"), tr("Licence")])
        self.components.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.components.setColumnWidth(0, 170)
        self.components.currentItemChanged.connect(self._load_licence_text)
        self.licence_text = QPlainTextEdit(readOnly=True)
        self.licence_text.setAccessibleName(tr("Licence"))
        summary = tr("Neural Workbench {version}. Free software under the MIT licence.", version=__version__)
        self.versions_label = create_label(
            f"Python {platform.python_version()} · Qt {qVersion()} · {platform.platform(terse=True)}", "muted"
        )
        heading = create_column(
            create_label("Neural Workbench", "display"),
            create_label(summary),
            self.versions_label,
            spacing=2,
        )
        qt_notice = tr(
            "This program uses Qt and PySide6, © The Qt Company and others, under the GNU Lesser General "
            "Public License, version 3 (gnu.org/licenses/lgpl-3.0). They are separate, unmodified libraries, "
            "which you may replace with your own builds. Their source code is at download.qt.io."
        )
        list_card = create_card(self.components, margin=4)
        list_card.setFixedWidth(380)
        icon_label = QLabel(pixmap=create_application_icon().pixmap(QSize(72, 72)))
        layout = QVBoxLayout(self)
        widgets = [
            create_row(icon_label, heading, STRETCH, spacing=14),
            create_row(list_card, self.licence_text),
            create_label(qt_notice, "muted", wrap=True),
            create_row(STRETCH, create_button(tr("Close"), self.accept, primary=True)),
        ]
        populate_layout(layout, widgets, 12, 16)
        layout.setStretch(1, 1)
        self.resize(1000, 620)
        get_job_manager().start_job(self, lambda _: _list_licence_entries(), self._show_entries)

    def _show_entries(self, entries: list[_LicenceEntry]) -> None:
        self._entries = entries
        for entry in entries:
            item = QTreeWidgetItem(self.components, entry.cells)
            for column, text in enumerate(entry.cells):
                item.setToolTip(column, as_rich_text(text))
        self.components.setCurrentIndex(self.components.model().index(0, 0))

    def _load_licence_text(self, item: QTreeWidgetItem) -> None:
        entry = self._entries[self.components.indexOfTopLevelItem(item)]
        self._text_runner.request_job(lambda _: entry.read_text(), self.licence_text.setPlainText)
