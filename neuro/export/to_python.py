"""One Python file that needs only NumPy. Users' words appear in it only through `ascii`, as literals."""

from neuro.export.python_agent import agent_source
from neuro.export.python_table import table_source
from neuro.runs.model import Model


def write(model: Model) -> str:
    """Return the source of the file."""
    actions = model.encoder.actions
    return agent_source(model, actions) if actions else table_source(model)
