"""The diagram, for a light page."""

from neuro.runs.model import Model
from neuro.views import svg
from neuro.views.diagram.drawing import diagram

_SIZE = (760, 400)


def write(model: Model) -> str:
    """Return the model's diagram as SVG text."""
    # Slide programs do not know CSS variables.
    return diagram(model.network, model.encoder, _SIZE).replace(f'="{svg.PAPER}"', '="#fff"')
