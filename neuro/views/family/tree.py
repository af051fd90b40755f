"""The species' tree as SVG: a band for each species from its founding to its death, as thick as it was large."""

from collections.abc import Mapping, Sequence

import numpy as np

from neuro.algorithms.population import Cause, SpeciesLife
from neuro.runs.snapshot import Snapshot
from neuro.views import svg
from neuro.views.charts.curves import species_sizes
from neuro.views.charts.figures import rounded_up
from neuro.views.family.species import CAUSES, Branch, Lives
from neuro.views.palette import CHAMPION, GREY, species_colour
from neuro.views.pictures.plot import Axis, Plot

SMALLEST_WIDTH = 740
"""The key needs this much."""

_TOP, _BOTTOM, _LEFT, _RIGHT = 22, 34, 56, 26
_SMALLEST_ROW, _LARGEST_ROW = 13, 34
_SMALL = 11
_DEATH_MARKS: dict[Cause, str] = {
    "stagnation": "M-3.5-3.5h7v7h-7z",
    "unfit": "M-4-4l8 8m0-8l-8 8",
    "absorbed": "M-4 0h8m-4-4l4 4-4 4",
}
_STAR = "M0-7l2.1 4.3 4.6.6-3.4 3.3.9 4.6L0 3.6-4.2 5.8l.9-4.6-3.4-3.3 4.6-.6z"


def most_branches(size: tuple[float, float]) -> int:
    """Return how many species a tree of this size has room for, besides the row of the others."""
    return max(int((size[1] - _TOP - _BOTTOM) / _SMALLEST_ROW) - 1, 3)


def species_tree(
    lives: Lives,
    branches: Sequence[Branch],
    snapshot: Snapshot,
    size: tuple[float, float],
    picked: int | None = None,
    cursor: int | None = None,
) -> str:
    """Return the tree. `picked` is a species to highlight, and `cursor` the generation that the timeline is on."""
    folded = lives.folded_text(branches)
    height = size[1] - _TOP - _BOTTOM
    row = min(height / (len(branches) + bool(folded)), _LARGEST_ROW)
    time = Axis("generation", 0, rounded_up(max(snapshot.generation + 1, 10)))
    plot = Plot(_LEFT, _TOP, size[0] - _LEFT - _RIGHT, height, time, Axis("", 0, 1))
    heights = {branch.life.id: _TOP + row * (index + 0.5) for index, branch in enumerate(branches)}
    sizes = species_sizes(snapshot)
    # The first species is often the whole population, and beside that the others would all be thin.
    largest = float(np.quantile([branch.life.largest_size for branch in branches], 0.85))
    rows = []
    for life, _ in branches:
        y = heights[life.id]
        end = snapshot.generation + 1 if life.died is None else life.died
        known = sizes.get(life.id) or {life.born: life.total_size // max(end - life.born, 1)}
        across = {"x": 2, "y": y - row / 2, "width": size[0] - 4, "height": row, "rx": 3}
        rows.append(
            svg.element(
                "g",
                svg.element("rect", fill=GREY, fill_opacity=0.22 if life.id == picked else 0, **across),
                svg.text(str(life.id), _LEFT - 12, y, "end", font_weight=700 if life.holds_champion else None),
                _band(life, end, {when: (count / largest) ** 0.5 for when, count in known.items()}, plot, y, row),
                _ending(life, _x(plot, end) + 8, y),
                data_choice=str(life.id),
                data_chosen="" if life.id == picked else None,
                data_tip=f"{lives.sentence(life)}\n{lives.fate(life)}",
            )
        )
    now = "" if cursor is None else f"M{_x(plot, cursor):.1f} {_TOP}v{height:.0f}"
    return svg.document(
        *size,
        svg.element("g", plot.frame(with_y=False), svg.stroke(now, "currentColor", 1), data_key="axis"),
        svg.element("g", *(_split(branch, lives, heights, plot) for branch in branches), data_key="splits"),
        svg.element("g", *rows, font_size=_SMALL, data_key="rows"),
        svg.text(
            folded, _LEFT + 6, _TOP + row * (len(branches) + 0.5), "start", font_size=12, opacity=0.8, data_key="rest"
        ),
        _key(),
        label=f"A tree of {len(branches)} species over the generations",
    )


def _x(plot: Plot, generation: float) -> float:
    return plot.left + plot.width * float(plot.x.share(generation))


def _band(life: SpeciesLife, end: int, thickness: Mapping[int, float], plot: Plot, y: float, row: float) -> str:
    """Not every generation's sizes are kept, so the first and last known ones reach to the band's ends."""
    known = list(thickness.values())
    x = np.array([_x(plot, generation) for generation in (life.born, *thickness, end)])
    half = 0.45 * row * np.array([known[0], *known, known[-1]]).clip(0.1, 1)
    outline = svg.line_path(np.concatenate([x, x[::-1]]), np.concatenate([y - half, (y + half)[::-1]]))
    colour = species_colour(life.id)
    return svg.element("path", d=f"{outline}Z", fill=colour, stroke=colour, stroke_linejoin="round")


def _split(branch: Branch, lives: Lives, heights: Mapping[int, float], plot: Plot) -> str:
    """A line from its parent's row. It is dotted from a remoter ancestor's, and a stub if none is shown."""
    life = branch.life
    if not life.parent:
        return ""
    x, y = _x(plot, life.born), heights[life.id]
    start = (x, y - 8)
    if branch.stem is not None:
        start = (min(x, _x(plot, lives.by_id[branch.stem].died or life.born)), heights[branch.stem])
    dashes = None if branch.stem == life.parent else "1 3"
    path = f"M{start[0]:.1f} {start[1]:.1f}H{x:.1f}V{y:.1f}"
    return svg.stroke(path, species_colour(life.id), 1.4, stroke_dasharray=dashes)


def _ending(life: SpeciesLife, x: float, y: float) -> str:
    if life.cause:
        return _death_mark(life.cause, x, y)
    return _star(x, y) if life.holds_champion else ""


def _death_mark(cause: Cause, x: float, y: float) -> str:
    return svg.stroke(_DEATH_MARKS[cause], "currentColor", 1.4, transform=f"translate({x:.1f} {y:.1f})")


def _star(x: float, y: float) -> str:
    return svg.element("path", d=_STAR, fill=CHAMPION, stroke="#1F2937", transform=f"translate({x:.1f} {y:.1f})")


def _key() -> str:
    x, y = _LEFT + 6.0, _TOP / 2 - 1
    parts = [_star(x, y), svg.text("the champion's", x + 11, y, "start")]
    parts.append(svg.text("Died:", x + 108, y, "start", font_weight=600))
    x += 148
    for cause, words in CAUSES.items():
        parts += [_death_mark(cause, x, y), svg.text(words, x + 10, y, "start")]
        x += 18 + svg.text_width(words, _SMALL)
    parts.append(svg.stroke(f"M{x:.0f} {y - 6}v12", "currentColor", 1.4, stroke_dasharray="1 3"))
    parts.append(svg.text("parent not shown", x + 8, y, "start"))
    return svg.element("g", *parts, font_size=_SMALL, opacity=0.85, data_key="legend")
