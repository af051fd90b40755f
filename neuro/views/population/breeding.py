"""One generation's step in three phases: who is dropped, who breeds, and where the children land."""

from typing import NamedTuple

import numpy as np

from neuro.algorithms.population import Population
from neuro.views import svg
from neuro.views.palette import GREY, species_colour
from neuro.views.population.dots import DotPlot, dot_size, dots
from neuro.words import counted

_MOST_LINES = 150


class Breeding(NamedTuple):
    """A picture of both generations, whose classes the page shows in turn, and a caption for each phase."""

    picture: str
    captions: list[str]


def breeding(dot_plot: DotPlot, parents: Population, children: Population) -> Breeding:
    """Return the step from one generation to the next."""
    n_children = np.bincount(children.parents[children.parents >= 0], minlength=len(parents.scores))
    fitter = children.parents[:, 0]
    (old_x, old_y), (x, y) = dot_plot.places(parents), dot_plot.places(children)
    radius = 0.44 * dot_size(children)
    breeders = [
        _circle(
            old_x[at], old_y[at], radius, parents.species[at], f"--growth:{min(1 + n_children[at] ** 0.5 / 2, 3.5):.1f}"
        )
        for at in np.flatnonzero(n_children)
    ]
    moves = np.column_stack([old_x[fitter], old_y[fitter], x, y])
    born = [
        _circle(x, y, radius, species, f"--from:{from_x - x:.1f}px {from_y - y:.1f}px")
        for (from_x, from_y, x, y), species in zip(moves, children.species, strict=True)
    ]
    lines = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*move) for move in moves[:: 1 + len(moves) // _MOST_LINES])
    picture = dot_plot.document(
        dots(parents, (old_x, old_y), n_children == 0, class_="dropped"),
        svg.stroke(lines, GREY, 0.6, class_="descent"),
        svg.element("g", *breeders, class_="breeders"),
        svg.element("g", *born, class_="children"),
        label=f"How generation {parents.generation:,} bred the next",
    )
    gains = children.scores - parents.scores[fitter]
    n_better = int((gains > 0 if dot_plot.task.metric.higher_is_better else gains < 0).sum())
    n_dropped, n_copies = int((n_children == 0).sum()), int(children.is_copy.sum())
    captions = [
        f"1. Dropped: {n_dropped:,} of {counted(len(n_children), 'network')}, with no children. They fade.",
        f"2. Breeding: the other {len(breeders):,}. The larger a dot grows, the more children it has.",
        f"3. The children land: {len(born) - n_copies:,} new and {n_copies:,} unchanged. "
        f"Better than their fitter parent: {n_better:,}.",
    ]
    return Breeding(picture, captions)


def _circle(x: float, y: float, radius: float, species: int, style: str) -> str:
    return svg.element("circle", cx=x, cy=y, r=radius, fill=species_colour(int(species)), style=style)
