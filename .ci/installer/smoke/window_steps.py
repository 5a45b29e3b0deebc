"""The steps that use the window: training, the manual, and saving and reopening the project."""

import numpy as np
from pandas.testing import assert_frame_equal
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QImage

from installer.smoke.networks import get_trained_network
from installer.smoke.session import SmokeSession, require
from workbench.algorithms.registry import KINDS
from workbench.gui.core.translation import apply_language
from workbench.gui.manual.window import show_manual
from workbench.i18n import tr
from workbench.project.project import Project
from workbench.resources import get_document_path


def check_window(session: SmokeSession) -> None:
    """The window has its icon, has opened the lesson on its command line, and can speak Spanish."""
    session.wait_until_idle()
    require(session.context.lessons.state is not None, "the lesson on the command line is not open")
    session.context.lessons.close_lesson()
    require(session.window.isVisible(), "the main window is hidden")
    require(not session.window.windowIcon().pixmap(32).isNull(), "the window's icon is empty")
    apply_language("es")
    translations = tr("Cancel"), QCoreApplication.translate("QPlatformTheme", "Cancel")
    apply_language("en")
    require(set(translations) == {"Cancelar"}, f"expected our and Qt's 'Cancelar', got {translations}")


def check_networks(session: SmokeSession) -> None:
    """Every class of every kind trains, and its views are drawn."""
    for class_name in (name for kind in session.kinds for name in KINDS[kind]):
        network = get_trained_network(session, class_name)
        session.window.grab()
        print(f"  {class_name}: epoch {network.history.epoch}", flush=True)


def check_tabs(session: SmokeSession) -> None:
    """Every tab of a perceptron and of a map opens. The map's Training tab is saved as window.png."""
    for class_name in ("MLPClassifier", "SOM"):
        get_trained_network(session, class_name)
        session.context.workspace.set_current_item(session.network_keys[class_name])
        session.wait_until_idle()
        tabs = session.window.network_panel.tabs
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(index)
            session.wait_until_idle()
            session.window.grab()
    session.window.network_panel.open_tab("train")
    session.wait_until_idle()
    require(
        session.window.grab().save(str(session.output_directory / "window.png")), "could not write window.png"
    )


def check_manual(session: SmokeSession) -> None:
    """The manual opens at a page, with its text and its images."""
    manual = show_manual(session.window, "first-network.md")
    session.wait_until(lambda: manual.browser.page is not None)
    manual.grab().save(str(session.output_directory / "manual.png"))
    text = manual.browser.toPlainText()
    manual.close()
    require("first network" in text.lower(), f"expected the first network's page, got {text[:80]!r}")
    image_paths = list(get_document_path("docs", "images").glob("*.png"))
    require(image_paths and not QImage(image_paths[0]).isNull(), "the manual's images do not load")


def check_project(session: SmokeSession) -> None:
    """The saved project reopens with equal weights and results."""
    get_trained_network(session, "SOM")
    documents, workspace = session.context.documents, session.context.workspace
    expected, path = workspace.project.networks, session.output_directory / "proyecto de año.wbproj"
    path.unlink(missing_ok=True)
    workspace.path = path
    documents.save_file()
    session.wait_until(lambda: not documents.is_modified)
    documents.replace_project(Project(), None)
    session.window.open_path(path)
    session.wait_until(lambda: workspace.path == path)
    session.wait_until_idle()
    reopened = workspace.project.networks
    require(reopened.keys() == expected.keys(), f"expected networks {[*expected]}, got {[*reopened]}")

    def compare_networks(_: object) -> None:
        for key, network in expected.items():
            np.testing.assert_equal(
                dict(reopened[key].history.latest.arrays), dict(network.history.latest.arrays)
            )
            assert_frame_equal(
                reopened[key].at().simulate().frame,
                network.at().simulate().frame,
                check_exact=True,
                obj=network.name,
            )

    session.run_job(compare_networks)
