"""The immutable project, its networks, and its file."""
