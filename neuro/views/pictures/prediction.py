"""What a network predicts, as SVG."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro.data.encoder import ClassTarget, Scale, class_indices
from neuro.network.graph import Network
from neuro.views import svg
from neuro.views.palette import BLUE, GREY, ORANGE, channels, diverging, series_colour
from neuro.views.pictures.arrangement import (
    BOTTOM,
    TOP,
    Size,
    curve_values,
    input_axis,
    legend,
    square_plots,
    target_axis,
    whole_plot,
)
from neuro.views.pictures.confusion import confusion_matrices
from neuro.views.pictures.plot import DIVERGING_PALETTE, Axis, Plot, diverging_pixels, rounded_outward
from neuro.views.pictures.scene import GRID_SIDE, Sample, Scene
from neuro.words import shortened

_MAX_PLOTS = 3
_GAP = 8
_SHADES = 7


def prediction(network: Network, scene: Scene, size: Size, *, against_truth: bool = False) -> str:
    """Return a picture of the predictions: over the inputs if there are one or two, and else against the truth.

    The second kind needs rows, and is empty if the scene has none.
    """
    classifies = scene.problem.classifies
    n_axes = 0 if against_truth else len(scene.axes)
    if n_axes == 1 and network.n_outputs <= _MAX_PLOTS:
        draw = _curves
        label = "The predicted curve over the data" if scene.drawn else "The predicted curve"
    elif n_axes == 2 and (classifies or network.n_outputs <= _MAX_PLOTS):
        draw = _class_map if classifies else _heat_maps
        label = "A heat map of the prediction under the data" if scene.drawn else "A heat map of the prediction"
    elif not scene.counted:
        return ""
    elif classifies:
        draw = confusion_matrices
        label = "True classes against predicted classes"
    elif scene.hides_rows:
        draw = _error_counts
        label = "How many rows have an error of each size"
    else:
        draw = _predicted_against_true
        label = "Predicted against true values"
    return svg.document(*size, *draw(network, scene, size), label=label)


def _curves(network: Network, scene: Scene, size: Size) -> list[str]:
    """A plot for each target, one above the other, each in its column's units."""
    targets = scene.problem.encoder.targets
    outputs = network.probabilities(scene.grid) if network.rule == "softmax" else network.outputs(scene.grid)
    scales = [Scale(label, 0, 1) for label in targets.labels] if isinstance(targets, ClassTarget) else targets.columns
    pitch = (size[1] - TOP - BOTTOM + _GAP) / len(scales)
    # A few training rows would be lost among many test rows, so they are then drawn last, large and in colour.
    are_few = len(scene.drawn) > 1 and len(scene.drawn[0].inputs) < len(scene.drawn[1].inputs) / 2
    samples = scene.drawn[::-1] if are_few else scene.drawn
    key = [("prediction", BLUE)]
    if samples:
        key.append(("training row", ORANGE if are_few else GREY))
    parts = [legend(key, size, scene)]
    for index, scale in enumerate(scales):
        y_axis = target_axis(scale)
        if scene.hides_rows:
            y_axis = Axis(y_axis.title, *rounded_outward(y_axis.low, y_axis.high))
        plot = whole_plot(size, input_axis(scene, 0), y_axis)
        plot = replace(plot, top=TOP + index * pitch, height=pitch - _GAP)
        parts.append(plot.frame(with_x=index == len(scales) - 1))
        for sample in samples:
            x = scene.axes[0].decode(sample.inputs[:, 0])
            y = scale.from_unit(sample.targets[:, index])
            colour, dot_size = _dot_style(sample, stresses_training=are_few)
            parts.append(plot.dots(x, y, colour, dot_size, is_test=sample.is_test, opacity=0.7))
        parts.append(plot.line(curve_values(scene), scale.from_unit(outputs[:, index]), BLUE))
    return parts


def _dot_style(sample: Sample, *, stresses_training: bool) -> tuple[str, float]:
    if not stresses_training:
        return GREY, 4
    return (svg.PAPER, 3) if sample.is_test else (ORANGE, 7)


