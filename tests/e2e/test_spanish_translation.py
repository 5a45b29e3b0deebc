"""Auditing every text of the window in Spanish."""

import re
from dataclasses import astuple, replace
from html import unescape

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

from tests.support.analysis_steps import add_table, get_visible_cards
from tests.support.clipping import is_clipped
from tests.support.lesson_steps import advance_step, get_lesson_state, start_lesson, wait_for_step_completion
from workbench import __version__
from workbench.algorithms.engine.activations import MATLAB_NAMES
from workbench.algorithms.optimisers.trainers import MATLAB_TRAINERS
from workbench.data.examples import EXAMPLES
from workbench.diagnostics.libraries import list_libraries
from workbench.gui.core.translation import apply_language
from workbench.gui.lessons.library import get_user_lesson_directory
from workbench.gui.lessons.reader import read_lesson
from workbench.gui.views.input_space.projection import PRINCIPAL, get_projection
from workbench.gui.widgets.basics import as_rich_text
from workbench.i18n import get_language, set_language, tr
from workbench.resources import get_resource_path

# Zero-width markers, so that marked texts keep their real width.
OPEN, CLOSE = "\u2063", "\u2064"
MEASURED_FONT = "Noto Sans"  # clipping depends on the font, so it is checked only in this one
PROJECTOR_SIZE = 1024, 700  # 1024 × 768, less a title bar and a task bar
# The same in every language: names, Matlab's functions, formulas, keys and the examples' own values.
UNTRANSLATED = set(
    """
    Neural Workbench English Español PNG SVG PDF setosa versicolor virginica
    Pearson Spearman compet
    exp min max argmin argmax tanh abc
    """.split()  # noqa: SIM905
) | {*MATLAB_NAMES.values(), *MATLAB_TRAINERS, "learnwh"}
EXEMPT = re.compile(
    "|".join(
        [
            f"{OPEN}En Matlab: {CLOSE}.*",
            r"\((Ctrl|Alt|Mayús|Esc)[^)]*\)$",  # Qt translates the names of keys
            r"\w+…$",  # what is left of an elided name
            re.escape(__version__),
        ]
    )
)


def add_markers(text):
    """Wrap `text` in markers. Placeholder values stay outside them, so they must be translated separately."""
    return OPEN + re.sub(r"\{\w+\}", CLOSE + r"\g<0>" + OPEN, text) + CLOSE


def to_plain_text(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if "</" in text else text


def iter_widget_texts(widget):
    yield from (widget.toolTip(), widget.statusTip(), widget.accessibleName(), widget.windowTitle())
    if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
        yield widget.text()
    if isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    if isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, QGraphicsView):
        items = (item for item in widget.scene().items() if item.isVisible())
        yield from (item.toPlainText() for item in items if hasattr(item, "toPlainText"))
    if widget.inherits("QHeaderView"):
        model = widget.model()
        yield from (model.headerData(n, widget.orientation()) for n in range(min(widget.count(), 20)))
    elif isinstance(widget, QAbstractItemView):
        for y in range(4, widget.viewport().height(), 20):
            for x in range(4, widget.viewport().width(), 40):
                index = widget.indexAt(QPoint(x, y))
                yield from (index.data(), index.data(Qt.ItemDataRole.ToolTipRole))


class TranslationAuditor:
    """Records texts that are untranslated, have a decimal point, or are clipped."""

    def __init__(self, driver, monkeypatch):
        self.screen = driver.window.size()
        self.driver, self.violations, self.checked_texts, self._painted = driver, {}, set(), []
        lessons = map(
            read_lesson, get_resource_path("lessons").glob("*.toml")
        )  # they carry their own Spanish
        self.allowed_texts = [
            text["es"] for each in lessons for text in (each.title, each.summary, each.section)
        ]
        self.allowed_texts = sorted(
            [*self.allowed_texts, str(get_user_lesson_directory())], key=len, reverse=True
        )
        draw = QPainter.drawText

        def record_text(painter, *arguments):
            self._painted += [each for each in arguments if isinstance(each, str)]
            return draw(painter, *arguments)

        monkeypatch.setattr(QPainter, "drawText", record_text)

    def audit_screen(self, location):
        self.driver.wait_until_idle()
        top = self.driver.dialog or self.driver.window
        top.grab()
        widgets = [widget for widget in (top, *top.findChildren(QWidget)) if widget.isVisible()]
        if top.fontInfo().family() == MEASURED_FONT:
            self.check_layout(location, top, widgets)
        self.check_texts(
            location, [*self._painted, *(text for widget in widgets for text in iter_widget_texts(widget))]
        )
        self._painted = []

    def check_layout(self, location, top, widgets):
        if (size := top.size().expandedTo(top.minimumSizeHint())).expandedTo(self.screen) != self.screen:
            self.violations[f"too large: {size.toTuple()}"] = location
        for widget in filter(is_clipped, widgets):
            text = widget.property("text") or widget.property("currentText") or widget
            self.violations[f"clipped: {text}"] = location

    def audit_menus(self):
        for action in self.driver.window.menuBar().actions():
            self.check_texts("menus", [action.text()])
            self.audit_menu("menus", action.menu())

    def audit_menu(self, location, menu):
        menu.aboutToShow.emit()
        self.check_texts(
            location, [text for action in menu.actions() for text in (action.text(), action.toolTip())]
        )
        for submenu in filter(None, (action.menu() for action in menu.actions() if action.isEnabled())):
            self.audit_menu(location, submenu)

    def check_texts(self, location, texts):
        for text in {text for text in texts if isinstance(text, str)} - self.checked_texts:
            self.checked_texts.add(text)
            rest = re.sub(f"{OPEN}[^{CLOSE}]*({CLOSE}|$)", " ", EXEMPT.sub("", to_plain_text(text)))
            for known in self.allowed_texts:
                rest = rest.replace(known, "")
            if set(re.findall(r"[^\W\d_]{3,}", rest)) - UNTRANSLATED or re.search(r"\d\.\d(?!\d\d\b)", rest):
                self.violations[rest.strip()] = location


