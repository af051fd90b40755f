"""Evolve small neural networks in which each neuron has its own activation function."""

from importlib import import_module
from typing import Any

__all__ = ["NeuroClassifier", "NeuroRegressor"]


def __getattr__(name: str) -> Any:
    """The estimators import scikit-learn and numba, which `neuro --help` should not wait for."""
    if name in __all__:
        return getattr(import_module("neuro.estimators"), name)
    raise AttributeError(f"module 'neuro' has no attribute {name!r}")
