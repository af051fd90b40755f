"""The diagram, for a light page."""

from neuro.runs.model import Model
from neuro.views import svg
from neuro.views.diagram.drawing import diagram
from neuro.views.diagram.marks import Marks
from neuro.views.palette import LIGHT
from neuro.views.text.naming import node_names

_SIZE = (760, 400)


def write(model: Model) -> str:
    """Return the model's diagram as SVG text."""
    marks = Marks(names=node_names(model.network), has_key=True)
    markup = diagram(model.network, model.encoder, _SIZE, marks=marks)
    background = svg.element("rect", width="100%", height="100%", fill=LIGHT.paper)
    # Slide programs know neither CSS variables nor currentColor. Quotes in users' text are escaped, so it is safe.
    for name, colour in ((svg.PAPER, LIGHT.paper), ("currentColor", LIGHT.strong)):
        markup = markup.replace(f'="{name}"', f'="{colour}"')
    return markup.replace(">", f">{background}", 1)
