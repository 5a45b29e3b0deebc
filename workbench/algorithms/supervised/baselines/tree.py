"""CART decision trees, stored as arrays with one entry per node."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn import tree

from workbench.algorithms.base.array_specs import ArraySpec, validate_range
from workbench.algorithms.base.parameters import declare_parameter, declare_seed
from workbench.algorithms.contract import Capability, LayerDescription, Preset
from workbench.algorithms.supervised.base import (
    CLASSIFIER_CAPABILITIES,
    REGRESSOR_CAPABILITIES,
    Arrays,
    Classifier,
    Regressor,
    compute_mean_and_std,
)
from workbench.algorithms.supervised.baselines.base import Baseline
from workbench.arrays import Array
from workbench.i18n import tr, tr_noop


class TreeNodes(NamedTuple):
    """A decision tree, one entry per node; node 0 is the root."""

    left: Array  # the child for samples with input ≤ threshold; -1 at a leaf
    right: Array
    feature: Array  # -1 at a leaf
    threshold: Array
    value: Array  # (n_nodes, n_classes) fractions, or (n_nodes, n_targets) means
    size: Array  # the number of training samples


@dataclass(eq=False, repr=False)
class TreeBaseline(Baseline):
    """The parameters and prediction shared by classification and regression trees."""

    title = tr_noop("Decision tree")
    summary = tr_noop("A sequence of questions, each about one input, that anyone can read.")
    icon = "mdi6.file-tree-outline"
    sklearn_class: ClassVar[Any]
    array_specs: ClassVar[tuple[ArraySpec, ...]] = (
        *(ArraySpec(key, "integer", ("n_nodes",)) for key in ("left", "right", "feature", "size")),
        ArraySpec("threshold", "real", ("n_nodes",)),
        ArraySpec("value", "real", ("n_nodes", "n_values")),
    )
    automatic_values: ClassVar[Mapping[str, tuple[float, float]]] = {"min_samples_leaf": (3, 1)}
    presets: ClassVar[Mapping[str, Preset]] = {
        "standard": Preset(tr_noop("Standard")),
        "readable": Preset(tr_noop("Easy to read"), {"max_depth": 3}),
    }

    max_depth: int | None = declare_parameter(
        None,
        tr_noop("Depth"),
        tr_noop("The most questions on the way to a leaf. Automatic sets no limit."),
        low=1,
    )
    min_samples_leaf: int | None = declare_parameter(
        None,
        tr_noop("Smallest leaf"),
        tr_noop(
            "The fewest training samples that a leaf may hold. Larger leaves overfit less. "
            "Automatic is 3, or 1 for a truth table."
        ),
        low=1,
        matlab="MinLeafSize",
    )
    random_state: int | None = declare_seed()

    @property
    def nodes_(self) -> TreeNodes:
        """The fitted tree, as arrays with one entry per node."""
        return TreeNodes(*(self.snapshot_.arrays[name] for name in TreeNodes._fields))

    def validate_array_values(self, axis_lengths: Mapping[str, int]) -> None:
        nodes = self.nodes_
        children = np.append(nodes.left, nodes.right)
        if not np.array_equal(np.sort(children[children >= 0]), range(1, axis_lengths["n_nodes"])):
            raise ValueError("arrays `left` and `right` must list every node except the root exactly once")
        validate_range("feature", nodes.feature, -1, axis_lengths["n_features"])
        super().validate_array_values(axis_lengths)

    def leaves(self, X: ArrayLike) -> Array:
        """Return the index of the leaf node of each row of X, of shape (n_samples,)."""
        inputs = self.validate_inputs(X)
        return _find_leaves(self.snapshot_.arrays, inputs)

    def compute_outputs(self, arrays: Arrays, X: Array) -> Array:
        return arrays["value"][_find_leaves(arrays, X)]

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        size = str((self.nodes_.left < 0).sum()) if hasattr(self, "snapshot_") else tr("automatic")
        return (LayerDescription(tr("Leaves"), size, has_weights=False),)

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        return n_samples * math.log2(n_samples + 1) * n_features * (1 + n_outputs / 50) * 2e-7

    def fit_arrays(self, X: Array, y: Array) -> dict[str, Array]:
        # scikit-learn uses float32 and fixed tolerances, so the data is standardised first.
        (mean, std), is_classifier = compute_mean_and_std(X), self.has_capability(Capability.CLASSIFICATION)
        offset, scale = (0.0, 1.0) if is_classifier else compute_mean_and_std(y)
        # Limits above the row count have no effect, and could overflow scikit-learn's integers.
        depth, min_leaf_size = min(self.max_depth or len(X), len(X)), min(self.min_samples_leaf or 1, len(X))
        model = self.sklearn_class(
            **self.get_params() | {"max_depth": depth, "min_samples_leaf": min_leaf_size}
        )
        fitted_tree = model.fit((X - mean) / std, y if is_classifier else (y - offset) / scale).tree_
        feature = np.maximum(fitted_tree.feature, -1)
        threshold = np.where(feature < 0, 0, fitted_tree.threshold * std[feature] + mean[feature])
        value = fitted_tree.value.reshape(fitted_tree.node_count, -1) * scale + offset
        nodes = TreeNodes(
            fitted_tree.children_left,
            fitted_tree.children_right,
            feature,
            threshold,
            value,
            fitted_tree.n_node_samples,
        )
        return {name: np.array(values) for name, values in nodes._asdict().items()}


def _find_leaves(arrays: Arrays, X: Array) -> Array:
    nodes, rows = np.zeros(len(X), np.int64), np.arange(len(X))
    # Only children with a higher index are followed, so the loop ends even for a damaged file.
    while len(
        rows := rows[np.minimum(arrays["left"][nodes[rows]], arrays["right"][nodes[rows]]) > nodes[rows]]
    ):
        current = nodes[rows]
        is_left = X[rows, arrays["feature"][current]] <= arrays["threshold"][current]
        nodes[rows] = np.where(is_left, arrays["left"][current], arrays["right"][current])
    return nodes


@dataclass(eq=False, repr=False)
class TreeClassifier(Classifier, TreeBaseline):
    """A CART classification tree, split by Gini impurity."""

    matlab = "fitctree"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.DECISION_TREE
    array_specs = (*Classifier.array_specs, *TreeBaseline.array_specs)
    sklearn_class = tree.DecisionTreeClassifier

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return the class fractions in each row's leaf, of shape (n_samples, n_classes)."""
        return self.class_scores(X)


@dataclass(eq=False, repr=False)
class TreeRegressor(Regressor, TreeBaseline):
    """A CART regression tree, split by squared error."""

    matlab = "fitrtree"
    capabilities = REGRESSOR_CAPABILITIES | Capability.DECISION_TREE
    sklearn_class = tree.DecisionTreeRegressor
