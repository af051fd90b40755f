"""A network with its encoder, as something that observes and acts."""

import math
import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from neuro.data.cells.format import CellFormat
from neuro.data.encoder import Actions, ClassTarget, Encoder, NumberInput, NumberTargets, Scale
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.network.single_row import ActiveNetwork, Observation

_MOST_AXES = 32


class Agent(ActiveNetwork):
    """A network that takes observations in the task's own units, and gives the task's actions."""

    def __init__(self, network: Network, encoder: Encoder) -> None:
        super().__init__(network, np.array(input_scaling(encoder), float))
        self._actions = cast(Actions, encoder.actions)
        targets = encoder.targets
        if isinstance(targets, ClassTarget):
            self._choices = [int(label) for label in targets.classes]
        elif self._actions.kind == "box":
            self._offsets, self._spans = np.array([(scale.low, scale.span) for scale in targets.columns], float).T
            self._lows, self._highs = np.array(self._actions.bounds, float).T

    def act(self, observation: Observation) -> Any:
        """Return the action for one observation."""
        outputs, actions = self.activate(observation), self._actions
        if actions.kind == "outputs":
            return outputs
        if actions.kind == "box":
            numbers = (self._offsets + self._spans * outputs).clip(self._lows, self._highs)
            return numbers.astype(actions.dtype).reshape(actions.shape)
        if len(outputs) == 1:
            return self._choices[1] if outputs[0] > THRESHOLD else self._choices[0]
        return self._choices[outputs.index(max(outputs))]


def agent_encoder(inputs: Sequence[Scale], targets: NumberTargets | ClassTarget, actions: Actions) -> Encoder:
    """Return an encoder that maps each input's range to -1 to 1, and NaN to the middle of that."""
    columns = tuple(NumberInput(scale.name, scale.low, scale.high, scale.low + scale.span / 2) for scale in inputs)
    return Encoder(columns, targets, (CellFormat(),) * len(columns), actions)


def input_scaling(encoder: Encoder) -> list[tuple[float, float]]:
    """Return the middle of each input's range, and half of its width."""
    return [(scale.low + scale.span / 2, scale.span / 2) for scale in cast(Sequence[Scale], encoder.inputs)]


def actions_fit(encoder: Encoder) -> bool:
    """Return whether an encoder's actions, if it has any, agree with its inputs and outputs."""
    actions, targets = encoder.actions, encoder.targets
    if actions is None:
        return True
    if not all(isinstance(column, NumberInput) for column in encoder.inputs):
        return False
    if isinstance(targets, ClassTarget):
        are_whole_numbers = all(re.fullmatch("-?[0-9]{1,19}", label) for label in targets.classes)
        return actions == Actions("discrete") and len(targets.classes) > 1 and are_whole_numbers
    if actions.kind != "box":
        return actions == Actions("outputs")
    are_ranges = all(-math.inf < low <= high < math.inf for low, high in actions.bounds)
    is_shape = len(actions.shape) <= _MOST_AXES and all(length > 0 for length in actions.shape)
    return are_ranges and is_shape and math.prod(actions.shape) == len(actions.bounds) == len(targets.columns)
