"""The Inspect page: look into a network, edit it, prune it, and take it away."""

import streamlit as st

from neuro.ui.inspect.export_tab import export_tab
from neuro.ui.inspect.flow_tab import flow_tab
from neuro.ui.inspect.network_tab import network_tab
from neuro.ui.inspect.predict_tab import predict_tab
from neuro.ui.inspect.prune_tab import prune_tab
from neuro.ui.inspect.reading_tabs import errors_tab, formula_tab, genome_tab, history_tab, inputs_tab
from neuro.ui.inspect.sidebar import edit_list, heading, network_picker, run_picker
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

TABS = {
    "Network": network_tab,
    "Flow": flow_tab,
    "Inputs": inputs_tab,
    "Errors": errors_tab,
    "Formula": formula_tab,
    "Genome": genome_tab,
    "History": history_tab,
    "Prune": prune_tab,
    "Predict": predict_tab,
    "Export": export_tab,
}

session = my_session()
inspection = session.inspection(on_arrival="inspected-run" not in st.session_state)
heading(inspection)
with st.sidebar:
    run_picker(session, inspection)
    network_picker(inspection)
    edit_list(session, inspection)
for tab, draw in zip(st.tabs(list(TABS), key="inspect-tab", on_change="rerun"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            draw(inspection)
show_refusal()
