"""The network diagram, as SVG. Each part has a `data-key` that follows it as it evolves, and a `data-tip`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from neuro.data.encoder import Encoder
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.rows import BIAS, Rows
from neuro.views import svg
from neuro.views.diagram.icons import ICON_RADIUS, activation_disc
from neuro.views.diagram.layout import LARGEST_RADIUS, Layout, Structure, edge_path, lay_out
from neuro.views.palette import BLUE, GREY, ORANGE
from neuro.views.text.summary import size_text
from neuro.words import counted, shortened

MAX_DRAWN_EDGES = 600
"""A network with more shows only its strongest."""

_MAX_GLIDING_EDGES = 120
_MAX_UNFOLDED_INPUTS = 12
_LABEL_LENGTH = 22
_LEGEND_WIDTH = 210
_ROOMY_RADIUS = 15
_PALE = 0.35

Link = tuple[int, int, float, bool]  # The source's id, the target's id, the weight, and whether it is live.


@dataclass(frozen=True)
class Marks:
    """What the Inspect page adds. Nodes are given by id."""

    names: Mapping[int, str] = field(default_factory=dict)
    picked: str | None = None
    """The key of a node or an edge."""
    shared: frozenset[int] = frozenset()
    pictures: Mapping[int, str] = field(default_factory=dict)
    values: Mapping[int, float] = field(default_factory=dict)
    """One row's value at every slot. Edges then show what they carry."""
    output_labels: list[str] | None = None


def diagram(
    network: Network, encoder: Encoder, size: tuple[float, float], rows: Rows | None = None, marks: Marks | None = None
) -> str:
    """With rows, each node's tip gives the range of its output on them."""
    (links, n_edges), marks = _drawn_links(network), marks or Marks()
    labels = marks.output_labels or encoder.targets.labels
    fed = {source for source, *_ in links}
    input_labels = {
        slot: label
        for slot, label in enumerate(encoder.input_labels, start=1)
        if slot in fed or network.n_inputs <= _MAX_UNFOLDED_INPUTS
    }
    ids = network.node_ids.tolist()
    output_labels = dict(zip(ids[-network.n_outputs :], labels, strict=True))
    structure = Structure(
        tuple(input_labels),
        tuple(ids[: -network.n_outputs]),
        tuple(output_labels),
        tuple(sorted(link[:2] for link in links)),
    )
    output_lines = [line for label in labels for line in _lines(label)]
    margins = (_label_width(encoder.input_labels) + 16, 1.08 * _label_width(output_lines) + LARGEST_RADIUS + 14)
    layout = lay_out(structure, size, margins)

    names = input_labels | {node: ACTIVATIONS[code].label for node, code in zip(ids, network.functions, strict=True)}
    notes = [
        *["dashed ring: serves other outputs too"] * bool(marks.shared.intersection(ids)),
        *[f"{counted(network.n_inputs - len(input_labels), 'input')} without a connection not shown"]
        * (len(input_labels) < network.n_inputs),
        *[f"the strongest {len(links):,} of {n_edges:,} connections shown"] * (len(links) < n_edges),
    ]
    motion = "gliding" if len(links) <= _MAX_GLIDING_EDGES else None
    return svg.document(
        layout.width,
        layout.height,
        svg.element(
            "g",
            *_edges(links, layout, names | dict(marks.names) | output_labels, input_labels, marks),
            data_key="edges",
            class_=motion,
        ),
        svg.element(
            "g",
            *_inputs(input_labels, network, layout, marks),
            *_nodes(network, rows, layout, output_labels, marks),
            data_key="nodes",
            class_=motion,
        ),
        _legend(layout, size, "; ".join(notes)),
        label=f"A network with {size_text(network)}",
    )


def _drawn_links(network: Network) -> tuple[list[Link], int]:
    edges = np.flatnonzero(network.sources != BIAS)
    strongest = np.sort(edges[np.argsort(-abs(network.weights[edges]), kind="stable")[:MAX_DRAWN_EDGES]])
    columns = (
        network.slot_ids[network.sources],
        network.slot_ids[network.targets],
        network.weights,
        network.live_links,
    )
    return list(zip(*(column[strongest].tolist() for column in columns), strict=True)), len(edges)


