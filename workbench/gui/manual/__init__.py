"""The manual, read from the Markdown pages of `docs/`, and its window."""
