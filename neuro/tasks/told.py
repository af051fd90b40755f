"""The task of a run whose caller scores the networks and tells their fitnesses."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NoReturn

from neuro.errors import UserError
from neuro.network.single_row import ActiveNetwork
from neuro.tasks.fitness import FitnessTask, evaluation_of
from neuro.tasks.task import Evaluation
from neuro.words import counted


def _no_function(network: ActiveNetwork) -> NoReturn:
    raise UserError("This run has no fitness function. Use ask() and tell(), or give a FitnessTask as task=.")


def told_task(inputs: int | Sequence[str], outputs: int | Sequence[str], goal: float | None) -> FitnessTask:
    """Return a fitness task without a function."""
    task = FitnessTask(_no_function, inputs=inputs, outputs=outputs, goal=goal)
    task.label = "your own loop"
    return task


def evaluations_of(fitnesses: Iterable[float], n_networks: int) -> list[Evaluation]:
    """Return the evaluations of fitnesses, of which there must be one for each network."""
    if isinstance(fitnesses, str | Mapping | Set) or not isinstance(fitnesses, Iterable):
        raise UserError("tell() takes a list of fitnesses, in the order of the networks that ask() gave.")
    numbers = list(fitnesses)
    if len(numbers) != n_networks:
        raise UserError(
            f"ask() gave {counted(n_networks, 'network')}, but tell() got {counted(len(numbers), 'number')}."
        )
    return [evaluation_of(number) for number in numbers]
