"""Quality measures, as pure functions. Each loads on first use."""

from importlib import import_module
from typing import Any

_MODULES = {
    "compactness": ("calinski_harabasz", "davies_bouldin", "explained_variance", "sum_of_squares"),
    "measures": ("MEASURES", "Measure", "Score"),
    "partitions": (
        "adjusted_rand_index", "agreement", "contingency", "entropy", "matched_accuracy", "matched_f1",
        "normalised_mutual_information", "purity",
    ),
    "scoring": ("clustering_scores",),
    "silhouettes": ("silhouette", "silhouette_samples", "silhouette_score"),
    "supervised": ("confusion", "r_squared", "rmse", "roc", "trivial_answer"),
    "usage": ("dead_neurons", "hits"),
}  # fmt: skip
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench.metrics' has no attribute {name!r}")
    return getattr(import_module(f"workbench.metrics.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
