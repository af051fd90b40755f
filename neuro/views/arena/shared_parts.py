"""What several worlds draw alike: a floor with range finders, and a cart on a rail."""

import math
from collections.abc import Mapping

import numpy as np

from neuro.tasks.worlds import floor
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import GRASS, OUTLINE, OWN, RED, STONE, WHITE, Bounds, Part, Shape, box, disc

FLOOR = Bounds(0, 0, floor.WIDTH, floor.HEIGHT)
RAIL = Bounds(-2.8, -0.55, 5.6, 2.0)

_CART_WIDTH, _CART_HEIGHT, _WHEEL = 0.56, 0.2, 0.07


def of_longest(values: np.ndarray, replay: Replay) -> np.ndarray:
    """Return the column of the agent that lasts longest, which is the only one whose surroundings stay up to date."""
    return values[:, replay.lengths.argmax()]


def obstacle(replay: Replay) -> Part:
    """Return the round obstacle on a floor."""
    radius = floor.OBSTACLE_RADIUS
    shapes = [Shape(disc(0, 0, radius), RED), Shape(disc(0, 0, 0.55 * radius), None, WHITE, 0.25 * radius)]
    return Part("prop", shapes, *(of_longest(at, replay) for at in (replay.state.obstacle_x, replay.state.obstacle_y)))


def range_finders(replay: Replay, degrees: Mapping[str, float]) -> list[Part]:
    """Return a beam for each range finder. Their ranges are the first of the observations."""
    state = replay.state
    parts = []
    for angle, ranges in zip(degrees.values(), replay.observations, strict=False):
        tip = f"{math.cos(math.radians(angle)):.3f} {math.sin(math.radians(angle)):.3f}"
        shapes = [Shape(f"M0 0L{tip}", None, OWN, 0.18), Shape(f"M{tip}h0.001", None, OWN, 0.9)]
        parts.append(Part("sensor", shapes, state.x, state.y, state.heading, ranges))
    return parts


def rail(end: float) -> list[Shape]:
    """Return the ground and a rail, with a post where a cart at either end would touch it."""
    top = -_CART_HEIGHT - _WHEEL
    reach = end + _CART_WIDTH / 2
    marks = "".join(f"M{metre} {top - 0.05}v-0.08" for metre in range(-int(end), int(end) + 1))
    return [
        Shape(box(-50, top, 100, -50), GRASS),
        Shape(box(-reach, top, 2 * reach, -0.05), STONE),
        Shape(marks, None, STONE, 0.02),
        Shape(box(-reach, top - 0.05, -0.07, 0.34) + box(reach, top - 0.05, 0.07, 0.34), RED),
    ]


def cart(x: np.ndarray) -> Part:
    """Return a cart whose top is at a height of 0."""
    wheels = "".join(disc(side * 0.3 * _CART_WIDTH, -_CART_HEIGHT, _WHEEL) for side in (-1, 1))
    body = box(-_CART_WIDTH / 2, 0, _CART_WIDTH, -_CART_HEIGHT)
    return Part("body", [Shape(body, OWN, OUTLINE, 0.018), Shape(wheels, OUTLINE, STONE, 0.018)], x, 0.0)


def pole(x: np.ndarray, lean: np.ndarray, length: float) -> Part:
    """Return a pole that is hinged on a cart's top, and leans to the right by this angle."""
    shapes = [Shape(box(-0.035, 0, 0.07, length), OWN, OUTLINE, 0.018), Shape(disc(0, 0, 0.045), OUTLINE)]
    return Part("body", shapes, x, 0.0, -lean)
