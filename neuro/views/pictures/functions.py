"""One neuron's curve, for a weight and a bias."""

import numpy as np

from neuro.network.activations import Activation
from neuro.views import svg
from neuro.views.pictures.plot import Axis, Plot

INPUTS = np.linspace(-4, 4, 161)
_HEIGHT = 2.0
_CELL = (140, 112)
_COLUMNS = 7


def neuron_curve(activation: Activation, weight: float, bias: float) -> np.ndarray:
    return activation.formula(np, weight * INPUTS + bias)


def function_gallery(activations: tuple[Activation, ...], weight: float, bias: float) -> str:
    cells = [
        svg.element(
            "g",
            _cell(own, weight, bias),
            transform=f"translate({place % _COLUMNS * _CELL[0]} {place // _COLUMNS * _CELL[1]})",
        )
        for place, own in enumerate(activations)
    ]
    height = _CELL[1] * -(-len(activations) // _COLUMNS)
    return svg.document(
        _COLUMNS * _CELL[0], height, *cells, label=f"Every function, with weight {weight:g} and bias {bias:g}"
    )


def _cell(activation: Activation, weight: float, bias: float) -> str:
    plot = Plot(
        10, 24, _CELL[0] - 20, _CELL[1] - 32, Axis("", INPUTS[0], INPUTS[-1]), Axis("", -_HEIGHT, 1.6 * _HEIGHT)
    )
    outputs, zero = neuron_curve(activation, weight, bias), plot.place(np.zeros(1), np.zeros(1))
    inside = np.flatnonzero((outputs > plot.y.low) & (outputs < plot.y.high))
    branches = np.split(inside, np.flatnonzero(np.diff(inside) > 1) + 1) if len(inside) else []
    curve = "".join(svg.line_path(*plot.place(INPUTS[branch], outputs[branch])) for branch in branches)
    axes = f"M{plot.left} {zero[1][0]:.1f}h{plot.width}M{zero[0][0]:.1f} {plot.top}v{plot.height}"
    return (
        svg.text(activation.label, _CELL[0] / 2, 14, font_weight=600)
        + svg.stroke(axes, "currentColor", 1, stroke_opacity=0.18)
        + svg.stroke(curve, activation.colour, 3, stroke_linejoin="round")
    )
