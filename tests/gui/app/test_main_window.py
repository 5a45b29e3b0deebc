import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.support.data_steps import get_cell_texts
from tests.support.training_steps import get_drawn_neurons, record_drawn_epochs, start_long_run
from workbench import read_network
from workbench.gui.core.jobs import get_job_manager
from workbench.gui.dialogs.forms.column_selection_model import INPUT
from workbench.gui.dialogs.unexpected_error import UnexpectedErrorDialog, install_exception_hook
from workbench.gui.panels.welcome import WelcomePanel
from workbench.project.demos import DEMOS


def test_competitive_lab_trains_simulates_exports_and_reopens(driver):
    driver.run_command("examples", "Course, 27")
    assert driver.workspace.dataset.frame.shape == (27, 2)
    driver.create_network("competitive", "course", n_neurons=5, learning_rate="0,4", epochs=50)

    weights = driver.open_tab("weights")
    assert get_cell_texts(weights.table) == [["6", "3.5", "13.5914"]] * 5
    driver.click_widget(weights.zero_button)
    assert get_cell_texts(weights.table) == [["6", "3.5", "0"]] * 5

    driver.open_tab("train")
    positions = record_drawn_epochs(driver)
    assert set(positions) >= set(range(1, 51))
    assert all((positions[epoch] != positions[epoch + 1]).any() for epoch in range(1, 50))

    simulate = driver.open_tab("simulate")
    driver.set_field(simulate.form.fields["x"], "3.5")
    driver.set_field(simulate.form.fields["y"], "1,5")
    distances = np.linalg.norm(positions[50] - [3.5, 1.5], axis=1)
    assert simulate.prediction_label.text() == f"Neuron {distances.argmin() + 1}"
    assert simulate.detail.text() == f"Distance: {distances.min():.5g}"
    assert np.column_stack(driver.get_view("space").probes.getData()).tolist() == [[3.5, 1.5]]

    exported = driver.stub_file_dialogs("lab.mat")
    driver.run_command("export", "Weights (Matlab)")
    stored = scipy.io.loadmat(exported, simplify_cells=True)
    np.testing.assert_array_equal(stored["IW"], positions[50])
    assert not stored["b"].any()

    project = driver.stub_file_dialogs("lab.wbproj")
    driver.run_command("save")
    assert not driver.window.isWindowModified()
    driver.run_command("new")
    assert isinstance(driver.panel, WelcomePanel)
    driver.run_command("recent", str(project))
    driver.open_tab("train")
    np.testing.assert_array_equal(get_drawn_neurons(driver), positions[50])
    driver.panel.timeline.slider.setValue(17)
    driver.wait_until_idle()
    np.testing.assert_array_equal(get_drawn_neurons(driver), positions[17])
    assert read_network(project).predict([[3.5, 1.5]]).tolist() == [distances.argmin()]


