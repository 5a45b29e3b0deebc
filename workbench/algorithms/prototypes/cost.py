"""The duration of one epoch of the prototype learners, from rates that were measured on two cores."""

_EPOCH_SECONDS = 2e-4
_BATCH_RATE, _SMOOTHING_RATE, _ONLINE_RATE = 6e10, 1.5e10, 3e9  # multiply-adds a second


def estimate_batch_seconds(row_count: int, feature_count: int, prototype_count: float) -> float:
    """Estimate an epoch that finds every row's winner at once."""
    return _EPOCH_SECONDS + row_count * (prototype_count + 100) * (feature_count + 8) / _BATCH_RATE


def estimate_smoothing_seconds(feature_count: int, neuron_count: float) -> float:
    """Estimate the batch map's update, which sums over each neuron's row and column of the map."""
    return 10 * neuron_count**1.5 * (feature_count + 8) / _SMOOTHING_RATE


def estimate_online_seconds(row_count: int, feature_count: int, prototype_count: float) -> float:
    """Estimate an epoch that presents one row at a time."""
    return _EPOCH_SECONDS + row_count * (prototype_count + 20) * (feature_count + 4) / _ONLINE_RATE
