"""What the tabs share: the inspection, its rows, and the errors of its networks."""

from functools import lru_cache

import streamlit as st

from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.inspection import Inspection
from neuro.runs.run import Run
from neuro.views import summary
from neuro.views.scene import Scene


@lru_cache(maxsize=2)
def scene_of(run: Run) -> Scene:
    return Scene(run.problem)


@lru_cache(maxsize=8)
def measured(run: Run, network: Network) -> Champion:
    return run.measure(network, 0)


def errors_text(run: Run, network: Network) -> str:
    return summary.errors_text(measured(run, network), run.problem.classifies)


def rows_or_notice(inspection: Inspection) -> Run | None:
    if inspection.run is None:
        st.info("This needs the run's rows, and it was saved without them. Upload its file with the data.")
    return inspection.run
