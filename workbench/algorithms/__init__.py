"""The learner contract, the registry, and one module per algorithm."""
