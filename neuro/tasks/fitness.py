"""A task that is the user's own fitness function."""

import math
from collections.abc import Callable, Sequence

from neuro.data.cells.format import CellFormat
from neuro.data.encoder import Encoder, NumberInput, NumberTargets, Scale
from neuro.network.graph import Network
from neuro.network.single_row import ActiveNetwork
from neuro.tasks.metric import WORST_LOSS, Metric
from neuro.tasks.task import Evaluation, Task


class FitnessTask(Task):
    """A function that gives a network its fitness. Higher is better."""

    runs_users_code = True

    def __init__(
        self,
        fitness: Callable[[ActiveNetwork], float],
        *,
        inputs: int | Sequence[str],
        outputs: int | Sequence[str],
        goal: float | None = None,
    ) -> None:
        self.fitness = fitness
        self.label = getattr(fitness, "__name__", "fitness")
        self.metric = Metric("score", "Fitness", higher_is_better=True, goal=goal)
        self.encoder = unscaled_encoder(_names(inputs, "x"), _names(outputs, "y"))

    def evaluate(self, network: Network) -> Evaluation:
        """Return the function's fitness for a network."""
        return evaluation_of(self.fitness(ActiveNetwork(network)))


def evaluation_of(fitness: float) -> Evaluation:
    """Return the evaluation of a fitness. NaN is the worst that there is."""
    score = -WORST_LOSS if math.isnan(fitness) else min(max(float(fitness), -WORST_LOSS), WORST_LOSS)
    return Evaluation(score, -score)


def unscaled_encoder(input_names: Sequence[str], output_names: Sequence[str]) -> Encoder:
    """Return an encoder that leaves every input and output as it is."""
    inputs = tuple(NumberInput(name, low=-1, high=1, fill=0) for name in input_names)
    outputs = NumberTargets(tuple(Scale(name, low=0, high=1) for name in output_names))
    return Encoder(inputs, outputs, (CellFormat(),) * len(inputs))


def _names(given: int | Sequence[str], letter: str) -> list[str]:
    return [f"{letter}{index}" for index in range(given)] if isinstance(given, int) else list(given)
