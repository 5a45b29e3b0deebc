"""The section of the manual for each tab, view and network kind, as a link relative to `docs/`."""


def _invert_table(keys_by_target: dict[str, str]) -> dict[str, str]:
    """Convert {target: keys separated by spaces} to {key: target}."""
    return {key: target for target, keys in keys_by_target.items() for key in keys.split()}


PANEL_TOPICS = {
    "welcome": "first-network.md",
    "data": "data.md#kinds-and-roles",
    "output": "figures.md#saved-figures-and-tables",
    "command_pane": "labs.md#the-command-pane",
    "import": "data.md",
    "figure_export": "figures.md#figures",
}

TAB_TOPICS = {
    "view": "views.md#the-view-tab",
    "train": "views.md#the-training-tab",
    "explain": "explain.md",
    "analyse": "analysis.md#the-analyse-tab",
    "pictures": "views.md#images",
    "evaluate": "supervised.md#evaluation",
    "model": "models.md",
    "simulate": "simulate.md",
    "classify": "views.md#images",
    "weights": "views.md#the-weights-tab",
    "compare": "analysis.md#compare",
    "sweep": "sweeps.md#in-the-window",
}

VIEW_TOPICS = _invert_table(
    {
        "views.md#the-view-tab": "diagram",
        "views.md#data-and-weights": "space fit network rules",
        "views.md#curves-per-epoch": "error score schedule",
        "views.md#maps": (
            "umatrix links hits new-hits pies labels names cell-errors weight-profiles planes overlay"
        ),
        "views.md#clusters": "sizes silhouette contingency",
        "views.md#predictions": "confusion roc predicted errors breakdown",
        "views.md#images": "samples filters features mistakes neuron-pictures",
        "analysis.md#one-selection": "selected",
        "analysis.md#dbscan-and-hierarchical-clustering": "dendrogram k-distance",
        "analysis.md#the-analyse-tab": "path",
        "analysis.md#clustering-a-map": "clusters",
        "analysis.md#cluster-names": "cluster-list",
        "analysis.md#profiles": "profiles",
        "analysis.md#new-data-and-anomalies": "anomalies unusual",
        "clustering.md#measures": "cluster-measures",
        "explain.md#stepping": "step_space step_map step_boundary step_layers",
        "hopfield.md#views": "recall states",
        "models.md#input-importance": "importance",
        "models.md#response-to-each-input": "sensitivity",
        "perceptron.md#adaptive-filter": "adaptation",
        "perceptron.md#decision-line": "boundary",
        "perceptron.md#hidden-neurons": "responses",
        "perceptron.md#error-surface": "surface",
        "preparation.md#plots-of-a-table": "correlation histogram scatter",
        "simulate.md#bitmaps": "bitmaps",
        "simulate.md#error-against-noise": "noise",
        "statistics.md#box-plots": "boxplots",
        "statistics.md#tests": "statistics",
        "statistics.md#coordinates": "geography",
        "statistics.md#time": "clusters-over-time",
        "statistics.md#the-number-of-clusters": "cluster-count",
        "statistics.md#stability": "stability",
        "statistics.md#filling-empty-cells": "imputed",
        "supervised.md#evaluation": "folds learning",
        "sweeps.md#in-the-window": "sweep",
        "time-series.md#scores-and-views": "response forecast forecast-values autocorrelation",
        "trainers.md#plots": "training-state regression compared-curves",
    }
)

KIND_TOPICS = _invert_table(
    {
        "algorithms.md#competitive-network": "competitive",
        "algorithms.md#self-organising-map": "som",
        "algorithms.md#k-means": "kmeans",
        "algorithms.md#neural-gas": "gas",
        "clustering.md#dbscan": "dbscan",
        "clustering.md#hdbscan": "hdbscan",
        "clustering.md#hierarchical": "hierarchical",
        "cnn.md": "cnn",
        "hopfield.md": "hopfield",
        "perceptron.md#perceptron": "perceptron",
        "perceptron.md#adaline": "adaline",
        "perceptron.md#adaptive-filter": "adaptive",
        "supervised.md#multilayer-perceptron": "mlp",
        "supervised.md#radial-basis-network": "rbf",
        "supervised.md#pnn-and-grnn": "pnn grnn",
        "supervised.md#learning-vector-quantisation": "lvq",
        "supervised.md#baselines": "linear tree svm",
        "time-series.md#networks": "narx recurrent",
    }
)
