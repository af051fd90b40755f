"""Running a network on one observation at a time, as a fitness function or an agent does."""

import reprlib
from collections.abc import Sequence

import numpy as np

from neuro.errors import UserError
from neuro.jit.decorators import entry_point
from neuro.network.activations import LIMIT
from neuro.network.evaluator import Wiring, evaluate_tile, remember, slot_values
from neuro.network.graph import Network
from neuro.network.rows import BIAS

Observation = Sequence[float] | np.ndarray


class ActiveNetwork:
    """A network that is ready to take observations. It keeps its nodes' values, so each thread needs its own."""

    def __init__(self, network: Network, scaling: np.ndarray | None = None) -> None:
        """`scaling` has a row for each input: a number to subtract from it, and one to divide it by after that."""
        self.network = network
        if scaling is None:
            scaling = np.zeros((network.n_inputs, 2))
            scaling[:, 1] = 1
        elif scaling.shape != (network.n_inputs, 2):  # Compiled code does not check bounds.
            raise ValueError("This scaling was made for another network.")
        self._observation = np.empty(network.n_inputs)
        self._outputs = np.empty(network.n_outputs)
        self._values = slot_values(network.wiring)
        # numba takes plain arrays several times faster than a named tuple of them.
        self._arguments = (self._observation, scaling, self._values, self._outputs, *network.wiring)

    def activate(self, observation: Observation) -> list[float]:
        """Take one step, and return the outputs for its observation. NaN counts as 0, and huge values are clipped."""
        try:
            fits = len(observation) == len(self._observation) and not isinstance(observation, str)
            self._observation[:] = observation
        except (TypeError, ValueError, OverflowError):
            fits = False
        if not fits:
            raise UserError(
                f"An observation must be a flat list of numbers of length {self.network.n_inputs}, one for each "
                f"input, not {reprlib.repr(observation)}."
            )
        _activate(*self._arguments)
        return self._outputs.tolist()

    def reset(self) -> None:
        """Clear the network's memory. A feed-forward network has none."""
        self._values.fill(0)


@entry_point
def _activate(
    observation: np.ndarray, scaling: np.ndarray, values: np.ndarray, outputs: np.ndarray, *arrays: np.ndarray
) -> None:
    """Evaluate a tile whose first row is the observation. The other rows stay zero."""
    wiring = Wiring(*arrays)
    values[BIAS, 0] = 1
    for index in range(len(observation)):
        scaled = (observation[index] - scaling[index, 0]) / scaling[index, 1]
        values[1 + index, 0] = 0.0 if np.isnan(scaled) else min(max(scaled, -LIMIT), LIMIT)
    evaluate_tile(wiring, len(wiring.functions), values[: 1 + len(observation)], values)
    remember(values, 1 + len(observation), len(wiring.functions))
    for index in range(len(outputs)):
        outputs[index] = values[len(wiring.needed) - len(outputs) + index, 0]
