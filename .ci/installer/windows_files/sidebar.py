"""Draws the picture on the installer's last page. Usage: sidebar.py ICON_PNG OUTPUT_BMP."""

import sys

from PIL import Image

SIZE = (328, 628)  # twice the size of NSIS's control, for high-DPI screens
BACKGROUND_COLOR = "#eef2f7"

if __name__ == "__main__":
    icon, image = Image.open(sys.argv[1]), Image.new("RGB", SIZE, BACKGROUND_COLOR)
    margin = (image.width - icon.width) // 2
    image.paste(icon, (margin, 2 * margin), mask=icon)
    image.save(sys.argv[2])
