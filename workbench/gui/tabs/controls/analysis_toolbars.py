"""The toolbars above the Analyse tab's cards."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from workbench.algorithms.base.parameters import Parameter
from workbench.algorithms.contract import Capability
from workbench.errors import WorkbenchError
from workbench.gui.controllers.context import AppContext
from workbench.gui.core.jobs import Job, get_job_manager
from workbench.gui.tabs.controls.cluster_table_button import ClusterTableButton
from workbench.gui.views.base import ViewContext, get_applicable_views
from workbench.gui.widgets.basics import (
    STRETCH,
    CommitLineEdit,
    ElidedLabel,
    ErrorLabel,
    ValueComboBox,
    as_rich_text,
    create_button,
    create_label,
    create_row,
    populate_layout,
)
from workbench.i18n import format_number, tr, tr_noop
from workbench.project import analysis
from workbench.project.analysis.refitting import STABILITY_KEY, build_stability_record
from workbench.project.network import Network
from workbench.project.project import Section

_CLUSTERS = Parameter("clusters", int, True, False, None, tr_noop("Clusters"), "", low=1)
_THRESHOLD = Parameter("threshold", float, True, False, None, tr_noop("Threshold"), "", low=0)


class AnalysisToolbar(QWidget):
    """The base class of a topic's toolbar: a row of controls above an error label."""

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self.error_label = context, ErrorLabel()
        self.view_context: ViewContext | None = None

    def list_controls(self) -> list[QWidget]:
        """Return the toolbar's captioned buttons and its error label."""
        return [self.error_label]

    def set_view_context(self, view_context: ViewContext) -> None:
        self.view_context = view_context
        for button in self.findChildren(ClusterTableButton):
            button.view_context = view_context

    def build_layout(self, *widgets: QWidget | None) -> None:
        populate_layout(QVBoxLayout(self), [create_row(*widgets, spacing=6), self.error_label], 4)

    def create_number_field(self, title: str, on_enter: Callable[[], object]) -> QLineEdit:
        field = CommitLineEdit(placeholderText=tr("suggested"))
        field.setAccessibleName(title)
        field.setFixedWidth(96)
        field.returnPressed.connect(on_enter)
        return field


def _set_text_if_unmodified(field: QLineEdit, text: str) -> None:
    if not field.isModified():
        field.setText(text)


