"""Taking a network away: one file for each format. Each is imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from neuro.runs.model import Model


class Format(NamedTuple):
    """An export format, as it is offered to users."""

    label: str
    suffix: str
    sentence: str


FORMATS = {
    "python": Format("Python", ".py", "One file that needs only NumPy, with predict for a table or Agent for a task."),
    "onnx": Format("ONNX", ".onnx", "For ONNX Runtime and others, with an input for each column."),
    "c": Format("C", ".c", "One C99 file that allocates nothing, for a microcontroller."),
    "latex": Format("LaTeX", ".tex", "The formula, as a document that compiles."),
    "json": Format("JSON", ".json", "Nodes, weights and the encoding, for your own code."),
    "graphml": Format("GraphML", ".graphml", "The graph, for networkx, Gephi or yEd."),
    "svg": Format("SVG", ".svg", "The diagram, for slides and papers."),
}


def export(model: "Model", name: str) -> bytes:
    """Return the content of a model's file in the format with this name."""
    content = import_module(f"{__name__}.to_{name}").write(model)
    return content.encode() if isinstance(content, str) else content
