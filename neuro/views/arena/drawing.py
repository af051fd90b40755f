"""A world's drawing as plain data: fixed scenery, and parts that move.

Paths are SVG path strings in the world's own units, with y upward. Colours suit both a light and a dark page.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from neuro.algorithms.population import Member
from neuro.tasks.worlds.world import World
from neuro.views.palette import CHAMPION, species_colour

OWN = "own"
"""In place of a colour: that of the agent."""
OUTLINE = "#1F2937"
SKY, GRASS, ASPHALT, STONE, WHITE, RED = "#5AAEF033", "#4FB57C59", "#434C60", "#8A93A6", "#F4F6FA", "#E5484D"

Channel: TypeAlias = float | np.ndarray
"""A fixed number, or an array with a row for each moment and, unless all share it, a column for each agent."""


class Bounds(NamedTuple):
    """A rectangle of the world."""

    left: float
    bottom: float
    width: float
    height: float


class Shape(NamedTuple):
    """A path that is filled, outlined, or both. Lines have round ends, unless they are dashed."""

    path: str
    fill: str | None = None
    stroke: str | None = None
    width: float = 0
    dashes: Sequence[float] = ()


class Part(NamedTuple):
    """Shapes that are scaled, turned anticlockwise, and put in place. Scaling leaves the width of lines as it is."""

    kind: Literal["prop", "sensor", "body"]
    """Each agent has its own sensors and body. A prop is drawn once, and jumps from step to step without blending."""
    shapes: Sequence[Shape]
    x: Channel
    y: Channel
    angle: Channel = 0.0
    size: Channel = 1.0


class Drawing(NamedTuple):
    """Everything that is drawn of one replay. Trails follow the first body part."""

    bounds: Bounds
    backdrop: str
    scenery: Sequence[Shape]
    parts: Sequence[Part]
    scroll: Channel | None = None
    """How far the view has moved to the right. The scenery moves with it."""
    trail_width: float = 0
    speed: float = 1
    manual_speed: float = 0.6
    """How fast it is shown, and how fast while a person plays. At 1, it keeps the world's own time."""


class Thumbnail(NamedTuple):
    """How a world's drawing becomes a small square picture."""

    bounds: Bounds
    pose: Mapping[str, float]
    """Fields of the state, in place of those of a start."""
    body_size: float = 1


class Look(NamedTuple):
    """How one agent is drawn. Those with a name have their returns shown."""

    colour: str
    name: str = ""
    is_ghost: bool = False
    has_sensors: bool = True


def crowd_looks(crowd: Sequence[Member], name: str = "Champion") -> list[Look]:
    """Return the looks of a champion and of the ghosts of its crowd."""
    return [Look(CHAMPION, name), *(Look(species_colour(member.species), is_ghost=True) for member in crowd)]


def opacity_of(look: Look, *, has_ended: bool) -> dict[str, float]:
    """Return how opaque an agent's body and sensors are, during its episode or after it."""
    if has_ended:
        return {"body": 0.45 if look.is_ghost else 0.85, "sensor": 0}
    body, sensor = (0.8, 0.16) if look.is_ghost else (1, 0.9)
    return {"body": body, "sensor": sensor if look.has_sensors else 0}


def drawing_module(world: World) -> ModuleType:
    """Return the module that draws a world."""
    return import_module(f"{__package__}.worlds.{type(world).__module__.rpartition('.')[2]}")


def polyline(points: np.ndarray | Sequence[Sequence[float]]) -> str:
    """Return the path through these points."""
    return "M" + " ".join(f"{number:.4g}" for number in np.ravel(points).tolist())


def box(left: float, bottom: float, width: float, height: float) -> str:
    """Return the path of a rectangle."""
    return f"M{left:g} {bottom:g}h{width:g}v{height:g}h{-width:g}z"


def disc(x: float, y: float, radius: float) -> str:
    """Return the path of a circle."""
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:g} {y:g}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"
