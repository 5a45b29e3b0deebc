"""Random actions and leak tests. WORKBENCH_WALK sets the action count, and WORKBENCH_WALK_SEED the seed."""

import gc
import os
import platform
import random
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module

import psutil
import pyarrow as pa
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QMessageBox,
    QTabBar,
    QToolButton,
    QWidget,
)

from tests.support.driver import LEFT
from workbench.algorithms.contract import Snapshot
from workbench.data.dataset import Dataset
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.core.library_loading import load_libraries
from workbench.gui.core.memory import trim_heap
from workbench.gui.core.preferences import set_preference
from workbench.gui.manual.window import ManualWindow
from workbench.gui.views.base import View, ViewContext
from workbench.project.network import Network

ACTION_COUNT = int(os.environ.get("WORKBENCH_WALK", 300))
INPUT_TEXTS = ["", "0", "1", "2", "3", "7", "12", "-1", "0,5", "0.01", "1e9", "abc", "2, 3", "<b>x</b>"]
# These close the window, take minutes by design, or would download data.
AVOIDED_COMMANDS = {"quit"}
AVOIDED_TEXTS = ("Pictures of shapes", "Imágenes de", "Cats and", "Gatos y", "Perros y")
# Each maps 10 to 50 MB, once, in whichever quarter first happens to export or read its format.
LOADED_ON_FIRST_USE = ("pyarrow.parquet", "pyarrow.dataset", "h5py", "matio", "onnx")
PROJECT_TYPES = (Dataset, Network, Snapshot, ViewContext, View, Job)


