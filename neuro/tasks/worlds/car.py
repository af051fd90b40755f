"""A car with range finders, which drives one lap of a track and past an obstacle."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds import floor
from neuro.tasks.worlds.tracks import ROAD_WIDTH, Track, drawn_track, random_track
from neuro.tasks.worlds.world import Control, Drawing, Rule, Starts, Step, Terrain, World

SENSORS = {"left": 70, "front left": 35, "ahead left": 12, "ahead right": -12, "front right": -35, "right": -70}
"""Each range finder's angle, in degrees."""
REACH = 25.0
RADIUS = 0.9
_SLOWEST, _FASTEST = 10.0, 30.0
_ACCELERATION = 25.0
_TIGHTEST_TURN = 3.5
_GRIP = 45.0
"""The largest sideways acceleration, so that a fast car turns widely."""
_SECONDS = 1 / 30


class State(NamedTuple):
    """The car, in metres, radians and seconds, and its track."""

    x: Any
    y: Any
    heading: Any
    speed: Any
    place: Any
    """The share of a lap at which it is, from the track's first point."""
    driven: Any
    """The share of a lap that it has covered."""
    seconds: Any
    direction: Any
    """1 if it drives the way that the track's points run, and otherwise -1."""
    first_cell: Any
    """Where its track's maps begin in the terrain."""
    obstacle_x: Any
    obstacle_y: Any


class Car(World):
    """A car that cannot stop. It earns a point for each hundredth of a lap, and at the end one per second left."""

    title = "Car"
    sentence = "Six range finders are all that the car sees. It has to drive a lap of tracks that it never trained on."
    score_title = "Lap points"
    goal = 100.0
    inputs = (*(Scale(name, 0, REACH) for name in SENSORS), Scale("speed", _SLOWEST, _FASTEST))
    actions = (Control("steer"), Control("accelerate"))
    max_steps = 750
    steps_per_second = 30
    n_training_starts = 64
    n_test_starts = 32
    baseline = Rule("Steer to the open side", [{"left": 1, "right": -1}, {}])
    behaviour_axes = floor.AXES
    keys = {"ArrowLeft": (0.7, 0), "ArrowRight": (-0.7, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
    idle = (0, 0)
    keys_hint = "← and → steer, ↑ accelerates and ↓ brakes."
    touch_hint = "Click to move the obstacle there."
    generations = {"ha-neat": 100, "neat": 100, "cma-es": 150, "vafnn": 5000}
    pace = 1

    def __init__(self, track: Track | None = None) -> None:
        self.track = track
        if track:
            self.max_steps = max(self.max_steps, math.ceil(1.2 * track.length / _SLOWEST / _SECONDS))

    def with_drawing(self, drawing: Drawing) -> "Car":
        """Return the world with this one track. Its starts then differ in where the car and the obstacle stand."""
        return Car(drawn_track(drawing))

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return starts in pairs, which drive the same track in opposite directions."""
        tracks = [self.track] if self.track else [random_track(random) for _ in range(-(-count // 2))]
        numbers = [index // 2 % len(tracks) for index in range(count)]
        states = [_start_on(tracks[number], number, (-1) ** index, random) for index, number in enumerate(numbers)]
        terrain = np.concatenate([track.maps() for track in tracks])
        return Starts(State(*np.transpose(states)), terrain, [tracks[number] for number in numbers])

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the ranges and the speed."""
        ranges = floor.ranges(state, lambda cell: terrain(state.first_cell + cell), list(SENSORS.values()), REACH)
        return *ranges, state.speed

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Drive on, until the car touches something or completes the lap."""
        steer, accelerate = actions
        speed = m.clip(state.speed + accelerate * (_ACCELERATION * _SECONDS), _SLOWEST, _FASTEST)
        heading = state.heading + steer * m.minimum(speed * (1 / _TIGHTEST_TURN), _GRIP / speed) * _SECONDS
        x = state.x + speed * _SECONDS * m.cos(heading)
        y = state.y + speed * _SECONDS * m.sin(heading)
        place = terrain(state.first_cell + floor.N_CELLS + floor.cell_at(x, y))
        gained = (place - state.place) * state.direction
        gained -= m.floor(gained + 0.5)  # Across the track's first point, the place jumps by a whole lap.
        driven = m.minimum(state.driven + gained, 1)
        seconds = state.seconds + _SECONDS
        after = state._replace(x=x, y=y, heading=heading, speed=speed, place=place, driven=driven, seconds=seconds)
        has_crashed = floor.clearance(after, lambda cell: terrain(state.first_cell + cell)) < RADIUS
        is_done = driven >= 1
        seconds_left = m.maximum(Car.max_steps * _SECONDS - seconds, 0)
        return Step(after, 100 * (driven - state.driven) + m.where(is_done, seconds_left, 0), has_crashed | is_done)

    def touched(self, state: State, x: float, y: float) -> State:
        """Move the obstacle to the click."""
        return state._replace(obstacle_x=x, obstacle_y=y)


def _start_on(track: Track, number: int, direction: int, random: np.random.Generator) -> State:
    n_points = len(track.points)
    # In a sharp bend, the car could not always turn in time, or the obstacle could block the whole road.
    index = track.straightest(random.integers(n_points, size=4))
    heading = track.heading_at(index) + (0 if direction > 0 else math.pi)
    obstacle_index = track.straightest(index + random.integers(n_points // 4, 3 * n_points // 4, size=4))
    sideways = track.heading_at(obstacle_index) + random.choice([-1, 1]) * math.pi / 2
    offset = random.uniform(0.25, 0.4) * ROAD_WIDTH
    obstacle = track.points[obstacle_index] + offset * np.array([math.cos(sideways), math.sin(sideways)])
    x, y = track.points[index]
    return State(x, y, heading, _SLOWEST, index / n_points, 0, 0, direction, number * 2 * floor.N_CELLS, *obstacle)
