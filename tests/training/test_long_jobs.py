"""The warning before a job that would take hours, and its faster settings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench import MLPRegressor, Network, Recipe
from workbench.algorithms.registry import list_class_names, load_learner_class
from workbench.training.long_jobs import (
    LONG_JOB_SECONDS,
    find_long_resampling,
    find_long_sweep,
    find_long_training,
)
from workbench.training.sweep import Sweep
from workbench.training.sweep_axes import Axis


@pytest.fixture(scope="module")
def network():
    """A Levenberg–Marquardt network of 7,201 weights, on 14,000 training rows."""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 11))).add_prefix("x")
    learner = MLPRegressor(hidden=(600,), trainer="lm", epochs=1000)
    return Network.create("net", learner, frame, Recipe(tuple(frame)[:-1], ("x10",), gaps="impute"))


@pytest.mark.parametrize("class_name", list_class_names())
def test_course_sized_jobs_are_short_and_faster_settings_are_declared_parameters(class_name):
    learner_type = load_learner_class(class_name)
    shape = (2000, 150, 2) if learner_type is workbench.CNNClassifier else (5000, 20, 3)
    for values in ({}, *(preset.values for preset in learner_type.presets.values())):
        learner = learner_type(**values)
        assert 0 <= learner.estimate_seconds(*shape) < LONG_JOB_SECONDS
        for faster in learner.list_faster_settings(500_000, 150, 3):
            assert faster.keys() <= learner.get_parameter_specs().keys()


def test_long_training_offers_another_trainer(network):
    job = find_long_training(network.history)
    assert job.seconds > 5 * LONG_JOB_SECONDS
    assert job.faster.values == {"trainer": "scg"}
    assert "“Training: Scaled conjugate gradient”" in job.describe_job()[1]
    assert find_long_training(network.with_parameters(**job.faster.values).history) is None


def test_time_limit_prevents_the_warning(network):
    assert find_long_training(network.with_parameters(max_time=60.0).history) is None


def test_huge_epoch_count_offers_fewer_epochs_and_rows(network):
    long_run = network.reinitialize(trainer="adam", hidden=(100,), epochs=1_000_000)
    job = find_long_training(long_run.history)
    assert list(job.faster.values) == ["epochs"]
    assert find_long_training(long_run.with_parameters(**job.faster.values).history) is None
    assert job.sample.row_count < 20_000
    assert job.sample.seconds < LONG_JOB_SECONDS


def test_repeated_short_fits_add_up(network):
    learner = network.learner.clone_with(epochs=20)
    assert find_long_resampling(learner, network.task, [1.0]) is None
    assert find_long_resampling(learner, network.task, [0.9] * 10) is not None
    sweep = Sweep(learner, network.task, seeds=range(10))
    assert find_long_sweep(sweep).faster.values == {"trainer": "scg"}
    axis = Axis.parse([learner.get_parameter_specs()["trainer"]], "lm,gd")
    assert find_long_sweep(replace(sweep, axes=[axis])).faster is None  # the trainer is swept
