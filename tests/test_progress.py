"""Progress and cancellation through the current operation, and their texts."""

import threading
import time

import numba
import pytest

import workbench.algorithms.base.stopwatch  # noqa: F401  (it registers the compilation listeners)
from tests.support.operations import RecordedOperation
from workbench import KMeans, Network, read_network, save_network
from workbench.algorithms.kernels.parallel import map_blocks, use_thread_count
from workbench.data.examples import EXAMPLES
from workbench.durations import describe_operation, format_duration
from workbench.errors import OperationCancelledError
from workbench.progress import (
    Operation,
    report_estimate,
    report_progress,
    report_stage,
    track_progress,
    use_operation,
)


def test_nested_stages_scale_their_progress():
    with use_operation(operation := RecordedOperation()):
        for _ in track_progress("ab", "Reading"):
            with report_stage(0.5, 1.0):
                assert operation.phase == "Reading"
                report_progress(0.5)
            with report_stage(1.0, 1.0):
                report_progress(0.1)
    assert operation.fractions == [0, 0.25, 0.375, 0.5, 0.75, 0.875]
    assert operation.phase == ""


def test_cancellation_stops_every_thread_between_blocks():
    blocks, operation = [], Operation()

    def process_block(block):
        blocks.append(block)
        operation.cancel()

    with use_operation(operation), use_thread_count(2), pytest.raises(OperationCancelledError):
        map_blocks(process_block, 1600, 1e7)
    assert 1 <= len(blocks) <= 2


def test_keyboard_interrupt_stops_the_pool_threads():
    blocks = []

    def process_block(block):
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        time.sleep(0.05)
        blocks.append(block)

    with use_thread_count(2), pytest.raises(KeyboardInterrupt):
        map_blocks(process_block, 1600, 1e7)
    time.sleep(0.4)
    assert len(blocks) < 5


def test_cancelled_save_and_open_leave_the_file_intact(tmp_path):
    network = Network.create("first", KMeans(n_clusters=3), EXAMPLES["iris"].create_dataset()).trained()
    save_network(network, path := tmp_path / "p.wbproj")
    content = path.read_bytes()
    with use_operation(RecordedOperation(cancel_above=0.5)), pytest.raises(OperationCancelledError):
        save_network(network, path)
    with use_operation(RecordedOperation(cancel_above=0)), pytest.raises(OperationCancelledError):
        read_network(path)
    assert path.read_bytes() == content
    assert not list(tmp_path.glob("*draft*"))


def test_compilation_is_named_while_it_lasts():
    texts = []

    class ObservedOperation(Operation):
        def set_compiling(self, is_compiling):
            super().set_compiling(is_compiling)
            texts.append(describe_operation(self))

    with use_operation(ObservedOperation("Training")):
        numba.njit(lambda value: value + 1)(1)
    assert any(text.startswith("Compiling for this computer") for text in texts)
    assert texts[-1].startswith("Training")


def test_description_prefers_a_measured_time_to_an_estimate():
    with use_operation(operation := Operation("Training")):
        with report_estimate(6000):
            operation.start_time -= 600
            operation.rate_origin = operation.start_time, 0.0
            assert describe_operation(operation) == "Training  ·  10 min of about 1.7 h"
            report_progress(0.25)
            assert describe_operation(operation) == "Training  ·  30 min left"
        report_progress(0.0)
        assert describe_operation(operation) == "Training  ·  10 min so far"
    assert [format_duration(seconds) for seconds in (0.2, 89, 90, 3e5)] == [
        "1 s",
        "89 s",
        "2 min",
        "3.5 days",
    ]
