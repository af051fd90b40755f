"""What a network predicts, or what one of its nodes puts out, as SVG."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neuro.data.encoder import ClassTarget, NumberInput, Scale, class_indices
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.views import svg
from neuro.views.palette import BLUE, GREY, ORANGE, channels, diverging, series_colour
from neuro.views.pictures.confusion import confusion_matrices
from neuro.views.pictures.plot import DIVERGING_PALETTE, Axis, Plot, diverging_pixels, padded_axis
from neuro.views.pictures.scene import GRID_SIDE, Sample, Scene
from neuro.words import shortened

Size = tuple[float, float]

_MAX_PLOTS = 3
_LEFT, _TOP, _RIGHT, _BOTTOM, _GAP = 52, 24, 12, 36, 8


def prediction(network: Network, scene: Scene, size: Size, *, against_truth: bool = False) -> str:
    """Over the inputs where they are one or two, unless `against_truth`."""
    classifies, n_axes = scene.problem.classifies, 0 if against_truth else len(scene.axes)
    if n_axes == 1 and network.n_outputs <= _MAX_PLOTS:
        parts, label = _curves(network, scene, size), "The predicted curve over the data"
    elif n_axes == 2 and (classifies or network.n_outputs <= _MAX_PLOTS):
        parts, label = _heat_maps(network, scene, size), "A heat map of the prediction under the data"
    elif classifies:
        parts, label = confusion_matrices(network, scene, size), "True classes against predicted classes"
    else:
        parts, label = _predicted_against_true(network, scene, size), "Predicted against true values"
    return svg.document(*size, *parts, label=label)


def node_picture(network: Network, index: int, scene: Scene, size: Size) -> str:
    """The output of the node at this index: over the inputs if there are one or two, and else against the target."""
    activation = ACTIVATIONS[network.functions[index]]
    title = f"output of this {activation.label} node"
    if not scene.axes:
        parts = _node_against_target(network, index, scene, size, title)
        return svg.document(*size, *parts, label=title)
    values = network.node_outputs(scene.grid)[:, index]
    low, high = (
        np.quantile(values, [0.01, 0.99]).tolist() if activation.family == "poles" else (values.min(), values.max())
    )
    if len(scene.axes) == 1:
        plot = _whole_plot(size, _input_axis(scene, 0), padded_axis(title, float(low), float(high)))
        parts = [plot.frame(), plot.line(_curve_inputs(scene), values, activation.colour, 3.2)]
    else:
        [plot], reach = _square_plots(scene, size, 1), max(abs(low), abs(high)) or 1
        pixels = diverging_pixels(values / reach).reshape(GRID_SIDE, GRID_SIDE)
        key = [
            (f"{level * reach:.3g}", diverging(level))
            for level in (-1, 0, 1)
            if level * (low if level < 0 else high) > 0 or not level
        ]
        parts = [plot.image(pixels, DIVERGING_PALETTE), plot.frame(), _legend(key, size)]
    return svg.document(*size, *parts, label=title)


def _whole_plot(size: Size, x: Axis, y: Axis) -> Plot:
    return Plot(_LEFT, _TOP, size[0] - _LEFT - _RIGHT, size[1] - _TOP - _BOTTOM, x, y)


def _square_plots(scene: Scene, size: Size, count: int) -> list[Plot]:
    height = size[1] - _TOP - _BOTTOM
    width = min((size[0] - _LEFT) / count - _RIGHT, 1.15 * height)
    height = min(height - 32 * (count > 1), 1.4 * width)
    left = max(_LEFT, (size[0] + _LEFT / 2 - count * (width + _RIGHT)) / 2)
    top = _TOP + (size[1] - _TOP - _BOTTOM - height) / 2
    axes = _input_axis(scene, 0), _input_axis(scene, 1)
    return [Plot(left + index * (width + _RIGHT), top, width, height, *axes) for index in range(count)]


def _input_axis(scene: Scene, index: int) -> Axis:
    column: NumberInput = scene.axes[index]
    low, high = column.decode(scene.extents[index]).tolist()
    return Axis(column.name, low, high, is_date=column.is_date)


def _curve_inputs(scene: Scene) -> np.ndarray:
    return scene.axes[0].decode(scene.curve_inputs)


def _target_scale(scene: Scene) -> Scale:
    """One target keeps its units. Several share an axis, each scaled to its range."""
    targets = scene.problem.encoder.targets
    assert not isinstance(targets, ClassTarget)
    return targets.columns[0] if len(targets.columns) == 1 else Scale("share of each target's range", 0, 1)


def _target_axis(scale: Scale, prefix: str = "") -> Axis:
    return Axis(prefix + scale.name, *scale.from_unit(np.array([-0.15, 1.15])).tolist())


def _target_colours(scene: Scene) -> list[tuple[str, str]]:
    labels = scene.problem.encoder.targets.labels
    return [(label, series_colour(index) if len(labels) > 1 else BLUE) for index, label in enumerate(labels)]


def _dot_size(scene: Scene) -> float:
    return 15 if len(scene.drawn[0].inputs) < 20 else 5 if len(scene.drawn[0].inputs) < 350 else 4


def _curves(network: Network, scene: Scene, size: Size) -> list[str]:
    """A plot for each target, one above the other, in its own units."""
    targets = scene.problem.encoder.targets
    outputs = network.probabilities(scene.grid) if network.rule == "softmax" else network.outputs(scene.grid)
    scales = [Scale(label, 0, 1) for label in targets.labels] if isinstance(targets, ClassTarget) else targets.columns
    pitch = (size[1] - _TOP - _BOTTOM + _GAP) / len(scales)
    # A few training rows would be lost among many test rows.
    are_few = len(scene.drawn[0].inputs) < len(scene.drawn[-1].inputs) / 2
    parts = [_legend([("prediction", BLUE), ("training row", ORANGE if are_few else GREY)], size, scene)]
    for index, scale in enumerate(scales):
        plot = _whole_plot(size, _input_axis(scene, 0), _target_axis(scale))
        plot = replace(plot, top=_TOP + index * pitch, height=pitch - _GAP)
        parts.append(plot.frame(with_x=index == len(scales) - 1))
        for sample in scene.drawn[::-1] if are_few else scene.drawn:
            x, y = scene.axes[0].decode(sample.inputs[:, 0]), scale.from_unit(sample.targets[:, index])
            style = (GREY, 4) if not are_few else (ORANGE, 7) if sample.name == "training" else (svg.PAPER, 3)
            parts.append(plot.dots(x, y, *style, is_test=sample.name == "test", opacity=0.7))
        parts.append(plot.line(_curve_inputs(scene), scale.from_unit(outputs[:, index]), BLUE))
    return parts


def _heat_maps(network: Network, scene: Scene, size: Size) -> list[str]:
    targets, outputs = scene.problem.encoder.targets, network.outputs(scene.grid).reshape(GRID_SIDE, GRID_SIDE, -1)
    if isinstance(targets, ClassTarget):
        [plot] = _square_plots(scene, size, 1)
        key = [(name, series_colour(index)) for index, name in enumerate(targets.classes)]
        if network.n_outputs == 1:
            # Outputs just either side of the threshold are different labels, so they get visibly different colours.
            levels = 2 * outputs[..., 0] - 1
            image = plot.image(diverging_pixels(np.where(levels > 0, 0.2, -0.2) + 0.8 * levels), DIVERGING_PALETTE)
        else:
            image = plot.image(outputs.argmax(axis=2), np.array([[*channels(colour), 95] for _, colour in key]))
        dots = [_shaded_dots(plot, scene, sample, class_indices(sample.targets), key) for sample in scene.drawn]
        return [image, plot.frame(), *dots, _legend(key, size, scene)]
    name = shortened(targets.labels[0], 12) if network.n_outputs == 1 else "target"
    shades = [
        (label, diverging(level))
        for label, level in zip((f"low {name}", "", "", "", "", "", "high"), np.linspace(-1, 1, 7), strict=True)
    ]
    parts = [_legend(shades[::6], size, scene)]
    for index, plot in enumerate(_square_plots(scene, size, network.n_outputs)):
        parts += [
            plot.image(diverging_pixels(2 * outputs[..., index] - 1), DIVERGING_PALETTE),
            plot.frame(with_y=not index),
        ]
        parts += [
            _shaded_dots(plot, scene, sample, np.rint(6 * sample.targets[:, index].clip(0, 1)), shades)
            for sample in scene.drawn
        ]
        if network.n_outputs > 1:
            title = shortened(targets.labels[index], int(plot.width / svg.CHARACTER_WIDTH))
            parts.append(svg.text(title, plot.left + plot.width / 2, plot.top - 9, font_weight=600))
    return parts


def _shaded_dots(plot: Plot, scene: Scene, sample: Sample, shades: np.ndarray, key: Sequence[tuple[str, str]]) -> str:
    x, y = (column.decode(values) for column, values in zip(scene.axes, sample.inputs.T, strict=True))
    size = _dot_size(scene) * min(1, plot.width / 240)
    return "".join(
        plot.dots(x[shades == shade], y[shades == shade], colour, size, is_test=sample.name == "test")
        for shade, (_, colour) in enumerate(key)
    )


def _predicted_against_true(network: Network, scene: Scene, size: Size) -> list[str]:
    scale, key = _target_scale(scene), _target_colours(scene)
    plot = _whole_plot(size, _target_axis(scale, "true "), _target_axis(scale, "predicted "))
    ends = np.array([plot.x.low, plot.x.high])
    parts = [plot.frame(), plot.line(ends, ends, GREY, 1, stroke_dasharray="4 4")]
    for sample in scene.drawn:
        for (_, colour), true, predicted in zip(key, sample.targets.T, network.outputs(sample.rows).T, strict=True):
            is_test = sample.name == "test"
            parts.append(
                plot.dots(scale.from_unit(true), scale.from_unit(predicted), colour, 4, is_test=is_test, opacity=0.6)
            )
    return [*parts, _legend(key if len(key) > 1 else [], size, scene)]


def _node_against_target(network: Network, index: int, scene: Scene, size: Size, title: str) -> list[str]:
    sample, targets = scene.drawn[0], scene.problem.encoder.targets
    if isinstance(targets, ClassTarget):
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(sample.targets))
        axis = Axis(f"true {targets.name}", -0.6, len(targets.classes) - 0.4, targets.classes)
        x = class_indices(sample.targets) + jitter
    else:
        axis, x = _target_axis(targets.columns[0], "true "), targets.columns[0].from_unit(sample.targets[:, 0])
    values = network.node_outputs(sample.rows)[:, index]
    plot = _whole_plot(size, axis, padded_axis(title, float(values.min()), float(values.max())))
    return [
        plot.frame(),
        plot.dots(x, values, ACTIVATIONS[network.functions[index]].colour, 4.5, is_test=False, opacity=0.7),
    ]


def _legend(key: Sequence[tuple[str, str]], size: Size, scene: Scene | None = None) -> str:
    """As many entries as fit on a line. Given a scene with test rows, it explains their ring too."""
    entries = [(shortened(name, 16), colour, "none") for name, colour in key]
    if scene and len(scene.drawn) > 1:
        entries.insert(min(len(entries), 3), ("test row", "none", "currentColor"))
    parts, x = [], float(_LEFT)
    for name, fill, ring in entries:
        width = 22 + 0.88 * svg.CHARACTER_WIDTH * len(name)
        if x + width > size[0]:
            break
        parts += [
            svg.element("circle", cx=x + 4, cy=11, r=4, fill=fill, stroke=ring),
            svg.text(name, x + 12, 11, "start"),
        ]
        x += width
    return svg.element("g", *parts, font_size=11.5)
