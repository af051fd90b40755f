"""The network diagram, as SVG. Each part has a `data-key` that follows it as it evolves, and a `data-tip`."""

import numpy as np

from neuro.data.encoder import Encoder
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.rows import BIAS, Rows
from neuro.views import svg
from neuro.views.diagram.edges import MAX_ANIMATED_EDGES, Link, dashes, draw_edges, strongest_links
from neuro.views.diagram.layout import Layout, Structure, lay_out
from neuro.views.diagram.marks import Marks
from neuro.views.diagram.nodes import draw_inputs, draw_nodes, label_margins
from neuro.views.palette import BLUE, GREY, ORANGE
from neuro.views.text.summary import size_text
from neuro.words import counted

_MAX_UNFOLDED_INPUTS = 12
_LEGEND_WIDTH = 210
_LEGEND_FONT_SIZE = 11
_RECURRENT_WIDTH = 150
_KEY_LINE_HEIGHT = 18


def diagram(
    network: Network,
    encoder: Encoder,
    size: tuple[float, float],
    rows: Rows | None = None,
    marks: Marks | None = None,
    *,
    beside: Network | None = None,
) -> str:
    """Return a network's diagram as SVG. With rows, each node's tip gives the range of its output on them.

    Two networks that are each drawn `beside` the other have what they share in the same places.
    """
    marks = marks or Marks()
    links = strongest_links(network)
    ids = network.node_ids.tolist()
    input_labels = _shown_inputs(encoder, links)
    output_labels = dict(zip(ids[-network.n_outputs :], marks.output_labels or encoder.targets.labels, strict=True))
    structure = _structure(network, encoder, links)
    placed = structure.joined(_structure(beside, encoder, strongest_links(beside))) if beside else structure
    layout = lay_out(placed, size, label_margins(encoder.input_labels, list(output_labels.values())))

    function_labels = {node: ACTIVATIONS[code].label for node, code in zip(ids, network.functions, strict=True)}
    names = input_labels | function_labels | dict(marks.names) | output_labels
    edges = draw_edges(links, layout, names, input_labels, marks)
    inputs = draw_inputs(network, layout, input_labels, marks)
    nodes = draw_nodes(network, rows, layout, output_labels, marks)
    motion = "gliding" if len(links) <= MAX_ANIMATED_EDGES else None
    key, key_height = _function_key(network, layout, size, is_shown=marks.has_key)
    return svg.document(
        layout.width,
        layout.height + (key_height if marks.has_key else 0),
        svg.element("g", *edges, data_key="edges", class_=motion),
        svg.element("g", *inputs, *nodes, data_key="nodes", class_=motion),
        _legend(layout, size, _note(network, structure, marks)),
        key,
        label=f"A network with {size_text(network)}",
    )


def _structure(network: Network, encoder: Encoder, links: list[Link]) -> Structure:
    ids = network.node_ids.tolist()
    return Structure(
        inputs=tuple(_shown_inputs(encoder, links)),
        hidden=tuple(ids[: -network.n_outputs]),
        outputs=tuple(ids[-network.n_outputs :]),
        edges=tuple(sorted((link.source, link.target) for link in links)),
    )


def _shown_inputs(encoder: Encoder, links: list[Link]) -> dict[int, str]:
    """Labels by slot. Of many inputs, only those with a connection are shown."""
    labels = dict(enumerate(encoder.input_labels, start=1))
    if len(labels) <= _MAX_UNFOLDED_INPUTS:
        return labels
    sources = {link.source for link in links}
    return {slot: label for slot, label in labels.items() if slot in sources}


def _note(network: Network, structure: Structure, marks: Marks) -> str:
    notes = []
    if marks.shared.intersection(network.node_ids.tolist()):
        notes.append("dashed ring: serves other outputs too")
    if n_folded := network.n_inputs - len(structure.inputs):
        notes.append(f"{counted(n_folded, 'input')} without a connection not shown")
    n_edges = np.count_nonzero(network.sources != BIAS)
    if len(structure.edges) < n_edges:
        notes.append(f"the strongest {len(structure.edges):,} of {n_edges:,} connections shown")
    return "; ".join(notes)


def _legend(layout: Layout, size: tuple[float, float], note: str) -> str:
    width = _LEGEND_WIDTH + (_RECURRENT_WIDTH if layout.arcs else 0)
    fits_beside = width + svg.text_width(note, _LEGEND_FONT_SIZE) < size[0]
    parts = [
        svg.stroke("M8 0h16", BLUE, 3),
        svg.text("positive", 30, 0, "start"),
        svg.stroke("M80 0h16", ORANGE, 3),
        svg.text("negative", 102, 0, "start"),
        svg.element("circle", cx=160, r=3.5, fill=GREY),
        svg.text("bias", 168, 0, "start"),
        svg.text(note, size[0] - 8, 0, "end") if fits_beside else svg.text(note, 8, -13, "start"),
    ]
    if layout.arcs:
        parts.append(svg.stroke("M204 0h18", GREY, 2, stroke_dasharray=dashes(2)))
        parts.append(svg.text("from the step before", 228, 0, "start"))
    growth = layout.width / size[0]
    transform = f"translate(0 {layout.height - 9 * growth:.1f}) scale({growth:.2f})"
    return svg.element("g", *parts, transform=transform, font_size=_LEGEND_FONT_SIZE, opacity=0.75, data_key="legend")


def _function_key(network: Network, layout: Layout, size: tuple[float, float], *, is_shown: bool) -> tuple[str, float]:
    """The key to the nodes' colours below the canvas, and its height. A page hides it until it is downloaded."""
    parts = []
    x, y = 8.0, _KEY_LINE_HEIGHT / 2
    for code in sorted(set(network.functions.tolist())):
        activation = ACTIVATIONS[code]
        width = 24 + svg.text_width(activation.label, _LEGEND_FONT_SIZE)
        if x + width > size[0]:
            x, y = 8, y + _KEY_LINE_HEIGHT
        parts.append(svg.element("circle", cx=x + 5, cy=y, r=5, fill=activation.colour))
        parts.append(svg.text(activation.label, x + 14, y, "start", opacity=0.75))
        x += width
    growth = layout.width / size[0]
    placement = {"transform": f"translate(0 {layout.height:.1f}) scale({growth:.2f})", "data_key": "key"}
    key = svg.element("g", *parts, font_size=_LEGEND_FONT_SIZE, display=None if is_shown else "none", **placement)
    return key, growth * (y + _KEY_LINE_HEIGHT / 2)
