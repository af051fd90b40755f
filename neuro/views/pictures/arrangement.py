"""Where a picture's plots and its legend go, and the axes that a scene gives them."""

from collections.abc import Sequence

import numpy as np

from neuro.data.encoder import NumberInput, Scale
from neuro.views import svg
from neuro.views.pictures.plot import Axis, Plot
from neuro.views.pictures.scene import Scene
from neuro.words import shortened

Size = tuple[float, float]

TOP, BOTTOM = 24, 36
_LEFT, _RIGHT = 52, 12


def whole_plot(size: Size, x: Axis, y: Axis) -> Plot:
    """Return a plot that fills a picture, less its margins."""
    return Plot(_LEFT, TOP, size[0] - _LEFT - _RIGHT, size[1] - TOP - BOTTOM, x, y)


def square_plots(scene: Scene, size: Size, count: int) -> list[Plot]:
    """Return roughly square plots over a scene's two inputs, side by side."""
    room = size[1] - TOP - BOTTOM
    width = min((size[0] - _LEFT) / count - _RIGHT, 1.15 * room)
    titles_height = 32 if count > 1 else 0
    height = min(room - titles_height, 1.4 * width)
    left = max(_LEFT, (size[0] + _LEFT / 2 - count * (width + _RIGHT)) / 2)
    top = TOP + (room - height) / 2
    axes = input_axis(scene, 0), input_axis(scene, 1)
    return [Plot(left + index * (width + _RIGHT), top, width, height, *axes) for index in range(count)]


def input_axis(scene: Scene, index: int) -> Axis:
    """Return the axis of one of a scene's inputs, in its column's units."""
    column: NumberInput = scene.axes[index]
    low, high = column.decode(scene.extents[index]).tolist()
    return Axis(column.name, low, high, is_date=column.is_date)


def curve_values(scene: Scene) -> np.ndarray:
    """Return where a curve is drawn along the one input, in its column's units."""
    return scene.axes[0].decode(scene.curve_inputs)


def target_axis(scale: Scale, prefix: str = "") -> Axis:
    """Return the axis of a target, a little wider than its training range."""
    return Axis(prefix + scale.name, *scale.from_unit(np.array([-0.15, 1.15])).tolist())


def legend(key: Sequence[tuple[str, str]], size: Size, scene: Scene | None = None) -> str:
    """Return a line of as many names and colours as fit. Given a scene with test rows, it explains their ring too."""
    entries = [(shortened(name, 16), colour, "none") for name, colour in key]
    if scene and len(scene.drawn) > 1:
        entries.insert(min(len(entries), 3), ("test row", "none", "currentColor"))
    parts = []
    x = float(_LEFT)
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
