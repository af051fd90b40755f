"""A run's curves as SVG, with a marker at one generation. They are for pages that cannot carry Plotly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.views import svg
from neuro.views.charts import curves
from neuro.views.charts.figures import count_axis, score_axis
from neuro.views.palette import GREY
from neuro.views.pictures.arrangement import Size, legend, whole_plot
from neuro.views.pictures.plot import Axis, Plot

_STRONG = "currentColor"


def score_history(snapshot: Snapshot, champion: Champion, generation: int, size: Size) -> str:
    """Return the champions' scores and the task's goal, marked where this champion stands at this generation."""
    metric = snapshot.metric
    generations, scores = curves.scores(snapshot, champion.generation)
    key = [("training", _STRONG)] if champion.test_score is None else [("training", GREY), ("test", _STRONG)]
    marked = curves.drawable(np.array([champion.train_score, champion.judged_score]), metric)
    goals = [] if metric.goal is None else [metric.goal]
    scale = score_axis(np.append(scores, goals), metric)
    low, high = scale["range"]
    title, unit = ("%", 100) if metric.scale == "share" else ("", 1)
    if scale.get("type") == "log":
        y_axis = Axis(title, 10**low, 10**high, is_log=True)
    else:
        y_axis = Axis(title, unit * low, unit * high)
    plot = whole_plot(size, _time_axis(snapshot), y_axis)
    parts = _marked_lines(plot, key, curves.Curves(generations, unit * scores), generation, unit * marked)
    for goal in goals:
        x, y = np.array([plot.x.low, plot.x.high]), np.full(2, unit * goal)
        parts.append(plot.line(x, y, _STRONG, 1, stroke_dasharray="5 4"))
        parts.append(svg.text("goal", plot.left + 4, plot.place(x, y)[1][0] - 8, "start", font_size=11))
    return svg.document(*size, *parts, legend(key, size), label=f"{metric.title} over the generations")


def size_history(snapshot: Snapshot, champion: Champion, generation: int, size: Size) -> str:
    """Return the champions' hidden nodes and connections, marked in the same way."""
    sizes = curves.sizes(snapshot, champion.generation)
    key = [("hidden nodes", _STRONG), ("connections", GREY)]
    plot = whole_plot(size, _time_axis(snapshot), Axis("", *count_axis(sizes.values.max())["range"]))
    marked = np.array([champion.network.n_hidden, champion.network.n_connections])
    parts = _marked_lines(plot, key, sizes, generation, marked)
    return svg.document(*size, *parts, legend(key[::-1], size), label="Size over the generations")


def _time_axis(snapshot: Snapshot) -> Axis:
    """It is long enough for its ticks to be whole numbers."""
    info = snapshot.recipe.algorithm_info
    is_log = info.time_scale == "log"
    return Axis(info.generation_noun, 1 if is_log else 0, max(snapshot.generation, 10), is_log=is_log)


def _marked_lines(
    plot: Plot, key: Sequence[tuple[str, str]], lines: curves.Curves, generation: int, marked: np.ndarray
) -> list[str]:
    """Each line holds its value until the next. `marked` has each line's value at the marker."""
    parts = [plot.frame()]
    x = lines.generations.repeat(2)[1:]
    for (_, colour), values, value in zip(key, lines.values.T, marked, strict=False):
        y = values.repeat(2)[:-1]
        parts.append(plot.line(x[np.isfinite(y)], y[np.isfinite(y)], colour, 2) if np.isfinite(y).any() else "")
        if np.isfinite(value):
            parts.append(plot.dots(np.array([generation]), np.array([value]), colour, 7, is_test=False))
    upright = replace(plot, y=Axis("", 0, 1))
    return [*parts, upright.line(np.full(2, generation), np.arange(2), _STRONG, 1, class_="marker")]
