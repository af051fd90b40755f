"""The Runs page: everything that has been saved."""

import streamlit as st

from neuro.errors import UserError
from neuro.ui.runs.listing import actions, overlay, run_table
from neuro.ui.runs.storage_panel import storage_panel
from neuro.ui.visitor import my_session
from neuro.ui.widgets import plain, show_refusal

session = my_session()
user_store = session.user_store
user_store.autosaver.flush(user_store.visitor.id)
for live in session.open_runs:
    if live.why_unsaved:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"A run on {live.snapshot.recipe.data.label} is not saved. {live.why_unsaved}"))
            st.download_button("Download it", live.portable_file, "unsaved.neuro", key=live.id, on_click="ignore")
try:
    runs = user_store.runs()
except UserError as error:
    runs = []
    st.error(plain(str(error)))

if runs:
    bar = st.container()
    chosen = run_table(user_store, runs)
    with bar:
        actions(session, chosen)
    overlay(user_store, chosen)
else:
    st.subheader("No runs yet", anchor=False)
    st.markdown("Every run saves itself as it goes, and is listed here. You can also upload a run file.")
    st.page_link("pages/evolve.py", label="Evolve a network", icon=":material/play_arrow:")
with st.sidebar:
    storage_panel(session)
show_refusal()
