"""Which columns a network leans on, how it responds to each, and where it errs."""

from typing import NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, Input, NumberInput
from neuro.data.problem import Problem
from neuro.network.graph import Network
from neuro.network.rows import tile_rows
from neuro.runs.model import Model
from neuro.tasks.metric import table_metric
from neuro.views.charts.figures import Figure, plotly_text, still_figure
from neuro.views.palette import BLUE, GREY, Theme, series_colour
from neuro.views.pictures.scene import Scene

MOST_BARS = 15
_JUDGED_ROWS = 2048
_AVERAGED_ROWS = 128
_CURVE_POINTS = 32
_MOST_LEVELS = 12


class Response(NamedTuple):
    """The mean prediction at each of several values of one column."""

    at: list
    values: np.ndarray  # A column for each output.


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
    at, encodings = _tried_values(column, problem.training.inputs[:_JUDGED_ROWS, slots.start - 1])
    sample = problem.training.inputs[:_AVERAGED_ROWS]
    inputs = np.tile(sample, (len(at), 1))
    inputs[:, slots.start - 1 : slots.stop - 1] = encodings.repeat(len(sample), axis=0)
    return Response(at, _shown_outputs(model, inputs).reshape(len(at), len(sample), -1).mean(axis=1))


def _tried_values(column: Input, encoded: np.ndarray) -> tuple[list, np.ndarray]:
    """Values as the user knows them, and their encodings."""
    if isinstance(column, NumberInput):
        steps = np.linspace(encoded.min(), encoded.max(), _CURVE_POINTS)
        values = column.decode(steps)
        if column.is_date:
            values = values.astype("datetime64[s]").astype(str)
        return values.tolist(), steps[:, None]
    levels = (*column.levels, *column.unmarked)[:_MOST_LEVELS]
    return [plotly_text(level or "missing", 14) for level in levels], np.arange(len(levels))[:, None] == column.codes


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
    y_axis = {"tickvals": places, "ticktext": list(map(plotly_text, names)), "range": [max(len(names), 5) - 0.5, -0.5]}
    return still_figure(theme, [bars], x_axis, y_axis | {"showgrid": False})


def response_chart(model: Model, found: Response, name: str, outputs: list[int], theme: Theme) -> Figure:
    """Return the chart of a response, with a line for each of these outputs."""
    column = next(column for column in model.encoder.inputs if column.name == name)
    labels = model.encoder.targets.labels
    traces = [
        {
            "type": "scatter",
            "mode": "markers" if column.kind == "category" else "lines",
            "name": plotly_text(labels[output], 18),
            "x": found.at,
            "y": found.values[:, output].tolist(),
            "line": {"color": series_colour(output) if len(outputs) > 1 else BLUE, "width": 2.5},
            "marker": {"size": 10},
        }
        for output in outputs
    ]
    x_axis = {
        "title": {"text": plotly_text(name), "standoff": 6},
        "type": "linear" if column.kind == "number" else column.kind,
    }
    y_axis = {"tickformat": ".0%", "range": [-0.05, 1.05]} if isinstance(model.encoder.targets, ClassTarget) else {}
    title = plotly_text(labels[outputs[0]]) if len(outputs) == 1 else "chance of each class"
    return still_figure(theme, traces, x_axis, y_axis | {"title": {"text": title, "standoff": 6}})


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
