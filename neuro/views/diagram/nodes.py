"""A diagram's inputs and nodes, with their labels."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.rows import BIAS, Rows
from neuro.views import svg
from neuro.views.diagram.icons import ICON_RADIUS, activation_disc
from neuro.views.diagram.layout import LARGEST_RADIUS, Layout
from neuro.views.diagram.marks import Marks, badge
from neuro.views.palette import sign_colour
from neuro.words import shortened

_LABEL_LENGTH = 24
_LINE_HEIGHT = 16
_CAPTION_SIZE, _SMALLEST_CAPTION_SIZE = 11, 8
_BOLD_GROWTH = 1.15
_CAPTIONED_RADIUS = 13
_ROOMY_RADIUS = 15
_PALE = 0.35


class _Node(NamedTuple):
    id: int
    code: int
    bias: float
    """NaN if it has none."""
    is_live: bool
    output_label: str | None
    output_range: tuple[float, float] | None


def label_margins(input_labels: Sequence[str], output_labels: Sequence[str]) -> tuple[float, float]:
    """Return the room that the labels need at the left and at the right."""
    output_lines = [line for label in output_labels for line in _lines(label)]
    return _label_width(input_labels) + 16, _BOLD_GROWTH * _label_width(output_lines) + LARGEST_RADIUS + 14


def draw_inputs(network: Network, layout: Layout, labels: Mapping[int, str], marks: Marks) -> list[str]:
    """Return an SVG group for each input that has a label."""
    groups = []
    for slot, label in labels.items():
        is_live = network.live_slots[slot]
        description = "An input" if is_live else "An input that this network does not use"
        groups.append(
            _placed(
                layout,
                slot,
                svg.element("circle", r=5, fill="currentColor"),
                svg.text(shortened(label, _LABEL_LENGTH), -11, 0, "end"),
                _value(marks.values.get(slot), 10, 0, "start"),
                class_="input",
                opacity=1 if is_live else _PALE,
                data_tip=f"{label}\n{description}",
            )
        )
    return groups


def draw_nodes(
    network: Network, rows: Rows | None, layout: Layout, output_labels: Mapping[int, str], marks: Marks
) -> list[str]:
    """Return an SVG group for each hidden node and each output."""
    ids = network.node_ids.tolist()
    nodes = map(
        _Node,
        ids,
        network.functions.tolist(),
        network.biases.tolist(),
        network.live_slots[network.first_node :].tolist(),
        map(output_labels.get, ids),
        _output_ranges(network, rows),
    )
    return [_draw_node(node, layout, marks) for node in nodes]


def _output_ranges(network: Network, rows: Rows | None) -> list[tuple[float, float] | None]:
    if not rows:
        return [None] * len(network.functions)
    values = network.node_outputs(rows)
    return list(zip(values.min(axis=0).tolist(), values.max(axis=0).tolist(), strict=True))


def _draw_node(node: _Node, layout: Layout, marks: Marks) -> str:
    radius = layout.radius
    # Crowded nodes leave no room between them, so a value then covers the node's face.
    value_is_on_face = bool(marks.values) and radius < _ROOMY_RADIUS
    caption = "" if value_is_on_face else _caption(node, layout, marks)
    body = [
        _face(node.code, radius, marks.pictures.get(node.id)),
        _bias_dot(node.bias, radius),
        svg.text(caption, 0, radius + 9, font_size=_caption_size(caption, layout), opacity=0.75),
        *_rings(node.id, radius, marks),
        _value(marks.values.get(node.id), 0, 0 if value_is_on_face else -radius - 8, "middle"),
    ]
    if node.output_label:
        body += _output_label(node.output_label, radius + 7)
    return _placed(
        layout,
        node.id,
        svg.element("circle", r=radius + 2, fill=svg.PAPER),
        svg.element("g", *body, opacity=_opacity(node)),
        badge(marks.signs.get(str(node.id)), 0.6 * radius, -radius - 3),
        badge(marks.signs.get(f"{BIAS}-{node.id}"), -0.74 * radius - 10, 0.74 * radius + 3),
        class_="node",
        data_function=ACTIVATIONS[node.code].name,
        data_tip=_tip(node),
    )


def _placed(layout: Layout, node: int, *children: str, **attributes: object) -> str:
    x, y = layout.positions[node]
    return svg.element("g", *children, transform=f"translate({x:.1f} {y:.1f})", data_key=str(node), **attributes)


def _opacity(node: _Node) -> float:
    if node.is_live:
        return 1
    return 1.7 * _PALE if ACTIVATIONS[node.code].name == "zero" else _PALE


def _caption(node: _Node, layout: Layout, marks: Marks) -> str:
    """A hidden node's name, and the function's if there is room for it."""
    activation = ACTIVATIONS[node.code]
    words = []
    if not node.output_label:
        words.append(marks.names.get(node.id, ""))
    is_plain_output = node.output_label and activation.name == "identity"
    fits = _caption_size(" ".join([*words, activation.label]), layout) >= _SMALLEST_CAPTION_SIZE
    if layout.radius > _CAPTIONED_RADIUS and fits and not is_plain_output:
        words.append(activation.label)
    return " ".join(words).strip()


def _caption_size(caption: str, layout: Layout) -> float:
    """A caption is no wider than its column, so that it never meets the next column's."""
    return min(_CAPTION_SIZE, layout.column_gap / svg.text_width(caption or " ", 1))


