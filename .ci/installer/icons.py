"""Draws the application's SVG icon in every system's format. Usage: icons.py SOURCE OUTPUT_DIRECTORY."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIZES = (16, 24, 32, 48, 64, 128, 256, 512, 1024)
_MAX_ICO_SIZE = 256


def render_icon(source: Path, size: int) -> Image.Image:
    """Return the SVG file `source` as a square RGBA image of `size` pixels."""
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(source)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def write_icons(source: Path, output_directory: Path) -> None:
    """Write workbench.ico, workbench.icns, and workbench-SIZE.png for each of `SIZES`."""
    output_directory.mkdir(parents=True, exist_ok=True)
    images = [render_icon(source, size) for size in SIZES]
    for image in images:
        image.save(output_directory / f"workbench-{image.width}.png")
    ico_sizes = [image.size for image in images if image.width <= _MAX_ICO_SIZE]
    images[-1].save(output_directory / "workbench.ico", sizes=ico_sizes, append_images=images[:-1])
    images[-1].save(output_directory / "workbench.icns", append_images=images[:-1])


if __name__ == "__main__":
    write_icons(*map(Path, sys.argv[1:]))
