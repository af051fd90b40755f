"""The encoder of a Gymnasium environment, from its spaces of observations and actions."""

import textwrap
from typing import Any

import numpy as np

from neuro.data.encoder import Actions, ClassTarget, Encoder, NumberTargets, Scale
from neuro.data.roles import MAX_CLASSES
from neuro.errors import UserError, check_range
from neuro.tasks.agent import agent_encoder
from neuro.tasks.fitness import WIDTH_RANGE

_UNBOUNDED = 1e9
"""Environments often write the largest float for "no bound", so a bound past this does not count as one."""


def encoder_for(name: str, observations: Any, actions: Any) -> Encoder:
    """Return the encoder for an environment's spaces, or say why Neuro cannot take them."""
    from gymnasium.spaces import Box, Discrete

    if not isinstance(observations, Box) or len(observations.shape) != 1:
        raise UserError(
            f"{name} observes {_described(observations)}, but Neuro needs a flat list of numbers: a Box with one axis."
        )
    check_range(f"The number of observations of {name}", observations.shape[0], WIDTH_RANGE)
    inputs = [Scale(f"x{index}", *_range(*bounds)) for index, bounds in enumerate(_bounds(observations))]
    if isinstance(actions, Discrete):
        count = check_range(f"The number of actions of {name}", int(actions.n), (2, MAX_CLASSES))
        choices = tuple(str(int(actions.start) + index) for index in range(count))
        return agent_encoder(inputs, ClassTarget("action", choices), Actions("discrete"))
    if not isinstance(actions, Box) or actions.dtype.name not in ("float32", "float64"):
        raise UserError(
            f"{name} takes actions from {_described(actions)}, but Neuro needs Discrete or a Box of floats."
        )
    check_range(f"The number of actions of {name}", actions.low.size, WIDTH_RANGE)
    bounds = _bounds(actions)
    outputs = []
    for index, (low, high) in enumerate(_range(*pair) for pair in bounds):
        # An output of 0 is the middle of the range, so that new networks lean to neither side.
        outputs.append(Scale(f"action{index}", low=(low + high) / 2, high=high))
    return agent_encoder(
        inputs, NumberTargets(tuple(outputs)), Actions("box", bounds, actions.shape, actions.dtype.name)
    )


def _bounds(box: Any) -> tuple[tuple[float, float], ...]:
    """Return each number's bounds. They are finite, so that JSON can hold them."""
    largest = float(np.finfo(np.float32).max)
    lows, highs = np.array([box.low.ravel(), box.high.ravel()], float).clip(-largest, largest).tolist()
    return tuple(zip(lows, highs, strict=True))


def _range(low: float, high: float) -> tuple[float, float]:
    """Return the range that maps to -1 to 1. A number without two bounds stays as it is."""
    return (low, high) if -_UNBOUNDED < low < high < _UNBOUNDED else (-1.0, 1.0)


def _described(space: Any) -> str:
    return textwrap.shorten(str(space), 100, placeholder=" ...")
