"""Which columns a network leans on, how it responds to each, and where it errs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.encoder import CategoryInput, ClassTarget, NumberInput, as_numbers
from neuro.data.names import level_positions
from neuro.data.problem import Problem
from neuro.network.graph import Network
from neuro.network.rows import tile_rows
from neuro.runs.model import Model
from neuro.tasks.metric import table_metric
from neuro.views.charts.figures import Figure, plotly_text, still_figure
from neuro.views.palette import BLUE, GREY, Theme, series_colour
from neuro.views.pictures.scene import Scene
from neuro.words import counted

MOST_BARS = 15
_JUDGED_ROWS = 2048
_AVERAGED_ROWS = 128
_CURVE_POINTS = 32
_RUG_MARKS = 150
_WIDEST_BRIDGED_GAP = 0.12
"""As a share of the column's range. The curve stops at a wider stretch without rows."""
_MOST_LEVELS = 12


class Response(NamedTuple):
    """The mean prediction at each of several values of one column."""

    at: np.ndarray
    """Values that training rows have, in rising order, or the positions of a category's levels."""
    values: np.ndarray
    """A column for each output."""
    seen: np.ndarray
    """The column's value or level in every training row that has one."""


def importances(model: Model, problem: Problem) -> dict[str, float]:
    """Return how far the training error rises when each used column is shuffled, largest first."""
    inputs, targets = (array[:_JUDGED_ROWS] for array in problem.training)
    rows = tile_rows(inputs, targets, are_classes=problem.classifies)
    shuffled = tile_rows(inputs[np.random.default_rng(0).permutation(len(inputs))]).inputs
    error = model.network.error(rows)
    rises = {}
    for column, slots in model.used_inputs:
        place = np.s_[:, slots.start : slots.stop]
        original = rows.inputs[place].copy()
        rows.inputs[place] = shuffled[place]
        rises[column.name] = model.network.error(rows) - error
        rows.inputs[place] = original
    return dict(sorted(rises.items(), key=lambda pair: -pair[1]))


def response(model: Model, problem: Problem, name: str) -> Response:
    """Return the mean prediction over some training rows, with this column set to each value in turn."""
    column, slots = next(pair for pair in model.encoder.slots if pair[0].name == name)
    cells = problem.table.frame[name].iloc[problem.split.training]
    if isinstance(column, NumberInput):
        seen = _seen_numbers(column, cells)
        at = _tried_numbers(seen)
        encodings = column.encode(pd.Series(at))[0][:, None]
    else:
        seen = level_positions(cells, _levels(column))
        at = np.arange(len(_levels(column)))[:_MOST_LEVELS]
        encodings = at[:, None] == column.codes
    sample = problem.training.inputs[:_AVERAGED_ROWS]
    inputs = np.tile(sample, (len(at), 1))
    inputs[:, slots.start - 1 : slots.stop - 1] = encodings.repeat(len(sample), axis=0)
    return Response(at, _shown_outputs(model, inputs).reshape(len(at), len(sample), -1).mean(axis=1), seen)


def _levels(column: CategoryInput) -> tuple[str | None, ...]:
    return (*column.levels, *column.unmarked)


def _seen_numbers(column: NumberInput, cells: pd.Series) -> np.ndarray:
    """In rising order. Far values that the encoder clips are left out, or they would squeeze the rest into a corner."""
    numbers = as_numbers(cells)
    low, high = column.bounds or (-np.inf, np.inf)
    seen = np.sort(numbers[(low <= numbers) & (numbers <= high)])
    return seen if len(seen) else np.array([column.fill])


def _tried_numbers(seen: np.ndarray) -> np.ndarray:
    """Evenly spaced ranks, which are dense where rows are, and the values on either side of evenly spaced points."""
    ranks = np.linspace(0, len(seen) - 1, _CURVE_POINTS).astype(int)
    above = seen.searchsorted(np.linspace(seen[0], seen[-1], _CURVE_POINTS))
    return np.unique(seen.take(np.concatenate([ranks, above, above - 1]), mode="clip"))


def _shown_outputs(model: Model, inputs: np.ndarray) -> np.ndarray:
    """Targets in their units, or each class's probability. Without probabilities, whether it is chosen."""
    network = model.network
    targets = model.encoder.targets
    rows = tile_rows(inputs)
    if not isinstance(targets, ClassTarget):
        return targets.decode(network.outputs(rows))
    if network.rule in ("logistic", "softmax"):
        return network.probabilities(rows)[:, -network.n_outputs :]
    return np.eye(len(targets.classes))[network.predict(rows), -network.n_outputs :]


