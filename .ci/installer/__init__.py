"""Builds the installers. `.ci/build-installer` is the command."""
