"""Wrapped captions and labels."""

import pandas as pd
from PySide6.QtGui import QFontMetrics

from workbench import KMeans, LogisticClassifier, Network
from workbench.data.examples import EXAMPLES
from workbench.gui.core.jobs import Job
from workbench.gui.export.figure import DEFAULT_STYLE
from workbench.gui.export.renderer import OffscreenRenderer, SubplotSpec
from workbench.gui.views.base import ViewContext, get_applicable_views
from workbench.gui.widgets.text_elision import wrap_text

LONG_NAME = "Electrical conductivity at 25 °C in the laboratory (µS/cm)"


def open_renderer(learner, key, width):
    frame = pd.DataFrame(EXAMPLES["iris"].create_dataset().frame)
    network = Network.create("net", learner, frame.rename(columns={frame.columns[0]: LONG_NAME})).trained()
    subplot = SubplotSpec(get_applicable_views(network)[key])
    return OffscreenRenderer(subplot, width, None, 1.0, Job(""), DEFAULT_STYLE), ViewContext(network.at())


def test_wrapping_keeps_the_text_until_the_last_line(qapp):
    metrics = QFontMetrics(qapp.font())
    width = metrics.horizontalAdvance(LONG_NAME) // 2
    assert " ".join(wrap_text(LONG_NAME, metrics, width, 4)) == LONG_NAME
    assert "".join(wrap_text("x" * 40, metrics, width // 2, 9)) == "x" * 40
    assert wrap_text(LONG_NAME, metrics, width // 2, 2)[1].endswith("…")


def test_importance_figure_has_whole_names(qapp):
    renderer, view_context = open_renderer(LogisticClassifier(), "importance", 400)
    with renderer:
        renderer.render_layers(view_context)
        assert LONG_NAME in [text.replace("\n", " ") for _, text in renderer.view.label_ticks]


def test_box_plot_titles_have_one_size(qapp):
    renderer, view_context = open_renderer(KMeans(n_clusters=3), "boxplots", 800)
    with renderer:
        renderer.render_layers(view_context)
        (scale,) = {panel.caption.group_scale for panel in renderer.view.panels}
        assert 0.8 < scale < 1
