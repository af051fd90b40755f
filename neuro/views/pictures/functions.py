"""One neuron's curve, for a weight and a bias."""

import math

import numpy as np

from neuro.network.activations import Activation
from neuro.views import svg
from neuro.views.pictures.plot import Axis, Plot

INPUTS = np.linspace(-4, 4, 161)
_HEIGHT = 2.0
_CELL_WIDTH, _CELL_HEIGHT = 140, 112
_COLUMNS = 7


def neuron_curve(activation: Activation, weight: float, bias: float) -> np.ndarray:
    """Return a neuron's output at each of `INPUTS`."""
    return activation.formula(np, weight * INPUTS + bias)


def function_gallery(activations: tuple[Activation, ...], weight: float, bias: float) -> str:
    """Return an SVG grid of these functions' curves."""
    cells = []
    for place, activation in enumerate(activations):
        row, column = divmod(place, _COLUMNS)
        shift = f"translate({column * _CELL_WIDTH} {row * _CELL_HEIGHT})"
        cells.append(svg.element("g", _cell(activation, weight, bias), transform=shift))
    n_rows = math.ceil(len(activations) / _COLUMNS)
    label = f"Every function, with weight {weight:g} and bias {bias:g}"
    return svg.document(_COLUMNS * _CELL_WIDTH, n_rows * _CELL_HEIGHT, *cells, label=label)


def _cell(activation: Activation, weight: float, bias: float) -> str:
    x_axis = Axis("", INPUTS[0], INPUTS[-1])
    y_axis = Axis("", -_HEIGHT, 1.6 * _HEIGHT)
    plot = Plot(10, 24, _CELL_WIDTH - 20, _CELL_HEIGHT - 32, x_axis, y_axis)
    outputs = neuron_curve(activation, weight, bias)
    branches = svg.unbroken_stretches((outputs > y_axis.low) & (outputs < y_axis.high))
    curve = "".join(svg.line_path(*plot.place(INPUTS[branch], outputs[branch])) for branch in branches)
    [zero_x], [zero_y] = plot.place(np.zeros(1), np.zeros(1))
    axes = f"M{plot.left} {zero_y:.1f}h{plot.width}M{zero_x:.1f} {plot.top}v{plot.height}"
    return (
        svg.text(activation.label, _CELL_WIDTH / 2, 14, font_weight=600)
        + svg.stroke(axes, "currentColor", 1, stroke_opacity=0.18)
        + svg.stroke(curve, activation.colour, 3, stroke_linejoin="round")
    )
