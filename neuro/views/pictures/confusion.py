"""The confusion matrix, as counts and as SVG."""

import unicodedata
from typing import NamedTuple

import numpy as np

from neuro.data.encoder import ClassTarget, class_indices
from neuro.data.names import distinct_names
from neuro.network.graph import Network
from neuro.views import svg
from neuro.views.palette import BLUE, ORANGE
from neuro.views.pictures.scene import Sample, Scene
from neuro.views.text.scores import count_confusions
from neuro.words import counted, shortened

_MAX_CLASSES_SIDE_BY_SIDE = 3
_MAX_CLASSES_WITH_ZEROS = 6
_SMALLEST_COUNTED_CELL = 15
_GAP = 12
_LABEL_SIZE, _SMALLEST_LABEL_SIZE = 11.5, 7
_LINE_HEIGHT = 1.3
_LABEL_SHARE = 0.27
"""The most of the picture's shorter side that a class's name may take."""
_TITLE_ROOM, _AXIS_TITLE_ROOM = 28, 26


class _Layout(NamedTuple):
    """The size of each matrix, and how its classes are labelled. Too many classes get no labels."""

    side: float
    labels: list[str]
    font_size: float
    left_room: float
    bottom_room: float
    are_turned: bool
    """Whether the columns' labels are too wide for their cells, and so read upwards."""


def confusion_counts(network: Network, sample: Sample, n_classes: int) -> np.ndarray:
    """Return how many rows of each true class, down, get each predicted class, across."""
    return count_confusions(class_indices(sample.targets), network.predict(sample.rows), n_classes)


def confusion_matrices(network: Network, scene: Scene, size: tuple[float, float]) -> list[str]:
    """Return the SVG parts of the training and the test matrix, side by side. Many classes leave room only for one."""
    target = scene.problem.encoder.targets
    assert isinstance(target, ClassTarget)
    samples = scene.counted if len(target.classes) <= _MAX_CLASSES_SIDE_BY_SIDE else scene.counted[-1:]
    layout = _lay_out(target.classes, len(samples), size)
    side = layout.side
    margin = _AXIS_TITLE_ROOM + layout.left_room
    left = margin + (size[0] - margin - len(samples) * (side + _GAP)) / 2
    top = (size[1] + _TITLE_ROOM - side - layout.bottom_room - _AXIS_TITLE_ROOM) / 2
    cell = side / len(target.classes)
    parts = [_turned_text("true", left - margin + 10, top + side / 2, "middle", opacity=0.7)]
    for row, label in enumerate(layout.labels):
        parts.append(svg.text(label, left - 6, top + (row + 0.5) * cell, "end", font_size=layout.font_size))
    for index, sample in enumerate(samples):
        matrix = _matrix(confusion_counts(network, sample, len(target.classes)), target.classes, sample, layout)
        parts.append(svg.element("g", matrix, transform=f"translate({left + index * (side + _GAP):.1f} {top:.1f})"))
    return parts


def _lay_out(classes: tuple[str, ...], n_matrices: int, size: tuple[float, float]) -> _Layout:
    def side_beside(left_room: float, bottom_room: float) -> float:
        across = (size[0] - _AXIS_TITLE_ROOM - left_room) / n_matrices - _GAP
        return min(across, size[1] - _TITLE_ROOM - bottom_room - _AXIS_TITLE_ROOM)

    labels = _fitted_labels(classes, _LABEL_SHARE * min(size))
    room = _LABEL_SIZE * max(map(_width, labels)) + 6
    side = side_beside(room, 18)
    if room <= side / len(classes):
        return _Layout(side, labels, _LABEL_SIZE, room, 18, are_turned=False)
    side = side_beside(room, room)
    font_size = min(_LABEL_SIZE, side / len(classes) / _LINE_HEIGHT)
    if font_size >= _SMALLEST_LABEL_SIZE:
        return _Layout(side, labels, font_size, room, room, are_turned=True)
    return _Layout(side_beside(0, 0), [], 0, 0, 0, are_turned=False)


def _fitted_labels(classes: tuple[str, ...], room: float) -> list[str]:
    """Each name, shortened until it fits. Names that then look the same are numbered."""
    labels = []
    for name in classes:
        most = min(len(name), 30)
        while most > 3 and _LABEL_SIZE * _width(shortened(name, most)) > room:
            most -= 1
        labels.append(shortened(name, most))
    return distinct_names(labels)


def _width(words: str) -> float:
    """Return about how many font sizes wide some text is, in a wide font."""
    width = 0.0
    for character in words:
        if character in "MWmw…@%" or unicodedata.east_asian_width(character) in "WF":
            width += 1
        else:
            width += 0.75 if character.isupper() else 0.6
    return width


def _turned_text(words: str, x: float, y: float, anchor: str, **attributes: float) -> str:
    return svg.text(words, 0, 0, anchor, transform=f"translate({x:.1f} {y:.1f}) rotate(-90)", **attributes)


def _matrix(counts: np.ndarray, classes: tuple[str, ...], sample: Sample, layout: _Layout) -> str:
    side = layout.side
    cell = side / len(classes)
    title = f"{sample.name.capitalize()} rows" if sample.is_whole else f"{sample.name.capitalize()} sample"
    count_size = min(22, 4 + cell / 3.4, 0.92 * cell / _width(f"{counts.max():,}"))
    parts = [
        svg.text(title, side / 2, -14, font_weight=600, font_size=min(svg.FONT_SIZE, (side + _GAP) / _width(title))),
        svg.text("predicted", side / 2, side + layout.bottom_room + 12, opacity=0.7),
        svg.element("rect", width=side, height=side, rx=4, fill="currentColor", fill_opacity=0.04),
    ]
    names = [shortened(name, 60) for name in classes]
    least_shown = 0 if len(classes) <= _MAX_CLASSES_WITH_ZEROS else 1
    for true, predicted in np.argwhere(counts >= least_shown).tolist():
        count = int(counts[true, predicted])
        x, y = predicted * cell, true * cell
        opacity = 0.12 + 0.55 * (count / counts[true].sum()) ** 0.6 if count else 0
        colour = BLUE if true == predicted else ORANGE
        box = {"x": x + 0.03 * cell, "y": y + 0.03 * cell, "width": 0.94 * cell, "height": 0.94 * cell, "rx": cell / 16}
        tip = f"{counted(count, 'row')}\ntrue: {names[true]}\npredicted: {names[predicted]}"
        shapes = [svg.element("rect", fill=colour, fill_opacity=opacity, **box)]
        if cell >= _SMALLEST_COUNTED_CELL:
            style = {"font_size": count_size, "opacity": 1 if count else 0.4}
            shapes.append(svg.text(f"{count:,}", x + cell / 2, y + cell / 2, "middle", **style))
        parts.append(svg.element("g", *shapes, data_tip=tip))
    for column, label in enumerate(layout.labels):
        if layout.are_turned:
            parts.append(_turned_text(label, (column + 0.5) * cell, side + 6, "end", font_size=layout.font_size))
        else:
            parts.append(svg.text(label, (column + 0.5) * cell, side + 11, font_size=layout.font_size))
    return "".join(parts)
