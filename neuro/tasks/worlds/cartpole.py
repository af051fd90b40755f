"""The cart-pole of Barto, Sutton and Anderson, with the dynamics and the limits of Gymnasium's CartPole-v1."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds.world import Rule, Starts, Step, Terrain, World

TRACK_END = 2.4
HALF_LENGTH = 0.5
FALLEN = math.radians(12)
_GRAVITY = 9.8
_POLE_MASS = 0.1
_TOTAL_MASS = 1.1
_FORCE = 10.0
_SECONDS = 0.02
_PUSH = 0.6
"""What a click adds to the pole's turning, in radians a second."""


class State(NamedTuple):
    """The cart and the pole, in metres, radians and seconds."""

    x: Any
    speed: Any
    angle: Any
    turning: Any
    straying: Any = 0.0
    """The sum, over the steps so far, of how far both were from the middle."""


class CartPole(World):
    """A pole on a cart that is pushed left or right at every step."""

    title = "Cart-pole"
    sentence = "Push the cart left or right, so that the pole stays up for 500 steps."
    score_title = "Steps balanced"
    goal = 475.0
    inputs = (Scale("x", -2.4, 2.4), Scale("speed", -2, 2), Scale("angle", -0.21, 0.21), Scale("turning", -2, 2))
    actions = ClassTarget("push", ("0", "1"), ("push left", "push right"))
    max_steps = 500
    steps_per_second = 50
    n_training_starts = 64
    n_test_starts = 128
    baseline = Rule("Push toward the lean", [{"bias": 0.5, "angle": 1}])
    behaviour_axes = (Scale("x", -2.5, 2.5), Scale("angle", -0.28, 0.28))
    keys = {"ArrowLeft": (0,), "ArrowRight": (1,)}
    idle = None
    keys_hint = "← and → push the cart."
    touch_hint = "Click beside the pole to push it."
    # Among 50 random networks there is usually one that balances, and then there is nothing to watch.
    settings = {"ha-neat": {"population": 20}, "neat": {"population": 20}}
    pace = 1

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return starts that are further off balance than Gymnasium's, so that an agent has a margin there."""
        reach = np.array([[1.0], [0.5], [0.1], [0.5]])
        return Starts(State(*random.uniform(-reach, reach, (4, count))))

    def test_starts(self, random: np.random.Generator) -> Starts:
        """Return starts as Gymnasium draws them."""
        return Starts(State(*random.uniform(-0.05, 0.05, (4, self.n_test_starts))))

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the positions and the speeds."""
        return state[:4]

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Take one Euler step."""
        force = m.where(actions[0] > 0.5, _FORCE, -_FORCE)
        sine, cosine = m.sin_and_cos_of_small(state.angle)
        pull = (force + _POLE_MASS * HALF_LENGTH * state.turning * state.turning * sine) * (1 / _TOTAL_MASS)
        inertia = HALF_LENGTH * (4 / 3 - _POLE_MASS / _TOTAL_MASS * cosine * cosine)
        tipping = (_GRAVITY * sine - cosine * pull) / inertia
        acceleration = pull - _POLE_MASS * HALF_LENGTH / _TOTAL_MASS * tipping * cosine
        x = state.x + _SECONDS * state.speed
        angle = state.angle + _SECONDS * state.turning
        straying = state.straying + abs(x) * (0.5 / TRACK_END) + abs(angle) * (0.5 / FALLEN)
        after = State(x, state.speed + _SECONDS * acceleration, angle, state.turning + _SECONDS * tipping, straying)
        return Step(after, 1.0, (abs(x) > TRACK_END) | (abs(angle) > FALLEN))

    def tie_break(self, last: State) -> np.ndarray:
        """Prefer the agent that stayed nearer the middle."""
        return 1 - last.straying / self.max_steps

    def behaviour(self, last: State) -> tuple[np.ndarray, np.ndarray]:
        """Return the cart's place and the pole's angle."""
        return last.x, last.angle

    def touched(self, state: State, x: float, y: float) -> State:
        """Push the pole away from the click."""
        return state._replace(turning=state.turning + np.copysign(_PUSH, state.x - x))
