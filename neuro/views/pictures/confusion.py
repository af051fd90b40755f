"""The confusion matrix, as counts and as SVG."""

import numpy as np

from neuro.data.encoder import ClassTarget, class_indices
from neuro.network.graph import Network
from neuro.views import svg
from neuro.views.palette import BLUE, ORANGE
from neuro.views.pictures.scene import Sample, Scene
from neuro.views.text.scores import count_confusions
from neuro.words import shortened

_MAX_CLASSES_SIDE_BY_SIDE = 3
_MAX_CLASSES_WITH_ZEROS = 6
_SMALLEST_LABELLED_CELL = 15
_GAP = 12


def confusion_counts(network: Network, sample: Sample, n_classes: int) -> np.ndarray:
    """Return how many rows of each true class, down, get each predicted class, across."""
    return count_confusions(class_indices(sample.targets), network.predict(sample.rows), n_classes)


def confusion_matrices(network: Network, scene: Scene, size: tuple[float, float]) -> list[str]:
    """Return the SVG parts of the training and the test matrix, side by side. Many classes leave room only for one."""
    target = scene.problem.encoder.targets
    assert isinstance(target, ClassTarget)
    names = [shortened(name, 10) for name in target.classes]
    samples = scene.counted if len(names) <= _MAX_CLASSES_SIDE_BY_SIDE else scene.counted[-1:]
    margin = 28 + 0.88 * svg.CHARACTER_WIDTH * max(map(len, names))
    side = min((size[0] - margin) / len(samples) - _GAP, size[1] - 70)
    left = margin + (size[0] - margin - len(samples) * (side + _GAP)) / 2
    top = (size[1] - side) / 2 - 4
    cell = side / len(names)
    turned = f"translate({left - margin + 10:.1f} {top + side / 2:.1f}) rotate(-90)"
    parts = [svg.text("true", 0, 0, transform=turned, opacity=0.7)]
    if cell >= _SMALLEST_LABELLED_CELL:
        parts += [
            svg.text(name, left - 6, top + (row + 0.5) * cell, "end", font_size=11.5) for row, name in enumerate(names)
        ]
    for index, sample in enumerate(samples):
        matrix = _matrix(confusion_counts(network, sample, len(names)), target.classes, sample, side)
        parts.append(svg.element("g", matrix, transform=f"translate({left + index * (side + _GAP):.1f} {top:.1f})"))
    return parts


def _matrix(counts: np.ndarray, classes: tuple[str, ...], sample: Sample, side: float) -> str:
    cell = side / len(classes)
    is_labelled = cell >= _SMALLEST_LABELLED_CELL
    title = f"{sample.name.capitalize()} rows"
    if not sample.is_whole:
        title += " (a sample)"
    parts = [
        svg.text(title, side / 2, -14, font_weight=600),
        svg.text("predicted", side / 2, side + 28, opacity=0.7),
        svg.element("rect", width=side, height=side, rx=4, fill="currentColor", fill_opacity=0.04),
    ]
    least_shown = 0 if len(classes) <= _MAX_CLASSES_WITH_ZEROS else 1
    for true, predicted in np.argwhere(counts >= least_shown).tolist():
        count = int(counts[true, predicted])
        x, y = predicted * cell, true * cell
        opacity = 0.12 + 0.55 * (count / counts[true].sum()) ** 0.6 if count else 0
        colour = BLUE if true == predicted else ORANGE
        box = {"x": x + 0.03 * cell, "y": y + 0.03 * cell, "width": 0.94 * cell, "height": 0.94 * cell, "rx": cell / 16}
        parts.append(svg.element("rect", fill=colour, fill_opacity=opacity, **box))
        if is_labelled:
            style = {"font_size": min(22, 4 + cell / 3.4), "opacity": 1 if count else 0.4}
            parts.append(svg.text(f"{count:,}", x + cell / 2, y + cell / 2, "middle", **style))
    if is_labelled:
        room = max(int(cell / 5.2), 3)
        parts += [
            svg.text(shortened(name, room), (column + 0.5) * cell, side + 11, font_size=11.5)
            for column, name in enumerate(classes)
        ]
    return "".join(parts)