def _class_map(network: Network, scene: Scene, size: Size) -> list[str]:
    targets = scene.problem.encoder.targets
    assert isinstance(targets, ClassTarget)
    outputs = network.outputs(scene.grid).reshape(GRID_SIDE, GRID_SIDE, -1)
    [plot] = square_plots(scene, size, 1)
    colours = [series_colour(index) for index in range(len(targets.classes))]
    if network.n_outputs == 1:
        # Outputs just either side of the threshold are different labels, so they get visibly different colours.
        levels = 2 * outputs[..., 0] - 1
        image = plot.image(diverging_pixels(np.where(levels > 0, 0.2, -0.2) + 0.8 * levels), DIVERGING_PALETTE)
    else:
        image = plot.image(outputs.argmax(axis=2), np.array([[*channels(colour), 95] for colour in colours]))
    dots = [_shaded_dots(plot, scene, sample, class_indices(sample.targets), colours) for sample in scene.drawn]
    return [image, plot.frame(), *dots, legend(list(zip(targets.classes, colours, strict=True)), size, scene)]


def _heat_maps(network: Network, scene: Scene, size: Size) -> list[str]:
    """A plot for each target, side by side."""
    labels = scene.problem.encoder.targets.labels
    outputs = network.outputs(scene.grid).reshape(GRID_SIDE, GRID_SIDE, -1)
    colours = [diverging(level) for level in np.linspace(-1, 1, _SHADES)]
    name = shortened(labels[0], 12) if network.n_outputs == 1 else "target"
    parts = [legend([(f"low {name}", colours[0]), ("high", colours[-1])], size, scene)]
    for index, plot in enumerate(square_plots(scene, size, network.n_outputs)):
        parts.append(plot.image(diverging_pixels(2 * outputs[..., index] - 1), DIVERGING_PALETTE))
        parts.append(plot.frame(with_y=index == 0))
        for sample in scene.drawn:
            shades = np.rint((_SHADES - 1) * sample.targets[:, index].clip(0, 1))
            parts.append(_shaded_dots(plot, scene, sample, shades, colours))
        if network.n_outputs > 1:
            title = shortened(labels[index], int(plot.width / svg.CHARACTER_WIDTH))
            parts.append(svg.text(title, plot.left + plot.width / 2, plot.top - 9, font_weight=600))
    return parts


def _shaded_dots(plot: Plot, scene: Scene, sample: Sample, shades: np.ndarray, colours: Sequence[str]) -> str:
    """`shades` has each row's index into `colours`."""
    x, y = (column.decode(values) for column, values in zip(scene.axes, sample.inputs.T, strict=True))
    size = _dot_size(len(scene.drawn[0].inputs)) * min(1, plot.width / 240)
    return "".join(
        plot.dots(x[shades == shade], y[shades == shade], colour, size, is_test=sample.is_test)
        for shade, colour in enumerate(colours)
    )


def _dot_size(n_rows: int) -> float:
    if n_rows < 20:
        return 15
    return 5 if n_rows < 350 else 4


def _predicted_against_true(network: Network, scene: Scene, size: Size) -> list[str]:
    """One target keeps its units. Several share the axes, each scaled to its range."""
    targets = scene.problem.encoder.targets
    assert not isinstance(targets, ClassTarget)
    if len(targets.columns) == 1:
        scale = targets.columns[0]
        colours = [BLUE]
        key = []
    else:
        scale = Scale("share of each target's range", 0, 1)
        colours = [series_colour(index) for index in range(len(targets.columns))]
        key = list(zip(targets.labels, colours, strict=True))
    plot = whole_plot(size, target_axis(scale, "true "), target_axis(scale, "predicted "))
    ends = np.array([plot.x.low, plot.x.high])
    parts = [plot.frame(), plot.line(ends, ends, GREY, 1, stroke_dasharray="4 4")]
    for sample in scene.drawn:
        for colour, true, predicted in zip(colours, sample.targets.T, network.outputs(sample.rows).T, strict=True):
            x, y = scale.from_unit(true), scale.from_unit(predicted)
            parts.append(plot.dots(x, y, colour, 4, is_test=sample.is_test, opacity=0.6))
    return [*parts, legend(key, size, scene)]


def _error_counts(network: Network, scene: Scene, size: Size) -> list[str]:
    """A histogram over all targets, whose outer bars hold every larger error too."""
    sample = scene.counted[-1]
    errors = 100 * np.nan_to_num(network.outputs(sample.rows) - sample.targets).clip(-0.5, 0.5)
    counts, edges = np.histogram(errors, 21, (-52.5, 52.5))
    across = Axis("predicted minus true, in % of the target's range", edges[0], edges[-1])
    x, y = edges.repeat(2), np.pad(100 * counts.repeat(2) / errors.size, 1)
    top = next(top for top in (25, 50, 100) if y.max() <= top)
    plot = whole_plot(size, across, Axis(f"% of the {sample.name} rows", 0, top))
    return [plot.frame(), svg.element("path", d=svg.line_path(*plot.place(x, y)), fill=BLUE, fill_opacity=0.7)]
