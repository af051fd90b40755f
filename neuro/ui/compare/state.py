"""This tab's choices on the Compare page."""

from copy import deepcopy
from functools import partial
from typing import Any

import streamlit as st

from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.server.compare_state import CompareState
from neuro.server.experiment_session import ExperimentSession
from neuro.ui.widgets import bound, complain


def my_compare_state(experiment_session: ExperimentSession) -> CompareState:
    """Return this tab's state. No other tab changes it, so a button acts on what stands beside it."""
    if "compare-state" not in st.session_state:
        st.session_state["compare-state"] = deepcopy(experiment_session.last_state)
    state: CompareState = st.session_state["compare-state"]
    experiment_session.last_state = state
    return state


def bound_field(state: CompareState, name: str) -> dict[str, Any]:
    """Return arguments that make a widget show and change one field of the state."""
    return bound(f"compare-{name}", getattr(state, name), partial(setattr, state, name))


def shown_experiment(experiment_session: ExperimentSession, state: CompareState) -> Experiment | None:
    """Return the experiment that this tab shows. If it cannot be opened any more, say why and show none."""
    if state.experiment_id:
        try:
            return experiment_session.open(state.experiment_id)
        except UserError as error:
            complain(str(error))
            state.experiment_id = None
    return None
