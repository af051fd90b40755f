"""The Evolve page: pick data and an algorithm, and watch. With a watch link, follow someone else's run."""

import streamlit as st

from neuro.server.state import find_watched
from neuro.ui.data_picker import data_picker
from neuro.ui.live_view import live_view, watched_view
from neuro.ui.settings_panel import algorithm_picker, earlier_runs, seed_and_budget, settings_panel
from neuro.ui.sharing import follow_address, share_dialog, watcher_panel, write_address
from neuro.ui.visitor import my_workbench
from neuro.ui.widgets import complain, show_refusal

workbench, token = my_workbench(), st.query_params.get("watch")
if token and (watched := find_watched(token)):
    watched_view(token, watched.revision)
    with st.sidebar:
        watcher_panel(workbench, watched)
else:
    if token:
        complain("That watch link is not being shared now, so this is a run of your own.")
    staging = follow_address(workbench)
    wants_to_share = live_view(workbench, staging)
    with st.sidebar:
        if "data" not in staging.hidden:
            data_picker(workbench)
        if "algorithm" not in staging.hidden:
            algorithm_picker(workbench)
        settings_panel(workbench, staging.hidden)
        if "seed" not in staging.hidden:
            seed_and_budget(workbench)
        earlier_runs(workbench)
    write_address(workbench, staging)
    if wants_to_share:
        share_dialog(workbench)
show_refusal()
