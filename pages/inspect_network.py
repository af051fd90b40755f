"""The Inspect page: look into a network, edit it, prune it, and take it away."""

import streamlit as st

from neuro.ui.inspect.address import tab_inspection
from neuro.ui.inspect.heading import heading
from neuro.ui.inspect.sidebar import edit_list, network_picker, run_picker
from neuro.ui.inspect.tabs import inspection_tabs
from neuro.ui.still_view import name_figures
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal
from neuro.views.text.file_names import run_name

session = my_session()
inspection = tab_inspection(session)
name_figures(run_name(inspection.recipe))
heading(inspection)
with st.sidebar:
    run_picker(session, inspection)
    network_picker(inspection)
    edit_list(session, inspection)
inspection_tabs(inspection)
show_refusal()
