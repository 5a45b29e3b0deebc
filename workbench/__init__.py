"""Neural Workbench. The public names, listed in `__init__.pyi`, load on first use. None of them loads Qt."""

import lazy_loader

from workbench.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
