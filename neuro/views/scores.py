"""A network's quality in the user's own terms: RMSE and R² for each target, or accuracy and the confusion matrix."""

from typing import Any

import numpy as np

from neuro.data.encoder import ClassTarget, class_indices
from neuro.network.graph import Network
from neuro.runs.run import Run
from neuro.views.words import number_text


def count_confusions(true: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """A row for each true class and a column for each predicted one."""
    return np.bincount(true * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


def scores(run: Run, network: Network) -> dict[str, Any]:
    """On the test rows, or on the training rows where there are none."""
    problem, targets = run.problem, run.problem.encoder.targets
    examples, predicted = problem.test or problem.training, network.predict(run.test_rows or run.training_rows)
    found: dict[str, Any] = {"scored_rows": "test" if problem.test else "training"}
    if isinstance(targets, ClassTarget):
        counts = count_confusions(class_indices(examples.targets), predicted, len(targets.classes))
        accuracy = float(counts.trace() / counts.sum())
        return found | {"accuracy": accuracy, "classes": list(targets.classes), "confusion": counts.tolist()}
    found |= {"rmse": {}, "r2": {}}
    for scale, true, outputs in zip(targets.columns, examples.targets.T, predicted.T, strict=True):
        squared, variance = float(np.mean((outputs - true) ** 2)), float(true.var())
        found["rmse"][scale.name] = squared**0.5 * scale.span
        found["r2"][scale.name] = 1 - squared / variance if variance > 1e-24 else None
    return found


def score_texts(run: Run, found: dict[str, Any]) -> list[str]:
    """One for the classes, or one for each target."""
    if "accuracy" in found:
        return [f"accuracy {found['accuracy']:.1%}"]
    return [
        f"{name}: " * (len(found["rmse"]) > 1)
        + f"RMSE {number_text(rmse)} {run.problem.table.units.get(name, '')}".strip()
        + ("" if r2 is None else f", R² {r2:.3f}")
        for (name, rmse), r2 in zip(found["rmse"].items(), found["r2"].values(), strict=True)
    ]
