"""Small pictures: an activation's curve on its colour, and a data set's thumbnail."""

from functools import cache
from typing import NamedTuple

import numpy as np

from neuro.data.choice import DataChoice
from neuro.data.encoder import class_indices
from neuro.network.activations import ACTIVATIONS
from neuro.views import svg
from neuro.views.palette import BLUE, diverging, series_colour, text_colour_on

ICON_RADIUS = 16
_POLE_HEIGHT = 4.0
_THUMBNAIL_SIDE = 44
_THUMBNAIL_ROWS = 250


class _Dots(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    colour: str


@cache
def activation_disc(code: int) -> str:
    """Return a function's curve on a disc of its colour, of radius `ICON_RADIUS` around the origin."""
    activation = ACTIVATIONS[code]
    x = np.linspace(-1, 1, 60)
    y = activation.formula(np, x * activation.reach)
    visible = abs(y) < (_POLE_HEIGHT if activation.family == "poles" else np.inf)
    low, high = y[visible].min(), y[visible].max()
    height = (y - (low + high) / 2) / ((high - low) / 2 or 1)
    branches = svg.unbroken_stretches(visible)
    curve = "".join(svg.line_path(10 * x[branch], -7 * height[branch]) for branch in branches)
    dashes = "0.1 4" if low == high else None
    return svg.element("circle", r=ICON_RADIUS, fill=activation.colour) + svg.stroke(
        curve, text_colour_on(activation.colour), 2, stroke_linejoin="round", stroke_dasharray=dashes
    )


def activation_icon(code: int) -> str:
    """Return a function's disc as an SVG document."""
    centred = svg.element("g", activation_disc(code), transform=f"translate({ICON_RADIUS} {ICON_RADIUS})")
    return svg.document(2 * ICON_RADIUS, 2 * ICON_RADIUS, centred, label=ACTIVATIONS[code].label)


@cache
def thumbnail(name: str) -> str:
    """Return a small SVG of a built-in table's training rows.

    It shows the targets against the one input, or else a flat view of the inputs coloured by the target.
    """
    choice = DataChoice(name)
    problem = choice.problem(seed=0)
    inputs, targets = (array[:_THUMBNAIL_ROWS] for array in problem.training)
    if inputs.shape[1] == 1:
        groups = _curve_dots(inputs[:, 0], targets)
    elif problem.classifies:
        groups = _class_dots(inputs, targets)
    else:
        groups = _level_dots(inputs, targets[:, 0])
    points = np.concatenate([np.column_stack([dots.x, dots.y]) for dots in groups])
    low = points.min(axis=0)
    span = np.ptp(points, axis=0)
    are_few = len(inputs) < 10
    margin = 11 if are_few else 4
    room = _THUMBNAIL_SIDE - 2 * margin
    paths = []
    for dots in groups:
        x = margin + room * (dots.x - low[0]) / span[0]
        y = _THUMBNAIL_SIDE - margin - room * (dots.y - low[1]) / span[1]
        paths.append(svg.stroke(svg.dots_path(x, y), dots.colour, 12 if are_few else 2.4))
    return svg.document(_THUMBNAIL_SIDE, _THUMBNAIL_SIDE, *paths, label=choice.label)


def _curve_dots(x: np.ndarray, targets: np.ndarray) -> list[_Dots]:
    """Two targets lie one above the other."""
    if targets.shape[1] == 1:
        return [_Dots(x, targets[:, 0], BLUE)]
    lower, upper = 0.45 * targets.T
    return [_Dots(x, lower, BLUE), _Dots(x, upper + 0.55, series_colour(0))]


def _class_dots(inputs: np.ndarray, targets: np.ndarray) -> list[_Dots]:
    x, y = _flat_view(inputs, None).T
    classes = class_indices(targets)
    return [_Dots(x[classes == index], y[classes == index], series_colour(index)) for index in np.unique(classes)]


def _level_dots(inputs: np.ndarray, target: np.ndarray) -> list[_Dots]:
    x, y = _flat_view(inputs, target).T
    levels = np.rint(4 * target)
    return [_Dots(x[levels == level], y[levels == level], diverging(level / 2 - 1)) for level in np.unique(levels)]


def _flat_view(inputs: np.ndarray, target: np.ndarray | None) -> np.ndarray:
    """Two coordinates for each row. Many inputs give a linear fit against the target, or else their main components."""
    if inputs.shape[1] == 2:
        return inputs
    if inputs.shape[1] == 3:
        return inputs[:, :2] + 0.4 * inputs[:, 2:]
    centred = inputs - inputs.mean(axis=0)
    if target is not None:
        return np.column_stack([centred @ np.linalg.lstsq(centred, target - target.mean())[0], target])
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
