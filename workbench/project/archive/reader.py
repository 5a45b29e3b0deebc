"""Reading and validating a project file."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from workbench import __version__
from workbench.algorithms.contract import Snapshot
from workbench.algorithms.registry import load_learner_class
from workbench.arrays import Array, as_readonly
from workbench.data.dataset import Dataset, Role, UnpreparedTable
from workbench.errors import OperationCancelledError, WorkbenchError
from workbench.files import describe_os_error
from workbench.i18n import tr
from workbench.progress import report_progress
from workbench.project.archive.migrations import migrate_manifest
from workbench.project.archive.output_records import OutputItemSchema, deserialize_output
from workbench.project.archive.schema import (
    FORMAT_VERSION,
    MANIFEST_NAME,
    ArrayParameterSchema,
    DatasetSchema,
    Manifest,
    ManifestHeader,
    NetworkItemSchema,
    ParameterValue,
    SegmentSchema,
    SnapshotSchema,
    TrainingDataSchema,
    UnpreparedTableSchema,
    describe_validation_error,
)
from workbench.project.archive.step_records import check_preparation, deserialize_step
from workbench.project.network import Network
from workbench.project.project import Project, Section
from workbench.training.history import History, Segment
from workbench.training.memory import require_memory
from workbench.training.training_data import TrainingData

_MAX_MANIFEST_BYTES = 2**28
_MAX_PROBLEM_LENGTH = 300  # characters; a problem may quote the file's own keys


def open_project(path: str | Path) -> Project:
    """Read the project file at `path`, in any format up to `FORMAT_VERSION`.

    Raises `WorkbenchError` if the file is unreadable or invalid. The message names an invalid field or array.
    """
    name = Path(path).name
    try:
        file = Path(path).open("rb")  # noqa: SIM115  (only this call's errors are file system errors)
    except OSError as error:
        raise WorkbenchError(
            tr("Could not read {path}: {reason}.", path=path, reason=describe_os_error(error))
        ) from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            require_memory(sum(member.file_size for member in archive.infolist()))
            with archive.open(MANIFEST_NAME) as member:
                document = json.loads(member.read(_MAX_MANIFEST_BYTES))
            return _read_archive(archive, document, name, Path(path).resolve().parent)
    except WorkbenchError, OperationCancelledError:
        raise
    except Exception as error:
        raise WorkbenchError(tr("{name} is damaged, or is not a project file.", name=name)) from error


def _read_archive(archive: zipfile.ZipFile, document: Any, file_name: str, directory: Path) -> Project:
    """Validate the parsed manifest `document`, and read the project that it describes."""
    try:
        if ManifestHeader.model_validate(document).format > FORMAT_VERSION:
            raise WorkbenchError(
                tr("{name} is from a newer Neural Workbench. Update to open it.", name=file_name)
            )
        migrate_manifest(document)
        return _ArchiveReader(archive, Manifest.model_validate(document)).read_project(directory)
    except WorkbenchError:
        raise
    except ValueError as error:
        problem = describe_validation_error(error, document) if isinstance(error, ValidationError) else error
        message = tr(
            "{name} is damaged ({problem}).", name=file_name, problem=str(problem)[:_MAX_PROBLEM_LENGTH]
        )
        raise WorkbenchError(message) from error


class _ArchiveReader:
    """Reads each member once, so objects that shared an array or a table share it again."""

    def __init__(self, archive: zipfile.ZipFile, manifest: Manifest) -> None:
        self._archive, self._manifest = archive, manifest
        self._members: dict[str, Any] = {}
        self._read_bytes, self._total_bytes = 0, sum(member.file_size for member in archive.infolist())
        self._training_data = [self._read_training_data(stored) for stored in manifest.tasks]

    def read_project(self, directory: Path) -> Project:
        entries: dict[str, tuple[Section, Any]] = {}
        for item in self._manifest.items:
            if item.key in entries:
                raise ValueError(f"two items have the key {item.key!r}")
            entries[item.key] = (
                Section[item.section.upper()],
                deserialize_output(item, directory)
                if isinstance(item, OutputItemSchema)
                else self._read_network(item)
                if isinstance(item, NetworkItemSchema)
                else self._read_dataset(item),
            )
        return Project(entries)

    def _report_member(self, name: str) -> None:
        report_progress(self._read_bytes / self._total_bytes)
        self._read_bytes += self._archive.getinfo(name).file_size

    def _read_array(self, name: str) -> Array:
        if name not in self._members:
            self._report_member(name)
            with self._archive.open(name) as member:
                self._members[name] = as_readonly(np.lib.format.read_array(member, allow_pickle=False))
        return self._members[name]

    def _read_table(self, name: str, row_count: int) -> pd.DataFrame:
        if name not in self._members:
            self._report_member(name)
            frame = pd.read_feather(io.BytesIO(self._archive.read(name)))
            # Arrow does not store the length of a table with no columns.
            self._members[name] = frame if len(frame.columns) else pd.DataFrame(index=range(row_count))
        return self._members[name]

    def _read_dataset(self, stored: DatasetSchema) -> Dataset:
        frame = self._read_table(stored.table, stored.rows)
        dataset = Dataset(
            stored.name,
            frame,
            {name: Role(stored.roles[name]) for name in frame.columns},
            tuple(stored.notes),
            stored.source,
            tuple(stored.image_shape or ()) or None,
            None if stored.pictures is None else self._read_array(stored.pictures),
            None if stored.raw_cells is None else self._read_table(stored.raw_cells, stored.rows),
            display_labels=stored.display_labels,
            steps=tuple(map(deserialize_step, stored.steps)),
            unprepared=None if stored.unprepared is None else self._read_unprepared(stored.unprepared),
        )
        _check_images(dataset)
        check_preparation(dataset)
        return dataset

    def _read_unprepared(self, stored: UnpreparedTableSchema) -> UnpreparedTable:
        return UnpreparedTable(
            self._read_table(stored.table, stored.rows),
            None if stored.raw_cells is None else self._read_table(stored.raw_cells, stored.rows),
            None if stored.pictures is None else self._read_array(stored.pictures),
            self._read_array(stored.row_indices),
        )

    def _read_training_data(self, stored: TrainingDataSchema) -> TrainingData:
        encoder, parts = stored.encoder.to_encoder(), None
        if encoder.recipe.targets:
            if stored.parts is None:
                raise ValueError("`parts` is null, but the recipe has targets")
            parts = self._read_array(stored.parts)
        split = None if stored.split is None else stored.split.to_split()
        return TrainingData.from_encoder(self._read_dataset(stored.dataset), encoder, split, parts)

    def _read_network(self, stored: NetworkItemSchema) -> Network:
        # They load scikit-learn, which a project without networks does not need.
        from workbench.project.archive.integrity import check_network
        from workbench.project.resampling_records import update_fingerprints

        history = History(
            tuple(self._read_segment(segment) for segment in stored.segments),
            tuple(self._read_snapshot(snapshot) for snapshot in stored.snapshots),
            {name: self._read_array(member_name) for name, member_name in stored.curves.items()},
        )
        annotations, version = dict(stored.annotations), self._manifest.written_by
        if history.finished and version not in (None, __version__):
            annotations = {"fitted_in": version, **annotations}  # a report names the version that trained it
        network = Network(stored.name, history, annotations)
        check_network(network)
        return update_fingerprints(network, stored.segments[-1].parameters)

    def _read_segment(self, stored: SegmentSchema) -> Segment:
        values = {name: self._read_parameter(value) for name, value in stored.parameters.items()}
        learner = load_learner_class(stored.learner)(**values)
        learner.check_parameters()
        training_data, schedule = self._training_data[stored.task], stored.schedule.to_schedule()
        return Segment(learner, training_data, stored.first_epoch, schedule, tuple(stored.notes))

    def _read_parameter(self, value: ParameterValue) -> Any:
        if isinstance(value, ArrayParameterSchema):
            return self._read_array(value.array)
        return tuple(value) if isinstance(value, list) else value

    def _read_snapshot(self, stored: SnapshotSchema) -> Snapshot:
        arrays = {name: self._read_array(member_name) for name, member_name in stored["arrays"].items()}
        return Snapshot(
            arrays,
            stored["measures"],
            stored["epoch"],
            stored["settled"],
            stop_reason=stored.get("stop_reason"),
            seconds=stored.get("seconds", 0.0),
        )


def _check_images(dataset: Dataset) -> None:
    images, shape = dataset.pictures, dataset.image_shape
    if shape and not (len(shape) > 1 and min(shape) > 0 and shape[2:] in ((), (3,))):
        raise ValueError(f"`image_shape` is {shape}, expected (height, width) or (height, width, 3)")
    expected = np.dtype(np.uint8), len(dataset), (3,)
    if images is not None and (images.dtype, len(images), images.shape[3:]) != expected:
        raise ValueError(
            f"array `pictures` is {images.dtype} {images.shape}, "
            f"expected uint8 ({len(dataset)}, height, width, 3)"
        )
