"""The Evolve page: pick data and an algorithm, and watch."""

import streamlit as st

from neuro.ui.data_picker import data_picker
from neuro.ui.live_view import live_view
from neuro.ui.server import my_workbench
from neuro.ui.settings_panel import algorithm_picker, earlier_runs, seed_and_budget, settings_panel
from neuro.ui.widgets import show_refusal

workbench = my_workbench()
live_view(workbench)
with st.sidebar:
    data_picker(workbench)
    algorithm_picker(workbench)
    settings_panel(workbench)
    seed_and_budget(workbench)
    earlier_runs(workbench)
show_refusal()
