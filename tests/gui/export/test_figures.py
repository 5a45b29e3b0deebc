"""Figures and animations, drawn with no window and read back from their files."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from tests.support.figures import (
    MARKUP_NAMES,
    draw_view,
    find_marks,
    make_points,
    needs_poppler,
    run_poppler,
    train_example,
    train_kmeans,
)
from tests.support.networks import get_trained_network
from workbench.errors import OperationCancelledError, WorkbenchError
from workbench.gui.core.jobs import Job
from workbench.gui.core.selection import Selection
from workbench.gui.core.theme import apply_theme
from workbench.gui.export.animation import MAX_FRAMES, write_animation
from workbench.gui.export.drawing import BitmapPrimitive, TextPrimitive
from workbench.gui.export.figure import FigureSize, get_training_subplots, render_drawing
from workbench.gui.export.formats import write_drawing
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.export.svg import to_svg
from workbench.gui.views.base import ViewContext, get_applicable_views
from workbench.progress import use_operation
from workbench.project.analysis import cluster_map

pytestmark = pytest.mark.usefixtures("qapp")
SVG = "{http://www.w3.org/2000/svg}"


def to_rgb_array(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def rasterise_svg(drawing, dpi):
    image = QImage(*drawing.get_pixel_size(dpi), QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(to_svg(drawing))).render(painter)
    return to_rgb_array(image)


NETWORKS = {
    "clustered map": lambda: cluster_map(
        train_example("iris", "SOM", rows=4, cols=5, epochs=3).at(), n_clusters=3
    ),
    "dbscan": lambda: train_example("moons", "DBSCAN", 80),
    "tree of clusters": lambda: train_example("wine", "Hierarchical"),
    "decision tree": lambda: train_example("iris", "TreeClassifier"),
    "mlp classes": lambda: get_trained_network("mlp classes"),
    "mlp values": lambda: get_trained_network("mlp values"),
    "curve": lambda: train_example("wave", "RBFRegressor"),
}


@pytest.mark.parametrize("case", NETWORKS)
def test_every_view_exports_vectors_on_white_in_dark_theme(qapp, case):
    network, exported = NETWORKS[case](), []
    apply_theme(qapp, "dark")
    try:
        for key in get_applicable_views(network):
            try:
                drawing = draw_view(network, key)
            except WorkbenchError:
                continue  # it needs a selection, or other data
            exported.append(key)
            pixels, root = to_rgb_array(drawing.to_image(100)), ElementTree.fromstring(to_svg(drawing))
            assert (pixels[[0, -1]] == 255).all(), key
            assert 0.01 < (pixels < 250).any(axis=2).mean() < 0.95, key
            assert (pixels.max(axis=2) < 60).mean() < 0.1, key
            assert root.get("width") == "85mm"
            assert 10 < drawing.size_mm[1] < 240, key
            assert list(root.iter(f"{SVG}path")), key
    finally:
        apply_theme(qapp, "light")
    assert len(exported) >= max(len(get_applicable_views(network)) - 2, 4)


@pytest.mark.parametrize("key", ["planes", "cluster-measures"])
def test_rendering_without_event_loop_leaks_no_widgets(qapp, key):
    before = set(qapp.allWidgets())
    draw_view(get_trained_network("som"), key)
    assert set(qapp.allWidgets()) <= before


@pytest.mark.parametrize(("width", "type_size"), [(85, 8), (175, 8), (120, 12)])
def test_font_size_is_independent_of_figure_width(width, type_size):
    root = ElementTree.fromstring(
        to_svg(draw_view(get_trained_network("som"), "umatrix", width=width, type_size=type_size))
    )
    points_per_unit = width / 25.4 * 72 / float(root.get("viewBox").split()[2])
    sizes = {text.text: float(text.get("font-size")) * points_per_unit for text in root.iter(f"{SVG}text")}
    assert "Mean distance to neighbours" in sizes
    assert list(sizes.values()) == pytest.approx([type_size] * len(sizes), rel=0.01)


def test_png_records_size_and_dpi(tmp_path):
    write_drawing(
        draw_view(get_trained_network("som"), "hits", width=100, height=50), tmp_path / "a.png", 300
    )
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1181, 591)
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_svg_matches_png():
    drawing = draw_view(train_example("blobs", "KMeans", 60), "space", {"regions": False})
    assert np.abs(rasterise_svg(drawing, 150) - to_rgb_array(drawing.to_image(150))).mean() < 1


@needs_poppler
def test_pdf_has_extractable_text_and_matches_png(tmp_path):
    drawing, path = draw_view(train_kmeans(make_points()), "space", {"regions": False}), tmp_path / "a.pdf"
    write_drawing(drawing, path, 300)
    assert all(name in run_poppler("pdftotext", path, "-").decode() for name in MARKUP_NAMES)
    assert len(run_poppler("pdfimages", "-list", path).splitlines()) == 2  # only the heading
    page = Image.open(io.BytesIO(run_poppler("pdftoppm", "-r", "300", path)))
    assert page.width == pytest.approx(85 / 25.4 * 300, abs=3)
    expected = Image.fromarray(to_rgb_array(drawing.to_image(300)).astype(np.uint8))
    small = [np.asarray(image.resize((100, 90)), int) for image in (page, expected)]
    assert np.abs(small[0] - small[1]).mean() < 1.5


def test_large_data_offset_does_not_shift_markers():
    def render_points(offset):
        drawing = draw_view(
            train_kmeans(make_points() + np.array([offset, 0])), "space", {"regions": False}, height=70
        )
        return rasterise_svg(drawing, 100)[:220]  # above the numbers, which differ

    plain = render_points(0)
    assert (plain < 200).any(axis=2).mean() > 0.01
    assert np.abs(render_points(1.7e9) - plain).mean() < 0.5


@pytest.mark.parametrize("dpi", [150, 600])
def test_embedded_bitmaps_use_requested_dpi(dpi):
    drawing = draw_view(train_example("blobs", "KMeans", 4000), "space", dpi=dpi)
    found = [
        b.image.width() / (b.bounds.width() / drawing.width * 85 / 25.4)
        for b in find_marks(drawing, BitmapPrimitive)
    ]
    assert found == pytest.approx([dpi, dpi], rel=0.01)


def test_line_width_is_independent_of_dpi():
    drawing = draw_view(train_example("iris", "SOM", rows=4, cols=5, epochs=3), "error")
    darkness = [(255 - to_rgb_array(drawing.to_image(dpi))).mean() for dpi in (150, 600)]
    assert darkness[0] == pytest.approx(darkness[1], rel=0.1)


def test_svg_escapes_user_text():
    root = ElementTree.fromstring(
        to_svg(draw_view(train_kmeans(make_points(), ("<b>x</b>", "a & \x01")), "space"))
    )
    texts = [text.text for text in root.iter(f"{SVG}text")]
    assert "<b>x</b>" in texts
    assert any(text.startswith("a &") for text in texts)


def test_table_figure_reports_omitted_columns():
    def render_texts(column_count):
        network = train_kmeans(
            np.random.default_rng(0).normal(size=(30, column_count)), [f"v{n}" for n in range(column_count)]
        )
        view_context = ViewContext(network.at(), Selection(network.task.dataset, np.arange(3)))
        drawing = render_drawing(
            [SubplotSpec(get_applicable_views(network)["selected"])], view_context, FigureSize(), Job("")
        )
        return [mark.text for mark in find_marks(drawing, TextPrimitive)]

    assert not any("Columns shown" in text for text in render_texts(2))
    wide = render_texts(40)
    shown_count = 2 + sum(bool(re.fullmatch(r"v\d+", text)) for text in wide)
    assert any(text.startswith(f"Columns shown: {shown_count} of 42") for text in wide)


def test_map_figure_height_depends_on_lattice_shape():
    wide, square = (
        draw_view(train_example("iris", "SOM", rows=n, cols=12, epochs=1), "pies") for n in (4, 12)
    )
    assert wide.size_mm[1] < 45 < 70 < square.size_mm[1]


def test_long_colour_bar_title_is_not_clipped():
    drawing = draw_view(train_example("iris", "SOM", rows=2, cols=12, epochs=1), "umatrix")
    title = next(text for text in find_marks(drawing, TextPrimitive) if text.text.startswith("Mean"))
    assert title.text == "Mean distance to neighbours"
    assert 0 <= title.bounds.top() < title.bounds.bottom() <= drawing.height + 8


@pytest.mark.parametrize("size", [{"width": 5}, {"dpi": 0}, {"width": 600, "dpi": 1200}])
def test_out_of_range_size_is_rejected(size):
    with pytest.raises(WorkbenchError):
        FigureSize(**size)


def render_animation_frames(network, panels, path, job=None):
    job = job or Job("")
    with use_operation(job):  # as the job manager does
        write_animation(panels, ViewContext(network.at()), FigureSize(dpi=96), path, job)
    frames = []
    with Image.open(path) as gif:
        for index in range(gif.n_frames):
            gif.seek(index)
            frames.append(np.asarray(gif.convert("RGB")))
    return np.array(frames)


def test_animation_has_one_frame_per_epoch_and_fixed_axes(tmp_path):
    network = train_example("blobs", "CompetitiveNetwork", 60, epochs=6, init="midpoint")
    frames = render_animation_frames(
        network, [SubplotSpec(get_applicable_views(network)["sizes"])], tmp_path / "a.gif"
    )
    assert len(frames) == 7
    assert (frames[:, 30:, :35] == frames[0, 30:, :35]).all()  # the left axis, though the tallest bar shrinks
    assert (frames[0, 30:] != frames[-1, 30:]).any()
    assert (frames[:, 0, 0] == 255).all()


def test_animation_frame_count_is_capped(tmp_path):
    network = train_example("course9", "CompetitiveNetwork", epochs=300)
    assert (
        len(
            render_animation_frames(
                network, [SubplotSpec(get_applicable_views(network)["sizes"])], tmp_path / "a.gif"
            )
        )
        == MAX_FRAMES
    )


def test_cancelled_animation_writes_no_file(tmp_path):
    class SelfCancellingJob(Job):
        def report_progress(self, fraction):
            self.is_cancelled = fraction > 0.3
            super().report_progress(fraction)

    with pytest.raises(OperationCancelledError):
        render_animation_frames(
            get_trained_network("som"),
            get_training_subplots(get_trained_network("som")),
            tmp_path / "a.gif",
            SelfCancellingJob(""),
        )
    assert list(tmp_path.iterdir()) == []
