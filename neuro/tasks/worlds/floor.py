"""A floor seen from above, for worlds with walls, a round obstacle and range finders.

A map is a grid that holds, for each cell, the distance to the nearest wall. It is negative inside one.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neuro.data.encoder import Scale
from neuro.jit import vector_math as m
from neuro.jit.vector_math import Vector
from neuro.tasks.worlds.world import Terrain

WIDTH, HEIGHT = 100, 70
"""In metres. x runs to the right and y upward, and headings are anticlockwise from x."""
AXES = (Scale("x", 0, WIDTH), Scale("y", 0, HEIGHT))
CELLS_PER_METRE = 2
COLUMNS, ROWS = WIDTH * CELLS_PER_METRE, HEIGHT * CELLS_PER_METRE
N_CELLS = COLUMNS * ROWS
OBSTACLE_RADIUS = 2.0
_HOPS = 10


def cell_centres() -> np.ndarray:
    """Return a (cells, 2) array of each cell's x and y."""
    rows, columns = np.divmod(np.arange(N_CELLS), COLUMNS)
    return (np.column_stack([columns, rows]) + 0.5) / CELLS_PER_METRE


def cell_at(x: Vector, y: Vector) -> Vector:
    """Return the number of the cell at a place, or of the nearest cell."""
    column = m.floor(m.clip(x * CELLS_PER_METRE, 0, COLUMNS - 1))
    return m.floor(m.clip(y * CELLS_PER_METRE, 0, ROWS - 1)) * COLUMNS + column


def clearance(state: Any, walls: Terrain) -> Vector:
    """Return how far a state's `x` and `y` are from the nearest wall, and from `obstacle_x` and `obstacle_y`."""
    across, up = state.obstacle_x - state.x, state.obstacle_y - state.y
    return m.minimum(walls(cell_at(state.x, state.y)), m.sqrt(across * across + up * up) - OBSTACLE_RADIUS)


def ranges(state: Any, walls: Terrain, degrees: Sequence[float], reach: float) -> list[Vector]:
    """Return what range finders at these angles to a state's `heading` measure, up to their reach."""
    forward_x, forward_y = m.cos(state.heading), m.sin(state.heading)
    turns = [(math.cos(math.radians(angle)), math.sin(math.radians(angle))) for angle in degrees]
    beams = [(forward_x * cosine - forward_y * sine, forward_y * cosine + forward_x * sine) for cosine, sine in turns]

    def hop(*lengths: Vector) -> list[Vector]:
        # A beam can always go as far as the nearest wall is, so a few such hops bring it to the wall before it.
        return [
            length + walls(cell_at(state.x + length * across, state.y + length * up))
            for length, (across, up) in zip(lengths, beams, strict=True)
        ]

    to_walls = m.iterate(_HOPS, hop, [walls(cell_at(state.x, state.y))] * len(beams))
    return [
        m.clip(m.minimum(length, _to_obstacle(state, *beam, reach)), 0, reach)
        for length, beam in zip(to_walls, beams, strict=True)
    ]


def _to_obstacle(state: Any, beam_x: Vector, beam_y: Vector, reach: float) -> Vector:
    across, up = state.obstacle_x - state.x, state.obstacle_y - state.y
    along, beside = across * beam_x + up * beam_y, across * beam_y - up * beam_x
    depth = OBSTACLE_RADIUS**2 - beside * beside
    return m.where((depth > 0) & (along > 0), along - m.sqrt(m.maximum(depth, 0)), reach)