class ClusterToolbar(AnalysisToolbar):
    """Clusters a map's neurons, and exports the cluster profiles."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.method = ValueComboBox((key, tr(title)) for key, title in analysis.MAP_METHODS.items())
        self.method.setAccessibleName(tr("Method"))
        self.method.activated.connect(self._cluster_map)
        self.clusters, self.suggestion_label = (
            self.create_number_field(tr("Clusters"), self._cluster_map),
            ElidedLabel(role="muted"),
        )
        self.remove_button = create_button(tr("Remove"), self._remove_clusters)
        self.export_button = ClusterTableButton(context, tr("Export profiles"), "profiles", tr("profiles"))
        self.cluster_button = create_button(tr("Cluster the map"), self._cluster_map, primary=True)
        self._map_controls = create_row(
            self.method,
            create_label(tr("Clusters")),
            self.clusters,
            self.cluster_button,
            self.remove_button,
            spacing=6,
        )
        self._displayed_state: tuple[object, ...] = ()
        self.build_layout(self._map_controls, self.suggestion_label, STRETCH, self.export_button)

    def list_controls(self) -> list[QWidget]:
        return [self.cluster_button, self.remove_button, self.export_button, self.error_label]

    def set_view_context(self, view_context: ViewContext) -> None:
        super().set_view_context(view_context)
        checkpoint, stored = (
            view_context.checkpoint,
            view_context.checkpoint.network.annotations.get("map_clusters"),
        )
        self._map_controls.setVisible(checkpoint.has_capability(Capability.LATTICE))
        self.remove_button.setEnabled(stored is not None)
        self.export_button.setEnabled(
            len(checkpoint.task.X) > 0 and not analysis.is_unclustered_map(checkpoint)
        )
        if self._displayed_state != (self._context.workspace.key, stored):
            self._displayed_state = self._context.workspace.key, stored
            self.error_label.show_message()
            self.suggestion_label.clear()
            _set_text_if_unmodified(self.clusters, str(stored["n_clusters"]) if stored else "")
            self.method.select_value(stored and stored["method"])

    def _cluster_map(self) -> None:
        if self.view_context is None:
            return
        checkpoint, method, text, key = (
            self.view_context.checkpoint,
            self.method.value,
            self.clusters.text(),
            self._context.workspace.key,
        )

        def cluster_neurons(_: Job) -> tuple[Network, int, dict[int, float]]:
            requested_count, (suggested_count, scores) = (
                _CLUSTERS.parse_value(text),
                analysis.suggest_clusters(checkpoint, method),
            )
            return (
                analysis.cluster_map(checkpoint, method, requested_count or suggested_count),
                suggested_count,
                scores,
            )

        def apply_result(result: tuple[Network, int, dict[int, float]]) -> None:
            if key == self._context.workspace.key:
                network, suggested_count, scores = result
                self._store_clusters(tr("Cluster the map"), network)
                self.suggestion_label.setText(tr("Suggested: {n}", n=suggested_count))
                lines = [
                    tr("{n} clusters: silhouette {value}", n=cluster_count, value=format_number(score, 3))
                    for cluster_count, score in scores.items()
                ]
                self.clusters.setToolTip(as_rich_text("\n".join(lines)))

        get_job_manager().start_job(
            self, cluster_neurons, apply_result, self.error_label.show_message, title=tr("Clustering the map")
        )

    def _remove_clusters(self) -> None:
        if self.view_context is not None:
            self._store_clusters(
                tr("Remove the clusters"), analysis.remove_map_clusters(self.view_context.checkpoint.network)
            )

    def _store_clusters(self, title: str, network: Network) -> None:
        stored = network.annotations["map_clusters"]
        self._displayed_state = self._context.workspace.key, stored
        self.error_label.show_message()
        self.suggestion_label.clear()
        self.clusters.setText(str(stored["n_clusters"]) if stored else "")
        names = {key: network.annotations[key] for key in analysis.NAME_ANNOTATIONS}
        self._context.edits.annotate_network(title, map_clusters=stored, **names)


class StatisticsToolbar(AnalysisToolbar):
    """Exports the tests between the clusters."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.export_button = ClusterTableButton(
            context, tr("Export the tests"), "statistics", tr("statistics")
        )
        note = ElidedLabel(role="muted")
        note.setText(tr("The p-values of the columns that made the clusters are only descriptive."))
        self.build_layout(note, STRETCH, self.export_button)

    def list_controls(self) -> list[QWidget]:
        return [self.export_button]

    def set_view_context(self, view_context: ViewContext) -> None:
        super().set_view_context(view_context)
        self.export_button.setEnabled(not analysis.is_unclustered_map(view_context.checkpoint))


