"""The Runs page: everything that has been saved."""

import streamlit as st

from neuro.ui.runs.listing import run_list, stored_runs, unsaved_warnings
from neuro.ui.runs.storage_panel import storage_panel
from neuro.ui.still_view import name_figures
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

session = my_session()
user_store = session.user_store
user_store.autosaver.flush(user_store.visitor.id)
name_figures("runs")
unsaved_warnings(session)
runs = stored_runs(user_store)

if runs:
    run_list(session, runs)
else:
    st.subheader("No runs yet", anchor=False)
    st.markdown("Every run saves itself as it goes, and is listed here. You can also upload a run file.")
    st.page_link("pages/evolve.py", label="Evolve a network", icon=":material/play_arrow:")
with st.sidebar:
    storage_panel(session)
show_refusal()
