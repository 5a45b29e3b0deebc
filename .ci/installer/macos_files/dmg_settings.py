"""dmgbuild's settings: a window with the application, and a link to /Applications to drag it onto."""

from pathlib import Path

definitions = globals()["defines"]  # dmgbuild's -D options
application = Path(definitions["application"])

format = "ULMO"  # LZMA
files = [str(application)]
symlinks = {"Applications": "/Applications"}
icon = definitions["icon"]
background = "builtin-arrow"
icon_locations = {application.name: (140, 120), "Applications": (500, 120)}
