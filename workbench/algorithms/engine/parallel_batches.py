"""Mini-batches of a large network on several threads, with the same weights as on one.

The forward and backward passes are divided by rows. The gradient and the update are then divided by strips of
the weights, so that every sum keeps its order.
"""

import numpy as np

from workbench.algorithms.engine.layout import PackedLayout, Plan
from workbench.algorithms.engine.passes import (
    accumulate_bias_gradient,
    accumulate_link_gradient,
    create_frame,
)
from workbench.algorithms.engine.sequences import PackedRows
from workbench.algorithms.engine.spans import create_spans, run_spans
from workbench.algorithms.engine.updates import UpdateRule, get_null_rule, start_update, update_range
from workbench.algorithms.kernels.parallel import get_thread_count, iter_chunks, map_blocks, noalloc_kernel
from workbench.algorithms.kernels.registers import get_pointer
from workbench.algorithms.kernels.simd import allocate_aligned, round_up
from workbench.arrays import Array
from workbench.progress import report_stage

_MIN_BATCH_WORK = 6e6  # rows × weights; a smaller batch does not repay two dispatches to the threads
_MAX_GROUP_ROWS = 512  # a larger batch passes through the workspaces in several groups
_STRIP_SIZE = 16_384  # weights; a strip's gradient stays in the cache until its update
_BIASES = -1  # a sentinel link index
# A strip is `height` rows of a link's weights from row `first`: the packed parameters `start` to `stop`.
_STRIP_RECORD = np.dtype(
    [(name, np.int64) for name in ("layer", "link", "first", "height", "start", "stop")], align=True
)


def should_divide_batches(layout: PackedLayout, batch_size: int) -> bool:
    """Whether `run_divided_batches` suits batches of `batch_size` rows."""
    return not layout.plan.lead and batch_size * layout.packed_size >= _MIN_BATCH_WORK


def _create_strips(layout: PackedLayout) -> Array:
    strips = []
    for index, layer in enumerate(layout.plan.layers):
        for link_index in range(layer["first_link"], layer["last_link"]):
            link = layout.plan.links[link_index]
            height = link["width"] if link["is_external"] else layer["neuron_count"]
            for rows in iter_chunks(height, link["stride"], _STRIP_SIZE, multiple=4):
                start, stop = (link["weights"] + row * link["stride"] for row in (rows.start, rows.stop))
                strips.append((index, link_index, rows.start, rows.stop - rows.start, start, stop))
        bias_count = round_up(layer["neuron_count"], layout.lanes)
        strips.append((index, _BIASES, 0, 1, layer["biases"], layer["biases"] + bias_count))
    return np.array(strips, _STRIP_RECORD)


@noalloc_kernel
def _update_strips(
    plan: Plan,
    weights: Array,
    workspaces: Array,
    rows: PackedRows,
    parts: Array,
    strips: Array,
    gradient: Array,
    rule: UpdateRule,
    rate: float,
    ends_batch: bool,
) -> None:
    """Add the signals of `parts`, each in its workspace, to the gradient of `strips`, and apply `rule`."""
    for strip in strips:
        for index in range(len(parts)):
            start, count = parts[index].start, parts[index].stop - parts[index].start
            frame = create_frame(plan, weights, workspaces[index], rows.inputs, rows.masks, start)
            if strip.link == _BIASES:
                accumulate_bias_gradient(plan, frame, strip.layer, count, get_pointer(gradient))
            else:
                accumulate_link_gradient(
                    plan,
                    frame,
                    strip.layer,
                    strip.link,
                    strip.first,
                    strip.height,
                    count,
                    get_pointer(gradient),
                )
        if ends_batch:
            update_range(rule, rate, get_pointer(weights), get_pointer(gradient), strip.start, strip.stop)


def run_divided_batches(
    layout: PackedLayout,
    weights: Array,
    rows: PackedRows,
    spans: Array,
    *,
    is_cross_entropy: bool,
    gradient: Array,
    gradient_factor: float,
    rule: UpdateRule | None,
) -> None:
    """Train the packed `weights` on `spans` of `rows` as `run_spans` does, for a network without delays."""
    group_rows = min(int((spans["stop"] - spans["start"]).max()), _MAX_GROUP_ROWS)
    part_rows = round_up(-(-group_rows // get_thread_count()), 8)
    workspaces = allocate_aligned(
        (-(-group_rows // part_rows), 4, part_rows, layout.signal_stride), layout.dtype
    )
    strips, update_rule = _create_strips(layout), rule or get_null_rule(layout.dtype)

    def run_group(start: int, stop: int, scale: float, ends_batch: bool) -> None:
        starts = np.arange(start, stop, part_rows)
        parts = create_spans(starts, np.minimum(starts + part_rows, stop), scale=scale)
        rate, work = start_update(update_rule) if ends_batch else 0.0, (stop - start) * layout.packed_size

        def propagate_parts(block: slice) -> None:
            for index in range(block.start, block.stop):
                run_spans(
                    layout,
                    weights,
                    workspaces[index],
                    rows,
                    parts[index : index + 1],
                    is_cross_entropy=is_cross_entropy,
                    needs_sensitivities=True,
                    gradient_factor=gradient_factor,
                )

        def update_strips(block: slice) -> None:
            _update_strips(
                layout.plan,
                weights,
                workspaces,
                rows,
                parts,
                strips[block],
                gradient,
                update_rule,
                rate,
                ends_batch,
            )

        map_blocks(propagate_parts, len(parts), work / len(parts), uses_blas=False)
        map_blocks(update_strips, len(strips), work / len(strips), uses_blas=False)

    with report_stage(0.0, 0.0):  # the trainer reports the progress of the epoch
        for span in spans:
            for start in range(span["start"], span["stop"], group_rows):
                stop = min(start + group_rows, span["stop"])
                is_last = bool(rule and span["ends_batch"] and stop == span["stop"])
                run_group(start, stop, span["scale"], is_last)
