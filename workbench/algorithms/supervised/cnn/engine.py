"""Inference and training of a list of operations on torch, without torch's global random generator."""

import math
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from workbench.algorithms.kernels.numba_internals import get_cpu_features
from workbench.algorithms.kernels.parallel import get_thread_count
from workbench.algorithms.search.devices import is_device_usable
from workbench.algorithms.supervised.cnn.operations import (
    NORM_EPSILON,
    CNNArchitecture,
    CNNOperation,
    CNNOperations,
    compute_activation_sizes,
)
from workbench.algorithms.supervised.early_stopping import OPTIMISER_PREFIX
from workbench.arrays import Array

# Small groups of images keep their activations in the CPU cache, which doubles the speed.
_VALUES_PER_GROUP = 4_000_000
_ADAM_DECAYS, _ADAM_EPSILON = (0.9, 0.999), 1e-8
_ADAM_STEPS = OPTIMISER_PREFIX + "steps"
_cudnn_lock = threading.Lock()  # its settings are global


def select_device() -> torch.device:
    """Return the usable accelerator, or the CPU if there is none or WORKBENCH_DEVICE disables it."""
    if os.environ.get("WORKBENCH_DEVICE") in ("none", "cpu"):
        return torch.device("cpu")
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator if accelerator and is_device_usable(accelerator.type) else torch.device("cpu")


def has_bfloat16() -> bool:
    """Return whether the device has native bfloat16. Emulated bfloat16 is slower than float32."""
    if select_device().type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return select_device().type == "cpu" and "+avx512bf16" in get_cpu_features()


@contextmanager
def _use_deterministic_convolutions(torch_device: torch.device) -> Iterator[None]:
    """Make cuDNN deterministic and IEEE float32. By default it uses TF32 and varies between runs."""
    if torch_device.type != "cuda":
        yield
        return
    cudnn: Any = torch.backends.cudnn
    with _cudnn_lock:
        previous = cudnn.conv.fp32_precision, cudnn.deterministic, cudnn.benchmark
        cudnn.conv.fp32_precision, cudnn.deterministic, cudnn.benchmark = "ieee", True, False
        try:
            yield
        finally:
            cudnn.conv.fp32_precision, cudnn.deterministic, cudnn.benchmark = previous


