"""The Breed page: pick pictures that networks draw, and get their children. With a watch link, follow someone else."""

import streamlit as st

from neuro.server.picture_frames import revision
from neuro.ui.breed.inside import inside_dialog
from neuro.ui.breed.sharing import open_pictures, share_dialog, watched_pictures, watcher_panel
from neuro.ui.breed.sidebar import explanation, mutation_controls
from neuro.ui.mount import mount_view
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

session = my_session()
pictures = session.pictures
if watched := watched_pictures():
    events = mount_view("breed", {"token": watched.watch_token, "watching": True})
else:
    open_pictures(pictures)
    events = mount_view("breed", {"token": session.token, "revision": revision(pictures), "watching": False})
with st.sidebar:
    if watched:
        watcher_panel(pictures, watched)
    else:
        mutation_controls(pictures)
    explanation()
if events.get("share") and not watched:
    share_dialog(pictures)
elif place := events.get("inspect"):
    inside_dialog((watched or pictures).grid, place)
show_refusal()
