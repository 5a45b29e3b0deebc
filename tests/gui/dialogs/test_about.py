"""About, and the Help commands for bug reports."""

import numpy as np
from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QLabel

from workbench import __version__
from workbench.diagnostics import libraries


def select_component(driver, name):
    components = driver.dialog.components
    (item,) = components.findItems(name, Qt.MatchFlag.MatchExactly)
    components.setCurrentItem(item)
    driver.wait_until_idle()
    return item


def test_about_shows_versions_and_licences(driver, monkeypatch):
    (licence_file := driver.directory / "LGPL-3.0.txt").write_text("<b>Lesser</b>", encoding="utf-8")
    monkeypatch.setattr(libraries, "list_bundled_licences", lambda: [licence_file])
    driver.run_command("about")
    licence_text = driver.dialog.licence_text
    labels = " ".join(label.text() for label in driver.dialog.findChildren(QLabel))
    assert all(text in labels for text in (__version__, qVersion(), "GNU Lesser General Public License"))
    assert "Permission is hereby granted" in licence_text.toPlainText()
    assert select_component(driver, "numpy").text(1) == np.__version__
    assert "NumPy Developers" in licence_text.toPlainText()
    assert "LGPL" in select_component(driver, "PySide6_Essentials").text(2)
    assert "LGPL" in licence_text.toPlainText()
    select_component(driver, "LGPL-3.0")
    assert licence_text.toPlainText() == "<b>Lesser</b>"


def test_help_copies_bug_report(driver):
    driver.run_command("bug_report")
    report = QApplication.clipboard().text()
    assert all(text in report for text in (__version__, f"Qt: {qVersion()}", f"numpy {np.__version__}"))
    assert "clipboard" in driver.banner_text


def test_log_directory_is_named_if_it_cannot_be_opened(driver, monkeypatch):
    opened_urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened_urls.append)
    driver.run_command("log_directory")
    log_directory = driver.directory / "settings" / "neural-workbench" / "logs"
    assert [url.toLocalFile() for url in opened_urls] == [log_directory.as_posix()]
    assert str(log_directory) in driver.banner_text
