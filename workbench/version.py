"""The program's version, for modules that cannot import the top-level package without a cycle."""

__version__ = "2.2.0"
