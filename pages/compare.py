"""The Compare page: replicated experiments, and the papers' own."""

import streamlit as st

from neuro.ui.compare.bar import experiment_bar
from neuro.ui.compare.papers import paper_cards
from neuro.ui.compare.results import live_results
from neuro.ui.compare.setup import experiment_setup
from neuro.ui.compare.state import my_compare_state, shown_experiment
from neuro.ui.still_view import name_figures
from neuro.ui.visitor import my_experiment_session, my_session
from neuro.ui.widgets import show_refusal
from neuro.views.text.file_names import data_name

session = my_session()
experiment_session = my_experiment_session()
state = my_compare_state(experiment_session)
with st.sidebar:
    experiment_setup(session, experiment_session, state)
experiment = shown_experiment(experiment_session, state)
experiment_bar(session, experiment_session, state, experiment)
with st.container():
    show_refusal()
if experiment:
    name_figures(f"{data_name(experiment.plan.data.choice())} comparison")
    live_results(experiment, state)
else:
    st.subheader("One run proves nothing", anchor=False)
    st.markdown(
        "Line up some contestants in the sidebar and press **Start**. Each evolves many times, on the same folds and "
        "seeds, beside a linear model and boosted trees, or in a world beside its simple rule. "
        "You are told which differences are more than noise.\n\n"
        "**Sweep** tries one or two settings over a grid, and **Papers** repeats the published experiments.",
        width=760,
    )
    with st.container(key="papers"):
        paper_cards(session, experiment_session, state)