@pytest.fixture
def spanish_driver(driver):
    driver.run_command("language_es")
    yield driver
    apply_language("en")


@pytest.fixture
def auditor(spanish_driver, monkeypatch, request):
    spanish_driver.window.resize(*getattr(request, "param", (1366, 768)))
    language = get_language()
    set_language(replace(language, translate=lambda text: add_markers(language.translate(text))))
    spanish_driver.window.rebuild_widgets()
    return TranslationAuditor(spanish_driver, monkeypatch)


def load_example(driver, key):
    driver.run_command("examples", tr(EXAMPLES[key].title))


def audit_views(auditor, location, visited_keys):
    """Audit each view that the first card offers, and the card's menu."""
    for card in get_visible_cards(auditor.driver)[:1]:
        first = card.key
        for key in [key for key in card.view_selector.values if key not in visited_keys]:
            visited_keys.add(key)
            auditor.driver.set_field(card.view_selector, key)
            auditor.audit_screen(f"{location} {key}")
            auditor.audit_menu(location, card.menu)
        auditor.driver.set_field(card.view_selector, first)


def audit_tabs(auditor, location):
    driver, visited_keys = auditor.driver, set()
    tabs = driver.panel.tabs
    driver.panel.settings.form.advanced_button.setChecked(True)
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        page = driver.panel.current_tab
        auditor.audit_screen(f"{location} {page.key}")
        if page.key == "explain":
            driver.run_command("explain_next")
            auditor.audit_screen(f"{location} step")
        if page.key == "analyse":
            topics = [each for each in page.findChildren(QAbstractButton) if each.isCheckable()]
            for n, topic in enumerate(each for each in topics if each.isVisible()):
                driver.click_widget(topic)
                auditor.audit_screen(f"{location} topic {n}")
        if page.key == "train":
            audit_views(auditor, location, visited_keys)


def test_auditor_detects_untranslated_text_and_decimal_points(auditor):
    driver = auditor.driver
    for text in ("Forgotten", tr("Scaling: {name}", name="zscore"), tr("Mean: {value}", value=0.25)):
        driver.workspace.show_message(text)
        auditor.audit_screen("banner")
    assert list(auditor.violations) == ["Forgotten", "zscore", "0.25"]


