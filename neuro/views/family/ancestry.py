"""One step of a champion's line as SVG: its two networks side by side, above a strip of the whole line."""

from itertools import groupby
from textwrap import wrap

import numpy as np

from neuro.data.encoder import Encoder
from neuro.views import svg
from neuro.views.diagram.difference import Difference
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.marks import CHANGED, GAINED, LOST, Marks, badge
from neuro.views.family.steps import Line
from neuro.views.palette import GREY, species_colour
from neuro.views.pictures.plot import Axis, Plot

_HEADING_HEIGHT = 18
_STRIP_HEIGHT = 84
_SMALLEST_WIDTH, _SMALLEST_TALL_WIDTH = 860, 600
_GAP = 28
_SMALL = 11
_TICK_WIDTH = 70
_MOST_DOTTED_STEPS = 120


def ancestry_picture(
    line: Line, step: int, encoder: Encoder, size: tuple[float, float], *, is_figure: bool = False
) -> str:
    """Return a step's picture. A figure stands alone, so it also has the step's words and the functions' colours."""
    is_tall = size[1] > size[0]
    width, height = size = svg.widened(size, _SMALLEST_TALL_WIDTH if is_tall else _SMALLEST_WIDTH)
    changes = line.difference(step)
    room = height - _STRIP_HEIGHT
    box = (width, room / 2 - _HEADING_HEIGHT) if is_tall else ((width - _GAP) / 2, room - _HEADING_HEIGHT)
    before_signs, after_signs = _signs(changes)

    def side(index: int, x: float, y: float, key: str) -> str:
        network, other, signs = changes.after, changes.before, after_signs
        if index < step:
            network, other, signs = other, network, before_signs
        drawn = diagram(network, encoder, box, marks=Marks(signs=signs, has_key=is_figure), beside=other)
        heading = svg.text(_heading(line, index), x + box[0] / 2, y + _HEADING_HEIGHT / 2, font_weight=600)
        return svg.element("g", heading, svg.placed(drawn, x, y + _HEADING_HEIGHT, *box), data_key=key)

    if not step:
        parts = [side(0, (width - box[0]) / 2, 0, "after")]
    elif is_tall:
        parts = [side(step - 1, 0, 0, "before"), side(step, 0, room / 2, "after")]
    else:
        arrow = svg.text("→", width / 2, _HEADING_HEIGHT / 2, font_size=18, data_key="arrow")
        parts = [side(step - 1, 0, 0, "before"), arrow, side(step, box[0] + _GAP, 0, "after")]
    parts.append(_strip(line, step, size))
    if is_figure:
        for words in wrap(f"{line.sentence(step)} {line.birth(step)}", int(width / svg.CHARACTER_WIDTH)):
            height += _HEADING_HEIGHT
            parts.append(svg.text(words, width / 2, height - 6))
    return svg.document(width, height, *parts, label=line.sentence(step))


def _signs(changes: Difference) -> tuple[dict[str, str], dict[str, str]]:
    """What goes is marked on the ancestor, what comes on its descendant, and a change of function on both."""
    changed = dict.fromkeys(map(str, changes.changed_nodes), CHANGED)
    lost = [*map(str, changes.lost_nodes + changes.cut_off_nodes), *(f"{a}-{b}" for a, b in changes.lost_links)]
    gained = [*map(str, changes.gained_nodes + changes.revived_nodes), *(f"{a}-{b}" for a, b in changes.gained_links)]
    return changed | dict.fromkeys(lost, LOST), changed | dict.fromkeys(gained, GAINED)


def _heading(line: Line, index: int) -> str:
    ancestor = line.ancestors[index]
    facts = [line.moment(index), f"training {line.metric.name} {line.metric.text(ancestor.score)}"]
    if ancestor.species:
        facts.append(f"species {ancestor.species}")
    if index == len(line.ancestors) - 1:
        facts.append("champion")
    return " · ".join(facts)


def _strip(line: Line, step: int, size: tuple[float, float]) -> str:
    """Ancestors are evenly spaced, however far apart their births were, so that each can be picked."""
    ancestors, count = line.ancestors, len(line.ancestors)
    scores = np.array([ancestor.score for ancestor in ancestors])
    levels = np.log10(np.maximum(scores, 1e-12)) if line.metric.scale == "ratio" else scores
    low, high = float(levels.min()), float(levels.max())
    across, up = Axis("", -0.5, count - 0.5), Axis("", low, high) if high > low else Axis("", low - 1, high + 1)
    plot = Plot(62, size[1] - _STRIP_HEIGHT + 24, size[0] - 72, _STRIP_HEIGHT - 52, across, up)
    x, y = plot.place(np.arange(count), levels)
    slot, bottom = plot.width / count, plot.top + plot.height
    is_sheltered = np.array([bool(ancestor.sheltered_rank) for ancestor in ancestors])
    first = max(step - 1, 0)
    tall = {"y": plot.top - 6, "height": plot.height + 16}
    stride = int(_TICK_WIDTH / slot) + 1
    parts = [
        svg.element("rect", x=x[first] - 4, width=x[step] - x[first] + 8, rx=3, fill=GREY, opacity=0.4, **tall),
        svg.stroke(svg.line_path(x, y), "currentColor", 1.4, stroke_linejoin="round"),
        svg.stroke(svg.dots_path(x, y) if count <= _MOST_DOTTED_STEPS else "", "currentColor", 4),
        _shelter_marks(x[is_sheltered], y[is_sheltered]),
        svg.element("g", *_species_bar(line, plot.left, slot, bottom + 6)),
        svg.text(line.metric.text(scores.max()), plot.left - 6, y.min(), "end"),
        svg.text(line.metric.text(scores.min()) if high > low else "", plot.left - 6, bottom, "end"),
        svg.element("g", *(svg.text(f"{line.generations[n]:,}", x[n], bottom + 18) for n in range(0, count, stride))),
        _key(line, plot.left, plot.top - 15, size[0], has_sheltered=bool(is_sheltered.any())),
        svg.element("rect", x=plot.left, width=plot.width, fill="none", pointer_events="all", class_="strip", **tall),
    ]
    return svg.element("g", *parts, font_size=_SMALL, data_key="strip")


def _shelter_marks(x: np.ndarray, y: np.ndarray) -> str:
    path = "".join(f"M{left:.1f} {top - 4.5:.1f}l4.5 4.5-4.5 4.5-4.5-4.5z" for left, top in zip(x, y, strict=True))
    return svg.element("path", d=path, fill=svg.PAPER, stroke="currentColor", stroke_width=1.4)


def _species_bar(line: Line, left: float, slot: float, y: float) -> list[str]:
    parts = []
    for species, members in groupby(ancestor.species for ancestor in line.ancestors):
        width = slot * len(list(members))
        if species:
            parts.append(svg.element("rect", x=left, y=y, width=width, height=4, fill=species_colour(species)))
        left += width
    return parts


def _key(line: Line, left: float, y: float, width: float, *, has_sheltered: bool) -> str:
    noun = line.recipe.algorithm_info.generation_noun
    parts = [svg.text(f"Each ancestor's training {line.metric.name}, over its {noun}", left, y, "start")]
    x = width - 215
    if has_sheltered:
        parts.append(_shelter_marks(np.array([x - 78]), np.array([y])))
        parts.append(svg.text("sheltered", x - 68, y, "start"))
    for sign, word, offset in ((GAINED, "gained", 0), (LOST, "lost", 66), (CHANGED, "new function", 118)):
        parts += [badge(sign, x + offset, y), svg.text(word, x + offset + 11, y, "start")]
    return svg.element("g", *parts, opacity=0.8)
