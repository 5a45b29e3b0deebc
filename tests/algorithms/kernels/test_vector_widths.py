"""Kernels lay out their arrays by the SIMD vector width, and every width must give the same weights."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from workbench.algorithms.kernels.simd import VECTOR_BYTES

TRAINING_SCRIPT = """
import json, numpy as np
from workbench import SOM, KMeans, MLPClassifier
from workbench.algorithms.kernels.simd import VECTOR_BYTES

rng = np.random.default_rng(0)
narrow, wide = rng.normal(size=(500, 3)), rng.normal(size=(1500, 91))
incomplete = np.where(rng.random(wide.shape) < 0.1, np.nan, wide)
models = [
    SOM(5, 7, epochs=3).fit(narrow),
    SOM(5, 7, algorithm="online", epochs=3).fit(narrow),
    SOM(9, 11, epochs=3).fit(wide),
    SOM(9, 11, epochs=3, metric="cosine").fit(incomplete),
    KMeans(67, "random", refine=False, epochs=3).fit(wide),
    SOM(11, 12, epochs=3).fit(wide[:, :3]),
]
network = MLPClassifier((19, 5), trainer="gd", epochs=2, cascade=True).fit(narrow, np.arange(500) % 3)
weights = [model.prototypes_ for model in models] + [layer.weights for layer in network.layers_]
print(json.dumps([VECTOR_BYTES, [array.tolist() for array in weights]]))
"""
CPU_ENVIRONMENTS = {
    64: {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"},
    32: {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
}


def train_in_subprocess(environment):
    return json.loads(
        subprocess.check_output([sys.executable, "-c", TRAINING_SCRIPT], env=os.environ | environment)
    )


@pytest.mark.parametrize("width", CPU_ENVIRONMENTS)
def test_narrower_vectors_give_same_weights(width):
    if width >= VECTOR_BYTES:
        pytest.skip("the native vector width is not larger")
    (actual_width, narrow_weights), (_, native_weights) = (
        train_in_subprocess(CPU_ENVIRONMENTS[width]),
        train_in_subprocess({}),
    )
    assert actual_width == width
    for actual, expected in zip(narrow_weights, native_weights, strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-12)
