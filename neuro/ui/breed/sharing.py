"""The Breed page's address, and its links. The grid itself keeps the address up to date."""

import streamlit as st

from neuro.errors import UserError
from neuro.server.links import PAGE_OPTIONS
from neuro.server.picture_session import PictureSession
from neuro.ui.sharing import page_link, say_if_links_are_local
from neuro.ui.shell import my_server
from neuro.ui.widgets import attempt, complain, once_compiled

_HAS_FOLLOWED = "has-followed-pictures"


def open_pictures(pictures: PictureSession) -> None:
    """Open what the address asks for, when the page is first loaded. Later addresses only trail the run."""
    query = {name: st.query_params.get_all(name) for name in st.query_params if name not in PAGE_OPTIONS}
    if query and _HAS_FOLLOWED not in st.session_state:
        try:
            if complaints := once_compiled(pictures.follow, query):
                complain(f"Part of this link was not understood, so defaults stand in. {' '.join(complaints[:3])}")
        except UserError as error:
            complain(str(error))
    st.session_state[_HAS_FOLLOWED] = True
    if not pictures.is_open:
        once_compiled(pictures.start)


def watched_pictures() -> PictureSession | None:
    """Return the pictures that the address's watch link shows."""
    token = st.query_params.get("watch", "")
    watched = my_server().services.find_watched_pictures(token)
    if token and not watched:
        complain("That watch link is not being shared now, so these are pictures of your own.")
        del st.query_params["watch"]
    return watched


def watcher_panel(pictures: PictureSession, watched: PictureSession) -> None:
    """Say that someone else picks, and offer a copy."""
    st.markdown("**You are watching** someone else breed pictures. A copy is yours to go on with.")
    with st.container(horizontal=True, gap="xsmall"):
        wants_copy = st.button("Take my own copy", type="primary")
        wants_to_stop = st.button("Stop watching")
    if wants_to_stop or (wants_copy and attempt(pictures.copy_from, watched)):
        st.query_params.clear()
        st.rerun()


@st.dialog("Share", width="medium")
def share_dialog(pictures: PictureSession) -> None:
    """Show the link to these pictures, and the watch link."""
    st.markdown("**A link to these pictures** holds the seed and every pick. Everyone gets their own run from it.")
    st.code(page_link(pictures.link, "breed"), language=None, wrap_lines=True)
    st.markdown("**A watch link** lets others see each generation as you breed it, and take a copy.")
    if pictures.watch_token:
        st.code(page_link({"watch": [pictures.watch_token]}, "breed"), language=None, wrap_lines=True)
        st.button("Stop sharing", on_click=pictures.stop_sharing)
    else:
        st.button("Make a watch link", on_click=pictures.share)
    say_if_links_are_local()
