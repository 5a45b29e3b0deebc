"""The smoke test. It is part of every bundle, so it needs no other Python: `workbench --smoke-test DIR`."""
