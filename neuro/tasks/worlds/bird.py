"""A bird that flaps through the gaps in a row of walls. Lengths are in hundredths of the sky's height."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds.world import Rule, Starts, Step, Terrain, World

SKY = 100.0
SPACING = 64.0
"""From one wall to the next."""
WALL_WIDTH = 10.0
GAP_HEIGHT = 27.0
RADIUS = 2.5
N_GAPS = 100
_LOWEST_GAP, _HIGHEST_GAP = 25.0, 75.0
_FORWARD = 2.0
_GRAVITY = 0.35
_FLAP = 2.8
"""These three are per step."""


class State(NamedTuple):
    """The bird, and the middles of the gaps behind it, before it and after that."""

    height: Any
    climb: Any
    to_go: Any
    """How far it has to fly until it is clear of the wall before it."""
    last_gap: Any
    gap: Any
    next_gap: Any
    gap_index: Any
    """The place of `next_gap` in the terrain."""


class Bird(World):
    """A bird that falls unless it flaps. Each gap that it passes is a point."""

    title = "Bird"
    sentence = "The bird falls unless it flaps, and has to pass 100 gaps."
    score_title = "Gaps passed"
    goal = 95.0
    inputs = (Scale("height", 0, SKY), Scale("climb", -6, 6), Scale("distance", 0, SPACING), Scale("gap", 0, SKY))
    actions = ClassTarget("flap", ("0", "1"), ("fall", "flap"))
    max_steps = int(N_GAPS * SPACING / _FORWARD)
    steps_per_second = 30
    n_training_starts = 32
    n_test_starts = 64
    baseline = Rule("Flap when below the gap", [{"bias": 0.5, "gap": 1, "height": -1}])
    behaviour_axes = (Scale("gaps passed", 0, N_GAPS), Scale("height", 0, SKY))
    keys = {"ArrowUp": (1,)}
    idle = (0,)
    keys_hint = "↑ flaps."
    touch_hint = "Click to move the next gap to that height."

    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return a course of random gaps for each start."""
        gaps = random.uniform(_LOWEST_GAP, _HIGHEST_GAP, (count, N_GAPS + 2)).astype(np.float32)
        state = State(SKY / 2, 0.0, SPACING, SKY / 2, gaps[:, 0], gaps[:, 1], np.arange(count) * gaps.shape[1] + 1)
        return Starts(state, gaps.ravel())

    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return the bird's height and climb, and where the gap before it is."""
        return state.height, state.climb, state.to_go, state.gap

    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Fly on. Touching a wall, the ground or the top of the sky ends the episode."""
        climb = m.where(actions[0] > 0.5, _FLAP, state.climb - _GRAVITY)
        height = state.height + climb
        to_go = state.to_go - _FORWARD
        hits_wall = (to_go < WALL_WIDTH + 2 * RADIUS) & (abs(height - state.gap) > GAP_HEIGHT / 2 - RADIUS)
        is_over = hits_wall | (abs(height - SKY / 2) > SKY / 2 - RADIUS)
        has_passed = ~((to_go > 0) | is_over)
        gap_index = state.gap_index + m.where(has_passed, 1, 0)
        after = State(
            height=height,
            climb=climb,
            to_go=m.where(has_passed, SPACING, to_go),
            last_gap=m.where(has_passed, state.gap, state.last_gap),
            gap=m.where(has_passed, state.next_gap, state.gap),
            next_gap=terrain(gap_index),
            gap_index=gap_index,
        )
        return Step(after, m.where(has_passed, 1, 0), is_over)

    def tie_break(self, last: State) -> np.ndarray:
        """Prefer the bird that ended nearer the middle of its gap."""
        return 1 - np.hypot(last.to_go, last.height - last.gap) / SKY

    def behaviour(self, last: State) -> tuple[np.ndarray, np.ndarray]:
        """Return how far the bird got, and how high it was there."""
        return (last.gap_index - 1) % (N_GAPS + 2), last.height

    def touched(self, state: State, x: float, y: float) -> State:
        """Move the gap before the bird to the click's height."""
        return state._replace(gap=np.clip(y, GAP_HEIGHT / 2, SKY - GAP_HEIGHT / 2))