@pytest.mark.parametrize("auditor", [(1366, 768), PROJECTOR_SIZE], indirect=True, ids=str)
def test_menus_and_dialogs_are_translated_and_unclipped(auditor):
    driver = auditor.driver
    auditor.audit_screen("welcome")
    load_example(driver, "iris")
    auditor.audit_screen("data")
    auditor.audit_menus()
    QApplication.clipboard().setText("x;y\n1,5;2\n2,5;3\n")
    for key in ("paste", "generate", "paint", "lessons", "about"):
        driver.run_command(key)
        if key == "about":  # the names, versions and licences of libraries are not translated
            names = [text for library in list_libraries() for text in astuple(library)]
            names += [driver.dialog.versions_label.text(), "MIT"]
            auditor.checked_texts.update(names, map(as_rich_text, names))
        auditor.audit_screen(key)
        if driver.dialog:
            driver.dialog.reject()
    dialog = driver.open_new_network_dialog("som")
    for entry in dialog.type_list.items:
        dialog.type_list.select_type(entry.kind, entry.variant_key)
        driver.wait_until_idle()
        dialog.form.advanced_button.setChecked(True)
        auditor.audit_screen(f"creator {entry.kind} {entry.variant_key}")
        description = dialog.recipe_form.split.description
        assert description.isHidden() or description.height() >= description.heightForWidth(
            description.width()
        )
    dialog.reject()
    driver.create_network("kmeans")
    driver.train_network()
    auditor.audit_menus()
    driver.run_command("export_figure")
    auditor.audit_screen("figure")
    driver.dialog.reject()
    assert auditor.violations == {}


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("competitive", "course27"),
        ("som", "iris"),
        ("dbscan", "moons"),
        ("hierarchical", "iris"),
        ("mlp", "iris"),
        ("rbf", "wave"),
        ("tree", "iris"),
        ("kmeans", "blobs"),
        ("lvq", "moons"),
        ("cnn", "shapes"),
        ("narx", "tank"),
        ("perceptron", "moons"),
        ("hopfield", "vowels"),
    ],
)
def test_tabs_views_and_report_are_translated_and_unclipped(auditor, kind, data, monkeypatch):
    if kind == "cnn":
        pytest.importorskip("torch")
        monkeypatch.setitem(EXAMPLES, "shapes", replace(EXAMPLES["shapes"], size=24))
    driver = auditor.driver
    load_example(driver, data)
    driver.window.bars.speed_slider.setValue(driver.window.bars.speed_slider.maximum())
    driver.click_widget(
        driver.open_new_network_dialog(kind, **({"epochs": 1} if kind == "cnn" else {})).create_and_train
    )
    driver.wait_for_training()
    audit_tabs(auditor, kind)
    report = driver.stub_file_dialogs("report.html")
    driver.run_command("export", tr("Report (HTML)"))
    page = report.read_text(encoding="utf-8")
    assert 'lang="es"' in page
    body = page[page.index("<body") : page.rindex(tr("Versions"))]
    auditor.check_texts("report", map(unescape, re.split("<[^>]*>", body)))
    assert len(auditor.checked_texts) > 200
    assert auditor.violations == {}


@pytest.mark.parametrize("auditor", [PROJECTOR_SIZE], indirect=True, ids=str)
@pytest.mark.parametrize("kind", ["som", "mlp"])
def test_tabs_are_unclipped_at_low_resolution(auditor, kind):
    driver = auditor.driver
    load_example(driver, "iris")
    driver.create_network(kind, epochs=3)
    driver.train_network()
    audit_tabs(auditor, kind)
    toolbar = driver.window.bars.toolbar
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions())
    assert auditor.violations == {}


@pytest.mark.parametrize("lesson", ["01-step-by-hand", "07-how-many-clusters"])
def test_lesson_is_translated_and_unclipped(auditor, lesson):
    driver, strip = auditor.driver, auditor.driver.window.lesson_strip
    start_lesson(driver, lesson)
    for location, step in enumerate(get_lesson_state(driver).lesson.steps):
        auditor.allowed_texts += re.split(r"\[\[.*?\]\]", step.text["es"] + "[[]]" + step.after.get("es", ""))
        auditor.allowed_texts += [
            each.name["es"] for each in get_lesson_state(driver).lesson.networks.values()
        ]
        auditor.allowed_texts.sort(key=len, reverse=True)
        if step.checks:
            driver.click_widget(strip.perform_button)
        wait_for_step_completion(driver)
        auditor.audit_screen(f"{lesson} {location}")
        advance_step(driver)
    assert auditor.violations == {}


def test_language_change_does_not_interrupt_training(driver):
    load_example(driver, "course27")
    driver.create_network("competitive", "course")
    driver.train_network()
    expected = driver.network.at().model.prototypes_
    driver.run_command("reinitialise")
    driver.window.bars.speed_slider.setValue(0)
    driver.run_command("train")
    (run,) = driver.context.runs.active.values()
    try:
        driver.run_command("language_es")
        assert driver.window.bars.actions["train"].text() == "Entrenar"
        assert list(driver.context.runs.active.values()) == [run]
        assert run.is_playing
        driver.window.bars.speed_slider.setValue(driver.window.bars.speed_slider.maximum())
        driver.wait_for_training()
    finally:
        apply_language("en")
    np.testing.assert_array_equal(driver.network.at().model.prototypes_, expected)


def test_network_notes_are_retranslated(driver):
    add_table(driver, pd.DataFrame({"a": [1, 2, np.nan, 4], "b": [4, 1, 2, 8]}))
    driver.create_network("kmeans", n_clusters=2)
    driver.run_command("language_es")
    texts = [each.text() for each in driver.window.findChildren(QLabel) if each.isVisible()]
    assert any(text.startswith("Celdas vacías omitidas") for text in texts)


def test_principal_axis_names_are_retranslated(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("kmeans")
    names = []
    for language in ("en", "es"):
        driver.run_command(f"language_{language}")
        names.append(get_projection(driver.network.at(), PRINCIPAL, PRINCIPAL).axis_titles[0].split()[0])
    assert names == ["Component", "Componente"]
