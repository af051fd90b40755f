"""Evolve small neural networks in which each neuron has its own activation function."""

from importlib import import_module
from typing import Any

_MODULES = {
    "evolve": "neuro.api",
    "start": "neuro.api",
    "load": "neuro.api",
    "ask_and_tell": "neuro.api",
    "Evolution": "neuro.api",
    "EvolvedModel": "neuro.api",
    "FitnessTask": "neuro.tasks.fitness",
    "NeuroClassifier": "neuro.estimators",
    "NeuroRegressor": "neuro.estimators",
    "UserError": "neuro.errors",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    """Import a public name when it is first used, so that `neuro --help` waits for neither numba nor scikit-learn."""
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module 'neuro' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