class StabilityToolbar(AnalysisToolbar):
    """Measures the clusters' bootstrap stability, and exports it."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.measure_button = create_button(tr("Measure stability"), self._measure_stability)
        self.measure_button.setToolTip(
            tr("Cluster resamples of the rows, and see whether each cluster recurs.")
        )
        self.export_button = ClusterTableButton(context, tr("Export stability"), "stability", tr("stability"))
        self._is_measuring = False
        self.build_layout(STRETCH, self.measure_button, self.export_button)

    def list_controls(self) -> list[QWidget]:
        return [self.measure_button, self.export_button, self.error_label]

    def set_view_context(self, view_context: ViewContext) -> None:
        super().set_view_context(view_context)
        self.error_label.show_message()
        self._update_buttons()

    def _update_buttons(self) -> None:
        if self.view_context is not None:
            has_clusters = not analysis.is_unclustered_map(checkpoint := self.view_context.checkpoint)
            self.measure_button.setEnabled(has_clusters and not self._is_measuring)
            self.export_button.setEnabled(has_clusters and STABILITY_KEY in checkpoint.network.annotations)

    def _measure_stability(self) -> None:
        if self.view_context is None:
            return
        checkpoint, key = self.view_context.checkpoint, self._context.workspace.key

        def store_record(annotations: dict[str, Any]) -> None:
            if key == self._context.workspace.key:
                self._context.edits.annotate_network(tr("Measure stability"), **annotations)

        self._set_measuring(True)
        get_job_manager().start_job(
            self,
            lambda _: build_stability_record(checkpoint),
            store_record,
            self.error_label.show_message,
            ended=partial(self._set_measuring, False),
            title=tr("Measuring stability"),
        )

    def _set_measuring(self, is_measuring: bool) -> None:
        self._is_measuring = is_measuring
        self._update_buttons()


class OverlayToolbar(AnalysisToolbar):
    """Selects a second dataset to overlay on the network in every view."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.data, self.notes = ValueComboBox(), ElidedLabel(role="muted")
        self.data.setAccessibleName(tr("Data"))
        self.data.activated.connect(self._on_dataset_selected)
        self.build_layout(
            create_label(tr("Data")), self.data, *self.create_extra_widgets(), self.notes, STRETCH
        )
        context.workspace.changed.connect(self._update_dataset_choices)

    def create_extra_widgets(self) -> list[QWidget]:
        """Create the widgets that a subclass adds after the dataset selector."""
        return []

    def set_view_context(self, view_context: ViewContext) -> None:
        super().set_view_context(view_context)
        self._update_dataset_choices()

    def _update_dataset_choices(self) -> None:
        workspace = self._context.workspace
        training_frame, probe = workspace.network and workspace.network.task.dataset.frame, workspace.probe
        other_datasets = [
            dataset
            for dataset in workspace.project.get_section(Section.DATA).values()
            if dataset.frame is not training_frame
        ]
        if probe is not None and probe not in other_datasets:
            other_datasets.append(probe)
        self.data.set_choices(
            [
                (None, tr("Its own rows")),
                *((dataset, dataset.name or tr("Typed sample")) for dataset in other_datasets),
            ]
        )
        self.data.select_value(probe)
        self.notes.setVisible(probe is not None)

    def _on_dataset_selected(self) -> None:
        workspace, dataset = self._context.workspace, self.data.value
        self.error_label.show_message()
        if dataset is None or self.view_context is None:
            workspace.set_probe(None)
            return
        checkpoint, key = self.view_context.checkpoint, workspace.key

        def set_probe(notes: tuple[str, ...]) -> None:
            if key == workspace.key:
                self.notes.setText(" ".join(notes))
                workspace.set_probe(dataset)

        get_job_manager().start_job(
            self,
            lambda _: checkpoint.compute_predictions(dataset).encoded.notes,
            set_probe,
            self.error_label.show_message,
            ended=self._update_dataset_choices,
            title=tr("Simulating"),
        )


class AnomalyToolbar(OverlayToolbar):
    """Sets the anomaly threshold, and exports the ranked anomalies."""

    def create_extra_widgets(self) -> list[QWidget]:
        self.threshold = self.create_number_field(tr("Threshold"), self._set_threshold)
        self.export_button = ClusterTableButton(
            self._context, tr("Export the list"), "anomalies", tr("unusual")
        )
        self.fill_button = ClusterTableButton(
            self._context, tr("Export with filled cells"), "imputed", tr("filled")
        )
        return [create_label(tr("Threshold")), self.threshold, self.export_button, self.fill_button]

    def list_controls(self) -> list[QWidget]:
        return [self.export_button, self.fill_button, self.error_label]

    def set_view_context(self, view_context: ViewContext) -> None:
        super().set_view_context(view_context)
        has_empty_cells = "imputed" in get_applicable_views(view_context.checkpoint.network)
        self.fill_button.setVisible(has_empty_cells or view_context.simulation_input is not None)
        _set_text_if_unmodified(
            self.threshold,
            _THRESHOLD.format_value(view_context.checkpoint.network.annotations.get("anomaly_threshold")),
        )
        self.export_button.setEnabled(
            view_context.simulation_input is not None or len(view_context.checkpoint.task.X) > 0
        )

    def _set_threshold(self) -> None:
        try:
            threshold = _THRESHOLD.parse_value(self.threshold.text())
        except WorkbenchError as error:
            self.error_label.show_message(error)
            return
        self.error_label.show_message()
        self.threshold.setModified(False)
        self._context.edits.annotate_network(tr("Change the threshold"), anomaly_threshold=threshold)
