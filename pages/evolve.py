"""The Evolve page: pick data and an algorithm, and watch. With a watch link, follow someone else's run."""

import streamlit as st

from neuro.ui.data_picker import data_picker
from neuro.ui.live_view import live_view, watched_view
from neuro.ui.settings_panel import algorithm_picker, earlier_runs, seed_and_budget, settings_panel
from neuro.ui.sharing import follow_address, share_dialog, watcher_panel, write_address
from neuro.ui.shell import my_server
from neuro.ui.visitor import my_session
from neuro.ui.widgets import complain, show_refusal

session = my_session()
token = st.query_params.get("watch")
if token and (watched := my_server().services.find_watched(token)):
    watched_view(token, watched.revision)
    with st.sidebar:
        watcher_panel(session, watched)
else:
    if token:
        complain("That watch link is not being shared now, so this is a run of your own.")
    page_options = follow_address(session)
    wants_to_share = live_view(session, page_options)
    with st.sidebar:
        if "data" not in page_options.hidden:
            data_picker(session)
        if "algorithm" not in page_options.hidden:
            algorithm_picker(session)
        settings_panel(session, page_options.hidden)
        if "seed" not in page_options.hidden:
            seed_and_budget(session)
        earlier_runs(session)
    write_address(session, page_options)
    if wants_to_share:
        share_dialog(session)
show_refusal()
