"""Detection of rows that a scikit-learn Pipeline passes to `fit` without transforming them."""

import sys
import traceback
from collections.abc import Collection


def require_transformed_arguments(names: Collection[str]) -> None:
    """Raise ValueError if a calling Pipeline has transformers and does not apply them to these arguments.

    scikit-learn does not tell a step that it is in a Pipeline, so this inspects the call stack.
    """
    if not names or "sklearn.pipeline" not in sys.modules:  # no Pipeline exists, and importing it is slow
        return
    from sklearn.pipeline import Pipeline

    for frame, _ in traceback.walk_stack(None):
        pipeline = frame.f_locals.get("self")
        if not isinstance(pipeline, Pipeline):
            continue
        has_transformers = any(step not in (None, "passthrough") for _, step in pipeline.steps[:-1])
        untransformed = [name for name in names if name not in (pipeline.transform_input or ())]
        if has_transformers and untransformed:
            raise ValueError(
                f"the Pipeline does not transform `{untransformed[0]}`; pass validation rows as X_val and "
                "y_val, and list `unlabelled` in its transform_input"
            )