def importance_chart(rises: dict[str, float], classifies: bool, theme: Theme) -> Figure:
    """Return a bar for each of the columns that matter most."""
    metric = table_metric(classifies=classifies)
    names, values = list(rises)[:MOST_BARS], list(rises.values())[:MOST_BARS]
    places = list(range(len(names)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": places,
        "marker": {"color": BLUE},
        "hoverinfo": "x",
        "showlegend": False,
    }
    x_axis = {
        "title": {"text": f"rise in training {metric.name} when shuffled"},
        "tickformat": ".0%" if metric.scale == "share" else ".2~g",
    }
    y_axis = {
        "title": {"text": "input", "standoff": 12},
        "tickvals": places,
        "ticktext": list(map(plotly_text, names)),
        "range": [max(len(names), 5) - 0.5, -0.5],
    }
    return still_figure(theme, [bars], x_axis, y_axis | {"showgrid": False})


def response_chart(model: Model, found: Response, name: str, outputs: list[int], theme: Theme) -> Figure:
    """Return the chart of a response, with a line for each of these outputs, and marks where the training rows lie."""
    column = next(column for column in model.encoder.inputs if column.name == name)
    labels = model.encoder.targets.labels
    classifies = isinstance(model.encoder.targets, ClassTarget)
    x_axis: Figure = {"title": {"text": plotly_text(name), "standoff": 6}}
    if isinstance(column, NumberInput):
        shapes = [_curve(column, found.at, found.values[:, output]) for output in outputs]
        rug = [_rug(column, found.seen, np.array([0, 1]) if classifies else found.values[:, outputs])]
        x_axis |= {"type": "date" if column.is_date else "linear"}
    else:
        dots = {"mode": "markers", "x": found.at.tolist(), "marker": {"size": 10}}
        shapes = [dots | {"y": found.values[:, output].tolist()} for output in outputs]
        rug = []
        x_axis |= {"tickvals": found.at.tolist(), "ticktext": _level_ticks(column, found)}
    traces = []
    for output, shape in zip(outputs, shapes, strict=True):
        line = {"color": series_colour(output) if len(outputs) > 1 else BLUE, "width": 2.5}
        traces.append({"type": "scatter", "name": plotly_text(labels[output], 18), "line": line, **shape})
    y_axis = {"tickformat": ".0%", "range": [-0.1, 1.05]} if classifies else {}
    title = plotly_text(labels[outputs[0]]) if len(outputs) == 1 else "chance of each class"
    return still_figure(theme, [*traces, *rug], x_axis, y_axis | {"title": {"text": title, "standoff": 6}})


def _curve(column: NumberInput, at: np.ndarray, values: np.ndarray) -> Figure:
    """A line that stops at wide gaps, with a dot at each end of a stretch, so that a lone value shows too."""
    is_gap = np.diff(at) > _WIDEST_BRIDGED_GAP * np.ptp(at)
    is_end = np.r_[True, is_gap] | np.r_[is_gap, True]
    breaks = np.flatnonzero(is_gap) + 1
    return {
        "mode": "lines+markers",
        "x": _axis_values(column, np.insert(at, breaks, at[breaks])),
        "y": np.insert(values.astype(float), breaks, np.nan).tolist(),
        "marker": {"size": np.insert(np.where(is_end, 7, 0), breaks, 0).tolist(), "opacity": 1, "line": {"width": 0}},
    }


def _rug(column: NumberInput, seen: np.ndarray, shown: np.ndarray) -> Figure:
    """Marks below the lowest of the shown values, each for an equal share of the rows."""
    marks = seen[np.linspace(0, len(seen) - 1, min(len(seen), _RUG_MARKS)).round().astype(int)]
    height = float(shown.min() - 0.06 * (np.ptp(shown) or 1))
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "training rows",
        "x": _axis_values(column, marks),
        "y": [height] * len(marks),
        "marker": {"symbol": "line-ns-open", "size": 9, "color": GREY, "opacity": 0.6},
        "hoverinfo": "x+name",
    }


def _axis_values(column: NumberInput, numbers: np.ndarray) -> list:
    return (numbers.astype("datetime64[s]").astype(str) if column.is_date else numbers).tolist()


def _level_ticks(column: CategoryInput, found: Response) -> list[str]:
    return [
        f"{plotly_text(level or 'missing', 14)} ({counted(int((found.seen == position).sum()), 'row')})"
        for position, level in zip(found.at, _levels(column), strict=False)
    ]


def residual_chart(network: Network, scene: Scene, output: int, theme: Theme) -> Figure:
    """Return one output's residuals against its predictions."""
    targets = scene.problem.encoder.targets
    assert not isinstance(targets, ClassTarget)
    scale = targets.columns[output]
    traces = []
    for sample in scene.drawn:
        predicted = scale.from_unit(network.outputs(sample.rows)[:, output])
        residuals = scale.from_unit(sample.targets[:, output]) - predicted
        marker = {"size": 5, "color": BLUE if sample.is_test else GREY, "opacity": 0.7}
        points = {"x": predicted.tolist(), "y": residuals.tolist(), "marker": marker}
        traces.append({"type": "scatter", "mode": "markers", "name": sample.name, **points})
    x_axis = {"title": {"text": f"predicted {plotly_text(scale.name)}"}}
    y_axis = {"title": {"text": "true − predicted"}, "zeroline": True, "zerolinecolor": GREY}
    return still_figure(theme, traces, x_axis, y_axis, showlegend=True, legend={"orientation": "h", "y": 1.1})
