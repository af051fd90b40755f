"""A diagram's edges. Width shows a weight's size, and colour its sign. A recurrent one is a dashed arrow."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from neuro.network.graph import Network
from neuro.network.rows import BIAS
from neuro.views import svg
from neuro.views.diagram.arcs import Arc
from neuro.views.diagram.layout import Layout, edge_path
from neuro.views.diagram.marks import Marks, badge
from neuro.views.palette import GREY, sign_colour

MAX_DRAWN_EDGES = 600
"""A network with more shows only its strongest."""
MAX_ANIMATED_EDGES = 120

_THINNEST = 0.7
_WIDEST_ARC = 2.6
_MOST_PLAIN_ARCS = 20
"""Arcs share little room, so with more of them only the strongest stand out."""


class Link(NamedTuple):
    """A connection that is drawn. Its ends are ids, and a recurrent one's source is negated."""

    source: int
    target: int
    weight: float
    is_live: bool


def strongest_links(network: Network) -> list[Link]:
    """Return the connections to draw, in the network's order. Biases are drawn on their nodes instead."""
    candidates = np.flatnonzero(network.sources != BIAS)
    by_strength = np.argsort(-abs(network.weights[candidates]), kind="stable")
    drawn = np.sort(candidates[by_strength[:MAX_DRAWN_EDGES]])
    sources = network.source_ids[drawn].tolist()
    targets = network.slot_ids[network.targets[drawn]].tolist()
    return list(map(Link, sources, targets, network.weights[drawn].tolist(), network.live_links[drawn].tolist()))


def draw_edges(
    links: list[Link], layout: Layout, names: Mapping[int, str], inputs: Container[int], marks: Marks
) -> list[str]:
    """Return an SVG group for each link. With `marks.values`, each shows what it carries in place of its weight."""
    if marks.values:
        links = [link._replace(weight=link.weight * marks.values.get(link.source, 0)) for link in links]
    large_weight = _large_weight(links)
    widest = _widest(len(links))
    is_flowing = bool(marks.values) and len(links) <= MAX_ANIMATED_EDGES
    edges = []
    for link in links:
        key = f"{link.source}-{link.target}"
        strength = min((abs(link.weight) / large_weight) ** 0.6, 1 if link.is_live else 0.25)
        if arc := layout.arcs.get((link.source, link.target)):
            path = arc.path
            if len(layout.arcs) > _MOST_PLAIN_ARCS:
                strength **= 5
            line = _arrow(arc, *_style(link, strength, min(widest, _WIDEST_ARC)))
            kind = "edge recurrent"
            middle = arc.middle
        else:
            waypoints = layout.waypoints((link.source, link.target), from_centre=link.source in inputs)
            path = edge_path(waypoints)
            (x0, y0), (x1, y1) = waypoints[1:3] if (link.source, link.target) in layout.tracks else waypoints[2:]
            middle = ((x0 + x1) / 2, (y0 + y1) / 2)
            colour, width, opacity = _style(link, strength, widest)
            line = svg.stroke(path, colour, width, stroke_opacity=opacity)
            kind = "edge flowing" if is_flowing and link.is_live else "edge"
        edges.append(
            svg.element(
                "g",
                line,
                _halo(path, is_picked=key == marks.picked or key in marks.signs),
                badge(marks.signs.get(key), *middle),
                class_=kind,
                data_key=key,
                data_tip=_tip(link, names, "carries" if marks.values else "weight"),
            )
        )
    return edges


def _large_weight(links: list[Link]) -> float:
    """The size that gets the widest line. It is the ninth decile, so that one huge weight does not thin the rest."""
    if not links:
        return 1
    sizes = sorted(abs(link.weight) for link in links)
    return max(sizes[len(sizes) * 9 // 10], 1e-6)


def _widest(n_links: int) -> float:
    if n_links < 30:
        return 5.0
    return 3.4 if n_links < 120 else 2.4


def _style(link: Link, strength: float, widest: float) -> tuple[str, float, float]:
    """Return a line's colour, width and opacity. `strength` is from 0 to 1."""
    width = _THINNEST + (widest - _THINNEST) * strength
    if not link.is_live:
        return GREY, width, 0.25
    return sign_colour(link.weight), width, 0.25 + 0.6 * strength


def _arrow(arc: Arc, colour: str, width: float, opacity: float) -> str:
    line = svg.stroke(arc.path, colour, width, stroke_opacity=opacity, stroke_dasharray=dashes(width))
    return line + svg.element("path", d=arc.arrowhead(4 + 1.6 * width), fill=colour, fill_opacity=opacity)


def dashes(width: float) -> str:
    """Return the dash pattern of a recurrent edge. Round ends shorten the gaps of a wide line, so they grow with it."""
    return f"3 {2.5 + width:.1f}"


def _halo(path: str, *, is_picked: bool) -> str:
    """A wide band that catches the pointer. It shows only on the picked edge."""
    colour = "currentColor" if is_picked else "none"
    return svg.element(
        "path", d=path, fill="none", stroke=colour, stroke_opacity=0.3, stroke_width=9, pointer_events="stroke"
    )


def _tip(link: Link, names: Mapping[int, str], quantity: str) -> str:
    lines = [f"{names[abs(link.source)]} → {names[link.target]}", f"{quantity} {link.weight:.4g}"]
    if link.source < 0:
        lines.append("Recurrent: it carries the value from the step before.")
    if not link.is_live:
        lines.append("It cannot affect an output.")
    return "\n".join(lines)
