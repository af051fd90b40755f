"""Moore's mountain car, with the dynamics and the limits of Gymnasium's MountainCar-v0."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds.world import Rule, Starts, Step, Terrain, World

LEFT_END, RIGHT_END = -1.2, 0.6
FLAG = 0.5
_TOP_SPEED = 0.07
_FORCE = 0.001
_GRAVITY = 0.0025
_PUSH = 0.015


class State(NamedTuple):
    """The car's place, from left to right, and how far it moves in a step. The hill's height is sin(3x)."""

    x: Any
    speed: Any = 0.0
    furthest: Any = LEFT_END


class MountainCar(World):
    """A car in a valley. Its actions are to drive left, to roll, and to drive right."""

    title = "Mountain car"
    sentence = "The engine is too weak for the hill, so the car must swing back first. Each step costs a point."
    score_title = "Minus steps taken"
    goal = -110.0
    inputs = (Scale("x", LEFT_END, RIGHT_END), Scale("speed", -0.02, 0.02))
    actions = ClassTarget("drive", ("0", "1", "2"), ("left", "roll", "right"))
    max_steps = 200
    steps_per_second = 30
    n_training_starts = 64
    n_test_starts = 128
    baseline = Rule("Drive the way it rolls", [{"speed": -1}, {}, {"speed": 1}])
    behaviour_axes = (Scale("x", LEFT_END, RIGHT_END), Scale("speed", -_TOP_SPEED, _TOP_SPEED))
    keys = {"ArrowLeft": (2, 0, 0), "ArrowRight": (0, 0, 2)}
    idle = (0, 1, 0)
    keys_hint = "← and → drive."
    touch_hint = "Click beside the car to push it."
    pace = 1

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return starts at rest near the bottom of the valley."""
        return Starts(State(random.uniform(-0.6, -0.4, count)))

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the place and the speed."""
        return state.x, state.speed

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Take one step. The left end stops the car dead."""
        speed = m.clip(state.speed + (actions[0] - 1) * _FORCE - m.cos(3 * state.x) * _GRAVITY, -_TOP_SPEED, _TOP_SPEED)
        x = m.clip(state.x + speed, LEFT_END, RIGHT_END)
        speed = m.where(x > LEFT_END, speed, m.maximum(speed, 0))
        return Step(State(x, speed, m.maximum(state.furthest, x)), -1.0, (x >= FLAG) & (speed >= 0))

    def tie_break(self, last: State) -> np.ndarray:
        """Prefer the agent that got further up the hill."""
        return (last.furthest - LEFT_END) / (RIGHT_END - LEFT_END)

    def touched(self, state: State, x: float, y: float) -> State:
        """Push the car away from the click."""
        return state._replace(speed=(state.speed + np.copysign(_PUSH, state.x - x)).clip(-_TOP_SPEED, _TOP_SPEED))
