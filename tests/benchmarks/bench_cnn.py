"""Benchmarks a training step of the course's CNN against the same network in plain torch."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from tests.benchmarks.harness import TimingComparison, measure_time
from workbench.algorithms.supervised.cnn import CNNClassifier
from workbench.algorithms.supervised.cnn.engine import TorchOptimiser, has_bfloat16, select_device
from workbench.algorithms.supervised.cnn.operations import initialise_arrays

BATCH_SIZE, IMAGE_SIZE, LEARNING_RATE = 100, 150, 0.001


def build_reference_network(arrays):
    """Build the network from standard torch modules, with the weights in `arrays`."""
    blocks = [
        layer
        for inputs, filters in pairwise((3, 32, 64, 128, 128))
        for layer in (nn.Conv2d(inputs, filters, 3), nn.ReLU(), nn.MaxPool2d(2))
    ]
    network = nn.Sequential(*blocks, nn.Flatten(), nn.Linear(6272, 512), nn.ReLU(), nn.Linear(512, 1))
    keys = ("conv1", "conv2", "conv3", "conv4", "dense", "output")
    tensors = [torch.tensor(arrays[f"{key}.{part}"]) for key in keys for part in ("weight", "bias")]
    network.load_state_dict(dict(zip(network.state_dict(), tensors, strict=True)))
    return network.to(select_device())


def create_reference_step(network, images, codes):
    """Return a function that runs one training step on the batch, and returns the logits from before it."""
    x = (torch.tensor(images, device=select_device()).permute(0, 3, 1, 2) / 255).contiguous()
    y = torch.tensor(codes, dtype=torch.float32, device=select_device())
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)

    def run_reference_step():
        optimiser.zero_grad()
        logits = network(x)
        nn.functional.binary_cross_entropy_with_logits(logits[:, 0], y).backward()
        optimiser.step()
        return logits.detach().cpu().numpy()

    return run_reference_step


def run_benchmarks():
    rng = np.random.default_rng(0)
    images, codes = (
        rng.integers(256, size=(BATCH_SIZE, IMAGE_SIZE, IMAGE_SIZE, 3), dtype=np.uint8),
        np.arange(BATCH_SIZE) % 2,
    )
    design = CNNClassifier().build_architecture()
    arrays = initialise_arrays(design.steps, (3, IMAGE_SIZE, IMAGE_SIZE), rng)
    cases = [("float32", 1.5, 1e-5), *[("bfloat16", 2, 1e-2)] * has_bfloat16()]
    for precision, target, tolerance in cases:
        descent = TorchOptimiser(design, arrays, list(arrays), rng, precision == "bfloat16")
        run_reference_step = create_reference_step(build_reference_network(arrays), images, codes)

        def run_step(descent=descent):
            return descent.train_batch(images, codes, LEARNING_RATE, 0.0)

        # The first call of each also warms it up.
        difference = np.abs(run_step() - run_reference_step()).max()
        yield TimingComparison(
            f"Course CNN step, {BATCH_SIZE} images, {precision}, {select_device().type}",
            "plain torch",
            measure_time(run_step, time_limit=10)[0],
            measure_time(run_reference_step, time_limit=10)[0],
            target,
            f"logits differ by {difference:.1g}",
            agrees=difference < tolerance,
        )
