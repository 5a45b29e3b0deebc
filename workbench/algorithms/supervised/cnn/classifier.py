"""The convolutional network's estimator, with the methods that its views use."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from workbench.algorithms.base.array_specs import ArraySpec, validate_arrays
from workbench.algorithms.base.learner import Trainer
from workbench.algorithms.contract import Capability, LayerDescription, Preset, TrainingSamples, WeightBlock
from workbench.algorithms.prototypes.base import RATE_CURVE
from workbench.algorithms.supervised.base import CLASSIFIER_CAPABILITIES, Classifier
from workbench.algorithms.supervised.cnn.augmentation import augment_images
from workbench.algorithms.supervised.cnn.inference import CNNInference, get_image_size
from workbench.algorithms.supervised.cnn.operations import (
    CNNArchitecture,
    CNNOperation,
    compute_activation_sizes,
    compute_output_shape,
    compute_weight_shapes,
    iter_steps,
)
from workbench.algorithms.supervised.cnn.resnet import DIGEST_KEY
from workbench.algorithms.supervised.cnn.settings import PRESETS
from workbench.algorithms.supervised.early_stopping import OPTIMISER_PREFIX, EpochLearner
from workbench.arrays import Array, as_readonly
from workbench.errors import WorkbenchError
from workbench.i18n import tr, tr_noop

_MULTIPLY_ADD_RATE = 6e10  # a second, in float32 on two cores


@dataclass(eq=False, repr=False)
class CNNClassifier(CNNInference):
    """Blocks of convolution and pooling, then dense layers. X is uint8, of shape (n, height, width, 3)."""

    title = tr_noop("Convolutional network")
    summary = tr_noop("Filters slide over an image and learn the features that tell its class.")
    matlab = "trainnet"
    icon = "mdi6.image-filter-center-focus"
    capabilities = CLASSIFIER_CAPABILITIES | Capability.IMAGES | Capability.EPOCHS
    curves = (*Classifier.curves, RATE_CURVE)
    array_specs = (
        *Classifier.array_specs,
        *EpochLearner.array_specs,
        ArraySpec("picture_size", "integer", (2,)),
        ArraySpec(OPTIMISER_PREFIX + "steps", "real", optional=True),
    )
    presets: ClassVar[Mapping[str, Preset]] = PRESETS

    @classmethod
    def get_unavailable_reason(cls) -> str:
        if all(find_spec(name) for name in ("torch", "safetensors", "huggingface_hub")):
            return ""
        return tr(
            "Convolutional networks need PyTorch. Run {command} in the project's folder, then start again.",
            command='pip install ".[cnn]"',
        )

    @property
    def design_(self) -> CNNArchitecture:
        """The architecture. With `snapshot_.arrays`, it defines the fitted network."""
        return self.build_architecture(len(self.classes_))

    @property
    def picture_size_(self) -> tuple[int, int]:
        """The (height, width) of the training images. Other images are resized to it."""
        return get_image_size(self.snapshot_.arrays)

    @property
    def n_weights_(self) -> int:
        """The number of trainable weights and biases."""
        return _count_trainable_weights(self.design_, (3, *self.picture_size_))

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return probabilities of shape (n_images, n_classes), in the order of `classes_`."""
        return self.class_scores(X)

    def first_filters(self) -> Array:
        """Return the first convolution's filters as uint8 (n_filters, size, size, 3); mid grey is zero."""
        key = next(step.key for step in self.design_.body if step.op == "conv")
        weights = self.snapshot_.arrays[f"{key}.weight"].transpose(0, 2, 3, 1)
        max_magnitude = np.abs(weights).max(axis=(1, 2, 3), keepdims=True)
        return np.rint(127.5 + 127.5 * weights / np.where(max_magnitude > 0, max_magnitude, 1)).astype(
            np.uint8, order="C"
        )

    def feature_maps(self, picture: ArrayLike, block: int) -> Array:
        """Return the output of `design_.blocks[block]` for `picture`: (n_filters, height, width), ≥ 0."""
        arrays, blocks = self.snapshot_.arrays, self.design_.blocks
        steps = tuple(step for block_steps in (*blocks[:block], blocks[block]) for step in block_steps)
        images = self.resize_images(arrays, self.validate_inputs(np.asarray(picture)[None]))
        return self._create_engine(arrays).compute_outputs(steps, images)[0]

    def augmented_samples(self, pictures: ArrayLike, seed: int = 0) -> Array:
        """Return `pictures` after random augmentation, or unchanged if that is off. Needs no fitting."""
        images = self.validate_extra_inputs(pictures)
        return augment_images(images, np.random.default_rng(seed), self.mirror) if self.augments else images

    def describe_layers(self, n_inputs: int, n_outputs: int) -> tuple[LayerDescription, ...]:
        """Before fitting, `n_inputs` is the side length of the images."""
        is_fitted = hasattr(self, "snapshot_")
        design = self.design_ if is_fitted else self.build_architecture(n_outputs)
        shape: tuple[int, ...] = (3, *(self.picture_size_ if is_fitted else (n_inputs, n_inputs)))
        layers = []
        for number, block in enumerate(design.blocks, 1):
            channels, height, width = shape = compute_output_shape(block, shape)
            title = tr("Pretrained {n}", n=number) if design.is_pretrained else tr("Block {n}", n=number)
            size = f"{width}×{height}×{channels}" if height and width else str(channels)
            layers.append(LayerDescription(title, size, "poslin", has_biases=True))
        reduction_title = tr("Flatten") if design.reduction.op == "flatten" else tr("Average")
        layers.append(
            LayerDescription(
                reduction_title, str(compute_output_shape([design.reduction], shape)[0]), has_weights=False
            )
        )
        if self.dense:
            layers.append(LayerDescription(tr("Dense layer"), str(self.dense), "poslin", has_biases=True))
        outputs = design.head[-1].outputs
        function = "logsig" if outputs == 1 else "softmax"
        return (*layers, LayerDescription(tr("Output layer"), str(outputs), function, has_biases=True))

    def get_weight_blocks(self) -> tuple[WeightBlock, ...]:
        """Return the trainable arrays. A filter is flattened by input channel, row, then column."""
        titles = {"dense": tr("Dense layer"), "output": tr("Output layer")}
        for n in range(1, len(self.filters) + 1):
            titles |= {f"conv{n}": tr("Convolution {n}", n=n), f"norm{n}": tr("Normalisation {n}", n=n)}
        return tuple(
            WeightBlock(
                f"{step.key}.weight",
                titles[step.key],
                f"{step.key}.bias" if step.biased else None,
                reads_inputs=False,
            )
            for step, _ in iter_steps(*self.design_.get_trainable_steps((3, *self.picture_size_)))
            if step.key
        )

    def estimate_memory(self, n_samples: int, n_features: int) -> int:
        design, shape = self.build_architecture(), (3, n_features, n_features)
        activations = sum(compute_activation_sizes(*design.get_trainable_steps(shape)))
        return 48 * _count_trainable_weights(design, shape) + 6 * activations * min(
            self.batch_size, n_samples
        )

    def estimate_seconds(self, n_samples: int, n_features: int, n_outputs: int) -> float:
        """`n_features` is the side length of the images. A GPU is not taken into account."""
        design, shape = self.build_architecture(n_outputs), (3, n_features, n_features)
        # A pretrained base only runs forward: once, or in every epoch if the images are augmented.
        base_passes = (self.epochs if self.augments else 1) if design.is_pretrained else 0
        work = base_passes * _count_multiply_adds(design.body, shape)
        work += 3 * self.epochs * _count_multiply_adds(*design.get_trainable_steps(shape))
        return n_samples * work / _MULTIPLY_ADD_RATE

    def list_faster_settings(self, n_samples: int, n_features: int, n_outputs: int) -> list[dict[str, Any]]:
        if self.base != "none":
            return [{"augment": False}, {"base": "resnet18", "augment": False}]
        return [{"first_stride": 2}, {"base": "resnet18", "augment": False}]

    def check_parameters(self) -> None:
        super().check_parameters()
        self.check_block_count()

    def make_trainer(self, samples: TrainingSamples) -> Trainer:
        self._require_torch()
        from workbench.algorithms.supervised.cnn.trainer import CNNTrainer

        return CNNTrainer(self, samples)

    def validate_inputs(self, X: ArrayLike, reset: bool = False) -> Array:
        images = self.validate_extra_inputs(X)
        if reset:
            self.n_features_in_ = images.shape[1]
        else:
            check_is_fitted(self, "snapshot_")
        return images

    def validate_extra_inputs(self, X: Any) -> Array:
        images = np.asarray(X)
        is_valid = images.ndim == 4 and images.shape[3] == 3 and images.size and images.dtype.kind in "iu"
        if not is_valid or (images.dtype != np.uint8 and not 0 <= images.min() <= images.max() <= 255):
            message = tr("Images must be whole numbers from 0 to 255, of shape (images, height, width, 3).")
            raise WorkbenchError(message, "data")
        return as_readonly(images, np.uint8)

    def validate_layers(self, n_features: int, n_outputs: int) -> None:
        """Compare shapes only, without a forward pass, so that opening a project does not import torch."""
        arrays, design, image_shape = self.snapshot_.arrays, self.design_, (3, *self.picture_size_)
        shapes = compute_weight_shapes(design.steps, image_shape)
        for key, shape in list(shapes.items()):
            if key.endswith("weight") and len(shape) == 1:  # batch normalisation
                shapes |= {key.removesuffix("weight") + name: shape for name in ("mean", "variance")}
        if arrays.get(OPTIMISER_PREFIX + "steps"):
            trainable = compute_weight_shapes(*design.get_trainable_steps(image_shape))
            shapes |= {
                f"{OPTIMISER_PREFIX}{key}.{n}": shape for key, shape in trainable.items() for n in (1, 2)
            }
        validate_arrays((ArraySpec(key, "real", shape) for key, shape in shapes.items()), arrays, {})
        dtypes = dict.fromkeys(shapes, "float32") | ({DIGEST_KEY: "uint8"} if design.is_pretrained else {})
        for key, dtype in dtypes.items():
            if arrays[key].dtype != dtype:
                raise ValueError(f"array `{key}` has dtype {arrays[key].dtype}, expected {dtype}")


def _count_multiply_adds(steps: Iterable[CNNOperation], shape: tuple[int, ...]) -> int:
    """Return the work of a forward pass of one image of shape `shape`."""
    return sum(
        math.prod(compute_output_shape([step], input_shape))
        * input_shape[0]
        * (step.size**2 if step.op == "conv" else 1)
        for step, input_shape in iter_steps(steps, shape)
        if step.op in ("conv", "dense")
    )


def _count_trainable_weights(design: CNNArchitecture, shape: tuple[int, ...]) -> int:
    return sum(map(math.prod, compute_weight_shapes(*design.get_trainable_steps(shape)).values()))
