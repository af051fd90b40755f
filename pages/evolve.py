"""The Evolve page: pick data and an algorithm, and watch. With a watch link, follow someone else's run."""

import streamlit as st

from neuro.ui.data_picker import data_picker
from neuro.ui.live_view import live_view, watched_view
from neuro.ui.settings_panel import algorithm_picker, earlier_runs, seed_and_budget, settings_panel
from neuro.ui.sharing import follow_address, share_dialog, tab_options, watched_session, watcher_bar, write_address
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

session = my_session()
page_options = tab_options()
if watched := watched_session(session, page_options):
    watcher_bar(session, watched, page_options)
    watched_view(page_options, watched.revision)
else:
    follow_address(session, page_options)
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
