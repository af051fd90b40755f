"""A diagram's edges. Width shows a weight's size, and colour its sign."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from neuro.network.graph import Network
from neuro.network.rows import BIAS
from neuro.views import svg
from neuro.views.diagram.layout import Layout, edge_path
from neuro.views.diagram.marks import Marks
from neuro.views.palette import GREY, sign_colour

MAX_DRAWN_EDGES = 600
"""A network with more shows only its strongest."""
MAX_ANIMATED_EDGES = 120

_THINNEST = 0.7


class Link(NamedTuple):
    """A connection that is drawn. Its ends are ids."""

    source: int
    target: int
    weight: float
    is_live: bool


def strongest_links(network: Network) -> list[Link]:
    """Return the connections to draw, in the network's order. Biases are drawn on their nodes instead."""
    candidates = np.flatnonzero(network.sources != BIAS)
    by_strength = np.argsort(-abs(network.weights[candidates]), kind="stable")
    drawn = np.sort(candidates[by_strength[:MAX_DRAWN_EDGES]])
    sources = network.slot_ids[network.sources[drawn]].tolist()
    targets = network.slot_ids[network.targets[drawn]].tolist()
    return list(map(Link, sources, targets, network.weights[drawn].tolist(), network.live_links[drawn].tolist()))


def draw_edges(
    links: list[Link], layout: Layout, names: Mapping[int, str], inputs: Container[int], marks: Marks
) -> list[str]:
    """Return an SVG group for each link. With `marks.values`, each shows what it carries in place of its weight."""
    if marks.values:
        links = [link._replace(weight=link.weight * marks.values[link.source]) for link in links]
    large_weight = _large_weight(links)
    widest = _widest(len(links))
    is_flowing = bool(marks.values) and len(links) <= MAX_ANIMATED_EDGES
    edges = []
    for link in links:
        key = f"{link.source}-{link.target}"
        path = edge_path(layout.waypoints((link.source, link.target), from_centre=link.source in inputs))
        edges.append(
            svg.element(
                "g",
                _line(path, link, large_weight, widest),
                _halo(path, is_picked=key == marks.picked),
                class_="edge flowing" if is_flowing and link.is_live else "edge",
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


def _line(path: str, link: Link, large_weight: float, widest: float) -> str:
    strength = min((abs(link.weight) / large_weight) ** 0.6, 1 if link.is_live else 0.25)
    width = _THINNEST + (widest - _THINNEST) * strength
    if not link.is_live:
        return svg.stroke(path, GREY, width, stroke_opacity=0.25)
    return svg.stroke(path, sign_colour(link.weight), width, stroke_opacity=0.25 + 0.6 * strength)


def _halo(path: str, *, is_picked: bool) -> str:
    """A wide band that catches the pointer. It shows only on the picked edge."""
    colour = "currentColor" if is_picked else "none"
    return svg.element(
        "path", d=path, fill="none", stroke=colour, stroke_opacity=0.3, stroke_width=9, pointer_events="stroke"
    )


def _tip(link: Link, names: Mapping[int, str], quantity: str) -> str:
    lines = [f"{names[link.source]} → {names[link.target]}", f"{quantity} {link.weight:.4g}"]
    if not link.is_live:
        lines.append("It cannot affect an output.")
    return "\n".join(lines)
