"""The double pole's drawing, seen from the side."""

from neuro.tasks.worlds.double_pole import HALF_LENGTHS, TRACK_END
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import SKY, Bounds, Drawing, Thumbnail
from neuro.views.arena.shared_parts import RAIL, cart, pole, rail

THUMBNAIL = Thumbnail(Bounds(-0.75, -0.42, 1.5, 1.5), {"x": 0, "long_angle": -0.2, "short_angle": 0.5})

_HINGE_OFFSET = 0.13
_SHORT_POLE_GROWTH = 3
"""At its true length, the short pole could not be seen from the back of a room."""


def draw(replay: Replay) -> Drawing:
    """Return the rail, and the carts with their two poles."""
    state = replay.state
    long, short = HALF_LENGTHS
    parts = [
        cart(state.x),
        pole(state.x - _HINGE_OFFSET, state.long_angle, 2 * long),
        pole(state.x + _HINGE_OFFSET, state.short_angle, 2 * short * _SHORT_POLE_GROWTH),
    ]
    return Drawing(RAIL, SKY, rail(TRACK_END), parts, manual_speed=0.1)
