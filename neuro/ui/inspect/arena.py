"""The arena of the Inspect page: the shown network in its world, with its unedited self as a ghost."""

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.server.lineups import Lineup
from neuro.ui.mount import mount_view
from neuro.ui.shell import my_server
from neuro.ui.visitor import my_session
from neuro.views.arena.drawing import Look
from neuro.views.palette import CHAMPION, species_colour
from neuro.views.text.file_names import run_name


def arena(inspection: Inspection, diagram_key: str) -> None:
    """Show the arena of a run whose task can replay. It lights up the diagram with this key."""
    assert inspection.run
    networks = [inspection.network]
    looks = [Look(CHAMPION, "Score")]
    if inspection.edits:
        networks.append(inspection.base)
        looks = [Look(CHAMPION, "Edited"), Look(species_colour(0), "Unedited", is_ghost=True)]
    # The page keeps the lineup, so that the server can find it for as long as it is shown.
    lineup = st.session_state.get("lineup")
    if lineup is None or lineup.networks != networks:
        lineup = st.session_state.lineup = Lineup(inspection.run.task, networks, looks, "", run_name(inspection.recipe))
    my_server().services.frame_cache.lineups.add(lineup)
    data = {"token": my_session().token, "run": inspection.run_id, "announcement": lineup.announcement()}
    mount_view("replay", data | {"diagram": f".st-key-still-{diagram_key}"})
