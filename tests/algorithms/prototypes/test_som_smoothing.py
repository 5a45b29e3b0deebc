import numpy as np
import pytest

from workbench.algorithms.prototypes.lattice import Lattice
from workbench.algorithms.prototypes.som_smoothing import smooth_totals


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("topology", ["hexagonal", "rectangular"])
@pytest.mark.parametrize(("rows", "cols", "column_count"), [(4, 3, 3), (16, 7, 5), (10, 19, 37), (1, 30, 2)])
def test_smoothing_equals_neighbourhood_matrix_product(rows, cols, column_count, topology, wrap):
    lattice = Lattice(rows, cols, topology, wrap)
    totals = np.random.default_rng(0).random((len(lattice), column_count))
    distances = lattice.compute_distances(*np.divmod(np.arange(len(lattice) ** 2), len(lattice)))
    distances = distances.reshape(len(lattice), -1)
    for radius in (0.3, 4):
        expected = np.exp(-(distances**2) / (2 * radius**2)) @ totals
        np.testing.assert_allclose(smooth_totals(totals, lattice, "gaussian", radius), expected, rtol=1e-12)
    np.testing.assert_allclose(smooth_totals(totals, lattice, "gaussian", 0), totals, rtol=1e-15)
    np.testing.assert_allclose(smooth_totals(totals, lattice, "bubble", 1.5), (distances <= 1.5) @ totals)
