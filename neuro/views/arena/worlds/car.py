"""The car's drawing: a road with kerbs, seen from above."""

import math

from neuro.tasks.worlds.car import SENSORS
from neuro.tasks.worlds.replay import Replay
from neuro.tasks.worlds.tracks import ROAD_WIDTH
from neuro.views.arena.drawing import (
    ASPHALT,
    GRASS,
    OUTLINE,
    OWN,
    RED,
    WHITE,
    Bounds,
    Drawing,
    Part,
    Shape,
    Thumbnail,
    polyline,
)
from neuro.views.arena.shared_parts import FLOOR, obstacle, range_finders

THUMBNAIL = Thumbnail(Bounds(-2, -17, 104, 104), {}, body_size=8)

_BODY = (
    Shape("M-1.9 -1H1.1Q2.1 -0.9 2.1 0T1.1 1H-1.9Q-2.2 0 -1.9 -1z", OWN, OUTLINE, 0.2),
    Shape("M0.2 -0.65L0.9 -0.75Q1.3 0 0.9 0.75L0.2 0.65zM-1.5 -0.65h0.45v1.3h-0.45z", OUTLINE),
)


def draw(replay: Replay) -> Drawing:
    """Return the track with its starting line, the obstacle, and the cars with their range finders."""
    state = replay.state
    road = polyline(replay.scenery.points[::5]) + "z"
    x, y, heading = state.x[0, 0], state.y[0, 0], state.heading[0, 0]
    across, up = -math.sin(heading) * ROAD_WIDTH / 2, math.cos(heading) * ROAD_WIDTH / 2
    scenery = [
        Shape(road, None, WHITE, ROAD_WIDTH + 1.4),
        Shape(road, None, RED, ROAD_WIDTH + 1.4, (2, 2)),
        Shape(road, None, ASPHALT, ROAD_WIDTH),
        Shape(road, None, WHITE + "40", 0.3, (2, 3)),
        Shape(polyline([(x - across, y - up), (x + across, y + up)]), None, WHITE, 1.1, (1.11, 1.11)),
    ]
    parts = [
        obstacle(replay),
        *range_finders(replay, SENSORS),
        Part("body", _BODY, state.x, state.y, state.heading, 1.15),
    ]
    return Drawing(FLOOR, GRASS, scenery, parts, trail_width=0.4, speed=1.8, manual_speed=0.8)
