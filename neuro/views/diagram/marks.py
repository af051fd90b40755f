"""What a diagram shows beyond the network itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neuro.views import svg

GAINED, LOST, CHANGED = "+", "−", "f"


@dataclass(frozen=True)
class Marks:
    """The names, rings, pictures and values that are added to a diagram. Nodes are given by id."""

    names: Mapping[int, str] = field(default_factory=dict)
    picked: str | None = None
    """The key of a node or an edge."""
    shared: frozenset[int] = frozenset()
    signs: Mapping[str, str] = field(default_factory=dict)
    """By the key of a node, an edge or a bias, the sign of how it differs from another network."""
    pictures: Mapping[int, str] = field(default_factory=dict)
    values: Mapping[int, float] = field(default_factory=dict)
    """One row's value at every slot. Edges then show what they carry."""
    output_labels: list[str] | None = None
    has_key: bool = False
    """Whether the key to the functions' colours is shown. On a page, the tips do its job."""


def badge(sign: str | None, x: float, y: float) -> str:
    """Return a small disc with a sign on it, or nothing without a sign."""
    if not sign:
        return ""
    disc = svg.element("circle", cx=x, cy=y, r=7, fill="currentColor", stroke=svg.PAPER, stroke_width=1.5)
    letter = svg.text(sign, x, y - 0.5, fill=svg.PAPER, font_size=11 if sign == CHANGED else 14, font_weight=700)
    return svg.element("g", disc, letter, class_="badge", data_sign=sign)
