"""A robot in a maze whose dead end lies near the goal, after the idea of Lehman and Stanley (2011)."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds import floor
from neuro.tasks.worlds.world import Control, Rule, Starts, Step, Terrain, World

WALLS = (
    ((1, 1), (99, 1), (99, 69), (1, 69), (1, 1)),
    ((1, 48), (50, 48)),
    ((50, 56), (50, 22)),
    ((26, 1), (26, 32)),
    ((38, 12), (64, 12), (64, 52)),
    ((80, 69), (80, 30)),
    ((30, 69), (30, 57)),
    ((40, 48), (40, 60)),
    ((38, 48), (38, 30)),
)
"""Each is a line through some points."""
WALL_WIDTH = 2.0
START = (13.0, 10.0)
GOAL = (13.0, 60.0)
GOAL_RADIUS = 4.0
SENSORS = {"left": 90, "front left": 45, "ahead": 0, "front right": -45, "right": -90}
"""Each range finder's angle, in degrees."""
REACH = 30.0
RADIUS = 1.5
_OBSTACLE = (90.0, 10.0)
_TOP_SPEED = 1.0
_TOP_TURN = 0.25
"""These two are per step."""
_ARRIVAL_REWARD = 50.0


class State(NamedTuple):
    """The robot and the obstacle, in metres and radians."""

    x: Any
    y: Any
    heading: Any
    obstacle_x: Any
    obstacle_y: Any


class Maze(World):
    """A robot that earns a point for each metre by which it ends nearer the goal, and 50 more for arriving."""

    title = "Maze"
    sentence = "The robot is rewarded for ending near the goal, and that leads it into a dead end."
    score_title = "Maze points"
    goal = 70.0
    inputs = (*(Scale(name, 0, REACH) for name in SENSORS), Scale("goal ahead", -1, 1), Scale("goal left", -1, 1))
    actions = (Control("turn"), Control("drive"))
    max_steps = 400
    steps_per_second = 40
    n_training_starts = 8
    n_test_starts = 16
    baseline = Rule("Head for the goal", [{"goal left": 1}, {"bias": 1}])
    behaviour_axes = floor.AXES
    keys = {"ArrowLeft": (0.4, 0), "ArrowRight": (-0.4, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
    idle = (0, 0)
    keys_hint = "← and → turn, ↑ and ↓ drive."
    touch_hint = "Click to move the obstacle there."
    generations = {"ha-neat": 350, "neat": 350}
    pace = 5

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return starts that differ a little in place and heading."""
        x, y, heading = random.uniform(-0.2, 0.2, (3, count))
        return Starts(State(START[0] + x, START[1] + y, math.pi / 2 + 0.1 * heading, *_OBSTACLE), _map_of_walls())

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the ranges, and the direction of the goal as the robot sees it, through any wall."""
        distance = m.maximum(_to_goal(state), GOAL_RADIUS)
        across, up = (GOAL[0] - state.x) / distance, (GOAL[1] - state.y) / distance
        cosine, sine = m.cos(state.heading), m.sin(state.heading)
        ranges = floor.ranges(state, terrain, list(SENSORS.values()), REACH)
        return *ranges, across * cosine + up * sine, up * cosine - across * sine

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Turn, and drive unless something is in the way."""
        turn, drive = actions
        heading = state.heading + _TOP_TURN * turn
        x = state.x + _TOP_SPEED * drive * m.cos(heading)
        y = state.y + _TOP_SPEED * drive * m.sin(heading)
        is_blocked = floor.clearance(state._replace(x=x, y=y), terrain) < RADIUS
        after = state._replace(x=m.where(is_blocked, state.x, x), y=m.where(is_blocked, state.y, y), heading=heading)
        has_arrived = _to_goal(after) < GOAL_RADIUS
        return Step(after, _to_goal(state) - _to_goal(after) + m.where(has_arrived, _ARRIVAL_REWARD, 0), has_arrived)

    def touched(self, state: State, x: float, y: float) -> State:
        """Move the obstacle to the click."""
        return state._replace(obstacle_x=x, obstacle_y=y)


def _to_goal(state: State) -> Vector:
    across, up = GOAL[0] - state.x, GOAL[1] - state.y
    return m.sqrt(across * across + up * up)


def _map_of_walls() -> np.ndarray:
    cells = floor.cell_centres()
    nearest = np.full(len(cells), np.inf)
    for wall in map(np.array, WALLS):
        for start, along in zip(wall, np.diff(wall, axis=0), strict=False):
            shares = ((cells - start) @ along / (along @ along)).clip(0, 1)
            nearest = np.minimum(nearest, np.hypot(*(cells - start - shares[:, None] * along).T))
    return (nearest - WALL_WIDTH / 2).astype(np.float32)
