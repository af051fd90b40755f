"""Which columns a network leans on, how it responds to each, and where it errs."""

from typing import NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, Input, NumberInput
from neuro.data.problem import Problem
from neuro.network.graph import Network
from neuro.network.rows import tile_rows
from neuro.runs.model import Model
from neuro.views.charts.figures import Figure, plotly_text, still_figure
from neuro.views.palette import BLUE, GREY, Theme, series_colour
from neuro.views.pictures.scene import Scene

MOST_BARS = 15
_JUDGED_ROWS, _AVERAGED_ROWS = 2048, 128
_CURVE_POINTS, _MOST_LEVELS = 32, 12


class Response(NamedTuple):
    at: list
    values: np.ndarray  # A column for each output.


def importances(model: Model, problem: Problem) -> dict[str, float]:
    """How far the training error rises when one column is shuffled, largest first. Unused columns are left out."""
    inputs, targets = (array[:_JUDGED_ROWS] for array in problem.training)
    rows = tile_rows(inputs, targets, are_classes=problem.classifies)
    shuffled = tile_rows(inputs[np.random.default_rng(0).permutation(len(inputs))]).inputs
    error, rises = model.network.error(rows), {}
    for column, slots in model.used_inputs:
        place = np.s_[:, slots.start : slots.stop]
        kept, rows.inputs[place] = rows.inputs[place].copy(), shuffled[place]
        rises[column.name], rows.inputs[place] = model.network.error(rows) - error, kept
    return dict(sorted(rises.items(), key=lambda pair: -pair[1]))


def response(model: Model, problem: Problem, name: str) -> Response:
    """The mean prediction over some training rows, with this column set to each value in turn."""
    column, slots = next(pair for pair in model.encoder.slots if pair[0].name == name)
    at, settings = _settings(column, problem.training.inputs[:_JUDGED_ROWS, slots.start - 1])
    sample = problem.training.inputs[:_AVERAGED_ROWS]
    inputs = np.tile(sample, (len(at), 1))
    inputs[:, slots.start - 1 : slots.stop - 1] = settings.repeat(len(sample), axis=0)
    return Response(at, _shown_outputs(model, inputs).reshape(len(at), len(sample), -1).mean(axis=1))


def _settings(column: Input, encoded: np.ndarray) -> tuple[list, np.ndarray]:
    """Values as the user knows them, and their encodings."""
    if isinstance(column, NumberInput):
        steps = np.linspace(encoded.min(), encoded.max(), _CURVE_POINTS)
        values = column.decode(steps)
        return (values.astype("datetime64[s]").astype(str) if column.is_date else values).tolist(), steps[:, None]
    levels = (*column.levels, *column.unmarked)[:_MOST_LEVELS]
    return [plotly_text(level or "missing", 14) for level in levels], np.arange(len(levels))[:, None] == column.codes


def _shown_outputs(model: Model, inputs: np.ndarray) -> np.ndarray:
    """Targets in their units, or each class's probability. Without probabilities, whether it is chosen."""
    network, targets, rows = model.network, model.encoder.targets, tile_rows(inputs)
    if not isinstance(targets, ClassTarget):
        return targets.decode(network.outputs(rows))
    if network.rule in ("logistic", "softmax"):
        return network.probabilities(rows)[:, -network.n_outputs :]
    return np.eye(len(targets.classes))[network.predict(rows), -network.n_outputs :]


def importance_chart(rises: dict[str, float], classifies: bool, theme: Theme) -> Figure:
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
    x_axis = {"title": {"text": "rise in training error when shuffled"}, "tickformat": ".0%" if classifies else ".2~g"}
    y_axis = {"tickvals": places, "ticktext": list(map(plotly_text, names)), "range": [max(len(names), 5) - 0.5, -0.5]}
    return still_figure(theme, [bars], x_axis, y_axis | {"showgrid": False})


def response_chart(model: Model, found: Response, name: str, outputs: list[int], theme: Theme) -> Figure:
    column = next(column for column in model.encoder.inputs if column.name == name)
    labels, is_category = model.encoder.targets.labels, column.kind == "category"
    traces = [
        {
            "type": "scatter",
            "mode": "markers" if is_category else "lines",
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
        "type": {"number": "linear"}.get(column.kind, column.kind),
    }
    y_axis = {"tickformat": ".0%", "range": [-0.05, 1.05]} if isinstance(model.encoder.targets, ClassTarget) else {}
    title = plotly_text(labels[outputs[0]]) if len(outputs) == 1 else "chance of each class"
    return still_figure(theme, traces, x_axis, y_axis | {"title": {"text": title, "standoff": 6}})


def residual_chart(network: Network, scene: Scene, output: int, theme: Theme) -> Figure:
    targets, traces = scene.problem.encoder.targets, []
    assert not isinstance(targets, ClassTarget)
    scale = targets.columns[output]
    for sample in scene.drawn:
        predicted = scale.from_unit(network.outputs(sample.rows)[:, output])
        residuals = scale.from_unit(sample.targets[:, output]) - predicted
        marker = {"size": 5, "color": BLUE if sample.name == "test" else GREY, "opacity": 0.7}
        points = {"x": predicted.tolist(), "y": residuals.tolist(), "marker": marker}
        traces.append({"type": "scatter", "mode": "markers", "name": sample.name, **points})
    x_axis = {"title": {"text": f"predicted {plotly_text(scale.name)}"}}
    y_axis = {"title": {"text": "true − predicted"}, "zeroline": True, "zerolinecolor": GREY}
    return still_figure(theme, traces, x_axis, y_axis, showlegend=True, legend={"orientation": "h", "y": 1.1})
