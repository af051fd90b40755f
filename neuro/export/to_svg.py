"""The diagram, for a light page."""

from neuro.runs.model import Model
from neuro.views import svg
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.marks import Marks
from neuro.views.text.naming import node_names

_SIZE = (760, 400)


def write(model: Model) -> str:
    """Return the model's diagram as SVG text."""
    picture = diagram(model.network, model.encoder, _SIZE, marks=Marks(names=node_names(model.network)))
    # Slide programs do not know CSS variables.
    return picture.replace(f'="{svg.PAPER}"', '="#fff"')
