"""The linear model that every network is compared with."""

import warnings
from typing import NamedTuple

import numpy as np

from neuro.data.encoder import class_indices
from neuro.data.problem import Examples, Problem

MAX_FITTED_CELLS = 2_000_000
"""On a larger table, the model is fitted to as many of the shuffled training rows as fit in this."""


class Baseline(NamedTuple):
    train_error: float
    test_error: float | None


def linear_baseline(problem: Problem) -> Baseline:
    """Ridge regression with its penalty chosen on the training rows, or logistic regression."""
    from sklearn.dummy import DummyClassifier
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, RidgeCV

    def truth(examples: Examples) -> np.ndarray:
        return class_indices(examples.targets) if problem.classifies else examples.targets

    def error(examples: Examples) -> float:
        expected = truth(examples)
        predicted = model.predict(np.nan_to_num(examples.inputs)).reshape(expected.shape)
        return float(np.mean(predicted != expected if problem.classifies else (predicted - expected) ** 2))

    n_rows = MAX_FITTED_CELLS // problem.training.inputs.shape[1]
    inputs, expected = problem.training.inputs[:n_rows].astype(np.float64), truth(problem.training)[:n_rows]
    if problem.classifies:
        model = LogisticRegression(max_iter=300) if np.ptp(expected) else DummyClassifier()
    else:
        model = RidgeCV(alphas=np.logspace(-6, 3, 19))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(inputs, expected)
    return Baseline(error(problem.training), error(problem.test) if problem.test else None)
