"""Edits of a network in the window keep the user's work, and invalid settings block training."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QScreen
from PySide6.QtTest import QTest

from tests.support.thinned_networks import create_complete_network, drop_epochs
from workbench.gui.app.main_window import MainWindow
from workbench.project import analysis
from workbench.project.project import Section


def change_scaling(driver, scaling):
    driver.run_command("redesign")
    driver.set_field(driver.dialog.recipe_form.scaling, scaling)
    driver.click_widget(driver.dialog.create_only)


def get_network_names(driver):
    return [network.name for network in driver.workspace.project.networks.values()]


def type_without_enter(driver, name, text):
    field = driver.panel.settings.form.fields[name]
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    return field


def test_edited_weights_persist_after_activation_preset_and_scaling_changes(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("mlp")
    driver.open_tab("weights").table.frame_model.cell_edited.emit(0, 0, "0.25")
    driver.wait_until_idle()
    expected = driver.network.at().snapshot.arrays["weights1"]
    assert expected[0, 0] == 0.25
    driver.fill_form(driver.panel.settings.form, activation="relu")
    assert "starts from the edited weights" in driver.banner_text
    driver.set_field(driver.panel.settings.form.presets, "course")
    change_scaling(driver, "minmax")
    assert (driver.network.learner.activation, driver.network.task.recipe.scaling) == ("logistic", "minmax")
    np.testing.assert_array_equal(driver.network.at().snapshot.arrays["weights1"], expected)
    driver.run_command("reinitialise")
    assert driver.network.at().snapshot.arrays["weights1"][0, 0] != 0.25


def test_cluster_name_persists_after_linkage_and_scaling_changes(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("hierarchical", n_clusters=3)
    cluster = analysis.row_clusters(driver.network.at())[0]
    driver.context.edits.annotate_network(
        "", **analysis.build_name_annotations(driver.network.at(), cluster, "small")
    )
    driver.fill_form(driver.panel.settings.form, linkage="average")
    change_scaling(driver, "none")
    assert list(analysis.cluster_column(driver.network.at()) == "small") == [True] * 50 + [False] * 100


@pytest.mark.parametrize("language", ["en", "es"])
def test_earlier_versions_get_one_short_suffix(driver, language):
    driver.run_command("examples", "Iris")
    driver.create_network("hierarchical")
    name = driver.network.name
    driver.run_command(f"language_{language}")
    for scaling in ("none", "minmax"):
        change_scaling(driver, scaling)
    assert f"{name} (v2)" in driver.banner_text
    driver.select_item(f"{name} (v1)")
    change_scaling(driver, "none")
    assert get_network_names(driver) == [name, f"{name} (v1)", f"{name} (v2)", f"{name} (v3)"]


@pytest.mark.parametrize("command", [("train",), ("step",), ("further", "10")])
def test_invalid_parameter_blocks_training_and_gets_focus(driver, command):
    driver.run_command("examples", "Iris")
    driver.create_network("competitive", epochs=2)
    field = type_without_enter(driver, "learning_rate", "1.5")
    driver.window.project_tree.setFocus()
    driver.run_command(*command)
    assert (driver.network.history.epoch, driver.context.runs.active) == (0, {})
    assert driver.window.focusWidget() is field
    assert (field.selectedText(), field.property("wrong")) == ("1.5", True)
    type_without_enter(driver, "learning_rate", "0.5")
    driver.train_network()
    assert driver.network.history.curves["rate"][1:].tolist() == [0.5, 0.5]


def test_parameter_rejected_by_learner_blocks_training(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("kmeans")
    field = type_without_enter(driver, "n_clusters", "500")
    driver.run_command("train")
    assert (driver.network.history.epoch, driver.context.runs.active) == (0, {})
    assert driver.window.focusWidget() is field


def test_timeline_branch_and_rewind_use_nearest_stored_epoch(driver):
    network = drop_epochs(create_complete_network(), random_state=1)
    driver.workspace.add_items(Section.NETWORKS, network)
    driver.wait_until_idle()
    timeline = driver.panel.timeline
    driver.seek_epoch(13)
    assert driver.panel.context_provider.view_context.checkpoint.snapshot is network.history.snapshots[2]
    assert (timeline.epoch.text(), timeline.status.text()) == ("Epoch 16 / 24", "Nearest stored epoch")
    assert driver.window.statusBar().currentMessage().startswith("Epoch 13 is not stored")
    driver.run_command("branch")
    assert (driver.network.name, driver.network.history.epoch) == ("map from epoch 16", 16)
    assert driver.window.statusBar().currentMessage() == ""
    driver.select_item("map")
    driver.seek_epoch(10)
    driver.run_command("step")
    assert timeline.epoch.text() == "Epoch 9 / 24"
    np.testing.assert_array_equal(driver.network.at(8).model.prototypes_, network.at(8).model.prototypes_)


def test_banner_covers_no_plot_and_moves_no_control(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("som")
    window, panel = driver.window, driver.panel

    def get_rectangles(*widgets):
        return [QRect(widget.mapTo(window, QPoint()), widget.size()) for widget in widgets]

    controls = panel.tabs.tabBar(), panel.timeline, panel.settings
    before = get_rectangles(*controls)
    driver.workspace.show_error("A long message. " * 20)
    driver.wait_until_idle()
    assert get_rectangles(*controls) == before
    (banner,) = get_rectangles(window.banner)
    assert window.rect().contains(banner)
    assert not any(banner.intersects(rectangle) for rectangle in get_rectangles(*controls, panel.current_tab))
    assert window.banner.text.height() >= window.banner.text.heightForWidth(window.banner.text.width())


@pytest.mark.parametrize(("screen_size", "maximized"), [((1366, 728), True), ((1920, 1040), False)])
def test_initial_window_fits_screen(driver, monkeypatch, screen_size, maximized):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(*screen_size))
    window = MainWindow()
    assert window.height() + 40 <= screen_size[1]
    window.show_on_screen()
    assert window.isMaximized() == maximized
    window.close_without_prompt()
    window.deleteLater()
