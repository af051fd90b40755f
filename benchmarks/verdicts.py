"""How often Compare's verdicts are false, and how often they find a real difference, in the designs that get one.

Each trial draws a new table, whose target depends alike on every column. Each contestant learns from one column, so all
are equally good on new rows, though on any one table some are luckier. One more contestant reads a better column.
In a world, each contestant reaches the best score on some share of its seeds, and falls anywhere below on the others.
"""

import argparse
import itertools
from collections.abc import Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.signal import lfilter

from neuro.data.choice import DataChoice
from neuro.data.split import Fold, Split, Splitter
from neuro.experiments.plan import Contestant, Key, Plan, make_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.statistics import Results
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds.task import world_task

N_EQUAL = 23
BETTER = N_EQUAL
"""The column of the contestant that really is better."""
Learner = Literal["line", "steps"]
_N_STEPS = 16


class Design(NamedTuple):
    """How an experiment splits its table, and what the table is like."""

    rows: Literal["shuffled", "ordered", "grouped", "truth table", "world"]
    folds: int
    repeats: int
    n_rows: int = 300
    test_share: float = 0.2
    n_groups: int = 30
    memory: float = 0
    """The correlation of each row with the one before."""
    solving: float = 0.5
    """In a world, the share of seeds that reach the best score."""

    def __str__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)}"
            for name, usual in self._field_defaults.items()
            if getattr(self, name) != usual
        ]
        return ", ".join([f"{self.rows} {self.folds} × {self.repeats}", *changed])


DESIGNS = (
    Design("shuffled", 1, 3),
    Design("shuffled", 1, 30),
    Design("shuffled", 1, 30, test_share=0.8),
    Design("shuffled", 2, 25),
    Design("shuffled", 5, 1),
    Design("shuffled", 5, 2),
    Design("shuffled", 5, 10),
    Design("shuffled", 5, 10, n_rows=40),
    Design("shuffled", 20, 2),
    Design("ordered", 3, 3),
    Design("ordered", 5, 3),
    Design("ordered", 5, 3, memory=0.9),
    Design("ordered", 20, 1, memory=0.9),
    Design("grouped", 3, 5, n_groups=3),
    Design("grouped", 5, 5, n_groups=6),
    Design("grouped", 5, 5),
    Design("truth table", 1, 3),
    Design("truth table", 1, 10),
    Design("world", 1, 3),
    Design("world", 1, 5),
    Design("world", 1, 10, solving=0),
    Design("world", 1, 10),
    Design("world", 1, 30),
    Design("world", 1, 30, solving=0.9),
)


@cache
def plan_for(design: Design, classifies: bool, n_contestants: int) -> Plan:
    """The plan that Compare would judge such an experiment by."""
    if design.rows == "world":
        world = TaskChoice.of(world_task("cartpole"))
        return make_plan(world, [Contestant.of("neat")] * n_contestants, repeats=design.repeats, baselines=False)[0]
    data = DataChoice("xor" if design.rows == "truth table" else "sine")
    plan, _ = make_plan(data, [Contestant.of("neat")] * n_contestants, baselines=False)
    has_test_rows = design.rows != "truth table"
    source = {
        "split": "ordered" if design.rows == "ordered" else "shuffled",
        "group": "subject" if design.rows == "grouped" else None,
        "test_share": design.test_share if has_test_rows else 0,
    }
    changes = {
        "folds": design.folds,
        "repeats": design.repeats,
        "classifies": classifies,
        "has_test_rows": has_test_rows,
    }
    return plan.model_copy(update=changes | {"data": plan.data.model_copy(update=source)})


