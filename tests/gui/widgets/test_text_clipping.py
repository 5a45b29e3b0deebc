"""Text is not clipped misleadingly, and legends and combo boxes show the current state."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

import workbench
from tests.support.clipping import is_clipped
from tests.support.figures import draw_view, find_marks, train_example
from workbench.algorithms import registry
from workbench.data.dataset import Dataset, Role
from workbench.gui.core.jobs import Job
from workbench.gui.core.translation import apply_language
from workbench.gui.export.drawing import TextPrimitive
from workbench.gui.export.figure import FigureSize, render_drawing
from workbench.gui.export.recording import record_painting
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.views.base import ViewContext, get_applicable_views
from workbench.gui.widgets.basics import ValueComboBox
from workbench.gui.widgets.frame_table import FrameTable
from workbench.gui.widgets.learner_form import LearnerForm
from workbench.gui.widgets.number_delegate import NumberDelegate
from workbench.gui.widgets.sortable_table import SortableTable
from workbench.gui.widgets.text_elision import elide_text
from workbench.project.analysis import cluster_map, renamed_cluster
from workbench.project.network import Network

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def clustered_som():
    columns = [f"Solute {letter} (mg/L)" for letter in "abcdefghijklmn"]
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(-5, 0.6, (240, 14)), columns=columns)
    dataset = Dataset("wells", frame, dict.fromkeys(columns, Role.INPUT))
    network = Network.create("net", workbench.SOM(rows=8, cols=10, epochs=5), dataset).trained()
    return renamed_cluster(cluster_map(network.at(), n_clusters=4), 0, "Saline coastal water")


def get_unclipped_texts(layers):
    """Return the texts in `layers`, asserting that none with digits is clipped horizontally."""
    text_marks = [
        (mark, layer.clip) for layer in layers for mark in layer.primitives if isinstance(mark, TextPrimitive)
    ]
    numbers = [(mark, clip) for mark, clip in text_marks if any(map(str.isdigit, mark.text))]
    clipped = [m.text for m, clip in numbers if (m.bounds & clip).width() < m.bounds.width() - 0.5]
    assert clipped == []
    return [mark.text for mark, _ in text_marks]


def get_painted_texts(widget):
    QApplication.processEvents()
    origin = widget.rect().topLeft()
    return get_unclipped_texts(
        record_painting(widget.size(), lambda painter, _: widget.render(painter, origin)).build_layers()
    )


def test_eliding_never_truncates_numbers():
    metrics, text = QFontMetrics(QApplication.font()), "Above -2.31e-05: 1,239 rows"
    for at_start in (False, True):
        shown = {elide_text(text, metrics, width, at_start) for width in range(400)}
        words = {word.strip("…:") for each in shown for word in each.split()}
        assert {word for word in words if any(map(str.isdigit, word))} == {"-2.31e-05", "1,239"}
        assert len(shown) > 8


def test_table_never_clips_numbers_at_any_width_or_scroll(qtbot):
    qtbot.addWidget(table := FrameTable())
    table.show_frame(pd.DataFrame({"a": [0.6268], "b": [-1234.5], "c": [98765]}))
    table.show()
    texts = set()
    for width in range(90, 330, 7):
        table.resize(width, 120)
        for offset in (0, 25, 50):
            table.horizontalScrollBar().setValue(offset)
            texts.update(get_painted_texts(table.viewport()))
    assert {text for text in texts if text.strip("….")} == {"0.6268", "-1234.5", "98765"}


def test_column_widens_for_long_number_after_scroll(qtbot):
    qtbot.addWidget(table := FrameTable())
    table.show_frame(pd.DataFrame({"a": [1] * 99 + [123456789012345678]}))
    table.show()
    table.scrollToBottom()
    table.grab()
    assert "123456789012345678" in get_painted_texts(table.viewport())


@pytest.mark.parametrize("names", [range(12_345), ["a long name", "b"]], ids=["numbered", "named"])
def test_row_headers_are_not_clipped(names, qtbot):
    qtbot.addWidget(table := FrameTable())
    table.show_frame(pd.DataFrame({"a": 1}, index=names))
    table.show()
    header = table.verticalHeader()
    assert header.width() >= header.sectionSizeFromContents(0).width()
    assert header.width() >= header.sectionSizeFromContents(len(names) - 1).width()


@pytest.mark.parametrize("width", [175, 120])
def test_table_subplot_is_not_clipped(clustered_som, width):
    panels = [
        SubplotSpec(get_applicable_views(clustered_som)[key])
        for key in ("umatrix", "hits", "clusters", "unusual")
    ]
    drawing = render_drawing(panels, ViewContext(clustered_som.at()), FigureSize(width=width), Job(""))
    texts = get_unclipped_texts(drawing.layers)
    assert "value" in texts
    assert not any(text.startswith("…") for text in texts)
    assert width < 175 or "contribution" in texts


def test_narrow_profile_figure_shows_full_cluster_name(clustered_som):
    words = " ".join(
        mark.text for mark in find_marks(draw_view(clustered_som, "profiles", width=85), TextPrimitive)
    )
    assert "1 Saline coastal water" in words


@pytest.mark.parametrize("width", [85, 130, 175])
def test_component_plane_scale_labels_do_not_overlap(clustered_som, width):
    values = [
        mark
        for mark in find_marks(draw_view(clustered_som, "planes", width=width), TextPrimitive)
        if mark.text[0].isdigit()
    ]
    assert len(values) >= 2 * 14
    for first, second in combinations(values, 2):
        gap = first.bounds.height() / 2
        assert not first.bounds.adjusted(-gap, 0, gap, 0).intersects(second.bounds)


def test_fit_legend_shows_symbol_per_set():
    texts = [
        mark.text
        for mark in find_marks(
            draw_view(train_example("wave", "RBFRegressor"), "fit", width=175), TextPrimitive
        )
    ]
    symbols = [texts[texts.index(name) - 1] for name in ("Training", "Validation")]
    assert symbols == ["●", "▲"]


def test_new_network_shows_training_tab(driver):
    driver.run_command("demos", "Iris")
    driver.wait_for_training()
    driver.open_tab("simulate")
    driver.create_network("kmeans")
    assert driver.panel.current_tab.key == "simulate"
    driver.click_widget(driver.open_new_network_dialog("kmeans").create_and_train)
    assert driver.panel.current_tab.key == "train"
    driver.wait_for_training()
    driver.open_tab("analyse")
    driver.run_command("demos", "Iris")
    assert driver.panel.current_tab.key == "train"
    driver.wait_for_training()


@pytest.mark.parametrize("change", [{"radius": 0}, {"epochs": 7}, {"rows": 3}], ids=str)
@pytest.mark.parametrize("preset", ["course", "analysis"])
def test_parameter_change_clears_preset_selection(driver, preset, change):
    driver.run_command("examples", "Iris")
    driver.create_network("som", preset, random_state=5)
    form = driver.panel.settings.form
    assert form.presets.value == preset
    driver.fill_form(form, **change)
    assert form.presets.value is None
    driver.run_command("undo")
    assert form.presets.value == preset


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("kind", ["mlp", "hierarchical", "tree"])
def test_combo_box_text_is_not_clipped_at_low_resolution(driver, request, kind, language):
    driver.run_command("examples", "Iris")
    driver.create_network(kind)
    request.addfinalizer(lambda: apply_language("en"))
    driver.run_command(f"language_{language}")
    driver.window.resize(1024, 700)
    driver.wait_until_idle()
    driver.panel.settings.form.advanced_button.setChecked(True)
    driver.open_tab("simulate")
    choices = [each for each in driver.window.findChildren(QWidget) if isinstance(each, ValueComboBox)]
    assert [each.currentText() for each in choices if each.isVisible() and is_clipped(each)] == []


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("name", registry.list_class_names())
def test_wrapped_form_labels_are_not_clipped(driver, request, name, language):
    request.addfinalizer(lambda: apply_language("en"))
    apply_language(language)
    form = LearnerForm(registry.load_learner_class(name), max_caption_digits=10)
    form.setParent(driver.window)
    form.advanced_button.setChecked(True)
    form.resize(240, form.sizeHint().height() + 400)
    form.show()
    driver.wait_until_idle()
    captions = [
        each for each in map(form.form_layout.labelForField, form.fields.values()) if each.isVisible()
    ]
    assert [each.text() for each in captions if each.height() < each.heightForWidth(each.width())] == []


@pytest.mark.parametrize("table_type", [FrameTable, SortableTable])
def test_plain_cells_look_like_those_of_the_style(qtbot, table_type):
    qtbot.addWidget(table := table_type())
    table.show_frame(pd.DataFrame({"a": [1.5, -2e-7, None], "b": ["x & y", "two\nlines", "w" * 80]}))
    table.show()
    plain_image = table.grab().toImage()
    table.setItemDelegate(NumberDelegate(table))
    assert table.grab().toImage() == plain_image
