"""The mountain car's drawing: a valley, seen from the side."""

import numpy as np

from neuro.tasks.worlds.mountain_car import FLAG, LEFT_END
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import (
    GRASS,
    OUTLINE,
    OWN,
    RED,
    SKY,
    STONE,
    Bounds,
    Drawing,
    Part,
    Shape,
    Thumbnail,
    box,
    disc,
    polyline,
)

THUMBNAIL = Thumbnail(Bounds(-1.05, -0.75, 1.75, 1.75), {"x": -0.25}, body_size=3.4)

_HEIGHT = 0.4
_BODY = (
    Shape("M-0.085 0.022v0.04l0.025 0.04h0.07l0.03 -0.034l0.045 -0.01v-0.036z", OWN, OUTLINE, 0.006),
    Shape("M-0.065 0.068l0.013 0.022h0.056l0.02 -0.022z", OUTLINE),
    Shape(disc(-0.048, 0.021, 0.021) + disc(0.048, 0.021, 0.021), OUTLINE, STONE, 0.006),
)


def draw(replay: Replay) -> Drawing:
    """Return the hills, the flag and the cars."""
    x = replay.state.x
    along = np.linspace(-3, 2.4, 220)
    hills = polyline(np.column_stack([along, _height(along)]))
    flag = f"M{FLAG} {_height(FLAG):.3f}v0.2"
    scenery = [
        Shape(hills + "V-9H-3z", GRASS),
        Shape(hills, None, "#3C9A66", 0.012),
        Shape(box(LEFT_END - 0.115, float(_height(LEFT_END)), 0.025, 0.2), STONE),
        Shape(flag + "l0.11 -0.04l-0.11 -0.04z", RED),
        Shape(flag, None, STONE, 0.012),
    ]
    car = Part("body", _BODY, x, _height(x), np.arctan(3 * _HEIGHT * np.cos(3 * x)))
    return Drawing(Bounds(-1.36, -0.5, 2.06, 1.2), SKY, scenery, [car], manual_speed=0.8)


def _height(x: float | np.ndarray) -> np.ndarray:
    return _HEIGHT * np.sin(3 * np.asarray(x))