def test_iris_som_trains_exports_and_selects_rows(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("som", "course")
    card = driver.get_card("space")
    driver.set_field(card.option_boxes["x"], "petal length (cm)")
    driver.set_field(card.option_boxes["y"], "petal width (cm)")
    positions = record_drawn_epochs(driver)
    assert all((positions[epoch] != positions[epoch + 1]).any() for epoch in range(1, 100))
    assert len(driver.get_view("space").plot_data.mesh) == 84
    assert "QE 0.39" in driver.panel.timeline.status.text()

    exported = driver.stub_file_dialogs("iris.npz")
    driver.run_command("export", "Weights (NumPy)")
    np.testing.assert_allclose(np.load(exported)["weights"][:, 2:], positions[100], rtol=1e-12)

    rows = driver.stub_file_dialogs("rows.csv")
    driver.run_command("export", "Table with results (CSV)")
    table = pd.read_csv(rows)
    first = table.iloc[0]
    driver.click_plot(driver.get_view("umatrix"), first["map column"] - 1, first["map row"] - 1)
    assert (
        driver.workspace.selection.rows.tolist() == table.index[table["neuron"] == first["neuron"]].tolist()
    )


@pytest.mark.parametrize("key", DEMOS)
def test_welcome_tile_starts_demo_training(driver, key):
    driver.click_widget(driver.panel.tiles[key])
    driver.wait_until(
        lambda: (
            driver.get_view("space").plot_data is not None
            and driver.get_view("space").plot_data.checkpoint.epoch >= 2
        )
    )
    assert not driver.banner_text


def test_k_means_steps_by_phase(driver):
    driver.run_command("examples", "Blobs")
    driver.create_network("kmeans", "textbook", n_clusters=4)
    states, has_status = [], []
    for _ in range(3):
        states.append(
            (get_drawn_neurons(driver), driver.get_view("space").plot_data.checkpoint.predictions.outputs)
        )
        driver.run_command("step")
        has_status.append(bool(driver.window.statusBar().currentMessage()))
    assert has_status == [True, False, True]
    assert [(a == b).all() for a, b in zip(states[0], states[1], strict=True)] == [False, True]
    assert [(a == b).all() for a, b in zip(states[1], states[2], strict=True)] == [True, False]


def test_paused_and_resumed_run_matches_uninterrupted_run(driver):
    driver.run_command("examples", "Moons")
    driver.create_network("som", "course", epochs=400)
    uninterrupted = driver.network.trained().at().model.prototypes_
    for interruption in ("pause", "stop"):
        epoch = driver.network.history.epoch
        driver.run_command("train")
        driver.wait_until(lambda epoch=epoch: driver.network.history.epoch > epoch)
        assert "left" in driver.panel.timeline.status.text()
        driver.run_command(interruption)
        driver.run_command("step")
    driver.train_network()
    np.testing.assert_array_equal(driver.network.at().model.prototypes_, uninterrupted)
    driver.run_command("further", "10 more")
    driver.wait_for_training()
    assert driver.panel.timeline.epoch.text() == "Epoch 410 / 410"
    driver.run_command("reinitialise")
    assert driver.network.history.epoch == 0


def test_branch_from_past_epoch_preserves_original(driver):
    driver.run_command("examples", "Square")
    driver.create_network("som", "course", epochs=12)
    driver.train_network()
    original = driver.network
    driver.run_command("first")
    driver.run_command("forward")
    driver.run_command("branch")
    assert (driver.network.name, driver.network.history.epoch) == ("Square_som from epoch 1", 1)
    driver.fill_form(driver.panel.settings.form, radius=0)
    driver.train_network()
    assert driver.network.history.curves["radius"][2:].max() == 0
    driver.select_item("Square_som")
    assert driver.network is original
    driver.window.bars.actions["replay"].trigger()
    assert driver.context.cursor.epoch == 0
    driver.wait_until(lambda: not driver.context.cursor.is_replaying)
    driver.wait_until_idle()
    assert driver.get_view("space").plot_data.checkpoint.epoch == 12


def test_timeline_snaps_to_best_epoch(driver):
    driver.run_command("examples", "Noisy wave")
    driver.create_network("mlp", hidden="30", early_stopping=False, epochs=400)
    driver.train_network()
    best = driver.get_view("error").plot_data.values[1].argmin()
    driver.seek_epoch(best + 2)
    assert driver.context.cursor.epoch == best
    driver.seek_epoch(best + 20)
    assert driver.context.cursor.epoch == pytest.approx(best + 20, abs=1)


def test_networks_train_concurrently(driver):
    start_long_run(driver)
    first = driver.workspace.key
    driver.create_network("competitive")
    before = driver.context.runs.get_network(first).history.epoch
    driver.run_command("train")
    driver.wait_until(lambda: driver.network.history.epoch > 3)
    driver.wait_until(lambda: driver.context.runs.get_network(first).history.epoch > before)
    assert len(driver.context.runs.active) == 2


def test_neuron_drag_and_weight_edit_are_undoable(driver):
    driver.run_command("examples", "Blobs")
    driver.create_network("kmeans", n_clusters=2)
    start = get_drawn_neurons(driver)
    driver.drag_plot(driver.get_view("space"), start[0], (0, 0), (1, 1), (2, -2))
    np.testing.assert_allclose(get_drawn_neurons(driver), [(2, -2), start[1]], atol=0.06)
    tab = driver.open_tab("weights")
    cells = tab.table.model()
    cells.setData(cells.index(1, 0), "abc")
    assert "not a number" in tab.error_label.text()
    cells.setData(cells.index(1, 0), "7,5")
    driver.wait_until_idle()
    assert get_drawn_neurons(driver)[1, 0] == pytest.approx(7.5)
    driver.click_widget(tab.copy_button)
    assert QApplication.clipboard().text().splitlines()[2].startswith("2\t7.5")
    driver.run_command("undo")
    driver.run_command("undo")
    driver.open_tab("train")
    np.testing.assert_array_equal(get_drawn_neurons(driver), start)


def test_lasso_selects_enclosed_rows(driver):
    driver.run_command("examples", "Course, 27")
    driver.create_network("competitive", "course")
    driver.drag_plot(driver.get_view("space"), (-0.5, 0.7), (1.5, 0.7), (1.5, 3.5), (-0.5, 3.5))
    assert driver.workspace.selection.rows.tolist() == [0, 1, 2, 3, 4, 5]
    driver.click_button("Clear the selection")
    assert driver.workspace.selection is None
    assert not driver.window.status_indicator.clear_button.isVisible()


def test_invalid_values_show_field_errors(driver):
    driver.run_command("examples", "Course, 9")
    dialog = driver.open_new_network_dialog("kmeans", n_clusters="many")
    driver.click_widget(dialog.create_only)
    assert "whole number" in dialog.form.error_labels["n_clusters"].text()
    driver.fill_form(dialog.form, n_clusters=10)
    driver.click_widget(dialog.create_only)
    assert "only 9 distinct rows" in dialog.form.error_labels["n_clusters"].text()
    driver.fill_form(dialog.form, n_clusters=2)
    driver.click_widget(dialog.recipe_form.none_button)
    driver.click_widget(dialog.create_only)
    assert dialog.recipe_form.error_label.text() == "Choose at least one input column."
    driver.toggle_columns(INPUT, "x")
    driver.click_widget(dialog.create_and_train)
    driver.wait_for_training()
    trained, form = driver.network, driver.panel.settings.form
    assert trained.task.recipe.inputs == ("x",)
    driver.fill_form(form, n_clusters=50)
    assert form.error_labels["n_clusters"].isVisible()
    assert driver.network is trained


def test_enter_commits_field_then_accepts_dialog(driver, qtlog):
    driver.run_command("examples", "Blobs")
    dialog = driver.open_new_network_dialog("kmeans", n_clusters=4)
    assert (driver.dialog, dialog.form.values["n_clusters"]) == (dialog, 4)
    QTest.keyClick(dialog.form.fields["n_clusters"], Qt.Key.Key_Return)
    driver.wait_for_training()
    assert (driver.dialog, len(get_drawn_neurons(driver)), driver.network.history.finished) == (None, 4, True)
    driver.create_network("mlp")
    assert [record.message for record in qtlog.records if not record.ignored] == []


def test_rename_duplicate_delete_undo_and_redo(driver):
    def get_item_names():
        return [item.text(0) for item in driver.window.project_tree.rows.values()]

    driver.run_command("examples", "Wine")
    driver.run_command("rename")
    driver.set_field(driver.window.project_tree.findChild(QLineEdit), "<b>x</b>")
    driver.run_command("duplicate")
    assert get_item_names() == ["<b>x</b>", "<b>x</b> 2"]
    assert "&lt;b&gt;" in driver.window.project_tree.currentItem().toolTip(0)
    QTest.keyClick(driver.window.project_tree, Qt.Key.Key_Delete)
    assert get_item_names() == ["<b>x</b>"]
    for _ in range(3):
        driver.run_command("undo")
    assert get_item_names() == ["Wine"]
    driver.run_command("redo")
    assert get_item_names() == ["<b>x</b>"]


def test_run_continues_after_dataset_is_deleted(driver):
    start_long_run(driver)
    key = driver.workspace.key
    driver.select_item("Blobs")
    driver.run_command("delete")
    epoch = driver.context.runs.get_network(key).history.epoch
    driver.wait_until(lambda: driver.context.runs.get_network(key).history.epoch > epoch)
    driver.run_command("undo")
    assert len(driver.workspace.project.tables) == 1
    assert driver.context.runs.active[key].is_playing


def test_undo_restores_network_deleted_during_training(driver):
    start_long_run(driver)
    driver.run_command("delete")
    assert not driver.context.runs.active
    driver.run_command("undo")
    assert driver.network.history.epoch > 1
    driver.run_command("train")
    driver.wait_until(lambda: driver.network.history is not driver.workspace.network.history)
    driver.run_command("undo")
    assert not driver.context.runs.active


def test_close_prompts_for_unsaved_changes(driver):
    start_long_run(driver)
    driver.window.close()
    driver.click_button("Cancel")
    assert driver.window.isVisible()
    saved = driver.stub_file_dialogs("run.wbproj")
    driver.window.close()
    driver.click_button("Save")
    driver.wait_until(lambda: not driver.window.isVisible())
    assert read_network(saved).history.epoch > 1


def test_opening_corrupt_file_preserves_current_project(driver):
    driver.run_command("examples", "Iris")
    driver.stub_file_dialogs("bad.wbproj").write_bytes(b"PK nonsense")
    driver.run_command("open")
    assert "damaged" in driver.banner_text
    assert driver.workspace.dataset.name == "Iris"


def test_commands_do_not_fail_on_empty_project(driver):
    driver.stub_file_dialogs("absent.wbproj")
    for command in driver.window.bars.commands:
        action = driver.window.bars.actions[command.key]
        if action.isEnabled() and command.key != "quit" and not command.key.startswith(("theme", "language")):
            action.menu().aboutToShow.emit() if action.menu() else action.trigger()
            driver.wait_until_idle()
            if driver.dialog:
                driver.dialog.reject()
    assert not driver.workspace.project.entries


def test_theme_change_does_not_interrupt_training(driver):
    start_long_run(driver)
    driver.has_changed_theme = True
    driver.run_command("theme_dark")
    epoch = driver.network.history.epoch
    driver.wait_until(
        lambda: (
            driver.get_view("space").plot_data is not None
            and driver.get_view("space").plot_data.checkpoint.epoch > epoch
        )
    )
    assert driver.get_view("space").grab().toImage().pixelColor(1, 1).lightness() < 60


def test_repeated_redraws_keep_view_consistent(driver):
    driver.run_command("examples", "Iris")
    driver.create_network("som", epochs=3)
    for _ in range(300):
        driver.get_view("space").repaint()
        driver.get_view("space").draw_data(driver.get_view("space").plot_data)
    assert len(get_drawn_neurons(driver)) == len(driver.network.at().model.prototypes_)


def test_unexpected_error_shows_details_and_window_stays_usable(driver, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    install_exception_hook(driver.context)
    get_job_manager().start_job(driver.window, lambda _: 1 / 0, print)
    driver.wait_until_idle()
    assert isinstance(driver.dialog, UnexpectedErrorDialog)
    assert "ZeroDivisionError: division by zero" in driver.dialog.details.toPlainText()
    driver.click_button("Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    driver.click_button("Close")
    driver.run_command("examples", "Iris")
    assert len(driver.workspace.dataset) == 150


def test_window_opens_without_importing_heavy_libraries(tmp_path):
    script = (
        "import sys; from workbench.gui.app.launch import get_application;"
        "app = get_application(offscreen=True);"
        "from workbench.gui.app.main_window import MainWindow; MainWindow().show();"
        "print(sorted({'sklearn', 'numba', 'pandas', 'scipy', 'pyqtgraph', 'torch', 'pydantic',"
        "'markdown_it', 'pygments', 'workbench.gui.manual.window', 'workbench.diagnostics.libraries'}"
        " & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_click_on_sample_or_neuron_selects_rows(driver):
    driver.run_command("examples", "Course, 27")
    driver.create_network("kmeans", "textbook", n_clusters=3)
    driver.train_network()
    driver.click_plot(driver.get_view("space"), 12, 6)
    assert driver.workspace.selection.rows.tolist() == [26]
    driver.click_plot(driver.get_view("space"), *get_drawn_neurons(driver)[1])
    assert (
        driver.workspace.selection.rows.tolist()
        == np.flatnonzero(driver.network.at().predictions.outputs == 1).tolist()
    )


def test_click_on_stale_view_selects_rows_of_drawn_dataset(driver):
    driver.run_command("examples", "Course, 9")
    driver.create_network("kmeans")
    small = driver.workspace.key
    driver.run_command("examples", "Blobs")
    driver.create_network("kmeans")
    view, blobs = driver.get_view("space"), driver.network.task.dataset
    driver.workspace.set_current_item(small)
    view.rows_selected.emit(np.array([400]))
    assert (driver.workspace.selection.dataset, driver.workspace.selection.rows.tolist()) == (blobs, [400])


def test_kmeans_demo_refinement_escapes_local_minimum():
    network = DEMOS["kmeans"].create_network()
    unrefined, refined = (
        each.trained().at().model.inertia_ for each in (network.with_parameters(refine=False), network)
    )
    assert unrefined > 2 * refined
