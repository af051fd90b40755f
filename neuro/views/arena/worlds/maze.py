"""The maze's drawing: its walls and its goal, seen from above."""

from neuro.tasks.worlds.maze import GOAL, GOAL_RADIUS, RADIUS, SENSORS, WALL_WIDTH, WALLS
from neuro.tasks.worlds.replay import Replay
from neuro.views.arena.drawing import (
    ASPHALT,
    OUTLINE,
    OWN,
    Bounds,
    Drawing,
    Part,
    Shape,
    Thumbnail,
    disc,
    polyline,
)
from neuro.views.arena.shared_parts import FLOOR, obstacle, range_finders

THUMBNAIL = Thumbnail(Bounds(0, 0, 70, 70), {"y": 20}, body_size=5)
VISIT = Shape("h.1", None, "#F4F6FA70", 0.9)

_WALL, _GOAL = "#B9C0CE", "#4FD592"
_BODY = (Shape(disc(0, 0, RADIUS), OWN, OUTLINE, 0.2), Shape("M1.2 0L-0.3 0.7V-0.7z", OUTLINE))


def draw(replay: Replay) -> Drawing:
    """Return the walls, the goal, the obstacle, and the robots with their range finders."""
    state = replay.state
    scenery = [
        Shape(polyline(WALLS[0]), ASPHALT),
        Shape("".join(map(polyline, WALLS)), None, _WALL, WALL_WIDTH),
        Shape(disc(*GOAL, GOAL_RADIUS), _GOAL + "55", _GOAL, 0.5),
        Shape(disc(*GOAL, 0.4 * GOAL_RADIUS), _GOAL),
    ]
    parts = [obstacle(replay), *range_finders(replay, SENSORS), Part("body", _BODY, state.x, state.y, state.heading)]
    return Drawing(FLOOR, "#00000000", scenery, parts, trail_width=0.4, manual_speed=0.4)
