"""The list of network types in the creator dialog, grouped by task and searchable by Matlab's names."""

import re
import unicodedata
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from workbench.algorithms.base.variants import Variant
from workbench.algorithms.contract import Capability
from workbench.algorithms.registry import KINDS, get_learner_class
from workbench.gui.core.theme import create_icon, get_current_theme
from workbench.gui.manual.links import HELP_SHORTCUT, create_dialog_help_button, open_kind_help
from workbench.gui.widgets.basics import CommitLineEdit, create_label, create_row, populate_layout
from workbench.i18n import tr, tr_noop

# In display order. A learner belongs to the last group whose capability it has.
_GROUP_TITLES = {
    Capability.NONE: tr_noop("Clustering"),
    Capability.TARGETS: tr_noop("Classification and fitting"),
    Capability.TIME_SERIES: tr_noop("Time series"),
    Capability.MEMORY: tr_noop("Associative memory"),
}


@dataclass(frozen=True)
class NetworkType:
    """An entry of the list: a key of `KINDS`, and the key of one of that learner's variants."""

    kind: str
    variant_key: str = ""

    def get_variant(self, has_numeric_target: bool = False) -> Variant:
        """Return the declaration of the classifier or, with `has_numeric_target`, of the regressor."""
        variants = get_learner_class(self.kind, has_numeric_target).list_variants()
        return next((variant for variant in variants if variant.key == self.variant_key), variants[0])

    @property
    def group(self) -> Capability:
        return [group for group in _GROUP_TITLES if get_learner_class(self.kind).has_capability(group)][-1]

    @property
    def matlab_names(self) -> list[str]:
        names = f"{self.get_variant().matlab} {self.get_variant(True).matlab}"
        return list(dict.fromkeys(re.findall(r"\w+", names)))

    def matches_query(self, query: str) -> bool:
        """Return whether every word of `query` occurs in a name of this type, in either language."""
        titles = self.get_variant().title, _GROUP_TITLES[self.group], self.variant_key or self.kind
        text = _fold_text(" ".join([*titles, *map(tr, titles), *self.matlab_names]))
        return all(word in text for word in _fold_text(query).split())


def _fold_text(text: str) -> str:
    """Return `text` in lower case, without accents and punctuation."""
    return re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", text.replace("-", " ")).casefold())


class NetworkTypeList(QWidget):
    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search_field = CommitLineEdit(placeholderText=tr("Search, e.g. newff"), clearButtonEnabled=True)
        self.search_field.setAccessibleName(tr("Search by name, or by Matlab's name"))
        self.search_field.setToolTip(self.search_field.accessibleName())
        self.list_widget = QListWidget()
        self.list_widget.setIconSize(QSize(18, 18))
        self.list_widget.setWordWrap(True)
        self.list_widget.setObjectName("networkTypes")
        self.list_widget.setAccessibleName(tr("Kind"))
        self.list_widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list_widget.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.no_match_label = create_label(tr("No network has that name."), "muted", wrap=True)
        self.items: dict[NetworkType, QListWidgetItem] = {}
        self._headings: dict[Capability, QListWidgetItem] = {}
        network_types = [
            NetworkType(kind, variant.key)
            for kind in KINDS
            for variant in get_learner_class(kind).list_variants()
        ]
        for group in _GROUP_TITLES:
            self._add_group(group, [entry for entry in network_types if entry.group == group])
        self.current = network_types[0]
        self.help_button = create_dialog_help_button(lambda: open_kind_help(self, self.current.kind))
        self.help_button.setToolTip(f"{tr('Help on this kind of network')} ({HELP_SHORTCUT})")
        search_row = create_row(self.search_field, self.help_button, spacing=2)
        populate_layout(QVBoxLayout(self), [search_row, self.no_match_label, self.list_widget], 4)
        self.no_match_label.hide()
        self.search_field.textChanged.connect(self._apply_query)
        self.list_widget.currentItemChanged.connect(self._on_item_selected)

    def select_type(self, kind: str, variant_key: str = "") -> None:
        """Select the variant `variant_key` of `kind`; by default, its first."""
        variant_key = NetworkType(kind, variant_key).get_variant().key
        self.list_widget.setCurrentItem(self.items[NetworkType(kind, variant_key)])

    def _add_group(self, group: Capability, network_types: list[NetworkType]) -> None:
        heading = self._headings[group] = QListWidgetItem(tr(_GROUP_TITLES[group]), self.list_widget)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        (font := self.font()).setBold(True)
        heading.setFont(font)
        heading.setForeground(QColor(get_current_theme().muted))
        heading.setHidden(not network_types)
        for entry in network_types:
            variant = entry.get_variant()
            icon = create_icon(variant.icon or get_learner_class(entry.kind).icon, get_current_theme().accent)
            item = self.items[entry] = QListWidgetItem(icon, tr(variant.title), self.list_widget)
            if entry.matlab_names:
                item.setToolTip(tr("In Matlab: {name}", name=", ".join(entry.matlab_names)))

    def _apply_query(self, query: str) -> None:
        """Hide the types that do not match. The selection moves to an exact name, or off a hidden type."""
        matches = [entry for entry in self.items if entry.matches_query(query)]
        exact_matches = [entry for entry in matches if query.strip().lower() in entry.matlab_names]
        if (candidates := exact_matches or matches) and self.current not in candidates:
            self.select_type(candidates[0].kind, candidates[0].variant_key)
        for entry, item in self.items.items():
            item.setHidden(entry not in matches)
        for group, heading in self._headings.items():
            heading.setHidden(all(entry.group != group for entry in matches))
        self.no_match_label.setVisible(not matches)
        self.list_widget.scrollToItem(self.items[self.current])

    def _on_item_selected(self, selected_item: QListWidgetItem | None) -> None:
        entry = next((entry for entry, item in self.items.items() if item is selected_item), self.current)
        if entry != self.current:
            self.current = entry
            self.selection_changed.emit()
