"""A training run as an animated GIF."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QSize, Qt

from workbench.algorithms.contract import Capability
from workbench.errors import WorkbenchError
from workbench.files import atomic_write
from workbench.gui.core.jobs import Job
from workbench.gui.export.drawing import Drawing
from workbench.gui.export.figure import DEFAULT_STYLE, FigureRenderer
from workbench.gui.export.lettering import TITLE_HEIGHT, render_title
from workbench.gui.export.renderer import SubplotSpec
from workbench.gui.views.base import ViewContext
from workbench.i18n import format_count, tr
from workbench.progress import track_progress
from workbench.project.network import Checkpoint, Network
from workbench.project.outputs.figure_settings import FigureSize, FigureStyle

MAX_FRAMES = 80
GIF_DPI = 150
_MAX_PIXELS = 4_000_000
_SAMPLE_FRAME_COUNT = 4  # these determine the axis ranges and the palette
_TOTAL_DURATION_MS, _MIN_FRAME_MS, _MAX_FRAME_MS, _LAST_FRAME_MS = 8000, 80, 600, 2000
_NEAR_WHITE_THRESHOLD = 247


def has_trained_epochs(network: Network) -> bool:
    """Return whether `network` has trained for at least one epoch."""
    return network.has_capability(Capability.EPOCHS) and network.history.epoch > 0


def check_animation(network: Network, size: FigureSize) -> None:
    """Raise `WorkbenchError` if `network` has no epochs or `size` has too many pixels."""
    if not has_trained_epochs(network):
        raise WorkbenchError(tr("“{name}” has no epochs of training to animate.", name=network.name))
    size.check_pixel_count(_MAX_PIXELS)


def write_animation(
    subplots: Sequence[SubplotSpec],
    view_context: ViewContext,
    size: FigureSize,
    path: Path,
    job: Job,
    style: FigureStyle = DEFAULT_STYLE,
) -> None:
    """Write a GIF of evenly spaced stored snapshots, from epoch 0 to the latest, to `path`."""
    network = view_context.checkpoint.network
    check_animation(network, size)
    stored_snapshots = network.history.snapshots
    snapshots = [stored_snapshots[index] for index in _sample_indices(len(stored_snapshots), MAX_FRAMES)]

    def get_frame_context(index: int) -> ViewContext:
        return replace(view_context, checkpoint=Checkpoint(network, snapshots[index]))

    def render_frame(index: int) -> Image.Image:
        frame_context = get_frame_context(index)
        return Image.fromarray(
            _rasterise_drawing(
                add_epoch_caption(figure.render_drawing(frame_context), frame_context.checkpoint), size.dpi
            )
        )

    with FigureRenderer(subplots, size, job, style) as figure:
        sample_indices = _sample_indices(len(snapshots), _SAMPLE_FRAME_COUNT)[::-1]
        figure.freeze_axes([get_frame_context(index) for index in sample_indices])
        palette, frames = _build_gif_palette([render_frame(index) for index in sample_indices]), []
        for index in track_progress(range(len(snapshots))):
            frames.append(render_frame(index).quantize(palette=palette, dither=Image.Dither.NONE))
    duration = int(np.clip(_TOTAL_DURATION_MS / len(frames), _MIN_FRAME_MS, _MAX_FRAME_MS))
    durations = [duration] * (len(frames) - 1) + [_LAST_FRAME_MS]
    with atomic_write(path) as temporary_path:
        frames[0].save(
            temporary_path, save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True
        )


def add_epoch_caption(drawing: Drawing, checkpoint: Checkpoint) -> Drawing:
    """Return `drawing` under a line with the network's name and the epoch."""
    caption_size = QSize(round(drawing.width / 2), TITLE_HEIGHT)
    epoch = tr(
        "Epoch {n} of {total}",
        n=format_count(checkpoint.epoch),
        total=format_count(checkpoint.network.history.epoch),
    )
    layers = [
        *render_title(checkpoint.network.name, caption_size, Qt.AlignmentFlag.AlignLeft),
        *(
            layer.with_offset(caption_size.width(), 0)
            for layer in render_title(epoch, caption_size, Qt.AlignmentFlag.AlignRight)
        ),
        *(layer.with_offset(0, TITLE_HEIGHT) for layer in drawing.layers),
    ]
    return replace(drawing, height=drawing.height + TITLE_HEIGHT + 4, layers=layers)


def _sample_indices(count: int, max_count: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, max_count)).round().astype(int).tolist()


def _rasterise_drawing(drawing: Drawing, dpi: float) -> np.ndarray:
    image = drawing.to_image(dpi)
    scanlines = np.array(image.constBits()).reshape(image.height(), -1)
    return scanlines[:, : 3 * image.width()].reshape(image.height(), image.width(), 3)


def _build_gif_palette(frames: Sequence[Image.Image]) -> Image.Image:
    """Return one palette for all frames, so that colours do not flicker."""
    # Weight colours by √count, so that backgrounds do not displace a colour bar's colours.
    stacked = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames]))
    colour_counts = stacked.getcolors(stacked.width * stacked.height) or []
    weights = np.sqrt([pixels for pixels, _ in colour_counts]).astype(int)
    weighted_colours = np.repeat(np.array([colour for _, colour in colour_counts], np.uint8), weights, axis=0)
    quantised = np.reshape(
        Image.fromarray(weighted_colours[None]).quantize(254, kmeans=2).getpalette() or [], (-1, 3)
    )
    # Pillow matches colours coarsely, and would map the background to any near-white entry.
    non_white = quantised[quantised.min(axis=1) < _NEAR_WHITE_THRESHOLD]
    palette = Image.new("P", (1, 1))
    palette.putpalette([255, 255, 255, *non_white.ravel().tolist()])
    return palette
