"""The tables that accuracy is measured on, their folds, and the baselines' errors."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from harness import SHARED_DATA
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neuro.data.encoder import class_indices
from neuro.data.problem import Problem, fit_problem, make_problem
from neuro.data.roles import assign_roles
from neuro.data.split import Split
from neuro.data.table import Table

FILES = {
    "engine": ("paper", "torque", "nox_emissions"),
    "cholesterol": ("paper", "ldl", "vldl", "hdl"),
    "cancer": ("paper", "diagnosis"),
    "auto_mpg": ("benchmark", "mpg"),
    "concrete": ("benchmark", "strength_mpa"),
    "energy_efficiency": ("benchmark", "heating_load", "cooling_load"),
    "airfoil": ("benchmark", "sound_pressure_db"),
    "yacht": ("benchmark", "residuary_resistance"),
    "penguins": ("benchmark", "species"),
    "iris": ("benchmark", "species"),
}
BUNDLED = ("wine", "digits", "diabetes", "breast_cancer")
OTHER_TABLES = (*(name for name, (folder, *_) in FILES.items() if folder == "benchmark"), *BUNDLED)
"""The constants of the memetic algorithm's score were chosen with these in view."""
PMLB = SHARED_DATA / "development"
UNSEEN_ROWS = range(200, 1001)
GENERATED = ("_fri_", "_pwLinear")


class Errors(NamedTuple):
    loss: float
    """Log loss for classes, and otherwise the same as `error`."""
    error: float


def load(name: str) -> tuple[pd.DataFrame, tuple[str, ...], bool]:
    """The table, its targets, and whether they are classes."""
    if name in BUNDLED:
        return getattr(datasets, f"load_{name}")(as_frame=True).frame, ("target",), name != "diabetes"
    folder, *targets = FILES[name]
    table = pd.read_csv(SHARED_DATA / folder / f"{name}.csv")
    return table.dropna() if name == "cancer" else table, tuple(targets), name in ("cancer", "penguins", "iris")


def folds(name: str, repeats: int, seed: int = 0) -> Iterator[Problem]:
    """Repeated 5-fold cross-validation, by the papers' protocol: every row counts, and sets the scale."""
    table, targets, classify = load(name)
    splitter = (RepeatedStratifiedKFold if classify else RepeatedKFold)(
        n_splits=5, n_repeats=repeats, random_state=seed
    )
    for training, test in splitter.split(table, table[targets[0]]):
        shuffled = np.random.default_rng(seed).permutation(training)
        roles = assign_roles(Table(table), targets)
        yield fit_problem(Table(table), roles, Split(shuffled, test), classify=classify, as_is=True)


def unseen_tables() -> dict[str, bool]:
    """Every PMLB table of 200 to 1,000 rows that no formula generated, and whether its target is a class."""
    return {
        entry["file"].removesuffix(".csv.gz"): entry["task"] == "classification"
        for entry in json.loads((PMLB / "index.json").read_text())["tables"]
        if entry["rows"] in UNSEEN_ROWS and not any(mark in entry["file"] for mark in GENERATED)
    }


def unseen_splits(name: str, classify: bool, n_seeds: int) -> Iterator[Problem]:
    """One shuffled split for each seed, with a quarter of the rows for testing."""
    table = Table(pd.read_csv(PMLB / f"{name}.csv.gz"))
    roles = assign_roles(table, ("target",))
    for seed in range(n_seeds):
        yield make_problem(
            table, roles, seed=seed, task="classification" if classify else "regression", test_share=0.25
        )


def errors_of(predicted: np.ndarray, problem: Problem) -> Errors:
    """`predicted` holds the test rows' probabilities or scaled targets."""
    if not problem.classifies:
        error = float(np.mean((predicted.reshape(problem.test.targets.shape) - problem.test.targets) ** 2))
        return Errors(error, error)
    truth = class_indices(problem.test.targets)
    return Errors(
        log_loss(truth, predicted, labels=range(predicted.shape[1])), float(np.mean(predicted.argmax(axis=1) != truth))
    )


def baselines(problem: Problem) -> tuple[Errors, Errors]:
    """The linear model (on standardised inputs) and histogram gradient boosting, each with scikit-learn's defaults."""
    inputs, targets = problem.training.inputs.astype(float), problem.training.targets
    if problem.classifies:
        models = (make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000)), HistGradientBoostingClassifier())
        predictions = [model.fit(inputs, class_indices(targets)).predict_proba(problem.test.inputs) for model in models]
    else:
        ridge = make_pipeline(StandardScaler(), RidgeCV(alphas=np.logspace(-4, 4, 33)))
        models = (ridge, MultiOutputRegressor(HistGradientBoostingRegressor()))
        predictions = [model.fit(inputs, targets).predict(problem.test.inputs) for model in models]
    return errors_of(predictions[0], problem), errors_of(predictions[1], problem)
