"""Small pictures: an activation's curve on its colour, and a data set's thumbnail."""

from functools import cache

import numpy as np

from neuro.data.choice import DataChoice
from neuro.data.encoder import class_indices
from neuro.network.activations import ACTIVATIONS
from neuro.views import svg
from neuro.views.palette import BLUE, diverging, series_colour, text_colour_on

ICON_RADIUS = 16
_POLE_HEIGHT = 4.0


@cache
def activation_disc(code: int) -> str:
    """A disc of radius `ICON_RADIUS` around the origin."""
    activation = ACTIVATIONS[code]
    x = np.linspace(-1, 1, 60)
    y = activation.formula(np, x * activation.reach)
    visible = abs(y) < (_POLE_HEIGHT if activation.family == "poles" else np.inf)
    low, high = y[visible].min(), y[visible].max()
    height = (y - (low + high) / 2) / ((high - low) / 2 or 1)
    branches = np.split(np.flatnonzero(visible), np.flatnonzero(np.diff(np.flatnonzero(visible)) > 1) + 1)
    curve = "".join(svg.line_path(10 * x[branch], -7 * height[branch]) for branch in branches)
    dashes = "0.1 4" if low == high else None
    return svg.element("circle", r=ICON_RADIUS, fill=activation.colour) + svg.stroke(
        curve, text_colour_on(activation.colour), 2, stroke_linejoin="round", stroke_dasharray=dashes
    )


def activation_icon(code: int) -> str:
    centred = svg.element("g", activation_disc(code), transform=f"translate({ICON_RADIUS} {ICON_RADIUS})")
    return svg.document(2 * ICON_RADIUS, 2 * ICON_RADIUS, centred, label=ACTIVATIONS[code].label)


@cache
def thumbnail(name: str) -> str:
    """The training rows: targets against the one input, or else a flat view of the inputs coloured by the target."""
    choice = DataChoice(name)
    problem = choice.problem(seed=0)
    inputs, targets = (array[:250] for array in problem.training)
    if inputs.shape[1] == 1:
        colours = [BLUE, series_colour(0)]
        groups = [(inputs[:, 0], target * (1 - 0.55 * (targets.shape[1] > 1)) + 0.55 * index, colours[index])
                  for index, target in enumerate(targets.T)]  # fmt: skip
    else:
        x, y = _flat_view(inputs, None if problem.classifies else targets[:, 0]).T
        shades = class_indices(targets) if problem.classifies else np.rint(4 * targets[:, 0])
        colour = series_colour if problem.classifies else lambda shade: diverging(shade / 2 - 1)
        groups = [(x[shades == shade], y[shades == shade], colour(shade)) for shade in np.unique(shades)]
    everything = np.concatenate([np.column_stack(group[:2]) for group in groups])
    low, span = everything.min(axis=0), np.ptp(everything, axis=0)
    dot, margin = (12, 11) if len(inputs) < 10 else (2.4, 4)
    room = 44 - 2 * margin
    paths = [
        svg.stroke(
            svg.dots_path(margin + room * (x - low[0]) / span[0], 44 - margin - room * (y - low[1]) / span[1]),
            colour,
            dot,
        )
        for x, y, colour in groups
    ]
    return svg.document(44, 44, *paths, label=choice.label)


def _flat_view(inputs: np.ndarray, target: np.ndarray | None) -> np.ndarray:
    if inputs.shape[1] == 2:
        return inputs
    if inputs.shape[1] == 3:
        return inputs[:, :2] + 0.4 * inputs[:, 2:]
    centred = inputs - inputs.mean(axis=0)
    if target is not None:
        return np.column_stack([centred @ np.linalg.lstsq(centred, target - target.mean())[0], target])
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
