"""What every page starts with."""

import streamlit as st

from neuro.paths import ASSETS
from neuro.server.server import Server


def my_server() -> Server:
    """Return the server that this page was opened with."""
    server: Server = st.session_state.server
    return server


def open_page(server: Server) -> None:
    """Set the page's title, logo and styles. While the engine is compiling, say so and stop here."""
    st.session_state.server = server
    server.imported.wait()
    st.set_page_config(page_title="Neuro", page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=330)
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "page.css")
    while not server.ready.wait(0.05):
        if server.compiling.is_set():
            _wait_for_engine()
            st.stop()


@st.fragment(run_every=0.5)
def _wait_for_engine() -> None:
    if my_server().ready.is_set():
        st.rerun()
    with st.container(key="compiling", horizontal_alignment="center"):
        st.image(str(ASSETS / "icon.svg"), width=96)
        st.subheader("Compiling the engine", anchor=False, text_alignment="center")
        st.markdown(
            "Neuro is turning its algorithms into machine code for this computer. This happens once and takes about "
            "half a minute at most. The page then opens by itself.",
            text_alignment="center",
            width=480,
        )
