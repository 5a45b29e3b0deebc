"""The manual's window, and the links to it from the main window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices, QTextCursor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.driver import LEFT
from workbench.gui.core.translation import apply_language
from workbench.gui.manual.window import ManualWindow, show_manual


def get_manual():
    (manual,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, ManualWindow) and w.isVisible())
    return manual


def open_page(driver, target):
    manual = show_manual(driver.window, target)
    driver.wait_until_idle()
    return manual


def get_top_line():
    browser = get_manual().browser
    return browser.document().findBlock(browser.get_top_position()).text()


def get_current_section():
    return get_manual().reader.contents.currentItem().text(0).strip()


def click_link(driver, text):
    browser = get_manual().browser
    cursor = browser.document().find(text, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.selectionStart() + 1)
    browser.setTextCursor(cursor)
    QTest.mouseClick(browser.viewport(), LEFT, pos=browser.cursorRect(cursor).center() + QPoint(2, 0))
    driver.wait_until_idle()


def press_key(driver, widget, key, modifier=Qt.KeyboardModifier.NoModifier):
    widget.window().activateWindow()
    driver.wait_until(widget.isActiveWindow)
    widget.setFocus()
    QTest.keyClick(widget, key, modifier)
    driver.wait_until_idle()


def test_links_and_history_restore_positions(driver):
    driver.run_command("manual")
    reader = get_manual().reader
    assert not reader.back_button.isEnabled()
    click_link(driver, "A first network")
    click_link(driver, "Matlab text")
    assert (reader.browser.page.path, get_top_line()) == ("data.md", "Matlab text")
    reader.browser.verticalScrollBar().setValue(900)
    top_line = get_top_line()
    press_key(driver, reader.browser, Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert reader.browser.page.path == "first-network.md"
    driver.click_widget(reader.forward_button)
    assert get_top_line() == top_line
    assert not reader.forward_button.isEnabled()


def test_external_link_opens_in_browser(driver, monkeypatch):
    opened_urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened_urls.append)
    manual = open_page(driver, "teaching.md")
    click_link(driver, "TOML")
    assert [url.toString() for url in opened_urls] == ["https://toml.io"]
    assert manual.browser.page.path == "teaching.md"


def test_long_page_shows_one_chapter_with_links_to_others(driver):
    browser = open_page(driver, "parameters.md#perceptron").browser
    assert "MultiOutputPerceptron" in browser.toPlainText()
    assert "n_neurons" not in browser.toPlainText()
    click_link(driver, "Neural gas")
    assert "n_neurons" in browser.toPlainText()
    assert get_current_section() == "Neural gas"


def test_images_fit_and_zoom_keeps_position(driver):
    manual = open_page(driver, "first-network.md#train-it")
    browser, font_size = manual.browser, manual.browser.document().defaultFont().pointSizeF()
    press_key(driver, browser, Qt.Key.Key_Plus, Qt.KeyboardModifier.ControlModifier)
    assert browser.document().defaultFont().pointSizeF() == pytest.approx(1.1 * font_size)
    assert get_top_line() == "Train it"
    manual.resize(640, 500)

    def has_fitted_image():
        image = browser.document().resource(QTextDocument.ResourceType.ImageResource, "images/lab.png")
        return 0.8 < image.width() / browser.viewport().width() < 1

    driver.wait_until(has_fitted_image, timeout=20)
    assert browser.horizontalScrollBar().maximum() == 0
    manual.close()
    assert open_page(driver, "data.md").browser.zoom == 1.1


def test_search_result_scrolls_to_highlighted_match(driver):
    reader = open_page(driver, "").reader
    reader.search_field.setText("PLOTSOMPLANES hits")
    driver.wait_until_idle()
    assert reader.results.isVisible()
    targets = [reader.results.item(row).text() for row in range(reader.results.count())]
    for _ in range(targets.index("Functions and plots – Coming from Matlab") + 1):
        press_key(driver, reader.search_field, Qt.Key.Key_Return)
    (match,) = (cursor for cursor in reader.browser.matches if cursor.selectedText() == "plotsomplanes")
    assert reader.browser.viewport().rect().contains(reader.browser.cursorRect(QTextCursor(match)))
    press_key(driver, reader.search_field, Qt.Key.Key_Escape)
    assert reader.contents.isVisible()
    assert reader.browser.matches == []


def test_open_manual_follows_language_and_theme(driver):
    manual = open_page(driver, "data.md#matlab-text")
    driver.has_changed_theme = True
    try:
        driver.run_command("language_es")
        assert get_top_line() == "Texto de Matlab"
        assert not manual.reader.language_note.isVisible()
        light_style = manual.browser.document().defaultStyleSheet()
        driver.run_command("theme_dark")
        assert manual.browser.document().defaultStyleSheet() != light_style
        click_link(driver, "el subconjunto de Matlab")
        assert manual.reader.language_note.isVisible()
    finally:
        apply_language("en")


def test_help_opens_section_of_context(driver):
    press_key(driver, driver.window.project_tree, Qt.Key.Key_F1)
    assert get_current_section() == "A first network"
    driver.run_command("examples", "Course, 27")
    press_key(driver, driver.window.project_tree, Qt.Key.Key_F1)
    assert get_current_section() == "Kinds and roles"
    dialog = driver.open_new_network_dialog("gas")
    press_key(driver, dialog.name, Qt.Key.Key_F1)
    assert get_current_section() == "Neural gas"
    dialog.reject()
    driver.create_network("competitive")
    press_key(driver, driver.window.project_tree, Qt.Key.Key_F1)
    assert get_current_section() == "The Training tab"
    press_key(driver, driver.get_card("error").view_selector, Qt.Key.Key_F1)
    assert get_current_section() == "Curves per epoch"
    (menu := driver.get_card("space").menu).aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Help on this view").trigger()
    driver.wait_until_idle()
    assert get_current_section() == "Data and weights"
    driver.run_command("network_help")
    assert get_current_section() == "Competitive network"
    driver.open_tab("weights")
    driver.click_widget(driver.panel.help_button)
    assert get_current_section() == "The Weights tab"
