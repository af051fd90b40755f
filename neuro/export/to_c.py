"""One C99 file that allocates nothing. Users' words appear in it only through `c_syntax`."""

from neuro.export.c_agent import agent_source
from neuro.export.c_table import table_source
from neuro.runs.model import Model


def write(model: Model) -> str:
    """Return the source of the file."""
    actions = model.encoder.actions
    return agent_source(model, actions) if actions else table_source(model)
