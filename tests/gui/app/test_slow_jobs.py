"""Progress and Cancel in cards, the question before a long job, and garbage collection."""

import gc
import time
import weakref

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench import Hierarchical
from workbench.gui.core import garbage, jobs
from workbench.progress import report_progress
from workbench.training import long_jobs


def get_question(driver):
    assert isinstance(driver.dialog, QMessageBox)
    return driver.dialog.text()


def test_slow_view_shows_progress_and_stays_cancelled(driver, monkeypatch):
    driver.run_command("examples", "Iris")
    driver.create_network("som", epochs=2)
    card = driver.open_tab("train").card_grid.cards[0]

    def prepare_forever(*_):
        while True:
            report_progress(0.25)
            time.sleep(0.005)

    monkeypatch.setattr(jobs, "SLOW_JOB_SECONDS", 0.1)
    card.view.prepare_data = prepare_forever
    card.refresh_view()
    driver.wait_until(lambda: card.progress is not None and card.progress.bar.value() == 25)
    driver.wait_until(driver.window.status_indicator.progress.isVisible)
    driver.click_widget(card.progress.cancel_button)
    driver.train_network()
    assert card.message.isVisible()
    assert card.message.text() == "The computation was cancelled."
    del card.view.prepare_data
    driver.click_widget(card.retry_button)
    assert card.view.isVisible()
    assert not card.progress.isVisible()


def test_long_training_asks_first(driver, monkeypatch):
    driver.run_command("examples", "Iris")
    driver.create_network("mlp", trainer="lm", epochs=50, hidden=200)
    monkeypatch.setattr(long_jobs, "LONG_JOB_SECONDS", 1.0)
    driver.run_command("train")
    assert "Scaled conjugate gradient" in get_question(driver)
    driver.click_button("Cancel")
    assert not driver.context.runs.active
    driver.train_network()
    driver.click_button("Use the faster settings")
    driver.wait_for_training()
    assert (driver.network.learner.trainer, driver.network.history.finished) == ("scg", True)

    fit_seconds = long_jobs.estimate_training_seconds(driver.network.learner, driver.network.task)
    monkeypatch.setattr(long_jobs, "LONG_JOB_SECONDS", 2 * fit_seconds)
    driver.open_tab("evaluate").run_cross_validation()
    driver.click_button("Use 2 folds")
    assert len(driver.network.annotations["cross_validation"]["scores"][0]["folds"]) == 2


def test_long_fit_asks_in_the_creator_and_in_the_settings(driver, monkeypatch):
    monkeypatch.setattr(
        Hierarchical, "estimate_seconds", lambda self, *_: 1 if self.linkage == "ward" else 9000
    )
    monkeypatch.setattr(Hierarchical, "list_faster_settings", lambda *_: [{"linkage": "ward"}])
    driver.run_command("examples", "Iris")
    driver.click_widget(driver.open_new_network_dialog("hierarchical", linkage="average").create_only)
    assert get_question(driver).startswith("This may take about 2.5 h.")
    driver.click_button("Use the faster settings")
    assert driver.network.learner.linkage == "ward"

    form = driver.panel.settings.form
    driver.fill_form(form, linkage="complete")
    driver.click_button("Cancel")
    assert driver.network.learner.linkage == form.fields["linkage"].value == "ward"
    driver.fill_form(form, linkage="complete")
    driver.click_button("Start anyway")
    assert driver.network.learner.linkage == "complete"
    driver.fill_form(form, n_clusters=4)  # it reuses the dendrogram
    assert driver.dialog is None


@pytest.mark.usefixtures("qapp")
def test_burst_of_objects_is_frozen_and_collected_later():
    class Node:
        pass

    collector, node = QApplication.instance().findChild(garbage.GarbageCollector), Node()
    node.cycle, reference = node, weakref.ref(node)
    objects = [[] for _ in range(100_000)]
    collector.collect_garbage()
    del node, objects
    gc.collect()
    assert reference() is not None
    collector.collect_frozen_objects()
    assert reference() is None
