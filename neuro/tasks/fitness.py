"""A task that is the user's own fitness function."""

import inspect
import math
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from neuro.data.encoder import Actions, Encoder, NumberTargets, Scale
from neuro.errors import UserError, check_range
from neuro.network.graph import Network
from neuro.network.single_row import ActiveNetwork
from neuro.tasks.agent import agent_encoder
from neuro.tasks.metric import WORST_LOSS, Metric
from neuro.tasks.task import Evaluation, Task, TaskError

WIDTH_RANGE = (1, 10_000)
"""How many inputs, and how many outputs, a task may have."""


class FitnessTask(Task):
    """A function that gives a network its fitness. Higher is better, and NaN is the worst.

    The function takes a network and calls its `activate`. `inputs` and `outputs` are counts, or lists of names. The
    task counts as solved once the fitness reaches `goal`.
    """

    runs_users_code = True

    def __init__(
        self,
        fitness: Callable[[ActiveNetwork], float],
        *,
        inputs: int | Sequence[str],
        outputs: int | Sequence[str],
        goal: float | None = None,
    ) -> None:
        _check_function(fitness)
        if goal is not None and not (isinstance(goal, Real) and math.isfinite(goal)):
            raise UserError(f"goal must be a finite number or None, not {reprlib.repr(goal)}.")
        self.fitness = fitness
        name = getattr(fitness, "__name__", "")
        self.label = name if name.isidentifier() else "fitness"
        self.metric = Metric("score", "Fitness", higher_is_better=True, goal=None if goal is None else float(goal))
        self.encoder = unscaled_encoder(_names("inputs", inputs, "x"), _names("outputs", outputs, "y"))

    def evaluate(self, network: Network) -> Evaluation:
        """Return the function's fitness for a network."""
        return evaluation_of(self.fitness(ActiveNetwork(network)))


def evaluation_of(fitness: Any) -> Evaluation:
    """Return the evaluation of a fitness. NaN is the worst that there is, and infinity counts as a huge number."""
    number = _as_number(fitness)
    score = -WORST_LOSS if math.isnan(number) else min(max(number, -WORST_LOSS), WORST_LOSS)
    return Evaluation(score, -score)


def unscaled_encoder(input_names: Sequence[str], output_names: Sequence[str]) -> Encoder:
    """Return an encoder that leaves every input and output as it is."""
    for name, count in Counter([*input_names, *output_names]).items():
        if count > 1:
            raise UserError(f"Each input and output needs a name of its own, but {name!r} is used {count} times.")
    outputs = NumberTargets(tuple(Scale(name, low=0, high=1) for name in output_names))
    return agent_encoder([Scale(name, low=-1, high=1) for name in input_names], outputs, Actions("outputs"))


def _check_function(fitness: Any) -> None:
    if not callable(fitness):
        raise UserError(f"fitness must be a function that takes a network, not {reprlib.repr(fitness)}.")
    try:
        inspect.signature(fitness, follow_wrapped=False).bind("network")
    except TypeError:
        raise UserError("fitness must take one argument, the network, and return that network's fitness.") from None
    except ValueError:
        pass  # A function that was not written in Python may have no signature.


def _as_number(fitness: Any) -> float:
    if fitness is None:
        raise TaskError("A fitness must be one number, not None. Does the function end with `return`?")
    if isinstance(fitness, np.ndarray | np.generic) and fitness.size == 1:
        fitness = fitness.item()
    if isinstance(fitness, np.ndarray):
        raise TaskError(f"A fitness must be one number, not an array of shape {fitness.shape}. Take its sum or mean.")
    if not hasattr(fitness, "__float__"):
        raise TaskError(f"A fitness must be one number, not {reprlib.repr(fitness)}.")
    try:
        return float(fitness)
    except OverflowError:
        return math.inf if fitness > 0 else -math.inf


def _names(argument: str, given: Any, letter: str) -> list[str]:
    """Return the names that were given, or for a count the letter with each number from 0."""
    if isinstance(given, Integral) and not isinstance(given, bool):
        return [f"{letter}{index}" for index in range(check_range(argument, int(given), WIDTH_RANGE))]
    if isinstance(given, Iterable) and not isinstance(given, str | set):
        names = list(given)
        if all(isinstance(name, str) and name.strip() for name in names):
            check_range(f"The number of {argument}", len(names), WIDTH_RANGE)
            return [str(name) for name in names]
    raise UserError(f"{argument} must be a whole number or a list of names, not {reprlib.repr(given)}.")
