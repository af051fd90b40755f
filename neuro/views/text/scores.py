"""A network's scores in the task's own terms: what they are, what they are called, and how they are written."""

import math
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from neuro.data.encoder import ClassTarget, NumberTargets, class_indices
from neuro.data.problem import Examples
from neuro.network.graph import Network
from neuro.network.rows import Rows, tile_rows
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.tasks.table.commonest_class import CommonestClass, commonest_class
from neuro.words import number_text, shortened

Part = Literal["training", "test"]
_LONGEST_NAME = 12
_MOST_HEADLINE_TARGETS = 3
_ROWS_AT_ONCE = 16_384


class Headline(NamedTuple):
    """The score that stands for a network in training or in the test."""

    name: str
    text: str
    loss: float
    """A number over all targets by which two headlines are compared. Lower is better."""

    def __str__(self) -> str:
        return f"{self.name} {self.text}"


class TargetScore(NamedTuple):
    """How well one numeric target is predicted. A constant target has no R²."""

    rmse: float
    r2: float | None


# Frames ask for these many times a second, and each takes a pass over the rows.
_commonest_classes: WeakKeyDictionary[Run, CommonestClass] = WeakKeyDictionary()
_target_scores: WeakKeyDictionary[Run, WeakKeyDictionary[Network, dict[Part, dict[str, TargetScore]]]] = (
    WeakKeyDictionary()
)


def parts(run: Run) -> list[Part]:
    """Return the kinds of score that a run has. The last is the one that it is judged on."""
    return ["training", "test"] if run.task.has_test else ["training"]


def headline(run: Run, champion: Champion, part: Part) -> Headline:
    """Return the score in the task's metric, or for a table of numbers the RMSE of each target in its own unit."""
    score = champion.test_score if part == "test" else champion.train_score
    assert score is not None
    metric = run.task.metric
    if not run.task.problem or run.task.problem.classifies:
        text = "not known yet" if math.isnan(score) else metric.text(score)
        return Headline(f"{part} {metric.name}", text, metric.loss(score))
    by_target = target_scores(run, champion.network, part)
    figures = [_with_unit(run, target, found.rmse) for target, found in by_target.items()]
    if len(figures) > _MOST_HEADLINE_TARGETS:
        figures = [*figures[:_MOST_HEADLINE_TARGETS], "…"]
    return Headline(f"{part} RMSE", " / ".join(figures), metric.loss(score))


def headlines_text(run: Run, champion: Champion) -> str:
    """Return the training headline, and any test headline."""
    training, *others = (headline(run, champion, part) for part in parts(run))
    return ", ".join([str(training), *(f"test {test.text}" for test in others)])


def headline_to_beat(run: Run) -> str:
    """Return what stands after a headline: the task's goal, the error of the commonest class, or nothing."""
    metric = run.task.metric
    if metric.goal is not None:
        return f"(goal: {metric.text(metric.goal)})"
    if not (run.task.problem and run.task.problem.classifies):
        return ""
    return f"({_always(run)}: {metric.text(_commonest_class(run).error)} wrong)"


def score_texts(run: Run, network: Network) -> list[str]:
    """Return a table's accuracy beside that of the commonest class, or each target's RMSE and R²."""
    if run.problem.classifies:
        counts = _confusions(run, network)
        return [f"accuracy {counts.trace() / counts.sum():.1%} ({_always(run)}: {1 - _commonest_class(run).error:.1%})"]
    by_target = target_scores(run, network, parts(run)[-1])
    texts = []
    for target, score in by_target.items():
        text = f"RMSE {_with_unit(run, target, score.rmse)}"
        if score.r2 is not None:
            text += f", R² {score.r2:.3f}"
        texts.append(f"{target}: {text}" if len(by_target) > 1 else text)
    return texts


def probability_texts(found: dict[str, Any]) -> list[str]:
    """Return the AUC and the log loss, as far as `scores` found them."""
    names = {"auc": "AUC", "log_loss": "log loss"}
    return [f"{name} {found[key]:.3f}" for key, name in names.items() if found.get(key) is not None]


def recall_text(recall: float | None) -> str:
    """Return a class's recall, which it has only if some of the scored rows belong to it."""
    return "no rows" if recall is None else f"{recall:.1%}"


