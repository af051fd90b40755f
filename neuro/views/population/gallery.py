"""A gallery of the best of each species, each with a small picture of what it predicts or does."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuro.algorithms.population import Population
from neuro.network.graph import Network
from neuro.tasks.metric import Metric
from neuro.tasks.task import Task
from neuro.tasks.worlds.replay import replay
from neuro.tasks.worlds.task import WorldTask
from neuro.views import svg
from neuro.views.arena.drawing import Look, drawing_module
from neuro.views.arena.still import still
from neuro.views.diagram.drawing import diagram
from neuro.views.palette import BLUE, ORANGE, species_colour
from neuro.views.pictures.arrangement import Size, whole_plot
from neuro.views.pictures.confusion import confusion_counts
from neuro.views.pictures.plot import Axis
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.scene import Scene
from neuro.views.population.axes import best_first

MOST_TILES = 6
_MOST_STEPS = 500
_MOST_CLASSES = 12
_GAP, _LABEL_HEIGHT = 8, 20
_WORDS = re.compile(r'<g [^>]*data-key="legend">.*?</g>|<text.*?</text>')


class Tile(NamedTuple):
    """A member in the gallery."""

    member: int
    label: str
    choice: str
    """What the page sends when it is clicked."""


def best_of_species(population: Population, metric: Metric) -> list[int]:
    """Return the best members of the species that have the best ones, oldest species first."""
    order = best_first(population, metric)
    _, firsts = np.unique(population.species[order], return_index=True)
    return [int(order[first]) for first in firsts if first in np.sort(firsts)[:MOST_TILES]]


def gallery(population: Population, tiles: Sequence[Tile], task: Task, scene: Scene | None, size: Size) -> str:
    """Return the tiles on whichever grid makes their pictures largest."""
    narrowest, widest = (0.85, 1.15) if scene else (1.2, 1.7)

    def tile_size(n_columns: int) -> Size:
        width = (size[0] - _GAP) / n_columns - _GAP
        height = size[1] / math.ceil(len(tiles) / n_columns) - _GAP - _LABEL_HEIGHT
        return min(width, widest * height), min(height, width / narrowest)

    n_columns = max(range(1, len(tiles) + 1), key=lambda count: math.prod(tile_size(count)))
    width, height = tile_size(n_columns)
    left = (size[0] + _GAP - n_columns * (width + _GAP)) / 2
    drawn = []
    for place, tile in enumerate(tiles):
        row, column = divmod(place, n_columns)
        colour = species_colour(int(population.species[tile.member]))
        picture = _WORDS.sub("", _miniature(population.network_at(tile.member), colour, task, scene, (width, height)))
        score = task.metric.text(float(population.scores[tile.member]))
        parts = [
            svg.element("svg", picture, y=_LABEL_HEIGHT, width=width, height=height, pointer_events="none"),
            svg.element(
                "rect", y=_LABEL_HEIGHT, width=width, height=height, rx=3, fill="none", stroke=colour, stroke_width=2
            ),
            svg.text(tile.label, 0, 10, "start", font_weight=600),
            svg.text(score, width, 10, "end"),
        ]
        corner = f"translate({left + column * (width + _GAP):.1f} {row * (height + _LABEL_HEIGHT + _GAP):.1f})"
        drawn.append(svg.element("g", *parts, transform=corner, data_choice=tile.choice, pointer_events="all"))
    label = f"Small pictures of {', '.join(tile.label for tile in tiles)}"
    return svg.document(*size, svg.element("g", *drawn, font_size=12, data_key="gallery"), label=label)


def pictured(task: Task, scene: Scene | None) -> str:
    """Return what the small pictures show, in words."""
    if not scene:
        return "how each does in one test episode" if task.can_replay else "each one's network"
    if scene.problem.classifies and not scene.axes:
        return "each one's confusion matrix, with right answers in blue"
    return "what each predicts" if scene.axes else "each one's predictions against the truth"


def _miniature(network: Network, colour: str, task: Task, scene: Scene | None, size: Size) -> str:
    """A picture that fills whatever holds it. A user's task is never called, so there it is the diagram."""
    if isinstance(task, WorldTask):
        episode = replay(task, [network], until=_MOST_STEPS)
        drawing = drawing_module(task.world).draw(episode)
        drawing = drawing._replace(trail_width=4 * drawing.trail_width)
        return still(drawing, [Look(colour)], episode.lengths, int(episode.lengths[0]), task.world.title)
    width, height = 2 * size[0], 2 * size[1]
    if not scene:
        return diagram(network, task.encoder, (width + 80, height + 80))
    if scene.problem.classifies and len(scene.axes) < (1 if network.n_outputs == 1 else 2):
        return _confusion(network, scene)
    margins = whole_plot((0, 0), Axis("", 0, 1), Axis("", 0, 1))
    whole = (width - margins.width, height - margins.height)
    sized = svg.element("svg", prediction(network, scene, whole), width=whole[0], height=whole[1])
    return svg.element("svg", sized, viewBox=f"{margins.left} {margins.top} {width:.0f} {height:.0f}")


def _confusion(network: Network, scene: Scene) -> str:
    """True classes down and predicted ones across, on the training rows. Right answers are blue."""
    counts = confusion_counts(network, scene.counted[0], max(network.n_outputs, 2))
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[:_MOST_CLASSES, :_MOST_CLASSES]
    cells = [
        svg.element(
            "rect", x=across, y=down, width=1, height=1, fill=BLUE if across == down else ORANGE, opacity=share**0.6
        )
        for (down, across), share in np.ndenumerate(shares)
    ]
    return svg.element("svg", *cells, viewBox=f"-0.1 -0.1 {len(shares) + 0.2} {len(shares) + 0.2}")
