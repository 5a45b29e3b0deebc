"""Writing a project file."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from workbench import __version__
from workbench.algorithms.contract import Snapshot
from workbench.arrays import Array
from workbench.data.dataset import Dataset, UnpreparedTable
from workbench.files import atomic_write
from workbench.progress import raise_if_cancelled, track_progress
from workbench.project.archive.output_records import serialize_output
from workbench.project.archive.schema import (
    FORMAT_VERSION,
    MANIFEST_NAME,
    ArrayParameterSchema,
    DatasetItemSchema,
    DatasetSchema,
    EncoderSchema,
    Manifest,
    NetworkItemSchema,
    ScheduleSchema,
    SegmentSchema,
    SnapshotSchema,
    SplitSchema,
    TrainingDataSchema,
    UnpreparedTableSchema,
)
from workbench.project.archive.step_records import serialize_step
from workbench.project.network import Network
from workbench.project.project import Project, Section
from workbench.training.history import Segment
from workbench.training.training_data import TrainingData


def save_project(project: Project, path: str | Path) -> None:
    """Write `project` to `path` atomically: after any failure, the file is the old one or the new one."""
    with atomic_write(path) as temporary_path, zipfile.ZipFile(temporary_path, "w") as archive:
        manifest = _ArchiveWriter(archive).write_project(project, Path(path).resolve().parent)
        archive.writestr(MANIFEST_NAME, manifest.to_json(), zipfile.ZIP_DEFLATED)


class _ArchiveWriter:
    """Each method writes an object's arrays and tables, and returns its entry in the manifest.

    Arrays, tables and training data that several objects share are written once.
    """

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # The reference to each object prevents the reuse of its id.
        self._members: dict[int, tuple[str, object]] = {}
        self._training_data_indices: dict[TrainingData, int] = {}

    def write_project(self, project: Project, directory: Path) -> Manifest:
        items = [
            self._write_network(key, item)
            if section is Section.NETWORKS
            else serialize_output(key, item, directory)
            if section is Section.OUTPUTS
            else DatasetItemSchema.model_construct(
                key=key, section=section.name.lower(), **dict(self._write_dataset(item))
            )
            for key, (section, item) in track_progress(project.entries.items())
        ]
        return Manifest.model_construct(
            format=FORMAT_VERSION,
            written_by=__version__,
            items=items,
            tasks=[self._write_training_data(training_data) for training_data in self._training_data_indices],
        )

    def _write_optional_member(self, content: Array | pd.DataFrame | None) -> str | None:
        return None if content is None else self._write_member(content)

    def _write_member(self, content: Array | pd.DataFrame) -> str:
        if id(content) not in self._members:
            raise_if_cancelled()
            is_table = isinstance(content, pd.DataFrame)
            name = f"tables/{len(self._members)}.arrow" if is_table else f"arrays/{len(self._members)}.npy"
            self._members[id(content)] = name, content
            with self._archive.open(name, "w", force_zip64=True) as member:
                if isinstance(content, pd.DataFrame):
                    content.to_feather(member, compression="uncompressed")
                else:
                    np.lib.format.write_array(member, content, allow_pickle=False)
        return self._members[id(content)][0]

    def _write_dataset(self, dataset: Dataset) -> DatasetSchema:
        return DatasetSchema.model_construct(
            name=dataset.name,
            table=self._write_member(dataset.frame),
            rows=len(dataset),
            roles=dict(dataset.roles),
            notes=list(dataset.notes),
            source=dict(dataset.source),
            image_shape=dataset.image_shape,
            pictures=self._write_optional_member(dataset.pictures),
            raw_cells=self._write_optional_member(dataset.raw_cells),
            display_labels=dict(dataset.display_labels),
            steps=[serialize_step(step) for step in dataset.steps],
            unprepared=dataset.unprepared and self._write_unprepared(dataset.unprepared),
        )

    def _write_unprepared(self, table: UnpreparedTable) -> UnpreparedTableSchema:
        return UnpreparedTableSchema.model_construct(
            table=self._write_member(table.frame),
            rows=len(table.frame),
            raw_cells=self._write_optional_member(table.raw_cells),
            pictures=self._write_optional_member(table.pictures),
            row_indices=self._write_member(table.rows),
        )

    def _write_training_data(self, training_data: TrainingData) -> TrainingDataSchema:
        return TrainingDataSchema.model_construct(
            dataset=self._write_dataset(training_data.dataset),
            encoder=EncoderSchema.from_encoder(training_data.encoder),
            split=training_data.split and SplitSchema.from_split(training_data.split),
            parts=self._write_optional_member(training_data.table_parts),
        )

    def _write_network(self, key: str, network: Network) -> NetworkItemSchema:
        history = network.history
        return NetworkItemSchema.model_construct(
            key=key,
            section="networks",
            name=network.name,
            annotations=dict(network.annotations),
            segments=[self._write_segment(segment) for segment in history.segments],
            snapshots=[self._write_snapshot(snapshot) for snapshot in history.snapshots],
            curves={name: self._write_member(values) for name, values in history.curves.items()},
        )

    def _write_segment(self, segment: Segment) -> SegmentSchema:
        parameters, values = segment.learner.get_parameter_specs(), segment.learner.get_params(deep=False)
        for name, value in values.items():
            if parameters[name].takes_array and not isinstance(value, str):
                member_name = self._write_member(np.asarray(value, dtype=np.float64))
                values[name] = ArrayParameterSchema.model_construct(array=member_name)
        return SegmentSchema.model_construct(
            learner=type(segment.learner).__name__,
            parameters=values,
            task=self._training_data_indices.setdefault(segment.task, len(self._training_data_indices)),
            first_epoch=segment.first_epoch,
            schedule=ScheduleSchema.from_schedule(segment.schedule),
            notes=list(segment.notes),
        )

    def _write_snapshot(self, snapshot: Snapshot) -> SnapshotSchema:
        return SnapshotSchema(
            epoch=snapshot.epoch,
            settled=snapshot.settled,
            stop_reason=snapshot.stop_reason,
            seconds=snapshot.seconds,
            measures=dict(snapshot.measures),
            arrays={name: self._write_member(array) for name, array in snapshot.arrays.items()},
        )
