"""The usual models that networks are compared with."""

import warnings
from typing import Any

import numpy as np

from neuro.data.encoder import class_indices
from neuro.data.problem import Examples, Problem
from neuro.tasks.task import Baseline

MAX_FITTED_CELLS = 2_000_000
"""On a larger table, a model is fitted to as many of the shuffled training rows as fit in this."""


def linear_baseline(problem: Problem) -> Baseline:
    """Return the errors of ridge regression, with its penalty chosen on the training rows, or logistic regression."""
    from sklearn.linear_model import LogisticRegression, RidgeCV

    model = LogisticRegression(max_iter=300) if problem.classifies else RidgeCV(np.logspace(-6, 3, 19))
    return _fitted("linear model", model, problem)


def boosted_baseline(problem: Problem) -> Baseline:
    """Return the errors of scikit-learn's histogram gradient boosting, with its defaults but no early stopping."""
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
    from sklearn.multioutput import MultiOutputRegressor
    from threadpoolctl import threadpool_limits

    if problem.classifies:
        trees = HistGradientBoostingClassifier(early_stopping=False, random_state=0)
    else:
        trees = MultiOutputRegressor(HistGradientBoostingRegressor(early_stopping=False, random_state=0))
    with threadpool_limits(1, "openmp"):
        return _fitted("boosted trees", trees, problem)


def _fitted(label: str, model: Any, problem: Problem) -> Baseline:
    from sklearn.dummy import DummyClassifier
    from sklearn.exceptions import ConvergenceWarning

    def truth(examples: Examples) -> np.ndarray:
        return class_indices(examples.targets) if problem.classifies else examples.targets

    def error(examples: Examples) -> float:
        expected = truth(examples)
        predicted = model.predict(np.nan_to_num(examples.inputs)).reshape(expected.shape)
        return float(np.mean(predicted != expected if problem.classifies else (predicted - expected) ** 2))

    n_rows = MAX_FITTED_CELLS // problem.training.inputs.shape[1]
    inputs = problem.training.inputs[:n_rows].astype(np.float64)
    expected = truth(problem.training)[:n_rows]
    if problem.classifies and not np.ptp(expected):
        model = DummyClassifier()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(inputs, expected)
    return Baseline(label, error(problem.training), error(problem.test) if problem.test else None)