class TorchEngine:
    """Runs operations in float32, copying each snapshot array to the device on first use."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        torch.set_num_threads(get_thread_count())
        self._arrays, self._device = arrays, select_device()
        self._tensors: dict[str, Tensor] = {}
        self._image_dtype = torch.float32
        self._rng: np.random.Generator | None = None  # set while training

    def compute_outputs(self, steps: CNNOperations, inputs: Array) -> Array:
        """Run `steps` on images (n_images, height, width, 3) or on features (n_images, n_features)."""
        with torch.no_grad(), _use_deterministic_convolutions(self._device):
            return self._run_in_groups(steps, inputs).cpu().numpy()

    def _get_tensor(self, name: str) -> Tensor:
        if name not in self._tensors:
            tensor = torch.tensor(self._arrays[name], device=self._device)
            layout = torch.channels_last if tensor.ndim == 4 else torch.contiguous_format
            self._tensors[name] = tensor.to(memory_format=layout)
        return self._tensors[name]

    def _run_in_groups(self, steps: CNNOperations, inputs: Array) -> Tensor:
        x = torch.tensor(np.ascontiguousarray(inputs), device=self._device)
        if x.ndim == 2:
            return self._run_steps(steps, x)
        x = x.permute(0, 3, 1, 2)  # channels stay last in memory, where convolutions are fastest
        needs_whole_batch = self._rng is not None and any(step.op == "norm" for step in steps)
        group_size = max(_VALUES_PER_GROUP // max(compute_activation_sizes(steps, tuple(x.shape[1:]))), 1)
        groups = [x] if needs_whole_batch or self._device.type != "cpu" else torch.split(x, group_size)
        return torch.cat([self._run_steps(steps, part.to(self._image_dtype)) for part in groups])

    def _run_steps(self, steps: Iterable[CNNOperation], x: Tensor) -> Tensor:
        for step in steps:
            x = self._apply_step(step, x)
        return x

    def _apply_step(self, step: CNNOperation, x: Tensor) -> Tensor:
        match step.op:
            case "rescale":
                scale, shift = x.new_tensor([step.scale, step.shift])[..., None, None]
                return torch.addcmul(shift, x, scale) if any(step.shift) else x * scale
            case "resize":
                return functional.interpolate(x, (step.size, step.size), mode="bilinear")
            case "conv":
                weight = self._get_tensor(f"{step.key}.weight").to(x.dtype)
                bias = self._get_tensor(f"{step.key}.bias").to(x.dtype) if step.biased else None
                return functional.conv2d(x, weight, bias, step.stride, step.padding)
            case "pool":
                return functional.max_pool2d(x, step.size, step.stride, step.padding)
            case "norm":
                mean, variance, weight, bias = (
                    self._get_tensor(f"{step.key}.{part}") for part in ("mean", "variance", "weight", "bias")
                )
                use_batch_statistics = self._rng is not None and x[:, 0].numel() > 1
                return functional.batch_norm(
                    x, mean, variance, weight, bias, use_batch_statistics, eps=NORM_EPSILON
                )
            case "relu":
                return x.relu_()
            case "residual":
                return self._run_steps(step.main, x).add_(self._run_steps(step.shortcut, x))
            case "flatten":
                return x.flatten(1).float()
            case "average":
                return x.float().mean((2, 3))
            case "dropout":
                if self._rng is None:
                    return x
                keep_mask = self._rng.random(tuple(x.shape), np.float32) >= step.rate
                return x * x.new_tensor(keep_mask) / (1 - step.rate)
            case "dense":
                return functional.linear(
                    x, self._get_tensor(f"{step.key}.weight"), self._get_tensor(f"{step.key}.bias")
                )


class TorchOptimiser(TorchEngine):
    """Adam on the cross-entropy, for the arrays in `names`. Weights stay float32 even with `bfloat16`."""

    def __init__(
        self,
        design: CNNArchitecture,
        arrays: Mapping[str, Array],
        names: Iterable[str],
        rng: np.random.Generator,
        bfloat16: bool,
    ) -> None:
        super().__init__(arrays)
        self._design, self._rng = design, rng
        self._image_dtype = torch.bfloat16 if bfloat16 else torch.float32
        self._weights = {name: self._get_tensor(name).requires_grad_() for name in names}
        self.step_count = int(arrays.get(_ADAM_STEPS, 0))
        if not self.step_count:
            for name, weight in self._weights.items():
                self._tensors |= {f"{OPTIMISER_PREFIX}{name}.{n}": torch.zeros_like(weight) for n in (1, 2)}

    def train_batch(self, inputs: Array, class_indices: Array, rate: float, weight_decay: float) -> Array:
        """Train on one batch of images, or of a pretrained body's features; return the logits before it."""
        with torch.enable_grad(), _use_deterministic_convolutions(self._device):
            x = self._run_in_groups(() if self._design.is_pretrained else self._design.body, inputs)
            logits = self._run_steps(self._design.head, x)
            targets = torch.tensor(class_indices, dtype=torch.int64, device=self._device)
            if logits.shape[1] == 1:
                loss = functional.binary_cross_entropy_with_logits(logits[:, 0], targets.float())
            else:
                loss = functional.cross_entropy(logits, targets)
            gradients = torch.autograd.grad(loss, list(self._weights.values()))
        self.step_count += 1
        with torch.no_grad():
            for name, gradient in zip(self._weights, gradients, strict=True):
                self._apply_adam_update(name, gradient, rate, weight_decay)
        return logits.detach().cpu().numpy()

    def get_updated_arrays(self) -> dict[str, Array]:
        """Return the arrays that were copied to the device, and the optimiser's state."""
        arrays = {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in self._tensors.items()}
        return {**arrays, _ADAM_STEPS: np.array(self.step_count)}

    def _apply_adam_update(self, name: str, gradient: Tensor, rate: float, weight_decay: float) -> None:
        # torch.optim is not used: it takes seconds to import, and has its own state format.
        weight, (beta1, beta2) = self._weights[name], _ADAM_DECAYS
        first_moment = self._get_tensor(f"{OPTIMISER_PREFIX}{name}.1").lerp_(gradient, 1 - beta1)
        second_moment = (
            self._get_tensor(f"{OPTIMISER_PREFIX}{name}.2")
            .mul_(beta2)
            .addcmul_(gradient, gradient, value=1 - beta2)
        )
        denominator = second_moment.sqrt().div_(math.sqrt(1 - beta2**self.step_count)).add_(_ADAM_EPSILON)
        if weight_decay and weight.ndim > 1:
            weight.mul_(1 - rate * weight_decay)
        weight.addcdiv_(first_moment, denominator, value=-rate / (1 - beta1**self.step_count))
