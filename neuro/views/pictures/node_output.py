"""What one node of a network puts out, as SVG."""

import numpy as np

from neuro.data.encoder import ClassTarget, class_indices
from neuro.network.activations import ACTIVATIONS, Activation
from neuro.network.graph import Network
from neuro.views import svg
from neuro.views.palette import diverging
from neuro.views.pictures.arrangement import (
    Size,
    curve_values,
    input_axis,
    legend,
    square_plots,
    target_axis,
    whole_plot,
)
from neuro.views.pictures.plot import DIVERGING_PALETTE, Axis, diverging_pixels, padded_axis
from neuro.views.pictures.scene import GRID_SIDE, Scene


def node_picture(network: Network, index: int, scene: Scene, size: Size) -> str:
    """Return the output of the node at this index: over the inputs if there are one or two, or against the target."""
    activation = ACTIVATIONS[network.functions[index]]
    title = f"output of this {activation.label} node"
    values = network.node_outputs(scene.grid if scene.axes else scene.drawn[0].rows)[:, index]
    if not scene.axes:
        parts = _against_target(values, scene, size, title, activation.colour)
    elif len(scene.axes) == 1:
        plot = whole_plot(size, input_axis(scene, 0), padded_axis(title, *_shown_range(values, activation)))
        parts = [plot.frame(), plot.line(curve_values(scene), values, activation.colour, 3.2)]
    else:
        parts = _heat_map(values, scene, size, *_shown_range(values, activation))
    return svg.document(*size, *parts, label=title)


def _shown_range(values: np.ndarray, activation: Activation) -> list[float]:
    """The few values near a pole would flatten all the others."""
    if activation.family == "poles":
        return np.quantile(values, [0.01, 0.99]).tolist()
    return [float(values.min()), float(values.max())]


def _heat_map(values: np.ndarray, scene: Scene, size: Size, low: float, high: float) -> list[str]:
    [plot] = square_plots(scene, size, 1)
    reach = max(abs(low), abs(high)) or 1
    pixels = diverging_pixels(values / reach).reshape(GRID_SIDE, GRID_SIDE)
    levels = [0]
    if low < 0:
        levels.insert(0, -1)
    if high > 0:
        levels.append(1)
    key = [(f"{level * reach:.3g}", diverging(level)) for level in levels]
    return [plot.image(pixels, DIVERGING_PALETTE), plot.frame(), legend(key, size)]


def _against_target(values: np.ndarray, scene: Scene, size: Size, title: str, colour: str) -> list[str]:
    sample = scene.drawn[0]
    targets = scene.problem.encoder.targets
    if isinstance(targets, ClassTarget):
        axis = Axis(f"true {targets.name}", -0.6, len(targets.classes) - 0.4, targets.classes)
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(sample.targets))
        x = class_indices(sample.targets) + jitter
    else:
        axis = target_axis(targets.columns[0], "true ")
        x = targets.columns[0].from_unit(sample.targets[:, 0])
    plot = whole_plot(size, axis, padded_axis(title, float(values.min()), float(values.max())))
    return [plot.frame(), plot.dots(x, values, colour, 4.5, is_test=False, opacity=0.7)]
