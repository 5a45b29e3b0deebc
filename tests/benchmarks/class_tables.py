"""Tables of Gaussian classes, for the benchmarks that go through `Network`."""

import numpy as np
import pandas as pd


def create_class_table(row_count, feature_count, class_count, seed=0):
    """Return the inputs "x0", "x1" and so on, a class "label", and a number "y". `seed` selects the rows."""
    centres = np.random.default_rng(0).normal(size=(class_count, feature_count))
    centres *= (2.5 if class_count < 10 else 3.5) / feature_count**0.25
    rng = np.random.default_rng(seed + 1)
    codes = rng.permutation(row_count) % class_count
    X = centres[codes] + rng.normal(size=(row_count, feature_count))
    labels = pd.Categorical.from_codes(codes, [f"class {code:03}" for code in range(class_count)])
    y = np.tanh(X[:, 0]) + X[:, 1] + rng.normal(0, 0.1, row_count)
    return pd.concat([pd.DataFrame(X).add_prefix("x"), pd.DataFrame({"label": labels, "y": y})], axis=1)
