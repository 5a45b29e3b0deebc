"""python -m tests.tools.screenshots [NAME]... regenerates the manual's screenshots, with no display."""

import sys
import tempfile
from pathlib import Path

import pytest
from PIL import Image, ImageQt
from PySide6.QtCore import QLoggingCategory, QSettings
from PySide6.QtWidgets import QApplication

from tests.support.analysis_steps import open_topic
from tests.support.driver import Driver
from workbench.data.examples import EXAMPLES
from workbench.gui.app.launch import get_application
from workbench.gui.app.main_window import MainWindow
from workbench.gui.core.theme import apply_theme
from workbench.gui.core.translation import apply_language
from workbench.i18n import get_language, tr
from workbench.project.demos import DEMOS

DOCS = Path(__file__).parents[2] / "docs"
MAX_IMAGE_BYTES = 200_000

HANDOUT_TITLES = {"en": "Lab 2. Enter the samples:", "es": "Práctica 2. Introduce las muestras:"}
HANDOUT = """
>> x = [0 0 0 1 1 1 2 3 4 5 5 5 6 6 6 7 7 7 8 9 10 11 11 11 12 12 12];
>> y = [1 2 3 1.5 2 2.5 2 2 2 1.5 2 2.5 2 4 6 3 4 5 4 4 4 3 4 5 2 4 6];
>> z = [x; y];
>> plot(x, y, 'o')
"""


def load_example(driver, key):
    driver.run_command("examples", tr(EXAMPLES[key].title))


def run_demo(driver, key):
    driver.window.bars.speed_slider.setValue(driver.window.bars.speed_slider.maximum())
    driver.run_command("demos", tr(DEMOS[key].title))
    driver.wait_for_training()


def show_main_window(driver):
    run_demo(driver, "lab")
    run_demo(driver, "iris")


def show_new_network_dialog(driver):
    load_example(driver, "course27")
    driver.open_new_network_dialog("competitive", "course").name.setText("lab")


def show_trained_lab(driver):
    show_new_network_dialog(driver)
    driver.click_widget(driver.dialog.create_only)
    driver.click_widget(driver.open_tab("weights").zero_button)
    driver.open_tab("train")
    driver.train_network()


def show_import_dialog(driver):
    QApplication.clipboard().setText(HANDOUT_TITLES[get_language().code] + HANDOUT)
    driver.run_command("paste")


def show_explain_tab(driver):
    show_new_network_dialog(driver)
    driver.fill_form(driver.dialog.form, n_neurons=3, conscience_rate=0, init="random")
    driver.click_widget(driver.dialog.create_only)
    driver.run_command("explain_next")


def train_wine_som(driver):
    load_example(driver, "wine")
    driver.create_network("som")
    driver.train_network()


def show_component_planes(driver):
    train_wine_som(driver)
    open_topic(driver, "Components")


def show_som_clusters(driver):
    train_wine_som(driver)
    open_topic(driver, "Clusters")
    driver.click_button("Cluster the map")


def show_compare_tab(driver):
    load_example(driver, "moons")
    for kind, values in {
        "kmeans": {"n_clusters": 2},
        "hierarchical": {"n_clusters": 2},
        "dbscan": {},
    }.items():
        driver.select_item("Moons")
        driver.click_widget(driver.open_new_network_dialog(kind, **values).create_and_train)
        driver.wait_for_training()
    driver.open_tab("compare")


def show_decision_boundary(driver):
    run_demo(driver, "boundary")


def show_image_tab(driver):
    load_example(driver, "shapes")
    driver.create_network("cnn")
    driver.train_network()
    driver.open_tab("pictures")


# name: (set-up function, theme, language)
SCREENSHOTS = {
    "window": (show_main_window, "light", "en"),
    "creator": (show_new_network_dialog, "light", "en"),
    "lab": (show_trained_lab, "light", "en"),
    "preview": (show_import_dialog, "light", "en"),
    "explain": (show_explain_tab, "light", "en"),
    "planes": (show_component_planes, "light", "en"),
    "clusters": (show_som_clusters, "light", "en"),
    "compare": (show_compare_tab, "light", "en"),
    "supervised": (show_decision_boundary, "dark", "en"),
    "pictures": (show_image_tab, "light", "en"),
    "es/creator": (show_new_network_dialog, "light", "es"),
    "es/lab": (show_trained_lab, "light", "es"),
    "es/preview": (show_import_dialog, "light", "es"),
    "es/explain": (show_explain_tab, "light", "es"),
}


def get_image_path(name):
    """Return the file of the screenshot `name`, which may start with a language's directory."""
    directory, _, stem = name.rpartition("/")
    return DOCS / directory / "images" / f"{stem}.png"


def save_png(pixmap, path):
    image = ImageQt.fromqpixmap(pixmap).convert("RGB")
    image.save(path, optimize=True)
    if path.stat().st_size > MAX_IMAGE_BYTES:  # a palette bands the colour bars, so it is a last resort
        image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def capture_screenshot(name, directory):
    set_up, theme, language = SCREENSHOTS[name]
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(directory))
    apply_theme(get_application(offscreen=True), theme)
    apply_language(language)
    driver = Driver(MainWindow(), directory, pytest.MonkeyPatch())
    driver.window.resize(1366, 768)
    driver.window.show()
    set_up(driver)
    widget = driver.dialog or driver.window
    widget.grab()  # an axis computes its width only when it is painted
    driver.wait_until_idle()
    save_png(widget.grab(), get_image_path(name))
    if driver.dialog:
        driver.dialog.reject()
    driver.window.close_without_prompt()
    driver.window.deleteLater()
    driver.wait_until(lambda: True)


if __name__ == "__main__":
    QLoggingCategory.setFilterRules("default.warning=false")  # the offscreen platform warns of every window
    for name in sys.argv[1:] or SCREENSHOTS:
        with tempfile.TemporaryDirectory() as temporary_directory:
            capture_screenshot(name, Path(temporary_directory))
        print(get_image_path(name).relative_to(DOCS.parent), flush=True)
