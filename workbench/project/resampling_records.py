"""Cross-validation and learning curve results, stored as annotations until parameters or data change."""

import zlib
from collections.abc import Collection
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.project.network import Network
from workbench.training.evaluation import SCORE_MEASURES, ScoreResult
from workbench.training.history import Segment
from workbench.training.resampling import cross_validate, learning_curve

CROSS_VALIDATION_KEY, LEARNING_CURVE_KEY = "cross_validation", "learning_curve"  # annotation keys

_fingerprints: WeakKeyDictionary[Segment, int] = WeakKeyDictionary()


def compute_cross_validation_record(network: Network, fold_count: int) -> dict[str, Any]:
    """Cross-validate, and return each score's measure, mean, baseline, spread and per-fold values."""
    summaries = cross_validate(network.learner, network.task, fold_count)
    scores = [
        {
            **_serialize_result(s.mean),
            "spread": _to_json_number(s.spread),
            "folds": list(map(_to_json_number, s.values)),
        }
        for s in summaries
    ]
    return {"of": _compute_fingerprint(network), "scores": scores}


def compute_learning_curve_record(network: Network) -> dict[str, Any]:
    """Return the primary training and validation scores for each training set size."""
    points = [
        {
            "size": point.size,
            "train": _serialize_result(point.train[0]),
            "validation": _serialize_result(point.validation[0]),
        }
        for point in learning_curve(network.learner, network.task)
    ]
    return {"of": _compute_fingerprint(network), "scores": points}


def get_recorded_scores(network: Network, key: str) -> list[dict[str, Any]]:
    """Return the scores in the annotation `key`; empty if the parameters or the data have changed since."""
    record = network.annotations.get(key)
    return record["scores"] if record and record["of"] == _compute_fingerprint(network) else []


def update_fingerprints(network: Network, stored_names: Collection[str]) -> Network:
    """Keep the records of a reopened `network` valid if its learner has gained parameters since it was saved.

    `stored_names` are the parameters in the file, which are those that the stored fingerprints cover.
    """
    records = {
        key: {**record, "of": _compute_fingerprint(network)}
        for key in (CROSS_VALIDATION_KEY, LEARNING_CURVE_KEY)
        if (record := network.annotations.get(key))
        and network.task.y is not None
        and record["of"] == _compute_checksum(network.history.segment, stored_names)
    }
    return network.with_annotations(**records) if records else network


def deserialize_result(score: dict[str, Any]) -> ScoreResult:
    """Convert a stored `score` back to a `ScoreResult`."""
    value, baseline = np.array([score["value"], score["baseline"]], float)
    return ScoreResult(SCORE_MEASURES[score["measure"]], value, baseline, score["target"])


def _serialize_result(result: ScoreResult) -> dict[str, Any]:
    values = {"value": _to_json_number(result.value), "baseline": _to_json_number(result.baseline)}
    return {"measure": result.measure.key, "target": result.target, **values}


def _to_json_number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None  # JSON has no NaN


def _compute_fingerprint(network: Network) -> int:
    segment = network.history.segment
    if segment not in _fingerprints:
        _fingerprints[segment] = _compute_checksum(segment, segment.learner.get_parameter_specs())
    return _fingerprints[segment]


def _compute_checksum(segment: Segment, parameter_names: Collection[str]) -> int:
    values = [np.asarray(getattr(segment.learner, name)).tolist() for name in sorted(parameter_names)]
    checksum = zlib.crc32(repr(values).encode())
    for array in (segment.task.X, segment.task.y, segment.task.parts):
        checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    return checksum
