"""What a diagram shows beyond the network itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Marks:
    """The names, rings, pictures and values that are added to a diagram. Nodes are given by id."""

    names: Mapping[int, str] = field(default_factory=dict)
    picked: str | None = None
    """The key of a node or an edge."""
    shared: frozenset[int] = frozenset()
    pictures: Mapping[int, str] = field(default_factory=dict)
    values: Mapping[int, float] = field(default_factory=dict)
    """One row's value at every slot. Edges then show what they carry."""
    output_labels: list[str] | None = None
    has_key: bool = False
    """Whether the key to the functions' colours is shown. On a page, the tips do its job."""
