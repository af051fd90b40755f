"""A population as dots: by size and score, or by where each member ends up."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neuro.algorithms.population import Population
from neuro.runs.history import Champion
from neuro.runs.visits import Visits
from neuro.tasks.task import Task
from neuro.tasks.worlds import floor
from neuro.views import svg
from neuro.views.arena.drawing import OUTLINE
from neuro.views.arena.still import floor_picture
from neuro.views.palette import CHAMPION, GREY, species_colour
from neuro.views.pictures.arrangement import Size, whole_plot
from neuro.views.pictures.plot import Axis, Plot, padded_axis
from neuro.views.population.axes import Axes, best_first

Pixels = tuple[np.ndarray, np.ndarray]

_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_STAR = "M0 -9L2.6 -3.3 8.6 -2.8 4.1 1.4 5.3 7.3 0 4.3 -5.3 7.3 -4.1 1.4 -8.6 -2.8 -2.6 -3.3z"


@dataclass(frozen=True)
class DotPlot:
    """The plot on which a run's generations are drawn."""

    task: Task
    axes: Axes
    size: Size
    has_species: bool
    visits: Visits | None = None
    """With these, members are placed by where they end up."""

    @cached_property
    def plot(self) -> Plot:
        """Its rectangle and axes. A floor keeps its proportions."""
        if self.visits is None:
            return self.axes.plot(self.size, f"{self.task.metric.title.lower()} in training", has_strip=True)
        x, y = (
            Axis(f"final {scale.name}", *scale.from_unit(np.array([0, 1.0])).tolist())
            for scale in self.task.behaviour_axes
        )
        if not self._floor:
            return whole_plot(self.size, padded_axis(x.title, x.low, x.high), padded_axis(y.title, y.low, y.high))
        plot = whole_plot(self.size, x, y)
        scale = min(plot.width / plot.x.high, plot.height / plot.y.high)
        width, height = scale * plot.x.high, scale * plot.y.high
        return replace(plot, left=plot.left + (plot.width - width) / 2, width=width, height=height)

    def places(self, population: Population) -> Pixels:
        """Return each member's pixel. Those that would hide each other are spread around it, the best in the middle."""
        if self.visits is None:
            x, y = self.plot.place(population.connections, self.axes.heights(population.scores))
        else:
            x, y = self._place_behaviours(population.behaviours)
        diameter = dot_size(population)
        order = best_first(population, self.task.metric)
        cells = (np.rint(x / diameter) * 10_000 + np.rint(y / diameter))[order]
        by_cell = cells.argsort(kind="stable")
        turns = np.empty(len(order))
        turns[order[by_cell]] = np.arange(len(order)) - cells[by_cell].searchsorted(cells[by_cell])
        # A spiral fills a disc evenly. On the score's axis it is flattened, so that it says less that is untrue.
        across, up = (1, 0.34) if self.visits is None else (0.42, 0.42)
        radii, angles = diameter * np.sqrt(turns), _GOLDEN_ANGLE * turns
        plot = self.plot
        x = (x + across * radii * np.cos(angles)).clip(plot.left, plot.left + plot.width)
        return x, (y + up * radii * np.sin(angles)).clip(plot.top, plot.top + plot.height)

    def champion_mark(self, population: Population, places: Pixels, champion: Champion) -> str:
        """Return a star on the champion. If it is not a member, only its size and score are known."""
        network = champion.network
        alike = np.isclose(population.scores, champion.train_score) & (population.connections == network.n_connections)
        order = best_first(population, self.task.metric)
        for member in order[alike[order]][:3].tolist():
            if population.network_at(member).digest == network.digest:
                return star(places[0][member], places[1][member])
        if self.visits is not None:
            return ""
        x, y = self.plot.place(np.array([network.n_connections]), self.axes.heights(np.array([champion.train_score])))
        return star(x[0], y[0])

    def document(self, *marks: str, label: str) -> str:
        """Return the whole picture: these marks over the axes and whatever lies behind them."""
        plot = self.plot
        key = star(plot.left + 6, 11, 0.75) + svg.text("champion", plot.left + 17, 11, "start")
        key += svg.stroke(f"M{plot.left + 92:.0f} 11h0", species_colour(0), 7)
        key += svg.text(
            "a network, in its species' colour" if self.has_species else "a network", plot.left + 100, 11, "start"
        )
        if self.visits is None:
            behind = self.axes.strip(plot)
        else:
            box = {"x": plot.left, "y": plot.top, "width": plot.width, "height": plot.height}
            visited = svg.dots_path(*self._place_behaviours(self.visits.places))
            behind = svg.element("svg", self._floor, **box) + svg.stroke(visited, GREY, 2.5, opacity=0.6)
            key += svg.stroke(f"M{plot.left + 284:.0f} 11h0", GREY, 3)
            key += svg.text("visited before", plot.left + 291, 11, "start")
        groups = [svg.element("g", part) for part in (behind, plot.frame(), *marks)]
        return svg.document(*self.size, svg.element("g", key, font_size=11.5), *groups, label=label)

    @property
    def _floor(self) -> str:
        """The scenery, if the places are those of a floor."""
        return floor_picture(self.task) if self.task.behaviour_axes == floor.AXES else ""

    def _place_behaviours(self, behaviours: np.ndarray) -> Pixels:
        x, y = (scale.from_unit(shares) for scale, shares in zip(self.task.behaviour_axes, behaviours.T, strict=True))
        return self.plot.place(x, y)


def dot_size(population: Population) -> float:
    """Return the diameter of a dot, which is smaller in a crowd."""
    return float(np.clip(26 / len(population.scores) ** 0.27, 3, 9))


def dots(population: Population, places: Pixels, members: np.ndarray | None = None, **attributes: object) -> str:
    """Return the dots of all members, or of those for which `members` is true, with one path for each colour."""
    by_colour: dict[str, list[int]] = {}
    for species in np.unique(population.species).tolist():
        by_colour.setdefault(species_colour(species), []).append(species)
    paths = []
    for colour, species_ids in by_colour.items():
        chosen = np.isin(population.species, species_ids) & (True if members is None else members)
        path = svg.dots_path(places[0][chosen], places[1][chosen])
        paths.append(svg.stroke(path, colour, 0.88 * dot_size(population), stroke_opacity=0.9))
    return svg.element("g", *paths, **attributes)


def star(x: float, y: float, scale: float = 1) -> str:
    """Return the champion's mark."""
    return svg.element(
        "path", d=_STAR, transform=f"translate({x:.1f} {y:.1f}) scale({scale})", fill=CHAMPION, stroke=OUTLINE
    )


def ring(x: float, y: float) -> str:
    """Return the mark around the network that is shown."""
    return svg.element(
        "circle", cx=float(x), cy=float(y), r=11, fill="none", stroke="currentColor", stroke_width=2, class_="ring"
    )