class RandomActionGenerator:
    def __init__(self, driver, seed):
        self.driver, self.rng, self.window = driver, random.Random(seed), driver.window

    def perform_action(self):
        rng, dialog = self.rng, self.driver.dialog
        self.driver.stub_file_dialogs(f"file{rng.getrandbits(40)}")
        if isinstance(dialog, QMessageBox):
            rng.choice(dialog.buttons()).click()
        elif dialog and rng.random() < 0.08:
            dialog.reject()
        elif dialog or rng.random() < 0.6:
            self.use_random_widget(dialog or self.window)
        elif rng.random() < 0.02 and self.window.context.documents.is_modified:
            self.window.close()
            self.driver.dialog.reject()
        else:
            self.trigger_random_command()
        if popup := QApplication.activePopupWidget():
            popup.close()

    def trigger_random_command(self):
        actions = self.window.bars.actions
        frequent_keys = ["train", "train", "step", "new_network", "new_network", "undo", "demos", "examples"]
        if len(self.driver.workspace.project.entries) > 10:
            frequent_keys += ["delete"] * 30
        key = self.rng.choice([key for key in [*actions, *frequent_keys * 3] if key not in AVOIDED_COMMANDS])
        if key.startswith(("open", "save")) and "selection" not in key:
            self.driver.stub_file_dialogs(f"project{self.rng.randrange(2)}.wbproj")
        if actions[key].isEnabled():
            self.trigger_action(actions[key])

    def trigger_action(self, action):
        if menu := action.menu():
            menu.aboutToShow.emit()
            if entries := [a for a in menu.actions() if a.text() and not a.text().startswith(AVOIDED_TEXTS)]:
                self.trigger_action(self.rng.choice(entries))
        else:
            action.trigger()

    def use_random_widget(self, root):
        kinds = (
            QAbstractButton,
            QComboBox,
            QLineEdit,
            QTabBar,
            QAbstractSlider,
            QGraphicsView,
            QAbstractItemView,
        )
        kind, rng = self.rng.choice(kinds), self.rng
        # PySide keeps the results of `findChildren` alive as long as the queried widget.
        parts = [part for part in root.children() if isinstance(part, QWidget) and part.isVisible()]
        found = [w for part in parts for w in (part, *part.findChildren(kind)) if isinstance(w, kind)]
        widgets = [w for w in found if w.isVisible() and w.isEnabled()]
        if not widgets:
            return
        widget = rng.choice(widgets)
        if isinstance(widget, QToolButton) and (
            menu := widget.menu() or (widget.defaultAction() and widget.defaultAction().menu())
        ):
            self.trigger_action(menu.menuAction())
        elif kind is QAbstractButton:
            widget.click()
        elif kind is QComboBox and widget.count():
            index = rng.randrange(widget.count())
            if not any(text in widget.itemText(index) for text in AVOIDED_TEXTS):
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif kind is QLineEdit and "Dask" not in widget.accessibleName():
            widget.setText(rng.choice(INPUT_TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif kind is QTabBar:
            widget.setCurrentIndex(
                rng.choice([i for i in range(widget.count()) if widget.isTabVisible(i)] or [0])
            )
        elif kind is QAbstractSlider:
            widget.setValue(rng.randint(widget.minimum(), widget.maximum()))
        elif kind in (QGraphicsView, QAbstractItemView):
            self.drag_randomly(widget.viewport())

    def drag_randomly(self, viewport):
        positions = [
            QPoint(self.rng.randrange(viewport.width() + 1), self.rng.randrange(viewport.height() + 1))
            for _ in range(self.rng.choice([1, 1, 4]))
        ]
        QTest.mousePress(viewport, LEFT, pos=positions[0])
        for position in positions[1:]:
            QTest.mouseMove(viewport, position)
        QTest.mouseRelease(viewport, LEFT, pos=positions[-1])


def reset_and_measure(driver):
    """Close the project. Return the live project objects by type, the widget count, and the memory in MB."""
    while driver.dialog:
        driver.dialog.done(0)  # `reject` may ask a question first
        driver.wait_until(lambda: True)
    for window in QApplication.topLevelWidgets():
        if isinstance(window, ManualWindow):
            window.close()
    get_job_manager().shut_down(timeout=0)
    driver.context.documents.replace_project(type(driver.workspace.project)(), None)
    driver.wait_until(lambda: not get_job_manager().running_jobs and not get_worker_thread_names())
    live_objects = count_live_objects(driver, PROJECT_TYPES)
    set_preference("recent", "")  # each has a button
    driver.context.labs.set_pane_visible(False)
    driver.window.rebuild_widgets()
    count_live_objects(driver, ())
    trim_heap()
    return live_objects, len(QApplication.allWidgets()), get_resident_bytes() / 2**20


def get_resident_bytes():
    """Return the resident bytes. Mapped files count in full, as Linux evicts their pages at will."""
    if not psutil.LINUX:
        return psutil.Process().memory_info().rss
    maps = psutil.Process().memory_maps(grouped=False)
    return sum(m.size if m.path.startswith("/") and "r" in m.perms else m.rss for m in maps)


def count_live_objects(driver, kinds):
    for _ in range(3):
        driver.wait_until_idle()
        gc.collect()
    return Counter(type(each).__name__ for each in gc.get_objects() if issubclass(type(each), kinds))


def get_worker_thread_names():
    return [
        thread.name
        for thread in threading.enumerate()
        if thread.name.startswith(("training", "job", "sweep"))
    ]


@pytest.mark.timeout(600 + ACTION_COUNT)
def test_random_actions_cause_no_exceptions_or_leaks(driver):
    driver.has_changed_theme = True
    load_libraries()
    for name in LOADED_ON_FIRST_USE:
        import_module(name)
    generator = RandomActionGenerator(driver, int(os.environ.get("WORKBENCH_WALK_SEED", 0)))
    objects_before, widgets, _ = reset_and_measure(driver)
    leaked, max_widget_count, memory = Counter(), 0, []
    for _ in range(4):
        driver.run_command("demos", "")
        for _ in range(ACTION_COUNT // 4):
            generator.perform_action()
            driver.wait_until(lambda: True)
            if generator.rng.random() < 0.7:
                driver.wait_until(partial(_is_idle_or_timed_out, [30]))
        live_objects, widget_count, megabytes = reset_and_measure(driver)
        leaked, max_widget_count = (
            leaked | (live_objects - objects_before),
            max(max_widget_count, widget_count),
        )
        memory.append(megabytes)
    print("memory after each quarter, in MB:", [round(megabytes) for megabytes in memory])
    assert leaked == {}
    assert max_widget_count <= widgets
    if ACTION_COUNT >= 4000:  # a short walk is still loading libraries and kernels
        assert memory[3] - memory[2] < 20


def test_opened_menus_do_not_retain_closed_project(driver):
    before = count_live_objects(driver, PROJECT_TYPES)
    driver.run_command("demos", "Iris")
    driver.wait_for_training()
    for action in driver.window.bars.actions.values():
        if action.menu() and action.isEnabled():
            action.menu().aboutToShow.emit()
    assert (count_live_objects(driver, PROJECT_TYPES) - before).keys() >= {
        "Dataset",
        "Network",
        "Snapshot",
        "ViewContext",
    }
    assert reset_and_measure(driver)[0] - before == {}


def test_merged_drag_commands_do_not_retain_project(driver):
    before = count_live_objects(driver, PROJECT_TYPES)
    driver.run_command("demos", "Iris")
    driver.wait_for_training()
    for move in range(3):
        driver.context.edits.annotate_network("drag", gesture="one drag", threshold=move)
    assert reset_and_measure(driver)[0] - before == {}


def test_figure_export_leaks_few_qpointf_objects(driver):
    """PySide leaks the vertices of each polygon that a figure records, so few polygons may be recorded."""
    driver.run_command("demos", "Iris")
    driver.wait_for_training()
    before = count_live_objects(driver, QPointF)["QPointF"]
    driver.run_command("export_figure")
    driver.set_field(driver.dialog.figure_selector, "Component planes")
    driver.dialog.reject()
    assert count_live_objects(driver, QPointF)["QPointF"] - before < 200


@pytest.mark.skipif(not psutil.LINUX, reason="other systems decide for themselves when to take memory back")
def test_arrow_memory_freed_by_threads_is_released(driver):
    load_libraries()
    trim_heap()
    before = get_resident_bytes()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: len(pa.repeat("x" * 1000, 25_000))).result()
        trim_heap()
        assert get_resident_bytes() - before < 10 * 2**20


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="arenas are glibc's")
def test_early_threads_share_main_malloc_arena():
    script = (
        "from workbench.gui.app.launch import get_application; app = get_application(offscreen=True);"
        "import ctypes, threading; thread = threading.Thread(target=bytearray, args=(10_000,));"
        "thread.start(); thread.join(); ctypes.CDLL(None).malloc_stats()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr.count(b"Arena ") == 1


def _is_idle_or_timed_out(remaining_polls):
    """Whether no job is running, or the count in `remaining_polls` has reached 0."""
    remaining_polls[0] -= 1
    return not get_job_manager().running_jobs or not remaining_polls[0]