def draw_table(design: Design, classifies: bool, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The inputs and the target. The usual columns each explain half of the signal, and the better one 70%."""
    causes = random.normal(size=(design.n_rows, N_EQUAL + 2))
    if design.rows == "grouped":
        causes = (causes + random.normal(size=(design.n_groups, N_EQUAL + 2))[groups_of(design)]) / 2**0.5
    causes = lfilter([(1 - design.memory**2) ** 0.5], [1, -design.memory], causes, axis=0)
    signal = causes[:, -1]
    explained = np.array([0.5] * N_EQUAL + [0.7])
    inputs = signal[:, None] * explained**0.5 + causes[:, :-1] * (1 - explained) ** 0.5
    return inputs, (signal > 0).astype(float) if classifies else signal


def groups_of(design: Design) -> np.ndarray:
    """Each row's group."""
    return np.arange(design.n_rows) % design.n_groups


def split_for(design: Design, number: int, seed: int, classes: np.ndarray | None) -> Split:
    """One replicate's rows, from the functions that experiments use."""
    repeat, place = divmod(number, design.folds)
    fold = Fold(place, design.folds, (seed, repeat)) if design.folds > 1 else None
    splitter = Splitter("ordered" if design.rows == "ordered" else "shuffled", design.test_share, seed + number, fold)
    if design.rows == "grouped":
        return splitter.split_groups(groups_of(design), classes)
    return splitter.split(design.n_rows, classes)


def predict(learner: Learner, inputs: np.ndarray, target: np.ndarray, split: Split) -> np.ndarray:
    """Each contestant's predictions of the test rows. A line is a steady learner, and steps follow the noise."""
    # Leaving a few shuffled rows out makes a fit depend on its seed, as evolution does.
    training = split.training[: len(split.training) * 19 // 20]
    mean = target[training].mean()
    residuals = target[training] - mean
    if learner == "line":
        centred = inputs - inputs[training].mean(axis=0)
        return mean + centred[split.test] * (residuals @ centred[training]) / (centred[training] ** 2).sum(axis=0)
    n_columns = inputs.shape[1]
    steps = np.clip(inputs * 4 + _N_STEPS / 2, 0, _N_STEPS - 1).astype(int) + _N_STEPS * np.arange(n_columns)
    sums = np.bincount(steps[training].ravel(), residuals.repeat(n_columns), _N_STEPS * n_columns)
    counts = np.bincount(steps[training].ravel(), minlength=_N_STEPS * n_columns)
    return mean + (sums / np.maximum(counts, 1))[steps[split.test]]


def draw_errors(design: Design, classifies: bool, learner: Learner, random: np.random.Generator) -> np.ndarray:
    """One trial's errors, with a row for each replicate and a column for each contestant."""
    n_replicates = design.folds * design.repeats
    if design.rows == "truth table":
        # A run solves XOR or gets one row wrong. The better contestant fails a tenth as often.
        return 0.25 * (random.random((n_replicates, N_EQUAL + 1)) < [0.7] * N_EQUAL + [0.07])
    if design.rows == "world":
        # These are scores. The better contestant falls short a tenth as often.
        shape = (n_replicates, N_EQUAL + 1)
        falls_short = random.random(shape) < (1 - design.solving) * np.array([1] * N_EQUAL + [0.1])
        return np.where(falls_short, random.uniform(0, 500, shape), 500)
    inputs, target = draw_table(design, classifies, random)
    seed = int(random.integers(2**31))
    errors = []
    for number in range(n_replicates):
        split = split_for(design, number, seed, target.astype(int) if classifies else None)
        if not len(split.test):
            # Compare refuses a fold whose only group must train. Leaving it out also leads to no verdict.
            continue
        predicted = predict(learner, inputs, target, split)
        if classifies:
            predicted = predicted > 0.5
        errors.append(np.mean((predicted - target[split.test, None]) ** 2, axis=0))
    return np.array(errors)


def winners(design: Design, classifies: bool, errors: np.ndarray, columns: Sequence[int]) -> set[int]:
    """Those of the contestants that Compare says are better than another."""
    plan = plan_for(design, classifies, len(columns))
    measure = plan.metric.test_key if plan.has_test else plan.metric.train_key
    outcomes = {
        Key(place, number): Outcome(0, measures={measure: error})
        for place, column in enumerate(columns)
        for number, error in enumerate(errors[:, column].tolist())
    }
    results = Results.of(plan, outcomes)
    return {
        columns[results.leader.place if verdict.finding == "better" else verdict.other.place]
        for verdict in results.verdicts()
        if verdict.finding in ("better", "worse")
    }


class Rates(NamedTuple):
    """Shares of experiments: with any false verdict among equal contestants, and in which the better one wins."""

    false_among_2: float
    false_among_5: float
    false_among_23: float
    found_among_2: float
    found_among_5: float


def simulate(design: Design, classifies: bool, learner: Learner, n_trials: int, seed: int = 0) -> Rates:
    """The rates over so many tables. Each table gives five separate pairs of equal contestants."""
    random = np.random.default_rng(seed)
    trials = []
    for _ in range(n_trials):
        judge = partial(winners, design, classifies, draw_errors(design, classifies, learner, random))
        pairs = [bool(judge([first, first + 1])) for first in range(0, 10, 2)]
        false = [np.mean(pairs), bool(judge(range(5))), bool(judge(range(N_EQUAL)))]
        trials.append([*false, BETTER in judge([0, BETTER]), BETTER in judge([0, 1, 2, 3, BETTER])])
    return Rates(*np.mean(trials, axis=0).tolist())


def main() -> None:
    """Print a row for each design: its worst rate of false verdicts and its mean power, over tasks and learners."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300, help="for each design, task and learner")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Design | False among 2 | Among 5 | Among 23 | Found among 2 | Among 5 |")
    for design in DESIGNS:
        cases = itertools.product((False, True), ("line", "steps"))
        if design.rows in ("truth table", "world"):
            cases = [(True, "line")]
        rates = np.array([simulate(design, *case, arguments.trials, arguments.seed) for case in cases])
        false = " | ".join(f"{rate:.1%}" for rate in rates[:, :3].max(axis=0))
        found = " | ".join(f"{rate:.0%}" for rate in rates[:, 3:].mean(axis=0))
        print(f"| {design} | {false} | {found} |", flush=True)


if __name__ == "__main__":
    main()
