"""Two poles of different lengths on one cart, by Wieland's equations."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds.world import Control, Rule, Starts, Step, Terrain, World

TRACK_END = 2.4
HALF_LENGTHS = (0.5, 0.05)
FALLEN = math.radians(36)
_POLE_MASSES = (0.1, 0.01)
_CART_MASS = 1.0
_FRICTION = 0.000002
_GRAVITY = 9.8
_SECONDS = 0.01
"""Of one Runge-Kutta step. A force is held for two."""
_START_REACH = np.array([2.16, 1.35, math.radians(3.6), math.radians(8.6)])
_TEST_SHARES = (0, 0.5, -0.5, 0.9, -0.9)
_PUSH = 0.15
"""What a click adds to the long pole's turning, in radians a second."""


class State(NamedTuple):
    """The cart and the poles, in metres, radians and seconds. A positive angle leans toward positive x."""

    x: Any
    speed: Any
    long_angle: Any
    long_turning: Any
    short_angle: Any = 0.0
    short_turning: Any = 0.0


class DoublePole(World):
    """The double pole, with every position and speed in view."""

    title = "Double pole"
    sentence = "One cart has to keep a long pole and a short one up for 1,000 steps."
    score_title = "Steps balanced"
    goal = 770.0
    inputs: Sequence[Scale] = (
        Scale("x", -2.4, 2.4),
        Scale("speed", -2, 2),
        Scale("long angle", -0.2, 0.2),
        Scale("long turning", -1, 1),
        Scale("short angle", -0.2, 0.2),
        Scale("short turning", -2, 2),
    )
    actions = (Control("force", 10.0),)
    max_steps = 1000
    steps_per_second = 50
    n_training_starts = 64
    n_test_starts = 625
    baseline = Rule("Push toward the lean", [{"short angle": 1}])
    behaviour_axes = (Scale("x", -2.5, 2.5), Scale("long angle", -0.7, 0.7))
    keys = {"ArrowLeft": (-0.3,), "ArrowRight": (0.3,)}
    idle = (0,)
    keys_hint = "← and → push the cart."
    touch_hint = "Click beside the long pole to push it."
    pace = 5

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return starts with the short pole upright and at rest. The sine makes hard ones, near the ends, commoner."""
        return Starts(State(*(np.sin(random.uniform(-1.3, 1.3, (count, 4))) * _START_REACH).T))

    def test_starts(self, random: np.random.Generator) -> Starts:
        """Return the usual 625 starts. The first, with everything at rest in the middle, is moved to the end."""
        shares = np.roll(list(itertools.product(_TEST_SHARES, repeat=4)), -1, axis=0)
        return Starts(State(*(shares * _START_REACH).T))

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the positions and the speeds."""
        return state

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Hold the force for two Runge-Kutta steps."""
        after = State(*m.iterate(2, lambda *values: _runge_kutta(State(*values), actions[0]), state))
        has_fallen = (abs(after.long_angle) > FALLEN) | (abs(after.short_angle) > FALLEN)
        is_over = has_fallen | (abs(after.x) > TRACK_END)
        return Step(after, m.where(is_over, 0, 1), is_over)

    def behaviour(self, last: State) -> tuple[np.ndarray, np.ndarray]:
        """Return the cart's place and the long pole's angle."""
        return last.x, last.long_angle

    def touched(self, state: State, x: float, y: float) -> State:
        """Push the long pole away from the click."""
        return state._replace(long_turning=state.long_turning + np.copysign(_PUSH, state.x - x))


class BlindDoublePole(DoublePole):
    """The double pole without its speeds, which an agent has to work out from what it remembers."""

    title = "Blind double pole"
    sentence = "The same two poles, but no speed can be seen. Only a network with memory can balance them."
    inputs = tuple(DoublePole.inputs[::2])
    n_training_starts = 128
    default_algorithm = "cma-es"
    settings = {
        "ha-neat": {"recurrent": True},
        "neat": {"recurrent": True},
        "cma-es": {
            "recurrent": True,
            "hidden": (3,),
            "activation": "identity",
            "population": 12,
            "step_size": 0.2,
            "restart_after": 60,
        },
    }
    generations = {"cma-es": 1500}
    pace = 60

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the cart's place and the two angles."""
        return state[::2]


def _runge_kutta(state: State, force: Vector) -> list[Vector]:
    slopes = [_slope(state, force)]
    for share in (0.5, 0.5, 1.0):
        ahead = State(*(value + share * _SECONDS * slope for value, slope in zip(state, slopes[-1], strict=True)))
        slopes.append(_slope(ahead, force))
    return [
        value + _SECONDS / 6 * (first + 2 * (second + third) + fourth)
        for value, first, second, third, fourth in zip(state, *slopes, strict=True)
    ]


def _slope(state: State, force: Vector) -> State:
    """Return how fast each part of the state changes."""
    poles = ((state.long_angle, state.long_turning), (state.short_angle, state.short_turning))
    mass: Any = _CART_MASS
    cosines, tippings = [], []
    for (angle, turning), half_length, pole_mass in zip(poles, HALF_LENGTHS, _POLE_MASSES, strict=True):
        sine, cosine = m.sin_and_cos_of_small(angle)
        tipping = _GRAVITY * sine - _FRICTION / (pole_mass * half_length) * turning
        force = force + pole_mass * (half_length * turning * turning * sine - 0.75 * cosine * tipping)
        mass = mass + pole_mass * (1 - 0.75 * cosine * cosine)
        cosines.append(cosine)
        tippings.append(tipping)
    acceleration = force / mass
    long, short = (
        0.75 / half_length * (tipping - acceleration * cosine)
        for tipping, cosine, half_length in zip(tippings, cosines, HALF_LENGTHS, strict=True)
    )
    return State(state.speed, acceleration, state.long_turning, long, state.short_turning, short)
