"""Datasets, their readers, and the recipe that prepares them for a network."""
