"""Every tab and view of a network, through the window, on small, long, wide and many-class tables.

A stall is the longest that the event loop is blocked, garbage collection included. It is given in the GUI
thread's own CPU time, and by the clock, which adds waiting for the GIL and for other programs.
WORKBENCH_ALL_KINDS=1 uses every kind of network on every table, which takes about half an hour.
WORKBENCH_ROWS sets the long table's rows, and WORKBENCH_STEPS=1 lists every step.
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QButtonGroup

from tests.benchmarks.explanation_views import profile_explanation_views
from tests.benchmarks.harness import BenchmarkMeasurement, make_gaussian_mixture
from tests.support.analysis_steps import open_topic
from tests.support.clustered_networks import read_groundwater, train_clusterer
from tests.support.driver import Driver
from tests.support.groundwater import CAMPAIGN_COUNT, create_groundwater_table
from tests.support.labs import type_command
from workbench.data.dataset import Dataset, Role
from workbench.gui.app.launch import get_application
from workbench.gui.app.main_window import MainWindow
from workbench.gui.views.base import get_applicable_views
from workbench.project.project import Project, Section

ROW_COUNT = int(os.environ.get("WORKBENCH_ROWS", 200_000))
SHORT_SCHEDULE = {"epochs": 2}
# Each case's kind, parameters, and a row limit for those with superlinear time.
CASES = {
    "som": ("som", SHORT_SCHEDULE, None),
    "competitive": ("competitive", SHORT_SCHEDULE, None),
    "kmeans": ("kmeans", SHORT_SCHEDULE, None),
    "gas": ("gas", SHORT_SCHEDULE, None),
    "mlp": ("mlp", SHORT_SCHEDULE, None),
    "scg": ("mlp", {"trainer": "scg", **SHORT_SCHEDULE}, None),
    "perceptron": ("perceptron", SHORT_SCHEDULE, None),
    "adaline": ("adaline", SHORT_SCHEDULE, None),
    "rbf": ("rbf", {}, None),
    "pnn": ("pnn", {}, 5_000),
    "grnn": ("grnn", {}, 5_000),
    "lvq": ("lvq", SHORT_SCHEDULE, None),
    "linear": ("linear", {}, None),
    "tree": ("tree", {}, 20_000),
    "dbscan": ("dbscan", {}, 10_000),
    "hdbscan": ("hdbscan", {}, 3_000),
    "hierarchical": ("hierarchical", {}, 5_000),
    "svm": ("svm", {}, 3_000),
    "narx": ("narx", {"trainer": "scg", **SHORT_SCHEDULE}, None),
    "recurrent": ("recurrent", {"trainer": "scg", **SHORT_SCHEDULE}, None),
    "adaptive": ("adaptive", SHORT_SCHEDULE, None),
    "hopfield": ("hopfield", {}, 30),
}
# Each table's title, its arguments of `create_table`, and its default cases.
TABLES = (
    ("150 × 4", (150, 4), ("som", "mlp", "perceptron", "hopfield", "narx")),
    (f"{ROW_COUNT:,} × 15", (ROW_COUNT, 15), ("kmeans",)),
    ("2,000 × 784", (2000, 784), ("kmeans",)),
    ("300 × 5,000", (300, 5000), ("kmeans",)),
    ("3,000 × 8 in 300 classes", (3000, 8, 300), ("scg",)),
)
_NUMERIC_TARGET_CASES = ("grnn", "narx", "recurrent", "adaptive")
_LAB_COMMANDS = (
    "x = rand(2, {row_count}); t = sin(3 * x(1, :)) + x(2, :);",
    "x",
    "net = feedforwardnet(4); net.trainParam.epochs = 2; [net, tr] = train(net, x, t); y = net(x);",
    "plot(x(1, :), t, '+')",
    "plotperform(tr)",
    "plottrainstate(tr)",
    "plotregression(t, y)",
    "ploterrhist(t - y)",
    "plotpv(x, t > 1)",
    "plotconfusion(t > 1, y > 1)",
    "som = selforgmap([8 8]); som.trainParam.epochs = 2; som = train(som, x);",
    "plotsomhits(som, x)",
    "plotsomplanes(som)",
)
# Each view, and an option that is then set.
CLUSTER_VIEWS = (
    ("boxplots", None, None),
    ("statistics", None, None),
    ("statistics", "pairs", True),
    ("geography", None, None),
    ("clusters-over-time", None, None),
    ("clusters-over-time", "layout", "paths"),
    ("cluster-count", None, None),
    ("stability", None, None),
    ("imputed", None, None),
)


class StepTiming(NamedTuple):
    stage: str
    name: str
    seconds: float
    stall: float
    clock_stall: float


class WindowProfiler:
    def __init__(self, driver):
        self.driver, self.steps, self._ticks = driver, [], []
        self._timer = QTimer(interval=0)
        self._timer.timeout.connect(self._record_tick)

    def _record_tick(self):
        self._ticks.append((time.thread_time(), time.perf_counter()))

    @contextmanager
    def measure_step(self, stage, name=""):
        self._ticks = []
        self._record_tick()
        self._timer.start()
        yield
        self.driver.wait_until_idle()
        self._timer.stop()
        self._record_tick()
        seconds = self._ticks[-1][1] - self._ticks[0][1]
        self.steps.append(
            StepTiming(stage, name or stage, seconds, *np.diff(self._ticks, axis=0).max(axis=0))
        )

    def import_table(self, path):
        driver = self.driver
        driver.stub_file_dialogs(path)
        with self.measure_step("import", "preview"):
            driver.run_command("import")
        with self.measure_step("import", "data panel"):
            driver.click_widget(driver.dialog.confirm_button)
        return driver.workspace.dataset

    def exercise_network(self, stage, kind, settings):
        driver = self.driver
        with self.measure_step(stage, "creator"):
            new_network_dialog = driver.open_new_network_dialog(kind, **settings)
        with self.measure_step(stage, "create"):
            driver.click_widget(new_network_dialog.create_only)
        assert driver.dialog is None, f"{kind} was refused"
        with self.measure_step(stage, "training tab"):
            driver.open_tab("train")
        if not driver.network.history.finished:
            with self.measure_step(stage, "train"):
                driver.train_network()
        tabs = driver.panel.tabs
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            with self.measure_step(stage, f"{tabs.tabText(index)} tab"):
                tabs.setCurrentIndex(index)
            self._exercise_tab(stage, driver.panel.current_tab)
        card = driver.open_tab("train").card_grid.cards[0]
        for key in [*get_applicable_views(driver.network), card.key]:
            with self.measure_step(stage, f"{key} view"):
                driver.set_field(card.view_selector, key)
        with self.measure_step(stage, "select rows"):
            driver.workspace.select_rows(driver.network.task.dataset, driver.network.task.rows[::3])
        driver.run_command("clear_selection")

    def _exercise_tab(self, stage, tab):
        if tab.key == "analyse":
            for topic in [each for each in tab.findChild(QButtonGroup).buttons() if each.isVisible()]:
                with self.measure_step(stage, f"{topic.text()} topic"):
                    self.driver.click_widget(topic)
        elif tab.key == "simulate":
            with self.measure_step(stage, "simulate all rows"):
                self.driver.click_widget(tab.simulate_dataset)

    def export_and_save(self):
        driver = self.driver
        for entry, name in (("Weights (CSV", "weights.csv"), ("Report (HTML", "report.html")):
            driver.stub_file_dialogs(name)
            with self.measure_step("export", entry):
                driver.run_command("export", entry)
        with self.measure_step("export", "figure dialog"):
            driver.run_command("export_figure")
        dialog = driver.dialog
        with self.measure_step("export", "component planes"):
            driver.set_field(dialog.figure_selector, "Component planes")
            driver.stub_file_dialogs("planes.png")
            driver.click_widget(dialog.save_button)
        driver.stub_file_dialogs("project.wbproj")
        for command in ("save", "undo", "redo"):
            with self.measure_step("save and undo", command):
                driver.run_command(command)


def create_table(row_count, feature_count, class_count=4):
    """Return a table of a Gaussian mixture, with a class column that depends on its first feature."""
    X = make_gaussian_mixture(row_count, feature_count).astype(np.float32)
    codes = X[:, 0].argsort().argsort() * class_count // row_count
    return pd.DataFrame(X).add_prefix("x").assign(label=[f"class {code}" for code in codes])


def adapt_dataset(dataset, case):
    """Return the rows, the target and the values that the network of `case` needs."""
    frame, roles = dataset.frame[: CASES[case][2]], dict(dataset.roles)
    if case in _NUMERIC_TARGET_CASES:
        roles |= {"label": Role.IGNORED, "x0": Role.TARGET}
    elif case == "hopfield":
        frame = np.sign(frame.drop(columns="label").iloc[:, :1024]).replace(0, 1)
        roles = dict.fromkeys(frame, Role.INPUT)
    return Dataset("table", frame, roles)


def profile_kinds(driver, frame, cases):
    """Import `frame`, use the network of each of `cases` on it, and yield the timed steps."""
    driver.directory = Path(tempfile.mkdtemp(dir=driver.directory))
    frame.to_csv(driver.directory / "table.csv", index=False)
    driver.context.documents.replace_project(Project(), None)
    profiler = WindowProfiler(driver)
    dataset = profiler.import_table("table.csv").with_roles({"label": Role.LABEL})
    for case in cases:
        driver.context.documents.replace_project(Project(), None)
        driver.workspace.add_items(Section.DATA, adapt_dataset(dataset, case))
        driver.wait_until_idle()
        profiler.exercise_network(case, *CASES[case][:2])
        if case == "som":
            profiler.export_and_save()
        yield from profiler.steps
        profiler.steps = []


def profile_lab(driver, row_count):
    """Return the timed steps of a lab that trains on `row_count` samples and draws its figures."""
    driver.context.documents.replace_project(Project(), None)
    profiler = WindowProfiler(driver)
    for command in _LAB_COMMANDS:
        with profiler.measure_step("lab", command.split("(")[0]):
            type_command(driver, command.format(row_count=row_count))
    type_command(driver, "close all")
    driver.run_command("command_pane")
    return profiler.steps


def profile_cluster_views(driver, row_count):
    """Yield the timed steps of the views that explain a map of a groundwater survey of `row_count` rows."""
    dataset = read_groundwater(create_groundwater_table(well_count=row_count // CAMPAIGN_COUNT)[0])
    driver.context.documents.replace_project(Project(), None)
    driver.workspace.add_items(Section.NETWORKS, train_clusterer(dataset, rows=10, cols=10))
    driver.wait_until_idle()
    profiler, measure_button = WindowProfiler(driver), open_topic(driver, "Quality").measure_button
    with profiler.measure_step("measure stability"):
        driver.click_widget(measure_button)
    card = driver.open_tab("train").card_grid.cards[0]
    for key, option, value in CLUSTER_VIEWS:
        with profiler.measure_step(f"{key} {value or ''}".strip()):
            driver.set_field(card.option_boxes[option] if option else card.view_selector, value or key)
    yield from profiler.steps


def summarise_timings(title, steps):
    for stage, grouped in groupby(steps, lambda step: step.stage):
        stage_steps = list(grouped)
        for group in [[step] for step in stage_steps] if os.environ.get("WORKBENCH_STEPS") else [stage_steps]:
            slowest, stalled = max(group, key=lambda s: s.seconds), max(group, key=lambda s: s.stall)
            yield BenchmarkMeasurement(
                f"{title}, {stage}",
                f"slowest {slowest.seconds:.2f} s ({slowest.name}); "
                f"stall {1000 * stalled.stall:.0f} ms ({stalled.name}), "
                f"{1000 * max(step.clock_stall for step in group):.0f} ms by the clock; "
                f"{sum(step.stall > 0.1 for step in group)} of {len(group)} steps over 100 ms",
                "100 ms" + " MISSED" * bool(stalled.stall > 0.1),
            )


@contextmanager
def open_driver():
    with tempfile.TemporaryDirectory() as directory, pytest.MonkeyPatch.context() as patch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, directory)
        get_application(offscreen=sys.platform == "linux" and "DISPLAY" not in os.environ)
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        driver = Driver(window, Path(directory), patch)
        window.bars.speed_slider.setValue(window.bars.speed_slider.maximum())
        driver.run_command("demos", "Iris")  # loads the libraries, as the warm-up does after a launch
        driver.wait_for_training()
        yield driver
        window.close_without_prompt()


def run_benchmarks():
    has_all_kinds = bool(os.environ.get("WORKBENCH_ALL_KINDS"))
    with open_driver() as driver:
        for row_count in (200, ROW_COUNT) if has_all_kinds else (200,):
            title = f"{row_count:,} rows"
            yield from summarise_timings(title, profile_cluster_views(driver, row_count))
            yield from summarise_timings(title, profile_explanation_views(WindowProfiler(driver), row_count))
            yield from summarise_timings(title, profile_lab(driver, row_count))
        for title, shape, cases in TABLES:
            steps = profile_kinds(driver, create_table(*shape), CASES if has_all_kinds else cases)
            yield from summarise_timings(title, steps)
