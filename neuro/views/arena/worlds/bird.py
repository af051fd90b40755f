"""The bird's drawing: a sky that scrolls past."""

import numpy as np

from neuro.tasks.worlds import bird
from neuro.tasks.worlds.bird import GAP_HEIGHT, RADIUS, SPACING, WALL_WIDTH
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import OUTLINE, OWN, RED, SKY, WHITE, Bounds, Drawing, Part, Shape, Thumbnail, box, disc
from neuro.views.arena.shared_parts import of_longest

THUMBNAIL = Thumbnail(Bounds(-22, 18, 64, 64), {"to_go": 36, "gap": 52, "last_gap": -500, "climb": 1}, body_size=4)

_GREEN, _DARK_GREEN = "#4FB57C", "#2C7D52"
_BODY = (
    Shape("M2.2 0.9L4.2 0L2.2 -0.9z", RED),
    Shape(disc(0, 0, 1.1 * RADIUS), OWN, OUTLINE, 0.3),
    Shape("M0 -0.2Q-1.5 -2.2 -3.8 0.3z", WHITE, OUTLINE, 0.25),
    Shape(disc(1.2, 0.9, 0.5), OUTLINE),
)
_CLOUDS = "".join(f"M{x} {y}h18m-13 3h7" for x, y in ((-15, 82), (38, 62), (78, 86)))


def draw(replay: Replay) -> Drawing:
    """Return the three walls around the leading bird, and the birds with a line to the gap that each one sees."""
    state = replay.state
    wall_end = (state.gap_index - state.gap_index[0] + 1) * SPACING
    x = wall_end - state.to_go
    next_wall = of_longest(wall_end, replay) - RADIUS - WALL_WIDTH / 2
    walls = [
        Part("prop", _wall(), next_wall + place * SPACING, of_longest(gaps, replay))
        for place, gaps in enumerate((state.last_gap, state.gap, state.next_gap), -1)
    ]
    rise = state.gap - state.height
    beam = [Shape("M0 0H1", None, OWN, 0.3), Shape("M1 0h0.001", None, OWN, 1.6)]
    parts = [
        *walls,
        Part("sensor", beam, x, state.height, np.arctan2(rise, state.to_go), np.hypot(rise, state.to_go)),
        Part("body", _BODY, x, state.height, np.arctan(state.climb / 6)),
    ]
    scenery = [Shape(_CLOUDS, None, "#FFFFFF40", 7), Shape(box(-50, -3, 200, 3), _DARK_GREEN)]
    return Drawing(Bounds(-40, -3, 150, bird.SKY + 3), SKY, scenery, parts, scroll=of_longest(x, replay))


def _wall() -> list[Shape]:
    def halves(length: float) -> str:
        return "".join(box(-WALL_WIDTH / 2, side * GAP_HEIGHT / 2, WALL_WIDTH, side * length) for side in (-1, 1))

    return [Shape(halves(bird.SKY), _GREEN, _DARK_GREEN, 0.5), Shape(halves(3), _DARK_GREEN)]
