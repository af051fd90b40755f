"""What the tabs share: the inspection, its rows, and the errors of its networks."""

from functools import lru_cache

import streamlit as st

from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.views.pictures.scene import Scene
from neuro.views.text.scores import headlines_text, scores


@lru_cache(maxsize=2)
def scene_of(run: Run) -> Scene:
    """The rows that a run's pictures show."""
    return Scene(run.problem)


@lru_cache(maxsize=8)
def measured(run: Run, network: Network) -> Champion:
    """A network with its errors on a run's rows."""
    return run.measure(network, 0)


def scores_text(run: Run, network: Network) -> str:
    """A network's training and test headlines."""
    return headlines_text(run, measured(run, network))


scores_of = lru_cache(maxsize=2)(scores)


def rows_or_notice(inspection: Inspection) -> Run | None:
    """The inspected run, or None and a notice if it has no rows."""
    if inspection.run is None:
        st.info("This needs the run's rows, and it was saved without them. Upload its file with the data.")
    return inspection.run
