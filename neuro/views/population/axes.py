"""Axes of size and score that seldom move, and that a few terrible scores do not stretch."""

import math
from dataclasses import dataclass

import numpy as np

from neuro.algorithms.population import Population
from neuro.runs.history import Champion
from neuro.tasks.metric import WORST_LOSS, Metric
from neuro.views import svg
from neuro.views.charts.figures import rounded_up, score_axis
from neuro.views.palette import GREY
from neuro.views.pictures.arrangement import Size, whole_plot
from neuro.views.pictures.plot import Axis, Plot

_PADDING = 0.05
_STRIP = 0.1
"""The height of the strip for scores beyond the axis, as a share of the axis."""
_STEADY_GENERATIONS = 100
_REACHES = ((0.75, 4), (0.9, 2.5), (1, 1.25))
"""Shares of the population, and how many times longer the axis may get in order to hold each."""


@dataclass(frozen=True)
class Axes:
    """The ranges of a plot of score against connections. A score's height is its logarithm if it is a ratio."""

    metric: Metric
    most_connections: float
    low: float
    high: float
    since: int = 0
    """The generation for which they were chosen."""

    @classmethod
    def around(cls, connections: np.ndarray, scores: np.ndarray, metric: Metric, since: int = 0) -> "Axes":
        """Return round axes that hold all these networks."""
        low, high = score_axis(scores, metric)["range"]
        return cls(metric, rounded_up(max(1.1 * connections.max(), 5)), low, high, since)

    @classmethod
    def of(cls, population: Population, champion: Champion, metric: Metric, before: "Axes | None") -> "Axes":
        """Return axes for the champion and all but the worst. Those from `before` stay for as long as they will do."""
        ranked = population.scores[best_first(population, metric)].astype(float).clip(-WORST_LOSS, WORST_LOSS)
        connections = np.append(population.connections, champion.network.n_connections)
        best, median, worst = ranked[0], ranked[len(ranked) // 2], _worst_on_axis(ranked, metric)
        record = np.clip(champion.train_score, -WORST_LOSS, WORST_LOSS)
        wanted = cls.around(connections, np.array([record, best, worst]), metric, population.generation)
        if not before or connections.max() > before.most_connections:
            return wanted
        if not before.holds(np.array([record, best, median])).all():
            return wanted
        span, wanted_span = before.high - before.low, wanted.high - wanted.low
        is_ill_fitting = not 0.5 < wanted_span / span < 2 or 2 * wanted.most_connections < before.most_connections
        is_old = population.generation - before.since >= min(_STEADY_GENERATIONS, 5 + before.since)
        return wanted if is_ill_fitting and is_old else before

    def holds(self, scores: np.ndarray) -> np.ndarray:
        """Return whether each score lies on the axis."""
        heights = _heights(scores, self.metric)
        return (self.low <= heights) & (heights <= self.high)

    def heights(self, scores: np.ndarray) -> np.ndarray:
        """Return where scores lie on the y axis. Those beyond it lie in the middle of the strip."""
        beyond = _STRIP / 2 * (self.high - self.low)
        heights = _heights(scores, self.metric)
        if self.metric.higher_is_better:
            return np.where(heights >= self.low, heights, self.low - beyond)
        return np.where(heights <= self.high, heights, self.high + beyond)

    def plot(self, size: Size, title: str, *, has_strip: bool = False) -> Plot:
        """Return a plot with these axes."""
        span = self.high - self.low
        worse = span * (_STRIP if has_strip else _PADDING)
        below, above = (worse, span * _PADDING) if self.metric.higher_is_better else (span * _PADDING, worse)
        most = self.most_connections
        counts = Axis("", 0, most).ticks(min(most, size[0] / 60))
        x = Axis("connections", -_PADDING * most, (1 + _PADDING / 2) * most, marks=tuple(counts))
        return whole_plot(size, x, Axis(title, self.low - below, self.high + above, marks=self._marks()))

    def strip(self, plot: Plot) -> str:
        """Return the shaded strip for the scores that are worse than the axis reaches."""
        height = plot.height * _STRIP / (1 + _STRIP + _PADDING)
        top = plot.top + plot.height - height if self.metric.higher_is_better else plot.top
        shade = svg.element("rect", x=plot.left, y=top, width=plot.width, height=height, fill=GREY, opacity=0.13)
        return shade + svg.text(
            "worse", plot.left - 5, top + height / 2 + (3 if top > plot.top else -3), "end", font_size=11, opacity=0.8
        )

    def _marks(self) -> tuple[tuple[float, str], ...]:
        if self.metric.scale != "ratio":
            ticks = Axis("", self.low, self.high).ticks(6)
            written = "{:.3g}%" if self.metric.scale == "share" else "{:.5g}"
            factor = 100 if self.metric.scale == "share" else 1
            return tuple((value, written.format(factor * value)) for value, _ in ticks)
        span = self.high - self.low
        powers = range(math.floor(self.low), math.ceil(self.high) + 1, math.ceil(span / 6))
        values = [factor * 10.0**power for power in powers for factor in ((1, 2, 5) if span < 2.5 else (1,))]
        return tuple(
            (math.log10(value), f"{value:g}") for value in values if self.low <= math.log10(value) <= self.high
        )


def best_first(population: Population, metric: Metric) -> np.ndarray:
    """Return the members' indices from the best score to the worst. Of equals, one that lives on comes first."""
    losses = -population.scores if metric.higher_is_better else population.scores
    return np.lexsort((population.connections, ~population.is_copy, losses))


def _worst_on_axis(ranked: np.ndarray, metric: Metric) -> float:
    """The axis reaches the median, and goes on towards the worst for as long as that costs little room."""
    kept = ranked[len(ranked) // 2]
    for share, most_growth in _REACHES:
        further = ranked[int(share * (len(ranked) - 1))]
        best, near, far = _heights(np.array([ranked[0], kept, further]), metric)
        if near != best and abs(far - best) > most_growth * abs(near - best):
            break
        kept = further
    return float(kept)


def _heights(scores: np.ndarray, metric: Metric) -> np.ndarray:
    return np.log10(np.maximum(scores, 1e-12)) if metric.scale == "ratio" else scores