def scores(run: Run, network: Network) -> dict[str, Any]:
    """Return a table's scores as JSON has them: on the test rows, or on the training rows where there are none."""
    part = parts(run)[-1]
    target = run.problem.encoder.targets
    if not isinstance(target, ClassTarget):
        by_target = target_scores(run, network, part)
        return {
            "scored_rows": part,
            "rmse": {name: score.rmse for name, score in by_target.items()},
            "r2": {name: score.r2 for name, score in by_target.items()},
        }
    counts = _confusions(run, network)
    hits_and_totals = zip(target.classes, counts.diagonal().tolist(), counts.sum(axis=1).tolist(), strict=True)
    return {
        "scored_rows": part,
        "accuracy": float(counts.trace() / counts.sum()),
        "commonest_class": _commonest_class(run).label,
        "commonest_class_accuracy": 1 - _commonest_class(run).error,
        "recall": {label: hits / total if total else None for label, hits, total in hits_and_totals},
        **_probability_scores(network, _rows(run, part)[0]),
        "classes": list(target.classes),
        "confusion": counts.tolist(),
    }


def target_scores(run: Run, network: Network, part: Part) -> dict[str, TargetScore]:
    """Return each numeric target's scores, in its own unit."""
    known = _target_scores.setdefault(run, WeakKeyDictionary()).setdefault(network, {})
    if part not in known:
        targets = run.problem.encoder.targets
        assert isinstance(targets, NumberTargets)
        examples, rows = _rows(run, part)
        true = targets.decode(examples.targets.astype(np.float64))
        predicted = targets.decode(network.predict(rows).astype(np.float64))
        known[part] = dict(zip(targets.labels, map(_target_score, true.T, predicted.T), strict=True))
    return known[part]


def count_confusions(true: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Return the confusion matrix, with a row for each true class and a column for each predicted one."""
    return np.bincount(true * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


def area_under_roc(is_positive: np.ndarray, chances: np.ndarray) -> float | None:
    """Return the chance that a positive row is ranked above a negative one, or None without rows of both kinds."""
    n_positive = int(is_positive.sum())
    n_pairs = n_positive * (len(is_positive) - n_positive)
    if not n_pairs:
        return None
    ranks = pd.Series(chances).rank().to_numpy()
    return float((ranks[is_positive].sum() - n_positive * (n_positive + 1) / 2) / n_pairs)


def _probability_scores(network: Network, examples: Examples) -> dict[str, float | None]:
    if network.rule not in ("logistic", "softmax"):
        return {"auc": None, "log_loss": None}
    true = class_indices(examples.targets)
    of_true_class = np.empty(len(true))
    of_last_class = np.empty(len(true))
    for start in range(0, len(true), _ROWS_AT_ONCE):
        piece = slice(start, start + _ROWS_AT_ONCE)
        probabilities = network.probabilities(tile_rows(examples.inputs[piece]))
        of_true_class[piece] = probabilities[np.arange(len(probabilities)), true[piece]]
        of_last_class[piece] = probabilities[:, -1]
    return {
        "auc": area_under_roc(true == 1, of_last_class) if network.n_outputs == 1 else None,
        "log_loss": float(np.mean(-np.log(np.maximum(of_true_class, np.finfo(float).eps)))),
    }


def _target_score(true: np.ndarray, predicted: np.ndarray) -> TargetScore:
    # Squares of very large or very small units would overflow or vanish.
    span = float(np.ptp(true))
    unit = span or abs(float(true[0])) or 1.0
    squared_error = float(np.mean(((predicted - true) / unit) ** 2))
    r2 = 1 - squared_error / float(np.var(true / unit)) if span else None
    return TargetScore(squared_error**0.5 * unit, r2)


def _confusions(run: Run, network: Network) -> np.ndarray:
    examples, rows = _rows(run, parts(run)[-1])
    return count_confusions(class_indices(examples.targets), network.predict(rows), max(network.n_outputs, 2))


def _rows(run: Run, part: Part) -> tuple[Examples, Rows]:
    if part == "training":
        return run.problem.training, run.table_task.training_rows
    assert run.problem.test and run.table_task.test_rows
    return run.problem.test, run.table_task.test_rows


def _commonest_class(run: Run) -> CommonestClass:
    if run not in _commonest_classes:
        _commonest_classes[run] = commonest_class(run.problem)
    return _commonest_classes[run]


def _always(run: Run) -> str:
    return f"always “{shortened(_commonest_class(run).label, _LONGEST_NAME)}”"


def _with_unit(run: Run, target: str, value: float) -> str:
    return f"{number_text(value)} {run.problem.table.units.get(target, '')}".strip()
