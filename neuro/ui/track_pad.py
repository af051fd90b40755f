"""Drawing a track for a world with the mouse."""

import numpy as np
import streamlit as st

from neuro.errors import UserError
from neuro.server.recipes import world_choice
from neuro.server.session import Session
from neuro.tasks.worlds import floor
from neuro.tasks.worlds.task import MOST_POINTS, WorldTask, world_name, world_task
from neuro.tasks.worlds.tracks import ROAD_WIDTH
from neuro.tasks.worlds.world import Drawing, World
from neuro.ui.table.drawing import Points, pad
from neuro.ui.widgets import attempt, attempting, plain
from neuro.views.palette import GREY

_LEAST_POINTS = 3
_LEAST_AREA = 2.0
"""In square metres. A point that adds a smaller triangle to the line would only lengthen the address."""


def track_buttons(session: Session, task: WorldTask) -> None:
    """Offer to draw a track, if the world takes one, and to go back to random tracks."""
    if type(task.world).with_drawing is World.with_drawing:
        return
    with st.container(horizontal=True, gap="xsmall"):
        wants_pad = st.button("Redraw" if task.drawing else "Draw a track", icon=":material/gesture:", size="small")
        if task.drawing:
            back = attempting(session.choose_data, world_choice(task.name))
            st.button("Random tracks", icon=":material/shuffle:", size="small", on_click=back)
    if wants_pad:
        _track_dialog(session, task)


def drawing_of(points: Points) -> Drawing:
    """Return the pad's closed line in whole metres, without the points that matter least to its shape."""
    line = np.array([(round(x * floor.WIDTH), round((1 - y) * floor.HEIGHT)) for x, y, _ in points])
    while len(line) > _LEAST_POINTS:
        back, ahead = np.roll(line, 1, axis=0) - line, np.roll(line, -1, axis=0) - line
        areas = abs(back[:, 0] * ahead[:, 1] - back[:, 1] * ahead[:, 0]) / 2
        if len(line) <= MOST_POINTS and areas.min() > _LEAST_AREA:
            break
        line = np.delete(line, areas.argmin(), axis=0)
    return tuple(map(tuple, line.tolist()))


@st.dialog("Draw a track", width="medium")
def _track_dialog(session: Session, task: WorldTask) -> None:
    drafts = st.session_state.setdefault("track-drafts", {})
    key = f"track-{task.built_in_name}"
    points = drafts.setdefault(key, [(x / floor.WIDTH, 1 - y / floor.HEIGHT, 0) for x, y in task.drawing])
    pad(key, drafts, pens=[("Road", GREY)], road=ROAD_WIDTH / floor.WIDTH, height=floor.HEIGHT / floor.WIDTH)
    name = None
    verdict = "Drag one loop, or click its corners. Its end is joined to its start."
    if len(points) >= _LEAST_POINTS:
        try:
            name = world_task(world_name(task.name, drawing_of(points))).built_in_name
            verdict = "This track can be driven. Its corners will be rounded."
        except UserError as error:
            verdict = f":orange[:material/warning:] {plain(str(error))}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(verdict, width="stretch")
        is_pressed = st.button("Use this track", type="primary", disabled=not name)
    if is_pressed and name:
        attempt(session.choose_data, world_choice(name))
        st.rerun()