def _tip(node: _Node) -> str:
    activation = ACTIVATIONS[node.code]
    heading = f"{activation.label}: {activation.text}"
    if node.output_label:
        heading += f" (output: {node.output_label})"
    lines = [heading, "no bias" if math.isnan(node.bias) else f"bias {node.bias:.4g}"]
    if node.output_range:
        low, high = node.output_range
        lines.append(f"output always {low:.3g}" if low == high else f"output from {low:.3g} to {high:.3g}")
    if not node.is_live:
        lines.append("It cannot affect an output.")
    return "\n".join(lines)


def _rings(node: int, radius: float, marks: Marks) -> list[str]:
    # A picture is square, so a ring has to clear its corners.
    inner_radius = radius * 1.45 if marks.pictures else radius
    ring = {"r": inner_radius + 3.5, "fill": "none", "stroke": "currentColor"}
    rings = []
    if node in marks.shared:
        rings.append(svg.element("circle", stroke_width=1.6, stroke_dasharray="4 3", class_="shared", **ring))
    if str(node) == marks.picked or str(node) in marks.signs:
        rings.append(svg.element("circle", stroke_width=3, **ring))
    return rings


def _face(code: int, radius: float, picture: str | None) -> str:
    if picture is None:
        return svg.element("g", activation_disc(code), transform=f"scale({radius / ICON_RADIUS:.2f})")
    square = {"x": -1, "y": -1, "width": 2, "height": 2, "rx": 0.2}
    frame = svg.element("rect", fill="none", stroke=ACTIVATIONS[code].colour, stroke_width=0.16, **square)
    return svg.element(
        "g", svg.element("rect", fill=svg.PAPER, **square), picture, frame, transform=f"scale({radius:.2f})"
    )


def _value(value: float | None, x: float, y: float, anchor: str) -> str:
    if value is None:
        return ""
    outline = {"stroke": svg.PAPER, "stroke_width": 4, "paint_order": "stroke"}
    number = f"{value:.3g}" if abs(value) >= 5e-4 else "0"
    return svg.text(number, x, y, anchor, font_weight=700, class_="value", **outline)


def _bias_dot(bias: float, radius: float) -> str:
    size = 0 if math.isnan(bias) else radius * (0.16 + 0.03 * min(abs(bias), 4))
    offset = 0.74 * radius
    return svg.element(
        "circle", cx=-offset, cy=offset, r=size, fill=sign_colour(bias), stroke=svg.PAPER, stroke_width=1.2
    )


def _lines(label: str) -> list[str]:
    """A long output label such as "diagnosis = malignant" takes two lines, to leave the width to the network."""
    name, equals, value = label.rpartition(" = ")
    return [name, f"= {value}"] if equals and len(label) > 10 else [label]


def _output_label(label: str, x: float) -> list[str]:
    lines = _lines(label)
    return [
        svg.text(
            shortened(line, _LABEL_LENGTH), x, _LINE_HEIGHT * (index - (len(lines) - 1) / 2), "start", font_weight=600
        )
        for index, line in enumerate(lines)
    ]


def _label_width(labels: Sequence[str]) -> float:
    return max(svg.text_width(shortened(label, _LABEL_LENGTH)) for label in labels)
