"""The cart-pole's drawing, seen from the side."""

from neuro.tasks.worlds.cartpole import HALF_LENGTH, TRACK_END
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import SKY, Bounds, Drawing, Thumbnail
from neuro.views.arena.shared_parts import RAIL, cart, pole, rail

THUMBNAIL = Thumbnail(Bounds(-0.7, -0.42, 1.5, 1.5), {"x": 0, "angle": 0.25})


def draw(replay: Replay) -> Drawing:
    """Return the rail, and the carts with their poles."""
    state = replay.state
    parts = [cart(state.x), pole(state.x, state.angle, 2 * HALF_LENGTH)]
    return Drawing(RAIL, SKY, rail(TRACK_END), parts, manual_speed=0.2)
