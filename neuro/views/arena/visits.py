"""The places at which a run's agents have ended up, as dots on their world's floor."""

from typing import Any

from neuro.runs.visits import Visits
from neuro.tasks.worlds.world import World
from neuro.views.arena.drawing import Shape, drawing_module
from neuro.words import counted


def count_visits(world: World, visits: Visits, generation: int) -> int:
    """Return how many places a world's arena shows at a generation. Only a drawing with a `VISIT` shows any."""
    if not hasattr(drawing_module(world), "VISIT"):
        return 0
    return int(visits.generations.searchsorted(generation, side="right"))


def visit_shapes(world: World, visits: Visits, count: int) -> list[Shape]:
    """Return the dots of the first `count` places."""
    dot: Shape | None = getattr(drawing_module(world), "VISIT", None)
    places = visits.places[:count]
    if dot is None or not len(places):
        return []
    x, y = (axis.from_unit(values).tolist() for axis, values in zip(world.behaviour_axes, places.T, strict=True))
    return [dot._replace(path="".join(f"M{x:.1f} {y:.1f}{dot.path}" for x, y in zip(x, y, strict=True)))]


def visits_content(world: World, visits: Visits, count: int) -> dict[str, Any]:
    """Return the first `count` places as plain data for the browser's arena."""
    return {
        "count": count,
        "text": f"{counted(count, 'place')} visited" if count else "",
        "shapes": [shape._asdict() for shape in visit_shapes(world, visits, count)],
    }