def _lines(label: str) -> list[str]:
    """A long output label such as "diagnosis = malignant" takes two lines, to leave the width to the network."""
    name, equals, value = label.rpartition(" = ")
    return [name, f"= {value}"] if equals and len(label) > 10 else [label]


def _output_label(label: str, x: float) -> list[str]:
    lines = _lines(label)
    return [
        svg.text(shortened(line, _LABEL_LENGTH), x, 15 * (index - (len(lines) - 1) / 2), "start", font_weight=600)
        for index, line in enumerate(lines)
    ]


def _label_width(labels: list[str]) -> float:
    return svg.CHARACTER_WIDTH * min(max(map(len, labels)), _LABEL_LENGTH)


def _sign_colour(weight: float) -> str:
    return BLUE if weight >= 0 else ORANGE


def _edges(links: list[Link], layout: Layout, names: dict[int, str], inputs: dict[int, str], marks: Marks) -> list[str]:
    if marks.values:
        links = [(source, target, weight * marks.values[source], is_live) for source, target, weight, is_live in links]
    sizes = sorted(abs(weight) for _, _, weight, _ in links)
    typical_largest = max(sizes[len(sizes) * 9 // 10], 1e-6) if sizes else 1
    widest = 5.0 if len(links) < 30 else 3.4 if len(links) < 120 else 2.4
    edges = []
    for source, target, weight, is_live in links:
        waypoints = layout.waypoints((source, target))
        if source in inputs:
            waypoints = [layout.positions[source] if point is waypoints[0] else point for point in waypoints]
        path, strength = edge_path(waypoints), min((abs(weight) / typical_largest) ** 0.6, 1 if is_live else 0.25)
        colour, opacity = (_sign_colour(weight), 0.25 + 0.6 * strength) if is_live else (GREY, 0.25)
        tip = (
            f"{names[source]} → {names[target]}\n{'carries' if marks.values else 'weight'} {weight:.4g}"
            + "\nIt cannot affect an output." * (not is_live)
        )
        key = f"{source}-{target}"
        halo = "currentColor" if key == marks.picked else "none"
        edges.append(
            svg.element(
                "g",
                svg.stroke(path, colour, 0.7 + (widest - 0.7) * strength, stroke_opacity=opacity),
                svg.element(
                    "path",
                    d=path,
                    fill="none",
                    stroke=halo,
                    stroke_opacity=0.3,
                    stroke_width=9,
                    pointer_events="stroke",
                ),
                class_="edge flowing" if marks.values and is_live and len(links) <= _MAX_GLIDING_EDGES else "edge",
                data_key=key,
                data_tip=tip,
            )
        )
    return edges


def _placed(layout: Layout, node: int, *children: str, **attributes: object) -> str:
    x, y = layout.positions[node]
    return svg.element("g", *children, transform=f"translate({x:.1f} {y:.1f})", data_key=str(node), **attributes)


def _inputs(labels: dict[int, str], network: Network, layout: Layout, marks: Marks) -> list[str]:
    return [
        _placed(
            layout,
            slot,
            svg.element("circle", r=5, fill="currentColor"),
            svg.text(shortened(label, _LABEL_LENGTH), -11, 0, "end"),
            _value(marks.values.get(slot), 10, 0, "start"),
            class_="input",
            opacity=1 if network.live_slots[slot] else _PALE,
            data_tip=f"{label}\nAn input" + " that this network does not use" * (not network.live_slots[slot]),
        )
        for slot, label in labels.items()
    ]


def _nodes(
    network: Network, rows: Rows | None, layout: Layout, output_labels: dict[int, str], marks: Marks
) -> list[str]:
    values, radius = network.node_outputs(rows) if rows else np.zeros((1, len(network.functions))), layout.radius
    columns = (network.node_ids, network.functions, network.biases, values.min(axis=0), values.max(axis=0))
    nodes = []
    for index, (node, code, bias, low, high) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        activation, is_live = ACTIVATIONS[code], network.live_slots[network.first_node + index]
        label = output_labels.get(node)
        tip = [
            f"{activation.label}: {activation.text}" + (f" (output: {label})" if label else ""),
            "no bias" if math.isnan(bias) else f"bias {bias:.4g}",
            *[f"output always {low:.3g}" if low == high else f"output from {low:.3g} to {high:.3g}"] * bool(rows),
            *["It cannot affect an output."] * (not is_live),
        ]
        has_caption = radius > 13 and (not label or activation.name != "identity")
        name = "" if label else marks.names.get(node, "")
        caption = f"{name} {activation.label if has_caption else ''}".strip()
        body = (
            _face(code, radius, marks.pictures.get(node)),
            _bias_dot(bias, radius),
            svg.text("" if _value_is_on_face(radius, marks) else caption, 0, radius + 9, font_size=11, opacity=0.75),
            *_marks_on(node, radius, marks),
            *(_output_label(label, radius + 7) if label else ()),
        )
        nodes.append(
            _placed(
                layout,
                node,
                svg.element("circle", r=radius + 2, fill=svg.PAPER),
                svg.element("g", *body, opacity=1 if is_live else 1.7 * _PALE if activation.name == "zero" else _PALE),
                class_="node",
                data_function=activation.name,
                data_tip="\n".join(tip),
            )
        )
    return nodes


def _face(code: int, radius: float, picture: str | None) -> str:
    if picture is None:
        return svg.element("g", activation_disc(code), transform=f"scale({radius / ICON_RADIUS:.2f})")
    square = {"x": -1, "y": -1, "width": 2, "height": 2, "rx": 0.2}
    frame = svg.element("rect", fill="none", stroke=ACTIVATIONS[code].colour, stroke_width=0.16, **square)
    return svg.element(
        "g", svg.element("rect", fill=svg.PAPER, **square), picture, frame, transform=f"scale({radius:.2f})"
    )


def _marks_on(node: int, radius: float, marks: Marks) -> list[str]:
    ring = {"r": radius * (1.45 if marks.pictures else 1) + 3.5, "fill": "none", "stroke": "currentColor"}
    return [
        *[svg.element("circle", stroke_width=1.6, stroke_dasharray="4 3", class_="shared", **ring)]
        * (node in marks.shared),
        *[svg.element("circle", stroke_width=3, **ring)] * (str(node) == marks.picked),
        _value(marks.values.get(node), 0, 0 if _value_is_on_face(radius, marks) else -radius - 8, "middle"),
    ]


def _value_is_on_face(radius: float, marks: Marks) -> bool:
    """Crowded nodes leave no room between them."""
    return bool(marks.values) and radius < _ROOMY_RADIUS


def _value(value: float | None, x: float, y: float, anchor: str) -> str:
    if value is None:
        return ""
    outline = {"stroke": svg.PAPER, "stroke_width": 4, "paint_order": "stroke"}
    return svg.text(
        f"{value:.3g}" if abs(value) >= 5e-4 else "0", x, y, anchor, font_weight=700, class_="value", **outline
    )


def _bias_dot(bias: float, radius: float) -> str:
    size = 0 if math.isnan(bias) else radius * (0.16 + 0.03 * min(abs(bias), 4))
    offset = 0.74 * radius
    return svg.element(
        "circle", cx=-offset, cy=offset, r=size, fill=_sign_colour(bias), stroke=svg.PAPER, stroke_width=1.2
    )


def _legend(layout: Layout, size: tuple[float, float], note: str) -> str:
    fits_beside = _LEGEND_WIDTH + 0.8 * svg.CHARACTER_WIDTH * len(note) < size[0]
    parts = (
        svg.stroke("M8 0h16", BLUE, 3),
        svg.text("positive", 30, 0, "start"),
        svg.stroke("M80 0h16", ORANGE, 3),
        svg.text("negative", 102, 0, "start"),
        svg.element("circle", cx=160, r=3.5, fill=GREY),
        svg.text("bias", 168, 0, "start"),
        svg.text(note, size[0] - 8, 0, "end") if fits_beside else svg.text(note, 8, -13, "start"),
    )
    growth = layout.width / size[0]
    transform = f"translate(0 {layout.height - 9 * growth:.1f}) scale({growth:.2f})"
    return svg.element("g", *parts, transform=transform, font_size=11, opacity=0.75, data_key="legend")
